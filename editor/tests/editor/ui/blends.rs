//! Building strafing and aiming blends, and driving them from a 2D pad.

use glam::Vec3;
use limber_runtime::Value;

use super::driver::{Editor, FRAME};

const AIMS: [&str; 5] = ["aim_centre", "aim_left", "aim_right", "aim_up", "aim_down"];

/// The mannequin's aim poses are marked as additive, which those of a newly imported model are not.
fn without_markup(editor: Editor, file: &str) -> Editor {
    std::fs::remove_file(editor.path("mannequin.clips.ron")).unwrap();
    editor.restart_on(file)
}

fn float(editor: &Editor, name: &str) -> f32 {
    let Some(Value::Float(number)) = editor.instance().value(name) else { panic!("{name} is no float") };
    number
}

#[test]
fn a_strafe_built_from_a_ring_of_clips_travels_the_way_that_is_asked_for() {
    let mut editor = Editor::on_mannequin();
    let before = editor.text();
    editor.choose_clips(&["walk", "walk_left", "walk_right", "wave"]);
    editor.choose("Build", "Build strafe blend…");
    editor.click("Leave out wave");
    editor.click("Add a clip");
    editor.enter("walk_back");
    editor.click("Build it");
    assert!(editor.shows("State Strafe"));
    editor.assert_one_step_from(&before);
    for (direction, way) in [("0", Vec3::Z), ("90", Vec3::X), ("-90", Vec3::NEG_X), ("180", Vec3::NEG_Z)] {
        editor.fill("Value of direction", direction);
        editor.play(0.1);
        let velocity = editor.instance().root_motion().translation() / FRAME;
        assert!(velocity.abs_diff_eq(way * 1.4, 0.1), "{direction}: {velocity}");
    }
}

#[test]
fn a_refused_table_stays_open_to_be_mended() {
    let mut editor = Editor::on_mannequin();
    editor.choose_clips(&["walk", "walk_left"]);
    editor.run_from_palette("build strafe");
    editor.click("Place the clips by their root velocity");
    editor.fill("Direction of walk_left", "0");
    editor.click("Build it");
    editor.label_with("both stand at direction 0");
    assert!(!editor.is_modified());
    editor.fill("Direction of walk_left", "90");
    editor.click("Build it");
    assert!(editor.shows("State Strafe") && !editor.shows("Build it"));
}

#[test]
fn a_plain_aim_blend_plays_the_pose_at_each_point_of_its_grid() {
    let mut editor = without_markup(Editor::on_sample("locomotion"), "mannequin.glb");
    let before = editor.text();
    editor.choose_clips(&AIMS);
    editor.choose("Build", "Build aim blend…");
    editor.fill("Yaw of aim_left", "80");
    editor.click("Aim on top of whatever plays");
    editor.click("Build it");
    assert!(editor.shows("State Aim"));
    editor.assert_one_step_from(&before);
    assert_eq!(editor.app().project().build().problems, []);
    let grid: [(&str, &str, &[&str]); 3] =
        [("80", "0", &["aim_left"]), ("60", "0", &["aim_left", "aim_centre"]), ("0", "45", &["aim_up"])];
    for (yaw, pitch, clips) in grid {
        editor.fill("Value of aim_yaw", yaw);
        editor.fill("Value of aim_pitch", pitch);
        assert_eq!(editor.sampled_clips(), clips);
    }
}

#[test]
fn an_additive_aim_blend_turns_the_body_on_top_of_what_plays() {
    let mut editor = without_markup(Editor::on_sample("locomotion"), "locomotion.graph.ron");
    editor.click("Play or pause");
    let (before, markup) = (editor.text(), editor.document().markup().clone());
    let (hand, foot) = (editor.joint("hand_r"), editor.joint("foot_l"));
    editor.choose_clips(&AIMS);
    editor.choose("Build", "Build aim blend…");
    editor.click("Build it");
    assert!(editor.shows("Node Aim") && editor.shows("Timeline") && !editor.shows("Cut aim_down_additive"));
    editor.click("Step one frame");
    assert_eq!(editor.states(), ["Idle"]);
    assert!(editor.joint("hand_r").distance(hand) < 0.01, "aiming ahead adds nothing");

    editor.fill("Value of aim_yaw", "60");
    editor.click("Step one frame");
    assert!(editor.joint("hand_r").distance(hand) > 0.1 && editor.joint("foot_l").distance(foot) < 0.01);
    editor.undo();
    assert_eq!((editor.text(), editor.document().markup()), (before, &markup));
}

