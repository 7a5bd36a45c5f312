//! Hiding parts of a model in the preview, such as the weapons that a character is not holding.

use std::collections::BTreeSet;
use std::sync::Arc;

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_document::Document;
use limber_import::Model;

use crate::context::Context;
use crate::widgets::fields::menu;
use crate::widgets::toggle;

#[derive(Default)]
pub struct Parts {
    /// Those that the graph's preview settings name.
    hidden: Vec<String>,
    /// Models, each with the same without the hidden parts. Two datasets side by side can have one each.
    reduced: Vec<[Arc<Model>; 2]>,
}

impl Parts {
    pub fn follow(&mut self, document: &Document) {
        let hidden = document.preview_settings().hidden_parts;
        if hidden != self.hidden {
            *self = Self { hidden, reduced: Vec::new() };
        }
    }

    pub fn visible(&mut self, model: &Arc<Model>) -> Arc<Model> {
        if self.hidden.is_empty() {
            return model.clone();
        }
        if let Some([_, reduced]) = self.reduced.iter().find(|[whole, _]| Arc::ptr_eq(whole, model)) {
            return reduced.clone();
        }
        let mut reduced = Model::clone(model);
        reduced.meshes.retain(|mesh| !self.hidden.contains(&mesh.name));
        self.reduced.truncate(1);
        self.reduced.insert(0, [model.clone(), Arc::new(reduced)]);
        self.reduced[0][1].clone()
    }

    pub fn menu(&self, ui: &mut Ui, cx: &mut Context<'_>, model: &Model) {
        let names: BTreeSet<&String> = model.meshes.iter().map(|mesh| &mesh.name).collect();
        if names.len() < 2 {
            return;
        }
        menu(&toggle(ui, glyph::EYE, "Show or hide parts", !self.hidden.is_empty()), |ui| {
            egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for name in names {
                    if ui.checkbox(&mut !self.hidden.contains(name), name).changed() {
                        let mut settings = cx.document.preview_settings();
                        match settings.hidden_parts.iter().position(|part| part == name) {
                            Some(place) => drop(settings.hidden_parts.remove(place)),
                            None => settings.hidden_parts.push(name.clone()),
                        }
                        cx.edit("Show or hide part", move |edit| edit.set_preview_settings(settings));
                    }
                }
            });
            None::<()>
        });
    }
}
