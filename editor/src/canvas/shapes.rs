//! Lines on a canvas: wires, arrows, and measuring along them.

use eframe::egui::{self, Color32, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2};

use super::Surface;
use crate::theme;

/// A line through canvas points.
#[derive(Clone, Debug)]
pub struct Line(pub Vec<Pos2>);

impl Line {
    /// A curve that leaves `from` and reaches `to` heading right.
    pub fn wire(from: Pos2, to: Pos2) -> Self {
        let reach = Vec2::X * ((to.x - from.x).abs() * 0.5).clamp(26.0, 160.0);
        let points = [from, from + reach, to - reach, to];
        let curve = egui::epaint::CubicBezierShape::from_points_stroke(
            points,
            false,
            Color32::TRANSPARENT,
            Stroke::NONE,
        );
        Self((0..=24).map(|step| curve.sample(step as f32 / 24.0)).collect())
    }

    /// Straight legs with rounded corners.
    pub fn rounded(points: &[Pos2]) -> Self {
        let bends = points.windows(3).flat_map(|corner| {
            let towards = |end: Pos2| {
                corner[1] + (end - corner[1]).normalized() * (end.distance(corner[1]) / 2.0).min(14.0)
            };
            let (from, to, via) = (towards(corner[0]), towards(corner[2]), corner[1]);
            (0..=6).map(|step| step as f32 / 6.0).map(move |t| from.lerp(via, t).lerp(via.lerp(to, t), t))
        });
        let mut line: Vec<Pos2> =
            points.first().copied().into_iter().chain(bends).chain(points.last().copied()).collect();
        line.dedup_by(|a, b| a.distance(*b) < 0.1);
        Self(line)
    }

    pub fn bounds(&self) -> Rect {
        Rect::from_points(&self.0)
    }

    pub fn length(&self) -> f32 {
        self.0.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
    }

    /// Whether it passes through an area, to within a few units.
    pub fn crosses(&self, area: Rect) -> bool {
        self.0.array_windows().any(|&[from, to]| {
            let steps = (from.distance(to) / 4.0).ceil().clamp(1.0, 2000.0);
            Rect::from_two_pos(from, to).intersects(area)
                && (0..=steps as u32).any(|step| area.contains(from.lerp(to, step as f32 / steps)))
        })
    }

    pub fn distance_to(&self, point: Pos2) -> f32 {
        let to_leg = |leg: &[Pos2]| {
            let along = (point - leg[0]).dot(leg[1] - leg[0]) / leg[0].distance_sq(leg[1]).max(1e-6);
            point.distance(leg[0].lerp(leg[1], along.clamp(0.0, 1.0)))
        };
        self.0.windows(2).map(to_leg).fold(f32::INFINITY, f32::min)
    }

    /// The first `length` of the line.
    pub fn start(&self, mut length: f32) -> Self {
        let mut points = Vec::from_iter(self.0.first().copied());
        for leg in self.0.windows(2) {
            let span = leg[0].distance(leg[1]);
            points.push(leg[0].lerp(leg[1], (length / span.max(1e-6)).clamp(0.0, 1.0)));
            length -= span;
            if length <= 0.0 {
                break;
            }
        }
        Self(points)
    }

    /// The last point, and the direction there.
    pub fn end(&self) -> (Pos2, Vec2) {
        match self.0[..] {
            [.., before, last] => (last, (last - before).normalized()),
            _ => (self.0.first().copied().unwrap_or_default(), Vec2::X),
        }
    }

    pub fn middle(&self) -> (Pos2, Vec2) {
        self.start(self.length() / 2.0).end()
    }
}

impl Surface {
    fn points(&self, line: &Line) -> Vec<Pos2> {
        line.0.iter().map(|&point| self.point(point)).collect()
    }

    pub fn line(&self, line: &Line, width: f32, color: Color32) {
        self.painter.line(self.points(line), self.stroke(width, color));
    }

    pub fn dashed(&self, line: &Line, width: f32, color: Color32) {
        let dash = (6.0 * self.zoom).max(3.0);
        self.painter.extend(Shape::dashed_line(
            &self.points(line),
            self.stroke(width, color),
            dash,
            dash * 0.7,
        ));
    }

    /// An arrowhead with its point at `tip`.
    pub fn head(&self, end: (Pos2, Vec2), color: Color32) {
        self.head_of_size(end, 10.0, color);
    }

    pub fn head_of_size(&self, (tip, direction): (Pos2, Vec2), size: f32, color: Color32) {
        let (base, side) = (tip - direction * size, direction.rot90() * size / 2.0);
        self.painter.add(Shape::convex_polygon(
            [tip, base + side, base - side].map(|point| self.point(point)).into(),
            color,
            Stroke::NONE,
        ));
    }

    pub fn arrow(&self, line: &Line, width: f32, color: Color32) {
        self.line(&line.start(line.length() - 8.0), width, color);
        self.head(line.end(), color);
    }

    pub fn disc(&self, centre: Pos2, radius: f32, fill: Color32, outline: Color32) {
        self.painter.circle(self.point(centre), radius * self.zoom, fill, self.stroke(1.3, outline));
    }

    pub fn fill(&self, area: Rect, radius: f32, color: Color32) {
        self.painter.rect_filled(self.area(area), radius * self.zoom, color);
    }

    pub fn outline(&self, area: Rect, radius: f32, width: f32, color: Color32) {
        self.painter.rect_stroke(
            self.area(area),
            radius * self.zoom,
            self.stroke(width, color),
            StrokeKind::Outside,
        );
    }

    /// A blurred halo around an area.
    pub fn glow(&self, area: Rect, color: Color32) {
        let halo = egui::epaint::RectShape::filled(self.area(area.expand(2.0)), 8.0 * self.zoom, color);
        self.painter.add(halo.with_blur_width(14.0 * self.zoom));
    }

    /// A few letters on a pill, centred on a point.
    pub fn chip(&self, centre: Pos2, text: &str, color: Color32) {
        if self.shows_detail() {
            let galley = self.layout(text, theme::SMALL_SIZE, 400.0, 1, color);
            let area = Rect::from_center_size(self.point(centre), galley.size());
            let pill = area.expand2(Vec2::new(4.5, 1.0) * self.zoom);
            self.painter.rect(
                pill,
                8.0 * self.zoom,
                theme::colors().frame,
                (1.0, theme::faded(color, 0.5)),
                StrokeKind::Inside,
            );
            self.painter.galley(area.min, galley, color);
        }
    }
}
