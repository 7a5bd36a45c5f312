//! A character's graph from its model to its export, built step by step in the window.

use std::fs;
use std::process::Command;

use eframe::egui::{Key, Modifiers};
use limber_document::kinds::Transition;
use limber_document::{Override, Part};
use limber_runtime::Value;

use super::driver::{Editor, FRAME};
use super::steps::{GRAPH, LOGIC};

/// A model in the window's folder, and its clip for each role.
struct Cast {
    model: &'static str,
    idle: &'static str,
    armed_idle: &'static str,
    walk: &'static str,
    run: &'static str,
    attacks: [&'static str; 3],
}

const MANNEQUIN: Cast = Cast {
    model: "mannequin.glb",
    idle: "idle",
    armed_idle: "idle_soldier",
    walk: "walk",
    run: "run",
    attacks: ["attack_a", "attack_b", "attack_c"],
};

const KNIGHT: Cast = Cast {
    model: "Knight.glb",
    idle: "Idle",
    armed_idle: "2H_Melee_Idle",
    walk: "Walking_A",
    run: "Running_A",
    attacks: ["1H_Melee_Attack_Chop", "1H_Melee_Attack_Stab", "1H_Melee_Attack_Slice_Diagonal"],
};

#[test]
fn the_mannequin_is_authored_previewed_and_exported() {
    author(Editor::on_sample("locomotion"), &MANNEQUIN);
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn the_knight_is_authored_previewed_and_exported() {
    let editor = Editor::on_sample("locomotion");
    editor.copy_from_corpus(&[KNIGHT.model]);
    author(editor, &KNIGHT);
}

fn author(mut editor: Editor, cast: &Cast) {
    editor.open_file(cast.model);
    assert!(editor.shows(&format!("Clip {}", cast.attacks[0])));
    let empty = editor.text();

    build_locomotion(&mut editor, cast);
    drive_by_the_slider(&mut editor, cast);
    lengthen_a_transition_while_playing(&mut editor);
    build_attacks(&mut editor, cast);
    play_attacks(&mut editor);
    derive_a_dataset(&mut editor, cast);
    undo_and_redo_everything(&mut editor, &empty);
    export(&mut save_and_reopen(editor));
}

fn build_locomotion(editor: &mut Editor, cast: &Cast) {
    editor.add_parameter("Float", "speed");
    editor.fill("Max", "6");
    editor.drag_clip(cast.idle, (GRAPH, 0.7, 0.2));
    editor.rename("Idle");
    editor.add((GRAPH, 0.9, 0.5), "blend tree");
    editor.enter("Move");

    editor.double_click("State Move");
    editor.add((GRAPH, 0.3, 0.5), "range blend");
    for (row, clip, speed) in [(1, cast.walk, "1.5"), (2, cast.run, "6")] {
        editor.drag_clip(clip, format!("Range blend: Pose {row} pin"));
        editor.fill(format!("Range blend: At {row}"), speed);
    }
    editor.drag("Parameter speed", "Range blend: Value pin");
    editor.click("Back");

    editor.join("State Idle", "State Move");
    editor.join("State Move", "State Idle");
    editor.choose("Add condition", "Add speed <= 0.1");
    editor.click("Conduit Idle to Move");
    editor.click("Logic as nodes");
    editor.drag("Parameter speed", (LOGIC, 0.08, 0.2));
    editor.add((LOGIC, 0.25, 0.5), "compare");
    editor.wire("speed", "Compare: A");
    editor.fill("Compare: B", "0.1");
    editor.wire("Compare", "Transition: Condition");

    assert!(editor.shows("State Idle") && editor.shows("State Move"), "the machine stays in sight");
    let document = editor.document();
    let logic = document.conduit(&editor.key("Idle"), &editor.key("Move")).unwrap().scope(Part::Logic);
    let (_, transition) = document.all::<Transition>(&logic).next().unwrap();
    assert_eq!(document.condition_text(&transition.condition), "speed > 0.1");
}

fn drive_by_the_slider(editor: &mut Editor, cast: &Cast) {
    assert_eq!(editor.states(), ["Idle"]);
    editor.drag(("Slider for speed", 0.02, 0.5), ("Slider for speed", 0.2, 0.5));
    assert_eq!(editor.states(), ["Move"]);
    editor.play(0.2);
    assert_eq!(editor.sampled_clips(), [cast.walk]);

    editor.drag(("Slider for speed", 0.2, 0.5), ("Slider for speed", 1.0, 0.5));
    assert_eq!(editor.instance().value("speed"), Some(Value::Float(6.0)));
    assert_eq!(editor.sampled_clips(), [cast.run]);
}

fn lengthen_a_transition_while_playing(editor: &mut Editor) {
    editor.click("Conduit Move to Idle");
    editor.fill("Length", "1");
    assert_eq!(editor.states(), ["Move"]);
    assert!(editor.instance().activity().transitions.is_empty(), "a restart would blend in from Idle");

    editor.fill("Value of speed", "0");
    let progress =
        |editor: &Editor| editor.instance().activity().transitions.values().next().unwrap().progress;
    let before = progress(editor);
    editor.frames(30);
    assert!((progress(editor) - before - 30.0 * FRAME).abs() < 1e-3);
    assert_eq!(editor.states(), ["Idle"]);
}

fn build_attacks(editor: &mut Editor, cast: &Cast) {
    editor.add_parameter("ID", "attack");
    editor.add_parameter("Bool", "fight");
    editor.add((GRAPH, 0.7, 0.8), "nested machine");
    editor.enter("Combat");
    editor.join("State Idle", "State Combat");
    editor.choose("Add condition", "Add fight is true");
    editor.join("State Combat", "State Idle");
    editor.choose("Add condition", "Add fight is false");

    editor.double_click("State Combat");
    let states = [("A", 0.7, 0.15), ("B", 0.9, 0.5), ("C", 0.7, 0.85)];
    for (clip, (name, x, y)) in cast.attacks.into_iter().zip(states) {
        editor.drag_clip(clip, (GRAPH, x, y));
        editor.rename(name);
        editor.join("Global transitions box", &format!("State {name}"));
        editor.choose("Add condition", &format!("Add attack is {name}"));
        assert!(editor.shows(&format!("Global transition to {name}")));
    }
    editor.right_click("State A");
    editor.choose_in_submenu("Block global transition", "to C");
    editor.right_click("State A");
    editor.choose_in_submenu("Override global transition", "to B");
    editor.fill("Length", "0");
    editor.join("Entry box", "State C");
    editor.choose("Add condition", "Add attack is C");

    let document = editor.document();
    let role =
        |to| document.conduit_role(document.conduit(&editor.key("Combat/A"), &editor.key(to)).unwrap());
    assert_eq!([role("Combat/B"), role("Combat/C")], [Override::Overrides, Override::Blocks]);
}

fn play_attacks(editor: &mut Editor) {
    let attack = |editor: &mut Editor, name: &str| {
        editor.play(0.3);
        editor.choose("Value of attack", name);
        let blending = !editor.instance().activity().transitions.is_empty();
        (editor.states().pop().unwrap(), blending)
    };
    attack(editor, "C");
    editor.click("Value of fight");
    assert_eq!(editor.states(), ["Combat", "Combat/C"]);
    assert_eq!(editor.instance().activity().transitions.len(), 1, "the override starts in C with no blend");
    assert_eq!(attack(editor, "B"), ("Combat/B".into(), true));
    assert_eq!(attack(editor, "A"), ("Combat/A".into(), true));
    assert_eq!(attack(editor, "C"), ("Combat/A".into(), false), "blocked");
    assert_eq!(attack(editor, "B"), ("Combat/B".into(), false), "overridden by a cut");
    editor.click("Value of fight");
    editor.play(0.3);
}

fn derive_a_dataset(editor: &mut Editor, cast: &Cast) {
    editor.click("Datasets tab");
    editor.click("Derive dataset");
    editor.enter("armed");
    editor.click(format!("Override {}", cast.idle));
    editor.enter(cast.armed_idle);
    assert!(editor.shows(&format!("{}: overridden", cast.idle)));
    assert_eq!(editor.sampled_clips(), [cast.armed_idle]);

    editor.fill("Value of speed", "6");
    editor.play(0.3);
    editor.click(format!("Clear {}", cast.run));
    assert!(editor.shows(&format!("{}: cleared", cast.run)));
    assert_eq!(editor.sampled_clips(), [cast.walk]);
    editor.click(format!("Reset {}", cast.run));
    assert!(editor.shows(&format!("{}: inherited from default", cast.run)));
    assert_eq!(editor.sampled_clips(), [cast.run]);

    editor.fill("Value of speed", "0");
    editor.play(1.1);
    editor.choose("Preview dataset", "default");
    assert_eq!(editor.sampled_clips(), [cast.idle]);
}

fn undo_and_redo_everything(editor: &mut Editor, empty: &str) {
    let mut undone = Vec::new();
    while editor.app().project().history().undo_label().is_some() {
        undone.push(editor.text());
        editor.undo();
        assert_ne!(undone.last(), Some(&editor.text()), "an undo step changed nothing");
    }
    assert_eq!(editor.text(), empty);
    for text in undone.into_iter().rev() {
        editor.redo();
        assert_eq!(editor.text(), text);
    }
}

fn save_and_reopen(mut editor: Editor) -> Editor {
    let text = editor.text();
    editor.save();
    editor.pick_file("fighter");
    assert!(!editor.is_modified());
    let editor = editor.restart_on("fighter.graph.ron");
    assert_eq!(editor.text(), text);
    assert!(["State Combat", "Conduit Idle to Move", "Parameter attack"].iter().all(|it| editor.shows(it)));
    editor
}

fn export(editor: &mut Editor) {
    editor.choose("Preview dataset", "armed");
    editor.press_with(Modifiers::COMMAND, Key::E);
    editor.click("Save");
    let mut command = Command::new(env!("CARGO_BIN_EXE_limber"));
    command
        .current_dir(editor.path("."))
        .args("export fighter.graph.ron --dataset armed -o cli.limber".split(' '));
    assert!(command.output().unwrap().status.success());
    let [window, command_line] =
        ["fighter.armed.limber", "cli.limber"].map(|name| fs::read(editor.path(name)).unwrap());
    assert!(window == command_line);
}
