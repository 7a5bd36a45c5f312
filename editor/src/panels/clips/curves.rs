//! The timeline's lanes of float curves: the model file's, and those that are drawn here.

use eframe::egui::{self, Align2, Pos2, Rangef, Rect, Response, Sense, Shape, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as glyph;
use limber_document::markup::{ClipCurve, CurveKey, CurveShape};
use limber_document::reflect::Record;
use limber_import::SourceCurve;

use super::ruler::{GUTTER, Scale, small};
use super::timeline::{Clock, Editing};
use crate::command::Command;
use crate::context::{Action, Context};
use crate::focus::Subject;
use crate::theme;
use crate::widgets::{fields, named, tool};

pub const HEIGHT: f32 = 46.0;
/// The room above a curve's highest value and below its lowest.
const MARGIN: f32 = 7.0;

#[derive(Default)]
pub struct Curves {
    /// A drawn curve, and perhaps one of its keys.
    pub selected: Option<(usize, Option<usize>)>,
    /// The values that the selected curve's lane spanned as a drag began, so that it holds still.
    held: Option<Rangef>,
    /// The selected curve has just been added, and may be out of sight.
    is_new: bool,
}

/// A curve of the file, one that is drawn, or one that is drawn in place of the file's.
#[derive(Clone, Copy)]
pub struct Lane<'a> {
    read: Option<&'a SourceCurve>,
    drawn: Option<usize>,
}

/// The drawn curves come first, since a face can bring dozens.
pub fn lanes<'a>(clip: &Editing<'a>) -> Vec<Lane<'a>> {
    let drawn = &clip.markup.curves;
    let own = (0..drawn.len()).filter(|&index| clip.curves.iter().all(|read| read.name != drawn[index].id));
    let read = clip
        .curves
        .iter()
        .map(|read| Lane { read: Some(read), drawn: drawn.iter().position(|curve| curve.id == read.name) });
    own.map(|index| Lane { read: None, drawn: Some(index) }).chain(read).collect()
}

/// Maps between a lane's part of the screen and keys.
#[derive(Clone, Copy)]
struct Plot {
    scale: Scale,
    values: Rangef,
}

impl Plot {
    fn heights(self) -> Rangef {
        self.scale.area.y_range().shrink(MARGIN).flip()
    }

    fn point(self, time: f32, value: f32) -> Pos2 {
        pos2(self.scale.x(time), egui::remap(value, self.values, self.heights()))
    }

    fn key(self, point: Pos2) -> CurveKey {
        let value = egui::remap_clamp(point.y, self.heights(), self.values);
        CurveKey {
            time: self.scale.snapped(self.scale.time(point.x)),
            value: (value * 100.0).round() / 100.0 + 0.0,
        }
    }
}

impl Curves {
    /// Adds a level curve, whose ID is ready to be typed over.
    pub fn add(&mut self, cx: &mut Context<'_>, clip: &mut Editing<'_>) {
        let is_free = |id: &str| {
            clip.markup.curves.iter().all(|curve| curve.id != *id)
                && clip.curves.iter().all(|it| it.name != *id)
        };
        let id = limber_document::free_name("curve", ' ', is_free);
        let keys = clip
            .markup
            .span(clip.duration)
            .map(|time| CurveKey { time: (time * 1e3).round() / 1e3, value: 0.0 });
        self.selected = Some((clip.markup.curves.len(), None));
        clip.markup.curves.push(ClipCurve { id, keys: keys.into(), ..ClipCurve::default() });
        (self.is_new, clip.change) = (true, Some("Add curve"));
        cx.act(Action::Command(Command::Rename));
    }

    /// The fields of the selected key, or else of the selected curve.
    pub fn selection(&mut self, ui: &mut Ui, cx: &mut Context<'_>, clip: &mut Editing<'_>, clock: Clock) {
        let Some((index, key)) = self.selected else { return };
        let Some(curve) = clip.markup.curves.get_mut(index) else { return self.selected = None };
        let key = key.filter(|&key| key < curve.keys.len());
        let (role, widths, fields) = match key {
            Some(key) => ("Key", [60.0, 60.0], curve.keys[key].fields()),
            None => ("Curve", [106.0, 84.0], curve.fields()),
        };
        for (field, width) in fields.into_iter().zip(widths) {
            clip.change = clock.field(ui, cx, role, field, width).then_some("Change curve").or(clip.change);
        }
        let listens = matches!(cx.focus.subject, Some(Subject::Clip(_))) && !ui.egui_wants_keyboard_input();
        if tool(ui, glyph::TRASH, if key.is_some() { "Delete key" } else { "Delete curve" }).clicked()
            || (listens && ui.input(|input| input.key_pressed(egui::Key::Delete)))
        {
            self.delete(clip, index, key);
        }
    }

