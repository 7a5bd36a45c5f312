//! The menu that adds a common condition in one step.

use eframe::egui::{self, DragValue, Response, Ui};
use limber_document::edit::{Condition, Socket};
use limber_document::kinds::{Comparison, IdParameter, Kind};
use limber_document::reflect::{Role, Target};
use limber_document::{Document, Key, Name, PinType, Scope};

use super::fields::{menu, options};
use super::named;
use crate::context::Context;

/// The state that a transition or an entry override leads to.
fn destination<'a>(document: &'a Document, key: &Key) -> Option<&'a Key> {
    let item = document.item(key)?;
    let own =
        item.survey.links.iter().find(|link| link.role == Role::Ref(Target::State)).map(|link| &link.key);
    own.or_else(|| document.get::<limber_document::kinds::Conduit>(item.scope.owner()?)?.to.get())
}

/// A value that the menu remembers while it is open.
fn remembered<T: Clone + Send + Sync + 'static>(
    ui: &mut Ui,
    id: impl egui::AsId,
    initial: T,
    edit: impl FnOnce(&mut Ui, &mut T),
) -> T {
    let id = ui.id().with(id);
    let mut value = ui.data(|data| data.get_temp(id)).unwrap_or(initial);
    edit(ui, &mut value);
    ui.data_mut(|data| data.insert_temp(id, value.clone()));
    value
}

/// What to test at the left, and the ways to test it, on as many lines as they need.
fn row<T>(ui: &mut Ui, title: &str, add: impl FnOnce(&mut Ui) -> T) -> T {
    let line = ui.horizontal_top(|ui| {
        let size = egui::vec2(78.0, crate::theme::ROW_HEIGHT);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(title).truncate());
        });
        ui.vertical(|ui| ui.horizontal_wrapped(add).inner).inner
    });
    line.inner
}

fn choice(ui: &mut Ui, text: &str, condition: String) -> bool {
    named(ui.button(text), &format!("Add {condition}")).on_hover_text(condition).clicked()
}

fn for_parameter(ui: &mut Ui, document: &Document, key: &Key, suggested: &str) -> Option<Condition> {
    let name = document.title(key);
    match document.output(key)? {
        PinType::Float | PinType::Int => {
            let number = remembered(
                ui,
                key,
                if document.output(key) == Some(PinType::Int) { 0.0 } else { 0.1f32 },
                |ui, number| {
                    named(
                        ui.add(DragValue::new(number).speed(0.01).max_decimals(3)),
                        &format!("Number for {name}"),
                    );
                },
            );
            let comparisons = [
                Comparison::Above,
                Comparison::AtLeast,
                Comparison::Below,
                Comparison::AtMost,
                Comparison::Equal,
            ];
            let is = comparisons
                .into_iter()
                .find(|is| choice(ui, is.label(), format!("{name} {} {number}", is.label())))?;
            Some(Condition::Compare(key.clone(), is, number))
        }
        PinType::Bool => {
            let is_trigger = matches!(document.item(key)?.kind, Kind::Trigger(_));
            let words = if is_trigger { ["fires", "does not"] } else { ["is true", "is false"] };
            let wanted = [true, false]
                .into_iter()
                .zip(words)
                .find(|(_, words)| choice(ui, words, format!("{name} {words}")))?;
            Some(Condition::Flag(key.clone(), wanted.0))
        }
        PinType::Id => {
            let mut entered = false;
            let typed = remembered(ui, (key, suggested), suggested.to_owned(), |ui, text| {
                let field = named(
                    ui.add(egui::TextEdit::singleline(text).desired_width(96.0)),
                    &format!("ID for {name}"),
                );
                entered = super::entered(&field);
            });
            let typed =
                (choice(ui, "is this", format!("{name} is {typed}")) || entered).then_some(Name(typed));
            let known = || {
                document
                    .names_for(key)
                    .into_iter()
                    .take(12)
                    .find(|id| choice(ui, &id.0, format!("{name} is known {id}")))
            };
            let is = typed.or_else(known).map(|id| Condition::Is(key.clone(), id));
            let resting = document
                .get::<IdParameter>(key)
                .map(|parameter| &parameter.default)
                .filter(|id| !id.0.is_empty());
            let is_not =
                resting.filter(|id| choice(ui, &format!("is not {id}"), format!("{name} is not {id}")));
            is.or(is_not.map(|id| Condition::IsNot(key.clone(), id.clone())))
        }
        _ => None,
    }
}

