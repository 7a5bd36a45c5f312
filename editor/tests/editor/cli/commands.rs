//! `limber new`, `check`, `export`, `inspect` and `pose`, given good files.

use glam::Vec3;
use serde_json::{Value, json};

use super::{Folder, items, number, point};

fn names(list: &Value) -> Vec<&str> {
    items(list).iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[test]
fn new_writes_the_hero_unless_told_otherwise() {
    let folder = Folder::new();
    assert!(folder.limber("new a/b").success().stdout.ends_with("hero.graph.ron\n"));
    assert_eq!(
        folder.list("a/b"),
        ["hero.graph.ron", "hero.test.ron", "mannequin.clips.ron", "mannequin.glb"]
    );
    let checked = folder.limber("check a/b/hero.graph.ron").success();
    assert!(checked.stdout.is_empty() && checked.stderr.contains("0 errors, 0 warnings"));
}

#[test]
fn new_gives_a_model_a_state_for_each_clip_and_leaves_it_where_it_is() {
    let folder = Folder::with_sample("jump");
    folder.limber("new graphs --model mannequin.glb").success();
    assert_eq!(folder.list("graphs"), ["mannequin.graph.ron"]);
    let text = folder.read("graphs/mannequin.graph.ron");
    assert!(String::from_utf8_lossy(&text).contains(r#"model: "../mannequin.glb""#));
    assert_eq!(folder.limber("check graphs/mannequin.graph.ron --json").json()["problems"], json!([]));

    // The mannequin's clips include an additive one.
    let model = folder.limber("inspect mannequin.glb --json").json();
    let clips = names(&model["clips"]);
    let sets: String =
        clips.iter().enumerate().map(|(frame, clip)| format!(" --set clip={clip}@{frame}")).collect();
    let lines =
        folder.limber(&format!("run graphs/mannequin.graph.ron --frames {}{sets}", clips.len())).lines();
    assert!(lines.iter().map(|line| line["states"][0].as_str().unwrap()).eq(clips));

    folder.limber("new graphs --model mannequin.glb").fails(1, &["mannequin.graph.ron", "already"]);
    assert_eq!(folder.read("graphs/mannequin.graph.ron"), text);
}

#[test]
fn new_with_matching_follows_the_velocity_in_the_world() {
    let folder = Folder::with_sample("roam");
    folder.limber("new graphs --model roamer.glb --matching").success();
    assert_eq!(folder.limber("check graphs/roamer.graph.ron --json").json()["problems"], json!([]));
    let lines = folder.limber("run graphs/roamer.graph.ron --frames 240 --set velocity=1.5,0,-1.5").lines();
    let moved = point(&lines[239]["position"]) - point(&lines[179]["position"]);
    assert!(moved.abs_diff_eq([1.5, 0.0, -1.5].into(), 0.05), "{moved}");

    Folder::with_sample("springs")
        .limber("new graphs --model fox.glb --matching")
        .fails(1, &["fox.glb", "two legs"]);
}

#[test]
fn check_lists_every_problem_and_only_errors_fail_it() {
    let (folder, file) = (Folder::with_sample("locomotion"), "locomotion.graph.ron");
    folder.edit(file, "parameters: {", r#"parameters: { "spare": Bool(name: "spare"),"#);
    assert!(folder.limber("check locomotion.graph.ron").success().stdout.contains("warning: "));

    folder.edit(file, r#"Clip("walk_heavy")"#, r#"Clip("walk_hevy")"#);
    let text = folder.limber("check locomotion.graph.ron").fails(1, &["1 error, 1 warning"]).stdout;
    assert!(text.contains("walk_hevy") && text.contains("Parameters/spare"), "{text}");

    let report = folder.limber("check gone.graph.ron locomotion.graph.ron --json").fails(1, &["gone"]).json();
    assert_eq!((&report["errors"], &report["warnings"]), (&json!(2), &json!(1)));
    let [gone, clip, spare] = items(&report["problems"]) else { panic!("{report}") };
    assert_eq!((&gone["file"], &clip["datasets"]), (&json!("gone.graph.ron"), &json!(["heavy"])));
    assert_eq!(
        [&gone["code"], &clip["code"], &spare["code"]],
        ["unreadable-file", "unusable-clip", "unused"]
    );
    assert_eq!((&spare["severity"], &spare["path"]), (&json!("warning"), &json!("Parameters/spare")));
}

#[test]
fn one_mistake_has_one_code_wherever_it_is_made() {
    let codes = |sample: &str, old: &str, new: &str| {
        let (folder, file) = (Folder::with_sample(sample), format!("{sample}.graph.ron"));
        folder.edit(&file, old, new);
        let report = folder.limber(&format!("check {file} --json")).fails(1, &[]).json();
        let errors = items(&report["problems"]).iter().filter(|problem| problem["severity"] == "error");
        errors.map(|problem| problem["code"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(codes("ragdoll", r#"joint: "head""#, r#"joint: "hat""#), ["missing-joint"]);
    assert_eq!(codes("ragdoll", r#"joint: "head""#, r#"joint: "chest""#), ["duplicate"]);
    assert_eq!(
        codes("combat", r#"Clip(slot: "idle-slot")"#, r#"Subgraph(file: "combat.graph.ron")"#),
        ["cycle"]
    );
}

#[test]
fn an_error_in_one_dataset_stops_only_the_exports_that_include_it() {
    let folder = Folder::with_sample("locomotion");
    folder.edit("locomotion.graph.ron", r#"Clip("walk_heavy")"#, r#"Clip("walk_hevy")"#);
    folder.limber("export locomotion.graph.ron --dataset soldier -o out/soldier.limber").success();
    folder.limber("export locomotion.graph.ron --dataset heavy -o out/heavy.limber").fails(1, &["walk_hevy"]);
    folder.limber("export locomotion.graph.ron --all-datasets -o out").fails(1, &["walk_hevy"]);
    assert_eq!(folder.list("out"), ["soldier.limber"]);
}

#[test]
fn identical_input_gives_identical_exports_wherever_it_lies() {
    let [one, other] = ["hero"; 2].map(Folder::with_sample);
    assert_eq!(one.limber("export hero.graph.ron --all-datasets -o out").success().stdout, "");
    assert_eq!(one.list("out"), ["hero.default.limber", "hero.heavy.limber", "hero.soldier.limber"]);
    for dataset in ["default", "soldier", "heavy"] {
        other.limber(&format!("export hero.graph.ron --dataset {dataset} -o one.limber")).success();
        assert!(other.read("one.limber") == one.read(&format!("out/hero.{dataset}.limber")), "{dataset}");
    }
}

#[test]
fn datasets_with_awkward_names_get_safe_and_distinct_files() {
    let folder = Folder::with_sample("locomotion");
    folder.edit("locomotion.graph.ron", r#"name: "soldier""#, r#"name: "../a b""#);
    folder.edit("locomotion.graph.ron", r#"name: "heavy""#, r#"name: "..:A?B""#);
    folder.limber("export locomotion.graph.ron --all-datasets -o out").success();
    // The tails are the CRC-32 of the names, from zlib.
    let expected = [
        "locomotion.___A_B~dc57a132.limber",
        "locomotion.___a_b~75e96e29.limber",
        "locomotion.default.limber",
    ];
    assert_eq!(folder.list("out"), expected);
    assert_eq!(
        folder.limber("inspect out/locomotion.___a_b~75e96e29.limber --json").json()["dataset"],
        "../a b"
    );
}

#[test]
fn export_never_replaces_a_source_file() {
    let folder = Folder::with_sample("jump");
    for file in folder.list(".") {
        let before = folder.read(&file);
        folder.limber(&format!("export jump.graph.ron -o {file}")).fails(1, &[&file, ".limber"]);
        assert!(folder.read(&file) == before);
    }
    folder.limber("export jump.graph.ron -o .").fails(1, &["--all-datasets"]);
}

#[test]
fn inspect_describes_models_and_exports() {
    let folder = Folder::with_sample("locomotion");
    folder.limber("export locomotion.graph.ron --dataset heavy -o heavy.limber").success();
    let [model, export] =
        ["mannequin.glb", "heavy.limber"].map(|it| folder.limber(&format!("inspect {it} --json")).json());
    assert_eq!(items(&model["joints"])[..2], ["root", "hips"]);
    assert_eq!(items(&model["parents"])[..2], [json!(null), json!(0)]);
    assert_eq!(export["joints"], model["joints"]);
    assert_eq!(export["parameters"], json!([{"name": "speed", "type": "float"}]));
    let walk = items(&model["clips"]).iter().find(|clip| clip["name"] == "walk").unwrap();
    assert!((number(&walk["duration"]) - 1.0).abs() < 1e-5);
    let mut packed = names(&export["clips"]);
    packed.sort();
    assert_eq!(packed, ["idle_soldier", "jog", "walk_heavy"]);

    let text = folder.limber("inspect heavy.limber").success().stdout;
    assert!(
        ["dataset heavy", "speed", "walk_heavy", "hand_r"].iter().all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn pose_leaves_root_motion_in_and_clamps_to_the_clip() {
    let folder = Folder::with_sample("jump");
    let model = folder.limber("inspect mannequin.glb --json").json();
    let index = names(&model["clips"]).iter().position(|&clip| clip == "walk").unwrap();
    // The walk covers 1.4 m in its one second.
    for (clip, time, ahead) in [("walk", 0.5, 0.7), ("walk", -1.0, 0.0), (&format!("#{index}"), 9.0, 1.4)] {
        let pose = folder.limber(&format!("pose mannequin.glb --clip {clip} --time {time}")).json();
        assert!(point(&pose["joints"]["root"]).abs_diff_eq(Vec3::Z * ahead, 0.001), "{clip} at {time} s");
    }
    for clip in ["wlak", "#999", "#-1"] {
        folder
            .limber(&format!("pose mannequin.glb --clip {clip} --time 0"))
            .fails(1, &["mannequin.glb", clip, "walk"]);
    }
}
