//! A loaded model, and its clips as the runtime plays them.

mod contacts;
mod cost;
mod curves;
mod guesses;
mod library;
mod matching;
mod mirrored;
mod motion;
mod shelf;
mod trim;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use limber_import::{CompressSettings, CompressedClip, Digest, Model, RootSettings, compress_with_progress};
use limber_runtime::parts::{Clip, ClipEvent};
use serde::{Deserialize, Serialize};

use self::contacts::Contacts;
use self::curves::MorphJoints;
use self::guesses::Guesses;
use self::library::Library;
use self::matching::MatchIndices;
use self::shelf::Shelf;
use crate::markup::{Additive, ClipMarkup};
use crate::sources::{ImportSettings, Sources};

pub use self::cost::ClipCost;
pub use self::library::{AddedFile, ReadFile};
pub(crate) use self::matching::MatchTake;
pub use self::motion::{ClipMotion, ClipPace};
pub use self::shelf::StoredClip;

/// A model, with a cache of its compressed clips, so that an edit to the graph compresses nothing again.
#[derive(Debug)]
pub struct Assets {
    model: Arc<Model>,
    library: Library,
    clip_indices: foldhash::HashMap<String, usize>,
    shelf: Arc<Shelf>,
    lineages: OnceLock<Vec<Option<Digest>>>,
    /// Each clip's latest outcome, with the markup that it was made from.
    compressed: Mutex<HashMap<(usize, ClipForm), (ClipMarkup, Outcome)>>,
    guesses: Guesses,
    contacts: Contacts,
    match_indices: MatchIndices,
    mirrored: OnceLock<Box<Assets>>,
    /// These are the mirror images of other assets.
    is_mirrored: bool,
    pub(crate) morph_joints: MorphJoints,
}

/// What the node that plays a clip asks of its keys, beyond its markup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct ClipForm {
    pub space: AdditiveSpace,
    /// The node loops it, although it plays once by itself.
    pub is_looped: bool,
    /// The node plays it once, although it is guessed to loop.
    pub is_once: bool,
    /// It is to stand where the character rests and face ahead, wherever on the stage it was captured.
    pub is_centred: bool,
}

impl ClipForm {
    /// A clip's markup as it holds for this form.
    pub fn markup(self, own: ClipMarkup) -> ClipMarkup {
        ClipMarkup { looping: if self.is_once { Some(false) } else { own.looping }, ..own }
    }
}

/// The axes that an additive clip's turns are about. The layer that plays it decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum AdditiveSpace {
    #[default]
    Joint,
    Model,
}

/// A compressed clip, or why it cannot be compressed.
type Outcome = Result<Arc<CompressedClip>, String>;

/// A clip of up to this many seconds times joints compresses in a few hundredths of a second.
const QUICK_JOINT_SECONDS: f32 = 600.0;

impl Assets {
    /// Assets with nothing compressed yet.
    pub fn new(model: Model) -> Self {
        let model = Arc::new(model);
        Self::of(Library::new(model.clone()), model)
    }

    fn of(library: Library, model: Arc<Model>) -> Self {
        Self {
            clip_indices: model
                .clips
                .iter()
                .enumerate()
                .rev()
                .map(|(index, clip)| (clip.name.clone(), index))
                .collect(),
            library,
            model,
            shelf: Arc::default(),
            lineages: OnceLock::new(),
            compressed: Mutex::default(),
            guesses: Guesses::default(),
            contacts: Contacts::default(),
            match_indices: MatchIndices::default(),
            mirrored: OnceLock::new(),
            is_mirrored: false,
            morph_joints: MorphJoints::new(),
        }
    }

