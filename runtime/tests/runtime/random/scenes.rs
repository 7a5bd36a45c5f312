//! However an engine has loaded a model, a rig puts its nodes where the joints are.

use limber_runtime::glam::{Affine3A, Quat, Vec3};
use limber_runtime::{Detail, Graph, Instance, SceneNode, SceneRig, Scratch, Transform, Value};
use limber_testing::random::{Dice, seeds};

use super::allocations;
use crate::hero;

struct Node {
    name: String,
    parent: Option<usize>,
    rest: Transform,
    joint: Option<usize>,
}

/// The skeleton in other units under a turned and scaled armature, with changed names, with other nodes that bear its
/// names, and without some of its joints.
fn scene(graph: &Graph, dice: &mut Dice) -> Vec<Node> {
    let (skeleton, unit) = (graph.skeleton(), dice.pick(&[1.0, 0.01, 2.5]));
    let size = dice.pick(&[1.0, 0.5]);
    let turn = Quat::from_rotation_x(dice.between(-2.0, 2.0));
    let armature = Transform { translation: Vec3::ZERO, rotation: turn, scale: Vec3::splat(size) };
    let unfold = Transform { rotation: turn.inverse(), scale: Vec3::splat(1.0 / size), ..armature };
    let mut nodes = vec![Node { name: "Armature".into(), parent: None, rest: armature, joint: None }];
    // For each joint: the node that its children hang from, and what lies between that and them.
    let mut anchors: Vec<(usize, Transform)> = Vec::new();
    for (joint, name) in skeleton.names().iter().enumerate() {
        let (parent, between) = skeleton.parent(joint).map_or((0, unfold), |parent| anchors[parent]);
        let own = skeleton.rest_pose().joint(joint);
        let rest = between * Transform { translation: own.translation / unit, ..own };
        if joint > 0 && dice.one_in(10) {
            anchors.push((parent, rest));
            continue;
        }
        let mut name = name.replace('_', dice.pick(&["_", "", ".", ":"]));
        if dice.one_in(4) {
            nodes.push(Node { name: name.clone(), parent: Some(0), rest: Transform::IDENTITY, joint: None });
            name += dice.pick(&["_2", "2", "_1"]);
        }
        anchors.push((nodes.len(), Transform::IDENTITY));
        nodes.push(Node { name, parent: Some(parent), rest, joint: Some(joint) });
    }
    nodes
}

#[test]
fn every_bone_is_found_and_ends_where_its_joint_is() {
    let graph = hero::graph();
    let (mut hero, mut scratch) = (Instance::new(graph.clone()), Scratch::new(graph.skeleton()));
    hero.set_value("speed", Value::Float(4.0)).unwrap();
    for seed in seeds(200) {
        let nodes = scene(&graph, &mut Dice::new(seed));
        // The rig gets them with the children first.
        let turned = |index: usize| nodes.len() - 1 - index;
        let given = nodes.iter().rev().map(|Node { name, parent, rest, joint }| SceneNode {
            name,
            parent: parent.map(turned),
            rest: *rest,
            is_bone: joint.is_some(),
        });
        let rig = SceneRig::new(&graph, &given.collect::<Vec<_>>());

        hero.update(0.1).unwrap();
        let pose = hero.pose(&mut scratch, Detail::Full).unwrap();
        let mut locals: Vec<_> = nodes.iter().map(|node| node.rest).collect();
        let write = || rig.nodes().zip(rig.transforms(pose)).for_each(|(node, it)| locals[turned(node)] = it);
        assert_eq!(allocations::during(write), 0);

        let mut places: Vec<Affine3A> = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            let above = node.parent.map_or(Affine3A::IDENTITY, |parent| places[parent]);
            let place = places.push_mut(above * locals[index].to_affine()).translation;
            let Some(joint) = node.joint else { continue };
            assert_eq!(rig.node_of(joint), Some(turned(index)), "seed {seed}: {}", node.name);
            let expected = pose.model_transform(graph.skeleton(), joint).translation;
            assert!(place.distance(expected) < 1e-4, "seed {seed}: {} is at {place}", node.name);
        }
        assert_eq!(rig.nodes().len() + rig.missing_joints().len(), graph.skeleton().len());
    }
}

#[test]
fn a_scene_whose_parents_go_round_has_no_joints() {
    let graph = hero::graph();
    let node =
        |parent| SceneNode { name: "hips", parent: Some(parent), rest: Transform::IDENTITY, is_bone: true };
    let rig = SceneRig::new(&graph, &[node(1), node(0), node(2), node(9)]);
    assert_eq!((rig.nodes().len(), rig.missing_joints().len()), (0, graph.skeleton().len()));
}
