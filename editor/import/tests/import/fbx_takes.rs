//! What FBX takes do that plain keys do not: held poses, cycles, compensated scale and faces.

use std::sync::Arc;

use glam::{EulerRot, Mat3, Mat4, Vec3, vec3};
use limber_import::{CompressSettings, Model, Transfer, TransferSettings, compress};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::scene::*;
use crate::support::*;

const MOVE: &str = "Lcl Translation";
const TURN: &str = "Lcl Rotation";
const SCALE: &str = "Lcl Scaling";

/// The character, with the clips of another file in place of its own.
fn with_clips_of(character: &Scene, clips: &Scene) -> Model {
    let mut model = character.load();
    let transfer = Transfer::new(Arc::new(clips.load_clips(&model)), &model, &TransferSettings::default());
    model.clips = transfer.clips().collect();
    model
}

fn matrix_at(model: &Model, joint: &str, time: f32) -> Mat4 {
    let mut pose = model.skeleton.rest_pose().clone();
    model.clips[0].sample(&model.skeleton, time, &mut pose);
    pose.model_transform(&model.skeleton, model.skeleton.find(joint).unwrap()).into()
}

fn position_at(model: &Model, joint: &str, time: f32) -> Vec3 {
    matrix_at(model, joint, time).w_axis.truncate()
}

/// `hips` at this height, with `arm`, `elbow` and `hand` 30 cm apart below them, and `head` and `top` above.
fn body(height: f32, inherits: u8) -> (Scene, [usize; 5]) {
    let mut scene = Scene::default();
    let root = scene.bone("root", ROOT, inherits, &[]);
    let hips = scene.bone("hips", root, inherits, &[(MOVE, &[0.0, height, 0.0])]);
    let head = scene.bone("head", hips, inherits, &[(MOVE, &[0.0, 40.0, 0.0])]);
    scene.bone("top", head, inherits, &[(MOVE, &[0.0, 20.0, 0.0])]);
    let arm = scene.bone("arm", hips, inherits, &[(MOVE, &[20.0, 0.0, 0.0])]);
    let elbow = scene.bone("elbow", arm, inherits, &[(MOVE, &[0.0, -30.0, 0.0])]);
    let hand = scene.bone("hand", elbow, inherits, &[(MOVE, &[0.0, -30.0, 0.0])]);
    (scene, [hips, head, arm, elbow, hand])
}

#[test]
fn keys_that_equal_their_file_s_static_values_still_pose_another_file() {
    let (mut hero, [.., hand]) = body(100.0, NORMAL);
    let [sword, _] = hero.mesh("sword", hand, &square(), &[]);
    hero.take([0.0, 1.0]);
    hero.animate(sword, MOVE, &[(0.0, [0.0; 3]), (1.0, [5.0; 3])], 'C');

    let (mut crouch, [hips, .., hand]) = body(55.0, NORMAL);
    let [sword, _] = crouch.mesh("sword", hand, &square(), &[(MOVE, &[0.0, 0.0, 25.0])]);
    crouch.take([0.0, 1.0]);
    crouch.animate(hips, MOVE, &[(0.0, [0.0, 55.0, 0.0]), (1.0, [0.0, 55.0, 0.0])], 'C');
    crouch.animate(sword, MOVE, &[(0.0, [0.0, 0.0, 25.0])], 'C');

    let model = with_clips_of(&hero, &crouch);
    assert_near(position_at(&model, "hips", 0.0), [0.0, 0.55, 0.0], 1e-6);
    assert_near(position_at(&model, "sword", 0.5), [0.2, -0.05, 0.25], 1e-6);
}

#[test]
fn a_curve_goes_on_beyond_its_keys_as_it_says() {
    // The keys rise from 0 at 1 s to 0.5 m at 1.5 s, and to 0.6 m at 2 s. The take runs from 0 s to 4 s.
    let times = [0.25, 2.25, 2.99, 3.01, 3.5, 4.0];
    for (beyond, expected) in [
        ('C', [0.0, 0.6, 0.6, 0.6, 0.6, 0.6]),
        ('R', [0.25, 0.25, 0.598, 0.01, 0.5, 0.6]),
        ('A', [-0.35, 0.85, 1.198, 1.21, 1.7, 1.8]),
        ('M', [0.55, 0.55, 0.01, 0.01, 0.5, 0.6]),
        ('K', [-0.75, 0.65, 0.798, 0.802, 0.9, 1.0]),
    ] {
        let mut scene = Scene::default();
        let tail = scene.bone("tail", ROOT, NORMAL, &[]);
        let [_, geometry] = scene.mesh("face", tail, &square(), &[]);
        let blink = scene.blend_shape(geometry, "blink");
        let keys = [(1.0, 0.0), (1.5, 50.0), (2.0, 60.0)];
        scene.take([0.0, 4.0]);
        scene.animate(tail, MOVE, &keys.map(|(time, x)| (time, [x, 0.0, 0.0])), beyond);
        scene.animate(blink, "DeformPercent", &keys.map(|(time, percent)| (time, [percent])), beyond);
        let model = scene.load();
        for (time, expected) in times.into_iter().zip(expected) {
            let (x, weight) = (position_at(&model, "tail", time).x, model.clips[0].curves[0].value(time));
            assert!((x - expected).abs() < 1e-4, "{beyond} at {time} s: {x}");
            assert!((weight - expected).abs() < 1e-4, "{beyond} at {time} s: a weight of {weight}");
        }
    }
}

