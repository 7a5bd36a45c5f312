//! Layers, the Masks panel and the Tasks panel.

use limber_document::Scope;
use limber_document::kinds::Mask;

use super::driver::Editor;
use super::steps::{GRAPH, LOGIC};

fn paint(editor: &mut Editor, button: &str, joint: &str) {
    editor.fill("Find a joint", joint);
    editor.click(format!("{button} {joint} and below"));
}

fn add_mask(editor: &mut Editor, name: &str) {
    editor.click("Masks tab");
    editor.click("Add mask");
    editor.enter(name);
}

/// The right hand and the feet, a quarter of a second after a restart.
fn hand_and_feet(editor: &mut Editor) -> [glam::Vec3; 3] {
    editor.click("Restart preview");
    editor.play(0.25);
    ["hand_r", "foot_l", "foot_r"].map(|joint| editor.joint(joint))
}

#[test]
fn a_layer_with_a_machine_an_off_state_and_a_mask_moves_the_arm_alone() {
    let mut editor = Editor::on_sample("locomotion");
    editor.add_parameter("Bool", "greet");
    editor.click("Pose graph");
    editor.click("Node State machine");
    editor.rename("Body");
    editor.add((GRAPH, 0.85, 0.75), "layer blend");
    editor.wire("Body", "Layer blend: Base");
    editor.wire("Layer blend", "Result: Pose");
    editor.drag("Layer blend: Layer 1 pin", (GRAPH, 0.6, 0.7));
    editor.enter("layer");
    editor.drag("Layer: Source pin", (GRAPH, 0.3, 0.75));
    editor.enter("state machine");

    editor.double_click("Node State machine");
    editor.add((GRAPH, 0.7, 0.2), "off state");
    editor.drag_clip("wave", (GRAPH, 0.7, 0.8));
    editor.join("State Off", "State wave");
    editor.choose("Add condition", "Add greet is true");
    add_mask(&mut editor, "arm");
    paint(&mut editor, "Paint", "shoulder_r");
    editor.click("State wave");
    editor.click("Weight and mask");
    editor.drag("Mask arm", "Layer data: Mask pin");
    assert!(editor.rect(LOGIC).contains_rect(editor.rect("Node Mask")));

    editor.fill("Value of speed", "1.4");
    let [hand, feet @ ..] = hand_and_feet(&mut editor);
    assert_eq!(editor.sampled_clips(), ["walk"]);
    editor.click("Value of greet");
    let [waving_hand, waving_feet @ ..] = hand_and_feet(&mut editor);
    assert!(waving_hand.y > hand.y + 0.3);
    assert_eq!(waving_feet, feet);

    editor.fill("Layer data: Layer weight", "0");
    assert!(hand_and_feet(&mut editor)[0].distance(hand) < 1e-5);
}

#[test]
fn a_mask_is_painted_with_a_feathered_edge_and_erased() {
    let mut editor = Editor::on_mannequin();
    add_mask(&mut editor, "upper body");
    let weights = |editor: &Editor| {
        let (_, mask) = editor.document().all::<Mask>(&Scope::Masks).next().unwrap();
        ["hips", "spine", "chest", "neck", "head", "hand_l", "hand_r"]
            .map(|joint| mask.weights.get(joint).copied().unwrap_or(0.0))
    };
    editor.fill("Feather", "3");
    paint(&mut editor, "Paint", "spine");
    assert_eq!(weights(&editor), [0.0, 0.25, 0.5, 0.75, 1.0, 1.0, 1.0]);
    paint(&mut editor, "Erase", "shoulder_l");
    assert_eq!(weights(&editor), [0.0, 0.25, 0.5, 0.75, 1.0, 0.0, 1.0]);

    editor.fill("Find a joint", "head");
    editor.drag(("Weight of head", 0.9, 0.5), ("Weight of head", -0.1, 0.5));
    assert_eq!(weights(&editor)[4], 0.0);
    editor.undo();
    assert_eq!(weights(&editor), [0.0, 0.25, 0.5, 0.75, 1.0, 0.0, 1.0]);
}

#[test]
fn a_folded_branch_hides_its_joints_until_they_are_searched_for() {
    let mut editor = Editor::on_sample("layers");
    editor.click("Masks tab");
    editor.click("Mask upper body");
    assert!(editor.shows("Weight of chest"));
    editor.click("Fold spine");
    assert!(editor.shows("Weight of thigh_l") && !editor.shows("Weight of chest"));
    editor.fill("Find a joint", "chest");
    assert!(editor.shows("Weight of chest") && !editor.is_modified());
}

#[test]
fn deleting_a_mask_says_what_uses_it() {
    let mut editor = Editor::on_sample("layers");
    editor.click("Masks tab");
    editor.click("Mask right arm");
    editor.click("Delete mask");
    editor.label_with("Wave");
    editor.click("Cancel");
    assert!(!editor.is_modified());
}

#[test]
fn a_selected_task_shows_its_own_pose() {
    let mut editor = Editor::on_sample("layers");
    editor.choose("Value of action", "wave");
    editor.play(0.4);
    editor.click("Play or pause");
    editor.click("Tasks tab");
    let waving = editor.joint("hand_r");
    assert!(waving.y > editor.joint("chest").y);

    editor.click("Clips tab");
    editor.click("Clip wave");
    editor.click("Tasks tab");
    editor.click(editor.label_with("Task Sample idle"));
    assert!(editor.joint("hand_r").y < editor.joint("spine").y);
    editor.click("Back to the final pose");
    assert_eq!(editor.joint("hand_r"), waving);
}

#[test]
fn with_no_pose_the_character_holds_still_and_the_states_go_on() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Tasks tab");
    editor.choose("Level of detail", "No pose");
    let foot = editor.joint("foot_l");
    editor.fill("Value of speed", "3");
    editor.play(0.3);
    assert_eq!((editor.states(), editor.joint("foot_l")), (vec!["Move".to_owned()], foot));
    editor.choose("Level of detail", "Everything");
    assert_ne!(editor.joint("foot_l"), foot);
}
