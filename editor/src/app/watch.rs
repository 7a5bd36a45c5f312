//! Notices when the open graph's files change on disk.
//!
//! It polls, which also works on network drives, and on its own thread, so that an idle window sleeps.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use eframe::egui;
use limber_document::{ClipFiles, FileError, LoadedModel, Project};

const INTERVAL: Duration = Duration::from_millis(300);
/// A model that fails to load is taken to be half-written until it has not changed for this many polls.
const POLLS_UNTIL_BROKEN: u32 = 7;

pub enum Change {
    Model(LoadedModel),
    BrokenModel(FileError),
    /// Files of clips, which may be broken or gone.
    Clips(ClipFiles),
    Markup,
    Graph,
    Subgraphs,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Files {
    model: PathBuf,
    /// As they are stored.
    clips: Vec<String>,
    markup: PathBuf,
    graph: Option<PathBuf>,
    subgraphs: Vec<PathBuf>,
}

impl Files {
    pub fn of(project: &Project) -> Self {
        Self {
            model: project.model_path(),
            clips: project.document().sources().files.keys().cloned().collect(),
            markup: project.markup_path(),
            graph: project.path().map(Path::to_owned),
            subgraphs: project.subgraph_files(),
        }
    }
}

fn model_files(model: &Path) -> Vec<PathBuf> {
    [model.to_owned()].into_iter().chain(limber_import::referenced_files(model)).collect()
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

/// Some files, and for how many polls they have been as they are.
struct Watched {
    paths: Vec<PathBuf>,
    stamps: Vec<Option<(SystemTime, u64)>>,
    /// `None` until they first change.
    steady: Option<u32>,
}

impl Watched {
    fn new(paths: Vec<PathBuf>) -> Self {
        Self { stamps: paths.iter().map(|path| stamp(path)).collect(), paths, steady: None }
    }

    /// Changes to these files, without taking that for a change in them.
    fn follow(&mut self, paths: Vec<PathBuf>) {
        *self = Self { steady: self.steady, ..Self::new(paths) };
    }

    fn poll(&mut self) -> Option<u32> {
        let stamps: Vec<_> = self.paths.iter().map(|path| stamp(path)).collect();
        self.steady =
            if stamps == self.stamps { self.steady.map(|polls| polls.saturating_add(1)) } else { Some(0) };
        self.stamps = stamps;
        self.steady
    }
}

/// Reads the files of clips that have settled after a change.
fn changed_clips(files: &mut [Watched]) -> Option<Change> {
    let (mut fresh, mut settled) = (Vec::new(), Vec::new());
    for file in files {
        match file.poll() {
            Some(1) => fresh.extend(file.paths.clone()),
            Some(POLLS_UNTIL_BROKEN) => settled.extend(file.paths.clone()),
            _ => {}
        }
    }
    let [fresh, settled] = [fresh, settled].map(|paths| ClipFiles::read(&paths, &|_, _| true));
    let mut changed = fresh.partition().0;
    changed.extend(settled.partition().1);
    (!changed.is_empty()).then_some(Change::Clips(changed))
}

pub struct Watcher {
    pub files: Files,
    changes: Receiver<Change>,
    /// The thread stops when this is dropped.
    _alive: Arc<()>,
}

impl Watcher {
    pub fn new(files: Files, window: egui::Context) -> Self {
        let ((sender, changes), alive) = (mpsc::channel(), Arc::new(()));
        let (path, still_wanted) = (files.model.clone(), Arc::downgrade(&alive));
        let mut model = Watched::new(model_files(&path));
        let clips = ClipFiles::paths(&path, &files.clips);
        let mut clips: Vec<Watched> = clips.into_iter().map(|path| Watched::new(vec![path])).collect();
        let mut markup = Watched::new(vec![files.markup.clone()]);
        let mut graph = Watched::new(files.graph.iter().cloned().collect());
        let mut subgraphs = Watched::new(files.subgraphs.clone());
        std::thread::spawn(move || {
            let mut failure = None;
            while still_wanted.strong_count() > 0 {
                std::thread::sleep(INTERVAL);
                let reloaded = match model.poll() {
                    Some(1) => {
                        failure = None;
                        // A new export may keep its data in other files.
                        model.follow(model_files(&path));
                        LoadedModel::read(&path)
                            .map_err(|error| failure = Some(error))
                            .ok()
                            .map(Change::Model)
                    }
                    Some(POLLS_UNTIL_BROKEN) => failure.take().map(Change::BrokenModel),
                    _ => None,
                };
                let settled =
                    |watched: &mut Watched, change: Change| (watched.poll() == Some(1)).then_some(change);
                for change in [
                    reloaded,
                    changed_clips(&mut clips),
                    settled(&mut markup, Change::Markup),
                    settled(&mut graph, Change::Graph),
                    settled(&mut subgraphs, Change::Subgraphs),
                ]
                .into_iter()
                .flatten()
                {
                    sender.send(change).ok();
                    window.request_repaint();
                }
            }
        });
        Self { files, changes, _alive: alive }
    }

    pub fn next(&self) -> Option<Change> {
        self.changes.try_recv().ok()
    }
}
