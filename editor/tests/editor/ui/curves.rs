//! Drawing a curve in the clip timeline, and reading it in the graph.

use eframe::egui::{Key, vec2};
use limber_document::markup::{ClipCurve, CurveShape};
use limber_runtime::Id;

use super::driver::Editor;

fn curves(editor: &Editor) -> Vec<ClipCurve> {
    editor.document().markup_of("idle").curves
}

fn values(editor: &Editor) -> Vec<f32> {
    curves(editor)[0].keys.iter().map(|key| key.value).collect()
}

fn with_new_curve() -> Editor {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Clip idle");
    editor.click("Add curve");
    editor.enter("blink");
    editor
}

#[test]
fn keys_are_added_dragged_typed_and_deleted_one_undoable_step_each() {
    let mut editor = with_new_curve();
    assert_eq!((curves(&editor)[0].id.as_str(), values(&editor)), ("blink", vec![0.0, 0.0]));
    editor.double_click(("Curve blink", 0.5, 0.5));
    assert_eq!(values(&editor), [0.0, 0.5, 0.0]);
    let (key, length) = (editor.rect("Key 2 of blink").center(), curves(&editor)[0].keys[2].time);
    editor.drag(key, key + vec2(editor.rect("Curve blink").width() / 4.0, -100.0));
    assert_eq!(values(&editor), [0.0, 1.0, 0.0]);
    assert!((curves(&editor)[0].keys[1].time / length - 0.75).abs() < 0.01);
    editor.fill("Key Value", "2.5");
    assert_eq!(values(&editor), [0.0, 2.5, 0.0]);
    editor.right_click(("Curve blink", 0.2, 0.3));
    editor.click("Stepped");
    assert_eq!(curves(&editor)[0].shape, CurveShape::Step);
    editor.click("Key 2 of blink");
    editor.press(Key::Delete);
    for expected in [&[0.0, 0.0][..], &[0.0, 2.5, 0.0], &[0.0, 2.5, 0.0], &[0.0, 1.0, 0.0], &[0.0, 0.5, 0.0]]
    {
        assert_eq!(values(&editor), expected);
        editor.undo();
    }
    editor.click(("Curve blink", 0.5, 0.3));
    editor.click("Delete curve");
    assert_eq!(curves(&editor), []);
}

#[test]
fn a_drawn_curve_is_saved_plays_in_the_preview_and_can_be_picked_for_a_node() {
    let mut editor = with_new_curve();
    for key in ["Key 1 of blink", "Key 2 of blink"] {
        editor.click(key);
        editor.fill("Key Value", "0.75");
    }
    editor.save();
    let mut editor = editor.restart_on("locomotion.graph.ron");
    editor.play(0.1);
    assert_eq!(editor.instance().curve(Id::new("blink")), 0.75);

    editor.click("Conduit Idle to Move");
    editor.click("Logic as nodes");
    editor.add(("Logic canvas", 0.1, 0.85), "clip curve");
    editor.click(editor.label_with("Known IDs for"));
    editor.click("blink");
    assert!(editor.text().contains("ClipCurve(id: \"blink\")"));
}
