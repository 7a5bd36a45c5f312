//! Updating and posing many characters in one call.

use limber_runtime::glam::Mat4;
use limber_runtime::{InputError, Instance, Pose, Skeleton};

use crate::handle::{borrow, borrow_mut};
use crate::instance::{LimberInstance, playing, playing_mut};
use crate::math::{LimberMatrix, LimberTransform};
use crate::pointers::{fill, give, read, room, slice};
use crate::pose::{LimberDetail, LimberScratch, checked_detail, give_transforms};
use crate::rig::LimberRig;
use crate::skin::LimberSkin;
use crate::status::{LimberStatus, Outcome};

/// One character's part in `limber_crowd_update`. Every pointer but the first can be null.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberCrowdMember {
    /// The character.
    pub instance: *mut LimberInstance,
    /// The seconds to advance it by.
    pub dt: f32,
    /// How much of its pose to compute. Unless `limber_instance_gives_pose`, its buffers are left as they are.
    pub detail: LimberDetail,
    /// Where it stands. Root motion moves this, and the character is told before and after.
    pub world: *mut LimberMatrix,
    /// Takes the model matrices, or the skinning matrices of `skin`. One that is aligned to 16 bytes saves a copy.
    pub matrices: *mut LimberMatrix,
    /// How many matrices there is room for.
    pub matrix_capacity: usize,
    /// The mesh that the matrices are for.
    pub skin: *const LimberSkin,
    /// Takes the local transforms of the joints, or those of the nodes of `rig`.
    pub transforms: *mut LimberTransform,
    /// How many transforms there is room for.
    pub transform_capacity: usize,
    /// The scene that the transforms are for.
    pub rig: *const LimberRig,
}

impl LimberCrowdMember {
    /// Finds whatever would stop `play`.
    unsafe fn check(&self) -> Outcome {
        if !(0.0..f32::INFINITY).contains(&self.dt) {
            return Err(InputError::TimeStep.into());
        }
        checked_detail(self.detail)?;
        // SAFETY: the caller vouches for the member's pointers.
        unsafe {
            let graph = playing(self.instance)?.graph();
            if !self.world.is_null() {
                read(self.world, "world")?.checked()?;
            }
            if !self.matrices.is_null() {
                let needed = match self.skin.is_null() {
                    true => graph.skeleton().len(),
                    false => borrow(self.skin)?.for_graph(graph)?.joint_count(),
                };
                room(self.matrices, self.matrix_capacity, needed)?;
            }
            if !self.transforms.is_null() {
                let needed = match self.rig.is_null() {
                    true => graph.skeleton().len(),
                    false => borrow(self.rig)?.for_graph(graph)?.nodes().len(),
                };
                room(self.transforms, self.transform_capacity, needed)?;
            }
        }
        Ok(())
    }

    unsafe fn play(&self, scratch: &mut LimberScratch) -> Outcome {
        // SAFETY: the caller vouches for the member's pointers.
        unsafe {
            let instance = playing_mut(self.instance)?;
            self.advance(instance)?;
            let Some(pose) = instance.pose(&mut scratch.tasks, checked_detail(self.detail)?) else {
                return Ok(());
            };
            if !self.matrices.is_null() {
                self.write_matrices(pose, instance.graph().skeleton(), &mut scratch.matrices)?;
            }
            let (out, capacity) = (self.transforms, self.transform_capacity);
            match (out.is_null(), self.rig.is_null()) {
                (true, _) => Ok(()),
                (false, true) => give_transforms(out, capacity, pose),
                (false, false) => fill(out, capacity, borrow(self.rig)?.rig.transforms(pose)),
            }
        }
    }

    unsafe fn advance(&self, instance: &mut Instance) -> Outcome {
        if self.world.is_null() {
            return Ok(instance.update(self.dt)?);
        }
        // SAFETY: the caller vouches for `world`.
        let world = unsafe { read(self.world, "world") }?.checked()?;
        instance.set_world_transform(world)?;
        instance.update(self.dt)?;
        // A move beyond the range of a float is left out.
        instance.set_world_transform(world * instance.root_motion().to_affine()).ok();
        // SAFETY: as above.
        unsafe { give(self.world, Mat4::from(instance.world_transform()).into()) }
    }

    unsafe fn write_matrices(&self, pose: &Pose, skeleton: &Skeleton, spare: &mut Vec<Mat4>) -> Outcome {
        let (out, capacity) = (self.matrices, self.matrix_capacity);
        if self.skin.is_null() && out.cast::<Mat4>().is_aligned() {
            // SAFETY: the two types have one layout, and the kernel reads only the matrices that it has written.
            pose.model_matrices(skeleton, unsafe {
                room(out.cast(), capacity, pose.len())?.assume_init_mut()
            });
            return Ok(());
        }
        spare.resize(pose.len(), Mat4::IDENTITY);
        pose.model_matrices(skeleton, spare);
        // SAFETY: the caller vouches for the buffer and the skin.
        unsafe {
            match self.skin.is_null() {
                true => fill(out, capacity, spare.iter().copied()),
                false => fill(out, capacity, borrow(self.skin)?.skin.matrices(spare)),
            }
        }
    }
}

/// Updates, moves and poses `count` characters, with the results of a call for each step. All are checked first, and the
/// message names the first that is wrong. It runs on the calling thread: give each thread a part of the crowd and its own
/// scratch. It allocates only if `scratch` has never held so many joints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_crowd_update(
    members: *const LimberCrowdMember,
    count: usize,
    scratch: *mut LimberScratch,
) -> LimberStatus {
    call!({
        let scratch = borrow_mut(scratch)?;
        let members = if count == 0 { &[] } else { slice(members, count, "members")? };
        for (index, member) in members.iter().enumerate() {
            member.check().map_err(|failure| failure.about(format_args!("member {index}")))?;
        }
        for (index, member) in members.iter().enumerate() {
            if let Some(next) = members.get(index + 1) {
                playing(next.instance)?.prefetch();
            }
            member.play(scratch)?;
        }
        Ok(())
    })
}
