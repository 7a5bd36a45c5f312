//! The 3D preview, with its overlays.

mod arena;
pub mod bodies;
mod feet;
mod ghost;
mod pointer;
mod source;
mod targets;

use eframe::egui;
use eframe::egui::{Align2, Response, RichText, Ui, vec2};
use eframe::egui_wgpu::RenderState;
use egui_phosphor::regular as glyph;
use glam::{Affine3A, Vec3};
use limber_document::Isolation;
use limber_document::kinds::{Driver, Mask, Ragdoll};
use limber_runtime::{Id, Instance};

use self::source::SourceSkeleton;
use super::parts::Parts;
use crate::command::Command;
use crate::context::{Action, Context};
use crate::preview::{Control, DebugControl, SideBySide, Source};
use crate::viewport::{Pen, Scene, Viewport};
use crate::widgets::joint_pick::{self, Among};
use crate::widgets::{toggle, tool};
use crate::{theme, widgets};

pub struct Stage {
    viewport: Viewport,
    /// The view of the second dataset, while two are compared.
    beside: Option<Viewport>,
    render_state: Option<RenderState>,
    skeleton: bool,
    trail: bool,
    source: bool,
    parts: Parts,
    /// The keyboard driver is listening, since the pointer is over the view.
    walking: bool,
    /// The graph has been told that the button is down on the character.
    pressed: bool,
}

impl Stage {
    pub fn new(render_state: Option<&RenderState>) -> Self {
        Self {
            viewport: Viewport::new(render_state),
            beside: None,
            render_state: render_state.cloned(),
            skeleton: false,
            parts: Parts::default(),
            trail: true,
            source: true,
            walking: false,
            pressed: false,
        }
    }

