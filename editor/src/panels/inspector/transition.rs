//! A transition on a timeline: its source and target as bars, with the window and the blend to drag.

use eframe::egui;
use eframe::egui::{Align2, Color32, CursorIcon, FontId, Rect, Response, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as glyph;
use limber_document::kinds::{Conduit, Kind, State, Transition};
use limber_document::{Document, Isolation, Key};
use limber_runtime::parts::{Easing, StateTrack};

use super::planner::Planner;
use crate::context::Context;
use crate::preview::{Control, Plan};
use crate::widgets::fields::{dropdown, options};
use crate::widgets::named;
use crate::{theme, widgets};

const BAR: f32 = 20.0;
const GAP: f32 = 16.0;

#[derive(Default)]
pub struct TransitionView {
    /// The transition that the choices below are for.
    key: Option<Key>,
    /// The state to show a global transition from.
    from: Option<Key>,
    /// Where in the source to show a transition without a window.
    at: Option<f32>,
    planner: Planner,
    /// During a drag: the seconds across the timeline, which must not change under the pointer, and
    /// the value that was grabbed.
    drag: Option<(f32, f32)>,
}

/// The states that a transition can leave, and the one that it leads to.
fn ends<'a>(document: &'a Document, key: &Key, way: &'a Transition) -> Option<(Vec<&'a Key>, &'a Key)> {
    if let Some(conduit) = document.get::<Conduit>(document.item(key)?.scope.owner()?) {
        return Some((vec![conduit.from.get()?], conduit.to.get()?));
    }
    let to = way.to.get()?;
    let states = document.all::<State>(&document.item(to)?.scope).map(|(state, _)| state);
    let mut sources: Vec<&Key> = states
        .filter(|&state| (state != to || way.restart) && document.conduit(state, to).is_none())
        .collect();
    let entry = document
        .machine_of(to)
        .and_then(|machine| document.get::<limber_document::kinds::StateMachine>(machine)?.entry.get());
    sources.sort_by_key(|&state| (Some(state) != entry, document.title(state)));
    Some((sources, to))
}

/// Where a transition usually starts: at its window, at the end if it waits for that, or else early on.
fn usual_start(document: &Document, way: &Transition) -> f32 {
    let condition = way.condition.source.as_ref().and_then(|source| document.item(source));
    if condition.is_some_and(|item| matches!(item.kind, Kind::Finished(_))) { 1.0 } else { 0.35 }
}

impl TransitionView {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>, key: &Key) -> Option<()> {
        let way = cx.document.get::<Transition>(key)?;
        if self.key.as_ref() != Some(key) {
            *self = Self { key: Some(key.clone()), ..Self::default() };
        }
        let (sources, to) = ends(cx.document, key, way)?;
        let from = *sources.iter().find(|&&source| Some(source) == self.from.as_ref()).or(sources.first())?;
        let at = way
            .window
            .as_ref()
            .map_or(self.at.unwrap_or_else(|| usual_start(cx.document, way)), |window| window.from)
            .clamp(0.0, 1.0);
        let plan = self.planner.plan(ui, cx, [key, from, to], at)?.clone();

