//! The chosen clips, and the settings and commands that apply to all of them.

use std::collections::HashSet;
use std::sync::Arc;

use eframe::egui::{self, Ui};
use limber_document::markup::ClipMarkup;
use limber_document::reflect::{Reflect, Value};
use limber_document::{Assets, Document};

use super::footsteps::{self, Purpose};
use crate::command::Command;
use crate::context::{Action, Context};
use crate::focus::Subject;
use crate::words::counted;

pub fn inspected<'a>(cx: &Context<'a>) -> Option<&'a String> {
    if let Some(Subject::Clip(clip)) = &cx.focus.subject { Some(clip) } else { None }
}

/// `clip`, followed by those that are chosen with it.
pub fn with_others<'a>(chosen: &'a [String], clip: &'a str) -> Vec<&'a str> {
    let is_chosen = chosen.iter().any(|other| other == clip);
    let others = chosen.iter().map(String::as_str).filter(|other| is_chosen && *other != clip);
    [clip].into_iter().chain(others).collect()
}

/// Those of them that need markup of their own: a mirror image that follows one of the others gets it from there.
pub fn to_mark(cx: &Context<'_>, clip: &str) -> Vec<String> {
    let clips = with_others(&cx.focus.clips, clip);
    let (all, document): (HashSet<&str>, &Document) = (clips.iter().copied().collect(), cx.document);
    let follows = |clip: &str| {
        let made = document.sources().made.get(clip).filter(|_| !document.markup().contains_key(clip));
        made.is_some_and(|made| made.mirrored && all.contains(made.of.as_str()))
    };
    clips.into_iter().filter(|clip| !follows(clip)).map(str::to_owned).collect()
}

/// Chooses clips, and inspects one of them: the first, unless another is given.
pub fn choose(cx: &mut Context<'_>, clips: Vec<String>, inspected: Option<String>) {
    let inspected = inspected.or_else(|| clips.first().cloned());
    cx.act(Action::ChooseClips(clips));
    cx.actions.extend(inspected.map(Action::InspectClip));
}

/// Changes the markup of `clip` and of those that are chosen with it, as one step.
pub fn mark(
    cx: &mut Context<'_>,
    label: &str,
    clip: &str,
    change: impl Fn(ClipMarkup) -> ClipMarkup + 'static,
) {
    let clips = to_mark(cx, clip);
    cx.edit(label, move |edit| {
        clips.iter().for_each(|clip| edit.set_markup(clip, change(edit.markup_of(clip))));
        Ok(())
    });
}

/// What does to other settings what led from `before` to `after`. Of a vector, only the changed axes are carried over.
/// The field `chosen` counts as changed in any case, since the others may differ from what was chosen again.
pub fn same_change<T: Reflect>(
    before: &T,
    after: &T,
    chosen: Option<&'static str>,
) -> impl Fn(T) -> T + use<T> {
    let (before, after) = (before.to_value(), after.to_value());
    move |other| {
        let mut value = other.to_value();
        for (member, (old, new)) in
            value.members_mut().iter_mut().zip(before.members().iter().zip(after.members()))
        {
            match (&mut member.value, &old.value, &new.value) {
                (Value::Vector(axes), Value::Vector(old), Value::Vector(new)) => {
                    (0..3).filter(|&axis| old[axis] != new[axis]).for_each(|axis| axes[axis] = new[axis]);
                }
                (value, old, new) if old != new || chosen == Some(member.info.name) => value.clone_from(new),
                _ => {}
            }
        }
        T::from_value(value).unwrap_or(other)
    }
}

