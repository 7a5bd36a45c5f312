//! Turns a chain of joints so that the last one looks at a point.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3, Vec3A, Vec4Swizzles};

use super::Rig;
use super::chain::Chain;
use super::orientation::Orientation;
use super::rotation::{atan2, ramp, sin_cos, sines_and_cosines};
use crate::portable;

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
        let left = portable::cross(head.transform_vector3a(self.up.into()), ahead).normalize_or(Vec3A::X);
        let gaze = Gaze { left, up: portable::cross(forward, left), forward };
        let eye = head.transform_vector3(self.eye);
        let turn = self.turn_towards(&gaze, target - Vec3::from(head.translation) - eye);

        // The spine moves the head, which then makes up the difference.
        if let Some(mut chain) =
            Chain::new(rig, self.spine.iter().map(|&(joint, _)| joint).chain([self.head]))
        {
            for (joint, share) in self.shares() {
                chain.push(joint, gaze.turned(turn * (weight * share)));
            }
            let from_head = target - Vec3::from(chain.position(self.head));
            let turn = self.aim_eye(&gaze, from_head, turn, |turn| portable::rotate(turn, eye));
            chain.push(self.head, gaze.turned(turn * weight));
            return chain.apply();
        }

        let animated = Orientation::of(rig, self.head, [gaze.forward.into(), gaze.up.into()]);
        let mut below = Quat::IDENTITY;
        for (joint, share) in self.shares() {
            let here = gaze.turned(turn * (weight * share));
            rig.turn(joint, here * below.conjugate());
            below = here;
        }
        let turn = self.aim_eye(&gaze, target - rig.position(self.head), turn, |turn| {
            if !rig.is_sheared(self.head) {
                return portable::rotate(turn, eye);
            }
            animated.turned(turn).apply(rig, self.head);
            rig.model(self.head).transform_vector3(self.eye)
        });
        animated.turned(gaze.turned(turn * weight)).apply(rig, self.head);
    }

    /// Each joint of the spine, with its share of the turn and those of the joints below it.
    fn shares(&self) -> impl Iterator<Item = (u16, f32)> {
        self.spine.iter().scan(0.0, |sum, &(joint, share)| {
            *sum += share;
            Some((joint, *sum))
        })
    }

    /// Refines the head's turn for a target at `from_head`. `eye` gives where a turn puts the eye, from the head.
    #[inline(always)]
    fn aim_eye(
        &self,
        gaze: &Gaze,
        from_head: Vec3,
        mut turn: Vec2,
        mut eye: impl FnMut(Quat) -> Vec3,
    ) -> Vec2 {
        let has_eye = self.eye != Vec3::ZERO;
        for _ in 0..if has_eye { EYE_ROUNDS } else { 1 } {
            let eye = if has_eye { eye(gaze.turned(turn)) } else { Vec3::ZERO };
            turn = self.turn_towards(gaze, from_head - eye);
        }
        turn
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
