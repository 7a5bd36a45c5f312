//! Lays out a machine in columns, by how many conduits lead from the entry state to each.

use std::collections::{HashMap, VecDeque};

use glam::Vec2;

use super::{Frame, Frames, size};
use crate::kinds::{Conduit, StateMachine};
use crate::{Document, Key, Scope, Spot};

const GAP: Vec2 = Vec2::new(80.0, 46.0);

pub(super) fn tidy(document: &Document, scope: &Scope, spots: &[Spot]) -> Frames {
    let mut states: Vec<&Key> = spots.iter().filter_map(Spot::key).collect();
    states.sort_by_cached_key(|state| document.title(state).to_lowercase());
    let mut neighbours: HashMap<&Key, Vec<&Key>> = states.iter().map(|&state| (state, Vec::new())).collect();
    let conduits: Vec<(&Key, &Key)> =
        document.all::<Conduit>(scope).filter_map(|(_, it)| it.from.get().zip(it.to.get())).collect();
    for (from, to) in conduits.iter().copied().chain(conduits.iter().map(|&(from, to)| (to, from))) {
        neighbours.get_mut(from).into_iter().for_each(|list| list.push(to));
    }

    let entry = scope.owner().and_then(|machine| document.get::<StateMachine>(machine)?.entry.get());
    let mut columns: Vec<Vec<Spot>> =
        vec![spots.iter().filter(|spot| spot.key().is_none()).cloned().collect()];
    let mut alone = Vec::new();
    for start in entry.into_iter().chain(states) {
        if Some(start) != entry && neighbours.get(start).is_some_and(Vec::is_empty) {
            alone.push(start);
            continue;
        }
        let mut waiting = VecDeque::from([(start, if columns.len() == 1 { 1 } else { 2 })]);
        while let Some((state, column)) = waiting.pop_front() {
            let Some(next) = neighbours.remove(state) else { continue };
            columns.resize(columns.len().max(column + 1), Vec::new());
            columns[column].push(state.clone().into());
            waiting.extend(next.into_iter().map(|next| (next, column + 1)));
        }
    }
    // States that only global transitions reach fill a block that is about as wide as it is high.
    let per_column = ((alone.len() as f32 * 1.6).sqrt().ceil() as usize).max(3);
    columns.extend(
        alone.chunks(per_column).map(|chunk| chunk.iter().map(|&state| state.clone().into()).collect()),
    );

    let (mut frames, mut left) = (Frames::new(), 0.0);
    for (index, column) in columns.into_iter().enumerate() {
        let sizes: Vec<Vec2> = column.iter().map(|spot| size(document, scope, spot)).collect();
        let width = sizes.iter().map(|size| size.x).fold(0.0, f32::max);
        let pitch = 50.0 + GAP.y;
        let first = if index == 0 { 0.0 } else { -pitch * (column.len() as f32 - 1.0) / 2.0 };
        for (row, (spot, size)) in column.into_iter().zip(sizes).enumerate() {
            let centre = Vec2::new(left + width / 2.0, first + row as f32 * pitch);
            frames.insert(spot, Frame { min: (centre - size / 2.0).round(), size });
        }
        left += width + if index == 0 { 50.0 } else { GAP.x };
    }
    frames
}
