//! In a large graph, lists show only what is in sight, and slow work follows in the background.

#[path = "../../../document/benches/large/graphs.rs"]
mod graphs;

use eframe::egui::{Event, Modifiers, MouseWheelUnit, TouchPhase, Vec2};
use limber_project::Project;

use super::driver::Editor;

fn large() -> Editor {
    let folder = tempfile::tempdir().unwrap();
    let graph = graphs::write(folder.path(), 6000);
    Editor::start(folder, &graph)
}

impl Editor {
    fn outline_rows(&self) -> Vec<String> {
        self.labels()
            .into_iter()
            .filter(|label| label.starts_with("Outline ") && label != "Outline tab")
            .collect()
    }
}

#[test]
fn a_long_outline_scrolls_to_its_end_and_folds() {
    let mut editor = large();
    assert!((5..40).contains(&editor.outline_rows().len()), "{:?}", editor.outline_rows());
    assert!(editor.shows("Outline Overlay 1") && !editor.shows("Outline Level 19"));

    let scroll = |editor: &mut Editor, by: f32| {
        editor.hover(editor.rect("Find by name").center() + Vec2::Y * 100.0);
        let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
        editor.harness.input_mut().events.push(Event::MouseWheel {
            unit,
            delta: Vec2::Y * by,
            phase,
            modifiers,
        });
        editor.frames(40);
    };
    scroll(&mut editor, -1e6);
    // States are listed by name, and so each group ends with this one.
    assert!(editor.outline_rows().contains(&"Outline Rest".to_owned()) && !editor.shows("Outline Overlay 1"));

    scroll(&mut editor, 1e6);
    editor.click("Fold Overlay 1");
    editor.click("Fold Overlay 2");
    let rows = editor.outline_rows();
    assert_eq!(rows[..4], ["Outline Overlay 1", "Outline Overlay 2", "Outline Overlay 3", "Outline reload"]);
}

#[test]
fn the_timeline_and_the_recovery_file_follow_an_edit() {
    let mut editor = large();
    editor.double_click("Outline Overlay 1");
    editor.click("Conduit wave to reload");
    editor.wait_until(|editor| editor.shows("Loop this transition"));
    editor.fill("Length", "0.45");
    editor.wait_until(|editor| editor.shows("0.45 s blend"));

    let written = |editor: &Editor| {
        let files = std::fs::read_dir(editor.path("recovery")).into_iter().flatten().flatten();
        files.map(|file| file.path()).find(|path| path.extension().is_some_and(|ending| ending == "ron"))
    };
    editor.wait_until(|editor| written(editor).is_some());
    assert_eq!(Project::recover(&written(&editor).unwrap()).unwrap().document().to_text(), editor.text());
    editor.undo();
    assert_eq!(written(&editor), None);
}
