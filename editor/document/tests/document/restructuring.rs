//! Splicing, reordering, retyping and tidying.

use limber_document::edit::Socket;
use limber_document::kinds::{BoolParameter, IntParameter, Transition, TriggerParameter};
use limber_document::{Part, arrange};
use limber_testing::{Player, Sketch, assert_mentions, assert_near, key};

const CLIPS: &str = "clip A 0 10 1\n clip B 10 10 1\n";

#[test]
fn a_loose_node_goes_into_a_wire() {
    let mut sketch = Sketch::new(&format!(
        "{CLIPS} state m S pose: @A\n item S/pose fast SpeedScale(scale: 2)\n item S/pose sum Add()"
    ));
    let wire = Socket { key: key("S"), pin: 0 };
    assert_eq!(sketch.document.splice_pin(&key("sum"), &wire), None);
    sketch.edit(|edit| edit.splice(&key("fast"), &wire));
    assert_near(Player::new(sketch.graph("default")).step(0.25).x(), 5.0);
    assert_eq!(sketch.document.splice_pin(&key("fast"), &wire), None);
}

#[test]
fn a_new_conduit_waits_for_a_condition() {
    let mut sketch = Sketch::new(&format!("{CLIPS} state m A pose: @A\n state m B pose: @B"));
    let conduit = sketch.edit(|edit| edit.add_conduit(&key("A"), &key("B")));
    let state = |sketch: &Sketch| Player::new(sketch.graph("default")).step(0.5).step(0.5).state();
    assert_eq!(state(&sketch), "A");
    let (way, _) = sketch.document.all::<Transition>(&conduit.scope(Part::Logic)).next().unwrap();
    let pin = Socket { key: way.clone(), pin: 0 };
    sketch.edit(|edit| edit.type_condition(&pin, "always"));
    assert_eq!(state(&sketch), "B");
}

#[test]
fn a_transition_takes_another_s_place_in_the_order() {
    let states =
        ["A", "B", "C", "D"].map(|name| format!("state m {name} pose: @A\n global m {name}\n")).concat();
    let mut sketch = Sketch::new(&format!("{CLIPS}{states}"));
    for (moved, place, expected) in
        [("to-D", "to-B", "ADBC"), ("to-A", "to-C", "DBCA"), ("to-B", "to-B", "DBCA")]
    {
        sketch.edit(|edit| edit.move_in_order(&key(moved), &key(place)));
        let globals = sketch.document.all::<Transition>(&key("m").scope(Part::Global));
        assert_eq!(String::from_iter(globals.map(|(key, _)| &key.as_str()[3..])), expected);
    }
}

#[test]
fn a_parameter_changes_to_the_types_that_its_uses_take() {
    let mut sketch = Sketch::new(&format!(
        "{CLIPS} Float speed default: 1.6, max: 4, group: 'Motion'\n Bool go\n state m A pose: @A\n state m B pose: @B\n \
         way A B condition: <And(inputs: [$go, <Compare(a: $speed, b: 1.8)>])>"
    ));
    let refusal = sketch.document.can_retype(&key("speed"), &BoolParameter::default().into()).unwrap_err();
    assert_mentions(refusal, &["A to B", "a float"]);
    sketch.edit(|edit| edit.retype(&key("speed"), &IntParameter::default().into()));
    sketch.edit(|edit| edit.retype(&key("go"), &TriggerParameter::default().into()));
    let expected = IntParameter { name: "speed".into(), group: "Motion".into(), default: 2, min: 0, max: 4 };
    assert_eq!(sketch.document.get(&key("speed")), Some(&expected));
    assert_eq!(Player::new(sketch.graph("default")).step(0.1).on("go").step(0.5).step(0.5).state(), "B");
}

