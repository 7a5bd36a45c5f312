//! Asks which part of a model file is the prop, if it has several.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use eframe::egui::Ui;
use limber_import::Model;

use super::App;
use super::dialogs::Dialog;
use crate::context::PropEdit;
use crate::job::{Job, Poll};
use crate::widgets::fields::options;

/// A file that is read sooner than this, and has one part, shows no dialog.
const PATIENCE: Duration = Duration::from_millis(30);

pub struct PartChoice {
    label: &'static str,
    edit: PropEdit,
    /// As the document would write it.
    file: String,
    reading: Option<Job<BTreeSet<String>>>,
    parts: BTreeSet<String>,
}

impl PartChoice {
    /// A file that cannot be read has no parts. It is attached all the same, and its socket says what is wrong.
    pub fn wait(&mut self, patience: Duration) {
        match self.reading.as_ref().map(|job| job.poll(patience)) {
            None | Some(Poll::Working) => {}
            Some(Poll::Done(parts)) => (self.parts, self.reading) = (parts, None),
            Some(Poll::Failed) => self.reading = None,
        }
    }

    fn is_needless(&self) -> bool {
        self.reading.is_none() && self.parts.len() < 2
    }

    /// Returns the part, which is empty for the whole file.
    pub fn show(&mut self, ui: &mut Ui) -> Option<String> {
        self.wait(Duration::ZERO);
        if self.is_needless() {
            return Some(String::new());
        }
        let name = limber_files::paths::file_name(&self.file);
        if self.reading.is_some() {
            ui.heading(format!("Reading {name}"));
            ui.spinner();
            return None;
        }
        ui.heading(format!("Which part of {name}?"));
        let parts = self.parts.iter().filter(|part| !part.is_empty());
        let whole = ("The whole file".to_owned(), false, String::new());
        options(
            ui,
            [whole].into_iter().chain(parts.map(|part| (part.clone(), false, part.clone()))).collect(),
        )
    }
}

impl App {
    pub(super) fn ask_for_part(&mut self, ui: &Ui, label: &'static str, edit: PropEdit, path: &Path) {
        let (file, path) = (self.project().relative(path), path.to_owned());
        let reading = Job::spawn(move |_| {
            let model = Model::load(&path).ok();
            Some(model.iter().flat_map(|model| &model.meshes).map(|mesh| mesh.name.clone()).collect())
        });
        let mut choice = PartChoice { label, edit, file, reading: Some(reading), parts: BTreeSet::new() };
        choice.wait(PATIENCE);
        match choice.is_needless() {
            true => self.use_part(ui, choice, String::new()),
            false => self.dialog = Some(Dialog::Part(choice)),
        }
    }

    pub(super) fn use_part(
        &mut self,
        ui: &Ui,
        PartChoice { label, edit, file, .. }: PartChoice,
        part: String,
    ) {
        self.edit_with(ui, label, move |transaction| edit(transaction, file, part));
    }
}
