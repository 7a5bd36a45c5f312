//! Inertial blends, blend times by joint, and additive layers in model space.

use glam::{Quat, Vec3};
use limber_document::Code;
use limber_import::Track;
use limber_runtime::parts::TaskKind;
use limber_testing::{Player, Sketch, assert_near};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn switch(clips: &str, fields: &str) -> String {
    format!("{clips}\nBool go\nstate m A pose: @A\nstate m B pose: @B\nway A B condition: $go, {fields}")
}

fn play(script: &str) -> Player {
    Player::new(Sketch::new(script).graph("default"))
}

fn turning(joint: usize, axis: Vec3, degrees: impl Fn(f32) -> f32) -> Track {
    let key = |step: u16| {
        (f32::from(step) / 100.0, Quat::from_axis_angle(axis, degrees(f32::from(step) / 100.0).to_radians()))
    };
    Track::rotation(joint, &(0..=100).map(key).collect::<Vec<_>>())
}

#[test]
fn a_switch_keeps_place_and_speed_samples_only_the_target_and_ends_on_it() {
    let mut player = play(&switch("clip A 10 12 1\nclip B 13 13 1", "blend: Inertial, length: 0.3"));
    let mut xs = player.trace(100, 0.001, Player::x);
    xs.extend(player.on("go").trace(301, 0.001, |player| {
        assert!(
            player
                .tasks()
                .iter()
                .all(|task| !matches!(&task.kind, TaskKind::Sample { clip, .. } if clip == "A"))
        );
        player.x()
    }));
    let speeds: Vec<f32> = xs.array_windows().map(|[a, b]| (b - a) * 1000.0).collect();
    // Smoothstep over 2.8 m in 0.3 s accelerates by 187 m/s² at most.
    assert!(speeds.array_windows().all(|[a, b]| (a - b).abs() < 0.21), "{speeds:?}");
    assert!((speeds[99] - 2.0).abs() < 0.01 && speeds[399].abs() < 0.2);
    assert_eq!(xs[400], 13.0);
}

#[test]
fn a_target_that_rolls_past_half_a_turn_is_followed_without_a_jump() {
    // It starts 120° from the source, and passes 180° in the middle of the blend.
    for sign in [1.0, -1.0] {
        let clips = [
            ("A", vec![turning(Sketch::ARM, Vec3::Z, |_| 0.0)]),
            ("B", vec![turning(Sketch::ARM, Vec3::Z, |time| sign * (120.0 + 300.0 * time))]),
        ];
        let sketch = Sketch::with_clips(&switch("", "blend: Inertial, length: 0.4"), clips);
        let mut player = Player::new(sketch.graph("default"));
        let rotation = |player: &mut Player| player.joint(Sketch::ARM).rotation;
        let mut turns = player.trace(3, 0.01, rotation);
        turns.extend(player.on("go").trace(45, 0.01, rotation));
        let steps: Vec<f32> = turns.array_windows().map(|[a, b]| a.angle_between(*b).to_degrees()).collect();
        // A step has 3° of the clip, and at most 3.75% of the blend, which turns by 4 radians for its whole at 180°.
        assert!(steps.iter().all(|&step| step < 15.0), "{steps:?}");
        assert!((steps.iter().sum::<f32>() - 255.0).abs() < 5.0, "{steps:?}");
    }
}

#[test]
fn a_joint_overshoots_neither_pose_by_more_than_ten_degrees_however_fast_it_swings() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..60 {
        let (speed, target): (f32, f32) =
            (random.random_range(-2500.0..2500.0), random.random_range(-120.0..120.0));
        let (dt, length) =
            (1.0 / [30.0, 60.0, 240.0][random.random_range(0..3)], random.random_range(0.05..1.0));
        let clips = [
            ("A", vec![turning(Sketch::ARM, Vec3::Z, |time| speed * (time - 0.1))]),
            ("B", vec![turning(Sketch::ARM, Vec3::Z, |_| target)]),
        ];
        let sketch = Sketch::with_clips(&switch("", &format!("blend: Inertial, length: {length}")), clips);
        let mut player = Player::new(sketch.graph("default"));
        let angle = |player: &mut Player| {
            player.joint(Sketch::ARM).rotation.to_euler(glam::EulerRot::ZYX).0.to_degrees()
        };
        let left = *player.trace((0.1 / dt + 0.5) as usize, dt, angle).last().unwrap();
        for angle in player.on("go").trace((length / dt) as usize + 2, dt, angle) {
            assert!(
                (left.min(target) - 10.0..left.max(target) + 10.0).contains(&angle),
                "{angle} from {left} at {speed} to {target}"
            );
        }
    }
}

#[test]
fn a_switch_in_the_middle_of_another_goes_on_from_where_that_was() {
    let script = switch("clip A 10 10 1\nclip B 20 20 1", "blend: Inertial, length: 1")
        + "\nway B A condition: <Not(input: $go)>, blend: Inertial, length: 1";
    let mut player = play(&script);
    player.step(0.01).on("go").trace(51, 0.01, Player::x);
    assert_near(player.x(), 15.0);
    // The middle of a smoothstep over 10 m in a second passes at 15 m/s.
    assert!((player.off("go").step(0.01).x() - 15.15).abs() < 0.01, "{}", player.x());
}

