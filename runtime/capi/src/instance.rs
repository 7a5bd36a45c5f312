//! A character: making it, updating it and changing its graph.

use limber_runtime::glam::Mat4;
use limber_runtime::{GraphSlot, Instance};

use crate::graph::LimberGraph;
use crate::handle::{self, Object, borrow, borrow_mut, create};
use crate::math::LimberMatrix;
use crate::pointers::{give, read};
use crate::status::{Failure, LIMBER_ERROR_NOT_FOUND, LimberStatus, Outcome};

/// One character's parameters, states and clocks, with the results of its last update.
pub struct LimberInstance {
    place: Place,
    /// The handles given out for its graph slots, which it frees.
    guests: Vec<(GraphSlot, *mut LimberInstance)>,
}

#[allow(clippy::large_enum_variant, reason = "the handle is boxed already, and nearly all are `Own`")]
enum Place {
    Own(Instance),
    /// Whatever a slot holds at the time of a call, so that unplugging or reloading leaves nothing dangling.
    Plugged(*mut LimberInstance, GraphSlot),
}

impl Object for LimberInstance {
    const TAG: [u8; 8] = *b"Lm:insta";
    const NAME: &'static str = "instance";
}

impl LimberInstance {
    fn at(place: Place) -> Self {
        Self { place, guests: Vec::new() }
    }
}

impl Drop for LimberInstance {
    fn drop(&mut self) {
        for &(_, guest) in &self.guests {
            // SAFETY: `guest_handle` made it, and C is not allowed to free it.
            unsafe { handle::free(guest) }.ok();
        }
    }
}

pub(crate) fn empty_slot() -> Failure {
    Failure::new(LIMBER_ERROR_NOT_FOUND, "the graph slot is empty; plug a guest in first")
}

/// The character behind a handle, which must be as [`handle`] asks.
pub(crate) unsafe fn playing<'a>(handle: *const LimberInstance) -> Outcome<&'a Instance> {
    // SAFETY: the caller vouches for the handle, and a host outlives the handles of its guests.
    unsafe {
        match &borrow(handle)?.place {
            Place::Own(instance) => Ok(instance),
            &Place::Plugged(host, slot) => playing(host)?.plugged(slot).ok_or_else(empty_slot),
        }
    }
}

/// As [`playing`].
pub(crate) unsafe fn playing_mut<'a>(handle: *mut LimberInstance) -> Outcome<&'a mut Instance> {
    // SAFETY: as in `playing`.
    unsafe {
        match &mut borrow_mut(handle)?.place {
            Place::Own(instance) => Ok(instance),
            &mut Place::Plugged(host, slot) => playing_mut(host)?.plugged_mut(slot).ok_or_else(empty_slot),
        }
    }
}

/// The one handle for a slot of `host`, which must be as [`handle`] asks.
pub(crate) unsafe fn guest_handle(
    host: *mut LimberInstance,
    slot: GraphSlot,
) -> Outcome<*mut LimberInstance> {
    // SAFETY: the caller vouches for the handle.
    let guests = unsafe { &mut borrow_mut(host)?.guests };
    let known = guests.iter().find(|guest| guest.0 == slot).map(|guest| guest.1);
    Ok(known.unwrap_or_else(|| {
        guests.push_mut((slot, handle::new(LimberInstance::at(Place::Plugged(host, slot))))).1
    }))
}

/// A character that starts in its first update. Give each member of a crowd its own seed, for random choices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_new(
    graph: *const LimberGraph,
    seed: u64,
    out: *mut *mut LimberInstance,
) -> LimberStatus {
    call!(create(out, || Ok(LimberInstance::at(Place::Own(Instance::with_seed(
        borrow(graph)?.graph.clone(),
        seed
    ))))))
}

/// A second character in the same state, with copies of the guests.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_clone(
    instance: *const LimberInstance,
    out: *mut *mut LimberInstance,
) -> LimberStatus {
    call!(create(out, || Ok(LimberInstance::at(Place::Own(playing(instance)?.clone())))))
}

/// Frees a character, its guests and their handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_free(instance: *mut LimberInstance) -> LimberStatus {
    call!({
        if !instance.is_null() && matches!(borrow(instance)?.place, Place::Plugged(..)) {
            return Err(Failure::invalid("a guest's handle belongs to its host; use limber_instance_unplug"));
        }
        handle::free(instance)
    })
}

/// Advances by `dt` seconds, which may be 0. It gives root motion, events and curves, and records the tasks that
/// make the pose. It does not allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_update(instance: *mut LimberInstance, dt: f32) -> LimberStatus {
    call!(Ok(playing_mut(instance)?.update(dt)?))
}

/// Says where the character stands, for graphs that read targets or directions in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_set_world_transform(
    instance: *mut LimberInstance,
    world: *const LimberMatrix,
) -> LimberStatus {
    call!(Ok(playing_mut(instance)?.set_world_transform(read(world, "world")?.checked()?)?))
}

/// Where the game last said that the character stands. An update does not move it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_world_transform(
    instance: *const LimberInstance,
    out: *mut LimberMatrix,
) -> LimberStatus {
    call!(give(out, Mat4::from(playing(instance)?.world_transform()).into()))
}

/// Changes to another dataset of the same graph, in mid-blend too. States and sync times are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_set_dataset(
    instance: *mut LimberInstance,
    graph: *const LimberGraph,
) -> LimberStatus {
    call!(Ok(playing_mut(instance)?.set_dataset(borrow(graph)?.graph.clone())?))
}

/// Changes to any other graph, usually an edited one, and carries on. Whatever has no match starts afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_reload(
    instance: *mut LimberInstance,
    graph: *const LimberGraph,
) -> LimberStatus {
    call!({
        playing_mut(instance)?.reload(borrow(graph)?.graph.clone());
        Ok(())
    })
}
