//! The Timeline: what the character did, frame by frame, and why.

mod lanes;
mod toolbar;
mod why;

use eframe::egui;
use eframe::egui::{Align2, Pos2, Rect, Response, Sense, Ui, pos2};
use limber_debug::{FrameIx, Recording};

use crate::context::Context;
use crate::preview::{Control, DebugControl, Source};
use crate::widgets::ruler::{RULER, Scale, draw_stretch, draw_ticks, small};
use crate::{theme, widgets};

/// The width of the lanes' names.
const GUTTER: f32 = 150.0;
/// The seconds in view at first.
const FIRST_VIEW: f32 = 8.0;

#[derive(Default)]
pub struct Timeline {
    /// The seconds in view.
    span: Option<[f32; 2]>,
    /// The frame that was on show. When that changes, the view moves to keep it in sight.
    shown: Option<FrameIx>,
    /// Where the drag that is choosing a stretch began.
    anchor: Option<FrameIx>,
    lanes: lanes::LaneView,
}

/// Maps between frames and the screen. A frame's results hold from its end on, so that is where it is drawn.
#[derive(Clone, Copy)]
struct Axis<'a> {
    scale: Scale,
    recording: &'a Recording,
}

impl Axis<'_> {
    fn x(self, frame: FrameIx) -> f32 {
        self.scale.x(self.recording.time(frame) as f32)
    }

    /// The frame whose mark is nearest.
    fn frame(self, x: f32) -> FrameIx {
        let after = self.recording.frame_at(self.scale.time(x).into());
        let before = after.saturating_sub(1).max(self.recording.frames().start);
        if x - self.x(before) < self.x(after) - x { before } else { after }
    }

    fn frames_in_view(self) -> std::ops::Range<FrameIx> {
        self.frame(self.scale.area.left()).saturating_sub(1)..self.frame(self.scale.area.right()) + 2
    }
}

