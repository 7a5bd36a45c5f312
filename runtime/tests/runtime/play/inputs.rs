//! Parameters, handles, and the inputs that are refused.

use glam::{Affine3A, Quat, Vec3};
use limber_runtime::{Id, InputError, Target, Trigger, Value};
use limber_testing::{assert_mentions, assert_near, play};

use super::machines::abc;

const GRAPH: &str = "clip A 0 10 1\n Float f default: 2\n Vector v\n Target t\n Id id\n Int n\n result @A";

#[test]
fn a_bad_time_step_changes_nothing() {
    let mut it = abc("way A B condition: $b, length: 1");
    it.step(0.1).on("b");
    for dt in [-0.1, f32::NAN, f32::INFINITY] {
        assert_eq!(it.update(dt), Err(InputError::TimeStep));
    }
    assert_near(it.step(0.0).step(0.5).x(), 5.0);
}

#[test]
fn a_bad_value_changes_nothing() {
    let mut it = play(GRAPH);
    for (name, value, error) in [
        ("f", Value::Float(f32::NAN), InputError::NotFinite),
        ("f", Value::Int(1), InputError::NoSuchInput),
        ("v", Value::Vector(Vec3::INFINITY), InputError::NotFinite),
        ("t", Value::Target(Target::at(Vec3::NAN)), InputError::NotFinite),
        ("t", Value::Target(Target::Joint(4, Vec3::ZERO, Quat::IDENTITY)), InputError::WrongSkeleton),
        ("g", Value::Float(1.0), InputError::NoSuchInput),
    ] {
        let before = it.value(name);
        assert_eq!(it.set_value(name, value), Err(error));
        assert_eq!(it.value(name), before);
    }
    assert_eq!(it.set_world_transform(Affine3A::NAN), Err(InputError::NotFinite));
}

#[test]
fn a_handle_is_typed_and_works_wherever_its_name_does() {
    let (mut it, mut other) = (play(GRAPH), abc("Id id\n Int f\n way A B condition: $b"));
    let graph = it.graph().clone();
    assert_mentions(graph.parameter::<f32>("speed").unwrap_err(), &["`speed`", "f, v, t"]);
    assert_mentions(graph.parameter::<bool>("f").unwrap_err(), &["`f`", "float"]);
    it.set(graph.parameter("n").unwrap(), 7).unwrap();
    assert_eq!(it.value("n"), Some(Value::Int(7)));
    other.set(graph.parameter("id").unwrap(), Id::new("x")).unwrap();
    assert_eq!(other.value("id"), Some(Value::Id(Id::new("x"))));
    assert_eq!(other.set(graph.parameter("f").unwrap(), 1.0), Err(InputError::NoSuchInput));
    let trigger = other.graph().parameter::<Trigger>("b").unwrap();
    other.fire(trigger).unwrap();
    assert_eq!(other.step(0.1).state(), "B");
}
