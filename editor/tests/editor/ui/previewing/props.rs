//! Props, their sockets, and a dataset's own mesh.

use std::fs;

use eframe::egui::vec2;
use glam::{Mat4, Vec3, vec3};
use limber_document::kinds::JointSocket;
use limber_document::{Code, Key, Severity};
use limber_runtime::Graph;

use crate::ui::driver::Editor;

/// Writes a model without clips or skin: one triangle from its origin, whose tip is `length` along +Y.
fn write_blade(editor: &Editor, name: &str, length: f32) {
    let corners = [0.0, 0.0, 0.0, 0.0, length, 0.0, 0.1, 0.0, 0.0].map(f32::to_le_bytes);
    fs::write(editor.path(&format!("{name}.bin")), corners.as_flattened()).unwrap();
    let model = format!(
        r#"{{"asset": {{"version": "2.0", "generator": "{length}"}}, "nodes": [{{"mesh": 0}}],
        "meshes": [{{"name": "blade", "primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "buffers": [{{"uri": "{name}.bin", "byteLength": 36}}], "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}]}}"#
    );
    fs::write(editor.path(&format!("{name}.gltf")), model).unwrap();
}

/// The paused mannequin, with a sword of 1 m in its right hand.
fn gripping() -> Editor {
    let mut editor = Editor::on_sample("locomotion");
    write_blade(&editor, "sword", 1.0);
    editor.click("Play or pause");
    editor.click("Scene tab");
    editor.click("Attach a prop");
    editor.pick_file("sword.gltf");
    editor
}

/// The same, with the socket on the hand's own axes.
fn armed() -> Editor {
    let mut editor = gripping();
    for field in ["Position", "Rotation"] {
        ["X", "Y", "Z"].into_iter().for_each(|axis| editor.fill(format!("{field} {axis}"), "0"));
    }
    editor
}

fn sockets(editor: &Editor, dataset: &str) -> Vec<JointSocket> {
    let (document, dataset) = (editor.document(), editor.document().dataset_named(dataset).unwrap());
    document.joint_sockets(dataset).into_iter().map(|(_, socket)| socket.clone()).collect()
}

fn joint(editor: &Editor, name: &str) -> Mat4 {
    editor.app().shown_joints()[editor.instance().graph().skeleton().find(name).unwrap()]
}

/// Checks that the preview has the prop's tip at a point in a joint's space.
#[track_caller]
fn assert_tip(editor: &Editor, socket: &str, name: &str, point: Vec3) {
    let tip = editor.app().shown_vertices(&format!("Prop {socket}"))[1];
    let tip = joint(editor, name).inverse().transform_point3(tip);
    assert!(tip.distance(point) < 1e-3, "{tip}");
}

#[test]
fn a_prop_starts_in_the_fist_and_points_ahead_of_a_hanging_arm() {
    let editor = gripping();
    let [hilt, tip] = [0, 1].map(|corner| editor.app().shown_vertices("Prop sword")[corner]);
    let [elbow, wrist] = ["forearm_r", "hand_r"].map(|name| joint(&editor, name).w_axis.truncate());
    let beyond_wrist = (hilt - wrist).dot((wrist - elbow).normalize());
    assert!((0.04..0.12).contains(&beyond_wrist) && hilt.distance(wrist) < 0.12, "{hilt} {wrist}");
    assert!((tip - hilt).z > 0.8, "{hilt} {tip}");
}

#[test]
fn long_numbers_keep_a_vector_s_fields_in_their_panel() {
    let mut editor = armed();
    editor.resize(1366.0, 768.0);
    let edge = editor.rect("Rotation Z").right();
    ["X", "Y", "Z"].into_iter().for_each(|axis| editor.fill(format!("Rotation {axis}"), "-108.36"));
    editor.frames(2);
    assert!(editor.rect("Rotation Z").right() <= edge + 1.0, "{} {edge}", editor.rect("Rotation Z"));
}

