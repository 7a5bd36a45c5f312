//! Finding one's way: paths, breadcrumbs, and which canvas shows what.

use crate::graph::Content;
use crate::kinds::{Graph, Kind, State};
use crate::{Document, Key, Part, Scope};

/// Paths are followed no further than this, since a file can make an item its own owner.
const MAX_ANCESTORS: usize = 2000;

/// One step of the way to a canvas.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crumb {
    /// The state or machine, or the root for the graph itself.
    pub key: Key,
    /// The canvas that it leads to.
    pub scope: Scope,
}

impl Document {
    /// An item, its owner, that one's owner, and so on up to the graph.
    pub fn ancestors<'a>(&'a self, key: &'a Key) -> impl Iterator<Item = &'a Key> {
        std::iter::successors(Some(key), |key| self.item(key)?.scope.owner()).take(MAX_ANCESTORS)
    }

    /// Whether a scope is a canvas of an item that exists.
    pub fn has_canvas(&self, scope: &Scope) -> bool {
        let Scope::In(owner, part) = scope else { return false };
        self.item(owner).is_some_and(|owner| owner.kind.parts().contains(part))
    }

    /// The canvas that a double click on an item opens. A state that holds only a machine opens that.
    pub fn entrance(&self, key: &Key) -> Option<Scope> {
        match (&self.item(key)?.kind, self.content(key)) {
            (Kind::StateMachine(_), _) => Some(key.scope(Part::States)),
            (Kind::Subgraph(_), _) => self.entrance(&Key::root().within(key)),
            (_, Content::Machine(machine)) => Some(machine.scope(Part::States)),
            (Kind::State(_) | Kind::Graph(_), _) => Some(key.scope(Part::Pose)),
            _ => None,
        }
    }

    /// The pose canvas that a machine lies in; for any other canvas, itself.
    pub fn pose_canvas_around(&self, scope: &Scope) -> Scope {
        let machine = scope
            .owner()
            .filter(|_| scope.part() == Some(Part::States))
            .and_then(|machine| self.item(machine));
        machine.map_or(scope, |machine| &machine.scope).clone()
    }

    /// The canvas that the secondary view shows while an item is selected.
    pub fn logic_of(&self, key: &Key) -> Option<Scope> {
        let parts = self.item(key)?.kind.parts();
        parts.iter().find(|part| matches!(part, Part::Logic | Part::Layer)).map(|&part| key.scope(part))
    }

    /// Whether a machine is all that its state, or the graph, holds, and so goes by that one's name.
    fn is_whole_content(&self, machine: &Key) -> bool {
        let owner = self.item(machine).and_then(|item| item.scope.owner());
        owner.is_some_and(|owner| self.content(owner) == Content::Machine(machine))
    }

    fn is_graph(&self, key: &Key) -> bool {
        self.get::<Graph>(key).is_some()
    }

    /// What a machine goes by: the name of its state or subgraph node if it is all that that holds, or else its own.
    pub fn machine_title(&self, machine: &Key) -> String {
        let holder = self.ancestors(machine).skip(1).find(|holder| !self.is_graph(holder));
        self.title(holder.filter(|_| self.is_whole_content(machine)).unwrap_or(machine))
    }

    /// The way from the graph to a primary canvas.
    pub fn crumbs(&self, scope: &Scope) -> Vec<Crumb> {
        let owners = scope.owner().into_iter().flat_map(|owner| self.ancestors(owner));
        // A subgraph goes by its node.
        let is_subgraph = |key: &Key| key.is_included() && self.is_graph(key);
        let shown = owners.filter(|key| !self.is_whole_content(key) && !is_subgraph(key));
        let mut crumbs: Vec<Crumb> =
            shown.filter_map(|key| Some(Crumb { key: key.clone(), scope: self.entrance(key)? })).collect();
        crumbs.reverse();
        crumbs
    }

    /// Where an item is, for people: `Ground/Move/Range blend`.
    pub fn path(&self, key: &Key) -> String {
        let mut steps = Vec::new();
        for step in self.ancestors(key).filter(|step| !self.is_graph(step)) {
            if step == key || !self.is_whole_content(step) {
                steps.push(self.title(step));
            }
            steps.extend(self.item(step).and_then(|item| match &item.scope {
                Scope::In(_, Part::Global) => Some("Global transitions".to_owned()),
                Scope::In(_, Part::Entry) => Some("Entry".to_owned()),
                Scope::In(_, Part::Layer) => Some("Layer data".to_owned()),
                Scope::In(_, Part::File) => Some("Parameters".to_owned()),
                Scope::In(..) | Scope::Top | Scope::Preview | Scope::Conflicts => None,
                Scope::Parameters => Some("Parameters".to_owned()),
                Scope::Slots => Some("Slots".to_owned()),
                Scope::Masks => Some("Masks".to_owned()),
                Scope::Ragdolls => Some("Ragdolls".to_owned()),
                Scope::Datasets => Some("Datasets".to_owned()),
                Scope::Accepted => Some("Accepted findings".to_owned()),
                Scope::Presets => Some("Presets".to_owned()),
            }));
        }
        steps.reverse();
        if steps.is_empty() { "Graph".to_owned() } else { steps.join("/") }
    }

    /// The states, machines and subgraphs directly inside a state, a machine or the graph, as an outline lists them.
    pub fn outline(&self, owner: &Key) -> Vec<&Key> {
        let Some(scope) = self.entrance(owner) else { return Vec::new() };
        let nested = |kind: &Kind| matches!(kind, Kind::State(_) | Kind::StateMachine(_) | Kind::Subgraph(_));
        let mut keys: Vec<&Key> =
            self.children(&scope).filter(|(_, item)| nested(&item.kind)).map(|(key, _)| key).collect();
        keys.sort_by_cached_key(|key| self.title(key).to_lowercase());
        keys
    }

    /// The state or machine at a path of names, as in `Ground/Move`.
    pub fn find_path(&self, path: &str) -> Option<Key> {
        path.split('/').filter(|name| !name.is_empty()).try_fold(Key::root(), |owner, name| {
            let inside = self.outline(&owner);
            // A machine in a pose graph can be left out of the path, as it is in a state's.
            let machines = inside.iter().filter(|key| self.get::<State>(key).is_none());
            let deeper: Vec<&Key> = machines.flat_map(|machine| self.outline(machine)).collect();
            inside.into_iter().chain(deeper).find(|key| self.title(key) == name).cloned()
        })
    }

    /// The item just before or after this one in the stated order. For a conduit, that is among those
    /// that leave the same state.
    pub fn neighbour(&self, key: &Key, earlier: bool) -> Option<&Key> {
        let source = |key: &Key| self.get::<crate::kinds::Conduit>(key).map(|conduit| &conduit.from);
        let peers = self.children(&self.item(key)?.scope).filter(|(_, item)| item.kind.is_ordered());
        let peers: Vec<&Key> =
            peers.map(|(peer, _)| peer).filter(|peer| source(peer) == source(key)).collect();
        let place = peers.iter().position(|peer| *peer == key)?;
        peers.get(if earlier { place.checked_sub(1)? } else { place + 1 }).copied()
    }

    /// An item and everything in its canvases, at any depth, owners first.
    pub fn subtree(&self, key: &Key) -> Vec<Key> {
        let mut keys = vec![key.clone()];
        let mut next = 0;
        while let Some(owner) = keys.get(next).cloned() {
            let inside = Part::CANVASES.into_iter().flat_map(|part| self.children(&owner.scope(part)));
            keys.extend(inside.map(|(child, _)| child).filter(|child| *child != key).cloned());
            next += 1;
        }
        keys
    }
}
