//! `limber bake`: its files, read back, against what `limber run` prints.

use std::path::Path;

use glam::{Mat4, Vec3};
use limber_import::Model;
use limber_runtime::Pose;
use serde_json::Value;

use super::{Folder, number, point};

const MILLIMETRE: f32 = 0.001;

/// Inputs that take each sample through its most telling states.
const PLAYS: [(&str, &str); 19] = [
    ("hero", "--set speed=3 --set action=wave@10 --set look=1,2,1 --set jump=true@40"),
    ("locomotion", "--set speed=4.5 --dataset heavy"),
    ("combat", "--set attack=A@3 --set attack=C@30"),
    ("slide", "--set slide=true@5 --set slide=false@60"),
    ("jump", "--set distance=10 --set jump=true@2"),
    ("layers", "--set speed=2 --set action=reload@10"),
    ("strafe", "--set speed=2 --set direction=70 --set aim_yaw=30@20"),
    ("reach", "--set hand=0.3,1.4,0.4 --set look=-1,1,2 --set height=-0.2@20"),
    ("hills", "--set speed=1.4"),
    ("footwork", "--set speed=1.8@5 --set emote=wave@20"),
    ("roam", "--set velocity=2,0,1@3"),
    ("vault", "--set angle=120 --set turn=true@1"),
    ("ragdoll", "--set hit=true@5 --set die=true@40"),
    ("springs", "--set speed=2 --set twirl=true@20"),
    ("pet", "--seed 7 --set next=true@10"),
    ("flee", "--set speed=5"),
    ("burden", "--set speed=4 --set laden=true@40"),
    ("bench", "--set use=true@4"),
    ("windmill", "--set state=starting --set wind=1"),
];

fn matrices(model: &Model, time: f32) -> Vec<Mat4> {
    let (mut pose, mut matrices) = (Pose::default(), vec![Mat4::IDENTITY; model.skeleton.len()]);
    model.clips[0].sample(&model.skeleton, time, &mut pose);
    pose.model_matrices(&model.skeleton, &mut matrices);
    matrices
}

/// The furthest that a joint of a baked file is from where `expected` says, given a line of `run` and the joint's
/// place in it. The file's time is the line's less `start`.
#[track_caller]
fn error_against(file: &Path, lines: &[Value], start: f32, expected: impl Fn(&Value, Vec3) -> Vec3) -> f32 {
    let model = Model::load(file).unwrap();
    assert_eq!((model.clips.len(), &model.warnings[..]), (1, &[][..]));
    let end = number(&lines[lines.len() - 1]["time"]) - start;
    assert!((model.clips[0].duration - end).abs() < 1e-5, "{} s is not {end} s", model.clips[0].duration);
    let mut worst = 0.0_f32;
    for line in lines {
        let matrices = matrices(&model, number(&line["time"]) - start);
        for (name, at) in line["joints"].as_object().unwrap() {
            let baked = matrices[model.skeleton.find(name).unwrap()].w_axis.truncate();
            worst = worst.max(baked.distance(expected(line, point(at))));
        }
    }
    worst
}

#[track_caller]
pub fn error(file: &Path, lines: &[Value]) -> f32 {
    error_against(file, lines, 0.0, |_, at| at)
}

#[test]
fn every_sample_bakes_to_what_it_runs() {
    assert_eq!(PLAYS.len(), limber_project::samples::ALL.len());
    for (sample, inputs) in PLAYS {
        let (folder, play) =
            (Folder::with_sample(sample), format!("{sample}.graph.ron --frames 90 {inputs}"));
        let lines = folder.limber(&format!("run {play} --joints all")).lines();
        assert_ne!(lines[0]["joints"], lines[89]["joints"], "{sample}");
        folder.limber(&format!("bake {play} -o out/take.glb")).success();
        let error = error(&folder.path("out/take.glb"), &lines);
        println!("{sample}: {:.4} mm", error / MILLIMETRE);
        assert!(error <= MILLIMETRE, "{sample}: {error} m");
    }
}

