//! Machines, names and messages can be read in a window of 1600 by 900.

use std::fmt::Write;

use eframe::egui::{Key, Modifiers, Rect, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use super::driver::Editor;
use super::steps::GRAPH;

/// Opens a graph for the mannequin. `content` is the text that follows its model.
fn on_graph(content: &str) -> Editor {
    let editor = Editor::on_sample("locomotion");
    let text = format!(r#"(version: 2, model: "mannequin.glb", {content})"#);
    std::fs::write(editor.path("test.graph.ron"), text).unwrap();
    let mut editor = editor.restart_on("test.graph.ron");
    editor.resize(1600.0, 900.0);
    editor
}

/// A tidied machine that starts in `Idle`. Each conduit, such as `Idle Walk`, waits for a bool of its own.
fn tidied(ways: &[&str]) -> Editor {
    let states: std::collections::BTreeSet<&str> = ways.iter().flat_map(|way| way.split(' ')).collect();
    let [mut parameters, mut items, mut logic] = [const { String::new() }; 3];
    states.iter().for_each(|state| write!(items, r#""{state}": State(name: "{state}"),"#).unwrap());
    for (n, (from, to)) in ways.iter().map(|way| way.split_once(' ').unwrap()).enumerate() {
        write!(parameters, r#""p{n}": Bool(name: "condition_{n}"),"#).unwrap();
        write!(items, r#""c{n}": Conduit(from: "{from}", to: "{to}"),"#).unwrap();
        write!(
            logic,
            r#""c{n}/logic": {{"v{n}": Parameter(of: "p{n}"), "t{n}": Transition(condition: "v{n}")}},"#
        )
        .unwrap();
    }
    let mut editor = on_graph(&format!(
        r#"pose: "m", parameters: {{{parameters}}},
        graphs: {{"root/pose": {{"m": StateMachine(entry: "Idle")}}, "m/states": {{{items}}}, {logic}}}"#
    ));
    editor.hover(GRAPH);
    editor.press_with(Modifiers::COMMAND, Key::L);
    editor.leave();
    for state in states.iter().map(|state| editor.rect(&format!("State {state}"))) {
        // A state is 50 high at full size.
        assert!(editor.rect(GRAPH).contains_rect(state) && state.height() >= 0.7 * 50.0, "{state}");
    }
    (0..ways.len()).for_each(|n| _ = editor.rect(&format!("When condition_{n}")));
    editor
}

#[track_caller]
fn assert_reading_order(editor: &Editor, states: &[&str]) {
    let boxes: Vec<Rect> = states.iter().map(|state| editor.rect(&format!("State {state}"))).collect();
    let follows = |a: &Rect, b: &Rect| b.top() > a.bottom() || (b.bottom() > a.top() && b.left() > a.right());
    assert!(boxes.is_sorted_by(follows), "{states:?} {boxes:?}");
}

#[test]
fn tidy_wraps_a_long_chain_into_rows() {
    let states = ["Idle", "J", "H", "G", "F", "E", "D", "C", "B", "A"];
    let ways: Vec<String> = states.windows(2).map(|pair| pair.join(" ")).collect();
    assert_reading_order(&tidied(&Vec::from_iter(ways.iter().map(String::as_str))), &states);
}

#[test]
fn tidy_keeps_ten_states_in_linked_chains_readable() {
    let editor = tidied(&[
        "Idle Start",
        "Start Move",
        "Move Stop",
        "Stop Idle",
        "Move Pivot",
        "Pivot Move",
        "Idle Turn",
        "Turn Idle",
        "Idle Jump",
        "Move Jump",
        "Jump Loop",
        "Loop Land",
        "Land Idle",
        "Land Roll",
        "Roll Idle",
    ]);
    assert_reading_order(&editor, &["Start", "Move"]);
    assert_reading_order(&editor, &["Jump", "Loop", "Land"]);
}

#[test]
fn each_arrow_of_a_tight_fan_shows_its_condition_clear_of_the_others() {
    let mut editor = Editor::on_sample("hero");
    editor.resize(1600.0, 900.0);
    editor.double_click("Node Body");
    for (state, y) in [("State Slide", 0.0), ("State Jump", -80.0), ("State Attack", 80.0)] {
        editor.drag(state, editor.rect("State Ground").center() + vec2(290.0, y));
    }
    editor.leave();
    let labels: Vec<String> = editor.labels().into_iter().filter(|it| it.starts_with("When ")).collect();
    assert_eq!(labels.len(), 6, "{labels:?}");
    let ground = editor.rect("State Ground").center();
    for (state, conditions) in [
        ("State Jump", ["When jump", "When moving"]),
        ("State Slide", ["When slide", "When not slide"]),
        ("State Attack", ["When attacking", "When not attacking"]),
    ] {
        let state = editor.rect(state).center();
        // The arrows there and back each lie 7 to the right of the line between the states' middles.
        for (side, own) in [-7.0, 7.0].into_iter().zip(conditions) {
            let across = (state - ground).normalized().rot90() * side;
            for other in labels.iter().filter(|label| !label.starts_with(own)) {
                let area = editor.rect(other).shrink(3.0);
                let mut points = (0..=100).map(|step| ground.lerp(state, step as f32 / 100.0) + across);
                assert!(!points.any(|point| area.contains(point)), "{other} is on the arrow of {own}");
            }
        }
    }
}

const PREFIX: &str = "Mocap_Session04_Locomotion_Unarmed_";

/// A blend space of three clips whose slots have long names.
fn with_long_names() -> Editor {
    let [mut slots, mut nodes, mut samples] = [const { String::new() }; 3];
    for (x, name) in ["Left", "Ahead", "Right"].into_iter().enumerate() {
        write!(slots, r#""s{x}": Slot(name: "{PREFIX}{name}"),"#).unwrap();
        write!(nodes, r#""n{x}": Clip(slot: "s{x}"),"#).unwrap();
        write!(samples, r#"(pose: "n{x}", x: {x}.0),"#).unwrap();
    }
    on_graph(&format!(
        r#"pose: "b", slots: {{{slots}}}, graphs: {{"root/pose": {{"b": BlendSpace(samples: [{samples}]), {nodes}}}}}"#
    ))
}

#[test]
fn long_names_in_a_drop_down_and_a_plot_lose_the_words_that_they_share() {
    let mut editor = with_long_names();
    editor.click((format!("Node {PREFIX}Ahead").as_str(), 0.5, 0.05));
    let slot =
        editor.harness.get_all_by_label("Slot").filter_map(|it| it.accesskit_node().value()).next_back();
    assert_eq!(slot.as_deref(), Some("Ahead"));
    editor.click(("Node Blend space", 0.5, 0.05));
    let whole_names =
        |editor: &Editor| editor.labels().iter().filter(|it| **it == format!("{PREFIX}Right")).count();
    let before = whole_names(&editor);
    editor.hover("Label Right");
    editor.play(1.0);
    assert_eq!(whole_names(&editor), before + 1);
}

#[test]
fn a_long_problem_wraps_inside_its_panel() {
    let name = "a very long name ".repeat(20);
    let mut editor = on_graph(&format!(
        r#"pose: "n", slots: {{"s": Slot(name: "{name}")}}, graphs: {{"root/pose": {{"n": Clip(slot: "s")}}}}"#
    ));
    editor.click("Problems tab");
    for width in [1600.0, 1500.0, 1366.0] {
        editor.resize(width, 900.0);
        let rows = editor.labels().into_iter().filter(|it| it.contains(name.trim()) && it.contains(": "));
        let rows: Vec<Rect> =
            rows.map(|it| editor.rect(&it)).filter(|it| it.top() > editor.rect(GRAPH).bottom()).collect();
        assert!(
            !rows.is_empty() && rows.iter().all(|row| row.right() <= editor.rect(GRAPH).right()),
            "{rows:?}"
        );
    }
}
