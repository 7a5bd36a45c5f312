//! Reloads a graph when its file changes, in the editor and in a game that runs from its project's folder.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use godot::classes::{Os, ProjectSettings};
use godot::prelude::*;

use super::LimberGraph;

const INTERVAL: Duration = Duration::from_millis(250);

static WATCHER: Mutex<Watcher> = Mutex::new(Watcher { graphs: Vec::new(), last_look: None });

struct Watcher {
    graphs: Vec<(InstanceId, File)>,
    last_look: Option<Instant>,
}

pub struct File {
    resource_path: String,
    path: PathBuf,
    /// When it was written, and its length. Godot's own time counts whole seconds.
    stamp: Option<(SystemTime, u64)>,
}

impl File {
    pub fn at(resource_path: &GString) -> Self {
        let path = ProjectSettings::singleton().globalize_path(resource_path).to_string().into();
        let mut file = Self { resource_path: resource_path.to_string(), path, stamp: None };
        file.has_changed();
        file
    }

    /// Since the last call. A file that has gone keeps playing.
    fn has_changed(&mut self) -> bool {
        let now = self.path.metadata().and_then(|file| Ok((file.modified()?, file.len())));
        now.is_ok_and(|now| self.stamp.replace(now) != Some(now))
    }
}

pub fn watch(file: File, graph: &Gd<LimberGraph>) {
    if Os::singleton().has_feature("editor") {
        WATCHER.lock().unwrap_or_else(PoisonError::into_inner).graphs.push((graph.instance_id(), file));
    }
}

pub fn reload_changed_files() {
    let mut watcher = WATCHER.lock().unwrap_or_else(PoisonError::into_inner);
    if watcher.graphs.is_empty() || watcher.last_look.is_some_and(|last| last.elapsed() < INTERVAL) {
        return;
    }
    watcher.last_look = Some(Instant::now());
    watcher.graphs.retain_mut(|(graph, file)| {
        let Ok(mut graph) = Gd::<LimberGraph>::try_from_instance_id(*graph) else { return false };
        if file.has_changed() {
            graph.bind_mut().read_file(&GString::from(&file.resource_path));
        }
        true
    });
}
