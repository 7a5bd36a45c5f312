//! The Timeline's controls.

use std::collections::BTreeMap;

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{self, RichText, Ui};
use egui_phosphor::regular as glyph;
use limber_document::kinds::State;
use limber_runtime::Id;

use super::debug;
use crate::command::Command;
use crate::context::{Action, Context};
use crate::preview::{Attachment, DebugControl, Pause, Source};
use crate::theme;
use crate::widgets::fields::{dropdown, options};
use crate::widgets::{at_right, command_tool, named, tool};

pub fn show(ui: &mut Ui, cx: &mut Context<'_>) {
    let debugger = &cx.preview.debugger;
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.add_enabled_ui(debugger.frame().is_some(), |ui| transport(ui, cx));
    pauses(ui, cx);
    if let Some(frame) = debugger.history.view(true).divergence() {
        divergence(ui, cx, frame);
    }
    if debugger.history.is_edited() {
        comparison(ui, cx);
    }
    at_right(ui, |ui| {
        match &debugger.source {
            Source::Preview => command_tool(ui, cx, glyph::PLUGS, Command::Attach),
            Source::Game(game) => attachment(ui, cx, game),
            Source::File(name) => {
                let button = egui::Button::new(crate::widgets::text::fitted_in(ui, name, 120.0))
                    .right_text(glyph::X)
                    .fill(theme::colors().selected_fill)
                    .truncate();
                let chip = ui.allocate_ui(egui::vec2(150.0, theme::ROW_HEIGHT), |ui| ui.add(button)).inner;
                if named(chip, "Close the recording").on_hover_text("Close the recording").clicked() {
                    debug(cx, DebugControl::Close);
                }
            }
        }
        command_tool(ui, cx, glyph::FOLDER_OPEN, Command::OpenRecording);
        command_tool(ui, cx, glyph::FLOPPY_DISK, Command::SaveRecording);
        let text = if ui.available_width() > 120.0 {
            format!("{} Save as test", glyph::FLASK)
        } else {
            glyph::FLASK.into()
        };
        let help = "Turn the recording into a graph test. Shift+drag first to choose a stretch of it.";
        if named(ui.button(text), Command::SaveTest.label()).on_hover_text(help).clicked() {
            cx.act(Action::Command(Command::SaveTest));
        }
    });
}

fn transport(ui: &mut Ui, cx: &mut Context<'_>) {
    let debugger = &cx.preview.debugger;
    command_tool(ui, cx, glyph::CARET_LEFT, Command::StepBack);
    let mut frame = debugger.frame().unwrap_or(0);
    let field = egui::DragValue::new(&mut frame).speed(0.2).update_while_editing(false);
    if named(ui.add_sized([54.0, theme::ROW_HEIGHT], field), "Frame number")
        .on_hover_text("The frame on show")
        .changed()
    {
        debug(cx, DebugControl::Seek(frame));
    }
    if tool(ui, glyph::CARET_RIGHT, "Next frame").clicked() {
        cx.act(Action::Command(Command::Step));
    }
    if !matches!(debugger.source, Source::File(_)) {
        let is_live = debugger.cursor.is_none();
        let text =
            RichText::new("Live").color(if is_live { theme::colors().live } else { theme::colors().text });
        let button = named(ui.add(egui::Button::new(text).frame(!is_live)), Command::GoLive.label());
        if button.on_hover_text("Show the latest frame, and play on.").clicked() {
            debug(cx, DebugControl::Live);
        }
    }
}

/// A menu that stays open while its boxes are ticked.
fn checklist(ui: &mut Ui, text: RichText, label: &str, add: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let list = |ui: &mut Ui| egui::ScrollArea::vertical().max_height(340.0).show(ui, add).inner;
    named(MenuButton::new(text).config(config).ui(ui, list).0, label);
}

