//! The editor, attached to the example games of other hosts.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::driver::Editor;

/// It plays `hero`, and ends with the test.
struct Game(Child);

impl Drop for Game {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[track_caller]
fn wait_for(editor: &mut Editor, words: &str) {
    let start = Instant::now();
    while !editor.labels().iter().any(|label| label.contains(words)) {
        assert!(start.elapsed() < Duration::from_secs(60), "no {words:?} in {:?}", editor.labels());
        editor.frames(1);
    }
}

/// The first character of the game goes at `speed`, which is too slow to set off.
fn ask_why_and_push_an_edit(command: &mut Command, speed: &str) {
    let mut game = Game(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(game.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let said = lines.find(|line| line.contains("editor")).expect("the game says where it listens");
    let port = said.rsplit([' ', ':']).next().unwrap();

    let mut editor = Editor::on_sample("hero");
    editor.choose("Debug", "Attach to a game…");
    editor.fill("Game address", &format!("127.0.0.1:{port}"));
    wait_for(&mut editor, "Lane Body");
    for node in ["Node Body", "State Ground"] {
        editor.double_click(node);
    }
    editor.click("Conduit Idle to Move");
    editor.click("Why?");
    wait_for(&mut editor, "Idle to Move did not fire");
    wait_for(&mut editor, &format!("speed is {speed}, needs more than 0.1"));

    editor.fill("Condition 1", "speed < 1");
    editor.click("Push the graph to the game");
    wait_for(&mut editor, "The game plays the edited graph");
}

#[test]
fn the_c_example_says_why_its_guard_does_not_set_off() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), tempfile::tempdir().unwrap());
    let [game, export] = ["patrol", "hero.limber"].map(|name| folder.path().join(name));
    let mut limber = Command::new(env!("CARGO_BIN_EXE_limber"));
    limber.arg("export").arg(root.join("samples/hero/hero.graph.ron")).arg("-o").arg(&export);
    let mut compiler = Command::new(std::env::var_os("CC").unwrap_or("cc".into()));
    compiler.current_dir(root.join("runtime/capi")).args([
        "-std=c99",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-Iinclude",
    ]);
    let library = std::env::current_exe().unwrap().with_file_name("liblimber_capi.so");
    compiler.arg("examples/patrol.c").arg(library).arg("-o").arg(&game);
    assert!(limber.status().unwrap().success() && compiler.status().unwrap().success());
    ask_why_and_push_an_edit(Command::new(game).arg(export).arg("127.0.0.1:0"), "0.05");
}

#[test]
#[ignore = "needs Godot: `runtime/godot/check` sets LIMBER_GODOT_EXAMPLE"]
fn in_godot_the_example_says_why_its_player_does_not_set_off() {
    let example = std::env::var_os("LIMBER_GODOT_EXAMPLE").expect("set LIMBER_GODOT_EXAMPLE");
    let mut godot = Command::new(std::env::var_os("GODOT").unwrap_or("godot".into()));
    ask_why_and_push_an_edit(godot.args(["--headless", "--path"]).arg(example), "0");
}
