//! What can go wrong with any text file on its way through editors and version control.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// The text in a file's bytes: UTF-8, or whatever a byte-order mark announces. The flag says that some were malformed.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, is_malformed)
}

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

/// `path`, or if there is no such file, one whose name and folders differ only in letter case.
///
/// A file that Windows and macOS find under a name is then found on Linux too.
pub fn in_any_case(path: PathBuf) -> PathBuf {
    let alike = || {
        let start = path.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new(""));
        path.strip_prefix(start).ok()?.iter().try_fold(start.to_owned(), |folder, wanted| {
            let exact = folder.join(wanted);
            if exact.exists() {
                return Some(exact);
            }
            let (entries, wanted) =
                (folder.join(".").read_dir().ok()?, wanted.to_string_lossy().to_lowercase());
            let names = entries.flatten().map(|entry| entry.file_name());
            Some(folder.join(names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?))
        })
    };
    if path.exists() { path } else { alike().unwrap_or(path) }
}
