//! The tree of datasets, beside the table of what the chosen one puts into each slot.

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_document::kinds::{Dataset, Fill, Slot};
use limber_document::{Icon, Key, Scope};

use crate::context::{Action, Context, Dragged, Follow};
use crate::preview::Control;
use crate::theme;
use crate::widgets::dropping::Offer;
use crate::widgets::fields::{dropdown, dropdown_among, menu, options};
use crate::widgets::form::line;
use crate::widgets::{self, ListRow, named, tool};
use crate::words::counted;

const SEARCH_SIZE: egui::Vec2 = egui::vec2(200.0, theme::ROW_HEIGHT);

#[derive(Default)]
pub struct Datasets {
    search: String,
    /// The slots whose proposals the user has unticked in Fill by name.
    declined: Vec<Key>,
}

impl Datasets {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let dataset = &cx.preview.dataset;
        widgets::sidebar(ui, "datasets", theme::SIDEBAR_WIDTH, |ui| tree(ui, cx, dataset));
        widgets::toolbar(ui, |ui| {
            if named(ui.button(format!("{} Slot", glyph::PLUS)), "Add slot").clicked() {
                cx.edit_then("Add slot", |edit| {
                    let name = edit.unused_name(&Scope::Slots, "slot");
                    Ok(Follow::Rename(edit.add(&Scope::Slots, Slot { name })))
                });
            }
            self.fill_by_name(ui, cx, dataset);
            ui.allocate_ui(SEARCH_SIZE, |ui| widgets::search(ui, &mut self.search, "Find a slot"));
        });
        let mut slots: Vec<(&Key, &Slot)> = cx.document.all::<Slot>(&Scope::Slots).collect();
        if slots.is_empty() {
            return widgets::hint(
                ui,
                ui.available_rect_before_wrap(),
                "Each clip that you drag onto a canvas gets a slot here, which other datasets can fill differently.",
            );
        }
        slots.retain(|(_, slot)| widgets::matches(&self.search, &slot.name));
        slots.sort_by_key(|(_, slot)| slot.name.to_lowercase());
        widgets::body(ui, "slots", |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (place, (key, slot)) in slots.iter().enumerate() {
                let near = widgets::text::around(&slots, place);
                ui.push_id(key, |ui| ui.horizontal(|ui| slot_row(ui, cx, dataset, key, &slot.name, near)));
            }
        });
    }

    fn fill_by_name(&mut self, ui: &mut Ui, cx: &mut Context<'_>, dataset: &Key) {
        let button = ui
            .button("Fill by name")
            .on_hover_text("Propose clips whose names match the slots and this dataset.");
        if button.clicked() {
            self.declined.clear();
        }
        let accepted = menu(&button, |ui| {
            let clips: Vec<&str> = cx.model()?.clips.iter().map(|clip| clip.name.as_str()).collect();
            let mut proposals = cx.document.match_by_name(dataset, &clips);
            if proposals.is_empty() {
                ui.weak("No clip is named after an empty slot, or after a slot and this dataset.");
                return None;
            }
            egui::ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
                for (slot, clip) in &proposals {
                    let mut wanted = !self.declined.contains(slot);
                    if ui.checkbox(&mut wanted, format!("{}: {clip}", cx.document.title(slot))).changed() {
                        self.declined.retain(|declined| declined != slot);
                        self.declined.extend((!wanted).then(|| slot.clone()));
                    }
                }
            });
            proposals.retain(|(slot, _)| !self.declined.contains(slot));
            ui.separator();
            ui.button("Fill these slots").clicked().then_some(proposals)
        });
        if let Some(accepted) = accepted {
            let dataset = dataset.clone();
            cx.edit("Fill by name", move |edit| {
                accepted
                    .into_iter()
                    .try_for_each(|(slot, clip)| edit.fill(&dataset, &slot, Some(Fill::Clip(clip))))
            });
        }
    }
}

