//! Where a model's clips come from, besides its own file, and how that file is taken.
//!
//! Like markup, this is kept beside the model and shared by all its graphs.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec3;
use limber_import::{Axes, Axis, BodyPart, CompressSettings, SourceClip};
use limber_runtime::parts::FarDef;
use serde::{Deserialize, Serialize};

use crate::markup::{ClipMarkup, words};
use crate::reflect::{reflect_enum, reflect_struct};
use crate::{Code, Key, Problem, Topic};

/// A chain of clips made from each other is followed this far, which also ends a cycle.
const LONGEST_CHAIN: usize = 64;

/// How a model is imported, and the clips that are added to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    /// The units and axes of the model's file.
    pub import: ImportSettings,
    /// Other files of clips, by their paths from the model's folder, with forward slashes.
    pub files: BTreeMap<String, ClipFile>,
    /// Clips made from other clips, by name.
    pub made: BTreeMap<String, MadeClip>,
    /// What a merge of the markup file has left to decide, by what it concerns.
    pub conflicts: BTreeMap<String, MarkupConflict>,
}

/// The parts of a body whose joint is not the guessed one, each with that joint, or "" for none.
pub type BodyJoints = BTreeMap<BodyPart, String>;

/// Joints by name, each with whether a far character animates it and those below it.
pub type FarChoices = BTreeMap<String, bool>;

/// Clips by the names that their file gives them, each with the name that it has in the model.
pub type NewNames = BTreeMap<String, String>;

/// The units, axes and body of a model's file, the accuracy of its clips, and what it goes without from afar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ImportSettings {
    /// What every length is multiplied by.
    pub scale: f32,
    /// The direction that is up.
    pub up: Axis,
    /// The direction that the character faces.
    pub forward: Axis,
    /// Corrections to its body map.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "limber_files::text::unique_map")]
    pub body: BodyJoints,
    /// How far its clips may be from their sources once they are compressed, in millimetres. A clip can have its own bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_bound: Option<f32>,
    /// How many poses a far character gets in a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub far_rate: Option<f32>,
    /// Corrections to the joints that a far character animates.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "limber_files::text::unique_map")]
    pub far_joints: FarChoices,
    /// The model's own clips that are renamed.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "limber_files::text::unique_map")]
    pub names: NewNames,
}

reflect_enum!(Axis { X, Y, Z, NegX, NegY, NegZ });
reflect_struct!(ImportSettings { scale, up, forward => [with_previous()], body, error_bound, far_rate, far_joints, names });

impl Default for ImportSettings {
    fn default() -> Self {
        Self {
            scale: 1.0,
            up: Axis::Y,
            forward: Axis::Z,
            body: BodyJoints::new(),
            error_bound: None,
            far_rate: None,
            far_joints: FarChoices::new(),
            names: NewNames::new(),
        }
    }
}

impl ImportSettings {
    /// The scales that are allowed.
    pub const SCALES: std::ops::RangeInclusive<f32> = 1e-5..=1e5;

    /// The error bound of a clip that has none of its own, in millimetres.
    pub fn clip_error_bound(&self) -> f32 {
        self.error_bound.unwrap_or(1000.0 * CompressSettings::DEFAULT_ERROR_BOUND)
    }

    /// How many poses a far character gets in a second.
    pub fn far_pose_rate(&self) -> f32 {
        self.far_rate.unwrap_or(FarDef::USUAL_RATE)
    }

    /// The two axes.
    pub fn axes(&self) -> Axes {
        Axes::new(self.up, self.forward)
    }

    /// Whether both give the same character, whatever its clips are called.
    pub(crate) fn places_like(&self, other: &Self) -> bool {
        (self.scale, self.up, self.forward, &self.body) == (other.scale, other.up, other.forward, &other.body)
    }

    /// The same with other axes.
    #[must_use]
    pub fn with_axes(&self, axes: Axes) -> Self {
        Self { up: axes.up(), forward: axes.forward(), ..self.clone() }
    }
}

/// A file whose clips play on the model. What is not set is guessed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClipFile {
    /// Put before the names of its clips.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub prefix: String,
    /// Whether its clips are retargeted, or played as they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retarget: Option<bool>,
    /// The direction that is up in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up: Option<Axis>,
    /// The direction that its character faces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forward: Option<Axis>,
    /// Joints of the model, each with the joint of the file that it follows, or "" for none.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "limber_files::text::unique_map")]
    pub joints: BTreeMap<String, String>,
    /// Corrections to its body map.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "limber_files::text::unique_map")]
    pub body: BodyJoints,
    /// Joints of the model, each with the degrees that it is turned by in the matching pose: about Z, then X, then Y.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "limber_files::text::unique_map")]
    pub pose: BTreeMap<String, Vec3>,
    /// Whether its retargeted limbs are left as they point, with no IK to keep feet planted and hands together.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub without_ik: bool,
    /// Its clips that are renamed. The prefix is not put before those.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "limber_files::text::unique_map")]
    pub names: NewNames,
}

