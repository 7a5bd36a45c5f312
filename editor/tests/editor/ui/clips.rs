//! The Clips panel: the timeline, a clip's settings, and where its markup is kept.

mod accuracy;
mod browser;
mod frames;

use std::fs;

use eframe::egui::Key;
use limber_document::markup::{Additive, ClipMarkup};

use super::driver::{Editor, FRAME};

/// The mannequin's walk lasts a second, so a fraction of the timeline's width is a time.
pub fn walk_in_the_timeline() -> Editor {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Clip walk");
    editor
}

fn ruler(time: f32) -> (&'static str, f32, f32) {
    ("Timeline", time, 0.03)
}

fn walk(editor: &Editor) -> ClipMarkup {
    editor.document().markup_of("walk")
}

/// Checks an event's time and length, to within a pixel or two.
#[track_caller]
fn assert_event(editor: &Editor, id: &str, [time, length]: [f32; 2]) {
    let events = walk(editor).events;
    let event = events.iter().find(|event| event.id.0 == id).unwrap_or_else(|| panic!("{events:?}"));
    assert!((event.time - time).abs() < 0.003 && (event.length - length).abs() < 0.003, "{event:?}");
}

fn root_speed(editor: &Editor) -> f32 {
    editor.instance().root_motion().translation().length() / FRAME
}

#[test]
fn an_event_is_added_renamed_dragged_and_deleted_each_in_one_undo_step() {
    let mut editor = walk_in_the_timeline();
    let mut steps = vec![walk(&editor)];
    editor.click(ruler(0.2));
    editor.click("Add event");
    steps.push(walk(&editor));
    editor.enter("dust");
    assert_event(&editor, "dust", [0.2, 0.0]);
    steps.push(walk(&editor));
    editor.drag("Event dust", ruler(0.8));
    assert_event(&editor, "dust", [0.8, 0.0]);
    steps.push(walk(&editor));
    editor.press(Key::Delete);
    assert_eq!(walk(&editor), steps[0]);

    for markup in steps.into_iter().rev() {
        editor.undo();
        assert_eq!(walk(&editor), markup);
    }
}

#[test]
fn a_range_is_resized_and_stays_inside_the_clip() {
    let mut editor = walk_in_the_timeline();
    editor.click(ruler(0.2));
    editor.click("Add range");
    editor.enter("swing");
    editor.drag("End of swing", ruler(0.6));
    assert_event(&editor, "swing", [0.2, 0.4]);
    editor.drag("Event swing", ruler(1.0));
    assert_event(&editor, "swing", [0.6, 0.4]);
    editor.right_click("Event swing");
    editor.click("Delete");
    assert!(!editor.shows("Event swing"));
}

#[test]
fn markers_are_added_dragged_and_deleted() {
    let mut editor = walk_in_the_timeline();
    let markers = |editor: &Editor| {
        let markers = walk(editor).markers.into_iter();
        markers.map(|marker| format!("{} {:.2}", marker.id, marker.time)).collect::<Vec<_>>()
    };
    editor.drag("Marker right", ruler(0.4));
    editor.click(ruler(0.7));
    editor.click("Add marker");
    editor.fill("Mark ID", "hop");
    assert_eq!(markers(&editor), ["left 0.00", "right 0.40", "hop 0.70"]);
    editor.click("Marker left");
    editor.click("Delete mark");
    assert_eq!(markers(&editor), ["right 0.40", "hop 0.70"]);
}

#[test]
fn the_timeline_zooms_about_the_pointer() {
    let mut editor = walk_in_the_timeline();
    // A quarter of the second is then in sight, from 0.375 s.
    editor.zoom(ruler(0.5), 4.0);
    editor.double_click(("Timeline", 0.9, 0.9));
    editor.enter("dust");
    assert_event(&editor, "dust", [0.375 + 0.9 * 0.25, 0.0]);
    editor.zoom(ruler(0.1), 0.01);
    editor.drag("Event dust", ruler(0.9));
    assert_event(&editor, "dust", [0.9, 0.0]);
}

