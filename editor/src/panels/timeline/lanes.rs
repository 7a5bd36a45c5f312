//! The rows of the Timeline: machines, takes, parameters and events.

use eframe::egui;
use eframe::egui::{Color32, Painter, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2};
use egui_phosphor::regular as glyph;
use limber_debug::{Curve, EventLane, FrameIx, MachineLane, Span, value_text};
use limber_document::kinds::Kind;
use limber_document::{Document, Key};
use limber_runtime::{Id, ParameterKind, Value};

use super::{Axis, GUTTER, debug};
use crate::context::{Action, Context};
use crate::preview::{DebugControl, Pause};
use crate::widgets::ruler::small;
use crate::{theme, widgets};

const LANE: f32 = 20.0;

#[derive(Default)]
pub struct LaneView {
    /// What the open context menu is about, with its name.
    menu: Option<(Pause, String)>,
}

enum Row<'a> {
    /// Each with the name of the graph slot that it is in, if any.
    Machine(&'a MachineLane, Option<&'a str>),
    Takes(&'a MachineLane, Option<&'a str>),
    Curve(&'a Curve, Option<&'a str>),
    Event(&'a EventLane),
}

/// One row's part of the screen.
struct Lane<'a> {
    painter: Painter,
    rect: Rect,
    axis: Axis<'a>,
}

fn state_name(name: &str, cx: &Context<'_>, state: Id) -> String {
    let pauses = cx.preview.debugger.pauses.contains(&Pause::Entering(state));
    if pauses { format!("{} {name}", glyph::PAUSE_CIRCLE) } else { name.to_owned() }
}

/// What a machine's lane is called, and the node that has its reasons: itself, or the graph slot that it is in.
fn machine_title<'a>(cx: &Context<'a>, machine: Id, slot: Option<&str>) -> (String, Option<&'a Key>) {
    let title = |document: &Document, key| match document.item(key).map(|item| &item.kind) {
        Some(Kind::BehaviourMatrix(_) | Kind::MotionMatching(_)) => document.title(key),
        _ => document.machine_title(key),
    };
    let Some(slot) = slot else {
        let key = cx.checked.build.pose_node(machine);
        return (key.map_or("a deleted node".into(), |key| title(cx.document, key)), key);
    };
    let guest = cx.preview.guests().find(|(key, _)| cx.document.name(key) == Some(slot));
    let built = guest.and_then(|(_, guest)| guest.built());
    let inner = built.and_then(|(document, build)| Some(title(document, build.pose_node(machine)?)));
    (inner.map_or(slot.to_owned(), |inner| format!("{slot}: {inner}")), guest.map(|(key, _)| key))
}