#[test]
fn the_pad_drives_two_floats_within_their_ranges() {
    const PAD: &str = "Pad for aim_yaw and aim_pitch";
    let mut editor = Editor::on_sample("strafe");
    let aim = |editor: &Editor| ["aim_yaw", "aim_pitch"].map(|name| float(editor, name));
    editor.hover(PAD);
    editor.drag(PAD, (PAD, 1.2, -0.2));
    assert_eq!(aim(&editor), [-60.0, 45.0], "the right of the pad aims to the right");
    editor.click((PAD, 0.01, 0.99));
    assert_eq!(aim(&editor), [60.0, -45.0]);
    editor.click(PAD);
    assert!(aim(&editor).iter().all(|angle| angle.abs() < 0.5));
    assert!(!editor.is_modified());
}

#[test]
fn a_blend_space_is_filled_arranged_and_tried_on_its_plot() {
    const PLOT: &str = "Blend space plot";
    let mut editor = Editor::on_mannequin();
    editor.choose_clips(&["walk", "walk_left"]);
    editor.run_from_palette("build strafe");
    editor.click("Place the clips by their root velocity");
    editor.click("Build it");
    editor.double_click("State Strafe");
    editor.click("Node Blend space");
    let place = |editor: &Editor| {
        let document = editor.document();
        let space =
            document.items().find_map(|(key, _)| document.get::<limber_document::kinds::BlendSpace>(key));
        space.unwrap().samples.get(2).map(|sample| sample.place())
    };

    assert!(editor.rect("Sample walk_left").center().x < editor.rect("Sample walk").center().x);
    editor.fill("Find a clip", "walk_right");
    editor.drag_clip("walk_right", (PLOT, 0.75, 0.3));
    assert!(place(&editor).unwrap().x < -90.0);
    let before = editor.text();
    editor.drag("Sample walk_right", (PLOT, 0.65, 0.3));
    assert!((-90.0..-30.0).contains(&place(&editor).unwrap().x));
    editor.assert_one_step_from(&before);

    let before = editor.text();
    editor.click((PLOT, 0.44, 0.7));
    editor.play(0.1);
    assert!((10.0..45.0).contains(&float(&editor, "direction")));
    assert_eq!(
        (editor.sampled_clips(), editor.text()),
        (vec!["walk".to_owned(), "walk_left".into()], before)
    );

    editor.right_click("Sample walk_right");
    editor.click("Remove sample");
    assert!(place(&editor).is_none() && !editor.shows("Node walk_right"));
}

#[test]
fn a_transition_is_made_inertial_and_then_plays_only_its_target() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Conduit Idle to Move");
    editor.choose("Blend", "Inertial");
    editor.play(0.2);
    let hand = editor.joint("hand_l");
    editor.fill("Value of speed", "3");
    editor.frames(1);
    assert!(
        !editor.sampled_clips().contains(&"idle".to_owned())
            && editor.instance().activity().transitions.len() == 1
    );
    assert!((editor.joint("hand_l").y - hand.y).abs() < 0.15);
    assert!(editor.text().contains("blend: Inertial"));
}

#[test]
fn a_tap_on_a_slider_s_track_moves_it() {
    let mut editor = Editor::on_sample("strafe");
    editor.tap(("Slider for aim_yaw", 0.01, 0.5));
    assert_eq!(float(&editor, "aim_yaw"), 60.0);
}

#[test]
fn aims_are_measured_whatever_their_names_say() {
    let mut editor = Editor::on_mannequin();
    // The mannequin looks 60° to a side, and 45° up or down.
    for (clip, name) in [("aim_up_left", "pose_a"), ("aim_down_right", "pose_b")] {
        editor.choose_clips(&[clip]);
        editor.rename(name);
    }
    editor.choose_clips(&["pose_a", "aim_centre", "pose_b"]);
    editor.choose("Build", "Build aim blend…");
    editor.click("Aim on top of whatever plays");
    editor.click("Build it");
    let document = editor.document();
    let space = document.items().find_map(|(key, _)| document.get::<limber_document::kinds::BlendSpace>(key));
    let places: Vec<_> = space.unwrap().samples.iter().map(|sample| [sample.x, sample.y]).collect();
    assert_eq!(places, [[-60.0, -45.0], [0.0, 0.0], [60.0, 45.0]]);
}

