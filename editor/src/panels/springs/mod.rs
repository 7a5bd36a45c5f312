//! Editing spring bones: the inspector's part, and what the preview draws.

pub mod inspector;
mod keys;
pub mod overlay;

use eframe::egui::{Context, Id};
use limber_document::Key;

/// The row of a node that the inspector and the preview both have chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Chosen {
    Chain(usize),
    Collider(usize),
}

impl Chosen {
    fn id(node: &Key) -> Id {
        Id::new(("chosen spring", node))
    }

    fn of(context: &Context, node: &Key) -> Option<Self> {
        context.data(|data| data.get_temp(Self::id(node))).flatten()
    }

    fn set(context: &Context, node: &Key, chosen: Option<Self>) {
        context.data_mut(|data| data.insert_temp(Self::id(node), chosen));
        context.request_repaint();
    }
}
