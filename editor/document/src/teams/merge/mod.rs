//! Three-way merging by structure. What cannot be merged becomes a [`Conflict`] in the graph.

mod deletions;
pub(super) mod fields;
mod order;
mod twins;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::settings::{self};
use super::{changed, is_same, merge_remarks};
use crate::compile::check_logic;
use crate::kinds::{Clash, Conflict, Side};
use crate::{Document, Item, Key, Problem, Scope, Severity, Spot};

/// The result of a merge.
#[derive(Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The graph with both sides' edits. Where they clash it has ours, and a conflict that holds theirs.
    pub document: Document,
    /// Its conflicts, and the errors in its logic that neither side had.
    pub problems: Vec<Problem>,
    /// How many boxes both sides moved to different places. They stand where ours has them.
    pub moved_twice: usize,
}

/// Merges the edits that led from `base` to `ours` with those that led to `theirs`.
pub fn merge(base: &Document, ours: &Document, theirs: &Document) -> Merged {
    let ours = &*ours.own();
    let (base, theirs) = &twins::joined(&base.own(), ours, &theirs.own());
    let mut conflicts = Vec::new();
    let our_kept = deletions::undone(base, (Side::Ours, ours), theirs, &mut conflicts);
    let their_kept = deletions::undone(base, (Side::Theirs, theirs), ours, &mut conflicts);
    let sides = [base, &our_kept, &their_kept];

    let mut document = our_kept.clone();
    let keys: BTreeSet<&Key> = base.items().chain(their_kept.items()).map(|(key, _)| key).collect();
    for key in keys {
        let alike = |a: &Option<&Item>, b: &Option<&Item>| {
            a.zip(*b).map_or(a.is_none() && b.is_none(), |(a, b)| is_same(a, b))
        };
        let items = sides.map(|side| side.item(key));
        let item = match (changed(items, alike), items) {
            (Some(item), _) if alike(&item, &items[1]) => continue,
            (None, [base, Some(ours), Some(theirs)]) => {
                Some(both_edited(key, base, [(&our_kept, ours), (&their_kept, theirs)], &mut conflicts))
            }
            (item, _) => item.flatten().cloned().map(Arc::new),
        };
        document.set_item(key.clone(), item);
    }
    order::merge([base, ours, theirs], &mut document, &mut conflicts);
    let moved_twice = merge_positions(sides, &mut document);

    document.remarks = merge_remarks([base, ours, theirs].map(|side| &*side.remarks)).into();

    for conflict in conflicts {
        let names = (1..).filter_map(|number| format!("conflict-{number}").parse().ok());
        let free =
            names.skip(document.children(&Scope::Conflicts).count()).find(|key| document.item(key).is_none());
        free.map(|key| document.set_item(key, Some(Item::new(Scope::Conflicts, 0, conflict.into()))));
    }
    Merged { problems: new_errors(&document, [ours, theirs]), document, moved_twice }
}

fn both_edited(
    key: &Key,
    base: Option<&Item>,
    [(our_graph, ours), (their_graph, theirs)]: [(&Document, &Item); 2],
    conflicts: &mut Vec<Conflict>,
) -> Arc<Item> {
    let mut clash = |what: String, clash: Clash| conflicts.push(Conflict { what, clash: Some(clash) });
    let scopes = [base.map(|base| &base.scope), Some(&ours.scope), Some(&theirs.scope)];
    let scope = changed(scopes, PartialEq::eq).flatten().unwrap_or_else(|| {
        let [here, there] = [our_graph, their_graph].map(|graph| graph.path(key));
        let canvas = theirs.scope.to_string();
        clash(
            format!("it is at {here} in ours, and at {there} in theirs"),
            Clash::Place { item: key.clone(), canvas },
        );
        &ours.scope
    });

    let [kind, their_way] = fields::merge(base.map(|base| &base.kind), &ours.kind, &theirs.kind);
    let setting = |field: &str| Clash::Setting {
        item: key.clone(),
        field: field.into(),
        theirs: their_way.clone().into(),
    };
    if base.is_none() || kind.tag() != their_way.tag() {
        if !super::is_same_kind(&kind, &their_way) {
            let [here, there] = [&kind, &their_way].map(crate::file::inline);
            clash(format!("it is {here} in ours, and {there} in theirs"), setting(""));
        }
    } else {
        let differences = settings::between([(our_graph, &kind), (their_graph, &their_way)]);
        for of_field in differences.chunk_by(|a, b| a.0 == b.0) {
            clash(
                of_field.iter().map(|it| it.1.as_clash()).collect::<Vec<_>>().join("; "),
                setting(of_field[0].0),
            );
        }
    }
    Item::new(scope.clone(), ours.rank, kind)
}

fn merge_positions(sides: [&Document; 3], document: &mut Document) -> usize {
    let spots: BTreeSet<&Spot> =
        sides.iter().flat_map(|side| side.positions()).map(|(spot, _)| spot).collect();
    let mut moved_twice = 0;
    for spot in spots {
        let owner = spot.key().or(if let Spot::Box(scope) = spot { scope.owner() } else { None });
        let is_gone = |key: &Key| document.item(key).is_none() && sides[0].item(key).is_some();
        let places = sides.map(|side| side.position(spot));
        let place = match changed(places, PartialEq::eq) {
            _ if owner.is_some_and(is_gone) => None,
            Some(place) => place,
            None => {
                moved_twice += 1;
                places[1].or(places[2])
            }
        };
        document.set_position(spot.clone(), place);
    }
    moved_twice
}

/// The model is not read, since version control hands over copies that lie elsewhere.
fn new_errors(merged: &Document, sides: [&Document; 2]) -> Vec<Problem> {
    let errors = |document: &Document| {
        check_logic(document).into_iter().filter(|it| it.severity == Severity::Error).collect::<Vec<_>>()
    };
    let conflicts: Vec<Problem> =
        merged.all::<Conflict>(&Scope::Conflicts).map(|(_, it)| it.problem(merged)).collect();
    let faulty: BTreeSet<Key> = sides.into_iter().flat_map(errors).map(|problem| problem.key).collect();
    errors(merged).into_iter().filter(|it| conflicts.contains(it) || !faulty.contains(&it.key)).collect()
}
