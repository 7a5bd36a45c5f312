//! Working on one graph together: its canonical text, what has changed between two versions, and merging two people's changes.

mod diff;
mod format;
mod markup;
mod merge;
mod settings;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::diff::{Change, diff};
pub use self::format::formatted;
pub use self::markup::{MarkupFile, diff_markup};
pub use self::merge::{Merged, merge};
use crate::file::{Remark, inline};
use crate::{Document, Item, Key, Scope};

/// What one line of a file holds.
trait Settings: Clone + PartialEq + Serialize + DeserializeOwned {}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned> Settings for T {}

/// The text decides, since a number that is NaN equals nothing.
fn is_same_kind<T: Settings>(a: &T, b: &T) -> bool {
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

/// The side that changed something, or `None` if both did, differently.
fn changed<T>([base, ours, theirs]: [T; 3], is_same: impl Fn(&T, &T) -> bool) -> Option<T> {
    if is_same(&base, &ours) {
        Some(theirs)
    } else {
        (is_same(&base, &theirs) || is_same(&ours, &theirs)).then_some(ours)
    }
}

/// The typed comments that neither side has deleted.
fn merge_remarks([was, ours, theirs]: [&[Remark]; 3]) -> Vec<Remark> {
    let kept = ours.iter().filter(|it| !was.contains(it) || theirs.contains(it));
    let added = theirs.iter().filter(|it| !was.contains(it) && !ours.contains(it));
    kept.chain(added).cloned().collect()
}
