//! The menu of a node, a state or a conduit.

use eframe::egui::{self, Popup, PopupKind, Pos2, Ui};
use limber_document::edit::{Refusal, Transaction};
use limber_document::kinds::{Conduit, IdParameter, Kind, State};
use limber_document::{Content, Key, Override, Part, PinType, Scope, Spot};

use crate::command::Command;
use crate::context::{Action, Context, Follow};
use crate::widgets::command_entry;

/// Returns whether the menu is still open.
pub fn show(ui: &Ui, cx: &mut Context<'_>, spot: &Spot, at: Pos2) -> bool {
    let Spot::Item(key) = spot else { return false };
    let mut open = true;
    Popup::new(ui.id().with("menu"), ui.ctx().clone(), at, ui.layer_id())
        .kind(PopupKind::Menu)
        .layout(egui::Layout::top_down_justified(egui::Align::Min))
        .style(egui::containers::menu::menu_style)
        .open_bool(&mut open)
        .show(|ui| {
            // Otherwise the menu is no wider than the last one, whose entries may have been shorter.
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            entries(ui, cx, key)
        });
    open
}

/// A menu entry that makes an edit, and shows what the edit returns.
fn entry(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    label: &str,
    edit: impl FnOnce(&mut Transaction<'_>) -> Result<Key, Refusal> + 'static,
) {
    if ui.button(label).clicked() {
        cx.edit_then(label, |transaction| edit(transaction).map(Follow::Reveal));
    }
}

fn entries(ui: &mut Ui, cx: &mut Context<'_>, key: &Key) {
    let document = cx.document;
    let Some(item) = document.item(key) else { return };
    if let Some(inside) = document.entrance(key)
        && ui.button("Open").clicked()
    {
        cx.act(Action::Open(inside));
    }
    if cx.focus.selected(cx.focus.active).len() > 1 {
        ui.menu_button("Align", |ui| {
            Command::aligning().into_iter().for_each(|command| command_entry(ui, cx, command))
        });
    } else if matches!(item.kind, Kind::State(_)) || item.kind.info().category.gives_poses() {
        command_entry(ui, cx, Command::Solo);
    }
    if document.extractable(&cx.focus.chosen(document)).is_ok() {
        command_entry(ui, cx, Command::Extract);
    }
    match &item.kind {
        Kind::State(_) => {
            [Command::StartHere, Command::Fold]
                .into_iter()
                .for_each(|command| command_entry(ui, cx, command));
            ui.separator();
            state_entries(ui, cx, key);
        }
        Kind::Conduit(Conduit { from, to }) => {
            if let Some((from, to)) = from.get().cloned().zip(to.get().cloned()) {
                command_entry(ui, cx, Command::MakeGlobal);
                let (a, b) = (from.clone(), to.clone());
                entry(ui, cx, "Add transition", move |edit| edit.add_conduit(&a, &b));
                if document.conduit_role(key) == Override::Overrides {
                    entry(ui, cx, "Block the global transition", move |edit| edit.block(&from, &to));
                }
            }
        }
        _ => {}
    }
    for (label, other) in [("Check earlier", true), ("Check later", false)]
        .map(|(label, earlier)| (label, document.neighbour(key, earlier)))
    {
        if let Some(other) = other.cloned() {
            let key = key.clone();
            entry(ui, cx, label, move |edit| edit.swap_order(&key, &other).map(|()| key));
        }
    }
    if ui.min_rect().height() > 10.0 {
        ui.separator();
    }
    if item.kind.name().is_some() {
        command_entry(ui, cx, Command::Rename);
    }
    if !matches!(item.kind, Kind::Conduit(_)) {
        [Command::Cut, Command::Copy, Command::Duplicate]
            .into_iter()
            .for_each(|command| command_entry(ui, cx, command));
    }
    command_entry(ui, cx, Command::Delete);
}

fn state_entries(ui: &mut Ui, cx: &mut Context<'_>, key: &Key) {
    let document = cx.document;
    if matches!(document.content(key), Content::Machine(_))
        && ui.button("Open the pose graph around its machine").clicked()
    {
        cx.act(Action::Open(key.scope(Part::Pose)));
    }
    for command in [Command::MakeEntry, Command::AddGlobal, Command::AddOverride, Command::AddLoop] {
        command_entry(ui, cx, command);
    }
    reach_by_name(ui, cx);

    let siblings = document.item(key).into_iter().flat_map(|item| document.all::<State>(&item.scope));
    let mut targets: Vec<&Key> = siblings
        .map(|(other, _)| other)
        .filter(|other| *other != key && document.globals_to(other).next().is_some())
        .collect();
    targets.sort_by_key(|target| document.title(target));
    for (label, blocks) in [("Block global transition", true), ("Override global transition", false)]
        .into_iter()
        .filter(|_| !targets.is_empty())
    {
        ui.menu_button(label, |ui| {
            for &target in &targets {
                if ui.button(format!("to {}", document.title(target))).clicked() {
                    let (from, to) = (key.clone(), target.clone());
                    cx.edit_then(label, move |edit| {
                        if blocks { edit.block(&from, &to) } else { edit.add_conduit(&from, &to) }
                            .map(Follow::Reveal)
                    });
                }
            }
        });
    }
}

/// Gives every selected state a global transition, for when an ID parameter is the state's name.
fn reach_by_name(ui: &mut Ui, cx: &mut Context<'_>) {
    const LABEL: &str = "Reach when an ID is its name";
    let document = cx.document;
    let chosen = ui.menu_button(LABEL, |ui| {
        let ids = document.children(&Scope::Parameters).map(|(key, _)| key);
        let mut parameters = ids.filter(|key| document.output(key) == Some(PinType::Id));
        let known = parameters.find(|key| ui.button(document.title(key)).clicked()).cloned();
        known.map(Some).or_else(|| ui.button("A new parameter").clicked().then_some(None))
    });
    if let Some(known) = chosen.inner.flatten() {
        let mut states = cx.focus.chosen(document);
        states.retain(|key| document.get::<State>(key).is_some());
        states.sort_by_key(|state| document.title(state));
        cx.edit_then(LABEL, move |edit| {
            let parameter = known.clone().unwrap_or_else(|| {
                let name = edit.unused_name(&Scope::Parameters, "action");
                edit.add(&Scope::Parameters, IdParameter { name, ..IdParameter::default() })
            });
            states.iter().try_for_each(|state| edit.reach_by_name(state, &parameter).map(drop))?;
            Ok(if known.is_some() { Follow::Nothing } else { Follow::Rename(parameter) })
        });
    }
}
