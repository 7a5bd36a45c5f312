//! The table of transitions, typed conditions, and the words on arrows.

use eframe::egui::{Key, Modifiers};
use limber_document::Scope;
use limber_document::kinds::IdParameter;

use super::driver::Editor;

fn on_a_conduit() -> Editor {
    let mut editor = Editor::on_sample("locomotion");
    editor.add_parameter("Bool", "crouch");
    editor.click("When speed > 0.1");
    editor
}

#[test]
fn a_condition_is_typed_plays_and_is_undone() {
    let mut editor = on_a_conduit();
    let before = editor.text();
    editor.fill("Condition 1", "speed > 2 or crouch");
    assert!(editor.shows("When speed > 2 or crouch"));
    editor.click("Value of crouch");
    assert!((0..9).any(|_| {
        editor.frames(1);
        editor.states().contains(&"Move".into())
    }));
    editor.click("Logic as nodes");
    assert!(editor.shows("Node Or") && editor.shows("Node crouch"));
    editor.undo();
    assert_eq!(editor.text(), before);
}

#[test]
fn words_are_completed_by_key_and_by_pointer() {
    let mut editor = on_a_conduit();
    editor.click("Condition 1");
    editor.press_with(Modifiers::COMMAND, Key::A);
    editor.type_text("cr");
    editor.press(Key::Tab);
    editor.click("Complete and");
    editor.type_text("fini");
    editor.press(Key::ArrowDown);
    (0..2).for_each(|_| editor.press(Key::Enter));
    assert!(editor.shows("When crouch and finished"), "{:?}", editor.labels());
}

#[test]
fn a_mistake_is_shown_in_place_and_changes_nothing() {
    let mut editor = on_a_conduit();
    let before = editor.text();
    editor.fill("Condition 1", "sped > 2");
    editor.label_with("Perhaps `speed` is meant");
    editor.click("Condition 1");
    editor.press(Key::Escape);
    assert!(editor.text() == before && !editor.labels().iter().any(|label| label.contains("Perhaps")));
}

#[test]
fn a_new_conduit_waits_until_it_is_told_to_start_always() {
    let mut editor = Editor::on_sample("locomotion");
    editor.drag_clip("jog", ("Graph canvas", 0.5, 0.15));
    editor.join("State Idle", "State jog");
    editor.play(0.5);
    assert!(editor.states() == ["Idle"] && editor.shows("When no condition"));
    editor.undo();
    assert!(!editor.shows("When no condition"));
    editor.join("State Idle", "State jog");
    editor.enter("always");
    editor.play(0.5);
    assert_eq!(editor.states(), ["jog"]);
}

#[test]
fn a_condition_s_new_parameter_is_added_on_the_spot() {
    let mut editor = on_a_conduit();
    editor.fill("Condition 1", "lean > 2");
    editor.choose("Add the parameter lean", "Float");
    assert!(editor.shows("When lean > 2") && editor.shows("Parameter lean"));
}

#[test]
fn an_id_that_is_added_for_a_comparison_with_none_starts_as_none() {
    for (condition, default) in [("attack is not none", "none"), ("attack is Chop or sync ID is none", "")] {
        let mut editor = on_a_conduit();
        editor.fill("Condition 1", condition);
        editor.choose("Add the parameter attack", "ID");
        editor.play(0.5);
        let key = editor.document().named(&Scope::Parameters, "attack").unwrap();
        assert_eq!(editor.document().get::<IdParameter>(key).unwrap().default.0, default);
        assert_eq!(editor.states(), ["Idle"]);
    }
}

#[test]
fn eight_global_transitions_are_read_at_once_edited_and_reordered_on_a_laptop() {
    let mut editor = Editor::on_sample("locomotion");
    editor.resize(1366.0, 768.0);
    editor.click("Global transitions box");
    for number in 1..=8 {
        editor.choose("Add global transition", "to Move");
        editor.fill(format!("Condition {number}"), &format!("speed > {number}"));
    }
    let (canvas, below) = (editor.rect("Graph canvas"), editor.rect("Clips tab").top());
    let rows = [editor.rect("Row 1"), editor.rect("Row 8")];
    assert!(
        rows.iter().all(|row| !row.intersects(canvas) && row.top() > 60.0 && row.bottom() < below),
        "{rows:?}"
    );
    assert!(canvas.contains_rect(editor.rect("State Move")) && editor.rect("Condition 8").width() > 350.0);

    editor.choose("Target 8", "Idle");
    editor.fill("Length 8", "0.5");
    editor.drag("Row 8", "Row 1");
    editor.click("Delete row 2");
    let machine =
        editor.document().machine_of(&editor.key("Idle")).unwrap().scope(limber_document::Part::Global);
    let globals = editor.document().all::<limber_document::kinds::Transition>(&machine);
    let rows: Vec<_> = globals
        .map(|(_, it)| {
            (
                editor.document().title(it.to.get().unwrap()),
                editor.document().condition_text(&it.condition),
                it.length.constant,
            )
        })
        .collect();
    assert_eq!(
        rows[..2],
        [("Idle".into(), "speed > 8".into(), 0.5), ("Move".into(), "speed > 2".into(), 0.2)]
    );
    // Each has a comparison and a parameter's node.
    assert_eq!(editor.document().children(&machine).count(), 7 * 3);
}

