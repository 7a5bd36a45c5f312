//! The settings of whatever is selected.

mod many;
mod parameter;
mod planner;
mod subgraph;
mod transition;

use eframe::egui;
use eframe::egui::{RichText, Ui};
use limber_debug::has_reasons;
use limber_document::kinds::{Curve, FootPlacement, Kind, Transition};
use limber_document::reflect::Record;
use limber_document::{Icon, Key, Part, Scope, Spot};
use limber_runtime::parts::FloatDef;

use crate::context::{Action, Context};
use crate::focus::Subject;
use crate::widgets::ListRow;
use crate::widgets::form::{Form, line};
use crate::{theme, widgets};

const MAX_USES: usize = 30;

#[derive(Default)]
pub struct Inspector {
    transition: transition::TransitionView,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let chosen = cx.focus.chosen(cx.document);
        if cx.focus.subject.is_none() && chosen.is_empty() {
            return widgets::hint(
                ui,
                ui.max_rect(),
                "Select a state, a conduit, a node, a parameter or a clip to see its settings.",
            );
        }
        widgets::body(ui, &format!("{:?}", cx.focus.subject), |ui| match &cx.focus.subject {
            None => many::show(ui, cx, &chosen),
            Some(Subject::Clip(clip)) => super::clips::settings::show(ui, cx, clip),
            Some(Subject::Spot(Spot::Box(scope @ Scope::In(_, Part::Entry | Part::Global)))) => {
                machine_box(ui, cx, scope)
            }
            Some(Subject::Spot(Spot::Item(key) | Spot::Box(Scope::In(key, _)))) => self.item(ui, cx, key),
            Some(Subject::Spot(Spot::Box(_))) => {}
        });
    }

    fn item(&mut self, ui: &mut Ui, cx: &mut Context<'_>, key: &Key) {
        let document = cx.document;
        let Some(item) = document.item(key) else { return };
        let info = item.kind.info();
        heading_with(ui, info.icon, &document.title(key), info.name, info.help(), |ui| {
            let help = "Show in the Timeline what this did in the frame on show, and why.";
            if has_reasons(&item.kind) && ui.small_button("Why?").on_hover_text(help).clicked() {
                cx.act(Action::ShowTab(super::Tab::Timeline));
            }
        });
        if let Some(origin) = document.origin(key) {
            ui.add(egui::Label::new(RichText::new(format!("From {}", origin.file_name())).weak()).truncate());
            // Where the graph's header offers the file, one button is enough.
            if !cx.focus.primary.owner().is_some_and(Key::is_included) {
                widgets::edit_origin(ui, cx, key);
            }
        }
        match &item.kind {
            Kind::Conduit(_) => self.conduit(ui, cx, key),
            Kind::Dataset(_) if *key == Key::default_dataset() => {
                drop(ui.weak("Every other dataset descends from this one."))
            }
            _ => {
                if item.kind.control_parameter().is_some() && !key.is_included() {
                    parameter::choose_type(ui, cx, key, &item.kind);
                }
                self.transition.show(ui, cx, key);
                settings(ui, cx, key);
            }
        }
        match &item.kind {
            Kind::Dataset(_) => super::datasets::parent(ui, cx, key),
            Kind::State(state) if !state.off && document.is_in_layer(key) => {
                let help = "Set how much of the layer shows in this state.";
                if ui.button("Weight and mask").on_hover_text(help).clicked() {
                    cx.act(Action::Open(key.scope(Part::Layer)));
                }
            }
            Kind::Curve(curve) => plot(ui, curve),
            Kind::Ragdoll(ragdoll) => super::ragdolls::body_settings(ui, cx, key, ragdoll),
            Kind::SpringBones(node) => super::springs::inspector::show(ui, cx, key, node),
            Kind::FootPlacement(node) => offer_ground_parameters(ui, cx, key, node),
            Kind::DrivenClip(clip) => clip.slot.get().into_iter().for_each(|slot| filled_by(ui, cx, slot)),
            Kind::Clip(clip) => clip.slot.get().into_iter().for_each(|slot| filled_by(ui, cx, slot)),
            Kind::Slot(_) => filled_by(ui, cx, key),
            Kind::Subgraph(_) => subgraph::buttons(ui, cx, key),
            _ => {}
        }
        for problem in cx.checked.problems_of(key) {
            ui.label(RichText::new(problem.text(document)).color(theme::severity(problem.severity)));
        }
        if item.scope.owner().is_none() {
            uses(ui, cx, key);
        }
        ui.add_space(4.0);
        ui.label(RichText::new(info.help()).small().weak());
    }

    /// A conduit's one transition is edited in place; several are listed.
    fn conduit(&mut self, ui: &mut Ui, cx: &mut Context<'_>, key: &Key) {
        let logic = key.scope(Part::Logic);
        match cx.document.all::<Transition>(&logic).map(|(key, _)| key).collect::<Vec<_>>()[..] {
            [] => drop(ui.weak("It has no transitions.")),
            [only] => {
                self.transition.show(ui, cx, only);
                settings(ui, cx, only);
            }
            _ => ways(ui, cx, &logic),
        }
    }
}

pub(super) fn heading(ui: &mut Ui, icon: Icon, title: &str, kind: &str, help: &str) {
    heading_with(ui, icon, title, kind, help, |_| {});
}

