//! A build's exports as the runtime has loaded them. Each holds its own clips, so only a few are kept.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use limber_runtime::Graph;

use crate::Key;

/// Enough for the datasets that a preview or a test goes to and fro between.
const KEPT: usize = 4;

#[derive(Debug, Default)]
pub(super) struct LoadedGraphs(Mutex<Cache>);

#[derive(Debug, Default)]
struct Cache {
    /// A graph that someone still holds is given out again.
    by_dataset: BTreeMap<Key, Weak<Graph>>,
    /// The most recently asked for is first.
    recent: VecDeque<Arc<Graph>>,
}

impl LoadedGraphs {
    /// The cache is not locked while loading, so that one thread's large graph does not hold up another thread.
    pub fn get_or_load(&self, dataset: &Key, load: impl FnOnce() -> Option<Graph>) -> Option<Arc<Graph>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().by_dataset.get(dataset).and_then(Weak::upgrade);
        let graph = known.or_else(|| load().map(Arc::new))?;

        let mut cache = lock();
        cache.by_dataset.insert(dataset.clone(), Arc::downgrade(&graph));
        cache.recent.retain(|other| !Arc::ptr_eq(other, &graph));
        cache.recent.push_front(graph.clone());
        cache.recent.truncate(KEPT);
        Some(graph)
    }
}