#[test]
fn a_prop_is_attached_placed_undone_saved_and_exported_as_a_socket() {
    let mut editor = armed();
    assert_tip(&editor, "sword", "hand_r", Vec3::Y);
    editor.fill("Position X", "0.25");
    editor.fill("Rotation X", "90");
    editor.fill("Scale", "2");
    assert_tip(&editor, "sword", "hand_r", vec3(0.25, 0.0, 2.0));
    editor.fill("Socket name", "weapon");
    editor.undo();
    editor.undo();
    assert_tip(&editor, "sword", "hand_r", vec3(0.25, 0.0, 1.0));
    editor.redo();
    editor.redo();
    editor.save();

    let mut editor = editor.restart_on("locomotion.graph.ron");
    editor.fill("Value of speed", "3");
    editor.play(0.4);
    assert_tip(&editor, "weapon", "hand_r", vec3(0.25, 0.0, 2.0));
    editor.choose("File", "Export…");
    editor.pick_file("out.limber");
    editor.wait_until(|editor| editor.path("out.limber").exists());
    let graph = Graph::open(editor.path("out.limber")).unwrap();
    let tip =
        graph.socket("weapon").unwrap().model_matrix(editor.app().shown_joints()).transform_point3(Vec3::Y);
    assert!(tip.distance(joint(&editor, "hand_r").transform_point3(vec3(0.25, 0.0, 2.0))) < 1e-4);
    let mut limber = std::process::Command::new(env!("CARGO_BIN_EXE_limber"));
    let listed = limber.arg("inspect").arg(editor.path("out.limber")).output().unwrap().stdout;
    assert!(String::from_utf8(listed).unwrap().contains("1 socket\n  weapon on hand_r\n"));
}

#[test]
fn the_gizmo_moves_along_one_axis_and_turns_about_one_in_an_undo_step_each() {
    let mut editor = armed();
    let (origin, tip) = (editor.rect("sword handle").center(), editor.rect("Move sword along Y").center());
    editor.drag(tip, tip + (tip - origin) * 0.5);
    let moved = sockets(&editor, "default").remove(0);
    assert!(moved.position.y > 0.05 && moved.position.with_y(0.0).length() < 1e-3, "{}", moved.position);
    assert!(
        editor.rect("sword handle").center().distance(origin.lerp(tip, 0.5)) < 3.0,
        "it follows the pointer"
    );

    let grip = editor.rect("Turn sword about Z").center();
    editor.drag(grip, grip + (grip - editor.rect("sword handle").center()).rot90().normalized() * 20.0);
    let turned = sockets(&editor, "default").remove(0);
    assert!(
        turned.rotation.z.abs() > 10.0 && turned.rotation.with_z(0.0) == Vec3::ZERO,
        "{}",
        turned.rotation
    );
    assert_eq!(turned.position, moved.position);
    editor.undo();
    assert_eq!(sockets(&editor, "default"), [moved]);
    editor.undo();
    assert_eq!(sockets(&editor, "default")[0].position, Vec3::ZERO);
}

#[test]
fn a_clicked_bone_takes_the_prop() {
    let mut editor = Editor::on_sample("locomotion");
    write_blade(&editor, "shield", 0.5);
    editor.click("Play or pause");
    editor.click("Show the skeleton");
    editor.click("Front view");
    let [elbow, wrist] = ["Joint forearm_l", "Joint hand_l"].map(|joint| editor.rect(joint).center());
    editor.click(elbow.lerp(wrist, 0.6) + vec2(1.0, 0.0));
    editor.click("Attach a prop to forearm_l");
    editor.pick_file("shield.gltf");
    assert_tip(&editor, "shield", "forearm_l", Vec3::Y * 0.5);
}

#[test]
fn a_dataset_overrides_a_prop_inherits_it_again_and_keeps_it_when_its_parent_goes() {
    let mut editor = armed();
    write_blade(&editor, "dagger", 0.3);
    editor.click("Datasets tab");
    editor.click("Derive dataset");
    editor.enter("rogue");
    assert_tip(&editor, "sword", "hand_r", Vec3::Y);
    if !editor.shows("Prop file") {
        editor.click("Socket sword");
    }
    editor.choose("Prop file", "Choose a model file…");
    editor.pick_file("dagger.gltf");
    assert_tip(&editor, "sword", "hand_r", Vec3::Y * 0.3);
    assert_eq!(sockets(&editor, "default")[0].prop, "sword.gltf");
    editor.click("Inherit this socket");
    assert_tip(&editor, "sword", "hand_r", Vec3::Y);
    editor.undo();

    editor.click("Derive dataset");
    editor.enter("thief");
    editor.click("Dataset rogue");
    editor.click("Delete dataset");
    assert_eq!(sockets(&editor, "thief")[0].prop, "dagger.gltf");
}

#[test]
fn a_dataset_wears_the_mesh_of_another_file() {
    let mut editor = Editor::on_sample("locomotion");
    let part = editor.app().project().assets().unwrap().model().meshes[0].name.clone();
    let mut other = fs::read(editor.path("mannequin.glb")).unwrap();
    let (old, new) = (format!("\"{part}\""), format!("\"{}\"", "x".repeat(part.len())));
    while let Some(at) = other.windows(old.len()).position(|bytes| bytes == old.as_bytes()) {
        other[at..at + old.len()].copy_from_slice(new.as_bytes());
    }
    fs::write(editor.path("other.glb"), other).unwrap();
    editor.fill("Value of speed", "3");
    editor.play(0.4);
    editor.click("Play or pause");
    let own = editor.app().shown_vertices(&part);

    editor.click("Datasets tab");
    editor.click("Derive dataset");
    editor.enter("twin");
    editor.choose("Mesh file", "Choose a model file…");
    editor.pick_file("other.glb");
    let worn = editor.app().shown_vertices(&"x".repeat(part.len()));
    assert!(editor.app().shown_vertices(&part).is_empty() && !own.is_empty() && worn.len() == own.len());
    assert!(
        worn.iter().zip(&own).all(|(worn, own)| worn.distance(*own) < 1e-4),
        "a copy of the skin lies on it"
    );
    editor.click("Dataset default");
    assert_eq!(editor.app().shown_vertices(&part).len(), own.len());
}

