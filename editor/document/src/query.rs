//! Questions about a document that the editor and the checker both ask.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::kinds::{Conduit, Dataset, Fill, Kind, Parameter, State, Transition};
use crate::reflect::{Input, PinType, Target};
use crate::{Category, Document, Key, Name, Part, Scope};

/// What a state holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content<'a> {
    /// It is an off state.
    Off,
    /// Nothing is wired to its result.
    Empty,
    /// Just this clip node.
    Clip(&'a Key),
    /// Just this machine.
    Machine(&'a Key),
    /// Any other pose graph, with this node at its result.
    Tree(&'a Key),
}

/// What a conduit does to a global transition to the same state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Override {
    /// There is no such global transition.
    None,
    /// The conduit is empty, so the way is shut.
    Blocks,
    /// The conduit's transitions are used in its place.
    Overrides,
}

/// A slot's clip in a dataset, and where that was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell<'a> {
    /// The clip's name; `None` if the slot is empty.
    pub clip: Option<&'a str>,
    /// The nearest dataset that overrides or clears the slot, if any does.
    pub set_by: Option<&'a Key>,
    /// That dataset does so in the file of the subgraph that has the slot.
    pub by_subgraph: bool,
}

impl Document {
    /// The name that the user has given an item, unless it is empty.
    pub fn name(&self, key: &Key) -> Option<&str> {
        self.item(key)?.kind.name().filter(|name| !name.is_empty())
    }

    /// What to call an item: its name, its heading, or its kind.
    pub fn title(&self, key: &Key) -> String {
        let Some(item) = self.item(key) else { return format!("missing ({key})") };
        let named = self.name(key).map(str::to_owned);
        // A title can be made of other items' names, but not of their titles, so it cannot loop.
        named.or_else(|| item.kind.describe().title(self)).unwrap_or_else(|| item.kind.info().name.to_owned())
    }

    /// The type of an item's output pin.
    pub fn output(&self, key: &Key) -> Option<PinType> {
        self.output_of(&self.item(key)?.kind)
    }

    /// The type of the output pin that such an item would have.
    pub fn output_of(&self, kind: &Kind) -> Option<PinType> {
        kind.info().output.or_else(|| kind.describe().output(self))
    }

    /// Whether an item is a control or virtual parameter.
    pub fn is_parameter(&self, key: &Key) -> bool {
        self.item(key).is_some_and(|item| self.is_parameter_item(item))
    }

    pub(crate) fn is_parameter_item(&self, item: &crate::Item) -> bool {
        (item.scope == Scope::Parameters || item.scope.part() == Some(Part::File))
            && item.kind.info().category == Category::Parameter
    }

    /// The item of this name in a scope.
    pub fn named(&self, scope: &Scope, name: &str) -> Option<&Key> {
        self.children(scope).find(|(_, item)| item.kind.name() == Some(name)).map(|(key, _)| key)
    }

    /// `wanted`, with a number after it if the scope already has that name.
    pub fn unused_name(&self, scope: &Scope, wanted: &str) -> String {
        let taken: BTreeSet<&str> = self.children(scope).filter_map(|(_, item)| item.kind.name()).collect();
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        std::iter::once(wanted.to_owned())
            .chain(numbered)
            .find(|name| !taken.contains(name.as_str()))
            .unwrap_or_default()
    }

    /// The items that are wired from this one or refer to it, in the order of their keys.
    pub fn users(&self, key: &Key) -> Vec<&Key> {
        let uses = |item: &crate::Item| item.survey.links.iter().any(|link| link.key == *key);
        let wired: Vec<(&Key, &crate::Item)> = match self.item(key).map(|item| &item.scope) {
            // A wire leads to a node on the same canvas, or to the canvas's owner.
            Some(canvas @ Scope::In(owner, _)) => {
                self.children(canvas).chain(self.item(owner).map(|item| (owner, item))).collect()
            }
            Some(_) => Vec::new(),
            None => self.items().collect(),
        };
        let wired = wired.into_iter().filter(|(_, item)| uses(item)).map(|(user, _)| user);
        let mut users: Vec<&Key> = wired.chain(self.referrers(key)).collect();
        users.sort();
        users.dedup();

        users
    }