reflect_struct!(ClipFile { prefix, retarget, up, forward => [with_previous()], joints, body, pose, without_ik, names });

impl ClipFile {
    /// The name of its clip, if it has only one. That is named after the file, since tools call them all alike.
    pub fn clip_name(&self, path: &str) -> String {
        self.name_for(&stem(path))
    }

    /// The names that its clips have in the model.
    pub fn clip_names(&self, path: &str, clips: &[SourceClip]) -> Vec<String> {
        own_names(path, clips).iter().map(|own| self.name_for(own)).collect()
    }

    fn name_for(&self, own: &str) -> String {
        self.names.get(own).cloned().unwrap_or_else(|| format!("{}{own}", self.prefix))
    }

    /// The same settings with the prefix and the new names of `other`.
    #[must_use]
    pub fn named_like(&self, other: &Self) -> Self {
        Self { prefix: other.prefix.clone(), names: other.names.clone(), ..self.clone() }
    }

    /// The same settings without new names, and with the first prefix that `is_free`: the name of the file's folder, or that with a number.
    pub fn with_free_prefix(&self, path: &str, is_free: impl Fn(&Self) -> bool) -> Self {
        let folder = Path::new(path).parent().and_then(Path::file_name).unwrap_or_default();
        let prefixes = prefixes(&folder.to_string_lossy());
        prefixes
            .map(|prefix| Self { prefix, names: NewNames::new(), ..self.clone() })
            .find(is_free)
            .unwrap_or_default()
    }

    /// The axes, if either is set.
    pub fn axes(&self) -> Option<Axes> {
        self.up
            .or(self.forward)
            .map(|_| Axes::new(self.up.unwrap_or(Axis::Y), self.forward.unwrap_or(Axis::Z)))
    }
}

fn stem(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// What a file's clips are called before a prefix or a new name.
pub(crate) fn own_names(path: &str, clips: &[SourceClip]) -> Vec<String> {
    match clips {
        [_] => vec![stem(path)],
        _ => clips.iter().map(|clip| clip.name.clone()).collect(),
    }
}

/// Prefixes for clips whose names are taken: the first word of `name`, and then that with a number.
pub fn prefixes(name: &str) -> impl Iterator<Item = String> + use<> {
    let word = words(name).into_iter().next().unwrap_or("clips".into());
    [format!("{word}_")].into_iter().chain((2..).map(move |number| format!("{word}{number}_")))
}

/// A clip with another's motion and markup of its own. A cut is one whose markup trims it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MadeClip {
    /// The clip that it is made from.
    pub of: String,
    /// Whether left and right are exchanged.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mirrored: bool,
}

reflect_struct!(MadeClip { of, mirrored });

/// Two edits of one entry of a markup file that a merge could not both make. The file shows ours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarkupConflict {
    /// The two sides, in words.
    pub what: String,
    /// The entry as the merge left it, by which later edits are told from the conflict. Version 1 does not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ours: Option<MarkupEntry>,
    /// The entry as the other choice has it.
    pub theirs: MarkupEntry,
}

/// An entry of a markup file, or its absence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is named after its section")]
pub enum MarkupEntry {
    Clip(String, Option<Box<ClipMarkup>>),
    Import(ImportSettings),
    File(String, Option<ClipFile>),
    Made(String, Option<MadeClip>),
}

impl MarkupEntry {
    /// Which entry it is, for people.
    pub fn place(&self) -> String {
        match self {
            Self::Clip(clip, _) => format!("Clip {clip}"),
            Self::Import(_) => "Import settings".to_owned(),
            Self::File(path, _) => format!("File {path}"),
            Self::Made(name, _) => format!("Made clip {name}"),
        }
    }

    /// The panel that it is edited in.
    pub fn topic(&self) -> Topic {
        match self {
            Self::Clip(clip, _) | Self::Made(clip, _) => Topic::Markup(clip.clone()),
            Self::Import(_) | Self::File(..) => Topic::Import,
        }
    }
}

impl MarkupConflict {
    /// The error that it is.
    pub fn problem(&self, place: &str) -> Problem {
        let message =
            format!("Merge conflict in {place}: {}. Choose a side in the Problems panel.", self.what);
        Problem { topic: self.theirs.topic(), ..Problem::error(Code::MergeConflict, &Key::root(), message) }
    }
}

/// One entry of [`Sources`], which is the unit of undoing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SourceEntry {
    /// The model's settings.
    Import(ImportSettings),
    /// A file, or its absence.
    File(String, Option<ClipFile>),
    /// A made clip, or its absence.
    Made(String, Option<MadeClip>),
    /// A conflict, or its absence.
    Conflict(String, Option<MarkupConflict>),
}

impl SourceEntry {
    /// Equal for two versions of one entry.
    pub fn place(&self) -> (std::mem::Discriminant<Self>, String) {
        let name = if let Self::File(name, _) | Self::Made(name, _) | Self::Conflict(name, _) = self {
            name.clone()
        } else {
            String::new()
        };
        (std::mem::discriminant(self), name)
    }
}

