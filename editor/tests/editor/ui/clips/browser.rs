//! The list of clips: its groups, columns and filters, renaming, and what applies to all the chosen ones.

use std::fs;

use eframe::egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::vec3;

use crate::ui::driver::Editor;
use crate::ui::steps::GRAPH;

/// Writes a take of one second in which a lone pair of joints goes `far` metres.
fn write_take(editor: &Editor, path: &str, far: f32) {
    let text = format!(
        "HIERARCHY ROOT root {{ OFFSET 0 0 0 CHANNELS 1 Zposition JOINT hips {{ OFFSET 0 1 0 }} }}\n\
         MOTION\nFrames: 2\nFrame Time: 1\n0\n{far}\n"
    );
    fs::create_dir_all(editor.path(path).parent().unwrap()).unwrap();
    fs::write(editor.path(path), text).unwrap();
}

fn add_folder(editor: &mut Editor, folder: &str) {
    editor.choose("Add clips", "Add clips from a folder…");
    editor.pick_file(folder);
}

pub fn listed(editor: &Editor) -> Vec<String> {
    let labels = editor.labels().into_iter().filter(|label| label != "Clip name" && label != "Clip prefix");
    labels.filter_map(|label| Some(label.strip_prefix("Clip ")?.to_owned())).collect()
}

pub fn cells(editor: &Editor, clip: &str) -> String {
    editor.harness.get_by_label(&format!("Clip {clip}")).accesskit_node().description().unwrap()
}

pub fn choose(editor: &mut Editor, clips: &[&str]) {
    editor.click(format!("Clip {}", clips[0]));
    for clip in &clips[1..] {
        editor.holding(Modifiers::COMMAND, |editor| editor.click(format!("Clip {clip}")));
    }
}

/// A graph on a model of two joints, with three takes from one folder.
fn with_takes() -> Editor {
    let editor = Editor::on_mannequin();
    for (path, far) in
        [("stand.bvh", 0.0), ("gaits/fast.bvh", 3.0), ("gaits/slow.bvh", 1.0), ("gaits/still.bvh", 0.0)]
    {
        write_take(&editor, path, far);
    }
    let mut editor = editor.restart_on("stand.bvh");
    add_folder(&mut editor, "gaits");
    editor
}

#[test]
fn the_columns_show_length_loop_speed_turn_and_uses() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Clip walk");
    editor.wait_until(|editor| cells(editor, "walk").contains("m/s"));
    let walk = cells(&editor, "walk");
    assert!(walk.starts_with("1.00 s, loops, 1.40 m/s, 0°, ") && walk.ends_with(", 1 use"), "{walk}");
    editor.drag_clip("walk", (GRAPH, 0.8, 0.8));
    editor.click("Clip walk");
    editor.fill("Trim end", "0.5");
    assert!(cells(&editor, "walk").starts_with("0.50 s") && cells(&editor, "walk").ends_with("2 uses"));
}

#[test]
fn clips_are_grouped_folded_sorted_and_filtered() {
    let mut editor = with_takes();
    assert!(editor.shows("Group stand.bvh") && editor.shows("Group gaits"));
    editor.click("Fold stand.bvh");
    editor.click("Sort by speed");
    editor.wait_until(|editor| listed(editor) == ["still", "slow", "fast"]);
    editor.click("Sort by speed");
    assert_eq!(listed(&editor), ["fast", "slow", "still"]);
    editor.choose("Filter the clips", "Travelling");
    assert_eq!(listed(&editor), ["fast", "slow"]);
    editor.click("Clear the filters");

    editor.drag_clip("slow", (GRAPH, 0.8, 0.5));
    editor.choose("Filter the clips", "Unused");
    editor.press(Key::Escape);
    assert_eq!(listed(&editor), ["fast", "still"]);
    editor.fill("Find a clip", "gaits st");
    assert_eq!(listed(&editor), ["fast", "still"]);
    editor.fill("Find a clip", "sta");
    assert_eq!(listed(&editor), ["stand"], "a search looks into folded groups");
}

#[test]
fn a_setting_changes_all_the_chosen_clips_in_one_step_and_nothing_else_of_them() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Clip walk");
    editor.fill("Travel X", "2");
    let before = editor.document().markup().clone();
    choose(&mut editor, &["walk", "jog", "idle"]);
    assert!(editor.shows("3 clips") && editor.shows("Travel (mixed)"));
    editor.fill("Travel Z", "3");
    let travels = ["walk", "jog", "idle", "run"].map(|clip| editor.document().markup_of(clip).travel);
    assert_eq!(travels, [vec3(2.0, 0.0, 3.0), vec3(0.0, 0.0, 3.0), vec3(0.0, 0.0, 3.0), glam::Vec3::ZERO]);
    assert_eq!(editor.document().markup_of("jog").markers, before["jog"].markers);
    editor.undo();
    assert_eq!(*editor.document().markup(), before);
}

