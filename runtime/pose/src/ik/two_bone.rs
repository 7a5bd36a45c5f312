//! Puts the end of an arm or a leg on a point, by turning its two upper joints.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::Rig;
use super::bisect::bisect;
use super::orientation::Orientation;
use super::rotation::{about, angle_between, arc, atan2, ramp, sin_cos, unit, unit_or, unscaled_arc};
use crate::portable;

/// The sine of the bend below which a limb counts as straight, and its pose does not tell how it folds.
const STRAIGHT: f32 = 0.1;
/// The steps of each search for a sheared limb's bend. So many halvings exhaust a float.
const SEARCH_STEPS: usize = 24;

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
        let before = (weight < 1.0).then(|| joints.map(|joint| rig.local(joint)));
        let orientation = match self.rotation {
            EndRotation::WithLimb => None,
            EndRotation::AsAnimated => Some(Orientation::of(rig, joints[2], Orientation::LEVEL)),
            EndRotation::AsTarget => Some(Orientation::from_rotation(turn)),
        };
        self.limb.reach(rig, at, pole);
        if let Some(orientation) = orientation {
            orientation.apply(rig, joints[2]);
        }
        if let Some(before) = &before {
            joints.iter().zip(before).for_each(|(&joint, &before)| rig.weigh(joint, before, weight));
        }
    }
}

/// A limb as it is animated, in the space in which it is solved.
struct Bones {
    root: Vec3A,
    upper: Vec3A,
    lower: Vec3A,
    /// The lengths and the directions of those two.
    lengths: [f32; 2],
    along: Vec3A,
    onward: Vec3A,
    /// The axis that the middle joint bends about.
    hinge: Vec3A,
}

impl Limb {
    pub(super) fn reach(&self, rig: &mut Rig<'_>, target: Vec3, pole: Option<Vec3>) {
        let (target, pole) = (Vec3A::from(target), pole.map(Vec3A::from));
        let [root, middle, end] = self.joints;
        // Reading the end first works out the whole limb in one pass.
        let frames = [rig.model(end), rig.model(middle), rig.model(root)];
        if rig.is_sheared(middle) {
            return self.reach_sheared(rig, target, pole);
        }
        let Some(bones) = self.bones(frames) else { return };
        let (sin, cos) = self.half_bend(bones.lengths, target.distance(bones.root));
        let home = rig.parent_model(root).transform_vector3a(self.home.into());
        let bend = Quat::from_vec4((bones.hinge * sin).extend(cos));
        let fold = rig.in_parent_frame(middle, bend * unscaled_arc(bones.onward, bones.along));
        let straight = bones.along * bones.lengths[1];
        let lower =
            straight * (cos * cos - sin * sin) + portable::cross(bones.hinge, straight) * (2.0 * sin * cos);
        let swing = rig.in_parent_frame(root, bones.swing(lower, home, target, pole));
        rig.turn_locally(middle, fold);
        rig.turn_locally(root, swing);
    }

    /// The sine and cosine of half the turn away from straight at which bones of lengths `a` and `b` span `distance`,
    /// as far as the limb can fold. This is the law of cosines in its half-angle form, which is accurate at both ends of the range.
    #[inline]
    fn half_bend(&self, [a, b]: [f32; 2], distance: f32) -> (f32, f32) {
        let (longest, shortest) = (a + b, (a - b).abs());
        let distance = distance.min(longest).max(shortest);
        let (slack, open) =
            ((longest - distance) * (longest + distance), (distance - shortest) * (distance + shortest));
        let [sin, cos] = [slack, open].map(|part| (part.max(0.0) / (slack + open)).sqrt());
        // A cosine is never more than what its angle lacks of a quarter turn, so most bends need no angle at all.
        if cos >= (PI - self.max_bend) / 2.0 {
            return (sin, cos);
        }
        sin_cos(atan2(slack.max(0.0).sqrt(), open.max(0.0).sqrt()).min(self.max_bend / 2.0))
    }

    /// Works in the frame of the root's parent, where the limb keeps its shape as it swings.
    fn reach_sheared(&self, rig: &mut Rig<'_>, target: Vec3A, pole: Option<Vec3A>) {
        let [root, middle, end] = self.joints;
        let inward = portable::inverse_affine(rig.parent_model(root));
        let Some(bones) = self.bones([end, middle, root].map(|joint| inward * rig.model(joint))) else {
            return;
        };
        let (target, pole) = (inward.transform_point3a(target), pole.map(|it| inward.transform_point3a(it)));

        // The lower bone has a fixed length only in its own parent's frame.
        let to_elbow = portable::inverse((inward * rig.parent_model(middle)).matrix3);
        let length = (to_elbow * bones.lower).length();
        let lower_at = |bend: f32| {
            let direction = portable::rotate(about(bones.hinge, bend), bones.along);
            direction * (length / (to_elbow * direction).length())
        };
        let span_at = |bend: f32| (bones.upper + lower_at(bend)).length();
        let lower = lower_at(search_bend(span_at, target.distance(bones.root), self.max_bend));

        let directions = [bones.onward, bones.along, lower].map(|it| (to_elbow * it).try_normalize());
        let [Some(animated), Some(straight), Some(bent)] = directions else { return };
        rig.turn_locally(middle, arc(straight, bent) * arc(animated, straight));
        rig.turn_locally(root, bones.swing(lower, self.home.into(), target, pole));
    }

