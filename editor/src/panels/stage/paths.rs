//! The next second of motion matching: the path that is wanted, and that of the take which was chosen for it.

use eframe::egui::Stroke;
use glam::{Affine3A, Vec3};
use limber_runtime::parts::PathPoint;

use crate::context::Context;
use crate::theme;
use crate::viewport::Pen;

/// An arrow for the facing stands on every so many points, and is this long, in leg lengths.
const ARROW_EVERY: usize = 4;
const ARROW: f32 = 0.25;

pub fn show(cx: &Context<'_>, pen: &Pen, world: Affine3A) {
    let instance = cx.preview.character.instance.as_ref().filter(|_| cx.preview.clip.is_none());
    let Some((instance, model)) = instance.zip(cx.model()) else { return };
    let colors = theme::colors();
    for paths in instance.match_paths() {
        let forward = model.body().forward() * ARROW * paths.leg_length;
        let placed = |&(place, _): &PathPoint| world.transform_point3(Vec3::new(place.x, 0.0, place.y));
        pen.line(&paths.chosen.each_ref().map(placed), Stroke::new(2.5, colors.good));
        pen.dashed(&paths.wanted.each_ref().map(placed), Stroke::new(2.0, colors.selected));
        for (path, color) in [(&paths.chosen, colors.good), (&paths.wanted, colors.selected)] {
            for point in path.iter().step_by(ARROW_EVERY).skip(1) {
                pen.arrow(placed(point), world.transform_vector3(forward.rotate_y(point.1)), color);
            }
        }
    }
}
