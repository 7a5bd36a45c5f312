//! What merges by itself, what is a conflict, and what choosing a side does.

use limber_document::edit::NewState;
use limber_document::kinds::{Conflict, Side, Transition};
use limber_document::{Document, Key, Scope, compile};
use limber_teams::{diff, merge};
use limber_testing::{assert_mentions, key};

use super::{COMBAT, WAY, edited, read, settled, typed};

const STATE: &str = "\"A\", pose: \"a-clip\"";

#[track_caller]
fn cleanly(ours: &Document, theirs: &Document) -> String {
    let merged = merge(&read(COMBAT), ours, theirs);
    assert_eq!(merged.problems, []);
    merged.document.to_text()
}

/// Expects one conflict, in a file that opens and cannot be exported. Returns the graph after each choice.
#[track_caller]
fn conflict(ours: &Document, theirs: &Document, words: &[&str]) -> [Document; 2] {
    let merged = merge(&read(COMBAT), ours, theirs);
    let opened = read(&merged.document.to_text());
    let conflicts: Vec<Key> = opened.all::<Conflict>(&Scope::Conflicts).map(|(key, _)| key.clone()).collect();
    assert_eq!((conflicts.len(), merged.problems.len()), (1, 1), "{:?}", merged.problems);
    assert_mentions(&merged.problems[0].message, words);
    assert!(compile(&opened, Err("")).problems.contains(&merged.problems[0]));
    [Side::Ours, Side::Theirs].map(|side| settled(opened.clone(), side))
}

#[test]
fn edits_to_one_line_merge_if_they_are_to_different_things() {
    let cases = [
        [
            WAY,
            "condition: \"c-e-is-e\", length: 0.5, forced: true",
            "condition: \"c-e-is-e\", length: 0.0",
            "condition: \"c-e-is-e\", length: 0.5",
        ],
        [
            STATE,
            "\"A\", tags: [\"x\"], pose: \"a-clip\"",
            "\"A\", tags: [\"y\"], pose: \"a-clip\"",
            "\"A\", tags: [\"x\", \"y\"], pose: \"a-clip\"",
        ],
        ["[\"E\"]", "[\"w\", \"E\"]", "[\"E\", \"z\"]", "[\"w\", \"E\", \"z\"]"],
        [
            "    slots: {",
            "    // Ours.\n    slots: {",
            "    // Theirs.\n    slots: {",
            "    // Ours.\n    // Theirs.\n    slots: {",
        ],
    ];
    for [base, ours, theirs, both] in cases {
        assert_eq!(
            cleanly(&typed(&[[base, ours]]), &typed(&[[base, theirs]])),
            typed(&[[base, both]]).to_text()
        );
    }
    let fills = [["Clip(\"attack_a\")", "Cleared"], ["Clip(\"attack_b\")", "Clip(\"wave\")"]];
    assert_eq!(cleanly(&typed(&fills[..1]), &typed(&fills[1..])), typed(&fills).to_text());
}

#[test]
fn the_same_slot_added_on_both_sides_is_one_slot() {
    let [ours, theirs] = ["Wave", "Greet"].map(|name| {
        edited(read(COMBAT), |edit| {
            let state = edit.add_state(&key("body"), NewState::Clip("wave".into()), None)?;
            edit.update(&state, |state: &mut limber_document::kinds::State| state.name = name.into())
        })
    });
    let merged = read(&cleanly(&ours, &theirs));
    assert_eq!(Vec::from_iter(diff(&ours, &merged).iter().map(ToString::to_string)), ["Greet: added state"]);
}

#[test]
fn one_setting_changed_two_ways_is_a_conflict_that_keeps_the_other_edits() {
    let way = |settings: &str| typed(&[["length: 0.0, forced: true", settings]]);
    let chosen = conflict(
        &way("length: 0.1"),
        &way("length: 0.3, forced: true"),
        &["length is 0.1 in ours, and 0.3 in theirs"],
    );
    assert_eq!(chosen.map(|it| it.to_text()), ["length: 0.1", "length: 0.3"].map(|it| way(it).to_text()));
}

#[test]
fn an_edit_to_something_deleted_is_a_conflict_whichever_side_deleted_it() {
    let without = |victim: &str| edited(read(COMBAT), |edit| edit.remove(&[key(victim)]));
    let cases = [
        (without("e"), typed(&[["length: 0.0", "length: 0.3"]])),
        (without("a-clip"), typed(&[["slot: \"attack-a-slot\"", "slot: \"idle-slot\""]])),
        (without("b"), typed(&[["\"c-d\": C", "\"new\": Conduit(from: \"a\", to: \"b\"), \"c-d\": C"]])),
        (without("b"), typed(&[["\"b-clip\": C", "\"new\": Number(), \"b-clip\": C"]])),
    ];
    for (deleted, changed) in cases {
        let expected = [&deleted, &changed].map(Document::to_text);
        assert_eq!(conflict(&deleted, &changed, &["ours deleted it"]).map(|it| it.to_text()), expected);
        let [ours, theirs] = conflict(&changed, &deleted, &["theirs deleted it"]);
        assert_eq!([theirs, ours].map(|it| it.to_text()), expected);
    }
}

#[test]
fn orders_merge_unless_they_contradict_each_other() {
    let swapped = |swaps: &[[&str; 2]]| {
        edited(read(COMBAT), |edit| swaps.iter().try_for_each(|[a, b]| edit.swap_order(&key(a), &key(b))))
    };
    let swaps = [["to-a", "to-b"], ["to-d", "to-e"], ["to-b", "to-c"]];
    assert_eq!(cleanly(&swapped(&swaps[..1]), &swapped(&swaps[1..2])), swapped(&swaps[..2]).to_text());
    let sides = [swapped(&swaps[..1]), swapped(&swaps[2..])];
    let chosen = conflict(&sides[0], &sides[1], &["the order is"]);
    assert_eq!(chosen.map(|it| it.to_text()), sides.map(|it| it.to_text()));
}

#[test]
fn a_new_transition_keeps_its_priority_when_the_other_side_moves_its_neighbour() {
    let to_the_top = |document| {
        let passed = ["to-d", "to-c", "to-b", "to-a", "to-idle"];
        edited(document, |edit| passed.iter().try_for_each(|it| edit.swap_order(&key("to-e"), &key(it))))
    };
    let added = typed(&[[
        "\"to-e\": Tr",
        r#""new": Transition(to: "b", condition: "body-global-is-a"), "to-e": Tr"#,
    ]]);
    let (base, moved) = (read(COMBAT), to_the_top(read(COMBAT)));
    for [ours, theirs] in [[&moved, &added], [&added, &moved]] {
        let merged = merge(&base, ours, theirs).document;
        let ways = merged.all::<Transition>(&merged.item(&key("new")).unwrap().scope);
        let order = Vec::from_iter(ways.map(|(key, _)| key.as_str()));
        assert_eq!(order, ["to-e", "to-idle", "to-a", "to-b", "to-c", "to-d", "new"]);
    }
}

#[test]
fn an_error_that_only_the_two_edits_together_make_is_reported() {
    let [ours, theirs] = ["A", "B"].map(|name| typed(&[[&format!("name: \"{name}\""), "name: \"Swing\""]]));
    let problems = merge(&read(COMBAT), &ours, &theirs).problems;
    assert_eq!(problems.len(), 1);
    assert_mentions(&problems[0].message, &["`Swing` too"]);
}
