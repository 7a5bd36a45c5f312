//! The tables from which strafing and aiming blends are built.

use std::sync::Arc;

use eframe::egui;
use eframe::egui::{DragValue, Ui};
use egui_phosphor::regular as glyph;
use limber_document::edit::{AimPose, Refusal, StrafeClip};
use limber_document::{Assets, Scope};
use limber_project::Project;

use super::App;
use super::dialogs::Dialog;
use crate::context::{Edit, Follow};
use crate::widgets::fields::{menu, options};
use crate::widgets::{named, tool};

#[derive(Clone)]
pub struct Builder {
    /// Aim poses by yaw and pitch, and not gaits by direction and speed.
    aim: bool,
    rows: Vec<(String, [f32; 2])>,
    additive: bool,
    by_velocity: bool,
    scope: Scope,
    at: glam::Vec2,
}

impl App {
    /// A table that is refused stays open, so that what was typed into it is not lost.
    pub(super) fn build_blend(&mut self, builder: Builder) {
        let assets = self.project().assets().cloned().map_err(|why| Refusal(why.into()));
        if let Err(refusal) = self.session.edit(builder.label(), None, builder.clone().into_edit(assets)) {
            self.notices.warn(refusal.0);
            self.dialog = Some(Dialog::Builder(builder));
        }
    }
}

impl Builder {
    pub fn new(project: &Project, aim: bool, clips: &[String], scope: Scope, at: glam::Vec2) -> Self {
        let mut builder = Self { aim, rows: Vec::new(), additive: true, by_velocity: true, scope, at };
        builder.rows = builder.guess(project, clips);
        builder
    }

    fn guess(&self, project: &Project, clips: &[String]) -> Vec<(String, [f32; 2])> {
        match project.assets() {
            _ if self.aim => {
                AimPose::guess(clips).into_iter().map(|pose| (pose.clip, [pose.yaw, pose.pitch])).collect()
            }
            Ok(assets) => StrafeClip::guess(project.document(), assets, clips)
                .into_iter()
                .map(|it| (it.clip, [it.direction, it.speed]))
                .collect(),
            Err(_) => Vec::new(),
        }
    }

    fn label(&self) -> &'static str {
        if self.aim { "Build aim blend" } else { "Build strafe blend" }
    }

    pub fn show(&mut self, ui: &mut Ui, project: &Project) {
        ui.heading(self.label());
        let (about, columns) = match self.aim {
            true => (
                "A blend space by aim_yaw and aim_pitch. Left and up are positive.",
                [("Yaw", "°", 1.0), ("Pitch", "°", 1.0)],
            ),
            false => (
                "A blend space by direction and speed. 0° is ahead, and 90° is to the left.",
                [("Direction", "°", 1.0), ("Speed", " m/s", 0.01)],
            ),
        };
        ui.weak(about);
        if !self.aim {
            let has_velocity = |row: &(String, _)| {
                project.assets().is_ok_and(|it| StrafeClip::has_own_velocity(project.document(), it, &row.0))
            };
            let all_have = self.rows.iter().all(has_velocity);
            self.by_velocity &= all_have;
            ui.add_enabled(
                all_have,
                egui::Checkbox::new(&mut self.by_velocity, "Place the clips by their root velocity"),
            )
            .on_hover_text("The character then travels just as is asked, in every dataset.")
            .on_disabled_hover_text(
                "Some of the clips were made in place. Give them a travel velocity in the Clips panel first.",
            );
        }
        if !self.aim && !self.by_velocity {
            ui.weak(
                "Clips made in place do not move the character until they get Travel at the feet's speed.",
            );
        }
        let is_typed = self.aim || !self.by_velocity;
        let mut removed = None;
        egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            egui::Grid::new("clips").min_col_width(70.0).show(ui, |ui| {
                ["Clip", columns[0].0, columns[1].0].into_iter().for_each(|title| drop(ui.weak(title)));
                ui.end_row();
                for (row, (clip, numbers)) in self.rows.iter_mut().enumerate() {
                    ui.label(&*clip);
                    for (number, (title, unit, speed)) in numbers.iter_mut().zip(columns) {
                        let drag = DragValue::new(number)
                            .suffix(unit)
                            .speed(speed)
                            .max_decimals(2)
                            .range(-360.0..=360.0);
                        ui.add_enabled_ui(is_typed, |ui| {
                            named(ui.add_sized([70.0, 20.0], drag), &format!("{title} of {clip}"))
                        });
                    }
                    removed =
                        tool(ui, glyph::X, &format!("Leave out {clip}")).clicked().then_some(row).or(removed);
                    ui.end_row();
                }
            });
        });
        removed.inspect(|&row| drop(self.rows.remove(row)));

        let clips = project.assets().into_iter().flat_map(|assets| &assets.model().clips);
        let others = clips
            .filter(|clip| self.rows.iter().all(|row| row.0 != clip.name))
            .map(|clip| (clip.name.clone(), false, clip.name.clone()));
        let button = named(ui.button(format!("{} Clip", glyph::PLUS)), "Add a clip")
            .on_hover_text("Clips chosen in the Clips panel are listed from the start.");
        if let Some(clip) = menu(&button, |ui| options(ui, others.collect())) {
            let guessed = self.guess(project, std::slice::from_ref(&clip)).pop();
            self.rows.push(guessed.unwrap_or((clip, [0.0; 2])));
        }
        if self.aim {
            let help =
                "Copies the poses as differences from the middle one, and blends them in an additive layer.";
            ui.checkbox(&mut self.additive, "Aim on top of whatever plays").on_hover_text(help);
            if self.additive {
                ui.weak("The pose underneath must already aim ahead.");
            }
        }
    }

    fn into_edit(self, assets: Result<Arc<Assets>, Refusal>) -> Edit {
        Box::new(move |edit| {
            if !self.aim {
                let ring: Vec<StrafeClip> = self
                    .rows
                    .into_iter()
                    .map(|(clip, [direction, speed])| StrafeClip { clip, direction, speed })
                    .collect();
                return edit.build_strafe(&self.scope, &ring, self.by_velocity, self.at).map(Follow::Reveal);
            }
            let poses: Vec<AimPose> =
                self.rows.into_iter().map(|(clip, [yaw, pitch])| AimPose { clip, yaw, pitch }).collect();
            if !self.additive {
                return edit.build_aim(&self.scope, &poses, self.at).map(Follow::Reveal);
            }
            let scope = edit.pose_canvas_around(&self.scope);
            let poses = edit.additive_aims(&*assets?, &poses);
            let blend = edit.build_aim(&scope, &poses, self.at)?;
            let layer = edit.wrap_in_layers(&scope, Some(&blend))?;
            edit.update(&layer, |layer: &mut limber_document::kinds::Layer| {
                (layer.name, layer.mode) = ("Aim".into(), limber_document::kinds::LayerMode::ModelAdditive)
            })?;
            edit.tidy(&scope);
            Ok(Follow::Reveal(layer))
        })
    }
}
