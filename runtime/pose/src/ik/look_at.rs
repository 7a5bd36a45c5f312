//! Turns a chain of joints so that the last one looks at a point.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3, Vec3A, Vec4Swizzles};

use super::Rig;
use super::orientation::Orientation;
use super::rotation::{atan2, ramp, sin_cos, sines_and_cosines};

/// Turning the head moves the eye, and so changes where to turn. Each round leaves at most half the error.
const EYE_ROUNDS: usize = 8;

/// A look-at solver.
#[derive(Clone, Debug)]
pub struct LookAt {
    /// The joints that lead to the head, from the lowest, each with its share of the turn.
    pub spine: Vec<(u16, f32)>,
    /// The joint that looks.
    pub head: u16,
    /// The way that the face points, in the head's frame.
    pub forward: Vec3,
    /// The top of the head, in its frame.
    pub up: Vec3,
    /// Where it looks from, in the head's frame.
    pub eye: Vec3,
    /// How far it may turn sideways from the animated gaze, in radians: less than a half turn.
    pub sideways: f32,
    /// The same upwards: less than a quarter turn.
    pub upwards: f32,
    /// The same downwards.
    pub downwards: f32,
    /// The turn fades out for a target nearer to the eye than this.
    pub near: f32,
}

/// The animated gaze.
struct Gaze {
    left: Vec3A,
    up: Vec3A,
    forward: Vec3A,
}

impl Gaze {
    /// Yaw and then pitch, which keeps the head from rolling.
    #[inline(always)]
    fn turned(&self, by: Vec2) -> Quat {
        // This is the product of the two turns, written out for axes at right angles.
        let halves = sines_and_cosines(0.5 * by.x, 0.5 * by.y);
        let shares = halves.xzxz() * halves.wyyw();
        let axis = self.up * shares.x - self.left * shares.y + self.forward * shares.z;
        Quat::from_vec4(axis.extend(shares.w))
    }
}

impl LookAt {
    /// `target` is in the character's space, and `weight` is from 0 to 1.
    pub fn solve(&self, rig: &mut Rig<'_>, target: Vec3, weight: f32) {
        let head = rig.model(self.head);
        let ahead = head.transform_vector3a(self.forward.into());
        let forward = ahead.normalize_or(Vec3A::Z);
        let left = head.transform_vector3a(self.up.into()).cross(ahead).normalize_or(Vec3A::X);
        let gaze = Gaze { left, up: forward.cross(left), forward };
        let eye = head.transform_vector3(self.eye);
        let mut turn = self.turn_towards(&gaze, target - Vec3::from(head.translation) - eye);
        let is_rigid = self.is_rigid(rig);
        let animated =
            (!is_rigid).then(|| Orientation::of(rig, self.head, [gaze.forward.into(), gaze.up.into()]));
        let below = self.turn_spine(rig, &gaze, turn * weight, is_rigid);

        // The spine has moved the head, which makes up the difference.
        let from_head = target - rig.position(self.head);
        let sheared = animated.filter(|_| rig.is_sheared(self.head));
        for _ in 0..if self.eye == Vec3::ZERO { 1 } else { EYE_ROUNDS } {
            let eye = match sheared {
                _ if self.eye == Vec3::ZERO => Vec3::ZERO,
                Some(animated) => {
                    animated.turned(gaze.turned(turn)).apply(rig, self.head);
                    rig.model(self.head).transform_vector3(self.eye)
                }
                None => gaze.turned(turn) * eye,
            };
            turn = self.turn_towards(&gaze, from_head - eye);
        }
        match animated {
            Some(animated) => animated.turned(gaze.turned(turn * weight)).apply(rig, self.head),
            None => rig.turn(self.head, gaze.turned(turn * weight) * below.conjugate()),
        }
    }

    /// Whether turning a joint of the spine turns those after it, and the head, by just as much.
    fn is_rigid(&self, rig: &Rig<'_>) -> bool {
        let joints = || self.spine.iter().map(|&(joint, _)| joint).chain([self.head]);
        let carries_parent = |(lower, upper): (u16, u16)| {
            rig.skeleton.parent(upper.into()).is_some_and(|parent| rig.skeleton.holds(lower.into(), parent))
                && rig.skeleton.holds(lower.into(), upper.into())
        };
        joints().zip(joints().skip(1)).all(carries_parent) && !rig.is_sheared(self.head)
    }

    /// Gives each joint of the spine its share of the turn, and returns the turn of the last.
    fn turn_spine(&self, rig: &mut Rig<'_>, gaze: &Gaze, turn: Vec2, is_rigid: bool) -> Quat {
        let whole: f32 = self.spine.iter().map(|&(_, share)| share).sum();
        let last = gaze.turned(turn * whole);
        if is_rigid {
            // From the top down, each joint's parent is still as it was animated, so no joint waits for another.
            let (mut share, mut here) = (whole, last);
            for &(joint, own) in self.spine.iter().rev() {
                share -= own;
                let below = gaze.turned(turn * share);
                rig.turn(joint, below.conjugate() * here);
                here = below;
            }
        } else {
            let (mut share, mut below) = (0.0, Quat::IDENTITY);
            for &(joint, own) in &self.spine {
                share += own;
                let here = gaze.turned(turn * share);
                rig.turn(joint, here * below.conjugate());
                below = here;
            }
        }
        last
    }

    /// The yaw and the pitch for a target at `to` from the eye.
    ///
    /// The limits are an oval around the gaze. Beyond it the turn holds, and then fades to nothing straight
    /// behind, where it would otherwise jump from one side to the other.
    #[inline(always)]
    fn turn_towards(&self, gaze: &Gaze, to: Vec3) -> Vec2 {
        let to = Vec3A::from(to);
        let across = Vec2::new(to.dot(gaze.left), to.dot(gaze.up));
        let (ahead, level) = (to.dot(gaze.forward), Vec2::new(across.x, to.dot(gaze.forward)));
        let direct = || Vec2::new(atan2(level.x, level.y), atan2(across.y, level.length()));
        let vertical = if across.y > 0.0 { self.upwards } else { self.downwards };
        let oval = Vec2::new(self.sideways, vertical).max(Vec2::splat(1e-4));
        // An angle is less than its tangent, so most targets are seen to be within the limits without one.
        if ahead > self.near && (across / oval).length_squared() < ahead * ahead {
            return direct();
        }
        let Some(way) = across.try_normalize() else { return Vec2::ZERO };
        let angle = atan2(across.length(), ahead);
        let limit = (way / oval).length_recip();
        if angle <= limit && to.length() >= self.near {
            return direct();
        }
        let behind = ramp(angle, limit + (PI - limit) / 3.0, PI);
        let (sin, cos) = sin_cos(angle.min(limit) * (1.0 - behind) * ramp(to.length(), 0.0, self.near));
        let level = Vec2::new(way.x * sin, cos);
        Vec2::new(atan2(level.x, level.y), atan2(way.y * sin, level.length()))
    }
}
