//! Where a clip comes from, in the inspector: the clip that it is made from, or its file and joint map.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_document::sources::{ClipFile, MadeClip, SourceEntry};
use limber_document::{AddedFile, Assets};
use limber_import::Transfer;

use super::selection;
use crate::command::Command;
use crate::context::{Action, Context};
use crate::preview::Control;
use crate::theme;
use crate::widgets::fields::{dropdown, name_field, options};
use crate::widgets::form::line;
use crate::widgets::{self, named, text, tool};
use crate::words::matching;

const NO_JOINT: &str = "None";

/// What can be done with any clip, and how a made one is made.
pub fn actions(ui: &mut Ui, cx: &mut Context<'_>, assets: &Arc<Assets>, clip: &str) {
    let is_known = assets.model().find_clip(clip).is_some() || cx.document.sources().made.contains_key(clip);
    if is_known && selection::with_others(&cx.focus.clips, clip).len() == 1 {
        let typed = line(ui, "Name", "", |ui, width| name_field(ui, "Clip name", clip, width, false));
        typed.into_iter().for_each(|name| selection::rename(cx, assets, clip, name));
    }
    if let Some(made) = cx.document.sources().made.get(clip) {
        made_clip(ui, cx, assets, clip, made);
    }
    if assets.model().find_clip(clip).is_none() {
        return;
    }
    line(ui, "New clip", "", |ui, _| {
        let cut = "Make a clip of the stretch that you have marked with Shift+drag, or else from the end of the last \
                   cut to the playhead.";
        let mirror = "Make a copy with left and right exchanged, in its events and markers too.";
        for (command, text, help) in [(Command::CutClip, "Cut", cut), (Command::MirrorClip, "Mirror", mirror)]
        {
            let button = named(ui.button(text), &format!("{text} this clip")).on_hover_text(help);
            button.clicked().then(|| cx.act(Action::Command(command)));
        }
    });
}

