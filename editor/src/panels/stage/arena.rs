//! What the flee driver adds to the picture: walls, threats to drag, and each character's directions.

use eframe::egui::{Stroke, Ui};
use glam::{Vec2, Vec3, Vec3Swizzles};
use limber_runtime::flee::Walls;

use crate::context::Context;
use crate::preview::{Control, Herd};
use crate::theme;
use crate::viewport::{Grip, Handle, Pen};

/// In metres.
const WALL_HEIGHT: f32 = 0.4;
const ARROW_LENGTH: f32 = 1.4;

pub fn corners(walls: Walls) -> [Vec2; 4] {
    let (min, max) = (walls.min(), walls.max());
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

pub fn show(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, herd: &Herd) {
    let (colors, terrain) = (theme::colors(), cx.preview.scene.floor.terrain);
    let level = |at: Vec2| Vec3::new(at.x, 0.0, at.y);
    let grounded = |at: Vec2| level(at).with_y(terrain.height(level(at)));
    for corners in herd.walls().map(corners).iter() {
        for side in 0..4 {
            let [a, b] = [side, (side + 1) % 4].map(|corner| level(corners[corner]));
            let wall = [a, b, b + Vec3::Y * WALL_HEIGHT, a + Vec3::Y * WALL_HEIGHT, a];
            pen.fan(&wall, colors.weak.gamma_multiply(0.18));
            pen.line(&wall, Stroke::new(1.0, colors.weak));
        }
    }
    for (at, ways) in herd.flights() {
        for (way, color) in [
            (ways.radial, colors.scene.heat),
            (ways.sideways, colors.scene.bone),
            (ways.direction, colors.strong),
        ] {
            pen.arrow(grounded(at), level(way) * ARROW_LENGTH, color);
        }
    }
    let alert = cx.preview.scene.settings.steering.alert_radius;
    for (index, threat) in herd.threats.iter().enumerate() {
        let ring = (0..=48).map(|step| {
            grounded(threat.position + Vec2::from_angle(step as f32 * std::f32::consts::TAU / 48.0) * alert)
        });
        pen.dashed(&ring.collect::<Vec<_>>(), Stroke::new(1.0, colors.error.gamma_multiply(0.5)));
        let (id, label, mut at) =
            (ui.id().with(("threat", index)), format!("Threat {}", index + 1), grounded(threat.position));
        let moved = pen.handle(
            ui,
            &Handle { id, label: &label, tagged: true, grip: Grip::Ground, color: colors.error },
            &mut at,
            None,
        );
        let held = ui.ctx().is_being_dragged(id);
        if moved || held != threat.held {
            cx.control(Control::MoveThreat { index, to: at.xz(), held });
        }
    }
}
