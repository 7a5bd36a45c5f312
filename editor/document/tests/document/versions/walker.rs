//! The fixtures in `2/`: a small biped whose files use what version 2 of each format adds.
//!
//! Its model, markup, graph and test are typed. It walks at 1 m/s, with its hips at a height of 0.85 m.
//! `limber merge` made `conflict.graph.ron` from two edits of the stick's graph, and [`write_the_fixtures`] made the
//! rest. `walker.pins` is what [`play`] gave with the export.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::Path;

use glam::Vec3;
use limber_debug::test::{Bench, GraphTest};
use limber_debug::{Recording, Replay};
use limber_document::far::FarJoints;
use limber_document::kinds::{Conflict, FindingKind, Slot};
use limber_document::{Document, Scope};
use limber_project::Project;
use limber_runtime::{Detail, Graph, Id, Recorder, Value};
use limber_teams::MarkupFile;
use limber_testing::{Player, assert_all_near, key};

use super::breadth::all_defaults;
use super::{fixture, play_export};

const FRAMES: usize = 150;
const DT: f32 = 1.0 / 30.0;
/// Before these frames: in a shot and a selector's switch, in an inertial blend, and among motion matching's takes.
const SNAPSHOTS: [usize; 3] = [44, 73, 105];
/// The pins have five decimals.
const TOLERANCE: f32 = 1e-4;

fn project() -> Project {
    Project::open(&fixture("2/walker.graph.ron")).unwrap()
}

fn player(project: &Project) -> Player {
    let build = project.build();
    assert_eq!(build.problems, []);
    Player::new(Graph::from_bytes(&build.export(&key("default")).unwrap()).unwrap().into())
}

/// A change to these inputs is a change to what the fixtures mean.
fn give_inputs(it: &mut Player, frame: usize) {
    match frame {
        0 => it.float("speed", 0.5),
        20 => it.float("speed", 1.0),
        40 => it.float("speed", 1.5).put("act", Value::Id(Id::new("nod"))),
        70 => it.on("roam").put("velocity", Value::Vector(Vec3::Z)),
        90 => it.put("style", Value::Id(Id::new("brisk"))),
        100 => it.put("velocity", Value::Vector(Vec3::new(0.8, 0.0, 0.6))),
        130 => it.off("roam"),
        _ => it,
    };
}

/// A frame's line of the pins: its states and events, and then its root motion and three joints' places.
fn results(it: &mut Player, frame: usize) -> String {
    let (graph, motion) = (it.graph().clone(), it.root_motion());
    let words = format!("{frame} {} {}", it.states().join(" "), it.heard());
    let detail = if frame < 140 { Detail::Full } else { Detail::FewerJoints };
    let (skeleton, pose) = (graph.skeleton(), it.instance.pose(&mut it.scratch, detail).unwrap());
    let tip =
        |name| pose.model_transform(skeleton, skeleton.find(name).unwrap()).transform_point3(Vec3::Z * 0.1);
    let places = ["Hair", "LeftToe", "RightToe"].into_iter().flat_map(|name| tip(name).to_array());
    let numbers = motion.translation().extend(motion.yaw()).to_array().into_iter().chain(places);
    format!("{} |{}", words.trim_end(), numbers.map(|number| format!(" {number:.5}")).collect::<String>())
}

fn play(it: &mut Player, frames: Range<usize>, mut before_update: impl FnMut(&Player)) -> Vec<String> {
    let play_frame = |frame| {
        give_inputs(it, frame);
        before_update(it);
        it.update(DT).unwrap();
        let world = it.world_transform() * it.root_motion().to_affine();
        it.set_world_transform(world).unwrap();
        results(it, frame)
    };
    frames.map(play_frame).collect()
}

