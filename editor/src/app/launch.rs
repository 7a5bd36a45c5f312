//! Opening the window.

use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui;
use limber_files::FileError;
use limber_project::Project;

use super::dialogs::Dialog;
use super::files::{self, Read};
use super::reopening::OpenTabs;
use super::{App, Surroundings, recent};
use crate::job::{Job, Poll};

/// The window waits this long for its first graph, and then opens without it.
const PATIENCE: Duration = Duration::from_millis(400);

/// The graph that the window starts with.
pub(crate) enum FirstGraph {
    Open(Box<Project>),
    Opening(Job<Read>),
}

impl FirstGraph {
    /// Opens a graph or a model. An error that comes at once is returned, and a later one is shown in the window.
    pub fn open(path: PathBuf) -> Result<Self, FileError> {
        let job = files::opening(move |report| files::open(&path, report));
        match job.poll(PATIENCE) {
            Poll::Done(Read::Project(opened)) => opened.map(|project| Self::Open(Box::new(project))),
            _ => Ok(Self::Opening(job)),
        }
    }
}

/// Maximises a new window that is as high as its screen, since the title bar would push its foot out of sight.
pub(super) fn fit_screen(window: &egui::Context) {
    let sizes = window.input(|input| input.viewport().inner_rect.zip(input.viewport().monitor_size));
    if sizes.is_some_and(|(inner, screen)| inner.height() >= screen.y) {
        window.send_viewport_cmd(egui::ViewportCommand::Maximized(true));
    }
}

/// Runs the editor on a graph; without one, on the last run's graphs, or else on the `hero` sample.
/// `failure` says why the file that was asked for did not open.
pub(crate) fn launch(
    first: Option<FirstGraph>,
    recording: Option<&Path>,
    failure: Option<String>,
) -> Result<(), eframe::Error> {
    let data = eframe::storage_dir("limber").unwrap_or_else(|| std::env::temp_dir().join("limber"));
    let surroundings = Surroundings {
        samples: data.join("samples"),
        recovery: Some(data.join("recovery")),
        tabs: Some(data.join("tabs.ron")),
        native_dialogs: true,
    };
    let window = egui::ViewportBuilder::default()
        .with_app_id("limber")
        .with_icon(crate::icons::app_icon())
        .with_inner_size([1600.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions {
        viewport: window,
        #[cfg(target_os = "linux")]
        event_loop_builder: std::env::var_os("WAYLAND_DISPLAY")
            .map(|_| Box::new(super::xwayland::prefer) as _),
        ..Default::default()
    };
    eframe::run_native(
        "limber",
        options,
        Box::new(|creation| {
            let chosen = first.is_some();
            let tabs = OpenTabs::read(surroundings.tabs.as_deref());
            let last = || {
                let mut graphs = tabs.front.clone().into_iter().chain(recent(creation.storage));
                let path = graphs.find(|graph| graph.exists())?;
                // A recording is shown on the graph, and so has to wait for it.
                match recording {
                    Some(_) => Project::open(&path).ok().map(|project| FirstGraph::Open(Box::new(project))),
                    None => FirstGraph::open(path).ok(),
                }
            };
            let first = first.or_else(last);
            let first_run = first.is_none();
            let (project, opening) = match first {
                Some(FirstGraph::Open(project)) => (*project, None),
                Some(FirstGraph::Opening(job)) => (Project::blank(), Some(Dialog::Opening(job))),
                None => (files::open_sample(&limber_project::samples::ALL[0], &surroundings.samples)?, None),
            };
            let mut app = App::new(creation, project, surroundings);
            app.termination.listen(creation.egui_ctx.clone());
            app.dialog = opening;
            match recording {
                Some(path) => app.open_recording(path),
                None if !chosen && tabs.are_several() => app.reopen_tabs(),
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
