//! Using another graph file: choosing it, giving it clips, looking inside, and going there to edit it.

use std::fs;

use eframe::egui::{Key, Modifiers, vec2};

use super::driver::Editor;

pub fn look_inside(editor: &mut Editor) {
    editor.double_click("State Free");
    editor.double_click("Node free");
}

#[test]
fn a_file_is_chosen_wired_up_given_clips_and_exported() {
    let mut editor = Editor::on_sample("burden").restart_on("mannequin.glb");
    editor.add(("Graph canvas", 0.6, 0.5), "Blend tree");
    editor.enter("Legs");
    editor.double_click("State Legs");
    editor.add(("Graph canvas", 0.3, 0.5), "Subgraph");
    let before = editor.text();
    editor.click("Subgraph: File");
    editor.pick_file("gait.graph.ron");
    editor.fill("Value of speed", "1.4");
    editor.play(1.0);
    assert_eq!(editor.states(), ["Legs", "Legs/Move"]);

    editor.click("Datasets tab");
    assert!(editor.shows("gait/walk: from the subgraph") && editor.sampled_clips().contains(&"walk".into()));
    editor.choose("Clip for gait/walk", "walk_heavy");
    assert!(editor.shows("gait/walk: overridden") && editor.sampled_clips().contains(&"walk_heavy".into()));
    editor.press_with(Modifiers::COMMAND, Key::E);
    editor.pick_file("legs.limber");
    let export = limber_runtime::Graph::open(editor.path("legs.limber")).unwrap();
    assert!(export.parameters().iter().map(|it| &it.name).eq(["speed"]));

    (0..2).for_each(|_| editor.undo());
    assert_eq!(editor.text(), before);
}

