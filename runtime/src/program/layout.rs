//! Where each node's state lies in an instance, and how much room a frame's lists need.

use std::ops::{Add, Range};

use super::{PoseIx, Program, StateIx, ValueIx};
use crate::ParameterInfo;
use crate::instance::cells::Cells;
use crate::nodes::defs::PoseOp;
use crate::values::defs::{Owner, ValueOp, ValueType};

/// Derived from the program alone, so every dataset has the same.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// The cells of a new instance.
    pub blank: Cells,
    /// For each pose node, its index among the cells of its kind.
    pub cell_of: Vec<u32>,
    /// For each value node, its first word.
    pub word_of: Vec<u32>,
    /// The values of each state, then of each machine (by its first state), then of the graph.
    groups: Vec<ValueGroup>,
    /// How many machines deep the graph is.
    pub depth: usize,
    pub cached_poses: usize,
    /// The triggers and the requests, whose values last only a while.
    pub fleeting: Vec<usize>,
    /// The first words of the value nodes that are worked out again once a request is used up.
    pub request_readers: Vec<u32>,
    pub mask_values: usize,
    pub reads_joints: bool,
    /// The nodes that have a random stream, in order.
    pub streams: Vec<PoseIx>,
    /// How many bodies each ragdoll node has.
    pub ragdoll_bodies: Vec<usize>,
    /// For each graph slot, whether it feeds a ragdoll.
    pub feeds_ragdoll: Vec<bool>,
}

/// The value nodes that are reset together.
#[derive(Clone, Debug, Default)]
pub(crate) struct ValueGroup {
    pub words: Range<usize>,
    pub holds: Vec<ValueIx>,
    /// The eases that a request feeds.
    pub request_eases: Vec<ValueIx>,
}

impl Layout {
    pub fn new(program: &Program) -> Self {
        let mut layout = Self::default();
        layout.blank.states.resize(program.states.len(), Default::default());
        layout.blank.stacks.resize(program.states.len(), StateIx(0));
        for pose in &program.poses {
            let cell = pose.op.node().add_cell(program, &mut layout);
            layout.cell_of.push(cell as u32);
        }
        layout.place_values(program);
        layout.trace_requests(program);
        layout.fleeting =
            (0..program.parameters.len()).filter(|&index| program.parameters[index].is_fleeting()).collect();
        layout.depth = machine_depth(program);
        layout.feeds_ragdoll = slots_under_ragdolls(program);
        layout
    }

    /// Gives the node that is being added a random stream.
    pub fn add_stream(&mut self) {
        self.streams.push(PoseIx(self.cell_of.len() as u32));
    }

    pub fn values_of(&self, owner: Owner) -> &ValueGroup {
        &self.groups[self.group_index(owner)]
    }

    fn group_index(&self, owner: Owner) -> usize {
        match owner {
            Owner::State(state) => state.at(),
            Owner::Machine(first) => self.blank.states.len() + first.at(),
            Owner::Graph => 2 * self.blank.states.len(),
        }
    }

    fn place_values(&mut self, program: &Program) {
        self.groups = vec![ValueGroup::default(); 2 * program.states.len() + 1];
        for (index, value) in program.values.iter().enumerate() {
            let group = self.group_index(value.owner);
            let group = &mut self.groups[group];
            self.word_of.push(group.words.end as u32);
            group.words.end += value.words();
            if matches!(value.op, ValueOp::Hold(_)) {
                group.holds.push(ValueIx(index as u32));
            }
            self.mask_values += usize::from(value.kind == ValueType::Mask);
            self.reads_joints |= value.op.reads_joints();
        }
        let mut total = 0;
        for group in &mut self.groups {
            group.words = total..total + group.words.end;
            total = group.words.end;
        }
        for (index, value) in program.values.iter().enumerate() {
            self.word_of[index] += self.values_of(value.owner).words.start as u32;
        }
        self.blank.words.resize(total, 0);
    }

