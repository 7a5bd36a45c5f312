//! A transition's settings.

use limber_testing::{Player, assert_all_near, assert_near, play};

use super::GAITS;
use super::machines::abc;

fn walk_to_run(fields: &str) -> Player {
    play(&format!(
        "{GAITS} Trigger go\n state m W pose: @Walk\n state m R pose: @Run\n way W R condition: $go, {fields}"
    ))
}

#[test]
fn easing_shapes_the_blend() {
    for (easing, x) in [("Linear", 2.5), ("Smooth", 1.5625), ("In", 0.625), ("Out", 4.375)] {
        assert_near(abc(&format!("way A B length: 1, easing: {easing}")).step(0.0).step(0.25).x(), x);
    }
}

#[test]
fn the_length_is_read_once_and_can_be_cut_to_the_source() {
    assert_near(abc("way A B").step(0.0).step(0.1).x(), 5.0);
    let mut wired = abc("Float seconds default: 2\n way A B length: $seconds");
    assert_near(wired.step(0.0).float("seconds", 1.0).step(0.5).x(), 2.5);
    assert_near(abc("Float seconds default: -1\n way A B length: $seconds").step(0.0).x(), 10.0);
    assert_near(abc("way A B length: 1, cut_to_source: true").step(0.8).step(0.1).x(), 5.0);
}

#[test]
fn an_instant_transition_shows_the_target_and_keeps_the_root_motion() {
    let mut it = walk_to_run("length: 0");
    it.on("go").step(0.2);
    assert_all_near([it.x(), it.ahead()], &[0.0, 0.3]);
}

#[test]
fn a_window_opens_and_closes() {
    let window = "Bool go\n way A B condition: $go, window: (from: 0.4, to: 0.6)";
    assert_eq!(abc(window).on("go").trace(4, 0.1, Player::state), ["A", "A", "A", "B"]);
    let mut late = abc(window);
    late.step(0.65).on("go");
    assert_eq!(late.trace(4, 0.2, Player::state), ["A", "A", "A", "B"]);
}

#[test]
fn a_long_update_cannot_step_over_a_window() {
    assert_eq!(abc("way A B window: (from: 0.4, to: 0.41)").trace(2, 0.3, Player::state), ["A", "B"]);
    assert_eq!(abc("way A B window: (from: 1, to: 1)").trace(4, 0.3, Player::state), ["A", "A", "A", "B"]);
    assert_eq!(abc("way A B window: (from: 0.4, to: 0.5)").step(1.1).state(), "B");
}

#[test]
fn a_fraction_that_falls_back_is_not_taken_for_the_end_of_a_loop() {
    let clips = "clip A 0 0 1 looping: true, markers: [(id: 'left'), (id: 'right', time: 0.5)]
                 clip B 0 0 1 looping: true, markers: [(id: 'left'), (id: 'right', time: 0.2)]
                 Float w\n state m Move pose: POSE\n state m Done pose: @A\n way Move Done window: ()\n";
    let blend = clips.replace("POSE", "<RangeBlend(value: $w, inputs: [(pose: @A), (pose: @B, at: 1)])>");
    let machine = clips.replace("POSE", "#inner")
        + "state inner P pose: @A\n state inner Q pose: @B\n way P Q condition: <Compare(a: $w)>";
    for script in [blend, machine] {
        assert_eq!(play(&script).step(0.4).float("w", 1.0).step(0.01).states()[0], "Move");
    }
}

#[test]
fn the_target_starts_where_it_is_told_to() {
    // The walk is left at 0.75 s, half way through `right`, which in the run lasts from 0.1 s to 0.4 s.
    for (start, time) in [
        ("Beginning", 0.0),
        ("Fraction", 0.45),
        ("SyncIndex", 0.1),
        ("SyncIndexAndFraction", 0.25),
        ("SyncId", 0.1),
        ("SyncIdAndFraction", 0.25),
        ("SyncIndexAndFraction, sync_offset: 1", 0.55),
        ("SyncId, sync_offset: -1", 0.4),
    ] {
        let mut it = walk_to_run(&format!("length: 0, start: {start}"));
        assert_near(it.on("go").step(0.75).time_of("Run"), time);
    }
}

#[test]
fn a_sync_id_is_found_at_any_index() {
    for (start, time) in [("SyncId", 0.2), ("SyncIndex", 0.0)] {
        let mut it = play(&format!(
            "{GAITS} clip Stop 0 0 1 markers: [(id: 'right', time: 0.1), (id: 'left', time: 0.2)]
             state m W pose: @Walk\n state m S pose: @Stop\n way W S length: 0, start: {start}"
        ));
        assert_near(it.step(0.25).time_of("Stop"), time);
    }
}

#[test]
fn sync_offsets_shorten_a_flight() {
    for (offset, metres) in [(0, 15.0), (1, 10.0), (2, 5.0), (3, 0.0)] {
        let mut it = play(&format!(
            "clip A 0 0 1\n clip Flight 0 0 1.5 travel: (0, 0, 10), markers: [(id: 'b', time: 0.5), (id: 'c', time: 1)]
             state m A pose: @A\n state m F pose: @Flight\n way A F length: 0, sync_offset: {offset}"
        ));
        assert_near(it.trace(30, 0.07, Player::ahead).iter().sum(), metres);
    }
}

#[test]
fn a_synchronised_transition_runs_on_one_clock_until_it_ends() {
    let mut it = walk_to_run("length: 0.2, synchronised: true");
    // Half way through the blend an interval lasts 0.4 s, so 0.1 s is a quarter of one.
    it.on("go").step(0.25).step(0.1);
    assert_all_near([it.time_of("Walk"), it.time_of("Run")], &[0.375, 0.025]);
    assert_near(it.step(0.1).step(0.1).time_of("Run"), 0.225);

    let mut free = walk_to_run("length: 0.2, start: SyncIndexAndFraction");
    free.on("go").step(0.25).step(0.1);
    assert_all_near([free.time_of("Walk"), free.time_of("Run")], &[0.35, 0.05]);
}

#[test]
fn a_synchronised_transition_keeps_the_feet_in_step_across_seams() {
    let mut it = walk_to_run("length: 5, synchronised: true");
    it.on("go").step(0.1);
    for _ in 0..100 {
        it.step(0.04);
        let apart = it.time_of("Walk") - (it.time_of("Run") - 0.4) / 0.6;
        assert_near(apart, apart.round());
    }
}

#[test]
fn root_motion_comes_from_either_state_or_both() {
    for (from, speed) in [("Blend", 1.5 * 0.75 + 4.0 * 0.25), ("Source", 1.5), ("Target", 4.0)] {
        let mut it = walk_to_run(&format!("length: 0.4, root_motion: {from}"));
        assert_near(it.on("go").step(0.0).step(0.1).ahead(), speed * 0.1);
        assert_near(it.step(0.3).step(0.1).ahead(), 0.4);
    }
}