/// The names of the settings that differ between `clip` and those that are chosen with it.
pub fn mixed(ui: &Ui, cx: &Context<'_>, assets: &Assets, clip: &str) -> Vec<&'static str> {
    /// Guessing whether a clip loops takes a moment, so only this many are asked.
    const MOST_GUESSED: usize = 32;
    let clips = with_others(&cx.focus.clips, clip);
    let (id, question) = (
        ui.id().with("mixed"),
        egui::Id::new((cx.project.history().revision(), std::ptr::from_ref(assets), &clips)),
    );
    if let Some((_, known)) =
        ui.data(|data| data.get_temp::<(egui::Id, Vec<&str>)>(id)).filter(|it| it.0 == question)
    {
        return known;
    }
    let settings = |(place, clip): (usize, &&str)| {
        let markup = cx.document.markup_of(clip);
        let looping = markup.looping.or_else(|| (place < MOST_GUESSED).then(|| assets.loops(clip, &markup)));
        ClipMarkup { looping, markers: Vec::new(), events: Vec::new(), curves: Vec::new(), ..markup }
    };
    let (first, mut names) = (settings((0, &clip)), Vec::new());
    let others = clips
        .iter()
        .enumerate()
        .map(settings)
        .map(|it| ClipMarkup { looping: it.looping.or(first.looping), ..it });
    let ours = first.to_value();
    for other in others.filter(|other| *other != first).map(|other| other.to_value()) {
        let differing = ours.members().iter().zip(other.members()).filter(|(ours, theirs)| ours != theirs);
        for (member, _) in differing {
            names.extend((!names.contains(&member.info.name)).then_some(member.info.name));
        }
    }
    ui.data_mut(|data| data.insert_temp(id, (question, names.clone())));
    names
}

pub fn rename(cx: &mut Context<'_>, assets: &Arc<Assets>, clip: &str, name: String) {
    let (known, from, to) = (assets.clone(), clip.to_owned(), name.clone());
    cx.edit("Rename clip", move |edit| edit.rename_clip(&known, &from, &to));
    // The choice follows the clip, unless the edit will be refused.
    if inspected(cx).is_some_and(|it| it == clip) && cx.document.check_clip_name(assets, clip, &name).is_ok()
    {
        let renamed = |other: &str| if other == clip { name.clone() } else { other.to_owned() };
        choose(cx, with_others(&cx.focus.clips, clip).into_iter().map(renamed).collect(), None);
    }
}

/// The cut and mirrored clips among `clip` and those that are chosen with it.
pub fn made(cx: &Context<'_>, clip: &str) -> Vec<String> {
    let clips = with_others(&cx.focus.clips, clip).into_iter();
    clips.filter(|clip| cx.document.sources().made.contains_key(*clip)).map(str::to_owned).collect()
}

pub fn delete(cx: &mut Context<'_>, made: Vec<String>) {
    cx.edit("Delete clip", move |edit| {
        made.iter().for_each(|clip| edit.remove_made_clip(clip));
        Ok(())
    });
}

/// The entries of a context menu. Returns the clip to rename, if that is asked for.
pub fn commands(ui: &mut Ui, cx: &mut Context<'_>) -> Option<String> {
    let clip = inspected(cx)?;
    let count = with_others(&cx.focus.clips, clip).len();
    ui.weak(if count == 1 { clip.clone() } else { counted(count, "clip") });
    let rename = egui::Button::new("Rename").shortcut_text(Command::Rename.keys(ui));
    let is_renamed = crate::widgets::named(ui.add_enabled(count == 1, rename), "Rename").clicked();
    for (label, loops) in [("Loop", true), ("Play once", false)] {
        if ui.button(label).clicked() {
            mark(cx, "Change looping", clip, move |markup| ClipMarkup { looping: Some(loops), ..markup });
        }
    }
    for purpose in [Purpose::Markers, Purpose::Travel] {
        footsteps::button(ui, cx, purpose, clip);
    }
    for (label, command) in [("Mirror", Command::MirrorClip)].into_iter().chain(
        [Command::BuildStrafe, Command::BuildAim, Command::BuildMatching]
            .map(|command| (command.label(), command)),
    ) {
        if ui.button(label).clicked() {
            cx.act(Action::Command(command));
        }
    }
    let made = made(cx, clip);
    let deletion = ui.add_enabled(!made.is_empty(), egui::Button::new("Delete"));
    if deletion
        .on_disabled_hover_text("Only a cut or mirrored clip. Files are removed in the import settings.")
        .clicked()
    {
        delete(cx, made);
    }
    is_renamed.then(|| clip.clone())
}
