//! Files as each version of the formats wrote them. They must never be regenerated.

mod breadth;
mod walker;

use std::path::{Path, PathBuf};

use limber_debug::test::{Bench, GraphTest};
use limber_debug::{Recording, Replay};
use limber_document::kinds::FindingKind;
use limber_project::Project;
use limber_runtime::Graph;
use limber_testing::{Player, assert_all_near, key};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/document/versions").join(name)
}

fn play_export(name: &str) -> Player {
    Player::new(Graph::open(fixture(name)).unwrap().into())
}

fn assert_plays(graph: Graph) {
    let mut it = Player::new(graph.into());
    assert_eq!(it.float("effort", 1.0).step(0.5).heard(), "leaning+ step");
    assert_last_step(it.step(0.25));
}

#[track_caller]
fn assert_last_step(it: &mut Player) {
    // The base is at 0.75 and the layer at 4. It is half way in, and its mask gives the joint half.
    assert_all_near([it.x(), it.ahead()], &[0.75 * 0.75 + 4.0 * 0.25, 0.5]);
    assert_eq!(it.states(), ["On"]);
}

#[test]
fn a_graph_and_markup_of_version_1_open_and_play() {
    let build = Project::open(&fixture("1/stick.graph.ron")).unwrap().build();
    assert_eq!(build.problems, []);
    assert_plays(Graph::from_bytes(&build.export(&key("default")).unwrap()).unwrap());
}

#[test]
fn a_graph_of_version_1_with_a_subgraph_opens_and_plays() {
    let build = Project::open(&fixture("1/outer.graph.ron")).unwrap().build();
    assert_eq!(build.problems, []);
    assert_plays(Graph::from_bytes(&build.export(&key("default")).unwrap()).unwrap());
}

#[test]
fn an_export_of_version_1_loads_and_plays() {
    assert_plays(Graph::open(fixture("1/stick.limber")).unwrap());
}

/// Its paths are relative to the package's folder, in which tests run.
#[test]
fn a_recovery_file_of_version_1_opens_and_plays() {
    let project = Project::recover(&fixture("1/stick.recovery.ron")).unwrap();
    assert!(project.history().is_modified() && project.path().unwrap().is_file());
    assert_eq!(project.document().name(&key("sway")), Some("unsaved"));
    let graph = Graph::from_bytes(&project.build().export(&key("default")).unwrap()).unwrap();
    assert_eq!(Player::new(graph.into()).step(0.5).heard(), "unsaved");
}

#[test]
fn a_snapshot_of_version_1_restores_and_plays_on() {
    let mut it = play_export("1/stick.limber");
    it.restore(&std::fs::read(fixture("1/stick.snapshot")).unwrap()).unwrap();
    assert_eq!(it.heard(), "leaning+ step");
    assert_last_step(it.step(0.25));
}

#[test]
fn a_recording_of_version_1_opens_and_plays() {
    let (recording, warning) = Recording::open(&fixture("1/stick.limrec")).unwrap();
    assert_eq!((recording.frames(), warning), (0..2, None));
    let instance = Replay::of(&recording, Vec::new()).seek(&recording, 1, &[]).unwrap().0.instance;
    let graph = instance.graph().clone();
    assert_last_step(&mut Player { instance, ..Player::new(graph) });
}

#[test]
fn a_graph_test_of_version_1_opens_and_passes() {
    let (test, project) = (
        GraphTest::open(&fixture("1/stick.test.ron")).unwrap(),
        Project::open(&fixture("1/stick.graph.ron")).unwrap(),
    );
    let bench = Bench { project: &project, build: &project.build(), physics: &|| Box::new(|_, _, _, _| {}) };
    assert_eq!(bench.run(&test, &fixture("1")).failures, []);
}

#[test]
fn a_graph_of_version_1_is_written_as_version_2_only_once_it_is_edited() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["stick.gltf", "stick.graph.ron", "stick.clips.ron"] {
        std::fs::copy(fixture("1").join(name), folder.path().join(name)).unwrap();
    }
    let path = folder.path().join("stick.graph.ron");
    let read = || std::fs::read_to_string(&path).unwrap();
    let (mut project, before) = (Project::open(&path).unwrap(), read());
    project.save(&path).unwrap();
    assert_eq!(read(), before);
    project.edit("Accept", None, |edit| edit.accept(FindingKind::Pop, &key("base"))).unwrap();
    project.save(&path).unwrap();
    assert!(read().starts_with("(\n    version: 2,\n"));
}
