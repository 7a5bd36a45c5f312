//! One clip along time: scrubbing, trimming, sync markers and events.

use std::sync::Arc;

use eframe::egui::{self, Ui, vec2};
use egui_phosphor::regular as glyph;
use limber_document::Assets;
use limber_document::kinds::Kind;
use limber_document::markup::{ClipEvent, ClipMarkup, EventRole, SyncMarker};
use limber_document::reflect::{Access, Field, Record};
use limber_import::SourceCurve;

use super::curves::Curves;
use super::footsteps::Searches;
use super::shared_marks;
use super::travel::Travel;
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
    /// The times that Shift+drag has marked, for cutting.
    pub(super) stretch: Option<[f32; 2]>,
    pub(super) curves: Curves,
    pub(super) travel: Travel,
    pub(super) clock: Clock,
}

/// How times are shown and rounded.
#[derive(Clone, Copy, Default)]
pub(super) struct Clock {
    /// That of the clip's file. It is 0 until the clip has been shown.
    pub frame_rate: f32,
    pub counts_frames: bool,
    pub snaps: bool,
}

impl Clock {
    /// The steps a second that times are rounded to: frames, or else milliseconds.
    pub fn grid(self) -> f32 {
        if self.snaps { self.frame_rate } else { 1000.0 }
    }

    pub fn rounded(self, time: f32) -> f32 {
        (time * self.grid()).round() / self.grid()
    }

    pub fn text(self, time: f32) -> String {
        match self.counts_frames {
            true => format!("frame {}", (time * self.frame_rate * 10.0).round() / 10.0 + 0.0),
            false => format!("{time:.3} s"),
        }
    }

    /// Shows a field of a marker, an event or a key, and returns whether it was changed. A time is shown as it is counted.
    pub fn field(self, ui: &mut Ui, cx: &mut Context<'_>, role: &str, field: Field<'_>, width: f32) -> bool {
        let label = format!("{role} {}", field.info.label());
        let shown = ui.scope(|ui| match field.access {
            Access::Float(seconds) if self.counts_frames && field.info.hint.unit == " s" => {
                let (mut frames, least) = (*seconds * self.frame_rate, field.info.hint.range[0].max(-1e6));
                let drag = egui::DragValue::new(&mut frames)
                    .range(least..=1e7)
                    .clamp_existing_to_range(false)
                    .speed(0.1);
                let drag = drag
                    .custom_formatter(|frames, _| fields::short((frames * 10.0).round() / 10.0))
                    .suffix(" f");
                let changed =
                    named(ui.add_sized([width, theme::ROW_HEIGHT], drag.update_while_editing(false)), &label)
                        .changed();
                if changed {
                    *seconds = if self.snaps { frames.round() } else { frames } / self.frame_rate;
                }
                changed
            }
            access => {
                fields::Control { owner: None, field: field.info, label: &label, width }.show(ui, cx, access)
            }
        });
        shown.response.on_hover_text(field.info.help());
        shown.inner
    }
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
    /// Starts on another clip, zoomed in if its trim is a small part of its take.
    pub fn open(&mut self, [start, end]: [f32; 2], duration: f32) {
        let margin = (end - start) / 2.0;
        let view = [(start - margin).max(start.min(0.0)), (end + margin).min(end.max(duration))];
        let (view, clock) = (
            (margin > 0.0 && 8.0 * margin < duration).then_some(view),
            Clock { frame_rate: 0.0, ..self.clock },
        );
        *self = Self { view, clock, ..Self::default() };
    }

    /// Whether Rename means a marker, an event or a curve, and not the clip.
    pub fn has_id_to_rename(&self) -> bool {
        self.selected.is_some() || matches!(self.curves.selected, Some((_, None)))
    }

