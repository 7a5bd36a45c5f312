//! Carries out the panels' actions and the menu's commands.

use eframe::egui::{self, Ui};
use limber_document::{Key, Part, Scope, arrange};

use super::App;
use super::dialogs::Dialog;
use super::files::{Intent, Purpose};
use crate::command::Command;
use crate::context::{Action, Edit, Follow};
use crate::focus::Pane;
use crate::panels::{self, Tab};
use crate::preview::Control;

/// How far from its original a duplicate lands.
const DUPLICATE_OFFSET: f32 = 30.0;

impl App {
    /// The commands whose keys were pressed in this frame.
    pub(super) fn pressed_commands(&mut self, ui: &Ui) -> Vec<Action> {
        let typing = ui.egui_wants_keyboard_input() || egui::Popup::is_any_open(ui.ctx());
        let usable = Command::ALL.iter().filter(|command| !typing || !command.yields_to_text());
        let mut shortcuts: Vec<_> =
            usable.filter_map(|&command| Some((command, command.shortcut()?))).collect();
        if !typing {
            shortcuts
                .push((Command::Redo, egui::KeyboardShortcut::new(egui::Modifiers::COMMAND, egui::Key::Y)));
        }
        let mut commands = Vec::new();
        ui.input(|input| {
            for event in &input.events {
                commands.extend(match event {
                    egui::Event::Key { key, modifiers, pressed: true, .. } => {
                        let matching = shortcuts.iter().find(|(_, keys)| {
                            keys.logical_key == *key && modifiers.matches_exact(keys.modifiers)
                        });
                        matching.map(|shortcut| shortcut.0)
                    }
                    egui::Event::Copy if !typing => Some(Command::Copy),
                    egui::Event::Cut if !typing => Some(Command::Cut),
                    egui::Event::Paste(text) if !typing => {
                        self.clipboard = Some(text.clone());
                        Some(Command::Paste)
                    }
                    egui::Event::PointerButton {
                        button: egui::PointerButton::Extra1, pressed: true, ..
                    } => Some(Command::Back),
                    egui::Event::PointerButton {
                        button: egui::PointerButton::Extra2, pressed: true, ..
                    } => Some(Command::Forward),
                    _ => None,
                });
            }
        });
        commands.into_iter().map(Action::Command).collect()
    }

    pub(super) fn carry_out(&mut self, ui: &Ui, action: Action) {
        let session = &mut self.session;
        let document = session.project.document();
        match action {
            Action::Edit(label, edit) => self.edit(ui, &label, edit),
            Action::Select(pane, spots)
                if spots == *session.focus.selected(pane)
                    && session.focus.inspected().is_some_and(|key| spots.contains(&key.clone().into())) =>
            {
                session.focus.active = pane;
            }
            Action::Select(pane, spots) => session.focus.select(document, pane, spots),
            Action::Open(scope) => session.focus.open(scope),
            Action::Reveal(key) => session.focus.reveal(document, &key),
            Action::InspectClip(clip) => {
                session.inspect_clip(clip);
                self.show_tab(Tab::Clips);
            }
            Action::ShowTab(tab) => self.show_tab(tab),
            Action::Delete(keys) => self.ask_to_delete(ui, keys),
            Action::ChooseGuest(slot) => self.choose_file(ui, Purpose::Guest(slot)),
            Action::Preview(control) => session.control(control),
            Action::Command(command) => self.run(ui, command),
            Action::Notice(text) => self.notices.warn(ui, text),
        }
    }

    pub(super) fn edit(&mut self, ui: &Ui, label: &str, edit: Edit) {
        if let Err(refusal) = self.session.edit(label, self.present_gesture(ui), edit) {
            self.notices.warn(ui, refusal.0);
        }
        if self.session.focus.renaming {
            self.show_tab(Tab::Inspector);
        }
    }

    fn ask_to_delete(&mut self, ui: &Ui, keys: Vec<Key>) {
        let document = self.project().document();
        let listed = keys.iter().filter(|key| {
            document
                .item(key)
                .is_some_and(|item| matches!(item.scope, Scope::Parameters | Scope::Slots | Scope::Masks))
        });
        let uses: Vec<String> =
            listed.flat_map(|key| document.users(key)).map(|user| document.path(user)).collect();
        if uses.is_empty() { self.delete(ui, keys) } else { self.dialog = Some(Dialog::InUse { keys, uses }) }
    }

