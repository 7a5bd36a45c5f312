//! The Datasets panel's ways of filling slots, and problems that only some datasets have.

use std::fs;

use super::driver::Editor;

#[test]
fn a_clip_is_dragged_over_the_datasets_tab_into_a_slot() {
    let mut editor = Editor::on_sample("locomotion");
    editor.grab("Clip crouch_idle");
    editor.carry_to(("Datasets tab", 0.5, 0.5));
    editor.frames(2);
    assert!(!editor.shows("Clip for idle"), "a clip that only passes over a tab does not open it");
    editor.frames(20);
    editor.drop_on(("Clip for idle", 0.5, 0.5));
    assert_eq!(editor.sampled_clips().last().unwrap(), "crouch_idle");
}

#[test]
fn fill_by_name_proposes_the_clips_named_after_a_slot_and_the_dataset() {
    let mut editor = Editor::on_sample("layers");
    editor.click("Datasets tab");
    editor.click("Derive dataset");
    editor.enter("heavy");
    editor.click("Fill by name");
    assert!(editor.shows("walk: walk_heavy"));
    editor.click("Fill these slots");
    assert!(editor.shows("walk: overridden") && editor.shows("idle: inherited from default"));
}

#[test]
fn a_click_on_a_problem_switches_to_a_dataset_that_has_it() {
    let editor = Editor::on_sample("locomotion");
    let text = editor.text().replace("Clip(\"walk_heavy\")", "Clip(\"trudge\")");
    fs::write(editor.path("locomotion.graph.ron"), text).unwrap();
    let mut editor = editor.restart_on("locomotion.graph.ron");
    editor.click("Problems tab");
    editor.click(editor.label_with("trudge"));
    editor.click("Datasets tab");
    assert!(editor.shows("walk: not in the model"));
}
