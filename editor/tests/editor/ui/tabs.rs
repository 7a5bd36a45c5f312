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
    (0..2).for_each(|_| editor.click("Restore"));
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
