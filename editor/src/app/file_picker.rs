//! Choosing a file: by the system's dialog, or by one drawn in the window where the system has none.

use std::path::{Path, PathBuf, is_separator};
use std::time::{Duration, Instant};

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_files::paths;

use crate::theme;
use crate::widgets::{at_right, named, tool};

/// A missing system dialog answers just like a cancelled one, only sooner than any person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub enum Mode {
    Open,
    OpenSeveral,
    /// With the name to suggest, less its ending.
    Save(String),
    Folder,
}

pub struct Request {
    pub title: &'static str,
    pub mode: Mode,
    /// How the names of the files to show end. A saved file gets the first.
    pub endings: Vec<&'static str>,
    pub folder: PathBuf,
}

pub enum Native {
    Chose(PathBuf),
    ChoseSeveral(Vec<PathBuf>),
    /// With its ending, the name that was typed is that of a file. The system has not asked about replacing that one.
    WouldReplace(PathBuf),
    Cancelled,
    Missing,
}

impl Request {
    pub fn ask_the_system(&self) -> Native {
        let extensions: Vec<String> =
            self.endings.iter().filter_map(|ending| ending.rsplit('.').next()).map(in_any_case).collect();
        let dialog = rfd::FileDialog::new().set_title(self.title).set_directory(&self.folder);
        let filtered = |dialog: rfd::FileDialog| dialog.add_filter(self.endings.join(", "), &extensions);
        let asked = Instant::now();
        let answer = match &self.mode {
            Mode::Open => filtered(dialog).pick_file(),
            Mode::OpenSeveral => match filtered(dialog).pick_files() {
                Some(paths) => return Native::ChoseSeveral(paths),
                None => None,
            },
            Mode::Save(name) => {
                filtered(dialog).set_file_name(format!("{name}.{}", self.endings[0])).save_file()
            }
            Mode::Folder => dialog.pick_folder(),
        };
        match answer {
            Some(path) => self.answered(path),
            None if asked.elapsed() < QUICKEST_CANCEL => Native::Missing,
            None => Native::Cancelled,
        }
    }

    fn answered(&self, chosen: PathBuf) -> Native {
        match self.completed(chosen.clone()) {
            path if path != chosen && path.exists() => Native::WouldReplace(path),
            path => Native::Chose(path),
        }
    }

    fn shows(&self, name: &str) -> bool {
        self.endings.iter().any(|ending| name.to_lowercase().ends_with(&format!(".{ending}")))
    }

    /// A name to save under, with its whole ending. It may have a half already: Windows' dialog adds `.ron` by itself.
    fn completed(&self, path: PathBuf) -> PathBuf {
        if !matches!(self.mode, Mode::Save(_)) || self.shows(&path.to_string_lossy()) {
            return path;
        }
        let ending = self.endings[0];
        let has_half = path
            .extension()
            .is_some_and(|typed| ending.split('.').any(|half| typed.eq_ignore_ascii_case(half)));
        if has_half { path.with_extension(ending) } else { path.with_added_extension(ending) }
    }
}

/// An extension as the system's dialog matches it in any letter case. Those of Windows and macOS do so by themselves,
/// and the others take a glob.
fn in_any_case(extension: &str) -> String {
    if cfg!(any(windows, target_os = "macos")) {
        return extension.to_owned();
    }
    extension.chars().map(|letter| format!("[{letter}{}]", letter.to_ascii_uppercase())).collect()
}

pub enum Picked {
    Waiting,
    Cancelled,
    Path(PathBuf),
    Several(Vec<PathBuf>),
}

pub struct Picker {
    request: Request,
    /// The folder's entries: whether each is a file, and its name.
    entries: Result<Vec<(bool, String)>, String>,
    /// A name in the folder, or a whole path.
    typed: String,
    /// The files that have been clicked. A range with Shift starts from the first.
    chosen: Vec<String>,
    /// The file that the user has been warned about replacing.
    replacing: Option<PathBuf>,
    wants_focus: bool,
}

impl Picker {
    pub fn new(request: Request) -> Self {
        let typed = if let Mode::Save(name) = &request.mode {
            format!("{name}.{}", request.endings[0])
        } else {
            String::new()
        };
        let folder = request.folder.clone();
        let mut picker = Self {
            request,
            entries: Ok(Vec::new()),
            typed,
            chosen: Vec::new(),
            replacing: None,
            wants_focus: true,
        };
        picker.enter(folder);
        picker
    }

