//! Layers, their masks, and the weights that states give them.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use limber_import::Track;
use limber_testing::{Player, Sketch, assert_all_near, assert_near, play};

use super::GAITS;

const ARM: &str = "<NamedMask(mask: 'arm')>";
const LEG: &str = "<NamedMask(mask: 'leg')>";

/// Layers over a base at x = 0.
fn layered(layers: &str, lines: &str) -> Player {
    play(&format!(
        "clip Base 0 0 1\n clip A 10 10 1\n clip B 20 20 1\n Trigger go\n Float w
         Mask arm weights: {{'body': 0.5, 'arm': 1}}\n Mask leg weights: {{'leg': 1}}
         result <LayerBlend(base: @Base, layers: [{layers}])>\n{lines}"
    ))
}

#[test]
fn weights_and_masks_limit_a_layer() {
    for (fields, expected) in [
        ("weight: 0.3".into(), [3.0; 3]),
        (format!("weight: 0.5, mask: {ARM}"), [2.5, 5.0, 0.0]),
        (format!("mask: <BlendMasks(a: {ARM}, b: {LEG}, weight: 0.2)>"), [4.0, 8.0, 2.0]),
        (format!("mask: <BlendMasks(a: {LEG})>"), [5.0, 5.0, 10.0]),
        (format!("mask: <ScaleMask(mask: {ARM}, by: 0.2)>"), [1.0, 2.0, 0.0]),
        (format!("mask: <SelectMask(if_true: {ARM}, if_false: {LEG})>"), [0.0, 0.0, 10.0]),
    ] {
        assert_all_near(layered(&format!("<Layer(source: @A, {fields})>"), "").step(0.1).xs(), &expected);
    }
}

#[test]
fn layers_apply_in_order_and_nest() {
    let mut ordered = layered(&format!("<Layer(source: @A)>, <Layer(source: @B, mask: {ARM})>"), "");
    assert_all_near(ordered.step(0.1).xs(), &[15.0, 20.0, 10.0]);
    let inner = format!("<LayerBlend(base: @A, layers: [<Layer(source: @B, mask: {LEG})>])>");
    assert_all_near(
        layered(&format!("<Layer(source: {inner}, weight: 0.5)>"), "").step(0.1).xs(),
        &[5.0, 5.0, 10.0],
    );
}

#[test]
fn states_mix_by_blend_weight_times_layer_weight() {
    let states = format!(
        "state over A pose: @A, layer_weight: 0.2, mask: {ARM}\n state over B pose: @B, layer_weight: 0.6, mask: {LEG}
         way A B condition: $go, length: 1"
    );
    let mut it = layered("<Layer(source: #over)>", &states);
    assert_all_near(it.on("go").step(0.1).xs(), &[1.0, 2.0, 0.0]);
    // The layer's weight is 0.4, and B has three quarters of its pose and of its mask.
    assert_all_near(it.step(0.5).xs(), &[0.125, 0.25, 0.75].map(|mask| 17.5 * 0.4 * mask));
    assert_all_near(it.step(0.5).xs(), &[0.0, 0.0, 12.0]);
}

#[test]
fn weights_and_masks_multiply_through_nested_machines() {
    let states = format!(
        "state over Outer pose: #inner, layer_weight: 0.5, mask: {ARM}\n state inner A pose: @B, layer_weight: 0.5, mask: {ARM}"
    );
    assert_all_near(layered("<Layer(source: #over, weight: 0.8)>", &states).step(0.1).xs(), &[1.0, 4.0, 0.0]);
}

#[test]
fn outside_a_layer_they_are_ignored() {
    let mut it =
        play(&format!("clip A 10 10 1\n Mask arm\n state m A pose: @A, layer_weight: 0.5, mask: {ARM}"));
    assert_all_near(it.step(0.1).xs(), &[10.0; 3]);
}

#[test]
fn to_and_from_an_off_state_only_the_weight_fades() {
    let states = format!(
        "state over Off off: true\n state over A pose: @A, mask: {ARM}
         way Off A condition: $go, length: 1\n way A Off condition: $go, length: 1, forced: true"
    );
    let mut it = layered("<Layer(source: #over)>", &states);
    assert_eq!(it.step(0.1).task_count(), 1);
    assert_all_near(it.on("go").step(0.1).step(0.2).xs(), &[1.0, 2.0, 0.0]);
    assert_all_near(it.on("go").step(0.3).xs(), &[2.5, 5.0, 0.0]);
    assert_all_near(it.step(0.5).xs(), &[2.5, 5.0, 0.0]);
    assert_eq!(it.step(0.5).task_count(), 1);
}

