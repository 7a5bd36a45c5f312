//! What the characters do in a frame, and the joints and targets that this needs.

use limber_import::{BodyPart, Model};
use limber_runtime::glam::Vec3;

use crate::Fallible;

/// Its number is what a plug-in is told.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Workload {
    /// The first clip.
    One,
    /// The first two, evenly and in step.
    Two,
    /// All four, likewise.
    Four,
    /// The first two, the third on the upper body, and the fourth added as its change from its first frame.
    Layers,
    /// The same, then a look-at, and two-bone IK on each leg.
    Solvers,
}

impl Workload {
    pub const ALL: [Self; 5] = [Self::One, Self::Two, Self::Four, Self::Layers, Self::Solvers];

    pub fn name(self) -> &'static str {
        ["one", "two", "four", "layers", "solvers"][self as usize]
    }

    /// How many clips play in step, with equal weights.
    pub fn blended(self) -> usize {
        [1, 2, 4, 2, 2][self as usize]
    }

    pub fn has_layers(self) -> bool {
        matches!(self, Self::Layers | Self::Solvers)
    }
}

/// What a frame leaves in each character's own memory.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Output {
    /// In the character's space.
    Matrices,
    /// A translation, a rotation and a scale for each joint, which is what engines take.
    Locals,
}

pub struct Anatomy {
    /// For each joint, 1 if it is of the upper body, and otherwise 0.
    pub mask: Vec<f32>,
    /// The head, and the three joints above it, which share its turn.
    pub gaze: [usize; 4],
    pub look_target: Vec3,
    pub legs: [[usize; 3]; 2],
    pub foot_targets: [Vec3; 2],
}

impl Anatomy {
    pub fn of(model: &Model) -> Fallible<Self> {
        Self::find(model)
            .ok_or_else(|| "layers and solvers need a model with a spine, a head and two legs".into())
    }

    fn find(model: &Model) -> Option<Self> {
        let (body, skeleton) = (model.body(), &model.skeleton);
        let chain = |joint| std::iter::successors(Some(joint), |&joint| skeleton.parent(joint));
        let place = |joint| Vec3::from(skeleton.rest_pose().model_transform(skeleton, joint).translation);
        let (head, chest) = (body.joint(BodyPart::Head)?, body.joint(BodyPart::Chest)?);
        let legs = [body.legs[0].as_ref()?.joints()?, body.legs[1].as_ref()?.joints()?];
        let leg_length = place(legs[0][0]).distance(place(legs[0][2]));
        Some(Self {
            mask: (0..skeleton.len()).map(|joint| f32::from(chain(joint).any(|it| it == chest))).collect(),
            gaze: Vec::from_iter(chain(head).take(4)).try_into().ok()?,
            look_target: place(head) + (body.forward() * 3.0 + Vec3::X) * leg_length,
            legs,
            foot_targets: legs.map(|[hip, _, foot]| place(foot).lerp(place(hip), 0.3)),
        })
    }
}
