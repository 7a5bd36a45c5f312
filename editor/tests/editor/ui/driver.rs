//! Drives the window without a display, finding things by the labels that screen readers say.

use std::path::{Path, PathBuf};

use eframe::egui::epaint::ClippedShape;
use eframe::egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Rect, Shape};
use egui_kittest::kittest::NodeT;
use egui_kittest::{Harness, HarnessBuilder, Node};
use glam::Vec3;
use limber::{App, Surroundings};
use limber_document::Document;
use limber_project::samples;
use limber_runtime::Instance;
use tempfile::TempDir;

/// The seconds that pass in each frame.
pub const FRAME: f32 = 1.0 / 60.0;

/// An open window, and a folder of its own for its files.
pub struct Editor {
    pub harness: Harness<'static, App>,
    pub folder: TempDir,
    clipboard: String,
}

/// Somewhere to point: the middle of the thing with a label, or a position.
pub trait Place {
    fn locate(self, editor: &mut Editor) -> Pos2;
}

impl Place for Pos2 {
    fn locate(self, _: &mut Editor) -> Pos2 {
        self
    }
}

impl Place for &str {
    #[track_caller]
    fn locate(self, editor: &mut Editor) -> Pos2 {
        editor.node(self).scroll_to_me();
        editor.frames(3);
        editor.rect(self).center()
    }
}

impl Place for String {
    #[track_caller]
    fn locate(self, editor: &mut Editor) -> Pos2 {
        self.as_str().locate(editor)
    }
}

/// A place in the thing with a label, as fractions of its width and height.
impl Place for (&str, f32, f32) {
    #[track_caller]
    fn locate(self, editor: &mut Editor) -> Pos2 {
        editor.rect(self.0).lerp_inside([self.1, self.2])
    }
}

/// Plain text has a value in place of a label.
fn label_of(node: &Node<'_>) -> Option<String> {
    let node = node.accesskit_node();
    node.label().or_else(|| node.value().filter(|_| node.role() == eframe::egui::accesskit::Role::Label))
}

impl Editor {
    /// Opens a copy of a sample.
    pub fn on_sample(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let graph = samples::find(name).unwrap().write(folder.path()).unwrap();
        Self::start(folder, &graph)
    }

    /// Opens a new, empty graph for the mannequin.
    pub fn on_mannequin() -> Self {
        Self::on_sample("locomotion").restart_on("mannequin.glb")
    }

    /// Closes the window without saving, and opens another on a file in its folder.
    pub fn restart_on(self, file: &str) -> Self {
        let file = self.path(file);
        Self::start(self.folder, &file)
    }

    /// As `restart_on`, but the new window can take pictures, for which it needs a graphics driver.
    pub fn restart_with_renderer_on(self, file: &str) -> Self {
        let file = self.path(file);
        Self::build(Harness::builder().wgpu(), self.folder, &file, |_| {})
    }

    pub fn start(folder: TempDir, file: &Path) -> Self {
        Self::build(Harness::builder(), folder, file, |_| {})
    }

    /// As `restart_on`, and the new window goes on to open the tabs that this one has.
    pub fn start_on_last_tabs(self, file: &str) -> Self {
        let file = self.path(file);
        Self::build(Harness::builder(), self.folder, &file, App::reopen_tabs)
    }

    fn build(builder: HarnessBuilder<App>, folder: TempDir, file: &Path, prepare: fn(&mut App)) -> Self {
        let project = limber::open(file).unwrap();
        let surroundings = Surroundings {
            samples: folder.path().join("samples"),
            recovery: Some(folder.path().join("recovery")),
            tabs: Some(folder.path().join("tabs.ron")),
            native_dialogs: false,
        };
        let harness = builder.with_size([1920.0, 1200.0]).with_step_dt(FRAME).build_eframe(|creation| {
            let mut app = App::new(creation, project, surroundings);
            prepare(&mut app);
            app
        });
        // Separate clicks come only a few frames apart here, and must not count as a double click.
        harness.ctx.options_mut(|options| options.input_options.max_double_click_delay = 3.0 * FRAME as f64);
        let mut editor = Self { harness, folder, clipboard: String::new() };
        editor.frames(2);
        editor
    }

