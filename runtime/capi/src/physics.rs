//! Ragdolls in the game's own physics engine, through callbacks.

use std::ffi::c_void;

use limber_runtime::glam::{Quat, Vec3};
use limber_runtime::{Body, Drive, NewRagdoll, Physics, Placement, RagdollHandle};

use crate::handle::borrow_mut;
use crate::instance::{LimberInstance, playing, playing_mut};
use crate::math::{LimberQuat, LimberVec3};
use crate::pointers::{give, read};
use crate::pose::{LimberDetail, LimberScratch, checked_detail};
use crate::status::{Failure, LIMBER_ERROR_NULL, LimberStatus, Outcome};

/// Where a body is in the world. A body's origin and axes are those of its joint.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the type's comment covers them")]
pub struct LimberPlacement {
    pub position: LimberVec3,
    pub rotation: LimberQuat,
}

/// One rigid part of a ragdoll, with the ball joint that holds it to its parent.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberBody {
    /// The skeleton's joint that it moves.
    pub joint: u32,
    /// The earlier body that it hangs from, at its own origin, or -1.
    pub parent: i32,
    /// The centres of its capsule's two ends, in its own frame.
    pub ends: [LimberVec3; 2],
    /// Its capsule's radius.
    pub radius: f32,
    /// In kilograms.
    pub mass: f32,
    /// Multiplies the ragdoll's strength for this body, from 0 to 1.
    pub strength: f32,
    /// The ball joint's axes in the parent's frame, and in this body's. They coincide when no axis is turned.
    pub axes: [LimberQuat; 2],
    /// The least turn about the ball joint's X, Y and Z.
    pub lower_limits: LimberVec3,
    /// The greatest.
    pub upper_limits: LimberVec3,
    /// It goes where the animation puts it, whatever pushes it, and carries the others.
    pub kinematic: bool,
}

/// A ragdoll to make. Its lists last only for the callback.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberNewRagdoll {
    /// Its bodies, parents first.
    pub bodies: *const LimberBody,
    /// Where each is before the coming step.
    pub placements: *const LimberPlacement,
    /// The number of bodies, which is at most 256.
    pub count: usize,
    /// The character's velocity, which every body starts with.
    pub velocity: LimberVec3,
    /// The scale of the character's world transform, which multiplies the bodies' lengths.
    pub scale: f32,
}

/// What a ragdoll's motors are to do. Its list lasts only for the callback.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberDrive {
    /// Where the animation has each body at the end of the coming step.
    pub targets: *const LimberPlacement,
    /// The number of bodies.
    pub count: usize,
    /// The seconds since the last targets, which may be 0.
    pub dt: f32,
    /// From 0, limp, to 1, which follows the animation closely.
    pub strength: f32,
    /// How much of that strength also holds the bodies in their places in the world, from 0 to 1.
    pub support: f32,
    /// The body that is hit, or -1.
    pub impulse_body: i32,
    /// The impulse on it, in newton-seconds.
    pub impulse: LimberVec3,
}

/// A physics engine. Everything is in the world's space. Two ragdolls of one character overlap, so they must not collide.
/// A callback must return normally, and must not use the instance or the scratch of the call that it serves.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberPhysics {
    /// Passed to each callback.
    pub user: *mut c_void,
    /// Makes a ragdoll's bodies and joints, and gives the engine's own number for it. `drive` follows before the step.
    pub add_ragdoll: Option<unsafe extern "C" fn(user: *mut c_void, ragdoll: *const LimberNewRagdoll) -> u64>,
    /// Takes a ragdoll's bodies and joints out of the world.
    pub remove_ragdoll: Option<unsafe extern "C" fn(user: *mut c_void, ragdoll: u64)>,
    /// Sets the motors for the coming step.
    pub drive: Option<unsafe extern "C" fn(user: *mut c_void, ragdoll: u64, drive: *const LimberDrive)>,
    /// Writes where the `count` bodies are.
    pub read: Option<
        unsafe extern "C" fn(user: *mut c_void, ragdoll: u64, bodies: *mut LimberPlacement, count: usize),
    >,
}

impl From<Placement> for LimberPlacement {
    fn from(Placement { position, rotation }: Placement) -> Self {
        Self { position: position.into(), rotation: rotation.into() }
    }
}

impl From<&Body> for LimberBody {
    fn from(body: &Body) -> Self {
        Self {
            joint: body.joint.into(),
            parent: body.parent.map_or(-1, i32::from),
            ends: body.ends.map(LimberVec3::from),
            radius: body.radius,
            mass: body.mass,
            strength: body.strength,
            axes: body.axes.map(LimberQuat::from),
            lower_limits: Vec3::from(body.limits.map(|[lower, _]| lower)).into(),
            upper_limits: Vec3::from(body.limits.map(|[_, upper]| upper)).into(),
            kinematic: body.kinematic,
        }
    }
}

