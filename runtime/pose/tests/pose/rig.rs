//! What a rig remembers of a pose never goes stale, in any order of joints and with any carriers.

use limber_pose::glam::Affine3A;
use limber_pose::ik::{LookAt, ModelCache, Rig};

use super::*;

const JOINTS: usize = 21;

fn rigid_skeleton(random: &mut Random) -> Skeleton {
    // The joints of the face are siblings with one carrier, and lie in two blocks.
    let (face, head) = (5..11, [random.below(5), random.below(5)]);
    let joints = (0..JOINTS).map(|joint| {
        let parent = (joint > 0 && random.below(8) > 0).then(|| random.below(joint));
        let parent = if face.contains(&joint) { Some(head[0]) } else { parent };
        (joint.to_string(), parent, Transform { scale: Vec3::ONE, ..random.transform() })
    });
    let skeleton = Skeleton::new(joints).unwrap();
    let carried = (1..JOINTS).filter_map(|joint| match face.contains(&joint) {
        true => Some([joint, head[1]]),
        false => (random.below(4) == 0).then(|| [joint, random.below(joint)]),
    });
    skeleton.with_carriers(carried.map(|pair| pair.map(|joint| joint as u16)).collect()).unwrap()
}

#[test]
fn a_turn_moves_just_the_joints_that_it_holds_and_the_rig_knows_where_they_are() {
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let skeleton = rigid_skeleton(random);
        let (mut pose, mut cache) = (skeleton.rest_pose().clone(), ModelCache::new(JOINTS));
        let mut rig = Rig::new(&mut pose, &skeleton, Affine3A::IDENTITY, &mut cache);
        for _ in 0..8 {
            let before =
                Vec::from_iter((0..JOINTS).map(|joint| rig.pose().model_transform(&skeleton, joint)));
            let (turned, by) = (random.below(JOINTS), random.transform().rotation);
            rig.turn(turned as u16, by);

            let centre = Affine3A::from_translation(before[turned].translation.into());
            let change = centre * Affine3A::from_quat(by) * centre.inverse();
            // Only some are read, so that others stay unknown.
            for joint in (0..JOINTS).filter(|_| random.below(2) == 0) {
                let goes_along = skeleton.holders(joint).any(|holder| holder == turned);
                let expected = if goes_along { change * before[joint] } else { before[joint] };
                assert!(rig.model(joint as u16).abs_diff_eq(expected, 1e-3), "seed {seed}, joint {joint}");
            }
        }
    }
}

#[test]
fn a_look_at_aims_the_head_and_moves_every_other_joint_with_its_holder() {
    let mut carried = 0;
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let skeleton = rigid_skeleton(random);
        let mut chain = Vec::from_iter(skeleton.holders(random.below(JOINTS)).take(4));
        chain.reverse();
        let (&head, spine) = chain.split_last().unwrap();
        let look_at = LookAt {
            spine: spine.iter().map(|&joint| (joint as u16, 0.2)).collect(),
            head: head as u16,
            forward: Vec3::Z,
            up: Vec3::Y,
            eye: Vec3::ZERO,
            sideways: 3.0,
            upwards: 1.5,
            downwards: 1.5,
            near: 0.0,
        };
        let (mut pose, mut cache) = (skeleton.rest_pose().clone(), ModelCache::new(JOINTS));
        let before = |joint: usize| skeleton.rest_pose().model_transform(&skeleton, joint);
        let target = before(head).transform_point3(Vec3::Z * 20.0 + random.vector(-9.0, 9.0));
        let mut rig = Rig::new(&mut pose, &skeleton, Affine3A::IDENTITY, &mut cache);
        look_at.solve(&mut rig, target, 1.0);

        let after = |joint: usize| rig.pose().model_transform(&skeleton, joint);
        let gaze = after(head).inverse().transform_point3(target).normalize();
        assert!(gaze.distance(Vec3::Z) < 1e-3, "seed {seed}: {gaze}");
        for joint in 0..JOINTS {
            assert!(rig.model(joint as u16).abs_diff_eq(after(joint), 1e-3), "seed {seed}, joint {joint}");
            let holder = skeleton.holders(joint).nth(1);
            let change = holder.map_or(Affine3A::IDENTITY, |it| after(it) * before(it).inverse());
            let (expected, actual) = (change * before(joint), after(joint));
            assert!(expected.translation.distance(actual.translation) < 1e-3, "seed {seed}, joint {joint}");
            if !chain.contains(&joint) {
                assert!(expected.abs_diff_eq(actual, 1e-3), "seed {seed}, joint {joint}");
                carried +=
                    usize::from(holder != skeleton.parent(joint) && !actual.abs_diff_eq(before(joint), 0.1));
            }
        }
    }
    assert!(carried > 500, "{carried}");
}