fn tree(ui: &mut Ui, cx: &mut Context<'_>, chosen: &Key) {
    let document = cx.document;
    widgets::toolbar(ui, |ui| {
        let help = format!("Add a dataset that inherits from {}.", document.title(chosen));
        if named(ui.button(format!("{} Derive", glyph::PLUS)), "Derive dataset").on_hover_text(help).clicked()
        {
            let parent = chosen.clone();
            cx.edit_then("Derive dataset", move |edit| {
                edit.derive_dataset(&parent, "dataset").map(Follow::Rename)
            });
        }
        if *chosen != Key::default_dataset() && tool(ui, glyph::TRASH, "Delete dataset").clicked() {
            cx.act(Action::Delete(vec![chosen.clone()]));
        }
    });
    let keys: Vec<&Key> = document.all::<Dataset>(&Scope::Datasets).map(|(key, _)| key).collect();
    let place = |key: &Key| keys.iter().position(|other| *other == key);
    let mut lineages: Vec<Vec<Option<usize>>> =
        keys.iter().map(|key| document.lineage(key).into_iter().rev().map(place).collect()).collect();
    lineages.sort();
    widgets::body(ui, "tree", |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (depth, key) in
            lineages.iter().filter_map(|lineage| Some((lineage.len() - 1, keys[(*lineage.last()?)?])))
        {
            ui.horizontal(|ui| {
                ui.add_space(depth.min(8) as f32 * 14.0);
                if (ListRow {
                    selected: key == chosen,
                    ..ListRow::new("Dataset", Icon::Dataset, &document.title(key))
                })
                .show(ui)
                .clicked()
                {
                    cx.control(Control::Dataset(key.clone()));
                    cx.act(Action::Reveal(key.clone()));
                }
            });
        }
    });
}