#[test]
fn a_stretch_starts_at_the_origin_and_in_place_stays_there() {
    let (folder, play) =
        (Folder::with_sample("locomotion"), "locomotion.graph.ron --set speed=3 --frames 90");
    let lines = folder.limber(&format!("run {play} --joints all")).lines();
    assert!(point(&lines[89]["position"]).z > 3.0);

    folder.limber(&format!("bake {play} --in-place -o take.glb")).success();
    let held = |line: &Value, at: Vec3| at - point(&line["position"]);
    assert!(error_against(&folder.path("take.glb"), &lines, 0.0, held) <= MILLIMETRE);

    // The first key is the pose that frame 29 ends in.
    folder.limber(&format!("bake {play} --skip 30 -o take.glb")).success();
    let moved = |_: &Value, at: Vec3| at - point(&lines[29]["position"]);
    assert!(error_against(&folder.path("take.glb"), &lines[29..], 0.5, moved) <= MILLIMETRE);

    let said = folder.limber(&format!("bake {play} --fps 20 -o take.glb")).success().stderr;
    assert!(said.contains("31 keys, 1.50 s"), "{said}");
    let every_third: Vec<Value> = lines.iter().skip(2).step_by(3).cloned().collect();
    assert!(error(&folder.path("take.glb"), &every_third) <= MILLIMETRE);
}

#[test]
fn a_recording_bakes_as_it_was_played() {
    let folder = Folder::with_sample("ragdoll");
    // The last frame of a recording has no physics, so it is left out while a ragdoll is active.
    for (inputs, frames) in [("--set die=true@5 --dt 1/50", 39), ("--set die=true@5 --lod no-physics", 40)] {
        let lines = folder
            .limber(&format!("run ragdoll.graph.ron {inputs} --frames 40 --joints all --record fall.limrec"));
        folder.limber("bake ragdoll.graph.ron --recording fall.limrec -o fall.glb").success();
        assert!(error(&folder.path("fall.glb"), &lines.lines()[..frames]) <= MILLIMETRE, "{inputs}");
    }
    let bake = |flags: &str| {
        folder.limber(&format!("bake ragdoll.graph.ron --recording fall.limrec -o fall.glb {flags}"))
    };
    bake("--frames 41").fails(1, &["fall.limrec", "0 to 39"]);
    bake("--set die=true").fails(2, &["--recording"]);
    folder.limber("new . --sample windmill").success();
    folder
        .limber("bake windmill.graph.ron --recording fall.limrec -o fall.glb")
        .fails(1, &["another skeleton"]);
}

#[test]
fn a_recording_takes_the_root_motion_of_the_graph_as_it_is_now() {
    let folder = Folder::with_sample("vault");
    folder.limber("new . --model mannequin.glb").success();
    let run = "run mannequin.graph.ron --set clip=walk --frames 90 --joints all";
    let before = folder.limber(&format!("{run} --record walk.limrec")).lines();
    folder.edit("mannequin.graph.ron", "Clip(\"walk\")", "Clip(\"run\")");
    let lines = folder.limber(run).lines();
    assert!(point(&lines[89]["position"]).distance(point(&before[89]["position"])) > 5.0);
    let baked = folder.limber("bake mannequin.graph.ron --recording walk.limrec -o take.glb").success();
    assert!(baked.stderr.contains("has changed") && error(&folder.path("take.glb"), &lines) <= MILLIMETRE);
}

#[test]
fn it_replaces_only_an_earlier_bake() {
    let folder = Folder::with_sample("locomotion");
    let (model, bake) = (folder.read("mannequin.glb"), |flags: &str| {
        folder.limber(&format!("bake locomotion.graph.ron {flags}"))
    });
    folder.write("clips.glb", &model);
    bake("-o mannequin.glb").fails(1, &["mannequin.glb", "own model"]);
    bake("-o clips.glb").fails(1, &["clips.glb", "not an earlier bake"]);
    bake("-o take.gltf").fails(1, &["take.gltf", ".glb"]);
    bake("-o take.glb --frames 0").fails(1, &["--frames"]);
    bake("-o take.glb --skip 60").fails(1, &["--skip"]);
    bake("-o take.glb --lod no-pose").fails(1, &["no-pose"]);
    bake("-o take.glb --dt 3600").fails(1, &["too long"]);
    bake("-o take.glb --fps 0").fails(2, &["--fps"]);
    assert!(folder.read("mannequin.glb") == model && folder.read("clips.glb") == model);
    assert!(!folder.path("take.glb").exists());

    // Frames that take no time are one pose.
    assert!(bake("-o take.glb --dt 0").success().stderr.contains("1 key,"));
    assert_eq!(Model::load(folder.path("take.glb")).unwrap().clips[0].name, "take");
}
