//! Lanes, bounded memory, and replays through an edited graph.

use limber_debug::{History, Replay};
use limber_runtime::parts::Capture;
use limber_runtime::{Detail, Instance, Scratch, Value};
use limber_testing::{Sketch, assert_near, key};

use super::record;

fn sketch(threshold: f32, length: f32) -> Sketch {
    Sketch::new(&format!(
        "clip A 0 0 1\n clip B 10 10 1 events: [(id: 'step', time: 0.25)]\n Float speed\n Trigger jump buffer: 0.5
        state m A pose: @A\n state m B pose: @B, tags: ['moving']
        way A B condition: <Compare(a: $speed, is: Above, b: {threshold:?})>, length: {length:?}, easing: Linear"
    ))
}

const INPUTS: [(usize, &str, Value); 3] =
    [(3, "speed", Value::Float(1.0)), (6, "speed", Value::Float(2.0)), (4, "jump", Value::Bool(true))];

fn x(history: &mut History, as_recorded: bool, frame: usize) -> f32 {
    let (replay, recording) = history.replay(as_recorded);
    let mut instance = replay.seek(recording, frame, &[]).unwrap().0.instance;
    instance
        .pose(&mut Scratch::new(&Sketch::skeleton()), Detail::Full)
        .unwrap()
        .joint(Sketch::BODY)
        .translation
        .x
}

#[test]
fn lanes_hold_states_blends_events_and_values() {
    let replay = Replay::of(&record(&sketch(0.5, 0.4), "default", 10, &INPUTS), Vec::new());
    let lanes = replay.lanes();
    let spans: Vec<_> = lanes.machines[0]
        .spans
        .iter()
        .map(|span| (&*span.name, span.frames.clone(), span.blended, span.left))
        .collect();
    // The transition starts at the end of frame 3, and its 0.4 s are over in frame 7.
    assert_eq!(spans, [("A", 0..7, 0, 3), ("B", 3..10, 7, 10)]);
    let events: Vec<_> =
        lanes.events.iter().map(|lane| (&*lane.name, lane.marks[0].clone(), lane.marks.len())).collect();
    assert_eq!(events, [("moving", 3..10, 1), ("step", 6..7, 1)]);
    let values = |name: &str| {
        [2, 4, 5, 9].map(|frame| lanes.curves.iter().find(|curve| curve.name == name).unwrap().at(frame))
    };
    assert_eq!(values("speed"), [0.0, 1.0, 1.0, 2.0].map(|speed| Some(Value::Float(speed))));
    assert_eq!(values("jump"), [None, Some(Value::Bool(true)), None, None]);
    assert_eq!(lanes.decisions(key("A-B").id()).collect::<Vec<_>>(), [3]);
}

#[test]
fn an_edit_replays_the_same_inputs_and_finds_the_first_difference() {
    let mut history = History::of(record(&sketch(0.5, 0.4), "default", 10, &INPUTS));
    let mut edit = |threshold, length| {
        history.set_graphs(vec![sketch(threshold, length).graph("default")]);
        assert!(history.work(|| true));
        (
            history.is_edited(),
            history.first_difference(),
            [false, true].map(|as_recorded| x(&mut history, as_recorded, 5)),
        )
    };
    assert_eq!(edit(0.5, 0.4), (false, None, [5.0, 5.0]));
    assert_eq!(edit(0.7, 0.4), (true, None, [5.0, 5.0]));
    // With the higher threshold it waits for frame 6; with the longer blend it first lags in frame 4.
    assert_eq!(edit(1.5, 0.4), (true, Some(3), [0.0, 5.0]));
    assert_eq!(edit(0.5, 0.8), (true, Some(4), [2.5, 5.0]));
}

#[test]
fn an_edit_in_mid_recording_does_not_reset_the_replay_through_it() {
    let (old, new) = (sketch(0.5, 4.0).graph("default"), sketch(1.5, 4.0).graph("default"));
    let (mut history, mut capture, mut instance) =
        (History::default(), Capture::default(), Instance::new(old));
    instance.set_value("speed", Value::Float(1.0)).unwrap();
    for frame in 0..21 {
        if frame == 10 {
            instance.reload(new.clone());
            history.set_graphs(vec![new.clone()]);
        }
        history.push(capture.before_update(&instance, 0.1).clone());
        instance.update(0.1).unwrap();
    }
    history.work(|| true);
    assert_near(x(&mut history, true, 20), 5.0);
    assert_near(x(&mut history, false, 20), 0.0);
}

#[test]
fn a_growing_recording_keeps_ten_minutes_and_its_oldest_frame_still_plays() {
    // The blend lasts 5,000 s, so x tells the frame.
    let graph = sketch(0.5, 5000.0).graph("default");
    let (mut history, mut capture, mut instance) =
        (History::default(), Capture::default(), Instance::new(graph));
    instance.set_value("speed", Value::Float(1.0)).unwrap();
    let mut most = 0;
    for _ in 0..History::FRAMES + 1000 {
        history.push(capture.before_update(&instance, 0.125).clone());
        instance.update(0.125).unwrap();
        most = most.max(history.recording().frames().len());
    }
    let frames = history.recording().frames();
    assert!(
        frames.start > 0 && frames.len() >= History::FRAMES && most <= History::FRAMES + 300,
        "{frames:?}, {most}"
    );
    assert_near(x(&mut history, true, frames.start), frames.start as f32 * 0.125 / 500.0);
    let speed = history.view(true).lanes().curves.iter().find(|curve| curve.name == "speed").unwrap();
    assert_eq!(speed.at(frames.start), Some(Value::Float(1.0)));
}

#[test]
fn the_graphs_that_edits_leave_behind_are_bounded_too() {
    let small = sketch(0.5, 5000.0).export("default");
    let mut export = limber_runtime::parts::Export::from_bytes(&small).unwrap();
    export.dataset = "x".repeat(History::BYTES / 50);
    let bytes = export.to_bytes();
    let load = || std::sync::Arc::new(limber_runtime::Graph::from_bytes(&bytes).unwrap());
    let (mut history, mut capture, mut instance) =
        (History::default(), Capture::default(), Instance::new(load()));
    instance.set_value("speed", Value::Float(1.0)).unwrap();
    for _ in 0..70 {
        instance.reload(load());
        history.push(capture.before_update(&instance, 0.125).clone());
        instance.update(0.125).unwrap();
        assert!(history.recording().bytes() <= History::BYTES);
    }
    let frames = history.recording().frames();
    assert!(frames.start > 0 && frames.end == 70, "{frames:?}");
    assert_near(x(&mut history, true, frames.start), frames.start as f32 * 0.125 / 500.0);
}
