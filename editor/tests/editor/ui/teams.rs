//! Comparing with another version, settling a merge, and typed comments.

use std::fs;
use std::process::Command;

use eframe::egui::Key;
use limber_document::Document;
use limber_teams::{MarkupFile, merge};

use super::driver::Editor;

const GRAPH: &str = "combat.graph.ron";

fn with_length(editor: &Editor, length: &str) -> Document {
    Document::from_text(GRAPH.as_ref(), &editor.text().replace("length: 0.0", length)).unwrap()
}

#[test]
fn changes_since_the_last_commit_show_in_the_list_and_on_the_canvas() {
    let mut editor = Editor::on_sample("combat");
    editor.click("Changes tab");
    editor.click("Compare with the last commit");
    editor.label_with("Git has no commit of combat.graph.ron");

    for words in [
        "init",
        "add combat.graph.ron mannequin.clips.ron",
        "-c user.name=Test -c user.email=test@example.com commit -m Base",
    ] {
        let mut git = Command::new("git");
        git.current_dir(editor.path("")).env("GIT_CONFIG_GLOBAL", editor.path("none")).args(words.split(' '));
        assert!(git.output().unwrap().status.success());
    }
    editor.click("Compare with the last commit");
    assert!(editor.shows("0 changes since the last commit"));
    editor.click("Conduit C to D");
    editor.press(Key::Delete);
    assert!(editor.shows("1 change since the last commit"));
    editor.label_with("C to D: removed conduit");
    editor.undo();
    assert!(editor.shows("0 changes since the last commit"));

    editor.click("Clip attack_a");
    editor.click("Loops");
    editor.click("State A");
    editor.click(editor.label_with("Clip attack_a: looping"));
    assert!(editor.shows("1 change since the last commit") && editor.shows("Loops"));
}

#[test]
fn a_change_against_another_file_leads_to_its_place() {
    let mut editor = Editor::on_sample("combat");
    fs::write(editor.path("old.graph.ron"), with_length(&editor, "length: 0.4").to_text()).unwrap();
    editor.click("Changes tab");
    editor.click("Compare with a file…");
    editor.pick_file("old.graph.ron");
    assert!(editor.shows("C to E is changed"));
    editor.click("C to E: length 0.4 → 0");
    assert!(editor.shows("Transition is changed"));
    editor.click("Stop comparing");
    assert!(!editor.shows("C to E is changed"));
}

#[test]
fn a_conflict_is_settled_in_one_step_and_saving_keeps_typed_comments() {
    let editor = Editor::on_sample("combat");
    let [ours, theirs] = ["length: 0.1", "length: 0.3"].map(|length| with_length(&editor, length));
    let merged = merge(editor.document(), &ours, &theirs).document;
    fs::write(editor.path(GRAPH), format!("// Typed.\n{}", merged.to_text())).unwrap();
    let mut editor = editor.restart_on(GRAPH);
    let before = editor.text();
    editor.label_with("length is 0.1 in ours, and 0.3 in theirs");
    assert!(editor.shows("Use 0.1 (ours)"));
    editor.click("Use 0.3 (theirs)");
    assert!(!editor.shows("Use 0.3 (theirs)") && editor.app().project().build().problems.is_empty());
    editor.save();
    assert_eq!(fs::read_to_string(editor.path(GRAPH)).unwrap(), format!("// Typed.\n{}", theirs.to_text()));
    editor.assert_one_step_from(&before);
}

#[test]
fn a_conflict_in_the_markup_is_settled_and_saved() {
    let editor = Editor::on_sample("combat");
    let path = editor.path("mannequin.clips.ron");
    let [base, ours, theirs] = ["0.5", "0.4", "0.6"].map(|time| {
        let text = fs::read_to_string(&path).unwrap();
        let marker = r#""walk": (looping: true, markers: [(id: "left"), (id: "right", time: "#;
        MarkupFile::from_text(&path, &text.replace(&format!("{marker}0.5"), &format!("{marker}{time}")))
            .unwrap()
    });
    fs::write(&path, MarkupFile::merge(&base, &ours, &theirs).to_text()).unwrap();
    let mut editor = editor.restart_on(GRAPH);
    editor.label_with("Clip walk: markers \"right\" time is 0.4 in ours, and 0.6 in theirs");
    editor.click("Use 0.4 (ours)");
    assert_eq!(editor.document().whole_markup(), ours.markup);
    editor.undo();
    editor.choose("Problems tab", "Use 0.6 (theirs)");
    editor.save();
    assert_eq!(fs::read_to_string(&path).unwrap(), theirs.to_text());
    assert_eq!(editor.app().project().build().problems, []);
}
