//! The axis gizmo's views, and the trails of joints.

use eframe::egui::vec2;
use glam::Vec3;

use crate::ui::driver::Editor;

const JOINTS: [&str; 4] = ["head", "hand_l", "hand_r", "foot_l"];

/// Checks that the screen shows the joints to one scale, with these directions to the right and upwards.
#[track_caller]
fn assert_seen_with(editor: &Editor, right: Vec3, up: Vec3) {
    let on_screen =
        |joint: &str| editor.rect(&format!("Joint {joint}")).center() - editor.rect("Joint hips").center();
    let flat = |joint: &str| {
        let offset = editor.joint(joint) - editor.joint("hips");
        vec2(offset.dot(right), -offset.dot(up))
    };
    let scale = on_screen("hand_l").length() / flat("hand_l").length();
    for joint in JOINTS {
        assert!((on_screen(joint) - flat(joint) * scale).length() < 1.0, "{joint}");
    }
}

#[test]
fn the_axes_lead_to_orthographic_views_and_an_orbit_back_to_perspective() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Play or pause");
    editor.click("Show the skeleton");
    editor.click("Front view");
    assert_seen_with(&editor, Vec3::X, Vec3::Y);
    editor.click("Back view");
    assert_seen_with(&editor, Vec3::NEG_X, Vec3::Y);
    editor.click("Left view");
    assert_seen_with(&editor, Vec3::NEG_Z, Vec3::Y);
    editor.click("Top view");
    editor.click("Frame the character");
    assert_seen_with(&editor, Vec3::X, Vec3::NEG_Z);

    editor.drag(("3D preview", 0.8, 0.7), ("3D preview", 0.7, 0.5));
    editor.click("Switch to orthographic");
    editor.drag(("3D preview", 0.8, 0.7), ("3D preview", 0.7, 0.6));
    assert!(editor.shows("Switch to perspective"), "a projection that was asked for stays");
}

#[test]
fn a_picked_joint_leaves_a_trail_behind_it_and_in_a_clip_also_ahead() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Show the skeleton");
    editor.click("Joint head");
    editor.click("Trail of head");
    editor.fill("Value of speed", "1.4");
    editor.play(2.0);
    let trail = editor.app().shown_trails().remove(0);
    assert!(trail[trail.len() - 1].distance(editor.in_world("head")) < 1e-4);
    assert!((trail[trail.len() - 1].z - trail[0].z - 1.4).abs() < 0.03, "one second of walking");

    editor.click("Clip walk");
    editor.click(("Timeline", 0.5, 0.03));
    let (trail, head) = (editor.app().shown_trails().remove(0), editor.in_world("head").z + 0.7);
    assert!((trail[0].z + 0.7 - head).abs() < 0.06 && (trail[trail.len() - 1].z - 0.7 - head).abs() < 0.06);
    editor.click("Remove the joints' trails");
    assert!(editor.app().shown_trails().is_empty());
}

#[test]
fn the_side_that_was_orbited_to_stays_until_the_character_is_framed() {
    let mut editor = Editor::on_sample("locomotion");
    editor.add_parameter("Target", "gaze");
    editor.click("Show the skeleton");
    let is_from_behind =
        |editor: &Editor| editor.rect("Joint hand_l").left() < editor.rect("Joint hand_r").left();
    let start = editor.rect("3D preview").left_center() + vec2(10.0, 0.0);
    editor.drag(start, start + vec2(320.0, 0.0));
    assert!(is_from_behind(&editor));
    editor.click("Value of gaze");
    assert!(editor.shows("gaze handle") && is_from_behind(&editor));
    editor.click("Frame the character");
    assert!(!is_from_behind(&editor));
}
