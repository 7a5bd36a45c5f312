//! Counting, snapping and stepping in frames. The mannequin's walk has 60 of them in its second.

use eframe::egui::Key;

use super::{ruler, walk, walk_in_the_timeline};

#[test]
fn a_dragged_marker_snaps_to_a_frame_and_is_typed_in_frames() {
    let mut editor = walk_in_the_timeline();
    editor.click("Count in frames");
    editor.drag("Marker right", ruler(0.41));
    assert_eq!(walk(&editor).markers[1].time, 25.0 / 60.0);
    editor.fill("Mark Time", "40");
    assert_eq!(walk(&editor).markers[1].time, 40.0 / 60.0);
    editor.click("Snap to frames");
    editor.drag("Marker right", ruler(0.41));
    assert!((walk(&editor).markers[1].time - 0.41).abs() < 0.003);
}

#[test]
fn the_buttons_and_the_keys_step_by_the_clips_frames() {
    let mut editor = walk_in_the_timeline();
    // From between frames 12 and 13, to frame 15 and then 14.
    editor.click(ruler(0.21));
    editor.click("Next frame of the clip");
    (0..3).for_each(|_| editor.press(Key::Period));
    editor.press(Key::Comma);
    editor.click("Add marker");
    editor.click("Previous frame of the clip");
    editor.click("Add marker");
    let times: Vec<f32> = walk(&editor).markers[2..].iter().map(|marker| marker.time).collect();
    assert_eq!(times, [0.25, 0.233]);
}

#[test]
fn the_playhead_is_typed_in_seconds_or_in_frames() {
    let mut editor = walk_in_the_timeline();
    editor.fill("Playhead", "0.3");
    editor.click("Add marker");
    editor.click("Count in frames");
    editor.fill("Playhead", "45");
    editor.click("Add marker");
    editor.fill("Playhead", "900");
    editor.click("Add marker");
    let times: Vec<f32> = walk(&editor).markers[2..].iter().map(|marker| marker.time).collect();
    assert_eq!(times, [0.3, 45.0 / 60.0, 1.0]);
}
