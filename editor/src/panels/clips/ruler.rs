//! The ground of a clip's timeline: its ruler and its lanes.

use eframe::egui::{Align2, Pos2, Rect, Ui, Vec2, vec2};

use super::timeline::Clock;
use crate::theme;
use crate::widgets::ruler::draw_ticks;
pub use crate::widgets::ruler::{RULER, Scale, small};

pub const LANE: f32 = 21.0;
pub const GUTTER: f32 = 56.0;

impl Scale {
    pub fn lane(self, index: usize) -> Rect {
        Rect::from_min_size(
            self.area.min + Vec2::Y * (RULER + index as f32 * LANE),
            vec2(self.area.width(), LANE),
        )
    }
}

pub(super) fn draw_ruler(ui: &Ui, scale: Scale, clock: Clock) {
    let painter = ui.painter();
    painter.rect_filled(scale.area, 2.0, theme::colors().canvas);
    painter.rect_filled(scale.area.with_max_y(scale.area.top() + RULER), 2.0, theme::colors().node);
    painter.hline(scale.area.x_range(), scale.lane(0).bottom(), (1.0, theme::colors().node));
    for (lane, title) in [(0, "Sync"), (1, "Events")] {
        painter.text(
            Pos2::new(scale.area.left() - GUTTER + 8.0, scale.lane(lane).center().y),
            Align2::LEFT_CENTER,
            title,
            small(),
            theme::colors().weak,
        );
    }
    draw_ticks(ui, scale, clock.counts_frames.then_some(clock.frame_rate));
    // Each frame has a notch, while they are far enough apart to tell.
    let [first, last] = scale.span.map(|time| time * clock.frame_rate);
    if (clock.counts_frames || clock.snaps) && 4.0 * (last - first) < scale.area.width() {
        let bottom = scale.area.top() + RULER;
        for frame in first.ceil() as i32..=last.floor() as i32 {
            painter.vline(
                scale.x(frame as f32 / clock.frame_rate),
                bottom - 4.0..=bottom,
                (1.0, theme::colors().weak),
            );
        }
    }
}
