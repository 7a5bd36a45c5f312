//! The body map of the model, or of a file of clips: which joint is which part.

mod diagram;
mod far;

use std::sync::Arc;

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_document::Assets;
use limber_document::sources::{BodyJoints, ClipFile, ImportSettings};
use limber_import::{Axis, BodyMap, BodyPart, Model};

use crate::context::{Action, Context};
use crate::preview::Control;
use crate::theme;
use crate::widgets::fields::{dropdown, options};
use crate::widgets::form::line;
use crate::widgets::joint_pick::{self, Among};
use crate::widgets::text;
use crate::widgets::{self, tool};

const MODEL: &str = "The model";
const NO_JOINT: &str = "None";

#[derive(Default)]
pub struct Body {
    /// The file whose map is on show, in place of the model's.
    file: Option<String>,
    chosen: Option<BodyPart>,
}

/// A skeleton with its map, and the corrections that have led to that.
struct Shown<'a> {
    model: &'a Model,
    map: &'a BodyMap,
    corrections: &'a BodyJoints,
    among: Among,
}

impl Shown<'_> {
    fn name(&self, joint: Option<usize>) -> &str {
        joint.map_or(NO_JOINT, |joint| &self.model.skeleton.names()[joint])
    }
}

impl Body {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Ok(assets) = cx.project.assets() else {
            return widgets::hint(ui, ui.max_rect(), "The model's body is shown here once it loads.");
        };
        widgets::body(ui, "body", |ui| {
            self.choose_file(ui, cx, assets);
            let sources = assets.sources();
            let file = self.file.clone().and_then(|path| {
                Some((assets.files().get(&path)?.transfer.as_ref().ok()?, sources.files.get(&path)?, path))
            });
            let shown = match &file {
                Some((transfer, settings, _)) => Shown {
                    model: transfer.source(),
                    map: transfer.body(),
                    corrections: &settings.body,
                    among: Among::Source,
                },
                None => {
                    let model = assets.model();
                    Shown { model, map: model.body(), corrections: &sources.import.body, among: Among::Model }
                }
            };
            let corrected = self.edit(ui, cx, &shown);
            if file.is_none() {
                ui.separator();
                far::show(ui, cx, shown.model);
            }
            let Some(body) = corrected else { return };
            let (assets, import) = (assets.clone(), sources.import.clone());
            let file = file.map(|(_, settings, path)| (path, settings.clone()));
            cx.edit("Correct body map", move |edit| {
                match file {
                    Some((path, settings)) => {
                        edit.set_clip_file(&assets, &path, ClipFile { body, ..settings })?
                    }
                    None => edit.set_import(ImportSettings { body, ..import }),
                }
                Ok(())
            });
        });
    }

    /// Choosing a file plays one of its clips, so that its skeleton stands in the preview.
    fn choose_file(&mut self, ui: &mut Ui, cx: &mut Context<'_>, assets: &Arc<Assets>) {
        let files = || {
            assets.files().iter().filter(|(_, file)| file.transfer.as_ref().is_ok_and(|it| it.retargets()))
        };
        self.file.take_if(|shown| files().all(|(path, _)| path != shown));
        if files().next().is_none() {
            return;
        }
        let entry = |file: Option<&String>| {
            (file.map_or(MODEL, |it| it).to_owned(), file == self.file.as_ref(), file.cloned())
        };
        let all = || [None].into_iter().chain(files().map(|(path, _)| Some(path))).map(entry).collect();
        let shown = self.file.as_deref().unwrap_or(MODEL);
        let list = |ui: &mut Ui, width| dropdown(ui, "Body of", shown, width, |ui| options(ui, all()));
        if let Some(file) =
            line(ui, "Body of", "The model and each retargeted file have a map of their own.", list)
        {
            if let Some(clip) = file.as_ref().and_then(|path| assets.files()[path].clips.first()) {
                cx.act(Action::InspectClip(clip.clone()));
            }
            self.file = file;
        }
    }

    /// Returns the corrections, if they have changed.
    fn edit(&mut self, ui: &mut Ui, cx: &mut Context<'_>, shown: &Shown<'_>) -> Option<BodyJoints> {
        let look = |part: BodyPart| {
            let fill = match shown.map.joint(part) {
                _ if shown.corrections.contains_key(&part) => theme::colors().selected,
                Some(_) => theme::colors().good,
                None => theme::colors().field,
            };
            (fill.gamma_multiply(0.7), format!("{part}: {}", shown.name(shown.map.joint(part))))
        };
        let pointed = diagram::show(ui, self.chosen, look);
        self.chosen = pointed.clicked.or(self.chosen);
        if let Some(joint) =
            pointed.hovered.and_then(|part| shown.map.joint(part)).filter(|_| shown.among == Among::Model)
        {
            cx.control(Control::HighlightJoint(joint));
        }

        let mut corrections = shown.corrections.clone();
        match self.chosen {
            Some(part) => part_row(ui, shown, part, pointed.clicked.is_some(), &mut corrections),
            None => drop(ui.weak("Click a part, and then its joint in the preview.")),
        }
        summary(ui, shown);
        if !corrections.is_empty() && ui.button("Guess all parts").clicked() {
            corrections.clear();
        }
        (corrections != *shown.corrections).then_some(corrections)
    }
}

