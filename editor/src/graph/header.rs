//! The bar above a canvas: the breadcrumb, or what the secondary view shows and can add.

use eframe::egui::{self, RichText, Ui};
use egui_phosphor::regular as glyph;
use limber_document::edit::Socket;
use limber_document::kinds::{Conduit, Kind, State};
use limber_document::{Content, Key, Override, Part, Scope, Spot};

use super::creation::join;
use crate::command::Command;
use crate::context::{Action, Context, Follow};
use crate::focus::Pane;
use crate::theme;
use crate::widgets::conditions::condition_menu;
use crate::widgets::fields::{menu, options};
use crate::widgets::{self, at_right, command_tool, named, tool};

/// With `shows_nodes`, the header offers the choice between the table and the nodes.
pub fn show(ui: &mut Ui, cx: &mut Context<'_>, pane: Pane, scope: &Scope, shows_nodes: Option<&mut bool>) {
    let is_table = shows_nodes.as_deref() == Some(&false);
    widgets::toolbar(ui, |ui| {
        at_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let place = if pane == Pane::Primary { "graph" } else { "logic" };
            for (glyph, label, command) in [
                (glyph::CORNERS_OUT, "Frame the", Command::Frame),
                (glyph::MAGIC_WAND, "Tidy the", Command::Tidy),
            ] {
                let is_usable = command == Command::Frame || !scope.owner().is_some_and(Key::is_included);
                if is_usable && !is_table && tool(ui, glyph, &format!("{label} {place}")).clicked() {
                    cx.act(Action::Select(pane, cx.focus.selected(pane).clone()));
                    cx.act(Action::Command(command));
                }
            }
            match (pane, scope.owner().filter(|owner| owner.is_included())) {
                (Pane::Primary, included) => {
                    included.inspect(|owner| widgets::edit_origin(ui, cx, owner));
                    around_machine(ui, cx, scope);
                }
                (Pane::Secondary, None) => logic_buttons(ui, cx, scope),
                (Pane::Secondary, Some(_)) => {}
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                if let Some(shows_nodes) = shows_nodes {
                    for (text, as_nodes) in [("Table", false), ("Nodes", true)] {
                        named(
                            ui.selectable_value(shows_nodes, as_nodes, text),
                            &format!("Logic as {}", text.to_lowercase()),
                        );
                    }
                    ui.add_space(8.0);
                }
                match pane {
                    Pane::Primary => breadcrumb(ui, cx, scope),
                    Pane::Secondary => drop(ui.add(egui::Label::new(logic_title(cx, scope)).truncate())),
                }
            });
        });
    });
}

fn breadcrumb(ui: &mut Ui, cx: &mut Context<'_>, scope: &Scope) {
    ui.add_enabled_ui(cx.focus.can_go(false), |ui| command_tool(ui, cx, glyph::ARROW_LEFT, Command::Back));
    ui.add_enabled_ui(cx.focus.can_go(true), |ui| command_tool(ui, cx, glyph::ARROW_RIGHT, Command::Forward));
    if let Some(host) = cx.host {
        let name = host.project.name();
        let button = ui.button(format!("{} Playing in {name}", glyph::ARROW_U_UP_LEFT));
        let help = "The preview shows the graph that uses this one, with your edits. Click to go there.";
        if named(button, &format!("Back to {name}")).on_hover_text(help).clicked() {
            cx.act(Action::ShowHost);
        }
        if tool(ui, glyph::X, "Play this graph by itself").clicked() {
            cx.act(Action::LeaveHost);
        }
    }
    let crumbs = cx.document.crumbs(scope);
    egui::ScrollArea::horizontal()
        .stick_to_right(true)
        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden)
        .show(ui, |ui| {
            for (index, crumb) in crumbs.iter().enumerate() {
                if index > 0 {
                    ui.weak(glyph::CARET_RIGHT);
                }
                let name = if index == 0 { cx.project.name() } else { cx.document.title(&crumb.key) };
                let color = if crumb.scope == *scope { theme::colors().strong } else { theme::colors().weak };
                if named(
                    ui.add(egui::Button::selectable(false, RichText::new(&name).color(color))),
                    &format!("Go to {name}"),
                )
                .clicked()
                {
                    cx.act(Action::Open(crumb.scope.clone()));
                }
            }
            if crumbs.last().is_some_and(|last| last.scope != *scope) {
                ui.weak(glyph::CARET_RIGHT);
                ui.strong("pose graph");
            }
        });
}

