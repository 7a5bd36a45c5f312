//! The questions and messages that wait for an answer.

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui;
use eframe::egui::Ui;
use limber_document::{Key, Name};

use super::App;
use super::builders::Builder;
use super::choosing::Purpose;
use super::closing::Closing;
use super::debugging::GameAddress;
use super::delivery::{BakeForm, Delivery};
use super::file_picker::{Picked, Picker};
use super::files::Read;
use super::props::PartChoice;
use super::recovery::Recovered;
use super::renaming::RenamingPlan;
use super::work::Work;
use crate::command::Command;
use crate::context::Follow;
use crate::job::{Job, Poll};
use crate::widgets::fields::{dropdown, options};
use crate::widgets::form::line;
use crate::widgets::{Picking, at_right, focus_and_select, named};

const MAX_USES: usize = 12;

pub enum Dialog {
    Picker(Picker, Purpose),
    Unsaved(Closing),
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
    Commands(Picking),
    Attach(GameAddress),
    Builder(Builder),
    Part(PartChoice),
    RenameId {
        from: Name,
        to: String,
        focused: bool,
    },
    Opening(Job<Read>),
    Bake(BakeForm),
    Working(Work),
    Renaming(RenamingPlan),
    SaveLayout(String),
    /// The edits that a crash has left.
    Recover(Vec<Recovered>),
}

impl Dialog {
    /// Whether closing it throws away a running job or what was typed, which a stray click must not do.
    fn holds_work(&self) -> bool {
        matches!(
            self,
            Self::Opening(_)
                | Self::Working(_)
                | Self::Builder(_)
                | Self::Bake(_)
                | Self::Renaming(_)
                | Self::Part(_)
        )
    }
}

enum Answer {
    Run(Command),
    Dismiss,
    Yes,
    No,
    Path(PathBuf),
    Paths(Vec<PathBuf>),
    Part(String),
}

/// A row of buttons from the right. Enter takes the first.
fn buttons<const N: usize>(ui: &mut Ui, buttons: [(&str, Answer); N]) -> Option<Answer> {
    ui.add_space(8.0);
    // The Enter that opened the dialog does not answer it, even if it is held, nor does one in a field or a list.
    let (id, frame) = (ui.id().with("takes Enter in"), ui.cumulative_frame_nr());
    let is_enter = |event: &egui::Event| {
        matches!(event, egui::Event::Key { key: egui::Key::Enter, pressed: true, repeat: false, .. })
    };
    let enter = ui.data(|data| data.get_temp(id)) == Some(frame)
        && ui.input(|input| input.events.iter().any(is_enter));
    if !ui.egui_wants_keyboard_input() && !egui::Popup::is_any_open(ui.ctx()) {
        ui.data_mut(|data| data.insert_temp(id, frame + 1));
    }
    let row = |ui: &mut Ui| {
        let pressed = buttons.into_iter().enumerate().filter(|(index, (text, _))| {
            ui.add(egui::Button::new(*text).selected(*index == 0).min_size(egui::vec2(72.0, 24.0))).clicked()
                || (enter && *index == 0)
        });
        pressed.last().map(|(_, (_, answer))| answer)
    };
    ui.horizontal(|ui| at_right(ui, row)).inner
}

fn progress(ui: &mut Ui, title: &str, (stage, fraction): (String, Option<f32>)) -> Option<Answer> {
    ui.heading(title);
    ui.add(egui::ProgressBar::new(fraction.unwrap_or(0.0)).animate(true).text(stage));
    buttons(ui, [("Cancel", Answer::Dismiss)])
}

impl App {
    pub(super) fn poll_opening(&mut self) {
        let Some(Dialog::Opening(job)) = &self.dialog else { return };
        match job.poll(Duration::from_millis(30)) {
            Poll::Working => {}
            Poll::Done(read) => {
                self.dialog = None;
                self.take_read(read);
            }
            Poll::Failed => {
                self.dialog = Some(Dialog::Error {
                    title: "The file was not opened",
                    message: "Reading it stopped unexpectedly.".into(),
                })
            }
        }
    }

