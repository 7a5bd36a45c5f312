//! How the preview stands in for the game: the props, the ground, the driver, and what the pointer does.

mod keys;
pub mod outfit;

use eframe::egui;
use eframe::egui::Ui;
use limber_document::Key;
use limber_document::kinds::{Driver, PreviewSettings};
use limber_document::reflect::{Access, Field, Record, Section};
use limber_runtime::flee::{Setting, Settings};

use crate::context::Context;
use crate::preview::with_found_parameters;
use crate::widgets;
use crate::widgets::fields::{dropdown, options};
use crate::widgets::form::{Form, line};
use crate::widgets::named;

pub fn show(ui: &mut Ui, cx: &mut Context<'_>) {
    let before = cx.document.preview_settings();
    let mut settings = before.clone();
    widgets::body(ui, "scene", |ui| {
        outfit::show(ui, cx, &cx.preview.dataset);
        ui.separator();
        section(ui, cx, &mut settings, "", &[Section::Stage]);
        match before.driver {
            Driver::Sliders => section(ui, cx, &mut settings, "For a behaviour matrix", &[Section::Walking]),
            Driver::Keyboard => {
                let heading =
                    "Point at the preview, and hold W, A, S or D. W leads into the picture. Shift runs.";
                section(
                    ui,
                    cx,
                    &mut settings,
                    heading,
                    &[Section::Motion, Section::Walking, Section::Keyboard],
                );
                section(ui, cx, &mut settings, "Jumping", &[Section::Jump]);
                keys::show(ui, cx, &mut settings);
            }
            Driver::Flee => {
                section(ui, cx, &mut settings, "", &[Section::Herd]);
                section(ui, cx, &mut settings, "Parameters that the steering sets", &[Section::Motion]);
                subheading(ui, "Steering");
                Setting::ALL
                    .iter()
                    .for_each(|&setting| steering(ui, setting, &mut settings.steering[setting]));
            }
        }
        section(ui, cx, &mut settings, "Parameters that the pointer sets", &[Section::Pointer]);
    });
    if settings != before {
        cx.edit("Change scene", move |edit| edit.set_preview_settings(settings));
    }
}

fn subheading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(egui::RichText::new(text).small());
}

fn section(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    settings: &mut PreviewSettings,
    heading: &str,
    sections: &[Section],
) {
    if !heading.is_empty() {
        subheading(ui, heading);
    }
    let (owner, mut completed) = (Key::root(), with_found_parameters(cx.document, settings.clone()));
    let [fields, completed] =
        [settings, &mut completed].map(|settings| settings.fields_in(sections.iter().copied()));
    for (field, completed) in fields.into_iter().zip(completed) {
        match (field.access, completed.access) {
            (Access::Ref(target, chosen @ None), Access::Ref(_, Some(found))) => {
                let (label, shown) = (field.info.label(), format!("{} (found)", cx.document.title(found)));
                let all = cx.document.candidates(&owner, target).into_iter();
                let list = |ui: &mut Ui| {
                    options(ui, all.map(|it| (cx.document.title(it), false, it.clone())).collect())
                };
                *chosen = line(ui, &label, field.info.help(), |ui, width| {
                    dropdown(ui, &label, &shown, width, list)
                });
            }
            (access, _) => Form::new(Some(&owner), None).fields(ui, cx, [Field { info: field.info, access }]),
        }
    }
}

/// The slider covers the useful range, and any other value that is allowed can be typed.
fn steering(ui: &mut Ui, setting: Setting, value: &mut f32) {
    let (usual, mut label) = (Settings::default()[setting], setting.name().replace('_', " "));
    label[..1].make_ascii_uppercase();
    line(ui, &label, setting.help(), |ui, width| {
        const FIELD: f32 = 66.0;
        ui.spacing_mut().slider_width = width - FIELD - ui.spacing().item_spacing.x;
        let slider = egui::Slider::new(value, 0.05 * usual..=(3.0 * usual).min(setting.max()));
        let slider = slider.clamping(egui::SliderClamping::Edits).show_value(false).max_decimals(3);
        crate::widgets::named(ui.add(slider), &format!("Slider for {label}"));
        let field = egui::DragValue::new(value).range(0.001..=setting.max()).clamp_existing_to_range(false);
        let field =
            field.speed(0.01 * usual).max_decimals(3).suffix(setting.unit()).update_while_editing(false);
        named(ui.add_sized([FIELD, ui.spacing().interact_size.y], field), &label);
    });
}
