//! The boxes on a canvas, for asking which lie near a place without looking at all of them.

use eframe::egui::Rect;
use rstar::primitives::Rectangle;
use rstar::{AABB, RTree};

#[derive(Default)]
pub struct Boxes(RTree<Rectangle<[f32; 2]>>);

fn corners(area: Rect) -> AABB<[f32; 2]> {
    AABB::from_corners(area.min.into(), area.max.into())
}

impl FromIterator<Rect> for Boxes {
    fn from_iter<T: IntoIterator<Item = Rect>>(areas: T) -> Self {
        Self(RTree::bulk_load(
            areas.into_iter().filter(Rect::is_finite).map(|area| corners(area).into()).collect(),
        ))
    }
}

impl Boxes {
    pub fn count(&self) -> usize {
        self.0.size()
    }

    pub fn add(&mut self, area: Rect) {
        if area.is_finite() {
            self.0.insert(corners(area).into());
        }
    }

    pub fn touching(&self, area: Rect) -> impl Iterator<Item = Rect> {
        let found = self.0.locate_in_envelope_intersecting(&corners(area));
        found.map(|it| Rect::from_min_max(it.lower().into(), it.upper().into()))
    }
}
