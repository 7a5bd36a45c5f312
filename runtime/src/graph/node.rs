//! What a kind of pose node implements.

use std::any::Any;
use std::fmt;

use limber_format::program::PoseIx;
use limber_format::snapshot::StateOwner;

use super::clock::{Beat, Clock};
use super::{Run, View};
use crate::clip::RootMotion;
use crate::clip::sync::SyncRange;
use crate::state::Block;
use crate::tasks::TaskIx;

/// A pose node as it runs. The defaults suit a node that passes its one [`input`](Self::input) through.
pub(crate) trait Node: Any + Send + Sync {
    /// The pose input of a node that has just one.
    fn input(&self) -> Option<PoseIx> {
        None
    }

    /// Starts afresh, at the beginning. A value can read the node's clock, so the node clears what is left
    /// of an earlier run before it reads any.
    fn start(&self, run: &mut Run<'_>) {
        if let Some(input) = self.input() {
            run.start(input);
        }
    }

    /// Moves on in time, reporting events and returning root motion.
    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved;

    /// Records the tasks for the pose as it stands.
    fn record(&self, run: &mut Run<'_>) -> Shown {
        run.record(self.branch(run.view(), 0)?)
    }

    /// Whether it has a pose now, for a node where that depends on the game's slots.
    fn is_filled(&self, view: View<'_>) -> bool {
        self.input().is_some_and(|input| view.has_pose(input))
    }

    /// How many inputs may be running; see `branch`.
    fn branches(&self, _view: View<'_>) -> usize {
        1
    }

    /// A running input.
    fn branch(&self, _view: View<'_>, _index: usize) -> Option<PoseIx> {
        self.input()
    }

    /// The blend weight of a running input, for the editor.
    fn branch_weight(&self, _view: View<'_>, _index: usize) -> f32 {
        1.0
    }

    /// The running input that counts most.
    fn leading_branch(&self, view: View<'_>) -> Option<PoseIx> {
        self.branch(view, 0)
    }

    fn clock<'a>(&'a self, view: View<'a>) -> Clock<'a> {
        view.clock_of(self.branch(view, 0))
    }

    /// Jumps to a sync time, with no events or root motion.
    fn seek(&self, run: &mut Run<'_>, sync: f64) {
        if let Some(input) = self.branch(run.view(), 0) {
            run.seek(input, sync);
        }
    }

    /// Reads the values that the node's clock depends on. Calling it twice changes nothing more.
    fn refresh(&self, _run: &mut Run<'_>) {}

    /// Refreshes this node, whose index is `own`, with all under it, and reads its clock. A node that can do both
    /// in one pass does so here, and then need not refresh itself again in `advance_refreshed`.
    fn refreshed_beat(&self, run: &mut Run<'_>, own: PoseIx, interval: u32) -> Beat {
        run.refresh(own);
        self.clock(run.view()).beat(interval)
    }

    /// Advances after `refreshed_beat`, with `weight` in place of the step's.
    fn advance_refreshed(&self, run: &mut Run<'_>, step: &Step, weight: f32) -> Moved {
        self.advance(run, Step { weight, ..*step })
    }

    /// A state around the node is being left. Returns whether its running inputs are still to be told.
    fn leave(&self, _run: &mut Run<'_>) -> bool {
        true
    }

    /// Whether playing could have left the node's state as a snapshot has it. Check whatever is used as an index
    /// or as the end of a loop.
    fn is_sound(&self, _block: &Block) -> bool {
        true
    }

    /// After a reload has started this node: takes over from the node of the same key and type.
    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        previous.carry_state(run);
    }

    /// The character has changed from another dataset, in which this node was `before`.
    fn change_dataset(&self, _block: &mut Block, _before: &dyn Node) {}
}

/// The node that a reloaded one takes over from.
#[derive(Clone, Copy)]
pub(crate) struct Previous<'a> {
    /// The character before the reload.
    pub view: View<'a>,
    pub node: PoseIx,
    /// The node that takes over.
    pub successor: PoseIx,
}

impl<'a> Previous<'a> {
    /// The node, which has the type of its successor.
    pub fn node<T: Node>(self) -> Option<&'a T> {
        self.view.graph.plan.node_as(self.node)
    }

    /// Copies each part of its state that has kept its size.
    pub fn carry_state(self, run: &mut Run<'_>) {
        let ours = run.graph.plan.layout.parts_of(StateOwner::PoseNode, self.successor.0);
        let theirs = self.view.graph.plan.layout.parts_of(StateOwner::PoseNode, self.node.0);
        for (ours, theirs) in ours.zip(theirs) {
            ours.take_over(&mut run.character.block, theirs, &self.view.character.block);
        }
    }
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

/// A node's own `Debug` would be linked into every game through its table of methods.
impl fmt::Debug for dyn Node {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Node")
    }
}
