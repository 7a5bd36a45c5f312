//! Giving a one-shot another clip, asking for it, and a request's buffer time.

use limber_document::Scope;
use limber_document::kinds::{OneShot, RequestParameter};

use super::driver::Editor;

#[test]
fn a_shot_is_added_to_the_list_asked_for_by_name_and_undone() {
    let shots =
        |editor: &Editor| editor.document().all::<OneShot>(&Scope::root()).next().unwrap().1.shots.len();
    let mut editor = Editor::on_sample("footwork");
    editor.click("Node One-shot");
    editor.click("Add to shots");
    editor.choose("Shots 4 Slot", "walk");
    editor.choose("Value of emote", "walk");
    editor.play(0.4);
    assert_eq!(editor.sampled_clips(), ["idle", "walk"]);
    editor.play(0.8);
    assert_eq!((editor.sampled_clips(), shots(&editor)), (vec!["idle".into()], 4));
    editor.undo();
    editor.undo();
    assert_eq!(shots(&editor), 3);
}

#[test]
fn a_requests_buffer_time_is_set_in_the_inspector_and_saved() {
    let mut editor = Editor::on_sample("footwork");
    editor.click("Parameter emote");
    editor.fill("Buffer", "0.5");
    editor.save();
    let editor = editor.restart_on("footwork.graph.ron");
    assert_eq!(editor.document().all::<RequestParameter>(&Scope::Parameters).next().unwrap().1.buffer, 0.5);
    assert_eq!(editor.instance().graph().parameters().iter().find(|it| it.is_request()).unwrap().buffer, 0.5);
}