    /// It takes the joints' transforms from the end up. `None` if a bone has no length.
    #[inline(always)]
    fn bones(&self, [end, middle, first]: [Affine3A; 3]) -> Option<Bones> {
        let (root, middle, end) = (first.translation, middle.translation, end.translation);
        let (upper, lower) = (middle - root, end - middle);
        let lengths = [upper.length(), lower.length()];
        if !(lengths[0].is_normal() && lengths[1].is_normal()) {
            return None;
        }
        let (along, onward) = (upper * lengths[0].recip(), lower * lengths[1].recip());
        let hinge = hinge(upper, lower, lengths[0] * lengths[1], first.transform_vector3a(self.folds.into()));
        Some(Bones { root, upper, lower, lengths, along, onward, hinge })
    }
}

impl Bones {
    /// The turn of the root that points the limb at `target`, once its lower bone is `lower`. It is not of unit length.
    #[inline(always)]
    fn swing(&self, lower: Vec3A, home: Vec3A, target: Vec3A, pole: Option<Vec3A>) -> Quat {
        let (span, to) = (self.upper + lower, target - self.root);
        let reach = span.normalize_or(portable::cross(self.hinge, self.along));
        let home = unit_or(home, reach);
        let aim = to.normalize_or(home);
        let mut swing = unscaled_arc(home, aim) * unscaled_arc(reach, home);
        if let Some(pole) = pole {
            swing = unit(swing);
            swing = twist_towards(
                pole - self.root,
                aim,
                portable::rotate(swing, portable::cross(reach, self.hinge)),
            ) * swing;
        }
        // A target nearer than the folded limb's end is out of reach, and its direction is unsteady.
        let nearest = span.length().max(5e-4 * (self.lengths[0] + self.lengths[1]));
        let share = ramp(to.length(), 0.0, nearest);
        if share == 1.0 { swing } else { unit(Quat::IDENTITY * (1.0 - share) + unit(swing) * share) }
    }
}

/// The axis that the middle joint bends about: the animated one, unless the limb is about straight or a
/// little overstretched. `area` is the product of the bones' lengths.
#[inline(always)]
fn hinge(upper: Vec3A, lower: Vec3A, area: f32, folds: Vec3A) -> Vec3A {
    let usual = portable::cross(upper, folds)
        .try_normalize()
        .unwrap_or_else(|| upper.normalize_or_zero().any_orthonormal_vector());
    let across = portable::cross(upper, lower);
    if across.dot(usual) >= STRAIGHT * area {
        return across.normalize_or(usual);
    }
    let animated = across / area;
    let doubt = (STRAIGHT - animated.dot(usual)).max(0.0) * (1.0 - ramp(animated.length(), 0.3, 0.6));
    (animated + usual * 2.0 * doubt).normalize_or(usual)
}

/// The bend, up to `most`, at which a limb spans `distance` or comes nearest to that.
fn search_bend(span_at: impl Fn(f32) -> f32, distance: f32, most: f32) -> f32 {
    // A sheared limb can be longest when it is a little bent. From there on it only shortens.
    let (mut low, mut high) = (0.0, most);
    for _ in 0..SEARCH_STEPS {
        let third = (high - low) / 3.0;
        if span_at(low + third) < span_at(high - third) {
            low += third;
        } else {
            high -= third;
        }
    }
    bisect(low..most, SEARCH_STEPS, |bend| span_at(bend) > distance)
}

/// The turn about `aim` that takes the elbow from pointing along `elbow` to the pole's side. A pole in line
/// with the limb has no side, so it loses its say as it comes close to that.
fn twist_towards(pole: Vec3A, aim: Vec3A, elbow: Vec3A) -> Quat {
    let side = pole.normalize_or_zero().reject_from_normalized(aim);
    let wanted = elbow.lerp(side.normalize_or(elbow), ramp(side.length(), 0.0, 0.2));
    about(aim, angle_between(elbow, wanted).copysign(portable::cross(elbow, wanted).dot(aim)))
}