fn made_clip(ui: &mut Ui, cx: &mut Context<'_>, assets: &Arc<Assets>, clip: &str, made: &MadeClip) {
    line(ui, if made.mirrored { "Mirror of" } else { "Cut from" }, "", |ui, _| {
        widgets::at_right(ui, |ui| {
            if tool(ui, glyph::TRASH, "Delete this clip").clicked() {
                let made = selection::made(cx, clip);
                selection::delete(cx, made);
            }
            let link = widgets::cell(ui, ui.available_width(), |ui| ui.link(&made.of));
            let link = named(link, &format!("Go to {}", made.of));
            if link.clicked() {
                cx.act(Action::InspectClip(made.of.clone()));
                // The next cut starts there.
                let end = cx.document.markup_of(clip).end.filter(|_| !made.mirrored);
                end.into_iter().for_each(|end| cx.control(crate::preview::Control::Scrub(end)));
            }
        });
    });
    if made.mirrored {
        let alone: Vec<&str> = assets.joints_without_a_twin().map(String::as_str).collect();
        if !alone.is_empty() {
            let help = "These joints have no namesake on the other side, so they keep their own motion.";
            line(ui, "No second", help, |ui, _| text::label(ui, &alone.join(", "), theme::colors().text));
        }
        let help = "Until you edit them, its settings, events and markers are the original's, mirrored.";
        let mut follows = !cx.document.markup().contains_key(clip);
        let check = |ui: &mut Ui, _| {
            named(ui.checkbox(&mut follows, "Follows the original"), "Markup follows").changed()
        };
        if line(ui, "Markup", help, check) {
            let mut images = selection::made(cx, clip);
            images.retain(|image| cx.document.sources().made[image].mirrored);
            cx.edit("Change markup", move |edit| {
                for image in &images {
                    edit.set_markup(image, if follows { Default::default() } else { edit.markup_of(image) });
                }
                Ok(())
            });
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
    let help =
        "These settings apply to all the clips of the file, and to the files of the other chosen clips.";
    line(ui, "File", help, |ui, _| text::label(ui, path, theme::colors().text));
    let help = "Put before the names of the file's clips.";
    let prefix =
        line(ui, "Prefix", help, |ui, width| name_field(ui, "Clip prefix", &stored.prefix, width, false));
    settings.prefix = prefix.unwrap_or(settings.prefix);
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
        change_files(cx, assets, clip, transfer, [stored, &settings]);
    }
}

/// Changes the settings of the chosen clips' files as that of `clip` has changed. Maps only go to files of its skeleton.
fn change_files(
    cx: &mut Context<'_>,
    assets: &Arc<Assets>,
    clip: &str,
    transfer: &Transfer,
    [before, after]: [&ClipFile; 2],
) {
    let chosen = selection::with_others(&cx.focus.clips, clip);
    let (wanted, change): (HashSet<&str>, _) =
        (chosen.iter().copied().collect(), selection::same_change(before, after, None));
    let (mut files, mut renamed) = (Vec::new(), HashMap::new());
    for (path, added) in
        assets.files().iter().filter(|(_, added)| added.clips.iter().any(|it| wanted.contains(&**it)))
    {
        let (Some(old), Ok(its)) = (cx.document.sources().files.get(path), &added.transfer) else { continue };
        let mut new = change(old.clone());
        if (before.up, before.forward) != (after.up, after.forward) {
            (new.up, new.forward) = (after.up, after.forward);
        }
        if its.source().skeleton.names() != transfer.source().skeleton.names() {
            (new.joints, new.pose) = (old.joints.clone(), old.pose.clone());
        }
        let [from, to] = [old, &new].map(|file| file.clip_names(path, &its.source().clips));
        renamed.extend(from.into_iter().zip(to).filter(|(from, to)| from != to));
        files.push((path.clone(), new));
    }
    let known = assets.clone();
    cx.edit("Change file settings", move |edit| edit.set_clip_files(&known, files));

    // The choice follows the clips to their new names, unless the edit will be refused for those.
    let staying =
        assets.model().clips.iter().map(|clip| &clip.name).filter(|name| !renamed.contains_key(*name));
    let mut taken: HashSet<&String> = staying.collect();
    if !renamed.is_empty() && renamed.values().all(|name| taken.insert(name)) {
        let follow = |clip: &str| renamed.get(clip).map_or(clip, String::as_str).to_owned();
        selection::choose(cx, chosen.into_iter().map(follow).collect(), None);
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
    let [our_prefix, their_prefix] = [ours, theirs].map(text::shared_prefix);
    let unused = transfer.unused();
    if !unused.is_empty() {
        let names: Vec<&str> =
            unused.iter().map(|&joint| text::without(&theirs[joint], their_prefix)).collect();
        text::label(ui, &format!("Unused in the file: {}", names.join(", ")), theme::colors().weak);
    }
    share(ui, cx, assets, path, transfer, settings);
    let name = |joint: Option<usize>| joint.map_or(NO_JOINT, |joint| &theirs[joint]);
    let rows: Vec<(usize, &String)> = ours.iter().enumerate().collect();
    widgets::even_rows(ui, &rows, |ui, &(joint, ours)| {
        let followed = transfer.map()[joint];
        let row = ui.scope(|ui| {
            line(ui, text::without(ours, our_prefix), ours, |ui, width| {
                let is_edited = settings.joints.contains_key(ours);
                let width = width - if is_edited { theme::ROW_HEIGHT + 12.0 } else { 0.0 };
                let chosen = dropdown(
                    ui,
                    &format!("Joint for {ours}"),
                    text::without(name(followed), their_prefix),
                    width,
                    |ui| {
                        let all = [None].into_iter().chain((0..theirs.len()).map(Some));
                        options(ui, all.map(|it| (name(it).to_owned(), it == followed, it)).collect())
                    },
                );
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
            let shared = settings.named_like(stored);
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
