//! The pose path: skeletons, clips, blending and matrices.

mod back_ends;
mod blending;
mod clips;
mod held;
mod matching;
mod matrices;
mod portable;
mod rig;
mod root_track;
mod shared_rows;
mod stored;
mod uneven_scale;

use limber_pose::ClipKeys;
use limber_pose::glam::{Quat, Vec3};
use limber_pose::{Backend, Pose, Skeleton, Transform};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Sizes on both sides of each register's and block's edge.
const JOINT_COUNTS: [usize; 9] = [0, 1, 3, 4, 5, 8, 9, 16, 67];

struct Random(Xoshiro256PlusPlus);

impl Random {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0.random_range(low..high)
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit)
    }

    fn vector(&mut self, low: f32, high: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.between(low, high)))
    }

    fn transform(&mut self) -> Transform {
        let rotation = Quat::from_array([(); 4].map(|()| self.between(-1.0, 1.0))).normalize();
        Transform { translation: self.vector(-1.0, 1.0), rotation, scale: self.vector(0.8, 1.25) }
    }

    fn pose(&mut self, joints: usize) -> Pose {
        (0..joints).map(|_| self.transform()).collect()
    }

    /// A forest: any earlier joint, or none, may be a joint's parent.
    fn skeleton(&mut self, joints: usize) -> Skeleton {
        let joint =
            |joint: usize| (joint.to_string(), self.below(joint + 1).checked_sub(1), self.transform());
        Skeleton::new((0..joints).map(joint)).unwrap()
    }

    /// About a quarter of the weights are 0, and a quarter 1.
    fn mask(&mut self, joints: usize) -> Vec<f32> {
        (0..joints.next_multiple_of(8)).map(|_| self.between(-0.5, 1.5).clamp(0.0, 1.0)).collect()
    }
}

fn moved(x: f32) -> Transform {
    Transform { translation: Vec3::X * x, ..Transform::IDENTITY }
}

fn turned(axis: Vec3, degrees: f32) -> Transform {
    Transform { rotation: Quat::from_axis_angle(axis, degrees.to_radians()), ..Transform::IDENTITY }
}

fn single(transform: Transform) -> Pose {
    Pose::from_iter([transform])
}

fn sample(clip: &ClipKeys, time: f32) -> Pose {
    let mut pose = Pose::default();
    clip.sample(Backend::best(), time, &mut pose);
    pose.normalize(Backend::best());
    pose
}

#[track_caller]
fn assert_close(actual: Transform, expected: Transform, tolerance: f32) {
    let rotation = actual.rotation * actual.rotation.dot(expected.rotation).signum();
    assert!(
        actual.translation.abs_diff_eq(expected.translation, tolerance)
            && rotation.abs_diff_eq(expected.rotation, tolerance)
            && actual.scale.abs_diff_eq(expected.scale, tolerance),
        "{actual:?} is not within {tolerance} of {expected:?}"
    );
}
