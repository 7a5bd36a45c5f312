//! Stands in for the game: plugs graph files into graph slots, and feeds pose slots from clips.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use limber_document::kinds::Kind;
use limber_document::{Build, Document, Key, Scope, compile};
use limber_project::Project;
use limber_runtime::{Graph, GraphSlot, Instance, ParameterKind, PoseSlot, RootMotion, Value};

use super::ClipPreview;
use crate::job::{Job, Poll};

/// A graph file in a graph slot.
pub struct Guest {
    path: PathBuf,
    pub slot: GraphSlot,
    pub plugged: bool,
    /// The guest's own document, for its parameters' ranges; or why it cannot be plugged in.
    pub project: Result<Project, String>,
    graph: Option<Arc<Graph>>,
    /// What `graph` comes from.
    build: Option<Build>,
    /// It has been read since it was last built.
    is_fresh: bool,
    /// Until this is over, what it had before plays on.
    work: Option<Job<Loaded>>,
}

enum Loaded {
    Project(Box<Result<Project, String>>),
    /// Without a graph if it has errors.
    Build(Box<Build>, Option<Arc<Graph>>),
}

#[derive(Default)]
pub(super) struct Guests {
    graphs: BTreeMap<Key, Guest>,
    unplugged: BTreeSet<Key>,
    /// What each slot's controls have been set to, which outlives a restart and an unplugging.
    inputs: BTreeMap<Key, BTreeMap<String, Value>>,
    feeds: Vec<(PoseSlot, ClipPreview)>,
}

impl Guests {
    /// Those that have something to show: not one that is being read for the first time.
    pub fn graphs(&self) -> impl Iterator<Item = (&Key, &Guest)> {
        self.graphs.iter().filter(|(_, guest)| guest.project.is_ok() || guest.work.is_none())
    }

    /// Starts to read the graph files again.
    pub fn reread(&mut self) {
        self.graphs.values_mut().for_each(Guest::read);
    }

    pub fn is_loading(&self) -> bool {
        self.graphs.values().any(|guest| guest.work.is_some())
    }

    /// Takes what has been read or built. Returns whether there is something new to `connect`.
    pub fn take_loaded(&mut self) -> bool {
        self.graphs.values_mut().map(|guest| guest.take_loaded()).filter(|&loaded| loaded).count() > 0
    }

    pub fn set_plugged(&mut self, slot: Key, plugged: bool) {
        if plugged {
            self.unplugged.remove(&slot)
        } else {
            self.unplugged.insert(slot)
        };
    }

    /// Makes the instance's slots hold what the document's slot nodes name.
    pub fn connect(&mut self, project: &Project, host: &mut Instance) {
        let (mut before, mut feeds) = (std::mem::take(&mut self.graphs), std::mem::take(&mut self.feeds));
        if !host.has_slots() {
            return;
        }
        for (key, item) in project.document().items() {
            match &item.kind {
                Kind::GraphSlot(node) => {
                    let Ok(slot) = host.graph().graph_slot(&node.name) else { continue };
                    if node.preview.is_empty() {
                        host.unplug(slot);
                        continue;
                    }
                    let path = project.resolve(&node.preview);
                    let kept = before.remove(key).filter(|guest| guest.path == path);
                    let mut guest = kept.unwrap_or_else(|| Guest::open(path, slot));
                    guest.build(project);
                    (guest.slot, guest.plugged) = (slot, !self.unplugged.contains(key));
                    guest.plug_into(host, self.inputs.entry(key.clone()).or_default());
                    self.graphs.insert(key.clone(), guest);
                }
                Kind::PoseSlot(node) => {
                    let Ok(slot) = host.graph().pose_slot(&node.name) else { continue };
                    let same = feeds.iter().position(|feed| feed.0 == slot && feed.1.name == node.preview);
                    let kept = same.and_then(|at| feeds.swap_remove(at).1.reloaded(project));
                    match kept.or_else(|| ClipPreview::new(project, &node.preview).ok()) {
                        Some(clip) => self.feeds.push((slot, clip)),
                        None => host.withdraw_pose(slot),
                    }
                }
                _ => {}
            }
        }
    }

    /// Fills the slots of an instance that is only timed, since no transition leads into an empty one.
    pub fn stand_in(&self, host: &mut Instance) {
        for (key, guest) in self.graphs.iter().filter(|(_, guest)| guest.plugged) {
            if let Some((graph, inputs)) = guest.graph.clone().zip(self.inputs.get(key)) {
                host.plug(guest.slot, guest.instance(graph, inputs)).ok();
            }
        }
        let graph = host.graph().clone();
        for (slot, _) in &self.feeds {
            host.supply_pose(*slot, graph.skeleton().rest_pose(), RootMotion::NONE).ok();
        }
    }

