//! The work that makes a pose: recorded by an update, and run later or not at all.
//!
//! Tasks form trees. They are scheduled with the hungrier input first and run on a stack of buffers,
//! so a tree of `n` samples needs at most `log2(n) + 1` of them.

mod culling;
mod curves;
mod custom;
mod execute;
mod frozen;
mod masks;
mod physics;
mod sources;

use limber_format::Plain;
use limber_format::plain::{take_with_length, with_length};
use limber_format::program::{LayerMode, PoseIx, SlotIx};
use limber_pose::BlockSet;

pub(crate) use self::culling::MaskExtent;
pub(crate) use self::curves::{CurveEntry, CurveStack, CurveValues, Lane, sorted_entries};
pub(crate) use self::custom::{Goals, NodeTasks, PoseTask, TaskContext, TaskHandle};
pub use self::execute::Scratch;
pub(crate) use self::execute::{BUFFERS, Job, execute};
pub(crate) use self::frozen::{Fill, FrozenPoses};
pub(crate) use self::masks::{MaskTerms, WHOLE_BODY};
pub use self::physics::{Drive, NewRagdoll, Physics, RagdollHandle};
pub(crate) use self::physics::{Live, Ragdolls};
pub(crate) use self::sources::{Assets, SourceTree, Sources, Supplied};
use crate::state::Reserved;

pub(crate) type TaskIx = u32;

/// The way from an instance to a graph plugged into it: one byte for each slot passed, plus one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GuestPath(pub u64);

impl GuestPath {
    pub const MAX_DEPTH: u8 = 8;

    pub fn child(self, slot: u32) -> Self {
        Self(self.0 << 8 | u64::from(slot + 1))
    }

