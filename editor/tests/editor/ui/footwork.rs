//! Adding a foot lock and a stride warp, their overlays and their reasons.

use eframe::egui::vec2;
use limber_document::Scope;
use limber_document::kinds::FootLock;

use super::driver::Editor;

fn max_drag(editor: &Editor) -> f32 {
    editor.document().all::<FootLock>(&Scope::root()).next().unwrap().1.max_drag
}

#[test]
fn a_new_foot_lock_holds_the_feet_at_once_and_its_ring_is_dragged_undone_and_saved() {
    let mut editor = Editor::on_sample("locomotion");
    editor.append("foot lock", "Foot lock");
    editor.play(0.2);
    let feet = editor.instance().locked_feet();
    assert!(feet.len() == 2 && feet.iter().all(|foot| foot.pin.is_held()));

    editor.click("Node Foot lock");
    let handle = editor.rect("Max drag handle").center();
    editor.drag(handle, handle + vec2(25.0, 0.0));
    let dragged = max_drag(&editor);
    assert!(dragged > 0.55, "{dragged}");
    editor.undo();
    assert_eq!(max_drag(&editor), 0.5);
    editor.redo();

    editor.play(0.1);
    editor.click("Why?");
    editor.click("Step back one frame");
    assert!(editor.shows("The lock of foot_l was applied"), "{}", editor.label_with("The lock"));
    editor.save();
    assert_eq!(max_drag(&editor.restart_on("locomotion.graph.ron")), dragged);
}

#[test]
fn a_new_stride_warp_sets_the_speed_of_the_walk_under_it() {
    let mut editor = Editor::on_sample("locomotion");
    editor.append("stride warp", "Stride warp");
    editor.click("Node Stride warp");
    editor.fill("Speed", "1.75");
    editor.fill("Value of speed", "1.4");
    editor.play(1.5);
    let before = editor.place();
    editor.play(1.0);
    assert!((editor.place().distance(before) - 1.75).abs() < 0.06);
}
