//! Range and velocity blends, and the sync that keeps their inputs in step.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use limber_import::Track;
use limber_runtime::Id;
use limber_testing::{Player, Sketch, assert_all_near, assert_near, play};

use super::GAITS;

const HALF: &str = "result <RangeBlend(value: 0.5, inputs: [(pose: @A), (pose: @B, at: 1)])>";
const WALK_TO_RUN: &str =
    "Float w\n result <blend=RangeBlend(value: $w, inputs: [(pose: @Walk), (pose: @Run, at: 1)])>";

#[test]
fn loops_pair_up_whichever_foot_they_start_on() {
    let mut it = play(&format!("{GAITS}{WALK_TO_RUN}"));
    it.float("w", 0.5).step(0.2);
    assert_near(it.activity().nodes[&Id::new("blend")].length, 0.8);
    assert_all_near([it.time_of("Walk"), it.time_of("Run")], &[0.25, 0.55]);
    it.step(0.8 * 5.0 + 0.4);
    assert_all_near([it.time_of("Walk"), it.time_of("Run")], &[0.75, 0.25]);
}

#[test]
fn feet_that_start_out_of_step_are_matched() {
    let mut it = play(&format!(
        "clip Walk 0 0 1 markers: [(id: 'left'), (id: 'right', time: 0.5)]
         clip Run 0 0 0.6 markers: [(id: 'right'), (id: 'left', time: 0.3)]\n{WALK_TO_RUN}"
    ));
    it.float("w", 0.5).step(0.2);
    assert_all_near([it.time_of("Walk"), it.time_of("Run")], &[0.25, 0.45]);
}

#[test]
fn tracks_blend_to_their_least_common_multiple() {
    let mut it = play(&format!(
        "clip A 0 0 1 looping: true, markers: [(id: 'x'), (id: 'x', time: 0.5)]
         clip B 0 0 0.9 looping: true, markers: [(id: 'x'), (id: 'x', time: 0.3), (id: 'x', time: 0.6)]\n{HALF}"
    ));
    // Each of the six intervals lasts 0.4 s, so this is the sync time (4, 0.5).
    it.step(1.8);
    assert_all_near([it.time_of("A"), it.time_of("B")], &[0.25, 0.45]);
}

#[test]
fn one_shots_blend_interval_by_interval_and_finish_together() {
    let mut it = play(
        "clip A 0 10 1 markers: [(id: 'hit', time: 0.2)]\n clip B 0 20 2 markers: [(id: 'hit', time: 1)]
         state m Swing pose: <RangeBlend(value: 0.5, inputs: [(pose: @A), (pose: @B, at: 1)])>
         state m Done pose: @A
         way Swing Done condition: <Finished()>, length: 1",
    );
    it.step(0.6);
    assert_all_near([it.time_of("A"), it.time_of("B")], &[0.2, 1.0]);
    assert_eq!(it.trace(3, 0.3, Player::state), ["Swing", "Swing", "Done"]);
    assert_all_near([it.x(), it.step(0.5).x()], &[15.0, 10.0]);
}

#[test]
fn only_the_two_inputs_around_the_value_run_and_the_ends_clamp() {
    let mut it = play(
        "clip A 0 0 1\n clip B 10 10 1\n clip C 40 40 1\n Float w
         result <RangeBlend(value: $w, inputs: [(pose: @C, at: 4), (pose: @A, at: 1), (at: 3), (pose: @B, at: 2)])>",
    );
    for (value, x, tasks) in [(-5.0, 0.0, 1), (1.5, 5.0, 3), (2.0, 10.0, 1), (3.0, 25.0, 3), (9.0, 40.0, 1)] {
        assert_near(it.float("w", value).step(0.1).x(), x);
        assert_eq!(it.task_count(), tasks);
    }
}

#[test]
fn a_wrapping_blend_joins_its_last_input_to_its_first() {
    let mut it = play(
        "clip A 0 0 1\n clip B 10 10 1\n clip C 40 40 1\n Float w
         result <RangeBlend(value: $w, wrap: true, inputs: [(pose: @A, at: -90), (pose: @B), (pose: @C, at: 90)])>",
    );
    for (value, x) in
        [(180.0, 20.0), (-180.0, 20.0), (135.0, 30.0), (-135.0, 10.0), (405.0, 25.0), (-90.0, 0.0)]
    {
        assert_near(it.float("w", value).step(0.1).x(), x);
    }
}

