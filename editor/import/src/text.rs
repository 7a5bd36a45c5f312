//! What can go wrong with any text file on its way through editors and version control.

use std::path::{Path, PathBuf};

/// The line, from 1, of the first marker that a merge conflict has left in a text.
pub fn conflict_marker(text: &[u8]) -> Option<usize> {
    let is_marker = |line: &[u8]| {
        [b"<<<<<<<", b"|||||||", b">>>>>>>"].iter().any(|marker| line.starts_with(*marker))
            || line.trim_ascii_end() == b"======="
    };
    text.split(|&byte| byte == b'\n').position(is_marker).map(|line| line + 1)
}

/// Whether a file begins as the stand-in that Git LFS leaves until the real one is pulled.
pub fn is_lfs_pointer(start: &[u8]) -> bool {
    start.starts_with(b"version https://git-lfs")
}

/// `path`, or if there is no such file, the one beside it whose name differs only in letter case.
///
/// A file that Windows and macOS find under a name is then found on Linux too.
pub fn in_any_case(path: PathBuf) -> PathBuf {
    let alike = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let (wanted, entries) = (path.file_name()?, folder.read_dir().ok()?);
        entries
            .flatten()
            .map(|entry| entry.file_name())
            .filter(|name| name.eq_ignore_ascii_case(wanted))
            .min()
    };
    match path.exists() {
        true => path,
        false => alike().map_or_else(|| path.clone(), |name| path.with_file_name(name)),
    }
}
