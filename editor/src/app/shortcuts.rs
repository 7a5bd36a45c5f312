//! The page of mouse gestures and keys.

use eframe::egui::{self, Ui};

use crate::command::{Command, key_names};

const GESTURES: [(&str, &str); 21] = [
    ("Add a state or a node", "Right-click the canvas, or drag in a clip"),
    ("Join two states", "Drag from a state's edge to the other"),
    ("Add a global transition", "Drag from the Global box's edge to a state"),
    ("Add an entry override", "Drag from the Entry box's edge to a state"),
    ("Block or override one", "Right-click the state that it would leave"),
    ("Edit a condition", "Click the conduit, and type it in Logic"),
    ("Put a node into a wire", "Drop it on the wire"),
    ("Fill the window with a panel", "Double-click its tab"),
    ("Enter a state", "Double-click it"),
    ("Wire two nodes", "Drag from pin to pin"),
    ("Add a node that fits", "Drag from a pin to an empty place"),
    ("Take a wire off", "Drag it off its input, or right-click the pin"),
    ("Select several", "Shift-click, or drag a box"),
    ("Pan", "Drag with the middle or right button, or Alt"),
    ("Zoom", "Wheel"),
    ("Mark a stretch of a take to cut", "Shift-drag in its timeline"),
    ("Orbit the preview", "Drag"),
    ("Move or turn a target", "Drag its handle with the left or right button"),
    ("Pick a bone, for a prop or a trail", "Click it"),
    ("Push a ragdoll", "Click the character"),
    ("Walk, with the keyboard driver", "Point at the preview; W, A, S, D, Shift, Space, E"),
];

pub fn show(ui: &mut Ui) {
    ui.set_width(760.0);
    ui.heading(Command::Shortcuts.label());
    let keys = Command::ALL
        .iter()
        .filter(|command| command.shortcut().is_some())
        .map(|command| (command.label().to_owned(), command.keys(ui)));
    let alt = key_names(ui).alt;
    let tables =
        [GESTURES.map(|(what, how)| (what.to_owned(), how.replace("Alt", alt))).to_vec(), keys.collect()];
    ui.horizontal_top(|ui| {
        for (index, rows) in tables.into_iter().enumerate() {
            egui::Grid::new(index).min_row_height(15.0).spacing([14.0, 2.0]).show(ui, |ui| {
                for (what, how) in rows {
                    ui.weak(what);
                    ui.label(how);
                    ui.end_row();
                }
            });
            ui.add_space(24.0);
        }
    });
}
