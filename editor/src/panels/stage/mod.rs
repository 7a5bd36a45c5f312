//! The 3D preview, with its overlays.

mod arena;
pub mod bodies;
mod controls;
mod feet;
mod ghost;
mod keyboard;
mod paths;
mod pointer;
mod sockets;
mod source;
mod status;
mod targets;
mod trails;

use std::collections::BTreeSet;
use std::sync::Arc;

use eframe::egui;
use eframe::egui::{Align2, Response, Ui, vec2};
use eframe::egui_wgpu::RenderState;
use glam::{Affine3A, Mat4, Vec3};
use limber_document::Key;
use limber_document::kinds::{Driver, Kind, Mask, Ragdoll};
use limber_import::Model;
use limber_runtime::{Id, Instance};

use self::keyboard::Keyboard;
use self::source::SourceSkeleton;
use super::parts::Parts;
use crate::command::Command;
use crate::context::{Action, Context};
use crate::preview::SideBySide;
use crate::viewport::{OnionSkin, Pen, Scene, Viewport};
use crate::widgets::joint_pick::{self, Among};
use crate::{theme, widgets};

pub struct Stage {
    viewport: Viewport,
    /// The view of the second dataset, while two are compared.
    beside: Option<Viewport>,
    /// That view was on show in the last frame.
    is_split: bool,
    render_state: Option<RenderState>,
    skeleton: bool,
    trail: bool,
    source: bool,
    parts: Parts,
    onion_skins: bool,
    fill_light: bool,
    /// The names of the joints that have trails.
    trailed: BTreeSet<String>,
    /// Their points in the last frame.
    trails: Vec<Vec<(i8, Vec3)>>,
    keyboard: Keyboard,
    /// The graph has been told that the button is down on the character.
    pressed: bool,
}

impl Stage {
    pub fn new(render_state: Option<&RenderState>) -> Self {
        Self {
            viewport: Viewport::new(render_state),
            beside: None,
            is_split: false,
            render_state: render_state.cloned(),
            skeleton: false,
            parts: Parts::default(),
            trail: true,
            source: true,
            onion_skins: false,
            fill_light: true,
            trailed: BTreeSet::new(),
            trails: Vec::new(),
            keyboard: Keyboard::default(),
            pressed: false,
        }
    }

