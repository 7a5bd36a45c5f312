//! How the window's room is shared.

use eframe::egui::{Key, Modifiers};

use super::driver::Editor;
use super::steps::GRAPH;

const PREVIEW: &str = "3D preview";

impl Editor {
    fn share_of(&self, label: &str) -> f32 {
        self.rect(label).area() / self.harness.ctx.content_rect().area()
    }
}

#[test]
fn the_graph_and_the_character_have_most_of_the_window() {
    let mut editor = Editor::on_sample("hero");
    editor.resize(1600.0, 900.0);
    let shares = [GRAPH, PREVIEW].map(|panel| editor.share_of(panel));
    assert!(shares[0] >= 0.35 && shares[1] >= 0.2, "{shares:?}");
}

#[test]
fn logic_opens_and_closes_without_moving_or_covering_what_is_pointed_at() {
    let mut editor = Editor::on_sample("combat");
    editor.resize(1366.0, 768.0);
    editor.drag_clip("jog", (GRAPH, 0.7, 0.06));
    editor.join("State B", "State jog");
    editor.click((GRAPH, 0.01, 0.02));
    editor.drag_clip("run", (GRAPH, 0.7, 0.95));
    editor.join("State E", "State run");
    editor.click("Global transitions box");
    editor.click("Logic as nodes");
    editor.click((GRAPH, 0.01, 0.02));
    editor.leave();
    let whole = editor.rect(GRAPH);
    let mut sides = std::collections::BTreeSet::new();
    for conduit in editor.labels().into_iter().filter(|label| label.starts_with("Conduit ")) {
        let before = editor.rect(&conduit);
        editor.click(before.center());
        let canvas = editor.rect(GRAPH);
        assert!(
            editor.rect(&conduit).center().distance(before.center()) < 0.1
                && canvas.contains(before.center()),
            "{conduit}"
        );
        assert!(canvas.height() > whole.height() / 2.0 && editor.shows("Logic splitter"));
        sides.insert(canvas.top() > whole.top());
        editor.click((GRAPH, 0.01, 0.5));
        assert_eq!(editor.rect(GRAPH), whole);
        editor.leave();
    }
    assert_eq!(sides.len(), 2);
}

#[test]
fn every_canvas_opens_framed() {
    let mut editor = Editor::on_sample("hero");
    editor.resize(1366.0, 768.0);
    let canvas = editor.rect(GRAPH).shrink(1.0);
    let nodes =
        editor.document().children(&limber_document::Scope::root()).filter(|(_, item)| item.kind.is_node());
    assert!(
        nodes
            .map(|(key, _)| editor.rect(&format!("Node {}", editor.document().title(key))))
            .all(|node| canvas.contains_rect(node))
    );
}

#[test]
fn one_key_fills_the_window_with_the_panel_under_the_pointer() {
    let mut editor = Editor::on_sample("locomotion");
    for panel in [PREVIEW, GRAPH] {
        let before = editor.rect(panel);
        editor.hover(panel);
        editor.press_with(Modifiers::SHIFT, Key::Space);
        assert!(editor.share_of(panel) > 0.85);
        editor.press_with(Modifiers::SHIFT, Key::Space);
        assert_eq!(editor.rect(panel), before);
    }
    editor.click("Conduit Idle to Move");
    editor.hover("Row 1");
    editor.press_with(Modifiers::SHIFT, Key::Space);
    assert!(editor.shows("Condition 1") && !editor.shows(GRAPH));
    editor.click("Back to all panels");
    assert!(editor.shows(GRAPH));
}

#[test]
fn layouts_are_chosen_and_kept_under_a_name() {
    let mut editor = Editor::on_sample("locomotion");
    let authoring = editor.rect(GRAPH);
    editor.press_with(Modifiers::COMMAND, Key::Num2);
    let clips = editor.rect(GRAPH);
    assert!(clips.height() < 0.6 * authoring.height());
    editor.click("View");
    editor.choose_in_submenu("Layouts", "Save the layout as…");
    editor.enter("Mine");
    editor.press_with(Modifiers::COMMAND, Key::Num1);
    assert_eq!(editor.rect(GRAPH), authoring);
    editor.click("View");
    editor.choose_in_submenu("Layouts", "Mine");
    assert_eq!(editor.rect(GRAPH), clips);
}

#[test]
fn a_moved_view_that_shows_everything_still_does_in_another_layout() {
    let mut editor = Editor::on_sample("combat");
    editor.resize(1600.0, 900.0);
    editor.zoom(GRAPH, 0.97);
    for layout in [Key::Num2, Key::Num3, Key::Num1] {
        editor.press_with(Modifiers::COMMAND, layout);
        editor.leave();
        let (canvas, states) =
            (editor.rect(GRAPH), ["A", "B", "E"].map(|it| editor.rect(&format!("State {it}"))));
        assert!(states.iter().all(|state| canvas.contains_rect(*state)), "{layout:?}: {states:?}");
    }
}

#[test]
fn the_plus_key_of_any_keyboard_enlarges_the_interface() {
    let mut editor = Editor::on_sample("locomotion");
    let shifted = Modifiers::COMMAND | Modifiers::SHIFT;
    for (modifiers, key) in
        [(Modifiers::COMMAND, Key::Plus), (shifted, Key::Plus), (Modifiers::COMMAND, Key::Equals)]
    {
        let before = editor.harness.ctx.zoom_factor();
        editor.press_with(modifiers, key);
        assert!(editor.harness.ctx.zoom_factor() > before);
    }
}

