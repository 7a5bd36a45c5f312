//! The tables from which strafing and aiming blends are built.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui;
use eframe::egui::{DragValue, Ui};
use egui_phosphor::regular as glyph;
use limber_document::edit::{AimPose, Refusal, StrafeClip, Transaction};
use limber_document::kinds::{Clip, Layer, LayerMode};
use limber_document::{Assets, Document, Key, Scope};
use limber_import::Footsteps;
use limber_project::Project;

use super::App;
use super::dialogs::Dialog;
use crate::context::Follow;
use crate::job::{Job, Poll};
use crate::preview::Control;
use crate::widgets::fields::{menu, options};
use crate::widgets::{named, tool};
use crate::words::counted;

pub struct Builder {
    table: Table,
    /// The rows of clips that have just been added. A new clip can move an aim's middle, so there it is all the rows.
    measuring: Option<Job<Vec<Row>>>,
}

#[derive(Clone)]
struct Table {
    /// Aim poses by yaw and pitch, and not gaits by direction and speed.
    aim: bool,
    rows: Vec<Row>,
    additive: bool,
    by_velocity: bool,
    gives_travel: bool,
    marks_footsteps: bool,
    /// Whether the blend takes the place of what is wired to the canvas's result.
    replaces: bool,
    scope: Scope,
    at: glam::Vec2,
}

#[derive(Clone)]
struct Row {
    clip: String,
    numbers: [f32; 2],
    is_typed: bool,
    /// It is a gait that does not move the character.
    is_in_place: bool,
    /// Those of a gait that has no sync markers.
    footsteps: Option<Footsteps>,
}

impl App {
    /// A table that is refused stays open, so that what was typed into it is not lost.
    pub(super) fn build_blend(&mut self, mut builder: Builder) {
        builder.wait(Duration::MAX);
        let assets = self.project().assets().cloned().map_err(|why| Refusal(why.into()));
        let table = builder.table.clone();
        let build = move |edit: &mut Transaction<'_>| table.build(edit, &*assets?).map(Follow::Reveal);
        let speed = |app: &Self| app.project().document().named(&Scope::Parameters, "speed").cloned();
        let is_first = speed(self).is_none()
            && self.project().document().children(&builder.table.scope).next().is_none();
        if let Err(refusal) = self.session.edit(builder.table.label(), None, Box::new(build)) {
            self.notices.warn(refusal.0);
            self.dialog = Some(Dialog::Builder(builder));
        } else if let Some(speed) = speed(self).filter(|_| is_first) {
            // With nothing else to play, the preview shows the slowest gait. The default stays as it is.
            let slowest = builder.table.rows.iter().map(|row| row.numbers[1]).fold(f32::MAX, f32::min);
            self.session.control(Control::Set(speed, limber_runtime::Value::Float(slowest))).ok();
        }
    }
}

fn wired_to_result<'a>(document: &'a Document, scope: &Scope) -> Option<&'a Key> {
    document.pin(&document.pose_result(scope)?)?.source.as_ref()
}

fn aim_rows(document: &Document, assets: &Assets, clips: &[String]) -> Vec<Row> {
    let row = |it: AimPose| Row {
        clip: it.clip,
        numbers: [it.yaw, it.pitch],
        is_typed: false,
        is_in_place: false,
        footsteps: None,
    };
    AimPose::measure(document, assets, clips).into_iter().map(row).collect()
}

fn strafe_rows(document: &Document, assets: &Assets, clips: &[String]) -> Vec<Row> {
    let row = |it: StrafeClip| Row {
        is_in_place: !StrafeClip::has_own_velocity(document, assets, &it.clip),
        footsteps: it.unmarked_footsteps(document, assets),
        clip: it.clip,
        numbers: [it.direction, it.speed],
        is_typed: false,
    };
    StrafeClip::guess(document, assets, clips).into_iter().map(row).collect()
}

