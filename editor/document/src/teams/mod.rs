//! Working on one graph together: its canonical text, what has changed between two versions, and merging two people's changes.

mod diff;
mod format;
mod merge;
mod settings;

pub use self::diff::{Change, diff};
pub use self::format::formatted;
pub use self::merge::{Merged, merge};
use crate::file::inline;
use crate::{Document, Item, Key, Kind, Scope};

/// The text decides, since a number that is NaN equals nothing.
fn is_same_kind(a: &Kind, b: &Kind) -> bool {
    a == b || inline(a) == inline(b)
}

fn is_same(a: &Item, b: &Item) -> bool {
    a.scope == b.scope && is_same_kind(&a.kind, &b.kind)
}

/// The items of a scope whose order means something.
fn ordered<'a>(document: &'a Document, scope: &Scope) -> Vec<&'a Key> {
    document.children(scope).filter(|(_, item)| item.kind.is_ordered()).map(|(key, _)| key).collect()
}

/// Where two lists first differ, and where in each the rest is the same again.
fn changed_stretch<T: PartialEq>(old: &[T], new: &[T]) -> (usize, [usize; 2]) {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let same = ends.take_while(|(old, new)| old == new).count();
    (start, [old.len() - same, new.len() - same])
}
