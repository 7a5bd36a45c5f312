//! Takes written as GLB, and read back.

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3};
use limber_format::Id;
use limber_import::glb::{Take, TakeError};
use limber_import::{AlphaMode, Binding, Image, Map, Material, Mesh, Model, Morph, MorphOffset, Texture};
use limber_pose::{Pose, Transform};

use crate::rigs::models;
use crate::support::*;

fn read_back(take: &Take<'_>) -> Model {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("take.glb");
    std::fs::write(&file, take.to_glb("take").unwrap()).unwrap();
    let model = Model::load(&file).unwrap();
    assert_eq!(model.warnings, [""; 0]);
    model
}

fn pose_of(model: &Model, clip: usize, time: f32) -> Pose {
    let mut pose = model.skeleton.rest_pose().clone();
    model.clips.get(clip).inspect(|clip| clip.sample(&model.skeleton, time, &mut pose));
    pose
}

/// Every vertex, with each morph target at `weight`.
fn skinned(model: &Model, pose: &Pose, weight: f32) -> Vec<Vec3> {
    let mut matrices = vec![Mat4::IDENTITY; model.skeleton.len()];
    pose.model_matrices(&model.skeleton, &mut matrices);
    let vertices = |mesh: &Mesh| {
        let mut positions = mesh.positions.clone();
        for offset in mesh.morphs.iter().flat_map(|morph| &morph.offsets) {
            positions[offset.vertex as usize] += offset.position * weight;
        }
        let skin = |(vertex, at): (usize, Vec3)| {
            let moved = mesh.joints[vertex].into_iter().zip(mesh.weights[vertex]).map(|(slot, share)| {
                let Binding { joint, inverse_bind } = mesh.bindings[usize::from(slot)];
                (matrices[joint] * inverse_bind).transform_point3(at) * share
            });
            moved.sum()
        };
        positions.into_iter().enumerate().map(skin).collect::<Vec<Vec3>>()
    };
    model.meshes.iter().flat_map(vertices).collect()
}

