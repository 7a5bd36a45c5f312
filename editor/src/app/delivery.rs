//! What a graph gives to other tools besides its exports: bindings for a game's code, and baked animations.

use std::path::{Path, PathBuf};

use eframe::egui::Ui;
use limber_debug::{Bake, Recording};
use limber_project::bindings::{Bindings, Language};

use super::App;
use super::choosing::Purpose;
use super::dialogs::Dialog;
use super::file_picker::Mode;
use super::work::{Done, name_of};
use crate::tab::Tab;
use crate::widgets::fields::{dropdown, options};
use crate::widgets::form::line;
use crate::widgets::named;
use crate::words;

const RATES: [Option<f64>; 5] = [Some(24.0), Some(25.0), Some(30.0), Some(60.0), None];
const NOT_BAKED: &str = "Nothing was baked";

/// What is to be written.
#[derive(Clone)]
pub enum Delivery {
    Bindings(Language),
    Bake(Bake),
}

impl Delivery {
    /// The picker's title, mode and endings, for a graph of this name.
    pub fn request(&self, graph: String) -> (&'static str, Mode, Vec<&'static str>) {
        match self {
            Self::Bindings(language) => ("Write the bindings", Mode::Save(graph), vec![language.extension()]),
            Self::Bake(_) => ("Bake to glTF", Mode::Save(format!("{graph}-baked")), vec![Bake::EXTENSION]),
        }
    }
}

/// The settings of a bake.
pub struct BakeForm {
    pub bake: Bake,
    /// Which frames it takes, in words.
    extent: String,
    /// How many frames were played in a second.
    played_rate: f32,
}

impl BakeForm {
    pub fn show(&mut self, ui: &mut Ui) {
        ui.heading("Bake to glTF");
        ui.weak("Writes the character, with what the Timeline holds as one animation.");
        line(ui, "Frames", "Shift+drag in the Timeline first to choose a stretch.", |ui, _| {
            ui.label(&self.extent)
        });
        let text = |rate: Option<f64>| {
            rate.map_or("One for each frame played".into(), |rate| format!("{rate} a second"))
        };
        let rates = RATES.map(|rate| (text(rate), rate == self.bake.rate, rate));
        let picked = line(ui, "Keys", "Choose the frame rate of the scene that it is for.", |ui, width| {
            dropdown(ui, "Keys of the bake", &text(self.bake.rate), width, |ui| options(ui, rates.into()))
        });
        self.bake.rate = picked.unwrap_or(self.bake.rate);
        if self.bake.rate.is_some_and(|rate| f64::from(self.played_rate) < 0.8 * rate) {
            let text = format!(
                "Only {:.0} frames were played a second, so the other keys are interpolated. For finer ones, play it again at a lower preview speed.",
                self.played_rate
            );
            ui.colored_label(crate::theme::colors().warning, text);
        }
        line(ui, "In place", "Leave out root motion, which the root joint otherwise carries.", |ui, _| {
            named(ui.checkbox(&mut self.bake.in_place, ""), "Bake in place")
        });
    }
}

impl App {
    pub(super) fn ask_for_bindings(&mut self, ui: &Ui, language: Language) {
        if self.session.current_build().is_some_and(|build| build.has_errors()) {
            self.notices.warn("The graph has errors. Fix them, then write its bindings.".into());
            self.show_tab(Tab::Problems);
        } else {
            self.choose_file(ui, Purpose::Deliver(Delivery::Bindings(language)));
        }
    }

    pub(super) fn ask_to_bake(&mut self) {
        let debugger = &self.session.preview.debugger;
        let (recording, all) = (debugger.recording(), debugger.recording().frames());
        let stretch = debugger.stretch.as_ref().map(|stretch| stretch.start.max(all.start)..stretch.end);
        let frames = stretch.filter(|stretch| !stretch.is_empty()).unwrap_or(all);
        if frames.is_empty() {
            return self.notices.warn("Nothing has been recorded yet. Play the preview first.".into());
        }
        let seconds: f32 = frames.clone().map(|frame| recording.length_of(frame)).sum();
        let extent = format!("{} to {} ({seconds:.2} s)", frames.start, frames.end - 1);
        let played_rate = frames.len() as f32 / seconds;
        // The preview's own frames are as uneven as the screen's, which no animator wants to edit.
        let bake = Bake { frames, in_place: false, rate: Some(30.0) };
        self.dialog = Some(Dialog::Bake(BakeForm { bake, extent, played_rate }));
        self.session.preview.transport.playing = false;
    }

    pub(super) fn deliver(&mut self, delivery: Delivery, path: &Path) {
        match delivery {
            Delivery::Bindings(language) => self.write_bindings(language, path.to_owned()),
            Delivery::Bake(bake) => {
                if let Err(message) = self.start_baking(bake, path) {
                    self.dialog = Some(Dialog::Error { title: NOT_BAKED, message });
                }
            }
        }
    }

    fn write_bindings(&mut self, language: Language, path: PathBuf) {
        let (project, build) = self.session.snapshot();
        self.start_work(["Writing bindings", "The bindings were not written"], move |progress| {
            let bindings = Bindings::of(&project, &*build(&project, progress)?)
                .ok_or("The graph has errors.".to_owned());
            let saved = bindings
                .and_then(|bindings| bindings.save(language, &path).map_err(|error| error.to_string()));
            Some(saved.map(|()| Done::tell(format!("Wrote {}", name_of(&path)))))
        });
    }

    fn start_baking(&mut self, bake: Bake, path: &Path) -> Result<(), String> {
        Bake::check_target(self.project(), path).map_err(|error| error.to_string())?;
        let (assets, path) = (self.project().assets()?.clone(), path.to_owned());
        let debugger = &self.session.preview.debugger;
        let recording: Recording = debugger.recording().clone();
        let graphs = debugger.history.view(debugger.shows_recorded()).graphs().to_vec();
        self.start_work(["Baking", NOT_BAKED], move |progress| {
            let go_on = |done| progress.report("Playing the frames".into(), Some(done)).is_some();
            let take = match bake.take(&recording, &graphs, assets.model(), go_on) {
                Ok(take) => take?,
                Err(error) => return Some(Err(error.to_string())),
            };
            let name = name_of(&path);
            let bytes = take.to_glb(&Bake::animation_name(&path)).map_err(|error| error.to_string());
            progress.report(format!("Writing {name}"), Some(1.0))?;
            let write = |bytes: Vec<u8>| {
                limber_files::Output::Bake.write(&path, &bytes).map_err(|error| error.to_string())
            };
            Some(bytes.and_then(write).map(|()| Done::tell(format!("Baked {name} ({})", words::take(&take)))))
        });
        Ok(())
    }
}
