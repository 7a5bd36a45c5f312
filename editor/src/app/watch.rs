//! Notices when the open graph's files change on disk. Saving does not rely on it.
//!
//! It polls, which also works on network drives, and on its own thread, so that an idle window sleeps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use eframe::egui;
use limber_files::{FileError, Stamp, stamp};
use limber_project::{ClipFiles, LoadedModel, Project};
use limber_teams::MarkupFile;

const INTERVAL: Duration = Duration::from_millis(300);
/// A model that fails to load is taken to be half-written until it has not changed for this many polls.
const POLLS_UNTIL_BROKEN: u32 = 7;

pub enum Change {
    Model(LoadedModel),
    BrokenModel(FileError),
    /// Files of clips, which may be broken or gone.
    Clips(ClipFiles),
    /// With the files of clips that it has begun to name.
    Markup(ClipFiles),
    Graph,
    Subgraphs,
}

#[derive(Clone, PartialEq, Eq)]
struct Files {
    model: PathBuf,
    /// As they are stored.
    clips: Vec<String>,
    markup: PathBuf,
    graph: Option<PathBuf>,
    subgraphs: Vec<PathBuf>,
}

impl Files {
    fn of(project: &Project) -> Self {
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

/// Some files, and for how many polls they have been as they are.
#[derive(Default)]
struct Watched {
    stamps: BTreeMap<PathBuf, Stamp>,
    /// `None` until they first change.
    steady: Option<u32>,
}

impl Watched {
    /// Changes to these files. Those that were watched already keep their stamps, so no change to them is missed.
    fn follow(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let mut known = std::mem::take(&mut self.stamps);
        for path in paths {
            let stamp = known.remove(&path).unwrap_or_else(|| stamp(&path));
            self.stamps.insert(path, stamp);
        }
    }

    /// For a file whose text the project compares itself. It may have changed between being read and being
    /// watched, so it is reported once in any case.
    fn follow_and_report(&mut self, path: Option<&PathBuf>) {
        if !self.stamps.keys().eq(path) {
            self.follow(path.cloned());
            self.steady = Some(0);
        }
    }

    fn poll(&mut self) -> Option<u32> {
        self.steady = self.steady.map(|polls| polls.saturating_add(1));
        for (path, known) in &mut self.stamps {
            let now = stamp(path);
            if std::mem::replace(known, now) != now {
                self.steady = Some(0);
            }
        }
        self.steady
    }

    /// Whether the files have just settled after a change.
    fn have_settled(&mut self) -> bool {
        self.poll() == Some(1)
    }
}

/// The watcher's thread.
struct Poller {
    files: Files,
    model: Watched,
    /// Why the model last failed to load.
    failure: Option<FileError>,
    clips: BTreeMap<PathBuf, Watched>,
    markup: Watched,
    graph: Watched,
    subgraphs: Watched,
}

impl Poller {
    fn new(files: Files) -> Self {
        let mut poller = Self {
            files: files.clone(),
            model: Watched::default(),
            failure: None,
            clips: BTreeMap::new(),
            markup: Watched::default(),
            graph: Watched::default(),
            subgraphs: Watched::default(),
        };
        poller.model.follow(model_files(&files.model));
        poller.follow(files);
        poller
    }

    fn follow(&mut self, files: Files) {
        if files.model != self.files.model {
            self.model = Watched::default();
            self.model.follow(model_files(&files.model));
            self.failure = None;
        }
        let mut known = std::mem::take(&mut self.clips);
        for path in ClipFiles::paths(&files.model, &files.clips) {
            let mut watched = known.remove(&path).unwrap_or_default();
            watched.follow([path.clone()]);
            self.clips.insert(path, watched);
        }
        self.markup.follow_and_report(Some(&files.markup));
        self.graph.follow_and_report(files.graph.as_ref());
        self.subgraphs.follow(files.subgraphs.clone());
        self.files = files;
    }

    /// The quick ones come first, so that none waits for a large file to be read.
    fn poll(&mut self, report: impl Fn(Change)) {
        self.graph.have_settled().then_some(Change::Graph).into_iter().for_each(&report);
        self.subgraphs.have_settled().then_some(Change::Subgraphs).into_iter().for_each(&report);
        self.changed_markup().into_iter().for_each(&report);
        self.changed_model().into_iter().for_each(&report);
        self.changed_clips().into_iter().for_each(&report);
    }

    fn changed_markup(&mut self) -> Option<Change> {
        if !self.markup.have_settled() {
            return None;
        }
        let named = MarkupFile::open(&self.files.markup).unwrap_or_default().markup.sources.files;
        let mut read = ClipFiles::default();
        for path in ClipFiles::paths(&self.files.model, named.keys()) {
            // A pull may still be writing the file, so it is watched from before it is read.
            if !self.clips.contains_key(&path) {
                self.clips.entry(path.clone()).or_default().follow([path.clone()]);
                read.extend(ClipFiles::read(&[path], &|_, _| true));
            }
        }
        Some(Change::Markup(read))
    }

    fn changed_model(&mut self) -> Option<Change> {
        match self.model.poll()? {
            1 => {
                // A new export may keep its data in other files.
                self.model.follow(model_files(&self.files.model));
                let loaded = LoadedModel::read(&self.files.model);
                self.failure = loaded.as_ref().err().cloned();
                loaded.ok().map(Change::Model)
            }
            POLLS_UNTIL_BROKEN => self.failure.take().map(Change::BrokenModel),
            _ => None,
        }
    }

    /// Reads the files of clips that have settled after a change.
    fn changed_clips(&mut self) -> Option<Change> {
        let (mut fresh, mut settled) = (Vec::new(), Vec::new());
        for (path, watched) in &mut self.clips {
            match watched.poll() {
                Some(1) => fresh.push(path.clone()),
                Some(POLLS_UNTIL_BROKEN) => settled.push(path.clone()),
                _ => {}
            }
        }
        let [fresh, settled] = [fresh, settled].map(|paths| ClipFiles::read(&paths, &|_, _| true));
        let mut changed = fresh.partition().0;
        changed.extend(settled.partition().1);
        (!changed.is_empty()).then_some(Change::Clips(changed))
    }
}

/// Its thread stops when it is dropped.
pub struct Watcher {
    files: Files,
    new_files: Sender<Files>,
    changes: Receiver<Change>,
}

impl Watcher {
    pub fn new(project: &Project, window: egui::Context) -> Self {
        let (new_files, wanted) = mpsc::channel();
        let (sender, changes) = mpsc::channel();
        let files = Files::of(project);
        let mut poller = Poller::new(files.clone());
        std::thread::spawn(move || {
            loop {
                match wanted.recv_timeout(INTERVAL) {
                    Ok(files) => poller.follow(files),
                    Err(RecvTimeoutError::Timeout) => poller.poll(|change| {
                        sender.send(change).ok();
                        window.request_repaint();
                    }),
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
        });
        Self { files, new_files, changes }
    }

    /// Watches the files that the project has now.
    pub fn follow(&mut self, project: &Project) {
        let files = Files::of(project);
        if files != self.files {
            self.files = files.clone();
            self.new_files.send(files).ok();
        }
    }

    pub fn next(&self) -> Option<Change> {
        self.changes.try_recv().ok()
    }
}
