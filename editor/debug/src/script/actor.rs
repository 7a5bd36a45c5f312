//! Giving a character the inputs of a script.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use glam::Quat;
use limber_document::Key;
use limber_import::BodyMap;
use limber_project::Project;
use limber_runtime::{Detail, Graph, Id, Instance, ParameterKind, RootMotion, Target, Value};

use super::{Setting, Step};
use crate::chart::Chart;
use crate::monitor::{Monitor, Sighting};
use crate::wording::unknown;
use crate::{Bench, HeadlessCharacter};

/// What the characters of one test, or of one search, share.
pub(crate) struct Stage<'a> {
    pub bench: Bench<'a>,
    /// Where the paths in steps start.
    pub folder: &'a Path,
    /// That of the dataset which the characters start with.
    pub chart: Rc<Chart<'a>>,
    pub body: &'a BodyMap,
    pub dt: f32,
    guests: RefCell<HashMap<String, Rc<Guest>>>,
}

/// A graph to plug into a slot.
pub(crate) struct Guest {
    pub project: Project,
    pub graph: Arc<Graph>,
}

impl<'a> Stage<'a> {
    pub fn new(
        bench: Bench<'a>,
        folder: &'a Path,
        dataset: &Key,
        frame_rate: f32,
    ) -> Result<Rc<Self>, String> {
        let chart = Rc::new(Chart::new(bench.project.document(), bench.dataset(dataset)?));
        let body = bench.project.assets()?.model().body();
        Ok(Rc::new(Self { bench, folder, chart, body, dt: 1.0 / frame_rate, guests: RefCell::default() }))
    }

    /// Each file is compiled once.
    pub fn guest(&self, file: &str) -> Result<Rc<Guest>, String> {
        if let Some(known) = self.guests.borrow().get(file) {
            return Ok(known.clone());
        }
        let path = limber_files::paths::resolved(self.folder, file);
        let project = Project::open(&path).map_err(|error| error.to_string())?;
        let graph = Bench { project: &project, build: &project.build(), ..self.bench }
            .dataset(&Key::default_dataset())?;
        let guest = Rc::new(Guest { project, graph });
        self.guests.borrow_mut().insert(file.to_owned(), guest.clone());
        Ok(guest)
    }
}

/// A character that follows a script.
pub(crate) struct Actor<'a> {
    pub stage: Rc<Stage<'a>>,
    pub character: HeadlessCharacter,
    monitor: Option<Monitor<'a>>,
}

/// Sets a parameter, and returns its old value and its new one.
fn set(
    instance: &mut Instance,
    name: &str,
    value: impl FnOnce(ParameterKind) -> Result<Value, &'static str>,
) -> Result<[Value; 2], String> {
    let graph = instance.graph();
    let names = graph.parameters().iter().map(|info| info.name.as_str());
    let index = graph.parameter_index(Id::new(name)).ok_or_else(|| unknown("parameter", name, names))?;
    let kind = graph.parameters()[index].kind;
    let new = value(kind).map_err(|form| format!("`{name}` is a {kind} parameter. Write {form}."))?;
    let old = instance.value(name).unwrap_or(new);
    instance.set_value(name, new).map_err(sentence)?;
    Ok([old, new])
}

fn sentence(error: impl std::fmt::Display) -> String {
    format!("{error}.")
}

impl<'a> Actor<'a> {
    pub fn new(stage: &Rc<Stage<'a>>, seed: u64) -> Self {
        let instance = Instance::with_seed(stage.chart.graph.clone(), seed);
        let character = HeadlessCharacter::new(instance, (stage.bench.physics)());
        Self { stage: stage.clone(), character, monitor: None }
    }

    /// The same, with a monitor that reports the faults in each frame.
    pub fn monitored(stage: &Rc<Stage<'a>>, seed: u64) -> Self {
        Self { monitor: Some(Monitor::new(stage.chart.clone(), stage.body)), ..Self::new(stage, seed) }
    }

    /// A copy to try inputs on. It has no physics and no monitor.
    pub fn fork(&self) -> Self {
        Self { stage: self.stage.clone(), character: self.character.fork(), monitor: None }
    }

    /// Carries out a step that is an input. Any other does nothing.
    pub fn give(&mut self, step: &Step) -> Result<(), String> {
        match step {
            Step::Set(name, setting) => self.set(name, |kind| setting.value(kind)),
            Step::Fire(name) => self.set(name, |kind| Setting::Bool(true).value(kind)),
            Step::SetRelative(name, at) => self.set(name, |kind| match kind {
                ParameterKind::Target => Ok(Value::Target(Target::Character((*at).into(), Quat::IDENTITY))),
                _ => Err("Set, since SetRelative is for targets"),
            }),
            _ => self.swap(step),
        }
    }

    fn set(
        &mut self,
        name: &str,
        value: impl FnOnce(ParameterKind) -> Result<Value, &'static str>,
    ) -> Result<(), String> {
        let change = set(&mut self.character.instance, name, value)?;
        if let Some(monitor) = &mut self.monitor {
            monitor.hear_parameter(self.character.instance.graph(), name, change);
        }
        Ok(())
    }

    /// The inputs that concern datasets and slots.
    fn swap(&mut self, step: &Step) -> Result<(), String> {
        let (instance, graph, bench) =
            (&mut self.character.instance, &self.stage.chart.graph, self.stage.bench);
        let graph_slot = |name: &str| graph.graph_slot(name).map_err(sentence);
        match step {
            Step::Dataset(name) => {
                let dataset = bench.project.dataset(name).map_err(|error| error.message)?;
                instance.set_dataset(bench.dataset(&dataset)?).map_err(sentence)?;
            }
            Step::Plug(slot, file) => {
                let guest = Instance::new(self.stage.guest(file)?.graph.clone());
                instance.plug(graph_slot(slot)?, guest).map_err(sentence)?;
            }
            Step::SetIn(slot, name, setting) => {
                let guest = instance.plugged_mut(graph_slot(slot)?);
                set(guest.ok_or("the slot is empty. Plug a graph in first.")?, name, |kind| {
                    setting.value(kind)
                })?;
            }
            Step::Supply(slot) => {
                let slot = graph.pose_slot(slot).map_err(sentence)?;
                instance
                    .supply_pose(slot, graph.skeleton().rest_pose(), RootMotion::NONE)
                    .map_err(sentence)?;
            }
            Step::Empty(slot) => match graph.pose_slot(slot) {
                Ok(slot) => instance.withdraw_pose(slot),
                Err(_) => drop(instance.unplug(graph_slot(slot)?)),
            },
            _ => return Ok(()),
        }
        self.monitor.iter_mut().for_each(Monitor::hear_swap);
        Ok(())
    }

    /// Plays a frame, and returns the faults that its monitor sees.
    pub fn play(&mut self) -> Result<Vec<Sighting>, String> {
        let dt = self.stage.dt;
        self.character.step(dt, Detail::Full).map_err(sentence)?;
        Ok(self.monitor.as_mut().map(|monitor| monitor.watch(&self.character, dt)).unwrap_or_default())
    }

    /// The states that are current in their machines, outer ones first.
    pub fn current_states(&self) -> Vec<Id> {
        let running = self.character.instance.running_states();
        running.into_iter().filter(|state| state.current).map(|state| state.key).collect()
    }

    /// Whether a state is current, as are all those around it.
    pub fn is_in(&self, state: Id) -> bool {
        let current = self.current_states();
        self.stage.chart.states_around(state).chain([state]).all(|state| current.contains(&state))
    }
}
