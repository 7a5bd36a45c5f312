//! The pass that works out a character's curves, over tasks that are recorded for it and then dropped.

use super::{Character, Run, Shown, View};

impl Run<'_> {
    /// Works out the character's curves from the nodes' present state.
    #[inline(never)]
    pub fn update_curves(&mut self) {
        let root = self.graph.plan.root.filter(|_| self.character.started);
        self.blend_curves(|run| run.record(root?));
        self.frame.curves.take_values(&mut self.character.curves);
        share_with_guests(self.character);
    }

    /// Keeps the curves of what `record` shows with a frozen pose. Of its result, the task is no longer there.
    #[inline(never)]
    pub fn freeze_curves(&mut self, pose: u32, record: impl FnOnce(&mut Self) -> Shown) -> Shown {
        let shown = self.blend_curves(record);
        self.frame.curves.take_frozen(&mut self.character.curves, pose);
        shown
    }

    /// Leaves the result on the stack of curves, and the tasks as they were.
    fn blend_curves(&mut self, record: impl FnOnce(&mut Self) -> Shown) -> Shown {
        let before = self.frame.tasks.mark();
        self.frame.curves.is_recording = true;
        let shown = record(self);
        self.frame.curves.is_recording = false;

        let view = View { graph: self.graph, character: self.character };
        let (tasks, depth) = (&mut self.frame.tasks, self.path.slots().count());
        if let Some(root) = shown.and_then(|shown| shown.of) {
            tasks.schedule(root);
        }
        for &task in &tasks.order[before.order..] {
            let task = &tasks.all[task as usize];
            let owner = if task.path == self.path {
                Some(view)
            } else {
                view.guest_along(task.path.slots().skip(depth))
            };
            let owner = owner.map(|owner| (&owner.graph.assets, &owner.character.curves));
            self.frame.curves.run(task, &view.character.curves, owner, &mut tasks.masks);
        }
        tasks.truncate(before);
        shown
    }
}

/// A guest's nodes read the whole character's curves, as they read its joints.
fn share_with_guests(Character { curves, guests, .. }: &mut Character) {
    for guest in guests.iter_mut().flatten() {
        guest.character.curves.copy_values(curves);
        share_with_guests(&mut guest.character);
    }
}
