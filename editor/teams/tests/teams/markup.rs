//! Differences and merges of a model's markup.

use limber_teams::{MarkupFile, diff_markup};
use limber_testing::assert_mentions;

const BASE: &str = r#"(version: 1,
    files: {"extra.bvh": (joints: {"head": "Head"})},
    made: {"hop": (of: "walk")},
    clips: {
        "run": (looping: true),
        "walk": (markers: [(id: "left"), (id: "right", time: 0.5)], events: [(id: "step")]),
    })"#;

#[track_caller]
fn typed(replacements: &[[&str; 2]]) -> MarkupFile {
    let text = replacements.iter().fold(BASE.to_owned(), |text, [old, new]| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    });
    MarkupFile::from_text("markup".as_ref(), &text).unwrap()
}

/// Each changes something that no other does.
const EDITS: [[&str; 2]; 11] = [
    ["version: 1,", "version: 1, import: (scale: 0.01),"],
    ["\"Head\"", "\"Head\", \"neck\": \"\""],
    ["(joints:", "(prefix: \"x_\", joints:"],
    ["(of: \"walk\")", "(of: \"walk\", mirrored: true)"],
    ["looping: true", "looping: false"],
    ["\"run\": (", "\"run\": (events: [(id: \"dust\")], "],
    ["time: 0.5", "time: 0.55"],
    ["(id: \"left\")", "(id: \"left\", time: 0.1)"],
    ["(id: \"step\")", "(id: \"step\"), (id: \"puff\")"],
    ["\"walk\": (", "// Slow.\n\"walk\": (end: 0.9, "],
    ["clips: {", "clips: {\n\"jog\": (start: 0.1),"],
];

#[test]
fn any_two_sets_of_different_edits_merge_to_all_of_them() {
    let all = typed(&EDITS).to_text();
    for ours in (0..1u32 << EDITS.len()).step_by(13) {
        let side = |wanted: u32| {
            let edits = EDITS.into_iter().enumerate().filter(|(place, _)| (ours >> place) & 1 == wanted);
            typed(&edits.map(|(_, edit)| edit).collect::<Vec<_>>())
        };
        assert_eq!(MarkupFile::merge(&typed(&[]), &side(1), &side(0)).to_text(), all, "{ours:b}");
    }
}

