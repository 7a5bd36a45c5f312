//! The first graphs of real characters, in which any clip can fade to any other.

use std::path::PathBuf;

use glam::{Affine3A, Vec3};
use limber_debug::Gauges;
use limber_debug::explore::Options;
use limber_debug::test::Step;
use limber_document::kinds::FindingKind;
use limber_project::Project;
use limber_runtime::{Detail, Instance, ParameterKind, Pose, Scratch};

use super::{Sample, summary};

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn all_is_reached_and_the_findings_are_joints_that_do_leap() {
    let corpus = PathBuf::from(std::env::var_os("LIMBER_CORPUS").expect("set LIMBER_CORPUS"));
    for file in [
        "rigs/Knight.glb",
        "rigs/AnimationLibrary_Godot_Standard.gltf",
        "rigs/mannequiny.glb",
        "rigs/pab_locomotions.fbx",
        "rigs/Fox.glb",
        "rigs/TRex.glb",
        "rigs/robot.glb",
        "rigs/kenney_character.glb",
        "mocap/Walk1.bvh",
    ] {
        let (folder, mut project) =
            (tempfile::tempdir().unwrap(), Project::for_model(&corpus.join(file)).unwrap());
        let clips = Vec::from_iter(project.assets().unwrap().model().clips.iter().map(|it| it.name.clone()));
        project.edit("Start", None, |edit| edit.start_with_clips(&clips)).unwrap();
        let sample =
            Sample { graph: folder.path().join("a.graph.ron"), folder, build: project.build(), project };
        let exploration = sample.explore(&Options::default());
        println!("{file}: {:?}", summary(&exploration.findings));
        assert_eq!(exploration.reached, exploration.total, "{file}");

        for finding in &exploration.findings {
            let graph = sample.build.loaded(&finding.dataset).unwrap();
            let (mut instance, skeleton) = (Instance::new(graph.clone()), graph.skeleton());
            let mut scratch = Scratch::new(skeleton);
            // Each joint, and two points beside it that show how it turns.
            let reach = 0.08 * Gauges::new(sample.project.assets().unwrap().model().body()).size();
            let points = |pose: &Pose| {
                let joints = (0..skeleton.len()).map(|joint| pose.model_transform(skeleton, joint));
                let around = |joint: Affine3A| {
                    [Vec3::ZERO, Vec3::X, Vec3::Z].map(|axis| {
                        Vec3::from(joint.translation)
                            + joint.transform_vector3(axis).normalize_or_zero() * reach
                    })
                };
                Vec::from_iter(joints.flat_map(around))
            };
            let mut frames = Vec::new();
            for step in &finding.trail.steps {
                match step {
                    Step::Set(name, clip) => {
                        instance.set_value(name, clip.value(ParameterKind::Id).unwrap()).unwrap()
                    }
                    &Step::Play(count) => frames.extend((0..count).map(|_| {
                        instance.update(1.0 / 60.0).unwrap();
                        points(instance.pose(&mut scratch, Detail::Full).unwrap())
                    })),
                    other => panic!("{other:?}"),
                }
            }
            // Some joint's step, in one of two frames, is unlike both its step before them and its step after.
            let step = |frame: usize, joint: usize| frames[frame][joint] - frames[frame - 1][joint];
            let leaps = |joint| {
                let around = [finding.frame - 2, finding.frame + 1].map(|frame| step(frame, joint));
                let is_odd =
                    |frame| around.iter().all(|it| it.distance(step(frame, joint)) > 0.4 * finding.size);
                is_odd(finding.frame - 1) || is_odd(finding.frame)
            };
            assert!(finding.kind == FindingKind::Pop && (0..3 * skeleton.len()).any(leaps), "{finding:?}");
        }
    }
}