#[test]
fn the_view_stays_when_the_pointer_goes_on_to_logic() {
    let mut editor = Editor::on_sample("combat");
    editor.resize(1366.0, 768.0);
    editor.drag_clip("run", (GRAPH, 0.7, 0.95));
    editor.click((GRAPH, 0.01, 0.02));
    editor.leave();
    let before = editor.rect("State A");
    editor.click("Global transitions box");
    editor.hover("Row 1");
    editor.frames(3);
    let after = editor.rect("State A");
    assert!(
        (after.width() - before.width()).abs() < 0.1 && after.max.distance(before.max) < 0.1,
        "{before} {after}"
    );
}

#[test]
fn a_layout_s_key_works_while_a_search_has_the_keyboard() {
    let mut editor = Editor::on_sample("locomotion");
    let authoring = editor.rect(GRAPH);
    editor.click("Find a clip");
    editor.type_text("walk");
    editor.press_with(Modifiers::COMMAND, Key::Num2);
    assert!(editor.rect(GRAPH).height() < 0.6 * authoring.height());
}

#[test]
fn logic_covers_none_of_a_tall_machine_that_is_framed() {
    let mut editor = Editor::on_mannequin();
    editor.resize(1600.0, 900.0);
    editor.drag_clip("idle", (GRAPH, 0.5, 0.5));
    let clips = ["walk", "jog", "run", "wave", "reload"];
    for (row, clip) in clips.into_iter().enumerate() {
        editor.drag_clip(clip, (GRAPH, 0.85, 0.22 + 0.13 * row as f32));
        editor.join("State idle", &format!("State {clip}"));
        editor.click((GRAPH, 0.01, 0.5));
    }
    editor.press_with(Modifiers::COMMAND, Key::L);
    editor.leave();
    editor.click("Conduit idle to run");
    assert!(editor.shows("Logic splitter"));
    for state in clips.map(|clip| editor.rect(&format!("State {clip}"))) {
        assert!(editor.rect(GRAPH).contains_rect(state), "{state}");
    }
}

#[test]
fn a_selection_that_logic_covers_comes_back_into_a_view_that_the_user_has_moved() {
    let mut editor = Editor::on_sample("locomotion");
    editor.resize(1600.0, 900.0);
    editor.drag("State Move", (GRAPH, 0.8, 0.92));
    editor.click((GRAPH, 0.01, 0.5));
    // The arrow now reaches from the top of the canvas to its foot, so Logic covers some of it on either side.
    editor.drag("State Idle", (GRAPH, 0.4, 0.06));
    editor.zoom(GRAPH, 1.1);
    editor.click((GRAPH, 0.01, 0.5));
    let before = editor.rect("Conduit Idle to Move").center();
    editor.click(before);
    assert!(editor.rect("Conduit Idle to Move").center().distance(before) < 0.1);
    editor.hover("Row 1");
    editor.frames(2);
    for state in ["State Idle", "State Move"].map(|state| editor.rect(state)) {
        assert!(state.is_positive() && editor.rect(GRAPH).intersects(state), "{state}");
    }
}

#[test]
fn a_blend_space_s_graph_makes_way_for_its_plot() {
    let mut editor = Editor::on_mannequin();
    editor.resize(1600.0, 900.0);
    editor.choose_clips(&["walk", "walk_left", "walk_right", "walk_back"]);
    editor.run_from_palette("build strafe");
    editor.click("Build it");
    editor.double_click("State Strafe");
    editor.leave();
    let nodes: Vec<String> = editor.labels().into_iter().filter(|it| it.starts_with("Node ")).collect();
    let shape = |editor: &Editor, node: &str| editor.rect(node).aspect_ratio();
    let whole: Vec<f32> = nodes.iter().map(|node| shape(&editor, node)).collect();
    let before = editor.rect("Node Blend space");
    editor.click(("Node Blend space", 0.5, 0.05));
    assert!(editor.rect("Node Blend space").min.distance(before.min) < 0.1);
    editor.hover("Blend space plot");
    editor.frames(2);
    for (node, whole) in nodes.iter().zip(whole) {
        assert!((shape(&editor, node) - whole).abs() < 0.01, "{node} is cut");
    }
}

#[test]
fn logic_opens_below_for_a_command_from_the_foot_of_a_menu() {
    let mut editor = Editor::on_mannequin();
    editor.resize(1600.0, 900.0);
    editor.drag_clips(&["walk", "jog"], (GRAPH, 0.6, 0.35));
    editor.join("Global transitions box", "State walk");
    editor.enter("always");
    editor.click((GRAPH, 0.01, 0.02));
    editor.leave();
    let whole = editor.rect(GRAPH);
    editor.right_click("State jog");
    editor.click(editor.label_with("Block global transition"));
    assert!(editor.rect("to walk").center().y > whole.bottom() - 130.0, "the entry lies where Logic opens");
    editor.click("to walk");
    assert!(editor.shows("Logic splitter") && editor.rect(GRAPH).top() == whole.top());
}

#[test]
fn a_new_node_brings_the_inspector_forward() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Scene tab");
    editor.append("spring bones", "Spring bones");
    assert!(editor.shows("Pick the first joint of a new chain"));
}