#[track_caller]
fn largest_gap(ours: &[Vec3], theirs: &[Vec3]) -> f32 {
    assert_eq!(ours.len(), theirs.len());
    ours.iter().zip(theirs).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

fn triangle(name: &str, bindings: &[(usize, Mat4)], joints: [u16; 4], weights: [f32; 4]) -> Mesh {
    Mesh {
        name: name.into(),
        positions: vec![Vec3::ZERO, Vec3::X, Vec3::Y],
        normals: vec![Vec3::Z; 3],
        uv_sets: vec![vec![Vec2::ZERO, Vec2::X, Vec2::Y]],
        joints: vec![joints; 3],
        weights: vec![weights; 3],
        indices: vec![0, 1, 2],
        bindings: bindings.iter().map(|&(joint, inverse_bind)| Binding { joint, inverse_bind }).collect(),
        ..Mesh::default()
    }
}

/// Two top joints, and each awkward way to be bound.
fn puppet() -> Model {
    let hidden = Transform { scale: Vec3::ZERO, ..at(0.0, 0.0, 1.0) };
    let mut model = model(
        &[("root", None, at(0.0, 1.0, 0.0)), ("arm", Some(0), at(1.0, 0.0, 0.0)), ("prop", None, hidden)],
        vec![],
    );
    let (whole, shift) = ([1.0, 0.0, 0.0, 0.0], Mat4::from_translation);
    let offsets = vec![MorphOffset { vertex: 2, position: Vec3::Z, normal: Vec3::ZERO }];
    let morphs = vec![
        Morph { name: "smile".into(), weight: 0.0, offsets, index_for_engines: None },
        Morph { name: "idle".into(), weight: 0.25, offsets: Vec::new(), index_for_engines: None },
    ];
    model.meshes = vec![
        Mesh {
            morphs,
            ..triangle("mirrored", &[(1, Mat4::from_scale(Vec3::new(-2.0, 1.0, 1.0)))], [0; 4], whole)
        },
        triangle(
            "bound twice",
            &[(1, shift(Vec3::X)), (1, shift(Vec3::Z)), (0, Mat4::IDENTITY)],
            [0, 1, 2, 0],
            [0.25; 4],
        ),
        triangle("hidden at rest", &[(2, Mat4::IDENTITY)], [0; 4], whole),
    ];
    model.materials = vec![Material {
        base_color: [0.5, 0.25, 1.0, 1.0],
        base_color_map: Some(Map::default()),
        alpha_mode: AlphaMode::Mask(0.75),
        ..Material::PLAIN
    }];
    let image = Image { width: 2, height: 1, rgba: vec![1, 2, 3, 4, 250, 251, 252, 253] }.into();
    model.textures = vec![Texture { image, nearest: true, wrap: Default::default() }];
    model
}

#[test]
fn meshes_looks_and_morph_curves_come_back() {
    let model = puppet();
    let mut pose = model.skeleton.rest_pose().clone();
    pose.set_joint(1, Transform { rotation: Quat::from_rotation_z(1.0), ..at(1.0, 0.5, 0.0) });
    pose.set_joint(2, at(0.0, 0.0, 1.0));
    let place = Affine3A::from_rotation_translation(Quat::from_rotation_y(2.0), Vec3::new(3.0, 0.0, 4.0));
    let mut take = Take::new(&model, None);
    for (time, place, pose) in [(0.0, Affine3A::IDENTITY, model.skeleton.rest_pose()), (2.0, place, &pose)] {
        take.push(
            time,
            place,
            pose,
            [(Id::new("smile"), time as f32 / 2.0), (Id::new("other"), 9.0)].into_iter(),
        )
        .unwrap();
    }

    let back = read_back(&take);
    let expected: Vec<_> =
        skinned(&model, &pose, 0.5).into_iter().map(|at| place.transform_point3(at)).collect();
    assert!(largest_gap(&skinned(&back, &pose_of(&back, 0, 2.0), 0.5), &expected) < 1e-5);
    assert_eq!((&back.materials, &back.textures), (&model.materials, &model.textures));
    assert_eq!((&back.meshes[0].indices[..], back.meshes[0].normals[0]), (&[0, 2, 1][..], Vec3::Z));
    let curves: Vec<_> = back.clips[0].curves.iter().map(|curve| (&*curve.name, curve.value(1.5))).collect();
    assert_eq!(curves, [("idle", 0.25), ("smile", 0.75)]);
}

#[test]
fn a_prop_that_is_hidden_at_rest_has_its_size_once_it_grows() {
    for hidden in
        [Vec3::ZERO, Vec3::splat(1e-12), Vec3::splat(1e-6), Vec3::splat(1e-3), Vec3::new(1.0, 1e-9, 1.0)]
    {
        let shown = at(0.3, 1.0, 0.2);
        let joints =
            [("hand", None, Transform { scale: hidden, ..shown }), ("prop", Some(0), at(0.1, 0.0, 0.0))];
        let mut model = model(&joints, vec![]);
        model.materials = vec![Material::PLAIN];
        model.meshes = vec![triangle("prop", &[(1, Mat4::IDENTITY)], [0; 4], [1.0, 0.0, 0.0, 0.0])];
        let mut take = Take::new(&model, None);
        take.push(0.0, Affine3A::IDENTITY, model.skeleton.rest_pose(), std::iter::empty()).unwrap();
        take.push(1.0, Affine3A::IDENTITY, &Pose::from_iter([shown, joints[1].2]), std::iter::empty())
            .unwrap();
        let back = read_back(&take);
        let expected = [[0.4, 1.0, 0.2], [1.4, 1.0, 0.2], [0.4, 2.0, 0.2]].map(Vec3::from);
        assert!(largest_gap(&skinned(&back, &pose_of(&back, 0, 1.0), 0.0), &expected) < 1e-6, "{hidden}");
    }
}

#[test]
fn a_mirrored_skin_of_its_own_is_written_with_its_faces_turned_round() {
    let mut model = puppet();
    let mirror = Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    model.meshes =
        vec![triangle("mirrored", &[(0, mirror), (1, mirror)], [0, 1, 0, 0], [0.5, 0.5, 0.0, 0.0])];
    let (mut take, rest) = (Take::new(&model, None), model.skeleton.rest_pose());
    take.push(0.0, Affine3A::IDENTITY, rest, std::iter::empty()).unwrap();
    let back = read_back(&take);
    let corners = skinned(&back, &pose_of(&back, 0, 0.0), 0.0);
    assert!(largest_gap(&corners, &skinned(&model, rest, 0.0)) < 1e-6);
    let [a, b, c] = [0, 1, 2].map(|corner| corners[back.meshes[0].indices[corner] as usize]);
    assert_near((b - a).cross(c - a), Vec3::Z, 1e-6);
    assert!(back.meshes[0].bindings.iter().all(|binding| binding.inverse_bind.determinant() > 0.0));
}

#[test]
fn a_rate_puts_even_keys_between_uneven_poses() {
    let model = puppet();
    let mut take = Take::new(&model, Some(10.0));
    assert_eq!(take.to_glb("empty"), Err(TakeError::Empty));
    for time in [0.0, 0.03, 0.03, 0.25, 0.31, 0.46] {
        let place = Affine3A::from_translation(Vec3::X * 2.0 * time as f32);
        take.push(time, place, model.skeleton.rest_pose(), std::iter::empty()).unwrap();
    }
    assert_eq!((take.key_count(), take.duration()), (5, 0.4));
    let back = read_back(&take);
    for time in [0.1, 0.2, 0.3, 0.4] {
        assert_near(pose_of(&back, 0, time).joint(0).translation, [2.0 * time, 1.0, 0.0], 1e-6);
    }
    assert_eq!(
        take.push(0.5, Affine3A::IDENTITY, &Pose::new(1), std::iter::empty()),
        Err(TakeError::BadPose)
    );
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_models_keep_their_skins() {
    for (file, path) in models() {
        let model = Model::load(path).unwrap();
        let pose = pose_of(&model, 0, 0.4);
        let mut take = Take::new(&model, None);
        take.push(0.0, Affine3A::IDENTITY, &pose, std::iter::empty()).unwrap();
        let back = read_back(&take);
        let gap = largest_gap(&skinned(&back, &pose_of(&back, 0, 0.0), 0.5), &skinned(&model, &pose, 0.5));
        println!("{file}: {:.4} mm", gap * 1000.0);
        assert!(gap <= 0.001 && back.textures.len() == model.textures.len(), "{file}: {gap} m");
    }
}
