//! The reasons for what the selected item did in the frame on show.

use eframe::egui;
use eframe::egui::{RichText, Ui};
use egui_phosphor::regular as glyph;
use limber_debug::{Outcome, Verdict};

use super::debug;
use crate::context::Context;
use crate::preview::DebugControl;
use crate::{theme, widgets};

pub fn show(ui: &mut Ui, cx: &mut Context<'_>) {
    let debugger = &cx.preview.debugger;
    if debugger.verdicts.is_empty() {
        let text = "Why? Select a conduit, a transition, a machine's Entry or Global box, a selector, a behaviour matrix, a graph slot, a one-shot, a foot lock or motion matching.";
        return widgets::hint(ui, ui.available_rect_before_wrap(), text);
    }
    widgets::body(ui, "why", |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (index, verdict) in debugger.verdicts.iter().enumerate() {
            show_verdict(ui, verdict);
            // The options of one choice share its frame.
            let is_last = debugger
                .verdicts
                .get(index + 1)
                .is_none_or(|next| matches!(next.outcome, Outcome::Fired | Outcome::NotFired));
            if let Some(frame) = verdict.nearest.filter(|&frame| is_last && Some(frame) != debugger.frame()) {
                let did = if matches!(verdict.outcome, Outcome::Fired | Outcome::NotFired) {
                    "It fired"
                } else {
                    "The choice was made"
                };
                if ui.link(format!("{did} at frame {frame}")).clicked() {
                    debug(cx, DebugControl::Seek(frame));
                }
            }
            ui.add_space(5.0);
        }
    });
}

fn show_verdict(ui: &mut Ui, Verdict { title, outcome, reason, .. }: &Verdict) {
    let (sign, color) = match outcome {
        Outcome::Playing => (glyph::PLAY_CIRCLE, theme::colors().live),
        Outcome::Fired | Outcome::Chosen | Outcome::Kept | Outcome::Applied | Outcome::Swung => {
            (glyph::CHECK_CIRCLE, theme::colors().good)
        }
        Outcome::NotFired | Outcome::NotChosen | Outcome::NotApplied | Outcome::NotSwung => {
            (glyph::PROHIBIT, theme::colors().weak)
        }
    };
    let heading = format!("{title} {}", outcome.words());
    widgets::named(
        ui.add(egui::Label::new(RichText::new(format!("{sign} {heading}")).color(color)).wrap()),
        &heading,
    );
    ui.add(egui::Label::new(RichText::new(reason).color(theme::colors().strong)).wrap());
}
