//! State machines, their states, conduits and entry overrides.

use super::{Compiled, Compiler, Describe, Lookup};
use crate::reflect::{EventValue, Input, Ref, Wire, choice, kind, pin, record};
use crate::{Name, Part};

kind! {
    /// Plays one state at a time, and blends to another when a transition's condition holds. Double-click
    /// the node to go inside.
    StateMachine("State machine", Pose, Machine) -> Pose {
        /// What the machine is for.
        name: String;
        /// The state that it starts in, unless an entry override says otherwise.
        entry: Ref<pin::ToState>;
    }
}

impl Describe for StateMachine {
    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn parts(&self) -> &'static [Part] {
        &[Part::States, Part::Entry, Part::Global]
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        compiler.machine(self)
    }
}

kind! {
    /// One thing that the character can be doing. It holds a pose graph, which may hold more machines.
    State("State", Machine, State) {
        /// The state's name.
        name: String => [required()];
        /// The state has no pose and fades its layer out. It can only be used inside a layer.
        off: bool;
        /// What the state plays.
        pose: Wire<pin::Pose> => [inside(Part::Pose)];
        /// Inside a layer, how much of the layer shows in this state.
        layer_weight: Input<f32> = 1.0f32 => [inside(Part::Layer), range(0.0, 1.0)];
        /// Inside a layer, the joints that this state affects.
        mask: Wire<pin::Mask> => [inside(Part::Layer)];
        /// IDs that the state emits whenever it is current, for the game and for conditions.
        tags: Vec<Name> => [required(), unordered(), shared()];
        /// IDs that the state emits at certain times, whatever clips it plays.
        events: Vec<StateEvent> => [unordered(), shared()];
    }
}

record! {
    /// An ID that a state emits.
    StateEvent {
        /// The event's name.
        id: Name => [required(), row_id()];
        /// When it is emitted: while the state blends in, is fully in or blends out; or while its time so far,
        /// or the time that it has left, is below or above a number.
        when: When;
        /// The time, for the timed choices.
        seconds: f32 => [seconds(), with_previous()];
        /// What it carries to the game.
        value: EventValue => [required(), joint()];
    }
}

choice! {
    /// When a state emits an event.
    When {
        Entry = "On entry",
        FullyIn = "Fully in",
        Exit = "On exit",
        ElapsedBelow = "Time <",
        ElapsedAbove = "Time >",
        RemainingBelow = "Left <",
        RemainingAbove = "Left >",
    }
}

impl Describe for State {
    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn parts(&self) -> &'static [Part] {
        &[Part::Pose, Part::Layer]
    }
}

kind! {
    /// The way from one state to another: its transitions in order, and the conditions that they share.
    /// It replaces any global transition to the same state, so an empty conduit blocks one.
    Conduit("Conduit", Machine, Conduit) {
        /// The state that it leaves.
        from: Ref<pin::ToState> => [required()];
        /// The state that it leads to.
        to: Ref<pin::ToState> => [required(), with_previous()];
    }
}

impl Describe for Conduit {
    fn title(&self, document: &dyn Lookup) -> Option<String> {
        Some(format!("{} to {}", document.name(self.from.get()?)?, document.name(self.to.get()?)?))
    }

    fn parts(&self) -> &'static [Part] {
        &[Part::Logic]
    }
}

kind! {
    /// Starts the machine in another state than its entry state. Overrides are read in order, once each
    /// time the machine starts, and can see the events of the state just left.
    EntryOverride("Entry override", Machine, Entry) {
        /// The state to start in.
        state: Ref<pin::ToState> => [required(), on_node()];
        /// When to start there.
        condition: Input<bool> = true => [condition()];
    }
}

impl Describe for EntryOverride {
    fn title(&self, document: &dyn Lookup) -> Option<String> {
        Some(format!("Start in {}", document.name(self.state.get()?)?))
    }
}
