//! Lays out a machine in columns that follow the flow from its entry state, or on a grid if those do not fit the view.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use glam::Vec2;

use super::{Frame, Frames, cycles, grid, size};
use crate::kinds::{Conduit, StateMachine, Transition};
use crate::{Document, Key, Part, Scope, Spot};

/// It leaves room for a condition on each arrow.
const GAP: Vec2 = Vec2::new(120.0, 46.0);

/// The numbers of states in a column that make a fan, and the room that it gets.
const FANS: std::ops::RangeInclusive<usize> = 3..=6;
const FAN_ROOM: Vec2 = Vec2::new(50.0, 50.0);

/// From one state of a chain to the next.
const ZIGZAG: Vec2 = Vec2::new(20.0, 160.0);

/// The most states that stand in a row under the flow.
const MOST_ASIDE: usize = 5;
/// The same beside cycles, which the arrows of a longer row would cross.
const MOST_ASIDE_OF_CYCLES: usize = 2;

/// From one row to the next in a machine with cycles, which is tall enough without the room of a fan.
const CYCLE_PITCH: f32 = 110.0;

/// Columns that need a smaller zoom than this give way to a grid.
const READABLE_ZOOM: f32 = 0.75;
/// No layout makes more states than this readable at once.
const MOST_ON_GRID: usize = 40;

/// The conduits that can be taken, by the numbers of their states.
struct Flow {
    onward: Vec<Vec<usize>>,
    ways: HashSet<(usize, usize)>,
    columns: Vec<Option<usize>>,
}

impl Flow {
    /// Gives a column to each state that `start` leads to and that has none, and returns them from left to right.
    fn follow(&mut self, start: usize, column: usize) -> Vec<usize> {
        let order = self.upstream_first(start);
        let place: HashMap<usize, usize> = order.iter().copied().zip(0..).collect();
        let (mut waiting, mut reached) = (VecDeque::from([(start, column)]), Vec::new());
        while let Some((state, column)) = waiting.pop_front() {
            if self.columns[state].is_none() {
                self.columns[state] = Some(column);
                reached.push(state);
                waiting.extend(self.onward[state].iter().map(|&next| (next, column + 1)));
            }
        }
        // A shortcut must not put a state beside one that leads to it. Two that lead to each other have no order.
        for &state in &order {
            for &next in &self.onward[state] {
                if place.get(&next) > place.get(&state) && !self.ways.contains(&(next, state)) {
                    self.columns[next] = self.columns[next].max(self.columns[state].map(|column| column + 1));
                }
            }
        }
        reached
    }

    /// The same states in reverse postorder, in which only a conduit that closes a cycle leads back.
    fn upstream_first(&self, start: usize) -> Vec<usize> {
        let (mut order, mut seen, mut path) = (Vec::new(), HashSet::from_iter([start]), vec![(start, 0)]);
        while let Some((state, tried)) = path.pop() {
            let Some(&next) = self.onward[state].get(tried) else {
                order.push(state);
                continue;
            };
            path.push((state, tried + 1));
            if self.columns[next].is_none() && seen.insert(next) {
                path.push((next, 0));
            }
        }
        order.reverse();
        order
    }
}

/// The states in the order of their names, the conduits that can be taken, and the entry state.
struct Numbered<'a> {
    states: Vec<&'a Key>,
    ways: Vec<(usize, usize)>,
    entry: Option<usize>,
    /// The targets of the global transitions.
    globals: Vec<usize>,
}

impl<'a> Numbered<'a> {
    fn new(document: &Document, scope: &Scope, spots: &'a [Spot]) -> Self {
        let mut states: Vec<&Key> = spots.iter().filter_map(Spot::key).collect();
        states.sort_by_cached_key(|state| document.title(state).to_lowercase());
        let numbers: HashMap<&Key, usize> = states.iter().copied().zip(0..).collect();
        let number = |state: Option<&Key>| numbers.get(state?).copied();
        let open = document
            .all::<Conduit>(scope)
            .filter(|(key, _)| document.all::<Transition>(&key.scope(Part::Logic)).next().is_some());
        let globals = scope
            .owner()
            .into_iter()
            .flat_map(|machine| document.all::<Transition>(&machine.scope(Part::Global)));
        Self {
            ways: open.filter_map(|(_, it)| number(it.from.get()).zip(number(it.to.get()))).collect(),
            entry: number(
                scope.owner().and_then(|machine| document.get::<StateMachine>(machine)?.entry.get()),
            ),
            globals: globals.filter_map(|(_, global)| number(global.to.get())).collect(),
            states,
        }
    }
}

