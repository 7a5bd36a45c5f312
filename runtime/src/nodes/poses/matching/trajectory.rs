//! The path that the game's wish predicts: critically damped springs on the velocity and on the facing.
//!
//! They run in the world, so they do not depend on what the takes make of the wish. The path always starts at the
//! character, which therefore never has to catch up.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use limber_format::program::MatchingDef;
use limber_pose::matching::{Features, PATH_TIMES};

use crate::clip::yaw::{bearing, shorter, turned};
use crate::state::state;

/// A spring's rate times the seconds in which it makes nine tenths of a change: `(1 + x) exp(-x) = 0.1`.
const NINE_TENTHS: f32 = 3.889_72;
const QUICKEST_RESPONSE: f32 = 1e-3;
/// A wish for less than this many leg lengths a second has no direction to face.
const AIMLESS: f32 = 0.05;
/// The radians by which the takes may turn a character that has no direction to face.
const FREE_DRIFT: f32 = 0.35;
/// No wish counts for more, in leg lengths a second.
const FASTEST_WISH: f32 = 1000.0;

/// How the character stands in the world.
#[derive(Clone, Copy)]
pub(crate) struct Heading {
    pub yaw: f32,
    scale: f32,
}

impl Heading {
    pub fn of(world: &Affine3A) -> Self {
        let ahead = Vec3::from(world.matrix3.z_axis);
        Self {
            yaw: bearing(ahead.xz()),
            scale: Some(ahead.length()).filter(|it| it.is_normal()).unwrap_or(1.0),
        }
    }
}

/// What the game asks for, along the world's axes and in the character's metres.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    pub velocity: Vec2,
    /// The yaw that the character is to have, if any.
    pub yaw: Option<f32>,
}

impl Wish {
    pub fn new(def: &MatchingDef, heading: Heading, velocity: Vec3, facing: Vec3) -> Self {
        let most = Vec2::splat(FASTEST_WISH * def.leg_length);
        let velocity = (velocity.xz() / heading.scale).clamp(-most, most);
        let travel = (velocity.length() > AIMLESS * def.leg_length).then_some(velocity);
        let way = Some(facing.xz()).filter(|&facing| facing != Vec2::ZERO).or(travel);
        Self { velocity, yaw: way.map(|way| bearing(way) - def.rest_facing) }
    }
}

state! {
    pub(crate) struct Trajectory {
        velocity: [f32; 2],
        acceleration: [f32; 2],
        yaw: f32,
        yaw_rate: f32,
        /// Where the two springs are heading.
        wanted_velocity: [f32; 2],
        wanted_yaw: f32,
        /// How far the takes have turned the character since it last had a way to face.
        drift: f32,
    }
}

/// A critically damped spring, some seconds on.
#[derive(Clone, Copy)]
struct Spring {
    rate: f32,
    seconds: f32,
    decay: f32,
}

impl Spring {
    fn new(response: f32, seconds: f32) -> Self {
        let rate = NINE_TENTHS / response.max(QUICKEST_RESPONSE);
        Self { rate, seconds, decay: libm::expf(-rate * seconds) }
    }

    /// The gap to its goal and the speed that it has by then.
    fn moved(self, gap: f32, speed: f32) -> (f32, f32) {
        let lasting = self.seconds * self.decay;
        let growth = speed + gap * self.rate;
        (gap * self.decay + growth * lasting, speed * self.decay - growth * self.rate * lasting)
    }

    /// The integral of that gap.
    fn swept(self, gap: f32, speed: f32) -> f32 {
        let (gap_then, speed_then) = self.moved(gap, speed);
        (speed - speed_then) / (self.rate * self.rate) + 2.0 * (gap - gap_then) / self.rate
    }
}

impl Trajectory {
    /// For a character that moves at `velocity`, along the world's axes.
    pub(super) fn new(heading: Heading, velocity: Vec2) -> Self {
        Self { velocity: velocity.into(), yaw: heading.yaw, ..Self::default() }
    }