#[test]
fn a_diff_names_the_entry_and_the_setting() {
    let changes =
        diff_markup(&typed(&[]).markup, &typed(&[0, 1, 3, 6, 8, 10].map(|edit| EDITS[edit])).markup);
    let expected = [
        "Import settings: scale 1 → 0.01",
        "File extra.bvh: joints neck not set → \"\"",
        "Made clip hop: mirrored off → on",
        "Clip jog: start off → 0.1",
        "Clip walk: markers \"right\" time 0.5 → 0.55",
        "Clip walk: events: added (id \"puff\", time 0, length 0)",
    ];
    assert_eq!(changes.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
}

#[test]
fn a_clash_is_kept_in_the_file_and_survives_another_merge() {
    let (ours, theirs) =
        (typed(&[["time: 0.5", "time: 0.4"]]), typed(&[["time: 0.5", "time: 0.6"], ["\"hop\"", "\"skip\""]]));
    let text = MarkupFile::merge(&typed(&[]), &ours, &theirs).to_text();
    let merged = MarkupFile::from_text("merged".as_ref(), &text).unwrap();
    assert_eq!((merged.markup.clips["walk"].markers[1].time, merged.problems().len()), (0.4, 1));
    assert!(merged.markup.sources.made.keys().eq(["skip"]));
    assert_mentions(
        &merged.problems()[0].message,
        &["Clip walk", "markers \"right\" time is 0.4 in ours, and 0.6 in theirs"],
    );

    let again = MarkupFile::merge(&typed(&[]), &merged, &typed(&[["time: 0.5", "time: 0.7"], EDITS[3]]));
    let messages: Vec<String> = again.problems().into_iter().map(|problem| problem.message).collect();
    assert_mentions(
        messages.join("\n"),
        &["0.6 in theirs", "0.7 in theirs", "hop: ours deleted it, and theirs changed it"],
    );
    let unsound = MarkupFile::from_text("merged".as_ref(), &text.replace("time: 0.6", "time: inf"));
    assert_mentions(unsound.unwrap_err(), &["`time`", "inf"]);
}

#[test]
fn far_joints_that_each_side_has_chosen_are_merged() {
    let with = |fields: &str| typed(&[["version: 1,", &format!("version: 2, import: ({fields}),")]]);
    let ours = with(r#"far_joints: {"head": false}"#);
    let theirs = with(r#"far_rate: 20.0, far_joints: {"toe": true}"#);
    let both = with(r#"far_rate: 20.0, far_joints: {"head": false, "toe": true}"#);
    assert_eq!(MarkupFile::merge(&typed(&[]), &ours, &theirs).to_text(), both.to_text());
}

#[test]
fn far_settings_are_kept_and_need_a_rate_in_its_range() {
    let read =
        |fields: &str| MarkupFile::from_text("markup".as_ref(), &format!("(version: 2, import: ({fields}))"));
    for field in ["far_rate: 10.0", r#"far_joints: {"head": false}"#] {
        let text = read(field).unwrap().markup.to_text();
        assert!(text.contains(field), "{text}");
    }
    for rate in ["4.0", "121.0", "NaN"] {
        assert_mentions(read(&format!("far_rate: {rate}")).unwrap_err(), &["`far_rate`", "5 to 120"]);
    }
}

#[test]
fn error_bounds_are_kept_and_are_refused_outside_their_range() {
    let read = |fields: &str| MarkupFile::from_text("markup".as_ref(), &format!("(version: 2, {fields})"));
    for fields in ["import: (error_bound: BOUND)", r#"clips: {"walk": (error_bound: BOUND)}"#] {
        let text = read(&fields.replace("BOUND", "2.0")).unwrap().markup.to_text();
        assert!(text.contains("error_bound: 2.0"), "{text}");
        for bound in ["0.0", "51.0", "NaN"] {
            let refusal = read(&fields.replace("BOUND", bound)).unwrap_err().to_string();
            assert!(refusal.contains("`error_bound`"), "{refusal}");
        }
    }
}

#[test]
fn a_bad_setting_is_reported_where_it_stands() {
    let text = r#"( // The scale and the error_bound of "walk" are set by hand.
version: 2,
import: (scale: 1.0, error_bound: 1.0, far_rate: 10.0),
made: {"hop": (of: "walk")},
clips: {
"hop": (error_bound: 3.0),
"walk": (error_bound: 2.0),
})"#;
    for (good, bad, place) in [
        ("scale: 1.0", "scale: 0.0", (3, 10)),
        ("error_bound: 1.0", "error_bound: 0.0", (3, 22)),
        ("far_rate: 10.0", "far_rate: 0.0", (3, 40)),
        ("error_bound: 2.0", "error_bound: 0.0", (7, 10)),
    ] {
        let refusal = MarkupFile::from_text("markup".as_ref(), &text.replace(good, bad)).unwrap_err();
        assert_eq!(refusal.place, Some(place), "{refusal}");
    }
}

#[test]
fn a_decimal_comma_is_named() {
    let refusal = |fields: &str| {
        let text = format!("(version: 2, clips: {{\"walk\": ({fields})}})");
        MarkupFile::from_text("markup".as_ref(), &text).unwrap_err().to_string()
    };
    for fields in ["end: 0,7", "start: -1,25, end: 2"] {
        assert_mentions(refusal(fields), &["decimal comma", "point"]);
    }
    assert_mentions(refusal("travel: (0,0,1), edn: 1"), &["`end`"]);
}
