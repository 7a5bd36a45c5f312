//! The 3D preview, with its overlays.

use eframe::egui::{self, Align2, RichText, Ui, vec2};
use eframe::egui_wgpu::RenderState;
use egui_phosphor::regular as glyph;
use limber_document::kinds::Mask;
use limber_document::{Rehearsal, Scope};
use limber_runtime::{Target, Value};

use super::parts::Parts;
use crate::command::Command;
use crate::context::{Action, Context};
use crate::preview::Control;
use crate::theme;
use crate::viewport::{Scene, Viewport};
use crate::widgets::{self, toggle, tool};

pub struct Stage {
    viewport: Viewport,
    /// The view of the second dataset, while two are compared.
    beside: Option<Viewport>,
    render_state: Option<RenderState>,
    skeleton: bool,
    trail: bool,
    parts: Parts,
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
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let preview = cx.preview;
        let Some(model) = &preview.model else {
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
        let scene = Scene {
            model: &visible,
            joints: &preview.joints,
            world: preview
                .audition
                .as_ref()
                .map_or(preview.world, |audition| preview.world * audition.placement()),
            show_skeleton: self.skeleton,
            trail: if self.trail && preview.audition.is_none() { &preview.trail } else { &[] },
            joint_weights: weights.as_deref(),
            highlighted_joint: preview.highlighted_joint,
            colors: theme::colors().scene,
        };
        let area = ui.available_rect_before_wrap();
        let twin = preview
            .twin
            .as_ref()
            .filter(|twin| twin.joints.len() == preview.joints.len() && preview.audition.is_none());
        match twin {
            None => drop(self.viewport.show(ui, &scene)),
            Some(twin) => {
                let (left, right) = area.split_left_right_at_fraction(0.5);
                let beside = self.beside.get_or_insert_with(|| Viewport::new(self.render_state.as_ref()));
                beside.follow = self.viewport.follow;
                let second = Scene { joints: &twin.joints, world: twin.world, trail: &[], ..scene };
                let halves = [
                    (&mut self.viewport, &scene, left.with_max_x(left.right() - 1.0), &preview.dataset),
                    (beside, &second, right, &twin.dataset),
                ];
                for (viewport, scene, half, dataset) in halves {
                    viewport.show(
                        &mut ui.new_child(
                            egui::UiBuilder::new().id_salt(half.left() > area.left()).max_rect(half),
                        ),
                        scene,
                    );
                    let font = egui::FontId::proportional(theme::BODY_SIZE);
                    ui.painter_at(half).text(
                        half.center_bottom() - vec2(0.0, 6.0),
                        Align2::CENTER_BOTTOM,
                        cx.document.title(dataset),
                        font,
                        theme::colors().strong,
                    );
                }
            }
        }
        for (key, _) in cx
            .document
            .children(&Scope::Parameters)
            .filter(|(_, item)| item.kind.control_parameter().is_some())
        {
            if let Some(Value::Target(Target::World(mut at, turn))) = preview.value(key)
                && self.viewport.handle(ui, ui.id().with(key), &cx.document.title(key), &mut at)
            {
                cx.control(Control::Set(key.clone(), Value::Target(Target::World(at, turn))));
            }
        }

        let overlay = |ui: &mut Ui, layout: egui::Layout| {
            ui.new_child(egui::UiBuilder::new().max_rect(area.shrink(6.0)).layout(layout))
        };
        let mut corner = overlay(ui, egui::Layout::right_to_left(egui::Align::Min));
        self.buttons(&mut corner);
        self.parts.menu(&mut corner, model);
        let mut top = overlay(ui, egui::Layout::top_down(egui::Align::Min));
        top.set_max_width(area.width() - 150.0);
        status(&mut top, cx);
        if twin.is_none() {
            readouts(ui, cx, area);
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
    if let Some(audition) = &preview.audition {
        if banner(ui, format!("Clip: {}", audition.name), "Back to the graph") {
            cx.control(Control::EndAudition);
        }
        return;
    }
    if let Some(rehearsing) = &preview.rehearsing {
        let text = match &rehearsing.what {
            Rehearsal::Transition { from, .. } => format!("One transition from {}", cx.document.title(from)),
            Rehearsal::Solo(key) | Rehearsal::StartIn(key) => format!("Solo: {}", cx.document.title(key)),
        };
        if banner(ui, text, "Back to the whole graph") {
            cx.control(Control::Rehearse(None));
        }
    }
    if preview.shown_task.is_some() && banner(ui, "One task's pose".into(), "Back to the final pose") {
        cx.control(Control::ShowTask(None));
    }
    if preview.stale {
        let text =
            if preview.instance.is_some() { "Stale: the last good graph" } else { "The graph has errors" };
        ui.label(RichText::new(format!("{} {text}", glyph::WARNING)).color(theme::colors().warning));
    }
    let states = preview.instance.as_ref().map(limber_runtime::Instance::states).unwrap_or_default();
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
    let speed = preview.audition.as_ref().map_or(preview.speed, |audition| audition.speed());
    let events = preview
        .heard
        .iter()
        .filter(|_| preview.audition.is_none())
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