    pub fn deselect(&mut self) {
        (self.selected, self.curves.selected) = (None, None);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        assets: &Arc<Assets>,
        index: usize,
        footsteps: &mut Searches,
    ) {
        let source = &assets.model().clips[index];
        if self.clock.frame_rate == 0.0 {
            self.clock.frame_rate = assets.frame_rate(&source.name);
        }
        let mut clip = Editing {
            name: &source.name,
            duration: source.duration,
            curves: &source.curves,
            markup: cx.document.markup_of(&source.name),
            change: None,
        };
        self.travel.follow(ui, assets, clip.name, &clip.markup);
        let previewed = cx.preview.clip.as_ref().filter(|previewed| previewed.name == clip.name);
        self.time = previewed.map_or(self.time, |previewed| previewed.time);
        widgets::toolbar(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            self.transport(ui, cx, clip.name, previewed.is_some_and(|previewed| previewed.playing));
            self.playhead(ui, cx, &clip, previewed.is_some_and(|previewed| previewed.playing));
            if let Some(stretch) = self.stretch {
                return self.cutting(ui, cx, stretch);
            }
            self.add_buttons(ui, cx, &mut clip);
            footsteps.show(ui, cx, clip.name);
        });
        // Under the lanes, the fields of what is selected do not move them when they appear.
        let has_footer = self.selected.is_some() || self.curves.selected.is_some();
        let footer = if has_footer { 1.5 * theme::ROW_HEIGHT } else { 0.0 };
        let lanes = egui::ScrollArea::vertical()
            .id_salt("lanes")
            .max_height(ui.available_height() - footer)
            .min_scrolled_height(0.0)
            .auto_shrink(false)
            .show(ui, |ui| self.lanes(ui, cx, &mut clip));
        let (corner, font) =
            (lanes.inner_rect.right_bottom() - vec2(24.0, 6.0), egui::FontId::proportional(theme::BODY_SIZE));
        let title = match super::selection::with_others(&cx.focus.clips, clip.name).len() - 1 {
            0 => clip.name.to_owned(),
            others => format!("{}, with {}", clip.name, crate::words::counted(others, "other clip")),
        };
        ui.painter().text(corner, egui::Align2::RIGHT_BOTTOM, title, font, theme::colors().weak);
        self.curves.selected.take_if(|_| self.selected.is_some());
        if has_footer {
            widgets::toolbar(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                self.selection(ui, cx, &mut clip);
                self.curves.selection(ui, cx, &mut clip, self.clock);
            });
        }
        if let Some(label) = clip.change {
            shared_marks::store(cx, assets, label, clip);
        }
    }

    fn transport(&mut self, ui: &mut Ui, cx: &mut Context<'_>, clip: &str, playing: bool) {
        let buttons = [
            (glyph::CARET_LINE_LEFT, "Previous frame of the clip", Control::StepClip(false)),
            (
                if playing { glyph::PAUSE } else { glyph::PLAY },
                "Play or pause the clip",
                Control::PlayClip(!playing),
            ),
            (glyph::CARET_LINE_RIGHT, "Next frame of the clip", Control::StepClip(true)),
        ];
        for (icon, label, control) in buttons {
            if tool(ui, icon, label).clicked() {
                // The preview may have gone back to the graph meanwhile.
                self.scrub(cx, clip, self.time);
                cx.control(control);
            }
        }
    }

    /// The playhead's time, which can be typed, and how times are counted.
    fn playhead(&mut self, ui: &mut Ui, cx: &mut Context<'_>, clip: &Editing<'_>, playing: bool) {
        let (per_second, decimals) =
            if self.clock.counts_frames { (self.clock.frame_rate, 0..=1) } else { (1.0, 3..=3) };
        let mut count = self.time * per_second;
        if playing && self.clock.counts_frames {
            count = count.floor();
        }
        let field = egui::DragValue::new(&mut count)
            .speed(0.005 * per_second)
            .custom_formatter(|count, _| egui::emath::format_with_decimals_in_range(count, decimals.clone()))
            .update_while_editing(false);
        let field = ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            named(ui.add_sized([52.0, theme::ROW_HEIGHT], field), "Playhead")
        });
        if field.inner.on_hover_text("The playhead. Type a time, or drag.").changed() {
            let [start, end] = clip.markup.span(clip.duration);
            let time = self.clock.rounded(count / per_second).max(start.min(0.0)).min(end.max(clip.duration));
            self.scrub(cx, clip.name, time);
        }

        let clock = &mut self.clock;
        let (unit, label) =
            if clock.counts_frames { ("f", "Count in seconds") } else { ("s", "Count in frames") };
        let switch = named(ui.add_sized([19.0, theme::ROW_HEIGHT], egui::Button::new(unit)), label);
        let help =
            format!("{label}. The clip has {} frames a second.", fields::short(clock.frame_rate.into()));
        if switch.on_hover_text(help).clicked() {
            clock.counts_frames ^= true;
            clock.snaps = clock.counts_frames;
        }
        clock.snaps ^= widgets::toggle(ui, glyph::MAGNET, "Snap to frames", clock.snaps).clicked();
    }

    /// What a marked stretch holds, and the button that cuts it.
    fn cutting(&self, ui: &mut Ui, cx: &mut Context<'_>, [start, end]: [f32; 2]) {
        let cut = named(ui.button(format!("{} Cut", glyph::SCISSORS)), "Cut the stretch");
        if cut
            .on_hover_text("Make a clip of the marked stretch. A click in the timeline drops the mark.")
            .clicked()
        {
            cx.act(Action::Command(Command::CutClip));
        }
        let travel = |[metres, degrees]: [f32; 2]| format!(", {metres:.1} m, {}°", degrees.round() + 0.0);
        let summary = format!(
            "{:.2} s{}",
            end - start,
            self.travel.between([start, end]).map(travel).unwrap_or_default()
        );
        widgets::text::label(ui, &summary, theme::colors().text);
    }

    fn add_buttons(&mut self, ui: &mut Ui, cx: &mut Context<'_>, clip: &mut Editing<'_>) {
        let time = self.clock.rounded(self.time);
        let mut add = |what: &str, help: &str| {
            named(ui.button(format!("{} {what}", glyph::PLUS)), &format!("Add {}", what.to_lowercase()))
                .on_hover_text(help)
        };
        if add("Marker", "A sync marker at the playhead. Blends keep markers of the same ID together.")
            .clicked()
        {
            self.add_marker(clip, time);
        }
        if add("Event", "An instant event at the playhead.").clicked() {
            self.add_event(cx, clip, [time, 0.0], EventRole::Event);
        }
        if let Some(role) = range_role(&add("Range", "An event that lasts, from the playhead."), cx) {
            let length = self.clock.rounded(clip.duration / 4.0).max(1.0 / self.clock.grid());
            self.add_event(cx, clip, [time.min(clip.duration - length).max(0.0), length], role);
        }
        if add("Curve", "A number that changes over the clip, for the game, the graph or a morph target.")
            .clicked()
        {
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
    pub(super) fn add_event(
        &mut self,
        cx: &mut Context<'_>,
        clip: &mut Editing<'_>,
        [time, length]: [f32; 2],
        role: EventRole,
    ) {
        let (id, change) = match role {
            EventRole::Event => ("event", "Add event"),
            EventRole::Tag => ("tag", "Add tag"),
            EventRole::Gap => ("gap", "Add gap"),
        };
        self.selected = Some(Mark::Event(clip.markup.events.len()));
        clip.markup.events.push(ClipEvent { id: id.into(), time, length, role, ..ClipEvent::default() });
        clip.change = Some(change);
        self.scrub(cx, clip.name, time);
        if role != EventRole::Gap {
            cx.act(Action::Command(Command::Rename));
        }
    }

    /// The fields of the selected marker or event.
    fn selection(&mut self, ui: &mut Ui, cx: &mut Context<'_>, clip: &mut Editing<'_>) {
        let event =
            if let Some(Mark::Event(index)) = self.selected { clip.markup.events.get(index) } else { None };
        let is_heard = event.is_none_or(|event| event.role == EventRole::Event);
        let fields = match self.selected {
            Some(Mark::Marker(index)) => clip.markup.markers.get_mut(index).map(Record::fields),
            Some(Mark::Event(index)) => clip.markup.events.get_mut(index).map(Record::fields),
            None => None,
        };
        let (Some(fields), Some(mark)) = (fields, self.selected) else { return self.selected = None };
        for (field, width) in fields.into_iter().zip([116.0, 58.0, 58.0, 190.0, 110.0]) {
            match field.access {
                Access::EventValue(_) if is_heard => drop(ui.weak("carries")),
                Access::EventValue(_) => continue,
                Access::Choice(_) if is_heard => continue,
                _ => {}
            }
            if self.clock.field(ui, cx, "Mark", field, width) {
                clip.change = Some("Change markup");
            }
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

/// What a click on the button for a range asks for. In a graph with motion matching, a menu offers the choice.
fn range_role(button: &egui::Response, cx: &Context<'_>) -> Option<EventRole> {
    if !cx.document.items().any(|(_, item)| matches!(item.kind, Kind::MotionMatching(_))) {
        return button.clicked().then_some(EventRole::Event);
    }
    let roles = [
        ("An event that lasts", EventRole::Event),
        ("A tag that motion matching can be asked for", EventRole::Tag),
        ("A gap that motion matching leaves out", EventRole::Gap),
    ];
    let entries = |ui: &mut Ui| roles.map(|(text, role)| ui.button(text).clicked().then_some(role));
    egui::Popup::menu(button).show(entries)?.inner.into_iter().flatten().next()
}
