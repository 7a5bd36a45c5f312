//! The plot of the selected blend space: its samples with their live weights, and its cursor.

use eframe::egui::{self, Align2, CursorIcon, FontId, Rect, Sense, Stroke, Ui, vec2};
use glam::Vec2;
use limber_document::Key;
use limber_document::kinds::{BlendAxes, BlendSample, BlendSpace, FloatParameter, Slot};
use limber_document::reflect::Input;
use limber_runtime::Value;
use limber_runtime::parts::BlendSpacePlot;

use crate::context::{Action, Context, Dragged};
use crate::preview::Control;
use crate::theme;
use crate::widgets::dropping::Offer;
use crate::widgets::plane::{self, Across, Extent, Plane};
use crate::widgets::{self, named, text};

/// A longer name of a sample is shortened.
const LABEL_WIDTH: f32 = 150.0;
const LABEL_FONT: FontId = FontId::proportional(11.0);

#[derive(Default)]
pub struct BlendSpaceView {
    /// While something is dragged, the plot holds still.
    held: Option<Extent>,
}

/// The float parameter that is wired straight to an axis. In a subgraph's tab it is the outer graph's.
fn parameter<'a>(cx: &Context<'a>, input: &Input<f32>) -> Option<(&'a Key, &'a FloatParameter)> {
    let document = cx.host.map_or(cx.document, |host| host.project.document());
    let key = document.parameter_behind(&cx.live_key(input.source.as_ref()?))?;
    Some((key, document.get(key)?))
}

fn value(cx: &Context<'_>, input: &Input<f32>) -> f32 {
    let live = match parameter(cx, input) {
        Some((_, parameter)) => {
            cx.live().character.instance.as_ref().and_then(|it| it.value(&parameter.name))
        }
        None => input.source.as_ref().and_then(|source| cx.value(source)),
    };
    if let Some(Value::Float(value)) = live { value } else { input.constant }
}

/// The plot of the preview's dataset, or only the typed places while the node does not compile.
fn plot(cx: &Context<'_>, key: &Key, space: &BlendSpace, wired: &[(usize, &BlendSample)]) -> BlendSpacePlot {
    let cursor = Vec2::new(value(cx, &space.x), value(cx, &space.y));
    let live = cx
        .live()
        .character
        .instance
        .as_ref()
        .and_then(|it| it.graph().blend_space(cx.live_key(key).id(), cursor));
    live.filter(|plot| plot.places.len() == wired.len()).unwrap_or_else(|| BlendSpacePlot {
        is_polar: space.axes == BlendAxes::Polar || space.by_velocity.is_some(),
        places: wired.iter().map(|(_, sample)| Some(sample.place())).collect(),
        edges: Vec::new(),
        cursor,
        weights: vec![0.0; wired.len()],
        rate: 1.0,
    })
}

impl BlendSpaceView {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>, key: &Key, space: &BlendSpace) {
        let wired: Vec<_> =
            space.samples.iter().enumerate().filter(|(_, it)| it.pose.get().is_some()).collect();
        let mut plot = plot(cx, key, space, &wired);
        if space.by_velocity.is_none() {
            // The preview follows an edit a moment later, and a dragged sample must not.
            plot.places.iter_mut().zip(&wired).for_each(|(place, (_, sample))| *place = Some(sample.place()));
        }
        ui.painter().rect_filled(ui.max_rect(), 0.0, theme::colors().canvas);
        widgets::toolbar(ui, |ui| caption(ui, cx, space, &plot));

        let limit = |pick: fn(&FloatParameter) -> f32| {
            Vec2::from([&space.x, &space.y].map(|input| parameter(cx, input).map_or(0.0, |(_, it)| pick(it))))
        };
        let points = plot.places.iter().flatten().copied().chain([
            plot.cursor,
            limit(|it| it.min),
            limit(|it| it.max),
        ]);
        let extent = self.held.unwrap_or_else(|| plane::extent(points, plot.is_polar));
        self.held = ui.input(|input| input.pointer.any_down()).then_some(extent);
        let whole = ui.available_rect_before_wrap();
        let across = match parameter(cx, &space.x) {
            _ if plot.is_polar => Across::Direction,
            Some((_, x)) if plane::grows_leftwards(&x.name) => Across::Leftwards,
            _ => Across::Number,
        };
        let plane = Plane::new(
            Rect::from_min_max(whole.min + vec2(56.0, 22.0), whole.max - vec2(56.0, 26.0)),
            extent,
            across,
        );
        if !plane.area().is_positive() {
            return;
        }
        plane.draw_grid(ui.painter());
        draw_edges(ui, &plane, &plot);

