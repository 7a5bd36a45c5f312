//! Graph and markup files, in RON.

mod error;
mod graph;
mod markup;
pub mod paths;
pub(crate) mod remarks;
mod text;
mod tokens;
mod tree;

use std::io::Write;
use std::path::Path;

pub use self::error::FileError;
pub(crate) use self::error::nearest;
pub(crate) use self::graph::is_markup;
pub(crate) use self::markup::{markup_from_text, markup_path, markup_to_text};
pub(crate) use self::remarks::{Remark, with_comments_of};
pub(crate) use self::text::{inline, parse, plain, read_text, unique_map};
pub(crate) use self::tree::Tree;

/// Writes a temporary file beside `path` and renames it, so that a failure leaves the old file whole.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let write = || -> std::io::Result<()> {
        // Through a link, it is the file linked to that is replaced.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let existing = std::fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return std::fs::write(&path, bytes);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let create = |name: &Path| std::fs::File::create_new(name);
        let mut file = tempfile::Builder::new().prefix(".limber-").make_in(folder, create)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| {
        FileError::new(
            path,
            format!("cannot be written: {}. Check the folder and the free space.", error.kind()),
        )
    })
}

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
