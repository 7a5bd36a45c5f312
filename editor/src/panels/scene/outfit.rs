//! A dataset's preview mesh, and its sockets with their props.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{self, RichText, Ui};
use egui_phosphor::regular as glyph;
use limber_document::edit::Transaction;
use limber_document::kinds::{Dataset, JointSocket};
use limber_document::reflect::Record;
use limber_document::{Icon, Key};
use limber_files::paths::file_name;
use limber_import::{LimbPart, Side};

use crate::context::{Action, Context, Follow};
use crate::preview::Control;
use crate::theme;
use crate::widgets::fields::{dropdown, name_field, options};
use crate::widgets::form::{Form, line};
use crate::widgets::{self, ListRow, named, text, tool};

pub fn show(ui: &mut Ui, cx: &mut Context<'_>, dataset: &Key) {
    mesh(ui, cx, dataset);
    let help = format!(
        "Named places on joints, which the export of {} carries. A dataset inherits its parent's.",
        cx.document.title(dataset)
    );
    line(ui, "Sockets", &help, |ui, _| {
        let help = "Choose a model file, and put it on the picked bone or else in the right hand.";
        if named(ui.button(format!("{} Prop…", glyph::PLUS)), "Attach a prop").on_hover_text(help).clicked()
        {
            attach_prop(cx, dataset);
        }
        let help = "Add a socket without a prop, as for an effect or a camera.";
        if named(ui.button(format!("{} Empty", glyph::PLUS)), "Add a socket").on_hover_text(help).clicked() {
            let (socket, owner) = (new_socket(cx), dataset.clone());
            select(cx, dataset, Some(cx.document.joint_sockets(dataset).len()));
            cx.edit("Add socket", move |edit| edit.add_socket(&owner, socket).map(drop));
        }
    });
    let selected = cx.preview.view.selected_socket.filter(|_| *dataset == cx.preview.dataset);
    let prefix = cx.model().map_or("", |model| text::shared_prefix(model.skeleton.names()));
    for (place, (owner, socket)) in cx.document.joint_sockets(dataset).into_iter().enumerate() {
        let is_selected = selected == Some(place);
        let color = if owner == dataset { theme::colors().text } else { theme::colors().weak };
        let detail = text::fitted_in(ui, text::without(&socket.joint, prefix), ui.available_width() / 2.0);
        let row = ListRow {
            selected: is_selected,
            detail: &detail,
            color,
            ..ListRow::new("Socket", Icon::Offset, &socket.name)
        };
        if row.show(ui).on_hover_text("Click to place it with the gizmo in the preview.").clicked() {
            select(cx, dataset, (!is_selected).then_some(place));
        }
        if is_selected {
            ui.push_id(place, |ui| settings(ui, cx, dataset, place, (owner, socket)));
        }
        let prop = cx.preview.outfit(dataset).and_then(|outfit| outfit.prop(&socket.name));
        fault(ui, prop.and_then(|prop| prop.fault.as_ref()));
    }
}

fn select(cx: &mut Context<'_>, dataset: &Key, place: Option<usize>) {
    if *dataset != cx.preview.dataset {
        cx.control(Control::Dataset(dataset.clone()));
    }
    cx.control(Control::SelectSocket(place));
    cx.control(Control::PickJoint(None));
}

fn fault(ui: &mut Ui, why: Option<&String>) {
    if let Some(why) = why {
        ui.add(egui::Label::new(RichText::new(why).color(theme::colors().warning)).wrap());
    }
}

/// A socket on the picked joint, or else in the right hand, or else on the root.
fn new_socket(cx: &Context<'_>) -> JointSocket {
    let joint = cx.model().and_then(|model| {
        let picked = cx.preview.view.picked_joint.as_ref().and_then(|joint| model.skeleton.find(joint));
        let hand = model.body().joint(Side::Right.part(LimbPart::Hand));
        model.skeleton.names().get(picked.or(hand).unwrap_or(0)).cloned()
    });
    JointSocket { name: "socket".into(), joint: joint.unwrap_or_default(), ..JointSocket::default() }
}

/// What a prop is called: by its part, or else by its file.
fn prop_name(file: &str, part: &str) -> String {
    match part {
        "" => Path::new(file).file_stem().unwrap_or_default().to_string_lossy().trim().to_owned(),
        part => part.to_owned(),
    }
}

/// Asks for a model file, and gives it a new socket that is named after it.
pub fn attach_prop(cx: &mut Context<'_>, dataset: &Key) {
    let (mut socket, owner) = (new_socket(cx), dataset.clone());
    cx.model().into_iter().for_each(|model| socket.move_to_grip(model));
    select(cx, dataset, Some(cx.document.joint_sockets(dataset).len()));
    if cx.focus.inspected() != Some(dataset) {
        cx.act(Action::ShowTab(crate::tab::Tab::Scene));
    }
    let attach = move |edit: &mut Transaction<'_>, prop: String, part: String| {
        let socket = JointSocket { name: prop_name(&prop, &part), prop, part, ..socket.clone() };
        edit.add_socket(&owner, socket).map(|_| Follow::Nothing)
    };
    cx.act(Action::ChooseProp("Attach prop", Arc::new(attach)));
}

