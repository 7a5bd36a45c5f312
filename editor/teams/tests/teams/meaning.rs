//! Edits to different things that together change the meaning, and bases that have conflicts of their own.

use limber_document::kinds::{Conduit, Side, Transition};
use limber_document::{Document, Part};
use limber_teams::{MarkupFile, merge, open_conflicts};
use limber_testing::{assert_mentions, key};

use super::{COMBAT, edited, read, settled, typed};

/// The sample with a conduit from A to B, whose key is `name`, and a transition of each length in it.
fn with_conduit(name: &str, lengths: &[f32]) -> Document {
    let logic = lengths.iter().map(|length| {
        format!(
            r#""{name}/logic": {{"{name}-get": Parameter(of: "attack"), "{name}-is": IdIs(id: "{name}-get", one_of: ["B"]),
            "{name}-go": Transition(condition: "{name}-is", length: {length:?})}},"#
        )
    });
    typed(&[
        ["\"c-d\": C", &format!("\"{name}\": Conduit(from: \"a\", to: \"b\"), \"c-d\": C")],
        ["\"a/pose\": {", &format!("{} \"a/pose\": {{", String::from_iter(logic))],
    ])
}

/// The labels of the one conflict's choices, and the graph after each.
#[track_caller]
fn choices([base, ours, theirs]: [&Document; 3]) -> ([String; 2], [String; 2]) {
    let merged = read(&merge(base, ours, theirs).document.to_text());
    let conflicts = Vec::from_iter(open_conflicts(&merged));
    assert_eq!(conflicts.len(), 1, "{conflicts:?}");
    let labels = conflicts[0].choices(&merged).map(|(_, label)| label);
    (labels, [Side::Ours, Side::Theirs].map(|side| settled(merged.clone(), side).to_text()))
}

#[test]
fn an_empty_conduit_against_one_with_a_transition_is_a_conflict() {
    let (base, shut, open) = (read(COMBAT), with_conduit("x", &[]), with_conduit("y", &[0.1]));
    let (labels, [ours, theirs]) = choices([&base, &shut, &open]);
    assert_eq!(labels, ["Delete Transition (ours)", "Keep Transition (theirs)"]);
    assert_eq!(ours, shut.to_text());
    assert_eq!(theirs, with_conduit("x", &[0.1]).to_text().replace("\"x-", "\"y-"));
    assert_eq!(choices([&base, &open, &shut]).1, [&open, &with_conduit("y", &[])].map(Document::to_text));

    let emptied = edited(base.clone(), |edit| edit.remove(&[key("c-e-go")]));
    let extended =
        edited(base.clone(), |edit| Ok(edit.add(&key("c-e").scope(Part::Logic), Transition::default())));
    assert_eq!(choices([&base, &emptied, &extended]).1[0], emptied.to_text());
}

#[test]
fn the_same_transition_added_twice_is_there_once_or_is_a_conflict() {
    let (base, ours) = (read(COMBAT), with_conduit("x", &[0.1]));
    assert_eq!(merge(&base, &ours, &with_conduit("y", &[0.1])).document.to_text(), ours.to_text());
    let (labels, chosen) = choices([&base, &ours, &with_conduit("y", &[0.3])]);
    assert_eq!(labels, ["Use 0.1 (ours)", "Use 0.3 (theirs)"]);
    assert_eq!(chosen, [0.1, 0.3].map(|length| with_conduit("x", &[length]).to_text()));
}

#[test]
fn a_new_conduit_that_hides_the_other_side_s_new_global_transition_is_a_conflict() {
    let base = edited(read(COMBAT), |edit| edit.remove(&[key("to-b")]));
    let conduit = edited(with_conduit("x", &[0.1]), |edit| edit.remove(&[key("to-b")]));
    let (labels, chosen) = choices([&base, &read(COMBAT), &conduit]);
    assert_eq!(labels, ["Delete A to B (ours)", "Keep A to B (theirs)"]);
    assert_eq!(chosen, [read(COMBAT), with_conduit("x", &[0.1])].map(|it| it.to_text()));
}

#[test]
fn the_two_ends_of_a_conduit_are_chosen_together() {
    let moved = |from: &str, to: &str| {
        edited(read(COMBAT), |edit| {
            edit.set(&key("c-d"), Conduit { from: key(from).into(), to: key(to).into() })
        })
    };
    let sides = [moved("a", "d"), moved("c", "b")];
    assert_eq!(choices([&read(COMBAT), &sides[0], &sides[1]]).1, sides.map(|it| it.to_text()));
}

