//! Emitting events, and conditions on them.

use limber_runtime::parts::{EmitDef, EventDef, EventQuery, PoseOp, ValueOp};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::Name;
use crate::reflect::{EventValue, Input, Wire, choice, kind, pin};

kind! {
    /// Passes a pose on, and reports an instant event in each update in which a condition holds. For an event
    /// that comes once, wire it from a trigger or from Rises to.
    Emit("Emit event", Pose, Event) -> Pose {
        /// The pose. The condition is read after it, and so sees its events.
        pose: Wire<pin::Pose> => [required()];
        /// When to report the event.
        when: Input<bool>;
        /// The event's name.
        id: Name => [required(), on_node()];
        /// Conditions see the event, but the game does not hear it.
        private: bool;
        /// What it carries to the game.
        value: EventValue => [required(), joint()];
    }
}

impl Describe for Emit {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let (input, when, id) =
            (compiler.pose(&self.pose), compiler.input(&self.when), compiler.id(&self.id));
        let value = compiler.event_value(&self.value);
        PoseOp::Emit(EmitDef { input: input?, when, id, private: self.private, value }).into_compiled()
    }
}

kind! {
    /// Whether a clip event, a state event or a tag has been reported in this update.
    EventPresent("Event", Event, Event) -> Bool {
        /// The events to look for.
        ids: Vec<Name> = vec![Name::default()] => [required(), on_node(), unordered()];
        /// Require all of them, and not just one.
        all: bool;
        /// Where to look. In an entry override, this state's events include those of the state just left.
        within: Within;
        /// Also count the events of states that are being left.
        outgoing: bool;
    }
}

choice! {
    /// Where an event condition looks.
    Within { State = "This state", Anywhere = "Anywhere so far", }
}

fn compiled(
    compiler: &mut dyn Compiler<'_>,
    ids: &[Name],
    query: EventQuery,
    within: Within,
    outgoing: bool,
) -> Option<Compiled> {
    let ids = ids.iter().map(|name| compiler.id(name)).collect();
    let within = compiler.state().filter(|_| within == Within::State);
    ValueOp::Event(EventDef { ids, query, within, outgoing }).into_compiled()
}

impl Describe for EventPresent {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let query = if self.all { EventQuery::All } else { EventQuery::Any };
        compiled(compiler, &self.ids, query, self.within, self.outgoing)
    }
}

kind! {
    /// How far through a ranged event the clip is, from 0 to 1. Outside the event it is 0.
    EventFraction("Event fraction", Event, Event) -> Float {
        /// The ranged event.
        id: Name => [required(), on_node()];
        /// Where to look.
        within: Within;
        /// Also count the events of states that are being left.
        outgoing: bool;
    }
}

impl Describe for EventFraction {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        compiled(compiler, std::slice::from_ref(&self.id), EventQuery::Fraction, self.within, self.outgoing)
    }
}