#[test]
fn a_node_that_is_dropped_on_a_wire_goes_into_it() {
    let mut editor = Editor::on_sample("locomotion");
    editor.double_click("State Idle");
    editor.add(("Graph canvas", 0.2, 0.15), "speed scale");
    let before = editor.text();
    let wire = editor.rect("idle: output pin").center().lerp(editor.rect("Result: Pose pin").center(), 0.5);
    editor.drag(("Node Speed scale", 0.5, 0.1), wire);
    let result = editor
        .document()
        .get::<limber_document::kinds::State>(&editor.key("Idle"))
        .unwrap()
        .pose
        .get()
        .unwrap();
    assert_eq!(
        (editor.document().title(result), editor.sampled_clips()),
        ("Speed scale".into(), vec!["idle".into()])
    );
    let chain = ["idle: output pin", "Node Speed scale", "Result: Pose pin"].map(|label| editor.rect(label));
    assert!(chain.is_sorted_by(|left, right| left.right() < right.left()), "{chain:?}");
    editor.undo();
    assert_eq!(editor.text(), before);
}

#[test]
fn a_parameter_changes_its_type_and_joins_a_group() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Parameter speed");
    editor.choose("Type of the parameter", "Bool");
    editor.click("Int");
    editor.fill("Group", "Motion");
    assert!(editor.text().contains(r#"Int(name: "speed", group: "Motion", max: 6)"#));
    editor.add_parameter("Bool", "crouch");
    editor.drag("Parameter crouch", "Group Motion");
    editor.click("Group Motion");
    editor.play(0.5);
    assert!(!editor.shows("Parameter speed") && !editor.shows("Parameter crouch"));
}

#[test]
fn a_slider_comes_to_reach_past_the_numbers_that_conditions_compare_it_with() {
    let mut editor = on_a_conduit();
    let range = |editor: &Editor| {
        let speed = editor
            .document()
            .get::<limber_document::kinds::FloatParameter>(&limber_testing::key("speed"))
            .unwrap();
        [speed.min, speed.max]
    };
    editor.fill("Condition 1", "speed > 5");
    assert_eq!(range(&editor), [0.0, 6.0]);
    editor.fill("Condition 1", "speed > 30 or speed < -2");
    assert_eq!(range(&editor), [-4.0, 60.0]);
    editor.undo();
    assert_eq!(range(&editor), [0.0, 6.0]);
    editor.redo();
    assert!(editor.shows("Condition 1"), "the table stays on show");
}

#[test]
fn a_new_tag_is_ready_to_be_typed() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("State Idle");
    editor.click("Add to tags");
    editor.enter("resting");
    assert!(editor.text().contains("tags: [\"resting\"]"), "{}", editor.text());
}

#[test]
fn a_name_that_starts_with_a_digit_needs_no_quotes_and_its_parameter_is_offered_as_an_id() {
    let mut editor = on_a_conduit();
    editor.fill("Condition 1", "attack is 1H_Chop");
    assert!(!editor.label_with("Not applied").contains("Perhaps"));
    editor.click("Add the parameter attack");
    assert!(!editor.shows("Trigger"));
    editor.click("ID");
    assert!(editor.shows("When attack is 1H_Chop"));
}

#[test]
fn states_are_reached_by_their_names_through_a_parameter_that_is_made_for_it() {
    let mut editor = Editor::on_mannequin();
    editor.drag_clips(&["idle", "jog"], (super::steps::GRAPH, 0.6, 0.3));
    editor.right_click("State jog");
    editor.choose_in_submenu("Reach when an ID is its name", "A new parameter");
    editor.enter("gait");
    editor.choose("Value of gait", "jog");
    editor.play(0.5);
    assert_eq!(editor.states(), ["jog"]);
}

#[test]
fn a_space_among_a_condition_s_first_letters_does_not_pause() {
    use eframe::egui::{Event, Key, Modifiers};

    let mut editor = Editor::on_sample("combat");
    editor.drag_clip("jog", ("Graph canvas", 0.7, 0.06));
    editor.join("State B", "State jog");
    let space = Event::Key {
        key: Key::Space,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    editor.harness.input_mut().events.extend([Event::Text("fully".into()), space, Event::Text(" in".into())]);
    editor.frames(3);
    let before = editor.instance().time();
    editor.play(0.5);
    assert!(editor.instance().time() > before + 0.4);
}

#[test]
fn the_nodes_that_make_room_on_a_wire_stay_in_sight() {
    let mut editor = Editor::on_sample("locomotion");
    editor.double_click("State Idle");
    // Four nodes and their gaps are wider than the canvas.
    for _ in 0..4 {
        let pin = editor.rect("Result: Pose pin").center();
        editor.add(("Graph canvas", 0.5, 0.85), "speed scale");
        editor
            .drag(editor.rect("Graph canvas").lerp_inside([0.5, 0.85]), pin - eframe::egui::vec2(14.0, 0.0));
        editor.frames(3);
        let canvas = editor.rect("Graph canvas").shrink(1.0);
        for node in ["Node idle", "Result: Pose pin"] {
            let area = editor.rect(node);
            assert!(area.is_positive() && canvas.contains_rect(area), "{node} is at {area}");
        }
    }
}

#[test]
fn a_condition_keeps_clear_of_its_conduit_s_warning() {
    let mut editor = Editor::on_mannequin();
    editor.drag_clip("idle", ("Graph canvas", 0.4, 0.2));
    editor.drag_clip("breathe", ("Graph canvas", 0.85, 0.2));
    editor.join("State idle", "State breathe");
    editor.enter("always");
    // The first transition always starts, so the second never can.
    editor.click("Add transition");
    editor.enter("finished");
    editor.frames(3);
    let (badge, words) = (editor.rect("Problem"), editor.rect(&editor.label_with("When always")));
    assert!(badge.center().distance(editor.rect("Conduit idle to breathe").center()) < 20.0);
    assert!(!badge.shrink(0.5).intersects(words), "{badge} and {words}");
}
