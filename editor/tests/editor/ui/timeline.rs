//! The transition on its timeline in the inspector.

use eframe::egui::vec2;

use super::driver::{Editor, FRAME};

const LOOP: &str = "Loop this transition";

/// Move lasts one second at this speed, so its fractions are seconds.
fn leaving_a_walk() -> Editor {
    let mut editor = Editor::on_sample("locomotion");
    editor.fill("Value of speed", "1.4");
    editor.click("Conduit Move to Idle");
    editor
}

/// The points across the timeline for each second, from a blend of known length.
fn scale(editor: &Editor, seconds: f32) -> f32 {
    // The start's grip reaches 5 points to the left of its line.
    (editor.rect("Blend end").center().x - editor.rect("Blend start").left() - 5.0) / seconds
}

fn drag_by(editor: &mut Editor, grip: &str, points: f32) {
    let start = editor.rect(grip).center();
    editor.drag(start, start + vec2(points, 0.0));
}

/// Plays, and returns the states in turn, and for how many frames each run of a blend lasted.
fn watch(editor: &mut Editor, seconds: f32) -> (Vec<String>, Vec<usize>) {
    let (mut states, mut blending) = (Vec::new(), Vec::new());
    for _ in 0..(seconds / FRAME) as usize {
        editor.frames(1);
        states.extend(editor.states().pop());
        blending.push(!editor.instance().activity().transitions.is_empty());
    }
    states.dedup();
    (states, blending.chunk_by(|a, b| a == b).filter(|run| run[0]).map(<[bool]>::len).collect())
}

#[test]
fn dragging_the_blend_s_end_sets_its_length() {
    let mut editor = leaving_a_walk();
    let (before, second) = (editor.text(), scale(&editor, 0.25));
    drag_by(&mut editor, "Blend end", 0.25 * second);
    assert_eq!(editor.transition_between("Move", "Idle").length.constant, 0.5);
    assert!(editor.shows("0.50 s blend"));
    editor.assert_one_step_from(&before);
    drag_by(&mut editor, "Blend end", -second);
    assert_eq!(editor.transition_between("Move", "Idle").length.constant, 0.0);
}

#[test]
fn both_ends_of_the_window_are_dragged() {
    let mut editor = leaving_a_walk();
    drag_by(&mut editor, "Blend start", 1000.0);
    assert!(!editor.is_modified(), "without a window, only the view moves");
    editor.click("Use window");
    let drags = [
        ("Blend start", -0.5, [0.25, 1.0]),
        ("Window end", -0.25, [0.25, 0.75]),
        ("Blend start", 0.7, [0.75, 0.75]),
        ("Window end", 0.5, [0.75, 1.0]),
        ("Blend start", -0.9, [0.0, 1.0]),
        ("Blend start", 1.1, [1.0, 1.0]),
    ];
    for (grip, seconds, expected) in drags {
        let (before, second) = (editor.text(), scale(&editor, 0.25));
        drag_by(&mut editor, grip, seconds * second);
        let window = editor.transition_between("Move", "Idle").window.clone().unwrap();
        assert_eq!([window.from, window.to], expected);
        editor.assert_one_step_from(&before);
    }
    assert!(editor.shows("Blend start"));
}

#[test]
fn dragging_the_target_bar_skips_whole_sync_intervals() {
    let mut editor = leaving_a_walk();
    editor.click("Conduit Idle to Move");
    let (before, second) = (editor.text(), scale(&editor, 0.2));
    // A step of the walk takes half a second.
    let grip = editor.rect("Target bar").right_center() - vec2(10.0, 0.0);
    editor.drag(grip, grip - vec2(0.55 * second, 0.0));
    assert_eq!(editor.transition_between("Idle", "Move").sync_offset, 1);
    editor.assert_one_step_from(&before);
}

#[test]
fn loop_repeats_one_transition_whatever_the_conditions_and_follows_edits() {
    let mut editor = leaving_a_walk();
    editor.click(LOOP);
    // Each round is 0.35 s of the walk, the blend, and a rest of 0.7 s.
    let (states, blends) = watch(&mut editor, 2.2);
    assert_eq!(states, ["Move", "Idle", "Move", "Idle"]);
    assert!(blends.len() == 2 && blends.iter().all(|frames| frames.abs_diff(15) <= 1), "{blends:?}");

    editor.fill("Length", "0.5");
    let (_, blends) = watch(&mut editor, 1.6);
    assert!(blends.len() == 1 && blends[0].abs_diff(30) <= 1, "{blends:?}");
    editor.click(LOOP);
    editor.play(0.6);
    assert_eq!(watch(&mut editor, 1.0), (vec!["Move".into()], Vec::new()));
}

#[test]
fn a_global_transition_loops_from_the_state_that_is_chosen() {
    let mut editor = Editor::on_sample("combat");
    editor.click("Global transition to D");
    editor.click("Shown from");
    assert!(editor.shows("B") && !editor.shows("C"), "the way from C is blocked");
    editor.click("B");
    editor.click(LOOP);
    assert_eq!(watch(&mut editor, 2.0).0, ["B", "D", "B", "D"]);
    editor.choose("Shown from", "A");
    assert_eq!(watch(&mut editor, 0.6).0, ["A", "D"]);
    editor.click("Back to the whole graph");
    assert_eq!(editor.states(), ["Idle"]);
}

#[test]
fn a_transition_from_a_state_to_itself_loops_once_a_round() {
    let mut editor = leaving_a_walk();
    editor.right_click("State Move");
    editor.click("Add conduit to itself");
    editor.click(LOOP);
    // The rounds last 0.35 + 0.2 + 0.7 s.
    let (states, blends) = watch(&mut editor, 2.3);
    assert_eq!(states, ["Move"]);
    assert!(blends.len() == 2 && blends.iter().all(|frames| frames.abs_diff(12) <= 1), "{blends:?}");
}

#[test]
fn a_transition_at_the_end_of_a_nested_machine_is_shown_and_loops() {
    let mut editor = Editor::on_sample("hero");
    editor.click("Outline Jump");
    editor.click("Conduit Jump to Ground");
    editor.click(editor.label_with("Inspect "));
    drag_by(&mut editor, "Blend start", 1000.0);
    editor.click(LOOP);
    let mut route = Vec::new();
    for _ in 0..28 {
        route.extend(editor.states().into_iter().rfind(|it| it.contains("Jump/") || it.contains("Ground/")));
        editor.play(0.1);
    }
    route.dedup();
    let route: Vec<&str> = route.iter().filter_map(|path| path.rsplit('/').next()).collect();
    assert_eq!(route[..4], ["TakeOff", "Flight", "Idle", "TakeOff"]);
}

#[test]
fn transitions_into_and_out_of_filled_slots_are_shown() {
    let mut editor = Editor::on_sample("bench");
    for (ends, length) in
        [("Idle to Bench", "0.20"), ("Bench to Cutscene", "0.30"), ("Cutscene to Idle", "0.30")]
    {
        editor.click(format!("Conduit {ends}"));
        assert!(editor.shows(&format!("{length} s blend")), "{ends}");
    }
}

#[test]
fn a_global_transition_that_restarts_its_state_loops_from_that_state() {
    let mut editor = Editor::on_sample("combat");
    editor.click("Global transition to A");
    editor.click("Restart");
    editor.choose("Shown from", "A");
    editor.click(LOOP);
    let length = editor.instance().state_track(editor.key("A").id()).unwrap().length;
    let (states, blends) = watch(&mut editor, 2.0 * (0.35 * length + 0.15 + 0.7) - 0.2);
    assert_eq!((states, blends.len()), (vec!["A".into()], 2));
}
