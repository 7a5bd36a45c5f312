//! Tracks that are worked out when they are first needed, so that a model can have hundreds of converted
//! clips of which a graph uses a few.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use crate::Track;

type Recipe = Box<dyn FnOnce() -> Vec<Track> + Send>;

/// Clones share the tracks, and the work.
#[derive(Clone)]
pub(crate) struct DeferredTracks(Arc<LazyLock<Vec<Track>, Recipe>>);

impl DeferredTracks {
    pub fn ready(tracks: Vec<Track>) -> Self {
        let ready = Self::new(|| tracks);
        LazyLock::force(&ready.0);
        ready
    }

    pub fn new(recipe: impl FnOnce() -> Vec<Track> + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(recipe))))
    }

    pub fn is_ready(&self) -> bool {
        LazyLock::get(&self.0).is_some()
    }

    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for DeferredTracks {
    type Target = [Track];

    fn deref(&self) -> &[Track] {
        &self.0
    }
}

impl PartialEq for DeferredTracks {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for DeferredTracks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