#[test]
fn the_timeline_zooms_and_pans_as_a_canvas_does() {
    use eframe::egui::{Event, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
    let mut editor = walk_in_the_timeline();
    editor.click(ruler(0.3));
    let (foot, place) = (editor.joint("foot_l"), |editor: &Editor| editor.rect("Marker right").center().x);
    let (before, pointer) = (place(&editor), editor.hover(ruler(0.4)));
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
    editor.harness.input_mut().events.push(Event::MouseWheel {
        unit,
        delta: vec2(0.0, 150.0),
        phase,
        modifiers,
    });
    editor.frames(40);
    assert!(place(&editor) - pointer.x > 1.5 * (before - pointer.x));

    for button in [PointerButton::Middle, PointerButton::Secondary] {
        let before = place(&editor);
        editor.drag_with(button, pointer, pointer - vec2(40.0, 0.0));
        assert!((place(&editor) - (before - 40.0)).abs() < 1.0, "{button:?}");
        assert_eq!(editor.joint("foot_l"), foot, "the playhead stays");
    }
}

#[test]
fn scrubbing_shows_that_moment_of_the_clip() {
    let mut editor = walk_in_the_timeline();
    let lead = |editor: &Editor| editor.joint("foot_l").z - editor.joint("foot_r").z;
    editor.click(ruler(0.02));
    let left_plant = lead(&editor);
    editor.drag(ruler(0.02), ruler(0.52));
    editor.play(0.2);
    assert!(left_plant > 0.3 && (lead(&editor) + left_plant).abs() < 0.01, "the steps mirror each other");
}

#[test]
fn trim_looping_root_motion_and_travel_reach_the_playing_graph() {
    let mut editor = Editor::on_mannequin();
    editor.drag_clip("walk", (super::steps::GRAPH, 0.8, 0.5));
    let mut change = |change: &dyn Fn(&mut Editor)| {
        editor.click("Clip walk");
        change(&mut editor);
        editor.click("Restart preview");
        editor.play(0.6);
        let state = editor.instance().activity().nodes[&editor.key("walk").id()];
        format!("{:.2} s at {:.1} m/s", state.length, root_speed(&editor))
    };
    assert_eq!(change(&|editor| editor.drag("Trim end handle", ruler(0.8))), "0.80 s at 1.4 m/s");
    assert_eq!(change(&|editor| editor.fill("Trim start", "0.3")), "0.50 s at 1.4 m/s");
    assert_eq!(change(&|editor| editor.click("Root motion")), "0.50 s at 0.0 m/s");
    assert_eq!(change(&|editor| editor.fill("Travel Z", "2")), "0.50 s at 2.0 m/s");
    assert_eq!(change(&|editor| editor.click("Loops")), "0.50 s at 0.0 m/s");
}

#[test]
fn an_additive_clip_takes_its_reference_from_another_clip() {
    let mut editor = walk_in_the_timeline();
    assert!(!editor.shows("Reference clip"));
    editor.choose("Additive", "A frame of a clip");
    editor.label_with("is not in the model");
    editor.click("Reference clip");
    editor.enter("jog");
    editor.fill("Reference time", "0.25");
    let markup = walk(&editor);
    assert_eq!(
        (markup.additive, &*markup.reference_clip, markup.reference_time),
        (Additive::OtherClip, "jog", 0.25)
    );
}

#[test]
fn markup_is_saved_beside_the_model_and_shared_by_its_graphs() {
    let mut editor = walk_in_the_timeline();
    editor.click(ruler(0.25));
    editor.click("Add event");
    editor.fill("Mark ID", "dust");
    editor.save();
    assert!(fs::read_to_string(editor.path("mannequin.clips.ron")).unwrap().contains("\"dust\""));
    assert_event(&editor.restart_on("mannequin.glb"), "dust", [0.25, 0.0]);
}

#[test]
fn the_markup_of_a_vanished_clip_is_reported_kept_and_moved() {
    let editor = Editor::on_sample("locomotion");
    let (file, markup) = (editor.path("mannequin.clips.ron"), walk(&editor));
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("\"walk\"", "\"stroll\"")).unwrap();
    let mut editor = editor.restart_on("locomotion.graph.ron");
    editor.click("Problems tab");
    editor.click(editor.label_with("stroll"));
    assert!(editor.shows("Discard the markup"));

    editor.click("Clip jog");
    editor.click("Loops");
    editor.save();
    assert!(fs::read_to_string(&file).unwrap().contains("\"stroll\""));

    editor.click("Clip stroll");
    editor.choose("Move the markup to…", "walk");
    assert_eq!(walk(&editor), markup);
    assert!(!editor.shows("Clip stroll"));
    assert!(editor.shows("Marker left"), "the timeline follows the markup");
}
