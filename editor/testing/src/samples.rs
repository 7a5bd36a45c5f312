//! The samples, compiled from the checkout.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use limber_project::Project;
use limber_runtime::Graph;

pub fn path_of(folder: &str, graph: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../samples/{folder}/{graph}.graph.ron"))
}

pub fn export(path: &Path, dataset: &str) -> Arc<Graph> {
    let project = Project::open(path).unwrap();
    let bytes = project.build().export(&project.dataset(dataset).unwrap()).unwrap();
    Arc::new(Graph::from_bytes(&bytes).unwrap())
}

pub fn sample(name: &str) -> Arc<Graph> {
    export(&path_of(name, name), "default")
}
