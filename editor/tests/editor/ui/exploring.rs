//! Exploring: the findings, playing one, accepting it and mending it.

use std::fs;

use super::driver::Editor;

const GRAPH: &str = "locomotion.graph.ron";
const POP: &str = "Pop at Idle to Move";

/// The locomotion sample, which sets off with a cut.
fn explored() -> Editor {
    let editor = Editor::on_sample("locomotion");
    let text = fs::read_to_string(editor.path(GRAPH)).unwrap();
    let cut = text.replace(r#""idle-move-above", easing"#, r#""idle-move-above", length: 0.0, easing"#);
    fs::write(editor.path(GRAPH), cut).unwrap();
    let mut editor = editor.restart_on(GRAPH);
    editor.choose("Debug", "Explore");
    editor.frames(2);
    editor
}

#[test]
fn a_click_plays_a_finding_at_its_frame_and_a_mended_one_is_gone() {
    let mut editor = explored();
    assert!(editor.shows("1 finding in default"), "{:?}", editor.labels());
    editor.click(POP);
    editor.frames(2);
    assert_eq!(editor.states(), ["Move"]);
    editor.label_with("Move from frame");
    editor.choose("Debug", "Step back one frame");
    assert_eq!(editor.states(), ["Idle"]);

    editor.fill("Length", "0.3");
    editor.label_with("The graph has changed since");
    editor.click("Explore the graph");
    editor.frames(2);
    assert!(editor.shows("0 findings in default") && !editor.shows(POP));
}

#[test]
fn accepting_a_finding_is_undone_saved_with_its_reason_and_withdrawn() {
    let mut editor = explored();
    editor.click(format!("Accept {POP}").as_str());
    assert!(editor.shows("0 findings in default"));
    editor.label_with("Reached 4 of 4");
    editor.undo();
    assert!(editor.shows("1 finding in default") && !editor.is_modified());
    editor.click(format!("Accept {POP}").as_str());
    editor.fill(format!("Reason for {POP}").as_str(), "A robot");
    editor.save();
    let saved = fs::read_to_string(editor.path(GRAPH)).unwrap();
    assert!(saved.contains(r#"Accepted(place: "idle-move-go", reason: "A robot")"#), "{saved}");

    let mut editor = editor.restart_on(GRAPH);
    editor.click("Findings tab");
    editor.click(format!("Withdraw {POP}").as_str());
    assert!(!editor.text().contains("accepted"));
}