        let isolation = Isolation::Transition { key: key.clone(), from: from.clone(), at };
        let looping =
            cx.preview.isolated.as_ref().filter(
                |it| matches!(&it.what, Isolation::Transition { key: playing, .. } if playing == key),
            );
        if looping.is_some_and(|looping| looping.what != isolation) {
            cx.control(Control::Isolate(Some(isolation.clone())));
        }
        let mut edited = way.clone();
        let titles = [from, to].map(|state| cx.document.title(state));
        self.timeline(ui, &plan, &titles, at, looping.map(|looping| looping.elapsed), &mut edited);
        ui.horizontal(|ui| {
            let button = egui::Button::new(format!("{} Loop", glyph::REPEAT)).selected(looping.is_some());
            if named(ui.add(button), "Loop this transition")
                .on_hover_text("Play only this transition in the preview, over and over.")
                .clicked()
            {
                cx.control(Control::Isolate(Some(isolation).filter(|_| looping.is_none())));
            }
            if sources.len() > 1 {
                ui.weak("from");
                let all = sources
                    .iter()
                    .map(|&source| (cx.document.title(source), source == from, source.clone()))
                    .collect();
                let width = (ui.available_width() - 50.0).clamp(40.0, 160.0);
                self.from =
                    dropdown(ui, "Shown from", &titles[0], width, |ui| options(ui, all)).or(self.from.take());
            }
            widgets::at_right(ui, |ui| {
                named(ui.weak(format!("{:.2} s", plan.blend)), &format!("{:.2} s blend", plan.blend))
                    .on_hover_text("How long the blend lasts here.")
            });
        });
        if edited != *way {
            let key = key.clone();
            cx.edit("Adjust transition", move |edit| edit.set(&key, edited));
        }
        Some(())
    }

    fn timeline(
        &mut self,
        ui: &mut Ui,
        plan: &Plan,
        titles: &[String; 2],
        at: f32,
        playhead: Option<f32>,
        way: &mut Transition,
    ) {
        let (whole, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), 2.0 * BAR + GAP + 10.0), Sense::hover());
        let (area, colors, painter) = (whole.shrink(5.0), theme::colors(), ui.painter_at(whole));
        let start = at * plan.source.length;
        let target_start = start - plan.target.fraction * plan.target.length;
        let needed = plan
            .source
            .length
            .max(start + plan.blend + 0.15)
            .max((target_start + plan.target.length).min(start + plan.blend + 1.0));
        self.drag.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        let span = self.drag.map_or(needed * 1.08, |drag| drag.0);
        let x = |seconds: f32| area.left() + area.width() * seconds / span;
        let lanes = [area.with_max_y(area.top() + BAR), area.with_min_y(area.bottom() - BAR)];
        let stretch = |from: f32, to: f32, lane: Rect| Rect::from_x_y_ranges(x(from)..=x(to), lane.y_range());

        painter.rect_filled(whole, 3.0, colors.field);
        let blend = stretch(start, start + plan.blend, area);
        let bars =
            [(&plan.source, 0.0, 0.0..=start + plan.blend), (&plan.target, target_start, start..=span)];
        for ((track, offset, heard), lane) in bars.into_iter().zip(lanes) {
            bar(&painter, plan, track, offset, span, |from, to| stretch(from, to, lane));
            for (from, to) in [(0.0, *heard.start()), (*heard.end(), span * 1.1)] {
                painter.rect_filled(
                    stretch(from - if from == 0.0 { 1.0 } else { 0.0 }, to, lane),
                    0.0,
                    colors.field.gamma_multiply(0.65),
                );
            }
        }
        painter.rect_filled(blend, 0.0, colors.live.gamma_multiply(0.18));
        let curve = (0..=16).map(|step| step as f32 / 16.0).map(|t| {
            pos2(x(start + plan.blend * t), lanes[0].bottom() + GAP * Easing::from(way.easing).apply(t))
        });
        painter.line(curve.collect(), (1.5, colors.live));
        let gap = Rect::from_x_y_ranges(area.x_range(), lanes[0].bottom()..=lanes[1].top());
        name_states(&painter, titles, [gap.with_max_x(blend.left()), gap.with_min_x(blend.right())]);

        // Each handle reports the grabbed value, plus the seconds dragged times its own scale.
        let mut handle = |grip: Rect, label: &str, help: &str, value: f32, per_second: f32| {
            let response: Response =
                named(ui.interact(grip.intersect(whole), ui.id().with(label), Sense::drag()), label);
            let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text(help);
            let moved = response.total_drag_delta().filter(|_| response.dragged())?.x * span / area.width();
            Some(self.drag.get_or_insert((span, value)).1 + moved * per_second)
        };
        let line = |seconds: f32, lane: Rect, color: Color32| {
            painter.vline(x(seconds), lane.y_range(), (2.0, color));
            Rect::from_center_size(pos2(x(seconds), lane.center().y), vec2(10.0, lane.height()))
        };
        let (per_second, hundredths) =
            (1.0 / plan.source.length.max(1e-3), |number: f32| (number * 100.0).round() / 100.0);
        let intervals_a_second = -(plan.target.intervals.len() as f32) / plan.target.length.max(1e-3);
        if let Some(offset) = handle(
            lanes[1],
            "Target bar",
            "Drag to skip whole sync intervals of the target.",
            way.sync_offset as f32,
            intervals_a_second,
        ) {
            way.sync_offset = offset.round().clamp(-1000.0, 1000.0) as i32;
        }
        let help = if way.window.is_some() {
            "Drag to move where the window opens."
        } else {
            "Drag to see it from another moment. The condition decides when it really starts."
        };
        let body =
            blend.with_max_y(lanes[1].top()).union(line(start, area.with_max_y(lanes[1].top()), colors.live));
        match (handle(body, "Blend start", help, at, per_second), &mut way.window) {
            (Some(to), Some(window)) => window.from = hundredths(to).min(window.to).max(0.0),
            (Some(to), None) => self.at = Some(hundredths(to).clamp(0.0, 1.0)),
            _ => {}
        }
        if let Some(window) = &mut way.window {
            let [from, to] = [window.from, window.to].map(|fraction| fraction * plan.source.length);
            painter.rect_stroke(
                stretch(from, to, lanes[0]),
                0.0,
                (1.0, colors.good),
                egui::StrokeKind::Inside,
            );
            if let Some(to) = handle(
                line(to, lanes[0], colors.good),
                "Window end",
                "Drag to move where the window closes.",
                window.to,
                per_second,
            ) {
                window.to = hundredths(to).max(window.from).min(1.0);
            }
        }
        let end = line(start + plan.blend, area.with_min_y(lanes[0].bottom()), colors.live);
        if let Some(length) = way
            .length
            .source
            .is_none()
            .then(|| handle(end, "Blend end", "Drag to change the length.", way.length.constant, 1.0))
            .flatten()
        {
            way.length.constant = hundredths(length).max(0.0);
        }
        if let Some(seconds) = playhead {
            painter.vline(x(seconds), whole.y_range(), (1.0, colors.strong));
        }
    }
}

