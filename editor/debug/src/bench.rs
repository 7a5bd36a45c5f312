//! A graph with all that playing it without a game takes.

use std::sync::Arc;

use limber_document::{Build, Key};
use limber_project::Project;
use limber_runtime::Graph;

use crate::Simulation;

/// What the tests and the exploring of one graph run on.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    /// The graph.
    pub project: &'a Project,
    /// Its build.
    pub build: &'a Build,
    /// Makes a physics world for one character.
    pub physics: &'a dyn Fn() -> Simulation,
}

impl Bench<'_> {
    pub(crate) fn dataset(&self, dataset: &Key) -> Result<Arc<Graph>, String> {
        self.build
            .loaded(dataset)
            .ok_or_else(|| "the graph does not compile. `limber check` lists its errors.".into())
    }
}
