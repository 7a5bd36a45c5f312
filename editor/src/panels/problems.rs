//! Every problem in every dataset. A click goes to its place.

use std::collections::HashMap;

use eframe::egui;
use eframe::egui::Ui;
use limber_document::Problem;
use limber_teams::{OpenConflict, open_conflicts};

use crate::command::Command;
use crate::context::{Action, Context};
use crate::preview::Control;
use crate::{theme, widgets};

const MAX_LISTED: usize = 300;

/// Shows a problem's place, in a dataset that has the problem.
fn go_to(cx: &mut Context<'_>, problem: &Problem) {
    if let Some(dataset) =
        problem.datasets.first().filter(|_| !problem.datasets.contains(&cx.preview.dataset))
    {
        cx.control(Control::Dataset(dataset.clone()));
    }
    cx.act(Action::going_to(&problem.topic, &problem.key));
}

/// The buttons that settle a merge conflict.
fn choices(ui: &mut Ui, cx: &mut Context<'_>, conflict: &OpenConflict) {
    ui.horizontal_wrapped(|ui| {
        ui.add_space(24.0);
        for (side, label) in conflict.choices(cx.document) {
            if ui.button(label).clicked() {
                let (conflict, assets) = (conflict.id.clone(), cx.project.assets().ok().cloned());
                cx.edit("Settle a conflict", move |edit| conflict.resolve(edit, side, assets.as_deref()));
            }
        }
    });
    ui.add_space(4.0);
}

/// `host` is the outer graph that plays this one.
pub fn show(ui: &mut Ui, cx: &mut Context<'_>, host: Option<&mut Context<'_>>) {
    let (problems, outer) = (&cx.checked.build.problems, cx.host_problems());
    let notes = cx.model().map_or(&[][..], |model| &model.warnings);
    if problems.is_empty() && outer.is_empty() && notes.is_empty() {
        return widgets::hint(ui, ui.max_rect(), "No problems in any dataset.");
    }
    widgets::body(ui, "problems", |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        if cx.model().is_none()
            && ui.button("Locate…").on_hover_text("Choose the graph's model file.").clicked()
        {
            cx.act(Action::Command(Command::LocateModel));
        }
        list(ui, cx, &Vec::from_iter(problems));
        if let Some(host) = host.filter(|_| !outer.is_empty()) {
            ui.weak(format!("In {}, which plays this graph", host.project.name()));
            list(ui, host, &outer);
        }
        notes.iter().for_each(|note| drop(ui.weak(format!("In the model: {note}"))));
    });
}

fn list(ui: &mut Ui, cx: &mut Context<'_>, problems: &[&Problem]) {
    let conflicts: HashMap<Problem, OpenConflict> =
        open_conflicts(cx.document).map(|conflict| (conflict.problem.clone(), conflict)).collect();
    for &problem in problems.iter().take(MAX_LISTED) {
        let mut text = egui::text::LayoutJob::default();
        let (path, message) = (cx.document.path(&problem.key), problem.text(cx.document));
        for (words, color) in [(&path, theme::colors().strong), (&message, theme::colors().weak)] {
            let gap = if text.is_empty() { 0.0 } else { 10.0 };
            text.append(
                words,
                gap,
                egui::TextFormat::simple(egui::FontId::proportional(theme::BODY_SIZE), color),
            );
        }
        let is_selected = cx.focus.inspected() == Some(&problem.key);
        let response = widgets::message_row(ui, is_selected, widgets::severity_glyph(problem.severity), text);
        if widgets::named(response, &format!("{path}: {message}")).clicked() {
            go_to(cx, problem);
        }
        if let Some(conflict) = conflicts.get(problem) {
            choices(ui, cx, conflict);
        }
    }
    if problems.len() > MAX_LISTED {
        ui.weak(format!("And {} more.", problems.len() - MAX_LISTED));
    }
}