fn for_state(ui: &mut Ui, document: &Document) -> Option<Condition> {
    let mut chosen = row(ui, "The state", |ui| {
        choice(ui, "has finished", "finished".into()).then_some(Condition::Finished)
    });
    type Timed = (&'static str, &'static str, &'static str, fn(f32) -> Condition);
    let timed: [Timed; 2] = [
        ("Time left", "or less", "time remaining <=", Condition::Remaining),
        ("Time in it", "or more", "time in state >=", Condition::Elapsed),
    ];
    for (title, button, phrase, condition) in timed {
        row(ui, title, |ui| {
            let seconds = remembered(ui, title, 0.2f32, |ui, seconds| {
                named(
                    ui.add(DragValue::new(seconds).speed(0.01).range(0.0..=600.0).suffix(" s")),
                    &format!("Seconds for {}", title.to_lowercase()),
                );
            });
            if choice(ui, button, format!("{phrase} {seconds}")) {
                chosen = Some(condition(seconds));
            }
        });
    }
    let tags = document
        .items()
        .filter(|(_, item)| matches!(item.kind, Kind::State(_)))
        .flat_map(|(_, item)| &item.survey.names);
    let events: std::collections::BTreeSet<&Name> = document
        .markup()
        .values()
        .flat_map(|markup| markup.heard_events())
        .map(|event| &event.id)
        .chain(tags)
        .collect();
    if !events.is_empty() {
        row(ui, "An event", |ui| {
            for (text, wanted) in [("is present", true), ("is absent", false)] {
                let all = || events.iter().map(|&name| (name.0.clone(), false, name.clone())).collect();
                let picked = ui.menu_button(text, |ui| options(ui, all())).inner.flatten();
                chosen = picked.map(|name| Condition::Event(name, wanted)).or(chosen.take());
            }
        });
    }
    chosen
}

/// Opens the menu under `button`, and wires the chosen condition to `socket`.
pub fn condition_menu(button: &Response, cx: &mut Context<'_>, socket: &Socket) {
    let document = cx.document;
    let chosen = menu(button, |ui| {
        // Menus draw their buttons flat, but these must look like things to press.
        ui.reset_style();
        let suggested =
            destination(document, &socket.key).map(|state| document.title(state)).unwrap_or_default();
        let usable = |key: &&Key| {
            matches!(document.output(key), Some(PinType::Float | PinType::Int | PinType::Bool | PinType::Id))
        };
        let parameters: Vec<&Key> =
            document.children(&Scope::Parameters).map(|(key, _)| key).filter(usable).collect();
        if parameters.is_empty() {
            ui.weak("Add a parameter in the Parameters panel to test it here.");
        }
        let rows = |ui: &mut Ui| {
            let mut chosen = None;
            for key in parameters {
                chosen = row(ui, &document.title(key), |ui| for_parameter(ui, document, key, &suggested))
                    .or(chosen);
            }
            if document.is_parameter(&socket.key) { chosen } else { for_state(ui, document).or(chosen) }
        };
        ui.set_width(380.0);
        egui::ScrollArea::vertical().max_height(340.0).show(ui, rows).inner
    });
    if let Some(condition) = chosen {
        let socket = socket.clone();
        cx.edit("Add condition", move |edit| edit.add_condition(&socket, condition).map(drop));
    }
}