    /// Starts by asking whether to replace the file at `path`.
    pub fn confirming(request: Request, path: PathBuf) -> Self {
        let typed = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let request = Request { folder: paths::folder_of(&path), ..request };
        Self { typed, replacing: Some(path), ..Self::new(request) }
    }

    fn enter(&mut self, folder: PathBuf) {
        let listing = std::fs::read_dir(&folder)
            .map_err(|error| format!("This folder cannot be read: {}.", error.kind()));
        self.entries = listing.map(|listing| {
            let named = listing
                .flatten()
                .map(|entry| (!entry.path().is_dir(), entry.file_name().to_string_lossy().into_owned()));
            let mut entries: Vec<_> = named
                .filter(|(is_file, name)| !name.starts_with('.') && (!is_file || self.request.shows(name)))
                .collect();
            entries.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
            entries
        });
        self.chosen.clear();
        (self.request.folder, self.replacing, self.wants_focus) = (folder, None, true);
    }

    fn path(&self) -> PathBuf {
        let typed = self.typed.trim();
        match typed
            .strip_prefix('~')
            .and_then(|rest| rest.strip_prefix(is_separator))
            .zip(std::env::home_dir())
        {
            Some((rest, home)) => home.join(rest),
            None => self.request.folder.join(typed),
        }
    }

    fn accept(&mut self) -> Picked {
        if self.chosen.len() > 1 {
            self.chosen.sort();
            return Picked::Several(self.chosen.iter().map(|name| self.request.folder.join(name)).collect());
        }
        let path = self.path();
        if matches!(self.request.mode, Mode::Folder) {
            return Picked::Path(path);
        }
        if path.is_dir() {
            self.typed.clear();
            self.enter(paths::absolute(&path));
            return Picked::Waiting;
        }
        let path = self.request.completed(path);
        if matches!(self.request.mode, Mode::Save(_))
            && path.exists()
            && self.replacing.as_ref() != Some(&path)
        {
            (self.replacing, self.wants_focus) = (Some(path), true);
            return Picked::Waiting;
        }
        Picked::Path(path)
    }

    pub fn show(&mut self, ui: &mut Ui) -> Picked {
        ui.set_width(560.0);
        ui.heading(self.request.title);
        ui.horizontal(|ui| {
            let parent = self.request.folder.parent().map(Path::to_owned);
            let places = [
                (glyph::ARROW_UP, "Parent folder", parent),
                (glyph::HOUSE, "Home folder", std::env::home_dir()),
            ];
            for (glyph, label, folder) in places {
                if let Some(folder) = folder.filter(|_| tool(ui, glyph, label).clicked()) {
                    self.enter(folder);
                }
            }
            ui.add(egui::Label::new(self.request.folder.to_string_lossy()).truncate());
        });
        let mut accepted = egui::Frame::new()
            .fill(theme::colors().field)
            .corner_radius(3)
            .inner_margin(theme::TOOLBAR_MARGIN)
            .show(ui, |ui| self.listing(ui))
            .inner;

        let hint = match self.chosen.len() {
            count @ 2.. => format!("{count} files"),
            _ => "A name, or a whole path".to_owned(),
        };
        let field = named(
            ui.add(egui::TextEdit::singleline(&mut self.typed).hint_text(hint).desired_width(f32::INFINITY)),
            "File name",
        );
        accepted |= crate::widgets::entered(&field);
        if std::mem::take(&mut self.wants_focus) {
            crate::widgets::focus_and_select(&field, &self.typed);
        }
        if field.changed() {
            self.replacing = None;
            self.chosen.clear();
        }
        let mut cancelled = false;
        ui.horizontal(|ui| {
            if self.replacing.is_some() {
                ui.colored_label(theme::colors().warning, "That file exists. Replace it?");
            } else if matches!(self.request.mode, Mode::OpenSeveral) {
                ui.weak(format!("{} or Shift chooses several.", crate::command::key_names(ui).ctrl));
            }
            at_right(ui, |ui| {
                accepted |= ui
                    .button(match (&self.request.mode, &self.replacing) {
                        (_, Some(_)) => "Replace",
                        (Mode::Open | Mode::OpenSeveral, _) => "Open",
                        (Mode::Save(_), _) => "Save",
                        (Mode::Folder, _) => "Use this folder",
                    })
                    .clicked();
                cancelled = ui.button("Cancel").clicked();
            });
        });
        match (cancelled, accepted) {
            (true, _) => Picked::Cancelled,
            (_, true) => self.accept(),
            _ => Picked::Waiting,
        }
    }