#[test]
fn a_new_use_of_an_id_that_the_other_side_renamed_is_a_conflict() {
    let renamed = |document| edited(document, |edit| edit.rename_id(&"B".into(), &"Kick".into()));
    let (base, used) = (read(COMBAT), with_conduit("x", &[0.1]));
    let (labels, chosen) = choices([&base, &renamed(base.clone()), &used]);
    assert_eq!(labels, ["Use \"Kick\" (ours)", "Use \"B\" (theirs)"]);
    assert_eq!(chosen[0], renamed(used).to_text());

    let [base, ours, theirs] = [
        r#"clips: {"a": (events: [(id: "hit")])}"#,
        r#"clips: {"a": (events: [(id: "strike")])}"#,
        r#"clips: {"a": (events: [(id: "hit")]), "b": (events: [(id: "hit")])}"#,
    ]
    .map(markup);
    assert_mentions(
        &MarkupFile::merge(&base, &ours, &theirs).problems()[0].message,
        &["Clip b", "`hit` to `strike`"],
    );
}

fn markup(fields: &str) -> MarkupFile {
    MarkupFile::from_text("markup".as_ref(), &format!("(version: 1, {fields})")).unwrap()
}

#[test]
fn two_files_with_one_clip_name_are_a_conflict_and_each_keeps_its_markup() {
    let ours = markup(r#"files: {"a/dance.bvh": ()}, clips: {"dance": (end: 1.0)}"#);
    let theirs = markup(r#"files: {"b/dance.bvh": ()}, clips: {"dance": (end: 2.0)}"#);
    let merged = MarkupFile::merge(&markup(""), &ours, &theirs);
    assert_mentions(&merged.problems()[0].message, &["a/dance.bvh", "b/dance.bvh", "`b_dance`"]);
    let apart = markup(
        r#"files: {"a/dance.bvh": (), "b/dance.bvh": (prefix: "b_")}, clips: {"dance": (end: 1.0), "b_dance": (end: 2.0)}"#,
    );
    assert_eq!(
        (&merged.markup.sources.files, &merged.markup.clips),
        (&apart.markup.sources.files, &apart.markup.clips)
    );

    let made = markup(r#"made: {"dance": (of: "walk")}"#);
    for [ours, theirs] in [[&ours, &made], [&made, &ours]] {
        assert_eq!(MarkupFile::merge(&markup(""), ours, theirs).problems().len(), 1);
    }
    let other = markup(r#"files: {"b/wave.bvh": ()}"#);
    assert_eq!(MarkupFile::merge(&markup(""), &ours, &other).problems(), []);
}

#[test]
fn a_clip_that_one_side_takes_away_and_the_other_begins_to_use_is_a_conflict() {
    let sources = r#"files: {"dance.bvh": ()}, made: {"hop": (of: "walk")}"#;
    for (ours, theirs) in [
        (r#"files: {"dance.bvh": ()}"#, r#"clips: {"hop": (looping: true)}"#),
        (r#"made: {"hop": (of: "walk")}"#, r#"clips: {"idle": (reference_clip: "dance")}"#),
        (
            r#"files: {"dance.bvh": (prefix: "x_")}, made: {"hop": (of: "walk")}"#,
            r#"clips: {"dance": (end: 1.0)}"#,
        ),
    ] {
        let [base, ours, theirs] = [sources, ours, &format!("{sources}, {theirs}")].map(markup);
        for [ours, theirs] in [[&ours, &theirs], [&theirs, &ours]] {
            assert_eq!(MarkupFile::merge(&base, ours, theirs).problems().len(), 1, "{}", ours.to_text());
        }
    }
}

#[test]
fn sides_that_settled_the_base_s_conflict_differently_conflict_again() {
    let base = read(COMBAT);
    let length = |length: &str| typed(&[["length: 0.0", length]]);
    let swapped = |a: &str, b: &str| edited(base.clone(), |edit| edit.swap_order(&key(a), &key(b)));
    let in_canvas = |canvas: &str| {
        let line = "\"a-clip\": Clip(slot: \"attack-a-slot\"),";
        typed(&[[line, ""], [&format!("\"{canvas}/pose\": {{"), &format!("\"{canvas}/pose\": {{{line}")]])
    };
    for [first, second] in [
        [length("length: 0.3"), length("length: 0.5")],
        [edited(base.clone(), |edit| edit.remove(&[key("e")])), length("length: 0.5")],
        [swapped("to-a", "to-b"), swapped("to-b", "to-c")],
        [in_canvas("b"), in_canvas("c")],
        [with_conduit("x", &[]), with_conduit("x", &[0.1])],
    ] {
        // Git can merge the two ancestors either way round.
        for [one, other] in [[&first, &second], [&second, &first]] {
            let ancestors = read(&merge(&base, one, other).document.to_text());
            assert_eq!(choices([&ancestors, &first, &second]).1, [&first, &second].map(Document::to_text));
            assert_eq!(merge(&ancestors, &second, &second).document.to_text(), second.to_text());
            // A side that has the conflict still has made no choice.
            assert_eq!(merge(&ancestors, &ancestors, other).document.to_text(), other.to_text());
        }
    }

    let [base, first, second] =
        ["0.1", "0.3", "0.5"].map(|end| markup(&format!("clips: {{\"a\": (end: {end})}}")));
    let ancestors = MarkupFile::merge(&base, &first, &second);
    for [ours, theirs] in [[&first, &second], [&second, &first]] {
        let merged = MarkupFile::merge(&ancestors, ours, theirs);
        assert_eq!((merged.problems().len(), &merged.markup.clips), (1, &ours.markup.clips));
    }
    assert_eq!(MarkupFile::merge(&ancestors, &second, &second).to_text(), second.to_text());
}

#[test]
fn the_open_conflicts_of_both_sides_stay() {
    let base = read(COMBAT);
    let [ours, theirs] =
        [["length: 0.0", "length: 0.3", "length: 0.5"], ["\"Idle\"", "\"Rest\"", "\"Wait\""]]
            .map(|[was, one, other]| merge(&base, &typed(&[[was, one]]), &typed(&[[was, other]])).document);
    let merged = settled(merge(&base, &ours, &theirs).document, Side::Theirs);
    assert_eq!(
        merged.to_text(),
        typed(&[["length: 0.0", "length: 0.5"], ["\"Idle\"", "\"Wait\""]]).to_text()
    );
}

#[test]
fn what_both_sides_added_and_each_kept_its_own_of_conflicts_again() {
    let base = read(COMBAT);
    let (first, second) = (with_conduit("x", &[0.3]), with_conduit("y", &[0.5]));
    for [one, other] in [[&first, &second], [&second, &first]] {
        let ancestors = merge(&base, one, other).document;
        assert_eq!(choices([&ancestors, &first, &second]).0, ["Use 0.3 (ours)", "Use 0.5 (theirs)"]);
    }

    let [first, second] = ["x", "y"]
        .map(|key| typed(&[["\"c-d\": C", &format!("\"{key}\": State(name: \"New\"), \"c-d\": C")]]));
    let merged = merge(&merge(&base, &first, &second).document, &first, &second).document;
    let chosen = [Side::Ours, Side::Theirs].map(|side| settled(merged.clone(), side).to_text());
    assert_eq!(chosen, [first, second].map(|it| it.to_text()));
}

#[test]
fn a_preset_s_id_is_renamed_with_the_rest_or_is_a_conflict() {
    let preset = |id: &str| {
        format!("presets: {{\"p\": Preset(name: \"p\", values: {{\"attack\": Id({id:?})}})}}, graphs: {{")
    };
    let renamed = |document| edited(document, |edit| edit.rename_id(&"B".into(), &"Kick".into()));
    let used = typed(&[["graphs: {", &preset("B")]]);
    let expected = renamed(typed(&[["graphs: {", &preset("Kick")]])).to_text();
    assert_eq!(choices([&read(COMBAT), &renamed(read(COMBAT)), &used]).1[0], expected);
    assert_eq!(renamed(used).to_text(), expected);
}

#[test]
fn a_file_can_move_while_its_clip_is_marked_up() {
    let [base, moved] = ["a", "b"].map(|folder| format!(r#"files: {{"{folder}/dance.bvh": ()}},"#));
    let marks = r#"clips: {"dance": (end: 1.0)}"#;
    let merged = MarkupFile::merge(&markup(&base), &markup(&moved), &markup(&format!("{base}{marks}")));
    assert_eq!(merged.to_text(), markup(&format!("{moved}{marks}")).to_text());
}
