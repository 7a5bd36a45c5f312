//! Which joints a far character animates: a guess from the body map, and an animator's corrections to it.

use limber_import::{BodyMap, BodyPart, LimbPart, Model, Side};
use limber_runtime::Skeleton;
use limber_runtime::parts::FarDef;

use crate::kinds::Dataset;
use crate::sources::FarChoices;
use crate::{Document, Scope};

/// Joints that cannot be seen from afar, and are left out unless an animator says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FineJoints {
    /// Every joint of the fingers and thumbs.
    Fingers,
    /// The toes, and what lies beyond them.
    Toes,
    /// All that hangs on the head.
    FaceAndHair,
    /// Those that spread a limb's roll, and carry none of the limb.
    Twists,
    /// Those that move no skin, such as a rig's controls.
    Helpers,
}

impl FineJoints {
    /// Every group.
    pub const ALL: [Self; 5] = [Self::Fingers, Self::Toes, Self::FaceAndHair, Self::Twists, Self::Helpers];

    /// The group that a joint is in, given that of its parent.
    fn of(body: &BodyMap, joint: usize, of_parent: Option<Self>) -> Option<Self> {
        let is = |part: LimbPart| Side::BOTH.iter().any(|side| body.joint(side.part(part)) == Some(joint));
        let is_on_head = body.skeleton.parent(joint).is_some_and(|it| body.joint(BodyPart::Head) == Some(it));
        if LimbPart::FINGERS.into_iter().any(is) {
            Some(Self::Fingers)
        } else if is(LimbPart::Toes) {
            Some(Self::Toes)
        } else if body.parts.values().any(|&part| part == joint) {
            None
        } else if is_on_head {
            Some(Self::FaceAndHair)
        } else if body.is_twist(joint) {
            Some(Self::Twists)
        } else {
            of_parent.or((!body.shows[joint]).then_some(Self::Helpers))
        }
    }
}

/// What a far character does with each joint of a model.
#[derive(Clone, Debug)]
pub struct FarJoints<'a> {
    skeleton: &'a Skeleton,
    /// For each joint, the group in which the guess leaves it out.
    groups: Vec<Option<FineJoints>>,
    choices: FarChoices,
}

impl<'a> FarJoints<'a> {
    /// The guess for a model, with the corrections in a document's markup.
    pub fn new(document: &Document, model: &'a Model) -> Self {
        let body = model.body();
        let skeleton = &body.skeleton;
        let mut groups: Vec<Option<FineJoints>> = vec![None; skeleton.len()];
        if !body.parts.is_empty() {
            for joint in 0..skeleton.len() {
                let of_parent = skeleton.parent(joint).and_then(|parent| groups[parent]);
                groups[joint] = FineJoints::of(body, joint, of_parent);
            }
        }
        let mut is_needed: Vec<bool> = groups.iter().map(Option::is_none).collect();
        // Only its clips take a carried joint along with the body. At rest it would stay behind with its parent.
        for joint in (0..skeleton.len()).filter(|&joint| body.shows[joint]) {
            is_needed[joint] |= body.carrier(joint).is_some();
        }
        let datasets =
            document.children(&Scope::Datasets).filter_map(|(key, _)| document.get::<Dataset>(key));
        for joint in datasets.flat_map(|it| &it.sockets).filter_map(|socket| skeleton.find(&socket.joint)) {
            is_needed[joint] = true;
        }
        // A rigid part, such as a sword, shows a joint that moves no skin.
        for mesh in &model.meshes {
            if let [only] = &mesh.bindings[..] {
                is_needed[only.joint] |= groups[only.joint] == Some(FineJoints::Helpers);
            }
        }
        for (group, is_needed) in groups.iter_mut().zip(with_ancestors(skeleton, is_needed)) {
            group.take_if(|_| is_needed);
        }
        Self { skeleton, groups, choices: document.sources().import.far_joints.clone() }
    }

    /// For each joint, whether it is animated. The nearest choice at or above it decides, and else the guess.
    /// The ancestors of an animated joint are animated too.
    pub fn animated(&self) -> Vec<bool> {
        let mut chosen: Vec<Option<bool>> = Vec::with_capacity(self.skeleton.len());
        for (joint, name) in self.skeleton.names().iter().enumerate() {
            let inherited = self.skeleton.parent(joint).and_then(|parent| chosen[parent]);
            chosen.push(self.choices.get(name).copied().or(inherited));
        }
        let wanted = chosen.iter().zip(&self.groups).map(|(choice, group)| choice.unwrap_or(group.is_none()));
        with_ancestors(self.skeleton, wanted.collect())
    }

    /// The joints of a group.
    pub fn members(&self, group: FineJoints) -> impl Iterator<Item = usize> {
        (0..self.groups.len()).filter(move |&joint| self.groups[joint] == Some(group))
    }

    /// The corrections with which these joints, and all below them, are animated or left out. It adds none that
    /// would only repeat the guess.
    pub fn choose(mut self, joints: &[usize], is_animated: bool) -> FarChoices {
        let (skeleton, names) = (self.skeleton, self.skeleton.names());
        // For each joint, the highest of `joints` at or above it.
        let mut tops: Vec<Option<usize>> = Vec::with_capacity(skeleton.len());
        for (joint, name) in names.iter().enumerate() {
            let above = skeleton.parent(joint).and_then(|parent| tops[parent]);
            tops.push(above.or(joints.contains(&joint).then_some(joint)));
            if tops[joint].is_some() {
                self.choices.remove(name);
            }
        }
        for (top, is_now) in tops.into_iter().zip(self.animated()) {
            if let Some(top) = top.filter(|_| is_now != is_animated) {
                self.choices.insert(names[top].clone(), is_animated);
            }
        }
        self.choices
    }
}

/// What an export says of far characters.
pub(crate) fn exported(document: &Document, model: &Model) -> FarDef {
    let animated = FarJoints::new(document, model).animated();
    let held = (0..animated.len()).filter(|&joint| !animated[joint]).map(|joint| joint as u16);
    FarDef { rate: document.sources().import.far_pose_rate(), held: held.collect() }
}

fn with_ancestors(skeleton: &Skeleton, mut joints: Vec<bool>) -> Vec<bool> {
    for joint in (0..skeleton.len()).rev() {
        if let Some(parent) = skeleton.parent(joint) {
            joints[parent] |= joints[joint];
        }
    }
    joints
}
