//! The bar along the top: menus, transport, dataset, status and Export.

use std::path::PathBuf;

use eframe::egui;
use eframe::egui::{RichText, Ui};
use egui_phosphor::regular as glyph;
use limber_document::{Scope, Severity};
use limber_project::samples;

use super::files::Intent;
use super::layouts::Layouts;
use crate::command::Command;
use crate::command::Command::*;
use crate::context::{Action, Context};
use crate::preview::Control;
use crate::tab::Tab;
use crate::theme;
use crate::widgets::fields::{dropdown, options};
use crate::widgets::{at_right, command_entry, command_tool, named, tool};
use crate::words::counted;

const RATES: [f32; 6] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0];

fn groups(ui: &mut Ui, cx: &mut Context<'_>, groups: &[&[Command]]) {
    ui.set_min_width(230.0);
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|&command| command_entry(ui, cx, command));
    }
}

/// Returns the graph that the user asked to open, if any. `building` is the stage of a slow build.
pub fn show<'a>(
    ui: &mut Ui,
    cx: &mut Context<'a>,
    host: Option<&mut Context<'a>>,
    layouts: &mut Layouts,
    recent: &[PathBuf],
    building: Option<(String, Option<f32>)>,
) -> Option<Intent> {
    let mut intent = None;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            groups(ui, cx, &[&[New, Open, Import]]);
            intent = open_menus(ui, recent);
            groups(
                ui,
                cx,
                &[
                    &[],
                    &[Save, SaveAs, CloseGraph, LocateModel],
                    &[AddClips, AddClipFolder, ImportSettings],
                    &[CompareWithCommit, CompareWithFile],
                    &[Export, ExportAll, Bake],
                    &[WriteRust, WriteC, WriteGdScript, WriteTypeScript, WriteCSharp],
                    &[Quit],
                ],
            );
        });
        ui.menu_button("Edit", |ui| {
            groups(
                ui,
                cx,
                &[
                    &[Undo, Redo],
                    &[Cut, Copy, Paste, Duplicate, Delete, SelectAll],
                    &[Find, Rename, RenameId],
                ],
            );
        });
        ui.menu_button("Build", |ui| {
            groups(
                ui,
                cx,
                &[
                    &[AddNode, AddLayer, BuildStrafe, BuildAim, BuildMatching],
                    &[CutClip, MirrorClip],
                    &[MakeEntry, AddGlobal, AddOverride, AddLoop],
                    &[Fold, MakeGlobal, Extract],
                    &[Tidy],
                ],
            );
            ui.menu_button("Align", |ui| groups(ui, cx, &[&Command::aligning()]));
        });
        ui.menu_button("View", |ui| {
            groups(
                ui,
                cx,
                &[
                    &[Back, Forward, Up, Frame],
                    &[Play, Step, Restart, Solo, StartHere],
                    &[Theme, Larger, Smaller, NormalSize],
                    &[NextGraph, PreviousGraph, FillWindow],
                ],
            );
            ui.menu_button("Layouts", |ui| layouts.menu(ui, cx));
            ui.menu_button("Panels", |ui| {
                let docked = Tab::all().filter(|&tab| tab != Tab::Logic);
                cx.actions.extend(docked.filter(|tab| ui.button(tab.title()).clicked()).map(Action::ShowTab))
            });
        });
        ui.menu_button("Debug", |ui| {
            groups(
                ui,
                cx,
                &[
                    &[Explore],
                    &[StepBack, GoLive],
                    &[OpenRecording, SaveRecording, SaveTest],
                    &[Attach, Push],
                ],
            );
        });
        ui.menu_button("Help", |ui| groups(ui, cx, &[&[Commands, Shortcuts]]));

        ui.reset_style();
        ui.add_space(24.0);
        let playing = host.unwrap_or(&mut *cx);
        transport(ui, playing);
        ui.add_space(18.0);
        dataset(ui, playing);
        at_right(ui, |ui| {
            let export = egui::Button::new(
                RichText::new(format!("{} Export", glyph::EXPORT)).color(theme::colors().strong),
            )
            .fill(theme::colors().selected_fill);
            if named(ui.add(export), "Export dataset")
                .on_hover_text("Compile the dataset in the preview into the file that a game loads.")
                .clicked()
            {
                cx.act(Action::Command(Export));
            }
            match building {
                None => status(ui, cx),
                Some((stage, fraction)) => {
                    if tool(ui, glyph::X, "Cancel compiling").clicked() {
                        cx.act(Action::CancelBuild);
                    }
                    ui.add(egui::ProgressBar::new(fraction.unwrap_or(1.0)).desired_width(200.0).text(stage));
                }
            }
        });
    });
    intent
}

