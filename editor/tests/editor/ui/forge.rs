//! Importing a Forge state machine, and driving it in the preview.

use std::fs;

use eframe::egui::{Key, Modifiers};
use limber_project::samples;

use super::driver::Editor;

const IMPORT: &str = "Import Forge state machine…";
const MACHINE: &str = "assets/limber/asms/block/windmill.json";

fn beside_the_windmill() -> Editor {
    let editor = Editor::on_sample("locomotion");
    samples::find("windmill").unwrap().write(&editor.path("")).unwrap();
    editor
}

#[test]
fn a_machine_is_imported_driven_edited_saved_and_reopened() {
    let mut editor = beside_the_windmill();
    editor.choose("File", IMPORT);
    ["assets", "limber", "asms", "block", "windmill.json", "Open"]
        .into_iter()
        .for_each(|step| editor.click(step));
    assert!(
        ["still", "starting", "turning", "stopping"]
            .iter()
            .all(|state| editor.shows(&format!("State {state}")))
    );
    assert_eq!(editor.states(), ["turning"]);

    editor.choose("Value of state", "stopping");
    editor.play(1.1);
    assert_eq!(editor.states(), ["still"]);
    // A restart does not ask again.
    editor.press_with(Modifiers::COMMAND, Key::R);
    assert_eq!(editor.states(), ["turning"]);

    editor.click("State still");
    editor.rename("resting");
    editor.save();
    editor.pick_file("mill");
    let editor = editor.restart_on("mill.graph.ron");
    assert!(editor.shows("State resting"));
    assert_eq!((editor.document().model(), editor.app().project().build().problems), (MACHINE, vec![]));
}

#[test]
fn a_faulty_machine_is_explained_and_the_open_graph_stays() {
    let mut editor = beside_the_windmill();
    let (before, text) = (editor.text(), fs::read_to_string(editor.path(MACHINE)).unwrap());
    fs::write(editor.path(MACHINE), text.replace("#turning", "#spinning")).unwrap();
    editor.choose("File", IMPORT);
    editor.pick_file(MACHINE);
    assert!(
        editor.label_with("windmill.json").contains("at `clips.stopping[1]`: there is no clip `spinning`")
    );
    editor.click("OK");
    assert_eq!(editor.text(), before);

    fs::write(editor.path(MACHINE), text.replace("@shudder", "@shiver")).unwrap();
    editor.choose("File", IMPORT);
    editor.pick_file(MACHINE);
    editor.label_with("has no clip `shiver`");
}
