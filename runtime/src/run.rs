//! What nodes are handed during an update, and the calls by which they reach their inputs.

use glam::Affine3A;

use crate::clock::{Beat, Clock};
use crate::curves::CurveRoom;
use crate::instance::cells::Character;
use crate::nodes::Node;
use crate::nodes::defs::{PoseOp, RagdollDef};
use crate::program::PoseIx;
use crate::program::layout::Presence;
use crate::random::Stream;
use crate::reserved::Reserved;
use crate::sync::SyncRange;
use crate::tasks::{GuestPath, TaskIx, TaskList};
use crate::trace::Trace;
use crate::{Detail, Event, Graph, Id, RootMotion};

/// What one update produces. Plugged-in graphs write to their host's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub events: Reserved<Event>,
    pub tasks: TaskList,
    pub curves: CurveRoom,
    /// During an update, still that of the one before.
    pub motion: RootMotion,
    pub dt: f32,
    /// The way that a behaviour matrix asks the game to walk, if one runs.
    pub mobility: Option<i8>,
    /// While a transition starts its target: where the events of the state just left begin.
    pub left_events: Option<u32>,
    pub used: Used,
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

/// Read access to a character.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub graph: &'a Graph,
    pub character: &'a Character,
}

/// Write access to a character and the frame being made.
pub(crate) struct Run<'a> {
    pub graph: &'a Graph,
    pub character: &'a mut Character,
    pub frame: &'a mut Frame,
    pub path: GuestPath,
}

/// The node that a call is about.
#[derive(Clone, Copy)]
pub(crate) struct Here {
    pub node: PoseIx,
    pub key: Id,
    pub cell: usize,
}

/// How a node is to advance.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub dt: f64,
    /// In a sync update, the sync times to cover.
    pub sync: Option<SyncRange>,
    /// The node's share of the final pose, for its events.
    pub weight: f32,
    pub outgoing: bool,
    /// A transition has just started the node: it reports what holds, but does not move.
    pub starting: bool,
}

impl Step {
    /// The step of a state that has just been started.
    pub fn arrival(weight: f32) -> Self {
        Self { dt: 0.0, sync: None, weight, outgoing: false, starting: true }
    }

    pub fn weighted(self, by: f32) -> Self {
        Self { weight: self.weight * by, ..self }
    }

    pub fn in_sync(self, range: SyncRange) -> Self {
        Self { sync: Some(range), ..self }
    }
}

/// A node's root motion or task, with the layer weight that its states give it.
///
/// A node with no pose gives `None` in place of a `Share`, and drops out of blends. An off state gives
/// a share with no coverage, which fades its layer.
#[derive(Clone, Copy)]
pub(crate) struct Share<T> {
    pub of: T,
    pub coverage: f32,
}

pub(crate) type Moved = Option<Share<RootMotion>>;
pub(crate) type Shown = Option<Share<Option<TaskIx>>>;

impl<T> Share<T> {
    pub fn full(of: T) -> Option<Self> {
        Some(Self { of, coverage: 1.0 })
    }

    /// Mixes by blend weight times layer weight, normalised. `blend` gets the weight of `b`.
    #[inline(always)]
    pub fn mix(
        a: Option<Self>,
        b: Option<Self>,
        weight: f32,
        blend: impl FnOnce(T, T, f32) -> T,
    ) -> Option<Self> {
        let (a, b) = match (a, b) {
            (Some(a), Some(b)) => (a, b),
            (a, b) => return a.or(b),
        };
        if a.coverage == 1.0 && b.coverage == 1.0 {
            return Self::full(blend(a.of, b.of, weight.min(1.0)));
        }
        let coverage = a.coverage + (b.coverage - a.coverage) * weight;
        let share = if a.coverage * (1.0 - weight) > 0.0 { b.coverage * weight / coverage } else { 1.0 };
        Some(Self { of: blend(a.of, b.of, share.min(1.0)), coverage })
    }
}

impl Graph {
    /// A ragdoll node and its cell. A guest's reload can leave a recorded task with any index.
    pub(crate) fn ragdoll(&self, node: PoseIx) -> Option<(&RagdollDef, usize)> {
        let PoseOp::Ragdoll(def) = &self.program.poses.get(node.at())?.op else { return None };
        Some((def, self.here(node).1.cell))
    }

    pub(crate) fn here(&self, node: PoseIx) -> (&dyn Node, Here) {
        let (op, here) = self.op(node);
        (op.node(), here)
    }

    /// For the calls that match on clips and blends. Most running nodes are one of the two, and a
    /// direct call to them can be inlined.
    #[inline(always)]
    pub(crate) fn op(&self, node: PoseIx) -> (&PoseOp, Here) {
        let def = &self.program.poses[node.at()];
        (&def.op, Here { node, key: def.key, cell: self.layout.cell_of[node.at()] as usize })
    }
}

