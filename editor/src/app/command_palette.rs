//! Every command, to find by typing.

use eframe::egui::{self, Ui};

use crate::command::Command;
use crate::widgets::{self, Picking};

pub fn show(ui: &mut Ui, picking: &mut Picking) -> Option<Command> {
    let keys = picking.field(ui, "Type a command");
    let listed = |command: &Command| {
        *command != Command::Commands && widgets::matches(&picking.search, command.label())
    };
    let commands: Vec<Command> = Command::ALL.iter().copied().filter(listed).collect();
    let mut chosen = picking.steer(keys, commands.len()).map(|index| commands[index]);
    egui::ScrollArea::vertical().max_height(320.0).min_scrolled_height(320.0).auto_shrink(false).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            if commands.is_empty() {
                ui.weak("No command has that name.");
            }
            for (index, &command) in commands.iter().enumerate() {
                let shortcut = command.keys(ui);
                let button = egui::Button::selectable(index == picking.cursor, command.label())
                    .shortcut_text(shortcut);
                let response = widgets::named(
                    ui.add(button.min_size(egui::vec2(ui.available_width(), 0.0))),
                    command.label(),
                );
                if index == picking.cursor && keys.moved {
                    response.scroll_to_me(None);
                }
                chosen = response.clicked().then_some(command).or(chosen);
            }
        },
    );
    chosen
}
