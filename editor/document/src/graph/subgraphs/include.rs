//! Putting the items of subgraphs' files into a document, and taking them out again.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use limber_files::paths::beside;

use super::Inclusion;
use crate::kinds::{Arguments, Kind, Subgraph};
use crate::reflect::{Access, walk};
use crate::{Category, Document, Fault, Item, Key, Part, Scope, Spot};

impl Inclusion {
    fn is_same(&self, other: &Self) -> bool {
        self.label == other.label
            && self.graph.as_ref().map(Arc::as_ptr) == other.graph.as_ref().map(Arc::as_ptr)
    }
}

/// Gives out `gait`, `gait 2`, `gait 3` and so on, without trying any of them twice.
#[derive(Default)]
struct Labels {
    taken: HashSet<String>,
    tried: HashMap<String, u64>,
}

impl Labels {
    fn take(&mut self, stem: &str) -> String {
        let number = self.tried.entry(stem.to_owned()).or_default();
        loop {
            *number += 1;
            let label = if *number == 1 { stem.to_owned() } else { format!("{stem} {number}") };
            if self.taken.insert(label.clone()) {
                return label;
            }
        }
    }
}

/// Where an item of a node's file goes. Datasets and preview settings stay behind.
pub(super) fn scope_within(scope: &Scope, node: &Key) -> Option<Scope> {
    match scope {
        Scope::In(owner, part) => Some(owner.within(node).scope(*part)),
        Scope::Top | Scope::Parameters => Some(node.scope(Part::File)),
        Scope::Slots | Scope::Masks | Scope::Ragdolls | Scope::Accepted => Some(scope.clone()),
        Scope::Datasets | Scope::Presets | Scope::Preview | Scope::Conflicts => None,
    }
}

fn spot_within(spot: &Spot, node: &Key) -> Option<Spot> {
    match spot {
        Spot::Item(key) => Some(key.within(node).into()),
        Spot::Box(scope) => scope_within(scope, node).map(Spot::Box),
    }
}

/// An item's settings as they read in the graph that has the subgraph node `node`, whose file is `file`.
fn kind_within(mut kind: Kind, node: &Key, label: &str, file: &str) -> Kind {
    // These names are looked up across the whole graph, so two uses of one file must not share them.
    let is_shared = matches!(
        kind,
        Kind::Slot(_) | Kind::Mask(_) | Kind::Ragdoll(_) | Kind::GraphSlot(_) | Kind::PoseSlot(_)
    );
    if let Some(name) = kind.name().filter(|name| is_shared && !name.is_empty()) {
        kind.rename(&format!("{label}/{name}"));
    }
    if let Kind::Accepted(acceptance) = &mut kind {
        acceptance.place = acceptance.place.as_ref().map(|place| place.within(node));
    }
    kind.map_paths(|path| beside(file, path));
    walk(&mut kind, &mut |_, _, access| match access {
        Access::Pin(pin) => *pin.source() = pin.source().as_ref().map(|source| source.within(node)),
        Access::Ref(_, target) => *target = target.as_ref().map(|target| target.within(node)),

        _ => {}
    });
    kind
}

impl Document {
    /// The subgraph nodes of the graph itself that have a file.
    pub fn own_subgraphs(&self) -> impl Iterator<Item = (&Key, &Subgraph)> {
        let own = self.items.subgraphs().filter(|key| !key.is_included());
        own.filter_map(|key| Some((key, self.get::<Subgraph>(key).filter(|node| !node.file.is_empty())?)))
    }

    /// The inclusions of those nodes.
    fn own_inclusions(&self) -> impl Iterator<Item = (&Key, &Inclusion)> {
        self.inclusions.iter().filter(|(node, _)| !node.is_included())
    }

    fn read_inclusions(
        &self,
        mut read: impl FnMut(&str) -> Result<Arc<Document>, Fault>,
    ) -> BTreeMap<Key, Inclusion> {
        let mut labels = Labels::default();
        let inclusion = |(key, node): (&Key, &Subgraph)| {
            (key.clone(), Inclusion { label: labels.take(node.label()), graph: read(&node.file) })
        };
        self.own_subgraphs().map(inclusion).collect()
    }