impl Sources {
    /// Returns what was there.
    pub(crate) fn set(&mut self, entry: SourceEntry) -> SourceEntry {
        fn swap<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>) -> Option<T> {
            match value {
                Some(value) => map.insert(key.to_owned(), value),
                None => map.remove(key),
            }
        }
        match entry {
            SourceEntry::Import(import) => SourceEntry::Import(std::mem::replace(&mut self.import, import)),
            SourceEntry::File(path, file) => {
                SourceEntry::File(path.clone(), swap(&mut self.files, &path, file))
            }
            SourceEntry::Conflict(place, conflict) => {
                SourceEntry::Conflict(place.clone(), swap(&mut self.conflicts, &place, conflict))
            }
            SourceEntry::Made(name, made) => {
                SourceEntry::Made(name.clone(), swap(&mut self.made, &name, made))
            }
        }
    }

    /// Whether version 1 of the file can hold them.
    pub(super) fn fit_version_1(&self) -> bool {
        self.import.body.is_empty()
            && self.import.error_bound.is_none()
            && self.import.far_rate.is_none()
            && self.import.far_joints.is_empty()
            && self.import.names.is_empty()
            && self.files.values().all(|file| {
                file.body.is_empty() && file.pose.is_empty() && !file.without_ik && file.names.is_empty()
            })
            && self.conflicts.values().all(|conflict| conflict.ours.is_none())
    }

    /// Whether setting an entry would change nothing.
    pub(crate) fn has(&self, entry: &SourceEntry) -> bool {
        match entry {
            SourceEntry::Import(import) => self.import == *import,
            SourceEntry::File(path, file) => self.files.get(path) == file.as_ref(),
            SourceEntry::Made(name, made) => self.made.get(name) == made.as_ref(),
            SourceEntry::Conflict(place, conflict) => self.conflicts.get(place) == conflict.as_ref(),
        }
    }

    /// The entries to set in `base` to get these sources.
    pub fn changes_from(&self, base: &Self) -> Vec<SourceEntry> {
        fn changed<'a, T: Clone + PartialEq>(
            new: &'a BTreeMap<String, T>,
            old: &'a BTreeMap<String, T>,
        ) -> impl Iterator<Item = (String, Option<T>)> {
            let keys = new.keys().chain(old.keys().filter(|key| !new.contains_key(*key)));
            keys.filter(|key| new.get(*key) != old.get(*key)).map(|key| (key.clone(), new.get(key).cloned()))
        }
        let import = (self.import != base.import).then_some(SourceEntry::Import(self.import.clone()));
        let files = changed(&self.files, &base.files).map(|(path, file)| SourceEntry::File(path, file));
        let made = changed(&self.made, &base.made).map(|(name, made)| SourceEntry::Made(name, made));
        let conflicts =
            changed(&self.conflicts, &base.conflicts).map(|(place, it)| SourceEntry::Conflict(place, it));
        import.into_iter().chain(files).chain(made).chain(conflicts).collect()
    }

    /// The made clip of this name, or the path of the file whose only clip or renamed clip would have it.
    pub fn source_of(&self, clip: &str) -> Option<&String> {
        let has_it = |(path, file): &(&String, &ClipFile)| {
            file.clip_name(path) == clip || file.names.values().any(|name| name == clip)
        };
        let file = self.files.iter().find(has_it);
        file.map(|(path, _)| path).or_else(|| self.made.get_key_value(clip).map(|(name, _)| name))
    }

    /// What a clip of the model or of a file would be called, had it not been renamed.
    pub(crate) fn name_before_renaming(&self, clip: &str) -> String {
        let of_files = self.files.values().map(|file| (file.prefix.as_str(), &file.names));
        let mut all = [("", &self.import.names)].into_iter().chain(of_files);
        let renamed = all.find_map(|(prefix, names)| Some((prefix, names.iter().find(|it| it.1 == clip)?.0)));
        renamed.map_or_else(|| clip.to_owned(), |(prefix, own)| format!("{prefix}{own}"))
    }

    /// The clip of a file that a clip is made from, at any remove; or else the clip itself.
    pub fn take_of<'a>(&'a self, clip: &'a str) -> &'a str {
        self.making(clip).last().map_or(clip, |made| &made.of)
    }

    /// How a clip is made, then how the clip that it is made from is, and so on.
    pub(crate) fn making<'a>(&'a self, clip: &str) -> impl Iterator<Item = &'a MadeClip> + use<'a> {
        std::iter::successors(self.made.get(clip), |made| self.made.get(&made.of)).take(LONGEST_CHAIN)
    }

    /// A clip that is made by mirroring this one.
    pub(crate) fn mirror_of(&self, clip: &str) -> Option<&String> {
        self.made.iter().find(|(_, made)| made.mirrored && made.of == clip).map(|(name, _)| name)
    }
}
