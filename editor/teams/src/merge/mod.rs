//! Three-way merging by structure. What cannot be merged becomes a conflict in the graph or in the markup.

mod conduits;
mod deletions;
mod disputes;
mod graph;
mod lists;
mod markup;
mod namesakes;
mod order;
mod renames;
mod twins;
mod values;

use foldhash::HashSet;
use limber_document::kinds::Conflict;
use limber_document::{Document, Key, Problem, Scope, Severity, check_logic};
use limber_files::remarks::Remark;

pub use self::deletions::needs;
pub use self::graph::merge_graphs;
pub use self::markup::merge_markup;
pub(crate) use self::values::merge_preferring_theirs;
pub use self::values::merge_unless_clashing;

/// The result of a merge.
#[derive(Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The graph with both sides' edits. Where they clash it has ours, and a conflict that holds theirs.
    pub document: Document,
    /// Its conflicts, and the errors in its logic that neither side had.
    pub problems: Vec<Problem>,
    /// The warnings about its logic that neither side had.
    pub warnings: Vec<Problem>,
    /// How many boxes both sides moved to different places. They stand where ours has them.
    pub moved_twice: usize,
}

/// Merges the edits that led from `base` to `ours` with those that led to `theirs`, and checks the result.
///
/// The model is not read, since version control hands over copies that lie elsewhere.
pub fn merge(base: &Document, ours: &Document, theirs: &Document) -> Merged {
    let (document, moved_twice) = merge_graphs([base, ours, theirs]);
    let conflicts: HashSet<Problem> =
        document.all::<Conflict>(&Scope::Conflicts).map(|(_, it)| it.problem(&document)).collect();
    let mut found = check_logic(&document);
    for side in [ours, theirs] {
        if found.iter().any(|it| !conflicts.contains(it)) {
            let known: HashSet<(Severity, Key)> =
                check_logic(side).into_iter().map(|it| (it.severity, it.key)).collect();
            found.retain(|it| conflicts.contains(it) || !known.contains(&(it.severity, it.key.clone())));
        }
    }
    let (problems, warnings) = found.into_iter().partition(|it| it.severity == Severity::Error);
    Merged { document, problems, warnings, moved_twice }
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
pub(super) fn merge_remarks(versions: [&[Remark]; 3]) -> Vec<Remark> {
    let [was, ours, theirs] = versions.map(HashSet::from_iter);
    let kept = versions[1].iter().filter(|it| !was.contains(it) || theirs.contains(it));
    let added = versions[2].iter().filter(|it| !was.contains(it) && !ours.contains(it));
    kept.chain(added).cloned().collect()
}
