//! The settings that several selected things share.

use eframe::egui::{self, Ui};
use limber_document::kinds::{Kind, Transition};
use limber_document::reflect::{Access, Record};
use limber_document::{Key, Part};

use super::heading;
use crate::context::Context;
use crate::widgets::form::Form;

/// Shows a form for each kind among the items. A conduit stands for its transitions.
pub(super) fn show(ui: &mut Ui, cx: &mut Context<'_>, selected: &[Key]) {
    let document = cx.document;
    let mut groups: Vec<Vec<(&Key, &Kind)>> = Vec::new();
    for key in selected {
        let inside = document.all::<Transition>(&key.scope(Part::Logic)).map(|(key, _)| key);
        for key in inside.chain([key]) {
            let Some(kind) =
                document.item(key).map(|item| &item.kind).filter(|kind| !matches!(kind, Kind::Conduit(_)))
            else {
                continue;
            };
            match groups.iter_mut().find(|group| group[0].1.tag() == kind.tag()) {
                Some(group) => group.push((key, kind)),
                None => groups.push(vec![(key, kind)]),
            }
        }
    }
    for group in groups {
        ui.push_id(group[0].1.tag(), |ui| form(ui, cx, &group));
        ui.add_space(8.0);
    }
}

fn form(ui: &mut Ui, cx: &mut Context<'_>, group: &[(&Key, &Kind)]) {
    let (first, info) = (group[0], group[0].1.info());
    heading(
        ui,
        info.icon,
        &format!("{} × {}", group.len(), info.name),
        "",
        "A change applies to all of them.",
    );
    let wired = |name: &str| {
        let pins =
            group.iter().filter_map(|(key, _)| cx.document.item(key)).flat_map(|item| &item.survey.pins);
        pins.filter(|pin| pin.field.name == name).any(|pin| pin.source.is_some())
    };
    let differs = |name: &str| {
        group.iter().any(|(_, other)| {
            let mut alike = first.1.clone();
            alike.copy_field(other, name);
            alike != *first.1
        })
    };
    let mut kind = first.1.clone();
    // Only in a layer does a state's weight mean anything.
    let all_in_layers = group.iter().all(|(key, _)| cx.document.is_in_layer(key));
    // Names, wires and destinations are each item's own.
    let mut fields = kind.fields();
    fields.retain_mut(|field| match &mut field.access {
        _ if field.info.hint.inside == Some(Part::Layer) && !all_in_layers => false,
        Access::Pin(pin) => pin.constant().is_some() && !wired(field.info.name),
        Access::Optional(_) => !wired(field.info.name),
        Access::List(_) => field.info.hint.shared,
        Access::Text(_) => false,
        Access::Ref(target, _) => *target != limber_document::reflect::Target::State,
        _ => true,
    });
    let mut form = Form::new(Some(first.0), cx.document.item(first.0).and_then(|item| item.scope.part()));
    form.mixed = fields.iter().map(|field| field.info.name).filter(|name| differs(name)).collect();
    // Entering the very number on show changes nothing in the first item, but must reach the others.
    let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
    let typed_in =
        ui.memory(|memory| memory.focused()).filter(|_| entered).and_then(|id| ui.read_response(id));
    let chosen = entered || egui::Popup::is_any_open(ui.ctx());
    for field in fields {
        let (info, top) = (field.info, ui.cursor().top());
        form.fields(ui, cx, [field]);
        let row = egui::Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=ui.cursor().top());
        if form.mixed.contains(&info.name)
            && typed_in.as_ref().is_some_and(|it| row.contains(it.rect.center()))
        {
            form.edited = Some(info);
        }
    }
    // A number field reports a change for each key typed, before its number is entered.
    if let Some(field) = form.edited.filter(|_| chosen || kind != *first.1) {
        let edited = group.iter().map(|&(key, other)| {
            let mut other = other.clone();
            other.copy_field(&kind, field.name);
            (key.clone(), other)
        });
        let edited: Vec<(Key, Kind)> = edited.collect();
        cx.edit(&format!("Change {}", field.label().to_lowercase()), |edit| {
            edited.into_iter().try_for_each(|(key, kind)| edit.set(&key, kind))
        });
    }
}