#[track_caller]
fn assert_as_pinned(found: &[String], frames: Range<usize>) {
    let pins = fs::read_to_string(fixture("2/walker.pins")).unwrap();
    let parse = |line: &str| {
        let (words, numbers) = line.split_once(" | ").unwrap();
        (words.to_owned(), numbers.split(' ').map(|it| it.parse().unwrap()).collect::<Vec<f32>>())
    };
    let pins: Vec<&str> = pins.lines().collect();
    assert_eq!(found.len(), frames.len());
    for (found, pinned) in found.iter().zip(&pins[frames]) {
        let ((words, numbers), (pinned_words, pinned_numbers)) = (parse(found), parse(pinned));
        let is_near = numbers.iter().zip(pinned_numbers).all(|(a, b)| (a - b).abs() <= TOLERANCE);
        assert!(words == pinned_words && is_near, "\n found {found}\npinned {pinned}");
    }
}

#[test]
fn a_graph_and_markup_of_version_2_open_and_play() {
    let project = project();
    let (document, mut it) = (project.document(), player(&project));
    assert_eq!(document.to_text(), fs::read_to_string(fixture("2/walker.graph.ron")).unwrap());
    let markup = fixture("2/walker.clips.ron");
    assert_eq!(MarkupFile::open(&markup).unwrap().to_text(), fs::read_to_string(markup).unwrap());
    assert!(document.acceptance(FindingKind::Slide, &key("matching")).is_some());
    let model = project.assets().unwrap().model();
    let far = model.skeleton.names().iter().zip(FarJoints::new(document, model).animated());
    assert_eq!(far.filter(|it| !it.1).map(|it| it.0.as_str()).collect::<Vec<_>>(), ["LeftToe", "RightToe"]);

    // The blend space plays the walk as it is, and the stride warp lengthens it to 1.25 m/s.
    for (speed, metres) in [(1.0, 0.1), (1.5, 0.125)] {
        it.float("speed", speed).trace(40, 0.1, Player::ahead);
        assert_all_near([it.step(0.1).ahead()], &[metres]);
    }
    assert_eq!(it.put("act", Value::Id(Id::new("nod"))).step(0.0).step(0.15).named("hit").len(), 1);
    assert_eq!(it.on("roam").step(0.1).states(), ["Roam"]);
}

#[test]
fn a_graph_of_version_2_with_a_conflict_reads_whole() {
    let path = fixture("2/conflict.graph.ron");
    let (document, text) = (Document::open(&path).unwrap(), fs::read_to_string(path).unwrap());
    assert_eq!(document.to_text(), text);
    assert_eq!(document.all::<Conflict>(&Scope::Conflicts).count(), 1);
}

#[test]
fn the_defaults_of_version_2_still_hold() {
    let (stored, now) = (fs::read_to_string(fixture("2/defaults.txt")).unwrap(), all_defaults());
    let changed: Vec<&str> = stored.lines().filter(|line| !now.iter().any(|now| now == line)).collect();
    assert_eq!(changed, [""; 0]);
    assert!(stored.contains("MotionMatching.response: 0.7"));
}

#[test]
fn a_graph_test_of_version_2_opens_and_passes() {
    let (test, project) = (GraphTest::open(&fixture("2/walker.test.ron")).unwrap(), project());
    let bench = Bench { project: &project, build: &project.build(), physics: &|| Box::new(|_, _, _, _| {}) };
    assert_eq!(bench.run(&test, &fixture("2")).failures, []);
}

/// Its paths are relative to the package's folder, in which tests run.
#[test]
fn a_recovery_file_of_version_2_opens_and_plays() {
    let project = Project::recover(&fixture("2/walker.recovery.ron")).unwrap();
    assert!(project.history().is_modified() && project.path().unwrap().is_file());
    assert_eq!(project.document().name(&key("take")), Some("unsaved"));
    let heard = player(&project).float("speed", 1.5).trace(3, 0.25, Player::heard);
    assert_eq!(heard.concat(), "unsaved");
}

