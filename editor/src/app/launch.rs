//! Opening the window.

use std::path::Path;

use eframe::egui;
use limber_project::Project;

use super::dialogs::Dialog;
use super::{App, Surroundings, files, recent};

/// Runs the editor on a project; without one, on the last graph, or else on the `hero` sample.
/// `failure` says why the file that was asked for did not open.
pub(crate) fn launch(
    project: Option<Project>,
    recording: Option<&Path>,
    failure: Option<String>,
) -> Result<(), eframe::Error> {
    let data = eframe::storage_dir("limber").unwrap_or_else(|| std::env::temp_dir().join("limber"));
    let surroundings = Surroundings {
        samples: data.join("samples"),
        recovery: Some(data.join("recovery")),
        native_dialogs: true,
    };
    let window = egui::ViewportBuilder::default()
        .with_app_id("limber")
        .with_icon(crate::icons::app_icon())
        .with_inner_size([1600.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport: window, ..Default::default() };
    eframe::run_native(
        "limber",
        options,
        Box::new(|creation| {
            let chosen = project.is_some();
            let project = project.or_else(|| Project::open(recent(creation.storage).first()?).ok());
            let first_run = project.is_none();
            let project = project.map_or_else(
                || files::open_sample(&limber_project::samples::ALL[0], &surroundings.samples),
                Ok,
            )?;
            let mut app = App::new(creation, project, surroundings);
            app.termination.listen(creation.egui_ctx.clone());
            match recording {
                Some(path) => app.open_recording(path),
                None if !chosen => app.welcome(first_run),
                None => {}
            }
            if let Some(message) = failure {
                app.dialog = Some(Dialog::Error { title: "The file was not opened", message });
            }
            Ok(Box::new(app))
        }),
    )
}
