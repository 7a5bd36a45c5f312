//! Import settings, and the signs that they are needed.

use glam::{Vec3, vec3};
use limber_import::{Axes, Axis, Misfit, Model};

use crate::corpus::skinned_bounds;
use crate::file::File;
use crate::people::*;
use crate::rigs::rigs;
use crate::support::*;

#[test]
fn scale_and_axes_move_joints_keys_and_skin_alike() {
    // Z up and facing -Y: a point (x, y, z) goes to (x, z, -y).
    let (axes, moved) = (Axes::new(Axis::Z, Axis::NegY), |it: Vec3| vec3(it.x, it.z, -it.y) * 0.5);
    let model = PERSON.moving(1, Vec3::ONE);
    let turned = model.placed(0.5, axes).unwrap();
    let [before, after] = [&model, &turned].map(|it| placed(&it.skeleton, &it.clips[0], 0.7));
    before.iter().zip(after).for_each(|(before, after)| assert_near(after.0, moved(before.0), 1e-5));

    let model = File::skinned().load();
    let ((low, high), after) = (skinned_bounds(&model), skinned_bounds(&model.placed(0.5, axes).unwrap()));
    assert_near(after.0, moved(low).min(moved(high)), 1e-5);
    assert_near(after.1, moved(low).max(moved(high)), 1e-5);
}

#[test]
fn a_character_that_is_huge_tiny_or_lying_is_noticed_and_the_cure_works() {
    assert_eq!(PERSON.still().misfits(), []);
    for (unit, expected) in [(0.01, 0.01), (0.0254, 0.0254), (100.0, 100.0)] {
        let misfits = Person { unit, ..PERSON }.still().misfits();
        assert!(matches!(misfits[..], [Misfit::Size { factor, .. }] if factor == expected), "{misfits:?}");
    }
    let all = Axis::ALL.into_iter().flat_map(|up| Axis::ALL.map(|forward| Axes::new(up, forward)));
    for wrong in all.filter(|axes| axes.up() != Axis::Y) {
        let model = PERSON.still();
        let [Misfit::Lying(cure)] = model.placed(1.0, wrong).unwrap().misfits()[..] else {
            panic!("{wrong:?}")
        };
        assert_eq!(wrong.then(cure), Axes::default());
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_files_are_noticed_only_where_they_should_be() {
    let rigs = rigs();
    let misfits = |file: &str| Model::load(rigs.join(file)).unwrap().misfits();
    for file in
        ["Knight.glb", "mannequiny.glb", "robot.glb", "TRex.glb", "pab_arnaud.fbx", "pab_locomotions.fbx"]
    {
        assert_eq!(misfits(file), [], "{file}");
    }
    for file in ["Fox.glb", "jesse_dance.bvh"] {
        assert!(matches!(misfits(file)[..], [Misfit::Size { factor: 0.01, .. }]), "{file}");
    }
    assert!(
        matches!(misfits("dab.bvh")[..], [Misfit::Size { .. }, Misfit::Lying(axes)] if axes.up() == Axis::Z)
    );
}