impl<'a> View<'a> {
    pub fn clock(self, node: PoseIx) -> Clock<'a> {
        let (node, here) = self.graph.here(node);
        node.clock(self, here)
    }

    pub fn clock_of(self, node: Option<PoseIx>) -> Clock<'a> {
        node.map_or(Clock::STILL, |node| self.clock(node))
    }

    #[inline]
    pub fn has_pose(self, node: PoseIx) -> bool {
        match self.graph.outlook(node).presence {
            Presence::Never => false,
            Presence::Always => true,
            Presence::IfFilled => self.graph.here(node).0.is_filled(self),
        }
    }

    /// The inputs that a node is running now.
    pub fn running(self, node: PoseIx) -> impl Iterator<Item = PoseIx> + 'a {
        let (node, here) = self.graph.here(node);
        (0..node.branches(self, here)).filter_map(move |branch| node.branch(self, here, branch))
    }
}

impl Run<'_> {
    pub fn view(&self) -> View<'_> {
        View { graph: self.graph, character: self.character }
    }

    pub fn start(&mut self, node: PoseIx) {
        let (node, here) = self.graph.here(node);
        node.start(self, here);
    }

    pub fn seek(&mut self, node: PoseIx, sync: f64) {
        let (node, here) = self.graph.here(node);
        node.seek(self, here, sync);
    }

    /// Brings the weights and rates under a node up to date, so that its clock tells the right lengths.
    pub fn refresh(&mut self, node: PoseIx) {
        let (op, here) = self.graph.here(node);
        op.refresh(self, here);
        self.each_running(node, Self::refresh);
    }

    /// Refreshes a node and reads its clock, in one pass over a tree of blends and clips.
    #[inline(always)]
    pub fn refreshed_beat(&mut self, node: PoseIx, interval: u32) -> Beat {
        match self.graph.op(node) {
            (PoseOp::Clip(clip), _) => clip.beat(self.graph, interval),
            (PoseOp::Blend(blend), here) if blend.synced => blend.refreshed_beat(self, here, interval),
            _ => {
                self.refresh(node);
                self.view().clock(node).beat(interval)
            }
        }
    }

    #[inline]
    pub fn advance(&mut self, node: PoseIx, step: Step) -> Moved {
        let (node, here) = self.graph.here(node);
        node.advance(self, here, step)
    }

    /// Tells the machines under a node that a state around them is being left.
    pub fn leave(&mut self, node: PoseIx) {
        let (op, here) = self.graph.here(node);
        if op.leave(self, here) {
            self.each_running(node, Self::leave);
        }
    }

    #[inline(always)]
    pub fn record(&mut self, node: PoseIx) -> Shown {
        match self.graph.op(node) {
            (PoseOp::Clip(clip), here) => clip.record(self, here),
            (op, here) => op.node().record(self, here),
        }
    }

    pub fn each_running(&mut self, node: PoseIx, mut visit: impl FnMut(&mut Self, PoseIx)) {
        let (node, here) = self.graph.here(node);
        for branch in 0..node.branches(self.view(), here) {
            if let Some(input) = node.branch(self.view(), here, branch) {
                visit(self, input);
            }
        }
    }

    /// Records the blend of two results; with all the weight on one, no task is needed.
    #[inline(always)]
    pub fn blend(&mut self, a: Shown, b: Shown, weight: f32) -> Shown {
        Share::mix(a, b, weight, |a, b, weight| self.frame.tasks.blend(a, b, weight))
    }

    /// Identifies one run of one event of a node or a state. The name counts too, since another dataset
    /// or an edit can put a different event at the same index.
    pub fn source(&self, key: Id, run: u32, index: usize, name: Id) -> Id {
        key.mixed(self.path.0).mixed(run.into()).mixed(index as u64).mixed(name.0)
    }

    /// The random stream of a node that has one.
    pub fn stream(&mut self, here: Here) -> &mut Stream {
        &mut self.character.streams[self.graph.layout.streams.partition_point(|&node| node < here.node)]
    }

    /// Runs `action` on the root of the graph in a graph slot, if there is one.
    pub fn with_guest<T>(&mut self, slot: u32, action: impl FnOnce(&mut Run<'_>, PoseIx) -> T) -> Option<T> {
        let guest = self.character.guests[slot as usize].as_deref_mut()?;
        let root = guest.graph.program.root?;
        let path = self.path.child(slot);
        Some(action(
            &mut Run { graph: &guest.graph, character: &mut guest.character, frame: self.frame, path },
            root,
        ))
    }

    /// Starts the whole graph, unless it is running.
    pub fn start_once(&mut self, root: PoseIx) {
        if !std::mem::replace(&mut self.character.started, true) {
            self.start(root);
        }
    }
}