    fn trace_requests(&mut self, program: &Program) {
        if !program.parameters.iter().any(ParameterInfo::is_request) {
            return;
        }
        let mut fed: Vec<bool> = Vec::with_capacity(program.values.len());
        for (index, value) in program.values.iter().enumerate() {
            let mut is_fed = false;
            value.op.inputs(&mut |input| is_fed |= fed[input.at()]);
            match value.op {
                ValueOp::Parameter(parameter) => is_fed = program.parameters[parameter as usize].is_request(),
                ValueOp::Ease(_) if is_fed => {
                    let group = self.group_index(value.owner);
                    self.groups[group].request_eases.push(ValueIx(index as u32));
                }
                // A node with memory takes one step in an update, and a mask has room to be computed once.
                ValueOp::Hold(_) | ValueOp::Crossing(_) | ValueOp::Mask(_) => {}
                // Comparisons may also read the holds that the transition has just taken.
                ValueOp::Logic(_) => self.request_readers.push(self.word_of[index]),
                _ if is_fed => self.request_readers.push(self.word_of[index]),
                _ => {}
            }
            fed.push(is_fed);
        }
    }
}

fn machine_depth(program: &Program) -> usize {
    let mut depths: Vec<usize> = Vec::with_capacity(program.poses.len());
    for pose in &program.poses {
        let mut deepest = 0;
        pose.op.node().inputs(program, &mut |input: PoseIx| deepest = deepest.max(depths[input.at()]));
        depths.push(deepest + usize::from(pose.op.machine().is_some()));
    }
    program.root.map_or(0, |root| depths[root.at()])
}

fn slots_under_ragdolls(program: &Program) -> Vec<bool> {
    let (mut under, mut slots) = (vec![false; program.poses.len()], vec![false; program.graph_slots.len()]);
    for (index, pose) in program.poses.iter().enumerate().rev() {
        let inside = under[index] || matches!(pose.op, PoseOp::Ragdoll(_));
        pose.op.each_input(program, &mut |input| under[input.at()] = inside);
        if let PoseOp::GraphSlot(def) = &pose.op {
            slots[def.slot as usize] |= inside;
        }
    }
    slots
}

/// An upper bound on what one update adds to the frame's lists.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Room {
    pub tasks: usize,
    pub events: usize,
    pub mask_terms: usize,
    pub goals: usize,
}

impl Room {
    pub fn tasks(tasks: usize) -> Self {
        Self { tasks, ..Self::default() }
    }

    fn combine(self, other: Self, with: impl Fn(usize, usize) -> usize) -> Self {
        Self {
            tasks: with(self.tasks, other.tasks),
            events: with(self.events, other.events),
            mask_terms: with(self.mask_terms, other.mask_terms),
            goals: with(self.goals, other.goals),
        }
    }

    pub fn max(self, other: Self) -> Self {
        self.combine(other, usize::max)
    }

    pub fn times(self, factor: usize) -> Self {
        self.combine(self, |count, _| count * factor)
    }
}

impl Add for Room {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, |a, b| a + b)
    }
}

/// What is known about a pose node before it runs, given a dataset.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outlook {
    pub presence: Presence,
    /// A blend's thresholds rise, and all its inputs always have a pose. It means nothing for other nodes.
    pub orderly: bool,
    /// The room needed in any update.
    pub running: Room,
    /// The room needed in the update that starts the node, when each machine has one state.
    pub starting: Room,
}

impl Outlook {
    pub fn leaf(presence: Presence, room: Room) -> Self {
        Self { presence, orderly: false, running: room, starting: room }
    }

    /// For a node that runs only one of two inputs.
    pub fn either(self, other: Self) -> Self {
        Self {
            presence: self.presence.max(other.presence),
            orderly: false,
            running: self.running.max(other.running),
            starting: self.starting.max(other.starting),
        }
    }

    /// For a node that runs both inputs.
    pub fn both(self, other: Self) -> Self {
        Self { presence: self.presence.max(other.presence), ..self.plus_rooms(other) }
    }

    pub fn plus_rooms(self, other: Self) -> Self {
        Self { running: self.running + other.running, starting: self.starting + other.starting, ..self }
    }

    pub fn plus(self, room: Room) -> Self {
        self.plus_rooms(Self::leaf(Presence::Never, room))
    }
}

/// Whether a node has a pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Presence {
    #[default]
    Never,
    /// It depends on what the game has put into a graph slot or a pose slot.
    IfFilled,
    Always,
}
