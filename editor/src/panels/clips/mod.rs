//! The browser of the model's clips, and the timeline of the chosen one.

mod accuracy;
mod browser;
mod catalogue;
mod curves;
mod cuts;
mod footsteps;
mod lanes;
mod listing;
mod matching_pose;
mod origin;
mod ruler;
mod selection;
pub mod settings;
mod shared_marks;
mod sources;
mod table;
mod timeline;
mod travel;

use std::collections::HashMap;
use std::time::Duration;

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_document::markup::ClipMarkup;

use self::browser::Browser;
use self::footsteps::Searches;
use self::timeline::Timeline;
use crate::command::Command;
use crate::context::{Action, Context};
use crate::theme;
use crate::widgets;
use crate::widgets::fields::{menu, options};

/// The most that the list takes by itself, but in a wide window.
const LIST_WIDTH: f32 = 440.0;
/// The height of the timeline where it stands under the list.
const TIMELINE_HEIGHT: f32 = 150.0;

#[derive(Default)]
pub struct Clips {
    browser: Browser,
    chosen: Option<String>,
    timeline: Timeline,
    /// How far each clip was zoomed in when it was left.
    views: HashMap<String, Option<[f32; 2]>>,
    footsteps: Searches,
    /// Whether the import settings stand in place of the timeline.
    pub shows_sources: bool,
}

impl Clips {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Ok(assets) = cx.project.assets() else {
            return widgets::hint(ui, ui.max_rect(), "The model's clips are listed here once it loads.");
        };
        let model = assets.model();
        if let Some(clip) = selection::inspected(cx) {
            if self.chosen.as_ref() != Some(clip) {
                let duration = model.find_clip(clip).map_or(0.0, |index| model.clips[index].duration);
                self.views.extend(self.chosen.take().map(|left| (left, self.timeline.view)));
                self.timeline.open(cx.document.markup_of(clip).span(duration), duration);
                // A cut opens on its trim, and may bear the name that another had before it was renamed.
                let kept = self.views.get(clip).filter(|_| !cx.document.sources().made.contains_key(clip));
                self.timeline.view = kept.copied().unwrap_or(self.timeline.view);
                self.browser.seek(clip);
                (self.chosen, self.shows_sources) = (Some(clip.clone()), false);
            }
            if cx.focus.renaming && !self.timeline.has_id_to_rename() {
                self.browser.rename(clip);
            }
        }
        let size = ui.available_size();
        let list = |ui: &mut Ui| {
            widgets::toolbar(ui, |ui| widgets::at_right(ui, |ui| self.tools(ui, cx)));
            if self.browser.show(ui, cx, assets, self.chosen.as_ref()) {
                self.timeline.deselect();
                self.shows_sources = false;
            }
        };
        if size.x < widgets::BESIDE_SIDEBAR + theme::WIDE_SIDEBAR_WIDTH && size.y > 2.5 * TIMELINE_HEIGHT {
            let above =
                egui::Panel::top(ui.id().with("clips above")).frame(egui::Frame::NONE).resizable(true);
            above
                .default_size(size.y - TIMELINE_HEIGHT)
                .max_size(size.y - 0.5 * TIMELINE_HEIGHT)
                .show(ui, list);
        } else {
            let most = LIST_WIDTH.max(0.35 * size.x);
            let width = (size.x - widgets::BESIDE_SIDEBAR).clamp(theme::WIDE_SIDEBAR_WIDTH, most);
            // A window of quite another width starts from its own default.
            widgets::sidebar(ui, &format!("clips in {}", (size.x / 150.0).round()), width, list);
        }
        if self.shows_sources {
            return self.shows_sources = !sources::show(ui, cx, assets);
        }
        match self.chosen.as_ref().map(|clip| (clip, model.find_clip(clip))) {
            Some((_, Some(index))) => self.timeline.show(ui, cx, assets, index, &mut self.footsteps),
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

    /// Opens a clip's name in the list for typing.
    pub fn start_renaming(&mut self, clip: &str) {
        self.browser.rename(clip);
    }

    /// The stretch that is marked on the timeline of one of these clips. It is marked no longer.
    pub fn take_stretch(&mut self, clips: &[String]) -> Option<[f32; 2]> {
        self.timeline.stretch.take().filter(|_| self.chosen.as_ref().is_some_and(|it| clips.contains(it)))
    }

    /// From the right.
    fn tools(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        ui.spacing_mut().item_spacing.x = 2.0;
        self.shows_sources ^=
            widgets::toggle(ui, glyph::GEAR, "Import settings and files", self.shows_sources).clicked();
        egui::Popup::menu(&widgets::tool(ui, glyph::PLUS, "Add clips")).show(|ui| {
            [Command::AddClips, Command::AddClipFolder].map(|command| widgets::command_entry(ui, cx, command))
        });
        self.browser.tools(ui);
    }

    /// Goes on with the work that the panel has started. Call it in every frame, whether or not the panel is on show.
    pub fn attend(&mut self, ui: &Ui, cx: &mut Context<'_>) {
        self.footsteps.attend(ui, cx);
    }

    /// Blocks until the footsteps and the travel that are being measured are known.
    pub fn wait_for_measurements(&mut self) {
        self.timeline.travel.wait(Duration::MAX);
        self.footsteps.wait(Duration::MAX);
    }

    /// Waits for the list's batch of measurements. If there was one, the next frame can start another.
    pub fn wait_for_list(&mut self) -> bool {
        self.browser.wait_for_facts()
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
                let clip = clip.to_owned();
                cx.edit("Discard markup", move |edit| {
                    edit.set_markup(&clip, ClipMarkup::default());
                    Ok(())
                });
            }
        });
    });
}
