//! Carries out the panels' actions and the menu's commands.

use eframe::egui;
use eframe::egui::Ui;
use limber_document::{Isolation, arrange};
use limber_project::bindings::Language;

use super::App;
use super::choosing::Purpose;
use super::closing::Closing;
use super::dialogs::Dialog;
use super::layouts::BuiltIn;
use crate::command::Command;
use crate::comparison::Comparison;
use crate::context::Action;
use crate::focus::Subject;
use crate::preview::Control;
use crate::tab::Tab;
use crate::theme;

impl App {
    /// The commands whose keys were pressed in this frame.
    pub(super) fn pressed_commands(&mut self, ui: &Ui) -> Vec<Command> {
        let typing = ui.egui_wants_keyboard_input() || egui::Popup::is_any_open(ui.ctx());
        // In a slow frame, a space or a Delete can arrive together with the first letters of a text.
        let is_word = |event: &egui::Event| matches!(event, egui::Event::Text(text) if text != " ");
        let is_lent =
            crate::widgets::are_shortcuts_lent(ui) && !ui.input(|input| input.events.iter().any(is_word));
        let usable = Command::ALL
            .iter()
            .filter(|command| !typing || !command.yields_to_text() || (is_lent && !command.is_typed()));
        let keys = |command: Command| [command.shortcut(), command.other_shortcut(ui)].into_iter().flatten();
        let shortcuts: Vec<_> =
            usable.flat_map(|&command| keys(command).map(move |keys| (command, keys))).collect();
        let mut commands = Vec::new();
        ui.input(|input| {
            for event in &input.events {
                commands.extend(match event {
                    egui::Event::Key { key, modifiers, pressed: true, .. } => {
                        let matching = shortcuts.iter().find(|(_, keys)| {
                            // A layout may need Shift for a sign.
                            let is_sign = matches!(key, egui::Key::Plus | egui::Key::Equals);
                            let held = egui::Modifiers { shift: modifiers.shift && !is_sign, ..*modifiers };
                            keys.logical_key == *key && held.matches_exact(keys.modifiers)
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
        commands
    }

    pub(super) fn carry_out(&mut self, ui: &Ui, action: Action) {
        let session = &mut self.session;
        if matches!(action, Action::Select(..) | Action::Open(_) | Action::Reveal(_) | Action::InspectClip(_))
        {
            session.preview.view.selected_socket = None;
        }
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
            Action::Open(scope) => session.focus.reveal_scope(document, &scope),
            Action::Reveal(key) => session.focus.reveal(document, &key),
            Action::InspectClip(clip) => {
                if !session.focus.clips.contains(&clip) {
                    session.focus.clips.clear();
                }
                session.inspect_clip(clip);
                self.show_tab(Tab::Clips);
            }
            Action::ShowTab(tab) => self.show_tab(tab),
            Action::RaiseInspector => self.layouts.raise_inspector(),
            Action::Delete(keys) => self.ask_to_delete(ui, keys),
            Action::ChooseGraphFile(node) => self.choose_file(ui, Purpose::GraphFile(node)),
            Action::ChooseModelFile(label, edit) => self.choose_file(ui, Purpose::ModelFile(label, edit)),
            Action::ChooseProp(label, edit) => self.choose_file(ui, Purpose::Prop(label, edit)),
            Action::EditOrigin(key) => self.edit_origin(&key),
            Action::ShowHost => self.show_host(),
            Action::LeaveHost => session.host = None,
            Action::Preview(control) => {
                let is_dataset = matches!(control, Control::Dataset(_));
                match session.control(control) {
                    Ok(()) if is_dataset => self.give_host_the_dataset(),
                    Ok(()) => {}
                    Err(why) => self.notices.warn(why),
                }
            }
            Action::LivePreview(control) => {
                let playing = self.playing().id;
                self.with_session(playing, |app| app.carry_out(ui, Action::Preview(control)));
            }
            Action::RenameId(from) => self.ask_to_rename_id(from),
            Action::ChooseClips(clips) => session.focus.clips = clips,
            Action::CancelBuild => session.cancel_build(),
            Action::Command(command) => self.run(ui, command),
            Action::Notice(text) => self.notices.warn(text),
        }
    }

    pub(super) fn compare(&mut self, comparison: Result<Comparison, String>) {
        match comparison {
            Ok(comparison) => {
                self.session.comparison = Some(comparison);
                self.show_tab(Tab::Changes);
            }
            Err(why) => self.notices.warn(why),
        }
    }

    pub(super) fn run(&mut self, ui: &Ui, command: Command) {
        if let Some(host) = self.playing_host() {
            if command.is_transport() {
                return self.with_session(host, |app| app.run(ui, command));
            } else if command.is_about_preview() {
                self.switch_to(host);
            }
        }
        let session = &mut self.session;
        let (document, pane) = (session.project.document(), session.focus.active);
        match command {
            Command::New => self.choose_file(ui, Purpose::NewFromModel),
            Command::Open => self.choose_file(ui, Purpose::Open),
            Command::Import => self.choose_file(ui, Purpose::Import),
            Command::Quit => self.start_closing(ui, Closing::Window),
            Command::CloseGraph => self.start_closing(ui, Closing::Graph),
            Command::NextGraph | Command::PreviousGraph => {
                self.show_next_graph(command == Command::NextGraph)
            }
            Command::Extract => self.ask_to_extract(ui),
            Command::Save => self.save_then(ui, None),
            Command::SaveAs => self.choose_file(ui, Purpose::Save(None)),
            Command::LocateModel => self.choose_file(ui, Purpose::Locate),
            Command::AddClips => self.choose_file(ui, Purpose::AddClips),
            Command::AddClipFolder => self.choose_file(ui, Purpose::AddClipFolder),
            Command::ImportSettings => self.show_import_settings(),
            Command::CutClip => self.cut_clip(),
            Command::MirrorClip => self.mirror_clips(),
            Command::CompareWithCommit => self.compare(Comparison::with_last_commit(self.project())),
            Command::CompareWithFile => self.choose_file(ui, Purpose::Compare),
            Command::StopComparing => session.comparison = None,
            Command::Export | Command::ExportAll => self.ask_to_export(ui, command == Command::ExportAll),
            Command::WriteRust => self.ask_for_bindings(ui, Language::Rust),
            Command::WriteC => self.ask_for_bindings(ui, Language::C),
            Command::WriteGdScript => self.ask_for_bindings(ui, Language::GdScript),
            Command::WriteTypeScript => self.ask_for_bindings(ui, Language::TypeScript),
            Command::WriteCSharp => self.ask_for_bindings(ui, Language::CSharp),
            Command::Bake => self.ask_to_bake(),

            Command::Undo | Command::Redo => self.travel(command),
            Command::Rename => {
                session.focus.renaming = true;
                let is_clip = matches!(session.focus.subject, Some(Subject::Clip(_)));
                self.show_tab(if is_clip { Tab::Clips } else { Tab::Inspector });
            }
            Command::Find => {
                self.session.panels.outline.find();
                self.show_tab(Tab::Outline);
            }
            Command::SelectAll => {
                let spots = session
                    .focus
                    .scope(pane)
                    .map(|scope| arrange::spots(document, scope))
                    .unwrap_or_default();
                session.focus.select(document, pane, spots.into_iter().collect());
            }
            Command::AddNode => self.session.panels.open_palette(pane),

            Command::Back | Command::Forward => session.focus.go(command == Command::Forward),
            Command::Up => {
                let crumbs = document.crumbs(&session.focus.primary);
                let outer = crumbs.into_iter().rev().find(|crumb| crumb.scope != session.focus.primary);
                outer.into_iter().for_each(|crumb| session.focus.open(crumb.scope));
            }
            Command::Frame => session.panels.view(pane).frame(session.focus.selected(pane)),
            Command::FillWindow => self.layouts.toggle_filling(),
            Command::AuthoringLayout => self.layouts.choose(BuiltIn::Authoring.into()),
            Command::ClipsLayout => self.layouts.choose(BuiltIn::Clips.into()),
            Command::DebuggingLayout => self.layouts.choose(BuiltIn::Debugging.into()),
            Command::SaveLayout => self.dialog = Some(Dialog::SaveLayout(String::new())),
            Command::ResetPanels => self.layouts.reset(),
            Command::Theme => theme::apply(ui.ctx(), !theme::is_light()),
            Command::Larger => egui::gui_zoom::zoom_in(ui.ctx()),
            Command::Smaller => egui::gui_zoom::zoom_out(ui.ctx()),
            Command::NormalSize => ui.set_zoom_factor(1.0),

            Command::Play => match &session.preview.clip {
                Some(previewed) => {
                    let control = Control::PlayClip(!previewed.playing);
                    self.carry_out(ui, Action::Preview(control));
                }
                None => session.preview.transport.playing ^= true,
            },
            Command::Step => session.preview.step(),
            Command::Restart => session.preview.restart(&session.project),
            Command::Solo | Command::StartHere => {
                let isolation = if command == Command::Solo { Isolation::Solo } else { Isolation::StartIn };
                let wanted = session.focus.inspected().cloned().map(isolation);
                let playing = session.preview.isolated.as_ref().map(|isolated| &isolated.what);
                let control = Control::Isolate(wanted.filter(|wanted| Some(wanted) != playing));
                self.carry_out(ui, Action::Preview(control));
            }
            Command::StepBack
            | Command::GoLive
            | Command::OpenRecording
            | Command::SaveRecording
            | Command::SaveTest
            | Command::Attach
            | Command::Push => self.run_debugger(ui, command),
            Command::Explore => self.explore(),
            Command::Commands => self.dialog = Some(Dialog::Commands(Default::default())),
            Command::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            _ => self.edit_canvas(ui, command),
        }
    }
}
