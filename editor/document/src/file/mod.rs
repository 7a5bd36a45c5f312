//! Reading and writing files, and the text of graphs and markup, in RON.

mod error;
mod graph;
mod markup;
mod output;
pub mod paths;
pub(crate) mod remarks;
mod text;
mod tokens;
mod write;

use std::path::Path;

pub use self::error::FileError;
pub(crate) use self::error::nearest;
pub(crate) use self::markup::{markup_from_text, markup_path, markup_to_text};
pub use self::output::Output;
pub(crate) use self::output::{BINDINGS_MARK, is_read_only};
pub(crate) use self::remarks::{Remark, with_comments_of};
pub(crate) use self::text::{declared_version, inline, parse, plain, read_if_present, read_text, unique_map};
pub use self::write::Write;
pub(crate) use self::write::write_if_unchanged;

/// Reads a whole file. A device, a pipe or a file of more than `limit` bytes is refused unread, as not being `what`.
pub(crate) fn read_bytes(path: &Path, what: &str, limit: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => FileError::new(path, "the file does not exist. Check the path."),
        kind => FileError::new(path, format!("cannot be read: {kind}. Check the path.")),
    };
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > limit {
        return Err(FileError::new(
            path,
            format!("this is not {what}: it must be a file of at most {} MiB.", limit >> 20),
        ));
    }
    std::fs::read(path).map_err(unreadable)
}
