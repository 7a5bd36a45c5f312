//! Runs scheduled tasks on a thread's buffers.

use std::cell::OnceCell;
use std::ops::Range;

use glam::Affine3A;
use limber_format::Body;
use limber_format::program::{LayerMode, SpringsDef};
use limber_format::recording::Detail;
use limber_pose::ik::{ModelCache, Rig};
use limber_pose::springs::Workspace;
use limber_pose::{Backend, BlockSet, HeldJoints, Pose, Skeleton, Transform};

use super::{Op, SourceTree, Sources, Task, TaskContext, TaskList};

/// Enough for a tree of eight million samples.
pub(crate) const BUFFERS: usize = 24;

/// The buffers that poses are built in. Keep one for each thread; it serves any number of characters.
#[derive(Debug)]
pub struct Scratch {
    buffers: Vec<Buffer>,
    weights: Vec<f32>,
    /// Working memory for the nodes' own tasks.
    transforms: Vec<Transform>,
    springs: Workspace,
    models: ModelCache,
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

    /// Multiplies its mask by another, which has a weight for each joint.
    fn narrow(&mut self, by: &[f32]) {
        if std::mem::replace(&mut self.masked, true) {
            return self.mask.iter_mut().zip(by).for_each(|(mask, weight)| *mask *= weight);
        }
        self.mask.resize(self.pose.len().next_multiple_of(8), 1.0);
        self.mask[..by.len()].copy_from_slice(by);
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
        let transforms = Vec::with_capacity(Body::MAX_PER_RAGDOLL);
        let springs = Workspace::new(skeleton.len(), SpringsDef::MAX_COLLIDERS, backend);
        let models = ModelCache::new(skeleton.len());
        Self {
            weights: buffer.mask.clone(),
            transforms,
            springs,
            models,
            buffers: vec![buffer; BUFFERS],
            backend,
        }
    }
}

/// Fills a buffer for a task without inputs. Returns `None` if its source has gone since the update.
#[inline]
fn fetch(op: Op, sources: Sources<'_>, wanted: BlockSet, backend: Backend, into: &mut Buffer) -> Option<()> {
    match op {
        Op::Sample { slot, time } => {
            sources.assets.clip(slot)?.keys.sample_blocks(wanted, backend, time, &mut into.pose)
        }
        Op::Supplied { slot } => into.pose.copy_from(&sources.supplied.get(slot as usize)?.pose),
        Op::Frozen { index } => sources.frozen.load(index, into)?,
        _ => return None,
    }
    Some(())
}

/// Mixes `b` into `a`, in the blocks that are wanted of both. `weights` are those of a blend by joint.
#[inline]
fn combine(
    op: Op,
    skeleton: &Skeleton,
    backend: Backend,
    [a, b]: [&mut Buffer; 2],
    both: BlockSet,
    weights: &[f32],
) {
    match op {
        Op::BlendByJoint { .. } => {
            a.pose.blend_blocks(both, backend, &b.pose, 1.0, Some(weights));
            if a.masked || b.masked {
                a.mask_mut()
                    .iter_mut()
                    .zip(b.mask_mut())
                    .zip(weights)
                    .for_each(|((a, b), weight)| *a += (*b - *a) * weight);
            }
        }
        Op::Blend { weight } | Op::Slerp { weight } => {
            match op {
                Op::Slerp { .. } => a.pose.slerp(&b.pose, weight),
                _ => a.pose.blend_blocks(both, backend, &b.pose, weight, None),
            }
            if a.masked || b.masked {
                a.mask_mut().iter_mut().zip(b.mask_mut()).for_each(|(a, b)| *a += (*b - *a) * weight);
            }
        }
        Op::Layer { mode: LayerMode::Override, weight } => {
            a.pose.blend_blocks(both, backend, &b.pose, weight, b.mask())
        }
        Op::Layer { mode: LayerMode::Additive, weight } => {
            a.pose.add_blocks(both, backend, &b.pose, weight, b.mask())
        }
        Op::Layer { mode: LayerMode::ModelSpace, weight } => {
            let mask = b.masked.then_some(&b.mask[..]);
            a.pose.blend_in_model_space(backend, skeleton, &mut b.pose, weight, mask);
        }
        Op::Layer { mode: LayerMode::ModelAdditive, weight } => {
            let mask = b.masked.then_some(&b.mask[..]);
            a.pose.add_in_model_space(backend, skeleton, &mut b.pose, weight, mask);
        }
        _ => {}
    }
}

/// How a stretch of tasks is to be run.
pub(crate) struct Job<'a> {
    pub skeleton: &'a Skeleton,
    /// Where the character stands.
    pub world: Affine3A,
    /// Places in the schedule. They end with a whole tree.
    pub stretch: Range<usize>,
    pub detail: Detail,
    /// The joints that stay at rest. A guest's clips go without the same ones.
    pub held: Option<&'a HeldJoints>,
}

