//! Each value node, with small round numbers.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3};
use limber_runtime::{Id, Target, Value};
use limber_testing::{Player, assert_all_near, assert_near, play};

use super::GAITS;

const PARAMETERS: &str = "
    clip A 0 10 1\n slot A\n Float f default: 3\n Int n default: 4\n Bool yes default: true\n Bool no
    Id id default: 'b'\n Vector v default: (3, 0, 4)\n Target t\n Trigger go
";

/// A graph in which a clip's frame depends on `node`, so that every update computes it.
fn reader(node: &str) -> String {
    format!("<Pose(slot: 'slot-A', time: <it=Add(a: {node})>)>")
}

fn with_value(node: &str) -> Player {
    play(&format!("{PARAMETERS} result {}", reader(node)))
}

fn read(it: &mut Player) -> f32 {
    match it.probe(|key| key == Id::new("it"))[&Id::new("it")] {
        Value::Float(number) => number,
        other => panic!("{other:?} is not a float"),
    }
}

fn as_float(condition: &str) -> String {
    format!("<SelectFloat(condition: {condition})>")
}

#[test]
fn floats() {
    for (node, expected) in [
        ("<Add(a: $f, b: $n)>", 7.0),
        ("<Subtract(a: $f, b: 5)>", -2.0),
        ("<Multiply(a: $f, b: <Number(value: -2)>)>", -6.0),
        ("<Multiply(a: 3e38, b: 10)>", f32::MAX),
        ("<Divide(a: $f, b: 2)>", 1.5),
        ("<Divide(a: $f, b: 0)>", 0.0),
        ("<Min(a: $f, b: 2)>", 2.0),
        ("<Max(a: $f, b: 2)>", 3.0),
        ("<Abs(value: -2)>", 2.0),
        ("<Clamp(value: $f, min: 1, max: 2)>", 2.0),
        ("<Clamp(value: 0, min: 1, max: 2)>", 1.0),
        ("<Remap(value: $f, from_min: 2, from_max: 6, to_min: 10, to_max: 30)>", 15.0),
        ("<Remap(value: $f, to_min: 10, to_max: 0)>", 0.0),
        ("<Remap(value: $f, to_min: 10, to_max: 0, clamp: false)>", -20.0),
        ("<Remap(value: $f, from_max: 0, to_min: 7)>", 7.0),
        ("<Curve(value: $f, points: [(x: 6, y: 8), (x: 0, y: 9), (x: 2)])>", 2.0),
        ("<Curve(value: $f, points: [(x: 6, y: 8), (x: 2)], easing: In)>", 0.5),
        ("<Curve(value: $f)>", 1.0),
        ("<Curve(value: -1, points: [(y: 4)])>", 4.0),
        ("<WrapAngle(angle: 270)>", -90.0),
        ("<WrapAngle(angle: -550)>", 170.0),
        ("<SelectFloat(condition: $no, if_true: 1, if_false: $n)>", 4.0),
        ("<Select(gives: Int, condition: $yes, if_true: $n, if_false: $n)>", 4.0),
        ("<IdToFloat(id: $id, table: [(id: 'a', value: 1), (id: 'b', value: 2)])>", 2.0),
        ("<IdToFloat(id: $id, table: [(id: 'a', value: 1)], otherwise: $f)>", 3.0),
        ("<VectorLength(vector: $v)>", 5.0),
        ("<SplitVector(vector: <MakeVector(x: 1, y: $f, z: 2)>, axis: Y)>", 3.0),
        ("<VectorAngle(vector: (1, 5, 1))>", 45.0),
        ("<VectorAngle(vector: (3, -5, 4), angle: Pitch)>", -45.0),
        ("<VectorAngle()>", 0.0),
    ] {
        let actual = read(with_value(node).step(0.1));
        assert!((actual - expected).abs() < 1e-4, "{node} gives {actual}");
    }
}

#[test]
fn logic() {
    let holds = |node: &str| read(with_value(&as_float(node)).step(0.1)) == 1.0;
    for (node, expected) in [
        ("<And(inputs: [$yes, true])>", true),
        ("<And(inputs: [$yes, $no])>", false),
        ("<Or(inputs: [$no, $yes])>", true),
        ("<Or(inputs: [$no, false])>", false),
        ("<Not(input: $no)>", true),
        ("<InRange(value: $f, min: 3, max: 4)>", true),
        ("<InRange(value: $n, min: 3, max: 4)>", true),
        ("<InRange(value: $f, min: 1, max: 2.9)>", false),
        ("<IdIs(id: $id, one_of: ['a', 'b'])>", true),
        ("<IdIs(id: <Select(if_true: $id, if_false: <Name(id: 'c')>)>, one_of: ['b'])>", false),
        ("<TargetIsSet(target: $t)>", false),
        ("<TargetIsSet(target: <OffsetTarget(target: $t)>)>", false),
        ("<TargetIsSet(target: <PointTarget()>)>", true),
    ] {
        assert_eq!(holds(node), expected, "{node}");
    }
    for (is, expected) in [
        ("Above", [true, false, false]),
        ("AtLeast", [true, true, false]),
        ("Below", [false, false, true]),
        ("AtMost", [false, true, true]),
        ("Equal", [false, true, false]),
        ("NotEqual", [true, false, true]),
    ] {
        assert_eq!(
            [3.9, 4.000002, 4.1].map(|b| holds(&format!("<Compare(a: $n, is: {is}, b: {b})>"))),
            expected,
            "{is}"
        );
    }
}

