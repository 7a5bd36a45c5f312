//! The bone masks, and the joint tree in which their weights are set.

use std::collections::HashSet;

use eframe::egui::{self, DragValue, Ui};
use egui_phosphor::regular as glyph;
use limber_document::Scope;
use limber_document::kinds::Mask;
use limber_runtime::Skeleton;

use crate::context::{Context, Follow};
use crate::preview::Control;
use crate::theme;
use crate::widgets::item_list::ItemList;
use crate::widgets::{self, named, text};

const NAME_WIDTH: f32 = 330.0;
const CONTROLS_WIDTH: f32 = 420.0;
const INDENT: f32 = 12.0;

pub struct Masks {
    list: ItemList,
    search: String,
    /// The names of the joints whose branches are hidden.
    folded: HashSet<String>,
    /// What Paint gives to a joint and all below it.
    weight: f32,
    feather: usize,
}

impl Default for Masks {
    fn default() -> Self {
        Self {
            list: ItemList::new(Scope::Masks, "Mask"),
            search: String::new(),
            folded: HashSet::new(),
            weight: 1.0,
            feather: 0,
        }
    }
}

/// A line of the joint tree.
#[derive(Clone, Copy)]
struct Row {
    joint: usize,
    depth: usize,
    has_children: bool,
}

/// The joints with each one's children straight after it, unless it is folded.
fn tree_rows(skeleton: &Skeleton, is_folded: impl Fn(&str) -> bool) -> Vec<Row> {
    let mut children = vec![Vec::new(); skeleton.len()];
    let mut waiting = Vec::new();
    for joint in (0..skeleton.len()).rev() {
        match skeleton.parent(joint) {
            Some(parent) => children[parent].push(joint),
            None => waiting.push((joint, 0)),
        }
    }
    let mut rows = Vec::new();
    while let Some((joint, depth)) = waiting.pop() {
        rows.push(Row { joint, depth, has_children: !children[joint].is_empty() });
        if !is_folded(&skeleton.names()[joint]) {
            waiting.extend(children[joint].iter().map(|&child| (child, depth + 1)));
        }
    }
    rows
}

/// The joints' names give way to the controls in a narrow panel.
fn name_width(ui: &Ui) -> f32 {
    (ui.available_width() - CONTROLS_WIDTH).clamp(120.0, NAME_WIDTH)
}

impl Masks {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let document = cx.document;
        let chosen = self.list.choose(document, cx.focus.mask(document));
        widgets::sidebar(ui, "masks", theme::SIDEBAR_WIDTH, |ui| {
            self.list.show(ui, cx, add_button, |_| String::new())
        });
        let chosen = chosen.and_then(|key| Some((document.get::<Mask>(&key)?, key)));
        let (Some((mask, key)), Some(model)) = (chosen, cx.model()) else {
            return widgets::hint(
                ui,
                ui.available_rect_before_wrap(),
                "A mask limits a layer to part of the body. Add one, set its joints, and drag it onto a layer's Mask pin.",
            );
        };
        widgets::toolbar(ui, |ui| self.toolbar(ui));