fn heading_with(ui: &mut Ui, icon: Icon, title: &str, kind: &str, help: &str, buttons: impl FnOnce(&mut Ui)) {
    let name = RichText::new(title).color(theme::colors().strong);
    let mut fits = true;
    let row = ui.horizontal(|ui| {
        widgets::icon(ui, icon, theme::colors().text);
        widgets::at_right(ui, |ui| {
            buttons(ui);
            if kind != title {
                ui.weak(kind);
            }
            fits = widgets::text::fitted_in(ui, title, ui.available_width()) == title;
            if fits {
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.label(name.clone()));
            }
        });
    });
    // This is where a name that is cut everywhere else can be read whole.
    if fits {
        // The fields below keep their IDs, and so the keyboard, when a name outgrows the row as it is typed.
        ui.skip_ahead_auto_ids(1);
    } else {
        ui.add(egui::Label::new(name).wrap());
    }
    row.response.on_hover_text(help);
    ui.separator();
}

fn settings(ui: &mut Ui, cx: &mut Context<'_>, key: &Key) {
    let Some(item) = cx.document.item(key) else { return };
    let (mut kind, mut form) = (item.kind.clone(), Form::new(Some(key), item.scope.part()));
    // Pins that are wired inside the item are edited there, at its result node.
    ui.push_id(key, |ui| {
        if key.is_included() {
            ui.disable();
        }
        form.fields(ui, cx, kind.fields().into_iter().filter(|field| field.info.hint.inside.is_none()))
    });
    if let Some(field) = form.changed {
        let key = key.clone();
        cx.edit(&format!("Change {field}"), move |edit| edit.set(&key, kind));
    }
}

fn ways(ui: &mut Ui, cx: &mut Context<'_>, scope: &Scope) {
    for (key, item) in cx.document.children(scope) {
        let (Kind::Transition(Transition { condition, .. })
        | Kind::EntryOverride(limber_document::kinds::EntryOverride { condition, .. })) = &item.kind
        else {
            continue;
        };
        let text = format!("{}: {}", cx.document.title(key), cx.document.condition_text(condition));
        if ListRow::new("Inspect", item.kind.info().icon, &text).show(ui).clicked() {
            cx.act(Action::Reveal(key.clone()));
        }
    }
}

fn machine_box(ui: &mut Ui, cx: &mut Context<'_>, scope: &Scope) {
    let Scope::In(owner, part) = scope else { return };
    match part {
        Part::Entry => {
            heading(ui, Icon::Entry, "Entry", "Entry", "Where the machine starts.");
            settings(ui, cx, owner);
        }
        _ => heading(
            ui,
            Icon::Global,
            "Global transitions",
            "",
            "Each leads to one state from all the others.",
        ),
    }
    ways(ui, cx, scope);
}

fn offer_ground_parameters(ui: &mut Ui, cx: &mut Context<'_>, key: &Key, node: &FootPlacement) {
    let help = "Makes a parameter for each height and normal, for the game and the preview to set.";
    let unwired = node.feet.iter().any(|foot| foot.height.source.is_none() || foot.normal.source.is_none());
    if unwired && ui.button("Wire ground parameters").on_hover_text(help).clicked() {
        let key = key.clone();
        cx.edit("Wire ground parameters", move |edit| edit.wire_ground(&key));
    }
}

fn filled_by(ui: &mut Ui, cx: &mut Context<'_>, slot: &Key) {
    let help = "The clip that the dataset in the preview puts into this slot. Click it to edit its markup.";
    line(ui, "Plays", help, |ui, _| match cx.document.cell(&cx.preview.dataset, slot).clip {
        None => drop(ui.weak("nothing in this dataset")),
        Some(clip) => {
            let detail = if cx.loops(clip, &cx.document.markup_of(clip)) { "loops" } else { "once" };
            if (ListRow { detail, ..ListRow::new("Edit", Icon::Clip, clip) }).show(ui).clicked() {
                cx.act(Action::InspectClip(clip.to_owned()));
            }
        }
    });
}

fn uses(ui: &mut Ui, cx: &mut Context<'_>, key: &Key) {
    let users = cx.document.users(key);
    if !users.is_empty() {
        ui.weak("Used by");
    }
    let path = |user: &&Key| cx.document.path(cx.document.served_by(user));
    let paths: Vec<String> = users.iter().take(MAX_USES).map(path).collect();
    for (user, path) in users.iter().zip(&paths) {
        let served = cx.document.served_by(user);
        let icon = cx.document.item(served).map_or(Icon::State, |item| item.kind.info().icon);
        if ListRow::new("Use", icon, path).show_among(ui, || paths.iter().collect()).clicked() {
            cx.act(Action::Reveal((*user).clone()));
        }
    }
    if users.len() > MAX_USES {
        ui.weak(format!("And {} more.", users.len() - MAX_USES));
    }
}

fn plot(ui: &mut Ui, curve: &Curve) {
    let points = curve.sorted();
    let extent = egui::Rect::from_points(&points.iter().map(egui::Pos2::from).collect::<Vec<_>>());
    if !extent.is_finite() || extent.width() <= 0.0 {
        return;
    }
    let (area, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), 80.0), egui::Sense::hover());
    ui.painter().rect_filled(area, 3.0, theme::colors().field);
    let inner = area.shrink(8.0);
    let place = |x: f32, y: f32| {
        inner.lerp_inside([
            (x - extent.left()) / extent.width(),
            1.0 - (y - extent.top()) / extent.height().max(1e-6),
        ])
    };
    let xs = (0..=80).map(|step| extent.left() + extent.width() * step as f32 / 80.0);
    let color = theme::pin(limber_document::PinType::Float);
    ui.painter().line(
        xs.map(|x| place(x, FloatDef::curve_at(&points, curve.easing.into(), x))).collect(),
        (1.5, color),
    );
    for point in &points {
        ui.painter().circle_filled(place(point[0], point[1]), 3.0, color);
    }
}
