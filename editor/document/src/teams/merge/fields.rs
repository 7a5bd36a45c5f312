//! Merging two edits of one item: field by field, entry by entry and row by row.

use crate::file::Tree;
use crate::teams::{Settings, changed, changed_stretch, is_same_kind};

/// The settings with both sides' edits, twice: with ours wherever they clash, and with theirs.
pub(in crate::teams) fn merge<T: Settings>(base: Option<&T>, ours: &T, theirs: &T) -> [T; 2] {
    let merged = base.and_then(|base| {
        let kinds = [base, ours, theirs];
        let plain = kinds.map(Tree::of);
        let [base, ours, theirs] = kinds.map(|kind| with_empty_fields(kind, &plain));
        let way = |winner| trees([Some(&base), Some(&ours), Some(&theirs)], winner)?.read();
        Some([way(1)?, way(2)?])
    });
    merged.unwrap_or_else(|| [ours.clone(), theirs.clone()])
}

/// A file leaves an empty list out. Written in, it lets both sides add a first row.
fn with_empty_fields<T: Settings>(kind: &T, versions: &[Tree; 3]) -> Tree {
    let mut tree = Tree::of(kind);
    for (name, value) in versions.iter().flat_map(Tree::entries) {
        let empty = match value {
            _ if tree.get(name).is_some() => continue,
            Tree::Word(_) => continue,
            Tree::Rows(_) => Tree::Rows(Vec::new()),
            Tree::Fields { head, .. } => Tree::Fields { head: head.clone(), entries: Vec::new() },
        };
        let mut longer = tree.clone();
        if let Tree::Fields { entries, .. } = &mut longer {
            entries.push((name.clone(), empty));
        }
        if longer.read().is_some_and(|read| is_same_kind(&read, kind)) {
            tree = longer;
        }
    }
    tree
}

/// `None` is a field that is left out. `winner` is the index of the version to take in a clash.
fn trees(versions: [Option<&Tree>; 3], winner: usize) -> Option<Tree> {
    if let Some(tree) = changed(versions, PartialEq::eq) {
        return tree.cloned();
    }
    let merged = match versions {
        [
            Some(Tree::Fields { head, .. }),
            Some(ours @ Tree::Fields { head: a, .. }),
            Some(theirs @ Tree::Fields { head: b, .. }),
        ] if head == a && head == b => {
            let only_theirs = theirs.entries().iter().filter(|entry| ours.get(&entry.0).is_none());
            let entries = ours.entries().iter().chain(only_theirs).filter_map(|(name, _)| {
                Some((name.clone(), trees(versions.map(|version| version?.get(name)), winner)?))
            });
            Some(Tree::Fields { head: head.clone(), entries: entries.collect() })
        }
        [Some(Tree::Rows(base)), Some(Tree::Rows(ours)), Some(Tree::Rows(theirs))] => {
            rows([base, ours, theirs], winner).map(Tree::Rows)
        }
        _ => None,
    };
    merged.or_else(|| versions[winner].cloned())
}

/// `None` if the rows cannot be told apart well enough.
fn rows([base, ours, theirs]: [&[Tree]; 3], winner: usize) -> Option<Vec<Tree>> {
    let stays_in_place = |side: &[Tree]| {
        side.len() == base.len() && side.iter().zip(base).all(|(row, was)| row == was || !base.contains(row))
    };
    if stays_in_place(ours) && stays_in_place(theirs) {
        return (0..base.len())
            .map(|row| trees([base, ours, theirs].map(|side| side.get(row)), winner))
            .collect();
    }
    // Each side replaces one stretch of the base's rows. That merges if the two lie apart.
    let mut edits = [ours, theirs].map(|side| {
        let (start, [end, own_end]) = changed_stretch(base, side);
        (start, end, &side[start..own_end])
    });
    edits.sort_by_key(|&(start, end, _)| (start, end));
    let [(start, first_end, first), (second_start, end, second)] = edits;
    let second: Vec<Tree> =
        second.iter().filter(|row| start < end || !first.contains(row)).cloned().collect();
    Some([&base[..start], first, base.get(first_end..second_start)?, &second, &base[end..]].concat())
}
