//! Renaming over a file that other programs may have open, which only Windows minds.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

/// Long enough for a game to load the file, or a virus scanner to read it.
const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(20);

/// Gives `new` the place of `target`. A failure leaves the old file there.
pub(crate) fn rename_over(new: &Path, target: &Path) -> io::Result<()> {
    let start = Instant::now();
    loop {
        match fs::rename(new, target) {
            Err(error) if may_be_busy(&error) && start.elapsed() < PATIENCE => std::thread::sleep(PAUSE),
            Err(error) if may_be_busy(&error) && target.exists() => return rename_in_two_steps(new, target),
            result => return result,
        }
    }
}

/// Whether an error may pass once another program closes the file. Windows mostly reports that as denied access.
pub(crate) fn may_be_busy(error: &io::Error) -> bool {
    limber_import::is_in_use(error) || (cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied)
}

/// NTFS replaces an open file in one step if its readers allow deleting it. Other file systems only let it be moved
/// aside. If its readers do not allow that, the error now says that it is in use.
fn rename_in_two_steps(new: &Path, target: &Path) -> io::Result<()> {
    let aside = new.with_added_extension("old");
    fs::rename(target, &aside)?;
    if let Err(error) = fs::rename(new, target) {
        fs::rename(&aside, target)?;
        return Err(error);
    }
    // It goes when its last reader closes it.
    fs::remove_file(&aside).ok();
    Ok(())
}
