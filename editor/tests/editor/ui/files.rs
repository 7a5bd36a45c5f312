//! Opening and saving: nothing is lost, whatever the file holds.

use std::fs;

use eframe::egui::{Key, Modifiers};

use super::driver::Editor;

fn edited_locomotion() -> Editor {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("State Idle");
    editor.rename("Rest");
    assert!(editor.is_modified());
    editor
}

fn saved_text(editor: &Editor) -> String {
    fs::read_to_string(editor.path("locomotion.graph.ron")).unwrap()
}

#[test]
fn a_bad_file_is_named_and_leaves_the_open_graph_as_it_was() {
    let mut editor = edited_locomotion();
    let (before, model) = (editor.text(), fs::read(editor.path("mannequin.glb")).unwrap());
    let files: [(&str, &[u8]); 4] = [
        ("cut.graph.ron", &before.as_bytes()[..before.len() / 2]),
        ("cut.glb", &model[..model.len() / 2]),
        ("model.graph.ron", &model),
        ("graph.glb", before.as_bytes()),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(editor.path(name), bytes).unwrap());

    for name in files.map(|file| file.0).into_iter().chain(["missing.graph.ron", "mannequin.clips.ron"]) {
        editor.press_with(Modifiers::COMMAND, Key::O);
        editor.pick_file(name);
        assert!(editor.shows("The file was not opened"), "{name}");
        editor.label_with(name);
        editor.click("OK");
        assert_eq!(editor.text(), before, "{name}");
        assert!(editor.is_modified(), "{name}");
    }
    editor.undo();
    assert!(editor.shows("State Idle"));
}

#[test]
fn unsaved_edits_are_kept_saved_or_dropped_as_the_prompt_is_answered() {
    for (answer, saves, leaves) in
        [("Cancel", false, false), ("Don't save", false, true), ("Save", true, true)]
    {
        let mut editor = edited_locomotion();
        editor.choose("File", "New from model…");
        editor.pick_file("mannequin.glb");
        editor.click("Close locomotion");
        assert!(editor.shows("Save the changes to locomotion?"));
        editor.click(answer);
        assert_eq!(saved_text(&editor).contains("\"Rest\""), saves, "{answer}");
        assert_eq!(editor.shows("State Rest"), !leaves, "{answer}");
    }
}

#[test]
fn a_model_that_has_moved_is_located() {
    let editor = Editor::on_sample("locomotion");
    fs::create_dir(editor.path("art")).unwrap();
    fs::rename(editor.path("mannequin.glb"), editor.path("art/body.glb")).unwrap();
    let mut editor = editor.restart_on("locomotion.graph.ron");
    assert!(editor.app().instance().is_none());

    editor.click("Problems tab");
    editor.click("Locate…");
    editor.choose("art", "body.glb");
    editor.click("Open");
    assert_eq!(editor.states(), ["Idle"]);
    editor.save();
    assert!(saved_text(&editor).contains("model: \"art/body.glb\""));
}

#[test]
fn a_double_click_enters_one_folder_or_opens_a_file() {
    let mut editor = Editor::on_sample("locomotion");
    fs::create_dir_all(editor.path("art/old")).unwrap();
    fs::copy(editor.path("mannequin.glb"), editor.path("art/body.glb")).unwrap();
    editor.choose("File", "Open…");
    editor.double_click("art");
    editor.double_click("body.glb");
    assert_eq!(editor.app().project().name(), "body");
}

#[test]
fn saving_over_another_file_asks_first() {
    let mut editor = Editor::on_mannequin();
    let before = saved_text(&editor);
    editor.save();
    editor.pick_file("locomotion");
    assert!(editor.shows("That file exists. Replace it?"));
    assert_eq!(saved_text(&editor), before);
    editor.click("Replace");
    assert_eq!(saved_text(&editor), editor.text());
}