/// A list with a file's name. Returns `true` if another file is asked for, and `false` for none.
fn file_field(ui: &mut Ui, label: &str, help: &str, shown: &str, none: &str) -> Option<bool> {
    let choices = vec![("Choose a model file…".to_owned(), false, true), (none.to_owned(), false, false)];
    line(ui, label, help, |ui, width| {
        dropdown(ui, &format!("{label} file"), shown, width, |ui| options(ui, choices))
    })
}

fn mesh(ui: &mut Ui, cx: &mut Context<'_>, dataset: &Key) {
    let parent = cx.document.parent_dataset(dataset);
    let none =
        if parent.and_then(|it| cx.document.mesh(it)).is_some() { "Inherit" } else { "The model's own" };
    let shown = match cx.document.mesh(dataset) {
        Some((owner, path)) if owner == dataset => file_name(path).to_owned(),
        Some((owner, path)) => format!("{} (from {})", file_name(path), cx.document.title(owner)),
        None => none.to_owned(),
    };
    let help =
        format!("The mesh that the preview shows for {}. It is not exported.", cx.document.title(dataset));
    let owner = dataset.clone();
    let set = move |edit: &mut Transaction<'_>, path| {
        edit.update(&owner, |dataset: &mut Dataset| dataset.mesh = path)
    };
    match file_field(ui, "Mesh", &help, &shown, none) {
        Some(true) => {
            let set = move |edit: &mut Transaction<'_>, path| set(edit, path).map(|()| Follow::Nothing);
            cx.act(Action::ChooseModelFile("Choose preview mesh", Arc::new(set)));
        }
        Some(false) => cx.edit("Remove preview mesh", move |edit| set(edit, String::new())),
        None => {}
    }
    fault(ui, cx.preview.outfit(dataset).and_then(|outfit| outfit.mesh_fault.as_ref()));
}

/// `owner` is the dataset that sets the socket, which `dataset` may inherit from.
fn settings(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    dataset: &Key,
    place: usize,
    (owner, socket): (&Key, &JointSocket),
) {
    let inherited = cx.document.parent_dataset(dataset).map(|parent| cx.document.joint_sockets(parent));
    let is_inherited = inherited.iter().flatten().any(|(_, other)| other.name == socket.name);
    let (mut edited, mut is_deleted) = (socket.clone(), false);
    line(ui, "Name", "The name by which the game finds it.", |ui, width| {
        if owner != dataset {
            let from = format!("{}, from {}", socket.name, cx.document.title(owner));
            text::label(ui, &from, theme::colors().weak)
                .on_hover_text("A change here overrides it in this dataset.");
            return;
        }
        edited.name =
            name_field(ui, "Socket name", &socket.name, width - 32.0, false).unwrap_or(socket.name.clone());
        let (icon, label) = match is_inherited {
            true => (glyph::ARROW_COUNTER_CLOCKWISE, "Inherit this socket"),
            false => (glyph::TRASH, "Delete this socket"),
        };
        is_deleted = widgets::at_right(ui, |ui| tool(ui, icon, label).clicked());
    });
    Form::new(None, None).fields(
        ui,
        cx,
        edited.fields().into_iter().filter(|field| field.info.name != "name"),
    );

    let shown = if socket.prop.is_empty() { "None" } else { file_name(&socket.prop) };
    match file_field(ui, "Prop", "The model that the preview shows there. It is not exported.", shown, "None")
    {
        Some(true) => {
            let (socket, dataset) = (socket.clone(), dataset.clone());
            let set = move |edit: &mut Transaction<'_>, prop, part| {
                let socket = JointSocket { prop, part, ..socket.clone() };
                edit.set_socket(&dataset, place, Some(socket)).map(|()| Follow::Nothing)
            };
            cx.act(Action::ChooseProp("Choose prop", Arc::new(set)));
        }
        Some(false) => (edited.prop, edited.part) = Default::default(),
        None => {}
    }
    let prop = cx.preview.outfit(dataset).and_then(|outfit| outfit.prop(&socket.name));
    if let Some(prop) = prop.filter(|prop| prop.parts.len() > 1 || !socket.part.is_empty()) {
        let name = |part: &str| if part.is_empty() { "All".to_owned() } else { part.to_owned() };
        let parts =
            [""].into_iter().chain(prop.parts.iter().map(String::as_str).filter(|part| !part.is_empty()));
        let list =
            |ui: &mut Ui| options(ui, parts.map(|it| (name(it), it == socket.part, it.to_owned())).collect());
        let help = "The one mesh of the file to show, such as a weapon of another character.";
        let chosen = line(ui, "Part", help, |ui, width| {
            dropdown(ui, "Part of the prop", &name(&socket.part), width, list)
        });
        if let Some(part) = chosen {
            // A name that the user has not typed follows what is shown.
            let shown_as = |part: &str| prop_name(&socket.prop, part);
            let is_free = cx.document.joint_sockets(dataset).iter().all(|it| it.1.name != shown_as(&part));
            if socket.name == shown_as(&socket.part) && is_free && !is_inherited {
                edited.name = shown_as(&part);
            }
            edited.part = part;
        }
    }

    let dataset = dataset.clone();
    if is_deleted {
        cx.control(Control::SelectSocket(is_inherited.then_some(place)));
        cx.edit("Delete socket", move |edit| edit.set_socket(&dataset, place, None));
    } else if edited != *socket {
        cx.edit("Change socket", move |edit| edit.set_socket(&dataset, place, Some(edited)));
    }
}