#[test]
fn the_context_menu_acts_on_all_the_chosen_clips() {
    let editor = Editor::on_mannequin();
    fs::remove_file(editor.path("mannequin.clips.ron")).unwrap();
    let mut editor = editor.restart_on("mannequin.glb");
    let clips = ["walk", "jog", "run"];
    choose(&mut editor, &clips);
    let command = |editor: &mut Editor, clip: &str, entry: &str| {
        editor.right_click(format!("Clip {clip}"));
        editor.click(entry);
    };
    command(&mut editor, "jog", "Detect footsteps");
    assert_eq!(clips.map(|clip| editor.document().markup_of(clip).markers.len()), [2; 3]);
    command(&mut editor, "jog", "Play once");
    assert_eq!(clips.map(|clip| editor.document().markup_of(clip).looping), [Some(false); 3]);
    command(&mut editor, "jog", "Mirror");
    assert_eq!(editor.document().sources().made.len(), 3);
    command(&mut editor, "run_mirrored", "Delete");
    assert!(editor.document().sources().made.is_empty());
}

#[test]
fn f2_renames_a_clip_of_the_model_which_plays_on_as_before() {
    let mut editor = Editor::on_sample("locomotion");
    let markup = editor.document().markup_of("idle");
    editor.click("Clip idle");
    editor.rename("attack");
    assert!(editor.shows("Clip attack") && !editor.shows("Clip idle"));
    assert_eq!(editor.document().markup_of("attack"), markup);
    editor.rename("walk");
    editor.label_with("A clip needs a name that no other has");
    editor.save();

    let mut editor = editor.restart_on("locomotion.graph.ron");
    assert_eq!(editor.sampled_clips(), ["attack"]);
    editor.click("Clip attack");
    editor.wait_until(|editor| cells(editor, "attack").contains("loops"));
    editor.rename("idle");
    assert!(editor.document().sources().import.names.is_empty());
}

#[test]
fn a_folders_clips_get_their_prefix_alike_and_a_renamed_one_keeps_its_name() {
    let mut editor = with_takes();
    for name in ["crawl", "fast"] {
        write_take(&editor, &format!("hurt/{name}.bvh"), 0.5);
    }
    add_folder(&mut editor, "hurt");
    assert_eq!(listed(&editor)[4..], ["hurt_crawl", "hurt_fast"]);
    write_take(&editor, "hurt/limp.bvh", 0.5);
    add_folder(&mut editor, "hurt");
    assert_eq!(listed(&editor)[6..], ["hurt_limp"]);

    editor.drag_clip("slow", (GRAPH, 0.8, 0.5));
    editor.click("Clip fast");
    editor.rename("dash");
    editor.click("Group gaits");
    editor.fill("Clip prefix", "go_");
    assert_eq!(listed(&editor)[1..4], ["dash", "go_slow", "go_still"]);
    assert!(editor.shows("3 clips") && editor.text().contains("Clip(\"go_slow\")"));
}

#[test]
fn folders_that_start_with_the_same_word_give_their_whole_names_as_prefixes() {
    let mut editor = with_takes();
    write_take(&editor, "more/Pack 7/fast.bvh", 1.0);
    write_take(&editor, "more/Pack 9/fast.bvh", 1.0);
    add_folder(&mut editor, "more");
    assert!(listed(&editor).ends_with(&["pack_7_fast".into(), "pack_9_fast".into()]));
}

#[test]
fn a_take_that_comes_back_to_its_start_has_the_speed_along_its_path() {
    let mut editor = with_takes();
    write_take(&editor, "laps/lap.bvh", 3.0);
    let there = fs::read_to_string(editor.path("laps/lap.bvh")).unwrap();
    fs::write(editor.path("laps/lap.bvh"), there.replace("Frames: 2", "Frames: 3") + "0\n").unwrap();
    add_folder(&mut editor, "laps");
    editor.choose("Root joint", "root");
    editor.wait_until(|editor| cells(editor, "lap").contains("3.00"));
}

#[test]
fn a_clip_plays_while_the_pointer_rests_on_it() {
    let mut editor = Editor::on_sample("locomotion");
    let standing = editor.joint("head").y;
    editor.hover("Clip crouch_idle");
    editor.wait_until(|editor| editor.shows("Pointing at crouch_idle"));
    assert!(editor.joint("head").y < standing - 0.2 && !editor.shows("Loops"));
    editor.leave();
    assert!((editor.joint("head").y - standing).abs() < 0.05);
}

