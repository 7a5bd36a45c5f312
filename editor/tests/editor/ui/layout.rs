//! The bottom panels on a small laptop's screen.

use super::driver::Editor;

/// Checks that the controls lie from left to right without touching, and end before the preview.
#[track_caller]
fn assert_in_a_row(editor: &Editor, labels: &[&str]) {
    for pair in [labels, &["Preview tab"]].concat().windows(2) {
        let [left, right] = [pair[0], pair[1]].map(|label| editor.rect(label));
        assert!(left.right() < right.left(), "{pair:?} overlap: {left} and {right}");
    }
}

#[test]
fn no_control_covers_another_or_leaves_its_panel_at_1366_by_768() {
    let mut editor = Editor::on_sample("layers");
    editor.resize(1366.0, 768.0);
    editor.click("Clip walk");
    editor.click("Add range");
    assert_in_a_row(&editor, &["Find a clip", "Snap to frames", "Add marker", "Detect footsteps"]);
    assert_in_a_row(&editor, &["Find a clip", "Mark ID", "Mark Value type", "Delete mark"]);
    assert!(editor.rect("Mark Value type").bottom() < 768.0);

    editor.click("Datasets tab");
    editor.click("Derive dataset");
    assert_in_a_row(&editor, &["Derive dataset", "Add slot", "Fill by name", "Find a slot"]);
    assert_in_a_row(&editor, &["Slot idle", "Clip for idle", "Override idle", "Reset idle", "Clear idle"]);

    editor.click("Masks tab");
    assert_in_a_row(&editor, &["Add mask", "Find a joint", "Weight to paint", "Feather"]);
    assert_in_a_row(
        &editor,
        &["Fold hips", "Weight of hips", "Paint hips and below", "Erase hips and below"],
    );
}
