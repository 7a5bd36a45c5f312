//! The `hero` sample, compiled.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use limber_document::Key;
use limber_project::Project;
use limber_runtime::Graph;

pub fn export() -> &'static [u8] {
    static EXPORT: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/hero/hero.graph.ron");
        Project::open(&path).unwrap().build().export(&Key::default_dataset()).unwrap()
    });
    &EXPORT
}

pub fn graph() -> Arc<Graph> {
    Arc::new(Graph::from_bytes(export()).unwrap())
}
