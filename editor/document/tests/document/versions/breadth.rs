//! Fixtures that hold every kind, field and node of a format, so that none can be renamed, renumbered or lost.

use std::fs;
use std::path::Path;

use glam::{Quat, Vec3};
use limber_document::kinds::Conflict;
use limber_document::markup::ClipMarkup;
use limber_document::reflect::{Access, Record, walk};
use limber_document::{Document, Kind, Name, Scope};
use limber_runtime::{Detail, Id, Instance, Pose, RootMotion, Target, Value};
use limber_teams::MarkupFile;
use limber_testing::{Player, Sketch, assert_all_near};

use super::{fixture, play_export};

/// Version 2 only adds to version 1, so nothing else in a text changes.
fn as_version_2(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replacen("version: 1,", "version: 2,", 1)
}

#[test]
fn a_graph_of_version_1_with_every_kind_and_choice_reads_whole() {
    let path = fixture("1/every-kind.graph.ron");
    let document = Document::open(&path).unwrap();
    assert_eq!(document.to_text(), as_version_2(&path));
    assert_eq!(document.all::<Conflict>(&Scope::Conflicts).count(), 4);
}

#[test]
fn markup_of_version_1_with_every_field_reads_whole() {
    let path = fixture("1/every-field.clips.ron");
    assert_eq!(MarkupFile::open(&path).unwrap().to_text(), as_version_2(&path));
}

fn words(access: Access<'_>) -> Option<String> {
    Some(match access {
        Access::Pin(pin) => words(pin.constant()?)?,
        Access::Bool(value) => value.to_string(),
        Access::Int(value) => value.to_string(),
        Access::Float(value) => value.to_string(),
        Access::Vector(value) => value.to_string(),
        Access::Text(text) | Access::Name(Name(text)) if !text.is_empty() => text.clone(),
        Access::Choice(choice) => choice.tags()[choice.chosen()].to_owned(),
        _ => return None,
    })
}

/// A line for each of a record's values, with a new row in each list and each optional setting switched on.
fn defaults(name: &str, record: &mut dyn Record) -> Vec<String> {
    let mut lines = Vec::new();
    for field in record.fields() {
        match field.access {
            Access::List(list) => {
                lines.push(format!("{name}.{}: {} rows", field.info.name, list.rows().len()));
                list.add_row();
            }
            Access::Optional(setting) => setting.switch(true),
            _ => {}
        }
    }
    walk(record, &mut |field, row, access| {
        let row = row.map(|row| format!("[{row}]")).unwrap_or_default();
        lines.extend(words(access).map(|value| format!("{name}{row}.{}: {value}", field.name)));
    });
    lines
}

pub fn all_defaults() -> Vec<String> {
    let of_kinds = Kind::all().into_iter().flat_map(|mut kind| defaults(kind.tag(), &mut kind));
    of_kinds.chain(defaults("Markup", &mut ClipMarkup::default())).collect()
}

/// Files leave default values out, so to change one would change what they mean.
#[test]
fn the_defaults_of_version_1_still_hold() {
    let (stored, now) = (fs::read_to_string(fixture("1/defaults.txt")).unwrap(), all_defaults());
    let changed: Vec<&str> = stored.lines().filter(|line| !now.iter().any(|now| now == line)).collect();
    // These are now worked out from the body and the motion, as the changelog says.
    assert_eq!(changed, ["LookAt.forward: [0, 0, 1]", "Markup.root_turn: true"]);
    assert!(stored.lines().count() > 200);
}

/// Loading checks each node's settings, and restoring its state, so either fails if a variant has moved.
#[test]
fn exports_of_version_1_with_every_pose_node_load_and_take_their_snapshots() {
    for name in ["a", "b"] {
        let mut it = play_export(&format!("1/nodes-{name}.limber"));
        let snapshot = fs::read(fixture(&format!("1/nodes-{name}.snapshot"))).unwrap();
        it.restore(&snapshot).unwrap();
        let (mut saved, mut copy) = (vec![0; it.snapshot_size()], Player::new(it.graph().clone()));
        it.save(&mut saved).unwrap();
        copy.restore(&saved).unwrap();
        let played = it.trace(20, 0.05, Player::x);
        assert!(played.iter().all(|x| x.is_finite()));
        assert_eq!(copy.trace(20, 0.05, Player::x), played);
    }
}

