//! Merging two edits of a model's markup, entry by entry.

use std::collections::{BTreeMap, BTreeSet};

use limber_document::Name;
use limber_document::kinds::Side;
use limber_document::markup::{ClipMarkup, Markup};
use limber_document::reflect::Reflect;
use limber_document::sources::{ClipFile, MarkupConflict, MarkupEntry};

use super::renames::Renames;
use super::values::Versions;
use super::{namesakes, values};
use crate::differences;
use crate::names;

/// The markup with the edits that led from the base to ours and to theirs. Where they clash it has ours, and a
/// conflict that holds theirs.
pub fn merge_markup([base, ours, theirs]: [&Markup; 3]) -> Markup {
    let [mut ours, mut theirs] = [ours.clone(), theirs.clone()];
    let conflicts = namesakes::part(&base.sources, &mut ours, &mut theirs);
    let other_base = other_base([base, &ours, &theirs]);
    let versions = Versions { bases: [base, &other_base], ours: &ours, theirs: &theirs };
    let mut merge = MarkupMerge { versions, markup: Markup::default(), conflicts };
    merge.import();
    merge.files();
    merge.made_clips();
    merge.clips();
    merge.renamed_ids();
    merge.with_conflicts()
}

fn has(markup: &Markup, conflict: &MarkupConflict) -> bool {
    markup.sources.conflicts.values().any(|it| it == conflict)
}

/// The base with the other choice in each conflict that both sides have settled; see [`disputes`](super::disputes).
fn other_base([base, ours, theirs]: [&Markup; 3]) -> Markup {
    let mut other = base.clone();
    for conflict in base.sources.conflicts.values().filter(|it| !has(ours, it) && !has(theirs, it)) {
        other.set(conflict.theirs.clone());
    }
    other
}

/// The clips that a side has marked up anew, or has begun to make others from.
fn newly_used<'a>(base: &Markup, side: &'a Markup) -> BTreeSet<&'a str> {
    let marked = side.clips.iter().filter(|(clip, it)| base.clips.get(*clip) != Some(it));
    let marked = marked.flat_map(|(clip, markup)| {
        let is_new = base.clips.get(clip).is_none_or(|was| was.reference_clip != markup.reference_clip);
        [clip].into_iter().chain(is_new.then_some(&markup.reference_clip))
    });
    let made = side.sources.made.iter().filter(|(name, it)| base.sources.made.get(*name) != Some(it));
    marked.chain(made.map(|(_, made)| &made.of)).map(String::as_str).collect()
}

/// The IDs of each clip's markers and events.
fn ids(markup: &Markup) -> Vec<(&String, Vec<Name>)> {
    markup.clips.iter().map(|(clip, markup)| (clip, markup.ids().cloned().collect())).collect()
}

struct MarkupMerge<'a> {
    versions: Versions<&'a Markup>,
    markup: Markup,
    conflicts: Vec<MarkupConflict>,
}

