//! Random use of the window.

use eframe::egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::NodeT;

use super::driver::Editor;
use super::steps::{GRAPH, LOGIC};

const KEYS: [Key; 9] =
    [Key::Delete, Key::F2, Key::F, Key::S, Key::Space, Key::Period, Key::Enter, Key::Escape, Key::ArrowDown];
const WITH_COMMAND: [Key; 6] = [Key::A, Key::D, Key::G, Key::L, Key::R, Key::Z];
const COMMANDS: [&str; 12] = [
    "like conduits",
    "add a layer",
    "build strafe",
    "build aim",
    "align left",
    "distribute down",
    "up one",
    "back",
    "start the preview",
    "redo",
    "cut",
    "paste",
];
const TEXTS: [&str; 7] = ["walk", "blend", "0", "-3", "1e30", "跳", "comment"];
/// The starts of the labels of what leads to files.
const FILE_CONTROLS: [&str; 4] = ["File", "Export", "Help", "Locate"];

struct Monkey {
    editor: Editor,
    state: u64,
}

impl Monkey {
    fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % count
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }

    /// Any point of a canvas, or the middle of something labelled: on a canvas, in a popup, or anywhere.
    fn place(&mut self) -> Pos2 {
        let canvas = self.editor.rect(GRAPH);
        let nodes = self.editor.harness.root().children_recursive().filter(|node| {
            let node = node.accesskit_node();
            let label = node.label().unwrap_or_default();
            node.has_bounds() && !label.is_empty() && !FILE_CONTROLS.iter().any(|it| label.starts_with(it))
        });
        let window = self.editor.harness.ctx.content_rect();
        let mut places: Vec<Pos2> =
            nodes.map(|node| node.rect().center()).filter(|at| window.contains(*at)).collect();
        match self.below(6) {
            0 => {
                let on = if self.below(3) == 0 && self.editor.shows(LOGIC) { LOGIC } else { GRAPH };
                return self.editor.rect(on).lerp_inside([(); 2].map(|()| self.below(100) as f32 / 100.0));
            }
            1 | 2 => places.retain(|at| canvas.contains(*at)),
            3 => drop(places.drain(..places.len().saturating_sub(20))),
            _ => {}
        }
        self.pick(&places)
    }

    fn act(&mut self) {
        // Another panel may have been made to fill the window.
        if !self.editor.shows(GRAPH) && self.editor.shows("Back to all panels") {
            self.editor.click("Back to all panels");
        }
        let [here, there] = [(); 2].map(|()| self.place());
        let (key, with_command) = (self.pick(&KEYS), self.pick(&WITH_COMMAND));
        let (command, text) = (self.pick(&COMMANDS), self.pick(&TEXTS));
        let (choice, editor) = (self.below(16), &mut self.editor);
        // Tabs stay where they are, so that the canvas stays in sight.
        let on_tab = editor.labels().iter().any(|it| it.ends_with(" tab") && editor.rect(it).contains(here));
        match choice {
            0 => editor.double_click(here),
            1 => editor.right_click(here),
            2 => editor.holding(Modifiers::SHIFT, |editor| editor.click(here)),
            3 | 4 if !on_tab => editor.drag(here, there),
            5 if !on_tab => editor.drag(here, here + vec2(30.0, 20.0)),
            6 | 7 => editor.press(key),
            8 => editor.press_with(Modifiers::COMMAND, with_command),
            9 => editor.enter(text),
            10 => {
                editor.press(Key::Escape);
                editor.run_from_palette(command);
            }
            _ => editor.click(here),
        }
    }
}

fn run(sample: &str, seed: u64) {
    let mut monkey = Monkey { editor: Editor::on_sample(sample), state: seed };
    let (text, markup) = (monkey.editor.text(), monkey.editor.document().markup().clone());
    assert_eq!(text, std::fs::read_to_string(monkey.editor.path(&format!("{sample}.graph.ron"))).unwrap());
    (0..150).for_each(|_| monkey.act());

    let (mut editor, mut steps) = (monkey.editor, 0);
    (0..3).for_each(|_| editor.press(Key::Escape));
    while editor.app().project().history().undo_label().is_some() {
        editor.undo();
        steps += 1;
        assert!(steps <= 300, "undoing does not end");
    }
    assert_eq!(text, std::fs::read_to_string(editor.app().project().path().unwrap()).unwrap());
    assert!(steps >= 3, "only {steps} edits were made");
    assert_eq!((editor.text(), editor.document().markup()), (text, &markup));
}

#[test]
fn random_use_does_not_panic_and_is_undone_to_the_first_file() {
    run("hero", 1);
}

#[test]
fn other_random_use_does_not_panic_and_is_undone_to_the_first_file() {
    run("hero", 2);
}

#[test]
fn random_use_around_subgraphs_does_not_panic_and_is_undone_to_the_first_file() {
    run("burden", 3);
}