fn slot_row(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    dataset: &Key,
    slot: &Key,
    name: &str,
    neighbours: &[(&Key, &Slot)],
) {
    let cell = cx.document.cell(dataset, slot);
    // A subgraph's slot inherits from its own file, even in `default`.
    let is_default = *dataset == Key::default_dataset() && !slot.is_included();
    let (whole, own) = (
        ui.max_rect().with_max_y(ui.max_rect().top() + theme::ROW_HEIGHT),
        cell.set_by == Some(dataset) && !cell.by_subgraph,
    );
    let column = ((ui.available_width() - 330.0) / 2.0).clamp(90.0, 280.0);
    ui.allocate_ui(egui::vec2(column, theme::ROW_HEIGHT), |ui| {
        let response = ListRow {
            selected: cx.focus.inspected() == Some(slot),
            ..ListRow::new("Slot", Icon::Slot, name)
        }
        .show_among(ui, || neighbours.iter().map(|(_, slot)| &slot.name).collect());
        response.dnd_set_drag_payload(Dragged::Item(slot.clone()));
        if response.clicked() {
            cx.act(Action::Reveal(slot.clone()));
        }
    });

    let model = cx.model();
    let clips = |ui: &mut Ui| {
        options(
            ui,
            model?
                .clips
                .iter()
                .map(|clip| (clip.name.clone(), Some(&*clip.name) == cell.clip, clip.name.clone()))
                .collect(),
        )
    };
    let mut picked = ui
        .scope(|ui| {
            ui.visuals_mut().widgets.inactive.fg_stroke.color =
                if own { theme::colors().strong } else { theme::colors().weak };
            let names = || model.into_iter().flat_map(|model| &model.clips).map(|clip| &clip.name).collect();
            dropdown_among(
                ui,
                &format!("Clip for {name}"),
                (cell.clip.unwrap_or("(empty)"), names),
                column,
                clips,
            )
        })
        .inner;
    let lost = cell.clip.zip(model).is_some_and(|(clip, model)| model.find_clip(clip).is_none());
    let (status, color) = match (cell.set_by, cell.clip) {
        _ if lost => ("not in the model".to_owned(), theme::colors().error),
        (_, None) if is_default => ("empty".to_owned(), theme::colors().warning),
        // Counting uses reads the whole graph, so only the rows in sight do it.
        _ if is_default && !ui.is_rect_visible(whole) => (String::new(), theme::colors().weak),
        _ if is_default => (usage(cx, slot), theme::colors().weak),
        (from, _) if cell.by_subgraph || (from.is_none() && slot.is_included()) => {
            ("from the subgraph".to_owned(), theme::colors().weak)
        }
        (_, Some(_)) if own => ("overridden".to_owned(), theme::colors().selected),
        (_, None) if own => ("cleared".to_owned(), theme::colors().warning),
        (from, _) => (
            format!("inherited from {}", from.map_or("default".to_owned(), |from| cx.document.title(from))),
            theme::colors().weak,
        ),
    };
    ui.allocate_ui_with_layout(
        egui::vec2(138.0, theme::ROW_HEIGHT),
        egui::Layout::left_to_right(egui::Align::Center),
        |ui| {
            ui.set_min_width(138.0);
            named(widgets::text::label(ui, &status, color), &format!("{name}: {status}"));
        },
    );

    let button = |ui: &mut Ui, text: &str, enabled: bool| {
        named(ui.add_enabled(enabled, egui::Button::new(text)), &format!("{text} {name}"))
    };
    let mut change = None;
    if !is_default {
        picked = menu(&button(ui, "Override", true), clips).or(picked);
        change = button(ui, "Reset", own)
            .on_hover_text("Inherit the parent's clip again.")
            .clicked()
            .then_some(("Reset slot", None));
    }
    if button(ui, "Clear", cell.clip.is_some())
        .on_hover_text("Leave the slot empty in this dataset.")
        .clicked()
    {
        change = Some(("Clear slot", Some(Fill::Cleared)));
    }
    if let Some(offer) = Offer::over(ui, whole)
        && let Dragged::Clip(clip) = &*offer.dragged
    {
        ui.painter().rect_stroke(whole, 3.0, (1.5, theme::colors().good), egui::StrokeKind::Inside);
        picked = offer.take_if_dropped(ui).then(|| clip.clone());
    }
    if let Some((label, fill)) = picked.map(|clip| ("Override slot", Some(Fill::Clip(clip)))).or(change) {
        let (dataset, slot) = (dataset.clone(), slot.clone());
        cx.edit(label, move |edit| edit.fill(&dataset, &slot, fill));
    }
}

fn usage(cx: &Context<'_>, slot: &Key) -> String {
    let is_node = |user: &&Key| cx.document.item(user).is_some_and(|item| item.kind.is_node());
    match cx.document.users(slot).into_iter().filter(is_node).count() {
        0 => "unused".to_owned(),
        count => format!("used by {}", counted(count, "node")),
    }
}

/// The inspector's lines for what a dataset inherits: its parent, its mesh and its sockets.
pub(super) fn parent(ui: &mut Ui, cx: &mut Context<'_>, dataset: &Key) {
    parent_line(ui, cx, dataset);
    super::scene::outfit::show(ui, cx, dataset);
}

fn parent_line(ui: &mut Ui, cx: &mut Context<'_>, dataset: &Key) {
    let document = cx.document;
    let Some(present) = document.parent_dataset(dataset) else { return };
    let others = document
        .all::<Dataset>(&Scope::Datasets)
        .filter(|(key, _)| !document.lineage(key).contains(&dataset));
    let others = others.map(|(key, other)| (other.name.clone(), key == present, key.clone())).collect();
    let picked = line(ui, "Parent", "The dataset that it inherits from.", |ui, width| {
        dropdown(ui, "Parent", &document.title(present), width, |ui| options(ui, others))
    });
    if let Some(parent) = picked {
        let dataset = dataset.clone();
        cx.edit("Change parent", move |edit| edit.set_parent(&dataset, &parent));
    }
}
