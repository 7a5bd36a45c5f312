//! What can be done with a subgraph node.

use eframe::egui::Ui;
use limber_document::Key;
use limber_document::kinds::Subgraph;

use crate::context::{Action, Context};
use crate::widgets;

pub(super) fn buttons(ui: &mut Ui, cx: &mut Context<'_>, node: &Key) {
    let document = cx.document;
    ui.horizontal_wrapped(|ui| {
        if let Some(inside) = document.entrance(node)
            && ui.button("Look inside").clicked()
        {
            cx.act(Action::Open(inside));
        }
        if document.get::<Subgraph>(node).is_some_and(|node| !node.file.is_empty()) {
            widgets::edit_origin(ui, cx, &Key::root().within(node));
        }
        if node.is_included() {
            return;
        }
        let help =
            "Wires each free pin from this graph's parameter of the same name, and adds those that it lacks.";
        if document.has_free_pins(node) && ui.button("Wire parameters").on_hover_text(help).clicked() {
            let node = node.clone();
            cx.edit("Wire parameters", move |edit| edit.wire_parameters(&node));
        }
        let help = "Removes the wires, values and clips that the file no longer has a use for.";
        if document.has_leftovers(node) && ui.button("Remove leftovers").on_hover_text(help).clicked() {
            let node = node.clone();
            cx.edit("Remove leftovers", move |edit| edit.remove_leftovers(&node));
        }
    });
}