#[test]
fn a_pin_without_a_wire_takes_a_typed_value() {
    let mut editor = Editor::on_sample("burden");
    editor.double_click("State Free");
    editor.right_click("free: speed pin");
    editor.fill("free: speed", "3");
    editor.play(1.0);
    assert_eq!(editor.states(), ["Free", "Free/Move"]);
    assert!(editor.text().contains(r#"inputs: {"speed": Float(3.0)}"#));
}

#[test]
fn the_inside_is_shown_but_cannot_be_changed() {
    let mut editor = Editor::on_sample("burden");
    let before = editor.text();
    look_inside(&mut editor);
    let (state, nearby) = (editor.rect("State Idle"), vec2(40.0, 60.0));
    editor.drag(state.center(), state.center() + nearby);
    editor.label_with("That belongs to gait.graph.ron");
    editor.click("State Idle");
    editor.press(Key::Delete);
    assert_eq!((editor.text(), editor.shows("State Idle")), (before, true));
    editor.click("Go to burden");
    assert!(editor.shows("State Laden"));
}

#[test]
fn its_file_is_edited_in_a_tab_while_the_outer_graph_plays_it() {
    let mut editor = Editor::on_sample("burden");
    let stored = fs::read(editor.path("gait.graph.ron")).unwrap();
    editor.click("State Laden");
    editor.rename("Heavy");
    look_inside(&mut editor);
    editor.click("Edit gait.graph.ron");
    assert!(editor.app().project().name() == "gait" && editor.shows("Those of burden"));
    editor.click("State Move");
    editor.fill("Name", "Go");
    editor.fill("Value of speed", "1.4");
    editor.play(1.0);
    editor.click("Back to burden");
    assert_eq!((editor.app().project().name(), editor.shows("State Go")), ("burden".to_owned(), true));
    assert_eq!(editor.states(), ["Free", "Free/Go"]);
    assert_eq!(fs::read(editor.path("gait.graph.ron")).unwrap(), stored);

    editor.choose("Close gait", "Don't save");
    assert_eq!(editor.states(), ["Free", "Free/Move"]);
    editor.undo();
    assert!(editor.shows("State Laden") && !editor.is_modified());
}

#[test]
fn the_outer_graph_keeps_its_selection_and_is_what_a_subgraph_s_tab_exports() {
    let mut editor = Editor::on_sample("burden");
    look_inside(&mut editor);
    editor.click("State Idle");
    let subject = |editor: &Editor| {
        editor.labels().into_iter().filter(|it| it == "Idle" || it == "Move").collect::<Vec<_>>()
    };
    let before = subject(&editor);
    editor.click("Edit gait.graph.ron");
    editor.click("State Move");
    assert_ne!(subject(&editor), before);
    editor.click("Export dataset");
    assert_eq!((editor.app().project().name(), subject(&editor)), ("burden".to_owned(), before));
}

#[test]
fn a_dataset_that_is_chosen_in_a_subgraph_s_tab_plays_in_the_outer_graph() {
    let mut editor = Editor::on_sample("locomotion");
    editor.right_click("State Move");
    editor.click("Extract to subgraph…");
    editor.pick_file("moving");
    editor.click("Node moving");
    editor.click("Edit moving.graph.ron");
    editor.fill("Value of speed", "1.4");
    editor.click("Datasets tab");
    editor.click("Dataset heavy");
    editor.click("Back to locomotion");
    editor.play(1.0);
    assert!(editor.sampled_clips().contains(&"walk_heavy".into()), "{:?}", editor.sampled_clips());
}

#[test]
fn a_parameter_that_is_added_in_a_subgraph_s_tab_is_wired_in_the_outer_graph() {
    let mut editor = Editor::on_sample("burden");
    look_inside(&mut editor);
    editor.click("Edit gait.graph.ron");
    editor.add_parameter("Bool", "laden");
    editor.add_parameter("Float", "lean");
    editor.click("Back to burden");
    let document = editor.document();
    let names: Vec<_> =
        document.own_children(&limber_document::Scope::Parameters).map(|it| document.title(it.0)).collect();
    assert_eq!(names, ["speed", "laden", "lean"]);
    let free: Vec<_> = document.own_subgraphs().filter(|it| document.has_free_pins(it.0)).collect();
    assert_eq!(free.len(), 1, "only the other use of the file");
}

#[test]
fn a_state_is_extracted_and_plays_on() {
    let mut editor = Editor::on_sample("locomotion");
    let before = editor.text();
    editor.right_click("State Move");
    editor.click("Extract to subgraph…");
    editor.pick_file("moving");
    assert!(editor.shows("Node moving") && editor.text().contains("Subgraph(file: \"moving.graph.ron\""));
    editor.fill("Value of speed", "1.4");
    editor.play(1.0);
    assert!(editor.sampled_clips().contains(&"walk".into()));
    editor.undo();
    assert_eq!(editor.text(), before);
}

#[test]
fn a_file_that_changes_on_disk_is_reloaded() {
    let mut editor = Editor::on_sample("burden");
    look_inside(&mut editor);
    let text = fs::read_to_string(editor.path("gait.graph.ron")).unwrap();
    fs::write(editor.path("gait.graph.ron"), text.replace("\"Idle\"", "\"Standing\"")).unwrap();
    editor.wait_until(|editor| editor.shows("State Standing"));
    assert!(!editor.is_modified());
}

#[test]
fn a_plot_in_a_subgraph_s_tab_steers_the_outer_graph() {
    let mut editor = Editor::on_mannequin();
    editor.choose_clips(&["walk", "walk_left", "walk_right"]);
    editor.run_from_palette("build strafe");
    editor.click("Build it");
    editor.right_click("State Strafe");
    editor.click("Extract to subgraph…");
    editor.pick_file("legs");
    editor.click("Edit legs.graph.ron");
    editor.click("Node Blend space");
    let left = editor.rect("Sample walk_left").center() + vec2(0.0, 20.0);
    editor.click(left);
    assert!(editor.shows("Back to mannequin"));
    assert_eq!(editor.instance().value("direction"), Some(limber_runtime::Value::Float(90.0)));
}

#[test]
fn an_extracted_strafe_has_its_pad_when_it_plays_by_itself() {
    let mut editor = Editor::on_mannequin();
    editor.choose_clips(&["walk", "walk_left", "walk_right"]);
    editor.run_from_palette("build strafe");
    editor.click("Build it");
    editor.right_click("State Strafe");
    editor.click("Extract to subgraph…");
    editor.pick_file("legs");
    assert!(editor.restart_on("legs.graph.ron").shows("Pad for direction and speed"));
}

#[test]
fn an_extracted_additive_aim_plays_by_itself_but_is_not_exported() {
    let mut editor = Editor::on_sample("locomotion");
    editor.choose_clips(&["aim_centre", "aim_left", "aim_up"]);
    editor.run_from_palette("build aim");
    editor.click("Build it");
    editor.right_click(("Node Blend space", 0.5, 0.05));
    editor.click("Extract to subgraph…");
    editor.pick_file("aim");
    editor.save();
    let mut editor = editor.restart_on("aim.graph.ron");
    editor.label_with("1 warning");
    editor.play(0.1);
    let ahead = editor.joint("hand_r");
    editor.fill("Value of aim_yaw", "60");
    editor.play(0.1);
    assert!(editor.joint("hand_r").distance(ahead) > 0.1 && editor.joint("head").y > 1.0);
    editor.choose("File", "Export…");
    editor.label_with("Export the graph that plays this one");

    let limber = |words: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_limber"));
        command
            .current_dir(editor.folder.path())
            .env("XDG_CACHE_HOME", editor.path("cache"))
            .args(words)
            .output()
            .unwrap()
    };
    let check = limber(&["check", "aim.graph.ron"]);
    assert!(
        check.status.success() && String::from_utf8_lossy(&check.stderr).contains("0 errors, 1 warning"),
        "{check:?}"
    );
    assert_eq!(limber(&["export", "aim.graph.ron", "-o", "aim.limber"]).status.code(), Some(1));
}

#[test]
fn a_subgraph_s_tab_shows_the_outer_parameter_that_drives_it() {
    let editor = Editor::on_sample("burden");
    let others: String = (0..12).map(|n| format!(r#""p{n}": Float(name: "p{n}"),"#)).collect();
    let text = fs::read_to_string(editor.path("burden.graph.ron")).unwrap();
    fs::write(
        editor.path("burden.graph.ron"),
        text.replace("parameters: {", &format!("parameters: {{{others}")),
    )
    .unwrap();
    let mut editor = editor.restart_on("burden.graph.ron");
    look_inside(&mut editor);
    editor.click("Edit gait.graph.ron");
    editor.frames(3);
    assert!(editor.rect("Slider for speed").bottom() <= editor.rect("Add parameter").top());
    assert!(editor.rect("Those of burden").top() >= editor.rect("Parameters tab").bottom());
}

#[test]
fn a_subgraph_s_tab_plays_the_outer_graph_and_not_the_clip_that_was_watched_there() {
    let mut editor = Editor::on_sample("burden");
    look_inside(&mut editor);
    editor.click("Edit gait.graph.ron");
    editor.click("Back to burden");
    editor.choose_clips(&["walk"]);
    editor.leave();
    assert!(editor.shows("Back to the graph"));
    editor.press_with(Modifiers::COMMAND, Key::PageDown);
    editor.frames(3);
    assert!(editor.shows("Those of burden") && !editor.shows("Back to the graph"));
}
