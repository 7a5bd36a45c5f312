//! Others change the graph and the markup while they are open.

use std::fs;

use eframe::egui::{Key, Modifiers};

use super::driver::Editor;

const GRAPH: &str = "combat.graph.ron";
const MARKUP: &str = "mannequin.clips.ron";

impl Editor {
    fn file_text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    fn pull(&self, name: &str, old: &str, new: &str) {
        assert!(self.file_text(name).contains(old), "{old}");
        fs::write(self.path(name), self.file_text(name).replacen(old, new, 1)).unwrap();
    }
}

#[test]
fn a_ticked_box_and_pulled_events_are_both_saved_whether_or_not_the_pull_was_noticed() {
    for waits in [false, true] {
        let mut editor = Editor::on_sample("combat");
        editor.click("Clip attack_a");
        editor.click("Root height");
        editor.pull(MARKUP, "time: 0.34)", "time: 0.34), (id: \"dust\", time: 0.5)");
        let pulled = editor.file_text(MARKUP);
        if waits {
            editor.wait_until(|editor| editor.document().markup_of("attack_a").events.len() == 2);
        }
        editor.save();
        let ticked = pulled
            .replace("\"attack_a\": (looping: false,", "\"attack_a\": (looping: false, root_height: true,");
        assert!(ticked != pulled && editor.file_text(MARKUP) == ticked);
        editor.undo();
        editor.save();
        assert_eq!(editor.file_text(MARKUP), pulled);
    }
}

#[test]
fn a_graph_that_changes_just_after_the_list_of_files_is_reloaded() {
    let mut editor = Editor::on_sample("combat");
    fs::copy(editor.path("mannequin.glb"), editor.path("more.glb")).unwrap();
    editor.pull(MARKUP, "    clips: {", "    files: {\"more.glb\": (prefix: \"more_\")},\n    clips: {");
    // The watcher has then reported the markup, and has yet to see the graph.
    editor.wait_until(|editor| !editor.document().sources().files.is_empty());
    editor.pull(GRAPH, "\"Idle\"", "\"Rest\"");
    let pulled = editor.file_text(GRAPH);
    editor.wait_until(|editor| editor.shows("State Rest"));
    assert!(!editor.is_modified() && editor.shows("Reloaded combat.graph.ron"));
    assert!(editor.app().project().assets().unwrap().model().find_clip("more_walk").is_some());
    editor.save();
    assert_eq!(editor.file_text(GRAPH), pulled);
}

#[test]
fn a_pulled_edit_that_clashes_is_settled_in_the_problems_panel() {
    let mut editor = Editor::on_sample("combat");
    editor.click("State Idle");
    editor.rename("Wait");
    editor.pull(GRAPH, "\"Idle\"", "\"Rest\"");
    editor.wait_until(|editor| editor.labels().iter().any(|label| label.contains("Saving merges the two")));
    editor.save();
    assert!(editor.shows("Use \"Wait\" (ours)"));
    editor.click("Use \"Rest\" (theirs)");
    assert!(editor.shows("State Rest") && editor.app().project().build().problems.is_empty());
}

#[test]
fn a_clash_that_the_save_on_the_way_out_finds_keeps_the_window_open() {
    let mut editor = Editor::on_sample("combat");
    editor.click("State Idle");
    editor.rename("Wait");
    editor.press_with(Modifiers::COMMAND, Key::Q);
    editor.pull(GRAPH, "\"Idle\"", "\"Rest\"");
    editor.click("Save");
    assert!(editor.shows("Use \"Rest\" (theirs)") && !editor.shows("Cancel"));
    assert!(["Wait", "Rest"].iter().all(|name| editor.file_text(GRAPH).contains(name)));
}

#[test]
fn a_read_only_graph_is_not_saved_and_the_edits_stay() {
    let mut editor = Editor::on_sample("combat");
    let mut permissions = editor.path(GRAPH).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(editor.path(GRAPH), permissions).unwrap();
    editor.click("State Idle");
    editor.rename("Wait");
    editor.save();
    editor.label_with("combat.graph.ron: is read-only");
    assert!(editor.is_modified() && !editor.file_text(GRAPH).contains("Wait"));
}

#[test]
fn a_change_that_waited_comes_in_once_the_edit_is_undone() {
    let mut editor = Editor::on_sample("combat");
    editor.click("State Idle");
    editor.rename("Wait");
    editor.pull(GRAPH, "\"Idle\"", "\"Rest\"");
    editor.wait_until(|editor| editor.labels().iter().any(|label| label.contains("Saving merges the two")));
    editor.undo();
    assert!(editor.shows("State Rest") && !editor.is_modified());
}
