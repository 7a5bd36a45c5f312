//! Graphs that use other graph files.
//!
//! A subgraph node's file is **included**: its items stand in the document beside the graph's own, under keys that
//! start with the node's. So the compiler, the checker, the debugger and the canvases treat them as any others. They
//! are never saved, and an edit that touches one is refused.

mod files;
mod include;
mod size;

use std::borrow::Cow;
use std::sync::Arc;

use crate::kinds::{Dataset, Parameter, Subgraph};
use crate::{Document, Fault, Key, Scope};

pub use self::files::SubgraphFiles;

/// What has been included for one subgraph node.
#[derive(Clone, Debug)]
pub(crate) struct Inclusion {
    /// What its slots and masks are listed under.
    pub label: String,
    /// The file's graph, or why it cannot be used. It has inclusions of its own, but need not hold their items.
    pub graph: Result<Arc<Document>, Fault>,
}

/// Where an included item comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin<'a> {
    /// The innermost subgraph node around it.
    pub node: Key,
    /// That node's file, relative to this graph's.
    pub file: &'a str,
    /// Its key in that file.
    pub key: Key,
}

impl Origin<'_> {
    /// The file's name, without its folder.
    pub fn file_name(&self) -> &str {
        limber_files::paths::file_name(self.file)
    }
}

impl Document {
    /// Where an item comes from, unless it is the graph's own.
    pub fn origin(&self, key: &Key) -> Option<Origin<'_>> {
        let (node, key) = key.split_innermost()?;
        Some(Origin { file: &self.get::<Subgraph>(&node)?.file, node, key })
    }

    /// The item that a slot stands and falls with: its subgraph node, or itself.
    pub fn holder<'a>(&'a self, slot: &'a Key) -> &'a Key {
        slot.split_outermost().and_then(|(node, _)| self.items.find(&node)).map_or(slot, |node| node.key)
    }

    /// The graph as its file has it, without the items of its subgraphs.
    pub fn own(&self) -> Cow<'_, Self> {
        let mut own = Cow::Borrowed(self);
        for node in self.inclusions.keys().filter(|node| !node.is_included()) {
            own.to_mut().exclude(node);
        }
        own
    }

    /// Whether a subgraph node has a pin with neither a wire nor a value of its own.
    pub fn has_free_pins(&self, node: &Key) -> bool {
        let pins = self.get::<Subgraph>(node).into_iter().flat_map(|node| &node.inputs.0);
        pins.filter(|pin| pin.takes.is_some()).any(|pin| pin.given().is_none())
    }

    /// Whether a subgraph node holds wires, values or clips that its file no longer has a use for.
    pub fn has_leftovers(&self, node: &Key) -> bool {
        self.included_graph(node).is_some()
            && (self.get::<Subgraph>(node).is_some_and(|it| it.inputs.0.iter().any(|pin| pin.is_left_over()))
                || self.left_over_fills(node).next().is_some())
    }

    /// The datasets that fill a slot of this node which does not exist, each with that slot.
    pub(crate) fn left_over_fills<'a>(&'a self, node: &'a Key) -> impl Iterator<Item = (&'a Key, &'a Key)> {
        // A slot may be missing only because a file further in cannot be read just now.
        let is_gone = |slot: &Key| {
            let is_unread = |node: &Key| self.inclusions.get(node).is_some_and(|it| it.graph.is_err());
            self.item(slot).is_none() && !slot.includers().any(|node| is_unread(&node))
        };
        // A node further in has its leftovers in the file that it lies in.
        let datasets = self.all::<Dataset>(&Scope::Datasets).take_while(|_| !node.is_included());
        let fills = datasets.flat_map(|(key, dataset)| {
            dataset.slots.range(node.included_keys()).map(move |(slot, _)| (key, slot))
        });
        fills.filter(move |(_, slot)| is_gone(slot))
    }

    /// What an included slot's own file puts into it for the first dataset of a lineage: the clip of its dataset of that
    /// name, unless it inherits that from one which has its own turn further up the lineage.
    pub(crate) fn included_clip(&self, lineage: &[&Key], slot: &Key) -> Option<Option<&str>> {
        let ((dataset, later), (node, slot)) = lineage.split_first().zip(slot.split_outermost())?;
        let graph = self.included_graph(&node)?;
        let counterpart = |dataset: &Key| graph.dataset_named(self.name(dataset)?);
        let cell = graph.cell(counterpart(dataset)?, &slot);
        let decider = cell.set_by?;
        later.iter().all(|later| counterpart(later) != Some(decider)).then_some(cell.clip)
    }

    /// The graph's own parameter whose value a Parameter node gives, perhaps through the pins of subgraph nodes.
    pub fn parameter_behind(&self, node: &Key) -> Option<&Key> {
        let parameter = self.get::<Parameter>(node)?.of.get().filter(|of| of.shares_file_with(node))?;
        let Some((subgraph, own)) = parameter.split_innermost() else { return Some(parameter) };
        let input = self.get::<Subgraph>(&subgraph)?.inputs.0.iter().find(|input| input.parameter == own)?;
        self.parameter_behind(input.source.as_ref().filter(|source| source.shares_file_with(&subgraph))?)
    }

    /// The Parameter nodes that give a parameter's value, with those inside the subgraphs that it is wired to.
    pub fn readers<'a>(&'a self, parameter: &Key) -> Vec<&'a Key> {
        let is_reader =
            |node: &&Key| self.get::<Parameter>(node).is_some() && node.shares_file_with(parameter);
        let mut readers: Vec<&Key> = self.referrers(parameter).filter(is_reader).collect();
        let own: foldhash::HashSet<&Key> = readers.iter().copied().collect();
        for user in self.users_of_any(&readers) {
            let inputs = self.get::<Subgraph>(user).into_iter().flat_map(|node| &node.inputs.0);
            let fed = inputs.filter(|input| input.source.as_ref().is_some_and(|source| own.contains(source)));
            readers.extend(fed.flat_map(|input| self.readers(&input.parameter.within(user))));
        }
        readers
    }

    /// A subgraph node's graph, if its file could be used.
    pub fn included_graph(&self, node: &Key) -> Option<&Document> {
        self.inclusions.get(node)?.graph.as_deref().ok()
    }
}