#[test]
fn targets_are_measured_from_the_character() {
    // The character stands at x = 10 and faces +X, so its left is -Z.
    let world = Affine3A::from_rotation_translation(Quat::from_rotation_y(FRAC_PI_2), Vec3::X * 10.0);
    let point = |fields| format!("<SplitVector(vector: <TargetPoint({fields})>)>");
    for (node, expected) in [
        ("<TargetDistance(target: $t)>".into(), 18f32.sqrt()),
        ("<TargetAngle(target: $t)>".into(), 45.0),
        ("<TargetAngle(target: <PointTarget(point: (0, 2, 2))>, angle: Pitch)>".into(), 45.0),
        ("<TargetDistance(target: <PointTarget(space: World)>)>".into(), 10.0),
        ("<VectorAngle(vector: (0, 0, 1), space: World)>".into(), -90.0),
        (point("target: $t"), 3.0),
        (point("target: $t, space: World"), 13.0),
        (point("target: <OffsetTarget(target: $t, offset: (0, 0, 2))>, space: World"), 15.0),
        (point("target: <JointTarget(joint: 'leg', offset: (2, 0, 0))>"), 3.0),
    ] {
        let mut it = with_value(&node);
        it.set_world_transform(world).unwrap();
        it.put(
            "t",
            Value::Target(Target::World(Vec3::new(13.0, 0.0, -3.0), Quat::from_rotation_y(FRAC_PI_2))),
        );
        assert_near(read(it.step(0.1)), expected);
    }
}

#[test]
fn a_joint_is_read_from_the_last_pose() {
    let over = reader("<TargetDistance(target: <JointTarget(joint: 'arm')>)>");
    let mut it = play(&format!(
        "{PARAMETERS} result <LayerBlend(base: @A, layers: [<Layer(source: {over}, weight: 0)>])>"
    ));
    assert_all_near(it.trace(3, 0.1, read), &[0.0, 2.0, 4.0]);
}

#[test]
fn virtual_parameters_build_on_each_other() {
    let mut it = play(&format!(
        "{PARAMETERS} Virtual quadruple gives: Float, value: <Add(a: $double, b: $double)>
         Virtual double gives: Float, value: <Multiply(a: $f, b: 2)>\n result {}",
        reader("$quadruple")
    ));
    assert_all_near([read(it.step(0.1)), read(it.float("f", 5.0).step(0.1))], &[12.0, 20.0]);
}

#[test]
fn eases_give_the_same_at_any_frame_rate() {
    for (fields, expected) in
        [("time: 0.5", 13.0 - 10.0 * 0.05), ("time: 0.25, style: Steady", 5.0), ("time: 0", 13.0)]
    {
        for steps in [1, 30] {
            let mut it = with_value(&format!("<Ease(value: $f, {fields})>"));
            assert_near(read(it.step(0.1)), 3.0);
            it.float("f", 13.0).trace(steps, 0.5 / steps as f32, |_| ());
            assert_near(read(&mut it), expected);
        }
    }
}

#[test]
fn an_ease_advances_by_the_time_since_it_was_read() {
    let mut it = with_value(
        "<SelectFloat(condition: $yes, if_true: <Ease(value: $f, from: 0, time: 1, style: Steady)>)>",
    );
    it.step(0.1).off("yes").step(0.5).step(0.5);
    assert_near(read(it.on("yes").step(0.5)), 1.5);
}

/// The state `S` shows `node`. Each `go` leaves it or comes back, over one second.
fn in_state(node: &str) -> Player {
    play(&format!(
        "{PARAMETERS}{GAITS}
         state m S pose: <LayerBlend(base: @Walk(looping: Once), layers: [<Layer(source: {})>])>
         state m Other pose: @A
         way S Other condition: $go, length: 1\n way Other S condition: $go, length: 1, forced: true",
        reader(node)
    ))
}

