//! A character: what it remembers between updates, and what its last update produced.

use std::ops::Range;
use std::sync::Arc;

use glam::Affine3A;
use limber_format::program::TIME_TOLERANCE;
use limber_format::recording::Detail;
use limber_format::{Id, ParameterKind, Value};
use limber_pose::Pose;

use super::trace::Trace;
use super::{Budget, Event, Graph, Run, View};
use crate::clip::RootMotion;
use crate::state::{Block, Reserved, Stream};
use crate::tasks::{
    self, CurveStack, CurveValues, FrozenPoses, GuestPath, Job, Ragdolls, Scratch, SourceTree, Sources,
    Supplied, TaskList,
};

/// One character's parameters, states and clocks, with the results of its last update.
///
/// Each frame: set the parameters, [`update`](Self::update), apply the
/// [`root_motion`](Self::root_motion), handle the [`events`](Self::events), and, if the character can
/// be seen, ask for its [`pose`](Self::pose).
#[derive(Clone, Debug)]
pub struct Instance {
    pub(crate) graph: Arc<Graph>,
    pub(crate) character: Character,
    pub(crate) frame: Frame,
    pub(crate) ragdolls: Ragdolls,
}

/// What one update produces. Plugged-in graphs write to their host's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub events: Reserved<Event>,
    pub tasks: TaskList,
    pub curves: CurveStack,
    /// During an update, still that of the one before.
    pub motion: RootMotion,
    pub dt: f32,
    /// The way that a behaviour matrix asks the game to walk, if one runs.
    pub mobility: Option<i8>,
    /// While a transition starts its target: where the events of the state just left begin.
    pub left_events: Option<u32>,
    /// For a recorder: a hash of the states that have been entered.
    pub entered: Id,
    pub used: Used,
    /// Where a snapshot's state is put together and checked.
    pub spare: Block,
    pub trace: Option<Box<Trace>>,
}

/// What the game has done with the last update's tasks. It is kept only for a recorder.
#[derive(Clone, Debug, Default)]
pub(crate) struct Used {
    /// How the pose was computed, and where the character stood for it.
    pub detail: Option<Detail>,
    pub world: Affine3A,
    pub simulated: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Character {
    /// The state of its nodes.
    pub block: Block,
    pub parameters: Vec<Value>,
    /// For each trigger and request, the seconds that it may still wait.
    pub buffers: Vec<f64>,
    /// A trigger or a request may be set. Most updates have none, and need not look through them.
    pub has_fleeting: bool,
    pub world: Affine3A,
    pub seed: u64,
    /// The number of this update. It is never 0, which marks a value that has been reset.
    pub stamp: u32,
    pub time: f64,
    /// The time of the last update, or in the first update its own.
    pub time_before: f64,
    pub started: bool,
    /// How many clips and states have started.
    pub starts: u32,
    /// How often it has changed by anything but inputs and updates, by which a recorder knows to start again.
    pub jumps: u32,
    /// How many value nodes this update has computed.
    pub computed: u32,
    /// The lasting events of the last update.
    pub holding: Reserved<Event>,
    /// Names for the events still to be reported by a dataset, graph or guest that has gone.
    pub former_names: Vec<(Id, String)>,
    pub frozen: FrozenPoses,
    pub curves: CurveValues,
    pub supplied: Vec<Supplied>,
    /// Kept only if a value node can read a joint.
    pub last_pose: Option<Pose>,
    pub guests: Vec<Option<Box<Instance>>>,
    /// How many graphs this one is plugged into.
    pub nesting: u8,
    /// It is plugged in under a ragdoll, and so can have none.
    pub feeds_ragdoll: bool,
}

impl Character {
    pub fn new(graph: &Graph, seed: u64) -> Self {
        let (plan, rest) = (&graph.plan, graph.skeleton().rest_pose());
        let mut block = plan.layout.blank.clone();
        for &(key, stream) in &plan.streams {
            block[stream] = Stream::new(seed, key);
        }
        let supplied =
            |_| Supplied { pose: rest.clone(), motion: RootMotion::NONE, filled: false, is_late: false };
        Self {
            block,
            parameters: plan.parameters.iter().map(|parameter| parameter.default).collect(),
            buffers: vec![0.0; plan.parameters.len()],
            has_fleeting: true,
            world: Affine3A::IDENTITY,
            seed,
            stamp: 1,
            time: 0.0,
            time_before: 0.0,
            started: false,
            starts: 0,
            jumps: 0,
            computed: 0,
            holding: Reserved::default(),
            former_names: Vec::new(),
            frozen: FrozenPoses::new(plan.frozen_poses, rest.len()),
            curves: CurveValues::default(),
            supplied: plan.pose_slots.iter().map(supplied).collect(),
            last_pose: plan.reads_joints.then(|| rest.clone()),
            guests: vec![None; plan.graph_slots.len()],
            nesting: 0,
            feeds_ragdoll: false,
        }
    }