    /// Keeps the keys that walk the character from counting as shortcuts. Call it before those are read.
    pub fn keep_walking_keys(&mut self, ui: &Ui) {
        let walks = |event: &egui::Event| matches!(event, egui::Event::Key { key, modifiers, .. } if pointer::WALKING_KEYS.contains(key) && !modifiers.command);
        if std::mem::take(&mut self.walking) {
            ui.input_mut(|input| input.events.retain(|event| !walks(event)));
        }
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
        let visible = self.parts.visible(model);
        let herd = preview.scene.herd.as_ref().filter(|_| preview.clip.is_none() && !preview.shows_past());
        let crowd: Vec<_> = herd
            .iter()
            .flat_map(|herd| &herd.others)
            .map(|member| (member.pawn.world(), &member.joints[..]))
            .collect();
        let walls = herd.and_then(|herd| herd.walls()).into_iter().flat_map(arena::corners);
        let targets = targets::placed(cx).into_iter().map(|target| target.1);
        let world =
            preview.character.world * preview.clip.as_ref().map_or(Affine3A::IDENTITY, |it| it.placement());
        let source = SourceSkeleton::of(cx, model, &preview.poser.joints, world);
        let shown_source =
            source.as_ref().filter(|_| self.source || joint_pick::among(ui) == Some(Among::Source));
        let beside = shown_source.into_iter().flat_map(|source| source.joints.iter().copied());
        let landmarks: Vec<Vec3> =
            walls.map(|corner| Vec3::new(corner.x, 0.0, corner.y)).chain(targets).chain(beside).collect();
        let curves =
            preview.clip.as_ref().map_or_else(|| curves_of(&preview.character.instance), |it| it.curves());
        let scene = Scene {
            crowd: &crowd,
            landmarks: &landmarks,
            terrain: preview.scene.floor.terrain,
            holds_camera: preview.scene.player.is_airborne()
                || herd.is_some_and(|herd| herd.walls().is_some()),
            model: &visible,
            joints: &preview.poser.joints,
            curves: &curves,
            world,
            show_skeleton: self.skeleton || joint_pick::among(ui) == Some(Among::Model),
            trail: if self.trail && preview.clip.is_none() && herd.is_none() {
                &preview.character.trail
            } else {
                &[]
            },
            joint_weights: weights.as_deref(),
            highlighted_joint: preview.view.highlighted_joint,
            colors: theme::colors().scene,
        };
        let area = ui.available_rect_before_wrap();
        let second = preview.side_by_side.as_ref().filter(|second| {
            second.joints.len() == preview.poser.joints.len()
                && preview.clip.is_none()
                && !preview.shows_past()
        });
        let view = match second {
            None => self.viewport.show(ui, &scene),
            Some(second) => self.side_by_side(ui, cx, &scene, second),
        };
        if let Some(pen) = self.viewport.pen(ui) {
            if let Some(source) = shown_source {
                source.draw(&pen);
            }
            match joint_pick::among(ui) {
                Some(Among::Model) => pointer::pick_joint(ui, cx, &pen, &scene, &view),
                Some(Among::Source) => pointer::pick_source_joint(ui, &pen, shown_source, &view),
                None => self.interact(ui, cx, &pen, &scene, &view),
            }
        }

        let overlay = |ui: &mut Ui, layout: egui::Layout| {
            ui.new_child(egui::UiBuilder::new().max_rect(area.shrink(6.0)).layout(layout))
        };
        let mut corner = overlay(ui, egui::Layout::right_to_left(egui::Align::Min));
        self.buttons(&mut corner);
        if source.is_some() {
            self.source ^=
                toggle(&mut corner, glyph::USERS, "Show the source skeleton", self.source).clicked();
        }
        self.parts.menu(&mut corner, model);
        if tool(&mut corner, glyph::MOUNTAINS, "Choose the ground and the driver").clicked() {
            cx.act(Action::ShowTab(super::Tab::Scene));
        }
        let mut top = overlay(ui, egui::Layout::top_down(egui::Align::Min));
        top.set_max_width((area.width() - 200.0).max(0.0));
        status(&mut top, cx);
        if second.is_none() {
            readouts(ui, cx, area);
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
        beside.follow = self.viewport.follow;
        let curves = curves_of(&second.instance);
        let other = Scene {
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
                (half.center_bottom() - vec2(0.0, 6.0), egui::FontId::proportional(theme::BODY_SIZE));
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
            feet::show(ui, cx, pen, scene.world);
            return targets::show(ui, cx, pen);
        }
        // While a ragdoll is being edited, a click selects a body and does not push it.
        let editing = cx.focus.inspected().is_some_and(|key| cx.document.get::<Ragdoll>(key).is_some());
        if !editing && cx.preview.clip.is_none() {
            pointer::touch(ui, cx, pen, scene, &mut self.pressed);
        }
        let click = view.interact_pointer_pos().filter(|_| view.clicked());
        bodies::show(ui, cx, pen, scene, click);
        super::springs::overlay::show(ui, cx, pen, scene, click);
        if let Some(herd) = cx.preview.scene.herd.as_ref().filter(|_| cx.preview.clip.is_none()) {
            arena::show(ui, cx, pen, herd);
        }
        feet::show(ui, cx, pen, scene.world);
        targets::show(ui, cx, pen);
        if cx.preview.scene.settings.driver == Driver::Keyboard {
            self.walking = view.contains_pointer() && !ui.egui_wants_keyboard_input();
            pointer::walk(ui, cx, pen, self.walking);
        }
    }

    fn buttons(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 1.0;
        if tool(ui, glyph::CORNERS_OUT, "Frame the character").clicked() {
            self.viewport.frame_character();
        }
        let switches = [
            (&mut self.viewport.follow, glyph::VIDEO_CAMERA, "Follow the character"),
            (&mut self.trail, glyph::PATH, "Show the root-motion trail"),
            (&mut self.skeleton, glyph::BONE, "Show the skeleton"),
        ];
        for (on, glyph, label) in switches {
            *on ^= toggle(ui, glyph, label, *on).clicked();
        }
    }
}

fn curves_of(instance: &Option<Instance>) -> Vec<(Id, f32)> {
    instance.iter().flat_map(Instance::curves).collect()
}

/// Says so whenever the picture is not simply the graph playing.
fn status(ui: &mut Ui, cx: &mut Context<'_>) {
    let preview = cx.preview;
    let banner = |ui: &mut Ui, text: String, label: &str| {
        let button = egui::Button::new(RichText::new(text).color(theme::colors().strong))
            .right_text(glyph::X)
            .fill(theme::colors().selected_fill)
            .truncate();
        widgets::named(ui.add(button), label).on_hover_text(label).clicked()
    };
    if joint_pick::among(ui).is_some() && banner(ui, "Click a joint".into(), "Stop picking") {
        joint_pick::cancel(ui);
    }
    if let Some(previewed) = &preview.clip {
        if banner(ui, format!("Clip: {}", previewed.name), "Back to the graph") {
            cx.control(Control::EndClip);
        }
        return;
    }
    let debugger = &preview.debugger;
    let elsewhere = match (&debugger.source, debugger.cursor) {
        (Source::File(name), _) => Some((name.clone(), "Back to the preview", DebugControl::Close)),
        (_, Some(frame)) => Some((format!("Frame {frame}"), "Back to the latest frame", DebugControl::Live)),
        (Source::Game(game), None) => game
            .watched
            .as_ref()
            .map(|name| (format!("Game: {name}"), "Back to the preview", DebugControl::Close)),
        (Source::Preview, None) => None,
    };
    if let Some((text, label, request)) = elsewhere
        && banner(ui, text, label)
    {
        cx.control(Control::Debug(request));
    }
    if let Some(isolated) = &preview.isolated {
        let text = match &isolated.what {
            Isolation::Transition { from, .. } => format!("One transition from {}", cx.document.title(from)),
            Isolation::Solo(key) | Isolation::StartIn(key) => format!("Solo: {}", cx.document.title(key)),
        };
        if banner(ui, text, "Back to the whole graph") {
            cx.control(Control::Isolate(None));
        }
    }
    if preview.view.shown_task.is_some() && banner(ui, "One task's pose".into(), "Back to the final pose") {
        cx.control(Control::ShowTask(None));
    }
    if preview.stale {
        let text = if preview.character.instance.is_some() {
            "Stale: the last good graph"
        } else {
            "The graph has errors"
        };
        ui.label(RichText::new(format!("{} {text}", glyph::WARNING)).color(theme::colors().warning));
    }
    let states = preview.character.instance.as_ref().map(Instance::states).unwrap_or_default();
    let innermost =
        states.iter().filter(|path| !states.iter().any(|other| other.starts_with(&format!("{path}/"))));
    ui.spacing_mut().item_spacing.y = 0.0;
    innermost.take(5).for_each(|path| {
        drop(ui.add(egui::Label::new(RichText::new(path).color(theme::colors().live)).truncate()))
    });
}

/// The root's speed, and the latest events, at the bottom right.
fn readouts(ui: &Ui, cx: &Context<'_>, area: egui::Rect) {
    let preview = cx.preview;
    let speed = preview.clip.as_ref().map_or(preview.character.speed, |previewed| previewed.speed());
    let events = preview
        .character
        .events
        .iter()
        .filter(|_| preview.clip.is_none())
        .map(|heard| (heard.name.clone(), theme::colors().event.gamma_multiply(heard.glow.sqrt())));
    for (line, (text, color)) in
        [(format!("{speed:.2} m/s"), theme::colors().text)].into_iter().chain(events).take(9).enumerate()
    {
        let at = area.right_bottom() - vec2(8.0, 6.0 + line as f32 * 15.0);
        ui.painter().text(
            at,
            Align2::RIGHT_BOTTOM,
            text,
            egui::FontId::proportional(theme::NODE_TEXT_SIZE),
            color,
        );
    }
}
