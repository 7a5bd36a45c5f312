//! The debugger's commands and files: recordings, tests, and attaching to a game.

use std::path::{Path, PathBuf};

use eframe::egui;
use eframe::egui::Ui;
use limber_debug::Recording;
use limber_debug::test::{Bench, GraphTest, draft};
use limber_files::FileError;

use super::App;
use super::choosing::Purpose;
use super::dialogs::Dialog;
use super::file_picker::Mode;
use super::files::Read;
use super::work::{Done, name_of};
use crate::command::Command;
use crate::context::Action;
use crate::job::Job;
use crate::notice::Notice;
use crate::preview::{Attachment, Control, DebugControl};
use crate::tab::Tab;
use crate::widgets::form::line;
use crate::widgets::named;
use crate::words::counted;
use limber_debug::Replay;

/// What the debugger asks for a file for.
#[derive(Clone, Copy)]
pub enum DebugFile {
    OpenRecording,
    SaveRecording,
    SaveTest,
}

impl DebugFile {
    /// The picker's title, mode and endings, for a graph of this name.
    pub fn request(self, graph: String) -> (&'static str, Mode, Vec<&'static str>) {
        match self {
            Self::OpenRecording => ("Open a recording", Mode::Open, vec![Recording::EXTENSION]),
            Self::SaveRecording => ("Save the recording", Mode::Save(graph), vec![Recording::EXTENSION]),
            Self::SaveTest => {
                ("Save as test", Mode::Save(format!("{graph}-new")), vec![GraphTest::EXTENSION])
            }
        }
    }
}

/// Where a game listens.
#[derive(Clone)]
pub struct GameAddress {
    address: String,
    token: String,
}

impl Default for GameAddress {
    fn default() -> Self {
        Self { address: format!("127.0.0.1:{}", limber_runtime::Link::PORT), token: String::new() }
    }
}

impl GameAddress {
    /// Returns whether the user has pressed Enter in it.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        ui.heading("Attach to a game");
        ui.weak("The game has to have opened the live link, as a Godot game does in a debug build.");
        let address = line(ui, "Address", "", |ui, width| {
            named(ui.add(egui::TextEdit::singleline(&mut self.address).desired_width(width)), "Game address")
        });
        let token = line(ui, "Token", "", |ui, width| {
            let field = egui::TextEdit::singleline(&mut self.token)
                .password(true)
                .hint_text("only if the game has one");
            named(ui.add(field.desired_width(width)), "Game token")
        });
        [address, token].iter().any(crate::widgets::entered)
    }
}

impl App {
    fn debug(&mut self, ui: &Ui, request: DebugControl) {
        self.carry_out(ui, Action::Preview(Control::Debug(request)));
    }

    pub(super) fn run_debugger(&mut self, ui: &Ui, command: Command) {
        let has_frames = !self.session.preview.debugger.recording().is_empty();
        match command {
            Command::StepBack => drop(self.session.preview.step_through_past(false)),
            Command::GoLive => self.debug(ui, DebugControl::Live),
            Command::Push => self.debug(ui, DebugControl::Push),
            Command::Attach => self.dialog = Some(Dialog::Attach(self.game_address.clone())),
            Command::OpenRecording => self.choose_file(ui, Purpose::Debug(DebugFile::OpenRecording)),
            _ if !has_frames => {
                self.notices.warn("Nothing has been recorded yet. Play the preview first.".into())
            }
            Command::SaveRecording => self.choose_file(ui, Purpose::Debug(DebugFile::SaveRecording)),
            _ if self.project().path().is_none() => {
                self.notices.warn("Save the graph first, since a test names its file.".into())
            }
            _ => {
                // Frames that pass while the name is being typed are no part of the test.
                self.session.preview.transport.playing = false;
                self.choose_file(ui, Purpose::Debug(DebugFile::SaveTest));
            }
        }
    }

    pub(super) fn attach(&mut self, ui: &Ui, game: GameAddress) {
        let context = ui.ctx().clone();
        let attachment = Attachment::new(game.address.trim().to_owned(), game.token.clone(), move || {
            context.request_repaint()
        });
        self.game_address = game;
        self.debug(ui, DebugControl::Attach(attachment));
        self.show_tab(Tab::Timeline);
    }

    pub(super) fn use_debug_file(&mut self, purpose: DebugFile, path: &Path) {
        match purpose {
            DebugFile::OpenRecording => self.open_recording(path),
            DebugFile::SaveRecording => {
                let (recording, path) = (self.session.preview.debugger.recording().clone(), path.to_owned());
                self.start_work(["Saving the recording", "The recording was not saved"], move |_| {
                    let news =
                        format!("Saved {} ({})", name_of(&path), counted(recording.frames().len(), "frame"));
                    Some(recording.save(&path).map(|()| Done::tell(news)).map_err(|error| error.to_string()))
                });
            }
            DebugFile::SaveTest => self.save_test(path.to_owned()),
        }
    }

    fn save_test(&mut self, path: PathBuf) {
        let ((project, build), debugger) = (self.session.snapshot(), &self.session.preview.debugger);
        let (recording, all) = (debugger.recording().clone(), debugger.recording().frames());
        let frames = debugger
            .stretch
            .as_ref()
            .map_or(all.clone(), |stretch| stretch.start.max(all.start)..stretch.end);
        let mut replay = Replay::through(debugger.history.view(debugger.shows_recorded()).graphs().to_vec());
        self.start_work(["Making the test", "The test was not saved"], move |progress| {
            let build = build(&project, progress)?;
            let go_on = || progress.report("Playing the frames".into(), None);
            replay.play_on(&recording, || go_on().is_some());
            go_on()?;
            let bench = Bench { project: &project, build: &build, physics: &crate::physics::on_flat_ground };
            let made = draft(&bench, &recording, &mut replay, frames, path.parent().unwrap_or(Path::new(".")));
            go_on()?;
            Some(made.and_then(|made| {
                made.test.save(&path).map_err(|error| error.to_string())?;
                let name = name_of(&path);
                Ok(Done::Notice(match (made.is_faithful, project.is_modified()) {
                    (false, _) => Notice::Warn(format!(
                        "Saved {name}, but played afresh it goes through other states than the recording did. Read it over."
                    )),
                    (true, true) => Notice::Warn(format!("Saved {name}. Save the graph too: the test runs on its file.")),
                    (true, false) => Notice::Tell(format!("Saved {name} ({})", counted(made.test.script.len(), "step"))),
                }))
            }))
        });
    }

    /// Reads a recording in the background, to show on the open graph.
    pub fn open_recording(&mut self, path: &Path) {
        let path = path.to_owned();
        self.dialog = Some(Dialog::Opening(Job::spawn(move |progress| {
            progress.report("Reading the recording".into(), None)?;
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            Some(Read::Recording(name, Box::new(Recording::open(&path))))
        })));
    }

    pub(super) fn take_recording(
        &mut self,
        name: String,
        read: Result<(Recording, Option<String>), FileError>,
    ) {
        let opened = read.map_err(|error| error.to_string()).and_then(|(recording, warning)| {
            self.session
                .control(Control::Debug(DebugControl::Open(name.clone(), recording)))
                .map(|()| warning)
        });
        match opened {
            Ok(warning) => {
                warning.into_iter().for_each(|warning| self.notices.warn(format!("{name}: {warning}")));
                self.show_tab(Tab::Timeline);
            }
            Err(message) => {
                self.dialog = Some(Dialog::Error { title: "The recording was not opened", message })
            }
        }
    }
}
