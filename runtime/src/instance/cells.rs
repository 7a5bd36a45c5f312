//! Everything that a character remembers between updates.

use glam::Affine3A;

use super::Instance;
use crate::curves::CurveValues;
use crate::ik::Ground;
use crate::nodes::{
    BlendCell, ClipCell, IkCell, MachineCell, MatrixCell, RagdollCell, Simulated, StateCell, WarpCell,
};
use crate::program::layout::Room;
use crate::program::{PoseIx, StateIx};
use crate::random::Stream;
use crate::reserved::Reserved;
use crate::tasks::Caches;
use crate::{Event, Graph, Id, ParameterKind, Pose, RootMotion, TIME_TOLERANCE, Value};

/// The nodes' state, in one flat array for each kind.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    pub words: Vec<u32>,
    pub clips: Vec<ClipCell>,
    pub blends: Vec<BlendCell>,
    pub selectors: Vec<Option<PoseIx>>,
    pub rates: Vec<f32>,
    pub laps: Vec<u32>,
    /// Where each driven clip stood in its last update.
    pub driven_times: Vec<Option<f32>>,
    pub machines: Vec<MachineCell>,
    pub states: Vec<StateCell>,
    /// Each machine's running states, at the place of its own states.
    pub stacks: Vec<StateIx>,
    pub iks: Vec<IkCell>,
    pub grounds: Vec<Ground>,
    pub warps: Vec<WarpCell>,
    pub ragdolls: Vec<RagdollCell>,
    pub matrices: Vec<MatrixCell>,
    /// Each matrix's observed draws, row after row.
    pub counts: Vec<u32>,
}

/// What the game has put into a pose slot.
#[derive(Clone, Debug)]
pub(crate) struct Supplied {
    pub pose: Pose,
    pub motion: RootMotion,
    pub filled: bool,
    /// It was given after the last update.
    pub is_late: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Character {
    pub cells: Cells,
    pub parameters: Vec<Value>,
    /// For each trigger, the seconds that it may still wait.
    pub buffers: Vec<f64>,
    /// A trigger or a request may be set. Most updates have none, and need not look through them.
    pub has_fleeting: bool,
    pub world: Affine3A,
    pub seed: u64,
    /// For the random starts of clips.
    pub random: Stream,
    pub streams: Vec<Stream>,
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
    pub caches: Caches,
    pub curves: CurveValues,
    pub supplied: Vec<Supplied>,
    pub simulated: Vec<Simulated>,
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
        let (program, rest) = (&graph.program, graph.skeleton().rest_pose());
        let supplied =
            |_| Supplied { pose: rest.clone(), motion: RootMotion::NONE, filled: false, is_late: false };
        Self {
            cells: graph.layout.blank.clone(),
            parameters: program.parameters.iter().map(|parameter| parameter.default).collect(),
            buffers: vec![0.0; program.parameters.len()],
            has_fleeting: true,
            world: Affine3A::IDENTITY,
            seed,
            random: Stream::new(seed, Id::NONE),
            streams: graph
                .layout
                .streams
                .iter()
                .map(|&node| Stream::new(seed, graph.here(node).1.key))
                .collect(),
            stamp: 1,
            time: 0.0,
            time_before: 0.0,
            started: false,
            starts: 0,
            jumps: 0,
            computed: 0,
            holding: Reserved::default(),
            former_names: Vec::new(),
            caches: Caches::new(graph.layout.cached_poses, rest.len()),
            curves: CurveValues::default(),
            supplied: program.pose_slots.iter().map(supplied).collect(),
            simulated: graph.layout.ragdoll_bodies.iter().copied().map(Simulated::new).collect(),
            last_pose: graph.layout.reads_joints.then(|| rest.clone()),
            guests: vec![None; program.graph_slots.len()],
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

    /// The room that an update needs. Each machine around a graph slot can restart its graph once.
    pub fn room(&self, graph: &Graph) -> Room {
        let guests =
            self.guests().map(|guest| guest.character.room(&guest.graph).times(graph.layout.depth + 1));
        guests.fold(graph.room(), |sum, room| sum + room)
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
        (self.time, self.world, self.computed) = (self.time + dt, world, 0);
        self.caches.begin_update();
        self.guests_mut().for_each(|guest| guest.character.begin_update(dt, world));
    }

    pub fn end_update(&mut self, graph: &Graph, dt: f64) {
        let fleeting = if std::mem::take(&mut self.has_fleeting) { &graph.layout.fleeting[..] } else { &[] };
        for &index in fleeting {
            let (info, value, left) =
                (&graph.parameters()[index], &mut self.parameters[index], &mut self.buffers[index]);
            if info.kind == ParameterKind::Trigger {
                *left = (*left - dt).max(0.0);
                if *left <= TIME_TOLERANCE {
                    *value = Value::Bool(false);
                }
                self.has_fleeting |= *left > 0.0;
            } else {
                *value = info.default;
            }
        }
        self.supplied
            .iter_mut()
            .for_each(|supplied| (supplied.motion, supplied.is_late) = (RootMotion::NONE, false));
        self.guests_mut().for_each(|guest| guest.character.end_update(&guest.graph, dt));
    }

    /// How many ragdoll nodes it has, with its guests.
    pub fn ragdoll_nodes(&self) -> usize {
        self.simulated.len() + self.guests().map(|guest| guest.character.ragdoll_nodes()).sum::<usize>()
    }

    pub fn forget_bodies(&mut self) {
        self.simulated.iter_mut().for_each(|simulated| simulated.read = None);
        self.guests_mut().for_each(|guest| guest.character.forget_bodies());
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
