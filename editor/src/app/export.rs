//! Exporting one dataset, or all of them.

use std::path::Path;

use eframe::egui::Ui;
use limber_document::Key;
use limber_files::Output;

use super::App;
use super::choosing::Purpose;
use super::dialogs::Dialog;
use crate::tab::Tab;
use crate::words::{counted, left_over_export};

const HAS_ERRORS: &str = "The graph has errors. Fix them, then export.";
const NOT_WRITTEN: &str = "The export was not written";

impl App {
    pub(super) fn ask_to_export(&mut self, ui: &Ui, all: bool) {
        let (build, dataset) = (self.session.current_build(), &self.session.preview.dataset);
        if if all { build.has_errors() } else { build.problems.iter().any(|problem| problem.blocks(dataset)) }
        {
            self.notices.warn(HAS_ERRORS.into());
            self.show_tab(Tab::Problems);
        } else {
            self.choose_file(ui, if all { Purpose::ExportAll } else { Purpose::Export });
        }
    }

    /// The name to propose for the dataset in the preview, without the ending.
    pub(super) fn export_name(&self) -> String {
        let previewed = &self.session.preview.dataset;
        let mut names = self.project().export_names().into_iter();
        match names.find(|(dataset, _)| *dataset == previewed && **dataset != Key::default_dataset()) {
            Some((_, name)) => Path::new(&name).with_extension("").to_string_lossy().into_owned(),
            None => self.project().name(),
        }
    }

    pub(super) fn export_previewed(&mut self, path: &Path, name: &str) {
        let Some(bytes) = self.session.current_build().export(&self.session.preview.dataset) else {
            return self.notices.warn(HAS_ERRORS.into());
        };
        match Output::Export.write(path, &bytes) {
            Ok(()) => self.notices.tell(format!("Exported {name} ({} kB)", bytes.len().div_ceil(1000))),
            Err(error) => self.fail(NOT_WRITTEN, &error),
        }
    }

    pub(super) fn export_all(&mut self, folder: &Path, name: &str) {
        let build = self.session.current_build();
        let exported = match self.project().export_all(&build, folder) {
            Ok(exported) => exported,
            Err(error) => return self.fail(NOT_WRITTEN, &error),
        };
        let datasets = counted(exported.written.len(), "dataset");
        let kilobytes = exported.written.iter().map(|(_, _, size)| size).sum::<usize>().div_ceil(1000);
        self.notices.tell(format!("Exported {datasets} into {name} ({kilobytes} kB)"));
        if !exported.left_over.is_empty() {
            let lines: Vec<String> = exported.left_over.iter().map(|path| left_over_export(path)).collect();
            self.dialog =
                Some(Dialog::Error { title: "The folder has older exports too", message: lines.join("\n") });
        }
    }
}
