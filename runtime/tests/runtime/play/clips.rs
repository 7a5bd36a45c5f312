//! One clip's time, root motion and events.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use limber_import::Track;
use limber_runtime::{Instance, RootMotion};
use limber_testing::{Player, Sketch, assert_all_near, assert_near, play};

/// A root that goes 2 m ahead in 1 s.
fn travelling(result: &str) -> Player {
    let track = Track::translation(Sketch::ROOT, &[(0.0, Vec3::ZERO), (1.0, Vec3::Z * 2.0)]);
    Player::new(Sketch::with_clips(result, [("A", vec![track])]).graph("default"))
}

/// The clip `A` on its own, under a synchronised blend, and in a machine.
const SETTINGS: [&str; 3] =
    ["result @A(FIELDS)", "result <RangeBlend(inputs: [(pose: @A(FIELDS))])>", "state m A pose: @A(FIELDS)"];

fn passes(it: &mut Player, count: usize, dt: f32) -> u32 {
    it.trace(count, dt, |it| it.named("hit").iter().map(|event| event.count).sum::<u32>()).iter().sum()
}

#[test]
fn a_clip_loops_or_holds_in_either_direction() {
    for setting in SETTINGS {
        for (fields, expected) in [
            ("", [4.0, 8.0, 10.0]),
            ("looping: Loop", [4.0, 8.0, 2.0]),
            ("reverse: true", [6.0, 2.0, 0.0]),
            ("speed: -1, looping: Loop", [6.0, 2.0, 8.0]),
            ("speed: 0.5", [2.0, 4.0, 6.0]),
        ] {
            let mut it = play(&format!("clip A 0 10 1\n{}", setting.replace("FIELDS", fields)));
            assert_all_near(it.trace(3, 0.4, Player::x), &expected);
        }
    }
}

#[test]
fn a_clip_starts_at_its_first_key_unless_told_otherwise() {
    for (markup, length, time) in [("", 1.0, 0.5), ("start: -0.5", 1.5, 1.0)] {
        let track = Track::translation(Sketch::BODY, &[(0.5, Vec3::X), (1.5, Vec3::X * 3.0)]);
        let graph = Sketch::with_clips(&format!("markup A {markup}\n result @A"), [("A", vec![track])])
            .graph("default");
        assert_near(graph.clips().next().unwrap().1, length);
        assert_near(Player::new(graph).step(time).x(), 2.0);
    }
}

#[test]
fn trimming_moves_events_with_the_keys() {
    let mut it = play(
        "clip A 0 10 1 start: 0.2, end: 0.8, events: [(id: 'cut', time: 0.1), (id: 'hit', time: 0.5)]\n result @A",
    );
    assert_eq!(it.trace(4, 0.2, Player::heard), ["", "hit", "", ""]);
    assert_near(it.x(), 8.0);
}

#[test]
fn a_joint_without_a_track_holds_the_rest_pose() {
    let script = "clip A 5 5 1\n state m A pose: @A\n state m B pose: @B\n way A B length: 1";
    let other = Track::translation(Sketch::BODY, &[(0.0, Vec3::ZERO)]);
    let mut it = Player::new(Sketch::with_clips(script, [("B", vec![other])]).graph("default"));
    assert_all_near(it.step(0.0).trace(2, 0.5, |it| it.xs()[2]), &[3.0, 1.0]);
}

#[test]
fn a_zero_length_clip_is_a_finished_pose() {
    let clips = "clip Z 3 3 0 looping: true, events: [(id: 'hit')]\n clip A 5 5 1 looping: true\n";
    let mut alone = play(&format!("{clips} result @Z"));
    assert_eq!(passes(&mut alone, 3, 0.1), 1);
    assert_near(alone.x(), 3.0);

    let mut half =
        play(&format!("{clips} result <RangeBlend(value: 0.5, inputs: [(pose: @Z), (pose: @A, at: 1)])>"));
    assert_all_near(half.trace(13, 0.1, Player::x), &[4.0; 13]);
    assert_near(half.time_of("A"), 0.3);

    let mut left =
        play(&format!("{clips} state m Z pose: @Z\n state m A pose: @A\n way Z A condition: <Finished()>"));
    assert_eq!(left.step(0.0).state(), "A");
}

#[test]
fn root_motion_crosses_the_seam_and_stops_at_the_end() {
    for setting in SETTINGS {
        let clip = |fields| travelling(&setting.replace("FIELDS", fields));
        assert_near(clip("looping: Loop").step(0.9).step(0.2).ahead(), 0.4);
        assert_near(clip("looping: Loop").step(0.9).step(7.2).ahead(), 14.4);
        assert_near(clip("looping: Loop, speed: -1").step(0.9).step(0.2).ahead(), -0.4);
        assert_all_near(clip("").trace(5, 0.3, Player::ahead), &[0.6, 0.6, 0.6, 0.2, 0.0]);
        assert_near(clip("").step(0.5).joint(Sketch::ROOT).translation.z, 0.0);
    }
}

