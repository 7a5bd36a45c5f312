//! What the game puts into a running graph: other graphs, and poses.

use std::ffi::c_char;

use crate::handle::borrow;
use crate::instance::{LimberInstance, empty_slot, guest_handle, playing, playing_mut};
use crate::pointers::{give, text};
use crate::pose::LimberPose;
use crate::results::LimberRootMotion;
use crate::status::LimberStatus;

/// Puts a copy of `guest` into a graph slot, in place of any that was there. The host then updates it, and reports
/// its events and root motion. Memory is sized here, so fill the guest's own graph slots first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_plug(
    instance: *mut LimberInstance,
    slot: *const c_char,
    guest: *const LimberInstance,
) -> LimberStatus {
    call!({
        // Copied first, since it may be the host itself or inside it.
        let guest = playing(guest)?.clone();
        let host = playing_mut(instance)?;
        host.plug(host.graph().graph_slot(text(slot, "slot")?)?, guest)?;
        Ok(())
    })
}

/// Empties a graph slot, at any time. A blend that its guest was part of goes on without it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_unplug(
    instance: *mut LimberInstance,
    slot: *const c_char,
) -> LimberStatus {
    call!({
        let host = playing_mut(instance)?;
        host.unplug(host.graph().graph_slot(text(slot, "slot")?)?);
        Ok(())
    })
}

/// A handle to the guest in a graph slot, to set its parameters. It lasts until the host is freed, and must not be
/// freed itself. It always means the slot's present guest, and using it counts as using the host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_guest(
    instance: *mut LimberInstance,
    slot: *const c_char,
    out: *mut *mut LimberInstance,
) -> LimberStatus {
    call!({
        give(out, std::ptr::null_mut())?;
        let host = playing(instance)?;
        let slot = host.graph().graph_slot(text(slot, "slot")?)?;
        host.plugged(slot).ok_or_else(empty_slot)?;
        give(out, guest_handle(instance, slot)?)
    })
}

/// Copies a pose into a pose slot, where it stays until it is replaced or withdrawn. `motion` is for the next
/// update only.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_supply_pose(
    instance: *mut LimberInstance,
    slot: *const c_char,
    pose: *const LimberPose,
    motion: LimberRootMotion,
) -> LimberStatus {
    call!({
        let instance = playing_mut(instance)?;
        let slot = instance.graph().pose_slot(text(slot, "slot")?)?;
        Ok(instance.supply_pose(slot, &borrow(pose)?.pose, motion.into())?)
    })
}

/// Empties a pose slot, from the next update on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_withdraw_pose(
    instance: *mut LimberInstance,
    slot: *const c_char,
) -> LimberStatus {
    call!({
        let instance = playing_mut(instance)?;
        instance.withdraw_pose(instance.graph().pose_slot(text(slot, "slot")?)?);
        Ok(())
    })
}
