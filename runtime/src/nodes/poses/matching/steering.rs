//! Bending a take's root motion onto the wanted path, within limits.
//!
//! The rate of play does what it can, since it slides no foot. Turning and slipping do the rest. Each is smoothed, so
//! the sway of a step stays, and no switch of takes jerks it.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use limber_format::program::MatchingDef;

use crate::clip::RootMotion;
use crate::clip::yaw::shorter;
use crate::state::state;

/// The seconds ahead at which a take's path is compared with the wanted one.
pub(super) const LOOK_AHEAD: f32 = 1.0 / 3.0;
/// The seconds in which a correction makes 63% of a change.
const SMOOTHING: f32 = 0.12;
/// At rest, it takes this share of those.
const QUICKEST: f32 = 0.3;
/// A take that misses more than this share of the wanted way tries the node's patience, which lasts so many seconds.
const TOLERATED: f32 = 0.25;
const PATIENCE: f32 = 0.4;
/// The limit on slipping counts no speed as less than this many leg lengths a second, so that a sway can be held still.
const LEAST_SLIPPING: f32 = 0.6;
/// Below this many leg lengths a second a character hardly moves, and is steered less and less.
const SLOW: f32 = 0.4;

state! {
    pub(super) struct Steering {
        /// What is added to the rate of play, to the radians a second, and to the velocity along x and z.
        haste: f32,
        turn: f32,
        slip: [f32; 2],
        /// From 0 to 1: for how long the takes have been failing the wish.
        impatience: f32,
    }
}

fn smoothing(dt: f32) -> f32 {
    dt / (dt + SMOOTHING)
}

impl Steering {
    pub fn rate(self) -> f32 {
        1.0 + self.haste
    }

    /// From 0, while the takes follow the wish or are about to, to 1 when obeying matters more than looks.
    pub fn urgency(self) -> f32 {
        (2.0 * self.impatience - 1.0).max(0.0)
    }

    /// Takes aim, given where the take and the wish would each have the character after [`LOOK_AHEAD`].
    pub fn aim(&mut self, def: &MatchingDef, played: RootMotion, (place, yaw): (Vec2, f32), dt: f32) {
        let (limits, way) = (def.steering, played.translation.xz().length());
        let slow = (SLOW * def.leg_length * LOOK_AHEAD).max(f32::MIN_POSITIVE);
        let moves = (way / slow).min(1.0);
        let rate = (place.length() / way.max(f32::MIN_POSITIVE)).clamp(limits.slowest, limits.fastest);
        self.haste += ((rate - 1.0) * moves - self.haste) * smoothing(dt);

        let missed = place.distance(played.translation.xz() * rate) / (place.length() + slow);
        let growth = (missed / TOLERATED - 1.0).min(1.0);
        self.impatience = (self.impatience + growth * dt / PATIENCE).clamp(0.0, 1.0);

        // A take that turns on the spot hides more turning as well as one that walks.
        let most = limits.turn * (moves + played.yaw.abs() / (SLOW * LOOK_AHEAD) + self.urgency()).min(1.0);
        let turn = shorter(yaw - played.yaw * self.rate()) / LOOK_AHEAD;
        self.turn += (turn.clamp(-most, most) - self.turn) * smoothing(dt);
    }

    /// An update's root motion, bent towards the velocity that the character should have, which is yet to change by
    /// so many metres a second.
    pub fn bend(
        &mut self,
        def: &MatchingDef,
        motion: RootMotion,
        (wanted, change): (Vec2, f32),
        dt: f32,
    ) -> RootMotion {
        let velocity = motion.translation.xz() / dt;
        // Starts, stops and pivots have their own timing, and their planted feet would be dragged furthest.
        let slow = SLOW * def.leg_length;
        let most = def.steering.slip * velocity.length().max(LEAST_SLIPPING * def.leg_length) * slow
            / (slow + change);
        let (before, goal) = (Vec2::from(self.slip), (wanted - velocity).clamp_length_max(most));
        // At rest there is no sway of steps to keep.
        let quickening = QUICKEST.lerp(1.0, ((wanted.length() + change) / slow).min(1.0));
        let slip = Some(before.lerp(goal, smoothing(dt / quickening)))
            .filter(|it| it.is_finite())
            .unwrap_or_default();
        self.slip = slip.into();
        RootMotion::new(motion.translation + Vec3::new(slip.x, 0.0, slip.y) * dt, motion.yaw + self.turn * dt)
    }

    pub fn is_sound(self) -> bool {
        (-1.0..=100.0).contains(&{ self.haste })
            && (0.0..=1.0).contains(&{ self.impatience })
            && self.turn.abs() <= 1e9
            && Vec2::from(self.slip).is_finite()
    }
}
