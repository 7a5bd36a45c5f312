//! Building motion matching, steering it, marking its takes and asking it why.

use eframe::egui::{Key, Modifiers};
use limber_document::kinds::{Kind, MotionMatching};

use super::driver::Editor;
use super::drivers::hold;

fn node(editor: &Editor) -> MotionMatching {
    let mut kinds = editor.document().items().map(|(_, item)| &item.kind);
    kinds
        .find_map(|kind| if let Kind::MotionMatching(node) = kind { Some(node.clone()) } else { None })
        .unwrap()
}

fn take(editor: &Editor) -> String {
    editor.instance().played_takes()[0].clip.to_owned()
}

#[test]
fn it_is_built_in_one_step_steered_by_the_keys_given_another_take_and_saved() {
    let mut editor = Editor::on_mannequin();
    let before = editor.text();
    editor.choose_clips(&["idle", "walk"]);
    editor.choose("Build", "Motion matching");
    editor.assert_one_step_from(&before);

    editor.double_click("State Move");
    editor.click("Node Motion matching");
    editor.play(0.1);
    assert!(editor.shows("Coverage plot") && editor.label_with("Take walk").contains("of 31 frames"));
    editor.fill("Find a clip", "jog");
    editor.drag_clip("jog", "Coverage plot");
    editor.click("Node Motion matching");
    editor.fill("Weights Feet", "2");
    assert_eq!((node(&editor).takes.len(), node(&editor).weights.feet), (3, 2.0));

    editor.hover("3D preview");
    editor.frames(1);
    hold(&mut editor, Key::W, true, Modifiers::NONE);
    editor.play(2.5);
    assert_eq!(take(&editor), "walk");
    editor.holding(Modifiers::SHIFT, |editor| {
        editor.play(2.0);
        let before = editor.place();
        editor.play(1.0);
        // Three and a half legs of 0.865 m.
        assert!((editor.place().distance(before) - 3.03).abs() < 0.05 && take(editor) == "jog");
    });
    hold(&mut editor, Key::W, false, Modifiers::NONE);
    editor.play(1.5);
    assert_eq!(take(&editor), "idle");

    // Without a key, the parameter can be typed.
    editor.fill("Value of velocity X", "1.4");
    editor.play(3.0);
    assert_eq!(take(&editor), "walk");

    editor.save();
    editor.pick_file("mannequin.graph.ron");
    let saved = node(&editor);
    assert_eq!(node(&editor.restart_on("mannequin.graph.ron")), saved);
}

#[test]
fn the_timeline_has_a_lane_of_takes_that_leads_to_the_reasons() {
    let mut editor = Editor::on_sample("roam");
    editor.play(1.0);
    editor.click("Timeline tab");
    editor.click("Lane Motion matching");
    editor.click("Why?");
    editor.click("Step back one frame");
    assert!(editor.label_with("is playing").starts_with(&take(&editor)));
    assert!(editor.label_with("a search was due").contains("hips velocity"));
}

#[test]
fn a_stretch_is_left_out_or_tagged_on_the_clip_timeline() {
    let mut editor = Editor::on_sample("roam");
    let frames =
        |editor: &Editor| editor.instance().graph().match_frames(limber_testing::key("matching").id()).len();
    let whole = frames(&editor);
    editor.choose_clips(&["paces"]);
    editor.click("Timeline");
    editor.choose("Add range", "A gap that motion matching leaves out");
    editor.play(0.1);
    // A quarter of four seconds, from the take and from its mirror image. The frames at both edges stay.
    assert_eq!(whole - frames(&editor), 2 * 29);

    editor.choose("Mark Role", "Tag");
    editor.fill("Mark ID", "hurried");
    editor.play(0.1);
    assert!(editor.shows("Tag hurried"));
    let index = editor.instance().graph().match_index(limber_testing::key("matching").id()).unwrap();
    assert_eq!(index.tags, [limber_runtime::Id::new("hurried")]);
}

#[test]
fn only_an_edit_of_the_node_or_its_takes_calls_for_another_trial() {
    let mut editor = Editor::on_sample("roam");
    let inputs = |editor: &Editor| {
        let default = limber_document::Key::default_dataset();
        editor.app().project().build().matching_inputs(&default, &limber_testing::key("matching")).unwrap()
    };
    let first = inputs(&editor);
    editor.add_parameter("Bool", "tired");
    assert!(inputs(&editor) == first);
    editor.choose_clips(&["paces"]);
    editor.choose("Add range", "A gap that motion matching leaves out");
    assert!(inputs(&editor) != first);
}
