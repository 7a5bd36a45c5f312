//! Exporting one dataset, or all of them.

use std::path::{Path, PathBuf};

use eframe::egui::Ui;
use limber_document::{Key, Scope, write_atomically};

use super::App;
use super::choosing::Purpose;
use crate::tab::Tab;

pub(super) const EXTENSION: &str = "limber";
const HAS_ERRORS: &str = "The graph has errors. Fix them, then export.";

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
        let dataset = &self.session.preview.dataset;
        if *dataset == Key::default_dataset() {
            return self.project().name();
        }
        let paths = self.project().export_paths(std::slice::from_ref(dataset), Path::new(""));
        paths[0].with_extension("").to_string_lossy().into_owned()
    }

    pub(super) fn export_previewed(&mut self, path: &Path, name: &str) {
        self.export(vec![(self.session.preview.dataset.clone(), path.to_owned())], name);
    }

    pub(super) fn export_all(&mut self, folder: &Path, name: &str) {
        let datasets = self.project().document().children(&Scope::Datasets).map(|(key, _)| key.clone());
        let datasets: Vec<Key> = datasets.collect();
        let (files, what) = (
            self.project().export_paths(&datasets, folder),
            format!("{} datasets into {name}", datasets.len()),
        );
        self.export(datasets.into_iter().zip(files).collect(), &what);
    }

    fn export(&mut self, files: Vec<(Key, PathBuf)>, what: &str) {
        let build = self.session.current_build();
        let exports: Option<Vec<_>> =
            files.into_iter().map(|(dataset, path)| Some((build.export(&dataset)?, path))).collect();
        let Some(exports) = exports else {
            return self.notices.warn(HAS_ERRORS.into());
        };
        let kilobytes = exports.iter().map(|export| export.0.len()).sum::<usize>().div_ceil(1000);
        match exports.iter().try_for_each(|(bytes, path)| write_atomically(path, bytes)) {
            Ok(()) => self.notices.tell(format!("Exported {what} ({kilobytes} kB)")),
            Err(error) => self.fail("The export was not written", &error),
        }
    }
}
