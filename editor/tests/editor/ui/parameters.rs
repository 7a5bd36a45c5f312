//! Adding parameters.

use limber_document::Scope;
use limber_document::kinds::{FloatParameter, LookAt, Parameter};

use super::driver::Editor;
use super::steps::GRAPH;

#[test]
fn a_wire_from_an_input_makes_a_parameter_that_starts_at_the_pin_s_value() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Pose graph");
    editor.add((GRAPH, 0.7, 0.75), "look-at");
    let before = editor.text();
    editor.drag("Look-at: Weight pin", (GRAPH, 0.3, 0.9));
    editor.enter("new parameter");
    editor.press(eframe::egui::Key::Enter);
    let weight = editor.document().named(&Scope::Parameters, "weight").unwrap();
    assert_eq!(editor.document().get::<FloatParameter>(weight).unwrap().default, 1.0);
    assert!(editor.shows("Node weight"));
    editor.undo();
    assert_eq!(editor.text(), before);

    editor.drag("Look-at: Target pin", (GRAPH, 0.3, 0.9));
    editor.click("Add New parameter");
    editor.enter("gaze");
    let document = editor.document();
    let look_at = document.items().find_map(|(key, _)| document.get::<LookAt>(key)).unwrap();
    let reader = document.get::<Parameter>(look_at.target.get().unwrap()).unwrap();
    assert_eq!(reader.of.get().and_then(|of| document.name(of)), Some("gaze"));
}

#[test]
fn a_new_parameter_is_brought_into_sight() {
    let mut editor = Editor::on_mannequin();
    editor.resize(1366.0, 768.0);
    for number in 0..12 {
        editor.add_parameter(["Float", "Bool"][number % 2], &format!("p{number}"));
        let row = editor.rect(&format!("Parameter p{number}"));
        assert!(row.bottom() <= 768.0, "{row}");
    }
}

#[test]
fn a_name_is_typed_on_after_it_has_outgrown_the_inspector_s_heading() {
    let mut editor = Editor::on_mannequin();
    editor.choose("Add parameter", "Float");
    (0..20).for_each(|_| editor.type_text("long_"));
    editor.enter("name");
    assert!(editor.shows(&format!("Parameter {}name", "long_".repeat(20))));
}