#[test]
fn a_character_that_is_posed_now_and_then_blends_and_one_that_was_not_shows_the_target() {
    let script = switch("clip A 10 10 1\nclip B 20 20 1", "blend: Inertial, length: 0.4");
    for (unseen, x) in [(0.1, 15.0), (0.5, 20.0)] {
        let mut player = play(&script);
        player.step(0.1).update(unseen).unwrap();
        player.on("go").update(0.01).unwrap();
        // The pose is a moment old by the time that it is next computed.
        assert_near(player.step(0.2).x(), x);
    }
}

#[test]
fn root_motion_goes_from_the_source_s_velocity_to_the_target_s() {
    let clips = "clip A 0 0 1 travel: (0, 0, 4)\nclip B 0 0 1 travel: (0, 0, 2)";
    for (whose, speed) in [("Blend", 3.0), ("Source", 4.0), ("Target", 2.0)] {
        let mut player = play(&switch(clips, &format!("blend: Inertial, length: 0.2, root_motion: {whose}")));
        player.step(0.1).on("go").step(0.1);
        assert_near(player.step(0.1).ahead(), speed * 0.1);
        assert_near(player.step(0.1).ahead(), 0.2);
    }
}

#[test]
fn a_state_that_covers_its_layer_otherwise_is_crossfaded_to() {
    let mut player = play(
        "clip Base 0 0 1\nclip A 10 10 1\nBool go\nstate m A pose: @A\nstate m Off off: true
        way A Off condition: $go, blend: Inertial, length: 1
        result <LayerBlend(base: @Base, layers: [<Layer(source: #m)>])>",
    );
    assert_near(player.step(0.1).on("go").step(0.1).step(0.25).x(), 7.5);
}

#[test]
fn a_selector_that_keeps_choosing_and_a_change_of_dataset_blend_too() {
    let clips = "clip A 10 10 1\nclip B 20 20 1\nBool go";
    let mut player = play(&format!(
        "{clips}\nresult <Selector(keep_choosing: (length: 0.4), options: [(pose: @B, condition: $go), (pose: @A)])>"
    ));
    assert_near(player.step(0.1).on("go").step(0.2).x(), 15.0);
    assert_near(player.step(0.2).x(), 20.0);

    let sketch = Sketch::new(&format!(
        "{clips}\nDataset other slots: {{'slot-A': Clip('B')}}\nresult <DatasetBlend(pose: @A, length: 0.4)>"
    ));
    let mut player = Player::new(sketch.graph("default"));
    player.step(0.1).set_dataset(sketch.graph("other")).unwrap();
    assert_near(player.x(), 10.0);
    assert_near(player.step(0.2).x(), 15.0);
    assert_near(player.step(0.2).x(), 20.0);
}

#[test]
fn the_joints_of_a_transition_s_mask_arrive_early() {
    // A quarter of the way, which is half of theirs.
    for (blend, body) in [("Crossfade", 12.5), ("Inertial", 11.5625)] {
        let clips = "clip A 10 10 1\nclip B 20 20 1\nMask legs weights: {'leg': 1.0}";
        let mut player = play(&switch(
            clips,
            &format!("blend: {blend}, length: 1, early_joints: (mask: 'legs', share: 0.5)"),
        ));
        player.step(0.1).on("go").step(0.1).step(0.25);
        assert_near(player.x(), body);
        assert_near(player.joint(Sketch::LEG).translation.x, 15.0);
        assert_near(player.step(0.25).joint(Sketch::LEG).translation.x, 20.0);
    }
}

#[test]
fn an_aim_that_is_additive_in_model_space_pitches_about_the_character_s_axis_over_twisted_hips() {
    let sketch = |mode: &str, more: &str| {
        let script = format!(
            "markup Up additive: RestPose
            result <LayerBlend(base: @Twisted, layers: [<Layer(source: @Up, mode: {mode})>, {more}])>"
        );
        // The hips are turned a quarter, and the arm looks ahead again, rolled about its own length.
        let arm = Quat::from_rotation_y(-std::f32::consts::FRAC_PI_2) * Quat::from_rotation_z(1.0);
        let twisted =
            vec![turning(Sketch::BODY, Vec3::Y, |_| 90.0), Track::rotation(Sketch::ARM, &[(0.0, arm)])];
        Sketch::with_clips(
            &script,
            [("Twisted", twisted), ("Up", vec![turning(Sketch::ARM, Vec3::X, |_| -30.0)])],
        )
    };
    let aim = |sketch: Sketch| {
        let mut player = Player::new(sketch.graph("default"));
        player.step(0.1).joint(Sketch::BODY).rotation * player.joint(Sketch::ARM).rotation * Vec3::Z
    };
    let up = Vec3::new(0.0, 0.5, 0.75_f32.sqrt());
    assert!(aim(sketch("ModelAdditive", "")).distance(up) < 1e-3);
    assert!(aim(sketch("Additive", "")).distance(up) > 0.4);
    let both = sketch("ModelAdditive", "<Layer(source: <Clip(slot: 'slot-Up')>, mode: Additive)>");
    assert!(both.build().problems.iter().any(|it| it.code == Code::AdditiveMismatch));
}