impl Builder {
    pub fn new(project: &Project, aim: bool, clips: &[String], scope: Scope, at: glam::Vec2) -> Self {
        let document = project.document();
        let table = Table {
            aim,
            rows: Vec::new(),
            additive: true,
            by_velocity: true,
            gives_travel: true,
            marks_footsteps: true,
            // A lone clip is a stand-in. Anything more is work, which only the user may unwire.
            replaces: wired_to_result(document, &scope)
                .is_some_and(|node| document.get::<Clip>(node).is_some()),
            scope,
            at,
        };
        let mut builder = Self { table, measuring: None };
        builder.add(project, clips.to_vec());
        builder
    }

    /// Measures on another thread, since a clip may have to be converted, compressed and searched for footsteps.
    fn add(&mut self, project: &Project, mut clips: Vec<String>) {
        let Ok(assets) = project.assets().map(Arc::clone) else { return };
        let (document, aim) = (project.document().clone(), self.table.aim);
        if aim {
            clips.splice(..0, self.table.rows.iter().map(|row| row.clip.clone()));
        }
        let rows = if aim { aim_rows } else { strafe_rows };
        self.measuring = Some(Job::spawn(move |_| Some(rows(&document, &assets, &clips))));
    }

    pub fn is_measuring(&self) -> bool {
        self.measuring.is_some()
    }

