//! Far characters: fewer joints, and a pose less often.

use limber_document::sources::ImportSettings;
use limber_runtime::glam::{Mat4, Quat};
use limber_runtime::parts::{Export, FarDef};
use limber_runtime::{Detail, Graph, Instance, Scratch, Skeleton, Transform};
use limber_testing::{Player, Sketch, assert_all_near, assert_mentions, assert_near};

/// An eighth of a turn at 8 poses a second. Both are exact in binary.
const STEP: f32 = 1.0 / 64.0;
const RAMP: &str = "clip A 0 64 1\n result @A";

/// It goes without its arm.
fn sketch(script: &str, rate: f32) -> Sketch {
    let mut sketch = Sketch::new(script);
    let far_joints = [("root".to_owned(), true), ("arm".to_owned(), false)].into();
    sketch.edit(|edit| {
        edit.set_import(ImportSettings { far_rate: Some(rate), far_joints, ..ImportSettings::default() });
        Ok(())
    });
    sketch
}

/// The body's x after an update, if the character is posed.
fn far_x(it: &mut Player, dt: f32) -> Option<f32> {
    it.update(dt).unwrap();
    Some(it.instance.pose(&mut it.scratch, Detail::Far)?.joint(Sketch::BODY).translation.x)
}

#[test]
fn a_joint_that_is_left_out_rests_on_its_parent() {
    let graph = sketch(RAMP, 8.0).graph("default");
    let mut it = Player::new(graph.clone());
    it.step(0.25);
    let mut xs = |detail| {
        let mut matrices = [Mat4::IDENTITY; 4];
        it.instance.pose(&mut it.scratch, detail).unwrap().model_matrices(graph.skeleton(), &mut matrices);
        matrices.map(|matrix| matrix.w_axis.x)
    };
    assert_all_near(xs(Detail::FewerJoints), &[0.0, 16.0, 16.0, 16.0]);
    assert_all_near(xs(Detail::Full), &[0.0, 16.0, 32.0, 16.0]);
}

#[test]
fn it_is_posed_at_once_and_then_at_its_rate_whatever_the_frame_rate() {
    for frames in [16, 64, 256] {
        let mut it = Player::new(sketch(RAMP, 8.0).graph("default"));
        let dt = 1.0 / frames as f32;
        let xs: Vec<f32> = (0..frames / 2).filter_map(|_| far_x(&mut it, dt)).collect();
        assert_all_near(xs, &[64.0 * dt, 8.0, 16.0, 24.0, 32.0]);
        assert!(far_x(&mut it, dt).is_none());
        assert_near(far_x(&mut it, 0.0).expect("a paused game gets its pose"), 32.0 + 64.0 * dt);
    }
}

#[test]
fn a_crowds_poses_are_spread_over_the_frames() {
    let graph = sketch(RAMP, 8.0).graph("default");
    let mut crowd: Vec<Instance> = (0..800).map(|seed| Instance::with_seed(graph.clone(), seed)).collect();
    Instance::update_all(&mut crowd, STEP).unwrap();
    let mut poses = [0; 800];
    for _ in 0..16 {
        Instance::update_all(&mut crowd, STEP).unwrap();
        let posed: Vec<usize> = (0..800).filter(|&member| crowd[member].gives_pose(Detail::Far)).collect();
        assert!((95..=105).contains(&posed.len()), "{}", posed.len());
        posed.into_iter().for_each(|member| poses[member] += 1);
    }
    assert_eq!(poses, [2; 800]);
}

#[test]
fn a_forced_transition_between_two_turns_still_freezes_its_pose() {
    let script =
        "clip A 0 0 1\n clip B 64 64 1\n Bool go\n Bool back\n state m A pose: @A\n state m B pose: @B
        way A B condition: $go, length: 1\n way B A condition: $back, length: 1, forced: true";
    let graph = sketch(script, 8.0).graph("default");
    let (mut far, mut near) = (Player::new(graph.clone()), Player::new(graph));
    let mut posed = Vec::new();
    for frame in 1..=32 {
        for it in [&mut far, &mut near] {
            match frame {
                2 => it.on("go"),
                19 => it.off("go").on("back"),
                _ => it,
            };
        }
        let expected = near.step(STEP).x();
        if let Some(x) = far_x(&mut far, STEP) {
            assert_eq!(x, expected, "frame {frame}");
            posed.push(frame);
        }
    }
    assert_eq!(posed, [1, 8, 16, 19, 24, 32]);
}

#[test]
fn a_snapshot_keeps_the_turns() {
    let graph = sketch(RAMP, 8.0).graph("default");
    // The fraction of 1 / φ is 0.618, so its turns come 0.382 × 8 = 3.06 frames after those of the seed 0.
    let mut saved = Instance::with_seed(graph.clone(), 1);
    saved.update(STEP).unwrap();
    saved.update(STEP).unwrap();
    let mut buffer = vec![0; saved.snapshot_size()];
    saved.save(&mut buffer).unwrap();
    let (mut restored, mut scratch) = (Instance::new(graph.clone()), Scratch::new(graph.skeleton()));
    restored.restore(&buffer).unwrap();
    let mut posed = Vec::new();
    for frame in 2..=20 {
        posed.extend(restored.pose(&mut scratch, Detail::Far).map(|_| frame));
        restored.update(STEP).unwrap();
    }
    assert_eq!(posed, [4, 12, 20]);
}

#[test]
fn an_export_with_impossible_settings_is_refused() {
    let export = Export::from_bytes(&sketch(RAMP, 8.0).export("default")).unwrap();
    assert_eq!(export.far, FarDef { rate: 8.0, held: vec![2] });
    for (rate, held) in [(0.0, vec![]), (f32::NAN, vec![]), (8.0, vec![4]), (8.0, vec![2, 1])] {
        let bytes = Export { far: FarDef { rate, held }, ..export.clone() }.to_bytes();
        assert_mentions(Graph::from_bytes(&bytes).unwrap_err(), &["far characters"]);
    }
}

#[test]
fn a_joint_that_is_left_out_has_a_unit_rotation_even_if_its_stored_one_is_not_quite() {
    let export = Export::from_bytes(&sketch(RAMP, 8.0).export("default")).unwrap();
    let rest = Transform { rotation: Quat::from_xyzw(0.6, 0.0, 0.0, 0.8) * 1.004, ..Transform::IDENTITY };
    let joints = export.skeleton.names().iter().enumerate();
    let skeleton =
        Skeleton::new(joints.map(|(joint, name)| (name, export.skeleton.parent(joint), rest))).unwrap();
    let mut it = Player::new(Graph::from_bytes(&Export { skeleton, ..export }.to_bytes()).unwrap().into());
    it.step(STEP);
    let arm = it.instance.pose(&mut it.scratch, Detail::FewerJoints).unwrap().joint(Sketch::ARM);
    assert_all_near(arm.rotation.to_array(), &[0.6, 0.0, 0.0, 0.8]);
}
