//! Names as numbers, and back.

use std::ffi::{CStr, c_char};

use limber_runtime::Id;

use crate::instance::{LimberInstance, playing};
use crate::pointers::give_text;
use crate::status::{Failure, LIMBER_ERROR_NOT_FOUND, LimberStatus};

/// The name of an event, a curve, a parameter or an ID parameter's value, as a number: the 64-bit FNV-1a hash of
/// its UTF-8, or 0 for the empty name. It means the same in every graph and every version.
pub type LimberId = u64;

/// The ID of a name. Letter case matters. Null counts as the empty name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_id(name: *const c_char) -> LimberId {
    if name.is_null() {
        return Id::NONE.to_bits();
    }
    // SAFETY: it is not null, and the header asks that text ends in a zero.
    Id::new(&unsafe { CStr::from_ptr(name) }.to_string_lossy()).to_bits()
}

/// Copies the text of an ID that the instance's graph or one of its guests uses, and a zero after it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_name_of(
    instance: *const LimberInstance,
    id: LimberId,
    out: *mut c_char,
    capacity: usize,
) -> LimberStatus {
    call!({
        let unknown =
            || Failure::new(LIMBER_ERROR_NOT_FOUND, format_args!("the graph does not use the ID {id:#x}"));
        let name = playing(instance)?.name_of(Id::from_bits(id));
        let name = name.or((id == Id::NONE.to_bits()).then_some("")).ok_or_else(unknown)?;
        give_text(out, capacity, name)
    })
}