#[test]
fn a_prop_is_read_again_when_its_file_changes() {
    let mut editor = armed();
    write_blade(&editor, "sword", 1.75);
    editor.wait_until(|editor| {
        let corners = editor.app().shown_vertices("Prop sword");
        corners.len() == 3 && (corners[0].distance(corners[1]) - 1.75).abs() < 1e-3
    });
}

#[test]
fn a_lost_file_is_a_warning_and_a_lost_joint_or_a_repeated_name_an_error() {
    let mut editor = armed();
    editor.click("Add a socket");
    editor.fill("Socket name", "sword");
    editor.label_with("A socket needs a name that no other has");
    editor.save();
    fs::remove_file(editor.path("sword.gltf")).unwrap();
    let text = editor.text().replace("\"socket\", joint: \"hand_r\"", "\"sword\", joint: \"tail\"");
    let problems = |editor: &Editor| {
        let problems = editor.app().project().build().problems.into_iter();
        let mut found: Vec<_> =
            problems.filter(|it| it.key == Key::default_dataset()).map(|it| (it.severity, it.code)).collect();
        found.sort();
        found
    };
    let mut editor = editor.restart_on("locomotion.graph.ron");
    assert_eq!(problems(&editor), [(Severity::Warning, Code::UnreadableFile)]);
    assert!(editor.app().instance().is_some());

    fs::write(editor.path("locomotion.graph.ron"), text).unwrap();
    editor = editor.restart_on("locomotion.graph.ron");
    assert_eq!(
        problems(&editor)[..2],
        [(Severity::Error, Code::Duplicate), (Severity::Error, Code::MissingJoint)]
    );
    editor.click("Problems tab");
    editor.label_with("no joint `tail` for the socket `sword`");
}

#[test]
fn two_sides_sockets_merge_and_reach_the_bindings() {
    let mut editor = armed();
    editor.save();
    let theirs = editor.text().replace(
        "prop: \"sword.gltf\"),",
        "scale: 3.0, prop: \"sword.gltf\"), (name: \"hat\", joint: \"head\"),",
    );
    editor.fill("Position Y", "0.5");
    editor.click("Add a socket");
    fs::write(editor.path("locomotion.graph.ron"), theirs).unwrap();
    editor.save();
    let merged = sockets(&editor, "default");
    assert!(!editor.document().has_conflicts() && merged.len() == 3, "{merged:?}");
    assert_eq!((merged[0].position.y, merged[0].scale), (0.5, 3.0));

    let project = editor.app().project();
    let bindings = limber_project::bindings::Bindings::of(project, &project.build()).unwrap();
    assert!(
        bindings.code(limber_project::bindings::Language::Rust).contains("pub const HAT: &str = \"hat\";")
    );
    assert!(
        bindings
            .code(limber_project::bindings::Language::C)
            .contains("#define LOCOMOTION_SOCKET_SWORD \"sword\"")
    );
}

#[test]
fn a_hidden_part_is_saved_with_the_graph() {
    let mut editor = armed();
    editor.choose("Show or hide parts", "Prop sword");
    editor.press(eframe::egui::Key::Escape);
    editor.save();
    let mut editor = editor.restart_on("locomotion.graph.ron");
    assert_eq!(editor.document().preview_settings().hidden_parts, ["Prop sword"]);
    editor.choose("Show or hide parts", "Prop sword");
    assert!(!editor.text().contains("hidden_parts"));
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn a_file_with_several_parts_asks_which_is_the_prop() {
    let mut editor = Editor::on_sample("locomotion");
    editor.copy_from_corpus(&["Knight.glb"]);
    editor.click("Scene tab");
    for (answer, expected) in
        [("Cancel", None), ("1H_Sword", Some(["1H_Sword"; 2])), ("The whole file", Some(["Knight", ""]))]
    {
        editor.click("Attach a prop");
        editor.pick_file("Knight.glb");
        assert!(editor.shows("Which part of Knight.glb?"));
        editor.click(answer);
        assert_eq!(sockets(&editor, "default").last().map(|it| [&*it.name, &*it.part]), expected);
    }
}
