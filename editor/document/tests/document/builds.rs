//! Building, loading and naming some of a project's datasets.

use std::path::Path;
use std::sync::Arc;

use limber_import::Model;
use limber_project::Project;
use limber_project::bindings::{Bindings, Language};
use limber_testing::{Sketch, key};

/// A project whose dataset `heavy` alone has a clip with the event `hit`, and whose dataset `broken` has an error.
fn with_datasets(folder: &Path) -> Project {
    limber_project::samples::ALL[0].write(folder).unwrap();
    let more: String = (0..8).map(|n| format!(r#""set{n}": Dataset(name: "set{n}"),"#)).collect();
    let text = format!(
        r#"(version: 1, model: "mannequin.glb", pose: "m", slots: {{"s": Slot(name: "s")}},
        datasets: {{
            "default": Dataset(slots: {{"s": Clip("idle")}}),
            "heavy": Dataset(name: "Heavy", slots: {{"s": Clip("attack_a")}}),
            "broken": Dataset(name: "broken", slots: {{"s": Clip("gone")}}),
            {more}
        }},
        graphs: {{
            "root/pose": {{"m": StateMachine(entry: "a")}},
            "m/states": {{"a": State(name: "A", pose: "c"), "again": Conduit(from: "a", to: "a")}},
            "a/pose": {{"c": Clip(slot: "s")}},
            "again/logic": {{"hit": EventPresent(ids: ["hit"]), "way": Transition(condition: "hit")}},
        }})"#
    );
    let path = folder.join("sets.graph.ron");
    std::fs::write(&path, text).unwrap();
    Project::open(&path).unwrap()
}

#[test]
fn one_dataset_can_be_built_alone_and_gives_the_same_export() {
    let folder = tempfile::tempdir().unwrap();
    let project = with_datasets(folder.path());
    let whole = project.build();
    assert!(whole.has_errors());
    for (name, other) in [("DEFAULT", "heavy"), ("heavy", "default")] {
        let dataset = project.dataset(name).unwrap();
        let alone = limber_document::compile_datasets(
            project.document(),
            Ok(project.assets().unwrap()),
            std::slice::from_ref(&dataset),
            &|_, _| true,
        )
        .unwrap();
        // The event that only another dataset has still counts as emitted.
        assert_eq!(alone.problems, []);
        assert_eq!(alone.export(&dataset).unwrap(), whole.export(&dataset).unwrap());
        assert_eq!(alone.export(&key(other)), None);
    }
}

#[test]
fn a_build_lets_go_of_loaded_datasets_that_nobody_holds() {
    let folder = tempfile::tempdir().unwrap();
    let build = with_datasets(folder.path()).build();
    let held = build.loaded(&key("default")).unwrap();
    let others: Vec<_> =
        (0..8).map(|n| Arc::downgrade(&build.loaded(&key(&format!("set{n}"))).unwrap())).collect();
    assert!(others[0].upgrade().is_none() && others[7].upgrade().is_some());
    assert!(Arc::ptr_eq(&held, &build.loaded(&key("default")).unwrap()));
}

#[test]
fn bindings_name_the_events_of_every_dataset() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = with_datasets(folder.path());
    assert!(Bindings::of(&project, &project.build()).is_none());
    project.edit("Delete", None, |edit| edit.remove(&[key("broken")])).unwrap();
    assert!(Bindings::of(&project, &project.build()).unwrap().code(Language::Rust).contains("\"hit\""));
}

#[test]
fn a_long_take_and_its_mirror_image_play_once_though_a_clip_node_loops_it() {
    let model = Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/mannequin.glb")).unwrap();
    let looping = |markup: &str| {
        let script = format!(
            "markup idle {markup}\n result <Crossfade(a: <MotionMatching(mirror: true, takes: [(slot: 'slot-idle')])>, b: @idle)>"
        );
        let build = Sketch::on(&model, &script).build();
        let clips = build.clips(&key("default")).unwrap();
        clips.iter().map(|packed| packed.clip.looping).collect::<Vec<_>>()
    };
    assert_eq!(looping("end: 13"), [false, false, true]);
    // The take and the clip node then share one clip.
    assert_eq!(looping("end: 11"), [true, true]);
    assert_eq!(looping("end: 13, looping: true"), [true, true]);
}