impl LaneView {
    /// Returns the response of the ground that the lanes lie on.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>, axis: Axis<'_>, frame: FrameIx) -> Response {
        let lanes = cx.preview.debugger.lanes();
        let all =
            || [(lanes, None)].into_iter().chain(lanes.guests.iter().map(|it| (&it.lanes, Some(&*it.slot))));
        let mut rows = Vec::new();
        for (lanes, slot) in all() {
            rows.extend(lanes.machines.iter().map(|lane| Row::Machine(lane, slot)));
            rows.extend(lanes.takes.iter().map(|lane| Row::Takes(lane, slot)));
        }
        for (lanes, slot) in all() {
            // A parameter that has never changed is in its own panel, and would only take room here.
            let curves =
                lanes.curves.iter().filter(|curve| curve.points.len() > usize::from(!curve.fleeting));
            rows.extend(curves.map(|curve| Row::Curve(curve, slot)));
        }
        rows.extend(lanes.events.iter().map(Row::Event));
        let body = |ui: &mut Ui| {
            let size = vec2(ui.available_width(), (rows.len() as f32 * LANE).max(ui.available_height()));
            let all = ui.allocate_exact_size(size, Sense::hover()).0;
            let track = Rect::from_x_y_ranges(axis.scale.area.x_range(), all.y_range());
            let ground =
                widgets::named(ui.interact(track, ui.id().with("lanes"), Sense::click_and_drag()), "Lanes");
            let mut pointed = None;
            for (index, row) in rows.iter().enumerate() {
                let rect = Rect::from_min_size(
                    track.min + vec2(0.0, index as f32 * LANE),
                    vec2(track.width(), LANE),
                );
                if ui.is_rect_visible(rect) {
                    let lane =
                        Lane { painter: ui.painter_at(rect), rect: rect.shrink2(vec2(0.0, 2.0)), axis };
                    pointed = lane
                        .show(ui, cx, row, frame, ground.hover_pos().filter(|at| rect.contains(*at)))
                        .or(pointed);
                }
            }
            (ground, pointed)
        };
        let (ground, pointed) = egui::ScrollArea::vertical().auto_shrink(false).show(ui, body).inner;
        self.act_on(cx, &ground, pointed);
        ground
    }

    fn act_on(&mut self, cx: &mut Context<'_>, ground: &Response, pointed: Option<(Pause, String)>) {
        if ground.double_clicked()
            && let Some((Pause::Entering(state), _)) = pointed
        {
            cx.actions.extend(cx.checked.build.state(state).cloned().map(Action::Reveal));
        }
        if ground.secondary_clicked() {
            self.menu = pointed;
        }
        if let Some((pause, name)) = &self.menu {
            ground.context_menu(|ui| {
                let mut pauses = cx.preview.debugger.pauses.contains(pause);
                let what = if matches!(pause, Pause::Entering(_)) { "entering " } else { "" };
                if ui.checkbox(&mut pauses, format!("Pause on {what}{name}")).changed() {
                    debug(cx, DebugControl::PauseOn(*pause, pauses));
                }
            });
        }
    }
}