/// Writes the source's name before the blend and the target's after it; both on one side if the other has no room.
fn name_states(painter: &egui::Painter, [source, target]: &[String; 2], [before, after]: [Rect; 2]) {
    let write = |text: String, area: Rect, align: Align2| {
        let mut job = egui::text::LayoutJob::simple_singleline(
            text,
            FontId::proportional(theme::SMALL_SIZE),
            theme::colors().weak,
        );
        job.wrap = egui::text::TextWrapping::truncate_at_width(area.width() - 6.0);
        let galley = painter.layout_job(job);
        painter.galley(
            align.align_size_within_rect(galley.size(), area.shrink2(vec2(3.0, 0.0))).min,
            galley,
            theme::colors().weak,
        );
    };
    match before.width().min(after.width()) > 70.0 {
        true => {
            write(source.clone(), before, Align2::LEFT_CENTER);
            write(target.clone(), after, Align2::RIGHT_CENTER);
        }
        false if before.width() > after.width() => {
            write(format!("{source} to {target}"), before, Align2::LEFT_CENTER)
        }
        false if after.width() > 30.0 => write(format!("{source} to {target}"), after, Align2::RIGHT_CENTER),
        false => {}
    }
}

/// Draws a state from `offset` on, cycle after cycle if it loops, cut into its sync intervals.
fn bar(
    painter: &egui::Painter,
    plan: &Plan,
    track: &StateTrack,
    offset: f32,
    span: f32,
    stretch: impl Fn(f32, f32) -> Rect,
) {
    let (colors, fill) = (theme::colors(), theme::category(limber_document::Category::Pose));
    // A one-shot holds its last frame from its end on.
    painter.rect_filled(stretch(offset, span).shrink2(vec2(0.0, BAR / 2.0 - 1.0)), 0.0, fill);
    let cycles = if track.looping { ((span - offset) / track.length).ceil().min(64.0) as usize } else { 1 };
    for start in (0..cycles).map(|cycle| offset + cycle as f32 * track.length) {
        painter.rect_filled(stretch(start, start + track.length).shrink2(vec2(0.5, 0.0)), 3.0, fill);
    }
    for start in (0..cycles).map(|cycle| offset + cycle as f32 * track.length) {
        for (id, fraction) in &track.intervals {
            let Some(name) = plan.names.get(id).filter(|name| !name.is_empty()) else { continue };
            let from = start + fraction * track.length;
            let area = stretch(from, from + track.length / track.intervals.len() as f32);
            painter.vline(area.left(), area.y_range(), (1.0, colors.marker));
            // A short interval gets its initial, so that `left` and `right` always look alike.
            let text = if area.width() < 44.0 { name.chars().take(1).collect() } else { name.clone() };
            let label = painter.layout_no_wrap(text, FontId::proportional(theme::SMALL_SIZE), colors.marker);
            if label.size().x + 6.0 < area.width()
                && area.left() + label.size().x + 4.0 < painter.clip_rect().right()
            {
                painter.galley(area.left_center() + vec2(3.0, -label.size().y / 2.0), label, colors.marker);
            }
        }
    }
}