    /// The same model file with other sources. Clips that they leave alone stay compressed.
    pub fn arranged(&self, sources: &Arc<Sources>, read: impl FnMut(&str) -> ReadFile) -> Self {
        let (library, model) = self.library.arranged(sources, read);
        let next = Self::of(library, model.clone());
        let cache = self.compressed.lock().unwrap_or_else(PoisonError::into_inner);
        let has_same_body = model.body().parts == self.model.body().parts;
        let kept =
            cache.iter().filter(|(_, (markup, _))| has_same_body && markup.additive != Additive::OtherClip);
        let kept = kept.filter_map(|(&(index, form), outcome)| {
            let clip = &self.model.clips[index];
            let index = next.clip_index(&clip.name).filter(|&it| model.clips[it].shares_tracks_with(clip))?;
            Some(((index, form), outcome.clone()))
        });
        Self { compressed: Mutex::new(kept.collect()), shelf: self.shelf.clone(), ..next }
    }

    /// The place of the clip with this name among the model's.
    pub fn clip_index(&self, name: &str) -> Option<usize> {
        self.clip_indices.get(name).copied()
    }

    /// The model, with its import settings applied and all its clips: its own, those of other files, and
    /// those made from them.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The model as its file has it.
    pub fn original(&self) -> &Model {
        &self.library.original
    }

    /// What it was put together from.
    pub fn sources(&self) -> &Arc<Sources> {
        &self.library.sources
    }

    /// The other files of clips, by their stored paths.
    pub fn files(&self) -> &BTreeMap<String, AddedFile> {
        &self.library.files
    }

    /// What is wrong with the character's size or posture, its other files or its made clips.
    pub fn warnings(&self) -> &[String] {
        &self.library.warnings
    }

    /// The warnings about the character's size or posture, each with the settings that cure it.
    pub fn misfits(&self) -> impl Iterator<Item = (String, ImportSettings)> {
        let import = &self.library.sources.import;
        self.library.misfits.iter().map(move |&it| (library::describe(it, import), import.curing(it)))
    }

    /// The joints that mirrored clips leave as they are, for want of a twin.
    pub fn joints_without_a_twin(&self) -> impl Iterator<Item = &String> {
        let lacks_twin =
            |joint: usize| self.library.mirror.as_ref().is_some_and(|it| it.twin(joint).is_none());
        self.model
            .skeleton
            .names()
            .iter()
            .enumerate()
            .filter(move |&(joint, _)| lacks_twin(joint))
            .map(|(_, name)| name)
    }

    /// Compresses a clip ahead of [`clip`](Self::clip), telling `progress` what share is done.
    pub fn compress(&self, name: &str, markup: &ClipMarkup, progress: &dyn Fn(f32)) {
        self.compress_in(name, markup, ClipForm::default(), progress);
    }

    pub(crate) fn compress_in(
        &self,
        name: &str,
        markup: &ClipMarkup,
        form: ClipForm,
        progress: &dyn Fn(f32),
    ) {
        if let Some(index) = self.clip_index(name) {
            // A failure is kept too, and `clip` reports it.
            _ = self.compressed(index, markup, form, progress);
        }
    }

    /// The clip of this name with its markup applied, but for its [`curves`](Self::curves).
    /// The error names the clip and the cure.
    pub fn clip(&self, name: &str, markup: &ClipMarkup) -> Result<Clip, String> {
        self.clip_in(name, markup, ClipForm::default())
    }

    pub(crate) fn clip_in(&self, name: &str, markup: &ClipMarkup, form: ClipForm) -> Result<Clip, String> {
        let index = self.clip_index(name).ok_or_else(|| {
            let nearest = limber_files::nearest(name, self.model.clips.iter().map(|clip| clip.name.as_str()));
            let guess = nearest.map_or(String::new(), |nearest| format!(", perhaps `{nearest}`"));
            format!("The model has no clip `{name}`. Choose another in the Datasets panel{guess}.")
        })?;
        let unusable =
            |why: String| format!("The clip `{name}` cannot be used: {}.", why.trim_end_matches('.'));
        // A merge can bring the second file, and the order of two paths must not decide what a slot plays.
        if let Some([one, other]) = self.library.ambiguous.get(name) {
            return Err(unusable(format!(
                "both `{one}` and `{other}` have a clip of that name. Give one file a prefix"
            )));
        }
        let compressed = self.compressed(index, markup, form, &|_| {}).map_err(unusable)?;
        if markup.markers.len() > Clip::MAX_MARKERS {
            return Err(unusable(format!(
                "it has more than {} sync markers. Delete some",
                Clip::MAX_MARKERS
            )));
        }

        let span = markup.span(self.model.clips[index].duration);
        Ok(Clip {
            name: name.to_owned(),
            keys: compressed.keys.clone(),
            root: compressed.root.clone(),
            looping: self.loops(name, markup),
            markers: markup.markers.iter().filter_map(|marker| marker.trimmed(span)).collect(),
            events: self.events(name, markup),
            curves: Vec::new(),
        })
    }

