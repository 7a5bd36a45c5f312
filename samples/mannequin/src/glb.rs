//! Writes the body, skeleton and clips as binary glTF.

use glam::{Affine3A, Mat4};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::animation::Property;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::scene::UnitQuaternion;
use gltf::json::{Material, Mesh, Node};
use limber_import::glb::{GlbFile, INDICES, Tracks, VERTICES, index, matte, triangles};

use crate::body::Tone;
use crate::clip::Clip;
use crate::skeleton;
use crate::skeleton::{HIPS, JOINT_COUNT, LocalPose, ROOT};

/// A track that varies by less than this is written as a constant.
pub const STILL: f32 = 1e-5;

/// The bytes of `mannequin.glb`.
pub fn write(body: &[Tone], clips: &[Clip]) -> Vec<u8> {
    let mut file = GlbFile::new("limber-mannequin");
    let rest = LocalPose::rest();
    file.root.nodes.extend((0..JOINT_COUNT).map(|joint| joint_node(&rest, joint)));
    file.root.materials.extend(body.iter().map(material));
    let inverse_binds = (0..JOINT_COUNT).map(|joint| (joint, Mat4::from(rest.transform(joint).inverse())));
    let skin = Some(file.skin(inverse_binds, Some(ROOT)));
    let primitives = body
        .iter()
        .enumerate()
        .map(|(material, tone)| primitive(&mut file, &rest.skinning(), tone, material))
        .collect();
    let name = Some("mannequin".to_owned());
    let mesh = Some(file.root.push(Mesh {
        name: name.clone(),
        primitives,
        weights: None,
        extensions: None,
        extras: None,
    }));
    let figure = file.root.push(Node { name, mesh, skin, ..Node::default() });
    for clip in clips {
        add_animation(&mut file, &rest, clip);
    }
    file.finish(vec![index(ROOT), figure]).expect("the mannequin is a few megabytes")
}

fn joint_node(rest: &LocalPose, joint: usize) -> Node {
    let children: Vec<_> =
        (0..JOINT_COUNT).filter(|&child| skeleton::parent(child) == Some(joint)).map(index).collect();
    Node {
        name: Some(skeleton::name(joint).to_owned()),
        translation: Some(rest.translations[joint].to_array()),
        rotation: Some(UnitQuaternion(rest.rotations[joint].to_array())),
        children: (!children.is_empty()).then_some(children),
        ..Node::default()
    }
}

pub fn material(tone: &Tone) -> Material {
    Material { name: Some(tone.name.to_owned()), ..matte(tone.color.extend(1.0).to_array()) }
}

/// `skinning` takes the vertices from where they were modelled to the rest pose.
pub fn primitive(file: &mut GlbFile, skinning: &[Affine3A], tone: &Tone, material: usize) -> Primitive {
    let (mut positions, mut normals, mut joints, mut weights) = (vec![], vec![], vec![], vec![]);
    for vertex in &tone.surface.vertices {
        let vertex = vertex.skinned(skinning);
        positions.push(vertex.position.to_array());
        normals.push(vertex.normal.to_array());
        let second = (vertex.blend * 255.0).round() as u8;
        let shares = [255 - second, second];
        // glTF wants joint 0 wherever the weight is 0.
        let joint = |slot: usize| if shares[slot] == 0 { 0 } else { vertex.joints[slot] as u8 };
        joints.extend([joint(0), joint(1), 0, 0]);
        weights.extend([shares[0], shares[1], 0, 0]);
    }
    let corners = tone.surface.triangles.as_flattened();
    let indices: Vec<u8> = corners
        .iter()
        .flat_map(|&index| u16::try_from(index).expect("a tone has under 65,536 vertices").to_le_bytes())
        .collect();
    let position = file.bounded(&positions, VERTICES);
    let weights = file.elements(&weights, ComponentType::U8, Type::Vec4, VERTICES);
    file.root.accessors[weights.value()].normalized = true;
    let attributes = [
        (Semantic::Positions, position),
        (Semantic::Normals, file.floats(&normals, VERTICES)),
        (Semantic::Joints(0), file.elements(&joints, ComponentType::U8, Type::Vec4, VERTICES)),
        (Semantic::Weights(0), weights),
    ];
    triangles(attributes, file.elements(&indices, ComponentType::U16, Type::Scalar, INDICES), material)
}

fn add_animation(file: &mut GlbFile, rest: &LocalPose, clip: &Clip) {
    let times = clip.frame_times();
    let poses: Vec<LocalPose> = times.iter().map(|&time| clip.pose_at(time)).collect();
    let mut tracks = Tracks::new(file, &times, STILL);
    for joint in [ROOT, HIPS] {
        let keys = poses.iter().map(|pose| pose.translations[joint].to_array());
        tracks.add(joint, Property::Translation, keys, Some(rest.translations[joint].to_array()));
    }
    for joint in 0..JOINT_COUNT {
        tracks.add_rotations(
            joint,
            poses.iter().map(|pose| pose.rotations[joint]),
            Some(rest.rotations[joint]),
        );
    }
    tracks.finish(clip.name);
}