#[test]
fn the_value_nodes_in_an_export_of_version_1_still_mean_the_same() {
    let mut it = play_export("1/values.limber");
    for (key, expected) in [
        ("sums", (2.0 + 3.0) * 4.0 - 9.0 / 3.0),
        ("bounds", (-6.0f32).abs().min(8.0).max(9.0f32.clamp(0.0, 5.0))),
        ("steps", 2.6f32.round() + 7.0 % 5.0),
        ("shapes", 0.25 * 8.0 + (370.0 - 360.0)),
        ("vectors", 3.0f32.hypot(4.0) + 8.0),
        ("targets", 2.0 + 3.0),
        ("angle", 1.0f32.atan2(1.0).to_degrees()),
        ("logic", 21.0),
    ] {
        let id = Id::new(key);
        let value = it.step(0.1).probe(|key| key == id)[&id];
        assert!(matches!(value, Value::Float(value) if (value - expected).abs() < 1e-4), "{key}: {value:?}");
    }
}

/// The export has no clip motion. Its arms are 0.6 m long, and start at (±0.2, 1.5, 0). Its one foot is at y = 0.1.
#[test]
fn the_limbs_and_comparisons_in_an_export_of_version_1_still_mean_the_same() {
    let mut it = play_export("1/limbs.limber");
    let (left, right) = (Vec3::new(0.4, 1.2, 0.2), Vec3::new(-0.3, 1.8, 0.3));
    it.put("left", Value::Target(Target::at(left))).put("right", Value::Target(Target::at(right)));
    it.float("ground", 0.05).step(0.1);
    let graph = it.graph().clone();
    let (skeleton, pose) = (graph.skeleton(), it.instance.pose(&mut it.scratch, Detail::Full).unwrap());
    let [hand_l, hand_r, foot] =
        ["hand_l", "hand_r", "foot"].map(|name| pose.model_transform(skeleton, skeleton.find(name).unwrap()));
    for (joint, place) in [(hand_l, left), (hand_r, right), (foot, Vec3::new(0.0, 0.15, 0.0))] {
        assert_all_near(joint.translation.to_array(), &place.to_array());
    }
    // The left hand keeps its animated rotation, and the right turns with its arm.
    assert!(hand_l.x_axis.x > 0.999 && hand_r.x_axis.x < 0.9);

    // The digits say whether the integer `n` is at most, at least, equal to and not equal to 2.
    for (n, digits, down, up) in [(1, 1001.0, 0.0, 2.0), (2, 1110.0, 2.0, 2.0), (3, 101.0, 2.0, 4.0)] {
        let values = it.put("n", Value::Int(n)).step(0.1).probe(|_| true);
        let found = ["digits", "down", "up"].map(|key| values[&Id::new(key)]);
        assert_eq!(found, [digits, down, up].map(Value::Float));
    }
}

/// The state `Wait` leads to `Along` when the graph slot is filled, and to `Straight` when the pose slot is.
/// Each of those walks 4 m in 2 s through a target warp.
fn choices() -> Player {
    play_export("1/choices.limber")
}

#[test]
fn the_timed_events_mask_and_joint_target_in_an_export_of_version_1_still_mean_the_same() {
    let mut it = choices();
    // Both events turn on 0.4 s of a clip of 1 s.
    assert_eq!(it.trace(3, 0.25, Player::heard), ["early+ tag+", "early late+ tag", "early- late tag"]);
    assert_eq!(it.state(), "Wait", "its third way out needs all of two events, and only `tag` is there");
    // A layer at x = 10 has a fifth of the whole body's mask.
    assert_all_near(it.xs(), &[2.0; 3]);
    let mark = Target::Joint(Sketch::LEG as u16, Vec3::new(1.0, 2.0, 3.0), Quat::IDENTITY);
    assert_eq!(it.probe(|_| true)[&Id::new("mark")], Value::Target(mark));
}

#[test]
fn the_slots_and_facings_in_an_export_of_version_1_still_mean_the_same() {
    let (mut seated, mut posed) = (choices(), choices());
    let graph = seated.graph().clone();
    seated.plug(graph.graph_slot("seat").unwrap(), Instance::new(graph.clone())).unwrap();
    let scene = posed.graph().pose_slot("scene").unwrap();
    posed.supply_pose(scene, &Pose::new(4), RootMotion::NONE).unwrap();

    for (mut it, state, degrees) in [(seated, "Along", 45.0f32), (posed, "Straight", 0.0)] {
        it.put(
            "goal",
            Value::Target(Target::Character(Vec3::new(2.0, 0.0, 2.0), Quat::from_rotation_y(-1.0))),
        );
        let end =
            it.trace(110, 0.02, |it| it.root_motion()).into_iter().fold(RootMotion::NONE, RootMotion::then);
        assert_eq!(it.state(), state);
        assert_all_near(
            end.translation().extend(end.yaw()).to_array(),
            &[2.0, 0.0, 2.0, degrees.to_radians()],
        );
    }
}