        let (skeleton, searching) = (&model.skeleton, !self.search.trim().is_empty());
        let mut rows = tree_rows(skeleton, |name| !searching && self.folded.contains(name));
        rows.retain(|row| widgets::matches(&self.search, &skeleton.names()[row.joint]));
        if rows.is_empty() {
            return widgets::hint(ui, ui.available_rect_before_wrap(), "No joint has that name.");
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        let (mut edited, prefix) = (mask.clone(), text::shared_prefix(skeleton.names()));
        let scroll = egui::ScrollArea::vertical().id_salt("joints").auto_shrink(false);
        scroll.show_rows(ui, theme::ROW_HEIGHT, rows.len(), |ui, in_sight| {
            for &row in &rows[in_sight] {
                let size = egui::vec2(ui.available_width(), theme::ROW_HEIGHT);
                let area = egui::Rect::from_min_size(ui.cursor().min, size);
                if ui.rect_contains_pointer(area) {
                    ui.painter().rect_filled(area, 0.0, theme::colors().canvas);
                    cx.control(Control::HighlightJoint(row.joint));
                }
                // An explicit ID, so that a slider keeps its own while the list scrolls under a drag.
                ui.scope_builder(egui::UiBuilder::new().id(ui.id().with(row.joint)), |ui| {
                    ui.horizontal(|ui| self.joint(ui, skeleton, prefix, &mut edited, row))
                });
            }
        });
        if edited != *mask {
            cx.edit_then("Paint mask", move |edit| edit.set(&key, edited).map(|()| Follow::Reveal(key)));
        }
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        let size = egui::vec2(name_width(ui) - 6.0, theme::ROW_HEIGHT);
        ui.allocate_ui(size, |ui| widgets::search(ui, &mut self.search, "Find a joint"));
        ui.weak("Paint with weight");
        let weight = DragValue::new(&mut self.weight).range(0.0..=1.0).speed(0.01).max_decimals(2);
        named(ui.add(weight), "Weight to paint");
        ui.weak("feathered over");
        let unit = if self.feather == 1 { " joint" } else { " joints" };
        named(ui.add(DragValue::new(&mut self.feather).range(0..=8).speed(0.05).suffix(unit)), "Feather")
            .on_hover_text("Ramp up over this many joints, so that the edge of the mask does not kink.");
    }

    fn joint(&mut self, ui: &mut Ui, skeleton: &Skeleton, prefix: &str, mask: &mut Mask, row: Row) {
        let name = &skeleton.names()[row.joint];
        let mut weight = mask.weights.get(name).copied().unwrap_or(0.0);
        let size = egui::vec2(name_width(ui), theme::ROW_HEIGHT);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_width(size.x);
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.add_space(4.0 + (row.depth as f32 * INDENT).min(size.x / 2.0));
            self.fold_arrow(ui, name, row.has_children);
            let color = theme::colors().text.lerp_to_gamma(theme::colors().live, weight.clamp(0.0, 1.0));
            text::label_for(ui, name, text::without(name, prefix), color);
        });
        if self.list.is_read_only() {
            ui.disable();
        }
        ui.spacing_mut().slider_width = 150.0;
        let slider = egui::Slider::new(&mut weight, 0.0..=1.0).clamping(egui::SliderClamping::Edits);
        let slid =
            named(ui.add(slider.show_value(false).max_decimals(2)), &format!("Weight of {name}")).changed();
        let field = egui::DragValue::new(&mut weight)
            .range(0.0..=1.0)
            .clamp_existing_to_range(false)
            .speed(0.005)
            .fixed_decimals(2);
        if named(ui.add(field), &format!("Exact weight of {name}")).changed() || slid {
            mask.set(name, weight);
        }
        let brushes = [
            ("Paint", "Give this joint and all below it the weight set above.", self.weight, self.feather),
            ("Erase", "Set this joint and all below it to 0.", 0.0, 0),
        ];
        for (verb, help, weight, feather) in brushes {
            let button = ui.button(format!("{verb} branch"));
            if named(button, &format!("{verb} {name} and below")).on_hover_text(help).clicked() {
                mask.set_branch(skeleton, row.joint, weight, feather);
            }
        }
    }

    fn fold_arrow(&mut self, ui: &mut Ui, joint: &str, has_children: bool) {
        let folded = self.folded.contains(joint);
        let (arrow, verb) = if folded { (glyph::CARET_RIGHT, "Unfold") } else { (glyph::CARET_DOWN, "Fold") };
        let button = egui::Button::new(egui::RichText::new(arrow).weak()).frame(false);
        if named(ui.add_visible(has_children, button), &format!("{verb} {joint}")).clicked()
            && !self.folded.remove(joint)
        {
            self.folded.insert(joint.to_owned());
        }
    }
}

fn add_button(ui: &mut Ui, cx: &mut Context<'_>) {
    if named(ui.button(format!("{} Mask", glyph::PLUS)), "Add mask").clicked() {
        cx.edit_then("Add mask", |edit| {
            let name = edit.unused_name(&Scope::Masks, "mask");
            Ok(Follow::Rename(edit.add(&Scope::Masks, Mask { name, ..Mask::default() })))
        });
    }
}
