//! Previewing one thing: a state or a node by itself, or one transition over and over.

use std::sync::Arc;

use limber_document::{Build, Key, Project, Rehearsal};
use limber_runtime::parts::StateTrack;
use limber_runtime::{Graph, Instance, Value};

use super::Preview;

/// How long the end of a rehearsal is held before it starts again, in seconds.
const PAUSE: f32 = 0.7;

pub struct Rehearsing {
    pub what: Rehearsal,
    /// Seconds since it last started.
    pub elapsed: f32,
    /// When it came to its end.
    ended: Option<f32>,
}

impl Rehearsing {
    pub(super) fn rewind(&mut self) {
        (self.elapsed, self.ended) = (0.0, None);
    }
}

/// How a transition would play, as measured in the runtime.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub source: StateTrack,
    /// Its `fraction` is where it starts.
    pub target: StateTrack,
    /// The seconds of the blend, with a wired or cut length taken into account.
    pub blend: f32,
    /// The text of the sync intervals' IDs.
    pub names: std::collections::HashMap<limber_runtime::Id, String>,
}

pub(super) fn loaded(bytes: Option<Vec<u8>>) -> Option<Arc<Graph>> {
    Graph::from_bytes(&bytes?).ok().map(Arc::new)
}

impl Preview {
    /// Starts a rehearsal, or ends one. Returns false if that thing has no part in the graph.
    pub fn rehearse(&mut self, project: &Project, build: &Build, what: Option<Rehearsal>) -> bool {
        self.audition = None;
        let Some(what) = what else {
            self.rehearsing = None;
            self.load(project, build);
            return true;
        };
        let Some(graph) = loaded(build.rehearse(&self.dataset, &what)) else { return false };
        self.instance = Some(Instance::new(graph));
        self.connect(project);
        self.rehearsing = None;
        self.update(0.0);
        match what {
            Rehearsal::StartIn(_) => self.load(project, build),
            what => self.rehearsing = Some(Rehearsing { what, elapsed: 0.0, ended: None }),
        }
        self.pair(build);
        true
    }

    /// Moves a rehearsal's clock on, before the update by the same `dt`.
    pub(super) fn time_rehearsal(&mut self, dt: f32) {
        let (Some(rehearsing), Some(instance)) = (&mut self.rehearsing, &self.instance) else { return };
        let over = match &rehearsing.what {
            Rehearsal::Transition { key, from, at } => {
                let due = instance.state_track(from.id()).map_or(0.0, |track| track.length * at);
                let started = rehearsing.elapsed > due;
                let twin = self.twin.iter_mut().flat_map(|twin| &mut twin.instance);
                for instance in self.instance.iter_mut().chain(twin) {
                    instance.set_value(Rehearsal::REPEATS, Value::Bool(!started)).ok();
                }
                started && !self.activity.transitions.contains_key(&key.id())
            }
            Rehearsal::Solo(key) | Rehearsal::StartIn(key) => self
                .activity
                .nodes
                .get(&key.id())
                .is_some_and(|node| node.length > 0.0 && node.fraction >= 1.0),
        };
        rehearsing.elapsed += dt;
        rehearsing.ended = rehearsing.ended.or(Some(rehearsing.elapsed)).filter(|_| over);
    }

    /// Starts a rehearsal again once it has played out.
    pub(super) fn repeat(&mut self, project: &Project) {
        let Some(rehearsing) = &mut self.rehearsing else { return };
        if rehearsing.ended.is_some_and(|ended| rehearsing.elapsed > ended + PAUSE) {
            rehearsing.rewind();
            self.start_again(project);
        }
    }

    /// Plays a transition on the side, with the present parameters, to see how its states line up.
    pub fn plan(
        &self,
        project: &Project,
        build: &Build,
        [key, from, to]: [&Key; 3],
        at: f32,
    ) -> Option<Plan> {
        let started = |what: Rehearsal| {
            let mut instance = Instance::new(loaded(build.rehearse(&self.dataset, &what))?);
            self.give_inputs(project, &mut instance);
            Some(instance)
        };
        let mut alone = started(Rehearsal::Solo(from.clone()))?;
        alone.update(0.0).ok()?;
        let source = alone.state_track(from.id())?;
        let mut both = started(Rehearsal::Transition { key: key.clone(), from: from.clone(), at })?;
        both.update(source.length * at).ok()?;
        let activity = both.activity();
        activity.nodes.get(&to.id()).filter(|target| target.current)?;
        let target = both.state_track(to.id())?;
        let ids = source.intervals.iter().chain(&target.intervals).map(|interval| interval.0);
        let names = ids.filter_map(|id| Some((id, both.name_of(id)?.to_owned()))).collect();
        Some(Plan {
            blend: activity.transitions.get(&key.id()).map_or(0.0, |running| running.length),
            source,
            target,
            names,
        })
    }
}
