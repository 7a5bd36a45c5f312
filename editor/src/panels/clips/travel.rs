//! The lanes that show how a take moves the character, in which its starts, stops and turns can be seen.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Align2, Rect, Sense, Shape, Ui, pos2, remap, vec2};
use limber_document::markup::ClipMarkup;
use limber_document::{Assets, ClipPace};

use super::ruler::{GUTTER, Scale, small};
use crate::job::{Job, Poll};
use crate::theme;
use crate::widgets::named;

/// A lane takes the room that is free, within these.
const LEAST_HEIGHT: f32 = 28.0;
const MOST_HEIGHT: f32 = 130.0;

struct Lane {
    title: &'static str,
    unit: &'static str,
    /// A take whose values lie closer together than this has no such lane.
    least_range: f32,
    /// The lane's height stands for at least this, so that the sway of a straight walk looks like no turn.
    least_scale: f32,
    value: fn(&ClipPace) -> f32,
}

impl Lane {
    fn extremes(&self, paces: &[ClipPace]) -> [f32; 2] {
        [f32::min, f32::max].map(|pick| paces.iter().map(self.value).reduce(pick).unwrap_or(0.0))
    }

    /// The values at its foot and its top. They fit what is in sight, so a gentle turn in a wild take can be seen.
    fn range(&self, in_sight: &[ClipPace]) -> [f32; 2] {
        let [least, most] = self.extremes(in_sight);
        let [least, most] = [least.min(0.0), most.max(0.0)];
        let spare = (self.least_scale - (most - least)).max(0.0);
        let below = if least < 0.0 { spare / 2.0 } else { 0.0 };
        [least - below, most + spare - below]
    }
}

const LANES: [Lane; 2] = [
    Lane { title: "Speed", unit: " m/s", least_range: 0.3, least_scale: 0.5, value: |pace| pace.speed },
    Lane { title: "Turn", unit: "°/s", least_range: 30.0, least_scale: 120.0, value: |pace| pace.turn },
];

#[derive(Default)]
pub struct Travel {
    paces: Vec<ClipPace>,
    /// The lanes on show.
    lanes: Vec<&'static Lane>,
    measured: Option<(Arc<Assets>, ClipMarkup)>,
    measuring: Option<Job<Vec<ClipPace>>>,
}

impl Travel {
    /// Measures on another thread, again whenever the take or its root motion changes.
    pub fn follow(&mut self, ui: &Ui, assets: &Arc<Assets>, clip: &str, markup: &ClipMarkup) {
        let whole = markup.whole_take();
        self.wait(Duration::ZERO);
        if self.measuring.is_some() {
            ui.request_repaint_after_secs(0.05);
        } else if self.measured.as_ref().is_none_or(|it| !Arc::ptr_eq(&it.0, assets) || it.1 != whole) {
            self.measured = Some((assets.clone(), whole.clone()));
            let (assets, clip) = (assets.clone(), clip.to_owned());
            self.measuring = Some(Job::spawn(move |_| Some(assets.paces(&clip, &whole).unwrap_or_default())));
            ui.request_repaint();
        }
    }

    pub fn wait(&mut self, patience: Duration) {
        self.paces = match self.measuring.as_ref().map(|job| job.poll(patience)) {
            None | Some(Poll::Working) => return,
            Some(Poll::Done(paces)) => paces,
            Some(Poll::Failed) => Vec::new(),
        };
        self.measuring = None;
        let varies = |lane: &&Lane| {
            let [least, most] = lane.extremes(&self.paces);
            most - least >= lane.least_range
        };
        self.lanes = LANES.iter().filter(varies).collect();
    }

    /// How many metres from its place at one time the take is at another, and the degrees that it has turned.
    pub fn between(&self, times: [f32; 2]) -> Option<[f32; 2]> {
        let at = |time: f32| {
            let next = self
                .paces
                .partition_point(|pace| pace.time < time)
                .min(self.paces.len().checked_sub(1)?)
                .max(1);
            let (a, b) = (self.paces[next - 1], self.paces.get(next)?);
            let share = ((time - a.time) / (b.time - a.time)).clamp(0.0, 1.0);
            Some((a.place.lerp(b.place, share), a.heading + (b.heading - a.heading) * share))
        };
        let (from, to) = at(times[0]).zip(at(times[1]))?;
        Some([from.0.distance(to.0), to.1 - from.1])
    }

    pub fn least_height(&self) -> f32 {
        self.lanes.len() as f32 * LEAST_HEIGHT
    }

    /// Each lane tells its value at `time`.
    pub fn show(&self, ui: &Ui, scale: Scale, top: f32, time: f32) {
        let (colors, after) = (theme::colors(), |time| self.paces.partition_point(|pace| pace.time < time));
        let in_sight = after(scale.span[0]).saturating_sub(1)..self.paces.len().min(after(scale.span[1]) + 1);
        let height =
            ((scale.area.bottom() - top) / self.lanes.len().max(1) as f32).clamp(LEAST_HEIGHT, MOST_HEIGHT);
        for (row, lane) in self.lanes.iter().enumerate() {
            let [least, most] = lane.range(&self.paces[in_sight.clone()]);
            let top = top + row as f32 * height;
            let area = Rect::from_x_y_ranges(scale.area.x_range(), top..=top + height);
            let y = |value| remap(value, least..=most, area.bottom() - 2.0..=area.top() + 2.0);
            let painter = ui.painter_at(area);
            painter.hline(area.x_range(), y(0.0), (1.0, colors.node));
            if height >= 2.0 * LEAST_HEIGHT {
                // In the gutter neither the curve nor the trim's shade covers it.
                let (at, top) = (area.left_top() + vec2(-3.0, 2.0), format!("{most:.1}{}", lane.unit));
                ui.painter().text(at, Align2::RIGHT_TOP, top, small(), colors.weak);
                if least < 0.0 {
                    let (at, foot) =
                        (area.left_bottom() - vec2(3.0, 2.0), format!("{least:.0}{}", lane.unit));
                    ui.painter().text(at, Align2::RIGHT_BOTTOM, foot, small(), colors.weak);
                }
            }
            let point = |pace: &ClipPace| pos2(scale.x(pace.time), y((lane.value)(pace)));
            painter.add(Shape::line(
                self.paces[in_sight.clone()].iter().map(point).collect(),
                (1.0, colors.good),
            ));

            let now = (lane.value)(&self.paces[after(time).min(self.paces.len() - 1)]);
            let text = format!("{now:.1}{}", lane.unit);
            let title =
                Rect::from_x_y_ranges(area.left() - GUTTER + 8.0..=area.left() - 10.0, area.y_range());
            ui.painter().text(title.left_center(), Align2::LEFT_CENTER, lane.title, small(), colors.weak);
            let label = format!("{} lane: {text}", lane.title);
            named(ui.interact(title, ui.id().with(lane.title), Sense::hover()), &label).on_hover_text(text);
        }
    }
}
