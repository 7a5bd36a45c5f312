//! Previewing one thing: a state or a node by itself, or one transition over and over.

use std::sync::Arc;

use limber_document::{Build, Isolation, Key};
use limber_project::Project;
use limber_runtime::parts::{Activity, StateTrack};
use limber_runtime::{Graph, Instance, Value};

use super::{FRAME, Preview};

/// How long the end of a rehearsal is held before it starts again, in seconds.
const PAUSE: f32 = 0.7;
/// For how many frames a plan waits for a machine in the source to come to its last state.
const LONGEST_WAIT: usize = 1200;

pub struct Rehearsing {
    pub what: Isolation,
    /// Seconds since it last started, or since the present state of a machine in its source did.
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

/// The graphs that a plan is measured on: a transition's source by itself, and the transition.
pub struct Trial {
    alone: Arc<Graph>,
    both: Arc<Graph>,
}

impl Trial {
    pub fn new(build: &Build, dataset: &Key, key: Key, from: Key, at: f32) -> Option<Self> {
        let alone = loaded(build.export_isolated(dataset, &Isolation::Solo(from.clone())))?;
        Some(Self {
            alone,
            both: loaded(build.export_isolated(dataset, &Isolation::Transition { key, from, at }))?,
        })
    }
}

pub(super) fn loaded(bytes: Option<Vec<u8>>) -> Option<Arc<Graph>> {
    Graph::from_bytes(&bytes?).ok().map(Arc::new)
}

fn is_current(activity: &Activity, state: &Key) -> bool {
    activity.nodes.get(&state.id()).is_some_and(|state| state.current)
}

impl Preview {
    /// Starts a rehearsal, or ends one. Fails if that thing has no part in the graph.
    pub(super) fn rehearse(
        &mut self,
        project: &Project,
        build: &Build,
        what: Option<Isolation>,
    ) -> Result<(), String> {
        self.audition = None;
        let Some(what) = what else {
            if self.rehearsing.take().is_some() {
                self.debugger.restart();
            }
            self.load(project, build);
            return Ok(());
        };
        let cannot = "That cannot play by itself. Select a state or a pose node that leads to the result, in a graph without errors.";
        let graph = loaded(build.export_isolated(&self.dataset, &what)).ok_or(cannot)?;
        self.debugger.set_graph(graph.clone());
        self.instance = Some(Instance::new(graph));
        self.connect(project);
        self.rehearsing = None;
        self.update(0.0);
        match what {
            Isolation::StartIn(_) => self.load(project, build),
            what => self.rehearsing = Some(Rehearsing { what, elapsed: 0.0, ended: None }),
        }
        self.debugger.restart();
        self.pair(build);
        Ok(())
    }

    /// Moves a rehearsal's clock on, before the update by the same `dt`.
    pub(super) fn time_rehearsal(&mut self, dt: f32) {
        let (Some(rehearsing), Some(instance)) = (&mut self.rehearsing, &self.instance) else { return };
        let over = match &rehearsing.what {
            Isolation::Transition { key, from, at } => {
                let (activity, source) =
                    (instance.activity(), instance.state_track(from.id()).unwrap_or_default());
                let to_itself = instance.value(Isolation::REPEATS).is_some();
                let started = match to_itself {
                    true => rehearsing.elapsed > source.length * at,
                    false => !is_current(&activity, from),
                };
                // A source that holds a machine has a new clock with each of its states.
                if !started && !to_itself {
                    rehearsing.elapsed = source.length * source.fraction;
                }
                let twin = self.twin.iter_mut().flat_map(|twin| &mut twin.instance);
                for instance in self.instance.iter_mut().chain(twin) {
                    instance.set_value(Isolation::REPEATS, Value::Bool(!started)).ok();
                }
                started && !activity.transitions.contains_key(&key.id())
            }
            Isolation::Solo(key) | Isolation::StartIn(key) => self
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
        trial: &Trial,
        [key, from, to]: [&Key; 3],
        at: f32,
    ) -> Option<Plan> {
        let started = |graph: &Arc<Graph>| {
            let mut instance = Instance::new(graph.clone());
            self.give_inputs(project, &mut instance);
            self.guests.stand_in(&mut instance);
            instance
        };
        let mut alone = started(&trial.alone);
        alone.update(0.0).ok()?;
        let mut source = alone.state_track(from.id())?;
        let mut both = started(&trial.both);
        both.update(source.length * at).ok()?;
        for _ in 0..LONGEST_WAIT {
            if is_current(&both.activity(), to) {
                break;
            }
            source = both.state_track(from.id())?;
            both.update(FRAME).ok()?;
        }
        let activity = Some(both.activity()).filter(|activity| is_current(activity, to))?;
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
