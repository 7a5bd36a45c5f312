//! The paths that files store, and those that they stand for.

use std::path::{Component, Path, PathBuf, Prefix};

/// The ending of a graph test's name.
pub const TEST_EXTENSION: &str = "test.ron";

/// An absolute path without `.` and `..`, whether or not the file exists.
pub fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in plain(std::path::absolute(path).unwrap_or_else(|_| path.to_owned())).components() {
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

/// The one path of a file, however it is spelt and whatever links lead to it. That of a missing file is unchanged.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().map_or_else(|_| path.to_owned(), plain)
}

/// A path without Windows' `\\?\`, which people do not write, and from which no relative path leads to a plain one.
fn plain(path: PathBuf) -> PathBuf {
    let mut parts = path.components();
    let Some(Component::Prefix(prefix)) = parts.next() else { return path };
    let start = match prefix.kind() {
        Prefix::VerbatimDisk(drive) => PathBuf::from(format!("{}:", char::from(drive))),
        Prefix::VerbatimUNC(server, share) => format!(r"\\{}\{}", server.display(), share.display()).into(),
        _ => return path,
    };
    start.join(parts.as_path())
}

/// The absolute path of a file's folder.
pub fn folder_of(file: &Path) -> PathBuf {
    absolute(file).parent().map(Path::to_owned).unwrap_or_default()
}

/// The file that a stored path means, in a file that lies in `folder`. It may have been typed on a system where
/// letter case does not count.
pub fn resolved(folder: &Path, stored: &str) -> PathBuf {
    limber_import::in_any_case(absolute(&folder.join(stored.replace('\\', "/"))))
}

/// How a file in `folder` stores the path of another.
pub fn relative(file: &Path, folder: &Path) -> String {
    let file = absolute(file);
    let folder = spelt_like(&file, absolute(folder));
    let from = |folder: &Path, file: &Path| {
        let path = pathdiff::diff_paths(file, folder).unwrap_or_else(|| file.to_owned());
        path.to_string_lossy().replace('\\', "/")
    };
    let stored = from(&folder, &file);
    // `..` in a linked folder leads out of where the link points.
    if resolved(&folder, &stored) == file { stored } else { from(&real(&folder), &real(&file)) }
}

/// `folder` in the letter case of `file`, as far as the two lie together. On Windows the way from `c:\game` to
/// `C:\Game` would otherwise leave the project, and lead nowhere on another machine.
fn spelt_like(file: &Path, folder: PathBuf) -> PathBuf {
    if !cfg!(windows) {
        return folder;
    }
    let lower = |part: Component<'_>| part.as_os_str().to_string_lossy().to_lowercase();
    let pairs = file.components().zip(folder.components());
    let shared = pairs.take_while(|&(ours, theirs)| lower(ours) == lower(theirs)).count();
    file.components().take(shared).chain(folder.components().skip(shared)).collect()
}

/// A stored path without its folder.
pub fn file_name(stored: &str) -> &str {
    stored.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// A file's name without `.graph.ron`, or any other ending.
pub fn graph_name(file_name: &str) -> &str {
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    stem.rsplit_once('.')
        .filter(|(_, ending)| ending.eq_ignore_ascii_case("graph"))
        .map_or(stem, |(name, _)| name)
}

/// A path that the file `stored` stores, as it reads from wherever `stored` itself is relative to.
pub fn beside(stored: &str, path: &str) -> String {
    let folder = &stored[..stored.len() - file_name(stored).len()];
    if Path::new(path).is_relative() { format!("{folder}{path}") } else { path.to_owned() }
}
