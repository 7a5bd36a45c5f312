//! A node's chains and colliders as two lists, with the settings of the chosen row under it.

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_document::kinds::{SpringBones, SpringChain, SpringCollider};
use limber_document::reflect::Record;
use limber_document::{Icon, Key};
use limber_import::Model;

use super::Chosen;
use crate::context::Context;
use crate::widgets::fields::{dropdown, options};
use crate::widgets::form::{Form, line};
use crate::widgets::{ListRow, joint_pick, named, text};
use crate::words::counted;

pub fn show(ui: &mut Ui, cx: &mut Context<'_>, key: &Key, node: &SpringBones) {
    let Some(model) = cx.model() else { return };
    let (mut edited, before) = (node.clone(), Chosen::of(ui, key));
    let mut lists = Lists { node: &mut edited, model, chosen: before, change: "Change spring bones" };
    ui.push_id(key, |ui| {
        if key.is_included() {
            ui.disable();
        }
        lists.model_springs(ui);
        lists.chains(ui, cx);
        lists.colliders(ui, cx);
    });
    let Lists { chosen, change, .. } = lists;
    if chosen != before {
        Chosen::set(ui, key, chosen);
    }
    if edited != *node {
        let key = key.clone();
        cx.edit(change, move |edit| edit.set(&key, edited));
    }
}

struct Lists<'a> {
    node: &'a mut SpringBones,
    model: &'a Model,
    chosen: Option<Chosen>,
    /// What undo calls the edit.
    change: &'static str,
}

impl Lists<'_> {
    fn model_springs(&mut self, ui: &mut Ui) {
        let springs = &self.model.springs;
        if !self.node.from_model || springs.chains.is_empty() {
            return;
        }
        let [chains, colliders] = [(springs.chains.len(), "chain"), (springs.colliders.len(), "collider")]
            .map(|(count, noun)| counted(count, noun));
        ui.separator();
        ui.weak(format!("The model's file has {chains} and {colliders}."));
        let help =
            "Lists them here to be changed. They then no longer follow the file or its import settings.";
        if ui.button("Copy them to edit").on_hover_text(help).clicked() {
            *self.node = self.node.with_model_springs(self.model);
            self.change = "Copy the model's springs";
        }
    }

    /// A list's heading. Returns the joint for a new row, once one has been clicked or chosen by name.
    /// A click passes through the joints that are `skipped`.
    fn heading(
        &self,
        ui: &mut Ui,
        title: &str,
        noun: &str,
        pick: &str,
        skipped: Vec<usize>,
    ) -> Option<usize> {
        ui.separator();
        let skeleton = &self.model.skeleton;
        let name = line(ui, title, "", |ui, width| {
            let picked = joint_pick::button_skipping(ui, pick, skipped);
            let all = || skeleton.names().iter().map(|name| (name.clone(), false, name.clone())).collect();
            let text = format!("{} By name", glyph::PLUS);
            dropdown(ui, &format!("Add {noun}"), &text, width - 34.0, |ui| options(ui, all())).or(picked)
        });
        skeleton.find(&name?)
    }

    /// Returns whether the row is the chosen one. A click on that one closes it.
    fn row(&mut self, ui: &mut Ui, this: Chosen, row: ListRow<'_>) -> bool {
        let selected = self.chosen == Some(this);
        if (ListRow { selected, ..row }).show(ui).clicked() {
            self.chosen = (!selected).then_some(this);
        }
        selected
    }

    fn chains(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        if let Some(joint) =
            self.heading(ui, "Chains", "chain", "Pick the first joint of a new chain", Vec::new())
        {
            self.add_chain(joint);
        }
        if self.node.chains.is_empty() && !self.node.from_model {
            ui.weak("Press the crosshair, then click a chain's first joint in the preview.");
        }
        let mut deleted = None;
        for index in 0..self.node.chains.len() {
            let chain = &self.node.chains[index];
            let name =
                text::without(&chain.joint, text::shared_prefix(self.model.skeleton.names())).to_owned();
            let detail = counted(chain.bones(self.model).len(), "joint");
            let row = ListRow { detail: &detail, ..ListRow::new("Chain", Icon::Spring, &name) };
            if self.row(ui, Chosen::Chain(index), row) {
                settings(ui, Chosen::Chain(index), |ui| {
                    let colliders = self.node.with_model_springs(self.model).colliders;
                    chain_settings(ui, cx, &mut self.node.chains[index], &colliders);
                    deleted = ui.button("Delete chain").clicked().then_some(index);
                });
            }
        }
        if let Some(index) = deleted {
            self.node.chains.remove(index);
            self.chosen = None;
            self.change = "Delete chain";
        }
    }

    /// Strands of hair are alike, so a new chain starts with the keys of the chosen one.
    fn add_chain(&mut self, joint: usize) {
        let fitted = SpringChain::fitted(self.model, joint);
        let (chains, joint) = (&mut self.node.chains, fitted.joint.clone());
        let index = chains.iter().position(|chain| chain.joint == joint).unwrap_or_else(|| {
            let like =
                if let Some(Chosen::Chain(index)) = self.chosen { chains.get(index).cloned() } else { None };
            chains.push(SpringChain { joint, end: String::new(), ..like.unwrap_or(fitted) });
            chains.len() - 1
        });
        self.chosen = Some(Chosen::Chain(index));
        self.change = "Add chain";
    }

    fn colliders(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        // Hair lies in front of the back that it is to keep out of, and cannot carry a collider itself.
        let whole = self.node.with_model_springs(self.model);
        let joints = whole.chains.iter().flat_map(|chain| chain.joints(self.model)).flatten();
        let swinging = joints.map(|(joint, _)| joint.into()).collect();
        if let Some(joint) =
            self.heading(ui, "Colliders", "collider", "Pick the joint of a new collider", swinging)
        {
            let label = whole.unused_label(&self.model.skeleton.names()[joint]);
            self.chosen = Some(Chosen::Collider(self.node.colliders.len()));
            self.node.colliders.push(SpringCollider::fitted(self.model, joint, label));
            self.change = "Add collider";
        }
        let mut deleted = None;
        for index in 0..self.node.colliders.len() {
            let SpringCollider { label, shape, .. } = self.node.colliders[index].clone();
            let row = ListRow { detail: shape.label(), ..ListRow::new("Collider", Icon::Target, &label) };
            if self.row(ui, Chosen::Collider(index), row) {
                settings(ui, Chosen::Collider(index), |ui| {
                    self.collider_settings(ui, cx, index);
                    deleted = ui.button("Delete collider").clicked().then_some(index);
                });
            }
        }
        if let Some(index) = deleted {
            let label = self.node.colliders.remove(index).label;
            self.node.chains.iter_mut().for_each(|chain| chain.ignores.retain(|ignored| *ignored != label));
            self.chosen = None;
            self.change = "Delete collider";
        }
    }

    fn collider_settings(&mut self, ui: &mut Ui, cx: &mut Context<'_>, index: usize) {
        let collider = &mut self.node.colliders[index];
        let before = collider.clone();
        let fields = collider.fields().into_iter().filter(|field| before.uses(field.info.name));
        Form::new(None, None).fields(ui, cx, fields);
        let ignored = self.node.chains.iter_mut().flat_map(|chain| &mut chain.ignores);
        ignored.filter(|label| **label == before.label).for_each(|label| label.clone_from(&collider.label));
    }
}