    /// Gives each subgraph node its graph, but copies no items. That is all that a file needs to be included itself.
    pub(super) fn link(&mut self, read: impl FnMut(&str) -> Result<Arc<Document>, Fault>) {
        self.inclusions = Arc::new(self.read_inclusions(read));
        self.fit_all_pins();
    }

    /// Includes each subgraph node's graph, as `read` gives it for the stored path. What is up to date is left alone.
    pub fn include(&mut self, read: impl FnMut(&str) -> Result<Arc<Document>, Fault>) {
        let wanted = self.read_inclusions(read);
        let is_stale = |(node, present): &(&Key, &Inclusion)| {
            wanted.get(*node).is_none_or(|wanted| !wanted.is_same(present))
        };
        let stale: Vec<Key> = self.own_inclusions().filter(is_stale).map(|it| it.0.clone()).collect();
        stale.iter().for_each(|node| self.exclude(node));
        for (node, inclusion) in wanted {
            if !self.inclusions.contains_key(&node) {
                self.add_inclusion(node, &inclusion, &inclusion.label);
            }
        }
        self.fit_all_pins();
    }

    /// `label` is that of the inclusion, after those of the nodes around it.
    fn add_inclusion(&mut self, node: Key, inclusion: &Inclusion, label: &str) {
        if let (Ok(graph), Some(subgraph)) = (&inclusion.graph, self.get::<Subgraph>(&node)) {
            let file = subgraph.file.clone();
            for (key, item) in graph.own_items() {
                let Some(scope) = scope_within(&item.scope, &node) else { continue };
                let kind = kind_within(item.kind.clone(), &node, label, &file);
                self.set_item(key.within(&node), Some(Item::new(scope, item.rank, kind)));
            }
            for (spot, at) in graph.positions() {
                if let Some(spot) = spot_within(spot, &node) {
                    self.set_position(spot, Some(at));
                }
            }
            for (key, nested) in graph.own_inclusions() {
                self.add_inclusion(key.within(&node), nested, &format!("{label}/{}", nested.label));
            }
        }
        Arc::make_mut(&mut self.inclusions).insert(node, inclusion.clone());
    }

    pub(super) fn exclude(&mut self, node: &Key) {
        let inclusions = Arc::make_mut(&mut self.inclusions);
        let Some(Inclusion { graph: Ok(graph), .. }) = inclusions.remove(node) else { return };
        graph.own_inclusions().for_each(|(nested, _)| self.exclude(&nested.within(node)));
        graph.own_items().for_each(|(key, _)| drop(self.set_item(key.within(node), None)));
        for spot in graph.positions().filter_map(|(spot, _)| spot_within(spot, node)) {
            self.set_position(spot, None);
        }
    }

    fn fit_all_pins(&mut self) {
        let own: Vec<Key> = self.items.subgraphs().filter(|key| !key.is_included()).cloned().collect();
        own.iter().for_each(|node| self.fit_pins(node));
    }

    /// Gives a node a pin for each parameter of its file. That changes nothing that is saved, so it is no edit.
    fn fit_pins(&mut self, key: &Key) {
        let (Some(item), Some(node)) = (self.item(key), self.get::<Subgraph>(key)) else { return };
        let parameters = self.included_graph(key).into_iter().flat_map(|it| it.children(&Scope::Parameters));
        let controls = parameters.map(|(key, item)| (key, &item.kind)).filter(|(_, kind)| {
            kind.info().category == Category::Parameter && !matches!(kind, Kind::Virtual(_))
        });
        let inputs = Arguments::for_parameters(controls, node.inputs.given());
        if !inputs.has_pins_of(&node.inputs) {
            let fitted = Item::new(item.scope.clone(), item.rank, Subgraph { inputs, ..node.clone() }.into());
            self.set_item(key.clone(), Some(fitted));
        }
    }
}
