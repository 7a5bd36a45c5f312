//! The ragdoll definitions: a table of each one's bodies, and in the inspector the chosen body whole.

use eframe::egui;
use eframe::egui::Ui;
use egui_phosphor::regular as glyph;
use limber_document::edit::Extent;
use limber_document::kinds::{Ragdoll, RagdollBody, Variant};
use limber_document::reflect::{Access, Record};
use limber_document::{Icon, Item, Key, Scope};

use super::stage::bodies;
use crate::context::{Action, Context, Follow};
use crate::preview::Control;
use crate::widgets::fields::{dropdown, options};
use crate::widgets::form::Form;
use crate::widgets::item_list::ItemList;
use crate::widgets::{ListRow, cell, fields, joint_pick, named};
use crate::{theme, widgets};

/// The fields in the table, each with its width.
const COLUMNS: [(&str, f32); 6] = [
    ("animated", 56.0),
    ("radius", 64.0),
    ("mass", 60.0),
    ("bend", 100.0),
    ("side", 100.0),
    ("twist", 100.0),
];
const NAME_WIDTH: f32 = 140.0;

pub struct Ragdolls {
    list: ItemList,
    /// The body that the table last scrolled to.
    shown_body: Option<usize>,
}

impl Default for Ragdolls {
    fn default() -> Self {
        Self { list: ItemList::new(Scope::Ragdolls, "Ragdoll"), shown_body: None }
    }
}

impl Ragdolls {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let document = cx.document;
        let inspected = bodies::inspected(document, cx.focus.inspected()).map(|(key, _)| key);
        let chosen = self.list.choose(document, inspected);
        widgets::sidebar(ui, "ragdolls", theme::SIDEBAR_WIDTH, |ui| {
            self.list.show(ui, cx, generate_buttons, mass)
        });
        let Some((key, ragdoll)) = chosen.and_then(|key| Some((key.clone(), document.get::<Ragdoll>(&key)?)))
        else {
            let text = "A ragdoll gives joints bodies that physics moves. Generate one, adjust it, and drag it onto a canvas.";
            return widgets::hint(ui, ui.available_rect_before_wrap(), text);
        };

        let mut edited = ragdoll.clone();
        egui::ScrollArea::horizontal().id_salt("columns").show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 1.0);
            widgets::toolbar(ui, |ui| {
                if key.is_included() {
                    ui.disable();
                }
                header(ui, cx, &key, &mut edited)
            });
            egui::ScrollArea::vertical().id_salt("bodies").auto_shrink(false).show(ui, |ui| {
                egui::Frame::new()
                    .inner_margin(theme::TOOLBAR_MARGIN)
                    .show(ui, |ui| self.rows(ui, cx, &key, &mut edited));
            });
        });
        if edited != *ragdoll {
            change(cx, key, edited);
        }
    }

    fn rows(&mut self, ui: &mut Ui, cx: &mut Context<'_>, key: &Key, ragdoll: &mut Ragdoll) {
        let selected = cx.preview.body_of(key);
        let newly_selected = std::mem::replace(&mut self.shown_body, selected) != selected;
        let joints: Vec<String> = ragdoll.bodies.iter().map(|body| body.joint.clone()).collect();
        for (index, body) in ragdoll.bodies.iter_mut().enumerate() {
            let (joint, before) = (body.joint.clone(), body.clone());
            let row = |ui: &mut Ui| {
                let name = ListRow {
                    selected: selected == Some(index),
                    ..ListRow::new("Body", Icon::Ragdoll, &joint)
                };
                let response = cell(ui, NAME_WIDTH, |ui| name.show_among(ui, || joints.iter().collect()));
                if newly_selected && selected == Some(index) {
                    response.scroll_to_me(None);
                }
                let mut all = body.fields();
                for (name, width) in COLUMNS {
                    let Some(field) =
                        all.iter().position(|field| field.info.name == name).map(|at| all.remove(at))
                    else {
                        continue;
                    };
                    let label = format!("{} of {joint}", field.info.label());
                    cell(ui, width, |ui| match field.access {
                        Access::Group(ends) => ends.into_iter().for_each(|end| {
                            let label = format!("{} {}", end.info.label(), label.to_lowercase());
                            fields::Control {
                                owner: None,
                                field: end.info,
                                label: &label,
                                width: 0.5 * width - 6.0,
                            }
                            .show(ui, cx, end.access);
                        }),
                        access => drop(
                            fields::Control { owner: None, field: field.info, label: &label, width }
                                .show(ui, cx, access),
                        ),
                    });
                }
                response.clicked()
            };
            if ui.push_id(index, |ui| ui.horizontal(row).inner).inner || *body != before {
                cx.control(Control::SelectBody(key.clone(), index));
                cx.act(Action::Reveal(key.clone()));
            }
        }
    }
}

