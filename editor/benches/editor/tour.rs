//! Everyday actions on any graph whose result is a machine.

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers, vec2};

use crate::window::Window;

const TABS: [&str; 11] = [
    "Datasets",
    "Masks",
    "Ragdolls",
    "Timeline",
    "Tasks",
    "Problems",
    "Scene",
    "Body",
    "Changes",
    "Outline",
    "Inspector",
];

/// Prints how long it takes until the preview has caught up, and the longest pass until then.
fn time(window: &mut Window, what: &str, act: impl FnOnce(&mut Window)) {
    let start = Instant::now();
    window.longest = Duration::ZERO;
    act(window);
    window.rest(1);
    window.catch_up();
    println!("| {what} | {:.0?} | {:.0?} |", start.elapsed(), window.longest);
}

fn click(window: &mut Window, what: &str, label: &str) {
    if let Some(pos) = window.aim(label) {
        time(window, what, |window| window.click_at(pos, 1));
    }
}

fn press(window: &mut Window, what: &str, modifiers: Modifiers, key: Key) {
    time(window, what, |window| _ = window.press(modifiers, key));
}

fn undo(window: &mut Window) {
    press(window, "Undo", Modifiers::COMMAND, Key::Z);
}

pub fn run(path: &Path) {
    println!("\n| {} | Until the preview | Longest pass |\n|---|---|---|", path.display());
    let start = Instant::now();
    let window = &mut Window::open(path, [1920.0, 1080.0]);
    window.catch_up();
    println!("| Open | {:.0?} | {:.0?} |", start.elapsed(), window.longest);
    time(window, "Ten frames", |window| window.rest(9));
    TABS.iter().for_each(|tab| click(window, &format!("The {tab} tab"), &format!("{tab} tab")));

    click(window, "The Clips tab", "Clips tab");
    let clip = &window.app.project().assets().expect("the model loads").model().clips[0].name;
    let row = format!("Clip {clip}");
    click(window, "Click a clip", &row);
    window.rest(2);
    click(window, "Add an event", "Add event");
    window.press(Modifiers::NONE, Key::Enter);
    undo(window);
    click(window, "Search the outline", "Find by name");
    time(window, "Type in it", |window| _ = window.pass(vec![Event::Text("1".into())]));
    window.press(Modifiers::NONE, Key::Backspace);
    window.press(Modifiers::NONE, Key::Enter);

    click(window, "Select Global", "Global transitions box");
    click(window, "Select a state", "State ");
    if let Some(from) = window.aim("State ") {
        time(window, "Drag it", |window| window.drag(from, from + vec2(40.0, 30.0)));
        undo(window);
    }
    window.click("Graph canvas", 0);
    for (what, key) in [("Duplicate it", Key::D), ("Tidy", Key::L)] {
        press(window, what, Modifiers::COMMAND, key);
        undo(window);
    }
    press(window, "Delete it", Modifiers::NONE, Key::Delete);
    undo(window);
    press(window, "Select all", Modifiers::COMMAND, Key::A);
    press(window, "Frame all", Modifiers::NONE, Key::F);
    time(window, "Ten frames", |window| window.rest(9));
    for (what, modifiers, key) in [
        ("Tidy all", Modifiers::COMMAND, Key::L),
        ("Duplicate all", Modifiers::COMMAND, Key::D),
        ("Fold all", Modifiers::COMMAND, Key::G),
        ("Delete all", Modifiers::NONE, Key::Delete),
    ] {
        window.press(Modifiers::COMMAND, Key::A);
        press(window, what, modifiers, key);
        undo(window);
    }
    press(window, "Restart the preview", Modifiers::COMMAND, Key::R);
}
