//! The questions and messages that wait for an answer.

use eframe::egui::{self, Ui};
use limber_document::Key;

use super::App;
use super::file_picker::{Picked, Picker};
use super::files::{Intent, Purpose};
use crate::widgets::at_right;

const MAX_USES: usize = 12;

pub enum Dialog {
    Picker(Picker, Purpose),
    Unsaved(Intent),
    /// Something that others use is about to be deleted. `uses` are their paths.
    InUse {
        keys: Vec<Key>,
        uses: Vec<String>,
    },
    Error {
        title: &'static str,
        message: String,
    },
    Shortcuts,
}

enum Answer {
    Dismiss,
    Yes,
    No,
    Path(std::path::PathBuf),
}

/// A row of buttons from the right. Enter takes the first.
fn buttons<const N: usize>(ui: &mut Ui, buttons: [(&str, Answer); N]) -> Option<Answer> {
    ui.add_space(8.0);
    let enter = ui.input(|input| input.key_pressed(egui::Key::Enter));
    let row = |ui: &mut Ui| {
        let pressed = buttons.into_iter().enumerate().filter(|(index, (text, _))| {
            ui.add(egui::Button::new(*text).selected(*index == 0).min_size(egui::vec2(72.0, 24.0))).clicked()
                || (enter && *index == 0)
        });
        pressed.last().map(|(_, (_, answer))| answer)
    };
    ui.horizontal(|ui| at_right(ui, row)).inner
}

impl App {
    pub(super) fn show_dialog(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let frame = egui::Frame::popup(ui.style()).inner_margin(14);
        let modal = egui::Modal::new(egui::Id::new(std::mem::discriminant(&dialog)))
            .frame(frame)
            .show(ui.ctx(), |ui| self.contents(ui, &mut dialog));
        let dismissed = modal.should_close();
        match (modal.inner.or(dismissed.then_some(Answer::Dismiss)), dialog) {
            (None, dialog) => return self.dialog = Some(dialog),
            (Some(Answer::Path(path)), Dialog::Picker(_, purpose)) => self.use_file(ui, purpose, &path),
            (Some(Answer::Yes), Dialog::Unsaved(intent)) => self.save_then(ui, Some(intent)),
            (Some(Answer::No), Dialog::Unsaved(intent)) => self.proceed(ui, intent),
            (Some(Answer::Yes), Dialog::InUse { keys, .. }) => self.delete(ui, keys),
            _ => {}
        }
        ui.request_repaint();
    }

    fn contents(&self, ui: &mut Ui, dialog: &mut Dialog) -> Option<Answer> {
        ui.set_width(420.0);
        match dialog {
            Dialog::Picker(picker, _) => match picker.show(ui) {
                Picked::Waiting => None,
                Picked::Cancelled => Some(Answer::Dismiss),
                Picked::Path(path) => Some(Answer::Path(path)),
            },
            Dialog::Unsaved(_) => {
                ui.heading(format!("Save the changes to {}?", self.project().name()));
                ui.label("If you do not, they are lost.");
                buttons(ui, [("Save", Answer::Yes), ("Cancel", Answer::Dismiss), ("Don't save", Answer::No)])
            }
            Dialog::InUse { keys, uses } => {
                let names: Vec<String> =
                    keys.iter().map(|key| self.project().document().title(key)).collect();
                ui.heading(format!("Delete {}?", names.join(", ")));
                ui.label("It is used by:");
                uses.iter().take(MAX_USES).for_each(|path| drop(ui.weak(path)));
                if uses.len() > MAX_USES {
                    ui.weak(format!("And {} more.", uses.len() - MAX_USES));
                }
                buttons(ui, [("Delete", Answer::Yes), ("Cancel", Answer::Dismiss)])
            }
            Dialog::Error { title, message } => {
                ui.heading(*title);
                ui.add(egui::Label::new(&*message).selectable(true));
                buttons(ui, [("OK", Answer::Dismiss)])
            }
            Dialog::Shortcuts => {
                super::shortcuts::show(ui);
                buttons(ui, [("Close", Answer::Dismiss)])
            }
        }
    }
}
