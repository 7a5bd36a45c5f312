//! The conditions that arrows carry, each where it covers no state, badge or other label, and if possible no arrow.

use eframe::egui::{Align2, Pos2, Rect, Ui, Vec2, vec2};
use limber_document::kinds::Transition;
use limber_document::{Document, Key, Spot};

use super::scene::{Arrow, Scene};
use super::{BADGE_SIZE, Drawing};
use crate::canvas::boxes::Boxes;
use crate::context::Context;
use crate::theme;

/// Further out, the words could not be read.
pub const LEAST_ZOOM: f32 = 0.6;
const LETTER: f32 = 5.6;
const LINE: f32 = 13.5;
const PADDING: Vec2 = vec2(4.0, 1.5);
/// How far from its arrow a label clears the problem badge, which lies on the right too.
const PAST_BADGE: f32 = 24.0;
/// The shapes that are tried in turn, as a width and a number of lines.
const SHAPES: [(f32, usize); 4] = [(170.0, 1), (104.0, 2), (70.0, 3), (52.0, 2)];
/// The places along an arrow that are tried in turn.
const SHARES: [f32; 7] = [0.5, 0.38, 0.62, 0.26, 0.74, 0.15, 0.85];
/// Labels avoid arrows by points along them, this far apart. Among more arrows than `FEW_ARROWS` there is no free place
/// worth the search.
const DOT_SPACING: f32 = 8.0;
const MOST_DOTS: f32 = 200.0;
const FEW_ARROWS: usize = 100;

/// A machine's labels, and the problem badges that they were placed around.
#[derive(Default)]
pub struct Labels {
    badges: Option<Vec<Rect>>,
    placed: Vec<Label>,
}

impl Labels {
    pub fn conduit_at(&self, at: Pos2) -> Option<&Key> {
        self.placed.iter().find(|label| label.area.contains(at)).map(|label| &label.conduit)
    }
}

struct Label {
    conduit: Key,
    area: Rect,
    text: String,
    lines: usize,
    never_starts: bool,
}

fn words(document: &Document, transition: &Transition) -> String {
    let condition = document.condition_text(&transition.condition);
    match &transition.window {
        Some(window) if transition.condition == true.into() => format!("at {:.0}%", window.from * 100.0),
        Some(window) => format!("{condition}, from {:.0}%", window.from * 100.0),
        None => condition,
    }
}

/// How many lines a text takes at a width, if it is broken between words.
fn lines_of(text: &str, width: f32) -> usize {
    let (mut lines, mut left) = (1, width + LETTER);
    for word in text.split(' ').map(|word| (word.chars().count() + 1) as f32 * LETTER) {
        if word > left {
            lines += (word / (width + LETTER)).ceil() as usize;
            left = width + LETTER;
        }
        left -= word;
    }
    lines
}

fn place(document: &Document, arrow: &Arrow, has_badge: bool, taken: &Boxes, dots: &Boxes) -> Option<Label> {
    let transitions: Vec<&Transition> =
        arrow.transitions.iter().filter_map(|key| document.get(key)).collect();
    let never_starts = transitions.iter().all(|transition| transition.condition == false.into());
    let all =
        transitions.first().map(|_| transitions.iter().map(|transition| words(document, transition)))?;
    let text = if never_starts { "no condition".into() } else { all.collect::<Vec<_>>().join(" | ") };
    let whole = SHAPES.into_iter().filter(|&(width, lines)| lines_of(&text, width) <= lines);
    let (area, lines) = whole.chain(SHAPES.into_iter().skip(1)).find_map(|(width, most)| {
        let lines = lines_of(&text, width).min(most);
        let size =
            vec2(width.min(text.chars().count() as f32 * LETTER + 6.0), lines as f32 * LINE) + 2.0 * PADDING;
        let beside = |share: f32, side: f32| {
            let (at, along) = arrow.line.start(arrow.line.length() * share).end();
            let right = -along.rot90();
            let gap = if has_badge && side > 0.0 { PAST_BADGE } else { 2.0 };
            let reach = (right.x.abs() * size.x + right.y.abs() * size.y) / 2.0 + gap;
            Rect::from_center_size(at + right * reach * side, size)
        };
        let free = |side: f32| {
            let places = SHARES.into_iter().map(move |share| beside(share, side));
            places.filter(|area| taken.touching(*area).next().is_none())
        };
        // The right comes first, since it is away from an arrow that comes back beside this one. On another arrow, a
        // label reads as that one's condition.
        let clear = free(1.0).chain(free(-1.0)).find(|area| dots.touching(*area).next().is_none());
        Some((clear.or_else(|| free(1.0).next())?, lines))
    })?;
    Some(Label { conduit: arrow.key.clone(), area, text, lines, never_starts })
}

