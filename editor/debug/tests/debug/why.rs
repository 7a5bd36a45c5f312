//! Each reason that the debugger can give.

use limber_debug::{Inquiry, Replay};
use limber_runtime::{Id, Value};
use limber_testing::{Sketch, key};

use super::record;

const ON: Value = Value::Bool(true);
const OFF: Value = Value::Bool(false);
const STATES: &str = "clip A 0 1 1 looping: false\n clip B 0 1 1\n clip C 0 1 1\n Float speed\n Bool go\n Bool back\n Trigger jump\n Id weapon
    state m A pose: @A\n state m B pose: @B\n state m C pose: @C\n";
const FAST: &str = "<Compare(a: $speed, is: Above, b: 0.1)>";

/// The verdicts on an item, or on `FROM>TO`, in one frame of a graph with the states A, B and C.
#[track_caller]
fn why(script: &str, inputs: &[(usize, &str, Value)], about: &str, frame: usize) -> Vec<String> {
    let sketch = Sketch::new(&format!("{STATES}{script}"));
    let (recording, build) = (record(&sketch, "default", frame + 3, inputs), sketch.build());
    let replay = &mut Replay::of(&recording, Vec::new());
    let mut inquiry = Inquiry { document: &sketch.document, build: &build, recording: &recording, replay };
    let verdicts = match about.split_once('>') {
        Some((from, to)) => inquiry.between(&key(from), &key(to), frame),
        None => inquiry.about(&key(about), frame),
    };
    verdicts.iter().map(ToString::to_string).collect()
}

/// What the transition from A to B says of this condition in frame 0.
#[track_caller]
fn condition(condition: &str, inputs: &[(&str, Value)]) -> String {
    let inputs: Vec<_> = inputs.iter().map(|&(name, value)| (0, name, value)).collect();
    why(&format!("way A B condition: {condition}"), &inputs, "A-B", 0).remove(0).replace("A to B ", "")
}

#[test]
fn a_condition_is_given_with_its_values() {
    let speed = |speed| [("speed", Value::Float(speed))];
    assert_eq!(condition(FAST, &speed(0.08)), "did not fire: speed is 0.08, needs more than 0.1");
    assert_eq!(condition(FAST, &speed(0.5)), "fired: speed is 0.5, which is more than 0.1");
    assert_eq!(condition(FAST, &speed(0.0999)), "did not fire: speed is 0.0999, needs more than 0.1");
    assert_eq!(
        condition(&format!("<Not(input: {FAST})>"), &speed(2.0)),
        "did not fire: speed is 2, needs at most 0.1"
    );
    assert_eq!(
        condition("<Compare(a: 3.0, is: Below, b: $speed)>", &[]),
        "did not fire: speed is 0, needs more than 3"
    );
    assert_eq!(
        condition("<Compare(a: <TimeInState()>, is: AtLeast, b: $speed)>", &speed(2.0)),
        "did not fire: time in state is 0.1, needs at least speed (2)"
    );
    assert_eq!(
        condition("<InRange(value: $speed, min: 1.0, max: 2.0)>", &[]),
        "did not fire: speed is 0, needs from 1 to 2"
    );
    assert_eq!(
        condition("<IdIs(id: $weapon, one_of: ['axe', 'bow'])>", &[("weapon", Value::Id(Id::NONE))]),
        "did not fire: weapon is empty, needs axe or bow"
    );
    assert_eq!(condition("<Finished()>", &[]), "did not fire: the state has not finished");
    assert_eq!(condition("true", &[]), "fired: it has no condition");
}

#[test]
fn every_unmet_part_is_listed_though_the_runtime_stops_at_the_first() {
    let all = format!("<And(inputs: [$go, $back, {FAST}])>");
    assert_eq!(
        condition(&all, &[("back", ON)]),
        "did not fire: go is false, needs true; speed is 0, needs more than 0.1"
    );
    assert_eq!(
        condition("<Or(inputs: [$go, $jump])>", &[]),
        "did not fire: go is false, needs true; or jump was not fired"
    );
}

#[test]
fn a_trigger_is_seen_as_it_was_at_the_decision() {
    assert_eq!(condition("$jump", &[("jump", ON)]), "fired: jump was fired");
}

#[test]
fn the_source_was_not_current() {
    let expected = ["B to C did not fire: its source, B, was not current; A was"];
    assert_eq!(why("way B C condition: true", &[], "B-C", 1), expected);
    assert_eq!(
        why("global m C condition: $go", &[], "B>C", 1),
        ["Global to C did not fire: its source, B, was not current; A was"]
    );
}

#[test]
fn an_earlier_transition_won() {
    let script = "way A B condition: $go\n global m C condition: $go";
    assert_eq!(
        why(script, &[(2, "go", ON)], "to-C", 2),
        ["Global to C did not fire: an earlier transition won: A to B"]
    );
    assert_eq!(why(script, &[(2, "go", ON)], "to-C", 3), ["Global to C fired: go is true"]);
    assert_eq!(
        why(script, &[(2, "go", ON)], "to-C", 4),
        ["Global to C did not fire: C is already current, and Restart is off"]
    );
}

#[test]
fn a_conduit_blocks_or_replaces_a_global_transition() {
    assert_eq!(
        why("block A C\n global m C condition: true", &[], "A>C", 0),
        ["Global to C did not fire: an empty conduit from A to C blocks it"]
    );
    assert_eq!(
        why("way A C condition: $go\n global m C condition: true", &[], "A~C", 0),
        [
            "A to C did not fire: go is false, needs true",
            "Global to C did not fire: the conduit from A to C takes its place"
        ]
    );
    assert_eq!(why("", &[], "A>B", 0), ["A to B did not fire: no transition leads that way"]);
}

