//! The gauges, on motion whose readings follow from arithmetic.

use glam::{Affine3A, Vec3};
use limber_debug::Gauges;
use limber_import::Model;
use limber_testing::assert_near;

#[test]
fn a_rest_pose_that_is_carried_along_slides_sinks_and_accelerates_as_it_is_carried() {
    let model = Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/mannequin.glb")).unwrap();
    let (skeleton, mut gauges) = (&model.skeleton, Gauges::new(model.body()));
    let mut carry = |to: Vec3| {
        gauges.watch(skeleton, skeleton.rest_pose(), Affine3A::from_translation(to), 0.1);
        (gauges.slide(), gauges.sink(), gauges.pop().map(|it| it.1))
    };
    assert_eq!(carry(Vec3::ZERO), (None, Some(0.0), None));
    let (slide, _, pop) = carry(Vec3::new(0.3, 0.0, 0.4));
    assert_near(slide.unwrap(), 5.0);
    assert_eq!(pop, None);
    // It goes on at 5 m/s, and starts to drop at 2 m/s.
    let (slide, sink, pop) = carry(Vec3::new(0.6, -0.2, 0.8));
    assert_near(slide.unwrap(), 5.0);
    assert_near(sink.unwrap(), 0.2);
    assert_near(pop.unwrap(), 20.0);
}
