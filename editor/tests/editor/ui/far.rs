//! Choosing what a far character goes without, and previewing it.

use std::fs;

use limber_runtime::parts::Export;

use super::driver::Editor;

fn in_the_body_panel(sample: &str) -> Editor {
    let mut editor = Editor::on_sample(sample);
    editor.resize(1600.0, 2400.0);
    editor.click("Body tab");
    editor.click("Far characters");
    editor.frames(30);
    editor
}

/// The rate in an export, and the joints that it leaves out.
fn exported(editor: &mut Editor, file: &str) -> (f32, Vec<String>) {
    editor.choose("File", "Export…");
    editor.pick_file(file);
    let Export { far, skeleton, .. } = Export::from_bytes(&fs::read(editor.path(file)).unwrap()).unwrap();
    (far.rate, far.held.iter().map(|&joint| skeleton.names()[usize::from(joint)].clone()).collect())
}

#[test]
fn the_guess_is_corrected_by_group_and_by_joint_and_undone_saved_and_exported() {
    let mut editor = in_the_body_panel("locomotion");
    let (rate, held) = exported(&mut editor, "guessed.limber");
    assert_eq!(rate, 15.0);
    assert_eq!(held.join(" "), "fingers_l fingertips_l thumb_l fingers_r fingertips_r thumb_r toe_l toe_r");
    assert!(editor.shows("20 of 28 joints"));

    editor.click("Fingers (6)");
    assert!(editor.shows("26 of 28 joints"));
    editor.click("Each joint");
    editor.frames(30);
    editor.click("Animate hand_l when far");
    assert!(editor.shows("22 of 28 joints"), "the fingers go with their hand");
    editor.click("Animate thumb_l when far");
    assert!(editor.shows("24 of 28 joints"), "the hand comes back with its thumb");
    editor.undo();
    editor.fill("Far poses a second", "10");
    let held = ["hand_l", "fingers_l", "fingertips_l", "thumb_l", "toe_l", "toe_r"];
    assert_eq!(exported(&mut editor, "chosen.limber"), (10.0, held.map(String::from).into()));

    editor.save();
    let markup = fs::read_to_string(editor.path("mannequin.clips.ron")).unwrap();
    let saved = r#"far_rate: 10.0, far_joints: {"fingers_r": true, "hand_l": false, "thumb_r": true}"#;
    assert!(markup.contains(saved), "{markup}");
    editor.click("Guess the far joints");
    assert!(editor.shows("20 of 28 joints"));
}

#[test]
fn the_preview_of_a_far_character_moves_at_its_rate() {
    let mut editor = in_the_body_panel("locomotion");
    let moves_in_a_second = |editor: &mut Editor| {
        let mut moves = 0;
        for _ in 0..60 {
            let before = editor.joint("hand_r");
            editor.frames(1);
            moves += usize::from(editor.joint("hand_r") != before);
        }
        moves
    };
    assert_eq!(moves_in_a_second(&mut editor), 60);
    editor.click("Preview as a far character");
    assert_eq!(moves_in_a_second(&mut editor), 15);
    editor.fill("Far poses a second", "10");
    assert_eq!(moves_in_a_second(&mut editor), 10);
}

#[test]
fn the_preview_says_that_it_shows_a_far_character_and_leads_back() {
    let mut editor = in_the_body_panel("locomotion");
    assert!(!editor.shows("Back to full detail"));
    editor.click("Preview as a far character");
    editor.click("Inspector tab");
    editor.click("Back to full detail");
    assert!(!editor.shows("Back to full detail"));
}
