//! The keyboard driver's keys: the one that jumps, and those that are bound to parameters.

use eframe::egui::{self, RichText, Ui};
use egui_phosphor::regular as glyph;
use limber_document::Key;
use limber_document::kinds::{KeyBinding, PreviewSettings};
use limber_document::reflect::Record;
use limber_runtime::ParameterKind;

use crate::context::Context;
use crate::theme;
use crate::widgets::fields::Control;
use crate::widgets::form::line;
use crate::widgets::{self, named, tool};

const KEY_WIDTH: f32 = 62.0;

pub fn show(ui: &mut Ui, cx: &mut Context<'_>, settings: &mut PreviewSettings) {
    line(ui, "Jump key", "The key that jumps.", |ui, width| {
        key_button(ui, "Jump key", &mut settings.jump_key, width)
    });
    super::subheading(ui, "Keys that set parameters");
    let mut removed = None;
    for (row, binding) in settings.keys.iter_mut().enumerate() {
        let label = format!("Key {}", row + 1);
        if ui.push_id(&label, |ui| binding_rows(ui, cx, &label, binding)).inner {
            removed = Some(row);
        }
    }
    if let Some(row) = removed {
        settings.keys.remove(row);
    }
    if named(ui.button(format!("{} Key", glyph::PLUS)), "Bind a key").clicked() {
        settings.keys.push(KeyBinding::default());
    }
}

/// A button that takes the next key which is pressed after a click on it.
fn key_button(ui: &mut Ui, label: &str, key: &mut String, width: f32) {
    let id = ui.id().with(label);
    let mut listens = ui.data(|data| data.get_temp::<()>(id)).is_some();
    let mut pressed = None;
    if listens {
        ui.input_mut(|input| {
            input.events.retain(|event| match *event {
                egui::Event::Key { key, pressed: true, .. } => {
                    pressed = Some(key);
                    false
                }
                _ => true,
            })
        });
    }
    let text = match egui::Key::from_name(key) {
        _ if listens => RichText::new("Press…"),
        Some(known) => RichText::new(known.name()),
        None => RichText::new("No key").color(theme::colors().warning),
    };
    let button =
        ui.add_sized([width, theme::ROW_HEIGHT], egui::Button::new(text).selected(listens).truncate());
    let button = named(button, label).on_hover_text("Click, and then press the key.");
    if let Some(pressed) = pressed.filter(|&pressed| pressed != egui::Key::Escape) {
        pressed.name().clone_into(key);
    }
    listens = pressed.is_none()
        && if listens { !ui.input(|input| input.pointer.any_pressed()) } else { button.clicked() };
    // With the keyboard's focus, the key is no shortcut.
    if listens {
        button.request_focus();
        ui.data_mut(|data| data.insert_temp(id, ()));
    } else if ui.data_mut(|data| data.remove_temp::<()>(id)).is_some() {
        button.surrender_focus();
    }
}

/// Returns whether the binding is to be removed.
fn binding_rows(ui: &mut Ui, cx: &mut Context<'_>, label: &str, binding: &mut KeyBinding) -> bool {
    let parameter = binding.parameter.get().and_then(|key| cx.document.item(key)?.kind.control_parameter());
    let value = parameter.as_ref().and_then(|parameter| match parameter.kind {
        ParameterKind::Float | ParameterKind::Int => Some("number"),
        ParameterKind::Id => Some("id"),
        ParameterKind::Vector | ParameterKind::Target => Some("vector"),
        _ => None,
    });
    let mode = parameter.is_some_and(|parameter| !parameter.is_fleeting()).then_some("mode");
    let mut control = |ui: &mut Ui, binding: &mut KeyBinding, name: &str, width: f32| {
        let Some(field) = binding.fields().into_iter().find(|field| field.info.name == name) else { return };
        let label = format!("{label} {}", field.info.label());
        let control = Control { owner: Some(&Key::root()), field: field.info, label: &label, width };
        ui.push_id(name, |ui| control.show(ui, cx, field.access)).response.on_hover_text(field.info.help());
    };
    let first = ui.horizontal(|ui| {
        key_button(ui, label, &mut binding.key, KEY_WIDTH);
        control(ui, binding, "parameter", ui.available_width() - 32.0);
        widgets::at_right(ui, |ui| tool(ui, glyph::X, &format!("Remove {label}")).clicked())
    });
    let rest: Vec<&str> = mode.into_iter().chain(value).collect();
    if !rest.is_empty() {
        ui.horizontal(|ui| {
            ui.add_space(KEY_WIDTH + ui.spacing().item_spacing.x);
            let each = (ui.available_width() - 26.0) / rest.len() as f32 - ui.spacing().item_spacing.x;
            rest.iter().for_each(|name| control(ui, binding, name, each));
        });
    }
    first.inner
}
