//! The graph as authored.

mod datasets;
pub(crate) mod items;
pub(crate) mod likeness;
mod navigate;
mod query;
pub(crate) mod subgraphs;
mod text;
mod words;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use glam::Vec2;
use limber_files::remarks::Remark;

use crate::graph::items::Items;
use crate::graph::subgraphs::Inclusion;
use crate::kinds::{Kind, PresetValue, Variant};
use crate::markup::{ClipMarkup, Markup};
use crate::reflect::{Role, Survey};
use crate::sources::{SourceEntry, Sources};
use crate::{Key, Name, Scope, Spot, kinds, markup};

pub use self::datasets::Cell;
pub use self::navigate::Crumb;
pub use self::query::{Content, Override};
pub use self::subgraphs::{Origin, SubgraphFiles};

/// One graph with its layout, and the markup of its model's clips. Only an edit changes it.
///
/// A clone shares its items, positions and markup until one of the two is edited, so it is cheap to hand to a thread.
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) items: Arc<Items>,
    positions: Arc<HashMap<Spot, Vec2>>,
    markup: Arc<BTreeMap<String, ClipMarkup>>,
    pub(crate) sources: Arc<Sources>,
    /// The comments that were typed into its file.
    pub remarks: Arc<[Remark]>,
    /// What has been included for each subgraph node, at any depth.
    pub(crate) inclusions: Arc<BTreeMap<Key, Inclusion>>,
}

/// A node, a state, a conduit, a parameter or anything else that a graph is made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Item {
    /// Where it lies.
    pub scope: Scope,
    /// What it is, with its settings.
    pub kind: Kind,
    /// Its pins, links and faults.
    pub survey: Survey,
    /// For kinds whose order matters, the place in the scope, from 1; otherwise 0.
    pub rank: u32,
}

impl Item {
    /// An item with its survey. The rank counts only for a kind whose order does.
    pub fn new(scope: Scope, rank: u32, mut kind: Kind) -> Arc<Self> {
        let any = kind.describe().any_pin();
        let survey = Survey::of(&mut kind, any, scope.part());
        Arc::new(Self { rank: if kind.is_ordered() { rank.max(1) } else { 0 }, scope, kind, survey })
    }

    /// The IDs that it mentions. A survey passes over tables, and so over those of a preset.
    pub fn ids(&self) -> Cow<'_, [Name]> {
        let Kind::Preset(preset) = &self.kind else { return self.survey.names[..].into() };
        let ids = preset
            .values
            .values()
            .filter_map(|it| if let PresetValue::Id(id) = it { Some(id.clone()) } else { None });
        ids.collect()
    }

    pub(crate) fn with_paths(&self, map: impl Fn(&str) -> String) -> Arc<Self> {
        let mut item = self.clone();
        item.kind.map_paths(map);
        Arc::new(item)
    }

    pub(crate) fn references(&self) -> impl Iterator<Item = &Key> {
        self.survey.links.iter().filter(|link| matches!(link.role, Role::Ref(_))).map(|link| &link.key)
    }
}

impl Document {
    /// The most nodes, states, parameters and other items that a graph can have.
    pub const MAX_ITEMS: usize = 2_000_000;

    /// A graph with nothing in it, for the model at this path relative to the graph's file.
    pub fn empty(model: &str) -> Self {
        let mut document = Self {
            items: Arc::default(),
            positions: Arc::default(),
            markup: Arc::default(),
            sources: Arc::default(),
            remarks: Arc::default(),
            inclusions: Arc::default(),
        };
        let graph = kinds::Graph { model: model.to_owned(), ..Default::default() };
        document.set_item(Key::root(), Some(Item::new(Scope::Top, 0, graph.into())));
        let dataset = kinds::Dataset { name: "default".into(), ..Default::default() };
        document.set_item(Key::default_dataset(), Some(Item::new(Scope::Datasets, 1, dataset.into())));
        document
    }

    /// The item with this key.
    pub fn item(&self, key: &Key) -> Option<&Item> {
        self.items.find(key).map(|found| found.item)
    }

    /// The settings of the item with this key, if it is a `T`.
    pub fn get<T: Variant>(&self, key: &Key) -> Option<&T> {
        T::of(&self.item(key)?.kind)
    }

