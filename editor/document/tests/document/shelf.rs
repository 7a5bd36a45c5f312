//! Clips that an earlier run has compressed, and stopping a build.

use std::fs;
use std::path::Path;

use limber_document::{Key, compile_datasets};
use limber_project::{Project, samples};

const MARKUP: &str = r#"(version: 2, import: (scale: 1.0),
    files: {"other.glb": (prefix: "o_", retarget: true), "third.glb": (prefix: "t_")},
    made: {"cut": (of: "o_walk"), "lean": (of: "wave")},
    clips: {"cut": (end: 0.5), "lean": (additive: OtherClip, reference_clip: "o_idle")})"#;

const GRAPH: &str = r#"(version: 1, model: "mannequin.glb", pose: "layers",
    slots: {"a": Slot(name: "a"), "b": Slot(name: "b"), "c": Slot(name: "c")},
    datasets: {"default": Dataset(name: "default", slots: {"a": Clip("jog"), "b": Clip("cut"), "c": Clip("lean")})},
    graphs: {"root/pose": {
        "match": MotionMatching(mirror: true, takes: [(slot: "a"), (slot: "b")]),
        "layers": LayerBlend(base: "match", layers: ["top"]),
        "top": Layer(name: "top", mode: Additive, source: "lean-clip"),
        "lean-clip": Clip(slot: "c"),
    }})"#;

fn write_project(folder: &Path) {
    samples::find("locomotion").unwrap().write(folder).unwrap();
    for copy in ["other.glb", "third.glb"] {
        fs::copy(folder.join("mannequin.glb"), folder.join(copy)).unwrap();
    }
    fs::write(folder.join("mannequin.clips.ron"), MARKUP).unwrap();
    fs::write(folder.join("g.graph.ron"), GRAPH).unwrap();
}

fn open(folder: &Path) -> Project {
    Project::open(&folder.join("g.graph.ron")).unwrap()
}

fn export(project: &Project) -> Vec<u8> {
    let build = project.build();
    build.export(&Key::default_dataset()).unwrap_or_else(|| panic!("{:?}", build.problems))
}

/// Changes the first place in a file that has this text.
fn replace(path: &Path, old: &str, new: &str) {
    let mut bytes = fs::read(path).unwrap();
    let at =
        bytes.windows(old.len()).position(|it| it == old.as_bytes()).unwrap_or_else(|| panic!("no {old}"));
    bytes.splice(at..at + old.len(), new.bytes());
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_stored_clip_is_used_until_anything_that_it_was_made_from_changes() {
    const SHIN: [&str; 2] = ["-0.435", "-0.485"];
    let markup = "mannequin.clips.ron";
    for (file, [old, new], recompresses) in [
        ("g.graph.ron", ["mirror: true", "mirror: true, blend: 0.4"], false),
        (markup, ["(end: 0.5)", r#"(end: 0.5, events: [(id: "hit")])"#], false),
        ("third.glb", SHIN, false),
        ("other.glb", SHIN, true),
        ("mannequin.glb", SHIN, true),
        (markup, ["scale: 1.0", "scale: 1.5"], true),
        (markup, ["scale: 1.0", "forward: NegZ"], true),
        (markup, ["scale: 1.0", "error_bound: 4.0"], true),
        (markup, ["retarget: true", r#"retarget: true, pose: {"chest": (20.0, 0.0, 0.0)}"#], true),
        (markup, [r#"of: "o_walk""#, r#"of: "o_run""#], true),
        (markup, [r#"of: "o_walk""#, r#"of: "o_walk", mirrored: true"#], true),
        (markup, ["end: 0.5", "end: 0.6"], true),
        (
            markup,
            [r#""o_", retarget: true)"#, r#""o_", retarget: true, names: {"idle": "x", "cheer": "o_idle"})"#],
            true,
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        write_project(folder.path());
        let first = open(folder.path());
        let before = export(&first);
        let stored = first.assets().unwrap().clips_to_store(1).unwrap();

        replace(&folder.path().join(file), old, new);
        let (second, fresh) = (open(folder.path()), export(&open(folder.path())));
        second.assets().unwrap().restore_clips(|| stored);
        assert!(export(&second) == fresh && (fresh != before || file == "third.glb"), "{file}: {new}");
        assert_eq!(second.assets().unwrap().clips_to_store(1).is_some(), recompresses, "{file}: {new}");
    }
}

#[test]
fn a_build_reports_its_clips_and_stops_when_told() {
    let folder = tempfile::tempdir().unwrap();
    write_project(folder.path());
    let (project, datasets) = (open(folder.path()), [Key::default_dataset()]);
    let (document, assets) = (project.document(), project.assets().unwrap());
    assert!(compile_datasets(document, Ok(assets), &datasets, &|_, _| false).is_none());
    assert!(assets.clips_to_store(1).is_none());

    let reports = std::sync::Mutex::new(Vec::new());
    let note = |clip: &str, done: f32| {
        reports.lock().unwrap().push((clip.to_owned(), done));
        true
    };
    assert!(compile_datasets(document, Ok(assets), &datasets, &note).is_some());
    let reports = reports.into_inner().unwrap();
    assert!(["jog", "cut", "lean"].iter().all(|clip| reports.iter().any(|it| it.0 == *clip)));
    assert_eq!(reports.iter().map(|it| it.1).reduce(f32::max), Some(1.0));
}
