//! Several graphs at once: their own undo, the markup that they share, and renaming in all of them.

use std::fs;

use eframe::egui::{Key, Modifiers};
use limber_project::{Project, samples};

use super::driver::Editor;

/// `locomotion`, and in front of it `jump`, on one mannequin.
fn two_tabs() -> Editor {
    let mut editor = Editor::on_sample("locomotion");
    samples::find("jump").unwrap().write(editor.folder.path()).unwrap();
    editor.open_file("jump.graph.ron");
    editor
}

impl Editor {
    fn events_of(&self, clip: &str) -> usize {
        self.document().markup_of(clip).events.len()
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// From left to right.
    fn graph_tabs(&self) -> Vec<String> {
        let closes = self.labels().into_iter();
        closes.filter_map(|label| Some(label.strip_prefix("Close ")?.to_owned())).collect()
    }

    fn add_event(&mut self, clip: &str) {
        self.click(format!("Clip {clip}"));
        self.click("Add range");
    }
}

#[test]
fn each_tab_has_its_own_undo_and_view() {
    let mut editor = two_tabs();
    editor.add_parameter("Bool", "tired");
    editor.click("Graph locomotion");
    editor.double_click("State Move");
    editor.undo();
    editor.press_with(Modifiers::COMMAND, Key::PageDown);
    assert!(editor.app().project().name() == "jump" && editor.shows("Parameter tired"));
    editor.open_file("locomotion.graph.ron");
    assert!(editor.shows("Go to Move") && !editor.is_modified());
    editor.press_with(Modifiers::COMMAND, Key::W);
    assert!(editor.shows("Parameter tired") && !editor.shows("Graph jump"));
}

#[test]
fn two_tabs_never_disagree_about_the_markup() {
    let mut editor = Editor::on_sample("locomotion");
    let events = editor.events_of("walk");
    samples::find("jump").unwrap().write(editor.folder.path()).unwrap();
    editor.add_event("walk");
    editor.open_file("jump.graph.ron");
    assert!(editor.events_of("walk") == events + 1 && editor.is_modified());
    editor.add_event("jog");
    editor.save();

    editor.click("Graph locomotion");
    editor.undo();
    let markup = editor.document().whole_markup();
    assert!(editor.events_of("walk") == events && editor.is_modified());
    editor.click("Close locomotion");
    assert!(editor.document().whole_markup() == markup && editor.is_modified());
    editor.save();
    assert_eq!(
        Project::open(&editor.path("locomotion.graph.ron")).unwrap().document().whole_markup(),
        markup
    );
}

#[test]
fn a_kill_loses_neither_tab_s_edits() {
    let mut editor = two_tabs();
    editor.add_parameter("Bool", "tired");
    editor.add_event("walk");
    editor.click("Graph locomotion");
    editor.add_parameter("Float", "lean");
    editor.add_event("walk");
    let markup = editor.document().whole_markup();
    editor.harness.input_mut().time = Some(editor.harness.ctx.time() + 3.0);
    editor.frames(1);

    let file = editor.path("locomotion.graph.ron");
    drop(editor.harness);
    let mut editor = Editor::start(editor.folder, &file);
    assert!(editor.shows("Restore the unsaved edits to jump, locomotion?"));
    editor.click("Restore");
    assert!(!editor.shows("Restore"));
    for (graph, parameter) in [("jump", "tired"), ("locomotion", "lean")] {
        editor.click(format!("Graph {graph}"));
        assert!(
            editor.shows(&format!("Parameter {parameter}")) && editor.document().whole_markup() == markup
        );
    }
}

#[test]
fn quitting_asks_about_each_edited_graph() {
    let mut editor = two_tabs();
    editor.add_parameter("Bool", "tired");
    editor.click("Graph locomotion");
    editor.add_parameter("Float", "lean");
    editor.choose("File", "Quit");
    editor.click("Don't save");
    assert!(editor.shows("Save the changes to jump?"));
    editor.click("Save");
    assert!(
        editor.read("jump.graph.ron").contains("tired")
            && !editor.read("locomotion.graph.ron").contains("lean")
    );
}

#[test]
fn an_id_is_renamed_in_the_model_s_other_graphs_and_tests_and_back() {
    let mut editor = Editor::on_sample("combat");
    let graph = editor.read("combat.graph.ron");
    let test = "// Kept.\n(version: 1, graph: \"parts/closed.graph.ron\", script: [Set(\"attack\", \"D\"), Play(9), State(\"D\")])";
    fs::create_dir(editor.path("parts")).unwrap();
    fs::copy(editor.path("mannequin.glb"), editor.path("other.glb")).unwrap();
    fs::write(editor.path("parts/closed.graph.ron"), graph.replace("mannequin.glb", "../mannequin.glb"))
        .unwrap();
    fs::write(editor.path("foreign.graph.ron"), graph.replace("mannequin.glb", "other.glb")).unwrap();
    fs::write(editor.path("second.graph.ron"), &graph).unwrap();
    fs::write(editor.path("closed.test.ron"), test).unwrap();
    editor.open_file("second.graph.ron");
    let uses = |editor: &Editor| {
        let files = [
            "combat.graph.ron",
            "second.graph.ron",
            "parts/closed.graph.ron",
            "closed.test.ron",
            "foreign.graph.ron",
        ];
        files.map(|file| editor.read(file).contains("\"Thrust\""))
    };

    editor.choose("Edit", "Rename an ID everywhere…");
    editor.choose("ID to rename", "D");
    editor.enter("Thrust");
    assert!(
        ["combat (open)", "parts/closed.graph.ron", "closed.test.ron"].iter().all(|file| editor.shows(file))
    );
    assert_eq!(uses(&editor), [false; 5]);
    editor.click("Rename and save");
    assert_eq!(uses(&editor), [true, true, true, true, false]);
    assert!(
        editor.read("closed.test.ron").contains("// Kept.")
            && editor.read("closed.test.ron").contains("State(\"D\")")
    );

    editor.click("Graph combat");
    editor.undo();
    assert!(editor.text().contains("\"Thrust\""), "a tab that has followed cannot go back alone");
    editor.click("Graph second");
    editor.undo();
    editor.click("Rename and save");
    assert_eq!(uses(&editor), [false; 5]);
}

#[test]
fn a_clip_s_new_name_reaches_a_graph_that_is_not_open() {
    let mut editor = Editor::on_sample("locomotion");
    samples::find("jump").unwrap().write(editor.folder.path()).unwrap();
    editor.click("Clip idle");
    editor.rename("stand");
    assert!(editor.text().contains("Clip(\"stand\")"));
    assert!(!editor.read("jump.graph.ron").contains("stand"), "the Enter that ends the name answers nothing");
    editor.click("Rename and save");
    let other = Project::open(&editor.path("jump.graph.ron")).unwrap();
    assert!(other.document().to_text().contains("Clip(\"stand\")") && !other.build().has_errors());
}

#[test]
fn an_id_that_only_a_subgraph_has_is_renamed_and_taken_back_from_the_outer_graph() {
    let mut editor = Editor::on_sample("burden");
    super::subgraphs::look_inside(&mut editor);
    editor.click("Edit gait.graph.ron");
    editor.click("State Idle");
    editor.click("Add to tags");
    editor.enter("yawn");
    editor.save();
    editor.click("Back to burden");

    editor.choose("Edit", "Rename an ID everywhere…");
    editor.choose("ID to rename", "yawn");
    editor.enter("sigh");
    editor.click("Rename and save");
    assert!(editor.read("gait.graph.ron").contains("sigh"));
    editor.undo();
    editor.click("Rename and save");
    assert!(editor.read("gait.graph.ron").contains("yawn"));
}

#[test]
fn a_parameter_that_is_set_to_an_id_follows_its_new_name() {
    let mut editor = Editor::on_sample("combat");
    editor.choose("Value of attack", "D");
    editor.choose("Edit", "Rename an ID everywhere…");
    editor.choose("ID to rename", "D");
    editor.enter("Thrust");
    editor.frames(3);
    let thrust = limber_runtime::Value::Id(limber_runtime::Id::new("Thrust"));
    assert_eq!(editor.instance().value("attack"), Some(thrust));
}

/// `burden`, then its subgraph `gait`, which plays in it.
fn in_subgraph_s_tab() -> Editor {
    let mut editor = Editor::on_sample("burden");
    super::subgraphs::look_inside(&mut editor);
    editor.click("Edit gait.graph.ron");
    editor
}

#[test]
fn the_tabs_come_back_in_their_order_but_for_a_file_that_is_gone() {
    let mut editor = in_subgraph_s_tab();
    for name in ["jump", "combat"] {
        samples::find(name).unwrap().write(editor.folder.path()).unwrap();
        editor.open_file(&format!("{name}.graph.ron"));
    }
    editor.click("Graph gait");
    fs::remove_file(editor.path("jump.graph.ron")).unwrap();

    let mut editor = editor.start_on_last_tabs("combat.graph.ron");
    editor.frames(3);
    assert_eq!(editor.graph_tabs(), ["burden", "gait", "combat"]);
    assert!(editor.app().project().name() == "gait" && editor.shows("Back to burden"));
    editor.label_with("jump.graph.ron");
}

#[test]
fn a_tab_comes_back_on_the_dataset_that_it_previewed() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Datasets tab");
    editor.click("Dataset heavy");
    let mut editor = editor.start_on_last_tabs("locomotion.graph.ron");
    editor.frames(3);
    assert!(editor.instance().graph().clips().any(|(clip, _)| clip == "walk_heavy"));
}

