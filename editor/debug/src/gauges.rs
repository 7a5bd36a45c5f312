//! Gauges of how a character looks in motion. They watch joints in the world, and know nothing of what moves them.

use glam::{Affine3A, Mat4, Vec3, Vec3Swizzles};
use limber_import::{BodyMap, LimbPart, Side};
use limber_runtime::{Pose, Skeleton};

/// Follows a character's joints over its last three frames.
#[derive(Clone, Debug)]
pub struct Gauges {
    /// The joint that each foot stands on.
    feet: Vec<usize>,
    matrices: Vec<Mat4>,
    /// The latest first, each with the seconds since the one before.
    frames: [(Vec<Vec3>, f32); 3],
}

impl Gauges {
    /// For a body that has not been seen yet.
    pub fn new(body: &BodyMap) -> Self {
        let foot = |side: Side| {
            [LimbPart::Toes, LimbPart::Foot].into_iter().find_map(|part| body.joint(side.part(part)))
        };
        Self {
            feet: Side::BOTH.into_iter().filter_map(foot).collect(),
            matrices: vec![Mat4::IDENTITY; body.skeleton.len()],
            frames: Default::default(),
        }
    }

    /// Adds a frame that comes `dt` seconds after the last.
    pub fn watch(&mut self, skeleton: &Skeleton, pose: &Pose, world: Affine3A, dt: f32) {
        pose.model_matrices(skeleton, &mut self.matrices);
        self.frames.rotate_right(1);
        let (joints, seconds) = &mut self.frames[0];
        joints.clear();
        joints.extend(self.matrices.iter().map(|matrix| world.transform_point3(matrix.w_axis.truncate())));
        *seconds = dt;
    }

    fn velocity(&self, joint: usize, frames_ago: usize) -> Option<Vec3> {
        let ((now, dt), (before, _)) = (&self.frames[frames_ago], &self.frames[frames_ago + 1]);
        Some((*now.get(joint)? - *before.get(joint)?) / *dt)
    }

    /// How fast each foot has moved over the ground, in metres a second. It takes two frames.
    pub fn foot_speeds(&self) -> impl Iterator<Item = f32> {
        self.feet.iter().filter_map(|&foot| Some(self.velocity(foot, 0)?.xz().length()))
    }

    /// That of the slower foot.
    pub fn slide(&self) -> Option<f32> {
        self.foot_speeds().reduce(f32::min)
    }

    /// The joint with the greatest acceleration, and that in metres a second squared. It takes three frames.
    pub fn pop(&self) -> Option<(usize, f32)> {
        let seconds = self.frames[0].1.midpoint(self.frames[1].1);
        let acceleration =
            |joint| Some((joint, self.velocity(joint, 0)?.distance(self.velocity(joint, 1)?) / seconds));
        (0..self.matrices.len()).filter_map(acceleration).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
