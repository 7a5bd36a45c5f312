//! Crowds on [rayon](https://docs.rs/rayon)'s threads. It needs the `rayon` feature.
//!
//! Characters share nothing that changes, so the results are those of a plain loop, bit for bit. A
//! game with a job system of its own needs none of this: an [`Instance`] is `Send`.
//!
//! ```no_run
//! # use std::sync::Arc;
//! # use limber_runtime::{Detail, Graph, Instance, glam::Mat4};
//! use limber_runtime::parallel::{self, ScratchPool};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let graph = Arc::new(Graph::open("hero.limber")?);
//! let mut crowd: Vec<_> = (0..1000).map(|seed| Instance::with_seed(graph.clone(), seed)).collect();
//! let mut matrices = vec![vec![Mat4::IDENTITY; graph.skeleton().len()]; crowd.len()];
//! let pool = ScratchPool::new(graph.skeleton());
//!
//! parallel::update(&mut crowd, 1.0 / 60.0)?;
//! parallel::for_each(&mut crowd, &mut matrices, &pool, |character, matrices, scratch| {
//!     if let Some(pose) = character.pose(scratch, Detail::Full) {
//!         pose.model_matrices(graph.skeleton(), matrices);
//!     }
//! });
//! # Ok(())
//! # }
//! ```

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::{InputError, Instance, Scratch, Skeleton};

/// Characters in one job: enough to outweigh handing it out, and few enough to share the work evenly.
const BATCH: usize = 32;

/// Calls [`Instance::update`] on each instance, on the threads of the current rayon pool.
///
/// # Errors
/// If `dt` is negative or not finite. No instance has then changed.
pub fn update(instances: &mut [Instance], dt: f32) -> Result<(), InputError> {
    let batches = instances.par_chunks_mut(BATCH).with_max_len(1);
    batches.try_for_each(|batch| Instance::update_all(batch, dt))
}

/// Calls `work` on each instance, with the item of `data` at the same index and a [`Scratch`] to pose
/// it in. The calls run on the threads of the current rayon pool, in no fixed order.
///
/// # Panics
/// If the two slices differ in length, or `work` panics.
pub fn for_each<T: Send>(
    instances: &mut [Instance],
    data: &mut [T],
    pool: &ScratchPool,
    work: impl Fn(&mut Instance, &mut T, &mut Scratch) + Sync,
) {
    assert_eq!(instances.len(), data.len(), "each instance needs one item of data");
    let batches = instances.par_chunks_mut(BATCH).zip(data.par_chunks_mut(BATCH)).with_max_len(1);
    batches.for_each(|(instances, data)| {
        let mut scratch = pool.take();
        instances.iter_mut().zip(data).for_each(|(instance, item)| work(instance, item, &mut scratch));
        pool.idle().push(scratch);
    });
}

/// The [`Scratch`]es that [`for_each`] lends to its threads. Keep it from frame to frame.
#[derive(Debug)]
pub struct ScratchPool {
    idle: Mutex<Vec<Scratch>>,
    skeleton: Skeleton,
}

impl ScratchPool {
    /// One scratch for each thread of the current rayon pool. If more are ever needed at once, it grows.
    pub fn new(skeleton: &Skeleton) -> Self {
        let idle = (0..rayon::current_num_threads()).map(|_| Scratch::new(skeleton)).collect();
        Self { idle: Mutex::new(idle), skeleton: skeleton.clone() }
    }

    fn take(&self) -> Scratch {
        let idle = self.idle().pop();
        idle.unwrap_or_else(|| Scratch::new(&self.skeleton))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Scratch>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
