//! Taking what is dragged in from another panel.

use std::sync::Arc;

use eframe::egui::{DragAndDrop, Pos2, Rect, Ui};

use crate::context::Dragged;

/// Something that is held over a place which may take it.
pub struct Offer {
    pub dragged: Arc<Dragged>,
    pub pointer: Pos2,
}

impl Offer {
    pub fn over(ui: &Ui, area: Rect) -> Option<Self> {
        let pointer = ui.pointer_latest_pos().filter(|_| ui.rect_contains_pointer(area))?;
        Some(Self { dragged: DragAndDrop::payload(ui.ctx())?, pointer })
    }

    /// Whether it has been let go. Nothing else can then take it.
    pub fn take_if_dropped(&self, ui: &Ui) -> bool {
        let is_dropped = ui.input(|input| input.pointer.any_released());
        if is_dropped {
            DragAndDrop::clear_payload(ui.ctx());
        }
        is_dropped
    }
}
