//! Builds the graph that plays like a Forge state machine, out of ordinary nodes.

mod clips;
mod draft;
mod layout;
mod times;

use std::collections::HashMap;

use limber_document::kinds::{
    Conduit, Emit, EventPresent, Graph, IdIs, Not, RequestParameter, State, StateMachine, Transition,
};
use limber_document::reflect::Input;
use limber_document::{Document, Key, Name, Part, Scope};
use limber_import::forge::{Block, STATE_PARAMETER, Signal};

use self::draft::Draft;
use self::times::Operand;

/// The event that reports a switch which the machine does not allow.
const REFUSED: &str = "refused";

/// The length of a transition that an event starts. Forge shows the new state from the next update on,
/// and so does the shortest blend: it has no weight in the update that starts it, and is over by the next.
const ONE_UPDATE: f32 = 0.0001;

/// The graph of a block whose state machine's file is at `path`. The error says what to simplify.
pub(crate) fn graph(block: &Block, path: &str) -> Result<Document, String> {
    let mut draft = Draft::new(path);
    let request =
        RequestParameter { buffer: 0.0, name: STATE_PARAMETER.into(), ..RequestParameter::default() };
    let request = draft.add(&Scope::Parameters, STATE_PARAMETER, request);
    let machine = draft.add(&Scope::root(), "machine", StateMachine::default());
    let mut builder =
        Builder { block, draft, request, values: times::Values::default(), slots: HashMap::new() };
    builder.declare_inputs();

    let canvas = machine.scope(Part::States);
    let add = |name: &str| builder.draft.add(&canvas, name, State::default());
    let states: Vec<Key> = block.machine.states.iter().map(|state| state.name.as_str()).map(add).collect();
    for index in 0..states.len() {
        builder.state(&canvas, &states, index).map_err(|TooDeep| {
            format!(
                "at `clips.{}`: a time value takes more than {} steps in a row. Shorten it.",
                block.machine.states[index].name,
                times::MAX_STEPS
            )
        })?;
    }
    let entry = states[block.machine.start].clone().into();
    builder.draft.set(&machine, StateMachine { name: "States".into(), entry });
    let pose = builder.report_unused_request(machine.clone()).into();
    builder.draft.set(&Key::root(), Graph { model: path.to_owned(), pose });
    layout::arrange(&mut builder.draft, &block.machine, &machine, &states);
    Ok(builder.draft.document)
}

/// A chain of value nodes would be longer than a graph allows.
struct TooDeep;

struct Builder<'a> {
    block: &'a Block,
    draft: Draft,
    /// The ID parameter through which the game asks for a switch.
    request: Key,
    values: times::Values,
    /// The slot of each of the model's clips that is in use.
    slots: HashMap<usize, Key>,
}

impl Builder<'_> {
    fn state(&mut self, canvas: &Scope, keys: &[Key], index: usize) -> Result<(), TooDeep> {
        let states = &self.block.machine.states;
        let (state, inside) = (&states[index], keys[index].scope(Part::Pose));
        let mut switches = Vec::new();
        let mut pose =
            self.clip(&inside, &self.block.machine.clips[state.clip].1, &Operand::Clock, &mut switches)?;

        // Conduits are checked in order, so those that events take come first, in the events' order.
        let (mut targets, mut refused) = (Vec::new(), Vec::new());
        for event in switches {
            match state.allowed.iter().find(|&&to| Signal::of(&event.0) == Signal::Switch(&states[to].name)) {
                // The clock runs on through a switch, so one to the same state changes nothing.
                Some(&to) => targets.extend((to != index).then_some((to, Some(event)))),
                None => refused.push(event),
            }
        }
        for &to in &state.allowed {
            if targets.iter().all(|target| target.0 != to) {
                targets.push((to, None));
            }
        }
        for (to, event) in targets {
            let conduit = Conduit { from: keys[index].clone().into(), to: keys[to].clone().into() };
            let conduit = self.draft.add(canvas, &format!("{} {}", state.name, states[to].name), conduit);
            self.transitions(&conduit.scope(Part::Logic), &states[to].name, event);
        }

        if !refused.is_empty() {
            let heard = self.draft.node(&inside, EventPresent { ids: refused, ..EventPresent::default() });
            pose = self.report_refusal(&inside, pose, heard);
        }
        self.draft
            .set(&keys[index], State { name: state.name.clone(), pose: pose.into(), ..State::default() });
        Ok(())
    }

    fn transitions(&mut self, logic: &Scope, target: &str, event: Option<Name>) {
        let transition = |condition: Key, length: f32| Transition {
            condition: Input::wired(condition),
            length: length.into(),
            ..Transition::default()
        };
        let asked = self.request_is(logic, target);
        self.draft.node(logic, transition(asked, 0.0));
        if let Some(event) = event {
            let heard = self.draft.node(logic, EventPresent { ids: vec![event], ..EventPresent::default() });
            self.draft.node(logic, transition(heard, ONE_UPDATE));
        }
    }

    fn request_is(&mut self, scope: &Scope, name: &str) -> Key {
        let id = self.draft.reader(scope, &self.request).into();
        self.draft.node(scope, IdIs { id, one_of: vec![name.into()] })
    }

    /// A transition uses a request up, so one that is left after the machine's update was refused.
    fn report_unused_request(&mut self, machine: Key) -> Key {
        let root = Scope::root();
        let input = Input::wired(self.request_is(&root, ""));
        let is_left = self.draft.node(&root, Not { input });
        self.report_refusal(&root, machine, is_left)
    }

    fn report_refusal(&mut self, scope: &Scope, pose: Key, when: Key) -> Key {
        self.draft.node(
            scope,
            Emit { pose: pose.into(), when: Input::wired(when), id: REFUSED.into(), ..Emit::default() },
        )
    }
}
