//! Compressed clips that outlast the program, each under the digest of all that it was made from.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::Vec3;
use limber_format::clip::Keys;
use limber_import::{CompressedClip, Digest};
use limber_runtime::parts::{RootTrack, pack_keys, unpack_keys};
use serde::{Deserialize, Serialize};

use super::{Assets, ClipForm, Outcome};
use crate::markup::{Additive, ClipMarkup};
use crate::sources::ClipFile;

/// A clip's name, a form of it, and whether it is the mirror image. Only the latest clip is kept for each.
type Place = (String, ClipForm, bool);

/// It is shared by all arrangements of one model.
#[derive(Debug, Default)]
pub(super) struct Shelf {
    clips: Mutex<BTreeMap<Place, (Digest, Arc<CompressedClip>)>>,
    /// The size of the clips that have been compressed since the last were stored.
    new_bytes: AtomicUsize,
    restored: OnceLock<()>,
}

/// A compressed clip as plain data, for a later run of the same program.
#[derive(Serialize, Deserialize)]
pub struct StoredClip {
    place: Place,
    recipe: Digest,
    keys: Keys,
    root: Vec<(f32, Vec3, f32)>,
    error: f32,
    limit: f32,
}

impl Assets {
    /// The compressed clips, if those that are new since the last call have at least so many bytes.
    pub fn clips_to_store(&self, least_bytes: usize) -> Option<Vec<StoredClip>> {
        let take = |bytes| (bytes >= least_bytes).then_some(0);
        self.shelf.new_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).ok()?;
        let clips = self.shelf.clips.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let current = clips.into_iter().filter(|((name, ..), _)| self.clip_index(name).is_some());
        let stored = current.map(|(place, (recipe, clip))| StoredClip {
            place,
            recipe,
            keys: pack_keys(&clip.keys),
            root: clip.root.samples().collect(),
            error: clip.error,
            limit: clip.limit,
        });
        Some(stored.collect())
    }

    /// Takes the clips of an earlier run, unless it has them. Each is used only if nothing that it was made from has changed.
    pub fn restore_clips(&self, read: impl FnOnce() -> Vec<StoredClip>) {
        let unpack = |StoredClip { place, recipe, keys, root, error, limit }| {
            let (keys, root) = (unpack_keys(keys).ok()?, RootTrack::from_timed_samples(root).ok()?);
            Some((place, (recipe, Arc::new(CompressedClip { keys, root, error, limit }))))
        };
        self.shelf.restored.get_or_init(|| {
            let mut restored: BTreeMap<_, _> = read().into_iter().filter_map(unpack).collect();
            let mut clips = self.shelf.clips.lock().unwrap_or_else(PoisonError::into_inner);
            restored.append(&mut clips);
            *clips = restored;
        });
    }

    /// The clip that was made from the same files and settings before, or else what `compress` gives.
    pub(super) fn shelved(
        &self,
        index: usize,
        (shaping, form): (&ClipMarkup, ClipForm),
        compress: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let Some(recipe) = self.recipe(index, shaping) else { return compress() };
        let place = (self.model.clips[index].name.clone(), form, self.is_mirrored);
        let lock = || self.shelf.clips.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, clip)) = lock().get(&place).filter(|known| known.0 == recipe) {
            return Ok(clip.clone());
        }
        let clip = compress()?;
        self.shelf.new_bytes.fetch_add(clip.keys.size_in_bytes(), Ordering::Relaxed);
        lock().insert(place, (recipe, clip.clone()));
        Ok(clip)
    }

    fn recipe(&self, index: usize, shaping: &ClipMarkup) -> Option<Digest> {
        let own = self.lineages()[index]?.and_settings(shaping);
        match shaping.additive {
            Additive::OtherClip => Some(own.and(self.lineages()[self.clip_index(&shaping.reference_clip)?]?)),
            _ => Some(own),
        }
    }

    /// For each clip that comes from a file, the digest of all that its source keys depend on.
    pub(super) fn lineages(&self) -> &[Option<Digest>] {
        self.lineages.get_or_init(|| {
            let (sources, import) = (self.sources(), &self.sources().import);
            let placement = (import.scale, import.up, import.forward, &import.body, &self.model.body().parts);
            let character = self.original().digest().map(|file| file.and_settings(placement));
            let lineage = |name: &str| {
                let take = sources.take_of(name);
                let of_take = match self.library.places.get(take) {
                    Some((path, index)) => {
                        let file = self.files()[path].transfer.as_ref().ok()?.source().digest()?;
                        character?
                            .and(file)
                            .and_settings((sources.files[path].named_like(&ClipFile::default()), index))
                    }
                    None => character?.and_settings(self.clip_index(take)?),
                };
                Some(sources.making(name).fold(of_take, |digest, made| digest.and_settings(made.mirrored)))
            };
            self.model.clips.iter().map(|clip| lineage(&clip.name)).collect()
        })
    }
}
