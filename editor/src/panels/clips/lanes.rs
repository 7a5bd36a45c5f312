//! The lanes of a clip's timeline: its markers, events and trim, to look at and to drag.

use super::ruler::{GUTTER, LANE, RULER, Scale, draw_ruler, small};
use super::timeline::{Editing, Mark, Timeline};
use super::{curves, cuts};
use crate::context::Context;
use crate::theme;
use crate::widgets::named;
use crate::widgets::ruler::draw_stretch;
use eframe::egui::{self, Color32, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, pos2, vec2};
use limber_document::markup::{ClipEvent, EventRole, SyncMarker};

impl Timeline {
    pub(super) fn lanes(&mut self, ui: &mut Ui, cx: &mut Context<'_>, clip: &mut Editing<'_>) {
        let [start, end] = clip.markup.span(clip.duration);
        let area = ui.available_rect_before_wrap();
        let area = area.with_min_x(area.left() + GUTTER).with_max_x(area.right() - 18.0);
        if area.width() < 1.0 {
            return;
        }
        let whole = [start.min(0.0), end.max(clip.duration).max(0.01)];
        let mut scale = Scale { area, span: self.view.unwrap_or(whole), grid: self.clock.grid() };
        let rows = event_rows(ui, scale, &clip.markup.events);
        let lanes = 2 + rows.iter().copied().max().unwrap_or(0);
        let curves_top = RULER + lanes as f32 * LANE;
        let cuts_top = curves_top + curves::lanes(clip).len() as f32 * curves::HEIGHT;
        let cuts = cuts::of(cx, clip.name, clip.duration);
        let travel_top = cuts_top + if cuts.is_empty() { 0.0 } else { LANE };
        let height = travel_top + self.travel.least_height();
        scale.area.max.y = area.top() + (area.height() - 4.0).max(height);
        let ground = named(ui.allocate_rect(scale.area, Sense::click_and_drag()), "Timeline");
        let view = scale.zoomed(&ground, whole, height > area.height());
        self.view = Some(view).filter(|view| view[1] - view[0] < (whole[1] - whole[0]) * 0.999);
        draw_ruler(ui, scale, self.clock);
        cuts::show(ui, cx, scale, area.top() + cuts_top, &cuts);
        self.travel.show(ui, scale, area.top() + travel_top, self.time);
        // What lies outside a zoomed view stays off the lanes' titles.
        ui.shrink_clip_rect(scale.area.expand2(vec2(18.0, 0.0)).with_min_x(area.left() - 9.0));
        if ground.hover_pos().is_some_and(|pointer| pointer.y < scale.lane(0).top()) {
            let key = crate::command::key_names(ui).ctrl;
            let help = format!(
                "Drag to scrub. Shift+drag marks a stretch to cut. {key}+wheel zooms, and the middle or right button pans. \
                 Double-click a lane to add to it."
            );
            ground.clone().on_hover_text_at_pointer(help);
        }

        let is_primary = ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
        if let Some(pointer) = ground.interact_pointer_pos().filter(|_| is_primary) {
            let time = scale.snapped(scale.time(pointer.x));
            match (ground.double_clicked(), pointer.y) {
                (true, y) if y > scale.lane(0).bottom() => {
                    self.add_event(cx, clip, [time, 0.0], EventRole::Event)
                }
                (true, y) if y > scale.lane(0).top() => self.add_marker(clip, time),
                _ => {}
            }
            self.mark_stretch(ui, scale, time);
            self.scrub(cx, clip.name, time);
        }
        if let Some(stretch) = self.stretch {
            draw_stretch(ui.painter(), scale.area, stretch.map(|time| scale.x(time)));
        }
        if let Some(time) = self.curves.show(ui, scale, area.top() + curves_top, self.time, clip) {
            self.selected = None;
            self.scrub(cx, clip.name, time);
        }
        self.trim(ui, cx, scale, clip);
        let mut doomed = None;
        let labelled: Vec<bool> = clip
            .markup
            .markers
            .iter()
            .map(|marker| has_room(ui, scale, marker, &clip.markup.markers))
            .collect();
        for (index, (marker, labelled)) in clip.markup.markers.iter_mut().zip(labelled).enumerate() {
            let shown = (marker.id.0.as_str(), marker.time, 0.0);
            let response = self.mark(
                ui,
                scale,
                (Mark::Marker(index), ("Marker", theme::colors().marker)),
                0,
                shown,
                labelled,
            );
            if let Some(time) = self.dragged(&response, scale, marker.time) {
                (marker.time, clip.change) = (time, Some("Move marker"));
            }
            doomed = doomed.or(self.handle(cx, clip.name, &response, Mark::Marker(index), marker.time));
        }
        for (index, (event, row)) in clip.markup.events.iter_mut().zip(rows).enumerate() {
            let response = self.mark(
                ui,
                scale,
                (Mark::Event(index), look(event.role)),
                1 + row,
                (&event.id.0, event.time, event.length),
                true,
            );
            if let Some(time) = self.dragged(&response, scale, event.time) {
                (event.time, clip.change) =
                    (time.min(self.clock.rounded(whole[1] - event.length)).max(whole[0]), Some("Move event"));
            }
            doomed = doomed.or(self.handle(cx, clip.name, &response, Mark::Event(index), event.time));
            if event.length > 0.0 {
                let edge = Rect::from_center_size(
                    pos2(scale.x(event.time + event.length), scale.lane(1 + row).center().y),
                    vec2(8.0, LANE),
                );
                let grip = named(
                    ui.interact(edge, ui.id().with((index, "end")), Sense::drag()),
                    &format!("End of {}", event.id),
                );
                if let Some(end) = self.dragged(
                    &grip.on_hover_cursor(egui::CursorIcon::ResizeHorizontal),
                    scale,
                    event.time + event.length,
                ) {
                    (event.length, clip.change) =
                        (self.clock.rounded(end - event.time).max(1.0 / scale.grid), Some("Resize event"));
                }
            }
        }
        doomed.into_iter().for_each(|mark| self.delete(clip, mark));
        let x = scale.x(self.time.clamp(whole[0], whole[1]));
        ui.painter().vline(x, scale.area.y_range(), (1.5, theme::colors().live));
    }