    pub fn slots(self) -> impl Iterator<Item = usize> {
        self.0.to_be_bytes().into_iter().filter(|&byte| byte > 0).map(|byte| usize::from(byte) - 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    Rest,
    Sample {
        slot: SlotIx,
        time: f32,
    },
    Supplied {
        slot: u32,
    },
    /// Reads a frozen pose.
    Frozen {
        index: u32,
    },
    /// Keeps its input as one.
    Freeze {
        index: u32,
    },
    /// Narrows the mask that travels with its input, up to the next `Layer`.
    Mask {
        term: u32,
    },
    Blend {
        weight: f32,
    },
    /// A blend in which the joints of a named mask have the weight `early`.
    BlendByJoint {
        weight: f32,
        mask: u32,
        early: f32,
    },
    /// A blend that turns joints at a steady rate.
    Slerp {
        weight: f32,
    },
    Layer {
        mode: LayerMode,
        weight: f32,
    },
    /// Runs a node's own [`PoseTask`]. `goals` is where its goals lie.
    Modify {
        node: PoseIx,
        goals: u32,
        weight: f32,
    },
    /// Before the physics step, hands its input to a ragdoll's motors. After it, passes that on.
    Drive {
        node: PoseIx,
        goals: u32,
    },
}

impl Op {
    /// How many inputs it has.
    pub fn arity(self) -> usize {
        match self {
            Self::Rest | Self::Sample { .. } | Self::Supplied { .. } | Self::Frozen { .. } => 0,
            Self::Freeze { .. } | Self::Mask { .. } | Self::Modify { .. } | Self::Drive { .. } => 1,
            Self::Blend { .. } | Self::BlendByJoint { .. } | Self::Slerp { .. } | Self::Layer { .. } => 2,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub op: Op,
    /// The graph whose slots, frozen poses and masks `op` refers to.
    pub path: GuestPath,
    inputs: [TaskIx; 2],
    /// The buffers that this task and those under it need.
    pub buffers: u8,
    /// The second input needs more buffers, and so runs first.
    pub swapped: bool,
    /// A ragdoll is in its tree.
    pub physical: bool,
    /// Its pose may have a mask.
    masked: bool,
    /// Its tree was recorded in the order in which it runs, with no other task in between.
    in_order: bool,
    /// The tasks in its tree, itself included.
    pub size: u32,
    /// The blocks of its pose that can show, once the tasks have been culled.
    wanted: BlockSet,
}

impl Task {
    pub fn inputs(&self) -> &[TaskIx] {
        &self.inputs[..self.op.arity()]
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TaskList {
    /// As recorded, with those that turned out to have no weight.
    pub all: Reserved<Task>,
    /// The ones to run: the trees that fill frozen poses, and then the pose's own.
    pub order: Reserved<TaskIx>,
    /// For each task that has goals, their length and their bytes.
    pub goals: Reserved<u8>,
    /// Where the tasks of frozen poses end.
    frozen: Mark,
    pub masks: MaskTerms,
}

/// The lengths of a [`TaskList`]'s lists at some moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    pub order: usize,
    all: usize,
    goals: usize,
}

impl TaskList {
    pub fn clear(&mut self) {
        self.frozen = Mark::default();
        self.clear_pose();
        self.masks.clear();
    }

    /// Forgets the pose's own tree, so that it can be recorded again.
    pub fn clear_pose(&mut self) {
        self.truncate(self.frozen);
    }

    pub fn mark(&self) -> Mark {
        Mark { order: self.order.len(), all: self.all.len(), goals: self.goals.len() }
    }

    /// Forgets what has been recorded since a mark.
    pub fn truncate(&mut self, to: Mark) {
        self.order.truncate(to.order);
        self.all.truncate(to.all);
        self.goals.truncate(to.goals);
    }

    /// How many of the scheduled tasks fill frozen poses.
    pub fn freezing_count(&self) -> usize {
        self.frozen.order
    }

    #[inline(always)]
    pub fn push<const N: usize>(&mut self, path: GuestPath, op: Op, given: [TaskIx; N]) -> TaskIx {
        debug_assert_eq!(op.arity(), N);
        let index = self.all.len() as TaskIx;
        let (mut inputs, mut needs, mut size) = ([0; 2], [0; 2], 1);
        let (mut physical, mut in_order) = (matches!(op, Op::Drive { .. }), true);
        let mut masked = matches!(op, Op::Mask { .. } | Op::Frozen { .. });
        for side in (0..N).rev() {
            let input = &self.all[given[side] as usize];
            inputs[side] = given[side];
            needs[side] = input.buffers;
            in_order &= input.in_order && given[side] + size == index;
            physical |= input.physical;
            masked |= input.masked;
            size += input.size;
        }
        let swapped = needs[1] > needs[0];
        let buffers = needs[0].max(needs[1]) + u8::from(needs[0] == needs[1]);
        in_order &= !swapped;
        let wanted = BlockSet::ALL;
        self.all.push(Task { op, path, inputs, buffers, swapped, physical, masked, in_order, size, wanted });
        index
    }

    #[inline(always)]
    pub fn blend(&mut self, a: Option<TaskIx>, b: Option<TaskIx>, weight: f32) -> Option<TaskIx> {
        match (a, b) {
            (Some(a), Some(b)) if weight > 0.0 && weight < 1.0 => {
                Some(self.push(GuestPath::default(), Op::Blend { weight }, [a, b]))
            }
            _ if weight > 0.0 => b.or(a),
            _ => a.or(b),
        }
    }

    /// Narrows a pose's mask by another.
    pub fn masked(&mut self, path: GuestPath, input: TaskIx, term: u32) -> TaskIx {
        match term {
            WHOLE_BODY => input,
            term => self.push(path, Op::Mask { term }, [input]),
        }
    }

    /// Records a node's own task over its input's pose.
    pub fn modify<G: Plain>(
        &mut self,
        path: GuestPath,
        task: &TaskHandle<G>,
        input: TaskIx,
        weight: f32,
        goals: &[G],
    ) -> TaskIx {
        let goals = self.add_goals(goals);
        self.push(path, Op::Modify { node: task.node, goals, weight }, [input])
    }

    /// Returns where they lie.
    pub fn add_goals(&mut self, goals: &[impl Plain]) -> u32 {
        let at = self.goals.len() as u32;
        with_length(&mut *self.goals, |to| goals.iter().for_each(|goal| goal.write(to)));
        at
    }

    pub fn goals_at(&self, at: u32) -> &[u8] {
        take_with_length(&mut &self.goals[at as usize..]).unwrap_or_default()
    }

    /// Adds a tree that fills a frozen pose.
    pub fn freeze(&mut self, path: GuestPath, index: u32, input: TaskIx) {
        let root = self.push(path, Op::Freeze { index }, [input]);
        self.schedule(root);
        self.frozen = self.mark();
    }

    /// Appends a tree to the order, from its root backwards: the input that runs second ends just
    /// before its user, and the other just before that one's tree.
    pub fn schedule(&mut self, root: TaskIx) {
        let (start, &Task { size, in_order, .. }) = (self.order.len(), &self.all[root as usize]);
        if in_order {
            return self.order.extend(root + 1 - size..root + 1);
        }
        self.order.resize(start + size as usize, root);
        for place in (start..self.order.len()).rev() {
            let task = &self.all[self.order[place] as usize];
            match *task.inputs() {
                [only] => self.order[place - 1] = only,
                [a, b] => {
                    let (first, second) = if task.swapped { (b, a) } else { (a, b) };
                    self.order[place - 1] = second;
                    self.order[place - 1 - self.all[second as usize].size as usize] = first;
                }
                _ => {}
            }
        }
    }

    pub fn scheduled(&self) -> impl Iterator<Item = &Task> {
        self.order.iter().map(|&task| &self.all[task as usize])
    }
}
