//! Playing one skeleton's clips on another.
//!
//! Between copies of one skeleton, tracks are handed over as they are. Otherwise the clips are retargeted.
//! Either way the result is an ordinary clip, so the runtime knows nothing of it.

mod baking;
mod feet;
mod hands;
mod matching;
mod reach;
mod retarget;
mod riders;
mod rules;
mod same;
mod twists;

use std::sync::Arc;

use glam::{Quat, Vec3};
use limber_pose::Pose;

use self::retarget::Choices;
pub(crate) use self::riders::Riders;
use self::rules::{Correction, Rules, Source};
use crate::anatomy::posture::Placed;
use crate::model::track::Limit;
use crate::{Axes, Axis, BodyCorrections, BodyMap, BodyPart, BodyParts, Model, SourceClip};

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
    /// Corrections to the file's body map.
    pub body: BodyCorrections,
    /// Joints of the character, each with a turn about the character's axes that is added in the matching pose.
    pub pose: Vec<(usize, Quat)>,
    /// Leaves the limbs pointing as the file's do, even where a foot then slides or two hands miss each other.
    pub without_ik: bool,
}

/// Carries the clips of one model over to the skeleton of another.
#[derive(Clone)]
pub struct Transfer {
    source: Arc<Model>,
    body: Arc<BodyMap>,
    guess: JointMap,
    map: JointMap,
    retargets: bool,
    hardly_matches: bool,
    axes: Axes,
    rules: Arc<Rules>,
}

impl Transfer {
    /// Matches the joints, and works out how each follows its counterpart. No clip is converted yet.
    pub fn new(source: Arc<Model>, character: &Model, settings: &TransferSettings) -> Self {
        let (from, to) = (&source.skeleton, &character.skeleton);
        let by_name = matching::by_name(from, to);
        let retargets = settings
            .retarget
            .unwrap_or_else(|| !same::is_same_skeleton(from, to, character.body(), &by_name));
        let body = source.corrected_body(&settings.body);
        let guess = if retargets {
            matching::by_anatomy(from, to, [character.body(), &body], &by_name)
        } else {
            by_name
        };
        let mut map = guess.clone();
        for &(joint, followed) in settings.joints.iter().filter(|&&(joint, _)| joint < to.len()) {
            map[joint] = followed.filter(|&followed| followed < from.len());
        }
        let (rules, axes) = if retargets {
            let choices =
                Choices { axes: settings.axes, pose: &settings.pose, uses_ik: !settings.without_ik };
            let [ours, theirs] = mapped_bodies([character, &source], &body, &map, &guess);
            retarget::rules(&source, character, [&ours, &theirs], &map, &choices)
        } else {
            let evident = same::evident_axes([(&source, &body), (character, character.body())]);
            let turn = evident.map(|[theirs, ours]| ours.rotation().inverse() * theirs.rotation());
            let turned = turn.map(|turn| {
                Axes::new(Axis::nearest(turn.inverse() * Vec3::Y), Axis::nearest(turn.inverse() * Vec3::Z))
            });
            let axes = settings.axes.or(turned).unwrap_or(settings.character_axes);
            (same::rules(from, to, character.body(), &map, axes.rotation()), axes)
        };
        let hardly_matches = hardly_matches(&source, [character.body(), &body], &map);
        Self { source, body, guess, map, retargets, hardly_matches, axes, rules: Arc::new(rules) }
    }

    /// The model that has the clips.
    pub fn source(&self) -> &Model {
        &self.source
    }

    /// The file's body map, with its corrections.
    pub fn body(&self) -> &BodyMap {
        &self.body
    }

    /// Whether so few joints match that most of the character would stand still.
    pub fn hardly_matches(&self) -> bool {
        self.hardly_matches
    }

    /// Where the file's joints are at a time of one of its clips, at the character's size and in its space.
    pub fn source_joints(&self, clip: usize, time: f32) -> Vec<Vec3> {
        let clip = &self.source.clips[clip];
        let mut source = self.rules.start_of(&self.source.skeleton, clip);
        self.rules.seek(&mut source, clip, (time, Limit::After));
        self.joints_of(&source)
    }

    /// The character's pose and the file's joints in the pose that the two are matched in.
    pub fn matching_pose(&self) -> (Pose, Vec<Vec3>) {
        let rules = &self.rules;
        let mut source = rules.source(&self.source.skeleton, rules.source_base.clone());
        let (mut pose, mut placed) = (rules.base.clone(), Placed::default());
        rules.pose(&source, &Correction::default(), &mut pose, &mut placed);
        if let Some(feet) = &rules.feet {
            // The file's skeleton may rest below the ground.
            source.origin.y = feet.height_of_source(&source.placed);
            rules.pose(&source, &Correction::default(), &mut pose, &mut placed);
            let lift = -feet.height_of_character(&placed);
            rules.pose(&source, &Correction { lift, turns: Vec::new() }, &mut pose, &mut placed);
        }
        (pose, self.joints_of(&source))
    }

    fn joints_of(&self, source: &Source) -> Vec<Vec3> {
        (0..source.skeleton.len())
            .map(|joint| (source.placed.position(joint) - source.origin) * self.rules.scale)
            .collect()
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

/// The character's body and the file's, with the parts that a joint map which was edited by hand leads to.
fn mapped_bodies(
    [character, source]: [&Model; 2],
    theirs: &Arc<BodyMap>,
    map: &JointMap,
    guess: &JointMap,
) -> [Arc<BodyMap>; 2] {
    let ours = character.body();
    let edits =
        || (0..map.len()).filter(|&joint| map[joint] != guess[joint]).filter_map(|it| Some((it, map[it]?)));
    let part_of = |body: &BodyMap, joint: usize| body.parts.iter().find(|it| *it.1 == joint).map(|it| *it.0);
    let with = |model: &Model, body: &Arc<BodyMap>, parts: BodyParts| match parts.is_empty() {
        true => body.clone(),
        false => Arc::new(model.body_of(body.parts.clone().into_iter().chain(parts).collect())),
    };
    let to_theirs = edits().filter_map(|(joint, followed)| Some((part_of(ours, joint)?, followed)));
    let to_ours = edits().filter_map(|(joint, followed)| Some((part_of(theirs, followed)?, joint)));
    let to_ours = to_ours.filter(|&(part, _)| ours.joint(part).is_none());
    [with(character, ours, to_ours.collect()), with(source, theirs, to_theirs.collect())]
}

/// A file for part of a body matches well if most of its own joints do, and one with many extra joints if the limbs do.
fn hardly_matches(source: &Model, [ours, theirs]: [&BodyMap; 2], map: &JointMap) -> bool {
    let bones = |body: &BodyMap| body.shows.iter().filter(|&&shows| shows).count();
    let core = ours.limbs().map(|limb| limb.upper).chain(ours.joint(BodyPart::Hips));
    let (followed, all) =
        core.fold((0, 0), |(followed, all), joint| (followed + usize::from(map[joint].is_some()), all + 1));
    let moves_joints = source.clips.iter().any(|clip| !clip.tracks().is_empty());
    moves_joints
        && 2 * map.iter().flatten().count() < bones(ours).min(bones(theirs)).max(1)
        && (all == 0 || followed < all)
}

impl std::fmt::Debug for Transfer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Transfer").field("map", &self.map).finish_non_exhaustive()
    }
}