impl MarkupMerge<'_> {
    /// Sets an entry as our choice has it, with a conflict if theirs differs. `cause` leads the conflict's words.
    fn set<T: Reflect>(
        &mut self,
        choices: [Option<T>; 2],
        cause: &str,
        entry: impl Fn(Option<T>) -> MarkupEntry,
    ) {
        let what = match &choices {
            [Some(ours), Some(theirs)] => differences::clash(&differences::of_entry([ours, theirs])),
            [None, Some(_)] => "ours deleted it, and theirs changed it".to_owned(),
            [Some(_), None] => "theirs deleted it, and ours changed it".to_owned(),
            [None, None] => String::new(),
        };
        let [ours, theirs] = choices.map(entry);
        self.markup.set(ours.clone());
        if !what.is_empty() {
            self.conflicts.push(MarkupConflict { what: format!("{cause}{what}"), ours: Some(ours), theirs });
        }
    }

    /// Merges a file or a made clip. `name` gives the name of its clip, which one side must not take away while the
    /// other begins to use it.
    fn set_source<T: Reflect + Clone>(
        &mut self,
        entries: &Versions<Option<T>>,
        name: impl Fn(&Option<T>) -> Option<String>,
        [we_use, they_use]: &[BTreeSet<&str>; 2],
        entry: impl Fn(Option<T>) -> MarkupEntry,
    ) {
        let names = entries.each_ref().map(name);
        for (remover, used) in [(Side::Ours, they_use), (Side::Theirs, we_use)] {
            if let Some(was) = &names.bases[0]
                && names.each_ref().side(remover.other()).as_ref() == Some(was)
                && used.contains(&**was)
                && self.versions.side(remover).sources.source_of(was).is_none()
            {
                let what = format!(
                    "{} no longer has the clip `{was}`, and {} uses it",
                    remover.name(),
                    remover.other().name()
                );
                let [ours, theirs] = [entries.ours.clone(), entries.theirs.clone()].map(entry);
                self.markup.set(ours.clone());
                return self.conflicts.push(MarkupConflict { what, ours: Some(ours), theirs });
            }
        }
        self.set(values::merge(entries.each_ref()), "", entry);
    }

    fn import(&mut self) {
        let choices = values::merge(self.versions.map(|it| &it.sources.import));
        self.set(choices.map(Some), "", |import| MarkupEntry::Import(import.unwrap_or_default()));
    }

    fn files(&mut self) {
        let Versions { bases: [base, _], ours, theirs } = self.versions;
        let used = [ours, theirs].map(|side| newly_used(base, side));
        for path in names([&ours.sources.files, &theirs.sources.files]) {
            let mut files = self.versions.map(|it| it.sources.files.get(path).cloned());
            if files.ours.is_some() && files.theirs.is_some() {
                files.bases = files.bases.map(|base| base.or_else(|| Some(ClipFile::default())));
            }
            let name = |file: &Option<ClipFile>| file.as_ref().map(|file| file.clip_name(path));
            self.set_source(&files, name, &used, |file| MarkupEntry::File(path.clone(), file));
        }
    }

    fn made_clips(&mut self) {
        let Versions { bases: [base, _], ours, theirs } = self.versions;
        let used = [ours, theirs].map(|side| newly_used(base, side));
        for name in names([&ours.sources.made, &theirs.sources.made]) {
            let made = self.versions.map(|it| it.sources.made.get(name).cloned());
            let clip = |made: &Option<_>| made.as_ref().map(|_| name.clone());
            self.set_source(&made, clip, &used, |made| MarkupEntry::Made(name.clone(), made));
        }
    }

    fn clips(&mut self) {
        let Versions { bases: [base, _], ours, theirs } = self.versions;
        // The names of a file's clips are not known here, so any of them may have gone with it or its prefix.
        let has_lost_names = [ours, theirs].map(|side| {
            let mut files = base.sources.files.iter();
            files.any(|(path, file)| side.sources.files.get(path).is_none_or(|it| it.prefix != file.prefix))
        });
        for clip in names([&ours.clips, &theirs.clips]) {
            let entries = self.versions.map(|it| it.clips.get(clip));
            let is_made = self.versions.map(|it| it.sources.made.contains_key(clip));
            let is_deleted = |side: Side, has_lost_names: bool| {
                entries.side(side).is_none() && (has_lost_names || is_made.bases[0] && !is_made.side(side))
            };
            let are_two_clips = is_made.ours && is_made.theirs && !is_made.bases[0];
            let choices = match entries.changed() {
                Some(entry) => [entry.cloned(), entry.cloned()],
                None if are_two_clips
                    || is_deleted(Side::Ours, has_lost_names[0])
                    || is_deleted(Side::Theirs, has_lost_names[1]) =>
                {
                    [entries.ours.cloned(), entries.theirs.cloned()]
                }
                // A clip without an entry has the default markup, or that of the clip which it mirrors.
                None => values::merge(self.versions.map(|it| it.of_clip(clip)).each_ref()).map(Some),
            };
            self.set(choices, "", clip_entry(clip));
        }
    }

    /// Finds the new uses of an ID that the other side has renamed everywhere.
    fn renamed_ids(&mut self) {
        let base = ids(self.versions.bases[0]);
        for side in [Side::Ours, Side::Theirs] {
            let renamer = ids(self.versions.side(side));
            let [base, renamer] =
                [&base, &renamer].map(|all| all.iter().map(|(clip, ids)| (*clip, &ids[..])));
            let renames = Renames::between(base, renamer);
            let merged = self.markup.clone();
            for (clip, _) in ids(&merged).into_iter().filter(|(_, ids)| renames.touch(ids)) {
                let place = clip_entry(clip)(None).place();
                if self.conflicts.iter().all(|conflict| conflict.theirs.place() != place) {
                    let (cause, choices) = renames.choices(side, &merged.clips[clip]);
                    self.set(choices.map(Some), &cause, clip_entry(clip));
                }
            }
        }
    }

    /// The markup with this merge's conflicts, and the earlier ones that neither side has settled.
    fn with_conflicts(self) -> Markup {
        let Self { versions: Versions { bases: [base, _], ours, theirs }, mut markup, conflicts } = self;
        let mut all: BTreeMap<String, MarkupConflict> = ours.sources.conflicts.clone();
        all.retain(|_, conflict| !has(base, conflict) || has(theirs, conflict));
        let inherited = theirs.sources.conflicts.clone().into_iter().filter(|(_, it)| !has(base, it));
        let new = conflicts.into_iter().map(|conflict| (conflict.theirs.place(), conflict));
        for (place, conflict) in inherited.chain(new).filter(|(_, it)| !has(ours, it)) {
            // An earlier merge may have left a conflict at the same place.
            all.insert(limber_document::free_name(&place, ' ', |place| !all.contains_key(place)), conflict);
        }
        markup.sources.conflicts = all;
        markup
    }
}

fn clip_entry(clip: &str) -> impl Fn(Option<ClipMarkup>) -> MarkupEntry {
    move |markup| MarkupEntry::Clip(clip.to_owned(), markup.map(Box::new))
}
