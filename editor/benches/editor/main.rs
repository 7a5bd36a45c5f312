//! How quickly the editor answers on a graph of 60,000 nodes. The window is driven without a display.
//!
//! Given graph files after `--`, it times everyday actions on each of those instead. It saves nothing.

#[path = "../../document/benches/large/graphs.rs"]
#[allow(dead_code, reason = "the other benchmark uses the rest")]
mod graphs;
mod tour;
mod window;

use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers};

use self::window::{FRAME, Window};

/// The same as the editor's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const NODES: usize = 60_000;

fn row(what: &str, times: impl Iterator<Item = Duration>) {
    let mut times: Vec<Duration> = times.collect();
    times.sort();
    println!("| {what} | {:.2?} | {:.2?} |", times[times.len() / 2], times[times.len() * 9 / 10]);
}

fn main() {
    let files: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if !files.is_empty() {
        return files.iter().for_each(|file| tour::run(file.as_ref()));
    }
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
