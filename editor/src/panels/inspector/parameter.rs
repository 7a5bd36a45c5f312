//! Changing a control parameter's type.

use eframe::egui::{Button, Ui};
use limber_document::{Key, Kind};

use crate::context::Context;
use crate::widgets::fields::dropdown;
use crate::widgets::form::line;

pub fn choose_type(ui: &mut Ui, cx: &mut Context<'_>, key: &Key, present: &Kind) {
    let types = |ui: &mut Ui| {
        Kind::all().into_iter().filter(|kind| kind.control_parameter().is_some()).find(|kind| {
            let refusal = cx.document.can_retype(key, kind).err();
            let entry = ui.add_enabled(
                refusal.is_none(),
                Button::selectable(kind.tag() == present.tag(), kind.info().name),
            );
            entry
                .on_hover_text(kind.info().help())
                .on_disabled_hover_text(refusal.map_or_else(String::new, |it| it.0))
                .clicked()
        })
    };
    let help = "It can change to any type that its uses take. The game then has to set it as that.";
    let chosen = line(ui, "Type", help, |ui, width| {
        dropdown(ui, "Type of the parameter", present.info().name, width, types)
    });
    if let Some(kind) = chosen.filter(|kind| kind.tag() != present.tag()) {
        let key = key.clone();
        cx.edit("Change type", move |edit| edit.retype(&key, &kind));
    }
}
