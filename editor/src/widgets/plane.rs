//! A plot's plane on the screen, with its grid.

use eframe::egui::emath::{RectTransform, smart_aim};
use eframe::egui::{Align2, FontId, Painter, Pos2, Rect, Stroke, pos2};
use glam::Vec2;

use crate::theme;

/// The least and the greatest point on show.
pub type Extent = [Vec2; 2];

pub struct Plane {
    to_screen: RectTransform,
    extent: Extent,
    across: Across,
}

/// The extent that holds these points. A direction always has its whole circle.
pub fn extent(points: impl Iterator<Item = Vec2>, is_polar: bool) -> Extent {
    let (low, high) = points.fold((Vec2::ZERO, Vec2::ZERO), |(low, high), it| (low.min(it), high.max(it)));
    let pad = Vec2::select(low.cmpeq(high), Vec2::ONE, 0.08 * (high - low));
    match is_polar {
        true => [Vec2::new(-180.0, 0.0), Vec2::new(180.0, high.y + pad.y)],
        false => [low - pad, high + pad],
    }
}

/// Whether a parameter is one of the angles that the Build menu makes, which grow to the character's left.
pub fn grows_leftwards(parameter: &str) -> bool {
    matches!(parameter, "direction" | "aim_yaw")
}

/// The ends of a parameter's range as they lie on a slider or a pad.
pub fn left_to_right<T>(parameter: &str, [min, max]: [T; 2]) -> [T; 2] {
    if grows_leftwards(parameter) { [max, min] } else { [min, max] }
}

/// What a plot has across it. An angle to the character's left lies on the left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Across {
    Number,
    Leftwards,
    /// The whole circle, in degrees to the left.
    Direction,
}

impl Plane {
    pub fn new(area: Rect, extent @ [low, high]: Extent, across: Across) -> Self {
        let [left, right] = if across == Across::Number { [low.x, high.x] } else { [high.x, low.x] };
        let corners = Rect::from_min_max(pos2(left, high.y), pos2(right, low.y));
        Self { to_screen: RectTransform::from_to(corners, area), extent, across }
    }

    pub fn area(&self) -> Rect {
        *self.to_screen.to()
    }

    pub fn on_screen(&self, point: Vec2) -> Pos2 {
        self.to_screen * pos2(point.x, point.y)
    }

    /// The roundest point within a few pixels of the pointer.
    pub fn under(&self, pointer: Pos2) -> Vec2 {
        let near =
            |by: f32| self.to_screen.inverse() * self.area().clamp(pointer + eframe::egui::Vec2::splat(by));
        let [one, other] = [near(-2.5), near(2.5)];
        [0, 1].map(|axis| smart_aim::best_in_range_f64(one[axis].into(), other[axis].into()) as f32).into()
    }

    pub fn draw_grid(&self, painter: &Painter) {
        let (colors, area) = (theme::colors(), self.area());
        for axis in 0..2 {
            let (low, high) = (self.extent[0][axis], self.extent[1][axis]);
            let least = (high - low) * [60.0, 26.0][axis] / area.size()[axis].max(30.0);
            let decade = 10_f32.powf(least.log10().floor());
            let round = [1.0, 2.0, 5.0].map(|it| it * decade).into_iter().find(|&it| it >= least);
            let is_direction = self.across == Across::Direction && axis == 0;
            let step =
                if is_direction { 45.0 * (least / 45.0).ceil() } else { round.unwrap_or(10.0 * decade) };
            for line in ((low / step).ceil() as i32..=(high / step).floor() as i32).take(100) {
                let value = line as f32 * step;
                let at = self.on_screen(Vec2::splat(value));
                let (ends, align) = match axis {
                    0 => ([pos2(at.x, area.top()), pos2(at.x, area.bottom() + 8.0)], Align2::CENTER_TOP),
                    _ => ([pos2(area.right(), at.y), pos2(area.left() - 8.0, at.y)], Align2::RIGHT_CENTER),
                };
                painter.line_segment(
                    ends,
                    Stroke::new(1.0, if line == 0 { colors.outline } else { colors.grid }),
                );
                let decimals = (-step.log10().floor()).max(0.0) as usize;
                let text = format!("{value:.decimals$}{}", if is_direction { "°" } else { "" });
                painter.text(ends[1], align, text, FontId::proportional(11.0), colors.weak);
            }
        }
    }
}