/// `view` is the size that the machine should be readable in, if that is known.
pub(super) fn tidy(document: &Document, scope: &Scope, spots: &[Spot], view: Option<Vec2>) -> Frames {
    let machine = Numbered::new(document, scope, spots);
    let columns = in_columns(document, scope, spots, &machine);
    let wants_grid =
        |view: &Vec2| machine.states.len() <= MOST_ON_GRID && zoom(&columns, *view) < READABLE_ZOOM;
    let Some((view, owner)) = view.filter(wants_grid).zip(scope.owner()) else { return columns };

    let boxes = [Part::Entry, Part::Global].map(|part| Spot::Box(owner.scope(part)));
    let spots: Vec<Spot> = machine.states.iter().map(|&state| state.clone().into()).chain(boxes).collect();
    let sizes: Vec<Vec2> = spots.iter().map(|spot| size(document, scope, spot)).collect();
    let source = machine.states.len();
    let arrows: Vec<_> = machine.ways.iter().copied().chain(machine.entry.map(|to| (source, to))).collect();
    let frames =
        grid::Machine { sizes: &sizes, arrows: &arrows, source, companion: source + 1 }.lay_out(view);
    let grid: Frames = spots.into_iter().zip(frames).collect();
    if zoom(&grid, view) > zoom(&columns, view) { grid } else { columns }
}

/// The zoom at which a layout fills a view.
fn zoom(frames: &Frames, view: Vec2) -> f32 {
    let min = frames.values().map(|frame| frame.min).fold(Vec2::MAX, Vec2::min);
    let max = frames.values().map(|frame| frame.max()).fold(Vec2::MIN, Vec2::max);
    (view / (max - min)).min_element()
}

