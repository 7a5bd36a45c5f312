//! Runs scheduled tasks on a thread's buffers.

use std::ops::Range;

use super::{GuestPath, Op, Task, TaskList};
use crate::ik::{Goal, Rig};
use crate::instance::cells::Character;
use crate::nodes::defs::{LayerMode, PoseOp};
use crate::{Backend, Body, Graph, Pose, Skeleton, Transform};

/// Enough for a tree of eight million samples.
pub(crate) const BUFFERS: usize = 24;

/// How much of a character's pose to compute. States, events and root motion do not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Detail {
    /// Everything.
    #[default]
    Full,
    /// Everything but ragdolls.
    NoPhysics,
    /// Everything but ragdolls and IK.
    NoIk,
    /// No pose at all.
    NoPose,
}

/// The buffers that poses are built in. Keep one for each thread; it serves any number of characters.
#[derive(Debug)]
pub struct Scratch {
    buffers: Vec<Buffer>,
    weights: Vec<f32>,
    /// The animated transforms of a ragdoll's joints.
    locals: Vec<Transform>,
    backend: Backend,
}

/// A pose with the mask that its states have given it.
#[derive(Clone, Debug)]
pub(super) struct Buffer {
    pub pose: Pose,
    /// Padded to whole blocks of joints. Unless `masked`, every weight counts as 1.
    mask: Vec<f32>,
    masked: bool,
}

impl Buffer {
    fn new(joints: usize) -> Self {
        Self { pose: Pose::new(joints), mask: vec![1.0; joints.next_multiple_of(8)], masked: false }
    }

    pub fn mask(&self) -> Option<&[f32]> {
        self.masked.then_some(&self.mask)
    }

    pub fn mask_mut(&mut self) -> &mut [f32] {
        if !std::mem::replace(&mut self.masked, true) {
            self.mask.clear();
            self.mask.resize(self.pose.len().next_multiple_of(8), 1.0);
        }
        &mut self.mask
    }
}

impl Scratch {
    /// Buffers for this skeleton and any smaller one. Given a larger one later, they grow once.
    pub fn new(skeleton: &Skeleton) -> Self {
        Self::with_backend(skeleton, Backend::best())
    }

    /// The same, with a chosen SIMD back end. All of them give the same bits.
    pub fn with_backend(skeleton: &Skeleton, backend: Backend) -> Self {
        let buffer = Buffer::new(skeleton.len());
        let locals = Vec::with_capacity(Body::MAX_PER_RAGDOLL);
        Self { weights: buffer.mask.clone(), locals, buffers: vec![buffer; BUFFERS], backend }
    }
}

/// The graph and the character that a task belongs to, unless that graph has been unplugged.
#[inline]
pub(crate) fn owner<'a>(
    graph: &'a Graph,
    character: &'a mut Character,
    path: GuestPath,
) -> Option<(&'a Graph, &'a mut Character)> {
    if path == GuestPath::default() {
        return Some((graph, character));
    }
    path.slots().try_fold((graph, character), |(_, character), slot| {
        let guest = character.guests.get_mut(slot)?.as_deref_mut()?;
        Some((&*guest.graph, &mut guest.character))
    })
}

/// Fills a buffer for a task without inputs. Returns `None` if its source has gone since the update.
fn fetch(
    task: &Task,
    graph: &Graph,
    character: &Character,
    backend: Backend,
    into: &mut Buffer,
) -> Option<()> {
    match task.op {
        Op::Sample { slot, time } => graph.clip(slot)?.keys.sample(backend, time, &mut into.pose),
        Op::Supplied { slot } => into.pose.copy_from(&character.supplied.get(slot as usize)?.pose),
        Op::Load { cache } => character.caches.load(cache, into)?,
        _ => return None,
    }
    Some(())
}

fn combine(op: Op, skeleton: &Skeleton, backend: Backend, a: &mut Buffer, b: &mut Buffer) {
    match op {
        Op::Blend { weight } | Op::Slerp { weight } => {
            match op {
                Op::Slerp { .. } => a.pose.slerp(&b.pose, weight),
                _ => a.pose.blend(backend, &b.pose, weight, None),
            }
            if a.masked || b.masked {
                a.mask_mut().iter_mut().zip(b.mask_mut()).for_each(|(a, b)| *a += (*b - *a) * weight);
            }
        }
        Op::Layer { mode: LayerMode::Override, weight } => a.pose.blend(backend, &b.pose, weight, b.mask()),
        Op::Layer { mode: LayerMode::Additive, weight } => a.pose.add(backend, &b.pose, weight, b.mask()),
        Op::Layer { mode: LayerMode::ModelSpace, weight } => {
            let mask = b.masked.then_some(&b.mask[..]);
            a.pose.blend_in_model_space(backend, skeleton, &mut b.pose, weight, mask);
        }
        _ => {}
    }
}