    /// Takes the rows that have been measured. What has been typed stays.
    pub fn wait(&mut self, patience: Duration) {
        let measured = match self.measuring.as_ref().map(|job| job.poll(patience)) {
            None | Some(Poll::Working) => return,
            Some(Poll::Done(rows)) => rows,
            Some(Poll::Failed) => Vec::new(),
        };
        self.measuring = None;
        for new in measured {
            match self.table.rows.iter_mut().find(|row| row.clip == new.clip) {
                Some(row) if row.is_typed => {}
                Some(row) => *row = new,
                None => self.table.rows.push(new),
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, project: &Project) {
        self.wait(Duration::ZERO);
        ui.heading(self.table.label());
        let added = ui.add_enabled_ui(!self.is_measuring(), |ui| self.table.show(ui, project)).inner;
        added.into_iter().for_each(|clip| self.add(project, vec![clip]));
        if self.is_measuring() {
            ui.weak("Measuring the clips…");
        }
    }
}

impl Table {
    fn label(&self) -> &'static str {
        if self.aim { "Build aim blend" } else { "Build strafe blend" }
    }

    /// Returns the clip that is asked for.
    fn show(&mut self, ui: &mut Ui, project: &Project) -> Option<String> {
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
        let mut removed = None;
        egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            egui::Grid::new("clips").min_col_width(70.0).show(ui, |ui| {
                ["Clip", columns[0].0, columns[1].0].into_iter().for_each(|title| drop(ui.weak(title)));
                ui.end_row();
                for (row, Row { clip, numbers, is_typed, is_in_place, .. }) in
                    self.rows.iter_mut().enumerate()
                {
                    ui.label(&*clip);
                    for (number, (title, unit, speed)) in numbers.iter_mut().zip(columns) {
                        let drag = DragValue::new(number)
                            .suffix(unit)
                            .speed(speed)
                            .max_decimals(2)
                            .range(-360.0..=360.0);
                        ui.add_enabled_ui(self.aim || !self.by_velocity || *is_in_place, |ui| {
                            let field =
                                named(ui.add_sized([70.0, 20.0], drag), &format!("{title} of {clip}"));
                            *is_typed |= field.changed();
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
            .filter(|clip| self.rows.iter().all(|row| row.clip != clip.name))
            .map(|clip| (clip.name.clone(), false, clip.name.clone()));
        let button = named(ui.button(format!("{} Clip", glyph::PLUS)), "Add a clip")
            .on_hover_text("Clips chosen in the Clips panel are listed from the start.");
        let added = menu(&button, |ui| options(ui, others.collect()));
        if self.aim {
            self.aim_options(ui);
        } else {
            self.strafe_options(ui);
        }
        if let Some(present) = self.present_pose(project.document()) {
            let text = format!("Play it in place of {}", project.document().title(present));
            ui.checkbox(&mut self.replaces, text)
                .on_hover_text("That node stays on the canvas, without its wire.");
        }
        added
    }

    fn aim_options(&mut self, ui: &mut Ui) {
        let help =
            "Copies the poses as differences from the middle one, and blends them in an additive layer.";
        ui.checkbox(&mut self.additive, "Aim on top of whatever plays").on_hover_text(help);
        if self.additive {
            ui.weak("The pose underneath must already aim ahead.");
        }
    }

    fn strafe_options(&mut self, ui: &mut Ui) {
        let has_clips_in_place = self.rows.iter().any(|row| row.is_in_place);
        if has_clips_in_place {
            ui.checkbox(&mut self.gives_travel, "Make the clips that were made in place travel")
                .on_hover_text(
                    "Each gets its direction and speed as its travel velocity, in every graph of the model.",
                );
        }
        let unmarked: Vec<&str> =
            self.rows.iter().filter(|row| row.footsteps.is_some()).map(|row| &*row.clip).collect();
        if !unmarked.is_empty() {
            let text =
                format!("Detect footsteps in {} without sync markers", counted(unmarked.len(), "clip"));
            ui.checkbox(&mut self.marks_footsteps, text).on_hover_text(format!(
                "Markers keep the feet in step as the clips blend. They are added to {}, in every graph of the model.",
                unmarked.join(", ")
            ));
        }
        let all_travel = self.gives_travel || !has_clips_in_place;
        self.by_velocity &= all_travel;
        ui.add_enabled(
            all_travel,
            egui::Checkbox::new(&mut self.by_velocity, "Place the clips by their root velocity"),
        )
        .on_hover_text("The character then travels just as is asked, in every dataset.")
        .on_disabled_hover_text("Some of the clips were made in place, and have no root velocity.");
    }

    /// The node at the canvas's result, if the blend could take its place.
    fn present_pose<'a>(&self, document: &'a Document) -> Option<&'a Key> {
        wired_to_result(document, &self.scope).filter(|_| !(self.aim && self.additive))
    }

    fn build(&self, edit: &mut Transaction<'_>, assets: &Assets) -> Result<Key, Refusal> {
        let replaces = self.replaces && self.present_pose(edit).is_some();
        let blend = if self.aim { self.build_aim(edit, assets) } else { self.build_strafe(edit, assets) }?;
        if let Some(result) = edit.pose_result(&self.scope).filter(|_| replaces) {
            edit.connect(&blend, &result)?;
        }
        Ok(blend)
    }

    fn build_strafe(&self, edit: &mut Transaction<'_>, assets: &Assets) -> Result<Key, Refusal> {
        let gait = |&Row { ref clip, numbers: [direction, speed], .. }: &Row| StrafeClip {
            clip: clip.clone(),
            direction,
            speed,
        };
        if self.marks_footsteps {
            let found = self.rows.iter().filter_map(|row| Some((&*row.clip, row.footsteps.as_ref()?)));
            edit.mark_footsteps(found.collect());
        }
        if self.gives_travel {
            edit.give_travel(
                assets,
                &Vec::from_iter(self.rows.iter().filter(|row| row.is_in_place).map(gait)),
            );
        }
        edit.build_strafe(&self.scope, &Vec::from_iter(self.rows.iter().map(gait)), self.by_velocity, self.at)
    }

    fn build_aim(&self, edit: &mut Transaction<'_>, assets: &Assets) -> Result<Key, Refusal> {
        let pose =
            |&Row { ref clip, numbers: [yaw, pitch], .. }: &Row| AimPose { clip: clip.clone(), yaw, pitch };
        let poses: Vec<AimPose> = self.rows.iter().map(pose).collect();
        if !self.additive {
            return edit.build_aim(&self.scope, &poses, self.at);
        }
        let scope = edit.pose_canvas_around(&self.scope);
        let poses = edit.additive_aims(assets, &poses);
        let blend = edit.build_aim(&scope, &poses, self.at)?;
        let layer = edit.wrap_in_layers(&scope, Some(&blend))?;
        edit.update(&layer, |layer: &mut Layer| {
            (layer.name, layer.mode) = ("Aim".into(), LayerMode::ModelAdditive)
        })?;
        edit.tidy(&scope);
        Ok(layer)
    }
}
