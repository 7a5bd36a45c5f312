//! What is found, what is not, and what a finding says.

use std::cell::Cell;

use limber_debug::explore::{ExploreError, Options};
use limber_debug::test::{GraphTest, Setting, Step};
use limber_debug::{HeadlessCharacter, Replay};
use limber_document::edit::{NewState, Transaction};
use limber_document::kinds::{FindingKind, Transition};
use limber_project::samples;
use limber_runtime::{Detail, Id, Instance, Value};
use limber_testing::random::{Dice, seeds};
use limber_testing::{assert_mentions, key};

use super::{Sample, no_physics, summary};

const CUT_TO_B: (&str, &str) = (r#"is-b", length: 0.15"#, r#"is-b", length: 0.0"#);

#[test]
fn every_sample_is_wholly_reached_and_clean_and_accepts_nothing_that_is_not_found() {
    // The command's test has the ragdoll, which needs physics.
    for name in samples::ALL.iter().map(|sample| sample.name).filter(|&name| name != "ragdoll") {
        let sample = Sample::edited(name, &[]);
        let (exploration, document) = (sample.explore(&Options::default()), sample.project.document());
        assert_eq!(exploration.reached, exploration.total, "{name}");
        let (accepted, open): (Vec<_>, Vec<_>) =
            exploration.findings.into_iter().partition(|finding| finding.is_accepted(document));
        assert_eq!(summary(&open), [""; 0], "{name}");
        assert_eq!(accepted.len(), document.children(&limber_document::Scope::Accepted).count(), "{name}");
    }
}

#[test]
fn the_hero_is_wholly_reached_with_other_seeds_and_in_its_other_datasets() {
    let hero = Sample::edited("hero", &[]);
    let text = hero.project.document().to_text();
    let total = text.matches(": State(").count() + text.matches(": Transition(").count();
    for (seed, dataset) in [(1, "default"), (2, "soldier"), (3, "heavy")] {
        let exploration = hero.explore(&Options { seed, dataset: key(dataset), frames: None });
        assert_eq!((exploration.reached, exploration.total), (total, total), "{dataset}");
    }
}

#[test]
fn a_cut_from_many_states_is_one_finding_with_short_inputs_and_the_size_of_its_jump() {
    let sample = Sample::edited("combat", &[CUT_TO_B]);
    let [finding] = &sample.open_findings(0)[..] else { panic!("it is not one finding") };
    let [Step::Set(_, first), Step::Play(wait), Step::Set(_, Setting::Name(second)), Step::Play(2)] =
        &finding.trail.steps[..]
    else {
        panic!("{:?}", finding.trail)
    };
    assert_eq!((second.as_str(), finding.frame), ("B", *wait as usize));

    // The furthest that any joint moves in that frame, less the few centimetres that it was moving anyway.
    let graph = sample.build.loaded(&key("default")).unwrap();
    let mut character = HeadlessCharacter::new(Instance::new(graph.clone()), no_physics());
    let mut play = |attack: Value, frames| {
        character.instance.set_value("attack", attack).unwrap();
        (0..frames).for_each(|_| character.step(1.0 / 60.0, Detail::Full).unwrap());
        Vec::from_iter((0..graph.skeleton().len()).map(|joint| character.joint(joint).unwrap()))
    };
    let before = play(first.value(limber_runtime::ParameterKind::Id).unwrap(), *wait);
    let after = play(Value::Id(Id::new("B")), 1);
    let jump = before.iter().zip(after).map(|(from, to)| from.distance(to)).fold(0.0, f32::max);
    assert!(jump > 0.5 && (finding.size - jump).abs() < 0.15, "{} against {jump}", finding.size);

    let recording = sample.bench().record(finding, 10).unwrap();
    let mut replay = Replay::default();
    replay.play_on(&recording, || true);
    assert_eq!(Vec::from_iter(replay.lanes().decisions(key("to-b").id())), [finding.frame]);
    assert_eq!(recording.frames().len(), finding.frame + 12);
}

#[test]
fn a_cut_is_not_blamed_on_the_inner_transitions_that_it_ends() {
    let sample = Sample::edited("hero", &[(r#"-attacking", length: 0.15"#, r#"-attacking", length: 0.0"#)]);
    assert_eq!(summary(&sample.open_findings(0)), ["pop ground-fight-go"]);
}

#[test]
fn a_state_that_is_never_entered_stands_for_all_that_lies_behind_it() {
    let sample = Sample::edited(
        "hero",
        &[(r#"Transition(condition: "ground-air-jump""#, "Transition(condition: false")],
    );
    let [finding] = &sample.open_findings(0)[..] else { panic!("it is not one finding") };
    assert_eq!((finding.kind, finding.place.as_str()), (FindingKind::Unreached, "air"));
    // Its way in, its two ways out, its two states and the three transitions between those.
    assert_eq!((finding.related.len(), finding.size), (8, 9.0));
}

#[test]
fn a_stuck_state_stands_for_all_that_only_it_leads_to() {
    let sample = Sample::edited("jump", &[(r#"condition: "idle-take-off-jump""#, "condition: false")]);
    let findings = sample.open_findings(0);
    assert_eq!(summary(&findings), ["stuck idle"]);
    assert_eq!(findings[0].related.len(), 2 + 5);
}

#[test]
fn conditions_that_chance_would_not_meet_are_met() {
    let above = r#""idle-move-above": Compare(a: "idle-move-speed", b: 0.1),"#;
    let rare = [
        r#""idle-move-above": Compare(a: "idle-move-speed", is: Equal, b: 4.321),"#,
        r#""idle-move-above": And(inputs: ["late", "narrow"]), "late": Compare(a: "time", b: 40.0), "time": TimeInState(),
        "narrow": InRange(value: "idle-move-speed", min: 2.001, max: 2.002),"#,
    ];
    for condition in rare {
        let exploration = Sample::edited("locomotion", &[(above, condition)]).explore(&Options::default());
        assert_eq!((exploration.reached, summary(&exploration.findings)), (4, vec![]), "{condition}");
    }
}

#[test]
fn a_finding_in_one_dataset_makes_a_test_of_that_dataset() {
    let sample = Sample::edited("locomotion", &[(r#"Clip("idle_soldier")"#, "Cleared")]);
    assert_eq!(summary(&sample.open_findings(0)), [""; 0]);
    let findings = sample.explore(&Options { dataset: key("soldier"), ..Options::default() }).findings;
    assert_eq!(summary(&findings), ["stuck move", "no_pose idle"]);
    for finding in &findings {
        let test = sample.test_of(finding);
        assert_eq!(test.script[0], Step::Dataset("soldier".into()));
        assert_eq!(sample.failures(&test).len(), 1);
    }
}

#[test]
fn a_search_that_is_too_short_says_so() {
    let findings =
        Sample::edited("combat", &[]).explore(&Options { frames: Some(1), ..Options::default() }).findings;
    assert!(!findings.is_empty() && findings.iter().all(|finding| finding.message.contains("more frames")));
}

#[test]
fn exploring_reports_its_progress_and_stops_when_asked() {
    let (sample, last) = (Sample::edited("combat", &[]), Cell::new(0.0));
    let stop_halfway = |done: f32| {
        assert!(last.replace(done) <= done);
        done < 0.5
    };
    assert_eq!(sample.bench().explore(&Options::default(), &stop_halfway), Err(ExploreError::Cancelled));
    assert!((0.5..0.6).contains(&last.get()));
    assert_eq!(sample.explore(&Options { frames: Some(1234), ..Options::default() }).frames, 1234);
}

#[test]
fn with_any_transitions_spoilt_a_seed_gives_the_same_findings_and_each_fails_as_a_test() {
    let mut found = 0;
    for seed in seeds(12) {
        let mut dice = Dice::new(seed);
        let mut sample =
            Sample::edited(dice.pick(&["slide", "jump", "combat", "burden", "bench", "layers"]), &[]);
        let document = sample.project.document();
        let mut ways = Vec::from_iter(document.own_items().map(|it| it.0.clone()));
        ways.retain(|way| document.get::<Transition>(way).is_some());
        ways.sort();
        for _ in 0..2 {
            let (way, how) = (dice.pick(&ways), dice.below(3));
            sample.edit(|edit| {
                edit.update(&way, |way: &mut Transition| match how {
                    0 => way.length = 0.0.into(),
                    _ => way.condition = (how == 1).into(),
                })
            });
        }
        let findings = sample.open_findings(seed);
        assert_eq!(findings, sample.open_findings(seed));
        for finding in &findings {
            let test = sample.test_of(finding);
            let failures = sample.failures(&test);
            assert!(
                matches!(&failures[..], [only] if only.step == test.script.len()),
                "{finding:?}: {failures:?}"
            );
        }
        found += findings.len();
    }
    assert!(found >= 6);
}

#[test]
fn the_new_expectations_say_what_they_saw_and_refuse_unknown_names() {
    let sample = Sample::edited("combat", &[CUT_TO_B]);
    let read = |script: &str| {
        let text = format!("(version: 2, graph: \"combat.graph.ron\", script: [{script}])");
        GraphTest::from_text("a.test.ron".as_ref(), &text).unwrap()
    };
    let failure = |script: &str| sample.failures(&read(script)).remove(0).message;
    let cut = r#"Set("attack", "A"), Play(60), Set("attack", "B"), Play(5)"#;
    assert_mentions(failure(&format!("{cut}, NoPop")), &["in frame 60", "Global to B", "jumps by"]);
    assert_eq!(sample.failures(&read(&format!("{cut}, NoSlide, NoFlicker, NoRestPose, Play(5), NoPop"))), []);
    assert_mentions(failure(r#"Play(1), NotStuck("Idel")"#), &["no state `Idel`", "`Idle`"]);
    assert_mentions(failure(r#"Play(1), Reachable("Global to Idel")"#), &["The nearest is `Global to Idle`"]);
    assert_mentions(failure(r#"SetRelative("attack", (0, 0, 1)), Play(1), NoPop"#), &["is for targets"]);
}

#[test]
fn a_search_of_the_usual_length_ends_once_it_finds_nothing_new() {
    let mut sample = Sample::edited("locomotion", &[]);
    let add = |edit: &mut Transaction<'_>| edit.add_state(&key("body"), NewState::Clip("idle".into()), None);
    sample.edit(|edit| (0..100).try_for_each(|_| add(edit).map(drop)));
    // Its 104 states and transitions would get 416,000 frames, but nothing leads to the new ones.
    let exploration = sample.explore(&Options::default());
    assert_eq!((exploration.reached, exploration.total, exploration.findings.len()), (4, 104, 100));
    assert!((250_000..416_000).contains(&exploration.frames), "{}", exploration.frames);
}
