//! Things that an animator does again and again, each made of a few clicks.

use eframe::egui::{Key, Modifiers};

use super::driver::{Editor, Place};

/// The primary and the secondary view.
pub const GRAPH: &str = "Graph canvas";
pub const LOGIC: &str = "Logic canvas";

impl Editor {
    /// Opens a menu or a drop-down list, and clicks an entry.
    #[track_caller]
    pub fn choose(&mut self, menu: impl Place, entry: &str) {
        self.click(menu);
        self.click(entry);
    }

    pub fn undo(&mut self) {
        self.press_with(Modifiers::COMMAND, Key::Z);
    }

    pub fn redo(&mut self) {
        self.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    }

    pub fn save(&mut self) {
        self.press_with(Modifiers::COMMAND, Key::S);
    }

    /// Answers the file dialog with a file in the window's folder.
    #[track_caller]
    pub fn pick_file(&mut self, name: &str) {
        let path = self.path(name);
        self.fill("File name", path.to_str().unwrap());
    }

    #[track_caller]
    pub fn open_file(&mut self, name: &str) {
        self.press_with(Modifiers::COMMAND, Key::O);
        self.pick_file(name);
    }

    pub fn is_modified(&self) -> bool {
        self.app().project().history().is_modified()
    }

    /// The paths of the active states.
    #[track_caller]
    pub fn states(&self) -> Vec<String> {
        self.instance().states()
    }

    /// Renames what is selected.
    pub fn rename(&mut self, name: &str) {
        self.press(Key::F2);
        self.enter(name);
    }

    #[track_caller]
    pub fn add_parameter(&mut self, kind: &str, name: &str) {
        self.choose("Add parameter", kind);
        self.enter(name);
    }

    /// Adds the palette's best match for `search`.
    #[track_caller]
    pub fn add(&mut self, at: impl Place, search: &str) {
        self.right_click(at);
        self.enter(search);
    }

    /// Drags from the rim of a state or a box to a state.
    #[track_caller]
    pub fn join(&mut self, from: &str, to: &str) {
        self.drag((from, 0.5, 0.0), to);
    }

    /// Wires a node's output to the pin with this label, less its last word.
    #[track_caller]
    pub fn wire(&mut self, node: &str, pin: &str) {
        self.drag(format!("{node}: output pin"), format!("{pin} pin"));
    }
}