        let ground =
            named(ui.interact(whole, ui.id().with("plot"), Sense::click_and_drag()), "Blend space plot");
        if let Some(pointer) = ground.interact_pointer_pos() {
            move_cursor(cx, key, space, plane.under(pointer));
        }
        let (mut labels, names) = (Vec::new(), short_names(ui, cx, &wired));
        for (((&(row, _), place), &weight), name) in
            wired.iter().zip(&plot.places).zip(&plot.weights).zip(&names)
        {
            if let Some(place) = *place {
                sample(ui, cx, &plane, (key, space, row), (name, place, weight), &mut labels);
            }
        }
        let (cursor, stroke) = (plane.on_screen(plot.cursor), Stroke::new(2.0, theme::colors().selected));
        for arm in [vec2(8.0, 0.0), vec2(0.0, 8.0)] {
            ui.painter().line_segment([cursor - arm, cursor + arm], stroke);
        }
        if wired.is_empty() {
            widgets::hint(ui, whole, "Drag clips here from the Clips panel.");
        }
        add_dropped(ui, cx, &plane, key, extent);
    }
}

fn caption(ui: &mut Ui, cx: &Context<'_>, space: &BlendSpace, plot: &BlendSpacePlot) {
    let name = |input, plain| parameter(cx, input).map_or(plain, |(_, it)| it.name.as_str());
    ui.label(format!(
        "{} {:.2}   {} {:.2}",
        name(&space.x, "X"),
        value(cx, &space.x),
        name(&space.y, "Y"),
        value(cx, &space.y)
    ));
    if space.by_velocity.is_some() && plot.weights.iter().all(|&weight| weight == 0.0) {
        ui.weak("The clips will stand at their root velocities once the node plays.");
    } else if space.by_velocity.is_some() {
        ui.weak(format!(
            "Plays at {:.2}×. The clips stand at their root velocities in this dataset.",
            plot.rate
        ));
    } else {
        ui.weak("Drag a sample to move it, or elsewhere to move the cursor.");
    }
}

fn draw_edges(ui: &Ui, plane: &Plane, plot: &BlendSpacePlot) {
    let painter = ui.painter_at(plane.area().expand(1.0));
    let turns: &[f32] = if plot.is_polar { &[0.0, -360.0] } else { &[0.0] };
    for (edge, &turn) in plot.edges.iter().flat_map(|edge| turns.iter().map(move |turn| (edge, turn))) {
        painter.line_segment(
            edge.map(|end| plane.on_screen(end + Vec2::X * turn)),
            Stroke::new(1.0, theme::colors().conduit.gamma_multiply(0.5)),
        );
    }
}

/// Sets the parameters that are wired to the axes, or else the node's own numbers.
fn move_cursor(cx: &mut Context<'_>, key: &Key, space: &BlendSpace, mut to: Vec2) {
    if space.by_velocity.is_some() && space.axes == BlendAxes::Cartesian {
        let (sin, cos) = to.x.to_radians().sin_cos();
        to = Vec2::new(sin, cos) * to.y;
    }
    let mut edited = space.clone();
    for (input, value) in [(&mut edited.x, to.x), (&mut edited.y, to.y)] {
        match parameter(cx, input) {
            Some((parameter, _)) => {
                cx.act(Action::LivePreview(Control::Set(parameter.clone(), Value::Float(value))))
            }
            None if input.source.is_none() => input.constant = value,
            None => {}
        }
    }
    if edited != *space {
        let key = key.clone();
        cx.edit("Move cursor", move |edit| edit.set(&key, edited));
    }
}

/// If one name is too long, all lose the words that they share, so that they still read alike.
fn short_names(ui: &Ui, cx: &Context<'_>, wired: &[(usize, &BlendSample)]) -> Vec<String> {
    let titles: Vec<String> =
        wired.iter().filter_map(|(_, sample)| Some(cx.document.title(sample.pose.get()?))).collect();
    let is_cut = titles.iter().any(|title| text::width(ui.painter(), title, &LABEL_FONT) > LABEL_WIDTH);
    let short = |title: &String| {
        let name = if is_cut { text::without_common_words(title, &titles) } else { title };
        text::fitted(ui.painter(), name, &LABEL_FONT, LABEL_WIDTH).into_owned()
    };
    titles.iter().map(short).collect()
}

