//! Giving a clip's event a value.

use limber_document::reflect::EventValue;

use super::driver::Editor;

fn value(editor: &Editor) -> EventValue {
    editor.document().markup_of("walk").events[0].value.clone()
}

#[test]
fn an_event_gets_a_number_or_a_joint_which_is_undone_saved_and_shown_in_the_timeline() {
    let mut editor = super::clips::walk_in_the_timeline();
    editor.click("Event step_left");
    editor.choose("Mark Value type", "Number");
    editor.fill("Mark Value", "12.5");
    assert_eq!(value(&editor), EventValue::Number(12.5));
    editor.choose("Mark Value type", "Joint");
    editor.click("Mark Value");
    editor.enter("foot_l");
    assert_eq!(value(&editor), EventValue::Joint("foot_l".into()));
    editor.undo();
    assert_ne!(value(&editor), EventValue::Joint("foot_l".into()));
    editor.redo();
    editor.save();

    let mut editor = editor.restart_on("locomotion.graph.ron");
    assert_eq!(value(&editor), EventValue::Joint("foot_l".into()));
    editor.click("Timeline tab");
    editor.fill("Value of speed", "1.4");
    editor.play(1.5);
    assert!(editor.shows("Lane step_left") && editor.shows("Value of step_left: foot_l"));
}
