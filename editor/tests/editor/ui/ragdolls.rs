//! Generating a ragdoll, adjusting its bodies, and pushing it.

use eframe::egui::vec2;
use limber_document::Scope;
use limber_document::kinds::{Ragdoll, RagdollBody};

use super::driver::Editor;
use super::steps::GRAPH;

fn ragdoll(editor: &Editor) -> Ragdoll {
    editor.document().all::<Ragdoll>(&Scope::Ragdolls).next().unwrap().1.clone()
}

fn body(editor: &Editor, joint: &str) -> Option<RagdollBody> {
    ragdoll(editor).bodies.into_iter().find(|body| body.joint == joint)
}

#[test]
fn a_ragdoll_is_generated_adjusted_body_by_body_and_saved() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Play or pause");
    editor.click("Ragdolls tab");
    editor.click("Generate whole body ragdoll");
    assert_eq!(ragdoll(&editor).bodies.len(), 16);

    editor.fill("Mass of head", "6");
    editor.fill("Max bend of head", "55");
    assert!(body(&editor, "head").is_some_and(|head| head.mass == 6.0 && head.bend.max == 55.0));

    editor.click("Pick a joint for a new body");
    let knee = editor.rect("Joint shin_l").center();
    editor.click("Joint neck");
    editor.frames(2);
    assert!(body(&editor, "neck").is_some());
    editor.click("Delete body");
    assert!(body(&editor, "neck").is_none());

    // Below the knee is the shin's capsule.
    editor.click(knee + vec2(0.0, 25.0));
    let (before, end) = (body(&editor, "shin_l").unwrap(), editor.rect("End of the capsule handle").center());
    editor.drag(end, end + vec2(0.0, -20.0));
    let shorter = body(&editor, "shin_l").unwrap();
    assert!(shorter.to.y > before.to.y + 0.05 && shorter.from == before.from);
    editor.click("Copy to the other side");
    assert_eq!(body(&editor, "shin_r").unwrap().to, shorter.to * glam::vec3(-1.0, 1.0, 1.0));
    editor.undo();
    editor.undo();
    assert_eq!(body(&editor, "shin_l"), Some(before));

    editor.save();
    assert_eq!(ragdoll(&editor), ragdoll(&editor.restart_on("locomotion.graph.ron")));
}

#[test]
fn a_ragdoll_node_falls_onto_the_ground_and_another_over_it_is_an_error() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Scene tab");
    editor.choose("Ground", "Stepped");
    editor.append("powered ragdoll", "whole body ragdoll");
    editor.fill("whole body ragdoll: Strength", "0");
    editor.play(4.0);
    let head = editor.in_world("head").y;
    assert!((-0.5..0.7).contains(&head), "{head}");

    editor.click("Ragdolls tab");
    editor.click("Generate upper body ragdoll");
    editor.drag("Ragdoll upper body", (GRAPH, 0.8, 0.8));
    editor.wire("whole body ragdoll", "upper body ragdoll: Pose");
    editor.wire("upper body ragdoll", "Result: Pose");
    editor.click("Problems tab");
    editor.label_with("`whole body ragdoll` feeds the ragdoll `upper body ragdoll`");
}

#[test]
fn a_click_on_the_character_hits_it_and_pushes_it_when_it_lies() {
    let mut editor = Editor::on_sample("ragdoll");
    let head = editor.joint("head");
    editor.click(("Character", 0.5, 0.25));
    editor.play(0.25);
    assert!(editor.states() == ["Hit"] && editor.joint("head").distance(head) > 0.08);

    editor.click("Fire die");
    editor.play(6.0);
    let hips = editor.joint("hips");
    editor.play(0.5);
    assert!(hips.y < 0.3 && editor.joint("hips").distance(hips) < 0.001);
    let lying = editor.app().shown_joints().to_vec();
    editor.click(("Character", 0.5, 0.5));
    editor.play(0.5);
    let moved = lying.iter().zip(editor.app().shown_joints()).map(|(a, b)| a.w_axis.distance(b.w_axis));
    assert!(moved.fold(0.0, f32::max) > 0.02);

    editor.click("Restart preview");
    assert!(editor.joint("head").y > 1.4 && !editor.instance().has_ragdolls());
}