fn dots_along(arrow: &Arrow) -> impl Iterator<Item = Rect> {
    let length = arrow.line.length();
    let count = (length / DOT_SPACING).min(MOST_DOTS).ceil();
    (0..count as usize)
        .map(move |dot| Rect::from_pos(arrow.line.start(length * (dot as f32 + 0.5) / count).end().0))
}

fn place_all(document: &Document, scene: &Scene, badges: &[Rect]) -> Vec<Label> {
    let states = scene.shapes.values().map(|shape| shape.area.expand(2.0));
    let mut taken: Boxes = states.chain(badges.iter().copied()).collect();
    let avoided = if scene.arrows.len() <= FEW_ARROWS { &scene.arrows[..] } else { &[] };
    let dots: Boxes = avoided.iter().flat_map(dots_along).collect();
    // Short arrows have the fewest places to choose from.
    let mut arrows: Vec<&Arrow> = scene.arrows.iter().collect();
    arrows.sort_by_cached_key(|arrow| arrow.line.length() as u32);
    arrows
        .into_iter()
        .filter_map(|arrow| {
            let has_badge = badges.iter().any(|badge| badge.contains(arrow.badge()));
            place(document, arrow, has_badge, &taken, &dots).inspect(|label| taken.add(label.area))
        })
        .collect()
}

impl Drawing<'_> {
    pub(super) fn labels(&self, ui: &Ui, cx: &Context<'_>) {
        let (surface, colors) = (self.surface, theme::colors());
        if surface.zoom < LEAST_ZOOM {
            return;
        }
        // Problems are found in the background, so they can change while the scene stays.
        let marked =
            self.scene.arrows.iter().filter(|arrow| cx.checked.mark(&arrow.key.clone().into()).is_some());
        let badges: Vec<Rect> =
            marked.map(|arrow| Rect::from_center_size(arrow.badge(), BADGE_SIZE)).collect();
        let mut labels = self.scene.labels.borrow_mut();
        if labels.badges.as_ref() != Some(&badges) {
            *labels = Labels { placed: place_all(cx.document, self.scene, &badges), badges: Some(badges) };
        }
        for label in labels.placed.iter().filter(|label| surface.in_sight(label.area)) {
            let spot = Spot::from(label.conduit.clone());
            let color = match label.never_starts {
                _ if self.selected.contains(&spot) || self.is_hovered(&spot) => colors.selected,
                true => colors.warning,
                false => colors.text,
            };
            let width = label.area.width() - PADDING.x;
            let galley = surface.layout(&label.text, theme::SMALL_SIZE, width, label.lines, color);
            let words = Align2::CENTER_CENTER.align_size_within_rect(galley.size(), surface.area(label.area));
            surface.painter.rect_filled(
                words.expand2(vec2(2.0, 0.0)),
                3.0,
                theme::faded(colors.canvas, 0.85),
            );
            surface.painter.galley(words.min, galley, color);
            surface.label(ui, label.area, (&spot, "condition"), || format!("When {}", label.text));
        }
    }
}