fn part_row(
    ui: &mut Ui,
    shown: &Shown<'_>,
    part: BodyPart,
    starts_picking: bool,
    corrections: &mut BodyJoints,
) {
    let (joint, words) = (shown.map.joint(part), part.to_string());
    line(ui, &(words[..1].to_uppercase() + &words[1..]), "", |ui, width| {
        let listed = dropdown(
            ui,
            "Joint of the part",
            shown.name(joint),
            width - 2.0 * (theme::ROW_HEIGHT + 12.0),
            |ui| {
                let all = [None].into_iter().chain((0..shown.model.skeleton.len()).map(Some));
                options(ui, all.map(|it| (shown.name(it).to_owned(), it == joint, it)).collect())
            },
        );
        let clicked =
            joint_pick::button_among(ui, "Click the joint of the part", shown.among, starts_picking);
        let clicked = clicked.and_then(|name| shown.model.skeleton.find(&name)).map(Some);
        if let Some(chosen) = clicked.or(listed).filter(|&chosen| chosen != joint) {
            let name = chosen.map(|joint| shown.name(Some(joint)).to_owned()).unwrap_or_default();
            corrections.retain(|_, other| other.is_empty() || *other != name);
            corrections.insert(part, name);
        }
        if corrections.contains_key(&part)
            && tool(ui, glyph::ARROW_COUNTER_CLOCKWISE, "Guess this part").clicked()
        {
            corrections.remove(&part);
        }
    });
}

/// What follows from the parts.
fn summary(ui: &mut Ui, shown: &Shown<'_>) {
    let prefix = text::shared_prefix(shown.model.skeleton.names());
    let mut list = |label: &str, help: &str, joints: &mut dyn Iterator<Item = usize>| {
        let names: Vec<&str> = joints.map(|joint| text::without(shown.name(Some(joint)), prefix)).collect();
        if !names.is_empty() {
            line(ui, label, help, |ui, _| ui.add(egui::Label::new(names.join(", ")).wrap()));
        }
    };
    list("Spine", "From the hips to the chest.", &mut shown.map.spine.iter().copied());
    list("Neck", "From the chest to the head.", &mut shown.map.neck.iter().copied());
    let mut twists = (0..shown.model.skeleton.len()).filter(|&joint| shown.map.is_twist(joint));
    list("Twist joints", "They divide a limb's bone, or spread its roll.", &mut twists);
    if shown.map.legs.iter().all(Option::is_some) && shown.among == Among::Model {
        let legs = if shown.map.on_four_legs { "four" } else { "two" };
        let stance = format!("On {legs} legs, facing {}", Axis::nearest(shown.map.forward()));
        line(ui, "Stands", "On four legs, the front ones are the arms.", |ui, _| ui.label(stance));
    }
}