fn in_columns(document: &Document, scope: &Scope, spots: &[Spot], machine: &Numbered<'_>) -> Frames {
    let Numbered { ref states, ref ways, entry, ref globals } = *machine;
    let mut flow = Flow {
        onward: vec![Vec::new(); states.len()],
        ways: ways.iter().copied().collect(),
        columns: vec![None; states.len()],
    };
    let mut is_led_to = vec![false; states.len()];
    for &(from, to) in ways.iter().filter(|(from, to)| from != to) {
        flow.onward[from].push(to);
        is_led_to[to] = true;
    }

    let beginnings = (0..states.len()).filter(|&state| !is_led_to[state]);
    let starts = entry.into_iter().chain(beginnings).chain(globals.iter().copied());
    let mut columns: Vec<Vec<Spot>> =
        vec![spots.iter().filter(|spot| spot.key().is_none()).cloned().collect()];
    // A single cycle reads best from left to right. Its way back would cross other cycles, or a fan that it is part of.
    let fans_out = entry.is_some_and(|entry| flow.onward[entry].len() >= *FANS.start());
    let cycles = entry.map(|entry| cycles::find(&flow.onward, entry));
    let cycles = cycles.filter(|cycles| cycles.len() > 1 || fans_out).unwrap_or_default();
    cycles.iter().flatten().for_each(|&state| flow.columns[state] = Some(2));
    // Actions that global transitions start, and that only lead back to the entry state, stand clear of the flow.
    let is_aside =
        |&state: &usize| !is_led_to[state] && entry.is_some_and(|entry| flow.onward[state] == [entry]);
    let mut aside: Vec<usize> = (0..states.len()).filter(is_aside).collect();
    let most_aside = if cycles.is_empty() { MOST_ASIDE } else { MOST_ASIDE_OF_CYCLES };
    if aside.len() > most_aside || entry.is_none_or(|entry| flow.onward[entry].is_empty()) {
        aside.clear();
    }
    aside.iter().for_each(|&state| flow.columns[state] = Some(1));
    let mut alone = Vec::new();
    for start in starts.chain(0..states.len()) {
        if flow.columns[start].is_some() {
            continue;
        }
        let is_alone = Some(start) != entry && !is_led_to[start] && flow.onward[start].is_empty();
        for state in flow.follow(start, if columns.len() == 1 { 1 } else { 2 }) {
            let column = flow.columns[state].unwrap_or(1);
            if is_alone {
                alone.push(states[state]);
            } else {
                columns.resize(columns.len().max(column + 1), Vec::new());
                columns[column].push(states[state].clone().into());
            }
        }
    }
    // States that only global transitions reach fill a block that is about as wide as it is high.
    let per_column = ((alone.len() as f32 * 1.6).sqrt().ceil() as usize).max(3);
    columns.extend(
        alone.chunks(per_column).map(|chunk| chunk.iter().map(|&state| state.clone().into()).collect()),
    );

    let (mut frames, mut left, mut drop) = (Frames::new(), 0.0, 0.0);
    for (index, column) in columns.iter().enumerate() {
        let sizes: Vec<Vec2> = column.iter().map(|spot| size(document, scope, spot)).collect();
        let width = sizes.iter().map(|size| size.x).fold(0.0, f32::max);
        // Arrows that fan out, and perhaps come back, need more room between them for their conditions.
        let is_fan = |column: &Vec<Spot>| FANS.contains(&column.len()) && !ways.is_empty();
        let pitch = match cycles.is_empty() {
            true => 50.0 + GAP.y + if is_fan(column) { FAN_ROOM.y } else { 0.0 },
            false => CYCLE_PITCH,
        };
        let first = if index == 0 { 0.0 } else { drop - pitch * (column.len() as f32 - 1.0) / 2.0 };
        for (row, (spot, size)) in column.iter().zip(sizes).enumerate() {
            let centre = Vec2::new(left + width / 2.0, first + row as f32 * pitch);
            frames.insert(spot.clone(), Frame { min: (centre - size / 2.0).round(), size });
        }
        // A long chain zigzags, so that it can be read without zooming out.
        let next = columns.get(index + 1).map_or(0, Vec::len);
        let zigzags = columns.len() > 4 && index > 0 && column.len().max(next) <= 2;
        if zigzags {
            let step = ZIGZAG.y + pitch * (column.len() + next).saturating_sub(2) as f32 / 2.0;
            let side = if aside.is_empty() { 1.0 } else { -1.0 };
            drop += side * if side * drop > 0.0 { -step } else { step };
        }
        left += width
            + if index == 0 {
                50.0
            } else if index == 1 && !cycles.is_empty() {
                GAP.x + FAN_ROOM.x
            } else if zigzags {
                ZIGZAG.x
            } else if columns.get(index + 1).is_some_and(is_fan) {
                GAP.x + FAN_ROOM.x
            } else {
                GAP.x
            };
    }

    // Cycles leave the room under the entry state free.
    let mut aside_width = f32::INFINITY;
    if let Some(entry) = entry.filter(|_| !cycles.is_empty()) {
        let spot = |&state: &usize| Spot::from(states[state].clone());
        let cycles: Vec<Vec<Spot>> = cycles.iter().map(|cycle| cycle.iter().map(spot).collect()).collect();
        let left = frames[&spot(&entry)].max().x + GAP.x + FAN_ROOM.x;
        place_cycles(document, scope, &cycles, left, &mut frames);
        aside_width = left;
    }

    let top = frames
        .values()
        .filter(|frame| frame.min.x < aside_width)
        .map(|frame| frame.max().y)
        .fold(0.0, f32::max)
        + GAP.y;
    let mut left = 0.0;
    for spot in aside.into_iter().map(|state| Spot::from(states[state].clone())) {
        let size = size(document, scope, &spot);
        frames.insert(spot, Frame { min: Vec2::new(left, top.max(ZIGZAG.y)), size });
        left += size.x + GAP.y;
    }
    frames
}

/// Stacks cycles from `left` on, by turns above and below the states that stand there.
fn place_cycles(document: &Document, scope: &Scope, cycles: &[Vec<Spot>], left: f32, frames: &mut Frames) {
    let middles = || frames.values().filter(|it| it.max().x > left).map(|it| it.min.y + it.size.y / 2.0);
    let mut top = middles().reduce(f32::min).unwrap_or(CYCLE_PITCH / 2.0);
    let mut bottom = middles().reduce(f32::max).unwrap_or(-CYCLE_PITCH / 2.0);
    for (number, cycle) in cycles.iter().enumerate() {
        let first_row = if number % 2 == 0 {
            top -= 2.0 * CYCLE_PITCH;
            top
        } else {
            bottom += 2.0 * CYCLE_PITCH;
            bottom - CYCLE_PITCH
        };
        let width = cycle.iter().map(|spot| size(document, scope, spot).x).fold(0.0, f32::max);
        let pitch = Vec2::new(width + GAP.x, CYCLE_PITCH);
        for (index, spot) in cycle.iter().enumerate() {
            let centre = Vec2::new(left + width / 2.0, first_row) + cycles::cell(index, cycle.len()) * pitch;
            let size = size(document, scope, spot);
            frames.insert(spot.clone(), Frame { min: (centre - size / 2.0).round(), size });
        }
    }
}
