//! What differs from another version of the graph. A click goes to its place.

use eframe::egui::{self, Ui};

use crate::command::Command;
use crate::context::{Action, Context};
use crate::words::counted;
use crate::{theme, widgets};

const MAX_LISTED: usize = 300;

pub fn show(ui: &mut Ui, cx: &mut Context<'_>) {
    widgets::body(ui, "changes", |ui| {
        let Some(comparison) = cx.comparison else {
            ui.weak("See what has changed, here and on the canvases.");
            for command in [Command::CompareWithCommit, Command::CompareWithFile] {
                cx.actions.extend(ui.button(command.label()).clicked().then_some(Action::Command(command)));
            }
            return;
        };
        ui.horizontal(|ui| {
            widgets::command_tool(ui, cx, egui_phosphor::regular::X, Command::StopComparing);
            let count = counted(comparison.changes.len(), "change");
            ui.add(egui::Label::new(format!("{count} since {}", comparison.title)).wrap());
        });
        ui.spacing_mut().item_spacing.y = 1.0;
        for change in comparison.changes.iter().take(MAX_LISTED) {
            let mut text = egui::text::LayoutJob::default();
            let place = format!("{}\n", change.place);
            for (words, color) in [(&place, theme::colors().strong), (&change.what, theme::colors().weak)] {
                text.append(
                    words,
                    0.0,
                    egui::TextFormat::simple(egui::FontId::proportional(theme::BODY_SIZE), color),
                );
            }
            let button = egui::Button::selectable(
                cx.focus.inspected() == Some(&change.key),
                (text, egui::Atom::grow()),
            );
            let response = ui.add(button.wrap().min_size(egui::vec2(ui.available_width(), 0.0)));
            if widgets::named(response, &change.to_string()).clicked() {
                cx.act(Action::going_to(&change.topic, &change.key));
            }
        }
        if comparison.changes.len() > MAX_LISTED {
            ui.weak(format!("And {} more.", comparison.changes.len() - MAX_LISTED));
        }
    });
}
