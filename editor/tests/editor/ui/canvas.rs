//! Editing on the canvases: wires, the palette, the clipboard and problems.

use eframe::egui::{Key, Modifiers, vec2};

use super::driver::Editor;
use super::steps::{GRAPH, LOGIC};

fn inside_move() -> Editor {
    let mut editor = Editor::on_sample("locomotion");
    editor.double_click("State Move");
    editor
}

#[test]
fn a_drag_is_one_undo_step() {
    let mut editor = Editor::on_sample("locomotion");
    let (text, start) = (editor.text(), editor.rect("State Move").center());
    editor.drag(start, start + vec2(40.0, 60.0));
    let moved = editor.text();
    assert!(editor.rect("State Move").center().distance(start + vec2(40.0, 60.0)) < 2.0);

    editor.click("Conduit Idle to Move");
    let field = editor.rect("Length").center();
    editor.drag(field, field + vec2(60.0, 0.0));
    assert_ne!(editor.text(), moved);
    for earlier in [moved, text] {
        editor.undo();
        assert_eq!(editor.text(), earlier);
    }
}

#[test]
fn a_wire_of_the_wrong_type_is_refused_with_the_reason() {
    let mut editor = inside_move();
    editor.wire("walk", "Velocity blend: Speed");
    editor.label_with("Speed takes a float, but walk gives a pose");
    assert!(!editor.is_modified());
}

#[test]
fn a_wire_that_makes_a_cycle_is_refused_with_the_reason() {
    let mut editor = inside_move();
    editor.add((GRAPH, 0.85, 0.85), "speed scale");
    editor.wire("Velocity blend", "Speed scale: Pose");
    let before = editor.text();
    editor.wire("Speed scale", "Velocity blend: Clip 1");
    editor.label_with("That would make a cycle");
    assert_eq!(editor.text(), before);
}

#[test]
fn the_palette_narrows_to_a_search_and_to_what_fits_a_wire() {
    let mut editor = inside_move();
    editor.right_click((GRAPH, 0.85, 0.85));
    assert!(editor.shows("Add Selector"));
    editor.type_text("blend ran");
    assert!(!editor.shows("Add Selector"));
    editor.click("Add Range blend");
    assert!(editor.shows("Node Range blend"));
    editor.undo();

    editor.drag("speed: output pin", (GRAPH, 0.1, 0.9));
    assert!(editor.shows("Add Compare") && !editor.shows("Add Not"));
    editor.press(Key::Escape);
    assert!(!editor.shows("Add Compare") && !editor.is_modified());
}

#[test]
fn a_state_is_duplicated_with_its_content_and_deleted_with_its_conduits() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("State Move");
    editor.press_with(Modifiers::COMMAND, Key::D);
    editor.double_click("State Move 2");
    assert!(editor.shows("Node Velocity blend") && editor.shows("Node jog"));

    editor.click("Back");
    editor.click("State Idle");
    editor.press(Key::Delete);
    assert!(!editor.shows("State Idle") && !editor.text().contains("Conduit"));
    editor.undo();
    assert!(editor.shows("Conduit Idle to Move") && editor.shows("Conduit Move to Idle"));
}

#[test]
fn states_pasted_into_another_graph_bring_their_conduits_parameters_and_clips() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("State Idle");
    editor.holding(Modifiers::SHIFT, |editor| editor.click("State Move"));
    editor.copy();
    editor.open_file("mannequin.glb");
    assert!(!editor.shows("Parameter speed"));
    editor.hover((GRAPH, 0.6, 0.2));
    editor.paste();
    editor.fill("Value of speed", "3");
    editor.play(0.3);
    assert_eq!(editor.states(), ["Move"]);
    assert!(editor.sampled_clips().contains(&"jog".into()));
}

#[test]
fn with_errors_the_last_good_graph_plays_and_a_click_on_the_problem_goes_to_its_node() {
    let mut editor = Editor::on_sample("layers");
    editor.right_click("Breathing: Source pin");
    editor.label_with("Stale");
    editor.fill("Value of speed", "2");
    assert!(editor.states().iter().any(|state| state.ends_with("Move")));
    editor.click("Export dataset");
    assert!(!editor.shows("File name"), "a graph with errors is not exported");

    editor.double_click("Node Actions");
    assert!(!editor.shows("Node Breathing"));
    editor.click(editor.label_with("Breathing: "));
    assert!(editor.shows("Node Breathing"));
    editor.wire("breathe", "Breathing: Source");
    assert!(!editor.labels().iter().any(|label| label.contains("Stale")));
}

#[test]
fn a_selector_is_driven_from_the_secondary_view_by_a_virtual_parameter() {
    let mut editor = Editor::on_mannequin();
    editor.add_parameter("Float", "speed");
    editor.add_parameter("Virtual", "fast");
    editor.drag("Result: Value pin", (LOGIC, 0.35, 0.4));
    editor.enter("compare");
    editor.drag("Parameter speed", "Compare: A pin");
    editor.fill("Compare: B", "3");

    editor.add((GRAPH, 0.8, 0.5), "blend tree");
    editor.enter("Move");
    editor.double_click("State Move");
    editor.add((GRAPH, 0.3, 0.5), "selector");
    editor.drag_clip("run", "Selector: Pose 1 pin");
    editor.drag_clip("walk", "Selector: Pose 2 pin");
    editor.click("Node Selector");
    editor.drag("Parameter fast", "Options: Condition 1 pin");
    editor.click("Options: Condition 2");
    assert!(editor.shows("Node Selector"));

    for (speed, clip) in [("2.9", "walk"), ("3.1", "run")] {
        editor.fill("Value of speed", speed);
        editor.click("Restart preview");
        assert_eq!(editor.sampled_clips(), [clip]);
    }
}

#[test]
fn several_clips_dropped_on_a_blend_fill_its_inputs_and_take_their_slots_away_again() {
    let mut editor = inside_move();
    let before = editor.text();
    editor.click("Clip attack_a");
    editor.holding(Modifiers::SHIFT, |editor| editor.click("Clip attack_c"));
    editor.drag_clip("attack_b", "Node Velocity blend");
    assert!(editor.shows("Velocity blend: Clip 6 pin") && !editor.shows("Velocity blend: Clip 7 pin"));
    assert!(editor.text().contains("Slot(name: \"attack_c\")") && !before.contains("attack_c"));

    editor.press(Key::Delete);
    assert!(!editor.text().contains("attack_"));
    // `heavy` overrides this slot, so it stays.
    editor.click("Node walk");
    editor.press(Key::Delete);
    assert!(editor.text().contains("Slot(name: \"walk\")"));
}

#[test]
fn escape_drops_what_was_typed_into_a_number() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Conduit Idle to Move");
    editor.click("Length");
    editor.type_text("9");
    editor.press(Key::Escape);
    editor.frames(5);
    assert!(!editor.is_modified());
    editor.fill("Length", "9");
    assert!(editor.text().contains("length: 9.0"));
}

#[test]
fn a_duplicate_lies_on_top_of_its_original() {
    let mut editor = Editor::on_sample("locomotion");
    // Keys end in random letters, and one copy might lie on top by chance.
    for _ in 0..6 {
        editor.click("State Idle");
        editor.press_with(Modifiers::COMMAND, Key::D);
        editor.click(editor.rect("State Idle").intersect(editor.rect("State Idle 2")).center());
        editor.press(Key::Delete);
        assert!(editor.shows("State Idle") && !editor.shows("State Idle 2"));
    }
}
