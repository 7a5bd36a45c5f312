//! The one-shot. The base has x = 0, so x is a shot's own x times how far it shows.

use limber_document::Code;
use limber_runtime::{Id, Value};
use limber_testing::{Player, Sketch, assert_all_near, assert_near, play};

const CLIPS: &str = "clip Base 0 0 1 looping: true, travel: (0, 0, 1)
    clip Wave 10 10 1 looping: true, travel: (0, 0, 3), events: [(id: 'first'), (id: 'last', time: 1)]
    clip Bow 20 20 1\n clip Ramp 0 10 1\n slot Wave\n slot Bow\n slot Ramp\n slot Empty\n Trigger stop\n Bool leave\n";
const SHOTS: &str =
    "shots: [(slot: 'slot-Wave'), (slot: 'slot-Bow'), (slot: 'slot-Ramp', speed: 2), (slot: 'slot-Empty')]";
const FADES: &str = "fade_in: 0.2, fade_out: 0.4";

fn node(fields: &str) -> String {
    format!("<shot=OneShot(pose: @Base, play: $ask, stop: $stop, {SHOTS}, {fields})>")
}

fn one_shot(parameter: &str, fields: &str) -> Player {
    play(&format!("{CLIPS} {parameter}\n Mask arm weights: {{'arm': 1}}\n result {}", node(fields)))
}

fn ask<'a>(it: &'a mut Player, name: &str) -> &'a mut Player {
    it.put("ask", Value::Id(Id::new(name)))
}

