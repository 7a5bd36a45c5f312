//! Machines, names and messages can be read in a window of 1600 by 900.

use std::fmt::Write;

use eframe::egui::{Key, Modifiers, Rect, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use limber_document::arrange;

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

/// A machine with no stored positions that starts in `Idle`. Each conduit, such as `Idle Walk`, waits for a bool of its own.
fn unplaced(ways: &[&str]) -> Editor {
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
    on_graph(&format!(
        r#"pose: "m", parameters: {{{parameters}}},
        graphs: {{"root/pose": {{"m": StateMachine(entry: "Idle")}}, "m/states": {{{items}}}, {logic}}}"#
    ))
}

fn tidied(ways: &[&str]) -> Editor {
    let mut editor = unplaced(ways);
    editor.hover(GRAPH);
    editor.press_with(Modifiers::COMMAND, Key::L);
    editor.leave();
    assert_readable(&editor, ways);
    editor
}

#[track_caller]
fn assert_readable(editor: &Editor, ways: &[&str]) {
    for state in
        ways.iter().flat_map(|way| way.split(' ')).map(|state| editor.rect(&format!("State {state}")))
    {
        // A state is 50 high at full size.
        assert!(editor.rect(GRAPH).contains_rect(state) && state.height() >= 0.7 * 50.0, "{state}");
    }
    (0..ways.len()).for_each(|n| _ = editor.rect(&format!("When condition_{n}")));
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
fn a_long_chain_with_no_stored_positions_opens_in_rows_and_stays_put_when_it_is_joined() {
    let states = ["Idle", "J", "H", "G", "F", "E", "D", "C", "B", "A"];
    let ways: Vec<String> = states.windows(2).map(|pair| pair.join(" ")).collect();
    let ways = Vec::from_iter(ways.iter().map(String::as_str));
    let mut editor = unplaced(&ways);
    assert_readable(&editor, &ways);
    assert_reading_order(&editor, &states);
    assert!(!editor.is_modified());
    let canvas = editor.document().item(&editor.key("A")).unwrap().scope.clone();
    let before = arrange::frames(editor.document(), &canvas);
    editor.join("State H", "State A");
    assert!(editor.is_modified());
    assert_eq!(arrange::frames(editor.document(), &canvas), before);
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

#[test]
fn an_open_list_of_slots_drops_their_prefix_although_it_also_lists_clips() {
    let slots: String = (0..8).map(|n| format!(r#""s{n}": Slot(name: "{PREFIX}Take{n}"),"#)).collect();
    let mut editor = on_graph(&format!(
        r#"pose: "n", slots: {{{slots}}}, graphs: {{"root/pose": {{"n": Clip(slot: "s0")}}}}"#
    ));
    editor.click(format!("{PREFIX}Take0: Slot"));
    assert!(editor.shows("Clip: walk"));
    assert!(editor.draws("Take1", editor.rect(&format!("{PREFIX}Take1"))));
}

#[test]
fn cut_names_keep_the_word_that_tells_them_apart_in_lists_and_on_canvases() {
    // A cut in the middle would leave the same text of both.
    let name = |word| format!("{PREFIX}{word}_with_a_heavy_shield_additive");
    let [up, down] = ["Up", "Down"].map(name);
    let mut editor = on_graph(&format!(
        r#"pose: "b", parameters: {{"pu": Bool(name: "{up}"), "pd": Bool(name: "{down}")}},
        slots: {{"u": Slot(name: "{up}"), "d": Slot(name: "{down}")}}, graphs: {{
        "root/pose": {{"b": Crossfade(), "nu": Clip(slot: "u"), "nd": Clip(slot: "d"), "m": StateMachine(entry: "su")}},
        "m/states": {{"su": State(name: "{up}"), "sd": State(name: "{down}")}}}}"#
    ));
    let assert_told_apart = |editor: &Editor, role: &str| {
        for word in ["Up", "Down"] {
            let area = editor.rect(&format!("{role} {}", name(word)));
            let texts = editor.drawn_texts().into_iter().filter(|it| area.contains(it.1.center()));
            let texts: Vec<String> = texts.map(|it| it.0).collect();
            assert!(texts.iter().any(|it| it.contains('…') && it.contains(word)), "{role}: {texts:?}");
        }
    };
    editor.click("Datasets tab");
    ["Slot", "Node", "Outline", "Parameter"].into_iter().for_each(|role| assert_told_apart(&editor, role));
    editor.click(format!("Outline {up}"));
    assert_told_apart(&editor, "State");
    assert!(editor.rect(&up).height() > 2.0 * 12.0, "the inspector's heading wraps");

    editor.click("Clips tab");
    for (clip, name) in [("walk", &up), ("jog", &down)] {
        editor.choose_clips(&[clip]);
        editor.rename(name);
        if editor.shows("Only here") {
            editor.click("Only here");
        }
    }
    editor.fill("Find a clip", "Mocap");
    assert_told_apart(&editor, "Clip");
}

#[test]
fn the_names_of_settings_and_choices_are_whole_on_a_laptop() {
    let mut editor = on_graph(
        r#"pose: "b", graphs: {"root/pose": {"b": LayerBlend(layers: ["l"]), "l": Layer(mode: ModelAdditive)}}"#,
    );
    editor.resize(1366.0, 768.0);
    assert!(editor.draws("Additive in model space", editor.rect(GRAPH)), "{:?}", editor.drawn_texts());
    editor.click(("Node Layer", 0.5, 0.1));
    assert!(editor.draws("Additive in model space", editor.rect("Mode")), "{:?}", editor.drawn_texts());
    editor.click("Scene tab");
    editor.choose("Driver", "Keyboard");
    editor.hover("Find parameters");
    assert!(editor.draws("Find parameters", Rect::EVERYTHING));
}

fn with_seven_columns() -> Editor {
    let chain: String = (0..5).map(|n| format!(r#""n{n}": SpeedScale(pose: "n{}"),"#, n + 1)).collect();

    on_graph(&format!(r#"pose: "n0", graphs: {{"root/pose": {{{chain} "n5": LayerBlend()}}}}"#))
}

#[test]
fn a_node_that_is_dropped_on_a_wire_of_a_wide_graph_still_shows_its_pins_names() {
    let mut editor = with_seven_columns();
    editor.resize(1760.0, 900.0);
    editor.add((GRAPH, 0.6, 0.8), "look-at");
    assert!(editor.draws("Target", editor.rect(GRAPH)), "the graph starts out readable");
    let wire = editor.rect("Result: Pose pin").center() - vec2(14.0, 6.0);
    editor.drag(("Node Look-at", 0.5, 0.5), wire);
    editor.leave();
    assert!(editor.text().contains(r#"LookAt(pose: "n0""#), "{}", editor.text());
    assert!(editor.draws("Target", editor.rect(GRAPH)));
    assert!(editor.rect(GRAPH).contains_rect(editor.rect("Node Result")));
}

#[test]
fn conditions_keep_their_size_on_the_screen_while_they_have_room() {
    let mut editor = unplaced(&["Idle Walk", "Walk Run"]);
    let heights = |editor: &Editor| {
        let mut texts = editor.drawn_texts().into_iter();
        let words = texts.find(|it| it.0 == "condition_0" && editor.rect(GRAPH).contains_rect(it.1));
        [editor.rect("State Idle").height(), words.unwrap().1.height()]
    };
    let [state, words] = heights(&editor);
    editor.zoom(GRAPH, 0.55 * 50.0 / state);
    let [far_state, far_words] = heights(&editor);
    assert!(far_state < 0.56 * 50.0 && far_words >= 0.8 * words * 50.0 / state, "{words} {far_words}");
}

#[test]
fn a_pose_graph_of_seven_columns_shows_its_pins_names_on_a_laptop() {
    let mut editor = with_seven_columns();
    editor.resize(1366.0, 768.0);
    assert!(editor.rect(GRAPH).contains_rect(editor.rect("Node Layer blend")));
    assert!(editor.draws("Base", editor.rect(GRAPH)), "{:?}", editor.drawn_texts());
}

#[test]
fn a_condition_lies_nearer_to_its_own_arrow_than_to_the_next() {
    let mut editor = Editor::on_mannequin();
    editor.resize(1600.0, 900.0);
    let origin = editor.rect(GRAPH).center();
    for (clip, offset) in [
        ("idle", vec2(-40.0, 60.0)),
        ("wave", vec2(167.0, -70.0)),
        ("jog", vec2(167.0, 20.0)),
        ("run", vec2(167.0, -161.0)),
    ] {
        editor.drag_clip(clip, origin + offset);
    }
    for (from, to, condition) in
        [("idle", "run", "fully in"), ("wave", "idle", "finished"), ("idle", "jog", "always")]
    {
        editor.join(&format!("State {from}"), &format!("State {to}"));
        editor.enter(condition);
    }
    let [idle, wave, jog] = ["idle", "wave", "jog"].map(|it| editor.rect(&format!("State {it}")).center());
    let label = editor.rect("When finished").center();
    let [own, other] = [wave, jog].map(|end| (label - idle).dot((end - idle).normalized().rot90()).abs());
    assert!(own < other, "{own} {other}");
}
