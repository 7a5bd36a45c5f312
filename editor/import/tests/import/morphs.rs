//! Morph targets, and curves of their weights.

use glam::Vec3;
use limber_import::{Interpolation, MorphOffset, SourceCurve};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::file::File;
use crate::support::assert_mentions;

/// The skinned triangle, whose `smile` moves the vertex on the hip, and whose unnamed target that on the knee.
fn face(interpolation: &str, times: &[f32], weights: &[f32]) -> File {
    let mut file = File::skinned();
    let smile = file.floats(&[[0.0, 0.5, 0.0], [0.0; 3], [0.0; 3]]);
    let other = file.floats(&[[0.0; 3], [0.0; 3], [1.0, 0.0, 0.0]]);
    let mesh = &mut file.json["meshes"][0];
    mesh["primitives"][0]["targets"] = json!([{"POSITION": smile}, {"POSITION": other, "NORMAL": other}]);
    (mesh["extras"], mesh["weights"]) = (json!({"targetNames": ["smile"]}), json!([0.25, 0]));
    file.animate::<1>("grin", 0, "weights", interpolation, times, weights.as_chunks().0);
    file
}

#[track_caller]
fn assert_curve(curve: &SourceCurve, expected: &[(f32, f32)]) {
    for &(time, value) in expected {
        assert!((curve.value(time) - value).abs() <= 1e-3, "{} at {time} is not {value}", curve.value(time));
    }
}

#[test]
fn targets_have_names_default_weights_and_joints() {
    let model = face("LINEAR", &[0.0], &[0.0, 0.0]).load();
    let morphs = &model.meshes[0].morphs;
    assert_eq!((morphs[0].name.as_str(), morphs[0].weight), ("smile", 0.25));
    assert_eq!(morphs[0].offsets, [MorphOffset { vertex: 0, position: Vec3::Y * 0.5, normal: Vec3::ZERO }]);
    assert_eq!(morphs[1].offsets, [MorphOffset { vertex: 2, position: Vec3::X, normal: Vec3::X }]);
    let joints =
        model.morph_joints().into_iter().map(|(name, joint)| (name, &*model.skeleton.names()[joint]));
    assert_eq!(Vec::from_iter(joints), [("body_1", "knee"), ("smile", "hip")]);
    assert_eq!(model.warnings, [""; 0]);
}

#[test]
fn weights_follow_each_interpolation_from_the_first_key() {
    let curves = |interpolation, weights: &[f32]| {
        face(interpolation, &[1.0, 3.0], weights).load().clips[3].curves.clone()
    };
    let linear = curves("LINEAR", &[0.0, 1.0, 1.0, 0.5]);
    assert_curve(&linear[0], &[(-1.0, 1.0), (1.0, 0.75), (9.0, 0.5)]);
    assert_curve(&linear[1], &[(0.0, 0.0), (0.5, 0.25)]);
    assert_curve(&curves("STEP", &[0.0, 1.0, 1.0, 0.5])[1], &[(1.999, 0.0), (2.0, 1.0)]);
    // From 0 to 1 over 2 s, leaving at 1 a second and arriving level: (3t² - 2t³) + 2 (t³ - 2t² + t).
    let cubic = curves("CUBICSPLINE", &[9.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 9.0, 0.0]);
    assert_curve(&cubic[1], &[(0.5, 0.4375), (1.0, 0.75), (1.4, 0.91)]);
}

#[test]
fn meshes_share_a_curve_unless_a_clip_animates_them_differently() {
    let mut file = face("LINEAR", &[0.0, 1.0], &[0.0, 0.0, 1.0, 0.0]);
    file.json["meshes"][0]["extras"]["targetNames"] = json!(["smile", "blink"]);
    let teeth = file.add("nodes", json!({"name": "teeth", "mesh": 0, "skin": 0}));
    file.json["scenes"][0]["nodes"] = json!([0, 2, teeth]);
    let mut sampler = file.json["animations"][3]["samplers"][0].clone();
    sampler["output"] = file.floats(&[[0.0], [0.0], [1.0], [1.0]]).into();
    let grin = &mut file.json["animations"][3];
    grin["samplers"].as_array_mut().unwrap().push(sampler);
    grin["channels"]
        .as_array_mut()
        .unwrap()
        .push(json!({"sampler": 1, "target": {"node": teeth, "path": "weights"}}));
    let (model, names) = (file.load(), ["body.blink", "smile", "teeth.blink"]);
    assert_eq!(Vec::from_iter(model.clips[3].curves.iter().map(|curve| &curve.name)), names);
    assert_eq!(Vec::from_iter(model.morph_names()), names);
}

#[test]
fn bad_weights_or_targets_cost_only_a_warning() {
    for weights in [&[0.0, 1.0, 1.0][..], &[0.0, 1.0, 1.0, 1e30]] {
        let model = face("LINEAR", &[0.0, 1.0], weights).load();
        assert_mentions(&model.warnings[0], &["morph weights", "`grin`"]);
        assert!(model.clips[3].curves.is_empty() && model.meshes[0].morphs.len() == 2);
    }
    let mut file = face("LINEAR", &[0.0], &[0.0, 0.0]);
    file.json["meshes"][0]["primitives"][0]["targets"][0]["POSITION"] = file.floats(&[[0.0; 3]]).into();
    let model = file.load();
    assert_mentions(&model.warnings[0], &["morph targets", "`body`"]);
    assert!(model.meshes[0].morphs.is_empty() && model.clips[3].curves.len() == 2);
}

#[test]
fn thinning_and_cutting_keep_the_values() {
    let ramp: Vec<f32> = (0..100).map(|key| key as f32 / 99.0).collect();
    let thin = |values: &[f32]| SourceCurve::new("", Interpolation::Linear, &ramp, values).unwrap().thinned();
    assert_eq!(thin(&ramp).keys(), [[0.0, 0.0], [1.0, 1.0]]);
    assert_eq!(thin(&[0.5; 100]).keys(), [[0.0, 0.5]]);
    for seed in 0..200 {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut time, mut value) = (0.0, 0.0f32);
        let (times, values): (Vec<f32>, Vec<f32>) = (0..40)
            .map(|_| {
                time += dice.random_range(0..4) as f32 / 32.0;
                value = (value + [0.0, 4e-4, -4e-4, 0.3, -0.3][dice.random_range(..5usize)]).clamp(-1.0, 1.0);
                (time, value)
            })
            .unzip();
        let interpolation = [Interpolation::Linear, Interpolation::Step][seed as usize % 2];
        let whole = SourceCurve::new("", interpolation, &times, &values).unwrap();
        let cut = whole.between(0.25, 1.5).thinned();
        for time in (0..=160).map(|step| step as f32 / 128.0) {
            assert!((cut.value(time) - whole.value(time + 0.25)).abs() <= 5.1e-4, "seed {seed} at {time}");
        }
    }
}
