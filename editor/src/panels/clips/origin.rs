//! Where a clip comes from, in the inspector: the clip that it is made from, or its file and joint map.

use std::sync::Arc;

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_document::sources::{ClipFile, MadeClip, SourceEntry};
use limber_document::{AddedFile, Assets};
use limber_import::Transfer;

use crate::command::Command;
use crate::context::{Action, Context};
use crate::preview::Control;
use crate::theme;
use crate::widgets::fields::{dropdown, options};
use crate::widgets::form::line;
use crate::widgets::{self, named, tool};
use crate::words::matching;

const NO_JOINT: &str = "None";

/// What can be done with any clip, and how a made one is made.
pub fn actions(ui: &mut Ui, cx: &mut Context<'_>, assets: &Arc<Assets>, clip: &str) {
    if let Some(made) = cx.document.sources().made.get(clip) {
        made_clip(ui, cx, assets, clip, made);
    }
    if assets.model().find_clip(clip).is_none() {
        return;
    }
    line(ui, "New clip", "", |ui, _| {
        let cut = "Make a clip of this one, from the end of its last cut to the playhead.";
        let mirror = "Make a copy with left and right exchanged, in its events and markers too.";
        for (command, text, help) in [(Command::CutClip, "Cut", cut), (Command::MirrorClip, "Mirror", mirror)]
        {
            let button = named(ui.button(text), &format!("{text} this clip")).on_hover_text(help);
            button.clicked().then(|| cx.act(Action::Command(command)));
        }
    });
}

/// A text field that answers once it is left, if its text has changed.
fn name_field(ui: &mut Ui, label: &str, text: &str, width: f32, takes_focus: bool) -> Option<String> {
    let id = ui.id().with(label);
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| text.to_owned());
    let field = named(ui.add(egui::TextEdit::singleline(&mut typed).desired_width(width - 8.0)), label);
    if takes_focus {
        widgets::focus_and_select(&field, &typed);
    }
    match field.has_focus() {
        true => drop(ui.data_mut(|data| data.insert_temp(id, typed.clone()))),
        false => ui.data_mut(|data| data.remove::<String>(id)),
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (field.lost_focus() && !is_cancelled && typed != text).then_some(typed)
}

/// Goes on showing a clip that an edit is about to rename, unless that will be refused.
fn follow(cx: &mut Context<'_>, assets: &Assets, name: String) {
    if !name.trim().is_empty() && assets.model().find_clip(&name).is_none() {
        cx.act(Action::ChooseClips(vec![name.clone()]));
        cx.act(Action::InspectClip(name));
    }
}

fn made_clip(ui: &mut Ui, cx: &mut Context<'_>, assets: &Arc<Assets>, clip: &str, made: &MadeClip) {
    let renaming = cx.focus.renaming;
    if let Some(name) = line(ui, "Name", "", |ui, width| name_field(ui, "Clip name", clip, width, renaming)) {
        let (known, from, to) = (assets.clone(), clip.to_owned(), name.clone());
        cx.edit("Rename clip", move |edit| edit.rename_made_clip(&known, &from, &to));
        follow(cx, assets, name);
    }
    line(ui, if made.mirrored { "Mirror of" } else { "Cut from" }, "", |ui, _| {
        widgets::at_right(ui, |ui| {
            if tool(ui, glyph::TRASH, "Delete this clip").clicked() {
                let clip = clip.to_owned();
                cx.edit("Delete clip", move |edit| {
                    edit.remove_made_clip(&clip);
                    Ok(())
                });
            }
            let link = widgets::cell(ui, ui.available_width(), |ui| ui.link(&made.of));
            let link = named(link, &format!("Go to {}", made.of));
            link.clicked().then(|| cx.act(Action::InspectClip(made.of.clone())));
        });
    });
    if made.mirrored {
        let alone: Vec<&str> = assets.joints_without_a_twin().map(String::as_str).collect();
        if !alone.is_empty() {
            let help = "These joints have no namesake on the other side, so they keep their own motion.";
            line(ui, "No second", help, |ui, _| ui.add(egui::Label::new(alone.join(", ")).truncate()));
        }
        let help = "Until you edit them, its settings, events and markers are the original's, mirrored.";
        let mut follows = !cx.document.markup().contains_key(clip);
        let check = |ui: &mut Ui, _| {
            named(ui.checkbox(&mut follows, "Follows the original"), "Markup follows").changed()
        };
        if line(ui, "Markup", help, check) {
            let markup = if follows { Default::default() } else { cx.document.markup_of(clip) };
            super::set_markup(cx, "Change markup", clip, markup);
        }
    }
}

