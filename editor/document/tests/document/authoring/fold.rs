//! Folding states into a nested machine.

use limber_document::kinds::{Conduit, EntryOverride, State, StateMachine, Transition};
use limber_document::{Assets, Content, Document, Key, Part, Spot, compile};
use limber_runtime::{Id, Value};
use limber_testing::{Sketch, assert_mentions, key};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::{assert_no_overlap, assert_same_route, keys, refused, routes, sample, switches, undoable};

fn inner(document: &Document, holder: &Key) -> Key {
    let Content::Machine(machine) = document.content(holder) else { panic!("{holder} holds no machine") };
    machine.clone()
}

/// Folds each subset of the machine's states in turn, and returns how many problems the checker then finds.
#[track_caller]
fn assert_every_fold_is_exact(
    document: &Document,
    assets: &Assets,
    machine: &str,
    inputs: &[(&str, Vec<Value>)],
) -> usize {
    let expected = routes(document, assets, inputs);
    let states: Vec<Key> =
        document.all::<State>(&key(machine).scope(Part::States)).map(|it| it.0.clone()).collect();
    let mut problems = 0;
    for subset in 1..1 << states.len() {
        let group: Vec<Key> =
            (0..states.len()).filter(|bit| subset >> bit & 1 == 1).map(|bit| states[bit].clone()).collect();
        let mut folded = document.clone();
        undoable(&mut folded, |edit| edit.fold_states(&group));
        assert_same_route(&routes(&folded, assets, inputs), &expected, &folded);
        problems +=
            compile(&folded, Ok(assets)).problems.iter().inspect(|it| println!("{group:?}: {it:?}")).count();
    }
    problems
}

#[test]
fn every_fold_of_combat_visits_the_same_states() {
    let (document, assets) = sample("combat");
    let attacks = ["none", "A", "B", "C", "D", "E", "unknown"].map(|name| Value::Id(Id::new(name)));
    assert_eq!(assert_every_fold_is_exact(&document, &assets, "body", &[("attack", attacks.into())]), 0);
}

#[test]
fn every_fold_of_slide_visits_the_same_states() {
    let (document, assets) = sample("slide");
    for machine in ["body", "sliding"] {
        assert_eq!(
            assert_every_fold_is_exact(&document, &assets, machine, &switches(&["crouch", "slide"])),
            0
        );
    }
}

#[test]
fn every_fold_of_random_machines_visits_the_same_states() {
    const STATES: [&str; 4] = ["A", "B", "C", "D"];
    let mut random = SmallRng::seed_from_u64(1);
    for _ in 0..25 {
        let mut script = String::from("clip X 0 1 1\nBool p\nBool q\nBool r\n");
        script.extend(STATES.map(|state| format!("state m {state} pose: @X\n")));
        for _ in 0..10 {
            let [from, to] = [(); 2].map(|()| STATES[random.random_range(..4usize)]);
            let conditions = ["$p", "$q", "$r", "<Not(input: $p)>", "<And(inputs: [$q, <Not(input: $r)>])>"];
            let condition = conditions[random.random_range(..conditions.len())];
            let settings = format!("condition: {condition}, forced: true");
            script += &match random.random_range(0..10) {
                0 => format!("entry m {to} condition: {condition}\n"),
                1 => format!("block {from} {to}\n"),
                2 | 3 => format!("global m {to} {settings}\n"),
                4 => format!("global m {to} {settings}, restart: true\n"),
                _ => format!("way {from} {to} {settings}\n"),
            };
        }
        println!("{script}");
        let sketch = Sketch::new(&script);
        assert_every_fold_is_exact(&sketch.document, &sketch.assets, "m", &switches(&["p", "q", "r"]));
    }
}

#[test]
fn ways_that_wait_for_time_still_read_their_own_state() {
    let sketch = Sketch::new(
        "clip X 0 1 0.5
        Bool p
        state m A pose: @X
        state m B pose: @X
        state m C pose: @X
        state m D pose: @X
        way A B condition: <Finished()>, forced: true
        way B C condition: $p, forced: true
        way B D condition: <Compare(a: <TimeInState()>, b: 0.2)>, forced: true
        way C D condition: <FullyIn()>, forced: true
        way D A condition: <Compare(a: <TimeInState()>, is: AtLeast, b: 0.3)>, forced: true",
    );
    assert_eq!(assert_every_fold_is_exact(&sketch.document, &sketch.assets, "m", &switches(&["p"])), 0);
}

const BRANCHING: &str = "clip X 0 1 1
    Bool p
    Bool q
    state m S pose: @X
    state m A pose: @X
    state m B pose: @X
    way S A condition: $p, length: 0.3
    way S B condition: $q, length: 0.4
    way A B condition: <Finished()>";

#[test]
fn states_keep_their_keys_and_places_and_ways_in_merge_in_order() {
    let mut document = Sketch::new(BRANCHING).document;
    let canvas = key("m").scope(Part::States);
    let before = limber_document::arrange::frames(&document, &canvas);
    let holder = undoable(&mut document, |edit| edit.fold_states(&keys("A B")));
    let machine = inner(&document, &holder);
    for moved in keys("A B A~B") {
        assert_eq!(document.item(&moved).unwrap().scope, machine.scope(Part::States));
        let spot = Spot::Item(moved);
        assert_eq!(document.position(&spot), before.get(&spot).map(|frame| frame.min));
    }
    assert_eq!(document.all::<Conduit>(&canvas).count(), 1);
    let logic = document.conduit(&key("S"), &holder).unwrap().scope(Part::Logic);
    assert!(document.all::<Transition>(&logic).map(|(key, _)| key).eq(&keys("S-A S-B")));

    assert_eq!(document.get::<StateMachine>(&machine).unwrap().entry.get(), Some(&key("B")));
    let overrides = document.all::<EntryOverride>(&machine.scope(Part::Entry));
    let overrides: Vec<_> =
        overrides.map(|(_, it)| (it.state.get().cloned(), document.condition_text(&it.condition))).collect();
    assert_eq!(overrides, [(Some(key("A")), "p".to_owned())]);
    for scope in [canvas, logic, machine.scope(Part::States)] {
        assert_no_overlap(&document, &scope);
    }
}

#[test]
fn a_fold_can_be_folded_again() {
    let (mut document, assets) = sample("slide");
    let inputs = switches(&["crouch", "slide"]);
    let expected = routes(&document, &assets, &inputs);
    let holder = undoable(&mut document, |edit| edit.fold_states(&keys("stand crouched")));
    undoable(&mut document, |edit| edit.fold_states(&[holder, key("skid")]));
    undoable(&mut document, |edit| edit.fold_states(&keys("crouched")));
    assert_same_route(&routes(&document, &assets, &inputs), &expected, &document);
}

#[test]
fn what_cannot_be_folded_is_refused_with_the_cure() {
    let (mut slide, _) = sample("slide");
    for (states, words) in
        [("", "Select some"), ("stand loop", "different machines"), ("stand note", "not a state")]
    {
        assert_mentions(refused(&mut slide, |edit| edit.fold_states(&keys(states))), &[words]);
    }
    let mut timed =
        Sketch::new(&BRANCHING.replace("$p", "<Finished()>").replace("$q", "<FullyIn()>")).document;
    assert_mentions(
        refused(&mut timed, |edit| edit.fold_states(&keys("A B"))),
        &["between A and B", "Fold S too"],
    );
}
