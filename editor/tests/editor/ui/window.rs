//! The window as a whole: dropped files, the welcome, commands, the look, and sleeping.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{DroppedFile, Key, Modifiers, ViewportId};
use limber_runtime::Value;

use super::driver::Editor;

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Editor {
    fn drop_on_window(&mut self, name: &str) {
        let file = Arc::new(Dropped(self.path(name)));
        self.harness.input_mut().dropped_files.push(file);
        self.frames(3);
    }

    /// Runs the command palette's first match.
    pub fn run_from_palette(&mut self, search: &str) {
        self.press_with(Modifiers::COMMAND, Key::P);
        self.enter(search);
    }

    /// How long the window would wait for its next frame, without input.
    pub fn sleeps_for(&self) -> Duration {
        self.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay
    }
}

#[test]
fn a_dropped_model_or_graph_opens_in_a_tab_of_its_own() {
    let mut editor = Editor::on_sample("locomotion");
    editor.drop_on_window("mannequin.glb");
    assert_eq!(editor.app().project().name(), "mannequin");
    editor.add_parameter("Float", "lean");
    editor.drop_on_window("locomotion.graph.ron");
    assert!(editor.shows("State Move") && !editor.shows("Parameter lean") && editor.shows("Graph mannequin"));

    editor.drop_on_window("mannequin.clips.ron");
    assert!(editor.shows("The file was not opened") && editor.shows("State Move"));
}

#[test]
fn vrm_files_open_by_a_drop_from_the_dialog_and_from_a_folder_in_any_letter_case() {
    let mut editor = Editor::on_sample("locomotion");
    std::fs::create_dir(editor.path("moves")).unwrap();
    for name in ["dropped.vrm", "CHOSEN.VRM", "moves/dance.VRMA"] {
        std::fs::copy(editor.path("mannequin.glb"), editor.path(name)).unwrap();
    }
    editor.drop_on_window("dropped.vrm");
    assert_eq!(editor.app().project().name(), "dropped");
    editor.open_file("CHOSEN.VRM");
    assert_eq!(editor.app().project().name(), "CHOSEN");
    editor.choose("Add clips", "Add clips from a folder…");
    editor.pick_file("moves");
    let files = editor.app().project().assets().unwrap().files();
    assert!(!files["moves/dance.VRMA"].clips.is_empty());
}

#[test]
fn a_first_run_shows_hero_walking_and_the_ways_to_begin() {
    let mut editor = Editor::on_sample("hero");
    assert!(!editor.shows("Welcome to Limber."));
    editor.harness.state_mut().welcome(true);
    editor.play(0.5);
    assert!(editor.states().iter().any(|state| state.ends_with("Ground/Move")));
    assert!(editor.shows("State Ground") && !editor.is_modified());
    assert!(editor.shows("New from model…") && editor.shows("Recent"));
    editor.choose("Samples", "combat");
    assert!(editor.shows("State A") && !editor.shows("Welcome to Limber."));
}

#[test]
fn a_later_welcome_leaves_the_parameters_alone_and_closes() {
    let mut editor = Editor::on_sample("hero");
    editor.harness.state_mut().welcome(false);
    editor.frames(2);
    assert_eq!(editor.instance().value("speed"), Some(Value::Float(0.0)));
    editor.click("Close the welcome");
    assert!(!editor.shows("Welcome to Limber."));
}

#[test]
fn the_command_palette_runs_what_is_typed_steered_to_or_clicked() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("State Move");
    editor.run_from_palette("dupl");
    assert!(editor.shows("State Move 2") && !editor.shows("Type a command"));
    editor.run_from_palette("rename");
    editor.enter("Copy");
    assert!(editor.shows("State Copy"));

    editor.press_with(Modifiers::COMMAND, Key::P);
    editor.type_text("rename");
    editor.press(Key::ArrowDown);
    editor.press(Key::Enter);
    assert!(editor.shows("ID to rename"));
    editor.click("Cancel");

    editor.run_from_palette("no such command");
    assert!(editor.shows("No command has that name."));
    editor.press(Key::Escape);
    editor.run_from_palette("undo");
    editor.press_with(Modifiers::COMMAND, Key::P);
    editor.click("Undo");
    assert!(!editor.is_modified());
}

