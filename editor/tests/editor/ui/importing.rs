//! Import settings, clips from other files, cutting and mirroring.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::vec3;
use limber_runtime::Graph;

use super::driver::Editor;
use super::steps::GRAPH;

/// Motion capture in centimetres with Z up, of a person who faces -Y. In its second frame the left arm
/// points forward, and the person has walked `far`.
fn capture(far: f32) -> String {
    let limb = |names: [&str; 3], side: &str, start: String, bone: String| {
        let [a, b, c] = names.map(|name| format!("JOINT mocap:{side}{name} {{ OFFSET"));
        format!("{a} {start} CHANNELS 1 Zrotation {b} {bone} {c} {bone} }} }} }}\n")
    };
    let [mut arms, mut legs] = [String::new(), String::new()];
    for (side, x) in [("Left", 1), ("Right", -1)] {
        arms +=
            &limb(["Arm", "ForeArm", "Hand"], side, format!("{} 0 30", 20 * x), format!("{} 0 0", 30 * x));
        legs += &limb(["UpLeg", "Leg", "Foot"], side, format!("{} 0 0", 10 * x), "0 0 -40".into());
    }
    format!(
        "HIERARCHY ROOT mocap:Hips {{ OFFSET 0 0 90 CHANNELS 1 Yposition\n\
         JOINT mocap:Spine {{ OFFSET 0 0 20 JOINT mocap:Head {{ OFFSET 0 0 50 }}\n{arms} }}\n{legs} }}\n\
         MOTION\nFrames: 3\nFrame Time: 1\n0 0 0 0 0\n-{far} -90 0 0 0\n-{far} -90 0 0 0\n"
    )
}

fn clip_names(editor: &Editor) -> Vec<String> {
    editor.app().project().assets().unwrap().model().clips.iter().map(|clip| clip.name.clone()).collect()
}

fn export(editor: &mut Editor) -> Graph {
    editor.choose("File", "Export…");
    editor.pick_file("out.limber");
    Graph::open(editor.path("out.limber")).unwrap()
}

/// Which way a bone points in the preview.
fn bone(editor: &Editor, from: &str, to: &str) -> glam::Vec3 {
    (editor.joint(to) - editor.joint(from)).normalize()
}

fn add_capture(editor: &mut Editor) {
    fs::create_dir(editor.path("takes")).unwrap();
    for name in ["point", "reach"] {
        fs::write(editor.path(&format!("takes/{name}.bvh")), capture(100.0)).unwrap();
    }
    editor.choose("Add clips", "Add clips from a folder…");
    editor.pick_file("takes");
}

#[test]
fn a_huge_lying_character_is_fixed_from_its_warnings() {
    let mut editor = Editor::on_mannequin();
    fs::write(editor.path("take.bvh"), capture(100.0)).unwrap();
    editor.open_file("take.bvh");
    editor.label_with("absurdly large");
    editor.label_with("lying down");
    editor.click("Fix warning 1");
    editor.click("Fix warning 1");
    assert!(!editor.shows("Fix warning 1"));
    editor.drag_clip("take", (GRAPH, 0.8, 0.5));
    assert!(editor.joint("mocap:Head").abs_diff_eq(vec3(0.0, 1.6, 0.0), 0.001));

    editor.fill("Import scale", "0.02");
    assert!(editor.joint("mocap:Head").abs_diff_eq(vec3(0.0, 3.2, 0.0), 0.001));
    editor.choose("Import forward axis", "+Y");
    assert!(editor.joint("mocap:LeftFoot").abs_diff_eq(vec3(-0.2, 0.2, 0.0), 0.001));
    editor.undo();
    editor.undo();
    let exported = export(&mut editor);
    let head = exported.skeleton().find("mocap:Head").unwrap();
    let head = exported.skeleton().rest_pose().model_transform(exported.skeleton(), head).translation;
    assert!((head.y - 1.6).abs() < 0.001);
}

