//! The body map: which joints of a skeleton are which parts of a body.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::{Quat, Vec3};
use limber_pose::{Pose, Skeleton};
use serde::{Deserialize, Serialize};

/// One of the character's sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The character's own left.
    Left,
    /// The character's own right.
    Right,
}

impl Side {
    /// The order of every pair in a [`BodyMap`].
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The part on this side.
    pub fn part(self, part: LimbPart) -> BodyPart {
        match self {
            Self::Left => BodyPart::Left(part),
            Self::Right => BodyPart::Right(part),
        }
    }

    pub(crate) fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

/// A part of a body that one joint stands for. The joints between two parts follow from the hierarchy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum BodyPart {
    /// The joint that carries the spine and the legs.
    Hips,
    /// The last joint of the spine, which carries the arms and the neck.
    Chest,
    /// The joint that carries the skull.
    Head,
    /// A part on the character's own left.
    Left(LimbPart),
    /// A part on its right.
    Right(LimbPart),
}

/// A part that each side has. A finger is its first joint. On four legs, the front ones are the arms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is named after its part")]
pub enum LimbPart {
    Shoulder,
    UpperArm,
    Forearm,
    Hand,
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
    Thigh,
    Shin,
    Foot,
    Toes,
}

impl LimbPart {
    /// From the top.
    pub const ARM: [Self; 3] = [Self::UpperArm, Self::Forearm, Self::Hand];
    /// From the top.
    pub const LEG: [Self; 3] = [Self::Thigh, Self::Shin, Self::Foot];
    /// From the thumb.
    pub const FINGERS: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];

    fn all() -> impl Iterator<Item = Self> {
        [Self::Shoulder]
            .into_iter()
            .chain(Self::ARM)
            .chain(Self::FINGERS)
            .chain(Self::LEG)
            .chain([Self::Toes])
    }

    fn words(self) -> &'static str {
        match self {
            Self::Shoulder => "shoulder",
            Self::UpperArm => "upper arm",
            Self::Forearm => "forearm",
            Self::Hand => "hand",
            Self::Thumb => "thumb",
            Self::Index => "index finger",
            Self::Middle => "middle finger",
            Self::Ring => "ring finger",
            Self::Little => "little finger",
            Self::Thigh => "thigh",
            Self::Shin => "shin",
            Self::Foot => "foot",
            Self::Toes => "toes",
        }
    }
}

impl BodyPart {
    /// Every part.
    pub fn all() -> impl Iterator<Item = Self> {
        let sided = Side::BOTH.into_iter().flat_map(|side| LimbPart::all().map(move |part| side.part(part)));
        [Self::Hips, Self::Chest, Self::Head].into_iter().chain(sided)
    }

    /// The same part on the other side.
    #[must_use]
    pub fn mirrored(self) -> Self {
        match self {
            Self::Left(part) => Self::Right(part),
            Self::Right(part) => Self::Left(part),
            _ => self,
        }
    }
}

impl fmt::Display for BodyPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hips => f.write_str("hips"),
            Self::Chest => f.write_str("chest"),
            Self::Head => f.write_str("head"),
            Self::Left(part) => write!(f, "left {}", part.words()),
            Self::Right(part) => write!(f, "right {}", part.words()),
        }
    }
}

/// The joint of each part that a body has.
pub type BodyParts = BTreeMap<BodyPart, usize>;

/// A point that moves with a joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Landmark {
    pub joint: usize,
    /// In the joint's space.
    pub offset: Vec3,
}

impl Landmark {
    pub fn at(joint: usize) -> Self {
        Self { joint, offset: Vec3::ZERO }
    }
}

/// An arm or a leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limb {
    /// The upper arm or the thigh.
    pub upper: usize,
    /// The forearm or the shin.
    pub lower: Option<usize>,
    /// The hand or the foot.
    pub end: Option<usize>,
    /// Where it starts, bends and ends, also if it has no joint there.
    pub(crate) points: [Landmark; 3],
}

