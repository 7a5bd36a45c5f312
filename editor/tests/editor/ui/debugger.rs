//! The Timeline: scrubbing, reasons, pausing, edits, files, tests and a running game.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers};
use limber_debug::test::{GraphTest, Step};
use limber_runtime::{Instance, Link, Value};

use super::driver::Editor;

const CONDUIT: &str = "Conduit Idle to Move";

/// The locomotion sample, which has crept at 0.08 m/s and then walked. Returns the frame in which it set off.
fn walked() -> (Editor, usize) {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Timeline tab");
    editor.fill("Value of speed", "0.08");
    editor.play(0.5);
    editor.fill("Value of speed", "1.4");
    editor.play(1.5);
    editor.press(Key::Space);
    let frame = editor.label_with("Move from frame").rsplit(' ').next().unwrap().parse().unwrap();
    (editor, frame)
}

fn seek(editor: &mut Editor, frame: usize) {
    editor.fill("Frame number", &frame.to_string());
}

fn raise_the_threshold(editor: &mut Editor) {
    editor.click(CONDUIT);
    editor.fill("Condition 1", "speed > 2");
}

#[test]
fn scrubbing_shows_the_past_everywhere_and_live_goes_on_from_where_it_was() {
    let (mut editor, _) = walked();
    let (time, place, foot) =
        (editor.instance().time(), editor.app().shown_places()[0], editor.joint("foot_l"));
    assert!(
        ["Lane State machine", "Lane speed", "Lane step_left", "Idle from frame 0"]
            .iter()
            .all(|label| editor.shows(label)),
        "{:?}",
        editor.labels()
    );

    editor.drag(("Recorded frames", 0.3, 0.5), ("Recorded frames", 0.02, 0.5));
    assert_eq!((editor.states(), editor.sampled_clips()), (vec!["Idle".to_owned()], vec!["idle".to_owned()]));
    assert!(editor.app().shown_places()[0].translation.length() < 0.01 && place.translation.length() > 1.0);

    // The last frame, played again, is the very frame that was paused on.
    seek(&mut editor, 1_000_000);
    assert_eq!(
        (editor.instance().time(), editor.app().shown_places()[0], editor.joint("foot_l")),
        (time, place, foot)
    );
    editor.press(Key::Comma);
    assert!(editor.instance().time() < time);
    editor.press(Key::Period);
    assert_eq!(editor.instance().time(), time);

    seek(&mut editor, 3);
    editor.click("Go to the latest frame");
    assert!(editor.instance().time() > time && !editor.is_modified());
}

#[test]
fn a_selected_conduit_says_why_in_each_frame() {
    let (mut editor, set_off) = walked();
    editor.click("Clips tab");
    editor.click(CONDUIT);
    editor.click("Why?");
    assert!(
        editor.shows("Idle to Move did not fire")
            && editor.shows("its source, Idle, was not current; Move was")
    );
    editor.click(format!("It fired at frame {set_off}"));
    assert!(editor.shows("Idle to Move fired") && editor.shows("speed is 1.4, which is more than 0.1"));
    editor.click("Step back one frame");
    assert!(editor.shows("speed is 0.08, needs more than 0.1"));
    editor.click("Entry box");
    assert!(editor.shows("Starting in Idle was chosen"));
}

#[test]
fn it_pauses_on_entering_a_state_and_on_an_event() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Timeline tab");
    editor.click("Pause on");
    editor.click("Pause on Move");
    editor.click("Pause on step_right");
    editor.press(Key::Escape);
    editor.fill("Value of speed", "1.4");
    editor.play(1.0);
    let entered = editor.instance().running_states();
    assert!(
        entered.len() == 2
            && entered[1].blending_in
            && editor.instance().root_motion().translation().z == 0.0
    );

    editor.press(Key::Space);
    editor.play(2.0);
    let hero = editor.instance();
    assert!(hero.events().iter().any(|event| hero.name_of(event.id) == Some("step_right")));
    let paused_at = hero.time();

    // It holds for past frames too, and a state's own menu takes it off.
    editor.right_click(editor.label_with("Move from frame"));
    editor.click("Pause on entering Move");
    seek(&mut editor, 0);
    editor.press(Key::Space);
    editor.play(4.0);
    assert_eq!(editor.instance().time(), paused_at);
}

#[test]
fn an_edit_replays_the_inputs_beside_a_ghost_of_what_was_recorded() {
    let (mut editor, set_off) = walked();
    raise_the_threshold(&mut editor);
    editor.frames(5);
    editor.click(format!("Differs from frame {set_off}"));
    assert!(editor.shows("speed is 1.4, needs more than 2"));

    seek(&mut editor, set_off + 20);
    assert_eq!(editor.states(), ["Idle"]);
    let ghost = editor.app().shown_ghost().unwrap().to_vec();
    editor.click("Recorded");
    assert_eq!(
        (editor.states(), editor.app().shown_joints(), editor.app().shown_ghost()),
        (vec!["Move".to_owned()], &ghost[..], None)
    );

    editor.undo();
    assert!(!editor.shows("Edited"));
}