#[test]
fn a_strafe_of_clips_made_in_place_travels_and_takes_the_place_of_the_state_s_clip() {
    let mut editor = Editor::on_mannequin();
    editor.drag_clip("idle", (super::steps::GRAPH, 0.6, 0.5));
    editor.double_click("State idle");
    editor.choose_clips(&["wave", "cheer"]);
    editor.choose("Build", "Build strafe blend…");
    for (clip, direction) in [("wave", "0"), ("cheer", "90")] {
        editor.fill(format!("Direction of {clip}"), direction);
        editor.fill(format!("Speed of {clip}"), "2");
    }
    editor.click("Build it");
    editor.fill("Value of direction", "90");
    editor.fill("Value of speed", "2");
    editor.play(0.1);
    let velocity = editor.instance().root_motion().translation() / FRAME;
    assert!(velocity.abs_diff_eq(Vec3::X * 2.0, 0.01), "{velocity}");
    editor.undo();
    assert_eq!(
        (editor.document().markup_of("cheer").travel, editor.sampled_clips()),
        (Vec3::ZERO, vec!["idle".into()])
    );
}

#[test]
fn a_strafe_extends_a_slider_that_reaches_none_of_its_clips() {
    use limber_document::kinds::FloatParameter;

    let mut editor = Editor::on_mannequin();
    editor.add_parameter("Float", "speed");
    editor.fill("Max", "0.5");
    editor.choose_clips(&["walk", "walk_left", "walk_right"]);
    editor.run_from_palette("build strafe");
    editor.click("Build it");
    let speed = editor.document().named(&limber_document::Scope::Parameters, "speed").unwrap();
    // The mannequin walks at 1.4 m/s.
    assert!((editor.document().get::<FloatParameter>(speed).unwrap().max - 1.4).abs() < 0.1);
}

#[test]
fn a_strafe_unwires_more_than_a_clip_only_when_told_to() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Pose graph");
    for (replaces, clip) in [(false, "idle"), (true, "walk")] {
        editor.choose_clips(&["walk", "walk_left", "walk_right"]);
        editor.run_from_palette("build strafe");
        if replaces {
            editor.click(editor.label_with("Play it in place of"));
        }
        editor.click("Build it");
        editor.play(0.1);
        assert_eq!(editor.sampled_clips(), [clip]);
        editor.undo();
    }
}

#[test]
fn the_inspector_tells_samples_with_long_names_apart() {
    let mut editor = Editor::on_mannequin();
    for side in ["left", "right"] {
        editor.choose_clips(&[&format!("walk_{side}")]);
        editor.rename(&format!("the_character_walks_{side}_with_a_sword_drawn"));
    }
    editor.choose_clips(&[
        "the_character_walks_left_with_a_sword_drawn",
        "the_character_walks_right_with_a_sword_drawn",
    ]);
    editor.run_from_palette("build strafe");
    editor.click("Build it");
    editor.double_click("State Strafe");
    editor.click("Node Blend space");
    let is_painted = |word: &str| {
        let mut shapes = editor.harness.output().shapes.iter();
        shapes.any(|it| matches!(&it.shape, eframe::egui::Shape::Text(text) if text.galley.text() == word))
    };
    assert!(is_painted("left") && is_painted("right"));
}

#[test]
fn a_strafe_from_clips_without_markers_offers_to_detect_their_footsteps() {
    const OFFER: &str = "Detect footsteps in 2 clips without sync markers";
    let mut editor = without_markup(Editor::on_sample("locomotion"), "mannequin.glb");
    editor.choose_clips(&["walk", "walk_left"]);
    for (is_declined, expected) in [(true, &[][..]), (false, &["left", "right"])] {
        editor.run_from_palette("build strafe");
        if is_declined {
            editor.click(OFFER);
        }
        editor.click("Build it");
        for clip in ["walk", "walk_left"] {
            let mut ids =
                Vec::from_iter(editor.document().markup_of(clip).markers.into_iter().map(|it| it.id.0));
            ids.sort();
            assert_eq!(ids, expected, "{clip}");
        }
        editor.undo();
        assert!(!editor.is_modified());
    }
}

#[test]
fn a_strafe_that_is_the_first_state_is_shown_walking_and_stands_in_a_game() {
    let mut editor = Editor::on_mannequin();
    editor.choose_clips(&["walk", "walk_left", "walk_right"]);
    editor.choose("Build", "Build strafe blend…");
    editor.click("Build it");
    let speed = editor.document().named(&limber_document::Scope::Parameters, "speed").unwrap();
    assert_eq!(editor.document().get::<limber_document::kinds::FloatParameter>(speed).unwrap().default, 0.0);
    assert!((float(&editor, "speed") - 1.4).abs() < 0.1);
}
