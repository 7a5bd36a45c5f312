//! Naming new things, and conditions that go by names.

use limber_document::Scope;

use super::driver::Editor;
use super::steps::GRAPH;

#[test]
fn a_new_item_gets_a_key_from_its_first_name_and_keeps_it() {
    let mut editor = Editor::on_mannequin();
    let empty = editor.text();
    editor.add_parameter("Float", "Top speed");
    let key = editor.document().named(&Scope::Parameters, "Top speed").unwrap().clone();
    assert!(key.as_str().starts_with("top-speed-"), "{key}");
    editor.rename("pace");
    assert_eq!(editor.document().named(&Scope::Parameters, "pace"), Some(&key));

    editor.add((GRAPH, 0.6, 0.4), "nested machine");
    editor.enter("Combat");
    let combat = editor.key("Combat");
    assert!(combat.as_str().starts_with("combat-"), "{combat}");
    assert!(matches!(editor.document().content(&combat), limber_document::Content::Machine(_)));
    assert!(editor.text().contains(&format!("entry: \"{combat}\"")));

    // Two things added and named, and one renamed.
    (0..5).for_each(|_| editor.undo());
    assert_eq!(editor.text(), empty);
}

#[test]
fn a_condition_can_ask_that_an_id_is_not_its_default() {
    let mut editor = Editor::on_sample("combat");
    editor.drag_clip("jog", (GRAPH, 0.9, 0.9));
    editor.join("Global transitions box", "State jog");
    editor.choose("Add condition", "Add attack is not none");
    assert!(editor.shows("attack is not none"));
    editor.play(0.5);
    assert_eq!(editor.states(), ["Idle"]);

    // The transition to A is checked first, and does not apply in A itself.
    editor.choose("Value of attack", "A");
    editor.frames(1);
    let jog = editor.key("jog").id();
    assert!((0..20).any(|_| {
        editor.frames(1);
        editor.instance().activity().nodes.contains_key(&jog)
    }));
}

#[test]
fn a_key_that_comes_as_a_field_takes_the_keyboard_is_no_shortcut() {
    use eframe::egui::{Event, Key, Modifiers};

    let mut editor = Editor::on_sample("locomotion");
    editor.click("State Idle");
    for key in [Key::F2, Key::Delete] {
        let modifiers = Modifiers::NONE;
        let press = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        editor.harness.input_mut().events.push(press);
        editor.frames(1);
    }
    editor.enter("Rest");
    assert!(editor.shows("State Rest"));
}

#[test]
fn a_new_dataset_s_first_name_concerns_no_other_file() {
    let mut editor = Editor::on_sample("locomotion");
    let text = editor.text().replace("name: \"heavy\"", "name: \"dataset\"");
    std::fs::write(editor.path("other.graph.ron"), text).unwrap();
    editor.click("Datasets tab");
    editor.click(editor.label_with("Derive"));
    editor.enter("orc");
    assert!(editor.shows("Dataset orc") && !editor.shows("Only here"));
}
