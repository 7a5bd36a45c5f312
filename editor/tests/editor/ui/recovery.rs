//! Edits outlive a crash, and a save that fails.

use std::fs;

use eframe::App;
use eframe::egui::{Key, Modifiers, RawInput, ViewportCommand, ViewportEvent, ViewportId};
use limber_project::Project;

use super::driver::Editor;

const GRAPH_FILE: &str = "locomotion.graph.ron";
const OFFER: &str = "Restore the unsaved edits to locomotion?";
const NOT_SAVED: &str = "The graph was not saved";

impl Editor {
    /// Ends the editor without a word to it, and starts another.
    fn kill_and_restart(self) -> Self {
        let file = self.path(GRAPH_FILE);
        drop(self.harness);
        Self::start(self.folder, &file)
    }

    fn recovery_files(&self) -> usize {
        fs::read_dir(self.path("recovery")).map_or(0, Iterator::count)
    }
}

fn edited() -> Editor {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("State Idle");
    editor.rename("Rest");
    editor
}

#[test]
fn a_killed_editor_s_edits_and_markup_are_offered_and_at_most_ten_seconds_old() {
    let mut editor = edited();
    let saved = fs::read(editor.path(GRAPH_FILE)).unwrap();
    editor.click("Clip walk");
    editor.click("Add range");
    let (text, markup) = (editor.text(), editor.document().markup().clone());
    editor.harness.input_mut().time = Some(editor.harness.ctx.time() + 9.0);
    editor.frames(1);

    let mut editor = editor.kill_and_restart();
    assert!(editor.shows(OFFER));
    assert_ne!(*editor.document().markup(), markup);
    editor.click("Restore");
    assert_eq!((editor.text(), editor.document().markup()), (text.clone(), &markup));
    assert!(editor.is_modified());
    assert_eq!(fs::read(editor.path(GRAPH_FILE)).unwrap(), saved);

    let mut editor = editor.kill_and_restart();
    editor.click("Restore");
    editor.save();
    let reopened = Project::open(&editor.path(GRAPH_FILE)).unwrap();
    assert_eq!((reopened.document().to_text(), reopened.document().markup()), (text, &markup));
    assert_eq!(editor.recovery_files(), 0);
}

/// The second edit is too recent to have been kept by the timer.
fn edited_twice() -> Editor {
    let mut editor = edited();
    editor.rename("Still");
    editor
}

#[track_caller]
fn assert_both_edits_come_back(editor: Editor) {
    let mut editor = editor.kill_and_restart();
    editor.click("Restore");
    assert!(editor.shows("State Still"));
}

#[test]
fn closing_a_minimised_window_brings_it_back_to_ask() {
    let mut editor = edited_twice();
    let mut input = RawInput::default();
    let window = input.viewports.entry(ViewportId::ROOT).or_default();
    window.minimized = Some(true);
    window.events.push(ViewportEvent::Close);
    let context = editor.harness.ctx.clone();
    let logic = |context: &_| editor.harness.state_mut().logic(context, &mut eframe::Frame::_new_kittest());
    let commands = &context.run_logic(&input, logic).viewport_commands[&ViewportId::ROOT];
    assert!(
        commands.contains(&ViewportCommand::CancelClose)
            && commands.contains(&ViewportCommand::Minimized(false))
    );
    editor.frames(2);
    assert!(editor.shows("Save the changes to locomotion?"));
    assert_both_edits_come_back(editor);
}

#[test]
fn every_way_out_first_keeps_the_latest_edit() {
    let ways: [fn(&mut Editor); 2] = [
        |editor| editor.harness.state_mut().on_exit(),
        |editor| editor.press_with(Modifiers::COMMAND, Key::Q),
    ];
    for way in ways {
        let mut editor = edited_twice();
        way(&mut editor);
        assert_both_edits_come_back(editor);
    }

    let Editor { harness, folder, .. } = edited_twice();
    let crash = std::panic::AssertUnwindSafe(move || {
        let _unwound = harness;
        std::panic::resume_unwind(Box::new("a fault"))
    });
    assert!(std::panic::catch_unwind(crash).is_err());
    let file = folder.path().join(GRAPH_FILE);
    assert_both_edits_come_back(Editor::start(folder, &file));
}

#[test]
fn a_paused_editor_wakes_within_ten_seconds_to_keep_an_edit() {
    let mut editor = edited();
    editor.click("Play or pause");
    editor.rename("Still");
    editor.play(1.0);
    assert!(editor.sleeps_for().as_secs_f32() < 9.0);
}