#[test]
fn a_frozen_pose_keeps_its_weight_and_mask() {
    let states =
        format!("state over A pose: @A, layer_weight: $w, mask: {ARM}\n way A A condition: $go, length: 1");
    let mut it = layered("<Layer(source: #over)>", &states);
    it.float("w", 0.8).on("go").step(0.1);
    assert_all_near(it.float("w", 0.0).step(0.5).xs(), &[2.0, 4.0, 0.0]);
}

#[test]
fn a_layer_at_weight_zero_records_nothing_but_still_runs() {
    let states = "state over A pose: @A\n state over B pose: @B, tags: ['on']\n way A B condition: $go";
    let mut it = layered("<Layer(source: #over, weight: $w)>", states);
    assert_eq!(it.on("go").step(0.1).heard(), "on+");
    assert_eq!(it.step(0.5).task_count(), 1);
    assert_near(it.float("w", 1.0).step(0.1).time_of("B"), 0.6);
}

fn turned(joint: usize, rotation: Quat) -> Vec<Track> {
    vec![Track::rotation(joint, &[(0.0, rotation)])]
}

#[test]
fn a_difference_is_added_in_the_joints_own_space() {
    let script = "markup Add additive: RestPose\n Float w
                  result <LayerBlend(base: @Base, layers: [<Layer(source: @Add, mode: Additive, weight: $w)>])>";
    let [base, add] =
        [Vec3::Z, Vec3::X].map(|axis| turned(Sketch::BODY, Quat::from_axis_angle(axis, FRAC_PI_2)));
    let mut it = Player::new(Sketch::with_clips(script, [("Base", base), ("Add", add)]).graph("default"));
    for (weight, y_axis) in [(0.0, Vec3::NEG_X), (1.0, Vec3::Z)] {
        let rotation = it.float("w", weight).step(0.1).joint(Sketch::BODY).rotation;
        assert_all_near((rotation * Vec3::Y).to_array(), &y_axis.to_array());
        assert_all_near((rotation * Vec3::X).to_array(), &[0.0, 1.0, 0.0]);
    }
}

#[test]
fn an_additive_clip_is_the_difference_from_its_reference() {
    for (reference, leg) in
        [("RestPose", 4.0), ("FirstFrame", 3.0), ("OtherClip, reference_clip: 'B'", -15.0)]
    {
        let clip = format!("clip Add 2 8 1 additive: {reference}");
        assert_near(
            layered("<Layer(source: @A)>, <Layer(source: @Add, mode: Additive)>", &clip).step(0.5).xs()[2],
            10.0 + leg,
        );
    }
}

#[test]
fn in_model_space_a_joint_keeps_its_direction_whatever_its_parent_does() {
    for (mode, expected) in [("Override", Vec3::Y), ("ModelSpace", Vec3::X)] {
        let script = format!(
            "Mask arm weights: {{'arm': 1}}
             result <LayerBlend(base: @Base, layers: [<Layer(source: @Aim, mode: {mode}, mask: {ARM})>])>"
        );
        let clips = [
            ("Base", turned(Sketch::BODY, Quat::from_rotation_z(FRAC_PI_2))),
            ("Aim", turned(Sketch::ARM, Quat::IDENTITY)),
        ];
        let mut it = Player::new(Sketch::with_clips(&script, clips).graph("default"));
        let arm = it.step(0.1).joint(Sketch::BODY) * it.joint(Sketch::ARM);
        assert_all_near((arm.rotation * Vec3::X).to_array(), &expected.to_array());
    }
}

#[test]
fn a_layer_follows_the_base_and_moves_the_root_only_on_request() {
    for (fields, time, metres) in
        [("", 0.25, 0.375), ("synchronised: true", 0.55, 0.375), ("root_motion: true", 0.25, 0.6875)]
    {
        let mut it = play(&format!(
            "{GAITS} result <LayerBlend(base: @Walk, layers: [<Layer(source: @Run, weight: 0.5, {fields})>])>"
        ));
        it.step(0.25);
        assert_all_near([it.time_of("Walk"), it.time_of("Run"), it.ahead()], &[0.25, time, metres]);
    }
}

#[test]
fn a_synchronised_layer_with_more_intervals_plays_through_them_all() {
    let mut it = play(
        "clip Base 0 0 1 looping: true\n clip Long 0 10 1 looping: true, markers: [(id: 'x'), (id: 'x', time: 0.5)]
         result <LayerBlend(base: @Base, layers: [<Layer(source: @Long, synchronised: true)>])>",
    );
    assert_all_near(it.trace(4, 0.6, Player::x), &[3.0, 6.0, 9.0, 2.0]);
}
