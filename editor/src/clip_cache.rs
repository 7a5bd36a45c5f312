//! Keeps a model's compressed clips in the user's cache folder, so that a large library is compressed only once.
//!
//! Any file there can be deleted at any time, so one that cannot be read or written is no error.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use limber_document::{Assets, StoredClip};
use limber_import::Digest;

/// Fewer bytes of new clips are compressed again in about a fifth of a second, and are not worth writing.
const LEAST_BYTES: usize = 1 << 20;
/// A file that has not been written for so long is deleted when another is.
const LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const EXTENSION: &str = "clips";

/// Runs `build` with the clips that earlier runs compressed for this model, and keeps those that it adds.
pub fn around<T>(model: &Path, assets: &Assets, build: impl FnOnce() -> T) -> T {
    assets.restore_clips(|| read(model).unwrap_or_default());
    let built = build();
    if let Some(clips) = assets.clips_to_store(LEAST_BYTES) {
        write(model, &clips);
    }
    built
}

fn file_of(model: &Path) -> Option<PathBuf> {
    let name = Digest::of(limber_files::paths::absolute(model).as_os_str().as_encoded_bytes());
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join(format!("limber/{name}.{EXTENSION}")))
}

/// It tells a damaged file, and one from another build of the program, whose compressor may differ.
fn seal(content: &[u8]) -> Option<Digest> {
    let program = std::env::current_exe().ok()?.metadata().ok()?;
    Some(Digest::of(content).and_settings((program.len(), program.modified().ok()?)))
}

fn read(model: &Path) -> Option<Vec<StoredClip>> {
    let bytes = std::fs::read(file_of(model)?).ok()?;
    let (sealed, content) = postcard::take_from_bytes::<Digest>(&bytes).ok()?;
    (sealed == seal(content)?).then(|| postcard::from_bytes(content).ok())?
}

fn write(model: &Path, clips: &[StoredClip]) -> Option<()> {
    let (path, content) = (file_of(model)?, postcard::to_allocvec(clips).ok()?);
    let folder = path.parent()?;
    std::fs::create_dir_all(folder).ok()?;
    let mut file = tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(folder).ok()?;
    file.write_all(&postcard::to_allocvec(&seal(&content)?).ok()?).ok()?;
    file.write_all(&content).ok()?;
    file.persist(&path).ok()?;

    let age = |path: &Path| path.metadata().ok()?.modified().ok()?.elapsed().ok();
    let others = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    let old = others.filter(|it| it.extension().is_some_and(|it| it == EXTENSION) && age(it) > Some(LIFE));
    old.for_each(|path| drop(std::fs::remove_file(path)));
    Some(())
}