    /// What a value node is for: the first transition, override or pose node that it leads to. For anything
    /// else, the item itself.
    pub fn served_by<'a>(&'a self, key: &'a Key) -> &'a Key {
        let consumer = |key: &&'a Key| {
            let siblings = self.children(
                &self.item(key).filter(|_| self.output(key).and_then(PinType::value_type).is_some())?.scope,
            );
            let mut wired = siblings
                .filter(|(_, item)| item.survey.pins.iter().any(|pin| pin.source.as_ref() == Some(key)));
            wired.next().map(|(consumer, _)| consumer)
        };
        std::iter::successors(Some(key), consumer).take(64).last().unwrap_or(key)
    }

    /// The machine whose states an item's references mean.
    pub fn machine_of<'a>(&'a self, key: &'a Key) -> Option<&'a Key> {
        let item = self.item(key)?;
        if matches!(item.kind, Kind::StateMachine(_)) { Some(key) } else { item.scope.owner() }
    }

    /// Whether a reference in the item `from` can point at `to`.
    pub fn can_refer(&self, from: &Key, target: Target, to: &Key) -> bool {
        let Some(item) = self.item(to).filter(|_| from.shares_file_with(to)) else { return false };
        match (target, &item.kind) {
            (Target::Slot, Kind::Slot(_))
            | (Target::Mask, Kind::Mask(_))
            | (Target::Ragdoll, Kind::Ragdoll(_))
            | (Target::Dataset, Kind::Dataset(_)) => true,
            (Target::GameSlot, Kind::GraphSlot(_) | Kind::PoseSlot(_)) => true,
            (Target::State, Kind::State(_)) => item.scope.owner() == self.machine_of(from),
            (Target::Parameter, _) => self.is_parameter_item(item),
            _ => false,
        }
    }

    /// What a reference in the item `from` can point at, in the order of their titles.
    pub fn candidates(&self, from: &Key, target: Target) -> Vec<&Key> {
        let scope = match target {
            Target::Slot => Some(Scope::Slots),
            Target::Mask => Some(Scope::Masks),
            Target::Ragdoll => Some(Scope::Ragdolls),
            Target::Dataset => Some(Scope::Datasets),
            Target::Parameter => Some(Scope::Parameters),
            Target::State => self.machine_of(from).map(|machine| machine.scope(Part::States)),
            Target::GameSlot => None,
        };
        let mut keys: Vec<&Key> = match scope {
            Some(scope) => self.children(&scope).map(|(key, _)| key).collect(),
            None => self.items().map(|(key, _)| key).collect(),
        };
        keys.retain(|to| self.can_refer(from, target, to));
        keys.sort_by_cached_key(|&key| (self.title(key).to_lowercase(), key));
        keys
    }

    /// What a state, or the graph itself, holds.
    pub fn content(&self, owner: &Key) -> Content<'_> {
        let pose = match self.item(owner).map(|item| &item.kind) {
            Some(Kind::State(State { off: true, .. })) => return Content::Off,
            Some(Kind::State(state)) => state.pose.get(),
            Some(Kind::Graph(graph)) => graph.pose.get(),
            _ => None,
        };
        let alone = || {
            self.children(&owner.scope(Part::Pose)).filter(|(_, item)| item.kind.is_node()).nth(1).is_none()
        };
        match pose.and_then(|pose| Some((pose, &self.item(pose)?.kind))) {
            None => Content::Empty,
            Some((pose, Kind::Clip(_))) => Content::Clip(pose),
            Some((pose, Kind::StateMachine(_))) if alone() => Content::Machine(pose),
            Some((pose, _)) => Content::Tree(pose),
        }
    }

    /// A machine's global transitions to one state.
    pub fn globals_to<'a>(&'a self, state: &'a Key) -> impl Iterator<Item = (&'a Key, &'a Transition)> {
        let globals =
            self.machine_of(state).map(|machine| self.all::<Transition>(&machine.scope(Part::Global)));
        globals.into_iter().flatten().filter(move |(_, global)| global.to.get() == Some(state))
    }

    /// The conduit from one state to another.
    pub fn conduit(&self, from: &Key, to: &Key) -> Option<&Key> {
        let mut conduits = self.all::<Conduit>(&self.item(from)?.scope);
        conduits
            .find(|(_, conduit)| conduit.from.get() == Some(from) && conduit.to.get() == Some(to))
            .map(|(key, _)| key)
    }

    /// What a conduit does to a global transition.
    pub fn conduit_role(&self, key: &Key) -> Override {
        let replaces = self.get::<Conduit>(key).is_some_and(|conduit| {
            let applies = |global: &Transition| conduit.from != conduit.to || global.restart;
            conduit.to.get().is_some_and(|to| self.globals_to(to).any(|(_, global)| applies(global)))
        });
        match (replaces, self.all::<Transition>(&key.scope(Part::Logic)).next()) {
            (false, _) => Override::None,
            (true, None) => Override::Blocks,
            (true, Some(_)) => Override::Overrides,
        }
    }

    /// The dataset that another inherits from.
    pub fn parent_dataset(&self, dataset: &Key) -> Option<&Key> {
        let parent =
            self.get::<Dataset>(dataset).filter(|_| *dataset != Key::default_dataset())?.parent.get();
        parent.or_else(|| {
            self.all::<Dataset>(&Scope::Datasets).map(|(key, _)| key).find(|key| key.as_str() == "default")
        })
    }

    /// A dataset and those that it inherits from, nearest first. A cycle is followed once.
    pub fn lineage<'a>(&'a self, dataset: &Key) -> Vec<&'a Key> {
        let mut next = self.all::<Dataset>(&Scope::Datasets).map(|(key, _)| key).find(|key| *key == dataset);
        let mut lineage = Vec::new();
        while let Some(dataset) = next.filter(|dataset| !lineage.contains(dataset)) {
            lineage.push(dataset);
            next = self.parent_dataset(dataset);
        }
        lineage
    }

    /// A slot's clip in a dataset.
    pub fn cell(&self, dataset: &Key, slot: &Key) -> Cell<'_> {
        self.cell_in(&self.lineage(dataset), slot)
    }

    pub(crate) fn cell_in<'a>(&'a self, lineage: &[&'a Key], slot: &Key) -> Cell<'a> {
        let decided = |&key: &&'a Key| {
            let cell = |clip, by_subgraph| Cell { clip, set_by: Some(key), by_subgraph };
            match self.get::<Dataset>(key)?.slots.get(slot) {
                Some(Fill::Clip(clip)) => Some(cell(Some(clip.as_str()), false)),
                Some(Fill::Cleared) => Some(cell(None, false)),
                None => self.included_clip(key, slot).map(|clip| cell(clip, true)),
            }
        };
        lineage.iter().find_map(decided).unwrap_or(Cell { clip: None, set_by: None, by_subgraph: false })
    }

    /// Every ID that the graph or the clips' markup mentions.
    pub fn names(&self) -> BTreeSet<&Name> {
        let marked = self.markup().values().flat_map(|markup| {
            markup.events.iter().map(|event| &event.id).chain(markup.markers.iter().map(|marker| &marker.id))
        });
        self.items()
            .flat_map(|(_, item)| &item.survey.names)
            .chain(marked)
            .filter(|name| !name.0.is_empty())
            .collect()
    }

    /// The IDs that the graph compares an ID parameter with, and its default.
    pub fn names_for(&self, parameter: &Key) -> BTreeSet<&Name> {
        let own = self.item(parameter).into_iter().flat_map(|item| &item.survey.names);
        let mut names: BTreeSet<&Name> = own.collect();
        for reader in self.referrers(parameter).filter(|key| self.get::<Parameter>(key).is_some()) {
            for (user, item) in self.users(reader).into_iter().filter_map(|key| Some((key, self.item(key)?)))
            {
                match &item.kind {
                    Kind::Subgraph(node) => {
                        let fed = node.inputs.0.iter().filter(|input| input.source.as_ref() == Some(reader));
                        names.extend(fed.flat_map(|input| self.names_for(&input.parameter.within(user))));
                    }
                    _ => names.extend(&item.survey.names),
                }
            }
        }
        names.retain(|name| !name.0.is_empty());
        names
    }

    /// A condition in words: `speed > 0.1 and not crouch`.
    pub fn condition_text(&self, condition: &Input<bool>) -> String {
        match &condition.source {
            Some(source) => {
                Phraser { document: self, budget: &std::cell::Cell::new(Phraser::NODES) }.source(Some(source))
            }
            None => if condition.constant { "always" } else { "never" }.to_owned(),
        }
    }
}

