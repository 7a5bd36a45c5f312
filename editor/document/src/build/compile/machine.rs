//! Compiles a state machine with its states, conduits, global transitions and entry overrides.

use foldhash::HashMap;
use limber_runtime::parts::{
    MachineDef, Owner, PoseIx, PoseOp, StateDef, StateIx, StateMoment, StateRef, TransitionDef,
};

use super::Compiler;
use super::compiler::Place;
use crate::kinds::{Compiled, Conduit, EntryOverride, State, StateMachine, Transition, Variant, When};
use crate::reflect::{Ref, pin};
use crate::{Code, Key, Part, Scope};

/// A machine's states by their keys.
struct States<'a>(HashMap<&'a Key, StateIx>);

impl States<'_> {
    fn find(&self, state: &Ref<pin::ToState>) -> Option<StateIx> {
        self.0.get(state.get()?).copied()
    }
}

impl Compiler<'_> {
    /// Compiles an item that has no output, and whose wires come from `scope`.
    fn visit<T>(&mut self, key: &Key, scope: Scope, compile: impl FnOnce(&mut Self) -> T) -> T {
        let canvas = self.document.items.in_scope(&scope);
        self.at(|place| (place.key, place.canvas) = (key.clone(), canvas), compile)
    }

    /// Notes that the result depends on all of a scope's items of one kind.
    fn reach_all<T: Variant>(&mut self, scope: &Scope) {
        let all =
            self.document.items.in_scope(scope).iter().filter(|found| T::of(&found.item.kind).is_some());
        all.for_each(|found| self.reached[found.number] = true);
    }

    pub fn machine(&mut self, machine: &StateMachine) -> Option<Compiled> {
        let (document, key) = (self.document, self.key().clone());
        let canvas = key.scope(Part::States);
        let first = self.logic.program.states.len() as u32;
        let states =
            States(document.all::<State>(&canvas).map(|(key, _)| key).zip((first..).map(StateIx)).collect());
        if states.0.is_empty() {
            self.warn(
                Code::NoPose,
                "The machine has no states. Drag a clip onto its canvas, or right-click there.",
            );
            return None;
        }
        if machine.entry.get().is_none() {
            self.error(
                Code::BadSetting,
                "The machine has no entry state. Right-click a state and choose Make entry state.",
            );
        }
        self.reach_all::<State>(&canvas);
        self.reach_all::<Conduit>(&canvas);
        // The machine's states lie side by side, before those of the machines inside them.
        self.logic.program.states.resize(first as usize + states.0.len(), StateDef::default());
        self.logic.state_keys.extend(document.all::<State>(&canvas).map(|(key, _)| key.clone()));
        for (key, state) in document.all::<State>(&canvas) {
            let index = states.0[key];
            let def =
                self.at(inside(index), |it| it.visit(key, key.scope(Part::Pose), |it| it.state_def(state)));
            self.logic.program.states[index.0 as usize] = def;
        }
        for (key, conduit) in document.all::<Conduit>(&canvas) {
            let (Some(from), Some(to)) = (states.find(&conduit.from), states.find(&conduit.to)) else {
                continue;
            };
            let transitions =
                self.at(inside(from), |it| it.transitions(key.scope(Part::Logic), |_| Some(to)));
            let source = &mut self.logic.program.states[from.0 as usize];
            source.transitions.extend(transitions);
            source.replaces.push(to);
        }

        let first_state = StateIx(first);
        let own = |place: &mut Place<'_>| place.owner = Owner::Machine(first_state);
        let entry_overrides = self.at(own, |it| it.entry_overrides(key.scope(Part::Entry), &states));
        // Nothing else is written before this node, so its index is known.
        let current = StateRef::CurrentOf(PoseIx(self.logic.program.poses.len() as u32));
        let globals = self.at(
            |place| (place.owner, place.state) = (Owner::Machine(first_state), Some(current)),
            |it| it.transitions(key.scope(Part::Global), |global| states.find(&global.to)),
        );
        let entry = states.find(&machine.entry).unwrap_or(first_state);
        let def =
            MachineDef { first_state, state_count: states.0.len() as u32, entry, entry_overrides, globals };
        Some(Compiled::Pose(PoseOp::Machine(def)))
    }

    fn transitions(
        &mut self,
        scope: Scope,
        target: impl Fn(&Transition) -> Option<StateIx>,
    ) -> Vec<TransitionDef> {
        self.reach_all::<Transition>(&scope);
        let transitions = self.document.all::<Transition>(&scope);
        let compile = |(key, way): (&Key, &Transition)| {
            self.visit(key, scope.clone(), |it| Some(way.definition(it, target(way)?)))
        };
        transitions.filter_map(compile).collect()
    }

    fn entry_overrides(
        &mut self,
        scope: Scope,
        states: &States<'_>,
    ) -> Vec<(limber_runtime::parts::ValueIx, StateIx)> {
        self.reach_all::<EntryOverride>(&scope);
        let overrides = self.document.all::<EntryOverride>(&scope);
        let compile = |(key, way): (&Key, &EntryOverride)| {
            self.visit(key, scope.clone(), |it| Some((it.input(&way.condition), states.find(&way.state)?)))
        };
        overrides.filter_map(compile).collect()
    }

    fn state_def(&mut self, state: &State) -> StateDef {
        if state.off && !self.place.in_layer {
            self.error(
                Code::Misplaced,
                "An off state only works inside a layer. Untick Off, or wire the machine into a Layer node.",
            );
        } else if !state.off && state.pose.get().is_none() {
            self.warn(Code::NoPose, "The state plays nothing, so nothing leads into it. Drag a clip onto it, or open it and wire a pose.");
        }
        let tags = state.tags.iter().map(|tag| (tag, StateMoment::Tag));
        let events = state.events.iter().map(|event| {
            let moment = match event.when {
                When::Entry => StateMoment::Entry,
                When::FullyIn => StateMoment::FullyIn,
                When::Exit => StateMoment::Exit,
                When::ElapsedBelow => StateMoment::ElapsedBelow(event.seconds),
                When::ElapsedAbove => StateMoment::ElapsedAbove(event.seconds),
                When::RemainingBelow => StateMoment::RemainingBelow(event.seconds),
                When::RemainingAbove => StateMoment::RemainingAbove(event.seconds),
            };
            (&event.id, moment)
        });
        let for_kinds: &mut dyn crate::kinds::Compiler<'_> = self;
        let values = state.events.iter().map(|event| for_kinds.event_value(&event.value));
        let event_values = state.tags.iter().map(|_| None).chain(values).collect();
        let mut def = StateDef {
            key: self.key().id(),
            name: state.name.clone(),
            pose: if state.off { None } else { self.pose(&state.pose) },
            off: state.off,
            event_values,
            events: tags.chain(events).map(|(name, moment)| (self.id(name), moment)).collect(),
            ..StateDef::default()
        };
        if self.place.in_layer && !state.off {
            self.in_scope(self.key().scope(Part::Layer), |it| {
                def.layer_weight = (state.layer_weight != 1.0.into()).then(|| it.input(&state.layer_weight));
                def.mask = it.wire(&state.mask);
            });
        }
        def
    }
}

/// The place for value nodes that read one state and are reset with it.
fn inside(state: StateIx) -> impl FnOnce(&mut Place<'_>) {
    move |place| (place.owner, place.state) = (Owner::State(state), Some(StateRef::This(state)))
}
