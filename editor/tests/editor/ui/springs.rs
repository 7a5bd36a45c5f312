//! Setting up spring bones by clicking the character, and taking over a VRM's own.

use eframe::egui::vec2;
use glam::Vec3;
use limber_document::Scope;
use limber_document::kinds::{SpringBones, SpringChain, SpringCollider, SpringShape};

use super::driver::Editor;

fn node(editor: &Editor) -> SpringBones {
    editor.document().all::<SpringBones>(&Scope::root()).next().unwrap().1.clone()
}

#[test]
fn a_spring_chain_is_clicked_tuned_undone_saved_and_exported() {
    let mut editor = Editor::on_sample("locomotion");
    editor.append("spring bones", "Spring bones");
    editor.click("Node Spring bones");
    editor.label_with("It has no chains");
    editor.click("Pick the first joint of a new chain");
    editor.click("Joint upper_arm_l");
    editor.frames(2);
    assert_eq!(node(&editor).chains[0].joint, "upper_arm_l");

    // With no stiffness, an arm points where gravity does.
    editor.fill("Stiffness of key 1", "0");
    editor.fill("Gravity of key 1", "2");
    editor.fill("Gravity direction X", "1");
    editor.play(2.0);
    let arm = |editor: &Editor| (editor.joint("hand_l") - editor.joint("upper_arm_l")).normalize();
    assert!(arm(&editor).distance(Vec3::new(1.0, -1.0, 0.0).normalize()) < 0.05, "{}", arm(&editor));

    // The arm hangs at rest, so it started with the drag of hair.
    editor.click("Add a key");
    editor.fill("Drag of key 2", "0.8");
    let keys =
        |editor: &Editor| Vec::from_iter(node(editor).chains[0].keys.iter().map(|it| (it.at, it.drag)));
    assert_eq!(keys(&editor), [(0.0, 0.25), (1.0, 0.8)]);
    editor.click("Remove key 1");
    assert_eq!(keys(&editor), [(1.0, 0.8)]);
    editor.click("Delete chain");
    assert!(node(&editor).chains.is_empty());
    editor.undo();
    editor.undo();
    assert_eq!(keys(&editor), [(0.0, 0.25), (1.0, 0.8)]);

    editor.click("Tasks tab");
    editor.choose("Level of detail", "No physics");
    editor.play(0.1);
    assert!(arm(&editor).y < -0.9);

    editor.save();
    editor.click("Export dataset");
    editor.pick_file("arm.limber");
    let export = limber_runtime::Graph::open(editor.path("arm.limber")).unwrap();
    assert!(export.is_same_export(editor.instance().graph()));
    assert_eq!(node(&editor), node(&editor.restart_on("locomotion.graph.ron")));
}

#[test]
fn a_spring_collider_is_added_dragged_ignored_and_deleted() {
    let mut editor = Editor::on_sample("springs");
    editor.click("Play or pause");
    editor.click("Node Spring bones");
    editor.click("Pick the joint of a new collider");
    editor.click("Joint head");
    editor.frames(2);
    let added = |editor: &Editor| node(editor).colliders[3].clone();
    assert_eq!(added(&editor).joint, "head");
    editor.choose("Shape", "Sphere");
    editor.fill("Offset Y", "0");
    editor.fill("Radius", "0.1");

    let centre = editor.rect("Offset of the collider handle").center();
    editor.drag(centre, centre + vec2(0.0, -25.0));
    let rim = editor.rect("Radius of the collider handle").center();
    editor.drag(rim, rim + vec2(15.0, 0.0));
    assert!(added(&editor).offset.y > 0.04 && added(&editor).radius > 0.12, "{:?}", added(&editor));
    editor.undo();
    assert!(added(&editor).offset.y > 0.04 && added(&editor).radius == 0.1);

    editor.choose("Shape", "Plane");
    let tip = editor.rect("Normal of the collider handle").center();
    editor.drag(tip, tip + vec2(30.0, 0.0));
    assert!(added(&editor).normal.y < 0.99 && !editor.shows("Radius of the collider handle"));

    // Joints have labels only while one is asked for.
    editor.click("Pick the first joint of a new chain");
    let tail = editor.rect("Joint tail_5").center();
    editor.click("Stop picking");
    editor.click(tail);
    editor.click("Collides with head");
    assert_eq!(node(&editor).chains[0].ignores, ["head"]);
    editor.click("Collider head");
    editor.fill("Label", "crown");
    assert_eq!(node(&editor).chains[0].ignores, ["crown"]);
    editor.click("Delete collider");
    assert!(node(&editor).colliders.len() == 3 && node(&editor).chains[0].ignores.is_empty());
}