    fn delete(&mut self, clip: &mut Editing<'_>, index: usize, key: Option<usize>) {
        match key {
            Some(key) => drop(clip.markup.curves[index].keys.remove(key)),
            None => drop(clip.markup.curves.remove(index)),
        }
        (self.selected, clip.change) =
            (None, Some(if key.is_some() { "Delete key" } else { "Delete curve" }));
    }

    /// Shows the lanes from `top` down. Returns the time of what is clicked or dragged.
    pub fn show(&mut self, ui: &Ui, scale: Scale, top: f32, now: f32, clip: &mut Editing<'_>) -> Option<f32> {
        self.held = self.held.filter(|_| ui.input(|input| input.pointer.any_down()));
        let is_new = std::mem::take(&mut self.is_new);
        let (mut touched, count) = (None, clip.markup.curves.len());
        for (row, lane) in lanes(clip).into_iter().enumerate() {
            let area = Rect::from_min_size(
                pos2(scale.area.left(), top + row as f32 * HEIGHT),
                vec2(scale.area.width(), HEIGHT),
            );
            if is_new && self.selected.is_some_and(|selected| Some(selected.0) == lane.drawn) {
                ui.scroll_to_rect(area, None);
            }
            // Once a curve has been deleted, the other lanes' indices are out of date.
            if ui.is_rect_visible(area) && clip.markup.curves.len() >= count {
                touched = self.lane(ui, Scale { area, ..scale }, now, lane, clip).or(touched);
            }
        }
        touched
    }

    fn lane(
        &mut self,
        ui: &Ui,
        scale: Scale,
        now: f32,
        lane: Lane<'_>,
        clip: &mut Editing<'_>,
    ) -> Option<f32> {
        let drawn = lane.drawn.map(|index| &clip.markup.curves[index]);
        let id = drawn.map(|curve| &curve.id).or(lane.read.map(|curve| &curve.name))?.clone();
        let lines = drawn.map(ClipCurve::lines);
        let lines = lines.as_ref().map_or(lane.read, Option::as_ref);
        let is_selected = self.selected.is_some_and(|selected| Some(selected.0) == lane.drawn);
        let values = lines.iter().flat_map(|lines| lines.keys()).map(|key| key[1]);
        let values =
            values.fold(Rangef::new(0.0, 1.0), |range, it| Rangef::new(range.min.min(it), range.max.max(it)));
        let plot = Plot { scale, values: self.held.filter(|_| is_selected).unwrap_or(values) };
        paint(ui, plot, &id, lines, now, is_selected);

        let widget =
            ui.id().with((lane.read.map(|curve| &curve.name), lane.drawn.filter(|_| lane.read.is_none())));
        let ground = named(ui.interact(scale.area, widget, Sense::click()), &format!("Curve {id}"));
        if lane.drawn.is_none() {
            ground.clone().on_hover_text_at_pointer("From the model's file. Double-click to edit a copy.");
        }
        let pointer = ground.interact_pointer_pos().filter(|_| ground.clicked());
        let mut touched = pointer.map(|pointer| plot.key(pointer).time);
        match (pointer, lane.drawn) {
            (Some(pointer), Some(index)) if ground.double_clicked() => {
                let (keys, key) = (&mut clip.markup.curves[index].keys, plot.key(pointer));
                let place = keys.partition_point(|other| other.time <= key.time);
                keys.insert(place, key);
                (self.selected, clip.change) = (Some((index, Some(place))), Some("Add key"));
            }
            (Some(_), None) if ground.double_clicked() => self.trace(clip, lane.read?, true),
            (Some(_), index) => self.selected = index.map(|index| (index, None)),
            (None, _) => {}
        }
        if let Some(index) = lane.drawn {
            touched = self.keys(ui, plot, widget, clip, index).or(touched);
        }
        self.menu(&ground, lane, clip);
        touched
    }

