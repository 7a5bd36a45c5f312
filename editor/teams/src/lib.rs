//! Working on one graph together: what has changed between two versions, and merging two people's changes.

mod choices;
mod diff;
mod differences;
mod markup;
mod merge;
mod resolve;
mod rows;
mod versions;

pub use self::choices::{OpenConflict, open_conflicts};
pub use self::diff::{Change, diff};
pub use self::markup::{MarkupFile, diff_markup};
pub use self::merge::{Merged, merge};
pub use self::merge::{merge_graphs, merge_markup, merge_unless_clashing, needs};
pub use self::resolve::ConflictId;
pub use self::versions::{FileVersions, MergeReport, merge_files};

use std::collections::{BTreeMap, BTreeSet};

use limber_document::reflect::Reflect;
use limber_document::{Document, Item, Key, Kind, Scope};

/// The values decide, since a number that is NaN equals nothing.
pub fn is_same(a: &Item, b: &Item) -> bool {
    std::ptr::eq(a, b) || a.scope == b.scope && (a.kind == b.kind || a.kind.to_value() == b.kind.to_value())
}

/// The items of one version that the other lacks.
fn only_in<'a>(own: &'a Document, other: &'a Document) -> impl Iterator<Item = (&'a Key, &'a Item)> {
    own.own_items_beside(other).filter(|(.., other)| other.is_none()).map(|(key, item, _)| (key, item))
}

/// The items of a scope whose order means something.
fn ordered<'a>(document: &'a Document, scope: &Scope) -> Vec<&'a Key> {
    document.children(scope).filter(|(_, item)| item.kind.is_ordered()).map(|(key, _)| key).collect()
}

/// The part of two lists of one length that lies between their common start and their common end.
fn changed_stretch<T: PartialEq>(old: &[T], new: &[T]) -> std::ops::Range<usize> {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    start..old.len() - ends.take_while(|(old, new)| old == new).count()
}

/// The keys of all these maps.
fn names<T, const N: usize>(maps: [&BTreeMap<String, T>; N]) -> BTreeSet<&String> {
    maps.into_iter().flat_map(BTreeMap::keys).collect()
}

/// `kind` with one field of `other`, or `other` itself if no field is named.
fn with_field(kind: &Kind, other: &Kind, field: &str) -> Kind {
    let mut kind = if field.is_empty() { other } else { kind }.clone();
    kind.copy_field(other, field);
    kind
}