#[test]
fn an_export_of_version_2_plays_every_new_node_as_pinned() {
    let (mut it, mut ran) = (play_export("2/walker.limber"), BTreeSet::new());
    let note = |it: &Player| {
        ran.extend(it.activity().nodes.into_iter().filter(|(_, node)| node.weight > 0.0).map(|(key, _)| key));
    };
    assert_as_pinned(&play(&mut it, 0..FRAMES, note), 0..FRAMES);
    for node in ["springs", "lock", "floor", "change", "shot", "choice", "space", "stride", "matching"] {
        assert!(ran.contains(&Id::new(node)), "{node}");
    }
    let hat = it.graph().socket("hat").unwrap();
    assert_all_near(hat.offset().translation.to_array(), &[0.0, 0.2, 0.0]);
    assert_all_near([it.graph().import_scale()], &[0.01]);
}

#[test]
fn snapshots_of_version_2_restore_and_play_on_as_pinned() {
    for frame in SNAPSHOTS {
        let mut it = play_export("2/walker.limber");
        it.restore(&fs::read(fixture(&format!("2/walker.{frame}.snapshot"))).unwrap()).unwrap();
        assert_as_pinned(&play(&mut it, frame..FRAMES, |_| {}), frame..FRAMES);
    }
}

#[test]
fn a_recording_of_version_2_replays_as_pinned() {
    let (recording, warning) = Recording::open(&fixture("2/walker.limrec")).unwrap();
    assert_eq!((recording.frames(), warning), (0..FRAMES, None));
    let mut replay = Replay::of(&recording, Vec::new());
    // Where the game moved the character after an update is in the next frame, so the last one is not whole.
    let replayed = (0..FRAMES - 1).map(|frame| {
        let instance = replay.seek(&recording, frame, &[]).unwrap().0.instance;
        let graph = instance.graph().clone();
        results(&mut Player { instance, ..Player::new(graph) }, frame)
    });
    assert_as_pinned(&replayed.collect::<Vec<_>>(), 0..FRAMES - 1);
}

/// Writes the made files beside the typed ones in `LIMBER_FIXTURES`, a path from this package. It replaces none.
#[test]
#[ignore = "a release runs it once"]
fn write_the_fixtures() {
    let Some(folder) = std::env::var_os("LIMBER_FIXTURES") else { return };
    let folder = Path::new(&folder);
    let write = |name: &str, bytes: &[u8]| {
        std::io::Write::write_all(&mut fs::File::create_new(folder.join(name)).unwrap(), bytes).unwrap();
    };
    let mut project = Project::open(&folder.join("walker.graph.ron")).unwrap();
    write("walker.limber", &project.build().export(&key("default")).unwrap());
    write("defaults.txt", (all_defaults().join("\n") + "\n").as_bytes());

    let mut recording = Vec::new();
    let mut recorder = Recorder::new(&mut recording);
    let pins = play(&mut player(&project), 0..FRAMES, |it| recorder.record(it, DT));
    drop(recorder);
    write("walker.limrec", &recording);
    write("walker.pins", (pins.join("\n") + "\n").as_bytes());
    for frame in SNAPSHOTS {
        let mut it = player(&project);
        play(&mut it, 0..frame, |_| {});
        let mut snapshot = vec![0; it.snapshot_size()];
        let length = it.save(&mut snapshot).unwrap();
        write(&format!("walker.{frame}.snapshot"), &snapshot[..length]);
    }

    let mut walk = project.document().whole_markup().of_clip("walk");
    walk.events[0].id = "unsaved".into();
    let edited = project.edit("Edit", None, |edit| {
        edit.set_markup("walk", walk);
        edit.update(&key("take"), |slot: &mut Slot| slot.name = "unsaved".into())
    });
    edited.unwrap();
    // Its paths are made relative, so that it opens in any checkout.
    let recovery = project.unsaved_edits().to_text().replace(concat!(env!("CARGO_MANIFEST_DIR"), "/"), "");
    write("walker.recovery.ron", recovery.as_bytes());
}
