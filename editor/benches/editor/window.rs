//! The editor's window, driven by keys and clicks without a display.

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::App as _;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Rect, accesskit};
use limber::{App, Surroundings};

pub const FRAME: f32 = 1.0 / 60.0;

pub struct Window {
    context: egui::Context,
    pub app: App,
    size: egui::Vec2,
    last_pass: Instant,
    /// The longest pass since this was last reset.
    pub longest: Duration,
    _folder: tempfile::TempDir,
}

impl Window {
    pub fn open(path: &Path, size: [f32; 2]) -> Self {
        let context = egui::Context::default();
        let folder = tempfile::tempdir().unwrap();
        let recovery = Some(folder.path().join("recovery"));
        let surroundings = Surroundings {
            samples: folder.path().join("samples"),
            recovery,
            tabs: None,
            native_dialogs: false,
        };
        let creation = eframe::CreationContext::_new_kittest(context.clone());
        let app = App::new(&creation, limber::open(path).unwrap(), surroundings);
        let mut window = Self {
            context,
            app,
            size: size.into(),
            last_pass: Instant::now(),
            longest: Duration::ZERO,
            _folder: folder,
        };
        window.pass(Vec::new());
        window
    }

    /// Plays frames until the preview has the graph as it stands. Returns the longest pass.
    pub fn catch_up(&mut self) -> Duration {
        let mut longest = Duration::ZERO;
        while !self.app.is_up_to_date() {
            std::thread::sleep(Duration::from_secs_f32(FRAME / 2.0));
            longest = longest.max(self.pass(Vec::new()).1);
        }
        longest
    }

    /// One pass of egui, without tessellation or drawing.
    pub fn pass(&mut self, events: Vec<Event>) -> (egui::FullOutput, Duration) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let time = Some(self.context.time() + self.last_pass.elapsed().as_secs_f64().max(FRAME.into()));
        self.last_pass = Instant::now();
        let input = egui::RawInput { screen_rect, time, events, predicted_dt: FRAME, ..Default::default() };
        let start = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui, &mut eframe::Frame::_new_kittest()));
        output.textures_delta.clear();
        self.longest = self.longest.max(start.elapsed());
        (output, start.elapsed())
    }

    pub fn rest(&mut self, passes: usize) {
        (0..passes).for_each(|_| drop(self.pass(Vec::new())));
    }

    /// What is in sight and has a label for screen readers that starts like this.
    pub fn find(&mut self, start: &str) -> Vec<Rect> {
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

    pub fn click(&mut self, label: &str, times: usize) {
        let pos = self.aim(label).unwrap_or_else(|| panic!("nothing is called {label}"));
        self.click_at(pos, times);
    }

    /// Finds something, and waits long enough for a click on it not to count with the one before.
    pub fn aim(&mut self, label: &str) -> Option<Pos2> {
        let pos = self.find(label).first()?.center();
        self.last_pass -= Duration::from_secs(1);
        self.rest(1);
        Some(pos)
    }

    pub fn click_at(&mut self, pos: Pos2, times: usize) {
        self.pass(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false].repeat(times) {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.pass(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
        self.rest(3);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.pass(vec![Event::PointerMoved(from)]);
        self.pass(vec![button(from, true)]);
        for share in [0.3, 0.6, 1.0] {
            self.pass(vec![Event::PointerMoved(from.lerp(to, share))]);
        }
        self.pass(vec![button(to, false)]);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> Duration {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.pass(vec![event(true), event(false)]).1
    }

    /// Opens the canvas of a state through the outline's search, frames all of it, and selects a blend.
    pub fn enter(&mut self, state: &str) {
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
    pub fn edit(&mut self, modifiers: Modifiers, key: Key) -> [Duration; 2] {
        let (before, start) = (self.app.instance().unwrap().graph().clone(), Instant::now());
        let longest = self.press(modifiers, key).max(self.catch_up());
        let times = [start.elapsed(), longest];
        assert!(!std::sync::Arc::ptr_eq(&before, self.app.instance().unwrap().graph()), "nothing changed");
        times
    }
}