/// Runs a solver or shows a ragdoll. Returns `None` if there is nothing to do.
fn adjust(
    op: Op,
    goals: &[Goal],
    graph: &Graph,
    character: &Character,
    rig: &mut Rig<'_>,
    locals: &mut Vec<Transform>,
) -> Option<()> {
    // A guest can be reloaded onto any skeleton.
    (graph.skeleton().len() == rig.skeleton.len()).then_some(())?;
    match op {
        Op::Solve { node, goal, weight } => {
            let PoseOp::Ik(def) = &graph.program.poses.get(node.at())?.op else { return None };
            def.solver.solve(rig, &goals[goal as usize..], weight);
        }
        Op::Read { node, goal, weight } => {
            let (def, cell) = graph.ragdoll(node)?;
            let (Goal::Ragdoll { run, .. }, simulated) = (goals[goal as usize], &character.simulated[cell])
            else {
                return None;
            };
            (simulated.read == Some(run) && weight > 0.0)
                .then(|| def.show(rig, &simulated.bodies, weight, locals))?;
        }
        _ => {}
    }
    Some(())
}

/// Runs a stretch of the schedule that ends with a whole tree, and returns that tree's pose.
pub(crate) fn execute<'s>(
    graph: &Graph,
    character: &mut Character,
    tasks: &mut TaskList,
    stretch: Range<usize>,
    scratch: &'s mut Scratch,
    detail: Detail,
) -> &'s Pose {
    let Scratch { buffers, weights, locals, backend } = scratch;
    let world = character.world;
    let skeleton = graph.skeleton();
    let (mut used, mut normalised) = (0, true);
    buffers[0].pose.reshape(skeleton.len());
    if stretch.is_empty() {
        buffers[0].pose.copy_from(skeleton.rest_pose());
    }
    for place in stretch {
        let task = &tasks.all[tasks.order[place] as usize];
        let owner = owner(graph, character, task.path);
        match task.op {
            Op::Blend { .. } | Op::Slerp { .. } | Op::Layer { .. } => {
                used -= 1;
                if task.swapped {
                    buffers.swap(used - 1, used);
                }
                let (below, top) = buffers.split_at_mut(used);
                combine(task.op, skeleton, *backend, &mut below[used - 1], &mut top[0]);
                normalised = matches!(task.op, Op::Blend { .. });
            }
            Op::Mask { term } => {
                weights.resize(skeleton.len(), 0.0);
                tasks.masks.resolve(term, owner.map_or(&[], |owner| &owner.0.program.masks), weights);
                buffers[used - 1]
                    .mask_mut()
                    .iter_mut()
                    .zip(&*weights)
                    .for_each(|(mask, weight)| *mask *= weight);
            }
            Op::Solve { .. } if detail == Detail::NoIk => {}
            Op::Read { .. } if detail != Detail::Full => {}
            Op::Drive { .. } => {}
            Op::Solve { .. } | Op::Read { .. } => {
                let pose = &mut buffers[used - 1].pose;
                if !std::mem::replace(&mut normalised, true) {
                    pose.normalize(*backend);
                }
                let mut rig = Rig { pose, skeleton, world };
                owner.and_then(|(graph, character)| {
                    adjust(task.op, &tasks.goals, graph, character, &mut rig, locals)
                });
            }
            Op::Store { cache } => {
                used -= 1;
                if let Some((_, character)) = owner {
                    character.caches.store(cache, &buffers[used]);
                }
            }
            Op::Rest | Op::Sample { .. } | Op::Supplied { .. } | Op::Load { .. } => {
                let buffer = &mut buffers[used];
                buffer.masked = false;
                if owner
                    .and_then(|(graph, character)| fetch(task, graph, character, *backend, buffer))
                    .is_none()
                {
                    buffer.pose.copy_from(skeleton.rest_pose());
                }
                (used, normalised) = (used + 1, false);
            }
        }
    }
    if !normalised {
        buffers[0].pose.normalize(*backend);
    }
    &buffers[0].pose
}
