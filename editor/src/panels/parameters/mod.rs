//! The graph's parameters, each with the control that drives the preview.

mod first_target;
mod pad;
mod presets;

use std::collections::HashMap;

use eframe::egui::{self, DragValue, Ui, vec2};
use egui_phosphor::regular as glyph;
use limber_document::kinds::Kind;
use limber_document::{Category, Document, Key, Scope};
use limber_runtime::{Id, Target, Value};

use crate::context::{Action, Context, Dragged, Follow};
use crate::preview::{Control, Guest};
use crate::theme;
use crate::widgets::fields::{dropdown, menu, options};
use crate::widgets::{self, named};

#[derive(Default)]
pub struct Parameters {
    /// When each trigger was last fired, so that its button can flash.
    fired: HashMap<Key, f64>,
    /// How many were last listed. One that has been added since is brought into sight.
    count: Option<usize>,
    /// The subgraph node that they were last listed for.
    hosted: Option<Key>,
}

impl Parameters {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        widgets::toolbar(ui, |ui| {
            add_menu(ui, cx);
            presets::show(ui, cx);
        });
        self.hosted = None;
        let document = cx.document;
        let count = document.children(&Scope::Parameters).count();
        let has_grown = self.count.replace(count).is_some_and(|before| before < count);
        let added = has_grown.then(|| document.children(&Scope::Parameters).last()).flatten();
        if count == 0 && cx.preview.guests().next().is_none() {
            return widgets::hint(
                ui,
                ui.available_rect_before_wrap(),
                "Parameters are what the game tells the graph, such as speed. Add one above.",
            );
        }
        widgets::body(ui, "parameters", |ui| {
            self.list(ui, cx, added.map(|(key, _)| key));
            for (slot, guest) in cx.preview.guests() {
                ui.push_id(slot, |ui| self.guest(ui, cx, slot, guest));
            }
        });
    }

    /// The outer graph's parameters, above those of the subgraph that is being edited.
    /// The room is small, so the list opens at the first that is wired to the subgraph's `node`.
    pub fn show_as_host(&mut self, ui: &mut Ui, cx: &mut Context<'_>, node: &Key) {
        let is_new = self.hosted.replace(node.clone()).as_ref() != Some(node);
        let sought = is_new.then(|| first_wired_to(cx.document, node)).flatten();
        let panel = egui::Panel::top(ui.id().with("host")).frame(egui::Frame::NONE).resizable(true);
        panel.default_size(ui.available_height() * 0.6).show(ui, |ui| {
            widgets::toolbar(ui, |ui| drop(ui.weak(format!("Those of {}", cx.project.name()))));
            widgets::body(ui, "host's parameters", |ui| self.list(ui, cx, sought))
        });
    }

    /// Parameters without a group come first, and then each group in the order of its first.
    fn list(&mut self, ui: &mut Ui, cx: &mut Context<'_>, sought: Option<&Key>) {
        let document = cx.document;
        let count = document.children(&Scope::Parameters).count();
        for (group, keys) in groups(document) {
            let mut rows = |ui: &mut Ui| {
                for &key in &keys {
                    let top = ui.cursor();
                    widgets::uneven_row(ui, count, key, |ui| self.row(ui, cx, key));
                    if sought == Some(key) {
                        let row = top.with_max_y(ui.cursor().top());
                        ui.scroll_to_rect_animation(row, None, egui::style::ScrollAnimation::none());
                    }
                }
            };
            if group.is_empty() {
                rows(ui);
                continue;
            }
            let heading = egui::CollapsingHeader::new(group).default_open(true).show_unindented(ui, rows);
            let heading = named(heading.header_response, &format!("Group {group}"));
            if let Some(Dragged::Item(key)) = heading.dnd_release_payload::<Dragged>().as_deref().cloned() {
                move_to_group(cx, key, group.to_owned());
            }
        }
    }

    fn row(&mut self, ui: &mut Ui, cx: &mut Context<'_>, key: &Key) {
        ui.horizontal(|ui| {
            name(ui, cx, key);
            if cx.host.is_some() {
                // The outer graph sets it.
                ui.weak(cx.value(key).map(|value| cx.live().describe(value)).unwrap_or_default());
            } else if let Some(value) = self.control(ui, cx, cx.document, key, cx.preview.value(key)) {
                cx.control(Control::Set(key.clone(), value));
            }
        });
        if cx.host.is_none() {
            pad::show(ui, cx, key);
        }
    }

    fn guest(&mut self, ui: &mut Ui, cx: &mut Context<'_>, slot: &Key, guest: &Guest) {
        ui.separator();
        let project = match &guest.project {
            Ok(project) => project,
            Err(why) => return drop(ui.colored_label(theme::colors().error, why)),
        };
        let mut plugged = guest.plugged;
        let text = format!("{} in {}", project.name(), cx.document.title(slot));
        if ui
            .checkbox(&mut plugged, text)
            .on_hover_text("Plug this graph into the graph slot, or take it out.")
            .changed()
        {
            cx.control(Control::Plug(slot.clone(), plugged));
        }
        let Some(instance) = cx.preview.character.instance.as_ref().and_then(|host| host.plugged(guest.slot))
        else {
            return;
        };
        let document = project.document();
        for (key, info) in document
            .children(&Scope::Parameters)
            .filter_map(|(key, item)| Some((key, item.kind.control_parameter()?)))
        {
            let row = |ui: &mut Ui| {
                label(ui, document, key, false);
                self.control(ui, cx, document, key, instance.value(&info.name))
            };
            if let Some(value) = ui.push_id(key, |ui| ui.horizontal(row).inner).inner {
                cx.control(Control::SetGuest { slot: slot.clone(), parameter: info.name, value });
            }
        }
    }

    /// Shows a parameter's control, and returns the value that the user gave it.
    fn control(
        &mut self,
        ui: &mut Ui,
        cx: &Context<'_>,
        document: &Document,
        key: &Key,
        value: Option<Value>,
    ) -> Option<Value> {
        let (kind, name) = (&document.item(key)?.kind, document.title(key));
        let label = format!("Value of {name}");
        let width = ui.available_width();
        let Some(info) = kind.control_parameter() else {
            let color =
                if value == Some(Value::Bool(true)) { theme::colors().live } else { theme::colors().weak };
            ui.colored_label(color, value.map(|value| cx.preview.describe(value)).unwrap_or_default());
            return None;
        };
        (ui.spacing_mut().slider_width, ui.spacing_mut().item_spacing.x) = (width - 49.0, 4.0);
        match (
            kind,
            value
                .filter(|value| std::mem::discriminant(value) == std::mem::discriminant(&info.default))
                .unwrap_or(info.default),
        ) {
            (Kind::Float(range), Value::Float(mut number)) => {
                slider(ui, &mut number, [range.min, range.max], &name).then_some(Value::Float(number))
            }
            (Kind::Int(range), Value::Int(mut number)) => {
                slider(ui, &mut number, [range.min, range.max], &name).then_some(Value::Int(number))
            }
            (Kind::Trigger(_), Value::Bool(set)) => {
                let now = ui.time();
                let flashing = self.fired.get(key).is_some_and(|fired| now - fired < 0.15);
                let button =
                    egui::Button::new("Fire").selected(set || (flashing && cx.preview.transport.playing));
                let clicked =
                    named(ui.add_sized([width, theme::ROW_HEIGHT], button), &format!("Fire {name}"))
                        .clicked();
                clicked.then(|| self.fired.insert(key.clone(), now)).and(Some(Value::Bool(true)))
            }
            (_, Value::Bool(mut on)) => named(ui.add(egui::Checkbox::without_text(&mut on)), &label)
                .changed()
                .then_some(Value::Bool(on)),
            (_, Value::Id(id)) => {
                let known = document.names_for(key);
                let text = known.iter().find(|name| Id::new(&name.0) == id).map_or("(empty)", |name| &name.0);
                let all = known.iter().map(|name| name.0.as_str()).chain([""]);
                let all = all.map(|name| {
                    (
                        if name.is_empty() { "(empty)" } else { name }.to_owned(),
                        Id::new(name) == id,
                        Id::new(name),
                    )
                });
                dropdown(ui, &label, text, width, |ui| options(ui, all.collect())).map(Value::Id)
            }
            (_, Value::Vector(vector)) => {
                let mut parts = vector.to_array();
                let size = vec2((width - 8.0) / 3.0, theme::ROW_HEIGHT);
                (ui.spacing_mut().button_padding.x, ui.spacing_mut().interact_size.x) = (1.0, 0.0);
                let changed = parts.iter_mut().zip(["X", "Y", "Z"]).fold(false, |changed, (part, axis)| {
                    named(
                        ui.add_sized(size, DragValue::new(part).speed(0.02).max_decimals(1)),
                        &format!("{label} {axis}"),
                    )
                    .changed()
                        | changed
                });
                changed.then_some(Value::Vector(parts.into()))
            }
            (_, Value::Target(target)) => {
                let mut set = target != Target::Unset;
                let response = named(ui.checkbox(&mut set, "Set"), &label)
                    .on_hover_text("Once set, drag its handle in the preview.");
                let first = || Target::at(first_target::place(cx, document, key));
                response.changed().then(|| Value::Target(if set { first() } else { Target::Unset }))
            }
            _ => None,
        }
    }
}

