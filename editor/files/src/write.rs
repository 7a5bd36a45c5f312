//! The one way in which files are written: whole, under a lock, and never over something that would be lost.

use std::fs::{File, TryLockError};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::output::check_writable;
use super::rename::{may_be_busy, rename_over};
use super::{FileError, Output, read_if_present};

/// Others hold the lock only to compare and rename, so a longer wait means that one of them has hung.
const PATIENCE: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(2);
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// What a write that depends on an earlier read has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Write {
    /// The file has the new content.
    Done,
    /// The file is no longer what was read, and is left alone. Read it again.
    Stale,
}

impl Output {
    /// Writes a file of this kind, unless [`check_target`](Self::check_target) refuses it. A failure leaves the
    /// old file whole.
    pub fn write(self, path: &Path, bytes: &[u8]) -> Result<(), FileError> {
        self.check_target(path)?;
        replace(path, bytes, || self.check_target(path).map(|()| Write::Done)).map(drop)
    }
}

/// Writes a file if it still has the text that was `read` from it, or, given `None`, if there is still no file.
pub fn write_if_unchanged(path: &Path, read: Option<&str>, bytes: &[u8]) -> Result<Write, FileError> {
    check_writable(path)?;
    replace(path, bytes, || {
        let is_unchanged = match read {
            Some(_) => read_if_present(path, "what was read")?.as_deref() == read,
            None => !path.exists(),
        };
        Ok(if is_unchanged { Write::Done } else { Write::Stale })
    })
}

/// Writes a temporary file beside `path`, and renames it if `verdict` agrees. Programs that do not take the lock,
/// such as Git, then have only the moment between those two in which to be overwritten.
fn replace(
    path: &Path,
    bytes: &[u8],
    verdict: impl FnOnce() -> Result<Write, FileError>,
) -> Result<Write, FileError> {
    let failed = |error: io::Error| {
        let cure = match error.kind() {
            _ if limber_import::is_in_use(&error) => return FileError::in_use(path),
            io::ErrorKind::TimedOut => "Another Limber is writing in this folder. Close it, or try again.",
            io::ErrorKind::PermissionDenied => "Check the permissions, or choose another folder.",
            io::ErrorKind::InvalidFilename => "Choose a shorter name, without any of < > : \" | ? *.",
            _ => "Check the folder and the free space.",
        };
        FileError::new(path, format!("cannot be written: {}. {cure}", error.kind()))
    };
    let existing = path.metadata().ok();
    // A device or a pipe has no content to lose, and must not be renamed over.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return std::fs::write(path, bytes).map(|()| Write::Done).map_err(failed);
    }
    let target = behind_links(path);
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let prepare = || {
        let mut file =
            tempfile::Builder::new().prefix(".limber-").make_in(folder, |name| File::create_new(name))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok((file.into_temp_path(), FolderLock::take(folder)?))
    };
    let (mut file, _lock) = prepare().map_err(failed)?;
    let write = verdict()?;
    if write == Write::Done {
        rename_over(&file, &target).map_err(failed)?;
        file.disable_cleanup(true);
    }
    Ok(write)
}

/// The file that a symbolic link leads to, whether or not it exists. It is that file which is replaced.
fn behind_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}

/// Keeps other Limbers from replacing files in a folder. The files themselves cannot hold the lock, since each write
/// makes a new one. The system releases it however the process ends.
struct FolderLock {
    path: PathBuf,
    file: File,
}

impl FolderLock {
    fn take(folder: &Path) -> io::Result<Self> {
        let path = folder.join(".limber-lock");
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            let file = match File::options().append(true).create(true).read(true).open(&path) {
                // Windows refuses to open a file that is being deleted.
                Err(error) if may_be_busy(&error) => {
                    std::thread::sleep(PAUSE);
                    continue;
                }
                opened => opened?,
            };
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                // Some network drives have no locks, and saving must still work there.
                Ok(()) | Err(TryLockError::Error(_)) => {
                    // The last holder deletes the file, and a lock on that one keeps nobody out.
                    if Handle::from_path(&path).ok() == Some(Handle::from_file(file.try_clone()?)?) {
                        return Ok(Self { path, file });
                    }
                }
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        std::fs::remove_file(&self.path).ok();
        // Closing is not enough while a child process that is starting shares the handle.
        self.file.unlock().ok();
    }
}
