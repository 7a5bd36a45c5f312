//! `limber run`.

use glam::Vec3;
use serde_json::{Value, json};

use super::{EVERY_TYPE, Folder, items, number, point};

fn with_every_type() -> Folder {
    let folder = Folder::with_sample("jump");
    folder.write("types.graph.ron", EVERY_TYPE);
    folder
}

#[test]
fn a_graph_and_its_export_print_the_same() {
    let folder = Folder::with_sample("hero");
    folder.limber("export hero.graph.ron --dataset heavy -o hero.limber").success();
    let script = "--frames 200 --joints all --set speed=2.2 --set action=wave@10 --set jump=true@20 --set attack=C@150";
    let [graph, export] = ["hero.graph.ron --dataset heavy", "hero.limber"]
        .map(|file| folder.limber(&format!("run {file} {script}")).success());
    assert!(graph.stdout == export.stdout);
    assert!(graph.stdout.contains("Jump/Flight") && graph.stdout.contains("Attack/C"));
    assert_eq!(graph.stderr, "");
}

#[test]
fn a_line_has_the_time_states_events_and_motion_of_its_frame() {
    let folder = Folder::with_sample("locomotion");
    let lines = folder.limber("run locomotion.graph.ron --set speed=1.4").lines();
    assert_eq!(lines.len(), 60);
    assert_eq!(lines[0]["events"], json!([{"id": "step_left", "weight": 1.0}]));
    for (frame, line) in lines.iter().enumerate() {
        let time = (frame + 1) as f32 / 60.0;
        assert_eq!((&line["frame"], &line["states"]), (&json!(frame), &json!(["Move"])));
        assert!((number(&line["time"]) - time).abs() < 1e-5);
        assert!(point(&line["root_motion"]["translation"]).abs_diff_eq(Vec3::Z * 1.4 / 60.0, 1e-4));
        assert_eq!(line["root_motion"]["rotation"], json!([0.0, 0.0, 0.0, 1.0]));
        assert!(point(&line["position"]).abs_diff_eq(Vec3::Z * 1.4 * time, 1e-3));
        assert!(line.get("joints").is_none());
    }

    // Between two gaits: two samples and a blend.
    let line = &folder.limber("run locomotion.graph.ron --set speed=2 --frames 1").lines()[0];
    assert_eq!((&line["tasks"], &line["buffers"]), (&json!(3), &json!(2)));
}

#[test]
fn joints_are_in_world_space() {
    let folder = Folder::with_sample("locomotion");
    let lines = folder
        .limber("run locomotion.graph.ron --set speed=3 --dt 1/2 --frames 4 --joints root,head")
        .lines();
    let joints = &lines[3]["joints"];
    assert!(joints.as_object().unwrap().keys().eq(["root", "head"]));
    assert!(point(&joints["root"]).abs_diff_eq(Vec3::Z * 6.0, 0.01), "{joints}");
    assert!(point(&joints["head"]).abs_diff_eq(Vec3::new(0.0, 1.6, 6.0), 0.25), "{joints}");
}

#[test]
fn events_carry_only_the_fields_that_say_something() {
    let folder = Folder::with_sample("hero");
    let lines = folder.limber("run hero.graph.ron --frames 20 --set slide=true@2").lines();
    let standing = |frame: usize| items(&lines[frame]["events"]).iter().find(|it| it["id"] == "standing");
    assert_eq!(standing(0), Some(&json!({"id": "standing", "weight": 1.0, "kind": "tag", "began": true})));
    assert_eq!(standing(1), Some(&json!({"id": "standing", "weight": 1.0, "kind": "tag"})));
    assert_eq!(standing(3).unwrap()["outgoing"], true);
    assert_eq!((0..20).filter_map(standing).filter(|event| event["ended"] == true).count(), 1);

    // The walk lasts a second and starts on the left foot.
    let line = &folder.limber("run hero.graph.ron --frames 1 --dt 2.25 --set speed=1.4").lines()[0];
    assert!(
        items(&line["events"]).contains(&json!({"id": "step_left", "weight": 1.0, "count": 3})),
        "{line}"
    );
}