/// The settings of the file that a clip comes from, if that is not the model's.
pub fn file(ui: &mut Ui, cx: &mut Context<'_>, assets: &Arc<Assets>, clip: &str) {
    let has_clip = |(_, file): &(&String, &AddedFile)| file.clips.iter().any(|name| name == clip);
    let Some((path, AddedFile { transfer: Ok(transfer), .. })) = assets.files().iter().find(has_clip) else {
        return;
    };
    let Some(stored) = cx.document.sources().files.get(path) else { return };
    let mut settings = stored.clone();
    ui.separator();
    line(ui, "File", "These settings apply to all the clips of the file.", |ui, _| {
        ui.add(egui::Label::new(path).truncate());
    });
    let help = "Put before the names of the file's clips.";
    let prefix =
        line(ui, "Prefix", help, |ui, width| name_field(ui, "Clip prefix", &stored.prefix, width, false));
    settings.prefix = prefix.clone().unwrap_or(settings.prefix);
    method(ui, transfer, &mut settings);
    let labelled = |ui: &mut Ui, label: &str, help: &str, list: &mut dyn FnMut(&mut Ui, f32)| {
        line(ui, label, help, list)
    };
    if let Some(axes) = super::sources::axes(ui, "File", transfer.axes(), labelled) {
        (settings.up, settings.forward) = (Some(axes.up()), Some(axes.forward()));
    }
    if stored.axes().is_some() && line(ui, "", "", |ui, _| ui.button("Guess the axes").clicked()) {
        (settings.up, settings.forward) = (None, None);
    }
    if transfer.retargets() {
        let help = "Bend the legs so that planted feet stay planted and above the floor, and the arms so that hands which \
                    meet in the file meet here.";
        let mut uses_ik = !settings.without_ik;
        line(ui, "Keep contacts", help, |ui, _| {
            named(ui.add(egui::Checkbox::without_text(&mut uses_ik)), "Keep contacts")
        });
        settings.without_ik = !uses_ik;
        let header = egui::CollapsingHeader::new("Matching pose").id_salt(("matching pose", path));
        header.show_unindented(ui, |ui| {
            super::matching_pose::show(ui, cx, assets.model(), transfer, &mut settings.pose)
        });
    }
    let header = egui::CollapsingHeader::new("Joint map").id_salt(("joint map", path));
    ui.add(egui::Label::new(egui::RichText::new(matching(transfer)).weak()).wrap());
    header.show_unindented(ui, |ui| joint_map(ui, cx, assets, path, transfer, &mut settings));

    if settings != *stored {
        let (known, path) = (assets.clone(), path.clone());
        cx.edit("Change file settings", move |edit| edit.set_clip_file(&known, &path, settings));
    }
    if let Some(prefix) = prefix {
        follow(cx, assets, format!("{prefix}{}", clip.strip_prefix(&stored.prefix).unwrap_or(clip)));
    }
}

