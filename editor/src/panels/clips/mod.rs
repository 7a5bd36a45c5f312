//! The model's clips, and the timeline of the chosen one.

mod curves;
mod lanes;
mod matching_pose;
mod origin;
mod ruler;
pub mod settings;
mod sources;
mod timeline;

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_document::Icon;
use limber_document::markup::ClipMarkup;

use self::timeline::Timeline;
use crate::command::Command;
use crate::context::{Action, Context, Dragged};
use crate::focus::Subject;
use crate::theme;
use crate::widgets::fields::{menu, options};
use crate::widgets::{self, ListRow};

#[derive(Default)]
pub struct Clips {
    search: String,
    chosen: Option<String>,
    timeline: Timeline,
    /// Whether the import settings stand in place of the timeline.
    pub shows_sources: bool,
}

/// Asks for a clip's markup to be replaced.
fn set_markup(cx: &mut Context<'_>, label: &str, clip: &str, markup: ClipMarkup) {
    let clip = clip.to_owned();
    cx.edit(label, move |edit| {
        edit.set_markup(&clip, markup);
        Ok(())
    });
}

impl Clips {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Ok(assets) = cx.project.assets() else {
            return widgets::hint(ui, ui.max_rect(), "The model's clips are listed here once it loads.");
        };
        let (model, mut newly_chosen) = (assets.model(), false);
        if let Some(Subject::Clip(clip)) = &cx.focus.subject
            && self.chosen.as_ref() != Some(clip)
        {
            let duration = model.find_clip(clip).map_or(0.0, |index| model.clips[index].duration);
            self.timeline = Timeline::around(cx.document.markup_of(clip).span(duration), duration);
            self.chosen = Some(clip.clone());
            (newly_chosen, self.shows_sources) = (true, false);
        }
        widgets::sidebar(ui, "clips", theme::WIDE_SIDEBAR_WIDTH, |ui| {
            widgets::toolbar(ui, |ui| widgets::at_right(ui, |ui| self.tools(ui, cx)));
            widgets::body(ui, "list", |ui| self.list(ui, cx, model, newly_chosen));
        });
        if self.shows_sources {
            return self.shows_sources = !sources::show(ui, cx, assets);
        }
        match self.chosen.as_ref().map(|clip| (clip, model.find_clip(clip))) {
            Some((_, Some(index))) => self.timeline.show(ui, cx, model, index),
            Some((clip, None)) if cx.document.sources().made.contains_key(clip) => {
                let text =
                    format!("The clip that {clip} is made from is gone. Restore that, or delete this one.");
                widgets::hint(ui, ui.available_rect_before_wrap(), &text);
            }
            Some((clip, None)) if cx.document.markup().contains_key(clip) => vanished(ui, cx, clip, model),
            _ => {
                let text = if model.clips.is_empty() {
                    "The model has no clips. Add some from other files with the + button."
                } else {
                    "Drag a clip onto a canvas to use it. Click one to watch and mark it up."
                };
                widgets::hint(ui, ui.available_rect_before_wrap(), text);
            }
        }
    }

    /// From the right.
    fn tools(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        ui.spacing_mut().item_spacing.x = 2.0;
        self.shows_sources ^=
            widgets::toggle(ui, glyph::GEAR, "Import settings and files", self.shows_sources).clicked();
        egui::Popup::menu(&widgets::tool(ui, glyph::PLUS, "Add clips")).show(|ui| {
            [Command::AddClips, Command::AddClipFolder].map(|command| widgets::command_entry(ui, cx, command))
        });
        widgets::search(ui, &mut self.search, "Find a clip");
    }

    /// Ctrl adds a clip to the choice or takes it out, and Shift adds all from the last one clicked.
    fn chosen_by_click(
        &self,
        ui: &Ui,
        cx: &Context<'_>,
        model: &limber_import::Model,
        name: &String,
    ) -> Vec<String> {
        let modifiers = ui.input(|input| input.modifiers);
        let listed: Vec<&String> = model
            .clips
            .iter()
            .map(|clip| &clip.name)
            .filter(|clip| widgets::matches(&self.search, clip))
            .collect();
        let place = |clip: &String| listed.iter().position(|listed| *listed == clip);
        let mut chosen =
            if modifiers.command || modifiers.shift { cx.focus.clips.clone() } else { Vec::new() };
        match self.chosen.as_ref().and_then(place).zip(place(name)).filter(|_| modifiers.shift) {
            Some((a, b)) => chosen.extend(
                listed[a.min(b)..=a.max(b)]
                    .iter()
                    .filter(|clip| !cx.focus.clips.contains(clip))
                    .map(|&clip| clip.clone()),
            ),
            None if chosen.contains(name) => chosen.retain(|clip| clip != name),
            None => chosen.push(name.clone()),
        }
        chosen
    }

    fn list(&mut self, ui: &mut Ui, cx: &mut Context<'_>, model: &limber_import::Model, newly_chosen: bool) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (marked, made) = (cx.document.markup(), &cx.document.sources().made);
        let named = marked.keys().chain(made.keys().filter(|clip| !marked.contains_key(*clip)));
        let lost = named.filter(|clip| model.find_clip(clip).is_none()).map(|clip| (clip, None));
        let all = lost.chain(model.clips.iter().map(|clip| (&clip.name, Some(clip.duration))));
        for (name, duration) in all.filter(|(name, _)| widgets::matches(&self.search, name)) {
            let markup = cx.document.markup_of(name);
            let detail = duration.map_or("not in the model".to_owned(), |duration| {
                let [start, end] = markup.span(duration);
                format!("{} {:.2} s", if cx.loops(name, &markup) { glyph::REPEAT } else { "" }, end - start)
            });
            let color = if duration.is_some() { theme::colors().text } else { theme::colors().warning };
            let icon = if duration == Some(0.0) { Icon::Pose } else { Icon::Clip };
            let response = ListRow {
                selected: cx.focus.clips.contains(name)
                    || (cx.focus.clips.is_empty() && self.chosen.as_ref() == Some(name)),
                detail: &detail,
                color,
                ..ListRow::new("Clip", icon, name)
            }
            .show(ui);
            if newly_chosen && self.chosen.as_ref() == Some(name) {
                response.scroll_to_me(None);
            }
            let several = cx.focus.clips.len() > 1 && cx.focus.clips.contains(name);
            response.dnd_set_drag_payload(if several {
                Dragged::Clips(cx.focus.clips.clone())
            } else {
                Dragged::Clip(name.clone())
            });
            if response.clicked() {
                self.shows_sources = false;
                cx.act(Action::ChooseClips(self.chosen_by_click(ui, cx, model, name)));
                cx.act(Action::InspectClip(name.clone()));
            }
        }
    }
}

/// Markup whose clip is no longer in the model.
fn vanished(ui: &mut Ui, cx: &mut Context<'_>, clip: &str, model: &limber_import::Model) {
    widgets::body(ui, "vanished", |ui| {
        ui.label(format!("The model no longer has a clip called {clip}. Its markup is kept, and applies again if the clip comes back."));
        ui.horizontal(|ui| {
            let unmarked = model.clips.iter().filter(|other| !cx.document.markup().contains_key(&other.name));
            let all = unmarked.map(|other| (other.name.clone(), false, other.name.clone())).collect();
            if let Some(heir) = menu(&ui.button("Move the markup to…"), |ui| options(ui, all)) {
                let (clip, shown) = (clip.to_owned(), heir.clone());
                cx.edit("Move markup", move |edit| {
                    edit.set_markup(&heir, edit.markup_of(&clip));
                    edit.set_markup(&clip, ClipMarkup::default());
                    Ok(())
                });
                cx.act(Action::InspectClip(shown));
            }
            if ui.button("Discard the markup").clicked() {
                set_markup(cx, "Discard markup", clip, ClipMarkup::default());
            }
        });
    });
}
