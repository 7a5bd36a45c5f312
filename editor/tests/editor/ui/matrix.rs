//! The behaviour matrix's heat map, and the pet that can be clicked and carried.

use eframe::egui::vec2;
use limber_document::Scope;
use limber_document::kinds::{BehaviourMatrix, Behaviours, Mobility};

use super::driver::Editor;

fn states(editor: &Editor) -> Behaviours {
    editor.document().all::<BehaviourMatrix>(&Scope::root()).next().unwrap().1.states.clone()
}

#[test]
fn the_heat_map_edits_the_table_and_shows_the_long_run_beside_what_was_drawn() {
    let mut editor = Editor::on_sample("pet");
    editor.click("Node Behaviour matrix");
    assert!(editor.shows("Long run of Idle: 33.8%") && editor.shows("Observed of Idle: 0.0%"));
    editor.click("Value of may_sleep");
    assert!(editor.shows("Long run of Idle: 41.0%") && editor.shows("Long run of Sleep: 0.0%"));
    editor.click("Value of may_sleep");
    editor.fill("Scale of Special", "3");
    assert!(editor.shows("Long run of Special: 16.0%"));
    editor.undo();

    // With only Sit to follow Idle, the first draw is known.
    for to in ["Idle", "Sleep", "Left", "Right", "Special"] {
        editor.fill(format!("From Idle to {to}"), "0");
    }
    assert_eq!(states(&editor)[0].weights.0, [0.0, 20.0, 0.0, 0.0, 0.0, 0.0]);
    editor.click("Restart preview");
    editor.play(4.2);
    editor.click("Drawn");
    assert_eq!(editor.states(), ["Sit"]);
    assert_eq!(editor.label_with("From Idle to Sit"), "From Idle to Sit: 100%");
    assert_eq!(editor.label_with("Observed of Sit"), "Observed of Sit: 100.0%");

    editor.click("Add state to the matrix");
    editor.fill("Name of state 7", "Stretch");
    editor.choose("Mobility of Stretch", "Left");
    editor.choose("More for Stretch", "Give Scale a pin");
    editor.drag_clip("flinch", "Behaviour matrix: Stretch pin");
    editor.click("Node Behaviour matrix");
    editor.choose("More for Stretch", "Start here");
    editor.choose("More for Sit", "Delete state");
    assert!(
        editor.shows("Behaviour matrix: Stretch scale pin") && states(&editor)[5].mobility == Mobility::Left
    );
    editor.click("Restart preview");
    assert_eq!((editor.states(), editor.instance().mobility()), (vec!["Stretch".into()], Some(-1.0)));

    editor.save();
    assert_eq!(states(&editor), states(&editor.restart_on("pet.graph.ron")));
}

#[test]
fn the_pet_is_clicked_carried_and_dropped_and_walks_by_its_mobility() {
    let mut editor = Editor::on_sample("pet");
    editor.grab("Character");
    editor.frames(2);
    assert_eq!(editor.states(), ["Click start"]);
    let here = editor.harness.ctx.pointer_latest_pos().unwrap();
    editor.drop_on(here);
    assert_eq!(editor.states(), ["Click end"]);

    editor.grab("Character");
    editor.carry_to(here + vec2(60.0, -120.0));
    assert!(editor.states() == ["Drag"] && editor.place().y > 0.3);
    editor.drop_on(here + vec2(60.0, -120.0));
    editor.play(0.55);
    assert!(editor.states() == ["Drop"] && editor.place().y == 0.0 && editor.place().x > 0.1);
    editor.play(0.7);
    assert_eq!(editor.states(), ["Idle"]);

    let before = editor.place();
    editor.click("Fire previous");
    editor.click("Fire previous");
    editor.play(0.7);
    assert!(editor.states() == ["Right"] && editor.place().x > before.x + 0.4);
}

#[test]
fn the_states_are_in_the_outline_and_the_timeline_says_why_one_was_drawn() {
    let mut editor = Editor::on_sample("pet");
    editor.click("Outline Sleep");
    editor.click("Timeline tab");
    assert!(editor.shows("Idle was chosen") && editor.shows("it is the start state"));
    editor.click("Value of may_sleep");
    editor.fill("From Idle to Idle", "0");
    editor.click("Restart preview");
    editor.play(4.2);
    assert!(
        editor.shows("Lane Behaviour matrix") && editor.shows(&format!("{} was chosen", editor.states()[0]))
    );
    // Of the row, Sit's 20 and three times 10 are left.
    editor.label_with("after Idle its chance was 40.0%");
    assert!(editor.shows("its weight after Idle is 0") && editor.shows("it is disabled, or has no pose"));
    editor.click("Fire next");
    assert!(editor.shows("Next was set, and it is the next enabled state"));

    editor.fill("Find by name", "spec");
    assert!(editor.shows("Outline Behaviour matrix/Special"));
}