/// Runs a stretch of the schedule, and returns the pose of its last tree.
#[inline]
pub(crate) fn execute<'s>(
    Job { skeleton, world, stretch, detail, held }: Job<'_>,
    tree: &mut impl SourceTree,
    tasks: &mut TaskList,
    scratch: &'s mut Scratch,
) -> &'s Pose {
    let Scratch { buffers, weights, transforms, springs, models, backend } = scratch;
    // The place of the last solver. One that follows it finds the pose and its transforms as that left them.
    let mut solved_at = None;
    let inward = &OnceCell::new();
    let (mut used, mut normalised) = (0, true);
    buffers[0].pose.reshape(skeleton.len());
    if stretch.is_empty() {
        buffers[0].pose.copy_from(skeleton.rest_pose());
    }
    let all = held.map_or(BlockSet::ALL, HeldJoints::animated);
    let is_culled = !tasks.masks.terms.is_empty();
    if is_culled {
        tasks.cull(stretch.clone(), all, skeleton.len(), tree);
    }
    let wanted = |task: &Task| if is_culled { task.wanted } else { all };
    // A pose that is kept must not hold what the buffer's last user left in the other blocks.
    let complete = |pose: &mut Pose| held.into_iter().for_each(|held| held.apply(*backend, pose));
    for place in stretch {
        let task = &tasks.all[tasks.order[place] as usize];
        match task.op {
            Op::Blend { .. } | Op::BlendByJoint { .. } | Op::Slerp { .. } | Op::Layer { .. } => {
                if let Op::BlendByJoint { weight, mask, early } = task.op {
                    weights.clear();
                    weights.resize(skeleton.len().next_multiple_of(8), weight);
                    let named =
                        tree.sources(task.path).and_then(|sources| sources.assets.masks.get(mask as usize));
                    weights
                        .iter_mut()
                        .zip(named.into_iter().flatten())
                        .for_each(|(it, share)| *it += (early - weight) * share);
                }
                used -= 1;
                if task.swapped {
                    buffers.swap(used - 1, used);
                }
                let (below, top) = buffers.split_at_mut(used);
                let (a, b) = (&mut below[used - 1], &mut top[0]);
                let mut both = wanted(task);
                if is_culled && matches!(task.op, Op::Layer { .. }) {
                    let [under, over] = task.inputs.map(|input| tasks.all[input as usize].wanted);
                    if over - under != BlockSet::NONE {
                        a.pose.copy_blocks(over - under, &b.pose);
                    }
                    both = under & over;
                }
                combine(task.op, skeleton, *backend, [a, b], both, weights);
                normalised = both == wanted(task)
                    && matches!(
                        task.op,
                        Op::Blend { .. }
                            | Op::BlendByJoint { .. }
                            | Op::Layer { mode: LayerMode::Override | LayerMode::Additive, .. }
                    );
            }
            Op::Mask { term } => {
                let named = tree.sources(task.path).map_or(&[][..], |sources| &sources.assets.masks);
                let narrower = tasks.masks.resolve(term, named, skeleton.len(), weights);
                buffers[used - 1].narrow(narrower);
            }
            Op::Modify { node, goals, weight } => {
                let Some(Sources { assets, block, .. }) = tree.sources(task.path) else { continue };
                // A guest can be reloaded onto any skeleton.
                let fits = assets.skeleton.len() == skeleton.len();
                let Some(own) = assets.tasks.get(node).filter(|own| fits && own.runs_at(detail)) else {
                    continue;
                };
                let pose = &mut buffers[used - 1].pose;
                if !normalised {
                    pose.normalize_blocks(all, *backend);
                    normalised = true;
                }
                complete(pose);
                if solved_at.replace(place).is_none_or(|last| last + 1 != place) {
                    models.reset(skeleton.len());
                }
                let context = &mut TaskContext {
                    rig: Rig::new(pose, skeleton, world, models),
                    inward,
                    block,
                    transforms,
                    springs,
                    backend: *backend,
                };
                own.run(context, tasks.goals_at(goals), weight);
            }
            Op::Drive { .. } => {}
            Op::Freeze { index } => {
                used -= 1;
                if let Some(sources) = tree.sources(task.path) {
                    complete(&mut buffers[used].pose);
                    sources.frozen.store(index, &buffers[used]);
                }
            }
            Op::Rest | Op::Sample { .. } | Op::Supplied { .. } | Op::Frozen { .. } => {
                let buffer = &mut buffers[used];
                buffer.masked = false;
                if tree
                    .sources(task.path)
                    .and_then(|sources| fetch(task.op, sources, wanted(task), *backend, buffer))
                    .is_none()
                {
                    buffer.pose.copy_from(skeleton.rest_pose());
                }
                used += 1;
                normalised = false;
            }
        }
    }
    if !normalised {
        buffers[0].pose.normalize_blocks(all, *backend);
    }
    complete(&mut buffers[0].pose);
    &buffers[0].pose
}
