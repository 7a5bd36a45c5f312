//! What clips cost, and their error bounds.

use std::fs;

use limber_runtime::parts::Export;

use super::browser::{cells, choose, listed};
use super::walk_in_the_timeline;
use crate::ui::driver::Editor;

/// Only sorting has the clips that are out of sight measured too.
fn sorted_by_size() -> Editor {
    let mut editor = walk_in_the_timeline();
    editor.click("Sort by size");
    editor.wait_until(|editor| listed(editor).iter().all(|clip| cells(editor, clip).contains(" kB")));
    editor
}

/// The kilobytes and the millimetres in a clip's row.
fn cost(editor: &mut Editor, clip: &str) -> [f32; 2] {
    editor.wait_until(|editor| cells(editor, clip).contains(" kB"));
    let cells = cells(editor, clip);
    [" kB", " mm off"]
        .map(|unit| cells.split(", ").find_map(|cell| cell.strip_suffix(unit)).unwrap().parse().unwrap())
}

fn exported_kilobytes(editor: &mut Editor, file: &str, clip: &str) -> f32 {
    editor.choose("File", "Export…");
    editor.pick_file(file);
    let export = Export::from_bytes(&fs::read(editor.path(file)).unwrap()).unwrap();
    export.clips.iter().find(|it| it.name == clip).unwrap().keys.size_in_bytes() as f32 / 1000.0
}

#[test]
fn the_chosen_clips_take_a_looser_bound_in_one_step_and_get_smaller() {
    let mut editor = sorted_by_size();
    let [size, error] = cost(&mut editor, "walk");
    assert!(0.0 < error && error <= 0.5, "{error}");
    assert!(editor.shows(&format!("{size:.1} kB")) && editor.shows(&format!("{error:.2} mm of 0.50 mm")));

    choose(&mut editor, &["walk", "jog"]);
    editor.fill("Error bound", "5");
    let bounds =
        |editor: &Editor| ["walk", "jog", "run"].map(|clip| editor.document().markup_of(clip).error_bound);
    assert_eq!(bounds(&editor), [Some(5.0), Some(5.0), None]);
    let [smaller, larger] = cost(&mut editor, "walk");
    assert!(smaller < size && 0.5 < larger && larger <= 5.0, "{smaller} kB, {larger} mm");
    assert!((exported_kilobytes(&mut editor, "loose.limber", "walk") - smaller).abs() <= 0.05);
    editor.click("Sort by error");
    editor.click("Sort by error");
    editor.wait_until(|editor| listed(editor)[..2].iter().all(|clip| clip == "walk" || clip == "jog"));
    editor.save();
    let text = fs::read_to_string(editor.path("mannequin.clips.ron")).unwrap();
    assert!(text.contains("version: 2") && text.matches("error_bound: 5.0").count() == 2, "{text}");

    editor.click("Reset error bound");
    assert_eq!(bounds(&editor), [None; 3]);
    assert_eq!(cost(&mut editor, "walk"), [size, error]);
    editor.undo();
    assert_eq!(bounds(&editor), [Some(5.0), Some(5.0), None]);
}

#[test]
fn the_models_bound_holds_for_the_clips_that_have_none() {
    let mut editor = sorted_by_size();
    editor.fill("Error bound", "1");
    let [walk, jog] = ["walk", "jog"].map(|clip| cost(&mut editor, clip));
    editor.click("Import settings and files");
    editor.fill("Model's error bound", "0.1");
    let [size, error] = cost(&mut editor, "jog");
    assert!(size > jog[0] && error <= 0.1, "{size} kB, {error} mm");
    assert_eq!(cost(&mut editor, "walk"), walk);
    assert!((exported_kilobytes(&mut editor, "tight.limber", "jog") - size).abs() <= 0.05);
    editor.undo();
    assert_eq!(cost(&mut editor, "jog"), jog);
}