#[test]
fn a_cycle_of_too_many_keys_is_refused() {
    let mut scene = Scene::default();
    let tail = scene.bone("tail", ROOT, NORMAL, &[]);
    scene.take([0.0, 3600.0]);
    scene.animate(tail, MOVE, &[(0.0, [0.0; 3]), (1e-6, [1.0; 3])], 'R');
    assert_mentions(scene.try_load().unwrap_err(), &["scene.fbx", "take `take`", "bake them"]);
}

#[test]
fn a_compensated_stretch_plays_on_any_file_of_its_rig() {
    let (mut stretch, [_, _, arm, ..]) = body(100.0, COMPENSATED);
    stretch.take([0.0, 1.0]);
    stretch.animate(arm, SCALE, &[(0.0, [1.0; 3]), (1.0, [1.0, 2.0, 1.0])], 'C');
    let (plain, _) = body(100.0, COMPENSATED);
    let (mut big_head, [_, head, ..]) = body(100.0, COMPENSATED);
    big_head.take([0.0, 1.0]);
    big_head.animate(head, SCALE, &[(0.0, [1.0; 3]), (1.0, [3.0, 2.0, 3.0])], 'C');

    for model in [stretch.load(), with_clips_of(&plain, &stretch), with_clips_of(&big_head, &stretch)] {
        assert_eq!(model.skeleton.names(), ["root", "hips", "head", "top", "arm", "elbow", "hand"]);
        let compressed = compress(&model, 0, &CompressSettings::default()).unwrap();
        for (time, length) in [(0.0, 0.3), (0.41, 0.423), (1.0, 0.6)] {
            assert_near(world_position(&model, &compressed, "elbow", time), [0.2, 1.0 - length, 0.0], LIMIT);
            assert_near(world_position(&model, &compressed, "hand", time), [0.2, 0.7 - length, 0.0], LIMIT);
            assert_near(world_position(&model, &compressed, "top", time), [0.0, 1.6, 0.0], LIMIT);
        }
        let scales = ["arm", "elbow"].map(|joint| matrix_at(&model, joint, 1.0).transform_vector3(Vec3::ONE));
        assert_near(scales[0], [1.0, 2.0, 1.0], 1e-5);
        assert_near(scales[1], Vec3::ONE, 1e-5);
    }
}

#[test]
fn a_joint_that_is_scaled_to_nothing_does_not_blow_up_its_children() {
    let (mut scene, [_, _, arm, ..]) = body(100.0, COMPENSATED);
    scene.take([0.0, 1.0]);
    scene.animate(arm, SCALE, &[(0.0, [0.0; 3]), (0.5, [0.0; 3]), (0.55, [1.0; 3])], 'C');
    let model = scene.load();
    let compressed = compress(&model, 0, &CompressSettings::default()).unwrap();
    for step in 1..=100 {
        let [elbow, hand] = ["elbow", "hand"]
            .map(|joint| world_position(&model, &compressed, joint, 0.5 + step as f32 * 0.0005));
        assert_near(hand - elbow, [0.0, -0.3, 0.0], 0.002);
    }
}

