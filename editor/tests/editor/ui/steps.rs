//! Things that an animator does again and again, each made of a few clicks.

use std::path::Path;

use eframe::egui::{Key, Modifiers};
use limber_runtime::parts::TaskKind;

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
        self.app().project().is_modified()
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

    /// A submenu's label ends in an arrow.
    #[track_caller]
    pub fn choose_in_submenu(&mut self, submenu: &str, entry: &str) {
        self.choose(self.label_with(submenu), entry);
    }

    /// Drags a clip out of the Clips panel.
    #[track_caller]
    pub fn drag_clip(&mut self, clip: &str, to: impl Place) {
        self.drag(format!("Clip {clip}"), to);
    }

    /// Chooses several clips with Ctrl held, and drags them out together.
    #[track_caller]
    pub fn drag_clips(&mut self, clips: &[&str], to: impl Place) {
        self.click(format!("Clip {}", clips[0]));
        for clip in &clips[1..] {
            self.holding(Modifiers::COMMAND, |editor| editor.click(format!("Clip {clip}")));
        }
        self.drag_clip(clips[0], to);
    }

    /// The state at a path of names, such as `Combat/A`.
    #[track_caller]
    pub fn key(&self, path: &str) -> limber_document::Key {
        self.document().find_path(path).unwrap()
    }

    /// The clips that this frame's pose is made of.
    #[track_caller]
    pub fn sampled_clips(&self) -> Vec<String> {
        let clip = |kind| if let TaskKind::Sample { clip, .. } = kind { Some(clip) } else { None };
        self.instance().tasks().into_iter().filter_map(|task| clip(task.kind)).collect()
    }

    /// Copies real models into the window's folder.
    pub fn copy_from_corpus(&self, files: &[&str]) {
        let corpus = std::env::var_os("LIMBER_CORPUS").expect("set LIMBER_CORPUS");
        for file in files {
            std::fs::copy(Path::new(&corpus).join("rigs").join(file), self.path(file)).unwrap();
        }
    }
}