    /// With Shift, marks the stretch from the press to `time`. A press without it drops the mark.
    fn mark_stretch(&mut self, ui: &Ui, scale: Scale, time: f32) {
        let (origin, is_new, shift) = ui.input(|input| {
            (input.pointer.press_origin(), input.pointer.any_pressed(), input.modifiers.shift)
        });
        self.stretch.take_if(|_| is_new);
        if let Some(origin) = origin.filter(|_| shift) {
            let anchor = scale.snapped(scale.time(origin.x));
            self.stretch = (anchor != time).then(|| [anchor.min(time), anchor.max(time)]);
        }
    }

    /// The time that a drag has taken something to.
    fn dragged(&mut self, response: &Response, scale: Scale, time: f32) -> Option<f32> {
        if response.drag_started() {
            self.grip = time - scale.time(response.ctx.input(|input| input.pointer.press_origin())?.x);
        }
        let pointer = response.interact_pointer_pos().filter(|_| response.dragged())?;
        Some(scale.snapped(scale.time(pointer.x) + self.grip))
    }

    /// Selects a mark that is clicked or dragged, and shows its frame. Returns it if it is to be deleted.
    fn handle(
        &mut self,
        cx: &mut Context<'_>,
        clip: &str,
        response: &Response,
        mark: Mark,
        time: f32,
    ) -> Option<Mark> {
        if response.clicked() || response.dragged() {
            self.selected = Some(mark);
            self.scrub(cx, clip, time);
        }
        let mut delete = false;
        response.context_menu(|ui| delete = ui.button("Delete").clicked());
        delete.then_some(mark)
    }

