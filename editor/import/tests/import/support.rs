//! Small models, and ways to look at compressed clips.

use glam::{Affine3A, Mat4, Quat, Vec3};
use limber_import::{CompressSettings, CompressedClip, Model, RootSettings, SourceClip, Track};
use limber_pose::{Backend, Pose, Skeleton, Transform};

/// The error that compression promises for a skeleton of up to 2 m.
pub const LIMIT: f32 = 0.0005;

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform { translation: Vec3::new(x, y, z), ..Transform::IDENTITY }
}

/// A model with one clip.
pub fn model(joints: &[(&str, Option<usize>, Transform)], tracks: Vec<Track>) -> Model {
    let skeleton = Skeleton::new(joints.iter().copied()).unwrap();
    Model::new(skeleton, vec![SourceClip::new("clip", tracks).unwrap()]).unwrap()
}

/// The joint that a whole clip's root motion is taken from by default.
pub fn root_joint(model: &Model, clip: usize) -> Option<usize> {
    let travel = model.travel(clip, [0.0, model.clips.get(clip)?.duration], false)?;
    travel.goes.then_some(travel.joint)
}

pub fn rooted_at(joint: usize) -> CompressSettings {
    CompressSettings {
        root: Some(RootSettings { joint, height: false, yaw: true, steady: false }),
        ..CompressSettings::default()
    }
}

pub fn pose_at(compressed: &CompressedClip, time: f32) -> Pose {
    let mut pose = Pose::default();
    compressed.keys.sample(Backend::best(), time, &mut pose);
    pose.normalize(Backend::best());
    pose
}

/// Each joint's matrix after the character has been moved by its root motion.
pub fn world_matrices(model: &Model, compressed: &CompressedClip, time: f32) -> Vec<Mat4> {
    let mut matrices = vec![Mat4::IDENTITY; model.skeleton.len()];
    pose_at(compressed, time).model_matrices(&model.skeleton, &mut matrices);
    let (position, yaw) = compressed.root.at(time / compressed.keys.duration());
    let character = Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), position);
    matrices.into_iter().map(|matrix| character * matrix).collect()
}

pub fn world_position(model: &Model, compressed: &CompressedClip, joint: &str, time: f32) -> Vec3 {
    world_matrices(model, compressed, time)[model.skeleton.find(joint).unwrap()].w_axis.truncate()
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    for part in parts {
        assert!(message.contains(part), "`{part}` is missing from: {message}");
    }
}
