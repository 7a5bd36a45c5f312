//! The words for each kind of change.

use limber_document::edit::NewState;
use limber_document::{Document, Part};
use limber_teams::diff;
use limber_testing::key;

use super::{COMBAT, WAY, edited, read, typed};

#[track_caller]
fn assert_says(new: &Document, lines: &[&str]) {
    assert_eq!(Vec::from_iter(diff(&read(COMBAT), new).iter().map(ToString::to_string)), lines);
}

#[test]
fn a_setting_is_given_with_both_values_also_where_one_is_the_default() {
    let named = ["StateMachine(", "StateMachine(name: \"Combat\", "];
    let [old, new] = ["", ", length: 0.1"]
        .map(|length| typed(&[named, [", length: 0.0, forced: true)", &format!("{length})")]]));
    assert_eq!(diff(&old, &new)[0].to_string(), "Combat: C to E: length 0.2 → 0.1");
    assert_says(&typed(&[[WAY, "condition: \"c-e-is-e\", length: 0.0"]]), &["C to E: forced on → off"]);
    assert_says(&typed(&[["entry: \"idle\"", "entry: \"a\""]]), &["State machine: entry Idle → A"]);
    assert_says(&typed(&[["\"A\", pose", "\"A\", tags: [\"busy\"], pose"]]), &["A: tags: added \"busy\""]);
    assert_says(&typed(&[["Clip(\"idle\")", "Cleared"]]), &["Datasets: default: idle \"idle\" → Cleared"]);
}

#[test]
fn moves_and_comments_are_no_changes_and_a_new_name_is_one() {
    let moved = edited(read(&format!("// Mine.\n{COMBAT}")), |edit| {
        edit.place(key("a").into(), glam::Vec2::splat(777.0));
        edit.tidy(&key("body").scope(Part::Global));
        Ok(())
    });
    assert_says(&moved, &[]);
    assert_says(
        &typed(&[["name: \"attack\"", "name: \"blow\""]]),
        &["Parameters: blow: name \"attack\" → \"blow\""],
    );
}

#[test]
fn what_lies_inside_a_new_or_removed_item_is_not_listed() {
    let added =
        edited(read(COMBAT), |edit| edit.add_state(&key("body"), NewState::Clip("idle".into()), None));
    let changes = diff(&read(COMBAT), &added);
    assert_eq!((changes.len(), changes[0].what.as_str(), changes[0].is_addition), (1, "added state", true));
    let removed = edited(read(COMBAT), |edit| edit.remove(&[key("c-e")]));
    let acceptance = "Accepted findings: Pop at c-e-go: removed accepted finding";
    assert_says(&removed, &[acceptance, "C to E: removed conduit, when attack is E"]);
    assert_eq!(diff(&read(COMBAT), &removed)[1].key, key("body"));
}

#[test]
fn conditions_and_their_order_are_put_into_words() {
    let negated = typed(&[[
        "\"c-e-go\": Transition(condition: \"c-e-is-e\"",
        "\"no\": Not(input: \"c-e-is-e\"), \"c-e-go\": Transition(condition: \"no\"",
    ]]);
    assert_says(&negated, &["C to E: condition attack is E → attack is not E"]);
    let swapped = edited(read(COMBAT), |edit| edit.swap_order(&key("c-d"), &key("c-e")));
    assert_says(&swapped, &["C to E: order C to D, C to E → C to E, C to D"]);
}
