//! The words over the preview: what it shows, and what the character is doing.

use eframe::egui::{self, Align2, RichText, Ui, vec2};
use egui_phosphor::regular as glyph;
use limber_document::Isolation;
use limber_runtime::{Detail, Instance};

use crate::context::Context;
use crate::panels::tasks::DETAILS;
use crate::preview::{Control, DebugControl, Source};
use crate::widgets::joint_pick;
use crate::{theme, widgets};

/// Says so whenever the picture is not simply the graph playing.
pub fn banners(ui: &mut Ui, cx: &mut Context<'_>) {
    let preview = cx.preview;
    let banner = |ui: &mut Ui, text: String, label: &str| {
        let text = widgets::text::fitted_in(ui, &text, ui.available_width() - 30.0);
        let button = egui::Button::new(RichText::new(text).color(theme::colors().strong))
            .right_text(glyph::X)
            .fill(theme::colors().selected_fill)
            .truncate();
        widgets::named(ui.add(button), label).on_hover_text(label).clicked()
    };
    if joint_pick::among(ui).is_some() && banner(ui, "Click a joint".into(), "Stop picking") {
        joint_pick::cancel(ui);
    }
    if let Some(hovered) = preview.shown_clip().filter(|_| preview.shows_hovered_clip()) {
        return drop(widgets::text::label(
            ui,
            &format!("Pointing at {}", hovered.name),
            theme::colors().strong,
        ));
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
    let lowered =
        DETAILS.iter().find(|(detail, _)| *detail == preview.view.detail && *detail != Detail::Full);
    if lowered.is_some_and(|(_, name)| banner(ui, format!("Detail: {name}"), "Back to full detail")) {
        cx.control(Control::Detail(Detail::Full));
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
    innermost.take(5).for_each(|path| drop(widgets::text::label(ui, path, theme::colors().live)));
}

/// The root's speed, and the latest events, at the bottom right.
pub fn readouts(ui: &Ui, cx: &Context<'_>, area: egui::Rect) {
    let preview = cx.preview;
    let speed = preview.shown_clip().map_or(preview.character.speed, |previewed| previewed.speed());
    let events = preview
        .character
        .events
        .iter()
        .filter(|_| preview.shown_clip().is_none())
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
