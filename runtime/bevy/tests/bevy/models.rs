//! Models of every build. The meshes that Bevy would draw must lie where the editor's preview draws its own, which
//! holds however joints are matched with entities.

use std::path::PathBuf;

use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::MorphWeights;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use limber_bevy::RootMotionMode;
use limber_bevy::runtime::{Detail, Instance, Scratch, glam};
use limber_import::Model;
use limber_project::Project;

use crate::game::{Game, export};

/// It has a scaled and turned armature, a node between two bones, bones without names, joints and other nodes of one
/// name, a moving part without a skin, a mesh that nothing moves, and morph targets.
const AWKWARD: &str = include_str!("awkward.gltf");

const IMPORTS: [&str; 3] = ["", "scale: 0.01", "scale: 2.5, up: Z, forward: NegY"];

/// Plays the last clip of a model that is among the game's assets for half a second, on the spot.
fn play(game: &mut Game, file: &str, path: PathBuf, import: &str) -> (Entity, Project) {
    let clip = Model::load(&path).unwrap().clips.pop().unwrap().name;
    std::fs::write(path.with_extension("clips.ron"), format!("(version: 1, import: ({import}))")).unwrap();
    let graph = format!(
        r#"(version: 1, model: {file:?}, pose: "clip", slots: {{"only": Slot(name: "only")}},
        datasets: {{"default": Dataset(name: "default", slots: {{"only": Clip({clip:?})}})}},
        graphs: {{"root/pose": {{"clip": Clip(slot: "only")}}}})"#
    );
    let project = Project::open(&game.write("model.graph.ron", graph)).unwrap();
    game.write("model.limber", export(&project, "default"));
    let character = game.spawn(file, "model.limber", Transform::IDENTITY);
    game.animator(character).root_motion_mode = RootMotionMode::Manual;
    game.wait_for(character);
    game.play(32);
    (character, project)
}

fn vertices_in_bevy(game: &Game, character: Entity) -> Vec<Vec3> {
    let world = game.app.world();
    let mut vertices = Vec::new();
    for entity in game.descendants(character) {
        let Some(mesh) = world.get::<Mesh3d>(entity) else { continue };
        let mesh = world.resource::<Assets<Mesh>>().get(mesh).unwrap();
        let positions = mesh
            .attribute(Mesh::ATTRIBUTE_POSITION)
            .unwrap()
            .as_float3()
            .unwrap()
            .iter()
            .map(|&at| Vec3::from(at));
        let Some(skin) = world.get::<SkinnedMesh>(entity) else {
            vertices.extend(positions.map(|at| game.place(entity).transform_point(at)));
            continue;
        };
        let binds =
            world.resource::<Assets<SkinnedMeshInverseBindposes>>().get(&skin.inverse_bindposes).unwrap();
        let bones: Vec<Mat4> = skin
            .joints
            .iter()
            .zip(binds.iter())
            .map(|(&joint, &bind)| game.place(joint).to_matrix() * bind)
            .collect();
        let (Some(VertexAttributeValues::Uint16x4(joints)), Some(VertexAttributeValues::Float32x4(weights))) =
            (mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX), mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT))
        else {
            panic!("a skinned mesh has joints and weights")
        };
        vertices.extend(positions.zip(joints.iter().zip(weights)).map(|(at, (joints, weights))| {
            // Some files' weights add up to more than 1, which the importer corrects.
            let moved = (0..4).map(|n| bones[usize::from(joints[n])].transform_point3(at) * weights[n]);
            moved.sum::<Vec3>() / weights.iter().sum::<f32>()
        }));
    }
    vertices
}