    /// A scope's items. Conduits, transitions, overrides, parameters and datasets are in their stated order.
    pub fn children<'a>(
        &'a self,
        scope: &Scope,
    ) -> impl DoubleEndedIterator<Item = (&'a Key, &'a Item)> + use<'a> {
        self.items.in_scope(scope).iter().map(|found| (found.key, found.item))
    }

    /// A scope's items of one kind.
    pub fn all<'a, T: Variant>(
        &'a self,
        scope: &Scope,
    ) -> impl DoubleEndedIterator<Item = (&'a Key, &'a T)> + use<'a, T> {
        self.children(scope).filter_map(|(key, item)| Some((key, T::of(&item.kind)?)))
    }

    /// Every item, with those of its subgraphs, in no particular order.
    pub fn items(&self) -> impl ExactSizeIterator<Item = (&Key, &Item)> {
        self.items.iter().map(|found| (found.key, found.item))
    }

    /// The graph's own items, in no particular order. Only those can be edited or referred to.
    pub fn own_items(&self) -> impl Iterator<Item = (&Key, &Item)> {
        self.items().filter(|(key, _)| !key.is_included())
    }

    /// Each of its own items, with the item of the same key in another version.
    pub fn own_items_beside<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a Key, &'a Item, Option<&'a Item>)> {
        let pairs = self.items.paired(&other.items).filter(|(found, _)| !found.key.is_included());
        pairs.map(|(found, other)| (found.key, found.item, other))
    }

    /// The graph's own items in a list, which can also hold those of its subgraphs.
    pub fn own_children<'a>(&'a self, scope: &Scope) -> impl Iterator<Item = (&'a Key, &'a Item)> + use<'a> {
        self.children(scope).filter(|(key, _)| !key.is_included())
    }

    /// The items that refer to this one other than by a wire, in no particular order.
    pub(crate) fn referrers<'a>(&'a self, key: &Key) -> impl Iterator<Item = &'a Key> + use<'a> {
        self.items.referrers(key)
    }

    /// The model file's path, relative to the graph's file.
    pub fn model(&self) -> &str {
        self.get::<kinds::Graph>(&Key::root()).map_or("", |graph| &graph.model)
    }

    /// Where something was put on its canvas. See [`arrange`](crate::arrange) for those that were not.
    pub fn position(&self, spot: &Spot) -> Option<Vec2> {
        self.positions.get(spot).copied()
    }

    /// The markup of every clip that has some, by the clip's name.
    pub fn markup(&self) -> &BTreeMap<String, ClipMarkup> {
        &self.markup
    }

    /// All that the model's markup file is to hold.
    pub fn whole_markup(&self) -> Markup {
        Markup { sources: Sources::clone(&self.sources), clips: BTreeMap::clone(&self.markup) }
    }

    /// Takes the very markup of another document of the model, outside any history. Returns whether it differed.
    pub fn share_markup_of(&mut self, other: &Self) -> bool {
        let is_shared =
            Arc::ptr_eq(&self.markup, &other.markup) && Arc::ptr_eq(&self.sources, &other.sources);
        let differs = !is_shared && (self.markup != other.markup || self.sources != other.sources);
        self.markup = other.markup.clone();
        self.sources = other.sources.clone();
        differs
    }

    /// A clip's markup: its own, that of the clip which it mirrors, or the default.
    pub fn markup_of(&self, clip: &str) -> ClipMarkup {
        markup::markup_of(clip, &self.markup, &self.sources)
    }

    /// How the model is imported, and the clips that are added to it.
    pub fn sources(&self) -> &Arc<Sources> {
        &self.sources
    }

    /// Every scope that has items, in no particular order.
    pub fn scopes(&self) -> impl Iterator<Item = &Scope> {
        self.items.scopes().map(|(scope, _)| scope)
    }

    /// Everything that has been put somewhere, in no particular order.
    pub fn positions(&self) -> impl Iterator<Item = (&Spot, Vec2)> {
        self.positions.iter().map(|(spot, &at)| (spot, at))
    }

    /// The rank of an item that is added at the end of a scope.
    pub fn next_rank(&self, scope: &Scope) -> u32 {
        self.children(scope).next_back().map_or(0, |(_, last)| last.rank) + 1
    }

    /// Changes every path that an item holds.
    pub fn map_paths(&mut self, map: impl Fn(&str) -> String) {
        let keys: Vec<Key> = self.items().map(|(key, _)| key.clone()).collect();
        let items = Arc::make_mut(&mut self.items);
        for key in keys {
            items.remove(&key).into_iter().for_each(|item| items.insert(key.clone(), item.with_paths(&map)));
        }
    }

    // These are no edits: they check nothing and cannot be undone. Transactions, merges and imports are made of them.

    /// Sets or removes an item outside any history, and returns what was there.
    pub fn set_item(&mut self, key: Key, item: Option<Arc<Item>>) -> Option<Arc<Item>> {
        let items = Arc::make_mut(&mut self.items);
        let before = items.remove(&key);
        item.into_iter().for_each(|item| items.insert(key.clone(), item));
        before
    }

    /// The same for a position.
    pub fn set_position(&mut self, spot: Spot, at: Option<Vec2>) -> Option<Vec2> {
        let positions = Arc::make_mut(&mut self.positions);
        match at {
            // Adding zero turns -0 into 0, which would otherwise be written differently.
            Some(at) => positions.insert(spot, at.round().clamp(Vec2::splat(-1e7), Vec2::splat(1e7)) + 0.0),
            None => positions.remove(&spot),
        }
    }

    /// The same for an entry of the sources.
    pub fn set_source_entry(&mut self, entry: SourceEntry) -> SourceEntry {
        Arc::make_mut(&mut self.sources).set(entry)
    }

    /// The same for a clip's markup.
    pub fn set_markup(&mut self, clip: String, markup: Option<ClipMarkup>) -> Option<ClipMarkup> {
        match markup.filter(|markup| *markup != ClipMarkup::default()) {
            Some(markup) => Arc::make_mut(&mut self.markup).insert(clip, markup),
            None => Arc::make_mut(&mut self.markup).remove(&clip),
        }
    }
}

pub(crate) fn too_many_items() -> String {
    format!(
        "The graph has more than {} items, which is the limit. Move parts of it into graphs of their own, \
         and plug those into graph slots.",
        Document::MAX_ITEMS
    )
}