/// The states on the open canvas, the events, and whatever else is paused on.
fn pauses(ui: &mut Ui, cx: &mut Context<'_>) {
    let (debugger, document) = (&cx.preview.debugger, cx.document);
    let text = match debugger.pauses.len() {
        0 => RichText::new(format!("{} Pause on", glyph::PAUSE_CIRCLE)),
        count => {
            RichText::new(format!("{} Pause on {count}", glyph::PAUSE_CIRCLE)).color(theme::colors().selected)
        }
    };
    checklist(ui, text, "Pause on", |ui| {
        let paused = debugger.pauses.iter().filter_map(|pause| {
            if let Pause::Entering(state) = pause { cx.checked.build.state(*state) } else { None }
        });
        let states = document.all::<State>(&cx.focus.primary).map(|state| state.0).chain(paused);
        let states: BTreeMap<(String, Id), Pause> =
            states.map(|key| ((document.title(key), key.id()), Pause::Entering(key.id()))).collect();
        let known = cx.preview.character.instance.iter().flat_map(|instance| instance.graph().event_names());
        let events = known.chain(debugger.lanes().events.iter().map(|lane| lane.name.as_str()));
        let events = events.map(|name| ((name.to_owned(), Id::NONE), Pause::Event(Id::new(name)))).collect();
        for (title, empty, list) in [
            ("Entering a state", "Open a machine to choose.", states),
            ("An event", "The graph has none.", events),
        ] {
            ui.weak(title);
            if list.is_empty() {
                ui.label(empty);
            }
            for ((name, _), pause) in list {
                let mut on = debugger.pauses.contains(&pause);
                if named(ui.checkbox(&mut on, &name), &format!("Pause on {name}")).changed() {
                    debug(cx, DebugControl::PauseOn(pause, on));
                }
            }
        }
    });
}

/// For a recording whose replay does not give what the game had.
fn divergence(ui: &mut Ui, cx: &mut Context<'_>, frame: usize) {
    ui.separator();
    let text = RichText::new(format!("Replay differs from frame {frame}")).color(theme::colors().warning);
    let help = "From this frame on, the game had other results than those on show. Use the version of Limber that \
                the game has.";
    if ui.button(text).on_hover_text(help).clicked() {
        debug(cx, DebugControl::Seek(frame));
        debug(cx, DebugControl::AsRecorded(true));
    }
}

/// For a recording that was made before an edit.
fn comparison(ui: &mut Ui, cx: &mut Context<'_>) {
    let debugger = &cx.preview.debugger;
    ui.separator();
    for (recorded, text, help) in [
        (true, "Recorded", "Show the frames as they happened."),
        (
            false,
            "Edited",
            "Show the same inputs through the graph as it is now, with the recorded pose as a ghost.",
        ),
    ] {
        if ui.selectable_label(debugger.shows_recorded() == recorded, text).on_hover_text(help).clicked() {
            debug(cx, DebugControl::AsRecorded(recorded));
        }
    }
    match debugger.history.first_difference() {
        Some(frame) => {
            let button = ui
                .button(RichText::new(format!("Differs from frame {frame}")).color(theme::colors().selected));
            if button
                .on_hover_text("The first frame with other states, events, root motion or another pose.")
                .clicked()
            {
                debug(cx, DebugControl::Seek(frame));
                debug(cx, DebugControl::AsRecorded(false));
            }
        }
        None => drop(ui.weak(if debugger.is_behind { "Replaying…" } else { "No frame differs" })),
    }
}

/// Laid out from the right.
fn attachment(ui: &mut Ui, cx: &mut Context<'_>, game: &Attachment) {
    if tool(ui, glyph::X, "Detach from the game").clicked() {
        debug(cx, DebugControl::Close);
    }
    if !game.is_open() {
        ui.weak(if game.is_calling() { "Calling…" } else { "The game has gone" });
        return drop(ui.separator());
    }
    let all = game
        .characters
        .iter()
        .map(|name| (name.clone(), Some(name) == game.watched.as_ref(), name.clone()))
        .collect();
    if let Some(character) =
        dropdown(ui, "Game character", game.watched.as_deref().unwrap_or_default(), 104.0, |ui| {
            options(ui, all)
        })
    {
        debug(cx, DebugControl::Watch(character));
    }
    let text = match game.held.len() {
        0 => RichText::new(format!("{} Game", glyph::PLUGS_CONNECTED)).color(theme::colors().good),
        count => {
            RichText::new(format!("{} {count} held", glyph::PLUGS_CONNECTED)).color(theme::colors().warning)
        }
    };
    checklist(ui, text, "Game options", |ui| {
        let mut pushes = game.pushes_edits;
        if ui.checkbox(&mut pushes, "Push each edit").changed() {
            debug(cx, DebugControl::PushEdits(pushes));
        }
        ui.separator();
        if game.held.is_empty() {
            ui.weak("Change a parameter to override the game.");
        }
        for name in
            game.held.iter().filter(|name| ui.button(format!("Give {name} back to the game")).clicked())
        {
            debug(cx, DebugControl::Release(name.clone()));
        }
    });
    command_tool(ui, cx, glyph::UPLOAD_SIMPLE, Command::Push);
    ui.separator();
}
