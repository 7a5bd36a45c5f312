//! The paths that files store, and those that they stand for.

use std::path::{Component, Path, PathBuf};

/// An absolute path without `.` and `..`, whether or not the file exists.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if clean.is_symlink() => {
                clean = clean.join("..").canonicalize().unwrap_or(clean)
            }
            Component::ParentDir => drop(clean.pop()),
            part => clean.push(part),
        }
    }
    clean
}

pub(crate) fn folder_of(file: &Path) -> PathBuf {
    absolute(file).parent().map(Path::to_owned).unwrap_or_default()
}

pub(crate) fn relative(file: &Path, folder: &Path) -> String {
    let file = absolute(file);
    pathdiff::diff_paths(&file, folder).unwrap_or(file).to_string_lossy().replace('\\', "/")
}

/// The file that a stored path means, in a file that lies in `folder`.
pub(crate) fn resolved(folder: &Path, stored: &str) -> PathBuf {
    absolute(&folder.join(stored.replace('\\', "/")))
}