    pub(super) fn delete(&mut self, ui: &Ui, keys: Vec<Key>) {
        let scope =
            keys.first().and_then(|key| self.project().document().item(key)).map(|item| item.scope.clone());
        let remove = move |edit: &mut limber_document::edit::Transaction<'_>| {
            // States stay where they are; automatically placed nodes may close up.
            scope
                .iter()
                .filter(|scope| scope.part() == Some(Part::States))
                .for_each(|scope| edit.settle(scope));
            edit.remove(&keys).map(|()| Follow::Nothing)
        };
        self.edit(ui, "Delete", Box::new(remove));
    }

    fn run(&mut self, ui: &Ui, command: Command) {
        let session = &mut self.session;
        let (document, pane) = (session.project.document(), session.focus.active);
        let chosen = session.focus.chosen(document);
        let scope = session.focus.scope(pane).unwrap_or(&session.focus.primary).clone();
        match command {
            Command::New => self.guard_edits(ui, Intent::Choose(Purpose::NewFromModel)),
            Command::Open => self.guard_edits(ui, Intent::Choose(Purpose::Open)),
            Command::Quit => self.guard_edits(ui, Intent::Quit),
            Command::Save => self.save_then(ui, None),
            Command::SaveAs => self.choose_file(ui, Purpose::Save(None)),
            Command::LocateModel => self.choose_file(ui, Purpose::Locate),
            Command::Export | Command::ExportAll => self.start_export(ui, command == Command::ExportAll),

            Command::Undo | Command::Redo => {
                if let Some(outcome) = session.travel(command == Command::Redo) {
                    self.notices.tell(ui, format!("{}: {}", command.label(), outcome.label));
                    let inspected = self.session.focus.inspected();
                    match outcome.place {
                        Some((Scope::Slots | Scope::Datasets, _)) => self.show_tab(Tab::Datasets),
                        Some((Scope::Masks, _)) if inspected.is_some() => self.show_tab(Tab::Masks),
                        None if outcome.clip.is_some() => self.show_tab(Tab::Clips),
                        _ => {}
                    }
                }
            }
            Command::Copy | Command::Cut => {
                if let Some(text) = document.copy(&chosen) {
                    ui.copy_text(text.clone());
                    self.clipboard = Some(text);
                    if command == Command::Cut {
                        self.delete(ui, chosen);
                    }
                }
            }
            Command::Paste => {
                let at = self.panels.view(pane).landing();
                self.paste(ui, "Paste", self.clipboard.clone().unwrap_or_default(), scope, at);
            }
            Command::Duplicate => {
                let frames = arrange::frames(document, &scope);
                let corner = chosen
                    .iter()
                    .filter_map(|key| frames.get(&key.clone().into()))
                    .map(|frame| frame.min)
                    .reduce(glam::Vec2::min);
                if let Some((text, corner)) = document.copy(&chosen).zip(corner) {
                    self.paste(ui, "Duplicate", text, scope, corner + DUPLICATE_OFFSET);
                }
            }
            Command::Delete if chosen.is_empty() => {}
            Command::Delete => self.ask_to_delete(ui, chosen),
            Command::Rename => {
                session.focus.renaming = true;
                self.show_tab(Tab::Inspector);
            }
            Command::SelectAll => {
                session.focus.select(document, pane, arrange::spots(document, &scope).into_iter().collect())
            }
            Command::AddNode => self.panels.view(pane).open_palette(),
            Command::Tidy => {
                let tidy = move |edit: &mut limber_document::edit::Transaction<'_>| {
                    edit.tidy(&scope);
                    Ok(Follow::Nothing)
                };
                self.edit(ui, "Tidy layout", Box::new(tidy));
                self.panels.view(pane).frame(&Default::default());
            }

            Command::Back | Command::Forward => session.focus.go(command == Command::Forward),
            Command::Up => {
                let outer = document
                    .crumbs(&session.focus.primary)
                    .into_iter()
                    .rev()
                    .find(|crumb| crumb.scope != session.focus.primary);
                outer.into_iter().for_each(|crumb| session.focus.open(crumb.scope));
            }
            Command::Frame => {
                let selected = session.focus.selected(pane);
                self.panels.view(pane).frame(selected);
            }
            Command::ResetPanels => self.dock = panels::default_layout(),

            Command::Play => match &session.preview.audition {
                Some(audition) => session.control(Control::PlayAudition(!audition.playing)),
                None => session.preview.playing ^= true,
            },
            Command::Step => session.preview.step(),
            Command::Restart => session.preview.restart(&session.project),
            Command::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
        }
    }

    fn paste(&mut self, ui: &Ui, label: &str, text: String, scope: Scope, at: glam::Vec2) {
        let pane = if scope == self.session.focus.primary { Pane::Primary } else { Pane::Secondary };
        self.panels.view(pane).hold_still(&scope);
        self.edit(
            ui,
            label,
            Box::new(move |edit| edit.paste(&text, &scope, at).map(|keys| Follow::Select(pane, keys))),
        );
    }
}
