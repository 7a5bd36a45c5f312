//! Bindings and baked animations, from the menu and from the palette.

use eframe::egui::{Key, Modifiers};
use glam::{Mat4, Vec3};
use limber_import::Model;
use limber_runtime::Pose;

use super::driver::Editor;

/// The baked file's length, and where the left foot is at a share of that.
fn baked(editor: &Editor, file: &str, share: f32) -> (f32, Vec3) {
    let model = Model::load(editor.path(file)).unwrap();
    let (clip, skeleton, mut pose) = (&model.clips[0], &model.skeleton, Pose::default());
    clip.sample(skeleton, share * clip.duration, &mut pose);
    let foot = Mat4::from(pose.model_transform(skeleton, skeleton.find("foot_l").unwrap()));
    (clip.duration, foot.w_axis.truncate())
}

fn bake_every_frame(editor: &mut Editor, in_place: bool, file: &str) {
    editor.choose("File", "Bake to glTF…");
    editor.choose("Keys of the bake", "One for each frame played");
    if in_place {
        editor.click("Bake in place");
    }
    editor.click("Bake…");
    editor.pick_file(file);
}

fn walked() -> Editor {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Timeline tab");
    editor.fill("Value of speed", "1.4");
    editor.play(1.5);
    editor.press(Key::Space);
    editor
}

#[test]
fn a_bake_ends_where_the_preview_stands() {
    let mut editor = walked();
    let (time, place, foot) =
        (editor.instance().time(), editor.app().shown_places()[0], editor.joint("foot_l"));
    assert!(place.translation.length() > 1.0);
    for (file, in_place, expected) in
        [("walk.glb", false, place.transform_point3(foot)), ("held.glb", true, foot)]
    {
        bake_every_frame(&mut editor, in_place, file);
        editor.label_with(&format!("Baked {file}"));
        let (length, at) = baked(&editor, file, 1.0);
        assert!((length - time as f32).abs() < 1e-4 && at.distance(expected) < 0.001, "{length} s, {at}");
    }

    let model = std::fs::read(editor.path("mannequin.glb")).unwrap();
    bake_every_frame(&mut editor, false, "mannequin.glb");
    editor.click("Replace");
    editor.label_with("the graph's own model");
    assert!(std::fs::read(editor.path("mannequin.glb")).unwrap() == model);
}

#[test]
fn a_stretch_of_an_opened_recording_is_baked_from_the_origin() {
    let mut editor = walked();
    editor.click("Save the recording…");
    editor.pick_file("walk");
    let mut editor = editor.restart_on("locomotion.graph.ron");
    editor.choose("Debug", "Open a recording…");
    editor.pick_file("walk.limrec");
    let span = editor.rect(&editor.label_with("Move from frame"));
    editor.holding(Modifiers::SHIFT, |editor| editor.drag(span.center(), span.lerp_inside([0.9, 0.5])));

    editor.press_with(Modifiers::COMMAND, Key::P);
    editor.enter("bake");
    let extent = editor.label_with(" s)");
    let [first, last] = [0, 2].map(|word| extent.split(' ').nth(word).unwrap().parse::<usize>().unwrap());
    assert!(first > 40 && last > first + 20, "{extent}");
    editor.click("Cancel");
    bake_every_frame(&mut editor, false, "stride");

    // A stretch begins in the pose that the frame before it ends in.
    editor.fill("Frame number", &(first - 1).to_string());
    let (length, at) = baked(&editor, "stride.glb", 0.0);
    assert!((length - (last + 1 - first) as f32 / 60.0).abs() < 1e-4, "{length} s for {extent}");
    assert!(at.distance(editor.joint("foot_l")) < 0.001);
}

#[test]
fn bindings_follow_unsaved_edits_and_wait_for_errors_to_be_fixed() {
    let mut editor = Editor::on_sample("locomotion");
    editor.add_parameter("Bool", "tired");
    editor.choose("File", "Write Rust bindings…");
    editor.pick_file("names");
    editor.label_with("Wrote names.rs");
    editor.press_with(Modifiers::COMMAND, Key::P);
    editor.enter("write c bindings");
    editor.pick_file("names");
    let read = |name: &str| std::fs::read_to_string(editor.path(name)).unwrap();
    assert!(read("names.rs").contains("pub const TIRED: limber::Parameter<bool>"));
    assert!(read("names.h").contains("LimberBoolParameter LOCOMOTION_PARAMETER_TIRED"));

    // Markup that is read late would put its own notice in place of the refusal.
    for file in ["mannequin.glb", "mannequin.clips.ron"] {
        std::fs::remove_file(editor.path(file)).unwrap();
    }
    let mut editor = editor.restart_on("locomotion.graph.ron");
    for (entry, refusal) in
        [("Write Rust bindings…", "The graph has errors"), ("Bake to glTF…", "Nothing has been")]
    {
        editor.choose("File", entry);
        editor.label_with(refusal);
    }
}
