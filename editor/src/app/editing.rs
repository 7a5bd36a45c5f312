//! The commands that change the document.

use eframe::egui::Ui;
use limber_document::edit::{Refusal, Transaction};
use limber_document::kinds::{Conduit, State};
use limber_document::{Key, Name, Part, Scope, Spot, arrange};

use super::App;
use super::builders::Builder;
use super::dialogs::Dialog;
use crate::command::Command;
use crate::context::{Edit, Follow};
use crate::focus::Pane;
use crate::tab::Tab;

/// How far from its original a duplicate lands.
const DUPLICATE_OFFSET: f32 = 30.0;

impl App {
    pub(super) fn edit(&mut self, ui: &Ui, label: &str, edit: Edit) {
        if let Err(refusal) = self.session.edit(label, self.present_gesture(ui), edit) {
            self.notices.warn(refusal.0);
        }
        if self.session.focus.renaming {
            self.show_tab(Tab::Inspector);
        }
    }

    pub(super) fn edit_with(
        &mut self,
        ui: &Ui,
        label: &str,
        edit: impl FnOnce(&mut Transaction<'_>) -> Result<Follow, Refusal> + 'static,
    ) {
        self.edit(ui, label, Box::new(edit));
    }

    pub(super) fn ask_to_delete(&mut self, ui: &Ui, keys: Vec<Key>) {
        let document = self.project().document();
        let is_shared = |key: &&Key| {
            document.item(key).is_some_and(|item| {
                matches!(item.scope, Scope::Parameters | Scope::Slots | Scope::Masks | Scope::Ragdolls)
            })
        };
        let uses: Vec<String> = keys
            .iter()
            .filter(is_shared)
            .flat_map(|key| document.users(key))
            .map(|user| document.path(document.served_by(user)))
            .collect();
        if uses.is_empty() { self.delete(ui, keys) } else { self.dialog = Some(Dialog::InUse { keys, uses }) }
    }

    pub(super) fn delete(&mut self, ui: &Ui, keys: Vec<Key>) {
        let Some(scope) =
            keys.first().and_then(|key| self.project().document().item(key)).map(|item| item.scope.clone())
        else {
            return;
        };
        self.edit_with(ui, "Delete", move |edit| {
            // States stay where they are; automatically placed nodes may close up.
            if scope.part() == Some(Part::States) {
                edit.settle(&scope);
            }
            edit.freeing_slots(|edit| edit.remove(&keys)).map(|()| Follow::Nothing)
        });
    }

    pub(super) fn travel(&mut self, command: Command) {
        let sources = self.project().document().sources().clone();
        let Some(outcome) = self.session.travel(command == Command::Redo) else { return };
        self.notices.tell(format!("{}: {}", command.label(), outcome.label));
        match outcome.place {
            Some((Scope::Slots | Scope::Datasets, _)) => self.show_tab(Tab::Datasets),
            Some((Scope::Ragdolls, _)) => self.show_tab(Tab::Ragdolls),
            Some((Scope::Preview, _)) => self.show_tab(Tab::Scene),
            Some((Scope::Accepted, _)) => self.show_tab(Tab::Findings),
            Some((Scope::Masks, _)) => self.show_tab(Tab::Masks),
            None if self.project().document().sources().import.body != sources.import.body => {
                self.show_tab(Tab::Body)
            }
            None if self.project().document().sources().import.names != sources.import.names => {
                self.show_tab(Tab::Clips)
            }
            None if self.project().document().sources().import != sources.import => {
                self.show_import_settings()
            }
            None if outcome.clip.is_some() || *self.project().document().sources() != sources => {
                self.show_tab(Tab::Clips)
            }
            _ => {}
        }
    }

    /// Runs a command that acts on the selection, or on the canvas that has the keyboard.
    pub(super) fn edit_canvas(&mut self, ui: &Ui, command: Command) {
        let focus = &self.session.focus;
        let (document, pane) = (self.session.project.document(), focus.active);
        let (chosen, scope) = (focus.chosen(document), focus.scope(pane).unwrap_or(&focus.primary).clone());
        let (primary, label) = (focus.primary.clone(), command.label().trim_end_matches('…'));
        match command {
            Command::Copy | Command::Cut => {
                let Some(text) = document.copy(&chosen, self.project().folder()) else { return };
                ui.copy_text(text.clone());
                self.clipboard = Some(text);
                if command == Command::Cut {
                    self.delete(ui, chosen);
                }
            }
            Command::Paste => {
                let at = self.session.panels.view(pane).landing();
                self.paste(ui, label, self.clipboard.clone().unwrap_or_default(), scope, at);
            }
            Command::Duplicate => {
                let frames = arrange::frames(document, &scope);
                let corners =
                    chosen.iter().filter_map(|key| frames.get(&key.clone().into())).map(|frame| frame.min);
                if let Some((text, corner)) =
                    document.copy(&chosen, self.project().folder()).zip(corners.reduce(glam::Vec2::min))
                {
                    self.paste(ui, label, text, scope, corner + DUPLICATE_OFFSET);
                }
            }
            Command::Delete => self.ask_to_delete(ui, chosen),
            Command::RenameId => {
                let from = chosen
                    .first()
                    .and_then(|key| document.item(key)?.survey.names.first())
                    .cloned()
                    .unwrap_or_default();
                self.ask_to_rename_id(from);
            }
            Command::Tidy => {
                let view = self.session.panels.view(pane).room();
                self.edit_with(ui, label, move |edit| {
                    let frames = arrange::tidy_for(edit, &scope, view);
                    frames.into_iter().for_each(|(spot, frame)| edit.place(spot, frame.min));
                    Ok(Follow::Nothing)
                });
                self.session.panels.view(pane).frame(&Default::default());
            }
            Command::MakeEntry | Command::AddGlobal | Command::AddOverride | Command::AddLoop => {
                let states: Vec<Key> =
                    chosen.into_iter().filter(|key| document.get::<State>(key).is_some()).collect();
                self.edit_with(ui, label, move |edit| {
                    let mut shown = Err(Refusal("Select a state first.".into()));
                    for state in states {
                        shown = Ok(Follow::Reveal(match command {
                            Command::MakeEntry => edit.make_entry(&state).map(|()| state),
                            Command::AddGlobal => edit.add_global(&state),
                            Command::AddOverride => edit.add_entry_override(&state),
                            _ => edit.add_conduit(&state, &state),
                        }?));
                    }
                    shown
                });
            }
            Command::Fold => {
                let states: Vec<Key> =
                    chosen.into_iter().filter(|key| document.get::<State>(key).is_some()).collect();
                self.edit_with(ui, label, move |edit| edit.fold_states(&states).map(Follow::Rename));
            }
            Command::MakeGlobal => {
                let conduits: Vec<Key> =
                    chosen.into_iter().filter(|key| document.get::<Conduit>(key).is_some()).collect();
                let conduits =
                    if let [only] = &conduits[..] { document.like_conduits(only) } else { conduits };
                self.edit_with(ui, label, move |edit| edit.conduits_to_global(&conduits).map(Follow::Reveal));
            }
            Command::AddLayer => {
                let canvas = document.pose_canvas_around(&primary);
                self.edit_with(ui, label, move |edit| edit.wrap_in_layers(&canvas, None).map(Follow::Rename));
            }
            Command::BuildStrafe | Command::BuildAim => {
                let at = below_the_rest(document, &primary);
                let clips = &self.session.focus.clips;
                self.dialog = Some(Dialog::Builder(Builder::new(
                    self.project(),
                    command == Command::BuildAim,
                    clips,
                    primary,
                    at,
                )));
            }
            Command::BuildMatching => {
                let at = below_the_rest(document, &primary);
                let Some((clips, assets)) = self.chosen_clips().zip(self.project().assets().ok().cloned())
                else {
                    return;
                };
                self.edit_with(ui, "Build motion matching", move |edit| {
                    edit.build_matching(&assets, &primary, &clips, at).map(Follow::Reveal)
                });
            }
            _ => {
                let Some(how) = command.alignment() else { return };
                let spots: Vec<Spot> = focus.selected(pane).iter().cloned().collect();
                self.edit_with(ui, label, move |edit| {
                    edit.align(&scope, &spots, how);
                    Ok(Follow::Nothing)
                });
            }
        }
    }

    pub(super) fn ask_to_rename_id(&mut self, from: Name) {
        self.dialog = Some(Dialog::RenameId { to: from.0.clone(), focused: from.0.is_empty(), from });
    }

    fn paste(&mut self, ui: &Ui, label: &str, text: String, scope: Scope, at: glam::Vec2) {
        let pane = if scope == self.session.focus.primary { Pane::Primary } else { Pane::Secondary };
        self.session.panels.view(pane).hold_still(&scope);
        let folder = self.project().folder().to_owned();
        self.edit_with(ui, label, move |edit| {
            edit.paste(&text, &folder, &scope, at).map(|keys| Follow::Select(pane, keys))
        });
    }
}

/// A place on a canvas where new nodes cover nothing.
fn below_the_rest(document: &limber_document::Document, scope: &Scope) -> glam::Vec2 {
    let frames = arrange::frames(document, scope);
    let corners = frames.values().map(|frame| glam::vec2(frame.min.x, frame.max().y + 60.0));
    corners.max_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default()
}
