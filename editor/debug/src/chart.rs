//! The states and transitions of a compiled graph, and the items that they come from.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use limber_document::{Document, Key};
use limber_runtime::parts::{MachineDef, Program, StateDef, StateIx, TransitionDef, ValueIx, ValueOp};
use limber_runtime::{Graph, Id};

/// Finds the parts of a graph by the IDs that the runtime reports.
pub(crate) struct Chart<'a> {
    pub document: &'a Document,
    pub graph: Arc<Graph>,
    keys: HashMap<Id, &'a Key>,
    /// Each with its machine's place among the pose nodes.
    states: HashMap<Id, (StateIx, usize)>,
    /// The condition of each transition.
    ways: HashMap<Id, ValueIx>,
}

impl<'a> Chart<'a> {
    pub fn new(document: &'a Document, graph: Arc<Graph>) -> Self {
        let program = graph.program();
        let (mut states, mut ways) = (HashMap::default(), HashMap::default());
        for (node, pose) in program.poses.iter().enumerate() {
            let Some(machine) = pose.op.machine() else { continue };
            states.extend(machine.states().map(|state| (program.states[state.at()].key, (state, node))));
            let own = machine.states().flat_map(|state| &program.states[state.at()].transitions);
            // In a machine of one state, a global transition has nowhere to come from, and that is no fault.
            let globals = machine.globals.iter().filter(|way| machine.state_count > 1 || way.restart);
            ways.extend(own.chain(globals).map(|way| (way.key, way.condition)));
        }
        let keys = document.items().map(|(key, _)| (key.id(), key)).collect();
        Self { document, graph, keys, states, ways }
    }

    pub fn program(&self) -> &Program {
        self.graph.program()
    }

    /// A behaviour matrix's states, and nodes that the compiler has made, are no items.
    pub fn key(&self, id: Id) -> Option<&'a Key> {
        self.keys.get(&id).copied()
    }

    /// Those that are items, in no order.
    pub fn states_and_transitions(&self) -> impl Iterator<Item = Id> {
        self.states.keys().chain(self.ways.keys()).copied().filter(|id| self.keys.contains_key(id))
    }

    pub fn state(&self, state: Id) -> Option<&StateDef> {
        Some(&self.program().states[self.states.get(&state)?.0.at()])
    }

    /// The machine that a state belongs to, with its key.
    pub fn machine_of(&self, state: Id) -> Option<(Id, &MachineDef)> {
        let node = &self.program().poses[self.states.get(&state)?.1];
        Some((node.key, node.op.machine()?))
    }

    pub fn target(&self, way: &TransitionDef) -> Id {
        self.program().states[way.target.at()].key
    }

    /// The transitions that are checked while a state is current: its own, and then the global ones.
    pub fn ways_from(&self, state: Id) -> impl Iterator<Item = &TransitionDef> {
        self.states.get(&state).into_iter().flat_map(|&(index, node)| {
            let (state, machine) =
                (&self.program().states[index.at()], self.program().poses[node].op.machine());
            let globals = machine.into_iter().flat_map(|machine| &machine.globals);
            state.transitions.iter().chain(globals.filter(move |way| way.applies_from(index, state)))
        })
    }

    /// Those that lead to another state.
    pub fn exits(&self, state: Id) -> impl Iterator<Item = &TransitionDef> {
        self.ways_from(state).filter(move |way| self.target(way) != state)
    }

    /// The states that an item lies in, from the innermost outwards.
    pub fn states_around(&self, item: Id) -> impl Iterator<Item = Id> {
        let around = self.key(item).into_iter().flat_map(|key| self.document.ancestors(key).skip(1));
        around.map(Key::id).filter(|id| self.states.contains_key(id))
    }

    /// Whether a transition's condition depends on the parameter with this index.
    pub fn reads(&self, way: Id, parameter: usize) -> bool {
        self.ways.get(&way).is_some_and(|&it| parameters_under(self.program(), it).contains(&parameter))
    }
}

/// A value node, and all that it is computed from.
pub(crate) fn nodes_under(program: &Program, value: ValueIx) -> BTreeSet<ValueIx> {
    let (mut nodes, mut waiting) = (BTreeSet::new(), vec![value]);
    while let Some(node) = waiting.pop() {
        if nodes.insert(node) {
            program.values[node.at()].op.inputs(&mut |input| waiting.push(input));
        }
    }
    nodes
}

/// The indices of the parameters that a value is computed from.
pub(crate) fn parameters_under(program: &Program, value: ValueIx) -> Vec<usize> {
    let parameter = |node: ValueIx| match program.values[node.at()].op {
        ValueOp::Parameter(index) => Some(index as usize),
        _ => None,
    };
    nodes_under(program, value).into_iter().filter_map(parameter).collect()
}
