//! Aligning and distributing.

use glam::vec2;
use limber_document::edit::Alignment;
use limber_document::edit::Alignment::*;
use limber_document::{Scope, Spot};
use limber_testing::Sketch;

use super::{keys, undoable};

/// Where boxes of 100×40, 200×60 and 120×100 stand afterwards.
fn aligned(corners: [[f32; 2]; 3], how: Alignment) -> [[f32; 2]; 3] {
    let mut sketch = Sketch::new(
        "item root/pose a Comment(width: 100.0, height: 40.0)
        item root/pose b Comment(width: 200.0, height: 60.0)
        item root/pose c Comment(width: 120.0, height: 100.0)",
    );
    let spots: Vec<Spot> = keys("a b c").into_iter().map(Spot::Item).collect();
    sketch.edit(|edit| {
        spots.iter().zip(corners).for_each(|(spot, [x, y])| edit.place(spot.clone(), vec2(x, y)));
        Ok(())
    });
    undoable(&mut sketch.document, |edit| {
        edit.align(&Scope::root(), &spots, how);
        Ok(())
    });
    [0, 1, 2].map(|index| sketch.document.position(&spots[index]).unwrap().into())
}

#[test]
fn boxes_line_up_within_the_box_around_them() {
    // They span 0 to 620 across, and 10 to 410 down.
    let corners = [[0.0, 100.0], [120.0, 350.0], [500.0, 10.0]];
    let across = [
        (Left, [0, 0, 0]),
        (Centre, [260, 210, 250]),
        (Right, [520, 420, 500]),
        (DistributeAcross, [0, 200, 500]),
    ];
    for (how, xs) in across {
        assert_eq!(aligned(corners, how), [0, 1, 2].map(|at| [xs[at] as f32, corners[at][1]]), "{how:?}");
    }
    let down = [
        (Top, [10, 10, 10]),
        (Middle, [190, 180, 160]),
        (Bottom, [370, 350, 310]),
        (DistributeDown, [210, 350, 10]),
    ];
    for (how, ys) in down {
        assert_eq!(aligned(corners, how), [0, 1, 2].map(|at| [corners[at][0], ys[at] as f32]), "{how:?}");
    }
}

#[test]
fn distributing_a_heap_spreads_it_out() {
    assert_eq!(aligned([[0.0; 2]; 3], DistributeDown), [[0.0, 0.0], [0.0, 56.0], [0.0, 132.0]]);
}