fn first_wired_to<'a>(document: &'a Document, node: &Key) -> Option<&'a Key> {
    let sources = document.item(node)?.survey.pins.iter().filter_map(|pin| pin.source.as_ref());
    let sources: Vec<&Key> = sources.collect();
    let mut parameters = groups(document).into_iter().flat_map(|(_, keys)| keys);
    parameters.find(|key| document.readers(key).iter().any(|reader| sources.contains(reader)))
}

fn groups(document: &Document) -> Vec<(&str, Vec<&Key>)> {
    let mut groups = vec![("", Vec::new())];
    for (key, item) in document.children(&Scope::Parameters) {
        match groups.iter_mut().find(|(group, _)| *group == item.kind.group()) {
            Some((_, keys)) => keys.push(key),
            None => groups.push((item.kind.group(), vec![key])),
        }
    }
    groups
}

fn move_to_group(cx: &mut Context<'_>, key: Key, group: String) {
    cx.edit("Change group", move |edit| edit.set_group(&key, &group));
}

fn slider<T: egui::emath::Numeric>(ui: &mut Ui, number: &mut T, [min, max]: [T; 2], name: &str) -> bool {
    let [left, right] = widgets::plane::left_to_right(name, [min, max]);
    let slider = egui::Slider::new(number, left..=right)
        .clamping(egui::SliderClamping::Never)
        .show_value(false)
        .max_decimals(2)
        .smart_aim(false);
    let slid = named(ui.add(slider), &format!("Slider for {name}")).changed();
    let speed = (max.to_f64() - min.to_f64()).abs() / 300.0;
    let field = DragValue::new(number)
        .speed(speed)
        .max_decimals(if T::INTEGRAL { 0 } else { 2 })
        .update_while_editing(false);
    ui.spacing_mut().button_padding.x = 2.0;
    named(ui.add_sized([44.0, theme::ROW_HEIGHT], field), &format!("Value of {name}")).changed() | slid
}

