//! Conditions as text: reading, printing, completing, and what typing does to the nodes.

use limber_document::edit::{Socket, Transaction};
use limber_document::{Document, Key, Part};
use limber_runtime::{Id, Value};
use limber_testing::random::{Dice, seeds};
use limber_testing::{Player, Sketch, assert_mentions, key};

const GRAPH: &str = "clip A 0 0 0.1 events: [(id: 'hit', time: 0.05)]\n clip B 1 1 1\n Float speed\n Int count\n Bool crouch\n \
    Bool finished\n Trigger jump\n Id attack default: 'Chop'\n Id action default: 'none'\n Target aim\n state m A pose: @A, tags: ['busy']\n state m B pose: @B\n";

fn sketch(condition: &str) -> Sketch {
    Sketch::new(&format!("{GRAPH} way A B condition: {condition}, length: 0"))
}

fn pin() -> Socket {
    Socket { key: key("A-B"), pin: 0 }
}

#[track_caller]
fn typed(text: &str) -> Sketch {
    let mut sketch = sketch("false");
    sketch.edit(|edit| edit.type_condition(&pin(), text));
    sketch
}

fn nodes(document: &Document) -> Vec<Key> {
    document.children(&key("A~B").scope(Part::Logic)).map(|(key, _)| key.clone()).collect()
}

/// The frame in which the transition starts, of twelve at 60 a second.
fn start(sketch: &Sketch, inputs: &[(&str, Value)]) -> Option<usize> {
    let mut player = Player::new(sketch.graph("default"));
    inputs.iter().for_each(|&(name, value)| _ = player.put(name, value));
    (0..12).find(|_| player.step(1.0 / 60.0).state() == "B")
}

#[test]
fn a_typed_condition_means_what_it_says() {
    let inputs =
        [("speed", Value::Float(2.0)), ("count", Value::Int(3)), ("attack", Value::Id(Id::new("Stab")))];
    let holding = [
        "always",
        "speed > 0.1 and not crouch",
        "attack in (Chop, Stab)",
        "attack is set",
        "attack != Chop",
        "crouch and jump or count = 3",
        "not (speed > 1 and crouch)",
        "speed + count * 2 = 8",
        "(speed + count) * 2 == 10",
        "count - speed - 1 = 0",
        "-speed < -1.5",
        "min(speed, count) is from 2 to abs(-2)",
        "!crouch && aim is not set",
        "event busy",
        "finished",
        "event hit",
    ];
    let failing = [
        "",
        "never",
        "crouch and (jump or count = 3)",
        "attack is empty",
        "action is set",
        "attack not in (Chop, Stab)",
        "\"finished\"",
        "aim is set",
        "event (busy and nothing)",
        "time in state > 1",
    ];
    for (texts, holds) in [(holding.as_slice(), true), (&failing, false)] {
        for text in texts {
            assert_eq!(start(&typed(text), &inputs).is_some(), holds, "{text}");
        }
    }
}

#[test]
fn what_is_typed_reads_the_same_afterwards() {
    for text in [
        "speed > 0.1 and not crouch",
        "attack in (Chop, \"Two words\", empty)",
        "attack is set or attack is not Chop",
        "finished and not \"finished\"",
        "(crouch or jump) and speed - (count - 1) >= -2.5",
        "event (hit or busy) and time remaining <= 0.2",
    ] {
        assert_eq!(typed(text).document.formula(&pin()).unwrap(), text);
    }
}

