//! The model's import settings, and the other files that it takes clips from.

use eframe::egui::{self, DragValue, Ui};
use egui_phosphor::regular as glyph;
use limber_document::sources::ImportSettings;
use limber_document::{AddedFile, Assets, Severity};
use limber_import::{Axes, Axis};
use std::sync::Arc;

use super::accuracy;
use crate::context::{Action, Context};
use crate::widgets::fields::{dropdown, options};
use crate::widgets::{self, named, tool};
use crate::words::{counted, matching};
use crate::{command::Command, theme};

const AXIS_WIDTH: f32 = 56.0;

/// Returns whether a clip was asked for.
pub fn show(ui: &mut Ui, cx: &mut Context<'_>, assets: &Arc<Assets>) -> bool {
    let stored = &cx.document.sources().import;
    let (mut import, mut has_left) = (stored.clone(), false);
    widgets::toolbar(ui, |ui| settings(ui, &mut import));
    widgets::body(ui, "sources", |ui| {
        for (index, (warning, cure)) in assets.misfits().enumerate() {
            ui.horizontal(|ui| {
                ui.label(widgets::severity_glyph(Severity::Warning));
                if named(ui.button("Fix"), &format!("Fix warning {}", index + 1)).clicked() {
                    import = cure;
                }
                ui.add(egui::Label::new(warning).wrap());
            });
        }
        let files: Vec<_> = assets.files().iter().collect();
        if files.is_empty() {
            ui.horizontal(|ui| {
                ui.weak("Clips can come from other glTF, VRM, FBX and BVH files, with any skeleton.");
                for command in [Command::AddClips, Command::AddClipFolder] {
                    ui.button(command.label()).clicked().then(|| cx.act(Action::Command(command)));
                }
            });
        }
        widgets::even_rows(ui, &files, |ui, (path, file)| has_left |= file_row(ui, cx, assets, path, file));
    });
    if import != *stored {
        cx.edit("Change import settings", move |edit| {
            edit.set_import(import);
            Ok(())
        });
    }
    has_left
}

fn settings(ui: &mut Ui, import: &mut ImportSettings) {
    ui.weak("Scale")
        .on_hover_text("What every length in the model's file is multiplied by: 0.01 for centimetres.");
    let speed = f64::from(import.scale) * 0.005;
    let drag = DragValue::new(&mut import.scale).range(ImportSettings::SCALES).speed(speed).max_decimals(5);
    let drag = drag.custom_formatter(|scale, _| ((scale * 1e5).round() / 1e5).to_string());
    named(ui.add_sized([64.0, theme::ROW_HEIGHT], drag.update_while_editing(false)), "Import scale");
    let labelled = |ui: &mut Ui, label: &str, help: &str, list: &mut dyn FnMut(&mut Ui, f32)| {
        ui.weak(label).on_hover_text(help);
        list(ui, AXIS_WIDTH);
    };
    if let Some(axes) = axes(ui, "Import", import.axes(), labelled) {
        *import = import.with_axes(axes);
    }
    ui.weak("Error bound").on_hover_text(format!("{} A clip can have its own.", accuracy::HELP));
    let usual = ImportSettings::default().clip_error_bound();
    accuracy::bound(ui, "Model's error bound", &mut import.error_bound, usual);
}

/// Two lists, each of which `labelled` shows with its label and help, at a width of its choice. Returns the
/// axes if one was changed. Screen readers say `owner` before each list's name.
pub(super) fn axes(
    ui: &mut Ui,
    owner: &str,
    axes: Axes,
    labelled: impl Fn(&mut Ui, &str, &str, &mut dyn FnMut(&mut Ui, f32)),
) -> Option<Axes> {
    let mut choose = |label: &str, help: &str, chosen: Axis, across: Option<Axis>| {
        let (name, mut answer) = (format!("{owner} {} axis", label.to_lowercase()), None);
        labelled(ui, label, help, &mut |ui, width| {
            let fitting = Axis::ALL.into_iter().filter(|axis| across.is_none_or(|it| axis.is_across(it)));
            let all = fitting.map(|axis| (axis.to_string(), axis == chosen, axis)).collect();
            answer = dropdown(ui, &name, &chosen.to_string(), width, |ui| options(ui, all));
        });
        answer
    };
    let up = choose("Up", "The direction that is up in the file.", axes.up(), None);
    let forward = choose(
        "Forward",
        "The direction that the character faces in the file.",
        axes.forward(),
        Some(axes.up()),
    );
    up.or(forward).map(|_| Axes::new(up.unwrap_or(axes.up()), forward.unwrap_or(axes.forward())))
}

fn file_row(ui: &mut Ui, cx: &mut Context<'_>, assets: &Arc<Assets>, path: &str, file: &AddedFile) -> bool {
    let row = ui.horizontal(|ui| {
        let remove = tool(ui, glyph::TRASH, &format!("Remove {path}"));
        if remove.clicked() {
            let (assets, path) = (assets.clone(), path.to_owned());
            cx.edit("Remove clips", move |edit| {
                edit.remove_clip_file(&assets, &path);
                Ok(())
            });
        }
        let button = egui::Button::selectable(false, widgets::text::fitted_in(ui, path, 226.0)).truncate();
        let name = named(widgets::cell(ui, 240.0, |ui| ui.add(button)), path).on_hover_text(path);
        let (detail, color) = match &file.transfer {
            Ok(transfer) => (
                format!("{}. {}", counted(file.clips.len(), "clip"), matching(transfer)),
                theme::colors().weak,
            ),
            Err(why) => (why.clone(), theme::colors().warning),
        };
        widgets::text::label(ui, &detail, color);
        name.clicked()
    });
    let asked = file.clips.first().filter(|_| row.inner);
    asked.inspect(|&clip| cx.act(Action::InspectClip(clip.clone()))).is_some()
}