/// The ends that the last update reported.
fn ends(it: &mut Player) -> String {
    let name = |id| it.name_of(id).unwrap();
    let ends = it
        .events()
        .iter()
        .filter_map(|event| Some(format!("{} {}", name(event.id), name(event.value?.id()?))));
    ends.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_shot_fades_in_and_out_plays_once_and_reports_its_end() {
    let mut it = one_shot("Request ask", FADES);
    assert_eq!((it.step(0.1).x(), it.task_count()), (0.0, 1));
    let frames = ask(&mut it, "Wave").trace(11, 0.1, |it| (it.x(), it.heard(), ends(it)));
    let xs: Vec<f32> = frames.iter().map(|frame| frame.0).collect();
    assert_all_near(xs, &[5.0, 10.0, 10.0, 10.0, 10.0, 10.0, 7.5, 5.0, 2.5, 0.0, 0.0]);
    let heard: Vec<&str> = frames.iter().map(|frame| &*frame.1).collect();
    assert_eq!(heard, ["first", "", "", "", "", "", "", "", "", "last shot_finished", ""]);
    assert_eq!((&*frames[9].2, it.task_count()), ("shot_finished Wave", 1));
}

#[test]
fn the_fades_are_the_same_at_any_frame_rate_and_take_at_most_half_a_clip() {
    for frames in [1, 7, 48] {
        let mut it = one_shot("Request ask", FADES);
        assert_near(*ask(&mut it, "Wave").trace(frames, 0.8 / frames as f32, Player::x).last().unwrap(), 5.0);
    }
    // At twice the speed it lasts 0.5 s, and fades out over 0.25 s. After 0.4 s it is at 8, and shows by 0.4.
    assert_near(ask(&mut one_shot("Request ask", FADES), "Ramp").step(0.4).x(), 3.2);
    let mut abrupt = one_shot("Request ask", "fade_in: 0, fade_out: 0");
    assert_all_near(ask(&mut abrupt, "Bow").trace(3, 0.45, Player::x), &[20.0, 20.0, 0.0]);
    assert_eq!(ends(ask(&mut abrupt, "Bow").step(50.0)), "shot_finished Bow");
}

#[test]
fn a_new_shot_crossfades_from_the_old_one_which_is_reported_as_cut_short() {
    let mut it = one_shot("Request ask", FADES);
    ask(&mut it, "Wave").step(0.3);
    assert_eq!(ends(ask(&mut it, "Bow").step(0.1)), "shot_interrupted Wave");
    assert_all_near([it.x(), it.step(0.1).x()], &[15.0, 20.0]);
    // In its own fade-out it has done its part.
    assert_eq!(ends(ask(it.step(0.5), "Bow").step(0.1)), "shot_finished Bow");
}

#[test]
fn asking_in_every_frame_does_not_jump() {
    let (mut it, mut before) = (one_shot("Request ask", FADES), 0.0);
    for frame in 0..100 {
        let x = ask(&mut it, ["Wave", "Bow"][frame % 2]).step(0.01).x();
        // The level, and each of three voices, moves by a twentieth of at most 20 m.
        assert!((x - before).abs() <= 4.0, "{frame}: {before} to {x}");
        before = x;
    }
    assert!(before >= 10.0);
}

#[test]
fn stop_fades_a_shot_out_and_leaving_the_state_cuts_it_short() {
    let mut it = one_shot("Request ask", FADES);
    assert_eq!(ends(ask(&mut it, "Wave").step(0.3).on("stop").step(0.1)), "shot_interrupted Wave");
    assert_near(it.x(), 7.5);
    let frames = it.trace(4, 0.1, |it| (it.x(), ends(it)));
    assert_all_near(frames.iter().map(|frame| frame.0).collect::<Vec<_>>(), &[5.0, 2.5, 0.0, 0.0]);
    assert!(frames.iter().all(|frame| frame.1.is_empty()));

    let states = format!(
        "state m A pose: {}\n state m B pose: @Bow\n way A B condition: $leave, length: 0",
        node(FADES)
    );
    let mut it = play(&format!("{CLIPS} Request ask\n {states}\n result #m"));
    assert_eq!(ends(ask(&mut it, "Wave").step(0.3).on("leave").step(0.1)), "shot_interrupted Wave");
}

#[test]
fn an_id_plays_when_it_changes_and_an_unknown_name_or_an_empty_slot_changes_nothing() {
    let mut it = one_shot("Id ask", FADES);
    assert_all_near(ask(&mut it, "Wave").trace(4, 0.5, Player::x), &[10.0, 0.0, 0.0, 0.0]);
    assert_near(ask(ask(&mut it, "").step(0.1), "Wave").step(0.2).x(), 10.0);
    for name in ["Dance", "Empty"] {
        assert_eq!((ask(&mut it, name).step(0.1).x(), ends(&mut it)), (10.0, String::new()));
    }
}

#[test]
fn a_buffered_request_waits_for_a_shot_that_cannot_be_interrupted() {
    // Wave starts to fade out at 0.6 s, and Bow is asked for at 0.4 s.
    for (buffer, expected) in [(0.0, ""), (0.15, ""), (0.3, "shot_finished Wave")] {
        let mut it =
            one_shot(&format!("Request ask buffer: {buffer}"), &format!("{FADES}, interruptible: false"));
        ask(ask(&mut it, "Wave").step(0.4), "Bow");
        assert_eq!(it.trace(4, 0.1, ends), ["", "", expected, ""], "{buffer}");
        assert_near(it.x(), if expected.is_empty() { 5.0 } else { 20.0 });
    }
}

#[test]
fn a_mask_a_weight_and_root_motion_apply_as_for_a_layer() {
    let mut it = one_shot("Request ask", "mask: <NamedMask(mask: 'arm')>, weight: 0.5");
    assert_all_near(&ask(&mut it, "Wave").step(0.3).xs()[..2], &[0.0, 5.0]);
    assert_near(it.step(0.1).ahead(), 0.1);
    assert_near(
        ask(&mut one_shot("Request ask", "root_motion: true"), "Wave").step(0.3).step(0.1).ahead(),
        0.3,
    );
}

#[test]
fn a_reload_finds_the_shot_again_by_its_name() {
    let graph = |shots: &str| {
        let node = format!("<shot=OneShot(pose: @Base, play: $ask, shots: [{shots}], {FADES})>");
        Sketch::new(&format!("{CLIPS} Request ask\n result {node}")).graph("default")
    };
    let mut it = one_shot("Request ask", FADES);
    ask(&mut it, "Bow").step(0.7).reload(graph("(slot: 'slot-Bow')"));
    assert_near(it.step(0.1).x(), 10.0);
    it.reload(graph("(slot: 'slot-Wave')"));
    assert_eq!(it.step(0.1).x(), 0.0);
}

#[test]
fn the_checker_knows_its_events_and_its_mistakes() {
    let codes = |result: &str| {
        let script = format!("clip A 0 1 1\n clip B 0 1 1\n slot B\n Request ask\n result {result}");
        Sketch::new(&script).build().problems.iter().map(|it| it.code).collect::<Vec<_>>()
    };
    let with = |fields: &str| format!("<OneShot(pose: @A, play: $ask, {fields})>");
    let sound = with("shots: [(slot: 'slot-B')]");
    assert_eq!(
        codes(&format!("<Emit(pose: {sound}, when: <EventPresent(ids: ['shot_finished'])>, id: 'e')>")),
        []
    );
    assert_eq!(codes(&with("shots: [(slot: 'slot-B'), (slot: 'slot-B')]")), [Code::Duplicate]);
    assert_eq!(codes(&with("shots: [(slot: 'slot-B')], mode: Additive")), [Code::AdditiveMismatch]);
    assert!(codes(&with("shots: []")).contains(&Code::BadSetting));
}