/// FBX defines a joint's frame as its parent's rotation, then its own, and only then the scales that it inherits.
#[test]
fn any_chain_that_ignores_or_spreads_its_scales_is_placed_as_fbx_defines() {
    for seed in 0..60 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut vector = |low: f32, high: f32| Vec3::from([(); 3].map(|()| random.random_range(low..high)));
        let is_scaled_at_rest = seed % 5 == 0;
        let inherits = if seed % 2 == 0 { COMPENSATED } else { COMPONENTWISE };
        let (mut scene, mut parent, mut expected) = (Scene::default(), ROOT, Vec::new());
        let (mut position, mut rotation, mut scale) = (Vec3::ZERO, Mat3::IDENTITY, Vec3::ONE);
        let (mut still, mut still_parent) = (Scene::default(), ROOT);
        scene.take([0.0, 1.0]);
        for joint in ["a", "b", "c", "d"] {
            let (offset, degrees) = (vector(-30.0, 30.0), vector(-80.0, 80.0));
            let own = if seed % 3 == 0 { Vec3::splat(vector(0.5, 2.0).x) } else { vector(0.5, 2.0) };
            let rest = if is_scaled_at_rest { own } else { Vec3::ONE };
            parent =
                scene.bone(joint, parent, inherits, &[(MOVE, &offset.to_array()), (SCALE, &rest.to_array())]);
            still_parent = still.bone(joint, still_parent, inherits, &[(MOVE, &offset.to_array())]);
            scene.animate(parent, TURN, &[(0.0, [0.0; 3]), (1.0, degrees.into())], 'C');
            scene.animate(parent, SCALE, &[(0.0, rest.into()), (1.0, own.into())], 'C');

            position += rotation * (scale * offset / 100.0);
            let [x, y, z] = degrees.to_array().map(f32::to_radians);
            rotation *= Mat3::from_euler(EulerRot::ZYX, z, y, x);
            scale = if inherits == COMPENSATED { own } else { scale * own };
            expected
                .push((joint, Mat4::from_mat3_translation(rotation * Mat3::from_diagonal(scale), position)));
        }
        let (model, on_itself, on_still) =
            (scene.load(), with_clips_of(&scene, &scene), with_clips_of(&still, &scene));
        assert_eq!(still.load().skeleton.names(), ["a", "b", "c", "d"]);
        assert!(seed % 3 != 0 || model.skeleton.len() == 4, "even scales need no more joints");
        for (joint, expected) in expected {
            for model in [&model, &on_itself] {
                assert!(matrix_at(model, joint, 1.0).abs_diff_eq(expected, 1e-4), "seed {seed}, {joint}");
            }
            if !is_scaled_at_rest {
                assert_near(position_at(&on_still, joint, 1.0), expected.w_axis.truncate(), 1e-4);
            }
        }
    }
}

#[test]
fn a_clip_without_scale_plays_on_a_model_whose_own_take_needs_an_added_joint() {
    let (mut hero, [_, _, arm, elbow, _]) = body(100.0, COMPENSATED);
    let mut wave = hero.clone();
    for scene in [&mut hero, &mut wave] {
        scene.take([0.0, 1.0]);
        scene.animate(elbow, TURN, &[(0.0, [0.0, 0.0, 30.0])], 'C');
    }
    hero.animate(arm, SCALE, &[(0.0, [1.0; 3]), (1.0, [1.0, 2.0, 1.0])], 'C');
    let model = with_clips_of(&hero, &wave);
    assert_eq!(model.skeleton.names()[4..], ["arm", "elbow_unscaled", "elbow", "hand"]);
    assert_near(position_at(&model, "hand", 1.0), [0.35, 0.7 - 0.15 * 3f32.sqrt(), 0.0], 1e-5);
}

#[test]
fn a_file_in_which_only_a_blend_shape_moves_gives_a_clip() {
    let mut face = Scene::default();
    let [_, geometry] = face.mesh("face", ROOT, &square(), &[]);
    let channel = face.blend_shape(geometry, "smile");
    let mut smile = face.clone();
    smile.take([0.0, 1.0]);
    smile.animate(channel, "DeformPercent", &[(0.0, [0.0]), (1.0, [100.0])], 'C');

    let model = with_clips_of(&face, &smile);
    let [curve] = &model.clips[0].curves[..] else { panic!("expected one curve") };
    assert_eq!((&*curve.name, curve.value(0.25), model.clips[0].duration), ("smile", 0.25, 1.0));
    assert!(model.morph_names().contains("smile"));
}

#[test]
fn the_import_scale_takes_a_skin_from_the_file_s_units_to_metres() {
    let (mut scene, [_, head, ..]) = body(100.0, NORMAL);
    let [_, geometry] = scene.mesh("hat", ROOT, &square(), &[]);
    scene.skin(geometry, head, Vec3::Y * 140.0, "");
    scene.take([0.0, 1.0]);
    scene.animate(head, TURN, &[(0.0, [90.0, 0.0, 0.0])], 'C');
    let model = scene.load().placed(2.0, Default::default()).unwrap();
    let from_file =
        Mat4::from_scale(Vec3::splat(model.import_scale)) * Mat4::from_translation(Vec3::Y * -140.0);
    let crown = (matrix_at(&model, "head", 0.0) * from_file).transform_point3(vec3(0.0, 160.0, 0.0));
    assert_near(crown, [0.0, 2.8, 0.4], 1e-5);
}
