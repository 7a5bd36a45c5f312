//! The fox of the `springs` sample. Its clips leave its tail, its ears and its cape alone.

mod body;
mod clips;
mod skeleton;

use glam::{Affine3A, Mat4, Quat};
use gltf::json::animation::Property;
use gltf::json::{Mesh, Node};
use limber_import::glb::{GlbFile, Tracks, index};

use self::skeleton::Skeleton;
use crate::glb::{STILL, material, primitive};

const KEYS_A_SECOND: f32 = 30.0;

/// The bytes of `fox.glb`.
pub fn glb() -> Vec<u8> {
    let (mut file, skeleton) = (GlbFile::new("limber-mannequin"), Skeleton::new());
    let joints = 0..skeleton.joints.len();
    file.root.nodes.extend(joints.clone().map(|joint| node(&skeleton, joint)));
    let tones = body::build(&skeleton);
    file.root.materials.extend(tones.iter().map(material));
    let inverse_bind = |joint: usize| (joint, Mat4::from_translation(-skeleton.joints[joint].position));
    let skin = Some(file.skin(joints.clone().map(inverse_bind), Some(0)));
    let at_rest = vec![Affine3A::IDENTITY; joints.len()];
    let primitives =
        (0..).zip(&tones).map(|(material, tone)| primitive(&mut file, &at_rest, tone, material)).collect();
    let name = Some("fox".to_owned());
    let mesh = Mesh { name: name.clone(), primitives, weights: None, extensions: None, extras: None };
    let mesh = Some(file.root.push(mesh));
    let figure = file.root.push(Node { name, mesh, skin, ..Node::default() });
    for clip in clips::ALL {
        add_animation(&mut file, &skeleton, &clip);
    }
    file.finish(vec![index(0), figure]).expect("the fox is small")
}

fn node(skeleton: &Skeleton, joint: usize) -> Node {
    let children = (0..skeleton.joints.len()).filter(|&child| skeleton.joints[child].parent == Some(joint));
    Node {
        name: Some(skeleton.joints[joint].name.clone()),
        translation: Some(skeleton.offset(joint).to_array()),
        children: Some(children.map(index).collect::<Vec<_>>()).filter(|children| !children.is_empty()),
        ..Node::default()
    }
}

fn add_animation(file: &mut GlbFile, skeleton: &Skeleton, clip: &clips::Clip) {
    let last = (clip.duration * KEYS_A_SECOND).round() as u16;
    let phases: Vec<f32> = (0..=last).map(|key| f32::from(key) / f32::from(last)).collect();
    let times: Vec<f32> = phases.iter().map(|phase| phase * clip.duration).collect();
    let poses: Vec<clips::Pose> = phases.into_iter().map(clip.pose).collect();
    let mut tracks = Tracks::new(file, &times, STILL);
    for (row, (name, _)) in poses[0].shifts().into_iter().enumerate() {
        let (joint, rest) = (skeleton.find(name), skeleton.offset(skeleton.find(name)));
        let keys = poses.iter().map(|pose| (rest + pose.shifts()[row].1).to_array());
        tracks.add(joint, Property::Translation, keys, Some(rest.to_array()));
    }
    for (row, (name, _)) in poses[0].turns().into_iter().enumerate() {
        let keys = poses.iter().map(|pose| pose.turns()[row].1);
        tracks.add_rotations(skeleton.find(name), keys, Some(Quat::IDENTITY));
    }
    tracks.finish(clip.name);
}
