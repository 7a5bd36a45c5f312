//! Merging two changes to the order of a list.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

/// Each of the base's, our and their order, with only what all three have.
pub(super) fn common<T: Copy + Eq + Hash>(orders: &[Vec<T>; 3]) -> [Vec<T>; 3] {
    let sets = orders.each_ref().map(HashSet::from_iter);
    let is_common = |item: &T| sets.iter().all(|set| set.contains(item));
    orders.each_ref().map(|order| order.iter().copied().filter(is_common).collect())
}

/// The order in which each two items that either side exchanged are exchanged, if there is one. All three
/// orders must have the same items.
pub(super) fn merged<T: Copy + Eq + Hash>([base, ours, theirs]: &[Vec<T>; 3]) -> Option<Vec<T>> {
    let sides = [ours, theirs];
    let [our_places, their_places] = sides.map(|side| {
        let places: HashMap<T, usize> = side.iter().copied().zip(0..).collect();
        Vec::from_iter(base.iter().map(|item| places[item]))
    });
    let mut order = Vec::with_capacity(base.len());
    let mut reach = 0;
    // The list is taken in stretches that nothing has left, so that comparing all pairs stays cheap.
    for last in 0..base.len() {
        reach = reach.max(our_places[last]).max(their_places[last]);
        if reach > last {
            continue;
        }
        let stretch = order.len()..last + 1;
        let orders = [base, ours, theirs].map(|order| &order[stretch.clone()]);
        match super::changed(orders, PartialEq::eq) {
            Some(changed) => order.extend_from_slice(changed),
            None => order.extend(by_pairs(orders[0], &our_places[stretch.clone()], &their_places[stretch])?),
        }
    }
    Some(order)
}

/// `ours` and `theirs` say where each of the base's items stands on that side.
fn by_pairs<T: Copy>(base: &[T], ours: &[usize], theirs: &[usize]) -> Option<Vec<T>> {
    let mut order = vec![None; base.len()];
    for (index, &item) in base.iter().enumerate() {
        let stay_before = (0..index).filter(|&it| ours[it] < ours[index] && theirs[it] < theirs[index]);
        let get_before =
            (index..base.len()).filter(|&it| ours[it] < ours[index] || theirs[it] < theirs[index]);
        order[stay_before.count() + get_before.count()] = Some(item);
    }
    order.into_iter().collect()
}

/// The most of these places that rise from one to the next, found by patience sorting.
fn longest_rising(places: &[usize]) -> HashSet<usize> {
    // For each length, the index at which the run of that length with the lowest end ends.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(places.len());
    for (index, &place) in places.iter().enumerate() {
        let length = ends.partition_point(|&end| places[end] < place);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    std::iter::successors(ends.last().copied(), |&index| previous[index]).map(|index| places[index]).collect()
}

/// Adds the items of `list` that `order` lacks, each before the next one in `list` that has not been moved, or at the
/// end. So a new transition does not follow its neighbour to another priority.
pub(super) fn with_others<T: Copy + Eq + Hash>(order: Vec<T>, list: &[T]) -> Vec<T> {
    let places: HashMap<T, usize> = order.iter().copied().zip(0..).collect();
    if list.iter().all(|item| places.contains_key(item)) {
        return order;
    }
    let unmoved = longest_rising(&Vec::from_iter(list.iter().filter_map(|item| places.get(item).copied())));
    let mut before = HashMap::default();
    let mut waiting = Vec::new();
    for &item in list {
        match places.get(&item) {
            None => waiting.push(item),
            Some(place) if unmoved.contains(place) => {
                before.insert(item, std::mem::take(&mut waiting));
            }
            Some(_) => {}
        }
    }
    let merged =
        order.into_iter().flat_map(|item| before.remove(&item).unwrap_or_default().into_iter().chain([item]));
    merged.chain(waiting).collect()
}
