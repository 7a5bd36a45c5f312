//! `limber import` and `limber clips`.

use glam::vec3;
use serde_json::json;

use super::{Folder, items, point};

const MACHINE: &str = "assets/limber/asms/block/windmill.json";

#[test]
fn an_imported_graph_checks_exports_and_answers_requests() {
    let folder = Folder::with_sample("windmill");
    let imported = folder.limber(&format!("import {MACHINE} -o graphs/mill.graph.ron")).success();
    assert_eq!((imported.stdout.trim(), imported.stderr.as_str()), ("graphs/mill.graph.ron", ""));
    assert_eq!(folder.limber("check graphs/mill.graph.ron").success().stdout, "");
    assert_eq!(folder.list("assets/limber/asms/block"), ["windmill.json"]);
    folder.limber("export graphs/mill.graph.ron -o mill.limber").success();

    // The sails turn in 4 s, creak half-way, and stop at a quarter turn.
    let frames = folder
        .limber("run mill.limber --dt 0.4 --frames 8 --set state=still@1 --set state=stopping@6")
        .lines();
    let summary = |frame: &serde_json::Value| {
        let events = items(&frame["events"]).iter().map(|event| event["id"].as_str().unwrap());
        Vec::from_iter([frame["states"][0].as_str().unwrap()].into_iter().chain(events)).join(" ")
    };
    let expected =
        ["turning", "turning refused", "turning", "turning", "turning", "turning creak", "stopping", "still"];
    assert_eq!(Vec::from_iter(frames.iter().map(summary)), expected);
}

#[test]
fn importing_twice_gives_the_same_file_and_replaces_nothing_unasked() {
    let folder = Folder::with_sample("windmill");
    let import = format!("import {MACHINE} -o mill.graph.ron");
    folder.limber(&import).success();
    let first = folder.read("mill.graph.ron");
    folder.write("mill.graph.ron", "edited");
    folder.limber(&import).fails(1, &["mill.graph.ron", "--force"]);
    assert_eq!(folder.read("mill.graph.ron"), b"edited");
    folder.limber(&format!("{import} --force")).success();
    assert_eq!(folder.read("mill.graph.ron"), first);
    folder.limber(&format!("import {MACHINE} -o {MACHINE} --force")).fails(1, &["is not a graph"]);

    folder.limber(&format!("new . --model {MACHINE}")).fails(1, &["windmill.graph.ron", "already there"]);
    folder.limber(&format!("new other --model {MACHINE}")).success();
    assert_eq!(folder.limber("check other/windmill.graph.ron").success().stdout, "");
}

#[test]
fn a_warning_is_printed_and_an_error_writes_nothing() {
    let folder = Folder::with_sample("windmill");
    folder.edit(MACHINE, "@shudder", "@shiver");
    let warned = folder.limber(&format!("import {MACHINE} -o warned.graph.ron"));
    warned.fails(0, &[&format!("warning: {MACHINE}: at `clips.starting[1][1]`"), "no clip `shiver`"]);

    folder.edit(MACHINE, "\"compose\"", "\"combine\"");
    folder
        .limber(&format!("import {MACHINE} -o bad.graph.ron"))
        .fails(1, &[MACHINE, "`parameters.quarter_turn[0]`"]);
    folder.limber("import windmill.graph.ron -o bad.graph.ron").fails(1, &["not a Forge state machine"]);
    folder.limber("import gone.json -o bad.graph.ron").fails(1, &["gone.json", "does not exist"]);
    assert!(!folder.path("bad.graph.ron").exists());
}

/// Hips that go 2 m along +Z, with a joint of this name 1 m above them.
fn take(prefix: &str, top: &str) -> String {
    format!(
        "HIERARCHY ROOT {prefix}Hips {{ OFFSET 0 0 0 CHANNELS 1 Zposition JOINT {prefix}Spine {{ OFFSET 0 1 0 \
         JOINT {prefix}{top} {{ OFFSET 0 1 0 }} }} }} MOTION Frames: 2 Frame Time: 1 0 2"
    )
}

#[test]
fn added_clips_are_reported_and_reach_every_command() {
    let folder = Folder::new();
    folder.write("hero.bvh", take("", "Head"));
    folder.write("Walk.bvh", take("mixamorig:", "Neck").to_uppercase());
    folder.write("empty.fbx", "");
    let added = folder.limber("clips hero.bvh .").fails(1, &["empty.fbx", "is empty"]);
    assert!(added.stdout.contains("Walk.bvh: 1 clip. Same skeleton: 2 of 3 joints matched"), "{added:?}");

    let file = &folder.limber("clips hero.bvh --json").success().json()["files"][0];
    assert_eq!(file["joints"], json!({"Hips": "MIXAMORIG:HIPS", "Spine": "MIXAMORIG:SPINE"}));
    assert_eq!((&file["unmatched"], &file["unused"]), (&json!(["Head"]), &json!(["MIXAMORIG:NECK"])));

    folder.edit("hero.clips.ron", "files:", "import: (scale: 0.5), files:");
    let pose = folder.limber("pose hero.bvh --clip Walk --time 1").success().json();
    assert!(point(&pose["joints"]["Head"]).abs_diff_eq(vec3(0.0, 1.0, 1.0), 0.001));
    folder.limber("new . --model hero.bvh").success();
    folder.limber("export hero.graph.ron -o hero.limber").success();
    let clips = &folder.limber("inspect hero.limber --json").success().json()["clips"];
    assert!(items(clips).contains(&json!({"name": "Walk", "duration": 1.0})), "{clips}");
}
