//! The conditions that arrows carry, each where it covers no state, badge, other label or other arrow.

use std::cell::OnceCell;

use eframe::egui::{Align2, Pos2, Rect, Ui, Vec2, vec2};
use limber_document::kinds::Transition;
use limber_document::{Document, Key, Spot};

use super::scene::{Arrow, Scene};
use super::{BADGE_SIZE, Drawing};
use crate::canvas::boxes::Boxes;
use crate::canvas::shapes::Line;
use crate::context::Context;
use crate::theme;

/// Against their usual size on the screen, words cannot be read below the first, and are easy to read from the second.
const LEGIBLE: f32 = 0.6;
const COMFORTABLE: f32 = 0.88;
/// What a label's size is multiplied by to make up for the zoom, where it has the room.
const SCALES: [f32; 5] = [1.0, 1.15, 1.3, 1.5, 1.75];
const LETTER: f32 = 5.6;
const LINE: f32 = 13.5;
const PADDING: Vec2 = vec2(4.0, 1.5);
/// How far from its arrow a label clears the problem badge, which lies on the right too.
const PAST_BADGE: f32 = 24.0;
/// How far from its arrow an enlarged label clears the states at its ends, when it is wider than their gap.
const PAST_STATES: f32 = 28.0;
/// The room that is left to an arrow's head, and to the number of its transitions.
const HEAD: f32 = 6.0;
const COUNT_SIZE: Vec2 = Vec2::splat(13.0);
/// The shapes that are tried in turn, as a width and a number of lines: for the whole text, and then for its start.
const SHAPES: [(f32, usize); 6] = [(170.0, 1), (136.0, 2), (104.0, 2), (104.0, 3), (70.0, 3), (52.0, 2)];
const CUT_SHAPES: [(f32, usize); 5] = [(104.0, 2), (70.0, 3), (104.0, 1), (70.0, 1), (44.0, 1)];
/// The places along an arrow that are tried in turn.
const SHARES: [f32; 13] = [0.5, 0.38, 0.62, 0.26, 0.74, 0.15, 0.85, 0.44, 0.56, 0.32, 0.68, 0.2, 0.8];
/// Labels avoid arrows by points along them, this far apart.
const DOT_SPACING: f32 = 6.0;
const MOST_DOTS: f32 = 200.0;
/// Among more arrows there is no clear place worth the search, so only the first few places are tried.
const FEW_ARROWS: usize = 100;
const FEW_SHARES: usize = 3;

/// A machine's labels.
#[derive(Default)]
pub struct Labels {
    /// The problem badges that they were placed around, and the scales that they could take.
    placed_for: Option<(Vec<Rect>, &'static [f32])>,
    placed: Vec<Label>,
}

impl Labels {
    fn legible(&self, zoom: f32) -> impl Iterator<Item = &Label> {
        self.placed.iter().filter(move |label| label.place.scale * zoom >= LEGIBLE)
    }

    pub fn conduit_at(&self, at: Pos2, zoom: f32) -> Option<&Key> {
        self.legible(zoom).find(|label| label.place.area.contains(at)).map(|label| &label.conduit)
    }
}

struct Label {
    conduit: Key,
    place: Place,
    text: String,
    never_starts: bool,
}

#[derive(Clone, Copy)]
struct Place {
    area: Rect,
    lines: usize,
    scale: f32,
    /// It has room for all of the text.
    is_whole: bool,
}

/// What no label may cover.
struct Obstacles {
    boxes: Boxes,
    dots: Boxes,
    is_crowded: bool,
}

/// An arrow's label before it has a place.
struct Wish<'a> {
    arrow: &'a Arrow,
    text: String,
    never_starts: bool,
    has_badge: bool,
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

impl<'a> Wish<'a> {
    fn new(document: &Document, arrow: &'a Arrow, badges: &[Rect]) -> Option<Self> {
        let transitions: Vec<&Transition> =
            arrow.transitions.iter().filter_map(|key| document.get(key)).collect();
        let never_starts = transitions.iter().all(|transition| transition.condition == false.into());
        let all =
            transitions.first().map(|_| transitions.iter().map(|transition| words(document, transition)))?;
        let text = if never_starts { "no condition".into() } else { all.collect::<Vec<_>>().join(" | ") };
        let has_badge = badges.iter().any(|badge| badge.contains(arrow.badge()));
        Some(Self { arrow, text, never_starts, has_badge })
    }

