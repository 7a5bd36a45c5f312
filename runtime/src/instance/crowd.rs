//! Updating many characters, whose state is rarely still in the processor's caches.

use limber_pose::prefetch::{CACHE_LINE, prefetch};

use crate::error::InputError;
use crate::graph::Instance;

/// The most that is fetched of a list. A character that uses more has more work to hide the wait behind.
const MOST_BYTES: usize = 12 * CACHE_LINE;

/// The first `count` places of a list, which may lie in its spare capacity.
#[inline(always)]
fn fetch<T>(first: *const T, count: usize) {
    let bytes = (count * size_of::<T>()).min(MOST_BYTES);
    for offset in (0..bytes).step_by(CACHE_LINE).chain(bytes.checked_sub(1)) {
        prefetch(first.cast::<u8>().wrapping_add(offset));
    }
}

impl Instance {
    /// Calls [`update`](Self::update) on each. In a crowd that does not fit in the processor's caches it is quicker than
    /// a plain loop, since it fetches each character's state while the one before is updated.
    ///
    /// # Errors
    /// If `dt` is negative or not finite. No instance has then changed.
    pub fn update_all(instances: &mut [Self], dt: f32) -> Result<(), InputError> {
        for index in 0..instances.len() {
            if let Some(later) = instances.get(index + 2) {
                (0..size_of::<Self>())
                    .step_by(CACHE_LINE)
                    .for_each(|at| prefetch(std::ptr::from_ref(later).cast::<u8>().wrapping_add(at)));
            }
            if let Some(next) = instances.get(index + 1) {
                next.prefetch();
            }
            instances[index].update(dt)?;
        }
        Ok(())
    }

    /// Starts to fetch what the next update will touch, for a loop of the game's own: call it on each character while
    /// it plays the one before. It changes nothing.
    pub fn prefetch(&self) {
        let (character, tasks) = (&self.character, &self.frame.tasks);
        let block = character.block.bytes().as_ptr();
        for &line in &self.graph.plan.layout.busy_lines {
            prefetch(block.wrapping_add(line as usize));
        }
        fetch(character.parameters.as_ptr(), character.parameters.len());
        fetch(character.holding.as_ptr(), character.holding.len());
        fetch(self.frame.events.as_ptr(), self.frame.events.len());
        fetch(tasks.all.as_ptr(), tasks.all.len());
        fetch(tasks.order.as_ptr(), tasks.order.len());
        fetch(tasks.goals.as_ptr(), tasks.goals.len());
    }
}
