//! Merging two edits of some settings: field by field, and entry by entry.

use std::collections::BTreeSet;

use limber_document::kinds::Side;
use limber_document::reflect::{Hint, Member, Reflect, Value};

use super::lists;

/// The versions of one thing in a merge.
#[derive(Clone, Copy)]
pub(super) struct Versions<T> {
    /// What both sides started from, twice. The two differ where that is [disputed](super::disputes).
    pub bases: [T; 2],
    pub ours: T,
    pub theirs: T,
}

impl<T: Copy> Versions<T> {
    pub fn new([base, ours, theirs]: [T; 3]) -> Self {
        Self { bases: [base; 2], ours, theirs }
    }

    pub fn side(self, side: Side) -> T {
        if side == Side::Ours { self.ours } else { self.theirs }
    }

    /// The version that has both edits, unless each side made its own.
    pub fn changed(self) -> Option<T>
    where
        T: PartialEq,
    {
        match self.bases {
            _ if self.ours == self.theirs => Some(self.ours),
            [base, other] if base == other => super::changed([base, self.ours, self.theirs], PartialEq::eq),
            _ => None,
        }
    }
}

impl<T> Versions<T> {
    pub fn map<U>(self, map: impl Fn(T) -> U) -> Versions<U> {
        Versions { bases: self.bases.map(&map), ours: map(self.ours), theirs: map(self.theirs) }
    }

    pub fn each_ref(&self) -> Versions<&T> {
        Versions { bases: self.bases.each_ref(), ours: &self.ours, theirs: &self.theirs }
    }

    /// The same part of each version, if they all have one.
    pub fn parts<U>(self, part: impl Fn(T) -> Option<U>) -> Option<Versions<U>> {
        let Versions { bases: [base, other], ours, theirs } = self.map(part);
        Some(Versions { bases: [base?, other?], ours: ours?, theirs: theirs? })
    }
}

/// The settings with both sides' edits, twice: with ours wherever they clash, and with theirs.
pub(super) fn merge<T: Reflect>(versions: Versions<&T>) -> [T; 2] {
    let values = versions.map(T::to_value);
    [Side::Ours, Side::Theirs].map(|winner| {
        T::from_value(merged(values.each_ref(), Hint::NONE, winner)).expect("each part comes from a version")
    })
}

/// The settings with the edits that led from the first to each of the other two, unless any of them clash.
pub fn merge_unless_clashing<T: Reflect>(versions: [&T; 3]) -> Option<T> {
    let [ours, theirs] = merge(Versions::new(versions));
    (ours.to_value() == theirs.to_value()).then_some(ours)
}

/// The same, with the last one's edits wherever they clash.
pub(crate) fn merge_preferring_theirs<T: Reflect>(versions: [&T; 3]) -> T {
    let [_, theirs] = merge(Versions::new(versions));
    theirs
}

/// The value with both sides' edits, and with the winner's wherever they clash.
pub(super) fn merged(versions: Versions<&Value>, hint: Hint, winner: Side) -> Value {
    if let Some(value) = versions.changed() {
        return value.clone();
    }
    let by_parts = match versions.ours {
        Value::Record(_) => {
            let records =
                versions.parts(|it| if let Value::Record(members) = it { Some(&members[..]) } else { None });
            records.map(|records| Value::Record(members(records, winner)))
        }
        Value::Table(_) => table(versions, winner),
        Value::Rows(_) => {
            let rows = versions.parts(|it| if let Value::Rows(rows) = it { Some(&rows[..]) } else { None });
            let rows = rows.filter(|rows| rows.bases[0] == rows.bases[1]);
            rows.map(|it| Value::Rows(lists::merge([it.bases[0], it.ours, it.theirs], hint, winner)))
        }
        Value::Variant { label, .. } => {
            let contents = versions.parts(|it| match it {
                Value::Variant { label: other, content } if other == label && content.len() == 1 => {
                    content.first()
                }
                _ => None,
            });
            contents.map(|contents| Value::Variant { label, content: vec![merged(contents, hint, winner)] })
        }
        _ => None,
    };
    by_parts.unwrap_or_else(|| versions.side(winner).clone())
}

fn members(versions: Versions<&[Member]>, winner: Side) -> Vec<Member> {
    let mut all = Vec::with_capacity(versions.ours.len());
    for group in versions.ours.chunk_by(|_, next| next.info.hint.with_previous) {
        let start = all.len();
        if let [Member { info, .. }] = group {
            all.push(Member { info, value: merged(versions.map(|it| &it[start].value), info.hint, winner) });
        } else {
            let together = versions.map(|it| &it[start..start + group.len()]);
            all.extend_from_slice(together.changed().unwrap_or(together.side(winner)));
        }
    }
    // Each side can move one end of a range, so that together they cross.
    for upper in (1..all.len()).filter(|&field| versions.ours[field].info.hint.upper_end) {
        let is_crossed = |members: &[Member]| match (&members[upper - 1].value, &members[upper].value) {
            (Value::Float(low), Value::Float(high)) => low.0 >= high.0,
            (Value::Int(low), Value::Int(high)) => low >= high,
            _ => false,
        };
        if is_crossed(&all) && !is_crossed(versions.ours) && !is_crossed(versions.theirs) {
            all[upper - 1..=upper].clone_from_slice(&versions.side(winner)[upper - 1..=upper]);
        }
    }
    all
}

fn table(versions: Versions<&Value>, winner: Side) -> Option<Value> {
    let tables = versions.parts(|it| if let Value::Table(entries) = it { Some(entries) } else { None })?;
    let all: BTreeSet<_> = tables.ours.keys().chain(tables.theirs.keys()).collect();
    let entries = all.into_iter().map(|entry| {
        let values = tables.map(|table| table.get(entry).unwrap_or(&Value::Unset));
        (entry.clone(), merged(values, Hint::NONE, winner))
    });
    Some(Value::Table(entries.filter(|(_, value)| *value != Value::Unset).collect()))
}
