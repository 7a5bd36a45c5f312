//! Detect footsteps, and the synchronised blend that its markers are for.

use super::driver::{Editor, FRAME};
use super::steps::GRAPH;

/// Marks a walk and a run, and blends them half and half.
fn blend_with_detected_steps(editor: &mut Editor, clips: [&str; 2]) {
    editor.add((GRAPH, 0.8, 0.5), "blend tree");
    editor.enter("Move");
    editor.double_click("State Move");
    editor.add((GRAPH, 0.3, 0.5), "range blend");
    editor.fill("Range blend: Value", "0.5");
    for (clip, row) in clips.into_iter().zip(1..) {
        editor.drag_clip(clip, format!("Range blend: Pose {row} pin"));
        editor.click(format!("Clip {clip}"));
        editor.click("Detect footsteps");
        let mut sides: Vec<_> =
            editor.document().markup_of(clip).markers.into_iter().map(|it| it.id.0).collect();
        sides.sort();
        assert_eq!(sides, ["left", "right"], "{clip}");
    }
    editor.click("Restart preview");
}

/// Checks the cycle that starts with a left step: each foot lands in front, and is lowest in its own half.
fn assert_in_step(editor: &mut Editor, feet: [&str; 2]) {
    let has_stepped = |editor: &Editor| {
        let instance = editor.instance();
        instance.events().iter().any(|event| instance.name_of(event.id) == Some("step_left"))
    };
    let stepped = (0..120).any(|_| {
        editor.frames(1);
        has_stepped(editor)
    });
    assert!(stepped);
    let length = editor.instance().activity().nodes[&editor.key("Move").id()].length;
    let record = |_| {
        let positions = feet.map(|foot| editor.joint(foot));
        editor.frames(1);
        positions
    };
    let cycle: Vec<_> = (0..(length / FRAME).round() as usize).map(record).collect();

    let half = cycle.len() / 2;
    for (foot, own) in [(0, 0..half), (1, half..cycle.len())] {
        let lowest = (0..cycle.len()).min_by(|&a, &b| cycle[a][foot].y.total_cmp(&cycle[b][foot].y)).unwrap();
        assert!(own.contains(&lowest), "{} is lowest in frame {lowest}, not in {own:?}", feet[foot]);
        let landing = cycle[own.start];
        assert!(landing[foot].z > landing[1 - foot].z, "{} lands behind", feet[foot]);
    }
}

#[test]
fn the_mannequins_walk_and_run_blend_in_step_though_they_start_on_different_feet() {
    let editor = Editor::on_mannequin();
    std::fs::remove_file(editor.path("mannequin.clips.ron")).unwrap();
    let mut editor = editor.restart_on("mannequin.glb");
    blend_with_detected_steps(&mut editor, ["walk", "run"]);
    assert_in_step(&mut editor, ["foot_l", "foot_r"]);

    let in_step = widest_stride(&mut editor);
    editor.undo();
    assert!(editor.document().markup_of("run").markers.is_empty());
    editor.click("Clip walk");
    for _ in 0..2 {
        editor.click(editor.label_with("Marker "));
        editor.click("Delete mark");
    }
    editor.click("Restart preview");
    let unmarked = widest_stride(&mut editor);
    assert!(unmarked < 0.7 * in_step, "opposite steps cancel: {unmarked} m against {in_step} m");
}

/// How far the mannequin's left foot gets ahead of its right within a second.
fn widest_stride(editor: &mut Editor) -> f32 {
    let lead = |_| {
        editor.frames(1);
        editor.joint("foot_l").z - editor.joint("foot_r").z
    };
    (0..60).map(lead).fold(0.0, f32::max)
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_walks_and_runs_blend_in_step() {
    let library = ["AnimationLibrary_Godot_Standard.gltf", "AnimationLibrary_Godot_Standard.bin"];
    let rigs = [
        (&["Knight.glb"][..], ["Walking_A", "Running_A"], ["foot.l", "foot.r"]),
        (&library, ["Walk_Loop", "Jog_Fwd_Loop"], ["DEF-foot.L", "DEF-foot.R"]),
    ];
    for (files, clips, feet) in rigs {
        let mut editor = Editor::on_sample("locomotion");
        editor.copy_from_corpus(files);
        editor.open_file(files[0]);
        blend_with_detected_steps(&mut editor, clips);
        assert_in_step(&mut editor, feet);
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn an_fbx_characters_gaits_from_another_file_blend_in_step_at_the_speed_asked_for() {
    let mut editor = Editor::on_sample("locomotion");
    editor.copy_from_corpus(&["pab_arnaud.fbx", "pab_locomotions.fbx"]);
    editor.open_file("pab_arnaud.fbx");
    editor.choose("Add clips", "Add clips from files…");
    editor.pick_file("pab_locomotions.fbx");
    for clip in ["walk", "jog", "run"] {
        editor.click(format!("Clip {clip}"));
        editor.click("Detect footsteps");
        assert_eq!(editor.document().markup_of(clip).markers.len(), 2, "{clip}");
    }
    editor.add_parameter("Float", "speed");
    editor.add((GRAPH, 0.8, 0.5), "blend tree");
    editor.enter("Move");
    editor.double_click("State Move");
    editor.add((GRAPH, 0.35, 0.4), "velocity blend");
    editor.drag("Parameter speed", "Velocity blend: Speed pin");
    editor.drag_clips(&["walk", "jog", "run"], "Node Velocity blend");

    for speed in [1.2, 2.0, 3.1, 4.0, 5.0] {
        editor.fill("Value of speed", &speed.to_string());
        editor.click("Restart preview");
        assert_in_step(&mut editor, ["LeftFoot", "RightFoot"]);
        let length = editor.instance().activity().nodes[&editor.key("Move").id()].length;
        let (frames, start) = ((2.0 * length / FRAME).round(), editor.app().shown_places()[0].translation);
        editor.frames(frames as usize);
        let velocity = (editor.app().shown_places()[0].translation - start) / (frames * FRAME);
        println!("asked for {speed} m/s: {velocity:.3}");
        assert!(velocity.distance(glam::Vec3A::Z * speed) < 0.03 * speed, "{velocity} at {speed} m/s");
    }
}
