//! Finding the rows of a list again in another version of it, by what they are and not by where they stand.

use foldhash::{HashMap, HashSet};
use limber_document::reflect::{Number, Value};

/// Beyond so many pairs of rows with one ID, they are matched by their places alone.
const MAX_PAIRS: usize = 1 << 20;

/// The row of the old list that a row of the new one comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// It is that row, perhaps edited.
    Is(usize),
    /// It has taken that row's place: that one may have been renamed, or deleted.
    Replaces(usize),
}

impl Origin {
    pub fn row(self) -> usize {
        let (Self::Is(row) | Self::Replaces(row)) = self;
        row
    }
}

/// A list, with the numbers between its rows kept apart: those change whenever another row comes, goes or moves.
pub(super) struct List<'a> {
    /// The rows, with no cells in their [`Value::Columns`].
    pub rows: Vec<Value>,
    whole: &'a [Value],
}

impl<'a> List<'a> {
    pub fn new(whole: &'a [Value]) -> Self {
        let mut rows = whole.to_vec();
        rows.iter_mut().filter_map(columns_mut).for_each(|(cells, _)| cells.clear());
        Self { rows, whole }
    }

    /// The number that the row `from` has for the row `to`, if this list's rows have such numbers.
    pub fn cell(&self, from: usize, to: usize) -> Option<Number> {
        self.whole[from].members().iter().find_map(|member| match &member.value {
            Value::Columns { cells, .. } => Some(cells.get(to).copied().unwrap_or(Number(0.0))),
            _ => None,
        })
    }

    /// Where each row comes from in an older version.
    pub fn origins(&self, old: &Self) -> Vec<Option<Origin>> {
        let mut matching = Matching {
            old: &old.rows,
            new: &self.rows,
            origins: vec![None; self.rows.len()],
            taken: vec![false; old.rows.len()],
        };
        matching.pair_by(Some);
        for id in 0..self.rows.first().map_or(0, |row| ids(row).count()) {
            matching.pair_by(|row| ids(row).nth(id).filter(|id| !is_blank(id)));
        }
        matching.pair_by_place();
        matching.origins
    }

    /// The pairs of rows that both versions have, and whose number differs. Each row is its old and its new index.
    pub fn changed_cells(&self, old: &Self, origins: &[Option<Origin>]) -> Vec<[(usize, usize); 2]> {
        if self.rows.is_empty() || self.cell(0, 0).is_none() {
            return Vec::new();
        }
        let kept = origins.iter().enumerate().filter_map(|(new, origin)| Some((origin.as_ref()?.row(), new)));
        let pairs = kept.clone().flat_map(|from| kept.clone().map(move |to| [from, to]));
        pairs.filter(|[from, to]| old.cell(from.0, to.0) != self.cell(from.1, to.1)).collect()
    }
}

/// A row's numbers for the other rows, and the number for a new pair.
pub(super) fn columns_mut(row: &mut Value) -> Option<(&mut Vec<Number>, Number)> {
    row.members_mut().iter_mut().find_map(|member| match &mut member.value {
        Value::Columns { cells, fresh } => Some((cells, *fresh)),
        _ => None,
    })
}

/// What a row is known by, the most telling first.
pub(super) fn ids(row: &Value) -> impl Iterator<Item = &Value> {
    let fields = row.members().iter().filter(|member| member.info.hint.row_id).map(|member| &member.value);
    matches!(row, Value::Id(_) | Value::Link(_)).then_some(row).into_iter().chain(fields)
}

/// Whether a value is as a new row has it, and so tells no row from another.
pub(super) fn is_blank(value: &Value) -> bool {
    match value {
        Value::Text(text) | Value::Id(limber_document::Name(text)) => text.is_empty(),
        Value::Unset | Value::Link(None) | Value::Bool(false) => true,
        _ => false,
    }
}

struct Matching<'a> {
    old: &'a [Value],
    new: &'a [Value],
    origins: Vec<Option<Origin>>,
    taken: Vec<bool>,
}