fn debug(cx: &mut Context<'_>, request: DebugControl) {
    cx.control(Control::Debug(request));
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let debugger = &cx.preview.debugger;
        debugger.is_watched.set(true);
        if debugger.is_idle {
            ui.request_repaint();
        }
        widgets::toolbar(ui, |ui| toolbar::show(ui, cx));
        let Some(frame) = debugger.frame() else {
            let text = match &debugger.source {
                Source::Game(game) if game.is_calling() => format!("Calling {}…", game.address),
                Source::Game(_) => "Waiting for one of the game's characters.".to_owned(),
                _ => "Whatever the preview plays is recorded here. Press Space to play.".to_owned(),
            };
            return widgets::hint(ui, ui.available_rect_before_wrap(), &text);
        };
        let width = (0.29 * ui.available_width()).clamp(180.0, 420.0);
        egui::Panel::right(ui.id().with("why"))
            .frame(egui::Frame::NONE)
            .exact_size(width)
            .resizable(false)
            .show(ui, |ui| why::show(ui, cx));

        let area = ui.available_rect_before_wrap();
        let track = area.with_min_x(area.left() + GUTTER).with_max_x(area.right() - 12.0);
        if track.width() < 40.0 {
            return;
        }
        let ruler = widgets::named(
            ui.allocate_rect(track.with_max_y(track.top() + RULER), Sense::click_and_drag()),
            "Recorded frames",
        );
        ui.add_space(-ui.spacing().item_spacing.y);
        let axis = self.axis(ui, track, debugger.recording(), frame);
        ui.painter().rect_filled(track, 0.0, theme::colors().canvas);
        ui.painter().rect_filled(ruler.rect, 0.0, theme::colors().node);
        draw_ticks(ui, axis.scale, None);
        let ground = self.lanes.show(ui, cx, axis, frame);
        [&ruler, &ground].into_iter().for_each(|response| self.follow_pointer(cx, axis, response));
        draw_marks(ui, cx, axis, frame);
    }

    fn axis<'a>(&mut self, ui: &Ui, track: Rect, recording: &'a Recording, frame: FrameIx) -> Axis<'a> {
        let (frames, now) = (recording.frames(), recording.time(frame) as f32);
        let first = recording.time(frames.start) as f32;
        let [mut from, to] = self.span.unwrap_or([first, first + FIRST_VIEW]);
        let (length, margin) = (to - from, 0.04 * (to - from));
        // A drag chooses among the frames in sight, and must not have them slide away under it.
        if self.shown.replace(frame) != Some(frame)
            && !ui.input(|input| {
                input.pointer.primary_down()
                    && track.contains(input.pointer.press_origin().unwrap_or(Pos2::ZERO))
            })
        {
            from = from.min(now - margin).max(now + margin - length);
        }
        let end = recording.time(frames.end) as f32 + margin;
        let whole = [first, end.max(first + FIRST_VIEW)];
        let over = ui.interact(track, ui.id().with("zoom"), Sense::hover());
        let span = Scale::new(track, [from, from + length]).zoomed(&over, whole, true);
        self.span = Some(span);
        Axis { scale: Scale::new(track, span), recording }
    }

    /// A click or a drag scrubs. With Shift, a drag chooses a stretch.
    fn follow_pointer(&mut self, cx: &mut Context<'_>, axis: Axis<'_>, response: &Response) {
        let (pressed, origin, shift) = response.ctx.input(|input| {
            (input.pointer.primary_down(), input.pointer.press_origin(), input.modifiers.shift)
        });
        let pointer = response.interact_pointer_pos().filter(|_| pressed || response.clicked());
        let Some(frame) = pointer.map(|pointer| axis.frame(axis.scale.area.x_range().clamp(pointer.x)))
        else {
            self.anchor = self.anchor.filter(|_| pressed);
            return;
        };
        if shift && self.anchor.is_none() {
            self.anchor = Some(origin.map_or(frame, |origin| axis.frame(origin.x)));
        }
        if let Some(anchor) = self.anchor {
            debug(
                cx,
                DebugControl::Stretch((anchor != frame).then(|| anchor.min(frame)..anchor.max(frame) + 1)),
            );
        }
        if cx.preview.debugger.cursor != Some(frame) || cx.preview.transport.playing {
            debug(cx, DebugControl::Seek(frame));
        }
    }
}

/// What lies over the lanes: the chosen stretch, the first difference and the frame on show.
fn draw_marks(ui: &Ui, cx: &Context<'_>, axis: Axis<'_>, frame: FrameIx) {
    let (debugger, area, colors) = (&cx.preview.debugger, axis.scale.area, theme::colors());
    let painter = ui.painter_at(area.expand2(egui::vec2(5.0, 0.0)));
    if let Some(stretch) = &debugger.stretch {
        draw_stretch(&painter, area, [axis.x(stretch.start), axis.x(stretch.end - 1)]);
    }
    if let Some(x) = debugger.history.first_difference().map(|frame| axis.x(frame).round() + 0.5) {
        painter.add(egui::Shape::dashed_line(
            &[pos2(x, area.top()), pos2(x, area.bottom())],
            (1.5, colors.error),
            5.0,
            3.0,
        ));
        let flag = painter.layout_no_wrap("differs".into(), small(), colors.strong);
        let back = Align2::LEFT_TOP.anchor_size(pos2(x, area.top()), egui::vec2(flag.size().x + 12.0, RULER));
        painter.rect_filled(back, 2.0, colors.node.lerp_to_gamma(colors.error, 0.6));
        painter.galley(back.center() - flag.size() / 2.0 + egui::vec2(2.0, 0.0), flag, colors.strong);
    }
    let (x, color) =
        (axis.x(frame).round() + 0.5, if debugger.cursor.is_some() { colors.selected } else { colors.live });
    painter.vline(x, area.y_range(), (1.5, color));
    let head = [pos2(x - 5.0, area.top()), pos2(x + 5.0, area.top()), pos2(x, area.top() + 8.0)];
    painter.add(egui::Shape::convex_polygon(head.into(), color, egui::Stroke::NONE));
}
