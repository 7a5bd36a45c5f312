//! Another file of clips for a model, and the names that its clips get.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec3;
use limber_import::{Axes, Axis, SourceClip};
use serde::{Deserialize, Serialize};

use super::{BodyJoints, NewNames};
use crate::markup::words;
use crate::reflect::reflect_struct;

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