    /// The places that are clear of the obstacles, the best first.
    fn places(&self, obstacles: &Obstacles, scale: f32) -> impl Iterator<Item = Place> {
        let line = &self.arrow.line;
        let shares = if obstacles.is_crowded { &SHARES[..FEW_SHARES] } else { &SHARES[..] };
        let whole = SHAPES.into_iter().filter(|&(width, lines)| lines_of(&self.text, width) <= lines);
        whole.chain(CUT_SHAPES).flat_map(move |(width, most)| {
            let needed = lines_of(&self.text, width);
            let (lines, letters) = (needed.min(most), self.text.chars().count() as f32);
            let size = vec2(width.min(letters * LETTER + 6.0), lines as f32 * LINE) * scale + 2.0 * PADDING;
            let beside = move |share: f32, side: f32, gap: f32| {
                let (at, along) = line.start(line.length() * share).end();
                let right = -along.rot90();
                let gap = if self.has_badge && side > 0.0 { gap.max(PAST_BADGE) } else { gap };
                let reach = (right.x.abs() * size.x + right.y.abs() * size.y) / 2.0 + gap;
                let area = Rect::from_center_size(at + right * reach * side, size);
                (area, if gap == PAST_STATES { area.union(Rect::from_pos(at)) } else { area })
            };
            // On or beyond another arrow, a label would read as that one's condition.
            let is_clear = move |(area, reach): &(Rect, Rect)| {
                obstacles.boxes.touching(*area).next().is_none()
                    && obstacles.dots.touching(*reach).all(|dot| line.distance_to(dot.min) < 0.1)
                    && !area.expand(HEAD).contains(line.end().0)
            };
            // The right comes first, since it is away from an arrow that comes back beside this one. Last is the arrow itself.
            let near = [1.0, -1.0, 0.0]
                .into_iter()
                .flat_map(move |side| shares.iter().map(move |&share| beside(share, side, 2.0)));
            let far = [1.0, -1.0].into_iter().filter(move |_| scale > 1.0);
            let clear = near.chain(far.map(move |side| beside(0.5, side, PAST_STATES))).filter(is_clear);
            // Beside a slanting arrow, the middle of a label can lie nearer to the next arrow.
            let is_plainly_its = move |(area, _): &(Rect, Rect)| {
                let (middle, own) = (area.center(), line.distance_to(area.center()));
                let mut dots = obstacles.dots.touching(Rect::from_pos(middle).expand(own));
                dots.all(|dot| dot.min.distance(middle) >= own - 0.1)
            };
            (clear.clone().filter(is_plainly_its))
                .chain(clear.filter(move |place| !is_plainly_its(place)))
                .map(move |(area, _)| Place { area, lines, scale, is_whole: needed <= most })
        })
    }
}

fn dots_along(line: &Line) -> impl Iterator<Item = Rect> {
    let length = line.length();
    let count = (length / DOT_SPACING).min(MOST_DOTS).ceil();
    (0..count as usize)
        .map(move |dot| Rect::from_pos(line.start(length * (dot as f32 + 0.5) / count).end().0))
}

/// Finds room for each label that is cut or missing, by moving one other out of its way. That one is only cut for the
/// sake of a label that would be missing.
fn make_room(wishes: &[Wish<'_>], obstacles: &Obstacles, chosen: &mut [Option<Place>]) {
    let known = vec![OnceCell::<Vec<Place>>::new(); wishes.len()];
    let places = |at: usize| known[at].get_or_init(|| wishes[at].places(obstacles, 1.0).collect());
    for at in 0..wishes.len() {
        if chosen[at].is_some_and(|place| place.is_whole) {
            continue;
        }
        let present = chosen[at].take();
        let in_way = |area: Rect| {
            let chosen = &*chosen;
            (0..chosen.len()).filter(move |&other| chosen[other].is_some_and(|it| it.area.intersects(area)))
        };
        let swap = |may_cut: bool| {
            places(at).iter().filter(|place| place.is_whole || present.is_none()).find_map(|&place| {
                let mut blockers = in_way(place.area);
                let (Some(other), None) = (blockers.next(), blockers.next()) else {
                    return in_way(place.area).next().is_none().then_some([(at, place); 2]);
                };
                let may_cut = may_cut || !chosen[other]?.is_whole;
                let fits = |it: &&Place| {
                    (it.is_whole || may_cut)
                        && !it.area.intersects(place.area)
                        && in_way(it.area).all(|blocker| blocker == other)
                };
                Some([(at, place), (other, *places(other).iter().find(fits)?)])
            })
        };
        let moves = swap(false).or_else(|| present.is_none().then(|| swap(true))?);
        chosen[at] = present;
        moves.into_iter().flatten().for_each(|(label, place)| chosen[label] = Some(place));
    }
}

/// Enlarges the labels that have room for all their text, a step at a time so that the first do not take it all.
fn enlarge(wishes: &[Wish<'_>], obstacles: &Obstacles, scales: &[f32], chosen: &mut [Option<Place>]) {
    for &[smaller, scale] in scales.array_windows() {
        for (at, wish) in wishes.iter().enumerate() {
            let Some(present) = chosen[at].take_if(|it| it.is_whole && it.scale == smaller) else { continue };
            let is_free = |place: &Place| chosen.iter().flatten().all(|it| !it.area.intersects(place.area));
            let larger = wish.places(obstacles, scale).take_while(|place| place.is_whole).find(is_free);
            chosen[at] = larger.or(Some(present));
        }
    }
}

fn place_all(document: &Document, scene: &Scene, badges: &[Rect], scales: &[f32]) -> Vec<Label> {
    let states = scene.shapes.values().map(|shape| shape.area.expand(2.0));
    let counts = scene.arrows.iter().filter(|arrow| arrow.transitions.len() > 1);
    let counts = counts.map(|arrow| Rect::from_center_size(arrow.line.middle().0, COUNT_SIZE));
    let is_crowded = scene.arrows.len() > FEW_ARROWS;
    let lines = scene.arrows.iter().map(|arrow| &arrow.line).chain(&scene.entry_arrow);
    let obstacles = Obstacles {
        boxes: states.chain(counts).chain(badges.iter().copied()).collect(),
        dots: lines.filter(|_| !is_crowded).flat_map(dots_along).collect(),
        is_crowded,
    };
    let mut wishes: Vec<Wish<'_>> =
        scene.arrows.iter().filter_map(|arrow| Wish::new(document, arrow, badges)).collect();
    // Short arrows have the fewest places to choose from.
    wishes.sort_by_cached_key(|wish| wish.arrow.line.length() as u32);
    let (mut taken, mut chosen) = (Boxes::default(), Vec::new());
    for wish in &wishes {
        let place = wish.places(&obstacles, 1.0).find(|place| taken.touching(place.area).next().is_none());
        place.iter().for_each(|place| taken.add(place.area));
        chosen.push(place);
    }
    if !is_crowded {
        make_room(&wishes, &obstacles, &mut chosen);
        enlarge(&wishes, &obstacles, scales, &mut chosen);
    }
    let label = |(Wish { arrow, text, never_starts, .. }, place): (Wish<'_>, Option<Place>)| {
        Some(Label { conduit: arrow.key.clone(), place: place?, text, never_starts })
    };
    wishes.into_iter().zip(chosen).filter_map(label).collect()
}

impl Drawing<'_> {
    pub(super) fn labels(&self, ui: &Ui, cx: &Context<'_>) {
        let (surface, colors) = (self.surface, theme::colors());
        let usable = if self.scene.arrows.len() > FEW_ARROWS { &SCALES[..1] } else { &SCALES[..] };
        let too_small = usable.partition_point(|scale| scale * surface.zoom < COMFORTABLE);
        let scales = &usable[..usable.len().min(too_small + 1)];
        if scales.iter().all(|scale| scale * surface.zoom < LEGIBLE) {
            return;
        }
        // Problems are found in the background, so they can change while the scene stays.
        let marked =
            self.scene.arrows.iter().filter(|arrow| cx.checked.mark(&arrow.key.clone().into()).is_some());
        let badges: Vec<Rect> =
            marked.map(|arrow| Rect::from_center_size(arrow.badge(), BADGE_SIZE)).collect();
        let mut labels = self.scene.labels.borrow_mut();
        if labels.placed_for.as_ref().is_none_or(|it| it.0 != badges || it.1 != scales) {
            let placed = place_all(cx.document, self.scene, &badges, scales);
            *labels = Labels { placed, placed_for: Some((badges, scales)) };
        }
        for label in labels.legible(surface.zoom).filter(|label| surface.in_sight(label.place.area)) {
            let spot = Spot::from(label.conduit.clone());
            let color = match label.never_starts {
                _ if self.selected.contains(&spot) || self.is_hovered(&spot) => colors.selected,
                true => colors.warning,
                false => colors.text,
            };
            let width = label.place.area.width() - PADDING.x;
            let size = theme::SMALL_SIZE * label.place.scale;
            let galley = surface.layout(&label.text, size, width, label.place.lines, color);
            let words =
                Align2::CENTER_CENTER.align_size_within_rect(galley.size(), surface.area(label.place.area));
            surface.painter.rect_filled(
                words.expand2(vec2(2.0, 0.0)),
                3.0,
                theme::faded(colors.canvas, 0.85),
            );
            surface.painter.galley(words.min, galley, color);
            surface.label(ui, label.place.area, (&spot, "condition"), || format!("When {}", label.text));
        }
    }
}
