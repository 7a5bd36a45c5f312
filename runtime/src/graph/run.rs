//! What nodes are handed during an update, and the calls by which they reach their inputs.

use limber_format::Id;
use limber_format::program::PoseIx;

use super::clock::Clock;
use super::{Character, Frame, Graph, Moved, Presence, Share, Shown, Step};
use crate::tasks::{GuestPath, Op, TaskIx};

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

impl<'a> View<'a> {
    #[inline]
    pub fn clock(self, node: PoseIx) -> Clock<'a> {
        self.graph.plan.node(node).clock(self)
    }

    pub fn clock_of(self, node: Option<PoseIx>) -> Clock<'a> {
        node.map_or(Clock::STILL, |node| self.clock(node))
    }

    #[inline]
    pub fn has_pose(self, node: PoseIx) -> bool {
        match self.graph.plan.presences[node.at()] {
            Presence::Never => false,
            Presence::Always => true,
            Presence::IfFilled => self.graph.plan.node(node).is_filled(self),
        }
    }

    /// The inputs that a node is running now.
    pub fn running(self, node: PoseIx) -> impl Iterator<Item = PoseIx> + 'a {
        let node = self.graph.plan.node(node);
        (0..node.branches(self)).filter_map(move |branch| node.branch(self, branch))
    }

    /// The character that is plugged in along these slots.
    pub fn guest_along(self, mut slots: impl Iterator<Item = usize>) -> Option<Self> {
        slots.try_fold(self, |host, slot| Some(host.character.guests.get(slot)?.as_deref()?.view()))
    }
}

impl Run<'_> {
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { graph: self.graph, character: self.character }
    }

    #[inline]
    pub fn start(&mut self, node: PoseIx) {
        self.graph.plan.node(node).start(self);
    }

    #[inline]
    pub fn seek(&mut self, node: PoseIx, sync: f64) {
        self.graph.plan.node(node).seek(self, sync);
    }

    /// Brings the weights and rates under a node up to date, so that its clock tells the right lengths.
    pub fn refresh(&mut self, node: PoseIx) {
        self.graph.plan.node(node).refresh(self);
        self.each_running(node, Self::refresh);
    }

    #[inline(always)]
    pub fn advance(&mut self, node: PoseIx, step: Step) -> Moved {
        self.graph.plan.node(node).advance(self, step)
    }

    /// Tells the machines under a node that a state around them is being left.
    pub fn leave(&mut self, node: PoseIx) {
        if self.graph.plan.node(node).leave(self) {
            self.each_running(node, Self::leave);
        }
    }

    #[inline(always)]
    pub fn record(&mut self, node: PoseIx) -> Shown {
        self.graph.plan.node(node).record(self)
    }

    pub fn each_running(&mut self, node: PoseIx, mut visit: impl FnMut(&mut Self, PoseIx)) {
        let node = self.graph.plan.node(node);
        for branch in 0..node.branches(self.view()) {
            if let Some(input) = node.branch(self.view(), branch) {
                visit(self, input);
            }
        }
    }

    /// Records a task that has no inputs, as a node's whole pose.
    #[inline(always)]
    pub fn show(&mut self, op: Op) -> Shown {
        Share::full(Some(self.push(op, [])))
    }

    /// Records a task of this graph.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, op: Op, inputs: [TaskIx; N]) -> TaskIx {
        self.frame.tasks.push(self.path, op, inputs)
    }

    /// Records the blend of two results; with all the weight on one, no task is needed.
    #[inline(always)]
    pub fn blend(&mut self, a: Shown, b: Shown, weight: f32) -> Shown {
        Share::mix(a, b, weight, |a, b, weight| self.frame.tasks.blend(a, b, weight))
    }

    /// Identifies one run of one event of a node or a state. The name counts too, since another dataset
    /// or an edit can put a different event at the same index.
    pub fn source(&self, key: Id, run: u32, index: usize, name: Id) -> Id {
        key.mixed(self.path.0).mixed(run.into()).mixed(index as u64).mixed(name.to_bits())
    }

    /// Runs `action` on the root of the graph in a graph slot, if there is one.
    pub fn with_guest<T>(&mut self, slot: u32, action: impl FnOnce(&mut Run<'_>, PoseIx) -> T) -> Option<T> {
        let guest = self.character.guests[slot as usize].as_deref_mut()?;
        let root = guest.graph.plan.root?;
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