impl<'a> Matching<'a> {
    /// Pairs the rows that are left and agree in `id`, in their order.
    fn pair_by(&mut self, id: impl Fn(&'a Value) -> Option<&'a Value>) {
        let mut groups = HashMap::<&Value, [Vec<usize>; 2]>::default();
        let old = (0..self.old.len()).filter(|&row| !self.taken[row]).map(|row| (0, row, &self.old[row]));
        let new = (0..self.new.len())
            .filter(|&row| self.origins[row].is_none())
            .map(|row| (1, row, &self.new[row]));
        for (version, index, row) in old.chain(new) {
            if let Some(id) = id(row) {
                groups.entry(id).or_default()[version].push(index);
            }
        }
        for [old, new] in groups.into_values() {
            // Of several rows with one ID, nothing says which has come or gone.
            let is_sure = old.len() == new.len();
            for (old, new) in self.closest_pairs(&old, &new) {
                let is_sure = is_sure || self.old[old] == self.new[new];
                self.origins[new] = Some(if is_sure { Origin::Is(old) } else { Origin::Replaces(old) });
                self.taken[old] = true;
            }
        }
    }

    /// Pairs as many rows as the shorter list has, in their order, and so that they differ least.
    fn closest_pairs(&self, old: &[usize], new: &[usize]) -> Vec<(usize, usize)> {
        let are_all_equal =
            || old.iter().all(|&row| new.first().is_none_or(|&it| self.new[it] == self.old[row]));
        if old.len() == new.len() || old.len() * new.len() > MAX_PAIRS || are_all_equal() {
            return nearest(old, new).into_iter().zip(nearest(new, old)).collect();
        }
        let (fewer, more) = (old.len().min(new.len()), old.len().max(new.len()));
        let pair = |few: usize, many: usize| {
            if old.len() < new.len() { (old[few], new[many]) } else { (old[many], new[few]) }
        };
        // `least[few][many]` is the least distance at which the first `few` rows find partners among the first `many`.
        let mut least = vec![vec![f64::INFINITY; more + 1]; fewer + 1];
        least[0].fill(0.0);
        for few in 1..=fewer {
            for many in few..=more {
                let (old, new) = pair(few - 1, many - 1);
                let paired = least[few - 1][many - 1] + distance(&self.old[old], &self.new[new]);
                least[few][many] = paired.min(least[few][many - 1]);
            }
        }
        let mut pairs = Vec::new();
        for many in (1..=more).rev() {
            let few = fewer - pairs.len();
            if few > 0 && least[few][many] < least[few][many - 1] {
                pairs.push(pair(few - 1, many - 1));
            }
        }
        pairs
    }

    /// Pairs each row that is left with the one that has gone from the same place.
    fn pair_by_place(&mut self) {
        let mut next = 0;
        for origin in &mut self.origins {
            if origin.is_none() && self.taken.get(next) == Some(&false) {
                *origin = Some(Origin::Replaces(next));
                self.taken[next] = true;
            }
            next = origin.map_or(next, |origin| origin.row() + 1);
        }
    }
}

/// As many of `rows` as there are `others`, in order. Those that stand where one of the others does go first.
fn nearest(rows: &[usize], others: &[usize]) -> Vec<usize> {
    let places: HashSet<&usize> = others.iter().collect();
    let mut rows = rows.to_vec();
    rows.sort_by_key(|row| !places.contains(row));
    rows.truncate(others.len());
    rows.sort_unstable();
    rows
}

/// How far two rows are apart, such as the seconds between two events.
fn distance(old: &Value, new: &Value) -> f64 {
    let fields = old.members().iter().zip(new.members()).filter(|(old, new)| old != new);
    let apart = fields.map(|(old, new)| match (&old.value, &new.value) {
        (Value::Float(old), Value::Float(new)) if (old.0 - new.0).is_finite() => {
            f64::from((old.0 - new.0).abs())
        }
        _ => 1.0,
    });
    apart.sum()
}