/// A post with a box of skin. A horn stands on its top, and a strand hangs from there to a bare tip.
fn post_with_a_strand() -> limber_import::Model {
    use limber_runtime::{Skeleton, Transform};
    let joints = [
        ("post", None, Vec3::Y),
        ("strand", Some(0), Vec3::new(0.0, 0.6, -0.2)),
        ("lock", Some(1), Vec3::NEG_Y * 0.2),
        ("lock_end", Some(2), Vec3::NEG_Y * 0.2),
        ("horn", Some(0), Vec3::Y * 0.6),
        ("point", Some(4), Vec3::Y * 0.2),
    ];
    let rests = joints
        .map(|(name, parent, translation)| (name, parent, Transform { translation, ..Transform::IDENTITY }));
    let mut model = limber_import::Model::new(Skeleton::new(rests).unwrap(), Vec::new()).unwrap();
    let corners = (0..8).map(|bits| {
        Vec3::select(
            glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0),
            Vec3::new(0.3, 0.4, 0.15),
            Vec3::new(-0.3, 0.1, -0.15),
        )
    });
    let skin = corners.map(|corner| (0, corner)).chain([1, 2, 4, 5].map(|joint| (joint, Vec3::ZERO)));
    let bind = |joint| limber_import::Binding { joint, inverse_bind: glam::Mat4::IDENTITY };
    let mut mesh = limber_import::Mesh::default();
    mesh.bindings.extend((0..6).map(bind));
    for (joint, place) in skin {
        mesh.positions.push(place);
        mesh.joints.push([joint; 4]);
        mesh.weights.push([1.0, 0.0, 0.0, 0.0]);
    }
    model.meshes.push(mesh);
    model
}

#[test]
fn a_new_chain_has_weight_if_it_hangs_and_a_new_collider_fills_the_skin() {
    let model = post_with_a_strand();
    let [strand, horn] = [1, 4].map(|joint| SpringChain::fitted(&model, joint));
    assert_eq!((strand.keys[0].gravity, strand.tip), (0.6, 0.0));
    assert_eq!((horn.keys[0].gravity, horn.tip), (0.0, 0.07));
    // The box is 0.6 m wide, and 0.3 m high and deep.
    let SpringCollider { shape, offset, to, radius, .. } = SpringCollider::fitted(&model, 0, "post".into());
    assert_eq!((shape, radius), (SpringShape::Capsule, 0.15));
    assert_eq!([offset, to], [Vec3::new(-0.15, 0.25, 0.0), Vec3::new(0.15, 0.25, 0.0)]);
}

#[test]
fn a_hanging_chain_is_picked_with_weight_and_a_collider_is_picked_through_it() {
    let mut editor = Editor::on_sample("locomotion");
    editor.append("spring bones", "Spring bones");
    editor.click("Play or pause");
    editor.click("Pick the first joint of a new chain");
    let knee = editor.rect("Joint shin_l").center();
    editor.click("Joint thigh_l");
    editor.frames(2);
    assert_eq!(node(&editor).chains[0].keys[0].gravity, 0.6);
    editor.click("Chain thigh_l");
    editor.click("Pick the joint of a new collider");
    assert!(editor.shows("Joint shin_r") && !editor.shows("Joint shin_l"));
    editor.click(knee);
    editor.frames(2);
    assert!(node(&editor).colliders.iter().all(|collider| !collider.joint.ends_with("_l")));
}

#[test]
fn editing_a_spring_in_mid_swing_keeps_its_place() {
    let mut editor = Editor::on_sample("springs");
    editor.click("Node Spring bones");
    editor.click("Chain tail_1");
    editor.click("Fire twirl");
    editor.play(0.5);
    editor.click("Play or pause");
    let [hips, first, tip] = ["hips", "tail_1", "tail_5"].map(|joint| editor.joint(joint).with_y(0.0));
    assert!((tip - first).angle_between(first - hips) > 0.5, "the tail lags behind the turn");
    editor.fill("Stiffness of key 2", "0.7");
    assert_eq!(node(&editor).chains[0].keys[1].stiffness, 0.7);
    assert!(editor.joint("tail_5").with_y(0.0).distance(tip) < 0.005);

    editor.click("Why?");
    editor.frames(3);
    editor.label_with("The chains swung");
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn a_vrms_springs_are_used_by_a_new_node_and_copied_to_edit() {
    let folder = tempfile::tempdir().unwrap();
    let (corpus, model) = (std::env::var_os("LIMBER_CORPUS").unwrap(), folder.path().join("godette.vrm"));
    std::fs::write(
        &model,
        std::fs::read(std::path::Path::new(&corpus).join("vrm/Godette_vrm_v4.vrm")).unwrap(),
    )
    .unwrap();
    let mut editor = Editor::start(folder, &model);
    editor.append("spring bones", "Spring bones");
    editor.click("Node Spring bones");
    editor.label_with("has 8 chains and 4 colliders");
    editor.click("Copy them to edit");
    let copied = node(&editor);
    assert_eq!((copied.from_model, copied.chains.len(), copied.colliders.len()), (false, 8, 4));
    editor.click("Chain Ribbon");
    editor.fill("Stiffness of key 1", "1");
    editor.undo();
    editor.undo();
    assert!(node(&editor).from_model && node(&editor).chains.is_empty());
}