/// The chosen row's settings, which scroll into view as they open: the row may have been chosen in the preview.
fn settings(ui: &mut Ui, row: Chosen, add: impl FnOnce(&mut Ui)) {
    let shown = ui.push_id(row, add).response.rect;
    let (id, frame) = (ui.id().with(row), ui.cumulative_frame_nr());
    if ui.data(|data| data.get_temp::<u64>(id)).is_none_or(|last| last + 1 < frame) {
        let with_row = shown.with_min_y(shown.top() - crate::theme::ROW_HEIGHT);
        let top = with_row.with_max_y(with_row.bottom().min(with_row.top() + 0.9 * ui.clip_rect().height()));
        ui.scroll_to_rect_animation(top, None, egui::style::ScrollAnimation::none());
    }
    ui.data_mut(|data| data.insert_temp(id, frame));
}

fn chain_settings(ui: &mut Ui, cx: &mut Context<'_>, chain: &mut SpringChain, colliders: &[SpringCollider]) {
    super::keys::show(ui, cx, chain);
    Form::new(None, None).fields(ui, cx, chain.fields());
    if colliders.is_empty() {
        return;
    }
    line(ui, "Collides with", "The colliders that this chain keeps out of.", |ui, _| {
        ui.horizontal_wrapped(|ui| {
            for SpringCollider { label, .. } in colliders {
                let mut meets = !chain.ignores.contains(label);
                if named(ui.add(egui::Checkbox::new(&mut meets, label)), &format!("Collides with {label}"))
                    .changed()
                {
                    chain.ignores.retain(|ignored| ignored != label);
                    chain.ignores.extend((!meets).then(|| label.clone()));
                }
            }
        })
    });
}
