//! The file of a take. Its first nodes are the joints, in the skeleton's order.

use std::io::Read;
use std::path::Path;

use limber_runtime::Id;
use serde_json::{Value, json};

use super::skins::Skins;
use super::{Buffer, Take, TakeError, Tracks, meshes};
use crate::Morph;

/// How the JSON of every take begins.
const SIGNATURE: &str = r#"{"asset":{"version":"2.0","generator":"limber bake"}"#;
const HEADER_SIZE: usize = 20;
/// What a blend of equal values can differ by, through rounding alone.
const STILL: f32 = 2e-7;

/// Whether a file was written from a [`Take`], and by nothing else since.
pub fn is_take(path: &Path) -> bool {
    let mut start = [0; HEADER_SIZE + SIGNATURE.len()];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start.ends_with(SIGNATURE.as_bytes())
}

impl Take<'_> {
    /// A GLB file with the model's skeleton, meshes and materials, and the take as the animation `name`.
    pub fn to_glb(&self, name: &str) -> Result<Vec<u8>, TakeError> {
        if self.keys.is_empty() {
            return Err(TakeError::Empty);
        }
        let (model, mut buffer) = (self.model, Buffer::default());
        let mut skins = Skins::new(&model.skeleton);
        let parts: Vec<_> = meshes::parts(model).map(|part| (part, skins.bind(part))).collect();

        let mut nodes = self.skeleton_nodes(&skins.stand_ins);
        let mut scene = vec![nodes.len() - 1];
        let mut morphing = Vec::new();
        for (index, (part, bound)) in parts.iter().enumerate() {
            morphing.push((nodes.len(), &part[0].morphs[..]));
            scene.push(nodes.len());
            nodes.push(json!({ "name": part[0].name, "mesh": index, "skin": bound.skin }));
        }
        let mut document = json!({
            "asset": { "version": "2.0", "generator": "limber bake" },
            "scene": 0,
            "scenes": [{ "nodes": scene }],
            "nodes": nodes,
            "skins": skins.write(&mut buffer),
            "animations": [self.animation(&mut buffer, name, &morphing)],
        });
        let written = parts.iter().map(|(part, bound)| meshes::mesh(&mut buffer, part, bound)).collect();
        let lists = [("meshes", written)].into_iter().chain(meshes::looks(&mut buffer, model));
        // glTF allows no empty list.
        lists.filter(|(_, list)| !list.is_empty()).for_each(|(key, list)| document[key] = list.into());
        buffer.finish(document).ok_or(TakeError::TooLong)
    }

    /// The joints, their stand-ins, and last the common root that a skin's joints must have.
    fn skeleton_nodes(&self, stand_ins: &[usize]) -> Vec<Value> {
        let skeleton = &self.model.skeleton;
        let joints = skeleton.names().iter().zip(skeleton.rest_pose().iter()).map(|(name, rest)| {
            json!({
                "name": name,
                "translation": rest.translation.to_array(),
                "rotation": rest.rotation.normalize().to_array(),
                "scale": rest.scale.to_array(),
            })
        });
        let others = stand_ins.iter().map(|&joint| format!("{}_bind", skeleton.names()[joint]));
        let others = others.chain(["Armature".to_owned()]).map(|name| json!({ "name": name }));
        let mut nodes: Vec<Value> = joints.chain(others).collect();

        let mut children = vec![Vec::new(); nodes.len()];
        let parents = (0..skeleton.len()).map(|joint| skeleton.parent(joint).unwrap_or(nodes.len() - 1));
        for (child, parent) in parents.chain(stand_ins.iter().copied()).enumerate() {
            children[parent].push(child);
        }
        for (node, children) in nodes.iter_mut().zip(children).filter(|(_, children)| !children.is_empty()) {
            node["children"] = children.into();
        }
        nodes
    }

    /// `morphing` has each mesh's node and morph targets.
    fn animation(&self, buffer: &mut Buffer, name: &str, morphing: &[(usize, &[Morph])]) -> Value {
        let (skeleton, keys) = (&self.model.skeleton, &self.keys);
        let times: Vec<f32> = keys.iter().map(|key| key.time as f32).collect();
        let mut tracks = Tracks::new(buffer, &times, STILL);
        for (joint, rest) in skeleton.rest_pose().iter().enumerate() {
            let locals = || keys.iter().map(move |key| key.joints[joint]);
            // The top joints always have keys, so that even a still character's animation has its length.
            let optional = skeleton.parent(joint).map(|_| rest);
            let translations = locals().map(|local| local.translation.to_array());
            tracks.add(joint, "translation", translations, optional.map(|rest| rest.translation.to_array()));
            tracks.add_rotations(
                joint,
                locals().map(|local| local.rotation),
                optional.map(|rest| rest.rotation),
            );
            tracks.add(
                joint,
                "scale",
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
        tracks.finish(name)
    }
}
