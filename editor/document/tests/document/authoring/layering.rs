//! Adding a layer over a pose graph.

use limber_document::kinds::{Layer, LayerBlend, StateMachine};
use limber_document::{Content, Document, Part, Scope};
use limber_testing::{Player, Sketch, assert_mentions, assert_near, key};

use super::{assert_no_overlap, refused, undoable};

const BASE: &str = "clip A 1 1 1\nclip B 7 7 1\nslot B\nresult @A\nitem root/pose loose Clip(slot: 'slot-B')";

#[test]
fn a_new_layer_starts_off_and_a_second_joins_the_same_blend_on_top() {
    let (mut sketch, root) = (Sketch::new(BASE), Scope::root());
    let first = undoable(&mut sketch.document, |edit| {
        edit.settle(&root);
        edit.wrap_in_layers(&root, None)
    });
    let machine = sketch.document.get::<Layer>(&first).unwrap().source.get().unwrap();
    let machine = sketch.document.get::<StateMachine>(machine).unwrap();
    assert!(!machine.name.is_empty());
    assert_eq!(sketch.document.content(machine.entry.get().unwrap()), Content::Off);
    assert_near(Player::new(sketch.graph("default")).step(0.1).x(), 1.0);
    assert_no_overlap(&sketch.document, &root);

    let second = undoable(&mut sketch.document, |edit| edit.wrap_in_layers(&root, Some(&key("loose"))));
    let blends: Vec<_> = sketch.document.all::<LayerBlend>(&root).map(|(_, it)| it.layers.clone()).collect();
    assert_eq!(blends, [[first.into(), second.into()]]);
    assert_near(Player::new(sketch.graph("default")).step(0.1).x(), 7.0);
    assert_no_overlap(&sketch.document, &root);
}

#[test]
fn a_layer_needs_a_pose_canvas_a_base_and_a_free_source() {
    let (mut document, root) = (Sketch::new(BASE).document, Scope::root());
    assert_mentions(
        refused(&mut document, |edit| edit.wrap_in_layers(&root, Some(&key("clip-A")))),
        &["in use"],
    );
    assert_mentions(
        refused(&mut document, |edit| edit.wrap_in_layers(&root, Some(&key("slot-A")))),
        &["no pose"],
    );
    assert_mentions(
        refused(&mut Document::empty(""), |edit| edit.wrap_in_layers(&root, None)),
        &["Wire one"],
    );
    let states = key("m").scope(Part::States);
    assert_mentions(
        refused(&mut Sketch::new("").document, |edit| edit.wrap_in_layers(&states, None)),
        &["pose graph"],
    );
}
