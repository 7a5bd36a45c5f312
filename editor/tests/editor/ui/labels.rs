//! What screen readers say.

use std::collections::BTreeSet;

use eframe::egui::accesskit::{Action, Role};
use eframe::egui::{Key, Modifiers, Rect};
use egui_kittest::kittest::NodeT;

use super::driver::Editor;
use super::steps::GRAPH;

/// Scroll bars, the lines between panels and the grounds of popups, which egui makes and leaves unnamed.
fn is_furniture(editor: &Editor, role: Role, area: Rect) -> bool {
    let is_popup = editor.harness.ctx.memory(|memory| {
        let mut popups = memory.layer_ids().filter_map(|layer| memory.area_rect(layer.id));
        popups.any(|popup| popup.min.distance(area.min) + popup.max.distance(area.max) < 2.0)
    });
    role == Role::ScrollBar || (role == Role::Unknown && (area.size().min_elem() <= 6.0 || is_popup))
}

/// The controls on show whose label has no letter or digit, and so is empty or only an icon.
fn unlabelled(editor: &Editor) -> Vec<String> {
    let nodes = editor
        .harness
        .root()
        .children_recursive()
        .filter(|node| node.accesskit_node().has_bounds())
        .filter_map(|node| {
            let control = node.accesskit_node();
            let interactive =
                [Action::Click, Action::Focus].iter().any(|&it| control.data().supports_action(it));
            let text = control.value().filter(|_| control.role() == Role::Label);
            let label = control.label().or(text).unwrap_or_default();
            (interactive
                && !is_furniture(editor, control.role(), node.rect())
                && !label.chars().any(char::is_alphanumeric))
            .then(|| format!("{:?} {label:?} at {}", control.role(), node.rect()))
        });
    nodes.collect()
}

#[test]
fn every_control_in_every_panel_has_a_label_in_words() {
    let mut editor = Editor::on_sample("hero");
    editor.harness.state_mut().welcome(false);
    let mut found = BTreeSet::new();
    let mut look = |editor: &Editor| found.extend(unlabelled(editor));
    let places = [
        "Node Breathing",
        "Node breathe",
        "Parameter speed",
        "Parameter moving",
        "Clip walk",
        "Add range",
        "Datasets tab",
        "Masks tab",
        "Ragdolls tab",
        "Scene tab",
        "Tasks tab",
        "Problems tab",
        "Outline Ground",
        "Conduit Ground to Jump",
        "Conduit Jump to Ground",
        "Outline Slide",
        "Outline Flinch",
        "Outline C",
        "Presets",
    ];
    for place in places {
        editor.click(place);
        look(&editor);
    }
    editor.press(Key::Escape);
    editor.press_with(Modifiers::COMMAND, Key::A);
    look(&editor);
    editor.right_click((GRAPH, 0.02, 0.5));
    look(&editor);
    for dialog in ["", "open", "build strafe", "rename an id", "mouse and keys"] {
        editor.press(Key::Escape);
        editor.press(Key::Escape);
        editor.press_with(Modifiers::COMMAND, Key::P);
        if !dialog.is_empty() {
            editor.enter(dialog);
        }
        if editor.shows("Don't save") {
            editor.click("Don't save");
        }
        look(&editor);
    }
    assert!(found.is_empty(), "{found:#?}");
}