#[test]
fn restoring_keeps_the_markup_that_others_have_saved_since() {
    let editor = edited();
    let file = editor.path("mannequin.clips.ron");
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("\"hit\"", "\"strike\"")).unwrap();
    let mut editor = editor.kill_and_restart();
    editor.click("Restore");
    assert_eq!(editor.document().markup_of("attack_a").events[0].id.0, "strike");
}

#[test]
fn a_running_editor_s_edits_are_not_offered() {
    let first = edited();
    let (file, _running) = (first.path(GRAPH_FILE), first.harness);
    let second = Editor::start(first.folder, &file);
    assert!(second.recovery_files() > 0 && !second.shows(OFFER));
}

#[test]
fn the_offer_comes_again_until_it_is_discarded() {
    let mut editor = edited().kill_and_restart();
    editor.click("Ask next time");
    let mut editor = editor.kill_and_restart();
    editor.click("Discard");
    assert!(editor.shows("State Idle"));
    assert_eq!(editor.recovery_files(), 0);
}

#[test]
fn nothing_is_offered_after_a_save_an_undo_or_don_t_save() {
    let endings: [fn(&mut Editor); 4] = [
        Editor::save,
        Editor::undo,
        |editor| {
            editor.press_with(Modifiers::COMMAND, Key::Q);
            editor.click("Don't save");
        },
        |editor| {
            editor.open_file("mannequin.glb");
            editor.choose("Close locomotion", "Don't save");
        },
    ];
    for (index, end) in endings.into_iter().enumerate() {
        let mut editor = edited();
        assert!(editor.recovery_files() > 0);
        end(&mut editor);
        assert!(!editor.kill_and_restart().shows(OFFER), "ending {index}");
    }
}

#[test]
fn a_damaged_recovery_file_is_named_once_and_kept() {
    let editor = Editor::on_sample("locomotion");
    fs::create_dir(editor.path("recovery")).unwrap();
    fs::write(editor.path("recovery/cut.ron"), "(version: 1, path").unwrap();
    let editor = editor.kill_and_restart();
    editor.label_with("cut.damaged");
    let editor = editor.kill_and_restart();
    assert!(!editor.shows("OK") && editor.path("recovery/cut.damaged").is_file());
}

#[test]
fn a_save_into_a_folder_that_is_gone_says_so_and_keeps_the_edits() {
    let mut editor = Editor::on_sample("locomotion");
    fs::create_dir(editor.path("work")).unwrap();
    editor.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    editor.pick_file("work/mine");
    let saved = editor.text();
    editor.click("State Idle");
    editor.rename("Rest");
    fs::rename(editor.path("work"), editor.path("moved")).unwrap();

    editor.save();
    assert!(editor.shows(NOT_SAVED));
    editor.label_with("mine.graph.ron: cannot be written");
    editor.click("OK");
    assert!(editor.is_modified() && editor.shows("State Rest"));
    assert_eq!(fs::read_to_string(editor.path("moved/mine.graph.ron")).unwrap(), saved);

    fs::create_dir(editor.path("work")).unwrap();
    editor.save();
    assert_eq!(fs::read_to_string(editor.path("work/mine.graph.ron")).unwrap(), editor.text());
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_onto_a_full_disk_says_so_and_keeps_the_edits_and_the_old_file() {
    let mut editor = edited();
    let (saved, text) = (fs::read(editor.path(GRAPH_FILE)).unwrap(), editor.text());
    std::os::unix::fs::symlink("/dev/full", editor.path("full.graph.ron")).unwrap();
    editor.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    editor.pick_file("full");
    editor.click("Replace");
    assert!(editor.shows(NOT_SAVED));
    editor.label_with("no storage space");
    editor.click("OK");
    assert!(editor.is_modified() && editor.text() == text);
    assert_eq!(editor.app().project().name(), "locomotion");
    assert_eq!(fs::read(editor.path(GRAPH_FILE)).unwrap(), saved);

    // Nor does the editor quit when the save on the way out fails.
    fs::rename(editor.path("full.graph.ron"), editor.path(GRAPH_FILE)).unwrap();
    editor.press_with(Modifiers::COMMAND, Key::Q);
    editor.click("Save");
    assert!(editor.shows(NOT_SAVED) && editor.is_modified() && editor.recovery_files() > 0);
}