    /// Adds a file to those that are chosen or takes it out, or else chooses the range up to it.
    fn choose_too(&mut self, name: String, is_range: bool) {
        let files: Vec<&String> = self.entries.iter().flatten().filter(|it| it.0).map(|it| &it.1).collect();
        let place = |name: &String| files.iter().position(|file| *file == name);
        match self.chosen.first().and_then(place).zip(place(&name)).filter(|_| is_range) {
            Some((first, last)) => {
                let others = (first.min(last)..=first.max(last)).filter(|&place| place != first);
                self.chosen = [first].into_iter().chain(others).map(|place| files[place].clone()).collect();
            }
            None if self.chosen.contains(&name) => self.chosen.retain(|other| *other != name),
            None => self.chosen.push(name),
        }
        self.typed = if let [only] = &self.chosen[..] { only.clone() } else { String::new() };
    }

    /// Returns whether a file was double-clicked.
    fn listing(&mut self, ui: &mut Ui) -> bool {
        let entries = self.entries.clone();
        let scroll = egui::ScrollArea::vertical()
            .id_salt(&self.request.folder)
            .max_height(280.0)
            .min_scrolled_height(280.0)
            .auto_shrink(false);
        let list = scroll.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let entries = entries.map_err(|why| ui.colored_label(theme::colors().error, why)).ok()?;
            let rows = ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                let row = |(is_file, name): (bool, String)| {
                    let text = format!("{}  {name}", if is_file { glyph::FILE } else { glyph::FOLDER });
                    let response = named(
                        ui.selectable_label(self.typed == name || self.chosen.contains(&name), text),
                        &name,
                    );
                    response.clicked().then_some((is_file, name, response.double_clicked()))
                };
                entries.into_iter().filter_map(row).last()
            });
            rows.inner
        });
        let modifiers = ui.input(|input| input.modifiers);
        let adds = matches!(self.request.mode, Mode::OpenSeveral) && (modifiers.command || modifiers.shift);
        match list.inner {
            Some((true, name, _)) if adds => self.choose_too(name, modifiers.shift),
            // The first click on a folder has entered it, so the second lands on something else.
            Some((is_file, name, true)) => return is_file && name == self.typed,
            Some((true, name, _)) => {
                (self.chosen, self.typed, self.replacing) = (vec![name.clone()], name, None)
            }
            Some((false, name, _)) => self.enter(self.request.folder.join(name)),
            None => {}
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saving(ending: &'static str) -> Request {
        Request {
            title: "Save",
            mode: Mode::Save("hero".into()),
            endings: vec![ending],
            folder: PathBuf::new(),
        }
    }

    #[test]
    fn a_saved_file_gets_its_ending_once() {
        for (ending, chosen, saved) in [
            ("graph.ron", "fighter", "fighter.graph.ron"),
            ("graph.ron", "fighter.ron", "fighter.graph.ron"),
            ("graph.ron", "fighter.RON", "fighter.graph.ron"),
            ("graph.ron", "fighter.graph", "fighter.graph.ron"),
            ("graph.ron", "fighter.Graph.ron", "fighter.Graph.ron"),
            ("graph.ron", "fighter.v2.ron", "fighter.v2.graph.ron"),
            ("test.ron", "fighter.ron", "fighter.test.ron"),
            ("limber", "fighter.orc", "fighter.orc.limber"),
        ] {
            let answer = saving(ending).answered(chosen.into());
            assert!(matches!(answer, Native::Chose(path) if path == Path::new(saved)), "{chosen}");
        }
    }

    #[test]
    fn a_file_that_the_system_has_not_asked_about_is_asked_about_in_the_window() {
        let folder = tempfile::tempdir().unwrap();
        let existing = folder.path().join("fighter.graph.ron");
        std::fs::write(&existing, "()").unwrap();
        let request = saving("graph.ron");
        assert!(matches!(request.answered(existing.clone()), Native::Chose(path) if path == existing));

        let Native::WouldReplace(path) = request.answered(folder.path().join("fighter.ron")) else {
            panic!("nobody is asked");
        };
        let mut picker = Picker::confirming(request, path);
        assert_eq!(picker.replacing.as_ref(), Some(&existing));
        assert!(matches!(picker.accept(), Picked::Path(path) if path == existing));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_system_s_dialog_gets_a_glob_for_any_letter_case() {
        assert_eq!(in_any_case("vrma"), "[vV][rR][mM][aA]");
    }
}
