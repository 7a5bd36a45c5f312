//! Playing one skeleton's clips on another.
//!
//! Between copies of one skeleton, tracks are handed over as they are. Otherwise the clips are retargeted.
//! Either way the result is an ordinary clip, so the runtime knows nothing of it.

mod matching;
mod retarget;
mod rules;
mod same;

use std::sync::Arc;

use self::rules::Rules;
use crate::{Axes, Model, SourceClip};

/// For each joint of the character, the joint of the clips' file that it follows.
type JointMap = Vec<Option<usize>>;

/// What an animator has decided about a file of clips. The rest is guessed.
#[derive(Clone, Debug, Default)]
pub struct TransferSettings {
    /// Whether to retarget. Unless set, that is done if the skeletons differ in names or proportions.
    pub retarget: Option<bool>,
    /// The file's axes.
    pub axes: Option<Axes>,
    /// The axes of the character's own file, which a copy of its skeleton is taken to share.
    pub character_axes: Axes,
    /// Joints of the character, each with the joint of the file that it follows in place of the guess.
    pub joints: Vec<(usize, Option<usize>)>,
}

/// Carries the clips of one model over to the skeleton of another.
#[derive(Clone)]
pub struct Transfer {
    source: Arc<Model>,
    guess: JointMap,
    map: JointMap,
    retargets: bool,
    axes: Axes,
    rules: Arc<Rules>,
}

impl Transfer {
    /// Matches the joints, and works out how each follows its counterpart. No clip is converted yet.
    pub fn new(source: Arc<Model>, character: &Model, settings: &TransferSettings) -> Self {
        let (from, to) = (&source.skeleton, &character.skeleton);
        let by_name = matching::by_name(from, to);
        let retargets = settings.retarget.unwrap_or_else(|| !same::is_same_skeleton(from, to, &by_name));
        let guess = if retargets { matching::by_anatomy(from, to, &by_name) } else { by_name };
        let mut map = guess.clone();
        for &(joint, followed) in settings.joints.iter().filter(|&&(joint, _)| joint < to.len()) {
            map[joint] = followed.filter(|&followed| followed < from.len());
        }
        let (rules, axes) = if retargets {
            retarget::rules(&source, character, &map, settings.axes)
        } else {
            let axes = settings.axes.unwrap_or(settings.character_axes);
            (same::rules(from, to, &map, axes.rotation()), axes)
        };
        Self { source, guess, map, retargets, axes, rules: Arc::new(rules) }
    }

    /// The model that has the clips.
    pub fn source(&self) -> &Model {
        &self.source
    }

    /// For each joint of the character, the joint of the file that it follows.
    pub fn map(&self) -> &[Option<usize>] {
        &self.map
    }

    /// The same, before the settings have changed it.
    pub fn guess(&self) -> &[Option<usize>] {
        &self.guess
    }

    /// The joints of the file that no joint follows.
    pub fn unused(&self) -> Vec<usize> {
        let mut used = vec![false; self.source.skeleton.len()];
        self.map.iter().flatten().for_each(|&joint| used[joint] = true);
        (0..used.len()).filter(|&joint| !used[joint]).collect()
    }

    /// Whether the clips are retargeted.
    pub fn retargets(&self) -> bool {
        self.retargets
    }

    /// The file's axes, as set or guessed.
    pub fn axes(&self) -> Axes {
        self.axes
    }

    /// The file's clips on the character. Each is converted when its keys are first needed.
    pub fn clips(&self) -> impl Iterator<Item = SourceClip> {
        self.source.clips.iter().map(|clip| {
            let (source, rules) = (self.source.clone(), self.rules.clone());
            clip.with_tracks(move |clip: &SourceClip| rules.tracks(&source.skeleton, clip))
        })
    }
}

impl std::fmt::Debug for Transfer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Transfer").field("map", &self.map).finish_non_exhaustive()
    }
}