fn change(cx: &mut Context<'_>, key: Key, ragdoll: Ragdoll) {
    cx.edit_then("Change ragdoll", move |edit| edit.set(&key, ragdoll).map(|()| Follow::Reveal(key)));
}

fn header(ui: &mut Ui, cx: &mut Context<'_>, key: &Key, ragdoll: &mut Ragdoll) {
    let Some(model) = cx.model() else { return };
    let names = model.skeleton.names();
    let added = cell(ui, NAME_WIDTH, |ui| {
        let free = names.iter().filter(|name| ragdoll.bodies.iter().all(|body| body.joint != **name));
        let list = |ui: &mut Ui| options(ui, free.map(|name| (name.clone(), false, name.clone())).collect());
        let chosen = dropdown(ui, "Add body", &format!("{} Body", glyph::PLUS), NAME_WIDTH - 34.0, list);
        joint_pick::button(ui, "Pick a joint for a new body").or(chosen)
    });
    if let Some(joint) = added.and_then(|name| model.skeleton.find(&name)) {
        let present = ragdoll.bodies.iter().position(|body| body.joint == names[joint]);
        let index = present.unwrap_or_else(|| {
            let index = ragdoll
                .bodies
                .iter()
                .take_while(|body| model.skeleton.find(&body.joint) < Some(joint))
                .count();
            ragdoll.bodies.insert(index, RagdollBody::fitted(model, joint));
            index
        });
        cx.control(Control::SelectBody(key.clone(), index));
    }
    for field in RagdollBody::default().fields() {
        if let Some((_, width)) = COLUMNS.into_iter().find(|column| column.0 == field.info.name) {
            let fan = ["bend", "side", "twist"].iter().position(|name| *name == field.info.name);
            let color = fan.map_or(theme::colors().weak, |axis| theme::colors().scene.axes[axis]);
            cell(ui, width, |ui| {
                ui.label(egui::RichText::new(field.info.label()).small().color(color))
                    .on_hover_text(field.info.help())
            });
        }
    }
}

/// The inspector's part: every setting of the chosen body.
pub fn body_settings(ui: &mut Ui, cx: &mut Context<'_>, key: &Key, ragdoll: &Ragdoll) {
    let Some(index) = cx.preview.body_of(key).filter(|&index| index < ragdoll.bodies.len()) else {
        return drop(ui.weak("Click a body in the preview or in the Ragdolls panel to adjust it."));
    };
    let mut edited = ragdoll.clone();
    ui.separator();
    ui.push_id(index, |ui| Form::new(None, None).fields(ui, cx, edited.bodies[index].fields()));
    ui.horizontal(|ui| {
        let opposite = cx.model().and_then(|model| Some((model, ragdoll.opposite(model, index)?)));
        let mirror = ui.add_enabled(opposite.is_some(), egui::Button::new("Copy to the other side"));
        if let Some((model, opposite)) = opposite.filter(|_| mirror.clicked()) {
            edited.bodies[opposite] = edited.bodies[index].mirrored(model, &ragdoll.bodies[opposite].joint);
        }
        if ui.button("Delete body").clicked() {
            edited.bodies.remove(index);
        }
    });
    if edited != *ragdoll {
        change(cx, key.clone(), edited);
    }
}

fn generate_buttons(ui: &mut Ui, cx: &mut Context<'_>) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for (extent, text) in [(Extent::WholeBody, "Whole"), (Extent::UpperBody, "Upper")] {
        let label = format!("Generate {} ragdoll", extent.name());
        let button = named(ui.button(format!("{} {text}", glyph::PLUS)), &label).on_hover_text(&label);
        if let Some(model) = cx.model().cloned().filter(|_| button.clicked()) {
            cx.edit_then("Generate ragdoll", move |edit| {
                Ok(Follow::Reveal(edit.add_ragdoll(&model, extent)))
            });
        }
    }
}

fn mass(item: &Item) -> String {
    let bodies = Ragdoll::of(&item.kind).into_iter().flat_map(|it| &it.bodies);
    format!("{:.0} kg", bodies.map(|body| body.mass).sum::<f32>())
}