#[test]
fn a_restored_subgraph_plays_in_its_outer_graph_again() {
    let mut editor = in_subgraph_s_tab();
    editor.click("State Move");
    editor.rename("Go");
    editor.harness.input_mut().time = Some(editor.harness.ctx.time() + 3.0);
    editor.frames(1);

    let file = editor.path("gait.graph.ron");
    drop(editor.harness);
    let mut editor = Editor::start(editor.folder, &file);
    editor.click("Restore");
    editor.fill("Value of speed", "1.4");
    editor.play(1.0);
    assert_eq!(editor.graph_tabs(), ["burden", "gait"]);
    assert_eq!(editor.states(), ["Free", "Free/Go"]);
}

#[test]
fn escape_cancels_a_renaming_and_also_the_undoing_of_one() {
    let mut editor = Editor::on_sample("combat");
    fs::copy(editor.path("combat.graph.ron"), editor.path("second.graph.ron")).unwrap();
    let before = editor.text();
    let rename = |editor: &mut Editor| {
        editor.choose("Edit", "Rename an ID everywhere…");
        editor.choose("ID to rename", "D");
        editor.enter("Thrust");
    };
    rename(&mut editor);
    assert!(editor.shows("Only here") && !editor.shows("Renamed D to Thrust"));
    editor.press(Key::Escape);
    assert!(editor.text() == before && !editor.is_modified() && !editor.shows("Only here"));

    rename(&mut editor);
    editor.click("Only here");
    assert!(editor.shows("Renamed D to Thrust") && !editor.read("second.graph.ron").contains("Thrust"));

    editor.undo();
    editor.redo();
    editor.click("Rename and save");
    editor.undo();
    editor.click("Cancel");
    assert!(editor.text().contains("Thrust") && !editor.is_modified() && !editor.shows("Only here"));
}

