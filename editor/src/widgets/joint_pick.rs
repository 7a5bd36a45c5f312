//! Choosing a joint by clicking the skeleton. A field asks, the preview answers, and neither knows the other.

use eframe::egui::{Context, Id, Ui};
use egui_phosphor::regular as glyph;

use super::toggle;

/// Whose joints can be clicked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    Model,
    /// The skeleton that the previewed clip comes from.
    Source,
}

#[derive(Clone)]
struct Request {
    among: Among,
    field: Id,
    /// The last frame in which the field was on show. A request ends with its field.
    seen: u64,
    answer: Option<String>,
    /// The joints that cannot be the answer.
    skipped: Vec<usize>,
}

fn id() -> Id {
    Id::new("joint pick")
}

fn request(context: &Context) -> Option<Request> {
    let request = context.data(|data| data.get_temp::<Request>(id()));
    request.filter(|request| request.seen + 2 >= context.cumulative_frame_nr())
}

/// A button that starts or cancels picking. Returns the joint's name once one has been clicked.
pub fn button(ui: &mut Ui, label: &str) -> Option<String> {
    button_among(ui, label, Among::Model, false)
}

/// The same, where a click passes through some joints.
pub fn button_skipping(ui: &mut Ui, label: &str, skipped: Vec<usize>) -> Option<String> {
    ask(ui, label, Among::Model, false, skipped)
}

/// The same for either skeleton. With `starts`, picking starts without a click.
pub fn button_among(ui: &mut Ui, label: &str, among: Among, starts: bool) -> Option<String> {
    ask(ui, label, among, starts, Vec::new())
}

fn ask(ui: &mut Ui, label: &str, among: Among, starts: bool, skipped: Vec<usize>) -> Option<String> {
    let field = ui.id().with(label);
    let ours = request(ui).filter(|request| request.field == field);
    let clicked = toggle(ui, glyph::CROSSHAIR, label, ours.is_some()).clicked();
    let answer = ours.as_ref().and_then(|request| request.answer.clone());
    if (starts || ours.is_some() != clicked) && answer.is_none() {
        let seen = ui.cumulative_frame_nr();
        ui.data_mut(|data| data.insert_temp(id(), Request { among, field, seen, answer: None, skipped }));
    } else if ours.is_some() {
        cancel(ui);
    }
    answer
}

/// Whose joint is asked for, if one is.
pub fn among(context: &Context) -> Option<Among> {
    request(context).filter(|request| request.answer.is_none()).map(|request| request.among)
}

pub fn skipped(context: &Context) -> Vec<usize> {
    request(context).map_or_else(Vec::new, |request| request.skipped)
}

pub fn answer(context: &Context, joint: &str) {
    if let Some(request) = request(context) {
        context
            .data_mut(|data| data.insert_temp(id(), Request { answer: Some(joint.to_owned()), ..request }));
        context.request_repaint();
    }
}

pub fn cancel(context: &Context) {
    context.data_mut(|data| data.remove::<Request>(id()));
    context.request_repaint();
}