pub(super) fn open_menus(ui: &mut Ui, recent: &[PathBuf]) -> Option<Intent> {
    let mut intent = None;
    ui.menu_button("Samples", |ui| {
        for sample in samples::ALL
            .iter()
            .filter(|sample| ui.button(sample.name).on_hover_text(sample.summary).clicked())
        {
            intent = Some(Intent::Sample(sample));
        }
    });
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Recent", |ui| {
            for path in recent {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if ui.button(name).on_hover_text(path.to_string_lossy()).clicked() {
                    intent = Some(Intent::Open(path.clone()));
                }
            }
        })
    });
    intent
}

fn transport(ui: &mut Ui, cx: &mut Context<'_>) {
    let preview = cx.preview;
    let playing = preview.clip.as_ref().map_or(preview.transport.playing, |previewed| previewed.playing);
    ui.spacing_mut().item_spacing.x = 2.0;
    command_tool(ui, cx, glyph::ARROW_COUNTER_CLOCKWISE, Restart);
    command_tool(ui, cx, if playing { glyph::PAUSE } else { glyph::PLAY }, Play);
    command_tool(ui, cx, glyph::SKIP_FORWARD, Step);
    ui.spacing_mut().item_spacing.x = 6.0;
    let all = RATES.map(|rate| (format!("{rate:?}×"), rate == preview.transport.rate, rate));
    if let Some(rate) = dropdown(ui, "Preview speed", &format!("{:?}×", preview.transport.rate), 68.0, |ui| {
        options(ui, all.into())
    }) {
        cx.control(Control::Rate(rate));
    }
}

fn dataset(ui: &mut Ui, cx: &mut Context<'_>) {
    let (document, present) = (cx.document, &cx.preview.dataset);
    ui.weak("Dataset");
    let all = || {
        document
            .children(&Scope::Datasets)
            .map(|(key, _)| (document.title(key), key == present, key.clone()))
            .collect()
    };
    if let Some(dataset) =
        dropdown(ui, "Preview dataset", &document.title(present), 130.0, |ui| options(ui, all()))
    {
        cx.control(Control::Dataset(dataset));
    }
    if document.children(&Scope::Datasets).nth(1).is_some() {
        let beside = cx.preview.side_by_side.as_ref().map(|second| &second.dataset);
        let others = document
            .children(&Scope::Datasets)
            .map(|(key, _)| (document.title(key), Some(key) == beside, Some(key.clone())));
        let all = [("nothing".to_owned(), beside.is_none(), None)].into_iter().chain(others).collect();
        ui.weak("beside").on_hover_text("Show a second dataset side by side with the first.");
        let shown = beside.map_or("nothing".to_owned(), |beside| document.title(beside));
        if let Some(dataset) = dropdown(ui, "Second dataset", &shown, 100.0, |ui| options(ui, all)) {
            cx.control(Control::Compare(dataset));
        }
    }
}

fn status(ui: &mut Ui, cx: &mut Context<'_>) {
    let count = |severity| cx.problems().filter(|problem| problem.severity == severity).count();
    let (text, color) = match (count(Severity::Error), count(Severity::Warning)) {
        (0, 0) => (format!("{} compiled", glyph::CHECK), theme::colors().good),
        (0, count) => {
            (format!("{} compiled, {}", glyph::WARNING, counted(count, "warning")), theme::colors().warning)
        }
        (count, _) => (format!("{} {}", glyph::X_CIRCLE, counted(count, "error")), theme::colors().error),
    };
    if ui
        .add(egui::Button::selectable(false, RichText::new(text).color(color)))
        .on_hover_text("Show the problems.")
        .clicked()
    {
        cx.act(Action::ShowTab(Tab::Problems));
    }
}
