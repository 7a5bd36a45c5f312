//! Where things stand on a canvas: their sizes, and a tidy place for those that have none stored.

mod cycles;
mod grid;
mod machine;
mod nodes;
mod rows;

use std::collections::BTreeMap;

use glam::Vec2;

pub use self::rows::{Row, Widget, rows};
use crate::kinds::{Comment, Kind};
use crate::reflect::{PinInfo, Socket};
use crate::{Document, Part, Scope, Spot};

/// The height of a node's heading.
pub const HEADER: f32 = 26.0;
/// The height of a node's row.
pub const ROW: f32 = 22.0;
/// The space under a node's last row.
pub(crate) const FOOT: f32 = 5.0;

/// The room of a canvas in a window of 1600 by 900. Positions that are not stored must not depend on the real window.
const USUAL_VIEW: Vec2 = Vec2::new(760.0, 470.0);

/// A box on a canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The top left corner.
    pub min: Vec2,
    /// The width and the height.
    pub size: Vec2,
}

impl Frame {
    /// The bottom right corner.
    pub fn max(self) -> Vec2 {
        self.min + self.size
    }

    /// Whether two boxes come closer than `gap`.
    pub fn touches(self, other: Self, gap: f32) -> bool {
        (self.min - gap).cmplt(other.max()).all() && (other.min - gap).cmplt(self.max()).all()
    }

    /// The same box, moved straight up or down until it is clear of all the `others`.
    pub fn clear_of(mut self, others: &Frames, upwards: bool) -> Self {
        while let Some(blocker) = others.values().find(|other| self.touches(**other, 6.0)) {
            self.min.y = if upwards { blocker.min.y - self.size.y - 14.0 } else { blocker.max().y + 14.0 };
        }
        self
    }
}

/// The boxes of a canvas.
pub type Frames = BTreeMap<Spot, Frame>;

/// The boxes of a canvas that a new one must not cover: all but the comments.
pub fn blockers(document: &Document, scope: &Scope) -> Frames {
    let mut all = frames(document, scope);
    all.retain(|spot, _| !is_comment(document, spot));
    all
}

/// The width that a title needs beside an icon, from a rough width per letter.
fn title_width(title: &str, min: f32, max: f32) -> f32 {
    let letters: f32 = title.chars().map(|letter| if letter.is_ascii() { 7.2 } else { 13.5 }).sum();
    ((letters + 52.0).clamp(min, max) / 10.0).ceil() * 10.0
}

/// The size of something on the canvas `scope`.
pub fn size(document: &Document, scope: &Scope, spot: &Spot) -> Vec2 {
    let title = spot.key().map(|key| document.title(key)).unwrap_or_default();
    match spot.key().and_then(|key| document.item(key)).map(|item| &item.kind) {
        Some(Kind::Comment(Comment { width, height, .. })) => {
            let side = |length: f32, least: f32| if length >= least { length.min(1e5) } else { least };
            Vec2::new(side(*width, 80.0), side(*height, 30.0))
        }
        Some(Kind::State(_)) => Vec2::new(title_width(&title, 130.0, 280.0), 50.0),
        None if scope.part() == Some(Part::States) => Vec2::new(130.0, 34.0),
        _ => {
            let rows = rows(document, scope, spot);
            // A node that grows for a choice stays clear of the next column.
            let needs = rows.iter().map(|row| match row.widget {
                Widget::Plain | Widget::AddRow => 170.0,
                Widget::LongChoice => 210.0,
                Widget::Wide => 230.0,
            });
            let least = needs.fold(100.0, f32::max);
            // A node without rows shows its live value in its heading.
            let width = title_width(&title, least, 280.0) + if rows.is_empty() { 30.0 } else { 0.0 };
            Vec2::new(width, HEADER + rows.len() as f32 * ROW + if rows.is_empty() { 0.0 } else { FOOT })
        }
    }
}