fn method(ui: &mut Ui, transfer: &Transfer, settings: &mut ClipFile) {
    let name = |retarget: Option<bool>| match retarget {
        None => "Automatic",
        Some(true) => "Retarget",
        Some(false) => "Same skeleton",
    };
    let help = "A copy of the model's skeleton hands its keys over as they are. Any other is retargeted: the \
                rest poses are aligned, and travel is scaled by leg length.";
    let shown = match settings.retarget {
        None => format!("Automatic: {}", name(Some(transfer.retargets())).to_lowercase()),
        chosen => name(chosen).to_owned(),
    };
    let all = [None, Some(false), Some(true)].map(|it| (name(it).to_owned(), it == settings.retarget, it));
    let list = |ui: &mut Ui, width| dropdown(ui, "Method", &shown, width, |ui| options(ui, all.into()));
    settings.retarget = line(ui, "Method", help, list).unwrap_or(settings.retarget);
}

/// A row for each of the model's joints, with the file's joint that it follows.
fn joint_map(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    assets: &Arc<Assets>,
    path: &str,
    transfer: &Transfer,
    settings: &mut ClipFile,
) {
    let (ours, theirs) = (assets.model().skeleton.names(), transfer.source().skeleton.names());
    let unused = transfer.unused();
    if !unused.is_empty() {
        let names: Vec<&str> = unused.iter().map(|&joint| theirs[joint].as_str()).collect();
        let text = egui::RichText::new(format!("Unused in the file: {}", names.join(", "))).weak();
        ui.add(egui::Label::new(text).truncate());
    }
    share(ui, cx, assets, path, transfer, settings);
    let name = |joint: Option<usize>| joint.map_or(NO_JOINT, |joint| &theirs[joint]);
    let rows: Vec<(usize, &String)> = ours.iter().enumerate().collect();
    widgets::even_rows(ui, &rows, |ui, &(joint, ours)| {
        let followed = transfer.map()[joint];
        let row = ui.scope(|ui| {
            line(ui, ours, ours, |ui, width| {
                let is_edited = settings.joints.contains_key(ours);
                let width = width - if is_edited { theme::ROW_HEIGHT + 12.0 } else { 0.0 };
                let chosen = dropdown(ui, &format!("Joint for {ours}"), name(followed), width, |ui| {
                    let all = [None].into_iter().chain((0..theirs.len()).map(Some));
                    options(ui, all.map(|it| (name(it).to_owned(), it == followed, it)).collect())
                });
                let reset =
                    is_edited && tool(ui, glyph::ARROW_COUNTER_CLOCKWISE, &format!("Guess {ours}")).clicked();
                chosen.or(reset.then_some(transfer.guess()[joint]))
            })
        });
        if row.response.contains_pointer() {
            cx.control(Control::HighlightJoint(joint));
        }
        match row.inner {
            Some(chosen) if chosen == transfer.guess()[joint] => settings.joints.remove(ours),
            Some(chosen) => {
                settings.joints.insert(ours.clone(), chosen.map(|it| theirs[it].clone()).unwrap_or_default())
            }
            None => None,
        };
    });
}

/// Offers to give these settings to the other files with this skeleton, if theirs differ.
fn share(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    assets: &Assets,
    path: &str,
    transfer: &Transfer,
    settings: &ClipFile,
) {
    let names = transfer.source().skeleton.names();
    let entries: Vec<SourceEntry> = (cx.document.sources().files.iter())
        .filter_map(|(other, stored)| {
            let shared = ClipFile { prefix: stored.prefix.clone(), ..settings.clone() };
            let its = assets.files().get(other)?.transfer.as_ref().ok()?;
            (other != path && shared != *stored && its.source().skeleton.names() == names)
                .then(|| SourceEntry::File(other.clone(), Some(shared)))
        })
        .collect();
    let help = "Copy the method, axes, maps and matching pose to the other files that have this skeleton.";
    if !entries.is_empty() && ui.button("Use for all files of this skeleton").on_hover_text(help).clicked() {
        cx.edit("Share joint map", move |edit| {
            entries.into_iter().for_each(|entry| edit.set_source_entry(entry));
            Ok(())
        });
    }
}