fn sample(
    ui: &Ui,
    cx: &mut Context<'_>,
    plane: &Plane,
    (key, space, row): (&Key, &BlendSpace, usize),
    (name, place, weight): (&str, Vec2, f32),
    labels: &mut Vec<Rect>,
) {
    let Some(node) = space.samples[row].pose.get() else { return };
    let (colors, at, title) = (theme::colors(), plane.on_screen(place), cx.document.title(node));
    let is_free = space.by_velocity.is_none();
    let area = Rect::from_center_size(at, egui::Vec2::splat(16.0));
    let response =
        ui.interact(area, ui.id().with(node), if is_free { Sense::click_and_drag() } else { Sense::click() });
    let response = named(response, &format!("Sample {title}"))
        .on_hover_text(format!("{title} at {:.2}, {:.2}", place.x, place.y));
    if is_free && response.hovered() {
        ui.ctx().set_cursor_icon(CursorIcon::Grab);
    }
    let color = if weight > 0.0 { colors.live } else { colors.text };
    ui.painter().circle_filled(at, 4.0 + 12.0 * weight.sqrt(), colors.live.gamma_multiply(0.3));
    ui.painter().circle_filled(at, if response.hovered() { 5.5 } else { 4.0 }, color);
    // The room is that of the widest label, so that none moves as the weights change.
    let size = ui.painter().layout_no_wrap(format!("{name} 100%"), LABEL_FONT, color).size();
    let room = free_room(plane.area(), at, size, labels);
    let label = if weight > 0.0 { format!("{name} {:.0}%", weight * 100.0) } else { name.into() };
    ui.painter().text(room.center(), Align2::CENTER_CENTER, label, LABEL_FONT, color);
    let words = ui.interact(room, ui.id().with((node, "name")), Sense::hover());
    words.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, format!("Label {name}")));
    if name != title {
        words.on_hover_text(title);
    }
    labels.push(room);

    let (key, node) = (key.clone(), node.clone());
    if let Some(to) = response.interact_pointer_pos().filter(|_| response.dragged()).map(|it| plane.under(it))
    {
        let moved = move |space: &mut BlendSpace| (space.samples[row].x, space.samples[row].y) = to.into();
        return cx.edit("Move sample", move |edit| edit.update(&key, moved));
    }
    response.context_menu(|ui| {
        if ui.button("Remove sample").clicked() {
            cx.edit("Remove sample", move |edit| {
                edit.update(&key, |space: &mut BlendSpace| drop(space.samples.remove(row)))?;
                edit.remove(&[node])
            });
        }
    });
}

/// A place for a label over or under `at`, between the plot's sides, and clear of the `others` if one is near.
fn free_room(plot: Rect, at: egui::Pos2, size: egui::Vec2, others: &[Rect]) -> Rect {
    let left = (at.x - size.x / 2.0).min(plot.right() + 16.0 - size.x).max(plot.left());
    let room = |top: f32| Rect::from_min_size(egui::pos2(left, at.y + top), size);
    let rooms = [-7.0 - size.y, 7.0, 8.0 + size.y, -8.0 - 2.0 * size.y].map(room);
    rooms.into_iter().find(|room| !others.iter().any(|other| other.intersects(*room))).unwrap_or(rooms[0])
}

/// Several clips land side by side.
fn add_dropped(ui: &Ui, cx: &mut Context<'_>, plane: &Plane, key: &Key, [low, high]: Extent) {
    let Some(offer) = Offer::over(ui, ui.max_rect()) else { return };
    let slot = match &*offer.dragged {
        Dragged::Item(item) if cx.document.get::<Slot>(item).is_some() => Some(item.clone()),
        Dragged::Item(_) => return,
        Dragged::Clip(_) | Dragged::Clips(_) => None,
    };
    let (key, place, clips) = (key.clone(), plane.under(offer.pointer), offer.dragged.clips().to_vec());
    ui.painter().circle_filled(plane.on_screen(place), 5.0, theme::colors().good);
    if offer.take_if_dropped(ui) {
        cx.edit("Add sample", move |edit| {
            let slots = edit.slots_for(&clips)?;
            let places = (0..).map(|index| place + Vec2::X * (high.x - low.x) / 8.0 * index as f32);
            slots
                .into_iter()
                .chain(slot)
                .zip(places)
                .try_for_each(|(slot, place)| edit.add_sample(&key, slot, place))
        });
    }
}
