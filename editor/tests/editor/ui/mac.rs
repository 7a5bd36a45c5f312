//! The keys of a Mac, with the interface told that it runs on one.

use eframe::egui::os::OperatingSystem;
use eframe::egui::{Key, Modifiers};

use super::driver::Editor;

#[test]
fn cmd_and_backspace_work_and_no_hint_names_ctrl_or_alt() {
    let mut editor = Editor::on_sample("locomotion");
    editor.harness.ctx.set_os(OperatingSystem::Mac);
    editor.click("State Idle");
    editor.press(Key::Backspace);
    assert!(!editor.shows("State Idle"));
    editor.press_with(Modifiers::CTRL, Key::Z);
    assert!(!editor.shows("State Idle"));
    editor.press_with(Modifiers::MAC_CMD | Modifiers::COMMAND, Key::Z);
    assert!(editor.shows("State Idle"));

    editor.choose("Help", "Mouse and keys");
    editor.label_with("or Option");
    let labels = editor.labels();
    assert!(labels.iter().all(|label| !label.contains("Ctrl") && !label.contains("Alt")), "{labels:?}");
}
