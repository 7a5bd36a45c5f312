//! Both sides can add a clip of one name from different files. Only one of them can have it.

use limber_document::markup::Markup;
use limber_document::sources::{MarkupConflict, MarkupEntry, Sources};

/// Gives a prefix to one of each two such files, in its own side's markup, and returns a conflict for each.
///
/// The files are not at hand, so this goes by the name that a file's only clip has.
pub(super) fn part(base: &Sources, ours: &mut Markup, theirs: &mut Markup) -> Vec<MarkupConflict> {
    let mut conflicts = give_way(base, theirs, &ours.sources);
    // What is left are their made clips, which can take no prefix.
    conflicts.extend(give_way(base, ours, &theirs.sources));
    conflicts
}

fn give_way(base: &Sources, side: &mut Markup, other: &Sources) -> Vec<MarkupConflict> {
    let mut conflicts = Vec::new();
    for (path, file) in side.sources.files.clone() {
        if base.files.get(&path) == Some(&file) || other.files.contains_key(&path) {
            continue;
        }
        let name = file.clip_name(&path);
        let Some(rival) = other.source_of(&name) else { continue };
        if base.source_of(&name) == Some(rival) {
            continue;
        }
        let is_free = |name: &str| [&side.sources, other].iter().all(|it| it.source_of(name).is_none());
        let moved = file.with_free_prefix(&path, |moved| is_free(&moved.clip_name(&path)));
        let new_name = moved.clip_name(&path);
        let what = format!(
            "`{name}` is {rival} on one side, and this file on the other. This one is `{new_name}` for now, so check \
             the slots that play `{name}`"
        );
        side.follow_clip(&name, &new_name);
        let ours = Some(MarkupEntry::File(path.clone(), Some(moved.clone())));
        side.sources.files.insert(path.clone(), moved);
        conflicts.push(MarkupConflict { what, ours, theirs: MarkupEntry::File(path, Some(file)) });
    }
    conflicts
}
