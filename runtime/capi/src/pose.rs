//! Running an update's tasks, and reading the pose that they make.

use std::sync::Arc;

use limber_runtime::glam::Mat4;
use limber_runtime::{Detail, Graph, Pose, Scratch};

use crate::graph::LimberGraph;
use crate::handle::{self, Object, borrow, borrow_mut, create};
use crate::instance::{LimberInstance, playing, playing_mut};
use crate::math::{LimberMatrix, LimberTransform};
use crate::pointers::{fill, give, room, slice};
use crate::status::{Failure, LIMBER_ERROR_MISMATCH, LimberStatus, Outcome};

/// Writes each joint's transform relative to its parent.
pub(crate) unsafe fn give_transforms(out: *mut LimberTransform, capacity: usize, pose: &Pose) -> Outcome {
    // SAFETY: the caller vouches for `out`.
    let places = unsafe { room(out, capacity, pose.len()) }?;
    pose.write_joints(places, |place, transform| _ = place.write(transform.into()));
    Ok(())
}

/// The buffers that tasks work in. Keep one for each thread; it serves any number of characters.
pub struct LimberScratch {
    pub(crate) tasks: Scratch,
    /// For a crowd's model matrices that cannot go straight to the game.
    pub(crate) matrices: Vec<Mat4>,
}

impl Object for LimberScratch {
    const TAG: [u8; 8] = *b"Lm:scrat";
    const NAME: &'static str = "scratch";
}

/// A transform for each joint of a skeleton. One can serve many characters in turn.
pub struct LimberPose {
    pub(crate) pose: Pose,
    /// Whose skeleton it is for.
    pub(crate) graph: Arc<Graph>,
    /// The kernels need matrices that are aligned and initialised, which C's need not be.
    matrices: Vec<Mat4>,
}

impl Object for LimberPose {
    const TAG: [u8; 8] = *b"Lm:poses";
    const NAME: &'static str = "pose";
}

impl LimberPose {
    pub(crate) fn model_matrices(&mut self) -> &[Mat4] {
        self.pose.model_matrices(self.graph.skeleton(), &mut self.matrices);
        &self.matrices
    }
}

/// One of the `LIMBER_DETAIL_` constants. States, events, curves and root motion do not depend on it.
pub type LimberDetail = u32;

/// Run every task.
pub const LIMBER_DETAIL_FULL: LimberDetail = 0;
/// Leave out ragdolls and spring bones.
pub const LIMBER_DETAIL_NO_PHYSICS: LimberDetail = 1;
/// Leave out ragdolls, spring bones and IK.
pub const LIMBER_DETAIL_NO_IK: LimberDetail = 2;
/// Run nothing, and leave the pose as it is.
pub const LIMBER_DETAIL_NO_POSE: LimberDetail = 3;
/// As `LIMBER_DETAIL_NO_IK`, and the joints that the editor leaves out of far characters keep their rest transforms.
pub const LIMBER_DETAIL_FEWER_JOINTS: LimberDetail = 4;
/// As `LIMBER_DETAIL_FEWER_JOINTS`, but only so many times a second. In between, leave the pose as it is.
pub const LIMBER_DETAIL_FAR: LimberDetail = 5;

pub(crate) fn checked_detail(detail: LimberDetail) -> Outcome<Detail> {
    match detail {
        LIMBER_DETAIL_FULL => Ok(Detail::Full),
        LIMBER_DETAIL_NO_PHYSICS => Ok(Detail::NoPhysics),
        LIMBER_DETAIL_NO_IK => Ok(Detail::NoIk),
        LIMBER_DETAIL_NO_POSE => Ok(Detail::NoPose),
        LIMBER_DETAIL_FEWER_JOINTS => Ok(Detail::FewerJoints),
        LIMBER_DETAIL_FAR => Ok(Detail::Far),
        other => Err(Failure::invalid(format_args!("{other} is no LIMBER_DETAIL_ constant"))),
    }
}

/// Buffers for this graph's skeleton and any smaller one. Given a larger one later, they grow once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_scratch_new(
    graph: *const LimberGraph,
    out: *mut *mut LimberScratch,
) -> LimberStatus {
    call!(create(out, || {
        let skeleton = borrow(graph)?.graph.skeleton();
        Ok(LimberScratch { tasks: Scratch::new(skeleton), matrices: vec![Mat4::IDENTITY; skeleton.len()] })
    }))
}