/// A machine that is all its state holds is opened directly, so this is the way to what lies around it.
fn around_machine(ui: &mut Ui, cx: &mut Context<'_>, scope: &Scope) {
    let Scope::In(machine, Part::States) = scope else { return };
    let Some(outer) = cx.document.item(machine).map(|item| &item.scope) else { return };
    let help = "Open the pose graph that this machine lies in, to add layers or other nodes after it.";
    if outer.owner().is_some_and(|owner| cx.document.content(owner) == Content::Machine(machine))
        && ui
            .add(egui::Button::selectable(false, RichText::new("Pose graph").color(theme::colors().weak)))
            .on_hover_text(help)
            .clicked()
    {
        cx.act(Action::Open(outer.clone()));
    }
}

fn logic_title(cx: &Context<'_>, scope: &Scope) -> String {
    let Scope::In(owner, part) = scope else { return String::new() };
    let title = cx.document.title(owner);
    match (part, cx.document.item(owner).map(|item| &item.kind)) {
        (Part::Global, _) => "Global transitions, in the order of checking".into(),
        (Part::Entry, _) => "Entry overrides, in the order of checking".into(),
        (Part::Layer, _) => format!("{title}: its weight and mask, when inside a layer"),
        (_, Some(Kind::Selector(_))) => "Selector: the conditions of its options".into(),
        (_, Some(Kind::Conduit(_))) => match cx.document.conduit_role(owner) {
            Override::None => title,
            Override::Blocks => format!("{title}: blocks the global transition"),
            Override::Overrides => format!("{title}: overrides the global transition"),
        },
        _ => format!("{title}: its value"),
    }
}

fn logic_buttons(ui: &mut Ui, cx: &mut Context<'_>, scope: &Scope) {
    let (Scope::In(owner, part), document) = (scope, cx.document) else { return };
    ui.spacing_mut().item_spacing.x = 4.0;
    let add = |ui: &mut Ui, what: &str| {
        named(ui.button(format!("{} {what}", glyph::PLUS)), &format!("Add {}", what.to_lowercase()))
    };

    let ways: Vec<&Key> =
        document.children(scope).filter(|(_, item)| item.kind.is_ordered()).map(|(key, _)| key).collect();
    let selected =
        ways.iter().find(|key| cx.focus.selected(Pane::Secondary).contains(&Spot::Item((**key).clone())));
    if let Some(way) = selected.or(ways.last()) {
        let button =
            add(ui, "Condition").on_hover_text(format!("Add a condition to: {}", document.title(way)));
        condition_menu(&button, cx, &Socket { key: (*way).clone(), pin: 0 });
    }
    if let Some((from, to)) = document
        .get::<Conduit>(owner)
        .and_then(|conduit| conduit.from.get().cloned().zip(conduit.to.get().cloned()))
    {
        let help =
            "Delete the conduit's transitions, so that the global transition cannot start from this state.";
        if add(ui, "Transition").clicked() {
            cx.edit("Add transition", move |edit| edit.add_conduit(&from, &to).map(drop));
        } else if document.conduit_role(owner) == Override::Overrides
            && ui.button("Block").on_hover_text(help).clicked()
        {
            cx.edit("Block global transition", move |edit| edit.block(&from, &to).map(drop));
        }
    } else if matches!(part, Part::Global | Part::Entry) {
        let what = if *part == Part::Global { "Global transition" } else { "Entry override" };
        let state = menu(&add(ui, what), |ui| {
            let mut states: Vec<_> = document
                .all::<State>(&owner.scope(Part::States))
                .map(|(key, state)| (format!("to {}", state.name), false, key.clone()))
                .collect();
            states.sort();
            if states.is_empty() {
                ui.weak("Add a state first.");
            }
            options(ui, states)
        });
        if let Some(state) = state {
            let from = Spot::Box(scope.clone());
            cx.edit_then(&format!("Add {}", what.to_lowercase()), move |edit| {
                join(edit, &from, &state).map(Follow::Reveal)
            });
        }
    }
}
