//! The IK solvers below a joint whose scale differs along its axes.

use limber_pose::glam::{Affine3A, vec3};
use limber_pose::ik::{EndRotation, Feet, Foot, Ground, Limb, LookAt, ModelCache, Rig, TwoBone};

use super::*;

const END: u16 = 3;

/// A chest, and below it an arm of two bones of 0.3 along X, bent by 30°.
fn arm(chest: Transform, upper_scale: Vec3) -> Skeleton {
    Skeleton::new([
        ("chest", None, chest),
        ("upper", Some(0), Transform { scale: upper_scale, ..moved(0.1) }),
        ("lower", Some(1), moved(0.3) * turned(Vec3::Y, -30.0)),
        ("end", Some(2), moved(0.3)),
    ])
    .unwrap()
}

fn limb() -> Limb {
    Limb { joints: [1, 2, END], folds: Vec3::Z, home: Vec3::X, max_bend: 2.8 }
}

/// The last joint's transform once `solve` has changed the rest pose.
fn solved(skeleton: &Skeleton, solve: impl FnOnce(&mut Rig<'_>)) -> Affine3A {
    let mut pose = skeleton.rest_pose().clone();
    solve(&mut Rig::new(&mut pose, skeleton, Affine3A::IDENTITY, &mut ModelCache::new(skeleton.len())));
    pose.model_transform(skeleton, END.into())
}

/// Any turn and any scale from 0.6 to 1.6 on each axis, mirrored half the time.
fn squashed(random: &mut Random) -> Transform {
    let mirror = vec3(random.between(-1.0, 1.0).signum(), 1.0, 1.0);
    Transform { scale: random.vector(0.6, 1.6) * mirror, ..random.transform() }
}

fn degrees_between(one: Vec3, other: Vec3) -> f32 {
    one.cross(other).length().atan2(one.dot(other)).to_degrees()
}

#[test]
fn a_hand_reaches_its_target_under_a_tall_chest() {
    let chest = Transform { translation: Vec3::Y, scale: vec3(1.0, 1.2, 1.0), ..Transform::IDENTITY };
    let (solver, target) = (TwoBone { limb: limb(), rotation: EndRotation::WithLimb }, vec3(0.3, 1.4, 0.2));
    let hand = solved(&arm(chest, Vec3::ONE), |rig| solver.solve(rig, target, Quat::IDENTITY, None, 1.0));
    assert!(hand.translation.distance(target.into()) < 1e-5, "{hand}");
}

#[test]
fn a_hand_reaches_wherever_its_joints_can_put_it() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let skeleton = arm(squashed(&mut random), random.vector(0.7, 1.4));
        let target = solved(&skeleton, |rig| {
            rig.set_local(1, Transform { rotation: random.transform().rotation, ..rig.local(1) });
            rig.set_local(2, moved(0.3) * turned(Vec3::Y, -random.between(0.0, 150.0)));
        });
        let (turn, pole) = (random.transform().rotation, (seed % 2 == 0).then(|| random.vector(-2.0, 2.0)));
        let solver = TwoBone { limb: limb(), rotation: EndRotation::AsTarget };
        let hand = solved(&skeleton, |rig| solver.solve(rig, target.translation.into(), turn, pole, 1.0));
        assert!(hand.translation.distance(target.translation) < 1e-4, "seed {seed}");
        assert!(degrees_between(hand.transform_vector3(Vec3::Y), turn * Vec3::Y) < 0.01, "seed {seed}");
    }
}

#[test]
fn an_eye_looks_straight_at_its_target() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let skeleton = arm(squashed(&mut random), random.vector(0.7, 1.4));
        let solver = LookAt {
            spine: vec![(1, 0.2), (2, 0.3)],
            head: END,
            forward: Vec3::Z,
            up: Vec3::X,
            eye: vec3(0.1, 0.0, 0.05),
            sideways: 1.5,
            upwards: 1.5,
            downwards: 1.5,
            near: 0.1,
        };
        let target = solved(&skeleton, |_| {}).transform_point3(random.vector(-1.0, 1.0) + Vec3::Z * 4.0);
        let head = solved(&skeleton, |rig| solver.solve(rig, target, 1.0));
        let miss =
            degrees_between(head.transform_vector3(Vec3::Z), target - head.transform_point3(solver.eye));
        assert!(miss < 0.01, "seed {seed}: {miss}°");
    }
}

#[test]
fn a_foot_stands_on_its_step_and_its_sole_lies_on_the_slope() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        // The limb hangs down from hips that are stretched along their own axes.
        let hips =
            Transform { scale: random.vector(0.7, 1.4), ..turned(Vec3::Z, random.between(-110.0, -70.0)) };
        let skeleton = arm(hips, Vec3::ONE);
        let normal = (Vec3::Y + random.vector(-0.3, 0.3)).normalize();
        let foot = |leg| Foot { leg, ankle: 0.0 };
        // The second foot has no bones to bend, and keeps the hips where they are.
        let feet = vec![foot(limb()), foot(Limb { joints: [0; 3], ..limb() })];
        let solver = Feet { hips: 0, feet, in_world: false, max_step: 1.0, max_tilt: 1.0 };
        let grounds = [Ground { height: 0.15, normal }, Ground { height: 0.0, normal: Vec3::Y }];
        let before = solved(&skeleton, |_| {});
        let after = solved(&skeleton, |rig| solver.solve(rig, grounds.into_iter(), 1.0));
        assert!((after.translation - before.translation).distance(Vec3::Y.to_vec3a() * 0.15) < 1e-4);
        for level in [Vec3::X, Vec3::Z] {
            let sole = (after * before.inverse()).transform_vector3(level);
            assert!((degrees_between(sole, normal) - 90.0).abs() < 0.01, "seed {seed}");
        }
    }
}
