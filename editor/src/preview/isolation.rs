//! Previewing one thing: a state or a node by itself, or one transition over and over.

use std::sync::Arc;

use limber_document::{Build, Isolated, Isolation, Key};
use limber_project::Project;
use limber_runtime::parts::{Activity, StateTrack};
use limber_runtime::{Graph, Instance, Value};

use super::{FRAME, Preview};

/// How long the end of an isolated part is held before it starts again, in seconds.
const PAUSE: f32 = 0.7;
/// For how many frames a plan waits for a machine in the source to come to its last state.
const LONGEST_WAIT: usize = 1200;

pub struct IsolatedPart {
    pub what: Isolation,
    /// Seconds since it last started, or since the present state of a machine in its source did.
    pub elapsed: f32,
    /// When it came to its end.
    ended: Option<f32>,
    repeat_switch: Option<String>,
}

impl IsolatedPart {
    pub(super) fn rewind(&mut self) {
        self.elapsed = 0.0;
        self.ended = None;
    }

    /// The same part of a new build, if it still has that part.
    pub(super) fn reload(&mut self, build: &Build, dataset: &Key) -> Option<Arc<Graph>> {
        let part = build.isolated(dataset, &self.what)?;
        self.repeat_switch = part.repeat_switch;
        Some(part.graph)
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
        let alone = build.isolated(dataset, &Isolation::Solo(from.clone()))?.graph;
        let both = build.isolated(dataset, &Isolation::Transition { key, from, at })?.graph;
        Some(Self { alone, both })
    }
}

fn is_current(activity: &Activity, state: &Key) -> bool {
    activity.nodes.get(&state.id()).is_some_and(|state| state.current)
}

impl Preview {
    /// Plays one thing by itself, or the whole graph again. Fails if that thing has no part in the graph.
    pub(super) fn isolate(
        &mut self,
        project: &Project,
        build: &Build,
        what: Option<Isolation>,
    ) -> Result<(), String> {
        self.clip = None;
        let Some(what) = what else {
            if self.isolated.take().is_some() {
                self.debugger.restart();
            }
            self.load(project, build);
            return Ok(());
        };
        let cannot = "That cannot play by itself. Select a state or a pose node that leads to the result, in a graph without errors.";
        let Isolated { graph, repeat_switch, .. } = build.isolated(&self.dataset, &what).ok_or(cannot)?;
        self.debugger.set_graph(graph.clone());
        self.character.instance = Some(Instance::new(graph));
        self.connect(project);
        self.isolated = None;
        self.update(0.0);
        match what {
            Isolation::StartIn(_) => self.load(project, build),
            what => self.isolated = Some(IsolatedPart { what, elapsed: 0.0, ended: None, repeat_switch }),
        }
        self.debugger.restart();
        self.pair(build);
        Ok(())
    }

    /// Moves the isolated part's clock on, before the update by the same `dt`.
    pub(super) fn time_isolated(&mut self, dt: f32) {
        let (Some(isolated), Some(instance)) = (&mut self.isolated, &self.character.instance) else { return };
        let over = match &isolated.what {
            Isolation::Transition { key, from, at } => {
                let (activity, source) =
                    (instance.activity(), instance.state_track(from.id()).unwrap_or_default());
                let to_itself = isolated.repeat_switch.is_some();
                let started = match to_itself {
                    true => isolated.elapsed > source.length * at,
                    false => !is_current(&activity, from),
                };
                // A source that holds a machine has a new clock with each of its states.
                if !started && !to_itself {
                    isolated.elapsed = source.length * source.fraction;
                }
                if let Some(switch) = &isolated.repeat_switch {
                    let second = self.side_by_side.iter_mut().flat_map(|second| &mut second.instance);
                    for instance in self.character.instance.iter_mut().chain(second) {
                        instance.set_value(switch, Value::Bool(!started)).ok();
                    }
                }
                started && !activity.transitions.contains_key(&key.id())
            }
            Isolation::Solo(key) | Isolation::StartIn(key) => self
                .watch
                .activity
                .nodes
                .get(&key.id())
                .is_some_and(|node| node.length > 0.0 && node.fraction >= 1.0),
        };
        isolated.elapsed += dt;
        isolated.ended = isolated.ended.or(Some(isolated.elapsed)).filter(|_| over);
    }

    /// Starts the isolated part again once it has played out.
    pub(super) fn repeat(&mut self, project: &Project) {
        let Some(isolated) = &mut self.isolated else { return };
        if isolated.ended.is_some_and(|ended| isolated.elapsed > ended + PAUSE) {
            isolated.rewind();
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