    /// Puts a drawn curve in place of the file's: a copy, or one without keys.
    fn trace(&mut self, clip: &mut Editing<'_>, read: &SourceCurve, with_keys: bool) {
        let mut curve = ClipCurve::traced(read);
        curve.keys.retain(|_| with_keys);
        self.selected = Some((clip.markup.curves.len(), None));
        clip.markup.curves.push(curve);
        clip.change = Some(if with_keys { "Edit curve" } else { "Leave curve out" });
    }

    fn menu(&mut self, ground: &Response, lane: Lane<'_>, clip: &mut Editing<'_>) {
        ground.context_menu(|ui| match (lane.drawn, lane.read) {
            (Some(index), read) => {
                for &shape in CurveShape::ALL {
                    if ui
                        .selectable_value(&mut clip.markup.curves[index].shape, shape, shape.label())
                        .changed()
                    {
                        clip.change = Some("Change curve");
                    }
                }
                ui.separator();
                if ui
                    .button(if read.is_some() { "Use the file's curve" } else { "Delete the curve" })
                    .clicked()
                {
                    self.delete(clip, index, None);
                }
            }
            (None, read) => {
                let choices = [("Edit a copy", true), ("Leave it out", false)];
                let chosen = choices.into_iter().filter(|choice| ui.button(choice.0).clicked()).last();
                read.zip(chosen).into_iter().for_each(|(read, choice)| self.trace(clip, read, choice.1));
            }
        });
    }

    fn keys(
        &mut self,
        ui: &Ui,
        plot: Plot,
        widget: egui::Id,
        clip: &mut Editing<'_>,
        index: usize,
    ) -> Option<f32> {
        let (mut touched, mut doomed) = (None, None);
        let ClipCurve { id, keys, .. } = &mut clip.markup.curves[index];
        for (place, key) in keys.iter_mut().enumerate() {
            let (at, is_selected) =
                (plot.point(key.time, key.value), self.selected == Some((index, Some(place))));
            let grip = Rect::from_center_size(at, Vec2::splat(12.0));
            if !ui.is_rect_visible(grip) && !is_selected {
                continue;
            }
            let response = ui.interact(grip, widget.with(place), Sense::click_and_drag());
            let response = named(response, &format!("Key {} of {id}", place + 1))
                .on_hover_cursor(egui::CursorIcon::Grab)
                .on_hover_text(format!("{} at {:.3} s", fields::short(key.value.into()), key.time));
            let color = if is_selected { theme::colors().strong } else { theme::colors().curve };
            ui.painter().circle_filled(at, if response.hovered() || is_selected { 4.5 } else { 3.5 }, color);
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                self.held = Some(plot.values);
                (*key, clip.change) = (plot.key(pointer), Some("Move key"));
            }
            if response.clicked() || response.dragged() {
                (self.selected, touched) = (Some((index, Some(place))), Some(key.time));
            }
            response.context_menu(|ui| doomed = ui.button("Delete").clicked().then_some(place));
        }
        doomed.into_iter().for_each(|key| self.delete(clip, index, Some(key)));
        touched
    }
}

fn paint(ui: &Ui, plot: Plot, id: &str, lines: Option<&SourceCurve>, now: f32, is_selected: bool) {
    let (area, colors, painter) = (plot.scale.area, theme::colors(), ui.painter());
    if is_selected {
        painter.rect_filled(area, 0.0, theme::faded(colors.curve, 0.08));
    }
    painter.hline(area.x_range(), area.top(), (1.0, colors.node));
    // A point for every two across costs the same whatever the number of keys.
    let times = (0..=area.width() as usize / 2).map(|step| plot.scale.time(area.left() + 2.0 * step as f32));
    if let Some(lines) = lines {
        painter.add(Shape::line(
            times.map(|time| plot.point(time, lines.value(time))).collect(),
            (1.5, colors.curve),
        ));
    }
    let name = if lines.is_some() { id.to_owned() } else { format!("{id} (left out)") };
    let color = if is_selected { colors.strong } else { colors.text };
    painter.text(area.left_top() + vec2(10.0, 9.0), Align2::LEFT_TOP, name, small(), color);

    let mut gutter = painter.clone();
    gutter.set_clip_rect(ui.clip_rect().with_min_x(area.left() - GUTTER));
    let value = lines.map_or(String::new(), |lines| format!("{:.2}", lines.value(now)));
    gutter.text(
        area.left_center() - vec2(GUTTER - 8.0, 0.0),
        Align2::LEFT_CENTER,
        value,
        small(),
        colors.curve,
    );
}