/// Frees the buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_scratch_free(scratch: *mut LimberScratch) -> LimberStatus {
    call!(handle::free(scratch))
}

/// The rest pose of this graph's skeleton.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_pose_new(
    graph: *const LimberGraph,
    out: *mut *mut LimberPose,
) -> LimberStatus {
    call!(create(out, || {
        let graph = borrow(graph)?.graph.clone();
        let pose = graph.skeleton().rest_pose().clone();
        Ok(LimberPose { matrices: vec![Mat4::IDENTITY; pose.len()], pose, graph })
    }))
}

/// Frees a pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_pose_free(pose: *mut LimberPose) -> LimberStatus {
    call!(handle::free(pose))
}

/// How many tasks the last update recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_task_count(
    instance: *const LimberInstance,
    out: *mut usize,
) -> LimberStatus {
    call!(give(out, playing(instance)?.task_count()))
}

/// How many pose buffers those tasks need at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_buffer_count(
    instance: *const LimberInstance,
    out: *mut usize,
) -> LimberStatus {
    call!(give(out, playing(instance)?.buffer_count()))
}

/// Whether the last update has a pose at this level of detail: never at `LIMBER_DETAIL_NO_POSE`, at `LIMBER_DETAIL_FAR`
/// when it is the character's turn, and otherwise always. Without one, keep showing the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_gives_pose(
    instance: *const LimberInstance,
    detail: LimberDetail,
    out: *mut bool,
) -> LimberStatus {
    call!(give(out, playing(instance)?.gives_pose(checked_detail(detail)?)))
}

/// Runs the last update's tasks into `pose`, which takes on the instance's skeleton. Skip it for a character that
/// nobody sees. It allocates only if `scratch` or `pose` has never held so many joints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_run_tasks(
    instance: *mut LimberInstance,
    scratch: *mut LimberScratch,
    detail: LimberDetail,
    pose: *mut LimberPose,
) -> LimberStatus {
    call!({
        let (instance, scratch, out) = (playing_mut(instance)?, borrow_mut(scratch)?, borrow_mut(pose)?);
        let Some(pose) = instance.pose(&mut scratch.tasks, checked_detail(detail)?) else { return Ok(()) };
        out.pose.copy_from(pose);
        // Threads would fight over the count of references, so it is left alone where it can be.
        if !Arc::ptr_eq(&out.graph, instance.graph()) {
            out.graph = instance.graph().clone();
            out.matrices.resize(pose.len(), Mat4::IDENTITY);
        }
        Ok(())
    })
}

/// The number of joints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_pose_joint_count(pose: *const LimberPose, out: *mut usize) -> LimberStatus {
    call!(give(out, borrow(pose)?.pose.len()))
}

/// Writes each joint's transform in the character's space, for what is attached to joints. A mesh takes
/// `limber_pose_skinning_matrices`. `capacity` counts matrices, which need no more alignment than a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_pose_model_matrices(
    pose: *mut LimberPose,
    out: *mut LimberMatrix,
    capacity: usize,
) -> LimberStatus {
    call!(fill(out, capacity, borrow_mut(pose)?.model_matrices().iter().copied()))
}

/// Writes each joint's transform relative to its parent. `capacity` counts transforms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_pose_local_transforms(
    pose: *const LimberPose,
    out: *mut LimberTransform,
    capacity: usize,
) -> LimberStatus {
    call!(give_transforms(out, capacity, &borrow(pose)?.pose))
}

/// Replaces the transforms of `count` joints from `first` on: to adjust a pose, or to fill one for a pose slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_pose_set_local_transforms(
    pose: *mut LimberPose,
    first: usize,
    transforms: *const LimberTransform,
    count: usize,
) -> LimberStatus {
    call!({
        let (pose, transforms) = (&mut borrow_mut(pose)?.pose, slice(transforms, count, "transforms")?);
        if first.saturating_add(count) > pose.len() {
            let message = format_args!("{count} joints from {first} on are not in a pose of {}", pose.len());
            return Err(Failure::new(LIMBER_ERROR_MISMATCH, message));
        }
        // All are checked first, so that a refusal changes nothing.
        transforms.iter().try_for_each(|transform| transform.checked().map(drop))?;
        for (joint, transform) in (first..).zip(transforms) {
            pose.set_joint(joint, transform.checked()?);
        }
        Ok(())
    })
}