#[test]
fn a_mistake_names_its_place_and_its_cure() {
    let document = sketch("false").document;
    for (text, place, words) in [
        ("sped > 1", "sped", "Perhaps `speed`"),
        ("crouch and speed", "speed", "`speed > 0`"),
        ("attack", "attack", "`attack is set`"),
        ("speed > 0,5", ",", "takes a point"),
        ("crouch > 1", "crouch", "`not crouch`"),
        ("(crouch or jump", "", "`)` is missing"),
        ("attack is \"Chop", "\"Chop", "not closed"),
        ("speed > 1e99", "1e99", "not a number"),
        ("{ease(speed)} > 1", "{ease(speed)}", "in the nodes"),
        (&"(".repeat(100_000), "(", "nested too deeply"),
        (&format!("{}1 > 0", "1 + ".repeat(100_000)), "1", "nested too deeply"),
    ] {
        let mistake = document.mistake_in(&pin(), text).unwrap();
        assert_eq!(&text[mistake.span], place, "{}", mistake.message);
        assert_mentions(mistake.message, &[words]);
    }
}

#[test]
fn completion_offers_what_fits_there() {
    let document = typed("attack is Stab").document;
    let offered = |text: &str| document.completions(&pin(), text, text.len()).words;
    assert_eq!(offered("spe"), ["speed"]);
    assert_eq!(offered("crouch "), ["and", "or"]);
    assert_eq!(offered("attack "), ["is", "in", "not in"]);
    assert_eq!(offered("attack in (Chop, "), ["Chop", "Stab", "empty"]);
    assert_eq!(offered("speed "), [">", ">=", "<", "<=", "=", "!=", "is from"]);
    assert_eq!(offered("time "), ["in state", "remaining"]);
    assert_eq!(offered("jump and \"fin"), ["\"finished\"", "finished"]);
    assert_eq!(offered("event h"), ["hit", "Chop"]);
    assert_eq!(document.completions(&pin(), "jump and crouch or jump", 11).span, 9..15);
}

#[test]
fn typing_keeps_the_nodes_that_stay_and_those_that_others_use() {
    let mut sketch = typed("speed > 0.1 and crouch");
    let before = nodes(&sketch.document);
    sketch.edit(|edit| edit.type_condition(&pin(), "speed > 0.5 and crouch"));
    assert_eq!(nodes(&sketch.document), before);

    let shared = "<Compare(a: <slow=Ease(value: $speed)>, b: 1)>, length: 'slow'";
    let mut sketch = Sketch::new(&format!("{GRAPH} way A B condition: {shared}"));
    assert_eq!(sketch.document.formula(&pin()).unwrap(), "{ease(speed)} > 1");
    sketch.edit(|edit| edit.type_condition(&pin(), "jump and {ease(speed)} < 2"));
    assert_eq!(sketch.document.users(&key("slow")).len(), 2);
    sketch.edit(|edit| edit.type_condition(&pin(), "always"));
    // The transition, and the ease of its length with its parameter.
    assert_eq!(nodes(&sketch.document).len(), 3);
}

fn number(dice: &mut Dice, depth: usize) -> String {
    let kind = if depth == 0 { dice.below(4) } else { dice.below(9) };
    let mut inner = || number(dice, depth.saturating_sub(1));
    match kind {
        0 => "$speed".into(),
        1 => "$count".into(),
        2 => dice.pick(&["0", "1", "-1.5", "0.1", "<Number(value: 2)>"]).into(),
        3 => dice
            .pick(&["<TimeInState()>", "<TimeRemaining()>", "<EventFraction(id: 'hit', within: Anywhere)>"])
            .into(),
        4 => format!("<Ease(value: {})>", inner()),
        5 => format!("<Abs(value: {})>", inner()),
        6 => format!("<Divide(a: {}, b: {}, unbounded: true)>", inner(), inner()),
        _ => {
            let (a, b) = (inner(), inner());
            format!(
                "<{}(a: {a}, b: {b})>",
                dice.pick(&["Add", "Subtract", "Multiply", "Divide", "Min", "Max"])
            )
        }
    }
}