    /// The events of a [`clip`](Self::clip), for which it need not be compressed.
    pub(crate) fn events(&self, name: &str, markup: &ClipMarkup) -> Vec<ClipEvent> {
        let Some(index) = self.clip_index(name) else { return Vec::new() };
        let span = markup.span(self.model.clips[index].duration);
        let heard = markup.heard_events();
        heard.filter_map(|event| event.trimmed(span, &self.model.skeleton)).collect()
    }

    /// Whether [`clip`](Self::clip) will answer within a frame or so: the clip is short, or already compressed.
    pub fn is_quick(&self, name: &str, markup: &ClipMarkup) -> bool {
        self.clip_index(name).is_none_or(|index| {
            let clip = &self.model.clips[index];
            // Even a short piece waits for the whole of its take to be converted.
            let [start, end] =
                if clip.has_keys_ready() { markup.span(clip.duration) } else { [0.0, clip.duration] };
            (end - start) * self.model.skeleton.len() as f32 <= QUICK_JOINT_SECONDS
                || self.cached((index, ClipForm::default()), &self.shaping(index, markup)).is_some()
        })
    }

    fn cached(&self, form: (usize, ClipForm), shaping: &ClipMarkup) -> Option<Outcome> {
        let cache = self.compressed.lock().unwrap_or_else(PoisonError::into_inner);
        cache
            .get(&form)
            .filter(|(made_from, _)| made_from == shaping)
            .map(|(_, compressed)| compressed.clone())
    }

    /// The cache is not locked while compressing, so that a long clip on one thread does not hold up another.
    fn compressed(
        &self,
        index: usize,
        markup: &ClipMarkup,
        form: ClipForm,
        progress: &dyn Fn(f32),
    ) -> Outcome {
        let shaping = self.shaping(index, markup);
        self.cached((index, form), &shaping).unwrap_or_else(|| {
            let compressed = self.shelved(index, (&shaping, form), || {
                let settings = shaping.compress_settings(&self.model, index)?;
                let turns = form.is_centred && shaping.root_turn != Some(false);
                let settings = CompressSettings {
                    root: settings.root.map(|root| RootSettings { yaw: root.yaw || turns, ..root }),
                    root_at_rest: form.is_centred,
                    in_model_space: form.space == AdditiveSpace::Model,
                    closes_seam: self.closes_seam(&self.model.clips[index].name, &shaping, form),
                    ..settings
                };
                let compressed = compress_with_progress(&self.model, index, &settings, progress);
                compressed.map(Arc::new).map_err(|error| error.to_string())
            });
            self.compressed
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert((index, form), (shaping, compressed.clone()));
            compressed
        })
    }

    fn closes_seam(&self, name: &str, markup: &ClipMarkup, form: ClipForm) -> bool {
        markup.close_seam && (form.is_looped || self.loops(name, markup))
    }

    /// The part of a clip's markup that its keys depend on.
    fn shaping(&self, index: usize, markup: &ClipMarkup) -> ClipMarkup {
        ClipMarkup {
            looping: Some(self.loops(&self.model.clips[index].name, markup)),
            error_bound: Some(markup.error_bound.unwrap_or(self.sources().import.clip_error_bound())),
            markers: Vec::new(),
            events: Vec::new(),
            curves: Vec::new(),
            ..markup.clone()
        }
    }
}