#[test]
fn of_3000_clips_only_those_in_sight_are_laid_out_and_a_setting_reaches_them_all() {
    let editor = Editor::on_mannequin();
    write_take(&editor, "stand.bvh", 0.0);
    (0..3000)
        .for_each(|take| write_take(&editor, &format!("takes/{:02}/take{take:04}.bvh", take / 100), 1.0));
    let mut editor = editor.restart_on("stand.bvh");
    add_folder(&mut editor, "takes");
    let in_sight = listed(&editor);
    assert!(in_sight.len() < 100 && in_sight.contains(&"take0000".into()));
    editor.hover("Clip take0001");
    let delta = vec2(0.0, -1e6);
    let wheel = Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta,
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    };
    editor.harness.input_mut().events.push(wheel);
    editor.frames(30);
    editor.right_click("Clip take2999");
    editor.click("Choose all that are listed");
    editor.fill("Travel Z", "2");
    assert_eq!(editor.document().markup().values().filter(|markup| markup.travel.z == 2.0).count(), 3001);
}

#[test]
fn typing_in_a_drop_down_leaves_the_inspector_where_it_is() {
    let mut editor = Editor::on_sample("locomotion");
    editor.resize(1366.0, 600.0);
    editor.click("Clip walk");
    editor.click("Root joint");
    let (before, search) = (editor.rect("Root joint"), editor.rect("Search"));
    editor.type_text("f");
    editor.type_text("oot");
    editor.frames(30);
    assert_eq!((editor.rect("Root joint"), editor.rect("Search").left()), (before, search.left()));
    editor.click("foot_r");
    assert_eq!(editor.document().markup_of("walk").root_joint, "foot_r");
}

#[test]
fn a_pause_holds_for_the_next_clip_that_is_picked() {
    let mut editor = Editor::on_mannequin();
    let moves = |editor: &mut Editor, clip: &str| {
        editor.choose_clips(&[clip]);
        let foot = editor.joint("foot_l");
        editor.play(0.2);
        editor.joint("foot_l") != foot
    };
    editor.click("Play or pause");
    assert!(!moves(&mut editor, "walk") && !moves(&mut editor, "jog"));
    editor.click("Play or pause the clip");
    editor.click(("Timeline", 0.5, 0.05));
    assert!(moves(&mut editor, "walk"), "scrubbing is no pause");
}

#[test]
fn a_new_mark_goes_into_all_the_chosen_clips_and_only_a_common_one_is_changed_in_all() {
    let mut editor = Editor::on_mannequin();
    let jog = editor.document().markup_of("jog");
    editor.choose_clips(&["jog", "walk"]);
    editor.click(("Timeline", 0.25, 0.05));
    editor.click("Add event");
    editor.enter("dust");
    editor.fill("Mark Time", "0.75");
    let dust = |editor: &Editor, clip| {
        editor.document().markup_of(clip).events.iter().find(|it| it.id.0 == "dust").map(|it| it.time)
    };
    // The walk lasts a second.
    let model = editor.app().project().assets().unwrap().model().clone();
    let expected = 0.75 * model.clips[model.find_clip("jog").unwrap()].duration;
    assert!(dust(&editor, "walk") == Some(0.75) && (dust(&editor, "jog").unwrap() - expected).abs() < 0.001);
    editor.click("Delete mark");
    assert_eq!(editor.document().markup_of("jog"), jog);

    editor.click("Add curve");
    editor.enter("effort");
    assert!(editor.document().markup_of("jog").curves.iter().any(|curve| curve.id == "effort"));

    editor.choose_clips(&["walk"]);
    editor.click("Marker right");
    editor.fill("Mark Time", "0.4");
    editor.choose_clips(&["jog", "walk"]);
    editor.click("Marker right");
    editor.fill("Mark Time", "0.3");
    assert!(editor.document().markup_of("walk").markers.iter().any(|marker| marker.time == 0.3));
    assert_eq!(editor.document().markup_of("jog").markers, jog.markers);
}

#[test]
fn a_new_search_starts_at_the_top() {
    let mut editor = Editor::on_mannequin();
    editor.fill("Find a clip", "_");
    let first = format!("Clip {}", listed(&editor)[0]);
    let top = editor.rect(&first);
    // The list scrolls to a new name.
    let last = editor.app().project().assets().unwrap().model().clips.last().unwrap().name.clone();
    editor.choose_clips(&[&last]);
    editor.rename("zigzag");
    editor.fill("Find a clip", "_");
    assert_eq!(editor.rect(&first), top);
}

#[test]
fn the_size_column_gives_way_to_long_names() {
    let mut editor = Editor::on_mannequin();
    editor.resize(1600.0, 900.0);
    assert!(editor.shows("Sort by size"));
    editor.choose_clips(&["wave"]);
    editor.rename("knight_1H_Melee_Attack_Slice_Horizontal");
    assert!(editor.shows("Sort by uses") && !editor.shows("Sort by size"));
}
