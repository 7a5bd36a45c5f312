//! The text of graph files.

use std::path::Path;

use glam::{Vec2, Vec3};
use limber_document::edit::Transaction;
use limber_document::kinds::{Comment, State, Transition};
use limber_document::reflect::{Access, Record};
use limber_document::{Document, Kind, Scope};
use limber_files::FileError;
use limber_testing::{Sketch, assert_mentions, key};

const CANONICAL: &str = r#"(
    version: 2,
    model: "rigs/hero.glb",
    pose: "m",
    parameters: {
        "speed": Float(name: "speed", max: 6.0),
        "go": Trigger(name: "go"),
    },
    slots: {
        "walk": Slot(name: "walk"),
    },
    masks: {
        "upper": Mask(name: "upper", weights: {
            "arm": 1.0,
            "body": 0.5,
        }),
    },
    datasets: {
        "default": Dataset(name: "default", slots: {
            "walk": Clip("Walk"),
        }),
        "bare": Dataset(name: "bare", slots: {
            "walk": Cleared,
        }),
    },
    graphs: {
        "root/pose": {
            "m": StateMachine(entry: "a"),
        },
        "m/states": {
            "a": State(name: "A", pose: "clip"),
            "b": State(name: "B"),
            "ab": Conduit(from: "a", to: "b"),
        },
        "a/pose": {
            "clip": Clip(slot: "walk"),
        },
        "ab/logic": {
            "get": Parameter(of: "go"),
            "way": Transition(condition: "get", length: 0.5),
        },
    },
    layout: (
        comments: {
            "m/states": {
                "note": (text: "Mind the gap"),
            },
        },
        positions: {
            "a": (10, -20),
            "m/entry": (0, 0),
        },
    ),
)
"#;

fn read(text: &str) -> Result<Document, FileError> {
    Document::from_text(Path::new("hero.graph.ron"), text)
}

#[track_caller]
fn refusal(from: &str, to: &str) -> FileError {
    assert!(CANONICAL.contains(from));
    read(&CANONICAL.replacen(from, to, 1)).map(|document| document.to_text()).unwrap_err()
}

#[test]
fn a_canonical_file_saves_to_the_same_bytes() {
    assert_eq!(read(CANONICAL).unwrap().to_text(), CANONICAL);
}

#[test]
fn spelling_that_means_the_same_is_saved_in_the_canonical_form() {
    let states = "            \"a\": State(name: \"A\", pose: \"clip\"),\n";
    for text in [
        format!("\u{feff}{CANONICAL}"),
        CANONICAL.replace('\n', "\r\n"),
        CANONICAL.replace('\n', " "),
        CANONICAL.replace("rigs/hero", "rigs\\\\hero"),
        CANONICAL.replace("6.0", "6"),
        CANONICAL.replace("length: 0.5", "easing: Linear, forced: false, length: 0.5, window: None"),
        CANONICAL.replace(states, "").replace("            \"ab\": C", &format!("{states}\"ab\": C")),
    ] {
        assert_eq!(read(&limber_import::decode(text.as_bytes()).0).unwrap().to_text(), CANONICAL, "{text}");
    }
}

#[test]
fn changing_one_setting_changes_one_line() {
    for (length, line) in [(0.3, "condition: \"get\", length: 0.3)"), (0.2, "condition: \"get\")")] {
        let mut document = read(CANONICAL).unwrap();
        Transaction::apply(&mut document, |edit| {
            edit.update(&key("way"), |way: &mut Transition| way.length = length.into())
        })
        .unwrap();
        assert_eq!(document.to_text(), CANONICAL.replace("condition: \"get\", length: 0.5)", line));
    }
}

/// Gives a setting a value that is not its default: at `depth` 0 it is only switched on or extended.
fn disturb(access: Access<'_>, wired: bool, depth: u8) {
    match access {
        Access::Bool(on) => *on = !*on,
        Access::Int(number) => *number -= 3,
        Access::Float(number) => *number += 0.1,
        Access::Vector(vector) => *vector = Vec3::new(1.0, -0.1, 1e-9),
        Access::Text(text) => *text = "走 \"x\"\n\\".into(),
        Access::Name(name) => *name = "None".into(),
        Access::Choice(choice) => choice.choose((choice.chosen() + 1) % choice.labels().len()),
        Access::Ref(_, target) => *target = Some(key("other")),
        Access::Pin(pin) if wired => *pin.source() = Some(key("true")),
        Access::Pin(pin) => pin.constant().into_iter().for_each(|value| disturb(value, wired, depth)),
        Access::Optional(setting) => {
            setting.switch(true);
            setting.get().into_iter().filter(|_| depth > 0).for_each(|value| disturb(value, wired, depth));
        }
        Access::List(list) => {
            list.add_row();
            list.rows().into_iter().filter(|_| depth > 0).for_each(|row| disturb(row, wired, depth));
        }
        Access::Group(fields) => fields.into_iter().for_each(|field| disturb(field.access, wired, depth)),
        Access::EventValue(value) => *value = limber_document::reflect::EventValue::Number(2.5),
        Access::Table => {}
    }
}