#[test]
fn an_input_joins_at_the_present_sync_time() {
    let mut it = play(&format!("{GAITS}{WALK_TO_RUN}"));
    it.float("w", -1.0).step(0.75).float("w", 2.0).step(0.0);
    assert_all_near([it.time_of("Run"), it.ahead()], &[0.25, 0.0]);
}

#[test]
fn without_sync_each_input_keeps_its_own_time() {
    let mut it = play(&format!("{GAITS}{}", WALK_TO_RUN.replace("value:", "synchronised: false, value:")));
    it.float("w", 0.5).step(0.2);
    assert_all_near([it.time_of("Walk"), it.time_of("Run")], &[0.2, 0.2]);
}

#[test]
fn the_outer_clock_drives_nested_blends_and_machines() {
    for inner in ["<RangeBlend(inputs: [(pose: @Run)])>", "#inner"] {
        let state = if inner == "#inner" { "state inner R pose: @Run" } else { "" };
        let mut it = play(&format!("{GAITS}{}\n{state}", WALK_TO_RUN.replace("@Run", inner)));
        it.float("w", 0.5).step(0.1).step(0.1);
        assert_all_near([it.time_of("Walk"), it.time_of("Run")], &[0.25, 0.55]);
    }
}

#[test]
fn events_carry_their_weights_and_silent_clips_report_none() {
    let clips = "clip Walk 0 0 1 events: [(id: 'hit', time: 0.5)]\n clip Run 0 0 1 events: [(id: 'hit', time: 0.5)]\n";
    for (value, weights) in [(0.0, &[1.0][..]), (0.3, &[0.7, 0.3])] {
        let mut it = play(&format!("{clips}{WALK_TO_RUN}"));
        it.float("w", value).step(0.6);
        assert_all_near(it.events().iter().map(|event| event.weight).collect::<Vec<_>>(), weights);
    }
}

#[test]
fn roots_blend_in_their_own_frames() {
    let turned = Quat::from_rotation_y(FRAC_PI_2);
    let a = vec![
        Track::translation(Sketch::ROOT, &[(0.0, Vec3::ZERO), (0.5, Vec3::ZERO), (1.0, Vec3::X * 0.5)]),
        Track::rotation(Sketch::ROOT, &[(0.0, Quat::IDENTITY), (0.5, turned), (1.0, turned)]),
    ];
    let b = vec![Track::translation(Sketch::ROOT, &[(0.0, Vec3::ZERO), (1.0, Vec3::Z)])];
    let mut it = Player::new(Sketch::with_clips(HALF, [("A", a), ("B", b)]).graph("default"));
    assert_all_near(it.step(0.6).step(0.1).root_motion().translation().to_array(), &[0.0, 0.0, 0.1]);
}

#[test]
fn rotations_blend_along_the_shorter_arc() {
    let held = |degrees: f32| {
        vec![Track::rotation(Sketch::BODY, &[(0.0, Quat::from_rotation_z(degrees.to_radians()))])]
    };
    let mut it =
        Player::new(Sketch::with_clips(HALF, [("A", held(170.0)), ("B", held(-170.0))]).graph("default"));
    assert_all_near((it.step(0.1).joint(Sketch::BODY).rotation * Vec3::X).to_array(), &[-1.0, 0.0, 0.0]);
}

fn by_velocity(clips: &str) -> Player {
    play(&format!(
        "{GAITS} clip Idle 0 0 2\n clip Still 0 0 0\n Float v\n result <VelocityBlend(speed: $v, clips: [{clips}])>"
    ))
}

#[test]
fn a_velocity_blend_solves_its_weight() {
    let mut it = by_velocity("@Run, @Walk");
    assert_near(it.float("v", 2.75).step(0.1).activity().nodes[&Id::new("clip-Run")].weight, 0.625);
}

#[test]
fn a_velocity_blend_travels_at_the_speed_asked_for_within_its_limits() {
    let travelled = |clips, speed| {
        by_velocity(clips).float("v", speed).trace(60, 0.05, Player::ahead).iter().sum::<f32>() / 3.0
    };
    for speed in [0.5, 1.5, 2.0, 2.75, 4.0, 6.0] {
        for clips in ["@Walk, @Run", "@Walk, @Idle, @Run", "@Still, @Walk, @Run", "@Walk(speed: 0.5), @Run"] {
            assert_near(travelled(clips, speed), speed);
        }
    }
    assert_all_near([0.0, 20.0].map(|speed| travelled("@Walk, @Run", speed)), &[1.5 * 0.25, 4.0 * 2.0]);
}
