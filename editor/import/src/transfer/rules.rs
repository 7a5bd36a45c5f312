//! How each joint of a character follows a file's skeleton.

use glam::{Affine3A, Quat, Vec3};
use limber_pose::{Pose, Skeleton, Transform};

use super::feet::Feet;
use super::hands::Hands;
use super::twists::Roll;
use crate::BodyMap;
use crate::anatomy::posture::Placed;

pub(super) const GROUND_PLANE: Vec3 = Vec3::new(1.0, 0.0, 1.0);

pub(super) struct Rules {
    /// The character's.
    pub skeleton: Skeleton,
    /// What the character holds where no rule moves it.
    pub base: Pose,
    /// The pose of the file's skeleton that motion is measured from.
    pub source_base: Pose,
    pub joints: Vec<Rule>,
    /// From the file's space to the character's.
    pub turn: Quat,
    pub scale: f32,
    pub feet: Option<Feet>,
    pub hands: Option<Hands>,
    /// Whether joints that follow another grow and shrink with it.
    pub scales: bool,
    pub rolls: Vec<Roll>,
    /// Each joint after its parent and after what carries it.
    order: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Rule {
    Rest,
    /// Takes the joint's tracks as they are, with offsets in this unit.
    Copy {
        joint: usize,
        unit: f32,
    },
    /// Has the joint's rotation in model space, times `offset`.
    Follow {
        joint: usize,
        offset: Quat,
        position: Position,
    },
    /// Moves as if it hung from another of the character's joints, with this transform in that one's axes.
    Ride {
        on: usize,
        offset: Vec3,
        rotation: Quat,
    },
    /// Travels over the ground with these joints. It keeps a loose prop near the body.
    Escort {
        thighs: [usize; 2],
    },
}

#[derive(Clone, Copy)]
pub(super) enum Position {
    /// Keeps its bone's length.
    Fixed,
    /// Where its counterpart is in model space, plus this.
    Free(Vec3),
    /// Slides as far as its counterpart does from this offset.
    Slid(Vec3),
    /// So that `to_crotch`, in its own axes, is at the point between the file's `thighs`.
    Hips { thighs: [usize; 2], to_crotch: Vec3 },
    /// At an offset in the axes of another of the character's joints.
    Attached { to: usize, offset: Vec3 },
}

impl Rule {
    /// Keeps a joint where it is in `base`, as seen from another.
    pub fn riding(base: &Placed, joint: usize, on: usize) -> Self {
        let inward = base.rotations[on].inverse();
        Self::Ride {
            on,
            offset: inward * (base.position(joint) - base.position(on)),
            rotation: inward * base.rotations[joint],
        }
    }

    fn carrier(self) -> Option<usize> {
        match self {
            Self::Ride { on, .. } | Self::Follow { position: Position::Attached { to: on, .. }, .. } => {
                Some(on)
            }
            _ => None,
        }
    }
}

/// The file's skeleton at one moment.
pub(super) struct Source<'a> {
    pub skeleton: &'a Skeleton,
    pub pose: Pose,
    pub placed: Placed,
    /// The point of the file's space that becomes the origin.
    pub origin: Vec3,
}

impl Source<'_> {
    fn between(&self, [one, other]: [usize; 2]) -> Vec3 {
        self.placed.position(one).midpoint(self.placed.position(other)) - self.origin
    }
}

/// What is changed in one frame, to keep the contacts that the file has.
#[derive(Default)]
pub(super) struct Correction {
    /// How much higher than the file's the character's hips go.
    pub lift: f32,
    /// Joints, each with a turn in model space. The joints that follow a counterpart do not turn with their parents.
    pub turns: Vec<(usize, Quat)>,
}

impl Rules {
    /// Rules at the file's own size and axes, which keep no contacts.
    pub fn new(skeleton: &Skeleton, base: Pose, source_base: Pose, joints: Vec<Rule>) -> Self {
        Self {
            skeleton: skeleton.clone(),
            base,
            source_base,
            joints,
            turn: Quat::IDENTITY,
            scale: 1.0,
            feet: None,
            hands: None,
            scales: false,
            rolls: Vec::new(),
            order: (0..skeleton.len()).collect(),
        }
    }

