//! Merging two edits of a graph, item by item.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;
use limber_document::kinds::{Clash, Conflict, Side};
use limber_document::reflect::Reflect;
use limber_document::{Document, Item, Key, Kind, Name, Scope, Spot};

use super::disputes::{Disputes, conflicts_of};
use super::renames::Renames;
use super::values::Versions;
use super::{changed, conduits, deletions, merge_remarks, order, twins, values};
use crate::{changed_stretch, differences, is_same, only_in, ordered};

/// The graph with the edits that led from the base to ours and to theirs, and how many boxes both sides moved.
/// It has our markup, and nothing of its subgraphs.
pub fn merge_graphs([base, ours, theirs]: [&Document; 3]) -> (Document, usize) {
    let [base, ours, theirs] = &twins::joined([base, ours, theirs].map(|version| version.own().into_owned()));
    let disputes = Disputes::of([base, ours, theirs]);
    let mut conflicts = Vec::new();
    let our_kept = deletions::undone(base, (Side::Ours, ours), theirs, &disputes, &mut conflicts);
    let their_kept = deletions::undone(base, (Side::Theirs, theirs), ours, &disputes, &mut conflicts);

    let sides = [base, &our_kept, &their_kept];
    let mut merge = GraphMerge { sides, disputes, document: our_kept.clone(), conflicts };
    merge.items();
    merge.orders([base, ours, theirs]);
    merge.renamed_ids();
    merge.conflicts.extend(conduits::conflicts(sides, &merge.document));
    let moved_twice = merge.positions();
    merge.document.remarks = merge_remarks(sides.map(|side| &*side.remarks)).into();
    (merge.with_conflicts(), moved_twice)
}

struct GraphMerge<'a> {
    /// The base, ours and theirs, with the deletions that are conflicts taken back.
    sides: [&'a Document; 3],
    disputes: Disputes,
    /// It starts as ours.
    document: Document,
    conflicts: Vec<Conflict>,
}

fn alike(a: &Option<&Item>, b: &Option<&Item>) -> bool {
    a.zip(*b).map_or(a.is_none() && b.is_none(), |(a, b)| is_same(a, b))
}

