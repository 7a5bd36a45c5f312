//! Puts the end of an arm or a leg on a point, by turning its two upper joints.

use glam::{Quat, Vec3};

use super::Rig;
use super::rotation::{about, angle_between, arc, ramp, unit};

/// The sine of the bend below which a limb counts as straight, and its pose does not tell how it folds.
const STRAIGHT: f32 = 0.1;

/// A two-bone solver.
#[derive(Clone, Debug)]
pub struct TwoBone {
    /// The joints that it turns.
    pub limb: Limb,
    /// What becomes of the last one.
    pub rotation: EndRotation,
}

/// How the end of a limb is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndRotation {
    /// It keeps its rotation relative to the lower bone.
    WithLimb,
    /// It keeps its rotation in the character's space.
    AsAnimated,
    /// It takes the target's rotation.
    AsTarget,
}

/// An arm or a leg.
#[derive(Clone, Debug)]
pub struct Limb {
    /// Shoulder, elbow and hand. Each is an ancestor of the next.
    pub joints: [u16; 3],
    /// The way that the lower bone swings when the straight limb bends, in the first joint's frame.
    pub folds: Vec3,
    /// The middle of the limb's range, in the frame of the first joint's parent. Every rule for aiming a limb
    /// spins it at some direction; here that is the opposite one, which leads through the body.
    pub home: Vec3,
    /// How far from straight the middle joint can fold, in radians. A limb that can fold onto its own root has to
    /// spin round for a target that passes there.
    pub max_bend: f32,
}

impl TwoBone {
    /// Reaches for `at`, with the middle joint towards `pole`. All are in the character's space.
    pub fn solve(&self, rig: &mut Rig<'_>, at: Vec3, turn: Quat, pole: Option<Vec3>, weight: f32) {
        let joints = self.limb.joints;
        let before = joints.map(|joint| rig.local(joint));
        let rotation = match self.rotation {
            EndRotation::WithLimb => None,
            EndRotation::AsAnimated => Some(rig.rotation(joints[2])),
            EndRotation::AsTarget => Some(turn),
        };
        self.limb.reach(rig, at, pole);
        if let Some(rotation) = rotation {
            rig.set_rotation(joints[2], rotation);
        }
        for (joint, before) in joints.into_iter().zip(before) {
            rig.weigh(joint, before, weight);
        }
    }
}

impl Limb {
    pub(super) fn reach(&self, rig: &mut Rig<'_>, target: Vec3, pole: Option<Vec3>) {
        let [root, middle, end] = self.joints.map(|joint| rig.position(joint));
        let (upper, lower, to) = (middle - root, end - middle, target - root);
        let (Some(along), Some(onward)) = (upper.try_normalize(), lower.try_normalize()) else { return };
        let (a, b, distance) = (upper.length(), lower.length(), to.length());

        let hinge = self.hinge(rig, along, onward);
        let bend = about(hinge, bend_for(a, b, distance).min(self.max_bend));
        rig.turn(self.joints[1], bend * arc(onward, along));

        let span = upper + bend * along * b;
        let reach = span.normalize_or(hinge.cross(along));
        let home = rig.parent_model(self.joints[0]).transform_vector3(self.home).normalize_or(reach);
        let aim = to.normalize_or(home);
        let mut swing = arc(home, aim) * arc(reach, home);
        if let Some(pole) = pole {
            swing = twist_towards(pole - root, aim, swing * reach.cross(hinge)) * swing;
        }
        // A target nearer than the folded limb's end is out of reach, and its direction is unsteady.
        let share = ramp(distance, 0.0, span.length().max(5e-4 * (a + b)));
        rig.turn(self.joints[0], unit(Quat::IDENTITY * (1.0 - share) + swing * share));
    }

    /// The axis that the middle joint bends about: the animated one, unless the limb is about straight or a
    /// little overstretched.
    fn hinge(&self, rig: &Rig<'_>, along: Vec3, onward: Vec3) -> Vec3 {
        let folds = rig.model(self.joints[0]).transform_vector3(self.folds);
        let usual = along.cross(folds).normalize_or(along.any_orthonormal_vector());
        let animated = along.cross(onward);
        let doubt = (STRAIGHT - animated.dot(usual)).max(0.0) * (1.0 - ramp(animated.length(), 0.3, 0.6));
        (animated + usual * 2.0 * doubt).normalize_or(usual)
    }
}

/// The angle away from straight at which bones of lengths `a` and `b` span `distance`. This is the law of
/// cosines in its half-angle form, which is accurate at both ends of the range.
fn bend_for(a: f32, b: f32, distance: f32) -> f32 {
    let (longest, shortest) = (a + b, (a - b).abs());
    let distance = distance.min(longest).max(shortest);
    let (slack, open) =
        ((longest - distance) * (longest + distance), (distance - shortest) * (distance + shortest));
    2.0 * libm::atan2f(slack.max(0.0).sqrt(), open.max(0.0).sqrt())
}

/// The turn about `aim` that takes the elbow from pointing along `elbow` to the pole's side. A pole in line
/// with the limb has no side, so it loses its say as it comes close to that.
fn twist_towards(pole: Vec3, aim: Vec3, elbow: Vec3) -> Quat {
    let side = pole.normalize_or_zero().reject_from_normalized(aim);
    let wanted = elbow.lerp(side.normalize_or(elbow), ramp(side.length(), 0.0, 0.2));
    about(aim, angle_between(elbow, wanted).copysign(elbow.cross(wanted).dot(aim)))
}
