//! The two choices of each merge conflict, named by their values. "Ours" and "theirs" say too little: in a
//! rebase, Git exchanges them.

use limber_document::kinds::{Clash, Conflict, Side};
use limber_document::reflect::Reflect;
use limber_document::sources::MarkupEntry;
use limber_document::{Document, Key, Problem, Scope};

use super::differences;
use super::differences::Difference;
use crate::resolve::{ConflictId, their_entry, their_kind};

/// A choice has at most this many letters. The problem's message has the rest.
const LONGEST: usize = 60;

/// What a merge has left to decide.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpenConflict {
    /// What to [resolve](ConflictId::resolve).
    pub id: ConflictId,
    /// The error that it is.
    pub problem: Problem,
}

/// The conflicts in a graph and in its model's markup.
pub fn open_conflicts(document: &Document) -> impl Iterator<Item = OpenConflict> {
    let in_graph = document.all::<Conflict>(&Scope::Conflicts).map(|(key, conflict)| OpenConflict {
        id: ConflictId::InGraph(key.clone()),
        problem: conflict.problem(document),
    });
    let in_markup = document.sources().conflicts.iter().map(|(place, conflict)| OpenConflict {
        id: ConflictId::InMarkup(place.clone()),
        problem: conflict.problem(place),
    });
    in_graph.chain(in_markup)
}

impl OpenConflict {
    /// Each side with what choosing it does, such as `Use 0.3 (theirs)`.
    pub fn choices(&self, document: &Document) -> [(Side, String); 2] {
        let words = match &self.id {
            ConflictId::InGraph(key) => {
                document.get::<Conflict>(key).and_then(|it| in_graph(document, it.clash.as_ref()?))
            }
            ConflictId::InMarkup(place) => document
                .sources()
                .conflicts
                .get(place)
                .and_then(|it| in_markup(document, &their_entry(document, it))),
        };
        let [ours, theirs] = words.unwrap_or_else(|| ["Leave it as it is"; 2].map(str::to_owned));
        [(Side::Ours, ours), (Side::Theirs, theirs)].map(|(side, words)| {
            let start: String = words.chars().take(LONGEST).collect();
            let rest = if start.len() < words.len() { "…" } else { "" };
            (side, format!("{start}{rest} ({})", side.name()))
        })
    }
}

fn in_graph(document: &Document, clash: &Clash) -> Option<[String; 2]> {
    let titles = |keys: &[&Key]| Vec::from_iter(keys.iter().map(|key| document.title(key))).join(", ");
    match clash {
        Clash::Setting { item, field, ours, theirs } => {
            let present = &document.item(item)?.kind;
            let chosen = &their_kind(present, field, ours.as_deref(), theirs);
            if present.tag() != chosen.tag() {
                return Some([present, chosen].map(|kind| format!("Use {}", kind.info().name)));
            }
            let fields = differences::of_item(item, [(document, present), (document, chosen)]);
            by_values(fields.into_iter().flat_map(|(_, differences)| differences).collect())
        }
        Clash::Place { item, canvas } => {
            let canvases = [document.item(item)?.scope.clone(), canvas.parse().ok()?];
            let owners = canvases.map(|canvas| canvas.owner().cloned().unwrap_or_else(Key::root));
            Some(owners.map(|owner| format!("Put it in {}", document.path(&owner))))
        }
        Clash::Deletion { by, items } => {
            let title = document.title(items.first()?);
            let verb = |side| if side == *by { "Delete" } else { "Keep" };
            Some([Side::Ours, Side::Theirs].map(|side| format!("{} {title}", verb(side))))
        }
        Clash::Order(keys) => {
            let theirs: Vec<&Key> = keys.iter().filter(|key| document.item(key).is_some()).collect();
            let mut ours = theirs.clone();
            ours.sort_by_key(|key| document.item(key).map(|item| item.rank));
            let moved = super::changed_stretch(&ours, &theirs);
            (!moved.is_empty())
                .then(|| [ours, theirs].map(|keys| format!("Use {}", titles(&keys[moved.clone()]))))
        }
    }
}

fn in_markup(document: &Document, theirs: &MarkupEntry) -> Option<[String; 2]> {
    let sources = document.sources();
    match theirs {
        MarkupEntry::Import(import) => by_values(differences::of_entry([&sources.import, import])),
        MarkupEntry::Clip(clip, markup) => {
            by_entries("the markup", [document.markup().get(clip), markup.as_deref()])
        }
        MarkupEntry::Made(name, made) => by_entries(name, [sources.made.get(name), made.as_ref()]),
        MarkupEntry::File(path, file) => {
            let name = file.as_ref().map(|file| file.clip_name(path));
            match name.as_ref().and_then(|name| sources.source_of(name)).filter(|rival| *rival != path) {
                Some(rival) => Some([rival, path].map(|source| format!("Give the name to {source}"))),
                None => by_entries(path, [sources.files.get(path), file.as_ref()]),
            }
        }
    }
}

fn by_entries<T: Reflect>(name: &str, versions: [Option<&T>; 2]) -> Option<[String; 2]> {
    match versions {
        [Some(ours), Some(theirs)] => by_values(differences::of_entry([ours, theirs])),
        _ => Some(versions.map(|it| format!("{} {name}", if it.is_some() { "Keep" } else { "Delete" }))),
    }
}

fn by_values(differences: Vec<Difference>) -> Option<[String; 2]> {
    let values = |side: usize| {
        let words = differences.iter().filter_map(|Difference { label, values }| {
            let value = values[side].as_deref()?;
            Some(if differences.len() == 1 { value.to_owned() } else { format!("{label} {value}") })
        });
        Vec::from_iter(words).join(", ")
    };
    let words = |side: usize| match values(side) {
        own if own.is_empty() => format!("Leave out {}", values(1 - side)),
        own => format!("Use {own}"),
    };
    (!differences.is_empty()).then(|| [0, 1].map(words))
}