/// What a canvas shows: its boxes, and its items other than conduits.
pub fn spots(document: &Document, scope: &Scope) -> Vec<Spot> {
    let boxes = match scope {
        Scope::In(machine, Part::States) => vec![machine.scope(Part::Entry), machine.scope(Part::Global)],
        Scope::In(owner, part) => {
            let pins = document.item(owner).map_or(&[][..], |owner| &owner.survey.pins);
            Vec::from_iter(pins.iter().any(|pin| pin.field.hint.inside == Some(*part)).then(|| scope.clone()))
        }
        _ => Vec::new(),
    };
    let items = document.children(scope).filter(|(_, item)| !matches!(item.kind, Kind::Conduit(_)));
    boxes.into_iter().map(Spot::Box).chain(items.map(|(key, _)| key.clone().into())).collect()
}

/// The box on the canvas `scope` that shows a pin. The pins of the canvas's owner are on its result.
pub fn pin_owner(scope: &Scope, socket: &Socket, pin: &PinInfo) -> Spot {
    if pin.field.hint.inside.is_some() { Spot::Box(scope.clone()) } else { socket.key.clone().into() }
}

/// Whether something is a comment, which other boxes may lie on.
pub fn is_comment(document: &Document, spot: &Spot) -> bool {
    spot.key().is_some_and(|key| document.get::<Comment>(key).is_some())
}

/// A fresh layout of a canvas, whatever is stored. Comments stand in a row above the rest.
pub fn tidy(document: &Document, scope: &Scope) -> Frames {
    tidy_for(document, scope, None)
}

/// The same, with a machine shaped to be read in a view of this size.
pub fn tidy_for(document: &Document, scope: &Scope, view: Option<Vec2>) -> Frames {
    let (comments, others): (Vec<Spot>, Vec<Spot>) =
        spots(document, scope).into_iter().partition(|spot| is_comment(document, spot));
    let mut frames = match scope.part() {
        Some(Part::States) => machine::tidy(document, scope, &others, view),
        _ => nodes::tidy(document, scope, &others),
    };
    let mut corner = frames.values().map(|frame| frame.min).reduce(Vec2::min).unwrap_or_default();
    for comment in comments {
        let size = size(document, scope, &comment);
        frames.insert(comment, Frame { min: Vec2::new(corner.x, corner.y - size.y - 24.0), size });
        corner.x += size.x + 20.0;
    }
    frames
}

/// Where everything on a canvas stands. What has no stored position goes to a free place near where a
/// tidy layout would have it.
pub fn frames(document: &Document, scope: &Scope) -> Frames {
    let stored = |spot: Spot| {
        let frame = Frame { min: document.position(&spot)?, size: size(document, scope, &spot) };
        Some((spot, frame))
    };
    let all = spots(document, scope);
    let mut frames: Frames = all.iter().cloned().filter_map(stored).collect();
    if frames.len() == all.len() {
        return frames;
    }
    if frames.is_empty() {
        return tidy_for(document, scope, Some(USUAL_VIEW));
    }
    let fresh = tidy(document, scope);
    let mut missing: Vec<(&Spot, Frame)> = fresh
        .iter()
        .filter(|(spot, _)| !frames.contains_key(spot))
        .map(|(spot, frame)| (spot, *frame))
        .collect();
    missing.sort_by(|a, b| b.1.min.x.total_cmp(&a.1.min.x).then(a.1.min.y.total_cmp(&b.1.min.y)));
    for (spot, tidy) in missing {
        let distance = |other: &Spot| fresh[other].min.distance_squared(tidy.min);
        let consumer =
            nodes::consumer(document, scope, spot).filter(|consumer| frames.contains_key(consumer));
        let anchor =
            consumer.or_else(|| frames.keys().min_by(|a, b| distance(a).total_cmp(&distance(b))).cloned());
        let shift = anchor.map_or(Vec2::ZERO, |anchor| frames[&anchor].min - fresh[&anchor].min);
        let mut frame = Frame { min: tidy.min + shift, ..tidy };
        let solid =
            || frames.iter().filter(|(other, _)| !is_comment(document, other)).map(|(_, frame)| frame);
        while let Some(blocker) = solid().find(|other| frame.touches(**other, 12.0)) {
            frame.min.y = blocker.max().y + 16.0;
        }
        frames.insert(spot.clone(), frame);
    }
    frames
}
