//! The steps of `docs/tutorial.md`, one function for each of its sections.
//!
//! If `LIMBER_PICTURES` names a folder, the mannequin's walk writes the tutorial's pictures there.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Key, Modifiers};
use glam::Vec3;
use limber_runtime::{Graph, Instance, Value};

use super::driver::{Editor, FRAME};
use super::steps::GRAPH;

/// A model, and its clip or joint for each role.
struct Rig {
    model: &'static str,
    idle: &'static str,
    soldier_idle: &'static str,
    gaits: [&'static str; 3],
    /// Whether the gaits were animated on the spot.
    in_place: bool,
    /// The take-off, the flight and the landing, each with its seconds once trimmed.
    jump: [(&'static str, f32); 3],
    /// The one of these that loops until it is told not to.
    looping_jump_clip: &'static str,
    attacks: [&'static str; 4],
    reload: &'static str,
    spine: &'static str,
    hand: &'static str,
}

const MANNEQUIN: Rig = Rig {
    model: "mannequin.glb",
    idle: "idle",
    soldier_idle: "idle_soldier",
    gaits: ["walk", "jog", "run"],
    in_place: false,
    jump: [("jump_takeoff", 0.3), ("jump_flight", 1.2), ("crouch_idle", 0.3)],
    looping_jump_clip: "crouch_idle",
    attacks: ["attack_a", "attack_b", "attack_c", "attack_d"],
    reload: "reload",
    spine: "spine",
    hand: "hand_l",
};

const QUATERNIUS: Rig = Rig {
    model: "AnimationLibrary_Godot_Standard.gltf",
    idle: "Idle_Loop",
    soldier_idle: "Pistol_Idle_Loop",
    gaits: ["Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop"],
    in_place: true,
    jump: [("Jump_Start", 4.0 / 3.0), ("Jump_Loop", 0.5), ("Jump_Land", 1.0)],
    looping_jump_clip: "Jump_Loop",
    attacks: ["Punch_Jab", "Punch_Cross", "Sword_Attack", "Spell_Simple_Shoot"],
    reload: "Pistol_Reload",
    spine: "DEF-spine.001",
    hand: "DEF-hand.L",
};

/// Long enough for two blends of the default 0.2 s, one after the other.
const BLENDS: f32 = 0.5;

#[test]
fn the_tutorial_works_on_the_mannequin() {
    let editor = Editor::on_sample("locomotion");
    std::fs::remove_file(editor.path("mannequin.clips.ron")).unwrap();
    follow_the_tutorial(editor, &MANNEQUIN, std::env::var_os("LIMBER_PICTURES").map(PathBuf::from));
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn the_tutorial_works_on_the_quaternius_rig() {
    let editor = Editor::on_sample("locomotion");
    editor.copy_from_corpus(&[QUATERNIUS.model, "AnimationLibrary_Godot_Standard.bin"]);
    follow_the_tutorial(editor, &QUATERNIUS, None);
}

/// The folder for the pictures, if they are wanted.
struct Album(Option<PathBuf>);

impl Album {
    /// The same frames pass with or without a picture, so that both walks are one test.
    fn take(&self, editor: &mut Editor, name: &str) {
        editor.leave();
        if let Some(folder) = &self.0 {
            editor.harness.render().unwrap().save(folder.join(format!("tutorial-{name}.png"))).unwrap();
        }
    }
}

fn follow_the_tutorial(editor: Editor, rig: &Rig, pictures: Option<PathBuf>) {
    let mut editor = match pictures {
        Some(_) => editor.restart_with_renderer_on(rig.model),
        None => editor.restart_on(rig.model),
    };
    let (editor, album) = (&mut editor, &Album(pictures));
    editor.resize(1440.0, 860.0);

    import(editor, rig);
    mark_up_steps(editor, rig, album);
    build_locomotion(editor, rig, album);
    build_jump(editor, rig, album);
    build_attacks(editor, rig, album);
    build_layer(editor, rig, album);
    derive_dataset(editor, rig, album);
    rename_parameter(editor, rig);
    copy_machine(editor, rig, album);
    export(editor, rig);
}

fn import(editor: &mut Editor, rig: &Rig) {
    assert!(editor.shows(&format!("Clip {}", rig.idle)));
    editor.save();
    editor.pick_file("fighter");
    assert!(editor.path("fighter.graph.ron").is_file());
    let notice = "Saved fighter.graph.ron";
    assert!(editor.shows(notice));
    editor.play(2.5);
    assert!(!editor.shows(notice), "it would be in the next picture");
}

fn mark_up_steps(editor: &mut Editor, rig: &Rig, album: &Album) {
    for clip in rig.gaits {
        editor.click(format!("Clip {clip}"));
        assert!(editor.document().markup_of(clip).markers.is_empty());
        editor.click("Detect footsteps");
        if rig.in_place {
            editor.click("Travel at the feet's speed");
        }
        let markup = editor.document().markup_of(clip);
        let mut sides: Vec<_> = markup.markers.iter().map(|marker| &marker.id.0).collect();
        sides.sort();
        assert_eq!(sides, ["left", "right"], "{clip}");
    }
    album.take(editor, "steps");
}

fn build_locomotion(editor: &mut Editor, rig: &Rig, album: &Album) {
    editor.add_parameter("Float", "speed");
    editor.fill("Max", "6");
    editor.drag_clip(rig.idle, (GRAPH, 0.6, 0.2));
    editor.rename("Idle");
    editor.add((GRAPH, 0.87, 0.5), "blend tree");
    editor.enter("Move");
    conduit(editor, "Idle", "Move", "speed > 0.1");
    conduit(editor, "Move", "Idle", "speed <= 0.1");

    editor.double_click("State Move");
    editor.add((GRAPH, 0.35, 0.4), "velocity blend");
    editor.drag("Parameter speed", "Velocity blend: Speed pin");
    editor.drag_clips(&rig.gaits, "Node Velocity blend");
    tidy(editor);

    assert_eq!(editor.states(), ["Idle"]);
    for speed in [4.0, 2.0] {
        editor.fill("Value of speed", &speed.to_string());
        editor.play(BLENDS);
        assert_eq!(editor.states(), ["Move"]);
        let travelled = travel(editor, 2.0).z;
        assert!((travelled / 2.0 - speed).abs() < 0.03 * speed, "{travelled} m in 2 s at {speed} m/s");
    }
    assert_eq!(editor.sampled_clips(), rig.gaits[..2]);
    editor.click("Node Velocity blend");
    album.take(editor, "locomotion");
    editor.fill("Value of speed", "0");
    editor.play(BLENDS);
    assert_eq!(editor.states(), ["Idle"]);
    editor.click("Go to fighter");
}

fn build_jump(editor: &mut Editor, rig: &Rig, album: &Album) {
    for (clip, seconds) in &rig.jump[1..] {
        editor.click(format!("Clip {clip}"));
        editor.fill("Trim end", &seconds.to_string());
        if *clip == rig.looping_jump_clip {
            editor.click("Loops");
        }
    }
    editor.add_parameter("Trigger", "jump");
    editor.add((GRAPH, 0.6, 0.8), "nested machine");
    editor.enter("Jump");
    editor.join("Global transitions box", "State Jump");
    editor.choose("Add condition", "Add jump fires");
    conduit(editor, "Jump", "Idle", "finished");

    editor.double_click("State Jump");
    let clips = rig.jump.map(|(clip, _)| clip);
    editor.drag_clips(&clips, (GRAPH, 0.75, 0.2));
    editor.click(format!("State {}", clips[2]));
    editor.rename("Land");
    conduit(editor, clips[0], clips[1], "finished");
    conduit(editor, clips[1], "Land", "finished");
    tidy(editor);

    editor.click("Fire jump");
    let mut visited: Vec<String> = (0..200)
        .map(|_| {
            editor.frames(1);
            innermost_state(editor)
        })
        .collect();
    let stages = [clips[0], clips[1], "Land"].map(|state| format!("Jump/{state}"));
    for (stage, (_, seconds)) in stages.iter().zip(rig.jump).skip(1) {
        let stayed = visited.iter().filter(|state| *state == stage).count() as f32 * FRAME;
        assert!((stayed - seconds).abs() < 2.5 * FRAME, "{stage} lasted {stayed} s");
    }
    visited.dedup();
    assert_eq!(visited, [&stages[..], &["Idle".into()]].concat());

    editor.click("Fire jump");
    editor.play(0.6);
    album.take(editor, "jump");
    editor.play(2.6);
    editor.click("Go to fighter");
}

fn build_attacks(editor: &mut Editor, rig: &Rig, album: &Album) {
    let [a, b, c, d] = rig.attacks;
    editor.add_parameter("ID", "attack");
    editor.fill("Default", "none");
    editor.add((GRAPH, 0.87, 0.85), "nested machine");
    editor.enter("Attack");
    conduit(editor, "Idle", "Attack", "attack is not none");
    conduit(editor, "Attack", "Idle", "attack is known none");
    tidy(editor);

    editor.double_click("State Attack");
    editor.drag_clips(&rig.attacks, (GRAPH, 0.62, 0.2));
    editor.right_click(format!("State {a}"));
    editor.choose_in_submenu("Reach when an ID is its name", "attack");
    editor.right_click(format!("State {b}"));
    editor.choose_in_submenu("Block global transition", &format!("to {c}"));
    tidy(editor);

    for attack in [a, c, b] {
        assert_eq!(ask_for(editor, "attack", attack), format!("Attack/{attack}"));
    }
    assert_eq!(ask_for(editor, "attack", c), format!("Attack/{b}"), "blocked");
    editor.click("Global transitions box");
    editor.choose("Value of attack", d);
    editor.play(BLENDS);
    assert_eq!(innermost_state(editor), format!("Attack/{d}"));
    album.take(editor, "attacks");
    assert_eq!(ask_for(editor, "attack", "none"), "Idle");
    editor.click("Go to fighter");
}

fn build_layer(editor: &mut Editor, rig: &Rig, album: &Album) {
    editor.add_parameter("Trigger", "reload");
    editor.choose("Build", "Add a layer");
    editor.enter("Arms");
    editor.click("Masks tab");
    editor.click("Add mask");
    editor.enter("upper body");
    editor.click(format!("Paint {} and below", rig.spine));
    editor.drag("Mask upper body", "Arms: Mask pin");
    tidy(editor);

    editor.double_click("Node Layer states");
    editor.click("Clips tab");
    editor.drag_clip(rig.reload, (GRAPH, 0.75, 0.8));
    conduit(editor, "Off", rig.reload, "reload fires");
    conduit(editor, rig.reload, "Off", "finished");
    editor.click("Back");

    editor.fill("Value of speed", "2");
    // A click on the tab does nothing, but takes as many frames as one on the trigger.
    let [plain, reloading] = ["Preview tab", "Fire reload"].map(|button| {
        editor.click("Restart preview");
        editor.click(button);
        editor.play(0.6);
        editor.app().shown_joints().to_vec()
    });
    let skeleton = &editor.app().project().assets().unwrap().model().skeleton;
    let [spine, hand] = [rig.spine, rig.hand].map(|name| skeleton.find(name).unwrap());
    for (joint, name) in skeleton.names().iter().enumerate() {
        let masked = std::iter::successors(Some(joint), |&it| skeleton.parent(it)).any(|it| it == spine);
        assert!(masked || plain[joint].abs_diff_eq(reloading[joint], 1e-5), "the layer moves {name}");
    }
    assert!(plain[hand].w_axis.distance(reloading[hand].w_axis) > 0.1);

    editor.click("Masks tab");
    editor.click("Mask upper body");
    album.take(editor, "layer");
    editor.fill("Value of speed", "0");
    editor.play(2.0);
    assert_eq!(editor.sampled_clips(), [rig.idle], "the layer is off again");
}

fn derive_dataset(editor: &mut Editor, rig: &Rig, album: &Album) {
    editor.double_click("Node Base");
    editor.click("Datasets tab");
    editor.click("Derive dataset");
    editor.enter("soldier");
    editor.click(format!("Override {}", rig.idle));
    editor.enter(rig.soldier_idle);
    assert_eq!(editor.sampled_clips(), [rig.soldier_idle]);
    assert!(editor.shows(&format!("{}: inherited from default", rig.gaits[0])));
    editor.choose("Second dataset", "default");
    editor.play(BLENDS);
    album.take(editor, "dataset");
    editor.choose("Second dataset", "nothing");
}

fn rename_parameter(editor: &mut Editor, rig: &Rig) {
    editor.click("Parameter attack");
    editor.rename("strike");
    assert_eq!(editor.instance().value("attack"), None);
    assert_eq!(ask_for(editor, "strike", rig.attacks[1]), format!("Attack/{}", rig.attacks[1]));
    assert_eq!(ask_for(editor, "strike", "none"), "Idle");
}

fn copy_machine(editor: &mut Editor, rig: &Rig, album: &Album) {
    editor.click("State Attack");
    editor.copy();
    editor.save();
    editor.press_with(Modifiers::COMMAND, Key::N);
    editor.pick_file(rig.model);
    assert!(!editor.shows("Parameter strike"));
    editor.hover((GRAPH, 0.7, 0.3));
    editor.paste();
    editor.save();
    editor.pick_file("sparring");
    editor.double_click("State Attack");

    let [_, b, c, d] = rig.attacks;
    assert_eq!(editor.instance().graph().parameters().len(), 1);
    assert_eq!(ask_for(editor, "strike", b), format!("Attack/{b}"));
    assert_eq!(editor.sampled_clips(), [b]);
    assert_eq!(ask_for(editor, "strike", c), format!("Attack/{b}"), "the block came along");
    editor.click("Parameter strike");
    assert_eq!(ask_for(editor, "strike", d), format!("Attack/{d}"));
    assert_eq!(ask_for(editor, "strike", c), format!("Attack/{c}"));
    album.take(editor, "copy");
}

fn export(editor: &mut Editor, rig: &Rig) {
    editor.open_file("fighter.graph.ron");
    assert!(editor.labels().iter().any(|label| label.ends_with(" compiled")), "{:?}", editor.labels());
    editor.choose("Preview dataset", "soldier");
    editor.click("Export dataset");
    editor.click("Save");

    let graph = Arc::new(Graph::open(editor.path("fighter.soldier.limber")).unwrap());
    let has_clip = |name| graph.clips().any(|(clip, _)| clip == name);
    assert!(has_clip(rig.soldier_idle) && !has_clip(rig.idle));
    let mut game = Instance::new(graph);
    game.set_value("speed", Value::Float(2.0)).unwrap();
    game.update(BLENDS).unwrap();
    game.update(BLENDS).unwrap();
    let (mut travelled, mut steps) = (0.0, 0);
    for _ in 0..360 {
        game.update(FRAME).unwrap();
        travelled += game.root_motion().translation().z;
        steps += game.events().iter().filter(|event| game.name_of(event.id) == Some("step_left")).count();
    }
    assert!((travelled - 12.0).abs() < 0.36, "{travelled} m in 6 s at 2 m/s");
    assert!(steps >= 4, "no gait's cycle is as long as 1.5 s");
}

/// Draws a conduit, and gives its transition a condition from the menu.
#[track_caller]
fn conduit(editor: &mut Editor, from: &str, to: &str, condition: &str) {
    editor.join(&format!("State {from}"), &format!("State {to}"));
    editor.choose("Add condition", &format!("Add {condition}"));
}

fn tidy(editor: &mut Editor) {
    editor.click("Tidy the graph");
}

/// Sets an ID parameter, and returns the state that this leads to.
#[track_caller]
fn ask_for(editor: &mut Editor, parameter: &str, id: &str) -> String {
    editor.choose(format!("Value of {parameter}"), id);
    editor.play(BLENDS);
    innermost_state(editor)
}

/// The body's state, leaving out the layer while it is off.
fn innermost_state(editor: &Editor) -> String {
    editor.states().into_iter().rfind(|state| state != "Off").unwrap()
}

/// Plays on, and adds up the root motion.
fn travel(editor: &mut Editor, seconds: f32) -> Vec3 {
    let step = |_| {
        editor.frames(1);
        editor.instance().root_motion().translation()
    };
    (0..(seconds / FRAME).round() as usize).map(step).sum()
}
