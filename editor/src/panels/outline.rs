//! The hierarchy of states, and finding things by name.

use std::collections::HashSet;

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_document::kinds::State;
use limber_document::{Icon, Key, Spot};

use crate::context::{Action, Context};
use crate::graph::machine::content_of;
use crate::theme;
use crate::widgets::{self, ListRow, named};

const MAX_RESULTS: usize = 200;

#[derive(Default)]
pub struct Outline {
    search: String,
    folded: HashSet<Key>,
    wants_keyboard: bool,
}

impl Outline {
    pub fn find(&mut self) {
        self.wants_keyboard = true;
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let field = widgets::toolbar(ui, |ui| widgets::search(ui, &mut self.search, "Find by name"));
        if std::mem::take(&mut self.wants_keyboard) {
            widgets::focus_and_select(&field, &self.search);
        }
        widgets::body(ui, "outline", |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
            if self.search.trim().is_empty() { self.tree(ui, cx) } else { self.results(ui, cx) }
        });
    }

    fn tree(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let document = cx.document;
        let mut waiting: Vec<(&Key, usize)> =
            document.outline(&Key::root()).into_iter().rev().map(|key| (key, 0)).collect();
        if waiting.is_empty() {
            ui.weak("The graph's states will be listed here.");
        }
        while let Some((key, depth)) = waiting.pop() {
            let (inside, folded) = (document.outline(key), self.folded.contains(key));
            let title = document.title(key);
            ui.horizontal(|ui| {
                ui.add_space(depth.min(10) as f32 * 12.0);
                let caret = if inside.is_empty() {
                    ""
                } else if folded {
                    glyph::CARET_RIGHT
                } else {
                    glyph::CARET_DOWN
                };
                let fold = ui.add_sized(
                    [14.0, theme::ROW_HEIGHT],
                    egui::Label::new(egui::RichText::new(caret).weak())
                        .selectable(false)
                        .sense(if inside.is_empty() { egui::Sense::hover() } else { egui::Sense::click() }),
                );
                if !inside.is_empty()
                    && named(fold, &format!("Fold {title}")).clicked()
                    && !self.folded.remove(key)
                {
                    self.folded.insert(key.clone());
                }
                let icon = if document.get::<State>(key).is_some() {
                    content_of(document, key).0
                } else {
                    Icon::Machine
                };
                row(ui, cx, key, icon, &title);
            });
            if !folded {
                waiting.extend(inside.into_iter().rev().map(|key| (key, depth + 1)));
            }
        }
    }

    fn results(&self, ui: &mut Ui, cx: &mut Context<'_>) {
        let document = cx.document;
        let matching = document.items().filter(|(key, item)| {
            widgets::matches(&self.search, &document.title(key))
                || item.survey.names.iter().any(|name| widgets::matches(&self.search, &name.0))
        });
        let mut found: Vec<(String, &Key, Icon)> =
            matching.map(|(key, item)| (document.path(key), key, item.kind.info().icon)).collect();
        found.sort_by_cached_key(|(path, key, icon)| (*icon != Icon::State, path.len(), path.clone(), *key));
        if found.is_empty() {
            ui.weak("Nothing has that name.");
        }
        found.iter().take(MAX_RESULTS).for_each(|(path, key, icon)| row(ui, cx, key, *icon, path));
        if found.len() > MAX_RESULTS {
            ui.weak(format!("And {} more. Type more of the name.", found.len() - MAX_RESULTS));
        }
    }
}

fn row(ui: &mut Ui, cx: &mut Context<'_>, key: &Key, icon: Icon, text: &str) {
    let mark = cx.checked.mark(&Spot::Item(key.clone()));
    let current = cx.preview.running(key).is_some_and(|running| running.current);
    let detail = mark.map(widgets::severity_glyph).unwrap_or_default();
    let response = ListRow {
        selected: cx.focus.inspected() == Some(key),
        color: if current { theme::colors().live } else { theme::colors().text },
        detail: detail.text(),
        ..ListRow::new("Outline", icon, text)
    }
    .show(ui);
    match cx.document.entrance(key).filter(|_| response.double_clicked()) {
        Some(inside) => cx.act(Action::Open(inside)),
        None if response.clicked() => cx.act(Action::Reveal(key.clone())),
        None => {}
    }
}
