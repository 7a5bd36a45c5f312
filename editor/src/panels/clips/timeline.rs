//! One clip along time: scrubbing, trimming, sync markers and events.

use eframe::egui::{self, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as glyph;
use limber_document::markup::{ClipEvent, ClipMarkup, SyncMarker};
use limber_document::reflect::Record;
use limber_import::{Model, SourceCurve, detect_footsteps_between};

use super::curves::{self, Curves};
use super::ruler::{GUTTER, LANE, RULER, Scale, draw_ruler, small};
use super::set_markup;
use crate::command::Command;
use crate::context::{Action, Context};
use crate::preview::Control;
use crate::theme;
use crate::widgets::{self, fields, named, tool};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Mark {
    Marker(usize),
    Event(usize),
}

#[derive(Default)]
pub struct Timeline {
    selected: Option<Mark>,
    /// Where the playhead rests while the preview shows the graph.
    time: f32,
    /// While something is dragged: the seconds from the pointer to its time.
    grip: f32,
    /// The times in sight, while zoomed in.
    view: Option<[f32; 2]>,
    curves: Curves,
}

/// The clip being edited in this frame.
pub(super) struct Editing<'a> {
    name: &'a str,
    pub duration: f32,
    /// Those of the model's file.
    pub curves: &'a [SourceCurve],
    pub markup: ClipMarkup,
    /// What the edit is called, once there is one.
    pub change: Option<&'static str>,
}

