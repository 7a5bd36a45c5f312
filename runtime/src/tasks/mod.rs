//! The work that makes a pose: recorded by an update, and run later or not at all.
//!
//! Tasks form trees. They are scheduled with the hungrier input first and run on a stack of buffers,
//! so a tree of `n` samples needs at most `log2(n) + 1` of them.

mod caches;
mod execute;
mod masks;

pub(crate) use self::caches::{Caches, Fill};
pub(crate) use self::execute::{BUFFERS, execute, owner};
pub use self::execute::{Detail, Scratch};
pub(crate) use self::masks::{MaskTerm, MaskTerms, WHOLE_BODY};
use crate::ik::Goal;
use crate::nodes::defs::LayerMode;
use crate::program::{PoseIx, SlotIx};
use crate::reserved::Reserved;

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
    Load {
        cache: u32,
    },
    Store {
        cache: u32,
    },
    /// Narrows the mask that travels with its input, up to the next `Layer`.
    Mask {
        term: u32,
    },
    Blend {
        weight: f32,
    },
    /// A blend that turns joints at a steady rate.
    Slerp {
        weight: f32,
    },
    Layer {
        mode: LayerMode,
        weight: f32,
    },
    /// Runs an IK node's solver. `goal` is the first of its goals.
    Solve {
        node: PoseIx,
        goal: u32,
        weight: f32,
    },
    /// Before the physics step, hands its input to a ragdoll's motors. After it, passes that on.
    Drive {
        node: PoseIx,
        goal: u32,
    },
    Read {
        node: PoseIx,
        goal: u32,
        weight: f32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub op: Op,
    /// The graph whose slots, caches and masks `op` refers to.
    pub path: GuestPath,
    inputs: [TaskIx; 2],
    arity: u8,
    /// The buffers that this task and those under it need.
    pub buffers: u8,
    /// The second input needs more buffers, and so runs first.
    pub swapped: bool,
    /// A ragdoll is in its tree.
    pub physical: bool,
    /// Its tree was recorded in the order in which it runs, with no other task in between.
    in_order: bool,
    /// The tasks in its tree, itself included.
    pub size: u32,
}

impl Task {
    pub fn inputs(&self) -> &[TaskIx] {
        &self.inputs[..self.arity.into()]
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TaskList {
    /// As recorded, with those that turned out to have no weight.
    pub all: Reserved<Task>,
    /// The ones to run: the trees that fill cached poses, and then the pose's own.
    pub order: Reserved<TaskIx>,
    pub goals: Reserved<Goal>,
    /// How many of `order`, of `all` and of `goals` belong to cached poses.
    stored: (usize, usize, usize),
    pub masks: MaskTerms,
}

impl TaskList {
    pub fn clear(&mut self) {
        self.stored = (0, 0, 0);
        self.clear_pose();
        self.masks.clear();
    }

    /// Forgets the pose's own tree, so that it can be recorded again.
    pub fn clear_pose(&mut self) {
        self.order.truncate(self.stored.0);
        self.all.truncate(self.stored.1);
        self.goals.truncate(self.stored.2);
    }

    /// How many of the scheduled tasks fill cached poses.
    pub fn stored_count(&self) -> usize {
        self.stored.0
    }

    #[inline(always)]
    pub fn push<const N: usize>(&mut self, path: GuestPath, op: Op, given: [TaskIx; N]) -> TaskIx {
        let index = self.all.len() as TaskIx;
        let (mut inputs, mut needs, mut size) = ([0; 2], [0; 2], 1);
        let (mut physical, mut in_order) = (matches!(op, Op::Drive { .. }), true);
        for side in (0..N).rev() {
            let input = &self.all[given[side] as usize];
            (inputs[side], needs[side]) = (given[side], input.buffers);
            in_order &= input.in_order && given[side] + size == index;
            physical |= input.physical;
            size += input.size;
        }
        let (swapped, buffers) =
            (needs[1] > needs[0], needs[0].max(needs[1]) + u8::from(needs[0] == needs[1]));
        in_order &= !swapped;
        self.all.push(Task { op, path, inputs, arity: N as u8, buffers, swapped, physical, in_order, size });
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

    /// Adds a tree that fills a cached pose.
    pub fn store(&mut self, path: GuestPath, op: Op, input: TaskIx) {
        let root = self.push(path, op, [input]);
        self.schedule(root);
        self.stored = (self.order.len(), self.all.len(), self.goals.len());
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
