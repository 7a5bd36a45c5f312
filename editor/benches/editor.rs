//! How quickly the editor answers on a graph of 60,000 nodes. The window is driven without a display.

#[path = "../document/benches/large/graphs.rs"]
#[allow(dead_code, reason = "the other benchmark uses the rest")]
mod graphs;

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::App as _;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Rect, accesskit};
use limber::{App, Surroundings};

/// The same as the editor's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const NODES: usize = 60_000;
const FRAME: f32 = 1.0 / 60.0;

struct Window {
    context: egui::Context,
    app: App,
    size: egui::Vec2,
    last_pass: Instant,
}

impl Window {
    fn open(path: &Path, size: [f32; 2]) -> Self {
        let context = egui::Context::default();
        let recovery = Some(path.with_file_name(format!("recovery-{:?}", Instant::now().elapsed())));
        let surroundings =
            Surroundings { samples: path.with_file_name("samples"), recovery, native_dialogs: false };
        let creation = eframe::CreationContext::_new_kittest(context.clone());
        let app = App::new(&creation, limber::open(path).unwrap(), surroundings);
        let mut window = Self { context, app, size: size.into(), last_pass: Instant::now() };
        window.pass(Vec::new());
        window
    }

    /// Plays frames until the preview has the graph as it stands. Returns the longest pass.
    fn catch_up(&mut self) -> Duration {
        let mut longest = Duration::ZERO;
        while !self.app.is_up_to_date() {
            std::thread::sleep(Duration::from_secs_f32(FRAME / 2.0));
            longest = longest.max(self.pass(Vec::new()).1);
        }
        assert!(self.app.instance().is_some(), "the graph has errors");
        longest
    }

    /// One pass of egui, without tessellation or drawing.
    fn pass(&mut self, events: Vec<Event>) -> (egui::FullOutput, Duration) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let time = Some(self.context.time() + self.last_pass.elapsed().as_secs_f64().max(FRAME.into()));
        self.last_pass = Instant::now();
        let input = egui::RawInput { screen_rect, time, events, predicted_dt: FRAME, ..Default::default() };
        let start = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui, &mut eframe::Frame::_new_kittest()));
        output.textures_delta.clear();
        (output, start.elapsed())
    }

    fn rest(&mut self, passes: usize) {
        (0..passes).for_each(|_| drop(self.pass(Vec::new())));
    }

    /// What is in sight and has a label for screen readers that starts like this.
    fn find(&mut self, start: &str) -> Vec<Rect> {
        self.context.enable_accesskit();
        let tree = self.pass(Vec::new()).0.platform_output.accesskit_update.unwrap();
        self.context.disable_accesskit();
        let named =
            tree.nodes.iter().filter(|(_, node)| node.label().is_some_and(|label| label.starts_with(start)));
        let area = |accesskit::Rect { x0, y0, x1, y1 }| {
            Rect::from_min_max(Pos2::new(x0 as f32, y0 as f32), Pos2::new(x1 as f32, y1 as f32))
        };
        named.filter_map(|(_, node)| node.bounds().map(area)).filter(Rect::is_positive).collect()
    }

    fn click(&mut self, label: &str, times: usize) {
        let pos = self.find(label).first().unwrap_or_else(|| panic!("nothing is called {label}")).center();
        // Long enough not to count with the click before.
        self.rest(60);
        self.pass(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false].repeat(times) {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.pass(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
        self.rest(3);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> Duration {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.pass(vec![event(true), event(false)]).1
    }

    /// Opens the canvas of a state through the outline's search, frames all of it, and selects a blend.
    fn enter(&mut self, state: &str) {
        let document = self.app.project().document();
        let (key, _) = document.items().find(|(key, _)| document.name(key) == Some(state)).unwrap();
        let row = format!("Outline {}", document.path(key));
        self.click("Find by name", 1);
        self.pass(vec![Event::Text(state.into())]);
        self.click(&row, 2);
        self.click("Find by name", 1);
        self.press(Modifiers::COMMAND, Key::A);
        self.press(Modifiers::NONE, Key::Backspace);
        self.press(Modifiers::NONE, Key::Enter);
        self.click("Graph canvas", 0);
        self.press(Modifiers::COMMAND, Key::A);
        self.press(Modifiers::NONE, Key::F);
        self.click("Node Range blend", 1);
    }

    /// Presses keys that edit the graph, and plays frames until the preview has the new one. Returns how long
    /// that took, and the longest pass in it.
    fn edit(&mut self, modifiers: Modifiers, key: Key) -> [Duration; 2] {
        let (before, start) = (self.app.instance().unwrap().graph().clone(), Instant::now());
        let longest = self.press(modifiers, key).max(self.catch_up());
        let times = [start.elapsed(), longest];
        assert!(!std::sync::Arc::ptr_eq(&before, self.app.instance().unwrap().graph()), "nothing changed");
        times
    }
}

fn row(what: &str, times: impl Iterator<Item = Duration>) {
    let mut times: Vec<Duration> = times.collect();
    times.sort();
    println!("| {what} | {:.2?} | {:.2?} |", times[times.len() / 2], times[times.len() * 9 / 10]);
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let path = graphs::write(folder.path(), NODES);
    println!("| | Median | 9 in 10 |\n|---|---|---|");
    let opening = |_| {
        let start = Instant::now();
        let mut window = Window::open(&path, [1920.0, 1080.0]);
        let first_frame = start.elapsed();
        window.catch_up();
        [first_frame, start.elapsed()]
    };
    let openings: Vec<_> = (0..5).map(opening).collect();
    row("Opening, to the first frame", openings.iter().map(|times| times[0]));
    row("To the preview", openings.iter().map(|times| times[1]));

    let [mut window, _] = [[1920.0, 1080.0], [3840.0, 2160.0]].map(|size| {
        let mut window = Window::open(&path, size);
        window.catch_up();
        window.enter("Wide");
        let what =
            format!("A pass at {} × {}, with {} nodes in view", size[0], size[1], window.find("Node ").len());
        row(&what, (0..300).map(|_| window.pass(Vec::new()).1));
        window
    });

    // The second deletion is the one that is undone and redone, so the graph stays unsaved and is autosaved.
    for node in ["Node walk", "Node run"] {
        window.click(node, 1);
        window.edit(Modifiers::NONE, Key::Delete);
    }
    let mut undo_or_redo = |round: usize| {
        // A quarter of a second passes between two edits.
        for _ in 0..15 {
            std::thread::sleep(Duration::from_secs_f32(FRAME));
            window.rest(1);
        }
        window.edit(
            if round.is_multiple_of(2) { Modifiers::COMMAND } else { Modifiers::COMMAND | Modifiers::SHIFT },
            Key::Z,
        )
    };
    let edits: Vec<[Duration; 2]> = (0..40).map(&mut undo_or_redo).collect();
    row("From an edit to the new preview", edits.iter().map(|times| times[0]));
    row("The longest pass meanwhile", edits.iter().map(|times| times[1]));
}
