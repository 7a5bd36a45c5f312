//! What a rig remembers of a pose never goes stale, in any order of joints and with any carriers.

use limber_pose::glam::Affine3A;
use limber_pose::ik::{ModelCache, Rig};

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