fn label(ui: &mut Ui, document: &Document, key: &Key, selected: bool) -> egui::Response {
    let size = vec2((ui.available_width() * 0.38).min(150.0), theme::ROW_HEIGHT);
    let (area, response) = ui.allocate_exact_size(size, egui::Sense::click_and_drag());
    if selected || response.hovered() {
        ui.painter().rect_filled(
            area,
            3.0,
            if selected { theme::colors().selected_fill } else { theme::colors().raised },
        );
    }
    ui.painter().circle_filled(
        area.left_center() + vec2(6.0, 0.0),
        3.5,
        document.output(key).map_or(theme::colors().weak, theme::pin),
    );
    let (title, font) = (document.title(key), egui::FontId::proportional(theme::BODY_SIZE));
    let names = || document.children(&Scope::Parameters).filter_map(|(key, _)| document.name(key)).collect();
    let shown = widgets::text::fitted_among(ui.painter(), (&title, names), &font, size.x - 15.0);
    let at = area.left_center() + vec2(14.0, 0.0);
    ui.painter().text(at, egui::Align2::LEFT_CENTER, shown, font, theme::colors().text);
    response
}

fn name(ui: &mut Ui, cx: &mut Context<'_>, key: &Key) {
    let title = cx.document.title(key);
    let response = label(ui, cx.document, key, cx.focus.inspected() == Some(key));
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Parameter {title}"))
    });
    response.dnd_set_drag_payload(Dragged::Item(key.clone()));
    if response.clicked() {
        cx.act(Action::Reveal(key.clone()));
    }
    response.context_menu(|ui| {
        let groups = groups(cx.document);
        let peers = groups.iter().map(|(_, keys)| keys).find(|keys| keys.contains(&key));
        let neighbours =
            peers.into_iter().flat_map(|peers| peers.array_windows()).filter_map(|&[above, below]| {
                (below == key)
                    .then_some(("Move up", above))
                    .or((above == key).then_some(("Move down", below)))
            });
        for (text, other) in neighbours {
            if ui.button(text).clicked() {
                let (key, other) = (key.clone(), other.clone());
                cx.edit("Reorder parameters", move |edit| edit.swap_order(&key, &other));
            }
        }
        for (group, _) in groups.iter().filter(|(_, keys)| !keys.contains(&key)) {
            let text =
                if group.is_empty() { "Take out of its group".into() } else { format!("Move to {group}") };
            if ui.button(text).clicked() {
                move_to_group(cx, key.clone(), (*group).to_owned());
            }
        }
        if ui.button("Delete").clicked() {
            cx.act(Action::Delete(vec![key.clone()]));
        }
    });
    response.on_hover_text(format!("{title}\nClick to edit it. Drag it onto a canvas to use it."));
}

fn add_menu(ui: &mut Ui, cx: &mut Context<'_>) {
    let button = named(ui.button(format!("{} Parameter", glyph::PLUS)), "Add parameter");
    let chosen = menu(&button, |ui| {
        let mut kinds = Kind::all().into_iter().filter(|kind| kind.info().category == Category::Parameter);
        kinds.find(|kind| ui.button(kind.info().name).on_hover_text(kind.info().help()).clicked())
    });
    if let Some(mut kind) = chosen {
        cx.edit_then("Add parameter", move |edit| {
            kind.rename(&edit.unused_name(&Scope::Parameters, &kind.info().name.to_lowercase()));
            Ok(Follow::Rename(edit.add(&Scope::Parameters, kind)))
        });
    }
}
