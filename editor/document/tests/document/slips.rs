//! Warnings of what plays but is hardly meant, each beside the graphs like it that are.

use glam::Vec3;
use limber_document::sources::{ImportSettings, SourceEntry};
use limber_document::{Code, Severity};
use limber_import::Track;
use limber_testing::{Sketch, key};

/// `walk` and `dash` travel at 1 m/s throughout, and `skid` stops after half of its second.
fn sketch(script: &str) -> Sketch {
    let path = |keys: &[(f32, f32)]| {
        vec![Track::translation(Sketch::ROOT, &Vec::from_iter(keys.iter().map(|&(at, z)| (at, Vec3::Z * z))))]
    };
    let (even, stopping) = ([(0.0, 0.0), (1.0, 1.0)], [(0.0, 0.0), (0.5, 1.0), (1.0, 1.0)]);
    let common = "clip idle 0 0 1 looping: true
        clip halves 0 0 1 looping: false, markers: [(id: 'a'), (id: 'b', time: 0.5)]
        markup dash looping: false\n markup skid looping: false\n";
    let clips = [("walk", path(&even)), ("dash", path(&even)), ("skid", path(&stopping))];
    Sketch::with_clips(&format!("{common}{script}"), clips)
}

#[track_caller]
fn assert_warns(sketch: &Sketch, expected: &[(Code, &str)]) {
    let problems = sketch.build().problems;
    let found: Vec<_> = problems.iter().map(|it| (it.code, it.key.clone())).collect();
    assert_eq!(
        found,
        Vec::from_iter(expected.iter().map(|&(code, item)| (code, key(item)))),
        "{problems:#?}"
    );
    assert!(problems.iter().all(|it| it.severity == Severity::Warning));
}

/// `A` and `B` lead to each other.
const LIVELY: &str = "Bool go\n state m A pose: @idle\n state m B pose: @idle
    way A B condition: $go\n way B A condition: <Not(input: $go)>\n";

#[test]
fn a_state_without_a_way_out_is_reported_unless_it_is_meant_to_be_the_last() {
    let with = |name: &str, fields: &str| {
        sketch(&format!(
            "{LIVELY} Bool hit\n state m {name} pose: @skid{fields}\n way A {name} condition: $hit"
        ))
    };
    assert_warns(&with("Flinch", ""), &[(Code::DeadEnd, "Flinch")]);
    assert_warns(&with("DeathBack", ""), &[]);
    assert_warns(&with("Asleep", ", tags: ['final']"), &[]);

    let one_way = |clip| {
        sketch(&format!("Bool go\n state m A pose: @idle\n state m B pose: @{clip}\n way A B condition: $go"))
    };
    assert_warns(&one_way("walk"), &[(Code::DeadEnd, "B")]);
    assert_warns(&one_way("skid"), &[(Code::DeadEnd, "B")]);
    assert_warns(&one_way("halves"), &[]);

    let nested =
        "Bool go\n state m Outer pose: #inner\n state m Other pose: @idle\n way Outer Other condition: $go
        state inner A pose: @idle\n state inner B pose: @walk\n way A B condition: $go";
    assert_warns(&sketch(nested), &[]);
}

#[test]
fn a_transition_without_a_condition_is_reported_unless_it_has_a_window_or_cuts() {
    let with = |way: &str| {
        sketch(&format!(
            "Bool go\n state m A pose: @idle\n state m B pose: @idle\n way A B condition: $go\n {way}"
        ))
    };
    assert_warns(&with("way B A"), &[(Code::NoCondition, "B-A")]);
    assert_warns(&with("global m A"), &[(Code::NoCondition, "to-A")]);
    assert_warns(&with("way B A window: ()"), &[]);
    assert_warns(&with("way B A length: 0"), &[]);

    let inner = "state inner A pose: @halves\n state inner B pose: @idle\n way A B\n";
    assert_warns(&sketch(&format!("{inner} state m Outer pose: #inner")), &[(Code::NoCondition, "A-B")]);
    assert_warns(&sketch(&format!("{inner} result #inner")), &[]);
}

#[test]
fn an_id_that_is_used_once_and_is_a_slip_for_a_name_is_reported() {
    let with = |id: &str| {
        sketch(&format!(
            "Id act default: 'light'\n state m Stand pose: @idle\n state m Crouch pose: @idle
            way Stand Crouch condition: <it=IdIs(id: $act, one_of: ['{id}'])>
            way Crouch Stand condition: <IdIs(id: $act, one_of: ['light', 'hit_a', 'step'])>"
        ))
    };
    for id in ["cruoch", "croch", "crouc", "crouchh", "crouuch", "croych", "Light", "lihgt", "idel"] {
        assert_warns(&with(id), &[(Code::SuspectName, "it")]);
    }
    for id in ["crouch", "CROUCH", "slight", "right", "hit_b", "steps", "stop", "crouch2", "duck"] {
        assert_warns(&with(id), &[]);
    }
}

#[test]
fn a_sync_offset_is_reported_once_it_passes_every_interval() {
    let with = |offset: i32| {
        sketch(&format!("state m A pose: @idle\n state m B pose: @halves\n way A B sync_offset: {offset}"))
    };
    assert_warns(&with(1), &[]);
    [2, -2, 9].into_iter().for_each(|offset| assert_warns(&with(offset), &[(Code::SyncMismatch, "A-B")]));
}

#[test]
fn a_clip_that_stops_in_mid_stride_is_reported_unless_something_follows_it() {
    let with = |clip: &str, back: &str| {
        sketch(&format!(
            "Bool go\n state m A pose: @idle\n state m B pose: @{clip}\n way A B condition: $go\n way B A {back}"
        ))
    };
    let on_input = "condition: <Not(input: $go)>";
    assert_warns(&with("walk(looping: Once)", on_input), &[(Code::FrozenClip, "clip-walk")]);
    assert_warns(&with("dash", on_input), &[(Code::FrozenClip, "clip-dash")]);
    assert_warns(&with("walk", on_input), &[]);
    assert_warns(&with("skid", on_input), &[]);
    assert_warns(&with("dash", "condition: <Finished()>"), &[]);
    assert_warns(&with("dash", "window: ()"), &[]);
}

#[test]
fn settings_that_can_have_no_effect_are_reported() {
    let empty = "Id act\n state m A pose: @idle\n state m B pose: @idle\n way A B condition: <it=IdIs(id: $act, one_of: [])>";
    assert_warns(&sketch(empty), &[(Code::BadSetting, "it")]);

    let accepting = |fields| sketch(&format!("{LIVELY} item accepted it Accepted({fields})"));
    assert_warns(&accepting("place: 'A-C'"), &[(Code::BrokenLink, "it")]);
    assert_warns(&accepting(""), &[(Code::BrokenLink, "it")]);
    assert_warns(&accepting("place: 'A-B'"), &[]);

    let marking = |fields| sketch(&format!("{LIVELY} markup walk events: [(id: 'x', {fields})]"));
    assert_warns(&marking("role: Tag"), &[(Code::Markup, "root")]);
    assert_warns(&marking("role: Gap"), &[(Code::Markup, "root")]);
    assert_warns(&marking("role: Tag, length: 0.5"), &[]);

    for (joint, expected) in [("amr", &[(Code::MissingJoint, "root")][..]), ("arm", &[])] {
        let mut sketch = sketch(LIVELY);
        let import =
            ImportSettings { far_joints: [(joint.to_owned(), false)].into(), ..ImportSettings::default() };
        sketch.edit(|edit| {
            edit.set_source_entry(SourceEntry::Import(import));
            Ok(())
        });
        assert_warns(&sketch, expected);
    }
}
