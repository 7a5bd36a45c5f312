//! The real models, which are not ours to ship. The command line's tests share this file.
//!
//! Tests on them run only when `LIMBER_CORPUS` names a folder with the models in `rigs/`, each beside its
//! `.poses.json`. Use `--nocapture` to see the measured errors.

use std::path::PathBuf;

use glam::Vec3;
use limber_import::Model;

/// The names of their files.
pub const MODELS: [&str; 24] = [
    "AnimationLibrary_Godot_Standard.gltf",
    "Fox.glb",
    "Fox_quantised.glb",
    "InterpolationTest.glb",
    "Knight.glb",
    "RecursiveSkeletons.glb",
    "RiggedFigure.glb",
    "RiggedFigure_draco.gltf",
    "RiggedFigure_sparse.glb",
    "RiggedSimple.gltf",
    "SimpleSkin.gltf",
    "TRex.glb",
    "kenney_character.glb",
    "mannequiny.glb",
    "robot.glb",
    "Fox_meshopt.glb",
    "blender_279_sausage_7400_binary.fbx",
    "dab.bvh",
    "jesse_dance.bvh",
    "jumping_jacks_crlf.bvh",
    "max_transformed_skin_7500_binary.fbx",
    "maya_game_sausage_7500_ascii_combined.fbx",
    "pab_arnaud.fbx",
    "pab_locomotions.fbx",
];

/// The folder of the models.
pub fn rigs() -> PathBuf {
    std::path::absolute(std::env::var_os("LIMBER_CORPUS").expect("set LIMBER_CORPUS")).unwrap().join("rigs")
}

/// Each model's name and path.
pub fn models() -> impl Iterator<Item = (&'static str, PathBuf)> {
    MODELS.into_iter().map(|name| (name, rigs().join(name)))
}

/// The longest side of the box around the joints at rest.
pub fn size(model: &Model) -> f32 {
    let skeleton = &model.skeleton;
    let position = |joint| Vec3::from(skeleton.rest_pose().model_transform(skeleton, joint).translation);
    let corner = |pick| (0..skeleton.len()).map(position).reduce(pick).unwrap();
    (corner(Vec3::max as fn(Vec3, Vec3) -> Vec3) - corner(Vec3::min)).max_element()
}
