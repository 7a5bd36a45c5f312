//! Finding states and transitions, and what people call them.

use foldhash::HashMap;
use limber_document::kinds::{Conduit, State, StateMachine, Transition};
use limber_document::{Document, Key, Part, Scope};

/// A state's name after those of the states around it, as the runtime lists it: `Ground/Move`.
pub fn state_path(document: &Document, state: &Key) -> String {
    let mut names: Vec<&str> =
        document.ancestors(state).filter_map(|key| Some(&*document.get::<State>(key)?.name)).collect();
    names.reverse();
    names.join("/")
}

/// Where an item is, with a transition told from the others of its conduit: `Jump: TakeOff to Flight (2)`.
pub fn place_title(document: &Document, item: &Key) -> String {
    match document.get::<Transition>(item) {
        Some(_) => WayTitles::new(document).in_full(item),
        None => document.path(item),
    }
}

/// The states that a path can mean: those with just that path, or else those whose paths end with it.
pub fn find_state<'a>(document: &'a Document, path: &str) -> Vec<&'a Key> {
    let named = document
        .items()
        .filter(|(key, _)| document.get::<State>(key).is_some_and(|state| path.ends_with(&state.name)));
    let ending = format!("/{path}");
    let mut found: Vec<(String, &Key)> = named.map(|(key, _)| (state_path(document, key), key)).collect();
    let exact = found.iter().any(|state| state.0 == path);
    found.retain(|state| if exact { state.0 == path } else { state.0.ends_with(&ending) });
    found.sort();
    found.into_iter().map(|state| state.1).collect()
}

/// The machine that a state, a transition or an entry override belongs to.
pub(super) fn machine_around<'a>(document: &'a Document, key: &'a Key) -> Option<&'a Key> {
    document.ancestors(key).find(|key| document.get::<StateMachine>(key).is_some())
}

/// The conduit that a transition is in, unless it is a global one.
pub(super) fn conduit_of<'a>(document: &'a Document, way: &Key) -> Option<&'a Conduit> {
    document.get(document.item(way)?.scope.owner()?)
}

pub(super) fn target_of<'a>(document: &'a Document, way: &Key) -> Option<&'a Key> {
    conduit_of(document, way).map_or(document.get::<Transition>(way)?.to.get(), |conduit| conduit.to.get())
}

/// `Idle to Move`, `Idle to Move (2)` for the second of several, or `Global to Hit`.
pub(super) fn way_title(document: &Document, way: &Key) -> String {
    WayTitles::new(document).of(way)
}

/// The titles of many transitions, for which each canvas is looked through only once.
pub(super) struct WayTitles<'a> {
    document: &'a Document,
    /// For each canvas, the number of each transition that shares its target with another.
    numbers: HashMap<&'a Scope, HashMap<&'a Key, usize>>,
}

impl<'a> WayTitles<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, numbers: HashMap::default() }
    }

    /// A state's path, or a transition's title after the path of the state around it: `Ground: Idle to Move`.
    pub fn in_full(&mut self, item: &Key) -> String {
        match state_path(self.document, item) {
            path if self.document.get::<State>(item).is_some() => path,
            path if path.is_empty() => self.of(item),
            path => format!("{path}: {}", self.of(item)),
        }
    }

    pub fn of(&mut self, way: &Key) -> String {
        let document = self.document;
        let name = |state: Option<&Key>| state.map_or("?".into(), |state| document.title(state));
        let from = conduit_of(document, way).map_or("Global".into(), |conduit| name(conduit.from.get()));
        let to = name(target_of(document, way));
        let numbers = document
            .item(way)
            .map(|item| self.numbers.entry(&item.scope).or_insert_with(|| numbered(document, &item.scope)));
        match numbers.and_then(|numbers| numbers.get(way)) {
            Some(number) => format!("{from} to {to} ({number})"),
            None => format!("{from} to {to}"),
        }
    }
}

fn numbered<'a>(document: &'a Document, scope: &Scope) -> HashMap<&'a Key, usize> {
    let mut by_target: HashMap<Option<&Key>, Vec<&Key>> = HashMap::default();
    for (way, _) in document.all::<Transition>(scope) {
        by_target.entry(target_of(document, way)).or_default().push(way);
    }
    by_target.into_values().filter(|ways| ways.len() > 1).flat_map(|ways| ways.into_iter().zip(1..)).collect()
}

/// Every transition of a machine.
pub(super) fn ways_of<'a>(document: &'a Document, machine: &Key) -> Vec<&'a Key> {
    let conduits =
        document.all::<Conduit>(&machine.scope(Part::States)).map(|(key, _)| key.scope(Part::Logic));
    let scopes = conduits.chain([machine.scope(Part::Global)]);
    scopes.flat_map(|scope| document.all::<Transition>(&scope).map(|way| way.0).collect::<Vec<_>>()).collect()
}
