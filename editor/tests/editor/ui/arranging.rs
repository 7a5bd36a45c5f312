//! Placing things on a canvas, and finding one's way about it.

use eframe::egui::{Key, Modifiers, Rect, Vec2, vec2};
use limber_document::kinds::Comment;
use limber_document::{Part, Scope, arrange};

use super::driver::Editor;
use super::steps::GRAPH;

const THREE: [&str; 3] = ["Idle", "C", "D"];

/// Where a state lies on its canvas.
fn frame(editor: &Editor, state: &str) -> Rect {
    let key = editor.key(state);
    let frame = arrange::frames(editor.document(), &editor.document().item(&key).unwrap().scope)[&key.into()];
    Rect::from_min_size(frame.min.to_array().into(), frame.size.to_array().into())
}

fn overlaps(editor: &Editor, scope: &Scope) -> bool {
    let frames: Vec<_> = arrange::frames(editor.document(), scope).into_values().collect();
    (0..frames.len()).any(|index| frames[..index].iter().any(|other| other.touches(frames[index], 0.0)))
}

#[test]
fn selected_states_are_aligned_and_distributed() {
    type Measure = fn([Rect; 3]) -> Vec<f32>;
    let commands: [(&str, Measure); 8] = [
        ("Align left", |all| all.map(|it| it.left()).into()),
        ("Align centres", |all| all.map(|it| it.center().x).into()),
        ("Align right", |all| all.map(|it| it.right()).into()),
        ("Align tops", |all| all.map(|it| it.top()).into()),
        ("Align middles", |all| all.map(|it| it.center().y).into()),
        ("Align bottoms", |all| all.map(|it| it.bottom()).into()),
        ("Distribute across", |[idle, c, d]| vec![c.left() - idle.right(), d.left() - c.right()]),
        ("Distribute down", |[idle, c, d]| vec![d.top() - idle.bottom(), c.top() - d.bottom()]),
    ];
    let mut editor = Editor::on_sample("combat");
    let (before, other) = (editor.text(), frame(&editor, "E"));
    for (command, measure) in commands {
        editor.click((GRAPH, 0.01, 0.99));
        editor.select_each(&["State Idle", "State C", "State D"]);
        editor.right_click("State C");
        editor.choose_in_submenu("Align", command);
        let measures = measure(THREE.map(|state| frame(&editor, state)));
        assert!(measures.iter().all(|it| (it - measures[0]).abs() <= 1.0), "{command}: {measures:?}");
        assert_eq!(frame(&editor, "E"), other);
        assert_ne!(editor.text(), before, "{command}");
        editor.undo();
        assert_eq!(editor.text(), before, "{command}");
    }
}

#[test]
fn tidy_parts_what_overlaps_on_both_kinds_of_canvas() {
    let mut editor = Editor::on_sample("locomotion");
    let state = editor.key("Move");
    let canvases = [
        (editor.document().item(&state).unwrap().scope.clone(), "State Idle", "State Move"),
        (state.scope(Part::Pose), "Node walk", "Node run"),
    ];
    for (scope, moved, under) in canvases {
        if !editor.shows(moved) {
            editor.double_click("State Move");
        }
        editor.drag(moved, (under, 0.7, 0.7));
        assert!(overlaps(&editor, &scope));
        let before = editor.text();
        editor.press_with(Modifiers::COMMAND, Key::L);
        assert!(!overlaps(&editor, &scope), "{moved}");
        editor.assert_one_step_from(&before);
    }
}

#[test]
fn a_comment_is_added_typed_resized_and_carries_what_lies_in_it() {
    const NOTE: &str = "Comment Gaits";
    let mut editor = Editor::on_mannequin();
    let mut texts = vec![editor.text()];
    editor.add((GRAPH, 0.25, 0.1), "comment");
    texts.push(editor.text());
    editor.type_text("Gai");
    editor.type_text("ts");
    texts.push(editor.text());

    let corner = editor.rect(NOTE).max;
    editor.drag(corner - Vec2::splat(3.0), corner + vec2(20.0, 70.0));
    let size = editor.document().items().find_map(|(key, _)| editor.document().get::<Comment>(key));
    assert_eq!(size.map(|it| [it.width, it.height]), Some([320.0 + 20.0, 80.0 + 70.0]));
    texts.push(editor.text());
    editor.add((GRAPH, 0.8, 0.8), "walk");
    texts.push(editor.text());
    editor.drag(editor.label_with("State "), NOTE);
    texts.push(editor.text());

    let state = editor.label_with("State ");
    let (start, grip) = (editor.rect(&state), editor.rect(NOTE).center_top() + vec2(0.0, 8.0));
    editor.drag(grip, grip + vec2(300.0, 20.0));
    assert!(editor.rect(&state).min.distance(start.min + vec2(300.0, 20.0)) < 1.5);
    for text in texts.into_iter().rev() {
        editor.undo();
        assert_eq!(editor.text(), text);
    }
}

#[test]
fn f_frames_the_selection_or_else_everything() {
    let mut editor = Editor::on_sample("combat");
    let start = editor.rect("State E");
    editor.click("State E");
    editor.press(Key::F);
    assert!(editor.rect("State E").center().distance(editor.rect(GRAPH).center()) < 1.0);
    editor.click((GRAPH, 0.99, 0.5));
    editor.press(Key::F);
    assert_eq!(editor.rect("State E"), start);
    assert!(!editor.is_modified());
}