    pub fn resize(&mut self, width: f32, height: f32) {
        self.harness.set_size([width, height].into());
        self.settle();
    }

    /// A file in the window's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn app(&self) -> &App {
        self.harness.state()
    }

    pub fn document(&self) -> &Document {
        self.app().project().document()
    }

    /// The graph as it would be saved.
    pub fn text(&self) -> String {
        self.document().to_text()
    }

    #[track_caller]
    pub fn instance(&self) -> &Instance {
        self.app().instance().expect("nothing plays in the preview")
    }

    /// Where the preview shows a joint, in model space.
    #[track_caller]
    pub fn joint(&self, name: &str) -> Vec3 {
        let skeleton = &self.app().project().assets().unwrap().model().skeleton;
        self.app().shown_joints()[skeleton.find(name).unwrap()].w_axis.truncate()
    }

    pub fn labels(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive();
        nodes.filter_map(|node| label_of(&node)).filter(|label| !label.is_empty()).collect()
    }

    /// The texts that were drawn in the last frame, as they were cut, each with its place.
    pub fn drawn_texts(&self) -> Vec<(String, Rect)> {
        let text = |clipped: &ClippedShape| match &clipped.shape {
            Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect())),
            _ => None,
        };
        self.harness.output().shapes.iter().filter_map(text).collect()
    }

    /// Whether a text is drawn whole, with its middle in an area.
    pub fn draws(&self, text: &str, area: Rect) -> bool {
        self.drawn_texts().iter().any(|(drawn, place)| drawn == text && area.contains(place.center()))
    }

    pub fn shows(&self, label: &str) -> bool {
        self.labels().iter().any(|shown| shown == label)
    }

    /// The first label that contains `words`.
    #[track_caller]
    pub fn label_with(&self, words: &str) -> String {
        let labels = self.labels();
        let found = labels.iter().find(|label| label.contains(words));
        found.unwrap_or_else(|| panic!("no label contains {words:?} among {labels:?}")).clone()
    }

    /// Of several things with one label, this is the last, which is in a popup if one is open.
    #[track_caller]
    fn node(&self, label: &str) -> Node<'_> {
        let nodes = self.harness.root().children_recursive();
        match nodes.filter(|node| label_of(node).as_deref() == Some(label)).last() {
            Some(node) => node,
            None => panic!("nothing is labelled {label:?} among {:?}", self.labels()),
        }
    }

    #[track_caller]
    pub fn rect(&self, label: &str) -> Rect {
        self.node(label).rect()
    }

    pub fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.harness.step();
            self.harness.state_mut().finish_background_work();
            for command in &self.harness.output().platform_output.commands {
                if let OutputCommand::CopyText(text) = command {
                    self.clipboard.clone_from(text);
                }
            }
        }
    }

    pub fn play(&mut self, seconds: f32) {
        self.frames((seconds / FRAME).round() as usize);
    }

    /// Runs one frame with this event.
    fn send(&mut self, event: Event) {
        self.harness.input_mut().events.push(event);
        self.frames(1);
    }

    /// An edit shows in the frame after its event, and a popup takes one more to find its size.
    fn settle(&mut self) {
        self.frames(2);
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.harness.ctx.input(|input| input.modifiers);
        self.send(Event::PointerButton { pos, button, pressed, modifiers });
    }

    #[track_caller]
    pub fn hover(&mut self, place: impl Place) -> Pos2 {
        let at = place.locate(self);
        self.send(Event::PointerMoved(at));
        at
    }

    #[track_caller]
    fn clicks(&mut self, place: impl Place, button: PointerButton, count: usize) {
        let at = self.hover(place);
        for _ in 0..count {
            self.button(at, button, true);
            self.button(at, button, false);
        }
        self.settle();
    }

    #[track_caller]
    pub fn click(&mut self, place: impl Place) {
        self.clicks(place, PointerButton::Primary, 1);
    }

    /// Presses and releases within one frame, as a touchpad does.
    #[track_caller]
    pub fn tap(&mut self, place: impl Place) {
        let (pos, button, modifiers) = (self.hover(place), PointerButton::Primary, Modifiers::NONE);
        let events = [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        self.harness.input_mut().events.extend(events);
        self.frames(2);
        self.settle();
    }

    #[track_caller]
    pub fn right_click(&mut self, place: impl Place) {
        self.clicks(place, PointerButton::Secondary, 1);
    }

    #[track_caller]
    pub fn double_click(&mut self, place: impl Place) {
        self.clicks(place, PointerButton::Primary, 2);
    }

    #[track_caller]
    pub fn drag(&mut self, from: impl Place, to: impl Place) {
        // A canvas may adjust its view as the pointer leaves it.
        let from = self.hover(from);
        self.frames(1);
        let to = to.locate(self);
        self.grab(from);
        self.drop_on(to);
    }

    #[track_caller]
    pub fn drag_with(&mut self, button: PointerButton, from: impl Place, to: impl Place) {
        let from = self.hover(from);
        self.button(from, button, true);
        let to = self.carry_to(to);
        self.button(to, button, false);
        self.settle();
    }

    /// Takes the pointer out of the window, and its tooltip with it.
    pub fn leave(&mut self) {
        self.send(Event::PointerGone);
        self.settle();
    }

    /// Starts a drag.
    #[track_caller]
    pub fn grab(&mut self, place: impl Place) {
        let at = self.hover(place);
        self.button(at, PointerButton::Primary, true);
    }

    /// Moves the pointer there over several frames.
    #[track_caller]
    pub fn carry_to(&mut self, place: impl Place) -> Pos2 {
        let (from, to) = (self.harness.ctx.pointer_latest_pos().unwrap(), place.locate(self));
        for part in [0.25, 0.5, 0.75, 1.0, 1.0] {
            self.send(Event::PointerMoved(from.lerp(to, part)));
        }
        to
    }

    #[track_caller]
    pub fn drop_on(&mut self, place: impl Place) {
        let at = self.carry_to(place);
        self.button(at, PointerButton::Primary, false);
        self.settle();
    }

    /// Pinches, or turns the wheel with Ctrl held.
    #[track_caller]
    pub fn zoom(&mut self, place: impl Place, factor: f32) {
        self.hover(place);
        self.send(Event::Zoom(factor));
        self.settle();
    }

    /// Does something with modifier keys held down.
    pub fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self)) {
        self.harness.input_mut().events.push(Event::ModifiersChanged(modifiers));
        act(self);
        self.harness.input_mut().events.push(Event::ModifiersChanged(Modifiers::NONE));
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.holding(modifiers, |editor| {
            for pressed in [true, false] {
                editor.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
            }
        });
        self.settle();
    }

    pub fn type_text(&mut self, text: &str) {
        self.send(Event::Text(text.to_owned()));
        self.frames(1);
    }

    /// Types into whatever has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.type_text(text);
        self.press(Key::Enter);
    }

    /// Replaces the content of a text or number field.
    #[track_caller]
    pub fn fill(&mut self, field: impl Place, text: &str) {
        self.click(field);
        self.press_with(Modifiers::COMMAND, Key::A);
        self.enter(text);
    }

    /// The window system turns the clipboard's shortcuts into events of their own.
    pub fn copy(&mut self) {
        self.send(Event::Copy);
    }

    pub fn paste(&mut self) {
        self.send(Event::Paste(self.clipboard.clone()));
        self.settle();
    }
}
