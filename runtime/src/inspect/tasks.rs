//! The last update's tasks, and the pose that each makes.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use limber_format::program::{LayerMode, SlotIx};

use crate::clip::Clip;
use crate::graph::Character;
use crate::nodes::Ragdoll;
use crate::state::Block;
use crate::tasks::{self, Op};
use crate::{Detail, Graph, Id, Instance, Pose, Scratch};

/// A scheduled task.
#[derive(Clone, Debug, PartialEq)]
pub struct TaskInfo {
    pub kind: TaskKind,
    /// Places in the same list.
    pub inputs: Vec<usize>,
    /// How many buffers are taken while it runs.
    pub buffers: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TaskKind {
    Rest,
    Sample {
        clip: String,
        time: f32,
    },
    Supplied,
    LoadCached,
    StoreCached,
    Mask,
    Blend {
        weight: f32,
    },
    Layer {
        mode: LayerMode,
        weight: f32,
    },
    /// A node's own task, such as an IK solver, with that node's key.
    Solve {
        node: Id,
        weight: f32,
    },
    DriveRagdoll,
    ReadRagdoll {
        weight: f32,
    },
}

#[doc(hidden)]
impl Graph {
    /// The clip that its dataset has in a slot.
    pub fn slot_clip(&self, slot: SlotIx) -> Option<&Arc<Clip>> {
        self.assets.slots.get(slot.at())?.as_ref()
    }
}

#[doc(hidden)]
impl Instance {
    /// The last update's tasks, in the order in which they run.
    pub fn tasks(&self) -> Vec<TaskInfo> {
        let order = &self.frame.tasks.order;
        let places: HashMap<u32, usize> =
            order.iter().enumerate().map(|(place, &task)| (task, place)).collect();
        let mut held = 0;
        let describe = |task: &tasks::Task| {
            let owner = self.view().guest_along(task.path.slots()).map(|owner| owner.graph);
            let kind = match task.op {
                Op::Rest => TaskKind::Rest,
                Op::Sample { slot, time } => {
                    let clip = owner.and_then(|owner| owner.assets.clip(slot));
                    clip.map_or(TaskKind::Rest, |clip| TaskKind::Sample { clip: clip.name.clone(), time })
                }
                Op::Supplied { .. } => TaskKind::Supplied,
                Op::Frozen { .. } => TaskKind::LoadCached,
                Op::Freeze { .. } => TaskKind::StoreCached,
                Op::Mask { .. } => TaskKind::Mask,
                Op::Modify { node, weight, .. }
                    if owner.is_some_and(|it| it.plan.node_as::<Ragdoll>(node).is_some()) =>
                {
                    TaskKind::ReadRagdoll { weight }
                }
                Op::Modify { node, weight, .. } => {
                    let key = owner.and_then(|owner| owner.plan.keys.get(node.at()));
                    TaskKind::Solve { node: key.copied().unwrap_or(Id::NONE), weight }
                }
                Op::Drive { .. } => TaskKind::DriveRagdoll,
                Op::Blend { weight } | Op::BlendByJoint { weight, .. } | Op::Slerp { weight } => {
                    TaskKind::Blend { weight }
                }
                Op::Layer { mode, weight } => TaskKind::Layer { mode, weight },
            };
            let buffers = held + usize::from(task.inputs().is_empty());
            held = held + usize::from(kind != TaskKind::StoreCached) - task.inputs().len();
            TaskInfo { kind, inputs: task.inputs().iter().map(|input| places[input]).collect(), buffers }
        };
        self.frame.tasks.scheduled().map(describe).collect()
    }

    /// The clip that one of [`tasks`](Self::tasks) samples, which may be a guest's.
    pub fn task_clip(&self, place: usize) -> Option<&Arc<Clip>> {
        let task = &self.frame.tasks.all[*self.frame.tasks.order.get(place)? as usize];
        let Op::Sample { slot, .. } = task.op else { return None };
        self.view().guest_along(task.path.slots())?.graph.slot_clip(slot)
    }

    /// The pose that one of [`tasks`](Self::tasks) makes.
    pub fn task_pose<'s>(&mut self, place: usize, scratch: &'s mut Scratch) -> Option<&'s Pose> {
        let tasks = &self.frame.tasks;
        let size = tasks.all[*tasks.order.get(place)? as usize].size as usize;
        Some(self.execute_aside(place + 1 - size..place + 1, scratch))
    }

    /// Runs tasks for a tool. What they leave in the nodes' state is undone, since the game did not ask for this pose.
    pub(super) fn execute_aside<'s>(&mut self, stretch: Range<usize>, scratch: &'s mut Scratch) -> &'s Pose {
        let mut saved = VecDeque::new();
        each_block(&mut self.character, &mut |block| saved.push_back(block.clone()));
        let pose = self.execute(stretch, scratch, Detail::Full);
        each_block(&mut self.character, &mut |block| block.copy_from(&saved.pop_front().unwrap_or_default()));
        pose
    }
}

fn each_block(character: &mut Character, visit: &mut dyn FnMut(&mut Block)) {
    visit(&mut character.block);
    character.guests_mut().for_each(|guest| each_block(&mut guest.character, visit));
}