#[test]
fn tidy_follows_the_flow_past_shortcuts_and_ways_back() {
    let states = ["Idle", "Land", "Loop", "Start", "Walk", "Hit", "Fall", "Up"]
        .map(|name| format!("state m {name} pose: @A\n"));
    let ways = [
        "Idle Walk",
        "Walk Idle",
        "Land Idle",
        "Start Land",
        "Idle Start",
        "Start Loop",
        "Loop Land",
        "Up Idle",
        "Fall Up",
        "Hit Fall",
    ];
    let script =
        format!("{CLIPS}{}{} global m Hit", states.concat(), ways.map(|way| format!("way {way}\n")).concat());
    let frames = arrange::tidy(&Sketch::new(&script).document, &key("m").scope(Part::States));
    for flow in [["Idle", "Start", "Loop", "Land"], ["Idle", "Hit", "Fall", "Up"]] {
        assert!(
            flow.map(|state| frames[&key(state).into()]).is_sorted_by(|a, b| a.max().x < b.min.x),
            "{frames:?}"
        );
    }
}

#[test]
fn tidy_puts_actions_that_only_lead_back_under_the_flow() {
    let names = ["Ground", "Start", "Fly", "Land", "Chop", "Stab"];
    let mut sketch = Sketch::new(
        &names.iter().fold(CLIPS.to_owned(), |text, name| text + &format!("state m {name} pose: @A\n")),
    );
    for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0), (4, 0), (5, 0)] {
        sketch.edit(|edit| edit.add_conduit(&key(names[from]), &key(names[to])));
    }
    let frames = arrange::tidy(&sketch.document, &key("m").scope(Part::States));
    let [flow @ .., chop, stab] = names.map(|name| frames[&key(name).into()]);
    assert!(flow.is_sorted_by(|left, right| left.max().x < right.min.x), "{flow:?}");
    assert!(flow.iter().all(|state| state.max().y < chop.min.y), "{flow:?} {chop:?}");
    assert!(chop.min.y == stab.min.y && chop.max().x < stab.min.x, "{chop:?} {stab:?}");
}

#[test]
fn a_machine_on_a_grid_has_a_place_for_each_box_however_it_is_joined() {
    let canvas = key("m").scope(Part::States);
    for (count, is_dense) in [(1, true), (12, true), (40, false)] {
        let states = (0..count).map(|state| format!("state m S{state} pose: @A\n"));
        let pairs = (0..count).flat_map(|from| (0..count).map(move |to| (from, to)));
        let ways = pairs.filter(|&(from, to)| is_dense || to == from + 1);
        let script: String = states.chain(ways.map(|(from, to)| format!("way S{from} S{to}\n"))).collect();
        let document = Sketch::new(&format!("{CLIPS}{script}")).document;
        let tidy = || arrange::tidy_for(&document, &canvas, Some([300.0, 200.0].into()));
        let frames: Vec<_> = tidy().into_values().collect();
        assert_eq!(frames.len(), count + 2);
        assert!((0..frames.len()).all(|at| frames[..at].iter().all(|other| !other.touches(frames[at], 8.0))));
        // Another thread does not remember the answer.
        let again = std::thread::scope(|threads| threads.spawn(tidy).join().unwrap());
        assert!(again.into_values().eq(frames), "the layout is repeatable");
    }
}

#[test]
fn tidy_crosses_no_arrows_of_one_cycle_beside_states_that_lead_straight_back() {
    let states = ["Idle", "Start", "Move", "Stop", "Left", "Right", "Attack", "Jump"];
    let mut ways = vec![[0, 1], [1, 2], [2, 3], [3, 0], [7, 0]];
    ways.extend((4..7).flat_map(|state| [[0, state], [state, 0]]));
    let lines = states.iter().map(|name| format!("state m {name} pose: @A\n"));
    let script: String =
        lines.chain(ways.iter().map(|&[a, b]| format!("way {} {}\n", states[a], states[b]))).collect();
    let frames =
        arrange::tidy(&Sketch::new(&format!("{CLIPS}{script}")).document, &key("m").scope(Part::States));
    let centres = states.map(|state| frames[&key(state).into()]).map(|it| it.min + it.size / 2.0);
    let separates = |[a, b]: [usize; 2], ends: [usize; 2]| {
        let [c, d] = ends.map(|end| (centres[b] - centres[a]).perp_dot(centres[end] - centres[a]));
        c * d < 0.0
    };
    for (&one, &other) in ways.iter().flat_map(|one| ways.iter().map(move |other| (one, other))) {
        assert!(!(separates(one, other) && separates(other, one)), "{one:?} crosses {other:?}");
    }
}