fn condition(dice: &mut Dice, depth: usize) -> String {
    let ids = |dice: &mut Dice, known: &[&str]| {
        Vec::from_iter((0..=dice.below(3)).map(|_| format!("'{}'", dice.pick(known)))).join(", ")
    };
    match dice.below(if depth == 0 { 5 } else { 10 }) {
        0 => dice
            .pick(&[
                "true",
                "false",
                "$crouch",
                "$jump",
                "$finished",
                "<Finished()>",
                "<TargetIsSet(target: $aim)>",
            ])
            .into(),
        1 => {
            let is = dice.pick(&["Above", "AtLeast", "Below", "AtMost", "Equal", "NotEqual"]);
            format!("<Compare(a: {}, is: {is}, b: {})>", number(dice, 2), number(dice, 2))
        }
        2 => format!("<InRange(value: {}, min: {}, max: $count)>", number(dice, 1), number(dice, 1)),
        3 => format!("<IdIs(id: $attack, one_of: [{}])>", ids(dice, &["", "Chop", "set", "a b", "2"])),
        4 => format!(
            "<EventPresent(ids: [{}], all: {}, outgoing: {})>",
            ids(dice, &["hit", "busy", "or"]),
            dice.one_in(2),
            dice.one_in(4)
        ),
        5 | 6 => format!("<Not(input: {})>", condition(dice, depth - 1)),
        _ => {
            let inputs = Vec::from_iter((0..=dice.below(3)).map(|_| condition(dice, depth - 1))).join(", ");
            format!("<{}(inputs: [{inputs}])>", dice.pick(&["And", "Or"]))
        }
    }
}

#[test]
fn any_condition_printed_and_read_again_holds_for_the_same_inputs() {
    let mut outcomes = std::collections::BTreeSet::new();
    for seed in seeds(150) {
        let dice = &mut Dice::new(seed);
        let condition = condition(dice, 3);
        let (original, mut again) = (sketch(&condition), sketch(&condition));
        let text = original.document.formula(&pin()).unwrap();
        // Without braces, no node of the original is left to be used again.
        if !text.contains('{') {
            again.edit(|edit| edit.type_condition(&pin(), "never"));
            assert_eq!(nodes(&again.document).len(), 1);
        }
        again.edit(|edit| edit.type_condition(&pin(), &text));
        for _ in 0..8 {
            let inputs = [
                ("speed", Value::Float(dice.pick(&[0.0, 0.1, 1.0, -1.5, 2.0]))),
                ("count", Value::Int(dice.below(4) as i32 - 1)),
                ("crouch", Value::Bool(dice.one_in(2))),
                ("finished", Value::Bool(dice.one_in(2))),
                ("jump", Value::Bool(dice.one_in(2))),
                ("attack", Value::Id(Id::new(dice.pick(&["", "Chop", "set", "a b", "2"])))),
            ];
            let expected = start(&original, &inputs);
            assert_eq!(start(&again, &inputs), expected, "{text}");
            outcomes.insert(expected);
        }
    }
    assert!(outcomes.len() > 3, "{outcomes:?}");
}

#[test]
fn a_mistake_never_loses_the_old_condition() {
    let mut refusals = 0;
    for seed in seeds(300) {
        let dice = &mut Dice::new(seed);
        let mut document = sketch(&condition(dice, 2)).document;
        let mut letters: Vec<char> = document.formula(&pin()).unwrap().chars().collect();
        letters.insert(dice.below(letters.len()), dice.pick(&['(', '"', '{', 'é', '>', ',', ' ', '\\', '×']));
        letters.remove(dice.below(letters.len()));
        let (text, before) = (String::from_iter(letters), document.to_text());
        for cursor in text.char_indices().map(|(at, _)| at) {
            assert!(text.get(document.completions(&pin(), &text, cursor).span).is_some());
        }
        let mistake = document.mistake_in(&pin(), &text);
        let outcome = Transaction::apply(&mut document, |edit| edit.type_condition(&pin(), &text));
        assert_eq!(outcome.is_err(), mistake.is_some(), "{text}");
        if let Some(mistake) = mistake {
            assert!(text.get(mistake.span).is_some() && document.to_text() == before, "{text}");
            refusals += 1;
        }
    }
    assert!(refusals > 100);
}