#[test]
fn every_field_of_every_kind_survives_a_file_alone_and_together() {
    for plain in Kind::all() {
        let count = plain.clone().fields().len();
        for (wired, depth) in [(false, 0), (false, 1), (true, 1)] {
            for chosen in (0..count).map(|field| field..field + 1).chain([0..0, 0..count]) {
                let mut kind = plain.clone();
                kind.fields().drain(chosen).for_each(|field| disturb(field.access, wired, depth));
                let mut document = Document::empty("");
                let added =
                    Transaction::apply(&mut document, |edit| Ok(edit.add(&Scope::root(), kind.clone())))
                        .unwrap();
                let text = document.to_text();
                let again = read(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
                assert_eq!(again.item(&added).unwrap().kind, kind, "{text}");
                assert_eq!(again.to_text(), text);
            }
        }
    }
}

#[test]
fn names_can_hold_any_text() {
    for name in
        ["待机", "say \"hi\"", "two\nlines\r\n", "back\\slash", "\n<<<<<<< ours", "version: 7", "nul\0"]
    {
        let mut document = read(CANONICAL).unwrap();
        Transaction::apply(&mut document, |edit| {
            edit.add_at(&Scope::root(), Comment { text: name.into(), ..Comment::default() }, Vec2::ZERO)?;
            edit.derive_dataset(&key("default"), name)?;
            edit.slot_for(name)?;
            edit.update(&key("a"), |state: &mut State| state.name = name.into())
        })
        .unwrap();
        let again = read(&document.to_text()).unwrap();
        assert_eq!(again.name(&key("a")), Some(name));
        assert!(again.named(&Scope::Datasets, name).is_some());
        assert_eq!(again.to_text(), document.to_text());
    }
    assert!(read(&CANONICAL.replace("\"A\"", "\"待机\"")).unwrap().to_text().contains("\"待机\""));
}

#[test]
fn a_misspelt_name_is_refused_with_its_place_and_the_nearest() {
    for (right, wrong) in
        [("length", "lenght"), ("Transition", "Transtion"), ("Cleared", "Clear"), ("masks", "mask")]
    {
        let (line, text) = CANONICAL.lines().enumerate().find(|(_, line)| line.contains(right)).unwrap();
        let error = refusal(right, wrong);
        assert_eq!(error.place, Some((line + 1, text.find(right).unwrap() + 1)), "{error}");
        assert_mentions(error, &["hero.graph.ron:", &format!("`{wrong}`"), &format!("`{right}`")]);
    }
}

#[test]
fn nothing_can_stand_twice() {
    for (once, twice, name) in [
        ("\"b\": State(name: \"B\"),", "\"b\": State(), \"b\": State(),", "\"b\""),
        ("\"clip\": Clip(", "\"go\": Clip(", "\"go\""),
        ("\"clip\": Clip(", "\"root\": Clip(", "\"root\""),
        ("\"clip\": Clip(", "\"default\": Clip(", "\"default\""),
        ("\"a/pose\"", "\"m/states\"", "m/states"),
        ("\"arm\": 1.0,", "\"arm\": 1.0, \"arm\": 0.0,", "\"arm\""),
        ("\"walk\": Cleared,", "\"walk\": Cleared, \"walk\": Clip(\"Run\"),", "\"walk\""),
        ("length: 0.5", "length: 0.5, length: 0.1", "length"),
        ("\"m/entry\": (0, 0)", "\"a\": (0, 0)", "\"a\""),
    ] {
        let error = refusal(once, twice);
        let line = CANONICAL.lines().position(|line| line.contains(once)).unwrap() + 1;
        assert_eq!(error.place.map(|place| place.0), Some(line), "{error}");
        assert_mentions(error, &[name]);
    }
}

#[test]
fn other_files_are_refused_with_the_reason() {
    assert_mentions(refusal("version: 2,", "version: 99, novel: 1,"), &["version 99", "Update"]);
    assert_mentions(refusal("    slots", "<<<<<<< ours\n    slots"), &[":9:1", "conflict"]);
    assert_mentions(refusal("length: 0.5", "length: true"), &[":40:"]);
    assert_mentions(read("(version: 1, clips: {})").unwrap_err(), &["clip markup"]);
    assert_mentions(read("{\"asset\": {\"version\": \"2.0\"}}").unwrap_err(), &["not a Limber graph"]);
    assert!(read(&format!("(version: 1, pose: {}", "(".repeat(100_000))).is_err());
    for end in 0..CANONICAL.len() - 1 {
        assert!(read(&CANONICAL[..end]).is_err(), "cut at {end}");
    }
}

#[test]
fn an_unfinished_graph_saves_and_opens_with_its_one_problem() {
    let mut sketch = Sketch::new(
        "clip A 0 0 1\n state m A pose: @A\n state m B pose: @A\n way A B condition: <is=IdIs()>",
    );
    let text = sketch.document.to_text();
    sketch.document = read(&text).unwrap();
    assert_eq!(sketch.document.to_text(), text);
    let problems = sketch.build().problems;
    assert_eq!(problems.iter().map(|problem| problem.key.as_str()).collect::<Vec<_>>(), ["is"]);
}
