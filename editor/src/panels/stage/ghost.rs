//! The recorded pose, drawn over the one that the edited graph gives.

use eframe::egui::Stroke;
use glam::Vec3;
use limber_runtime::Skeleton;

use crate::preview::Ghost;
use crate::theme;
use crate::viewport::Pen;

pub fn show(pen: &Pen, ghost: &Ghost, skeleton: &Skeleton) {
    let places: Vec<Vec3> =
        ghost.joints.iter().map(|joint| ghost.world.transform_point3(joint.w_axis.truncate())).collect();
    // A root lies on the ground, and its bone to the hips is no part of the body.
    let bones = || {
        (0..places.len()).filter_map(|joint| {
            Some([skeleton.parent(joint).filter(|&parent| skeleton.parent(parent).is_some())?, joint])
        })
    };
    let length = |[a, b]: [usize; 2]| places[a].distance(places[b]);
    let longest = bones().map(length).fold(0.0, f32::max);
    let color = theme::colors().scene.bone;
    for bone in bones() {
        let radius = (0.2 * length(bone)).min(0.075 * longest);
        pen.capsule(
            bone.map(|joint| places[joint]),
            radius,
            color.gamma_multiply(0.3),
            Stroke::new(1.0, color.gamma_multiply(0.8)),
        );
    }
}
