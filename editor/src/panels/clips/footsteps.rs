//! Looking for the footsteps of the chosen clips, on another thread.

use std::collections::HashSet;
use std::time::Duration;

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_import::Footsteps;

use super::selection;
use crate::context::{Action, Context};
use crate::job::{Job, Poll, Progress};
use crate::widgets::tool;
use crate::words::counted;

#[derive(Clone, Copy)]
pub enum Purpose {
    Markers,
    Travel,
}

/// What a button in any panel has asked for, until the Clips panel takes it.
#[derive(Clone, Default)]
struct Requests(Vec<(Purpose, Vec<String>)>);

type Found = Vec<(String, Result<Footsteps, String>)>;

/// A button that asks for the footsteps of `clip`, and of those that are chosen with it.
pub fn button(ui: &mut Ui, cx: &Context<'_>, purpose: Purpose, clip: &str) {
    let (label, help) = match purpose {
        Purpose::Markers => (
            "Detect footsteps",
            "Place sync markers and step events where each foot lands, in place of the present markers.",
        ),
        Purpose::Travel => (
            "Travel at the feet's speed",
            "For a clip made in place: set the travel velocity that keeps a planted foot still.",
        ),
    };
    if ui.button(label).on_hover_text(help).clicked() {
        let request = (purpose, selection::to_mark(cx, clip));
        ui.data_mut(|data| data.get_temp_mut_or_default::<Requests>(egui::Id::NULL).0.push(request));
    }
}

#[derive(Default)]
pub struct Searches {
    running: Vec<(Purpose, Job<Found>)>,
    ended: Vec<(Purpose, Found)>,
}

impl Searches {
    /// Starts what has been asked for, and makes the edits for what has been found.
    pub fn attend(&mut self, ui: &Ui, cx: &mut Context<'_>) {
        let Requests(requests) = ui.data_mut(|data| data.remove_temp(egui::Id::NULL)).unwrap_or_default();
        for (purpose, clips) in requests {
            let Ok(assets) = cx.project.assets().cloned() else { continue };
            let clips: Vec<_> = clips.into_iter().map(|clip| (cx.document.markup_of(&clip), clip)).collect();
            let search = move |progress: &Progress| {
                let mut found = Found::new();
                for (done, (markup, clip)) in clips.iter().enumerate() {
                    progress.report(clip.clone(), Some(done as f32 / clips.len() as f32))?;
                    let Some(steps) = assets.footsteps(clip, markup) else { continue };
                    found.push((clip.clone(), steps.map_err(|why| why.to_string())));
                }
                Some(found)
            };
            self.running.push((purpose, Job::spawn(search)));
        }
        self.wait(Duration::ZERO);
        self.ended.drain(..).for_each(|(purpose, found)| apply(cx, purpose, found));
        if !self.running.is_empty() {
            ui.request_repaint_after_secs(0.03);
        }
    }

    /// Waits for each search for up to `patience`.
    pub fn wait(&mut self, patience: Duration) {
        self.running.retain(|(purpose, job)| match job.poll(patience) {
            Poll::Working => true,
            Poll::Done(found) => {
                self.ended.push((*purpose, found));
                false
            }
            Poll::Failed => false,
        });
    }

    /// The button for `clip`, or while a search runs, its progress.
    pub fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, clip: &str) {
        let Some((_, job)) = self.running.first() else { return button(ui, cx, Purpose::Markers, clip) };
        let (clip, done) = job.stage();
        ui.add(egui::ProgressBar::new(done.unwrap_or(0.0)).desired_width(84.0).text("Footsteps"))
            .on_hover_text(clip);
        if tool(ui, glyph::X, "Stop looking for footsteps").clicked() {
            self.running.clear();
        }
    }
}

fn apply(cx: &mut Context<'_>, purpose: Purpose, found: Found) {
    let failures: Vec<&String> = found.iter().filter_map(|(_, steps)| steps.as_ref().err()).collect();
    match failures[..] {
        [] => {}
        [why] => cx.act(Action::Notice(why.clone())),
        [why, ..] => cx.act(Action::Notice(format!("For {}, {why}", counted(failures.len(), "clip")))),
    }
    // A clip may have been renamed or deleted meanwhile.
    let present: HashSet<&String> =
        cx.model().into_iter().flat_map(|model| &model.clips).map(|clip| &clip.name).collect();
    let found = found.into_iter().filter(|(clip, _)| present.contains(clip));
    let found: Vec<(String, Footsteps)> =
        found.filter_map(|(clip, steps)| Some((clip, steps.ok()?))).collect();
    let label = match purpose {
        Purpose::Markers => "Detect footsteps",
        Purpose::Travel => "Set travel velocity",
    };
    cx.edit(label, move |edit| {
        for (clip, steps) in found {
            let mut markup = edit.markup_of(&clip);
            match purpose {
                Purpose::Markers => markup.set_footsteps(&steps),
                Purpose::Travel => markup.travel = (steps.ground_velocity * 100.0).round() / 100.0 + 0.0,
            }
            edit.set_markup(&clip, markup);
        }
        Ok(())
    });
}
