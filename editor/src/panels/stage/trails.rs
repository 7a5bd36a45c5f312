//! Where the character has been and will be: the trails of chosen joints, and onion skins.

use std::borrow::Cow;
use std::collections::BTreeSet;

use eframe::egui::{Stroke, Ui};
use glam::Vec3;

use crate::preview::{Moment, Preview};
use crate::viewport::{Pen, Scene};

/// A trail has a point for each sixtieth of a second, and this many on each side of the pose on show.
const TRAIL_STEPS: i8 = 60;
/// How many onion skins there are on each side of the pose on show, and the seconds between them.
const SKINS: i8 = 3;
const SKIN_SPACING: f32 = 0.1;

/// The poses to draw as onion skins, the faintest first, each with its time from -1 to 1.
pub fn onion_skins(preview: &Preview) -> Vec<(Cow<'_, Moment>, f32)> {
    let steps = (1..=SKINS).rev().flat_map(|step| [-step, step]).map(f32::from);
    steps.filter_map(|step| Some((preview.moment(step * SKIN_SPACING)?, step / f32::from(SKINS)))).collect()
}

/// The trails of the joints with these names, each in the world, with its points' steps from the pose on show.
pub fn of(preview: &Preview, scene: &Scene<'_>, names: &BTreeSet<String>) -> Vec<Vec<(i8, Vec3)>> {
    let joints: Vec<usize> = names.iter().filter_map(|name| scene.model.skeleton.find(name)).collect();
    let mut trails = vec![Vec::new(); joints.len()];
    for step in (-TRAIL_STEPS..=TRAIL_STEPS).filter(|_| !joints.is_empty()) {
        let Some(moment) = preview.moment(f32::from(step) / 60.0) else { continue };
        for (trail, matrix) in
            trails.iter_mut().zip(joints.iter().filter_map(|&joint| moment.joints.get(joint)))
        {
            trail.push((step, moment.world.transform_point3(matrix.w_axis.truncate())));
        }
    }
    trails
}

/// The dots are a thirtieth of a second apart, so their spacing shows the speed.
pub fn show(ui: &Ui, pen: &Pen, scene: &Scene<'_>, trails: &[Vec<(i8, Vec3)>]) {
    let (painter, [earlier, later, _]) = (ui.painter_at(pen.area()), scene.colors.axes);
    for &[(_, from), (step, to)] in trails.iter().flat_map(|trail| trail.array_windows()) {
        let fading = 1.0 - 0.8 * f32::from(step.abs()) / f32::from(TRAIL_STEPS);
        let color = if step <= 0 { earlier } else { later }.gamma_multiply(fading);
        pen.line(&[from, to], Stroke::new(1.5, color));
        if let Some(dot) = pen.project(to).filter(|_| step % 2 == 0) {
            painter.circle_filled(dot, 2.0, color);
        }
    }
}
