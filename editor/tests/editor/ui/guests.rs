//! Other graphs, plugged into graph slots in the preview.

use std::fs;

use super::driver::Editor;

fn guest_states(editor: &Editor) -> Option<Vec<String>> {
    let host = editor.instance();
    host.plugged(host.graph().graph_slot("bench").unwrap()).map(|guest| guest.states())
}

fn choose_guest(editor: &mut Editor, file: &str) {
    editor.choose("Preview", "Choose a graph file…");
    editor.pick_file(file);
}

#[test]
fn a_plugged_graph_is_driven_by_its_own_controls_and_can_be_taken_out() {
    let mut editor = Editor::on_sample("bench");
    editor.fill("Value of pace", "8");
    editor.click("Value of use");
    editor.play(0.5);
    assert_eq!(guest_states(&editor).unwrap(), ["Sit"]);
    editor.fill("Value of pace", "1");
    editor.click("Value of stand");
    assert_eq!(guest_states(&editor).unwrap(), ["StandUp"]);

    editor.click("sitting in bench");
    assert_eq!((guest_states(&editor), editor.states()), (None, vec!["Idle".to_owned()]));
    assert!(!editor.shows("Value of stand"));
}

#[test]
fn a_plugged_graphs_controls_keep_their_values_through_a_restart() {
    let mut editor = Editor::on_sample("bench");
    editor.fill("Value of pace", "2");
    editor.click("Restart preview");
    let host = editor.instance();
    let guest = host.plugged(host.graph().graph_slot("bench").unwrap()).unwrap();
    assert_eq!(guest.value("pace"), Some(limber_runtime::Value::Float(2.0)));
}

#[test]
fn a_graph_for_another_skeleton_is_refused_and_the_character_plays_on() {
    let mut editor = Editor::on_sample("bench");
    let mut model = fs::read(editor.path("mannequin.glb")).unwrap();
    let name = model.windows(6).position(|bytes| bytes == b"\"neck\"").unwrap();
    model[name..name + 6].copy_from_slice(b"\"nape\"");
    fs::write(editor.path("other.glb"), model).unwrap();
    let sitting = fs::read_to_string(editor.path("sitting.graph.ron")).unwrap();
    fs::write(editor.path("other.graph.ron"), sitting.replace("mannequin.glb", "other.glb")).unwrap();

    editor.double_click("State Bench");
    editor.click("Node bench");
    choose_guest(&mut editor, "other.graph.ron");
    assert!(editor.label_with("another skeleton").contains("other.graph.ron"));
    editor.click("Value of use");
    let hand = editor.joint("hand_r");
    editor.play(0.2);
    assert_eq!(editor.states(), ["Idle"]);
    assert_ne!(editor.joint("hand_r"), hand);

    choose_guest(&mut editor, "sitting.graph.ron");
    assert_eq!(guest_states(&editor).unwrap(), ["SitDown"]);
}

#[test]
fn a_plugged_graph_has_lanes_and_reasons_in_the_timeline() {
    let mut editor = Editor::on_sample("bench");
    editor.click("Timeline tab");
    editor.fill("Value of pace", "8");
    editor.click("Value of use");
    editor.play(1.0);
    editor.label_with("Sit from frame");
    editor.click(editor.label_with("Lane bench: "));
    assert!(editor.shows("The graph in bench was applied") && editor.shows("it is in Sit"));
    assert!(editor.shows("Sit to StandUp did not fire") && editor.shows("stand is false, needs true"));

    editor.fill("Value of pace", "1");
    editor.click("Value of stand");
    editor.play(0.2);
    assert!(editor.shows("Lane bench: stand") && editor.shows("it is in StandUp"));
}