/// A ragdoll's placements in C's layout, on the stack.
fn for_c(placements: &[Placement]) -> [LimberPlacement; Body::MAX_PER_RAGDOLL] {
    std::array::from_fn(|body| placements.get(body).copied().unwrap_or_default().into())
}

/// Callbacks that the game has vouched for.
struct Callbacks(LimberPhysics);

impl Callbacks {
    unsafe fn new(physics: *const LimberPhysics) -> Outcome<Self> {
        // SAFETY: the caller vouches for the pointer.
        match unsafe { read(physics, "physics") }? {
            all @ LimberPhysics {
                add_ragdoll: Some(_),
                remove_ragdoll: Some(_),
                drive: Some(_),
                read: Some(_),
                ..
            } => Ok(Self(all)),
            _ => Err(Failure::new(LIMBER_ERROR_NULL, "one of the four callbacks in `physics` is null")),
        }
    }
}

impl Physics for Callbacks {
    fn add_ragdoll(&mut self, ragdoll: &NewRagdoll<'_>) -> RagdollHandle {
        let bodies: Vec<LimberBody> = ragdoll.bodies.iter().map(LimberBody::from).collect();
        let placements = for_c(ragdoll.placements);
        let ragdoll = LimberNewRagdoll {
            bodies: bodies.as_ptr(),
            placements: placements.as_ptr(),
            count: bodies.len(),
            velocity: ragdoll.velocity.into(),
            scale: ragdoll.scale,
        };
        // SAFETY: the game vouches for its callback, and the lists outlive the call.
        RagdollHandle(self.0.add_ragdoll.map_or(0, |add| unsafe { add(self.0.user, &ragdoll) }))
    }

    fn remove_ragdoll(&mut self, ragdoll: RagdollHandle) {
        if let Some(remove) = self.0.remove_ragdoll {
            // SAFETY: the game vouches for its callback.
            unsafe { remove(self.0.user, ragdoll.0) }
        }
    }

    fn drive(&mut self, ragdoll: RagdollHandle, drive: &Drive<'_>) {
        let targets = for_c(drive.targets);
        let (body, impulse) = drive.impulse.unzip();
        let motors = LimberDrive {
            targets: targets.as_ptr(),
            count: drive.targets.len(),
            dt: drive.dt,
            strength: drive.strength,
            support: drive.support,
            impulse_body: body.map_or(-1, |body| body as i32),
            impulse: impulse.unwrap_or_default().into(),
        };
        if let Some(drive) = self.0.drive {
            // SAFETY: as in `add_ragdoll`.
            unsafe { drive(self.0.user, ragdoll.0, &motors) }
        }
    }

    fn read(&self, ragdoll: RagdollHandle, bodies: &mut [Placement]) {
        let mut placements = for_c(bodies);
        if let Some(read) = self.0.read {
            // SAFETY: as in `add_ragdoll`, and no ragdoll has more bodies than the list holds.
            unsafe { read(self.0.user, ragdoll.0, placements.as_mut_ptr(), bodies.len()) }
        }
        for (body, LimberPlacement { position, rotation }) in bodies.iter_mut().zip(placements) {
            let rotation = Quat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w);
            *body = Placement { position: position.into(), rotation };
        }
    }
}

/// Makes, drives and removes the character's ragdolls. Call it after the update and
/// `limber_instance_set_world_transform`, and before the physics step. A ragdoll has bodies only at `LIMBER_DETAIL_FULL`.
/// Nothing else removes them, so call it at any detail while the character has ragdolls. It allocates only to add one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_before_physics(
    instance: *mut LimberInstance,
    scratch: *mut LimberScratch,
    physics: *const LimberPhysics,
    detail: LimberDetail,
) -> LimberStatus {
    call!({
        let (instance, scratch) = (playing_mut(instance)?, &mut borrow_mut(scratch)?.tasks);
        instance.before_physics(scratch, &mut Callbacks::new(physics)?, checked_detail(detail)?);
        Ok(())
    })
}

/// Reads where the physics step has left the ragdolls, for `limber_instance_run_tasks` to show. Without it, a ragdoll
/// node passes its animation through. It does not allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_after_physics(
    instance: *mut LimberInstance,
    physics: *const LimberPhysics,
) -> LimberStatus {
    call!({
        playing_mut(instance)?.after_physics(&Callbacks::new(physics)?);
        Ok(())
    })
}

/// Whether the character has bodies in the physics world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_has_ragdolls(
    instance: *const LimberInstance,
    out: *mut bool,
) -> LimberStatus {
    call!(give(out, playing(instance)?.has_ragdolls()))
}

/// Takes all the character's bodies out of the physics world. Call it before freeing the instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_remove_ragdolls(
    instance: *mut LimberInstance,
    physics: *const LimberPhysics,
) -> LimberStatus {
    call!({
        playing_mut(instance)?.remove_ragdolls(&mut Callbacks::new(physics)?);
        Ok(())
    })
}