    pub fn guests(&self) -> impl Iterator<Item = &Instance> {
        self.guests.iter().flatten().map(|guest| &**guest)
    }

    pub fn guests_mut(&mut self) -> impl Iterator<Item = &mut Instance> {
        self.guests.iter_mut().flatten().map(|guest| &mut **guest)
    }

    /// What an update needs. Each machine around a graph slot can restart its graph once.
    pub fn budget(&self, graph: &Graph) -> Budget {
        let guests =
            self.guests().map(|guest| guest.character.budget(&guest.graph).times(graph.plan.depth + 1));
        guests.fold(graph.plan.budget, |sum, budget| sum + budget)
    }

    /// A number for a clip or a state that starts, which tells its events from those of its earlier runs.
    pub fn next_run(&mut self) -> u32 {
        self.starts = self.starts.wrapping_add(1);
        self.starts
    }

    pub fn jump(&mut self) {
        self.jumps = self.jumps.wrapping_add(1);
    }

    pub fn begin_update(&mut self, dt: f64, world: Affine3A) {
        self.stamp = self.stamp.checked_add(1).unwrap_or(1);
        self.time_before = if self.started { self.time } else { self.time + dt };
        self.time += dt;
        self.world = world;
        self.computed = 0;
        self.frozen.begin_update();
        self.guests_mut().for_each(|guest| guest.character.begin_update(dt, world));
    }

    pub fn end_update(&mut self, graph: &Graph, dt: f64) {
        let fleeting = if std::mem::take(&mut self.has_fleeting) { &graph.plan.fleeting[..] } else { &[] };
        for &index in fleeting {
            let info = &graph.parameters()[index];
            let (value, left) = (&mut self.parameters[index], &mut self.buffers[index]);
            if info.waits() {
                *left = (*left - dt).max(0.0);
                if *left <= TIME_TOLERANCE {
                    *value =
                        if info.kind == ParameterKind::Trigger { Value::Bool(false) } else { info.default };
                }
                self.has_fleeting |= *left > 0.0;
            } else {
                *value = info.default;
            }
        }
        for supplied in &mut self.supplied {
            supplied.motion = RootMotion::NONE;
            supplied.is_late = false;
        }
        self.guests_mut().for_each(|guest| guest.character.end_update(&guest.graph, dt));
    }

    pub fn remember_pose(&mut self, pose: &Pose) {
        // A recording would give that pose only to the next update.
        if cfg!(feature = "record") && self.supplied.iter().any(|supplied| supplied.is_late) {
            self.jump();
        }
        if let Some(last) = &mut self.last_pose {
            last.copy_from(pose);
        }
        self.guests_mut().for_each(|guest| guest.character.remember_pose(pose));
    }
}

impl Instance {
    pub(crate) fn view(&self) -> View<'_> {
        View { graph: &self.graph, character: &self.character }
    }

    pub(crate) fn run(&mut self) -> Run<'_> {
        Run {
            graph: &self.graph,
            character: &mut self.character,
            frame: &mut self.frame,
            path: GuestPath::default(),
        }
    }

    /// Whether computing a pose changes later ones, here or in a guest.
    #[cfg_attr(not(feature = "record"), allow(dead_code))]
    pub(crate) fn tasks_remember(&self) -> bool {
        self.graph.assets.tasks.remember || self.character.guests().any(Self::tasks_remember)
    }

    /// Runs a stretch of the last update's tasks that ends with a whole tree, and returns that tree's pose.
    pub(crate) fn execute<'s>(
        &mut self,
        stretch: Range<usize>,
        scratch: &'s mut Scratch,
        detail: Detail,
    ) -> &'s Pose {
        let held = (detail == Detail::FewerJoints).then_some(&self.graph.assets.held);
        let job = Job { skeleton: self.graph.skeleton(), world: self.character.world, stretch, detail, held };
        let tree = &mut Host { graph: &self.graph, character: &mut self.character };
        tasks::execute(job, tree, &mut self.frame.tasks, scratch)
    }
}

impl Character {
    /// The graph and the character that a task belongs to, unless that graph has been unplugged.
    #[inline]
    pub fn owner<'a>(&'a mut self, graph: &'a Graph, path: GuestPath) -> Option<(&'a Graph, &'a mut Self)> {
        if path == GuestPath::default() {
            return Some((graph, self));
        }
        path.slots().try_fold((graph, self), |(_, host), slot| {
            let guest = host.guests.get_mut(slot)?.as_deref_mut()?;
            Some((&*guest.graph, &mut guest.character))
        })
    }
}

/// A character as its tasks see it.
struct Host<'a> {
    graph: &'a Graph,
    character: &'a mut Character,
}

impl SourceTree for Host<'_> {
    #[inline]
    fn sources(&mut self, path: GuestPath) -> Option<Sources<'_>> {
        let (graph, Character { block, supplied, frozen, .. }) = self.character.owner(self.graph, path)?;
        Some(Sources { assets: &graph.assets, block, supplied, frozen })
    }
}
