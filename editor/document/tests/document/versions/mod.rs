//! Files as each version of the formats wrote them. They must never be regenerated.

use std::path::{Path, PathBuf};

use limber_document::Project;
use limber_runtime::Graph;

use crate::support::{Player, assert_all_near, key};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/document/versions").join(name)
}

fn assert_plays(graph: Graph) {
    let mut it = Player::new(graph.into());
    assert_eq!(it.float("effort", 1.0).step(0.5).heard(), "leaning+ step");
    // The base is at 0.75 and the layer at 4. It is half way in, and its mask gives the joint half.
    assert_all_near([it.step(0.25).x(), it.ahead()], &[0.75 * 0.75 + 4.0 * 0.25, 0.5]);
    assert_eq!(it.states(), ["On"]);
}

#[test]
fn a_graph_and_markup_of_version_1_open_and_play() {
    let build = Project::open(&fixture("1/stick.graph.ron")).unwrap().build();
    assert_eq!(build.problems, []);
    assert_plays(Graph::from_bytes(&build.export(&key("default")).unwrap()).unwrap());
}

#[test]
fn an_export_of_version_1_loads_and_plays() {
    assert_plays(Graph::open(fixture("1/stick.limber")).unwrap());
}
