//! Lays out a node canvas as trees that grow leftwards from the results.

use std::collections::{BTreeMap, HashSet};

use glam::Vec2;

use super::{Frame, Frames, pin_owner, size};
use crate::{Document, Scope, Spot};

const COLUMN_GAP: f32 = 56.0;
const ROW_GAP: f32 = 16.0;

/// Each wire of a canvas, as the spot that has the pin and the spot that feeds it.
fn wires<'a>(document: &'a Document, scope: &'a Scope) -> impl Iterator<Item = (Spot, Spot)> + 'a {
    document.sockets(scope).filter_map(|(socket, pin)| {
        let source = pin
            .source
            .clone()
            .filter(|source| document.item(source).is_some_and(|item| item.scope == *scope))?;
        Some((pin_owner(scope, &socket, pin), source.into()))
    })
}

/// The first node that is wired from `spot`.
pub(super) fn consumer(document: &Document, scope: &Scope, spot: &Spot) -> Option<Spot> {
    wires(document, scope).find(|(_, source)| source == spot).map(|(consumer, _)| consumer)
}

pub(super) fn tidy(document: &Document, scope: &Scope, spots: &[Spot]) -> Frames {
    let index: BTreeMap<&Spot, usize> = spots.iter().zip(0..).collect();
    let mut inputs: Vec<Vec<usize>> = vec![Vec::new(); spots.len()];
    let mut users = vec![0; spots.len()];
    for (consumer, source) in wires(document, scope) {
        if let (Some(&consumer), Some(&source)) = (index.get(&consumer), index.get(&source)) {
            inputs[consumer].push(source);
            users[source] += 1;
        }
    }
    // Results first, in their own order; a node's column is the longest way from any of them.
    let mut roots: Vec<usize> = (0..spots.len()).filter(|&node| users[node] == 0).collect();
    roots.sort_by_key(|&root| {
        spots[root].key().and_then(|key| document.item(key)).is_some_and(|item| item.kind.is_node())
    });
    let is_loose = |root: usize| spots[root].key().is_some_and(|key| document.output(key).is_some());
    let mut column: Vec<usize> = (0..spots.len()).map(|node| usize::from(is_loose(node))).collect();
    let mut ready = roots.clone();
    while let Some(node) = ready.pop() {
        for &input in &inputs[node] {
            column[input] = column[input].max(column[node] + 1);
            users[input] -= 1;
            ready.extend((users[input] == 0).then_some(input));
        }
    }

    let sizes: Vec<Vec2> = spots.iter().map(|spot| size(document, scope, spot)).collect();
    let columns = column.iter().max().map_or(0, |last| last + 1);
    let mut widths = vec![0.0f32; columns];
    (0..spots.len()).for_each(|node| widths[column[node]] = widths[column[node]].max(sizes[node].x));
    let rights: Vec<f32> = widths
        .iter()
        .scan(0.0, |right, width| Some(std::mem::replace(right, *right - width - COLUMN_GAP)))
        .collect();

    // Each node goes as near to its consumer's height as its column has room for.
    let (mut free, mut placed, mut frames) = (vec![f32::MIN; columns], HashSet::new(), Frames::new());
    let mut below_all = 0.0f32;
    for root in roots.into_iter().chain(0..spots.len()) {
        let mut waiting = vec![(root, below_all)];
        while let Some((node, wanted)) = waiting.pop() {
            if !placed.insert(node) {
                continue;
            }
            let top = wanted.max(free[column[node]]).round();
            free[column[node]] = top + sizes[node].y + ROW_GAP;
            below_all = below_all.max(free[column[node]]);
            frames.insert(
                spots[node].clone(),
                Frame { min: Vec2::new(rights[column[node]] - sizes[node].x, top), size: sizes[node] },
            );
            waiting.extend(inputs[node].iter().rev().map(|&input| (input, top)));
        }
    }
    frames
}
