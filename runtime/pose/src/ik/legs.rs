//! Moves feet over the ground, and lowers the hips as far as the legs need to reach them.

use glam::{Vec3, Vec3Swizzles};

use super::Rig;
use super::bisect::bisect;
use super::orientation::Orientation;
use super::rotation::about;
use super::two_bone::Limb;

/// A leg resists straightening past the first share of its length, and never gets to the second, where its knee would snap.
const SOFT: f32 = 0.93;
const STRAIGHTEST: f32 = 0.995;
/// The share of a foot's twist that its knee follows.
const KNEE_TWIST: f32 = 0.5;
/// So many halvings find a foot's place to well under a tenth of a millimetre.
const SEARCH_STEPS: usize = 16;

/// The legs that a body stands on.
#[derive(Clone, Debug)]
pub struct Legs {
    /// The joint that sinks to let them reach.
    pub hips: u16,
    /// Those past [`Legs::MAX`] are left as animated.
    pub legs: Vec<Leg>,
    /// How far the hips may sink.
    pub max_drop: f32,
}

/// One of [`Legs`].
#[derive(Clone, Debug)]
pub struct Leg {
    /// Hip, knee and ankle.
    pub limb: Limb,
    /// The point that the foot lands on, in the ankle's frame.
    pub heel: Vec3,
    /// The point that it pushes off from, in the ankle's frame.
    pub ball: Vec3,
    /// The axis that it rolls about, in the ankle's frame.
    pub across: Vec3,
    /// From the hips to the ball in the rest pose, along the character's axes.
    pub stance: Vec3,
}

/// How far a foot is from where it is animated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FootOffset {
    /// The ankle's move, in the character's space. It is level.
    pub shift: Vec3,
    /// The turn about +Y through the ankle, in radians.
    pub twist: f32,
}

impl FootOffset {
    pub(super) fn times(self, factor: f32) -> Self {
        Self { shift: self.shift * factor, twist: self.twist * factor }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self { shift: self.shift + other.shift, twist: self.twist + other.twist }
    }

    pub(super) fn is_finite(self) -> bool {
        self.shift.is_finite() && self.twist.is_finite()
    }
}

impl Legs {
    /// The most legs that are solved.
    pub const MAX: usize = 8;

    /// Stride warping: scales each foot's distance from where it stands at rest, along the level unit vector `travel`.
    pub fn warp_stride(&self, rig: &mut Rig<'_>, travel: Vec3, scale: f32) {
        let hips = rig.position(self.hips);
        let mut offsets = [FootOffset::default(); Self::MAX];
        for (leg, offset) in self.legs.iter().zip(&mut offsets) {
            let ball = rig.model(leg.limb.joints[2]).transform_point3(leg.ball);
            offset.shift = travel * (ball - hips - leg.stance).dot(travel) * (scale - 1.0);
        }
        self.move_feet(rig, &offsets);
    }

    /// Each foot keeps its height and its tilt.
    pub(super) fn move_feet(&self, rig: &mut Rig<'_>, offsets: &[FootOffset; Self::MAX]) {
        let is_moved = |offset: &FootOffset| *offset != FootOffset::default();
        if !offsets.iter().any(is_moved) || !offsets.iter().all(|offset| offset.is_finite()) {
            return;
        }
        let (mut targets, mut drop) = ([Vec3::ZERO; Self::MAX], 0.0f32);
        for ((leg, offset), target) in self.legs.iter().zip(offsets).zip(&mut targets) {
            let span = Span::of(rig, leg);
            *target = span.ankle + offset.shift;
            drop = drop.max(span.drop_for(offset.shift));
        }
        let drop = drop.min(self.max_drop);
        if drop > 0.0 {
            rig.shift(self.hips, Vec3::NEG_Y * drop);
        }
        for ((leg, offset), target) in self.legs.iter().zip(offsets).zip(targets) {
            if drop > 0.0 || is_moved(offset) {
                let [hip, _, ankle] = leg.limb.joints;
                let sole =
                    Orientation::of(rig, ankle, Orientation::LEVEL).turned(about(Vec3::Y, offset.twist));
                rig.turn(hip, about(Vec3::Y, offset.twist * KNEE_TWIST));
                leg.limb.reach(rig, target, None);
                sole.apply(rig, ankle);
            }
        }
    }
}

/// A leg as it is animated, in the character's space.
pub(super) struct Span {
    hip: Vec3,
    pub ankle: Vec3,
    length: f32,
}

impl Span {
    pub fn of(rig: &Rig<'_>, leg: &Leg) -> Self {
        let [hip, knee, ankle] = leg.limb.joints.map(|joint| rig.position(joint));
        Self { hip, ankle, length: hip.distance(knee) + knee.distance(ankle) }
    }

    /// How far the hips must sink for the ankle to move by `shift`.
    pub fn drop_for(&self, shift: Vec3) -> f32 {
        let Self { hip, ankle, length } = *self;
        let target = ankle + shift;
        if hip.distance(target) <= hip.distance(ankle) {
            return 0.0;
        }
        let reach = soft_reach(hip.distance(target), hip.distance(ankle), length);
        let highest = (reach * reach - (target - hip).xz().length_squared()).max(0.0).sqrt();
        hip.y - target.y - highest
    }

    /// The share of `shift` that the leg reaches with the hips at most `drop` lower.
    pub fn share_within(&self, shift: Vec3, drop: f32) -> f32 {
        if self.drop_for(shift) <= drop {
            return 1.0;
        }
        bisect(0.0..1.0, SEARCH_STEPS, |share| self.drop_for(shift * share) <= drop)
    }
}

/// How far a leg of this `length` extends when `wanted` is asked of it. It is free up to how it is `animated`.
fn soft_reach(wanted: f32, animated: f32, length: f32) -> f32 {
    let free = animated.max(SOFT * length);
    let room = STRAIGHTEST * length - free;
    if wanted <= free || room <= 0.0 {
        return wanted.min(free);
    }
    free + room * (1.0 - libm::expf((free - wanted) / room))
}
