//! Plays a graph that the game has plugged in.

use serde::{Deserialize, Serialize};

use super::Node;
use crate::Graph;
use crate::clock::Clock;
use crate::program::PoseIx;
use crate::program::layout::{Outlook, Presence, Room};
use crate::program::validate::Limits;
use crate::run::{Here, Moved, Run, Shown, Step, View};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GraphSlotDef {
    pub slot: u32,
}

impl GraphSlotDef {
    pub(crate) fn guest<'a>(&self, view: View<'a>) -> Option<(View<'a>, PoseIx)> {
        let guest = view.character.guests[self.slot as usize].as_deref()?;
        Some((guest.view(), guest.graph.program.root?))
    }

    /// A graph plugged in while this node runs starts when it is first needed.
    fn started<T>(&self, run: &mut Run<'_>, action: impl FnOnce(&mut Run<'_>, PoseIx) -> T) -> Option<T> {
        run.with_guest(self.slot, |guest, root| {
            guest.start_once(root);
            action(guest, root)
        })
    }
}

impl Node for GraphSlotDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        (self.slot as usize) < limits.0.graph_slots.len()
    }

    fn outlook(&self, _: &Graph, _: Here) -> Outlook {
        Outlook::leaf(Presence::IfFilled, Room::default())
    }

    fn is_filled(&self, view: View<'_>) -> bool {
        self.guest(view).is_some_and(|(guest, root)| guest.has_pose(root))
    }

    fn clock<'a>(&self, view: View<'a>, _: Here) -> Clock<'a> {
        self.guest(view).map_or(Clock::STILL, |(guest, root)| guest.clock(root))
    }

    fn start(&self, run: &mut Run<'_>, _: Here) {
        run.with_guest(self.slot, |guest, root| {
            guest.character.started = false;
            guest.reset_values(crate::values::defs::Owner::Graph);
            guest.start_once(root);
        });
    }

    fn seek(&self, run: &mut Run<'_>, _: Here, sync: f64) {
        self.started(run, |guest, root| guest.seek(root, sync));
    }

    fn refresh(&self, run: &mut Run<'_>, _: Here) {
        self.started(run, |guest, root| guest.refresh(root));
    }

    fn advance(&self, run: &mut Run<'_>, _: Here, step: Step) -> Moved {
        self.started(run, |guest, root| guest.advance(root, step))?
    }

    fn leave(&self, run: &mut Run<'_>, _: Here) -> bool {
        self.started(run, |guest, root| guest.leave(root));
        false
    }

    fn record(&self, run: &mut Run<'_>, _: Here) -> Shown {
        self.started(run, |guest, root| guest.record(root))?
    }
}