    fn mark(
        &self,
        ui: &Ui,
        scale: Scale,
        (mark, (role, tint)): (Mark, (&str, Color32)),
        lane: usize,
        (id, time, length): (&str, f32, f32),
        labelled: bool,
    ) -> Response {
        let color = if self.selected == Some(mark) { theme::colors().strong } else { tint };
        let (at, painter) = (pos2(scale.x(time), scale.lane(lane).center().y), ui.painter());
        let body = if length > 0.0 {
            let bar =
                Rect::from_x_y_ranges(at.x..=scale.x(time + length), scale.lane(lane).shrink(3.0).y_range());
            painter.rect(bar, 3.0, theme::faded(tint, 0.3), (1.0, color), egui::StrokeKind::Inside);
            bar
        } else {
            painter.add(Shape::convex_polygon(
                [-Vec2::Y, Vec2::X, Vec2::Y, -Vec2::X].map(|side| at + side * 6.0).into(),
                color,
                Stroke::NONE,
            ));
            Rect::from_center_size(at, vec2(14.0, LANE))
        };
        let galley = painter.layout_no_wrap(if labelled { id } else { "" }.to_owned(), small(), color);
        let fits =
            at.x + 9.0 + galley.size().x < scale.area.right() + 16.0 || at.x > scale.area.right() + 1.0;
        painter.galley(
            at + vec2(if fits { 9.0 } else { -9.0 - galley.size().x }, -galley.size().y / 2.0),
            galley,
            color,
        );
        named(ui.interact(body, ui.id().with(mark), Sense::click_and_drag()), &format!("{role} {id}"))
            .on_hover_cursor(egui::CursorIcon::Grab)
            .on_hover_text(format!("{id} at {}", self.clock.text(time)))
    }

    fn trim(&mut self, ui: &Ui, cx: &mut Context<'_>, scale: Scale, clip: &mut Editing<'_>) {
        let mut span = clip.markup.span(clip.duration);
        for (end, label, outside) in
            [(0, "Trim start handle", scale.area.left()), (1, "Trim end handle", scale.area.right())]
        {
            let x = scale.x(span[end]);
            ui.painter().rect_filled(
                Rect::from_two_pos(
                    pos2(outside, scale.area.top()),
                    pos2(scale.area.x_range().clamp(x), scale.area.bottom()),
                ),
                0.0,
                theme::colors().frame.gamma_multiply(0.75),
            );
            let tab = Rect::from_center_size(
                pos2(x + if end == 0 { -4.0 } else { 4.0 }, scale.area.top() + RULER / 2.0),
                vec2(8.0, RULER),
            );
            let response = named(ui.interact(tab.expand(2.0), ui.id().with(label), Sense::drag()), label);
            ui.painter().rect_filled(
                tab,
                2.0,
                if response.hovered() || response.dragged() {
                    theme::colors().selected
                } else {
                    theme::colors().conduit
                },
            );
            let response = response
                .on_hover_cursor(egui::CursorIcon::ResizeHorizontal)
                .on_hover_text("Drag to trim the clip.");
            if let Some(time) = self.dragged(&response, scale, span[end]) {
                span[end] = if end == 0 { time.min(span[1]) } else { time.max(span[0]) };
                clip.markup.set_span(span, clip.duration);
                clip.change = Some("Trim clip");
                self.scrub(cx, clip.name, span[end]);
            }
        }
    }
}

/// What an event with this role is called, and its colour.
fn look(role: EventRole) -> (&'static str, Color32) {
    match role {
        EventRole::Event => ("Event", theme::colors().event),
        EventRole::Tag => ("Tag", theme::colors().good),
        EventRole::Gap => ("Gap", theme::colors().error),
    }
}

/// Markers share one lane, so a label is left out where it would run into the next marker.
fn has_room(ui: &Ui, scale: Scale, marker: &SyncMarker, all: &[SyncMarker]) -> bool {
    let label = ui.painter().layout_no_wrap(marker.id.0.clone(), small(), theme::colors().text).size().x;
    let gap = |other: &SyncMarker| scale.x(other.time) - scale.x(marker.time);
    all.iter().all(|other| other.time <= marker.time || gap(other) > label + 16.0)
}

/// For each event, the first row in which it and its label are clear of the earlier ones.
fn event_rows(ui: &Ui, scale: Scale, events: &[ClipEvent]) -> Vec<usize> {
    let mut placed: Vec<(usize, egui::Rangef)> = Vec::new();
    for event in events {
        let (from, label) = (
            scale.x(event.time),
            ui.painter().layout_no_wrap(event.id.0.clone(), small(), theme::colors().text).size().x + 12.0,
        );
        let left = if from + label > scale.area.right() + 16.0 { from - label } else { from - 6.0 };
        let extent = egui::Rangef::new(left, scale.x(event.time + event.length).max(from + label));
        let row = (0..).find(|&row| !placed.iter().any(|other| other.0 == row && other.1.intersects(extent)));
        placed.push((row.unwrap_or(0), extent));
    }
    placed.into_iter().map(|(row, _)| row).collect()
}
