//! A character's float curves.

use limber_format::Id;

use crate::graph::Instance;
use crate::tasks::{CurveValues, sorted_entries};

impl Instance {
    /// A curve's value after the last update, blended as the pose is: `hero.curve(Id::new("blink"))`.
    ///
    /// It is 0 while no clip that plays has the curve. It needs no [`pose`](Self::pose), and does not allocate.
    pub fn curve(&self, id: Id) -> f32 {
        self.character.curves.value(id)
    }

    /// Every curve of this graph and of those plugged into it, with its value. [`name_of`](Self::name_of) gives
    /// the names. The order is arbitrary, and stays the same until the graph or its guests change.
    pub fn curves(&self) -> impl ExactSizeIterator<Item = (Id, f32)> {
        self.character.curves.iter()
    }

    /// Starts a reload with the old instance's curves too, since its guests have yet to move here.
    pub(super) fn take_curves(&mut self, old: &Self) {
        let old = &old.character.curves;
        let entries = sorted_entries(self.graph.plan.curves.iter().chain(old.entries()).copied());
        self.character.curves = CurveValues::starting_from(old, entries, self.graph.plan.frozen_poses);
    }

    /// Call when the graph or its guests have changed.
    pub(super) fn fit_curves(&mut self) {
        let tasks = self.frame.tasks.all.capacity();
        let of_guests = self.character.guests().flat_map(|guest| guest.character.curves.entries());
        let entries = sorted_entries(self.graph.plan.curves.iter().chain(of_guests).copied());
        self.frame.curves.reserve(entries.len(), tasks, self.graph.skeleton().len());
        self.character.curves.change_to(entries, self.graph.plan.frozen_poses);
    }
}
