//! A list that is sized once and refilled every frame.

use std::ops::{Deref, DerefMut};

/// The most that a list is given ahead of its use. The bounds of deep graphs that are plugged into each other multiply,
/// to far more than an update uses and than 32 bits can address.
const MOST_BYTES: usize = 16 << 20;

/// A `Vec` whose clones keep its capacity, so that a cloned instance does not allocate either.
#[derive(Debug)]
pub(crate) struct Reserved<T>(Vec<T>);

impl<T> Reserved<T> {
    /// Makes it hold this many items without allocating, up to [`MOST_BYTES`].
    pub fn reserve_total(&mut self, total: usize) {
        let total = total.min(MOST_BYTES / size_of::<T>());
        self.0.reserve_exact(total.saturating_sub(self.0.len()));
    }

    /// Makes it hold this many items after up to as many of those that it has.
    pub fn reserve_again(&mut self, items: usize) {
        self.reserve_total(self.0.len().min(items).saturating_add(items));
    }
}

impl<T> Default for Reserved<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Clone for Reserved<T> {
    fn clone(&self) -> Self {
        let mut items = Vec::with_capacity(self.0.capacity());
        items.extend_from_slice(&self.0);
        Self(items)
    }
}

impl<T> Deref for Reserved<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Reserved<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
