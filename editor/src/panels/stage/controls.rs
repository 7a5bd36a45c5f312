//! The buttons over the preview.

use std::sync::Arc;

use eframe::egui::{self, Rect, Ui};
use egui_phosphor::regular as glyph;
use limber_import::Model;

use super::{Stage, status};
use crate::context::{Action, Context};
use crate::panels::scene::outfit;
use crate::tab::Tab;
use crate::widgets::{toggle, tool};
use crate::{theme, widgets};

impl Stage {
    /// `picked` is the joint whose bone was clicked. `has_source` says that the clip on show comes from another skeleton.
    pub(super) fn controls(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        area: Rect,
        model: &Arc<Model>,
        picked: Option<&String>,
        has_source: bool,
    ) {
        let overlay = |ui: &mut Ui, layout: egui::Layout| {
            ui.new_child(egui::UiBuilder::new().max_rect(area.shrink(6.0)).layout(layout))
        };
        let mut corner = overlay(ui, egui::Layout::right_to_left(egui::Align::Min));
        self.buttons(&mut corner);
        if has_source {
            self.source ^=
                toggle(&mut corner, glyph::USERS, "Show the source skeleton", self.source).clicked();
        }
        self.parts.menu(&mut corner, cx, model);
        if tool(&mut corner, glyph::MOUNTAINS, "Choose the props, the ground and the driver").clicked() {
            cx.act(Action::ShowTab(Tab::Scene));
        }
        let mut side = overlay(ui, egui::Layout::top_down(egui::Align::Max));
        side.add_space(theme::ROW_HEIGHT + 2.0);
        self.side_buttons(&mut side);
        let mut top = overlay(ui, egui::Layout::top_down(egui::Align::Min));
        top.set_max_width((corner.min_rect().left() - area.left() - 10.0).max(0.0));
        if let Some(joint) = picked {
            self.picked_joint(&mut top, cx, joint);
        }
        status::banners(&mut top, cx);
    }

    /// What can be done with the joint whose bone was clicked.
    fn picked_joint(&mut self, ui: &mut Ui, cx: &mut Context<'_>, joint: &String) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            if tool(ui, glyph::SWORD, &format!("Attach a prop to {joint}")).clicked() {
                outfit::attach_prop(cx, &cx.preview.dataset);
            }
            let trail =
                toggle(ui, glyph::SCRIBBLE_LOOP, &format!("Trail of {joint}"), self.trailed.contains(joint));
            if trail.clicked() && !self.trailed.remove(joint) {
                self.trailed.insert(joint.clone());
            }
            ui.add_space(4.0);
            widgets::named(
                widgets::text::label(ui, joint, theme::colors().strong),
                &format!("Picked {joint}"),
            );
        });
    }

    fn side_buttons(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 1.0;
        self.onion_skins ^= toggle(ui, glyph::STACK, "Show onion skins", self.onion_skins).clicked();
        self.fill_light ^= toggle(ui, glyph::LIGHTBULB, "Light dark surfaces", self.fill_light).clicked();
        if !self.trailed.is_empty()
            && toggle(ui, glyph::SCRIBBLE_LOOP, "Remove the joints' trails", true).clicked()
        {
            self.trailed.clear();
        }
    }

    fn buttons(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 1.0;
        if tool(ui, glyph::CORNERS_OUT, "Frame the character").clicked() {
            self.viewport.frame_character();
        }
        let switches = [
            (&mut self.viewport.follow, glyph::VIDEO_CAMERA, "Follow the character"),
            (&mut self.trail, glyph::PATH, "Show the root-motion trail"),
            (&mut self.skeleton, glyph::BONE, "Show the skeleton"),
        ];
        for (on, glyph, label) in switches {
            *on ^= toggle(ui, glyph, label, *on).clicked();
        }
    }
}
