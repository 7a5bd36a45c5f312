//! What the readers of all formats share: progress, and finding and reading files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::in_any_case;

pub(crate) const LFS_PROBLEM: &str =
    "is a Git LFS pointer, not the data itself; run `git lfs pull` to fetch it";

/// Larger files are refused unread.
const MAX_BYTES: u64 = 4 << 30;

/// What to read of a file, and whom to tell how far that has got.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    /// Whether to read meshes and textures. A file that only gives clips is read faster without.
    pub meshes: bool,
    /// Is told the share that is done, from 0 to 1, and answers whether to go on.
    pub progress: &'a dyn Fn(f32) -> bool,
}

impl Default for Reading<'_> {
    fn default() -> Self {
        Self { meshes: true, progress: &|_| true }
    }
}

impl Reading<'_> {
    pub(crate) const CANCELLED: &'static str = "reading was cancelled; open it again";

    pub(crate) fn report(self, done: f32) -> Result<(), String> {
        if (self.progress)(done) { Ok(()) } else { Err(Self::CANCELLED.into()) }
    }
}

/// The file that a stored path means, with either kind of slash.
///
/// # Errors
/// If the path is a URL or lies on a network share. The message names it and the cure.
pub fn local_file(folder: &Path, stored: &str) -> Result<PathBuf, String> {
    let path = stored.replace('\\', "/");
    // A single letter before the colon is a Windows drive. Two slashes start a network share.
    let has_scheme =
        path.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'));
    if has_scheme || path.starts_with("//") || path.starts_with("/??/") {
        return Err(format!(
            "`{stored}` is a URL or a network path, and those are never followed; \
             put the file beside the model and refer to it by a relative path"
        ));
    }
    Ok(in_any_case(folder.join(path)))
}

/// Whether Windows has refused a file because another program has it open, and does not share it.
pub fn is_in_use(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Reads a whole file. An error is a predicate for the caller to put after the file's name.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    let describe = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => "does not exist; check the path, or restore the file".to_owned(),
        _ if is_in_use(&error) => "is open in another program; close it there, and try again".to_owned(),
        _ => format!("cannot be read ({error}); check its path and permissions"),
    };
    // A pipe or a device could block forever, or never end.
    let metadata = fs::metadata(path).map_err(describe)?;
    if !metadata.is_file() {
        return Err("is a folder or a device; choose an ordinary file".to_owned());
    }
    if metadata.len() > MAX_BYTES {
        return Err(format!("is larger than the limit of {} GiB; split it", MAX_BYTES >> 30));
    }
    let bytes = fs::read(path).map_err(describe)?;
    if crate::is_lfs_pointer(&bytes) { Err(LFS_PROBLEM.to_owned()) } else { Ok(bytes) }
}
