//! Typed comments stay where they belong when a file is written again.

use limber_document::kinds::State;
use limber_testing::key;

use super::{COMBAT, edited, read};

const COMMENTED: &str = r#"// The header.
/* Two
   lines. */
( // Opening.
    version: 2,
    model: "a//b.glb", // Not the one in the path.
    graphs: {
        // The machine.
        "m/states": {
            "a": State(name: "A /* no */"), /* One. */ // Two.
            // About B.
            "b": State(name: "B"),
            // No more.
        }, // Closing.
    },
)
// The footer.
"#;

fn canonical() -> String {
    let datasets = "    datasets: {\n        \"default\": Dataset(name: \"default\"),\n    },\n    graphs";
    COMMENTED.replace("    graphs", datasets)
}

#[test]
fn comments_follow_their_entries_into_the_canonical_form() {
    let (a, b) = (
        COMMENTED.lines().nth(9).unwrap(),
        "            // About B.\n            \"b\": State(name: \"B\"),",
    );
    let swapped = COMMENTED.replace(&format!("{a}\n{b}"), &format!("{b}\n{a}"));
    assert_ne!(swapped, COMMENTED);
    for text in [canonical(), swapped, COMMENTED.replace("    ", "\t").replace('\n', "\r\n")] {
        assert_eq!(read(&text).to_text(), canonical(), "{text}");
    }
}

#[test]
fn a_comment_inside_an_item_or_on_a_deleted_one_moves_up() {
    let spread = COMMENTED.replace("State(name: \"B\")", "State(\n// Inside.\nname: \"B\", // Its name.\n)");
    let lines = "// About B.\n            // Inside.\n            // Its name.\n            \"b\": State(name: \"B\"),";
    assert!(read(&spread).to_text().contains(lines), "{}", read(&spread).to_text());

    let renamed =
        edited(read(COMMENTED), |edit| edit.update(&key("b"), |state: &mut State| state.name = "Z".into()));
    assert_eq!(renamed.to_text(), canonical().replace("\"B\"", "\"Z\""));
    let deleted = edited(renamed, |edit| edit.remove(&[key("b")])).to_text();
    assert!(deleted.contains("// The machine.\n        // About B.\n        \"m/states\""), "{deleted}");
}

#[test]
fn a_comment_between_any_two_tokens_is_kept_once_and_then_stays_put() {
    let gaps = COMBAT.char_indices().filter(|&(at, letter)| {
        "(){}[],:".contains(letter) && COMBAT[..at].matches('"').count().is_multiple_of(2)
    });
    let gaps: Vec<usize> = gaps.flat_map(|(at, _)| [at, at + 1]).collect();
    let forms: [fn(usize) -> String; 4] = [
        |number| format!("/* <{number}> */"),
        |number| format!("// <{number}>\n"),
        |number| format!("\n// <{number}>\n"),
        |number| format!("/* <{number}>\n /* nested */ */"),
    ];
    for first in 0..13 {
        let (mut text, chosen) = (COMBAT.to_owned(), Vec::from_iter((first..gaps.len()).step_by(13)));
        chosen.iter().rev().for_each(|&gap| text.insert_str(gaps[gap], &forms[gap % 4](gap)));
        let saved = read(&text).to_text();
        assert!(chosen.iter().all(|gap| saved.matches(&format!("<{gap}>")).count() == 1), "{saved}");
        assert_eq!(read(&saved).to_text(), saved);
        assert_eq!(limber_teams::diff(&read(COMBAT), &read(&saved)), []);
    }
}
