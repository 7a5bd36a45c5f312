//! Adding IK and warp nodes, picking joints, dragging targets, and uneven ground.

use eframe::egui::vec2;
use glam::Vec3;
use limber_document::Scope;
use limber_document::kinds::{FootPlacement, TwoBoneIk};
use limber_runtime::{Target, Value};

use super::driver::Editor;
use super::steps::GRAPH;

impl Editor {
    /// Puts a new node between the machine and the result of a sample's pose graph.
    pub fn append(&mut self, search: &str, title: &str) {
        self.click("Pose graph");
        self.drag("State machine: output pin", (GRAPH, 0.5, 0.75));
        self.enter(search);
        self.wire(title, "Result: Pose");
    }

    pub fn place(&self) -> Vec3 {
        self.app().shown_places()[0].translation.into()
    }

    pub fn in_world(&self, joint: &str) -> Vec3 {
        self.app().shown_places()[0].transform_point3(self.joint(joint))
    }

    fn target(&self, name: &str) -> (Vec3, glam::Quat) {
        let Some(Value::Target(Target::World(at, turn))) = self.instance().value(name) else {
            panic!("{name} is unset")
        };
        (at, turn)
    }
}

#[test]
fn an_arm_is_chosen_on_the_skeleton_follows_its_handle_and_is_undone_saved_and_exported() {
    let mut editor = Editor::on_sample("locomotion");
    editor.add_parameter("Target", "grip");
    editor.append("two-bone", "Two-bone IK");
    editor.drag("Parameter grip", "Two-bone IK: Target pin");
    let end =
        |editor: &Editor| editor.document().all::<TwoBoneIk>(&Scope::root()).next().unwrap().1.end.clone();
    assert_eq!(end(&editor), "hand_r");

    editor.click("Play or pause");
    editor.click("Pick Two-bone IK: End in the preview");
    editor.click("Joint hand_l");
    editor.frames(2);
    assert!(end(&editor) == "hand_l" && !editor.shows("Stop picking"));
    editor.undo();
    assert_eq!(end(&editor), "hand_r");
    editor.redo();

    editor.click("Play or pause");
    editor.click("Value of grip");
    let handle = editor.rect("grip handle").center();
    editor.drag(handle, handle + vec2(-75.0, 10.0));
    let (grip, shoulder) = (editor.target("grip").0, editor.joint("upper_arm_l"));
    assert!(grip.distance(Vec3::new(0.4, 1.3, 0.8)) > 0.2);
    assert!((editor.joint("hand_l") - shoulder).angle_between(grip - shoulder) < 0.01);

    editor.save();
    editor.click("Export dataset");
    editor.pick_file("arm.limber");
    assert!(
        limber_runtime::Graph::open(editor.path("arm.limber")).unwrap().parameter::<Target>("grip").is_ok()
    );
    assert_eq!(end(&editor.restart_on("locomotion.graph.ron")), "hand_l");
}

#[test]
fn foot_placement_is_wired_in_one_click_and_stands_on_each_kind_of_ground() {
    let mut editor = Editor::on_sample("locomotion");
    editor.append("foot placement", "Foot placement");
    editor.click("Node Foot placement");
    editor.click("Wire ground parameters");
    let node = editor.document().all::<FootPlacement>(&Scope::root()).next().unwrap().1;
    assert!(node.feet.len() == 2 && node.feet.iter().all(|foot| foot.normal.source.is_some()));
    assert!(editor.shows("Parameter foot_l height"));

    let rise = |editor: &mut Editor| {
        editor.play(0.5);
        editor.in_world("foot_l").y - editor.in_world("foot_r").y
    };
    let level = rise(&mut editor);
    editor.click("Scene tab");
    editor.choose("Ground", "Stepped");
    // A step is 8.5% of the height of the highest joint.
    let skeleton = editor.instance().graph().skeleton();
    let step =
        0.085 * skeleton.rest_pose().model_transform(skeleton, skeleton.find("head").unwrap()).translation.y;
    assert!((rise(&mut editor) - level - step).abs() < 0.005);
    editor.choose("Ground", "Sloped");
    let apart = editor.in_world("foot_l") - editor.in_world("foot_r");
    assert!((rise(&mut editor) - level - (0.6 * apart.x - 0.8 * apart.z) * 0.085 / 0.36).abs() < 0.005);

    editor.fill("Value of speed", "1.4");
    editor.play(1.5);
    assert!(editor.place().y < -0.2);
    editor.undo();
    editor.undo();
    editor.play(0.1);
    assert_eq!(editor.place().y, 0.0);
}

#[test]
fn a_leap_lands_on_a_handle_that_was_dragged_over_the_ground_and_turned() {
    let mut editor = Editor::on_sample("vault");
    let (first, handle) = (editor.target("land").0, editor.rect("land handle").center());
    editor.drag(handle, handle + vec2(-70.0, -5.0));
    let facing = editor.rect("Facing of land handle").center();
    editor.drag(facing, facing + vec2(-40.0, 0.0));
    let (land, turn) = editor.target("land");
    assert!(land.y == 0.0 && land.distance(first) > 0.3 && turn.angle_between(glam::Quat::IDENTITY) > 0.2);

    editor.click("Fire go");
    let path = editor.instance().warp_paths().remove(0);
    assert!(
        path.warped.last().unwrap().distance(land) < 0.01
            && (path.unwarped.last().unwrap().z - 3.0).abs() < 0.01
    );
    editor.play(2.0);
    let ahead = editor.app().shown_places()[0].transform_vector3(Vec3::Z);
    assert!(editor.place().distance(land) < 0.01 && ahead.distance(turn * Vec3::Z) < 0.01);
}

#[test]
fn the_tasks_panel_names_the_solvers_and_low_detail_leaves_them_out() {
    let mut editor = Editor::on_sample("reach");
    editor.click("Tasks tab");
    assert!(
        editor.shows("Task Look-at 100%") && editor.joint("hand_r").distance(editor.target("hand").0) < 0.001
    );
    editor.choose("Level of detail", "No physics or IK");
    assert!(editor.joint("hand_r").y < 1.0);
}

#[test]
fn a_limb_s_target_starts_on_its_end_and_no_target_starts_on_another() {
    let mut editor = Editor::on_sample("locomotion");
    for name in ["grip", "gaze", "threat"] {
        editor.click("State Idle");
        editor.add_parameter("Target", name);
    }
    editor.append("two-bone", "Two-bone IK");
    editor.drag("Parameter grip", "Two-bone IK: Target pin");
    editor.click("Play or pause");
    let hand = editor.in_world("hand_r");
    for name in ["grip", "gaze", "threat"] {
        editor.click(format!("Value of {name}"));
    }
    assert!(editor.target("grip").0.distance(hand) < 0.001);
    assert!(editor.target("gaze").0.distance(editor.target("threat").0) > 0.2);
}