impl Timeline {
    /// Zoomed in on a trim that is a small part of its take.
    pub fn around([start, end]: [f32; 2], duration: f32) -> Self {
        let margin = (end - start) / 2.0;
        let view = [(start - margin).max(start.min(0.0)), (end + margin).min(end.max(duration))];
        Self { view: (margin > 0.0 && 8.0 * margin < duration).then_some(view), ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>, model: &Model, index: usize) {
        let source = &model.clips[index];
        let mut clip = Editing {
            name: &source.name,
            duration: source.duration,
            curves: &source.curves,
            markup: cx.document.markup_of(&source.name),
            change: None,
        };
        let audition = cx.preview.audition.as_ref().filter(|audition| audition.name == clip.name);
        self.time = audition.map_or(self.time, |audition| audition.time);
        widgets::toolbar(ui, |ui| {
            // With an event's fields, the row only just fits a small screen.
            ui.spacing_mut().item_spacing.x = 3.0;
            let playing = audition.is_some_and(|audition| audition.playing);
            if tool(ui, if playing { glyph::PAUSE } else { glyph::PLAY }, "Play or pause the clip").clicked()
            {
                cx.act(Action::InspectClip(clip.name.to_owned()));
                cx.control(Control::PlayAudition(!playing));
            }
            ui.add_sized([44.0, theme::ROW_HEIGHT], egui::Label::new(format!("{:.2} s", self.time)));
            self.add_buttons(ui, cx, &mut clip);
            let help =
                "Place sync markers and step events where each foot lands, in place of the present markers.";
            if ui.button("Detect footsteps").on_hover_text(help).clicked() {
                match detect_footsteps_between(
                    model,
                    index,
                    clip.markup.span(clip.duration),
                    clip.markup.loops(clip.name),
                ) {
                    Ok(steps) => {
                        clip.markup.set_footsteps(&steps);
                        (clip.change, self.selected) = (Some("Detect footsteps"), None);
                    }
                    Err(why) => cx.act(Action::Notice(why.to_string())),
                }
            }
            self.curves.selected.take_if(|_| self.selected.is_some());
            self.selection(ui, cx, &mut clip);
            self.curves.selection(ui, cx, &mut clip);
        });
        let lanes = egui::ScrollArea::vertical()
            .id_salt("lanes")
            .auto_shrink(false)
            .show(ui, |ui| self.lanes(ui, cx, &mut clip));
        let (corner, font) =
            (lanes.inner_rect.right_bottom() - vec2(24.0, 6.0), egui::FontId::proportional(theme::BODY_SIZE));
        ui.painter().text(corner, egui::Align2::RIGHT_BOTTOM, clip.name, font, theme::colors().weak);
        if let Some(label) = clip.change {
            set_markup(cx, label, clip.name, clip.markup);
        }
    }

    fn add_buttons(&mut self, ui: &mut Ui, cx: &mut Context<'_>, clip: &mut Editing<'_>) {
        let time = (self.time * 1000.0).round() / 1000.0;
        let mut add = |what: &str, help: &str| {
            named(ui.button(format!("{} {what}", glyph::PLUS)), &format!("Add {}", what.to_lowercase()))
                .on_hover_text(help)
                .clicked()
        };
        if add("Marker", "A sync marker at the playhead. Blends keep markers of the same ID together.") {
            self.add_marker(clip, time);
        }
        if add("Event", "An instant event at the playhead.") {
            self.add_event(cx, clip, time, 0.0);
        }
        if add("Range", "An event that lasts, from the playhead.") {
            let length = (clip.duration * 250.0).round().max(1.0) / 1000.0;
            self.add_event(cx, clip, time.min(clip.duration - length).max(0.0), length);
        }
        if add("Curve", "A number that changes over the clip, for the game, the graph or a morph target.") {
            self.selected = None;
            self.curves.add(cx, clip);
        }
    }

    fn add_marker(&mut self, clip: &mut Editing<'_>, time: f32) {
        let earlier = clip.markup.markers.iter().filter(|marker| marker.time <= time);
        let previous = earlier.max_by(|a, b| a.time.total_cmp(&b.time));
        let id = if previous.is_some_and(|marker| marker.id.0 == "left") { "right" } else { "left" };
        self.selected = Some(Mark::Marker(clip.markup.markers.len()));
        clip.markup.markers.push(SyncMarker { id: id.into(), time });
        clip.change = Some("Add marker");
    }

    /// The new event's ID is ready to be typed over.
    fn add_event(&mut self, cx: &mut Context<'_>, clip: &mut Editing<'_>, time: f32, length: f32) {
        self.selected = Some(Mark::Event(clip.markup.events.len()));
        clip.markup.events.push(ClipEvent { id: "event".into(), time, length });
        clip.change = Some("Add event");
        self.scrub(cx, clip.name, time);
        cx.act(Action::Command(Command::Rename));
    }

    /// The fields of the selected marker or event.
    fn selection(&mut self, ui: &mut Ui, cx: &mut Context<'_>, clip: &mut Editing<'_>) {
        let fields = match self.selected {
            Some(Mark::Marker(index)) => clip.markup.markers.get_mut(index).map(Record::fields),
            Some(Mark::Event(index)) => clip.markup.events.get_mut(index).map(Record::fields),
            None => None,
        };
        let (Some(fields), Some(mark)) = (fields, self.selected) else { return };
        ui.separator();
        for (column, field) in fields.into_iter().enumerate() {
            let (label, width) =
                (format!("Mark {}", field.info.label()), if column == 0 { 106.0 } else { 52.0 });
            let control = fields::Control { owner: None, field: field.info, label: &label, width };
            let shown = ui.scope(|ui| control.show(ui, cx, field.access));
            shown.response.on_hover_text(field.info.help());
            clip.change = shown.inner.then_some("Change markup").or(clip.change);
        }
        let chosen = matches!(&cx.focus.subject, Some(crate::focus::Subject::Clip(_)))
            && !ui.egui_wants_keyboard_input();
        if tool(ui, glyph::TRASH, "Delete mark").clicked()
            || (chosen && ui.input(|input| input.key_pressed(egui::Key::Delete)))
        {
            self.delete(clip, mark);
        }
    }

    fn delete(&mut self, clip: &mut Editing<'_>, mark: Mark) {
        match mark {
            Mark::Marker(index) => drop(clip.markup.markers.remove(index)),
            Mark::Event(index) => drop(clip.markup.events.remove(index)),
        }
        (self.selected, clip.change) = (None, Some("Delete mark"));
    }

    fn scrub(&mut self, cx: &mut Context<'_>, clip: &str, time: f32) {
        cx.act(Action::InspectClip(clip.to_owned()));
        cx.control(Control::Scrub(time));
    }

    fn lanes(&mut self, ui: &mut Ui, cx: &mut Context<'_>, clip: &mut Editing<'_>) {
        let [start, end] = clip.markup.span(clip.duration);
        let area = ui.available_rect_before_wrap();
        let area = area.with_min_x(area.left() + GUTTER).with_max_x(area.right() - 18.0);
        if area.width() < 1.0 {
            return;
        }
        let whole = [start.min(0.0), end.max(clip.duration).max(0.01)];
        let mut scale = Scale { area, span: self.view.unwrap_or(whole) };
        let rows = event_rows(ui, scale, &clip.markup.events);
        let lanes = 2 + rows.iter().copied().max().unwrap_or(0);
        let curves_top = RULER + lanes as f32 * LANE;
        let height = curves_top + curves::lanes(clip).len() as f32 * curves::HEIGHT;
        scale.area.max.y = area.top() + (area.height() - 4.0).max(height);
        let ground = named(ui.allocate_rect(scale.area, Sense::click_and_drag()), "Timeline");
        let view = scale.zoomed(&ground, whole);
        self.view = Some(view).filter(|view| view[1] - view[0] < (whole[1] - whole[0]) * 0.999);
        draw_ruler(ui, scale);
        // What lies outside a zoomed view stays off the lanes' titles.
        ui.shrink_clip_rect(scale.area.expand2(vec2(18.0, 0.0)).with_min_x(area.left() - 9.0));
        if ground.hover_pos().is_some_and(|pointer| pointer.y < scale.lane(0).top()) {
            let key = crate::command::key_names(ui).ctrl;
            let help = format!(
                "Drag to scrub. {key}+wheel zooms, and Shift+wheel pans. Double-click a lane to add to it."
            );
            ground.clone().on_hover_text_at_pointer(help);
        }

        if let Some(pointer) = ground.interact_pointer_pos() {
            let time = scale.snapped(scale.time(pointer.x));
            match (ground.double_clicked(), pointer.y) {
                (true, y) if y > scale.lane(0).bottom() => self.add_event(cx, clip, time, 0.0),
                (true, y) if y > scale.lane(0).top() => self.add_marker(clip, time),
                _ => {}
            }
            self.scrub(cx, clip.name, time);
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
            let response = self.mark(ui, scale, Mark::Marker(index), 0, shown, labelled);
            if let Some(time) = self.dragged(&response, scale, marker.time) {
                (marker.time, clip.change) = (time, Some("Move marker"));
            }
            doomed = doomed.or(self.handle(cx, clip.name, &response, Mark::Marker(index), marker.time));
        }
        for (index, (event, row)) in clip.markup.events.iter_mut().zip(rows).enumerate() {
            let response = self.mark(
                ui,
                scale,
                Mark::Event(index),
                1 + row,
                (&event.id.0, event.time, event.length),
                true,
            );
            if let Some(time) = self.dragged(&response, scale, event.time) {
                (event.time, clip.change) = (
                    time.min(((whole[1] - event.length) * 1000.0).round() / 1000.0).max(whole[0]),
                    Some("Move event"),
                );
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
                        (((end - event.time) * 1000.0).round().max(1.0) / 1000.0, Some("Resize event"));
                }
            }
        }
        doomed.into_iter().for_each(|mark| self.delete(clip, mark));
        let x = scale.x(self.time.clamp(whole[0], whole[1]));
        ui.painter().vline(x, scale.area.y_range(), (1.5, theme::colors().live));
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
        mark: Mark,
        lane: usize,
        (id, time, length): (&str, f32, f32),
        labelled: bool,
    ) -> Response {
        let (role, color) = if matches!(mark, Mark::Marker(_)) {
            ("Marker", theme::colors().marker)
        } else {
            ("Event", theme::colors().event)
        };
        let color = if self.selected == Some(mark) { theme::colors().strong } else { color };
        let (at, painter) = (pos2(scale.x(time), scale.lane(lane).center().y), ui.painter());
        let body = if length > 0.0 {
            let bar =
                Rect::from_x_y_ranges(at.x..=scale.x(time + length), scale.lane(lane).shrink(3.0).y_range());
            painter.rect(
                bar,
                3.0,
                theme::faded(theme::colors().event, 0.3),
                (1.0, color),
                egui::StrokeKind::Inside,
            );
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
            .on_hover_text(format!("{id} at {time:.3} s"))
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
