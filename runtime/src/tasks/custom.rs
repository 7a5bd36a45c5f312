//! The tasks that nodes bring with them, to change their input's pose.

use std::cell::OnceCell;
use std::fmt;
use std::marker::PhantomData;

use glam::{Affine3A, Quat, Vec3};
use limber_format::program::PoseIx;
use limber_format::recording::Detail;
use limber_format::{Plain, Target};
use limber_pose::ik::{Rig, rotation_of, unit};
use limber_pose::portable;
use limber_pose::springs::Workspace;
use limber_pose::{Backend, Transform};

use crate::state::Block;

/// What a node does to a pose. It runs after the update, any number of times or not at all.
pub(crate) trait PoseTask: Send + Sync + 'static {
    /// What the update read for it. A snapshot holds the goals of the tasks that have been recorded.
    type Goal: Plain + Clone;

    /// Whether it keeps anything in the block, so that a pose depends on which earlier ones were computed.
    const REMEMBERS: bool = false;

    /// Whether it runs at a level of detail.
    fn runs_at(detail: Detail) -> bool {
        matches!(detail, Detail::Full | Detail::NoPhysics)
    }

    /// `goals` and `weight` are as the node recorded them, or anything at all after a forged snapshot.
    fn run(&self, context: &mut TaskContext<'_>, goals: Goals<'_, Self::Goal>, weight: f32);
}

/// What a task works on.
pub(crate) struct TaskContext<'a> {
    /// The pose of the node's input, which the task changes in place.
    pub rig: Rig<'a>,
    /// From the world to the character's space, once a task of this pose has needed it.
    pub inward: &'a OnceCell<Affine3A>,
    /// The state of the node's character.
    pub block: &'a mut Block,
    /// Working memory, with capacity for the bodies of any ragdoll.
    pub transforms: &'a mut Vec<Transform>,
    /// Working memory for spring bones.
    pub springs: &'a mut Workspace,
    pub backend: Backend,
}

impl TaskContext<'_> {
    /// Where a target is in the character's space, unless it is unset. A task locates its targets itself, since
    /// the character moves after the update.
    #[inline]
    pub fn locate(&self, target: Target) -> Option<Vec3> {
        Rig::locate(self.frame_of(target)?, target.placement()?.0)
    }

    /// How a target is turned in the character's space.
    pub fn orient(&self, target: Target) -> Option<Quat> {
        Some(rotation_of(self.frame_of(target)?) * unit(target.placement()?.1))
    }

    #[inline]
    fn frame_of(&self, target: Target) -> Option<Affine3A> {
        let rig = &self.rig;
        match target {
            Target::World(..) => Some(*self.inward.get_or_init(|| portable::inverse_affine(rig.world))),
            Target::Joint(joint, ..) if usize::from(joint) < rig.skeleton.len() => Some(rig.model(joint)),
            Target::Character(..) => Some(Affine3A::IDENTITY),
            _ => None,
        }
    }
}

/// The goals of one recorded task.
#[derive(Clone)]
pub(crate) struct Goals<'a, G> {
    bytes: &'a [u8],
    of: PhantomData<G>,
}

impl<'a, G> Goals<'a, G> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, of: PhantomData }
    }
}

impl<G: Plain> Iterator for Goals<'_, G> {
    type Item = G;

    #[inline]
    fn next(&mut self) -> Option<G> {
        G::read(&mut self.bytes)
    }
}

/// By this a node records its task, with goals of the type `G`.
#[derive(Debug)]
pub(crate) struct TaskHandle<G> {
    pub(super) node: PoseIx,
    of: PhantomData<fn(G)>,
}

/// A [`PoseTask`] of any type.
pub(super) trait AnyTask: Send + Sync {
    fn runs_at(&self, detail: Detail) -> bool;
    fn run(&self, context: &mut TaskContext<'_>, goals: &[u8], weight: f32);
}

impl<T: PoseTask> AnyTask for T {
    fn runs_at(&self, detail: Detail) -> bool {
        T::runs_at(detail)
    }

    fn run(&self, context: &mut TaskContext<'_>, goals: &[u8], weight: f32) {
        PoseTask::run(self, context, Goals::new(goals), weight);
    }
}

/// The tasks of a graph's nodes, in the order of those.
#[derive(Debug, Default)]
pub(crate) struct NodeTasks {
    list: Vec<(PoseIx, Box<dyn AnyTask>)>,
    /// Whether any of them [remembers](PoseTask::REMEMBERS).
    pub remember: bool,
}

impl NodeTasks {
    pub fn add<T: PoseTask>(&mut self, node: PoseIx, task: T) -> TaskHandle<T::Goal> {
        assert!(self.list.last().is_none_or(|last| last.0 < node), "a node has at most one task");
        self.list.push((node, Box::new(task)));
        self.remember |= T::REMEMBERS;
        TaskHandle { node, of: PhantomData }
    }

    /// A guest's reload can leave a recorded task with any index.
    pub(super) fn get(&self, node: PoseIx) -> Option<&dyn AnyTask> {
        let at = self.list.binary_search_by_key(&node, |entry| entry.0).ok()?;
        Some(&*self.list[at].1)
    }
}

impl fmt::Debug for dyn AnyTask {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Task")
    }
}