#[test]
fn the_look_turns_light_and_the_interface_scales() {
    let mut editor = Editor::on_sample("locomotion");
    let brightness = |editor: &Editor| editor.harness.ctx.global_style().visuals.panel_fill.intensity();
    assert!(brightness(&editor) < 0.25);
    editor.choose("View", "Switch between dark and light");
    assert!(brightness(&editor) > 0.75);
    editor.run_from_palette("dark light");
    assert!(brightness(&editor) < 0.25);

    for (key, scale) in [(Key::Equals, 1.1), (Key::Equals, 1.2), (Key::Num0, 1.0), (Key::Minus, 0.9)] {
        editor.press_with(Modifiers::COMMAND, key);
        assert!((editor.harness.ctx.zoom_factor() - scale).abs() < 1e-4, "{key:?}");
    }
}

#[test]
fn an_idle_paused_editor_asks_for_no_repaint() {
    let mut editor = Editor::on_sample("layers");
    assert_eq!(editor.sleeps_for(), Duration::ZERO);
    editor.click("Play or pause");
    editor.double_click("Node Locomotion");
    for place in ["Conduit Idle to Move", "Loop this transition", "Datasets tab", "Masks tab", "Tasks tab"] {
        editor.click(place);
        editor.harness.input_mut().time = Some(editor.harness.ctx.time() + 5.0);
        editor.play(0.5);
        // The watcher's thread reports each file once after opening, in whichever frame that falls.
        if editor.sleeps_for() != Duration::MAX {
            editor.frames(5);
        }
        let (sleep, causes) = (editor.sleeps_for(), editor.harness.ctx.repaint_causes());
        assert_eq!(sleep, Duration::MAX, "after a click on {place}: {causes:?}");
    }
}

#[test]
fn chinese_names_survive_saving_export_and_run() {
    let mut editor = Editor::on_sample("locomotion");
    for (thing, name) in [("State Idle", "待机"), ("State Move", "移动"), ("Parameter speed", "速度")] {
        editor.click(thing);
        editor.rename(name);
    }
    editor.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    editor.pick_file("英雄");
    let mut editor = editor.restart_on("英雄.graph.ron");
    assert!(editor.shows("Conduit 待机 to 移动") && editor.shows("Parameter 速度"));
    editor.click("Export dataset");
    editor.pick_file("英雄");

    for file in ["英雄.graph.ron", "英雄.limber"] {
        let mut run = Command::new(env!("CARGO_BIN_EXE_limber"));
        let output = run.arg("run").arg(editor.path(file)).args(["--set", "速度=2@10"]).output().unwrap();
        let lines = String::from_utf8(output.stdout).unwrap();
        let lines: Vec<serde_json::Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!([&lines[0]["states"][0], &lines[59]["states"][0]], ["待机", "移动"], "{file}");
    }
}

#[test]
fn a_click_beside_a_dialog_that_holds_work_leaves_it_open_and_escape_closes_it() {
    let mut editor = Editor::on_mannequin();
    editor.choose_clips(&["walk", "walk_left", "walk_right"]);
    editor.run_from_palette("build strafe");
    editor.click(eframe::egui::pos2(20.0, 300.0));
    assert!(editor.shows("Build it"));
    editor.press(Key::Escape);
    assert!(!editor.shows("Build it"));
}

#[test]
fn a_new_window_is_maximised_only_if_it_is_as_high_as_its_screen() {
    use eframe::App;
    use eframe::egui::{Context, Pos2, RawInput, Rect, ViewportCommand, vec2};

    for (screen, is_maximised) in [(vec2(1600.0, 900.0), true), (vec2(1920.0, 1080.0), false)] {
        let mut editor = Editor::on_mannequin();
        let mut input = RawInput::default();
        let window = input.viewports.entry(ViewportId::ROOT).or_default();
        window.inner_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1600.0, 900.0)));
        window.monitor_size = Some(screen);
        let logic = |window: &_| editor.harness.state_mut().logic(window, &mut eframe::Frame::_new_kittest());
        let output = Context::default().run_logic(&input, logic);
        let mut commands = output.viewport_commands.values().flatten();
        assert_eq!(commands.any(|it| *it == ViewportCommand::Maximized(true)), is_maximised);
    }
}