    pub fn feed(&mut self, host: &mut Instance, dt: f32) {
        for (slot, clip) in &mut self.feeds {
            clip.advance(dt);
            host.supply_pose(*slot, clip.pose(), RootMotion::NONE).ok();
        }
    }

    pub fn set(&mut self, host: &mut Instance, slot: &Key, parameter: &str, value: Value) {
        if let Some(guest) = self.graphs.get(slot).and_then(|guest| host.plugged_mut(guest.slot)) {
            guest.set_value(parameter, value).ok();
            self.inputs.entry(slot.clone()).or_default().insert(parameter.to_owned(), value);
        }
    }
}

impl Guest {
    fn open(path: PathBuf, slot: GraphSlot) -> Self {
        let project = Err(format!("{} could not be read.", path.display()));
        let mut guest = Self {
            path,
            slot,
            plugged: false,
            project,
            graph: None,
            build: None,
            is_fresh: false,
            work: None,
        };
        guest.read();
        guest
    }

    /// Its document, and the build that plays.
    pub fn built(&self) -> Option<(&Document, &Build)> {
        Some((self.project.as_ref().ok()?.document(), self.build.as_ref()?))
    }

    fn read(&mut self) {
        let path = self.path.clone();
        let open = move |_: &_| {
            Some(Loaded::Project(Box::new(Project::open(&path).map_err(|error| error.to_string()))))
        };
        self.work = Some(Job::spawn(open));
    }

    /// Starts to build its graph, with the host's markup if they have one model, unless nothing has changed. Work that is
    /// under way is waited for, since its end leads here again.
    fn build(&mut self, host: &Project) {
        let (Ok(project), None) = (&mut self.project, &self.work) else { return };
        if !(project.share_model_of(host) | std::mem::take(&mut self.is_fresh)) {
            return;
        }
        let (document, assets) =
            (project.document().clone(), project.assets().cloned().map_err(str::to_owned));
        self.work = Some(Job::spawn(move |_| {
            let build = compile(&document, assets.as_deref().map_err(String::as_str));
            let graph = build.loaded(&Key::default_dataset());
            Some(Loaded::Build(Box::new(build), graph))
        }));
    }

    fn take_loaded(&mut self) -> bool {
        match self.work.as_ref().map(|job| job.poll(Duration::ZERO)) {
            None | Some(Poll::Working) => return false,
            Some(Poll::Failed) => {}
            Some(Poll::Done(Loaded::Project(project))) => {
                (self.project, self.is_fresh) = (*project, true);
                self.graph.take_if(|_| self.project.is_err());
            }
            Some(Poll::Done(Loaded::Build(build, Some(graph)))) => {
                // A graph that is as it was keeps its place, and does not start again.
                self.graph = self.graph.take().filter(|old| old.is_same_export(&graph)).or(Some(graph));
                self.build = Some(*build);
            }
            // As for the host, the last good graph plays on.
            Some(Poll::Done(Loaded::Build(_, None))) if self.graph.is_some() => {}
            Some(Poll::Done(Loaded::Build(_, None))) => {
                self.project = Err(format!("{} has errors. Open it and fix them.", self.path.display()));
            }
        }
        self.work = None;
        true
    }

    /// A new instance with the controls' values. A trigger that was fired earlier does not fire again.
    fn instance(&self, graph: Arc<Graph>, inputs: &BTreeMap<String, Value>) -> Instance {
        let mut instance = Instance::new(graph);
        let parameters =
            self.project.iter().flat_map(|project| project.document().children(&Scope::Parameters));
        for info in parameters.filter_map(|(_, item)| item.kind.control_parameter()) {
            if let Some(&value) = inputs.get(&info.name).filter(|_| info.kind != ParameterKind::Trigger) {
                instance.set_value(&info.name, value).ok();
            }
        }
        instance
    }

    fn plug_into(&mut self, host: &mut Instance, inputs: &BTreeMap<String, Value>) {
        let Some(graph) = self.graph.clone().filter(|_| self.plugged) else {
            return drop(host.unplug(self.slot));
        };
        if host.plugged(self.slot).is_none_or(|present| !Arc::ptr_eq(present.graph(), &graph))
            && let Err(error) = host.plug(self.slot, self.instance(graph, inputs))
        {
            (self.project, self.graph) = (Err(format!("{}: {error}.", self.path.display())), None);
            host.unplug(self.slot);
        }
    }
}
