//! Turns a chain of joints so that the last one looks at a point.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::Rig;
use super::chain::Chain;
use super::orientation::Orientation;
use super::rotation::{atan2, ramp, sin_cos, sines_and_cosines, unit_or};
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

/// A way to look, as seen along the animated gaze: X to its left, Y up and Z ahead. Any length will do.
#[derive(Clone, Copy)]
struct Aim(Vec3);

impl Aim {
    /// Its yaw and its pitch, twice over. Spare lanes would hold stray bits, which are slow where they read as subnormal.
    #[inline(always)]
    fn angles(self) -> Vec4 {
        let (yaw, pitch) = (atan2(self.0.x, self.0.z), atan2(self.0.y, self.0.xz().length()));
        Vec4::new(yaw, pitch, yaw, pitch)
    }
}

impl Gaze {
    /// Yaw and then pitch, which keeps the head from rolling. It takes the sines of half of each, and then the cosines.
    #[inline(always)]
    fn turn(&self, halves: Vec4) -> Quat {
        // This is the product of the two turns, written out for axes at right angles.
        let shares = halves.xzxz() * halves.wyyw();
        let axis = self.up * shares.x - self.left * shares.y + self.forward * shares.z;
        Quat::from_vec4(axis.extend(shares.w))
    }

    #[inline(always)]
    fn turned(&self, angles: Vec4) -> Quat {
        self.turn(sines_and_cosines(angles * 0.5))
    }

    /// A share of the turn to `aim`.
    #[inline(always)]
    fn towards(&self, aim: Aim, share: f32) -> Quat {
        let Aim(to) = aim;
        if share < 1.0 || to.z <= 0.0 {
            return self.turned(aim.angles() * share);
        }
        // Half of an angle lies along the sum of its two sides, so the whole turn needs no trigonometry.
        let level = to.xz().length();
        let halves = Vec4::new(to.x, to.y, level + to.z, to.length() + level);
        let squares = halves * halves;
        self.turn(halves / (squares + squares.zwxy()).sqrt())
    }
}

impl LookAt {
    /// `target` is in the character's space, and `weight` is from 0 to 1.
    pub fn solve(&self, rig: &mut Rig<'_>, target: Vec3, weight: f32) {
        let head = rig.model(self.head);
        let ahead = head.transform_vector3a(self.forward.into());
        let forward = unit_or(ahead, Vec3A::Z);
        let left = unit_or(portable::cross(head.transform_vector3a(self.up.into()), ahead), Vec3A::X);
        let gaze = Gaze { left, up: portable::cross(forward, left), forward };
        let eye = head.transform_vector3(self.eye);
        let aim = self.aim_at(&gaze, target - Vec3::from(head.translation) - eye);
        let angles = aim.angles();

        // The spine moves the head, which then makes up the difference.
        if let Some(mut chain) =
            Chain::new(rig, self.spine.iter().map(|&(joint, _)| joint).chain([self.head]))
        {
            for (joint, share) in self.shares() {
                chain.push(joint, gaze.turned(angles * (weight * share)));
            }
            let from_head = target - Vec3::from(chain.position(self.head));
            let aim = self.aim_eye(&gaze, from_head, aim, |turn| portable::rotate(turn, eye));
            chain.push(self.head, gaze.towards(aim, weight));
            return chain.apply();
        }

        let animated = Orientation::of(rig, self.head, [gaze.forward.into(), gaze.up.into()]);
        let mut below = Quat::IDENTITY;
        for (joint, share) in self.shares() {
            let here = gaze.turned(angles * (weight * share));
            rig.turn(joint, here * below.conjugate());
            below = here;
        }
        let aim = self.aim_eye(&gaze, target - rig.position(self.head), aim, |turn| {
            if !rig.is_sheared(self.head) {
                return portable::rotate(turn, eye);
            }
            animated.turned(turn).apply(rig, self.head);
            rig.model(self.head).transform_vector3(self.eye)
        });
        animated.turned(gaze.towards(aim, weight)).apply(rig, self.head);
    }

    /// Each joint of the spine, with its share of the turn and those of the joints below it.
    fn shares(&self) -> impl Iterator<Item = (u16, f32)> {
        self.spine.iter().scan(0.0, |sum, &(joint, share)| {
            *sum += share;
            Some((joint, *sum))
        })
    }

    /// Refines the head's aim for a target at `from_head`. `eye` gives where a turn puts the eye, from the head.
    #[inline(always)]
    fn aim_eye(&self, gaze: &Gaze, from_head: Vec3, mut aim: Aim, mut eye: impl FnMut(Quat) -> Vec3) -> Aim {
        let has_eye = self.eye != Vec3::ZERO;
        for _ in 0..if has_eye { EYE_ROUNDS } else { 1 } {
            let eye = if has_eye { eye(gaze.towards(aim, 1.0)) } else { Vec3::ZERO };
            aim = self.aim_at(gaze, from_head - eye);
        }
        aim
    }

    /// The way to look for a target at `to` from the eye.
    ///
    /// The limits are an oval around the gaze. Beyond it the turn holds, and then fades to nothing straight
    /// behind, where it would otherwise jump from one side to the other.
    #[inline(always)]
    fn aim_at(&self, gaze: &Gaze, to: Vec3) -> Aim {
        let to = Vec3A::from(to);
        let across = Vec2::new(to.dot(gaze.left), to.dot(gaze.up));
        let ahead = to.dot(gaze.forward);
        let vertical = if across.y > 0.0 { self.upwards } else { self.downwards };
        let oval = Vec2::new(self.sideways, vertical).max(Vec2::splat(1e-4));
        // An angle is less than its tangent, so most targets are seen to be within the limits without one.
        if ahead > self.near && (across / oval).length_squared() < ahead * ahead {
            return Aim(across.extend(ahead));
        }
        let Some(way) = across.try_normalize() else { return Aim(Vec3::Z) };
        let angle = atan2(across.length(), ahead);
        let limit = (way / oval).length_recip();
        if angle <= limit && to.length() >= self.near {
            return Aim(across.extend(ahead));
        }
        let behind = ramp(angle, limit + (PI - limit) / 3.0, PI);
        let (sin, cos) = sin_cos(angle.min(limit) * (1.0 - behind) * ramp(to.length(), 0.0, self.near));
        Aim((way * sin).extend(cos))
    }
}