    /// Keeps the keyboard driver's keys from counting as shortcuts. Call it before those are read.
    pub fn keep_walking_keys(&mut self, ui: &Ui) {
        self.keyboard.take_keys(ui);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let preview = cx.preview;
        let Some(model) = &preview.poser.model else {
            return widgets::body(ui, "no model", |ui| {
                ui.colored_label(theme::colors().error, cx.project.assets().err().unwrap_or_default());
                if ui.button("Locate model…").clicked() {
                    cx.act(Action::Command(Command::LocateModel));
                }
            });
        };
        let mask = cx.focus.mask(cx.document).and_then(|mask| cx.document.get::<Mask>(mask));
        let weights = mask.map(|mask| mask.weights_on(&model.skeleton));
        let (whole, props) = dressed(cx, model, &preview.dataset);
        self.parts.follow(cx.document);
        let (visible, clip) = (self.parts.visible(whole), preview.shown_clip());
        let moments = if self.onion_skins { trails::onion_skins(preview) } else { Vec::new() };
        let onion_skins: Vec<OnionSkin<'_>> = moments
            .iter()
            .map(|(it, when)| OnionSkin { world: it.world, joints: &it.joints, when: *when })
            .collect();
        let picked = preview.view.picked_joint.as_ref().and_then(|joint| model.skeleton.find(joint));
        let herd = preview.scene.herd.as_ref().filter(|_| clip.is_none() && !preview.shows_past());
        let crowd: Vec<_> = herd
            .iter()
            .flat_map(|herd| &herd.others)
            .map(|member| (member.pawn.world(), &member.joints[..]))
            .collect();
        let walls = herd.and_then(|herd| herd.walls()).into_iter().flat_map(arena::corners);
        let targets = targets::placed(cx).into_iter().map(|target| target.1);
        let world = preview.character.world * clip.map_or(Affine3A::IDENTITY, |it| it.placement());
        let source = SourceSkeleton::of(cx, model, &preview.poser.joints, world);
        let shown_source =
            source.as_ref().filter(|_| self.source || joint_pick::among(ui) == Some(Among::Source));
        let beside = shown_source.into_iter().flat_map(|source| source.joints.iter().copied());
        let landmarks: Vec<Vec3> =
            walls.map(|corner| Vec3::new(corner.x, 0.0, corner.y)).chain(targets).chain(beside).collect();
        let curves = clip.map_or_else(|| curves_of(&preview.character.instance), |it| it.curves());
        let scene = Scene {
            crowd: &crowd,
            props: &props,
            onion_skins: &onion_skins,
            fill_light: self.fill_light,
            landmarks: &landmarks,
            terrain: preview.scene.floor.terrain,
            holds_camera: preview.scene.player.is_airborne()
                || herd.is_some_and(|herd| herd.walls().is_some()),
            model: &visible,
            joints: &preview.poser.joints,
            curves: &curves,
            world,
            show_skeleton: self.skeleton || joint_pick::among(ui) == Some(Among::Model),
            trail: if self.trail && clip.is_none() && herd.is_none() {
                &preview.character.trail
            } else {
                &[]
            },
            joint_weights: weights.as_deref(),
            highlighted_joint: preview.view.highlighted_joint.or(picked),
            colors: theme::colors().scene,
        };
        let area = ui.available_rect_before_wrap();
        let second = preview.side_by_side.as_ref().filter(|second| {
            second.joints.len() == preview.poser.joints.len() && clip.is_none() && !preview.shows_past()
        });
        let view = match second {
            None => {
                self.is_split = false;
                self.viewport.show(ui, &scene)
            }
            Some(second) => self.side_by_side(ui, cx, &scene, second),
        };
        if let Some(pen) = self.viewport.pen(ui) {
            if let Some(source) = shown_source.filter(|_| !preview.shows_hovered_clip()) {
                source.draw(&pen);
            }
            self.trails = trails::of(preview, &scene, &self.trailed);
            trails::show(ui, &pen, &scene, &self.trails);
            let is_driven =
                preview.scene.settings.driver == Driver::Keyboard && clip.is_none() && !preview.shows_past();
            let listening = is_driven && view.contains_pointer() && !ui.egui_wants_keyboard_input();
            self.keyboard.drive(ui, cx, &pen, listening);
            match joint_pick::among(ui) {
                None if preview.shows_hovered_clip() => {}
                Some(Among::Model) => pointer::pick_joint(ui, cx, &pen, &scene, &view),
                Some(Among::Source) => pointer::pick_source_joint(ui, &pen, shown_source, &view),
                None => self.interact(ui, cx, &pen, &scene, &view),
            }
        }

        let picked = picked.map(|joint| &model.skeleton.names()[joint]);
        self.controls(ui, cx, area, whole, picked, source.is_some());
        if second.is_none() {
            status::readouts(ui, cx, area);
        }
    }

    /// Returns the response of the first character's half.
    fn side_by_side(
        &mut self,
        ui: &mut Ui,
        cx: &Context<'_>,
        scene: &Scene<'_>,
        second: &SideBySide,
    ) -> Response {
        let area = ui.available_rect_before_wrap();
        let (left, right) = area.split_left_right_at_fraction(0.5);
        let beside = self.beside.get_or_insert_with(|| Viewport::new(self.render_state.as_ref()));
        if !std::mem::replace(&mut self.is_split, true) {
            beside.aim_like(&self.viewport);
        }
        beside.follow = self.viewport.follow;
        let curves = curves_of(&second.instance);
        let (whole, props) =
            dressed(cx, cx.preview.poser.model.as_ref().unwrap_or(scene.model), &second.dataset);
        let other = Scene {
            model: &self.parts.visible(whole),
            props: &props,
            onion_skins: &[],
            joints: &second.joints,
            curves: &curves,
            world: second.pawn.world(),
            trail: &[],
            ..*scene
        };
        let halves = [
            (&mut self.viewport, scene, left.with_max_x(left.right() - 1.0), &cx.preview.dataset),
            (beside, &other, right, &second.dataset),
        ];
        let [first, _] = halves.map(|(viewport, scene, half, dataset)| {
            let view = viewport.show(
                &mut ui.new_child(egui::UiBuilder::new().id_salt(half.left() > area.left()).max_rect(half)),
                scene,
            );
            let (at, font) =
                (half.center_bottom() - vec2(0.0, 26.0), egui::FontId::proportional(theme::BODY_SIZE));
            ui.painter_at(half).text(
                at,
                Align2::CENTER_BOTTOM,
                cx.document.title(dataset),
                font,
                theme::colors().strong,
            );
            view
        });
        first
    }

