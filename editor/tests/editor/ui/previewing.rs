//! Previewing one thing, slowly, with kept values, or beside another dataset.

mod props;
mod views;

use eframe::egui::{Key, Modifiers};
use limber_runtime::parts::TaskKind;
use limber_runtime::{Id, Instance, Value};

use super::driver::{Editor, FRAME};

const BACK: &str = "Back to the whole graph";

/// The first clip that a character samples, and the time in it.
fn first_sample(instance: &Instance) -> (String, f32) {
    let sample = |kind| if let TaskKind::Sample { clip, time } = kind { Some((clip, time)) } else { None };
    instance.tasks().into_iter().find_map(|task| sample(task.kind)).unwrap()
}

#[test]
fn a_soloed_state_holds_against_its_conditions_and_repeats() {
    let mut editor = Editor::on_sample("combat");
    editor.right_click("State B");
    editor.click("Solo the selection");
    let length = editor.instance().state_track(editor.key("B").id()).unwrap().length;
    editor.play(length + 0.9);
    let (clip, time) = first_sample(editor.instance());
    assert!(clip == "attack_b" && time < 0.4, "{clip} at {time}");
    editor.click(BACK);
    assert_eq!(editor.states(), ["Idle"]);
    assert!(!editor.shows(BACK) && !editor.is_modified());
}

#[test]
fn a_soloed_pose_node_plays_alone_until_it_is_soloed_again_or_deleted() {
    let mut editor = Editor::on_sample("locomotion");
    editor.double_click("State Move");
    editor.click("Node run");
    editor.press(Key::S);
    assert_eq!(editor.sampled_clips(), ["run"]);
    editor.press(Key::S);
    editor.play(0.4);
    assert_eq!(editor.sampled_clips(), ["idle"]);

    editor.press(Key::S);
    editor.click("Back");
    editor.click("State Move");
    editor.press(Key::Delete);
    editor.play(0.4);
    assert!(!editor.shows(BACK));
    assert_eq!(editor.sampled_clips(), ["idle"]);
}

#[test]
fn a_soloed_additive_layer_keeps_its_base_and_drops_the_other_layers() {
    let mut editor = Editor::on_sample("layers");
    editor.choose("Value of action", "wave");
    editor.right_click("Node Breathing");
    editor.click("Solo the selection");
    assert_eq!(editor.sampled_clips(), ["idle", "breathe"]);
    editor.click(BACK);
    editor.play(0.4);
    assert_eq!(editor.sampled_clips(), ["idle", "wave", "breathe"]);
}

#[test]
fn what_has_no_pose_cannot_be_soloed() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Conduit Idle to Move");
    editor.press(Key::S);
    editor.label_with("cannot play by itself");
    assert!(!editor.shows(BACK));
}

#[test]
fn the_preview_starts_from_a_nested_state_and_goes_on_by_the_graph_s_rules() {
    let mut editor = Editor::on_sample("hero");
    editor.click("Outline TakeOff");
    editor.press_with(Modifiers::SHIFT, Key::S);
    assert!(!editor.shows(BACK) && editor.sampled_clips().contains(&"breathe".into()));
    let mut route = Vec::new();
    for _ in 0..20 {
        route.extend(editor.states().into_iter().rfind(|it| it.contains("Jump/") || it.contains("Ground/")));
        editor.play(0.1);
    }
    route.dedup();
    let route: Vec<&str> = route.iter().filter_map(|path| path.rsplit('/').next()).collect();
    assert_eq!(route, ["TakeOff", "Flight", "Idle"]);
}

#[test]
fn the_preview_slows_down_and_steps_by_a_frame() {
    let mut editor = Editor::on_sample("locomotion");
    let passes = |editor: &mut Editor, act: fn(&mut Editor)| {
        let start = first_sample(editor.instance()).1;
        act(editor);
        first_sample(editor.instance()).1 - start
    };
    editor.choose("Preview speed", "0.25×");
    assert!((passes(&mut editor, |editor| editor.play(0.4)) - 0.1).abs() < 1e-3);
    editor.click("Step one frame");
    assert_eq!(passes(&mut editor, |editor| editor.play(0.2)), 0.0);
    assert!((passes(&mut editor, |editor| editor.press(Key::Period)) - FRAME).abs() < 1e-4);
}

#[test]
fn a_preset_is_kept_applied_updated_saved_and_deleted() {
    let values = |editor: &Editor| ["speed", "action"].map(|name| editor.instance().value(name).unwrap());
    let set = |speed, action| [Value::Float(speed), Value::Id(Id::new(action))];
    let mut editor = Editor::on_sample("layers");
    editor.fill("Value of speed", "3");
    editor.choose("Value of action", "wave");
    editor.choose("Presets", "Keep the present values");
    editor.enter("greeting");
    editor.choose("Presets", "Default values");
    assert_eq!(values(&editor), set(0.0, "none"));
    editor.choose("Presets", "Preset greeting");
    assert_eq!(values(&editor), set(3.0, "wave"));

    let before = editor.text();
    editor.fill("Value of speed", "1.5");
    editor.choose("Presets", "Store the present values in greeting");
    editor.assert_one_step_from(&before);
    editor.save();
    let mut editor = editor.restart_on("layers.graph.ron");
    editor.choose("Presets", "Preset greeting");
    assert_eq!(values(&editor), set(1.5, "wave"));

    let before = editor.text();
    editor.choose("Presets", "Delete greeting");
    assert!(!editor.text().contains("greeting"));
    editor.assert_one_step_from(&before);
}

#[test]
fn two_datasets_play_side_by_side_on_the_same_inputs() {
    let clips = |editor: &Editor| {
        [editor.instance(), editor.app().instance_beside().unwrap()].map(|instance| first_sample(instance).0)
    };
    let mut editor = Editor::on_sample("locomotion");
    editor.choose("Second dataset", "heavy");
    assert_eq!(clips(&editor), ["idle", "idle_soldier"]);
    editor.fill("Value of speed", "0.5");
    editor.play(0.3);
    assert_eq!(clips(&editor), ["walk", "walk_heavy"]);
    editor.click("Restart preview");
    assert_eq!(clips(&editor), ["walk", "walk_heavy"]);
    editor.click("State Idle");
    editor.press(Key::S);
    assert_eq!(clips(&editor), ["idle", "idle_soldier"]);
    editor.click(BACK);
    editor.play(0.3);
    assert_eq!(clips(&editor), ["walk", "walk_heavy"]);
    editor.choose("Second dataset", "nothing");
    assert!(editor.app().instance_beside().is_none());
}
