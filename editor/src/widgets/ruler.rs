//! A timeline's scale: where a time lies on the screen, zooming, and the ruler.

use eframe::egui::{self, Align2, FontId, Rect, Response, Ui, pos2};

use crate::theme;

pub const RULER: f32 = 20.0;
/// Zooming in stops when this many seconds fill the timeline.
const SHORTEST_VIEW: f32 = 0.05;
const ZOOM_PER_POINT: f32 = 0.005;

/// Maps between seconds and the screen.
#[derive(Clone, Copy)]
pub struct Scale {
    pub area: Rect,
    /// The times at its left and right edges.
    pub span: [f32; 2],
    /// The steps a second that a time on it is rounded to.
    pub grid: f32,
}

impl Scale {
    /// One that rounds to the millisecond.
    pub fn new(area: Rect, span: [f32; 2]) -> Self {
        Self { area, span, grid: 1000.0 }
    }

    pub fn x(self, time: f32) -> f32 {
        egui::remap(time, self.span[0]..=self.span[1], self.area.x_range())
    }

    pub fn time(self, x: f32) -> f32 {
        egui::remap(x, self.area.x_range(), self.span[0]..=self.span[1])
    }

    /// A time on the timeline, and on its grid.
    pub fn snapped(self, time: f32) -> f32 {
        ((time * self.grid).round() / self.grid).clamp(self.span[0], self.span[1])
    }

    /// The span after this frame's zooming and panning, kept inside `whole`. Where the wheel `scrolls` lanes, it zooms
    /// only with Ctrl.
    pub fn zoomed(self, ground: &Response, whole: [f32; 2], scrolls: bool) -> [f32; 2] {
        let pointer = ground.ctx.pointer_latest_pos().filter(|_| ground.contains_pointer());
        let (pinch, wheel) = match pointer {
            Some(_) => ground.ctx.input(|input| (input.zoom_delta(), input.smooth_scroll_delta)),
            None => (1.0, egui::Vec2::ZERO),
        };
        let zoom = if scrolls { pinch } else { pinch * (wheel.y * ZOOM_PER_POINT).exp() };
        let scroll = wheel.x + ground.ctx.input(|input| pan(&input.pointer, ground.interact_rect));
        let anchor = pointer.map_or(self.area.left(), |pointer| pointer.x);
        let length = ((self.span[1] - self.span[0]) / zoom).max(SHORTEST_VIEW).min(whole[1] - whole[0]);
        let start = self.time(anchor - scroll) - length * (anchor - self.area.left()) / self.area.width();
        let start = start.min(whole[1] - length).max(whole[0]);
        [start, start + length]
    }
}

/// How far a drag with the middle or the right button, begun in `area`, has gone in this frame.
fn pan(pointer: &egui::PointerState, area: Rect) -> f32 {
    let is_held = pointer.middle_down() || pointer.secondary_down();
    if is_held && pointer.press_origin().is_some_and(|at| area.contains(at)) {
        pointer.delta().x
    } else {
        0.0
    }
}

/// Tints the stretch that has been marked between two places on the screen.
pub fn draw_stretch(painter: &egui::Painter, area: Rect, [from, to]: [f32; 2]) {
    let (covered, color) = (Rect::from_x_y_ranges(from..=to, area.y_range()), theme::colors().selected);
    painter.rect_filled(covered, 0.0, color.gamma_multiply(0.16));
    painter.rect_filled(covered.with_max_y(area.top() + 3.0), 0.0, color);
}

pub fn small() -> FontId {
    FontId::proportional(theme::SMALL_SIZE)
}

/// Draws a line and a number at round times: in seconds, or with a `frame_rate` in frames.
pub fn draw_ticks(ui: &Ui, scale: Scale, frame_rate: Option<f32>) {
    let painter = ui.painter();
    let scale = Scale { span: scale.span.map(|time| time * frame_rate.unwrap_or(1.0)), ..scale };
    let least = (scale.span[1] - scale.span[0]) * 56.0 / scale.area.width().max(56.0);
    let least = if frame_rate.is_some() { least.max(1.0) } else { least };
    let decade = 10f32.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|times| times * decade)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * decade);
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    for tick in (scale.span[0] / step).ceil() as i32..=(scale.span[1] / step).floor() as i32 {
        let (time, x) = (tick as f32 * step, scale.x(tick as f32 * step).round() + 0.5);
        painter.vline(x, scale.area.y_range(), (1.0, theme::colors().raised));
        if x + 28.0 < scale.area.right() {
            painter.text(
                pos2(x + 4.0, scale.area.top() + RULER / 2.0),
                Align2::LEFT_CENTER,
                format!("{time:.decimals$}"),
                small(),
                theme::colors().weak,
            );
        }
    }
}
