//! Exporting one dataset, or all of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Ui;
use limber_document::{Build, Key};
use limber_files::Output;

use super::App;
use super::choosing::Purpose;
use super::work::{Done, name_of};
use crate::tab::Tab;
use crate::words::{counted, left_over_export};

const HAS_ERRORS: &str = "The graph has errors. Fix them, then export.";
const IS_ADDITIVE: &str = "The result is additive. Export the graph that plays this one in a layer.";
const EXPORTING: [&str; 2] = ["Exporting", "The export was not written"];

impl App {
    pub(super) fn ask_to_export(&mut self, ui: &Ui, all: bool) {
        let dataset = &self.session.preview.dataset;
        let blocks = |build: Arc<Build>| {
            if all { build.has_errors() } else { build.problems.iter().any(|it| it.blocks(dataset)) }
        };
        if self.session.current_build().is_some_and(blocks) {
            let is_additive = !Arc::ptr_eq(&self.session.checked.build, &self.session.checked.exact);
            self.notices.warn(if is_additive { IS_ADDITIVE } else { HAS_ERRORS }.into());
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

    pub(super) fn export_previewed(&mut self, path: PathBuf) {
        let ((project, build), dataset) = (self.session.snapshot(), self.session.preview.dataset.clone());
        self.start_work(EXPORTING, move |progress| {
            let Some(bytes) = build(&project, progress)?.export(&dataset) else {
                return Some(Err(HAS_ERRORS.into()));
            };
            progress.report(format!("Writing {}", name_of(&path)), Some(1.0))?;
            let news = format!("Exported {} ({} kB)", name_of(&path), bytes.len().div_ceil(1000));
            Some(
                Output::Export
                    .write(&path, &bytes)
                    .map(|()| Done::tell(news))
                    .map_err(|error| error.to_string()),
            )
        });
    }

    pub(super) fn export_all(&mut self, folder: PathBuf) {
        let (project, build) = self.session.snapshot();
        self.start_work(EXPORTING, move |progress| {
            let build = build(&project, progress)?;
            progress.report("Writing the files".into(), None)?;
            let exported = project.export_all(&build, &folder).map_err(|error| error.to_string());
            Some(exported.map(|exported| {
                let datasets = counted(exported.written.len(), "dataset");
                let kilobytes =
                    exported.written.iter().map(|(_, _, size)| size).sum::<usize>().div_ceil(1000);
                let news = format!("Exported {datasets} into {} ({kilobytes} kB)", name_of(&folder));
                let older: Vec<String> =
                    exported.left_over.iter().map(|path| left_over_export(path)).collect();
                match older.is_empty() {
                    true => Done::tell(news),
                    false => Done::Report(
                        "The folder has older exports too",
                        format!("{news}.\n{}", older.join("\n")),
                    ),
                }
            }))
        });
    }
}