    /// Does what a rig's constraints would: brings along the joints that its hierarchy leaves behind, and rolls
    /// the twist joints that follow nothing.
    pub fn hold_together(&mut self, body: &BodyMap) {
        let base = Placed::new(&self.skeleton, &self.base, Quat::IDENTITY);
        self.rolls = Roll::all(&self.skeleton, body, &base, &self.joints);
        let unattached = self.joints.clone();
        for (&joint, &on) in &body.carriers {
            let offset = base.rotations[on].inverse() * (base.position(joint) - base.position(on));
            match &mut self.joints[joint] {
                rule @ (Rule::Rest | Rule::Escort { .. } | Rule::Ride { .. }) => {
                    *rule = Rule::riding(&base, joint, on)
                }
                Rule::Follow { position, .. } if !self.scales => {
                    *position = Position::Attached { to: on, offset }
                }
                _ => {}
            }
        }
        match self.sorted() {
            Some(order) => self.order = order,
            // Only a body map that contradicts the hierarchy makes a joint wait for itself.
            None => self.joints = unattached,
        }
    }

    fn sorted(&self) -> Option<Vec<usize>> {
        let (mut waiting, mut followers) = (vec![0; self.joints.len()], vec![Vec::new(); self.joints.len()]);
        for (joint, rule) in self.joints.iter().enumerate() {
            for before in self.skeleton.parent(joint).into_iter().chain(rule.carrier()) {
                waiting[joint] += 1;
                followers[before].push(joint);
            }
        }
        let mut order: Vec<usize> = (0..waiting.len()).filter(|&joint| waiting[joint] == 0).collect();
        for next in 0..waiting.len() {
            for &follower in &followers[*order.get(next)?] {
                waiting[follower] -= 1;
                order.extend((waiting[follower] == 0).then_some(follower));
            }
        }
        Some(order)
    }

    /// Writes the character's pose, and leaves it in model space in `placed`, but for the roll of twist joints.
    pub fn pose(&self, source: &Source, correction: &Correction, pose: &mut Pose, placed: &mut Placed) {
        placed.matrices.resize(self.joints.len(), Affine3A::IDENTITY);
        placed.rotations.resize(self.joints.len(), Quat::IDENTITY);
        for &joint in &self.order {
            let (matrix, rotation) = placed.of(self.skeleton.parent(joint), Quat::IDENTITY);
            let local = self.local(joint, source, correction, placed);
            pose.set_joint(joint, local);
            placed.matrices[joint] = matrix * local.to_affine();
            placed.rotations[joint] = (rotation * local.rotation).normalize();
        }
    }

    /// `placed` has the joints that come before this one.
    fn local(&self, ours: usize, source: &Source, correction: &Correction, placed: &Placed) -> Transform {
        let (parent, turned) = placed.of(self.skeleton.parent(ours), Quat::IDENTITY);
        let mut local = self.base.joint(ours);
        let at_base = parent.transform_point3(local.translation);
        let beside = |joint: usize, offset: Vec3| placed.position(joint) + placed.rotations[joint] * offset;
        let point = match self.joints[ours] {
            Rule::Rest => return local,
            Rule::Copy { joint, unit } => {
                let theirs = source.pose.joint(joint);
                return Transform { translation: theirs.translation * unit, ..theirs };
            }
            Rule::Escort { thighs } => at_base + source.between(thighs) * GROUND_PLANE * self.scale,
            Rule::Ride { on, offset, rotation } => {
                local.rotation = (turned.inverse() * placed.rotations[on] * rotation).normalize();
                beside(on, offset)
            }
            Rule::Follow { joint, offset, position } => {
                let turn =
                    correction.turns.iter().find(|turn| turn.0 == ours).map_or(Quat::IDENTITY, |turn| turn.1);
                let rotation = turn * source.placed.rotations[joint] * offset;
                local.rotation = (turned.inverse() * rotation).normalize();
                if self.scales {
                    let growth =
                        source.pose.joint(joint).scale / source.skeleton.rest_pose().joint(joint).scale;
                    local.scale *= if growth.is_finite() { growth } else { Vec3::ONE };
                }
                match position {
                    Position::Fixed => return local,
                    Position::Attached { to, offset } => beside(to, offset),
                    Position::Free(shift) => source.between([joint; 2]) * self.scale + shift,
                    Position::Slid(from) => {
                        let above = source.placed.of(source.skeleton.parent(joint), self.turn).0;
                        at_base
                            + above.transform_vector3(source.pose.joint(joint).translation - from)
                                * self.scale
                    }
                    Position::Hips { thighs, to_crotch } => {
                        source.between(thighs) * self.scale + Vec3::Y * correction.lift - rotation * to_crotch
                    }
                }
            }
        };
        // Under a parent that is scaled to nothing, a joint stays as it is.
        let translation = parent.inverse().transform_point3(point);
        Transform {
            translation: if translation.is_finite() { translation } else { local.translation },
            ..local
        }
    }
}