fn vertices_in_the_preview(model: &Model, mut instance: Instance) -> Vec<Vec3> {
    let (skeleton, mut scratch) = (&model.skeleton, Scratch::new(&model.skeleton));
    let mut matrices = vec![glam::Mat4::IDENTITY; skeleton.len()];
    instance.pose(&mut scratch, Detail::Full).unwrap().model_matrices(skeleton, &mut matrices);
    let mut vertices = Vec::new();
    for mesh in &model.meshes {
        let bones: Vec<_> =
            mesh.bindings.iter().map(|binding| matrices[binding.joint] * binding.inverse_bind).collect();
        vertices.extend(mesh.positions.iter().zip(mesh.joints.iter().zip(&mesh.weights)).map(
            |(&at, (joints, weights))| {
                let moved = (0..4).map(|n| bones[usize::from(joints[n])].transform_point3(at) * weights[n]);
                Vec3::from(moved.sum::<glam::Vec3>().to_array())
            },
        ));
    }
    vertices
}

/// Bevy repeats vertices to give them flat normals, so each is compared with the nearest of the other list.
fn assert_same_shape(game: &mut Game, character: Entity, project: &Project, what: &str) {
    let instance = game.animator(character).instance().unwrap().clone();
    let lists = [
        vertices_in_bevy(game, character),
        vertices_in_the_preview(project.assets().unwrap().model(), instance),
    ];
    let size = lists[1].iter().map(|vertex| vertex.length()).fold(0.0, f32::max);
    assert!(size > 0.0 && !lists[0].is_empty(), "{what} has no mesh");
    for [some, all] in [[&lists[0], &lists[1]], [&lists[1], &lists[0]]] {
        for vertex in some.iter().step_by(some.len().div_ceil(100)) {
            let is_near = |other: &Vec3| other.distance(*vertex) < 1e-4 * size;
            assert!(all.iter().any(is_near), "{what}: only one has a vertex at {vertex}");
        }
    }
}

#[test]
fn an_awkward_model_looks_as_in_the_preview_under_any_import_settings() {
    for import in IMPORTS {
        let mut game = Game::new();
        let path = game.write("awkward.gltf", AWKWARD);
        let (character, project) = play(&mut game, "awkward.gltf", path, import);
        assert_same_shape(&mut game, character, &project, import);

        // This has the joints matched again, now that they have moved.
        game.app.world_mut().entity_mut(character).with_child(Transform::IDENTITY);
        game.play(8);
        assert_same_shape(&mut game, character, &project, import);
    }
}

#[test]
fn morph_targets_follow_their_curves() {
    let mut game = Game::new();
    let path = game.write("awkward.gltf", AWKWARD);
    let (character, _) = play(&mut game, "awkward.gltf", path, "");
    let weights = |name| {
        Vec2::from_slice(game.app.world().get::<MorphWeights>(game.named(character, name)).unwrap().weights())
    };
    // The head's go to 1 and 0.5 in a second. The mask shares its `smile`, and has a `frown` that no clip moves.
    assert!(weights("Head").abs_diff_eq(vec2(0.5, 0.25), 2e-3), "{}", weights("Head"));
    assert!(weights("mask").abs_diff_eq(vec2(0.125, 0.5), 2e-3), "{}", weights("mask"));
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_models_look_as_in_the_preview() {
    let corpus = std::env::var_os("LIMBER_CORPUS").expect("set LIMBER_CORPUS");
    let files: [&[&str]; 11] = [
        &["AnimationLibrary_Godot_Standard.gltf", "AnimationLibrary_Godot_Standard.bin"],
        &["Fox.glb"],
        &["Knight.glb"],
        &["RecursiveSkeletons.glb"],
        &["RiggedFigure.glb"],
        &["RiggedSimple.gltf"],
        &["SimpleSkin.gltf"],
        &["TRex.glb"],
        &["kenney_character.glb", "Textures/colormap.png"],
        &["mannequiny.glb"],
        &["robot.glb"],
    ];
    for (files, import) in files.into_iter().flat_map(|files| [(files, IMPORTS[0]), (files, IMPORTS[2])]) {
        let mut game = Game::new();
        let copy = |file: &&str| {
            game.write(file, std::fs::read(PathBuf::from(&corpus).join("rigs").join(file)).unwrap())
        };
        let path = files.iter().map(copy).collect::<Vec<_>>().remove(0);
        let (character, project) = play(&mut game, files[0], path, import);
        assert_same_shape(&mut game, character, &project, &format!("{} ({import})", files[0]));
    }
}
