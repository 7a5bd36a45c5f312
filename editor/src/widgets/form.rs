//! All the settings of an item or a clip, one to a line.

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_document::reflect::{Access, Field, FieldInfo, List};
use limber_document::{Key, Part};

use super::fields::{self, Control};
use super::{named, tool};
use crate::context::Context;
use crate::theme;

/// A group of more values than this has a line for each.
const SIDE_BY_SIDE: usize = 3;
/// What a drop-down needs beside its text.
const DROPDOWN_MARGINS: f32 = 38.0;

/// A label in the left column, and controls in the right one. `add` gets that column's width.
pub fn line<T>(ui: &mut Ui, label: &str, help: &str, add: impl FnOnce(&mut Ui, f32) -> T) -> T {
    line_for(ui, label, help, 0.0, add)
}

/// The same for a control that would like to be `wanted` wide, and takes the room that a short label leaves.
fn line_for<T>(ui: &mut Ui, label: &str, help: &str, wanted: f32, add: impl FnOnce(&mut Ui, f32) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let room = ui.available_width().max(0.0);
        let width = (room - 160.0).clamp(0.36 * room, 0.42 * room).clamp(70.0, 150.0);
        let needed = text_width(ui, label) + 1.0;
        // A setting's name cannot be guessed from its ends, so its control gives way first.
        let most = if label.contains(' ') { width.max(0.55 * room) } else { width };
        let width = width.min(room - wanted - ui.spacing().item_spacing.x).max(needed.min(most));
        ui.allocate_ui_with_layout(
            egui::vec2(width, theme::ROW_HEIGHT),
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_min_width(width);
                let response = super::text::label(ui, label, theme::colors().weak);
                if !help.is_empty() {
                    response.on_hover_text(help);
                }
            },
        );
        add(ui, ui.available_width())
    });
    row.inner
}

fn text_width(ui: &Ui, text: &str) -> f32 {
    super::text::width(ui.painter(), text, &egui::FontId::proportional(theme::BODY_SIZE))
}

/// The value of a bool pin that has no wire.
fn unwired_truth(access: &mut Access<'_>) -> Option<bool> {
    let Access::Pin(pin) = access else { return None };
    match (pin.source().is_some(), pin.constant()?) {
        (false, Access::Bool(holds)) => Some(*holds),
        _ => None,
    }
}

/// The title of the first node that is wired to a row.
fn source_title(document: &limber_document::Document, row: Access<'_>) -> Option<String> {
    match row {
        Access::Pin(pin) => pin.source().as_ref().map(|source| document.title(source)),
        Access::Group(fields) => fields.into_iter().find_map(|field| source_title(document, field.access)),
        _ => None,
    }
}

pub struct Form<'a> {
    pub owner: Option<&'a Key>,
    /// The kind of canvas that the item lies in.
    pub part: Option<Part>,
    /// The name of the field that the user changed.
    pub changed: Option<String>,
    /// The outermost field that holds that change.
    pub edited: Option<&'static FieldInfo>,
    /// The fields that differ between several selected items.
    pub mixed: Vec<&'static str>,
    /// The next ID is that of a new row, and so is ready to be typed.
    pub takes_focus: bool,
    /// The titles of the nodes that are wired to the rows of the list that is being shown.
    pub row_sources: Vec<String>,
}

impl<'a> Form<'a> {
    pub fn new(owner: Option<&'a Key>, part: Option<Part>) -> Self {
        Self {
            owner,
            part,
            changed: None,
            edited: None,
            mixed: Vec::new(),
            takes_focus: false,
            row_sources: Vec::new(),
        }
    }

