//! The file of a take. Its first nodes are the joints, in the skeleton's order.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use glam::Vec3;
use gltf::json::animation::Property;
use gltf::json::scene::UnitQuaternion;
use gltf::json::{Node, Root};
use limber_format::Id;
use limber_pose::{Pose, Transform};

use super::skins::Skins;
use super::{GlbFile, Take, TakeError, Tracks, index, materials, meshes};
use crate::Morph;

const GENERATOR: &str = "limber bake";
/// What a blend of equal values can differ by, through rounding alone.
const STILL: f32 = 2e-7;
/// A joint that grows to so many times its size is hidden at rest.
const HIDDEN: f32 = 50.0;

/// Whether a file was written from a [`Take`], and by nothing else since.
pub fn is_take(path: &Path) -> bool {
    let generator = || {
        // Only the JSON is read, which follows 20 bytes of headers. The rest of a model can be gigabytes.
        let mut file = BufReader::new(File::open(path).ok()?);
        let mut headers = [[0; 4]; 5];
        file.read_exact(headers.as_flattened_mut()).ok()?;
        let [magic, _, _, length, _] = headers;
        let json = (magic == *b"glTF").then(|| file.take(u32::from_le_bytes(length).into()))?;
        Root::from_reader(json).ok()?.asset.generator
    };
    path.is_file() && generator().is_some_and(|generator| generator == GENERATOR)
}

fn named(name: &str) -> Node {
    Node { name: Some(name.to_owned()), ..Node::default() }
}

impl Take<'_> {
    /// A GLB file with the model's skeleton, meshes and materials, and the take as the animation `name`.
    pub fn to_glb(&self, name: &str) -> Result<Vec<u8>, TakeError> {
        if self.keys.is_empty() {
            return Err(TakeError::Empty);
        }
        let (model, mut file) = (self.model, GlbFile::new(GENERATOR));
        let mut skins = Skins::new(&model.skeleton, &self.bind_pose());
        let parts: Vec<_> = meshes::parts(model).map(|part| (part, skins.bind(part))).collect();

        file.root.nodes = self.skeleton_nodes(&skins.stand_ins);
        let mut scene = vec![index(file.root.nodes.len() - 1)];
        let mut morphing = Vec::new();
        for (part, bound) in &parts {
            let mesh = Some(meshes::mesh(&mut file, part, bound));
            let node = file.root.push(Node { mesh, skin: Some(index(bound.skin)), ..named(&part[0].name) });
            morphing.push((node.value(), &part[0].morphs[..]));
            scene.push(node);
        }
        skins.write(&mut file);
        materials::write(&mut file, model);
        self.add_animation(&mut file, name, &morphing);
        file.finish(scene).ok_or(TakeError::TooLong)
    }

    /// The rest pose, with each joint that is hidden in it as large as it gets. Vertices that were stored at the
    /// hidden size would round to one point.
    fn bind_pose(&self) -> Pose {
        let shown = |(joint, rest): (usize, Transform)| {
            let largest =
                self.keys.iter().map(|key| key.joints[joint].scale.abs()).fold(Vec3::ZERO, Vec3::max);
            let is_hidden = largest.cmpgt(rest.scale.abs() * HIDDEN);
            Transform { scale: Vec3::select(is_hidden, largest.copysign(rest.scale), rest.scale), ..rest }
        };
        self.model.skeleton.rest_pose().iter().enumerate().map(shown).collect()
    }

    /// The joints, their stand-ins, and last the common root that a skin's joints must have.
    fn skeleton_nodes(&self, stand_ins: &[usize]) -> Vec<Node> {
        let skeleton = &self.model.skeleton;
        let joints = skeleton.names().iter().zip(skeleton.rest_pose().iter()).map(|(name, rest)| Node {
            translation: Some(rest.translation.to_array()),
            rotation: Some(UnitQuaternion(rest.rotation.normalize().to_array())),
            scale: Some(rest.scale.to_array()),
            ..named(name)
        });
        let others = stand_ins.iter().map(|&joint| format!("{}_bind", skeleton.names()[joint]));
        let others = others.chain(["Armature".to_owned()]).map(|name| named(&name));
        let mut nodes: Vec<Node> = joints.chain(others).collect();

        let armature = nodes.len() - 1;
        let parents = (0..skeleton.len()).map(|joint| skeleton.parent(joint).unwrap_or(armature));
        for (child, parent) in parents.chain(stand_ins.iter().copied()).enumerate() {
            nodes[parent].children.get_or_insert_default().push(index(child));
        }
        nodes
    }

    /// `morphing` has each mesh's node and morph targets.
    fn add_animation(&self, file: &mut GlbFile, name: &str, morphing: &[(usize, &[Morph])]) {
        let (skeleton, keys) = (&self.model.skeleton, &self.keys);
        let times: Vec<f32> = keys.iter().map(|key| key.time as f32).collect();
        let mut tracks = Tracks::new(file, &times, STILL);
        for (joint, rest) in skeleton.rest_pose().iter().enumerate() {
            let locals = || keys.iter().map(move |key| key.joints[joint]);
            // The top joints always have keys, so that even a still character's animation has its length.
            let optional = skeleton.parent(joint).map(|_| rest);
            let translations = locals().map(|local| local.translation.to_array());
            tracks.add(
                joint,
                Property::Translation,
                translations,
                optional.map(|rest| rest.translation.to_array()),
            );
            tracks.add_rotations(
                joint,
                locals().map(|local| local.rotation),
                optional.map(|rest| rest.rotation),
            );
            tracks.add(
                joint,
                Property::Scale,
                locals().map(|local| local.scale.to_array()),
                Some(rest.scale.to_array()),
            );
        }
        for &(node, morphs) in morphing {
            let places: Vec<_> = morphs
                .iter()
                .filter_map(|morph| self.morphs.binary_search(&Id::new(&morph.name)).ok())
                .collect();
            if keys.iter().any(|key| places.iter().any(|&place| key.weights[place].is_some())) {
                let weights = keys.iter().flat_map(|key| {
                    places
                        .iter()
                        .zip(morphs)
                        .map(|(&place, morph)| key.weights[place].unwrap_or(morph.weight))
                });
                tracks.add_weights(node, &weights.collect::<Vec<_>>());
            }
        }
        tracks.finish(name);
    }
}