#[test]
fn the_target_is_still_blending_out() {
    let script = "way A B condition: $go, length: 0.5\n way B A condition: $back";
    let inputs = [(0, "go", ON), (1, "go", OFF), (2, "back", ON)];
    let blocked =
        "B to A did not fire: the target, A, is still blending out, and the transition is not forced";
    assert_eq!(why(script, &inputs, "B-A", 1), [format!("{blocked}. Also, back is false, needs true")]);
    assert_eq!(why(script, &inputs, "B-A", 4), [blocked]);
    assert_eq!(why(script, &inputs, "B-A", 5), ["B to A fired: back is true"]);
    assert_eq!(why(&format!("{script}, forced: true"), &inputs, "B-A", 2), ["B to A fired: back is true"]);
}

#[test]
fn the_target_has_no_pose() {
    assert_eq!(
        why("state m D pose: @Missing\n way A D condition: true", &[], "A-D", 0),
        ["A to D did not fire: the target, D, has no pose in this dataset (default)"]
    );
    assert_eq!(
        why("state m D pose: <GraphSlot(name: 'seat')>\n way A D condition: true", &[], "A-D", 0),
        ["A to D did not fire: the target, D, has no pose: the game has not filled its slot"]
    );
}

#[test]
fn the_window_is_not_open() {
    assert_eq!(
        why("way A B condition: true, window: (from: 0.5, to: 0.75)", &[], "A-B", 1),
        ["A to B did not fire: A has played 0.2 of its length, and the window is from 0.5 to 0.75"]
    );
}

#[test]
fn the_machine_is_not_running_just_started_or_outgoing() {
    let script =
        "state m D pose: #inner\n state inner X pose: @A\n state inner Y pose: @B\n way X Y condition: $back
        way A D condition: $go, length: 0.0\n way D C condition: $jump, length: 1.0";
    let at = |frame| {
        why(script, &[(1, "go", ON), (3, "jump", ON), (4, "back", ON)], "X-Y", frame)
            .remove(0)
            .replace("X to Y did not fire: ", "")
    };
    assert_eq!(at(0), "its machine is not running, since D is not current");
    assert_eq!(at(1), "its machine has only just started, and is checked from the next frame on");
    assert_eq!(at(2), "back is false, needs true");
    assert_eq!(at(4), "its machine is outgoing: D is being left, so nothing inside it starts a transition");
}

#[test]
fn entry_overrides_are_explained_as_of_the_machines_start() {
    let script = format!(
        "state m D pose: @Missing\n entry m D\n entry m B condition: {FAST}\n entry m C condition: $go"
    );
    assert_eq!(
        why(&script, &[(0, "go", ON), (1, "speed", Value::Float(9.0))], "m", 2),
        [
            "Starting in D was not chosen: it has no pose in this dataset (default)",
            "Starting in B was not chosen: speed is 0, needs more than 0.1",
            "Starting in C was chosen: go is true",
            "Starting in A was not chosen: an earlier one won",
        ]
    );
    assert_eq!(
        why(&script, &[], "m", 0)[3],
        "Starting in A was chosen: it is the entry state, and no override held"
    );
}

#[test]
fn selectors_are_explained() {
    let selector = "state m D pose: <pick=Selector(options: [(pose: @A, condition: false), (pose: @Missing), (pose: @B)])>\n way A D condition: $go";
    assert_eq!(
        why(selector, &[(1, "go", ON)], "pick", 3),
        [
            "A was not chosen: its condition is set to never",
            "Missing was not chosen: it has no pose in this dataset (default)",
            "B was chosen: it is the fallback, and no condition held",
        ]
    );
    assert!(why(selector, &[(1, "go", ON)], "pick", 0)[0].contains("has not started"));
    let random = "state m D pose: <pick=RandomSelector(options: [(pose: @A, weight: 0.0), (pose: @B, weight: 2.5)], avoid_repeats: false)>\n way A D condition: true";
    assert_eq!(
        why(random, &[], "pick", 0),
        [
            "A was not chosen: its weight is 0, and the draw fell on another",
            "B was chosen: its weight is 2.5, and the draw fell on it"
        ]
    );
}

#[test]
fn a_one_shot_says_what_it_made_of_each_request() {
    let script = "Request ask\n slot B\n slot C\n slot Empty\n result <shot=OneShot(pose: #m, play: $ask, interruptible: false, \
        shots: [(slot: 'slot-B'), (slot: 'slot-C'), (slot: 'slot-Empty')])>";
    let inputs = [(1, "B"), (2, "C"), (3, "Empty"), (4, "Dance")]
        .map(|(frame, name)| (frame, "ask", Value::Id(Id::new(name))));
    let expected = [
        "A shot was not chosen: nothing was asked for",
        "B was chosen: it was asked for",
        "C was not chosen: B is playing, and Interruptible is off",
        "Empty was not chosen: its slot has no clip in this dataset (default)",
        "A shot was not chosen: none of the node's slots has the name that was asked for",
        "A shot was not chosen: nothing was asked for, and B plays on",
    ];
    for (frame, expected) in expected.into_iter().enumerate() {
        assert_eq!(why(script, &inputs, "shot", frame), [expected]);
    }
}