    /// Moves the springs on towards a wish.
    pub(super) fn follow(&mut self, wish: Wish, heading: Heading, response: f32, dt: f32) {
        let spring = Spring::new(response, dt);
        let (mut velocity, mut acceleration) = (self.velocity, self.acceleration);
        for axis in 0..2 {
            let (gap, speed) = spring.moved(velocity[axis] - wish.velocity[axis], acceleration[axis]);
            velocity[axis] = wish.velocity[axis] + gap;
            acceleration[axis] = speed;
        }
        // Without a way to face, the takes may turn the character a little. The game may turn it as it likes.
        let drift = if wish.yaw.is_some() { 0.0 } else { self.drift };
        let wanted_yaw = wish.yaw.unwrap_or(heading.yaw - (drift - drift.clamp(-FREE_DRIFT, FREE_DRIFT)));
        let (gap, yaw_rate) = match wish.yaw {
            Some(_) => spring.moved(shorter(self.yaw - wanted_yaw), self.yaw_rate),
            None => (0.0, 0.0),
        };
        let wanted_velocity = wish.velocity.into();
        *self = Self {
            velocity,
            acceleration,
            yaw: wanted_yaw + gap,
            yaw_rate,
            wanted_velocity,
            wanted_yaw,
            drift,
        };
    }

    /// Notes the turn of an update's root motion.
    pub(super) fn turn(&mut self, yaw: f32) {
        self.drift = Some(shorter(self.drift + yaw)).filter(|it| it.abs() <= TAU).unwrap_or(0.0);
    }

    /// The velocity that the character should have now, in its own space.
    pub fn velocity(&self, heading: Heading) -> Vec2 {
        turned(self.velocity.into(), -heading.yaw)
    }

    /// How far that is from the wish.
    pub(super) fn change(&self) -> f32 {
        Vec2::from(self.velocity).distance(self.wanted_velocity.into())
    }

    /// Where it should be after some seconds and how far it should have turned, in its own space.
    pub fn ahead(&self, heading: Heading, response: f32, seconds: f32) -> (Vec2, f32) {
        let spring = Spring::new(response, seconds);
        let Self { velocity, acceleration, wanted_velocity: wanted, .. } = *self;
        let place = [0, 1].map(|axis| {
            wanted[axis] * seconds + spring.swept(velocity[axis] - wanted[axis], acceleration[axis])
        });
        let (gap, _) = spring.moved(self.yaw - self.wanted_yaw, self.yaw_rate);
        (turned(place.into(), -heading.yaw), shorter(self.wanted_yaw + gap - heading.yaw))
    }

    /// A frame's features, with this path in place of its own.
    pub(super) fn wanted(&self, def: &MatchingDef, heading: Heading, pose: Features) -> Features {
        let ahead = PATH_TIMES.map(|seconds| self.ahead(heading, def.response, seconds));
        let facings = ahead.map(|(_, yaw)| libm::sincosf(yaw).into());
        Features {
            path: ahead.map(|(place, _)| Features::path_point(place, def.leg_length)),
            facings,
            ..pose
        }
    }

    /// Whether it is heading for another velocity than `before` was, by more than so much, or for another facing.
    pub(super) fn has_changed(&self, before: &Self, speed: f32, radians: f32) -> bool {
        Vec2::from(self.wanted_velocity).distance(before.wanted_velocity.into()) > speed
            || shorter(self.wanted_yaw - before.wanted_yaw).abs() > radians
    }

    pub(super) fn is_finite(&self) -> bool {
        let Self { velocity, acceleration, yaw, yaw_rate, wanted_velocity, wanted_yaw, drift } = *self;
        let numbers = [velocity, acceleration, wanted_velocity, [yaw, yaw_rate], [wanted_yaw, drift]];
        numbers.as_flattened().iter().all(|number| number.abs() < 1e18)
    }
}
