//! Shows that the fixtures of version 1 leave out no kind of node.

use std::collections::BTreeSet;

use limber_runtime::Detail;

use super::game::FRAMES;
use super::{SCENES, export, new_game};

/// Every kind that version 1 can store, with the choices that make one node several.
const POSE_KINDS: &str =
    "Clip Frame Blend Thresholds Velocity Selector Speed RootOverride Machine Layers Override
    ModelSpace Additive GraphSlot PoseSlot Ik LookAt TwoBone Offset Feet Warp Direction Landing Ragdoll Random
    Matrix Driven Crossfade Emit";

const VALUE_KINDS: [(&str, &str); 13] = [
    ("Constant", ""),
    ("Parameter", ""),
    (
        "Logic",
        "And Or Not Compare Less AtMost Equal NotEqual AtLeast Greater InRange IdIs Select IdToFloat
        GraphSlotFilled PoseSlotFilled",
    ),
    (
        "Float",
        "Add Subtract Multiply Divide Min Max DivideUnbounded Round RoundDown RoundUp Remainder Abs
        Clamp Remap Curve WrapAngle",
    ),
    ("Ease", "Smooth Steady"),
    ("Hold", "true false"),
    (
        "Spatial",
        "MakeVector Component Length VectorAngle TargetIsSet TargetDistance TargetAngle TargetPoint
        OffsetTarget PointTarget",
    ),
    ("Mask", "WholeBody Named Blend Scale"),
    ("State", "Elapsed Remaining Fraction Finished FullyIn SyncId This CurrentOf"),
    ("Event", "Any All Fraction"),
    ("Clock", "Now Before"),
    ("Crossing", "Some None"),
    ("Curve", ""),
];

/// The names in a node's debug text. The first is its kind.
fn names(op: &impl std::fmt::Debug) -> Vec<String> {
    let text = format!("{op:?}");
    text.split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

#[test]
fn every_kind_of_pose_node_runs_in_a_fixture() {
    let mut seen = BTreeSet::new();
    for scene in SCENES {
        let (mut game, mut ran) = (new_game(scene, super::game::SEED), BTreeSet::new());
        for frame in 0..FRAMES {
            let dt = game.give_inputs(frame);
            game.instance.update(dt).unwrap();
            game.simulate(frame);
            game.instance.pose(&mut game.scratch, Detail::Full);
            let nodes = game.instance.activity().nodes;
            ran.extend(nodes.into_iter().filter(|(_, node)| node.weight > 0.0).map(|(key, _)| key));
        }
        let poses = &game.instance.graph().program().poses;
        let ops = poses.iter().filter(|pose| ran.contains(&pose.key)).map(|pose| &pose.op);
        seen.extend(ops.flat_map(names));
    }
    let missing: Vec<&str> = POSE_KINDS.split_whitespace().filter(|&kind| !seen.contains(kind)).collect();
    assert_eq!(missing, [""; 0]);
}

/// The compiler leaves out what nothing reads, and in `values` each float moves a joint.
#[test]
fn every_kind_of_value_node_is_in_a_fixture() {
    let mut seen = BTreeSet::new();
    for value in &export("values").program().values {
        let names = names(&value.op);
        seen.extend(names.iter().map(|name| (names[0].clone(), name.clone())));
    }
    for (family, kinds) in VALUE_KINDS {
        for kind in kinds.split_whitespace().chain([family]) {
            assert!(seen.contains(&(family.into(), kind.into())), "{family} {kind} is missing");
        }
    }
}
