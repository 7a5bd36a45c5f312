//! One clip along time: scrubbing, trimming, sync markers and events.

use eframe::egui::{self, Ui, vec2};
use egui_phosphor::regular as glyph;
use limber_document::markup::{ClipEvent, ClipMarkup, SyncMarker};
use limber_document::reflect::{Access, EventValue, Record};
use limber_import::{Model, SourceCurve, detect_footsteps_between};

use super::curves::Curves;
use super::set_markup;
use crate::command::Command;
use crate::context::{Action, Context};
use crate::preview::Control;
use crate::theme;
use crate::widgets::{self, fields, named, tool};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    Marker(usize),
    Event(usize),
}

#[derive(Default)]
pub struct Timeline {
    pub(super) selected: Option<Mark>,
    /// Where the playhead rests while the preview shows the graph.
    pub(super) time: f32,
    /// While something is dragged: the seconds from the pointer to its time.
    pub(super) grip: f32,
    /// The times in sight, while zoomed in.
    pub(super) view: Option<[f32; 2]>,
    pub(super) curves: Curves,
}

/// The clip being edited in this frame.
pub(super) struct Editing<'a> {
    pub(super) name: &'a str,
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
        let previewed = cx.preview.clip.as_ref().filter(|previewed| previewed.name == clip.name);
        self.time = previewed.map_or(self.time, |previewed| previewed.time);
        widgets::toolbar(ui, |ui| {
            // With an event's fields, the row only just fits a small screen.
            ui.spacing_mut().item_spacing.x = 3.0;
            let playing = previewed.is_some_and(|previewed| previewed.playing);
            if tool(ui, if playing { glyph::PAUSE } else { glyph::PLAY }, "Play or pause the clip").clicked()
            {
                cx.act(Action::InspectClip(clip.name.to_owned()));
                cx.control(Control::PlayClip(!playing));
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
                    cx.loops(clip.name, &clip.markup),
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

    pub(super) fn add_marker(&mut self, clip: &mut Editing<'_>, time: f32) {
        let earlier = clip.markup.markers.iter().filter(|marker| marker.time <= time);
        let previous = earlier.max_by(|a, b| a.time.total_cmp(&b.time));
        let id = if previous.is_some_and(|marker| marker.id.0 == "left") { "right" } else { "left" };
        self.selected = Some(Mark::Marker(clip.markup.markers.len()));
        clip.markup.markers.push(SyncMarker { id: id.into(), time });
        clip.change = Some("Add marker");
    }

    /// The new event's ID is ready to be typed over.
    pub(super) fn add_event(&mut self, cx: &mut Context<'_>, clip: &mut Editing<'_>, time: f32, length: f32) {
        self.selected = Some(Mark::Event(clip.markup.events.len()));
        clip.markup.events.push(ClipEvent { id: "event".into(), time, length, ..ClipEvent::default() });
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
            let label = format!("Mark {}", field.info.label());
            let width = match &field.access {
                Access::EventValue(EventValue::Nothing) => 80.0,
                Access::EventValue(_) => 190.0,
                _ if column == 0 => 106.0,
                _ => 52.0,
            };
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

    pub(super) fn delete(&mut self, clip: &mut Editing<'_>, mark: Mark) {
        match mark {
            Mark::Marker(index) => drop(clip.markup.markers.remove(index)),
            Mark::Event(index) => drop(clip.markup.events.remove(index)),
        }
        (self.selected, clip.change) = (None, Some("Delete mark"));
    }

    pub(super) fn scrub(&mut self, cx: &mut Context<'_>, clip: &str, time: f32) {
        cx.act(Action::InspectClip(clip.to_owned()));
        cx.control(Control::Scrub(time));
    }
}
