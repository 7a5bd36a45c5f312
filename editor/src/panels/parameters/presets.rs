//! Named sets of parameter values.

use std::collections::BTreeMap;

use eframe::egui::Ui;
use egui_phosphor::regular as glyph;
use glam::Vec3;
use limber_document::kinds::{Kind, Preset, PresetValue};
use limber_document::{Key, Scope};
use limber_runtime::{Id, Target, Value};

use crate::context::{Action, Context, Follow};
use crate::preview::Control;
use crate::widgets::fields::menu;
use crate::widgets::{named, tool};

/// The parameters that hold a value, each with its default.
fn settable<'a>(cx: &Context<'a>) -> impl Iterator<Item = (&'a Key, Value)> + use<'a> {
    let lasting =
        cx.document.children(&Scope::Parameters).filter(|(_, item)| !matches!(item.kind, Kind::Trigger(_)));
    lasting.filter_map(|(key, item)| Some((key, item.kind.control_parameter()?.default)))
}

fn present_values(cx: &Context<'_>) -> BTreeMap<Key, PresetValue> {
    let stored = |(key, default): (&Key, Value)| {
        let value = match cx.preview.value(key).filter(|value| *value != default)? {
            Value::Bool(on) => PresetValue::Bool(on),
            Value::Int(number) => PresetValue::Int(number),
            Value::Float(number) => PresetValue::Float(number),
            Value::Id(id) => PresetValue::Id(
                cx.document
                    .names_for(key)
                    .into_iter()
                    .find(|name| Id::new(&name.0) == id)
                    .unwrap_or_default(),
            ),
            Value::Vector(vector) => PresetValue::Vector(vector.x, vector.y, vector.z),
            Value::Target(Target::World(at, _)) => {
                let at = cx.preview.character.world.inverse().transform_point3(at);
                PresetValue::Target(at.x, at.y, at.z)
            }
            _ => return None,
        };
        Some((key.clone(), value))
    };
    settable(cx).filter_map(stored).collect()
}

fn apply(cx: &mut Context<'_>, values: &BTreeMap<Key, PresetValue>) {
    for (key, default) in settable(cx) {
        let value = values.get(key).map(|value| match *value {
            PresetValue::Bool(on) => Value::Bool(on),
            PresetValue::Int(number) => Value::Int(number),
            PresetValue::Float(number) => Value::Float(number),
            PresetValue::Id(ref name) => Value::Id(Id::new(&name.0)),
            PresetValue::Vector(x, y, z) => Value::Vector(Vec3::new(x, y, z)),
            PresetValue::Target(x, y, z) => {
                Value::Target(Target::at(cx.preview.character.world.transform_point3(Vec3::new(x, y, z))))
            }
        });
        cx.control(Control::Set(key.clone(), value.unwrap_or(default)));
    }
}

pub(super) fn show(ui: &mut Ui, cx: &mut Context<'_>) {
    let button = named(ui.button(format!("Presets {}", glyph::CARET_DOWN)), "Presets")
        .on_hover_text("Named sets of these values, saved with the graph.");
    menu(&button, |ui| {
        let before = cx.actions.len();
        ui.set_min_width(200.0);
        if ui.button("Default values").clicked() {
            apply(cx, &BTreeMap::new());
        }
        for (key, preset) in cx.document.all::<Preset>(&Scope::Presets) {
            ui.horizontal(|ui| {
                if tool(ui, glyph::TRASH, &format!("Delete {}", preset.name)).clicked() {
                    cx.act(Action::Delete(vec![key.clone()]));
                }
                if tool(ui, glyph::FLOPPY_DISK, &format!("Store the present values in {}", preset.name))
                    .clicked()
                {
                    let (key, values) = (key.clone(), present_values(cx));
                    cx.edit("Update preset", move |edit| {
                        edit.update(&key, |preset: &mut Preset| preset.values = values)
                    });
                }
                if named(ui.button(&preset.name), &format!("Preset {}", preset.name)).clicked() {
                    apply(cx, &preset.values);
                    cx.act(Action::Reveal(key.clone()));
                }
            });
        }
        ui.separator();
        if ui.button("Keep the present values").clicked() {
            let values = present_values(cx);
            cx.edit_then("Add preset", |edit| {
                let name = edit.unused_name(&Scope::Presets, "preset");
                Ok(Follow::Rename(edit.add(&Scope::Presets, Preset { name, values })))
            });
        }
        (cx.actions.len() > before).then_some(())
    });
}
