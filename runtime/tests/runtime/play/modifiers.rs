//! The selector, the speed scale and the root-motion override.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use limber_import::Track;
use limber_testing::{Player, Sketch, assert_all_near, assert_near, play};

use super::GAITS;

#[test]
fn a_selector_chooses_once_each_time_it_starts() {
    let mut it = play(
        "clip A 1 1 1\n clip B 2 2 1\n clip C 3 3 1\n Bool a\n Bool b\n Trigger again
         state m S pose: <Selector(options: [(pose: @Empty, condition: true), (pose: @A, condition: $a), (pose: @B, condition: $b), (pose: @C)])>
         way S S condition: $again, length: 0",
    );
    assert_all_near([it.step(0.1).x(), it.on("b").step(0.1).x()], &[3.0, 3.0]);
    assert_all_near([it.on("again").step(0.1).x(), it.on("a").on("again").step(0.1).x()], &[2.0, 1.0]);
}

#[test]
fn a_speed_scale_multiplies_time_and_never_runs_backwards() {
    let mut it = play("clip A 0 10 1 travel: (0, 0, 1)\n Float s\n result <SpeedScale(pose: @A, scale: $s)>");
    for (scale, x, metres) in [(2.0, 2.0, 0.2), (0.0, 2.0, 0.0), (-1.0, 2.0, 0.0), (0.5, 2.5, 0.05)] {
        assert_all_near([it.float("s", scale).step(0.1).x(), it.ahead()], &[x, metres]);
    }
}

#[test]
fn in_sync_a_speed_scale_changes_only_the_length() {
    let mut it = play(&format!(
        "{GAITS} result <RangeBlend(value: 0.5, inputs: [(pose: <SpeedScale(pose: @Walk, scale: 5)>), (pose: @Run, at: 1)])>"
    ));
    // An interval lasts (0.1 + 0.3) / 2 s.
    it.step(0.1);
    assert_all_near([it.time_of("Walk"), it.time_of("Run")], &[0.25, 0.55]);
}

fn overridden(fields: &str, track: Track) -> Player {
    let script = format!("markup A root_height: true\n result <RootMotion(pose: @A, {fields})>");
    Player::new(Sketch::with_clips(&script, [("A", vec![track])]).graph("default"))
}

#[test]
fn travel_is_replaced_scaled_limited_or_removed() {
    for (fields, expected) in [
        ("", [1.0, 2.0, 2.0]),
        ("keep_sideways: false", [0.0, 2.0, 2.0]),
        ("keep_vertical: false, keep_forward: false", [1.0, 0.0, 0.0]),
        ("direction: (-5, 0, 0)", [-3.0, 0.0, 0.0]),
        ("direction: (0, 0, 0)", [1.0, 2.0, 2.0]),
        ("speed: 12", [2.0, 4.0, 4.0]),
        ("speed_scale: 0.5", [0.5, 1.0, 1.0]),
        ("speed_scale: 0", [0.0; 3]),
        ("speed_scale: 9, max_speed: 3", [0.5, 1.0, 1.0]),
    ] {
        let track = Track::translation(Sketch::ROOT, &[(0.0, Vec3::ZERO), (1.0, Vec3::new(2.0, 4.0, 4.0))]);
        assert_all_near(
            overridden(fields, track).step(0.5).root_motion().translation().to_array(),
            &expected,
        );
    }
}

#[test]
fn turning_is_replaced_scaled_or_limited() {
    for (fields, degrees) in [
        ("", 45.0f32),
        ("turn_scale: -2", -90.0),
        ("max_turn_rate: 20", 10.0),
        ("facing: (-1, 0, 0)", -90.0),
        ("facing: (-1, 0, 0), max_turn_rate: 20", -10.0),
    ] {
        let track =
            Track::rotation(Sketch::ROOT, &[(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_y(FRAC_PI_2))]);
        assert_near(overridden(fields, track).step(0.5).root_motion().yaw(), degrees.to_radians());
    }
}
