//! The list beside a panel that edits one mask or ragdoll at a time.

use eframe::egui::Ui;
use egui_phosphor::regular as glyph;
use limber_document::{Document, Item, Key, Scope};

use super::{ListRow, body, edit_origin, tool, toolbar};
use crate::context::{Action, Context, Dragged};

pub struct ItemList {
    scope: Scope,
    /// What its items are called.
    noun: &'static str,
    chosen: Option<Key>,
}

impl ItemList {
    pub fn new(scope: Scope, noun: &'static str) -> Self {
        Self { scope, noun, chosen: None }
    }

    /// Chooses the item that is inspected, or else stays with the last one, or else takes the first.
    pub fn choose(&mut self, document: &Document, inspected: Option<&Key>) -> Option<Key> {
        let kept = self.chosen.take().filter(|key| document.item(key).is_some());
        let first = || document.own_children(&self.scope).chain(document.children(&self.scope)).next();
        self.chosen = inspected.cloned().or(kept).or_else(|| first().map(|(key, _)| key.clone()));
        self.chosen.clone()
    }

    /// Whether the chosen item belongs to a subgraph.
    pub fn is_read_only(&self) -> bool {
        self.chosen.as_ref().is_some_and(Key::is_included)
    }

    /// `adding` draws the buttons that add an item, and `detail` gives the words at the end of one's row.
    pub fn show(
        &self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        adding: impl FnOnce(&mut Ui, &mut Context<'_>),
        detail: impl Fn(&Item) -> String,
    ) {
        toolbar(ui, |ui| {
            adding(ui, cx);
            if let Some(key) = self.chosen.as_ref().filter(|key| !key.is_included())
                && tool(ui, glyph::TRASH, &format!("Delete {}", self.noun.to_lowercase())).clicked()
            {
                cx.act(Action::Delete(vec![key.clone()]));
            }
        });
        body(ui, "list", |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (key, item) in cx.document.children(&self.scope) {
                let (name, detail) = (item.kind.name().unwrap_or_default(), detail(item));
                let (row, selected) =
                    (ListRow::new(self.noun, item.kind.info().icon, name), self.chosen.as_ref() == Some(key));
                let response = ListRow { selected, detail: &detail, ..row }.show(ui);
                let help = if key.is_included() {
                    "Click to see it on the character. It belongs to a subgraph."
                } else {
                    response.dnd_set_drag_payload(Dragged::Item(key.clone()));
                    "Click to see it on the character. Drag it onto a canvas to use it."
                };
                if response.on_hover_text(help).clicked() {
                    cx.act(Action::Reveal(key.clone()));
                }
            }
            self.chosen.iter().for_each(|key| edit_origin(ui, cx, key));
        });
    }
}
