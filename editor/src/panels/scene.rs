//! How the preview stands in for the game: the ground, the driver, and what the pointer does to the character.

use eframe::egui;
use eframe::egui::Ui;
use limber_document::Key;
use limber_document::kinds::{Driver, PreviewSettings};
use limber_document::reflect::{Record, Section};
use limber_runtime::flee::{Setting, Settings};

use crate::context::Context;
use crate::widgets;
use crate::widgets::form::{Form, line};
use crate::widgets::named;

pub fn show(ui: &mut Ui, cx: &mut Context<'_>) {
    let before = cx.document.preview_settings();
    let (mut settings, owner) = (before.clone(), Key::root());
    widgets::body(ui, "scene", |ui| {
        let mut section =
            |ui: &mut Ui, settings: &mut PreviewSettings, heading: &str, sections: &[Section]| {
                if !heading.is_empty() {
                    ui.add_space(4.0);
                    ui.label(egui::RichText::new(heading).small());
                }
                let fields = settings.fields_in(sections.iter().copied());
                Form::new(Some(&owner), None).fields(ui, cx, fields);
            };
        section(ui, &mut settings, "", &[Section::Stage]);
        match before.driver {
            Driver::Sliders => section(ui, &mut settings, "For a behaviour matrix", &[Section::Walking]),
            Driver::Keyboard => {
                let heading = "Point at the preview, and hold W, A, S or D. Shift runs.";
                section(ui, &mut settings, heading, &[Section::Motion, Section::Walking, Section::Keyboard]);
            }
            Driver::Flee => {
                section(ui, &mut settings, "", &[Section::Herd]);
                section(ui, &mut settings, "Parameters that the steering sets", &[Section::Motion]);
                ui.add_space(4.0);
                ui.label(egui::RichText::new("Steering").small());
                Setting::ALL
                    .iter()
                    .for_each(|&setting| steering(ui, setting, &mut settings.steering[setting]));
            }
        }
        section(ui, &mut settings, "Parameters that the pointer sets", &[Section::Pointer]);
    });
    if settings != before {
        cx.edit("Change scene", move |edit| edit.set_preview_settings(settings));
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
        named(ui.add(slider), &format!("Slider for {label}"));
        let field = egui::DragValue::new(value).range(0.001..=setting.max()).clamp_existing_to_range(false);
        let field =
            field.speed(0.01 * usual).max_decimals(3).suffix(setting.unit()).update_while_editing(false);
        named(ui.add_sized([FIELD, ui.spacing().interact_size.y], field), &label);
    });
}
