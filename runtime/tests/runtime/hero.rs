//! The `hero` sample, compiled.

use std::path::Path;
use std::sync::Arc;

use limber_document::{Key, Project};
use limber_runtime::Graph;

pub fn graph() -> Arc<Graph> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/hero/hero.graph.ron");
    let bytes = Project::open(&path).unwrap().build().export(&Key::default_dataset()).unwrap();
    Arc::new(Graph::from_bytes(&bytes).unwrap())
}