    /// Draws what lies over the picture, and follows the pointer and the keys. Later things lie on top.
    fn interact(&mut self, ui: &Ui, cx: &mut Context<'_>, pen: &Pen, scene: &Scene<'_>, view: &Response) {
        if cx.preview.shows_past() {
            // A ghost in the very same pose would only mottle the character.
            let differing = cx.preview.past.ghost.iter().filter(|it| {
                (it.world, &it.joints) != (cx.preview.character.world, &cx.preview.poser.joints)
            });
            differing.for_each(|ghost| ghost::show(pen, ghost, &scene.model.skeleton));
            super::springs::overlay::show(ui, cx, pen, scene, None);
            paths::show(cx, pen, scene.world);
            feet::show(ui, cx, pen, scene.world);
            pointer::pick_bone(ui, cx, pen, scene, view);
            sockets::show(ui, cx, pen, scene, self.skeleton);
            return targets::show(ui, cx, pen);
        }
        // While a ragdoll is being edited, a click selects a body and does not push it.
        let editing = cx.focus.inspected().is_some_and(|key| cx.document.get::<Ragdoll>(key).is_some());
        // With the skeleton on show, it picks a bone.
        if !editing && cx.preview.clip.is_none() && (!self.skeleton || self.pressed) {
            pointer::touch(ui, cx, pen, scene, &mut self.pressed);
        }
        let inspected = cx.focus.inspected().and_then(|key| cx.document.item(key));
        if !editing && !inspected.is_some_and(|item| matches!(item.kind, Kind::SpringBones(_))) {
            pointer::pick_bone(ui, cx, pen, scene, view);
        }
        let click = view.interact_pointer_pos().filter(|_| view.clicked());
        bodies::show(ui, cx, pen, scene, click);
        super::springs::overlay::show(ui, cx, pen, scene, click);
        if let Some(herd) = cx.preview.scene.herd.as_ref().filter(|_| cx.preview.clip.is_none()) {
            arena::show(ui, cx, pen, herd);
        }
        paths::show(cx, pen, scene.world);
        feet::show(ui, cx, pen, scene.world);
        targets::show(ui, cx, pen);
        sockets::show(ui, cx, pen, scene, self.skeleton || cx.preview.view.selected_socket.is_some());
    }

    /// The points of the joints' trails, in the world.
    pub fn trails(&self) -> Vec<Vec<Vec3>> {
        self.trails.iter().map(|trail| trail.iter().map(|point| point.1).collect()).collect()
    }
}

/// The model with a dataset's mesh and props, and where those props hang.
fn dressed<'a>(
    cx: &Context<'a>,
    model: &'a Arc<Model>,
    dataset: &Key,
) -> (&'a Arc<Model>, Vec<(usize, Mat4)>) {
    match cx.preview.outfit(dataset).filter(|outfit| outfit.model.skeleton.len() == model.skeleton.len()) {
        Some(outfit) => (&outfit.model, outfit.placements(cx.document, dataset)),
        None => (model, Vec::new()),
    }
}

fn curves_of(instance: &Option<Instance>) -> Vec<(Id, f32)> {
    instance.iter().flat_map(Instance::curves).collect()
}