/// Puts value nodes into words.
#[derive(Clone, Copy)]
pub(crate) struct Phraser<'a> {
    pub document: &'a Document,
    /// How many more nodes to spell out, which bounds the text of a huge or cyclic graph.
    budget: &'a std::cell::Cell<usize>,
}

impl Phraser<'_> {
    const NODES: usize = 40;

    pub fn source(self, source: Option<&Key>) -> String {
        let Some((key, item)) = source.and_then(|key| Some((key, self.document.item(key)?))) else {
            return "?".into();
        };
        if self.budget.replace(self.budget.get().saturating_sub(1)) == 0 {
            return "…".into();
        }
        item.kind.describe().phrase(self).unwrap_or_else(|| {
            let wired = item.survey.pins.iter().filter(|pin| pin.source.is_some());
            let inputs: Vec<String> = wired.map(|pin| self.source(pin.source.as_ref())).collect();
            format!("{}({})", self.document.title(key).to_lowercase(), inputs.join(", "))
        })
    }

    /// An input as part of a longer phrase, in brackets where it needs them.
    pub fn operand<T: Display>(self, input: &Input<T>) -> String {
        let Some(source) = &input.source else { return input.constant.to_string() };
        let kind = self.document.item(source).map(|item| &item.kind);
        let text = self.source(Some(source));
        let loose = matches!(kind, Some(Kind::And(_) | Kind::Or(_) | Kind::Add(_) | Kind::Subtract(_)));
        if loose { format!("({text})") } else { text }
    }
}
