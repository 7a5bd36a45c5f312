//! Merging two edits of a list, row by row.

use foldhash::{HashMap, HashSet};
use limber_document::kinds::Side;
use limber_document::reflect::{Hint, Value};

use super::values::Versions;
use super::{order, values};
use crate::rows::{List, Origin, columns_mut, ids, is_blank};

const BASE: usize = 0;
const OURS: usize = 1;
const THEIRS: usize = 2;

/// One row through all the versions of a list.
#[derive(Clone, Default)]
struct Row {
    /// Its index in each version that has it.
    at: [Option<usize>; 3],
    /// In that version, another row stands in for it.
    is_replaced: [bool; 3],
    /// In that version, one of the numbers between it and the other rows has changed.
    has_new_cell: [bool; 3],
    merged: Option<Value>,
}

/// The rows with both sides' edits, and with the winner's wherever they clash.
pub(super) fn merge(versions: [&[Value]; 3], hint: Hint, winner: Side) -> Vec<Value> {
    let lists = versions.map(List::new);
    let mut merge = ListMerge { rows: follow_rows(&lists), lists, winner };
    for row in 0..merge.rows.len() {
        merge.rows[row].merged = merge.merged_row(&merge.rows[row]);
    }
    merge.undo_duplicates();
    let order = merge.order(hint);
    order.iter().filter_map(|&row| merge.with_cells(row, &order)).collect()
}

/// The base's rows, and then those that either side added. One that both added counts once.
fn follow_rows(lists: &[List<'_>; 3]) -> Vec<Row> {
    let base =
        (0..lists[BASE].rows.len()).map(|index| Row { at: [Some(index), None, None], ..Row::default() });
    let mut rows: Vec<Row> = base.collect();
    let mut our_additions = HashMap::<&Value, Vec<usize>>::default();
    for side in [OURS, THEIRS] {
        let origins = lists[side].origins(&lists[BASE]);
        for (index, (value, origin)) in lists[side].rows.iter().zip(&origins).enumerate() {
            let added_too = || our_additions.get_mut(value).filter(|_| side == THEIRS)?.pop();
            let row = origin.map(Origin::row).or_else(added_too).unwrap_or(rows.len());
            if row == rows.len() {
                rows.push(Row::default());
                if side == OURS {
                    our_additions.entry(value).or_default().push(row);
                }
            }
            rows[row].at[side] = Some(index);
            rows[row].is_replaced[side] = matches!(origin, Some(Origin::Replaces(_)));
        }
        for [(from, _), (to, _)] in lists[side].changed_cells(&lists[BASE], &origins) {
            // A row that has taken another's place comes with numbers of its own, which are no edit of the rest.
            if !rows[from].is_replaced[side] && !rows[to].is_replaced[side] {
                rows[from].has_new_cell[side] = true;
                rows[to].has_new_cell[side] = true;
            }
        }
    }
    rows
}

/// The values that a row should share with no other, each with its field. A row without fields is such a value.
fn unique_values(row: &Value) -> impl Iterator<Item = (Option<usize>, &Value)> {
    let fields =
        row.members().iter().enumerate().filter(|(_, it)| it.info.hint.row_id || it.info.hint.unique);
    let whole = ids(row).filter(|_| row.members().is_empty()).map(|id| (None, id));
    whole.chain(fields.map(|(field, it)| (Some(field), &it.value))).filter(|(_, value)| !is_blank(value))
}

struct ListMerge<'a> {
    lists: [List<'a>; 3],
    rows: Vec<Row>,
    winner: Side,
}

impl ListMerge<'_> {
    fn winning(&self) -> usize {
        if self.winner == Side::Ours { OURS } else { THEIRS }
    }

    fn version(&self, row: &Row, version: usize) -> Option<&Value> {
        row.at[version].map(|index| &self.lists[version].rows[index])
    }

    fn merged_row(&self, row: &Row) -> Option<Value> {
        let versions = [BASE, OURS, THEIRS].map(|version| self.version(row, version));
        let is_untouched = |side: usize| versions[side] == versions[BASE] && !row.has_new_cell[side];
        match versions {
            [Some(base), Some(ours), Some(theirs)] if !row.is_replaced.contains(&true) => {
                Some(values::merged(Versions::new([base, ours, theirs]), Hint::NONE, self.winner))
            }
            _ if is_untouched(OURS) => versions[THEIRS].cloned(),
            _ if is_untouched(THEIRS) => versions[OURS].cloned(),
            // An edit to a row must not land on whatever has taken its place.
            _ => versions[self.winning()].cloned(),
        }
    }

    /// Where the two sides together give more rows an ID than either does alone, as when both mark the same
    /// footsteps, only the winner's rows keep it.
    fn undo_duplicates(&mut self) {
        let merged: Vec<Value> = self.rows.iter().filter_map(|row| row.merged.clone()).collect();
        let [together, ours, theirs] =
            [&merged, &self.lists[OURS].rows, &self.lists[THEIRS].rows].map(|rows| {
                let mut counts = HashMap::<_, usize>::default();
                rows.iter().flat_map(unique_values).for_each(|value| *counts.entry(value).or_default() += 1);
                counts
            });
        let is_excess = |value: &&(Option<usize>, &Value)| {
            [&ours, &theirs].iter().all(|side| side.get(*value).is_none_or(|count| *count < together[*value]))
        };
        let excess: HashSet<_> = together.keys().filter(is_excess).collect();

        let winning = self.winning();
        for row in &mut self.rows {
            let duplicates = row.merged.iter().flat_map(unique_values).filter(|value| excess.contains(value));
            let fields: Vec<Option<usize>> = duplicates.map(|(field, _)| field).collect();
            let winners = row.at[winning].map(|index| &self.lists[winning].rows[index]);
            for field in fields {
                match (field, &mut row.merged, winners) {
                    (Some(field), Some(merged), Some(winners)) if !row.is_replaced.contains(&true) => {
                        merged.members_mut()[field] = winners.members()[field].clone();
                    }
                    _ => row.merged = winners.cloned(),
                }
            }
        }
    }

    /// The rows that stay, in their merged order.
    fn order(&self, hint: Hint) -> Vec<usize> {
        let orders = [BASE, OURS, THEIRS].map(|version| {
            let staying = self.rows.iter().enumerate().filter(|(_, row)| row.merged.is_some());
            let mut rows: Vec<_> = staying.filter_map(|(id, row)| Some((row.at[version]?, id))).collect();
            rows.sort_unstable();
            Vec::from_iter(rows.into_iter().map(|(_, id)| id))
        });
        let common = order::common(&orders);
        let fallback = if hint.unordered { OURS } else { self.winning() };
        let merged = order::merged(&common).unwrap_or_else(|| common[fallback].clone());
        order::with_others(order::with_others(merged, &orders[OURS]), &orders[THEIRS])
    }

    /// A merged row with its number for each row of `order`, if rows have such numbers.
    fn with_cells(&self, from: usize, order: &[usize]) -> Option<Value> {
        let mut merged = self.rows[from].merged.clone()?;
        if let Some((cells, fresh)) = columns_mut(&mut merged) {
            cells.extend(order.iter().map(|&to| {
                let cell = |version: usize| {
                    self.lists[version].cell(self.rows[from].at[version]?, self.rows[to].at[version]?)
                };
                match [BASE, OURS, THEIRS].map(cell) {
                    [_, None, only] | [_, only, None] => only,
                    cells => Versions::new(cells).changed().unwrap_or(cells[self.winning()]),
                }
                .unwrap_or(fresh)
            }));
        }
        Some(merged)
    }
}
