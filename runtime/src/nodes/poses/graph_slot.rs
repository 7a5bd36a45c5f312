//! Plays a graph that the game has plugged in.

use limber_format::program::{GraphSlotDef, Owner, PoseIx};

use crate::graph::clock::Clock;
use crate::graph::{Bounds, Budget, Lowering, Moved, Node, Presence, Run, Shown, Step, View};

#[derive(Debug)]
pub(crate) struct GraphSlot {
    slot: u32,
}

impl GraphSlot {
    pub fn lower(def: &GraphSlotDef, lowering: &mut Lowering<'_>) -> Self {
        lowering.bounds = Bounds::leaf(Presence::IfFilled, Budget::default());
        Self { slot: def.slot }
    }

    pub fn guest<'a>(&self, view: View<'a>) -> Option<(View<'a>, PoseIx)> {
        let guest = view.character.guests[self.slot as usize].as_deref()?;
        Some((guest.view(), guest.graph.plan.root?))
    }

    /// A graph plugged in while this node runs starts when it is first needed.
    fn started<T>(&self, run: &mut Run<'_>, action: impl FnOnce(&mut Run<'_>, PoseIx) -> T) -> Option<T> {
        run.with_guest(self.slot, |guest, root| {
            guest.start_once(root);
            action(guest, root)
        })
    }
}

impl Node for GraphSlot {
    fn is_filled(&self, view: View<'_>) -> bool {
        self.guest(view).is_some_and(|(guest, root)| guest.has_pose(root))
    }

    fn clock<'a>(&'a self, view: View<'a>) -> Clock<'a> {
        self.guest(view).map_or(Clock::STILL, |(guest, root)| guest.clock(root))
    }

    fn start(&self, run: &mut Run<'_>) {
        run.with_guest(self.slot, |guest, root| {
            guest.character.started = false;
            guest.reset_values(Owner::Graph);
            guest.start_once(root);
        });
    }

    fn seek(&self, run: &mut Run<'_>, sync: f64) {
        self.started(run, |guest, root| guest.seek(root, sync));
    }

    fn refresh(&self, run: &mut Run<'_>) {
        self.started(run, |guest, root| guest.refresh(root));
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        self.started(run, |guest, root| guest.advance(root, step))?
    }

    fn leave(&self, run: &mut Run<'_>) -> bool {
        self.started(run, |guest, root| guest.leave(root));
        false
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        self.started(run, |guest, root| guest.record(root))?
    }
}
