//! The clock, driven clips, emitted events and requests.

use glam::{Quat, Vec3};
use limber_import::Track;
use limber_runtime::{Id, Value};
use limber_testing::{Player, Sketch, assert_all_near, assert_near, play};

const CLIP: &str = "
    clip A 0 10 2 events: [(id: 'start'), (id: 'half', time: 1), (id: 'open', time: 1.2, length: 0.4), (id: 'end', time: 2)]
    Float t
";

fn ask<'a>(player: &'a mut Player, name: &str) -> &'a mut Player {
    player.put("go", Value::Id(Id::new(name)))
}

#[test]
fn the_clock_runs_on_through_a_transition() {
    let mut it = play(
        "clip A 0 10 1\n Bool b\n state m S pose: @A\n state m T pose: <Pose(slot: 'slot-A', time: <Clock()>)>
         way S T condition: $b, length: 0",
    );
    assert_near(it.step(0.25).step(0.25).on("b").step(0.25).x(), 7.5);
    assert_eq!(it.time(), 0.75);
}

#[test]
fn rounding_and_remainders_work_below_zero_too() {
    let cases = [
        ("Round(value: $t, step: 2)", [4.0, -4.0]),
        ("Round(value: $t, step: 2, way: Down)", [2.0, -4.0]),
        ("Round(value: $t, step: 2, way: Up)", [4.0, -2.0]),
        ("Round(value: $t, step: 0)", [0.0, 0.0]),
        ("Remainder(value: $t, step: 2)", [1.5, 0.5]),
        ("Divide(a: $t, b: 0)", [0.0, 0.0]),
        ("Divide(a: $t, b: 0, unbounded: true)", [5.0, -5.0]),
    ];
    for (node, expected) in cases {
        let mut it = play(&format!(
            "clip A -5 5 1\n slot A\n Float t\n result <Pose(slot: 'slot-A', time: <Remap(value: <{node}>, from_min: -5, from_max: 5)>)>"
        ));
        assert_all_near([3.5, -3.5].map(|t| it.float("t", t).step(0.1).x()), &expected);
    }
}

#[test]
fn a_driven_clip_loops_and_reports_what_it_passes_on_the_way_up() {
    let mut it = play(&format!("{CLIP} slot A\n result <DrivenClip(slot: 'slot-A', time: $t)>"));
    let steps = [
        (0.25, 2.5, ""),
        (0.5, 5.0, ""),
        (0.55, 5.5, "half"),
        (0.1, 1.0, ""),
        (-0.1, 9.0, ""),
        (0.1, 1.0, "end start"),
        (0.7, 7.0, "half open+"),
    ];
    for (t, x, heard) in steps {
        assert_near(it.float("t", t).step(0.1).x(), x);
        assert_eq!(it.heard(), heard, "at {t}");
    }
    assert_near(it.named("open")[0].fraction, 0.5);
    it.float("t", 0.9).step(0.1).float("t", 7.9).step(0.1);
    assert_eq!((it.heard(), it.named("half")[0].count), ("end half open+ start".into(), 1));
}

#[test]
fn a_driven_clip_that_does_not_loop_stops_at_its_ends() {
    let mut it = play(&format!(
        "{CLIP} slot A\n result <DrivenClip(slot: 'slot-A', time: $t, looping: false, private: ['half'])>"
    ));
    for (t, x, heard) in
        [(-3.0, 0.0, ""), (0.55, 5.5, "start"), (1.0, 10.0, "end open+"), (2.5, 10.0, "open-")]
    {
        assert_near(it.float("t", t).step(0.1).x(), x);
        assert_eq!(it.heard(), heard, "at {t}");
    }
}

#[test]
fn by_the_clock_only_a_change_of_parameter_passes_nothing() {
    for (clock_only, heard) in [(false, "half up"), (true, "")] {
        let mut it = play(&format!(
            "{CLIP} slot A
             result <Emit(id: 'up', pose: <DrivenClip(slot: 'slot-A', time: <sum=Add(a: <Clock()>, b: $t)>, clock_only: {clock_only})>, \
                          when: <Crossing(value: 'sum', level: 0.5, clock_only: {clock_only})>)>"
        ));
        assert_eq!(it.step(0.125).float("t", 0.4).step(0.01).heard(), heard);
        assert_eq!(it.float("t", 0.0).step(0.125).heard(), "");
        assert_eq!(it.step(0.25).heard(), "half up");
        assert_eq!(it.step(0.01).heard(), "");
    }
}

#[test]
fn a_private_event_starts_a_transition_unheard() {
    let mut it = play(
        "clip A 0 10 1\n Bool b\n state m S pose: <Emit(pose: @A, when: $b, id: 'hush', private: true)>\n state m T pose: @A
         way S T condition: <EventPresent(ids: ['hush'])>",
    );
    assert_eq!(it.step(0.1).state(), "S");
    assert_eq!((it.on("b").step(0.1).state(), it.heard()), ("T".into(), String::new()));
}

#[test]
fn a_crossfade_turns_at_a_steady_rate_and_reports_both_inputs_in_full() {
    let turned = vec![Track::rotation(Sketch::BODY, &[(0.0, Quat::from_rotation_x(160.0_f32.to_radians()))])];
    let sketch = Sketch::with_clips(
        &format!("{CLIP} result <Crossfade(a: @A, b: @Turned, weight: $t)>"),
        [("Turned", turned)],
    );
    let mut it = Player::new(sketch.graph("default"));
    assert_eq!(it.float("t", 1.0).step(0.5).named("start")[0].weight, 1.0);
    let body = it.float("t", 0.25).step(0.5).joint(Sketch::BODY);
    assert!((body.rotation.to_scaled_axis() - Vec3::X * 40.0_f32.to_radians()).length() < 1e-4, "{body:?}");
    assert_near(body.translation.x, 0.75 * 5.0);
}

const ASKED: &str = "
    clip A 0 10 1 events: [(id: 'a', time: 0.15)]\n clip B 0 1 1 events: [(id: 'b', time: 0.05)]\n Request go
    state m S pose: @A, events: [(id: 'out', when: Exit)]\n state m T pose: @B, tags: ['tag']
    way T S condition: <IdIs(id: $go, one_of: ['S'])>, length: 0.5
";

#[test]
fn an_instant_transition_answers_a_request_before_the_update() {
    let mut it = play(&format!("{ASKED} way S T condition: <IdIs(id: $go, one_of: ['T'])>, length: 0"));
    ask(it.step(0.1), "T").step(0.1);
    assert_eq!((it.state(), it.heard()), ("T".into(), "b out+ tag+".into()));
    assert_near(it.x(), 0.1);
    // A blend starts at the end of the update, as any other does, and an instant one can cut it short.
    ask(&mut it, "S").step(0.1);
    assert_eq!((it.state(), it.time_of("B")), ("S".into(), 0.2));
    assert_near(ask(&mut it, "T").step(0.1).x(), 0.1);
}

#[test]
fn a_request_lasts_one_update() {
    let mut it = play(&format!(
        "{ASKED} way S T condition: <And(inputs: [<IdIs(id: $go, one_of: ['T'])>, <Compare(a: <TimeInState()>, b: 0.15)>])>, length: 0"
    ));
    assert_eq!(ask(&mut it, "T").step(0.1).value("go"), Some(Value::Id(Id::NONE)));
    assert_eq!(it.step(0.1).state(), "S");
    assert_eq!(ask(&mut it, "T").step(0.1).state(), "T");
}