#[test]
fn a_dataset_s_new_name_reaches_its_subgraph_s_namesake_and_the_tests() {
    let mut editor = Editor::on_sample("locomotion");
    editor.right_click("State Move");
    editor.click("Extract to subgraph…");
    editor.pick_file("moving");
    let test =
        r#"(version: 1, graph: "locomotion.graph.ron", script: [Dataset("heavy"), Play(1), State("Idle")])"#;
    fs::write(editor.path("heavy.test.ron"), test).unwrap();
    editor.click("Datasets tab");
    editor.click("Dataset heavy");
    editor.rename("laden");
    editor.click("Rename and save");
    limber_testing::assert_mentions(editor.read("heavy.test.ron"), &[r#"Dataset("laden")"#]);
    assert!(editor.read("moving.graph.ron").contains(r#"Dataset(name: "laden""#));
    editor.fill("Value of speed", "1.4");
    editor.play(1.0);
    assert!(editor.sampled_clips().contains(&"walk_heavy".into()));
}

#[test]
fn a_slot_and_a_state_that_are_named_after_a_clip_follow_it_into_the_tests() {
    let mut editor = Editor::on_mannequin();
    editor.drag_clip("idle", (super::steps::GRAPH, 0.6, 0.5));
    editor.drag_clip("jog", (super::steps::GRAPH, 0.8, 0.5));
    editor.rename("Hurry");
    editor.save();
    editor.pick_file("mine");
    let test = r#"(version: 1, graph: "mine.graph.ron", script: [Play(1), State("idle")])"#;
    fs::write(editor.path("mine.test.ron"), test).unwrap();
    for (clip, name) in [("idle", "stand"), ("jog", "trot")] {
        editor.click(format!("Clip {clip}"));
        editor.rename(name);
        editor.click("Rename and save");
        assert!(editor.text().contains(&format!("Slot(name: \"{name}\")")));
    }
    assert!(editor.shows("State stand") && editor.shows("State Hurry"));
    assert!(editor.read("mine.test.ron").contains(r#"State("stand")"#));
}

#[test]
fn a_subgraph_s_tab_lists_the_outer_graph_s_problems() {
    let mut editor = Editor::on_sample("burden");
    editor.drag_clip("jog", (super::steps::GRAPH, 0.8, 0.85));
    let problem = editor.app().project().build().problems[0].clone();
    let row = format!("{}: {}", editor.document().path(&problem.key), problem.text(editor.document()));
    super::subgraphs::look_inside(&mut editor);
    editor.click("Edit gait.graph.ron");
    editor.click(editor.label_with("compiled, 1 warning"));
    assert!(editor.shows("In burden, which plays this graph"));
    editor.click(row);
    assert!(editor.app().project().name() == "burden" && editor.shows("State jog"));
}

#[test]
fn a_graph_that_was_never_saved_comes_back_in_its_place() {
    let mut editor = Editor::on_sample("locomotion");
    samples::find("jump").unwrap().write(editor.folder.path()).unwrap();
    editor.open_file("mannequin.glb");
    editor.open_file("jump.graph.ron");
    editor.click("Graph mannequin");
    let mut editor = editor.start_on_last_tabs("jump.graph.ron");
    editor.frames(3);
    assert_eq!(editor.graph_tabs(), ["locomotion", "mannequin", "jump"]);
    assert_eq!(editor.app().project().name(), "mannequin");

    // After a crash, its edits take the place of the empty graph.
    editor.drag_clip("walk", super::steps::GRAPH);
    editor.frames(1);
    drop(editor.harness);
    let model = editor.folder.path().join("mannequin.glb");
    let mut editor = Editor::start(editor.folder, &model);
    editor.click("Restore");
    editor.frames(3);
    assert_eq!(editor.graph_tabs(), ["locomotion", "mannequin", "jump"]);
    assert!(editor.shows("State walk"));
}
