//! The guess at the joints that a far character goes without.

use limber_document::Key;
use limber_document::far::FarJoints;
use limber_document::kinds::JointSocket;
use limber_import::Model;
use limber_testing::Sketch;

fn left_out(sketch: &Sketch) -> Vec<&str> {
    let model = sketch.assets.model();
    let animated = FarJoints::new(&sketch.document, model).animated();
    model.skeleton.names().iter().zip(animated).filter(|it| !it.1).map(|it| it.0.as_str()).collect()
}

#[test]
fn a_joint_with_a_socket_stays_animated_with_its_ancestors() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/mannequin.glb");
    let mut sketch = Sketch::on(&Model::load(path).unwrap(), "result @idle");
    let ring = JointSocket { name: "ring".into(), joint: "fingertips_l".into(), ..JointSocket::default() };
    sketch.edit(|edit| edit.add_socket(&Key::default_dataset(), ring));
    assert_eq!(left_out(&sketch), ["thumb_l", "fingers_r", "fingertips_r", "thumb_r", "toe_l", "toe_r"]);
}

#[test]
fn a_skeleton_that_is_no_body_keeps_every_joint() {
    assert_eq!(left_out(&Sketch::new("clip A 0 1 1\n result @A")), [""; 0]);
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn the_knight_goes_without_its_controls_and_keeps_the_joints_of_its_weapons() {
    let corpus = std::env::var("LIMBER_CORPUS").expect("set LIMBER_CORPUS");
    let model = Model::load(format!("{corpus}/rigs/Knight.glb")).unwrap();
    let sketch = Sketch::on(&model, "result @Idle");
    let left_out = left_out(&sketch);
    assert!(left_out.contains(&"kneeIK.l") && left_out.contains(&"toes.r"), "{left_out:?}");
    assert!(!left_out.iter().any(|joint| joint.starts_with("handslot")), "{left_out:?}");
}
