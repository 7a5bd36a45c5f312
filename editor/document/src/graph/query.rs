//! Questions about a document that the editor and the checker both ask.

use std::collections::BTreeSet;

use foldhash::HashSet;

use limber_import::Model;

use crate::kinds::{Conduit, Kind, PreviewSettings, State, Transition};
use crate::reflect::{PinType, Target};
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

/// The names in a scope.
pub(crate) struct TakenNames(HashSet<String>);

impl TakenNames {
    /// Takes `wanted`, with a number after it if that is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        crate::free_name(wanted, ' ', |name| self.0.insert(name.to_owned()))
    }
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
        // A title uses other items' names, and only the title of the subgraph node around it, so it cannot loop.
        let heading = || {
            let heading = item.kind.describe().title(self)?;
            // A subgraph's node reads, and so takes room, as in its own file, where slots have no prefix.
            let prefix = self.origin(key).map(|origin| format!("{}/", self.title(&origin.node)));
            let own = prefix.and_then(|prefix| Some(heading.split_once(&prefix)?.1.to_owned()));
            Some(own.unwrap_or(heading))
        };
        named.or_else(heading).unwrap_or_else(|| item.kind.info().name.to_owned())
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

    /// Whether a merge has left something to decide, in the graph or in the markup.
    pub fn has_conflicts(&self) -> bool {
        self.children(&Scope::Conflicts).next().is_some() || !self.sources().conflicts.is_empty()
    }

    /// The item of this name in a scope.
    pub fn named(&self, scope: &Scope, name: &str) -> Option<&Key> {
        self.children(scope).find(|(_, item)| item.kind.name() == Some(name)).map(|(key, _)| key)
    }

    /// `wanted`, with a number after it if the scope already has that name.
    pub fn unused_name(&self, scope: &Scope, wanted: &str) -> String {
        self.names_in(scope).claim(wanted)
    }

    /// For naming many new items of a scope.
    pub(crate) fn names_in(&self, scope: &Scope) -> TakenNames {
        TakenNames(self.children(scope).filter_map(|(_, item)| Some(item.kind.name()?.to_owned())).collect())
    }

    /// The items that are wired from this one or refer to it, in the order of their keys.
    pub fn users(&self, key: &Key) -> Vec<&Key> {
        self.users_of_any(&[key])
    }

    /// The same for many items, whose canvases are each searched only once.
    pub(crate) fn users_of_any(&self, keys: &[&Key]) -> Vec<&Key> {
        let sought: HashSet<&Key> = keys.iter().copied().collect();
        let scopes: HashSet<Option<&Scope>> =
            keys.iter().map(|key| self.item(key).map(|item| &item.scope)).collect();
        let mut near: Vec<(&Key, &crate::Item)> = Vec::new();
        for scope in scopes {
            match scope {
                // A wire leads to a node on the same canvas, or to the canvas's owner.
                Some(canvas @ Scope::In(owner, _)) => {
                    near.extend(self.children(canvas).chain(self.item(owner).map(|item| (owner, item))));
                }
                Some(_) => {}
                None => near.extend(self.items()),
            }
        }
        let wired = near
            .into_iter()
            .filter(|(_, item)| item.survey.links.iter().any(|link| sought.contains(&link.key)));
        let referrers = keys.iter().flat_map(|key| self.referrers(key));
        let mut users: Vec<&Key> = wired.map(|(user, _)| user).chain(referrers).collect();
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
        self.item(to).is_some_and(|item| self.can_refer_to_item(from, target, (to, item)))
    }

    pub(crate) fn can_refer_to_item(
        &self,
        from: &Key,
        target: Target,
        (to, item): (&Key, &crate::Item),
    ) -> bool {
        match (target, &item.kind) {
            _ if !from.shares_file_with(to) => false,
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

    /// Whether a state plays inside a layer, and so has a weight and a mask.
    pub fn is_in_layer(&self, state: &Key) -> bool {
        self.ancestors(state).filter(|key| self.output(key) == Some(PinType::Pose)).any(|node| {
            let consumers = std::iter::successors(Some(node), |node| self.users(node).first().copied());
            let mut nodes =
                consumers.take(256).map_while(|key| self.item(key).filter(|item| item.kind.is_node()));
            nodes.any(|item| matches!(item.kind, Kind::Layer(_)))
        })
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

    /// Every ID that the graph or the clips' markup mentions.
    pub fn names(&self) -> BTreeSet<&Name> {
        let marked = self.markup().values().flat_map(crate::markup::ClipMarkup::ids);
        self.items()
            .flat_map(|(_, item)| &item.survey.names)
            .chain(marked)
            .filter(|name| !name.0.is_empty())
            .collect()
    }

    /// The IDs that the graph compares an ID parameter with, the shots and the tags that it can ask for, and its default.
    pub fn names_for(&self, parameter: &Key) -> BTreeSet<Name> {
        let users = self.users_of_any(&self.readers(parameter)).into_iter();
        let mut names = BTreeSet::new();
        for item in users.chain([parameter]).filter_map(|key| self.item(key)) {
            match &item.kind {
                // A subgraph node's own IDs are typed on its other pins.
                Kind::Subgraph(_) => {}
                Kind::MotionMatching(_) => {
                    let events = self.markup().values().flat_map(|markup| &markup.events);
                    let tags = events.filter(|event| event.role == crate::markup::EventRole::Tag);
                    names.extend(tags.map(|tag| tag.id.clone()));
                }
                Kind::OneShot(node) => {
                    names.extend(node.shots.iter().filter_map(|shot| shot.name(self)).map(Name::from));
                }
                _ => names.extend(item.survey.names.iter().cloned()),
            }
        }
        names.retain(|name| !name.0.is_empty());
        names
    }
}

impl Document {
    /// The graph's preview settings, or the defaults.
    pub fn preview_settings(&self) -> PreviewSettings {
        self.all::<PreviewSettings>(&Scope::Preview)
            .next()
            .map(|(_, settings)| settings.clone())
            .unwrap_or_default()
    }

    /// The names of the model's morph targets, and of the curves that any clip has.
    pub fn curve_names<'a>(&'a self, model: &'a Model) -> BTreeSet<&'a str> {
        let read = model.clips.iter().flat_map(|clip| &clip.curves).map(|curve| curve.name.as_str());
        let drawn = self.markup().values().flat_map(|markup| &markup.curves).map(|curve| curve.id.as_str());
        model.morph_names().into_iter().chain(read).chain(drawn).filter(|name| !name.is_empty()).collect()
    }
}

impl Kind {
    /// Whether such an item can lie in `scope`.
    pub fn fits(&self, document: &Document, scope: &Scope) -> bool {
        let category = self.info().category;
        let Scope::In(owner, part) = scope else {
            return matches!(
                (scope, self),
                (Scope::Top, Self::Graph(_))
                    | (Scope::Slots, Self::Slot(_))
                    | (Scope::Masks, Self::Mask(_))
                    | (Scope::Datasets, Self::Dataset(_))
                    | (Scope::Presets, Self::Preset(_))
                    | (Scope::Ragdolls, Self::Ragdoll(_))
                    | (Scope::Preview, Self::Preview(_))
                    | (Scope::Accepted, Self::Accepted(_))
                    | (Scope::Conflicts, Self::Conflict(_))
            ) || (*scope == Scope::Parameters && category == Category::Parameter);
        };
        let owner = || document.item(owner).map(|owner| &owner.kind);
        match self {
            _ if *part == Part::File => category == Category::Parameter || matches!(self, Self::Graph(_)),
            Self::Comment(_) => true,
            Self::State(_) | Self::Conduit(_) => *part == Part::States,
            Self::Transition(_) => *part == Part::Global || matches!(owner(), Some(Self::Conduit(_))),
            Self::EntryOverride(_) => *part == Part::Entry,
            _ if category.gives_poses() => *part == Part::Pose,
            _ if self.needs_state() && matches!(owner(), Some(Self::Virtual(_))) => false,
            _ => self.is_node() && *part != Part::States,
        }
    }
}