#[test]
fn a_recording_is_saved_and_opened_and_one_cut_short_says_so() {
    let (mut editor, set_off) = walked();
    editor.click("Save the recording…");
    editor.pick_file("walk");
    let bytes = std::fs::read(editor.path("walk.limrec")).unwrap();
    std::fs::write(editor.path("cut.limrec"), &bytes[..bytes.len() - 3]).unwrap();

    let mut editor = editor.restart_on("locomotion.graph.ron");
    editor.choose("Debug", "Open a recording…");
    editor.pick_file("cut.limrec");
    editor.label_with("cut short");
    seek(&mut editor, set_off);
    assert_eq!(editor.states(), ["Move"]);
    editor.fill("Value of speed", "3");
    editor.label_with("A recording cannot be changed");
    editor.click("Close the recording");
    assert_eq!(editor.states(), ["Idle"]);
}

#[test]
fn a_recording_whose_replay_differs_says_from_which_frame() {
    let (mut editor, set_off) = walked();
    editor.click("Save the recording…");
    editor.pick_file("walk");
    let (bytes, frame) = (std::fs::read(editor.path("walk.limrec")).unwrap(), set_off + 2);
    std::fs::write(editor.path("other.limrec"), limber_testing::recordings::with_frame_halved(&bytes, frame))
        .unwrap();

    let mut editor = editor.restart_on("locomotion.graph.ron");
    editor.choose("Debug", "Open a recording…");
    editor.pick_file("other.limrec");
    seek(&mut editor, 0);
    assert_eq!(editor.states(), ["Idle"]);
    editor.click(format!("Replay differs from frame {frame}"));
    assert_eq!(editor.states(), ["Move"]);
}

#[test]
fn a_stretch_is_saved_as_a_test_that_guards_the_graph() {
    let (mut editor, _) = walked();
    let (idle, walk) = (editor.rect("Idle from frame 0"), editor.rect(&editor.label_with("Move from frame")));
    editor.holding(Modifiers::SHIFT, |editor| editor.drag(idle.center(), walk.center()));
    editor.click("Save as test…");
    editor.pick_file("sets off");
    let path = editor.path("sets off.test.ron");
    let script = GraphTest::open(&path).unwrap().script;
    assert!(
        script.len() < 16
            && ["Idle", "Move"].iter().all(|state| script.contains(&Step::State((*state).into()))),
        "{script:?}"
    );

    let passes = || {
        std::process::Command::new(env!("CARGO_BIN_EXE_limber"))
            .arg("test")
            .arg(&path)
            .output()
            .unwrap()
            .status
            .success()
    };
    assert!(passes());
    raise_the_threshold(&mut editor);
    editor.save();
    assert!(!passes());
}

struct Game {
    link: Link,
    characters: [(&'static str, Instance); 2],
}

impl Game {
    /// Plays the game and the editor together until something holds.
    #[track_caller]
    fn until(&mut self, editor: &mut Editor, holds: impl Fn(&Editor, &Instance) -> bool) {
        let start = Instant::now();
        while !holds(editor, &self.characters[1].1) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never happened: {:?}", editor.labels());
            for ((name, instance), speed) in self.characters.iter_mut().zip([0.0, 1.4]) {
                instance.set_value("speed", Value::Float(speed)).unwrap();
                self.link.serve(name, instance, 0.05);
                instance.update(0.05).unwrap();
            }
            editor.frames(1);
        }
    }
}

#[test]
fn a_running_game_is_watched_overridden_and_given_an_edit() {
    let mut editor = Editor::on_sample("locomotion");
    let link = Link::open_at((Ipv4Addr::LOCALHOST, 0).into(), Some("sesame")).unwrap();
    let game = &mut Game {
        characters: ["sentry", "walker"].map(|name| (name, Instance::new(editor.instance().graph().clone()))),
        link,
    };
    for (token, result) in [("wrong", "token is wrong"), ("sesame", "Lane State machine")] {
        editor.choose("Debug", "Attach to a game…");
        editor.fill("Game address", &game.link.address().to_string());
        editor.choose("Debug", "Attach to a game…");
        editor.fill("Game token", token);
        game.until(&mut editor, |editor, _| editor.labels().iter().any(|label| label.contains(result)));
    }
    editor.choose("Game character", "walker");
    game.until(&mut editor, |editor, _| editor.states() == ["Move"]);

    editor.fill("Value of speed", "0");
    game.until(&mut editor, |editor, walker| walker.states() == ["Idle"] && editor.states() == ["Idle"]);
    raise_the_threshold(&mut editor);
    editor.click("Push the graph to the game");
    game.until(&mut editor, |editor, _| editor.shows("The game plays the edited graph"));
    editor.choose("Game options", "Give speed back to the game");
    game.until(&mut editor, |editor, _| editor.shows("speed is 1.4, needs more than 2"));
    assert_eq!(game.characters[1].1.states(), ["Idle"]);

    editor.press(Key::Escape);
    editor.click("Detach from the game");
    assert!(editor.shows("Attach to a game…"));
}