    pub fn fields<'f>(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        fields: impl IntoIterator<Item = Field<'f>>,
    ) {
        for Field { info, access } in fields {
            if !info.hint.hidden
                && !info.hint.own_view
                && info.hint.only_in.is_none_or(|only| Some(only) == self.part)
            {
                let untouched = self.changed.is_none();
                ui.push_id(info.name, |ui| self.field(ui, cx, info, access));
                self.edited = self.edited.or(Some(info).filter(|_| untouched && self.changed.is_some()));
            }
        }
    }

    fn note(&mut self, field: &FieldInfo, changed: bool) {
        if changed {
            self.changed = Some(field.label().to_lowercase());
        }
    }

    fn field(&mut self, ui: &mut Ui, cx: &mut Context<'_>, field: &'static FieldInfo, access: Access<'_>) {
        let label = field.label();
        let shown = if self.mixed.contains(&field.name) { format!("{label} (mixed)") } else { label.clone() };
        match access {
            Access::List(list) => self.list(ui, cx, field, list),
            Access::Group(parts) if parts.len() > SIDE_BY_SIDE => {
                line(ui, &shown, field.help(), |_, _| ());
                for Field { info, access } in parts {
                    let (text, label) = (format!("   {}", info.label()), format!("{label} {}", info.label()));
                    let add = |ui: &mut Ui, width| self.value(ui, cx, info, &label, width, access);
                    ui.push_id(info.name, |ui| line(ui, &text, info.help(), add));
                }
            }
            Access::Text(text) if field.hint.lines => {
                self.value(ui, cx, field, &label, ui.available_width(), Access::Text(text))
            }
            Access::Optional(setting) => line(ui, &shown, field.help(), |ui, _| {
                let mut on = setting.get().is_some();
                if named(
                    ui.add(egui::Checkbox::without_text(&mut on)),
                    &format!("Use {}", label.to_lowercase()),
                )
                .changed()
                {
                    setting.switch(on);
                    self.note(field, true);
                }
                match setting.get() {
                    Some(access) => self.value(ui, cx, field, &label, ui.available_width(), access),
                    None => drop(ui.weak("not set")),
                }
            }),
            Access::Choice(choice) => {
                let wanted = text_width(ui, choice.labels()[choice.chosen()]) + DROPDOWN_MARGINS;
                let add =
                    |ui: &mut Ui, width| self.value(ui, cx, field, &label, width, Access::Choice(choice));
                line_for(ui, &shown, field.help(), wanted, add)
            }
            mut access => line(ui, &shown, field.help(), |ui, width| {
                let truth = unwired_truth(&mut access);
                self.value(ui, cx, field, &label, width, access);
                truth.inspect(|&holds| drop(ui.weak(if holds { "always" } else { "never" })));
            }),
        }
    }

    /// One value, or the values of a group side by side.
    fn value(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        field: &'static FieldInfo,
        label: &str,
        width: f32,
        mut access: Access<'_>,
    ) {
        if let Access::Pin(pin) = &mut access {
            let source = pin.source().clone();
            if source.is_some() || pin.constant().is_none() {
                let text = match source {
                    Some(source) if pin.takes() == Some(limber_document::PinType::Bool) => {
                        cx.document.condition_text(&limber_document::reflect::Input::wired(source))
                    }
                    Some(source) => cx.document.title(&source),
                    None => "not connected".to_owned(),
                };
                let fits = super::text::fitted_in(ui, &text, width) == text;
                let shown = if fits { &text } else { super::text::distinct_part(&text, &self.row_sources) };
                let shown = egui::RichText::new(super::text::fitted_in(ui, shown, width)).italics();
                ui.allocate_ui_with_layout(
                    egui::vec2(width, theme::ROW_HEIGHT),
                    egui::Layout::left_to_right(egui::Align::Center),
                    |ui| {
                        ui.set_min_width(width);
                        named(ui.add(egui::Label::new(shown).extend()), &text).on_hover_text(&text);
                    },
                );
                return;
            }
        }
        let Access::Group(mut fields) = access else {
            if matches!(access, Access::Name(_)) && std::mem::take(&mut self.takes_focus) {
                fields::focus_next_text(ui);
            }
            let changed = Control { owner: self.owner, field, label, width }.show(ui, cx, access);
            return self.note(field, changed);
        };
        // Pins that go by their row's name are on the node, where there is room for them.
        if fields.iter().any(|field| field.info.hint.names_row) {
            fields.retain(|field| !matches!(field.access, Access::Pin(_)));
        }
        let is_number = |field: &Field<'_>| matches!(field.access, Access::Float(_));
        let shares: f32 = fields.iter().map(|field| if is_number(field) { 0.6 } else { 1.0 }).sum();
        let each = (width - ui.spacing().item_spacing.x * (fields.len() - 1) as f32) / shares;
        for part in fields {
            let (label, width) =
                (format!("{label} {}", part.info.label()), each * if is_number(&part) { 0.6 } else { 1.0 });
            let shown =
                ui.push_id(part.info.name, |ui| self.value(ui, cx, part.info, &label, width, part.access));
            shown.response.on_hover_text(part.info.help());
        }
    }

    fn list(&mut self, ui: &mut Ui, cx: &mut Context<'_>, field: &'static FieldInfo, list: &mut dyn List) {
        let label = field.label();
        let is_added = line(ui, &label, field.help(), |ui, _| {
            tool(ui, glyph::PLUS, &format!("Add to {}", label.to_lowercase())).clicked()
        });
        if is_added {
            list.add_row();
            self.note(field, true);
        }
        let count = list.rows().len();
        self.row_sources = list.rows().into_iter().filter_map(|row| source_title(cx.document, row)).collect();
        let new_row = count.checked_sub(1).filter(|_| is_added);
        let (mut raised, mut removed) = (None, None);
        for (row, mut access) in list.rows().into_iter().enumerate() {
            let label = format!("{label} {}", row + 1);
            // What an event carries has no room in its row, and gets a line under that.
            let below = match &mut access {
                Access::Group(fields) => fields.pop_if(|last| matches!(last.access, Access::EventValue(_))),
                _ => None,
            };
            let add = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                ui.add_space(6.0);
                self.takes_focus = new_row == Some(row);
                self.value(ui, cx, field, &label, ui.available_width() - 46.0, access);
                self.takes_focus = false;
                ui.spacing_mut().button_padding.x = 3.0;
                raised = raised.or(ui
                    .add_enabled_ui(row > 0, |ui| {
                        tool(ui, glyph::ARROW_UP, &format!("Move {label} up")).clicked()
                    })
                    .inner
                    .then_some(row));
                removed = removed.or(tool(ui, glyph::X, &format!("Remove {label}")).clicked().then_some(row));
            };
            super::uneven_row(ui, count, row, |ui| drop(ui.horizontal(add)));
            if let Some(Field { info, access }) = below {
                let label = format!("{label} {}", info.label());
                let add = |ui: &mut Ui, width: f32| self.value(ui, cx, info, &label, width - 46.0, access);
                ui.push_id((row, info.name), |ui| line(ui, "", info.help(), add));
            }
        }
        self.row_sources.clear();
        raised.inspect(|&row| list.swap_rows(row - 1, row));
        removed.inspect(|&row| list.remove_row(row));
        self.note(field, raised.or(removed).is_some());
    }
}
