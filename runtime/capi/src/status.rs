//! Status codes, their messages, and the guard that every call runs inside.

use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use limber_runtime::{InputError, LoadError, NameError, SnapshotError, SwapError};

/// `LIMBER_OK`, or one of the `LIMBER_ERROR_` codes.
pub type LimberStatus = i32;

/// The call succeeded.
pub const LIMBER_OK: LimberStatus = 0;
/// A pointer is null.
pub const LIMBER_ERROR_NULL: LimberStatus = 1;
/// A handle is of another type.
pub const LIMBER_ERROR_WRONG_HANDLE: LimberStatus = 2;
/// A number is not finite, an index or a constant is out of range, or text is not UTF-8.
pub const LIMBER_ERROR_INVALID_ARGUMENT: LimberStatus = 3;
/// A buffer is too short.
pub const LIMBER_ERROR_SHORT_BUFFER: LimberStatus = 4;
/// A file cannot be read or written, or the live link cannot listen.
pub const LIMBER_ERROR_IO: LimberStatus = 5;
/// The bytes are not an export or a snapshot, or are damaged.
pub const LIMBER_ERROR_BAD_DATA: LimberStatus = 6;
/// The export or the snapshot comes from a later version of Limber.
pub const LIMBER_ERROR_NEWER_FORMAT: LimberStatus = 7;
/// There is no such parameter, joint, slot, guest or name.
pub const LIMBER_ERROR_NOT_FOUND: LimberStatus = 8;
/// The parameter has another type.
pub const LIMBER_ERROR_WRONG_TYPE: LimberStatus = 9;
/// A dataset, a guest, a pose or a snapshot does not fit this instance.
pub const LIMBER_ERROR_MISMATCH: LimberStatus = 10;
/// A bug in Limber stopped the call part way. Free the objects that it was changing.
pub const LIMBER_ERROR_INTERNAL: LimberStatus = 11;
/// The library was built without recording and the live link.
pub const LIMBER_ERROR_UNSUPPORTED: LimberStatus = 12;

const MESSAGE_BYTES: usize = 1024;

thread_local! {
    // An array has no destructor, which would keep the shared library from being unloaded.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// Why this thread's last failed call failed, or "". The next failure on the thread overwrites it.
#[unsafe(no_mangle)]
pub extern "C" fn limber_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

/// A status other than `LIMBER_OK`, and its message.
pub(crate) struct Failure(LimberStatus, String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn new(status: LimberStatus, message: impl Display) -> Self {
        Self(status, message.to_string())
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(LIMBER_ERROR_INVALID_ARGUMENT, message)
    }

    /// For an index into `count` of `what`.
    pub fn beyond(index: usize, count: usize, what: &str) -> Self {
        Self::invalid(format_args!("there is no {what} {index}; their number is {count}"))
    }

    /// The same, with what it is about before its message.
    pub fn about(self, subject: impl Display) -> Self {
        Self::new(self.0, format_args!("{subject}: {}", self.1))
    }

    #[cold]
    fn report(self, function: &str) -> LimberStatus {
        let text = format!("{function}: {}", self.1).replace('\0', " ");
        let kept = &text.as_bytes()[..text.floor_char_boundary(MESSAGE_BYTES - 1)];
        let mut message = [0; MESSAGE_BYTES];
        message[..kept.len()].copy_from_slice(kept);
        MESSAGE.set(message);
        self.0
    }
}

/// The body of a function that C calls: `?` gives a status and a message, and so does a panic.
macro_rules! call {
    ($body:expr) => {
        $crate::status::guard(|| {
            // SAFETY: a body only hands its pointer arguments to the functions in `handle` and `pointers`.
            // They ask what the top of the header asks of the caller.
            unsafe { $body }
        })
    };
}

pub(crate) fn guard<Body: FnOnce() -> Outcome>(body: Body) -> LimberStatus {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return LIMBER_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Failure::new(LIMBER_ERROR_INTERNAL, format_args!("a bug in Limber ({text}). Please report it."))
        }
    };
    // A closure's type is named after the function that holds it.
    failure.report(std::any::type_name::<Body>().rsplit("::").nth(1).unwrap_or("limber"))
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        fn status(error: &LoadError) -> LimberStatus {
            match error {
                LoadError::File(_, error) => status(error),
                LoadError::Io(_) => LIMBER_ERROR_IO,
                LoadError::Newer(_) | LoadError::Unsupported(_) => LIMBER_ERROR_NEWER_FORMAT,
                _ => LIMBER_ERROR_BAD_DATA,
            }
        }
        Self::new(status(&error), error)
    }
}

impl From<NameError> for Failure {
    fn from(error: NameError) -> Self {
        match error {
            NameError::WrongType { .. } => Self::new(LIMBER_ERROR_WRONG_TYPE, error),
            _ => Self::new(LIMBER_ERROR_NOT_FOUND, error),
        }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        match error {
            InputError::NoSuchInput => Self::new(LIMBER_ERROR_NOT_FOUND, error),
            InputError::WrongSkeleton => Self::new(LIMBER_ERROR_MISMATCH, error),
            _ => Self::invalid(error),
        }
    }
}

impl From<SwapError> for Failure {
    fn from(error: SwapError) -> Self {
        Self::new(LIMBER_ERROR_MISMATCH, error)
    }
}

impl From<SnapshotError> for Failure {
    fn from(error: SnapshotError) -> Self {
        let status = match error {
            SnapshotError::NoRoom(_) => LIMBER_ERROR_SHORT_BUFFER,
            SnapshotError::Newer(_) | SnapshotError::Unsupported => LIMBER_ERROR_NEWER_FORMAT,
            SnapshotError::OtherGraph | SnapshotError::OtherGuests => LIMBER_ERROR_MISMATCH,
            _ => LIMBER_ERROR_BAD_DATA,
        };
        Self::new(status, error)
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::pointers::text;

    /// A panic that left this function would abort the tests.
    unsafe extern "C" fn limber_fault(why: *const c_char) -> LimberStatus {
        call!(match text(why, "why")? {
            "" => panic!("plain"),
            "odd" => std::panic::panic_any(7),
            why => panic!("{why}"),
        })
    }

    fn fault(why: &CStr) -> (LimberStatus, String) {
        // SAFETY: both texts end in a zero.
        unsafe { (limber_fault(why.as_ptr()), CStr::from_ptr(limber_last_error()).to_str().unwrap().into()) }
    }

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        for (why, said) in [(c"", "plain"), (c"odd", "no message"), (c"out of range", "out of range")] {
            let message = format!("limber_fault: a bug in Limber ({said}). Please report it.");
            assert_eq!(fault(why), (LIMBER_ERROR_INTERNAL, message));
        }
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        for lead in ["", "a", "aa"] {
            let why = std::ffi::CString::new(lead.to_owned() + &"左".repeat(MESSAGE_BYTES)).unwrap();
            let (_, message) = fault(&why);
            assert!(message.ends_with('左') && (MESSAGE_BYTES - 3..MESSAGE_BYTES).contains(&message.len()));
        }
    }

    #[test]
    fn each_thread_has_its_own_message() {
        fault(c"here");
        std::thread::spawn(|| fault(c"there")).join().unwrap();
        // SAFETY: the message ends in a zero.
        assert!(unsafe { CStr::from_ptr(limber_last_error()) }.to_str().unwrap().contains("(here)"));
    }
}