#[test]
fn entering_in_mid_clip_gives_no_jump() {
    let mut it = travelling("state m A pose: @A\n state m B pose: @A\n way A B length: 0, start: Fraction");
    assert_all_near([it.step(0.5).ahead(), it.step(0.1).ahead()], &[1.0, 0.2]);
    assert_near(it.time_of("A"), 0.6);
}

#[test]
fn a_turning_loop_ends_in_the_same_place_at_any_step_size() {
    let tracks = vec![
        Track::translation(Sketch::ROOT, &[(0.0, Vec3::ZERO), (1.0, Vec3::Z)]),
        Track::rotation(Sketch::ROOT, &[(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_y(FRAC_PI_2))]),
    ];
    let graph = Sketch::with_clips("result @A(looping: Loop)", [("A", tracks)]).graph("default");
    for steps in [1, 2, 7, 180] {
        let motions = Player::new(graph.clone()).trace(steps, 3.0 / steps as f32, |it| it.root_motion());
        let total = motions.into_iter().fold(RootMotion::NONE, RootMotion::then);
        // Three sides of a square, turning left.
        assert_all_near(total.translation().to_array(), &[1.0, 0.0, 0.0]);
        assert_near(total.yaw(), 3.0 * FRAC_PI_2);
    }
}

#[test]
fn an_event_fires_once_a_pass_wherever_it_lies() {
    for setting in SETTINGS {
        for time in [0.0, 0.1, 0.125, 0.25] {
            for rate in [60, 24, 10, 4, 1] {
                for (fields, expected) in
                    [("", 1), ("reverse: true", 1), ("looping: Loop", 4), ("looping: Loop, reverse: true", 4)]
                {
                    let result = setting.replace("FIELDS", fields);
                    let mut it =
                        play(&format!("clip A 0 0 0.25 events: [(id: 'hit', time: {time})]\n{result}"));
                    let count = passes(&mut it, rate, 1.0 / rate as f32) + passes(&mut it, 2, 0.0);
                    assert_eq!(count, expected, "at {time} s and {rate} Hz in {result}");
                }
            }
        }
    }
}

#[test]
fn several_passes_in_one_update_are_one_event_with_a_count() {
    let mut it = play("clip A 0 0 1 looping: true, events: [(id: 'hit', time: 0.5)]\n result @A");
    let counts: Vec<u32> = it.step(3.2).events().iter().map(|event| event.count).collect();
    assert_eq!(counts, [3]);
}

#[test]
fn an_event_on_the_first_frame_fires_once_after_any_transition() {
    for fields in
        ["length: 0.1", "length: 0", "length: 0.1, synchronised: true", "length: 0.1, easing: Smooth"]
    {
        let mut it = play(&format!(
            "clip A 0 0 1\n clip B 0 0 1 events: [(id: 'hit')]
             state m A pose: @A\n state m B pose: @B\n way A B {fields}"
        ));
        assert_eq!(passes(&mut it, 1, 0.0) + passes(&mut it, 90, 1.0 / 60.0), 1, "{fields}");
    }
}

#[test]
fn a_ranged_event_begins_holds_and_ends() {
    let clip = "clip A 0 0 1 events: [(id: 'open', time: 0.2, length: 0.6)]\n";
    let mut whole = play(&format!("{clip} result @A"));
    assert_eq!(whole.trace(6, 0.2, Player::heard), ["", "open+", "open", "open", "open-", ""]);
    assert_eq!(play(&format!("{clip} result @A")).trace(3, 1.0, Player::heard), ["open+", "open-", ""]);
    assert_near(play(&format!("{clip} result @A")).step(0.35).events()[0].fraction, 0.25);

    let machine = format!("{clip} clip B 0 0 1\n Trigger go\n state m A pose: @A\n state m B pose: @B\n");
    let mut cut = play(&format!("{machine} way A B condition: $go, length: 0"));
    assert_eq!(cut.step(0.3).heard(), "open+");
    assert_eq!(cut.on("go").trace(3, 0.2, Player::heard), ["open", "open-", ""]);

    let mut faded = play(&format!("{machine} way A B condition: $go, length: 0.2"));
    assert_eq!(faded.step(0.3).on("go").trace(3, 0.1, Player::heard), ["open", "open~", "open-"]);
}

#[test]
fn a_pose_node_shows_one_frame_and_nothing_else() {
    for (fields, expected) in [("time: 0.25", 2.5), ("time: 0.5, in_seconds: true", 2.5), ("time: 7", 10.0)] {
        let mut it = play(&format!(
            "clip A 0 10 2 travel: (0, 0, 1), events: [(id: 'hit')]
             slot A
             result <Pose(slot: 'slot-A', {fields})>"
        ));
        assert_all_near([it.step(0.3).x(), it.ahead()], &[expected, 0.0]);
        assert_eq!(it.heard(), "");
    }
}

#[test]
fn a_random_start_follows_the_seed() {
    let graph = Sketch::new("clip A 0 10 1\n result @A(random_start: true)").graph("default");
    let start = |seed| {
        Player { instance: Instance::with_seed(graph.clone(), seed), ..Player::new(graph.clone()) }
            .step(0.0)
            .x()
    };
    assert_eq!(start(1), start(1));
    assert_ne!(start(1), start(2));
}