impl Lane<'_> {
    /// Returns what could be paused on under the pointer.
    fn show(
        &self,
        ui: &Ui,
        cx: &mut Context<'_>,
        row: &Row<'_>,
        frame: FrameIx,
        pointer: Option<egui::Pos2>,
    ) -> Option<(Pause, String)> {
        let colors = theme::colors();
        match row {
            Row::Machine(lane, slot) | Row::Takes(lane, slot) => {
                let (title, node) = machine_title(cx, lane.machine, *slot);
                let name = self
                    .name(ui, &title, colors.text, "")
                    .on_hover_text("Click to select it, and see its reasons.");
                cx.actions.extend(node.filter(|_| name.clicked()).cloned().map(Action::Reveal));
                let seen = self.axis.frames_in_view();
                let spans = || {
                    lane.spans
                        .iter()
                        .filter(|span| span.frames.end > seen.start && span.frames.start < seen.end)
                };
                let tint =
                    |span: &Span| lane.states.iter().position(|&state| state == span.state).unwrap_or(0);
                spans().for_each(|span| self.span(span, theme::state_tint(tint(span))));
                spans().for_each(|span| self.span_name(ui, span, &state_name(&span.name, cx, span.state)));
                let at = self.axis.frame(pointer.filter(|_| matches!(row, Row::Machine(_, None)))?.x);
                spans()
                    .rfind(|span| span.frames.contains(&at))
                    .map(|span| (Pause::Entering(span.state), span.name.clone()))
            }
            Row::Curve(curve, slot) => {
                let host = cx.preview.character.instance.as_ref()?;
                let guest = slot.and_then(|slot| host.plugged(host.graph().graph_slot(slot).ok()?));
                let graph = guest.unwrap_or(host).graph();
                let text = |value| match value {
                    Value::Float(_) => cx.preview.describe(value),
                    Value::Vector(_) | Value::Target(_) => String::new(),
                    _ => value_text(graph, value),
                };
                let now = curve.at(frame).map(|value| {
                    if curve.kind == ParameterKind::Trigger { "fired".into() } else { text(value) }
                });
                let name = slot.map_or(curve.name.clone(), |slot| format!("{slot}: {}", curve.name));
                self.name(ui, &name, colors.weak, &now.unwrap_or_default());
                self.curve(curve, text);
                None
            }
            Row::Event(lane) => {
                let pauses = cx.preview.debugger.pauses.contains(&Pause::Event(lane.id));
                let (value, sign) = (lane.value_at(frame), if pauses { glyph::PAUSE_CIRCLE } else { "" });
                self.name(ui, &lane.name, colors.event, &format!("{}{sign}", value.unwrap_or_default()));
                if let Some(value) = value {
                    let at =
                        Rect::from_center_size(self.rect.left_center() - vec2(16.0, 0.0), vec2(16.0, LANE));
                    let shown = ui.interact(at, ui.id().with((lane.id, "value")), Sense::hover());
                    widgets::named(shown, &format!("Value of {}: {value}", lane.name));
                }
                let seen = self.axis.frames_in_view();
                for mark in lane.marks.iter().filter(|mark| mark.end > seen.start && mark.start < seen.end) {
                    self.mark(mark.start, mark.end, colors.event);
                }
                pointer.map(|_| (Pause::Event(lane.id), lane.name.clone()))
            }
        }
    }

    /// Writes one line, cut to `width`.
    fn text(painter: &Painter, left: egui::Pos2, width: f32, text: &str, color: Color32) {
        let shown = widgets::text::fitted(painter, text, &small(), width);
        if width > 24.0 || shown == text {
            painter.text(left, egui::Align2::LEFT_CENTER, shown, small(), color);
        }
    }

    fn name(&self, ui: &Ui, name: &str, color: Color32, value: &str) -> Response {
        let gutter = self.rect.with_min_x(self.rect.left() - GUTTER + 8.0).with_max_x(self.rect.left() - 8.0);
        let response = ui.interact(gutter, ui.id().with((name, gutter.top() as i32)), Sense::click());
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("Lane {name}")));
        let painter = ui.painter_at(gutter.expand(2.0));
        let value = painter.text(
            gutter.right_center(),
            egui::Align2::RIGHT_CENTER,
            value,
            small(),
            theme::colors().text,
        );
        Self::text(&painter, gutter.left_center(), value.left() - gutter.left() - 4.0, name, color);
        response
    }

    /// A state rises over those under it as it blends in.
    fn span(&self, span: &Span, tint: Color32) {
        let [start, blended, end] = [span.frames.start, span.blended.min(span.frames.end), span.frames.end]
            .map(|frame| self.axis.x(frame));
        let (top, bottom) = (self.rect.top(), self.rect.bottom());
        let mut corners = vec![
            pos2(start, bottom),
            pos2(blended, top),
            pos2(end.max(blended + 1.0), top),
            pos2(end.max(blended + 1.0), bottom),
        ];
        corners.dedup();
        self.painter.add(Shape::convex_polygon(corners, tint, Stroke::NONE));
        self.painter.line_segment([pos2(start, bottom), pos2(blended, top)], (1.0, theme::colors().canvas));
    }

    fn span_name(&self, ui: &Ui, span: &Span, name: &str) {
        let [start, blended, left] =
            [span.frames.start, span.blended.min(span.left), span.left].map(|frame| self.axis.x(frame));
        let room = self
            .rect
            .with_min_x(start.midpoint(blended).max(self.rect.left()))
            .with_max_x(left.min(self.rect.right()));
        Self::text(
            &self.painter,
            room.left_center() + vec2(5.0, 0.0),
            room.width() - 6.0,
            name,
            theme::colors().strong,
        );
        if room.width() > 4.0 {
            let response = ui.interact(room, ui.id().with((span.state, span.frames.start)), Sense::hover());
            let label = || format!("{} from frame {}", span.name, span.frames.start);
            response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, label()));
            response.on_hover_ui_at_pointer(|ui| drop(ui.label(label())));
        }
    }

    /// A diamond for one frame, or a bar for more.
    fn mark(&self, start: FrameIx, end: FrameIx, color: Color32) {
        let at = pos2(self.axis.x(start), self.rect.center().y);
        if end > start + 1 {
            let bar = Rect::from_x_y_ranges(at.x..=self.axis.x(end).max(at.x + 2.0), at.y - 3.0..=at.y + 3.0);
            self.painter.rect_filled(bar, 2.0, color.gamma_multiply(0.75));
        } else {
            let corners = [vec2(0.0, -5.0), vec2(4.0, 0.0), vec2(0.0, 5.0), vec2(-4.0, 0.0)];
            self.painter.add(Shape::convex_polygon(
                corners.map(|corner| at + corner).into(),
                color,
                Stroke::NONE,
            ));
        }
    }

    fn curve(&self, curve: &Curve, text: impl Fn(Value) -> String) {
        let (seen, last) = (self.axis.frames_in_view(), self.axis.recording.frames().end);
        let from = curve.points.partition_point(|point| point.0 < seen.start).saturating_sub(1);
        let to = curve.points.partition_point(|point| point.0 < seen.end).max(from);
        // At most a few points for each pixel, however far out the view is.
        let every = (to - from) / (3 * self.rect.width() as usize).max(1) + 1;
        let holds: Vec<(FrameIx, FrameIx, Value)> = (from..to)
            .step_by(every)
            .map(|at| {
                (
                    curve.points[at].0,
                    curve.points.get(at + every).map_or(last, |next| next.0),
                    curve.points[at].1,
                )
            })
            .collect();
        let color = theme::parameter_color(curve.kind);
        for &(start, end, value) in &holds {
            match value {
                _ if curve.fleeting => self.mark(start, start + 1, color),
                Value::Bool(true) => self.mark(start, end.max(start + 2), color),
                Value::Id(id) if id != Id::NONE => {
                    let room = self
                        .rect
                        .with_min_x(self.axis.x(start).max(self.rect.left()))
                        .with_max_x(self.axis.x(end) - 1.0);
                    self.painter.rect_filled(room, 2.0, color.gamma_multiply(0.3));
                    Self::text(
                        &self.painter,
                        room.left_center() + vec2(4.0, 0.0),
                        room.width() - 6.0,
                        &text(value),
                        theme::colors().text,
                    );
                }
                _ => {}
            }
        }
        let all = holds.iter().flat_map(|hold| numbers(hold.2)).flatten();
        let (low, high) =
            all.fold((0.0f32, 0.0f32), |(low, high), number| (low.min(number), high.max(number)));
        let y = |number: f32| {
            self.rect.bottom()
                - 1.0
                - (self.rect.height() - 2.0) * (number - low) / (high - low).max(f32::MIN_POSITIVE)
        };
        let is_single = matches!(curve.kind, ParameterKind::Float | ParameterKind::Int);
        for (part, color) in
            if is_single { [color; 3] } else { theme::colors().scene.axes }.into_iter().enumerate()
        {
            let steps =
                holds.iter().filter_map(|&(start, end, value)| Some((start, end, y(numbers(value)[part]?))));
            let within = |frame| self.axis.x(frame).clamp(self.rect.left() - 2.0, self.rect.right() + 2.0);
            let mut points: Vec<_> =
                steps.flat_map(|(start, end, y)| [pos2(within(start), y), pos2(within(end), y)]).collect();
            points.dedup();
            self.painter.line(points, (1.2, color));
        }
    }
}

/// The parts of a value that are drawn as lines.
fn numbers(value: Value) -> [Option<f32>; 3] {
    use limber_runtime::Target::{Character, World};
    match value {
        Value::Float(number) => [Some(number), None, None],
        Value::Int(number) => [Some(number as f32), None, None],
        Value::Vector(at) | Value::Target(World(at, _) | Character(at, _)) => at.to_array().map(Some),
        _ => [None; 3],
    }
}