impl Limb {
    /// Its joints from the top, if it has all three.
    pub fn joints(&self) -> Option<[usize; 3]> {
        Some([self.upper, self.lower?, self.end?])
    }
}

/// A joint on a limb's bone that spreads the roll about that bone over the skin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Twist {
    pub joint: usize,
    /// The joint of the bone, and the one that the bone ends at.
    pub bone: [usize; 2],
    /// How far along the bone it lies, from 0 to 1.
    pub along: f32,
    pub is_on_upper_bone: bool,
}

/// Which joints are which parts of a body. Everything that treats a leg as a leg reads this.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyMap {
    /// It is empty for a skeleton that is no body.
    pub parts: BodyParts,
    /// From above the hips to the chest.
    pub spine: Vec<usize>,
    /// Between the chest and the head.
    pub neck: Vec<usize>,
    /// The left, then the right.
    pub arms: [Option<Limb>; 2],
    /// The left, then the right.
    pub legs: [Option<Limb>; 2],
    /// Whether it stands on its arms too.
    pub on_four_legs: bool,
    /// The quarter turns about Y that lead from +Z to the way that it faces at rest.
    pub facing: Quat,
    /// For each joint, whether it moves skin or carries one that does. A rig's controls do neither.
    pub shows: Vec<bool>,
    /// The model's skeleton with its carriers, as it is exported.
    pub skeleton: Skeleton,
    /// The joint on the ground that carries the hips.
    pub(crate) root: Option<usize>,
    /// For each side and finger, its joints from the first.
    pub(crate) fingers: [[Vec<usize>; 5]; 2],
    pub(crate) twists: Vec<Twist>,
    /// Joints that the file's hierarchy would leave behind, each with the joint that carries it.
    pub(crate) carriers: BTreeMap<usize, usize>,
    /// For each foot, the back and the front of its skin on the ground.
    pub(crate) soles: [Option<[Landmark; 2]>; 2],
}

impl BodyMap {
    /// The joint of a part.
    pub fn joint(&self, part: BodyPart) -> Option<usize> {
        self.parts.get(&part).copied()
    }

    /// The way that it faces at rest.
    pub fn forward(&self) -> Vec3 {
        (self.facing * Vec3::Z).round() + 0.0
    }

    /// The arms, then the legs.
    pub fn limbs(&self) -> impl Iterator<Item = &Limb> {
        self.arms.iter().chain(&self.legs).flatten()
    }

    /// The limbs that it stands on.
    pub fn standing_limbs(&self) -> impl Iterator<Item = &Limb> {
        self.legs.iter().chain(self.arms.iter().filter(|_| self.on_four_legs)).flatten()
    }

    /// Where the back and the front of a foot's skin meet the ground in the rest pose, if the foot has skin.
    pub fn sole_at_rest(&self, side: Side) -> Option<[Vec3; 2]> {
        let at_rest = |Landmark { joint, offset }| {
            self.skeleton.rest_pose().model_transform(&self.skeleton, joint).transform_point3(offset)
        };
        self.soles[side as usize].map(|ends| ends.map(at_rest))
    }

    /// Whether a joint only divides a limb's bone, or spreads its roll.
    pub fn is_twist(&self, joint: usize) -> bool {
        self.twists.iter().any(|twist| twist.joint == joint)
    }

    /// The joint that carries this one in the body, where that is not the doing of the file's hierarchy.
    pub fn carrier(&self, joint: usize) -> Option<usize> {
        self.carriers.get(&joint).copied()
    }
}

/// A model's body map, once it has been asked for. It follows from the rest of the model, and so never makes two differ.
#[derive(Clone, Debug, Default)]
pub(crate) struct CachedBody {
    pub map: OnceLock<Arc<BodyMap>>,
    /// Where it is not the rest pose.
    pub upright: OnceLock<Option<Pose>>,
}

impl PartialEq for CachedBody {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
