//! Rows are known by what they are, and not by where they stand.

use limber_document::Document;
use limber_document::kinds::{BehaviourMatrix, Behaviours, Side};
use limber_document::reflect::List;
use limber_teams::{MarkupFile, diff, diff_markup, merge, open_conflicts};
use limber_testing::{assert_mentions, key};

use super::{edited, read, settled};

const PET: &str = include_str!("../../../../samples/pet/pet.graph.ron");

fn pet(change: impl FnOnce(&mut Behaviours)) -> Document {
    edited(read(PET), |edit| edit.update(&key("life"), |it: &mut BehaviourMatrix| change(&mut it.states)))
}

fn clip(settings: &str) -> MarkupFile {
    MarkupFile::from_text("markup".as_ref(), &format!("(version: 1, clips: {{\"a\": ({settings})}})"))
        .unwrap()
}

fn merged([base, ours, theirs]: [&str; 3]) -> MarkupFile {
    MarkupFile::merge(&clip(base), &clip(ours), &clip(theirs))
}

#[test]
fn a_weight_changed_two_ways_is_a_conflict_and_shows_in_a_diff() {
    let [ours, theirs] = [5.0, 99.0].map(|weight| pet(|it| it[0].weights.0[1] = weight));
    let told = diff(&read(PET), &ours);
    assert_eq!(Vec::from_iter(told.iter().map(|it| &it.what)), [r#"weight from "Idle" to "Sit" 20 → 5"#]);
    let merged = merge(&read(PET), &ours, &theirs).document;
    let choices = Vec::from_iter(open_conflicts(&merged).flat_map(|it| it.choices(&merged)).map(|it| it.1));
    assert_eq!(choices, ["Use 5 (ours)", "Use 99 (theirs)"]);
    assert_eq!(settled(merged, Side::Theirs).to_text(), theirs.to_text());
}

#[test]
fn a_weight_stays_on_its_pair_of_states() {
    let reweigh = |it: &mut Behaviours| it[0].weights.0[1] = 7.0;
    let others: [fn(&mut Behaviours); 5] = [
        |it| it.swap_rows(1, 2),
        |it| it.swap_rows(0, 5),
        |it| it.remove_row(3),
        |it| it.add_row(),
        |it| it[1].name = "Rest".into(),
    ];
    for other in others {
        let both = pet(|it| [reweigh, other].iter().for_each(|change| change(it)));
        for [ours, theirs] in [[reweigh, other], [other, reweigh]] {
            assert_eq!(merge(&read(PET), &pet(ours), &pet(theirs)).document.to_text(), both.to_text());
        }
    }
    let told = diff(&read(PET), &pet(others[0]));
    assert_eq!(
        Vec::from_iter(told.iter().map(|it| &it.what)),
        [r#"states order "Sit", "Sleep" → "Sleep", "Sit""#]
    );
}

#[test]
fn a_matrix_keeps_one_start_and_the_weights_of_a_state_that_one_side_deleted() {
    let pairs: [[fn(&mut Behaviours); 2]; 3] = [
        [|it| it[1].start = true, |it| it[2].start = true],
        [|it| it.remove_row(1), |it| it[0].weights.0[1] = 7.0],
        [|it| it.remove_row(1), |it| it[1].weights.0[4] = 7.0],
    ];
    for sides in pairs.map(|pair| pair.map(pet)) {
        let merged = merge(&read(PET), &sides[0], &sides[1]).document;
        let chosen = [Side::Ours, Side::Theirs].map(|side| settled(merged.clone(), side).to_text());
        assert_eq!(chosen, sides.map(|side| side.to_text()));
    }
}

#[test]
fn edits_that_together_change_what_a_clip_means_are_conflicts() {
    let steps = |left: f32, right: f32| {
        format!(
            r#"markers: [(id: "left", time: {left:?}), (id: "right", time: {right:?})], events: [(id: "step", time: {left:?})]"#
        )
    };
    let hit = r#"events: [(id: "hit", time: 0.3)]"#;
    let long_hit = r#"events: [(id: "hit", time: 0.3, length: 0.2)]"#;
    for [base, ours, theirs] in [
        ["", &steps(0.1, 0.6), &steps(0.12, 0.62)],
        [hit, r#"events: [(id: "whoosh", time: 0.1)]"#, long_hit],
        [hit, r#"events: [(id: "whoosh", time: 0.3)]"#, long_hit],
        [hit, "", long_hit],
        [hit, r#"events: [(id: "punch", time: 0.3)]"#, r#"events: [(id: "kick", time: 0.3)]"#],
        ["", "start: 0.8", "end: 0.5"],
        ["", "additive: FirstFrame", r#"reference_clip: "idle""#],
        ["", r#"curves: [(id: "c", keys: [(value: 1.0)])]"#, r#"curves: [(id: "c", keys: [(time: 1.0)])]"#],
    ] {
        for [ours, theirs] in [[ours, theirs], [theirs, ours]] {
            let merged = merged([base, ours, theirs]);
            assert_eq!(
                (merged.problems().len(), &merged.markup.clips),
                (1, &clip(ours).markup.clips),
                "{theirs}"
            );
        }
    }
}

#[test]
fn edits_to_different_events_merge() {
    let events = |rows: &[(&str, f32)]| {
        let rows: String = rows.iter().map(|(id, time)| format!("(id: {id:?}, time: {time:?}),")).collect();
        format!("events: [{rows}]")
    };
    for ids in [["a", "b", "c"], ["step"; 3]] {
        let [a, b, c] = ids;
        let cases = [
            [
                &[(a, 0.1), (b, 0.5)][..],
                &[(a, 0.2), (b, 0.5), (c, 0.9)],
                &[(a, 0.1), (b, 0.6)],
                &[(a, 0.2), (b, 0.6), (c, 0.9)],
            ],
            [&[(a, 0.1)], &[], &[(a, 0.1), (b, 0.6)], &[(b, 0.6)]],
            [&[(a, 0.1)], &[(a, 0.1), (b, 0.6)], &[(a, 0.2), (b, 0.6)], &[(a, 0.2), (b, 0.6)]],
        ];
        for [base, ours, theirs, both] in cases.map(|case| case.map(events)) {
            assert_eq!(merged([&base, &ours, &theirs]).to_text(), clip(&both).to_text(), "{ours} {theirs}");
        }
    }
    let [old, new] = [events(&[("a", 0.1), ("b", 0.5)]), events(&[("b", 0.6)])].map(|it| clip(&it).markup);
    let told: String = diff_markup(&old, &new).iter().map(|it| format!("{it}\n")).collect();
    assert_mentions(
        told,
        &["events: removed (id \"a\", time 0.1, length 0)\n", "events \"b\" time 0.5 → 0.6\n"],
    );
}

#[test]
fn of_events_with_one_id_the_nearest_is_the_one_that_was_moved() {
    let steps = |times: &[f32]| {
        format!("events: [{}]", String::from_iter(times.iter().map(|it| format!("(id: \"s\", time: {it}),"))))
    };
    let (base, nudged) = (steps(&[0.2, 0.7]), steps(&[0.72]));
    assert_eq!(merged([&base, &nudged, &steps(&[0.2])]).problems().len(), 1);
    assert_eq!(merged([&base, &nudged, &steps(&[0.7])]).to_text(), clip(&nudged).to_text());
}