#[test]
fn the_minimap_of_a_large_canvas_moves_the_view_and_nothing_else() {
    let mut editor = Editor::on_sample("combat");
    editor.zoom(GRAPH, 2.5);
    assert!(!editor.shows("Minimap"), "a small canvas has none");
    editor.press_with(Modifiers::COMMAND, Key::A);
    editor.press_with(Modifiers::COMMAND, Key::D);
    editor.press_with(Modifiers::COMMAND, Key::L);
    assert!(!editor.shows("Minimap"), "nor has one that is all in sight");
    editor.zoom(GRAPH, 4.0);
    let (text, selected) = (editor.text(), editor.label_with("× State"));

    // The map shows the canvas with a margin of 30, as large as fits.
    let all = arrange::frames(editor.document(), &editor.document().item(&editor.key("E")).unwrap().scope);
    let corners = all.values().flat_map(|it| [it.min, it.max()]).map(|at| at.to_array().into());
    let bounds = Rect::from_points(&corners.collect::<Vec<_>>());
    let bounds = bounds.with_max_x(bounds.right().max(bounds.left() + 640.0)).expand(30.0);
    let map = editor.rect("Minimap");
    let scale = (map.size() / bounds.size()).min_elem();
    let [a, e] =
        ["A", "E"].map(|state| map.center() + (frame(&editor, state).center() - bounds.center()) * scale);
    editor.click(a);
    assert!(editor.rect("State A").contains(editor.rect(GRAPH).center()));
    editor.drag(a, e);
    assert!(editor.rect("State E").contains(editor.rect(GRAPH).center()));
    assert!(editor.text() == text && editor.shows(&selected));
}

#[test]
fn clips_that_are_dropped_together_land_apart_and_in_sight_however_long_their_names() {
    use super::steps::GRAPH;

    let mut editor = Editor::on_mannequin();
    let names = ["idle", "walk", "jog", "run", "wave"].map(|clip| {
        let name = format!("{clip}_of_a_knight_with_a_heavy_shield");
        editor.choose_clips(&[clip]);
        editor.rename(&name);
        if editor.shows("Only here") {
            editor.click("Only here");
        }
        name
    });
    editor.fill("Find a clip", "knight");
    editor.drag_clips(&names.each_ref().map(String::as_str), (GRAPH, 0.45, 0.85));
    let states = names.map(|name| editor.rect(&format!("State {name}")));
    for (index, state) in states.iter().enumerate() {
        assert!(editor.rect(GRAPH).contains(state.center()) && state.height() > 40.0, "{state}");
        assert!(states[..index].iter().all(|other| !other.intersects(*state)), "{states:?}");
    }
}

#[test]
fn tidy_crosses_no_arrows_of_two_chains_that_return_to_the_entry_state() {
    let mut editor = Editor::on_mannequin();
    editor.resize(1600.0, 900.0);
    editor.drag_clip("idle", (GRAPH, 0.4, 0.45));
    let mut arrows = Vec::new();
    for (chain, y) in [(["walk", "jog", "run"], 0.27), (["jump_takeoff", "jump_flight", "crouch_idle"], 0.65)]
    {
        for (clip, x) in chain.into_iter().zip([0.35, 0.6, 0.85]) {
            editor.drag_clip(clip, (GRAPH, x, y));
        }
        arrows.extend(["idle"].into_iter().chain(chain).zip(chain.into_iter().chain(["idle"])));
    }
    for (from, to) in &arrows {
        editor.join(&format!("State {from}"), &format!("State {to}"));
        editor.click((GRAPH, 0.01, 0.5));
    }
    editor.press_with(Modifiers::COMMAND, Key::L);

    // Two segments cross if each has the other's ends on opposite sides.
    let centre = |state| frame(&editor, state).center();
    let separates = |(a, b), (c, d)| {
        let side = |state| (centre(b) - centre(a)).rot90().dot(centre(state) - centre(a));
        side(c) * side(d) < 0.0
    };
    for (&one, &other) in arrows.iter().flat_map(|one| arrows.iter().map(move |other| (one, other))) {
        assert!(!(separates(one, other) && separates(other, one)), "{one:?} crosses {other:?}");
    }
}

#[test]
fn a_condition_is_not_written_on_another_arrow() {
    let mut editor = Editor::on_mannequin();
    editor.resize(1600.0, 900.0);
    // Both arrows lead down from idle, and the one to jog runs along the right of the other.
    for (clip, x, y) in [("idle", 0.65, 0.22), ("walk", 0.65, 0.6), ("jog", 0.45, 0.75)] {
        editor.drag_clip(clip, (GRAPH, x, y));
    }
    editor.join("State idle", "State jog");
    editor.click((GRAPH, 0.01, 0.5));
    editor.join("State idle", "State walk");
    editor.enter("time in state > 100");
    let label = editor.rect("When time in state > 100");
    let [from, to] = ["State idle", "State jog"].map(|state| editor.rect(state).center());
    assert!((0..=100).all(|step| !label.shrink(4.0).contains(from.lerp(to, step as f32 / 100.0))), "{label}");
}

#[test]
fn nodes_that_are_added_on_a_wire_stay_in_its_row() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Pose graph");
    let mut source = "State machine";
    for node in ["Spring bones", "Speed scale"] {
        let [from, to] =
            [&format!("{source}: output pin"), "Result: Pose pin"].map(|pin| editor.rect(pin).center());
        editor.add(from.lerp(to, 0.5), node);
        editor.leave();
        let [before, added, result] = [source, node, "Result"].map(|it| editor.rect(&format!("Node {it}")));
        assert!(before.right() < added.left() && added.right() < result.left(), "{node}");
        assert!((added.top() - result.top()).abs() < 25.0, "{added} {result}");
        source = node;
    }
}
