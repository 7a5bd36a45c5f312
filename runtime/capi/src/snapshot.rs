//! Saving an instance to bytes, and putting it back.

use std::ffi::c_void;

use limber_runtime::SnapshotError;

use crate::instance::{LimberInstance, playing, playing_mut};
use crate::pointers::{check, give, room, slice};
use crate::status::LimberStatus;

/// A number of bytes that holds any snapshot of this instance, until its graph or its guests change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_snapshot_size(
    instance: *const LimberInstance,
    out: *mut usize,
) -> LimberStatus {
    call!(give(out, playing(instance)?.snapshot_size()))
}

/// Writes the whole state, and how many bytes that takes, which is also given if `capacity` is too small. Equal
/// states give equal bytes. It does not allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_save(
    instance: *const LimberInstance,
    out: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> LimberStatus {
    call!({
        check(length, "length")?;
        // C's bytes may be uninitialised, which `save` allows for: it reads only those that it has written.
        let saved = playing(instance)?.save(room(out.cast::<u8>(), capacity, capacity)?.assume_init_mut());
        if let Ok(bytes) | Err(SnapshotError::NoRoom(bytes)) = saved {
            give(length, bytes)?;
        }
        Ok(saved.map(drop)?)
    })
}

/// Goes back to a snapshot of any instance of the same export, with the same guests. The same inputs then give the
/// same bits as before. Bytes after the snapshot are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_restore(
    instance: *mut LimberInstance,
    bytes: *const c_void,
    length: usize,
) -> LimberStatus {
    call!(Ok(playing_mut(instance)?.restore(slice(bytes.cast(), length, "bytes")?)?))
}