#[test]
fn every_type_is_set_at_its_frame_and_stays_but_a_trigger_fires_once() {
    let folder = with_every_type();
    let states = |sets: &str| {
        let lines = folder.limber(&format!("run types.graph.ron --frames 4 --dt 0 {sets}")).lines();
        lines.iter().map(|line| line["states"][0].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    let values = [
        ("bool", "true", "false"),
        ("int", "-3", "3"),
        ("float", "2.5", "-1e3"),
        ("id", "knight@walk", ""),
        ("vector", "2,-3,6", "1,1,1"),
        ("target", "-3,0,4", "none"),
    ];
    for (name, yes, no) in values {
        assert_eq!(states(&format!("--set {name}={no}@3 --set {name}={yes}@1")), "No Yes Yes No", "{name}");
    }
    assert_eq!(states("--set trigger=true@1"), "No Yes No No");
    assert_eq!(states("--set id=knight@walk"), "Yes Yes Yes Yes");
    assert_eq!(states("--set bool=1@2 --set bool=0@2"), "No No No No");
}

#[test]
fn a_target_stays_in_the_world_as_the_character_walks() {
    // At 1.4 m/s, a point 12 m ahead is 5 m away after 5 s. The last frame's update sees that place.
    let lines = with_every_type().limber("run types.graph.ron --frames 6 --dt 1 --set target=0,0,12").lines();
    assert_eq!(lines.iter().position(|line| line["states"][0] == "Yes"), Some(5));
}

#[test]
fn a_ragdoll_falls_in_a_physics_world_unless_the_detail_leaves_it_out() {
    let folder = Folder::with_sample("ragdoll");
    let head = |lod| {
        let run = format!("run ragdoll.graph.ron --frames 180 --set die=true --joints head --lod {lod}");
        folder.limber(&run).lines()[179]["joints"]["head"][1].as_f64().unwrap()
    };
    assert!((0.0..0.3).contains(&head("full")) && head("no-physics") > 1.4);
}

#[test]
fn a_target_can_be_given_a_facing() {
    let run = "run vault.graph.ron --frames 150 --set go=true --set land=1,0,3,90";
    let lines = Folder::with_sample("vault").limber(run).lines();
    let turn = |line: &Value| 2.0 * line["root_motion"]["rotation"][1].as_f64().unwrap().asin().to_degrees();
    assert!((lines.iter().map(turn).sum::<f64>() - 90.0).abs() < 0.1);
    assert!((lines[149]["position"][0].as_f64().unwrap() - 1.0).abs() < 0.01);
}

#[test]
fn a_behaviour_matrix_shows_its_state_and_its_mobility() {
    let lines = Folder::with_sample("pet")
        .limber("run pet.graph.ron --frames 3 --set previous=true@1 --set previous=true@2")
        .lines();
    let shown: Vec<_> = lines
        .iter()
        .map(|line| (line["states"][0].as_str().unwrap(), line["mobility"].as_f64().unwrap()))
        .collect();
    assert_eq!(shown, [("Idle", 0.0), ("Special", 0.0), ("Right", 1.0)]);
}

#[test]
fn the_seed_decides_random_choices() {
    let folder = with_every_type();
    let run = |seed| {
        folder.limber(&format!("run types.graph.ron --frames 1 --joints foot_l --seed {seed}")).lines()
    };
    assert_eq!(run(7), run(7));
    assert_ne!(run(7), run(8));
}

#[test]
fn the_level_of_detail_changes_only_the_joints() {
    let folder = Folder::with_sample("slide");
    let run = |lod| {
        folder.limber(&format!("run slide.graph.ron --set slide=true@5 --joints head --lod {lod}")).lines()
    };
    let mut full = run("full");
    assert_eq!(run("no-physics"), full);
    assert_eq!(run("no-ik"), full);
    assert!(full.iter_mut().filter_map(Value::as_object_mut).all(|line| line.remove("joints").is_some()));
    assert_eq!(run("no-pose"), full);
}

#[test]
fn names_and_values_that_the_graph_cannot_take_are_errors() {
    let folder = with_every_type();
    folder.limber("export types.graph.ron -o types.limber").success();
    let cases: [(_, &[&str]); 10] = [
        ("--set flaot=1", &["`flaot`", "float, id"]),
        ("--set float=NaN", &["`NaN`", "finite"]),
        ("--set float=1e39", &["`1e39`", "finite"]),
        ("--set float=1@x", &["`1@x`"]),
        ("--set int=1.5", &["`1.5`", "whole"]),
        ("--set bool=maybe@900", &["`maybe`", "true or false"]),
        ("--set vector=1,2", &["x,y,z"]),
        ("--set target=1,2,3,4,5", &["x,y,z"]),
        ("--joints head,tail", &["`tail`", "hips"]),
        ("--dataset heavy", &["`heavy`", "default"]),
    ];
    for (flags, parts) in cases {
        for file in ["types.graph.ron", "types.limber"] {
            assert_eq!(
                folder.limber(&format!("run {file} {flags}")).fails(1, parts).fails(1, &[file]).stdout,
                ""
            );
        }
    }
}

#[test]
fn settings_that_can_have_no_effect_are_pointed_out() {
    let folder = Folder::with_sample("combat");
    let warnings = |set| folder.limber(&format!("run combat.graph.ron --set {set}")).success().stderr;
    assert!(warnings("attack=a").contains("`a`"));
    assert!(warnings("attack=A@60").contains("--frames"));
    assert_eq!(warnings("attack=A@59"), "");
}

#[test]
fn the_graph_and_markup_in_the_manual_play_as_it_says() {
    let manual = include_str!("../../../../docs/files.md");
    let examples: Vec<&str> = manual.split("```").filter_map(|block| block.strip_prefix("ron\n")).collect();
    let folder = Folder::with_sample("jump");
    folder.write("manual.graph.ron", examples[0]);
    folder.write("mannequin.clips.ron", examples[1]);
    assert_eq!(folder.limber("check manual.graph.ron").success().stdout, "");
    let lines = folder.limber("run manual.graph.ron --frames 3 --set go=true@1").lines();
    assert_eq!((&lines[0]["states"], &lines[1]["states"]), (&json!(["Idle"]), &json!(["Walk"])));
    assert_eq!(lines[2]["events"][0]["id"], "step_left");
}

#[test]
fn names_and_paths_can_be_in_any_script() {
    let folder = Folder::with_sample("locomotion");
    folder.edit("locomotion.graph.ron", r#"name: "Move""#, r#"name: "走る é""#);
    folder.edit("locomotion.graph.ron", r#"name: "speed""#, r#"name: "скорость""#);
    folder.limber("export locomotion.graph.ron -o 动画/héros.limber").success();
    let lines = folder.limber("run 动画/héros.limber --frames 1 --set скорость=2").lines();
    assert_eq!(lines[0]["states"], json!(["走る é"]));
}

#[test]
fn an_events_value_is_printed_and_named_in_the_bindings() {
    let folder = Folder::with_sample("footwork");
    let events = r#"[(id: "a", value: Number(2.5)), (id: "b", value: Id("gravel")), (id: "c", value: Joint("foot_l"))]"#;
    folder.write("mannequin.clips.ron", format!(r#"(version: 2, clips: {{"idle": (events: {events})}})"#));
    let line = &folder.limber("run footwork.graph.ron --frames 1").lines()[0];
    let values: Vec<&Value> = items(&line["events"]).iter().map(|event| &event["value"]).collect();
    assert_eq!(values, [&json!({"number": 2.5}), &json!({"id": "gravel"}), &json!({"joint": "foot_l"})]);

    let header = folder.limber("bindings footwork.graph.ron --lang c").success().stdout;
    for name in ["VALUE_GRAVEL", "EVENT_SHOT_FINISHED", "ID_WAVE"] {
        assert!(header.contains(&format!("FOOTWORK_{name}")), "{header}");
    }
}

#[test]
fn why_tells_of_each_foot_in_the_last_frame_that_it_plays() {
    let folder = Folder::with_sample("footwork");
    // The walk starts on the left foot and takes 1 s, so after 1.3 s the right one swings.
    let told =
        folder.limber("why footwork.graph.ron --choice lock --frame 78 --set speed=1.4").success().stdout;
    assert!(
        told.contains("The lock of foot_l was applied: foot_l contact is 1, and its ball is pinned"),
        "{told}"
    );
    assert!(told.contains("The lock of foot_r was not applied: foot_r contact is 0"), "{told}");
}