impl GraphMerge<'_> {
    fn clash(&mut self, what: String, clash: Clash) {
        self.conflicts.push(Conflict { what, clash: Some(clash) });
    }

    fn items(&mut self) {
        let [base, our_graph, their_graph] = self.sides;
        let deleted = only_in(base, their_graph).filter(|(key, _)| our_graph.item(key).is_some());
        let unlike_ours =
            their_graph.own_items_beside(our_graph).filter(|&(_, theirs, ours)| !alike(&ours, &Some(theirs)));
        let differing = unlike_ours.map(|(key, item, _)| (key, item)).chain(deleted);
        let differing = differing.filter(|(_, item)| item.scope != Scope::Conflicts);
        for key in differing.map(|(key, _)| key).collect::<BTreeSet<_>>() {
            let items @ [was, ours, theirs] = self.sides.map(|side| side.item(key));
            let is_disputed = self.disputes.settings.contains_key(key) || self.disputes.places.contains(key);
            let item = match (ours, theirs) {
                (Some(ours), Some(theirs)) if is_disputed || changed(items, alike).is_none() => {
                    Some(self.both_edited(key, was, [ours, theirs]))
                }
                _ if alike(&was, &ours) => theirs.cloned().map(Arc::new),
                _ => continue,
            };
            self.document.set_item(key.clone(), item);
        }
    }

    fn both_edited(&mut self, key: &Key, base: Option<&Item>, [ours, theirs]: [&Item; 2]) -> Arc<Item> {
        let was = base.map(|base| &base.scope).filter(|_| !self.disputes.places.contains(key));
        let scope = changed([was, Some(&ours.scope), Some(&theirs.scope)], PartialEq::eq).flatten();
        if scope.is_none() {
            let [_, here, there] = self.sides.map(|side| side.path(key));
            let clash = Clash::Place { item: key.clone(), canvas: theirs.scope.to_string() };
            self.clash(format!("it is at {here} in ours, and at {there} in theirs"), clash);
        }
        let kinds = match base {
            Some(base) => {
                let bases = [&base.kind, self.disputes.settings.get(key).unwrap_or(&base.kind)];
                values::merge(Versions { bases, ours: &ours.kind, theirs: &theirs.kind })
            }
            None => [ours.kind.clone(), theirs.kind.clone()],
        };
        self.settings_clash(key, &kinds, "");
        let [kind, _] = kinds;
        Item::new(scope.unwrap_or(&ours.scope).clone(), ours.rank, kind)
    }

    /// Adds a conflict for each field that the two choices differ in. `cause` leads its words.
    fn settings_clash(&mut self, key: &Key, [ours, theirs]: &[Kind; 2], cause: &str) {
        let setting = |field: &str| Clash::Setting {
            item: key.clone(),
            field: field.into(),
            ours: Some(ours.clone().into()),
            theirs: theirs.clone().into(),
        };
        if ours.tag() != theirs.tag() {
            let [here, there] = [ours, theirs].map(|kind| kind.info().name);
            return self.clash(format!("its kind is {here} in ours, and {there} in theirs"), setting(""));
        }
        let fields = differences::of_item(key, [(self.sides[1], ours), (self.sides[2], theirs)]);
        // Fields that depend on each other are chosen together.
        if fields.len() > 1
            && fields.iter().any(|(field, _)| field.hint.with_previous || field.hint.upper_end)
        {
            let all: Vec<_> = fields.into_iter().flat_map(|(_, differences)| differences).collect();
            return self.clash(format!("{cause}{}", differences::clash(&all)), setting(""));
        }
        for (field, differences) in fields {
            self.clash(format!("{cause}{}", differences::clash(&differences)), setting(field.name));
        }
    }

    /// Merges the order of conduits, transitions, overrides, parameters and datasets.
    fn orders(&mut self, sides: [&Document; 3]) {
        let merged = self.document.clone();
        let scopes: BTreeSet<&Scope> =
            merged.scopes().filter(|scope| !ordered(&merged, scope).is_empty()).collect();
        for scope in scopes {
            let present = ordered(&merged, scope);
            let is_present = |key: &&Key| merged.item(key).is_some_and(|item| item.scope == *scope);
            let orders =
                sides.map(|side| Vec::from_iter(ordered(side, scope).into_iter().filter(is_present)));
            let common = order::common(&orders);
            let [_, ours, theirs] = &common;
            let moved = changed_stretch(ours, theirs);
            let is_disputed = ours[moved.clone()].iter().any(|key| self.disputes.orders.contains(key));
            let mut order = order::merged(&common).filter(|_| !is_disputed).unwrap_or_else(|| {
                let [here, there] = [ours, theirs]
                    .map(|keys| Vec::from_iter(keys[moved.clone()].iter().map(|it| merged.title(it))));
                let what =
                    format!("the order is {} in ours, and {} in theirs", here.join(", "), there.join(", "));
                self.clash(what, Clash::Order(theirs[moved].iter().copied().cloned().collect()));
                ours.clone()
            });
            for list in [&orders[1], &orders[2], &present] {
                order = order::with_others(order, list);
            }
            // Our ranks stay where they can, since the steps that can be undone hold them.
            let mut rank = 0;
            for (key, item) in order.into_iter().filter_map(|key| Some((key, merged.item(key)?))) {
                rank = sides[1].item(key).map_or(0, |ours| ours.rank).max(rank + 1);
                if item.rank != rank {
                    self.document
                        .set_item(key.clone(), Some(Item::new(scope.clone(), rank, item.kind.clone())));
                }
            }
        }
    }

    /// Finds the new uses of an ID that the other side has renamed everywhere.
    fn renamed_ids(&mut self) {
        let [base, ours, theirs] = self.sides;
        for (side, renamer) in [(Side::Ours, ours), (Side::Theirs, theirs)] {
            fn ids(document: &Document) -> impl Iterator<Item = (&Key, Cow<'_, [Name]>)> {
                let items = document.items().filter(|(_, item)| item.scope != Scope::Conflicts);
                items.map(|(key, item)| (key, item.ids()))
            }
            let renames = Renames::between(ids(base), ids(renamer));
            let contested: HashSet<&Key> = self.conflicts.iter().filter_map(Conflict::item).collect();
            let stale =
                ids(&self.document).filter(|(key, ids)| renames.touch(ids) && !contested.contains(key));
            for key in stale.map(|(key, _)| key.clone()).collect::<BTreeSet<_>>() {
                let Some(item) = self.document.item(&key).cloned() else { continue };
                let (cause, kinds) = renames.choices(side, &item.kind);
                self.settings_clash(&key, &kinds, &cause);
                let [kind, _] = kinds;
                self.document.set_item(key, Some(Item::new(item.scope, item.rank, kind)));
            }
        }
    }

    /// Returns how many boxes both sides moved to different places.
    fn positions(&mut self) -> usize {
        let [base, ..] = self.sides;
        let spots: HashSet<&Spot> =
            self.sides.iter().flat_map(|side| side.positions()).map(|it| it.0).collect();
        let mut moved_twice = 0;
        for spot in spots {
            let owner = spot.key().or(if let Spot::Box(scope) = spot { scope.owner() } else { None });
            let is_old = owner.is_some_and(|key| base.item(key).is_some());
            let places = self.sides.map(|side| side.position(spot));
            let place = match changed(places, PartialEq::eq) {
                _ if is_old && owner.is_some_and(|key| self.document.item(key).is_none()) => None,
                Some(place) => place,
                None => {
                    moved_twice += usize::from(is_old);
                    places[1].or(places[2])
                }
            };
            if place != places[1] {
                self.document.set_position(spot.clone(), place);
            }
        }
        moved_twice
    }

    /// The graph with this merge's conflicts, and the earlier ones that neither side has settled.
    fn with_conflicts(self) -> Document {
        let Self { sides, mut document, conflicts, .. } = self;
        let [was, ours, theirs] = sides.map(conflicts_of);
        for (key, conflict) in sides[1].all::<Conflict>(&Scope::Conflicts) {
            if was.contains(&conflict.to_value()) && !theirs.contains(&conflict.to_value()) {
                document.set_item(key.clone(), None);
            }
        }
        let is_new = |conflict: &Conflict| !ours.contains(&conflict.to_value());
        let inherited = sides[2].all::<Conflict>(&Scope::Conflicts);
        let inherited = inherited.filter(|(_, it)| is_new(it) && !was.contains(&it.to_value()));
        let inherited = inherited.map(|(key, conflict)| (Some(key.clone()), conflict.clone()));
        let mut keys = (1..).filter_map(|number| format!("conflict-{number}").parse().ok());
        for (key, conflict) in inherited.chain(conflicts.into_iter().filter(is_new).map(|it| (None, it))) {
            if let Some(key) = key.into_iter().chain(&mut keys).find(|key| document.item(key).is_none()) {
                document.set_item(key, Some(Item::new(Scope::Conflicts, 0, conflict.into())));
            }
        }
        document
    }
}
