//! The one reader and the one writer of Limber's files, and what its RON formats have in common.

mod error;
mod output;
pub mod paths;
mod read;
pub mod remarks;
mod rename;
pub mod text;
pub mod tokens;
mod write;

pub use self::error::{FileError, is_slip_for, nearest};
pub use self::output::{BINDINGS_MARK, Output, is_read_only};
pub use self::read::{Stamp, read_bytes, read_if_present, read_text, stamp};
pub use self::write::{Write, write_if_unchanged};
