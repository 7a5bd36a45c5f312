//! The bone masks, and the joint tree in which their weights are set.

use eframe::egui::{self, DragValue, Ui};
use egui_phosphor::regular as glyph;
use limber_document::kinds::Mask;
use limber_document::{Icon, Key, Scope};
use limber_runtime::Skeleton;

use crate::context::{Action, Context, Dragged, Follow};
use crate::preview::Control;
use crate::theme;
use crate::widgets::{self, ListRow, named, tool};

pub struct Masks {
    chosen: Option<Key>,
    search: String,
    /// What "this joint and below" paints.
    weight: f32,
    feather: usize,
}

impl Default for Masks {
    fn default() -> Self {
        Self { chosen: None, search: String::new(), weight: 1.0, feather: 0 }
    }
}

/// The joints with each one's children straight after it, and their depths.
fn tree_order(skeleton: &Skeleton) -> Vec<(usize, usize)> {
    let mut children = vec![Vec::new(); skeleton.len()];
    let mut waiting = Vec::new();
    for joint in (0..skeleton.len()).rev() {
        match skeleton.parent(joint) {
            Some(parent) => children[parent].push(joint),
            None => waiting.push((joint, 0)),
        }
    }
    let next = || {
        waiting.pop().inspect(|&(joint, depth)| {
            waiting.extend(children[joint].iter().map(|&child| (child, depth + 1)))
        })
    };
    std::iter::from_fn(next).collect()
}

impl Masks {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let document = cx.document;
        let kept = self.chosen.take().filter(|key| document.item(key).is_some());
        self.chosen = cx
            .focus
            .mask(document)
            .cloned()
            .or(kept)
            .or_else(|| document.children(&Scope::Masks).next().map(|(key, _)| key.clone()));
        widgets::sidebar(ui, "masks", 218.0, |ui| self.list(ui, cx));
        let chosen = self.chosen.clone().and_then(|key| Some((document.get::<Mask>(&key)?, key)));
        let (Some((mask, key)), Some(model)) = (chosen, cx.model()) else {
            return widgets::hint(
                ui,
                ui.available_rect_before_wrap(),
                "A mask limits a layer to part of the body. Add one, set its joints, and drag it onto a layer's Mask pin.",
            );
        };
        widgets::toolbar(ui, |ui| {
            ui.weak("\"And below\" paints");
            named(
                ui.add(DragValue::new(&mut self.weight).range(0.0..=1.0).speed(0.01).max_decimals(2)),
                "Weight to paint",
            );
            ui.weak("feathered over");
            let feather =
                ui.add(DragValue::new(&mut self.feather).range(0..=8).speed(0.05).suffix(" joints"));
            named(feather, "Feather")
                .on_hover_text("Ramp up over this many joints, so that the edge of the mask does not kink.");
            ui.set_max_width(ui.min_rect().width() + 200.0);
            widgets::search(ui, &mut self.search, "Find a joint");
        });

        let skeleton = &model.skeleton;
        let mut joints = tree_order(skeleton);
        joints.retain(|&(joint, _)| widgets::matches(&self.search, &skeleton.names()[joint]));
        ui.spacing_mut().item_spacing.y = 1.0;
        let mut edited = mask.clone();
        egui::ScrollArea::vertical().id_salt("joints").auto_shrink(false).show_rows(
            ui,
            theme::ROW_HEIGHT,
            joints.len(),
            |ui, rows| {
                for &(joint, depth) in &joints[rows] {
                    let row = ui.push_id(joint, |ui| {
                        ui.horizontal(|ui| self.joint(ui, skeleton, &mut edited, joint, depth))
                    });
                    if ui.rect_contains_pointer(row.response.rect) {
                        cx.control(Control::HighlightJoint(joint));
                    }
                }
            },
        );
        if edited != *mask {
            cx.edit_then("Paint mask", move |edit| edit.set(&key, edited).map(|()| Follow::Reveal(key)));
        }
    }

    fn joint(&self, ui: &mut Ui, skeleton: &Skeleton, mask: &mut Mask, joint: usize, depth: usize) {
        let name = &skeleton.names()[joint];
        let mut weight = mask.weights.get(name).copied().unwrap_or(0.0);
        ui.allocate_ui_with_layout(
            egui::vec2(270.0, theme::ROW_HEIGHT),
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_min_width(270.0);
                ui.add_space(8.0 + depth.min(14) as f32 * 10.0);
                ui.add(
                    egui::Label::new(egui::RichText::new(name).color(
                        theme::colors().weak.lerp_to_gamma(theme::colors().live, weight.clamp(0.0, 1.0)),
                    ))
                    .truncate(),
                );
            },
        );
        ui.spacing_mut().slider_width = 150.0;
        if named(
            ui.add(
                egui::Slider::new(&mut weight, 0.0..=1.0)
                    .clamping(egui::SliderClamping::Edits)
                    .max_decimals(3),
            ),
            &format!("Weight of {name}"),
        )
        .changed()
        {
            mask.set(name, weight);
        }
        if named(ui.button("And below"), &format!("Paint {name} and below"))
            .on_hover_text("Paint this joint and all below it.")
            .clicked()
        {
            mask.set_branch(skeleton, joint, self.weight, self.feather);
        }
        if named(ui.button("Erase"), &format!("Erase {name} and below"))
            .on_hover_text("Set this joint and all below it to 0.")
            .clicked()
        {
            mask.set_branch(skeleton, joint, 0.0, 0);
        }
    }

    fn list(&self, ui: &mut Ui, cx: &mut Context<'_>) {
        widgets::toolbar(ui, |ui| {
            if named(ui.button(format!("{} Mask", glyph::PLUS)), "Add mask").clicked() {
                cx.edit_then("Add mask", |edit| {
                    let name = edit.unused_name(&Scope::Masks, "mask");
                    Ok(Follow::Rename(edit.add(&Scope::Masks, Mask { name, ..Mask::default() })))
                });
            }
            if self.chosen.is_some() && tool(ui, glyph::TRASH, "Delete mask").clicked() {
                cx.act(Action::Delete(self.chosen.iter().cloned().collect()));
            }
        });
        widgets::body(ui, "list", |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (key, mask) in cx.document.all::<Mask>(&Scope::Masks) {
                let response = ListRow {
                    selected: self.chosen.as_ref() == Some(key),
                    ..ListRow::new("Mask", Icon::Mask, &mask.name)
                }
                .show(ui);
                response.dnd_set_drag_payload(Dragged::Item(key.clone()));
                if response
                    .on_hover_text("Click to see it on the character. Drag it onto a canvas to use it.")
                    .clicked()
                {
                    cx.act(Action::Reveal(key.clone()));
                }
            }
        });
    }
}