#[test]
fn a_folder_of_capture_is_retargeted_remapped_saved_and_exported() {
    let mut editor = Editor::on_mannequin();
    let own = clip_names(&editor).len();
    add_capture(&mut editor);
    assert_eq!(clip_names(&editor)[own..], ["point", "reach"]);
    editor.label_with("Retargeted: 15 of 28 joints matched.");
    editor.play(1.5);
    assert!(bone(&editor, "upper_arm_l", "forearm_l").z > 0.999);
    assert!(bone(&editor, "upper_arm_r", "forearm_r").x < -0.999);

    editor.click("Joint map");
    editor.choose("Joint for hips", "None");
    editor.label_with("14 of 28 joints matched, 1 of the file's unused");
    editor.click("Use for all files of this skeleton");
    assert!(editor.document().sources().files.values().all(|file| file.joints["hips"].is_empty()));
    editor.click("Guess hips");
    assert!(editor.document().sources().files["takes/point.bvh"].joints.is_empty());

    editor.drag_clip("point", (GRAPH, 0.8, 0.5));
    editor.save();
    editor.pick_file("pointer");
    let mut editor = editor.restart_on("pointer.graph.ron");
    assert_eq!(export(&mut editor).clips().collect::<Vec<_>>(), [("point", 2.0)]);

    editor.click("Import settings and files");
    editor.click("Remove takes/reach.bvh");
    assert_eq!(clip_names(&editor)[own..], ["point"]);
    editor.undo();
    assert_eq!(clip_names(&editor)[own..], ["point", "reach"]);
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl eframe::egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn several_files_dropped_on_the_window_are_added() {
    let mut editor = Editor::on_mannequin();
    for path in ["a.bvh", "b.bvh"].map(|name| editor.path(name)) {
        fs::write(&path, capture(100.0)).unwrap();
        editor.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    }
    editor.wait_until(|editor| clip_names(editor).ends_with(&["a".into(), "b".into()]));
}

#[test]
fn a_file_of_clips_is_read_again_when_it_changes() {
    let mut editor = Editor::on_mannequin();
    add_capture(&mut editor);
    fs::write(editor.path("takes/point.bvh"), capture(100.0).replace("Time: 1", "Time: 2.5")).unwrap();
    editor.wait_until(|editor| {
        let model = editor.app().project().assets().unwrap().model();
        model.clips[model.find_clip("point").unwrap()].duration == 5.0
    });
}

#[test]
fn a_file_without_clips_is_refused_with_the_reason() {
    let mut editor = Editor::on_mannequin();
    fs::write(editor.path("walk.fbx"), "version https://git-lfs.github.com/spec/v1\n").unwrap();
    editor.choose("File", "Add clips from files…");
    editor.pick_file("walk.fbx");
    editor.label_with("Git LFS pointer");
    assert!(editor.document().sources().files.is_empty());
}

#[test]
fn a_take_is_cut_named_mirrored_and_exported() {
    let mut editor = Editor::on_mannequin();
    add_capture(&mut editor);
    editor.click(("Timeline", 0.75, 0.05));
    editor.click("Cut this clip");
    editor.enter("point_left");
    let end = editor.document().markup_of("point_left").end.unwrap();
    assert!((end - 1.5).abs() < 0.05, "{end}");
    editor.click(("Timeline", 0.9, 0.05));
    editor.click("Cut this clip");
    editor.enter("rest");
    assert_eq!(editor.document().sources().made["rest"].of, "point", "the take has stayed on show");
    assert_eq!(editor.document().markup_of("rest").start, Some(end));
    editor.click("Cut point_left");
    editor.click("Go to point");
    editor.click("Cut point_left");
    editor.click("Add marker");

    editor.click("Mirror this clip");
    assert_eq!(editor.document().markup_of("point_right").markers[0].id.0, "right");
    editor.play(1.2);
    assert!(bone(&editor, "upper_arm_r", "forearm_r").z > 0.999);
    assert!(bone(&editor, "upper_arm_l", "forearm_l").x > 0.999);
    editor.click("Delete this clip");
    assert!(!clip_names(&editor).contains(&"point_right".into()));
    editor.undo();

    editor.drag_clip("point_right", (GRAPH, 0.8, 0.5));
    assert_eq!(export(&mut editor).clips().collect::<Vec<_>>(), [("point_right", end)]);
}

#[test]
fn a_stretch_is_cut_from_the_middle_of_a_take() {
    let mut editor = Editor::on_mannequin();
    add_capture(&mut editor);
    let mark = |editor: &mut Editor| {
        editor.holding(eframe::egui::Modifiers::SHIFT, |editor| {
            editor.drag(("Timeline", 0.75, 0.05), ("Timeline", 0.25, 0.05));
        });
    };
    mark(&mut editor);
    editor.click(("Timeline", 0.9, 0.05));
    assert!(!editor.shows("Cut the stretch"), "a click drops the mark");
    mark(&mut editor);
    editor.click("Cut the stretch");
    editor.enter("middle");
    // The take lasts 2 s.
    let [start, end] = editor.document().markup_of("middle").span(2.0);
    assert!((start - 0.5).abs() < 0.05 && (end - 1.5).abs() < 0.05, "{start} {end}");
    assert_eq!((editor.document().sources().made.len(), editor.shows("Cut the stretch")), (1, false));
    editor.undo();
    editor.undo();
    assert!(editor.document().sources().made.is_empty());
}

#[test]
fn a_marked_stretch_tells_its_travel_and_leaves_the_timeline_its_size() {
    let mut editor = Editor::on_mannequin();
    editor.resize(1366.0, 768.0);
    editor.fill("Find a clip", "set_off");
    editor.click("Clip set_off");
    let lanes = editor.rect("Timeline");
    // It is 0.73 m along at 1.02 s, and 1.29 m at 1.5 s.
    editor.holding(eframe::egui::Modifiers::SHIFT, |editor| {
        editor.drag(("Timeline", 1.02 / 2.1, 0.05), ("Timeline", 1.5 / 2.1, 0.05));
    });
    editor.label_with("0.48 s, 0.6 m, 0°");
    assert_eq!(editor.rect("Timeline").x_range(), lanes.x_range());
}

#[test]
fn a_cut_s_first_name_may_tell_whether_it_loops_and_no_later_one_does() {
    let mut editor = Editor::on_mannequin();
    editor.fill("Find a clip", "walk_heavy");
    editor.click("Clip walk_heavy");
    editor.click("Cut this clip");
    editor.enter("limp_stop");
    editor.frames(2);
    assert!(editor.rect("Clip limp_stop").is_positive(), "the search does not hide it");
    let loops = |editor: &Editor, clip| {
        editor.app().project().assets().unwrap().loops(clip, &editor.document().markup_of(clip))
    };
    assert!(!loops(&editor, "limp_stop"));
    editor.click("Clip limp_stop");
    editor.rename("limp_loop");
    assert!(editor.shows("Clip limp_loop") && !loops(&editor, "limp_loop"));
}

#[test]
fn a_take_that_speeds_up_has_a_lane_of_its_speed() {
    let mut editor = Editor::on_mannequin();
    let speed = |editor: &Editor| {
        let lane = |label: &String| label.strip_prefix("Speed lane: ")?.strip_suffix(" m/s")?.parse().ok();
        editor.labels().iter().find_map(lane)
    };
    editor.click("Clip walk");
    assert_eq!(speed(&editor), None::<f32>);
    editor.click("Clip set_off");
    // It is 0.73 m along at 1.02 s, and 1.29 m at 1.5 s.
    editor.click(("Timeline", 1.26 / 2.1, 0.05));
    assert!((speed(&editor).unwrap() - 0.56 / 0.48).abs() < 0.1, "{:?}", speed(&editor));
}

#[test]
fn a_part_of_the_body_is_corrected_by_clicking_its_joint_and_undone_and_saved() {
    let mut editor = Editor::on_mannequin();
    let head = |editor: &Editor| {
        let model = editor.app().project().assets().unwrap().model();
        model.skeleton.names()[model.body().joint(limber_import::BodyPart::Head).unwrap()].clone()
    };
    editor.click("Body tab");
    editor.click("Part head");
    editor.click("Joint neck");
    assert_eq!(head(&editor), "neck");
    editor.undo();
    assert_eq!(head(&editor), "head");
    editor.redo();
    editor.save();
    editor.pick_file("new.graph.ron");
    let markup = fs::read_to_string(editor.path("mannequin.clips.ron")).unwrap();
    assert!(markup.contains("version: 2") && markup.contains("body: {Head: \"neck\"}"), "{markup}");
    editor.click("Guess this part");
    assert_eq!(head(&editor), "head");
}

#[test]
fn a_file_s_body_is_corrected_on_its_skeleton_beside_the_character() {
    let mut editor = Editor::on_mannequin();
    add_capture(&mut editor);
    editor.click("Body tab");
    editor.choose("Body of", "takes/point.bvh");
    editor.click("Body tab");
    editor.click("Part left hand");
    editor.click("Joint mocap:Head");
    let file = &editor.document().sources().files["takes/point.bvh"];
    assert_eq!(file.body.values().collect::<Vec<_>>(), ["mocap:Head"]);
}

#[test]
fn the_matching_pose_is_shown_and_adjusted_joint_by_joint() {
    let mut editor = Editor::on_mannequin();
    editor.resize(1600.0, 2000.0);
    add_capture(&mut editor);
    editor.click("Clip point");
    editor.click("Matching pose");
    editor.choose("Turn a joint…", "upper_arm_r");
    assert!(editor.shows("Show the source skeleton"));
    assert!(bone(&editor, "upper_arm_r", "hand_r").abs_diff_eq(vec3(-1.0, 0.0, 0.0), 0.001));
    editor.fill("Turn upper_arm_r about Z", "90");
    assert!(bone(&editor, "upper_arm_r", "hand_r").abs_diff_eq(vec3(0.0, -1.0, 0.0), 0.001));
    editor.click("Show the matching pose");
    editor.click(("Timeline", 0.75, 0.05));
    assert!(bone(&editor, "upper_arm_l", "hand_l").abs_diff_eq(vec3(0.0, 0.0, 1.0), 0.01));
    assert!(bone(&editor, "upper_arm_r", "hand_r").abs_diff_eq(vec3(0.0, -1.0, 0.0), 0.001));
    editor.undo();
    assert!(bone(&editor, "upper_arm_r", "hand_r").abs_diff_eq(vec3(-1.0, 0.0, 0.0), 0.001));
}

#[test]
fn the_window_s_own_file_dialog_takes_several_files() {
    let mut editor = Editor::on_mannequin();
    for name in ["a", "b", "c", "d", "e"] {
        fs::write(editor.path(&format!("{name}.bvh")), capture(100.0)).unwrap();
    }
    editor.choose("File", "Add clips from files…");
    editor.click("d.bvh");
    editor.holding(eframe::egui::Modifiers::SHIFT, |editor| editor.click("b.bvh"));
    for file in ["c.bvh", "e.bvh"] {
        editor.holding(eframe::egui::Modifiers::COMMAND, |editor| editor.click(file));
    }
    editor.click("Open");
    assert!(editor.document().sources().files.keys().eq(["b.bvh", "d.bvh", "e.bvh"]));
}

#[test]
fn a_take_that_gathers_speed_is_not_guessed_to_loop_by_its_name() {
    let mut editor = Editor::on_mannequin();
    let still = capture(1.0);
    let (skeleton, _) = still.split_once("MOTION").unwrap();
    // One pose is carried 3 m in two seconds: from a standstill, or evenly.
    for (name, power) in [("run_a", 2), ("run_b", 1)] {
        let frame = |frame: u8| format!("{} 0 0 0 0\n", -300.0 * (f32::from(frame) / 60.0).powi(power));
        let frames: String = (0..=60).map(frame).collect();
        let text = format!("{skeleton}MOTION\nFrames: 61\nFrame Time: 0.0333333\n{frames}");
        fs::write(editor.path(&format!("{name}.bvh")), text).unwrap();
        editor.choose("Add clips", "Add clips from files…");
        editor.pick_file(&format!("{name}.bvh"));
    }
    let assets = editor.app().project().assets().unwrap();
    assert_eq!(["run_a", "run_b"].map(|clip| assets.loops(clip, &Default::default())), [false, true]);
}

#[test]
fn the_camera_returns_to_the_character_when_the_source_skeleton_goes() {
    let mut editor = Editor::on_mannequin();
    add_capture(&mut editor);
    editor.click("Show the skeleton");
    editor.label_with("Show the source skeleton");
    editor.choose_clips(&["idle"]);
    editor.frames(3);
    // The mannequin idles over the origin, about which the camera orbits.
    let off_centre = editor.rect("Joint hips").center().x - editor.rect("3D preview").center().x;
    assert!(off_centre.abs() < 15.0, "{off_centre}");
}

#[test]
fn the_scale_of_a_speed_lane_stands_clear_of_its_curve() {
    let mut editor = Editor::on_mannequin();
    editor.click("Clip set_off");
    editor.press_with(eframe::egui::Modifiers::COMMAND, eframe::egui::Key::Num2);
    let lanes = editor.rect("Timeline");
    let is_scale = |(text, place): &(String, eframe::egui::Rect)| {
        text.ends_with(" m/s") && lanes.expand2([60.0, 0.0].into()).contains(place.center())
    };
    let (_, scale) = editor.drawn_texts().into_iter().find(is_scale).unwrap();
    assert!(scale.right() <= lanes.left(), "{scale}");
}

#[test]
fn a_speed_lane_is_scaled_to_what_is_in_sight() {
    let mut editor = Editor::on_mannequin();
    editor.click("Clip set_off");
    editor.press_with(eframe::egui::Modifiers::COMMAND, eframe::egui::Key::Num2);
    let top = |editor: &Editor| -> f32 {
        let gutter = editor.rect("Timeline").expand2([60.0, 0.0].into());
        let mut texts = editor.drawn_texts().into_iter().filter(|(_, place)| gutter.contains(place.center()));
        texts.find_map(|(text, _)| text.strip_suffix(" m/s")?.parse().ok()).unwrap()
    };
    assert!(top(&editor) > 1.0);
    // The clip starts from a stand.
    editor.zoom(("Timeline", 0.01, 0.5), 20.0);
    assert!(top(&editor) < 0.6, "{}", top(&editor));
}

#[test]
fn a_pause_holds_for_a_long_take_that_has_yet_to_be_compressed() {
    let mut editor = Editor::on_mannequin();
    // A narrow list has no column of sizes, which would compress the takes beforehand.
    editor.resize(1100.0, 900.0);
    fs::create_dir(editor.path("takes")).unwrap();
    for name in ["first", "second"] {
        let take = capture(100.0).replace("Frame Time: 1", "Frame Time: 150");
        fs::write(editor.path(&format!("takes/{name}.bvh")), take).unwrap();
    }
    editor.choose("Add clips", "Add clips from a folder…");
    editor.pick_file("takes");
    editor.frames(3);
    editor.click("Play or pause the clip");
    editor.choose_clips(&["second"]);
    editor.frames(3);
    let hand = editor.joint("hand_l");
    editor.play(0.5);
    assert!(editor.draws("second", editor.rect("Timeline")) && editor.joint("hand_l") == hand);
}

#[test]
fn the_lane_of_a_turn_to_the_right_tells_its_lowest_value() {
    let mut editor = Editor::on_mannequin();
    // It stands, turns 150° to its right in a second, and stands.
    let (skeleton, frames) =
        (capture(0.0), [0, 0, 0, -75, -150, -150, -150].map(|yaw| format!("{yaw} 0 0 0 0\n")));
    let skeleton = skeleton.split("MOTION").next().unwrap().replace("Yposition", "Zrotation");
    let take = format!("{skeleton}MOTION\nFrames: 7\nFrame Time: 0.5\n{}", frames.concat());
    fs::write(editor.path("pivot.bvh"), take).unwrap();
    editor.choose("Add clips", "Add clips from files…");
    editor.pick_file("pivot.bvh");
    editor.press_with(eframe::egui::Modifiers::COMMAND, eframe::egui::Key::Num2);
    editor.frames(3);
    let texts = editor.drawn_texts().into_iter();
    let lowest = texts.filter_map(|(text, _)| text.strip_suffix("°/s")?.parse().ok()).fold(0.0, f32::min);
    assert!((lowest + 150.0).abs() < 25.0, "{lowest}");
}
