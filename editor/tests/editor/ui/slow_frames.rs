//! The mouse, when a frame takes so long that several things happen during it.

use eframe::egui::{Event, Modifiers, PointerButton, Pos2, vec2};

use super::driver::Editor;
use super::steps::GRAPH;

/// Longer than the time for a double click.
const SLOW: f64 = 0.6;

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

fn click(at: Pos2) -> Vec<Event> {
    vec![Event::PointerMoved(at), button(at, true), button(at, false)]
}

/// Runs a slow frame for each batch of events, and a dozen more.
fn slowly<const N: usize>(editor: &mut Editor, batches: [Vec<Event>; N]) {
    for events in batches.into_iter().chain(vec![Vec::new(); 12]) {
        let time = editor.harness.ctx.time() + SLOW;
        let input = editor.harness.input_mut();
        (input.time, input.events) = (Some(time), events);
        editor.frames(1);
    }
}

#[test]
fn a_double_click_opens_a_file_whether_it_falls_in_one_frame_or_in_two() {
    for is_split in [false, true] {
        let mut editor = Editor::on_sample("locomotion");
        editor.choose("File", "Open…");
        let at = editor.rect("mannequin.glb").center();
        let second = vec![button(at, true), button(at, false)];
        slowly(
            &mut editor,
            if is_split { [click(at), second] } else { [[click(at), second].concat(), Vec::new()] },
        );
        assert_eq!(editor.app().project().name(), "mannequin", "{is_split}");
    }
}

#[test]
fn clicks_count_where_they_were_made_though_the_pointer_has_moved_on() {
    let mut editor = Editor::on_sample("locomotion");
    let [state, tab] = ["State Idle", "Problems tab"].map(|label| editor.rect(label).center());
    let away = Event::PointerMoved(editor.rect(GRAPH).left_top() + vec2(5.0, 5.0));
    slowly(&mut editor, [[click(state), click(tab), vec![away]].concat()]);
    assert!(!editor.shows("Find a clip"));
    editor.rename("Rest");
    assert!(editor.shows("State Rest"));
}

#[test]
fn a_drag_within_one_frame_moves_a_state() {
    let mut editor = Editor::on_sample("locomotion");
    let from = editor.rect("State Move").center();
    let to = from + vec2(60.0, 0.0);
    let drag =
        vec![Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)];
    slowly(&mut editor, [drag]);
    assert!(editor.rect("State Move").center().distance(to) < 2.0);
}