    pub(super) fn show_dialog(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let frame = egui::Frame::popup(ui.style()).inner_margin(crate::theme::DIALOG_MARGIN);
        let modal = egui::Modal::new(egui::Id::new(std::mem::discriminant(&dialog)))
            .frame(frame)
            .show(ui.ctx(), |ui| self.contents(ui, &mut dialog));
        let dismissed = modal.should_close() && !(dialog.holds_work() && modal.backdrop_response.clicked());
        match (modal.inner.or(dismissed.then_some(Answer::Dismiss)), dialog) {
            (None, dialog) => return self.dialog = Some(dialog),
            (Some(Answer::Path(path)), Dialog::Picker(_, purpose)) => self.use_file(ui, purpose, &path),
            (Some(Answer::Paths(paths)), _) => self.start_adding_clips(paths),
            (Some(Answer::Yes), Dialog::Unsaved(closing)) => self.save_then(ui, Some(closing)),
            (Some(Answer::No), Dialog::Unsaved(closing)) => self.close_unsaved(ui, closing),
            (Some(Answer::Yes), Dialog::InUse { keys, .. }) => self.delete(ui, keys),
            (Some(Answer::Yes), Dialog::Attach(game)) => self.attach(ui, game),
            (Some(Answer::Yes), Dialog::Bake(form)) => {
                self.choose_file(ui, Purpose::Deliver(Delivery::Bake(form.bake)))
            }
            (Some(Answer::Part(part)), Dialog::Part(choice)) => self.use_part(ui, choice, part),
            (Some(Answer::Run(command)), _) => self.run(ui, command),
            (Some(Answer::Yes), Dialog::Builder(builder)) => self.build_blend(builder),
            (Some(Answer::Yes), Dialog::RenameId { from, to, .. })
                if !from.0.is_empty() && !to.is_empty() =>
            {
                self.edit_with(ui, "Rename ID", move |edit| {
                    edit.rename_id(&from, &Name(to)).map(|()| Follow::Nothing)
                });
            }
            (Some(Answer::Yes), Dialog::Renaming(plan)) => self.rename_everywhere(plan),
            (Some(Answer::No), Dialog::Renaming(plan)) => self.rename_only_here(&plan),
            (Some(Answer::Dismiss), Dialog::Renaming(_)) => self.cancel_renaming(),
            (Some(Answer::Yes), Dialog::SaveLayout(name)) if !name.trim().is_empty() => {
                self.layouts.save_as(name.trim().to_owned())
            }
            (Some(Answer::Yes), Dialog::Recover(all)) => self.restore_all(all),
            (Some(Answer::Dismiss), Dialog::Recover(..)) => self.offers_recovery = false,
            (Some(Answer::No), Dialog::Recover(all)) => all.into_iter().for_each(|it| it.claim.discard()),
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
                Picked::Several(paths) => Some(Answer::Paths(paths)),
            },
            Dialog::Unsaved(_) => {
                ui.heading(format!("Save the changes to {}?", self.project().name()));
                ui.label(match self.shares_model() {
                    true => "If you do not, they are lost. Changes to the clips' markup stay in the model's other tabs.",
                    false => "If you do not, they are lost.",
                });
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
            Dialog::Commands(picking) => super::command_palette::show(ui, picking).map(Answer::Run),
            Dialog::Builder(builder) => {
                builder.show(ui, self.project());
                buttons(ui, [("Build it", Answer::Yes), ("Cancel", Answer::Dismiss)])
            }
            Dialog::Part(choice) => {
                choice.show(ui).map(Answer::Part).or_else(|| buttons(ui, [("Cancel", Answer::Dismiss)]))
            }
            Dialog::RenameId { from, to, focused } => {
                ui.heading("Rename an ID everywhere");
                ui.weak("In conditions, tags, state events and the clips' markup. The model's other graphs and tests come next.");
                let known = self
                    .project()
                    .document()
                    .names()
                    .into_iter()
                    .map(|name| (name.0.clone(), name == from, name.clone()))
                    .collect();
                if let Some(picked) = line(ui, "From", "", |ui, width| {
                    dropdown(ui, "ID to rename", &from.0, width, |ui| options(ui, known))
                }) {
                    (*to, *from, *focused) = (picked.0.clone(), picked, false);
                }
                let field = line(ui, "To", "", |ui, width| {
                    named(ui.add(egui::TextEdit::singleline(to).desired_width(width)), "New ID")
                });
                if !std::mem::replace(focused, true) {
                    focus_and_select(&field, to);
                }
                let entered = crate::widgets::entered(&field);
                buttons(ui, [("Rename", Answer::Yes), ("Cancel", Answer::Dismiss)])
                    .or(entered.then_some(Answer::Yes))
            }
            Dialog::Opening(job) => progress(ui, "Opening", job.stage()),
            Dialog::Working(work) => progress(ui, work.title, work.job.stage()),
            Dialog::Renaming(plan) => {
                plan.show(ui);
                buttons(
                    ui,
                    [
                        ("Rename and save", Answer::Yes),
                        ("Cancel", Answer::Dismiss),
                        ("Only here", Answer::No),
                    ],
                )
            }
            Dialog::SaveLayout(name) => {
                ui.heading("Save the layout");
                let field = line(ui, "Name", "", |ui, width| {
                    named(ui.add(egui::TextEdit::singleline(name).desired_width(width)), "Name of the layout")
                });
                let entered = crate::widgets::entered(&field);
                field.request_focus();
                buttons(ui, [("Save", Answer::Yes), ("Cancel", Answer::Dismiss)])
                    .or(entered.then_some(Answer::Yes))
            }
            Dialog::Bake(form) => {
                form.show(ui);
                buttons(ui, [("Bake…", Answer::Yes), ("Cancel", Answer::Dismiss)])
            }
            Dialog::Recover(all) => {
                let mut names: Vec<String> = all.iter().map(|it| it.project.name()).collect();
                names.sort();
                ui.heading(format!("Restore the unsaved edits to {}?", names.join(", ")));
                ui.label("Limber did not close normally. Restoring changes no file until you save.");
                for name in all.iter().filter(|it| it.is_behind()).map(|it| it.project.name()) {
                    ui.label(format!(
                        "The file of {name} has been written since. The edits are merged with that version."
                    ));
                }
                buttons(
                    ui,
                    [("Restore", Answer::Yes), ("Ask next time", Answer::Dismiss), ("Discard", Answer::No)],
                )
            }
            Dialog::Attach(game) => {
                let entered = game.show(ui);
                buttons(ui, [("Attach", Answer::Yes), ("Cancel", Answer::Dismiss)])
                    .or(entered.then_some(Answer::Yes))
            }
            Dialog::Shortcuts => {
                super::shortcuts::show(ui);
                buttons(ui, [("Close", Answer::Dismiss)])
            }
        }
    }
}