#[test]
fn holds_keep_the_value_at_entry_or_exit_until_the_state_restarts() {
    for (at, expected) in
        [("Entry", [1.0, 1.0, 1.0, 1.0, 5.0, 5.0]), ("Exit", [1.0, 2.0, 3.0, 3.0, 5.0, 6.0])]
    {
        let mut it = in_state(&format!("<Hold(value: $f, at: {at})>"));
        let seen = [1, 2, 3, 4, 5, 6].map(|step| {
            read(it.float("f", step as f32).put("go", Value::Bool(step == 3 || step == 5)).step(0.1))
        });
        assert_eq!(seen, expected, "{at}");
    }
}

#[test]
fn a_hold_takes_its_value_at_entry_though_it_is_first_read_later() {
    let mut it = in_state("<SelectFloat(condition: $no, if_true: <Hold(value: $f)>)>");
    assert_near(read(it.step(0.1).float("f", 9.0).on("no").step(0.1)), 3.0);
}

#[test]
fn an_ease_starts_afresh_with_its_state() {
    let mut it = in_state("<Ease(value: $f, from: 0, time: 1, style: Steady)>");
    assert_near(read(it.step(0.0).on("go").step(0.5)), 0.5);
    assert_near(read(it.on("go").step(0.1).step(0.1)), 0.1);
}

#[test]
fn state_values_follow_the_enclosing_state() {
    for (node, expected) in [
        ("<TimeInState()>".into(), [0.4, 0.8, 1.2]),
        ("<TimeRemaining()>".into(), [0.6, 0.2, 0.0]),
        ("<FractionPlayed()>".into(), [0.4, 0.8, 1.0]),
        (as_float("<Finished()>"), [0.0, 0.0, 1.0]),
        (as_float("<IdIs(id: <SyncId()>, one_of: ['right'])>"), [0.0, 1.0, 1.0]),
    ] {
        assert_all_near(in_state(&node).trace(3, 0.4, read), &expected);
    }
    let mut it = in_state(&as_float("<FullyIn()>"));
    assert_eq!([read(it.step(0.1)), read(it.on("go").step(0.1).step(0.1))], [1.0, 0.0]);
    assert_eq!(it.on("go").trace(3, 0.5, read), [0.0, 0.0, 1.0]);
}

#[test]
fn a_shared_value_is_computed_once_and_an_unread_one_never() {
    let mut it = play(
        "clip A 0 0 1\n Float f\n Virtual fast value: <Compare(a: <Abs(value: $f)>, b: 5)>
         state m A pose: @A\n state m B pose: @A\n state m C pose: @A\n state m D pose: @A
         way A B condition: $fast, length: 0\n way A C condition: $fast\n global m D condition: $fast\n block B D
         way C A condition: <Not(input: $fast)>",
    );
    assert_eq!(it.trace(2, 0.1, |it| it.computed_values()), [2, 2]);
    assert_eq!(it.float("f", 9.0).trace(2, 0.1, |it| it.computed_values()), [2, 0]);
}

#[test]
fn probing_computes_unread_values_and_changes_nothing() {
    let mut it = with_value("<SelectFloat(condition: $no, if_true: <held=Hold(value: <Ease(value: $f)>)>)>");
    assert_eq!(it.step(0.1).probe(|key| key == Id::new("held"))[&Id::new("held")], Value::Float(3.0));
    assert_near(read(it.float("f", 7.0).on("no").step(0.1)), 7.0);
}

#[test]
fn nodes_that_read_their_state_as_it_starts_see_nothing_of_an_earlier_run() {
    for pose in [
        "<RangeBlend(value: <FractionPlayed()>, inputs: [(pose: @A), (pose: @B, at: 1)])>",
        "<Selector(options: [(pose: @B, condition: <Finished()>), (pose: @A)])>",
        "<Selector(options: [(pose: @B, condition: <FullyIn()>), (pose: @A)])>",
    ] {
        let mut it = play(&format!(
            "clip A 0 0 1\n clip B 10 10 1\n Trigger go\n state m Other pose: @A\n state m S pose: {pose}
             way Other S condition: $go, length: 0.001\n way S Other condition: $go, length: 0"
        ));
        for _ in 0..2 {
            assert!(it.on("go").step(0.1).step(0.001).x() < 0.1, "{pose}");
            it.step(2.0).on("go").step(0.1);
        }
    }
}

#[test]
fn a_state_can_fit_its_speed_to_its_length_each_time_it_starts() {
    let mut it = play(
        "clip A 0 10 2\n Trigger go
         state m S pose: <SpeedScale(pose: @A, scale: <Hold(value: <TimeRemaining()>)>)>
         way S S condition: $go, length: 0",
    );
    assert_all_near([it.step(0.5).x(), it.on("go").step(0.1).step(0.5).x()], &[5.0, 5.0]);
}
