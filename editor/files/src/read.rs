//! Reading a file whole, within a limit.

use std::path::Path;

use crate::FileError;

/// Larger files are refused unread. A graph of a million nodes is about a quarter of this.
const MAX_BYTES: u64 = 512 << 20;

/// Reads a whole file. A device, a pipe or a file of more than `limit` bytes is refused unread, as not being `what`.
pub fn read_bytes(path: &Path, what: &str, limit: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => FileError::new(path, "the file does not exist. Check the path."),
        _ if limber_import::is_in_use(&error) => FileError::in_use(path),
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

/// Reads UTF-8, or UTF-16 with a byte-order mark. `what` is the kind of file expected.
pub fn read_text(path: &Path, what: &str) -> Result<String, FileError> {
    let bytes = read_bytes(path, what, MAX_BYTES)?;
    let (text, is_malformed) = limber_import::decode(&bytes);
    if is_malformed || text.contains('\0') {
        let message = format!(
            "this is not {what}, or it is not saved as UTF-8. Choose another file, or save it as UTF-8."
        );
        return Err(FileError::new(path, message));
    }
    Ok(text.into_owned())
}

/// As [`read_text`], with `None` if there is no such file.
pub fn read_if_present(path: &Path, what: &str) -> Result<Option<String>, FileError> {
    path.exists().then(|| read_text(path, what)).transpose()
}

/// When a file was last written, and its length. A file that is gone has neither.
pub type Stamp = Option<(std::time::SystemTime, u64)>;

/// What tells whether a file has changed, without reading it.
pub fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}
