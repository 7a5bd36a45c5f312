//! Moving part of a pose graph into a file of its own.

use std::collections::BTreeSet;

use super::{Refusal, Socket, Transaction};
use crate::kinds::*;
use crate::reflect::{PinType, Role, Target};
use crate::{Content, Document, Item, Key, Scope};

/// The control parameter that stands in for a virtual one, which then stays outside and keeps its memory.
fn stand_in(parameter: &VirtualParameter) -> Option<Kind> {
    let mut kind: Kind = match parameter.gives {
        ValueKind::Bool => BoolParameter::default().into(),
        ValueKind::Float => FloatParameter::default().into(),
        ValueKind::Int => IntParameter::default().into(),
        ValueKind::Id => IdParameter::default().into(),
        ValueKind::Vector => VectorParameter::default().into(),
        ValueKind::Target => TargetParameter::default().into(),
        ValueKind::Mask => return None,
    };
    kind.rename(&parameter.name);
    kind.set_group(&parameter.group);
    Some(kind)
}

impl Document {
    /// The pose node that a selection ends in: a state's result, or the node that all the others feed.
    pub fn extractable<'a>(&'a self, selection: &'a [Key]) -> Result<&'a Key, Refusal> {
        if let [state] = selection
            && let Content::Clip(node) | Content::Machine(node) | Content::Tree(node) = self.content(state)
        {
            return self.can_edit(node).map(|()| node);
        }
        let nodes = || selection.iter().filter(|key| self.get::<Comment>(key).is_none());
        let last = nodes().filter(|key| self.output(key) == Some(PinType::Pose)).find(|key| {
            let feeding = self.with_sources([*key]);
            nodes().all(|other| feeding.contains(other))
        });
        let refusal = "Select one state, or a pose node with those that feed it. Fold several states into a machine first.";
        let last = last.ok_or_else(|| Refusal(refusal.into()))?;
        self.can_edit(last).map(|()| last)
    }

    /// A graph that plays a pose node and all that feeds it, with the parameters, slots, masks, ragdolls and datasets
    /// that those need. Its paths are relative to this graph's folder.
    pub fn extracted(&self, node: &Key) -> Result<Self, Refusal> {
        let canvas = &self.item(node).ok_or_else(Refusal::gone)?.scope;
        let mut graph = Self::empty(self.model());
        let root = Graph { model: self.model().to_owned(), pose: node.clone().into() };
        graph.set_item(Key::root(), Some(Item::new(Scope::Top, 0, root.into())));

        let mut waiting: Vec<Key> =
            self.with_sources([node]).iter().flat_map(|key| self.subtree(key)).collect();
        let inside: BTreeSet<Key> = waiting.iter().cloned().collect();
        self.expect_self_contained(&inside)?;
        while let Some(key) = waiting.pop() {
            let Some(item) = self.item(&key).filter(|_| graph.item(&key).is_none()) else { continue };
            let kind = match &item.kind {
                Kind::Virtual(parameter) if let Some(kind) = stand_in(parameter) => kind,
                Kind::Float(float) => FloatParameter { pad_with: None.into(), ..float.clone() }.into(),
                kind => kind.clone(),
            };
            let scope = if item.scope == *canvas { Scope::root() } else { item.scope.clone() };
            let copy = Item::new(scope, item.rank, kind);
            if copy.scope.owner().is_none() && !copy.kind.parts().is_empty() {
                waiting.extend(self.subtree(&key));
            }
            waiting.extend(copy.survey.links.iter().map(|link| link.key.clone()));
            for spot in key.spots() {
                graph.set_position(spot.clone(), self.position(&spot));
            }
            graph.set_item(key, Some(copy));
        }
        // A pad is no reason to take a parameter along, but it stays where both of its parameters go.
        for (key, item) in self.children(&Scope::Parameters) {
            if let Kind::Float(float) = &item.kind
                && float.pad_with.get().is_some_and(|partner| graph.item(partner).is_some())
                && graph.item(key).is_some()
            {
                graph.set_item(key.clone(), Some(Item::new(Scope::Parameters, item.rank, item.kind.clone())));
            }
        }
        for (key, item) in self.children(&Scope::Datasets) {
            let Some(Dataset { name, parent, slots, .. }) = self.get::<Dataset>(key).cloned() else {
                continue;
            };
            let slots =
                slots.into_iter().filter(|(slot, _)| graph.item(self.holder(slot)).is_some()).collect();
            // Its mesh and its sockets stay with the character.
            let dataset = Dataset { name, parent, slots, ..Dataset::default() };
            graph.set_item(key.clone(), Some(Item::new(Scope::Datasets, item.rank, dataset.into())));
        }
        Ok(graph)
    }

    fn expect_self_contained(&self, inside: &BTreeSet<Key>) -> Result<(), Refusal> {
        for (key, item) in self.own_items() {
            let slots = item.survey.links.iter().filter(|link| link.role == Role::Ref(Target::GameSlot));
            if let Some(link) =
                slots.into_iter().find(|link| inside.contains(&link.key) != inside.contains(key))
            {
                let (reader, slot) = (self.path(key), self.title(&link.key));
                return Err(Refusal(format!(
                    "{reader} reads the slot {slot}, and only one of them would move. Extract both."
                )));
            }
        }
        Ok(())
    }
}

impl Transaction<'_> {
    /// Puts a subgraph node for `file` in the place of a node and what only that uses. Returns the new node.
    pub fn replace_by_subgraph(&mut self, node: &Key, file: String) -> Result<Key, Refusal> {
        let canvas = self.item(node).ok_or_else(Refusal::gone)?.scope.clone();
        let fed = self.sockets(&canvas).find(|(_, pin)| pin.source.as_ref() == Some(node));
        let fed: Option<Socket> = fed.map(|(socket, _)| socket);
        let slots = self.own_children(&Scope::Slots).map(|(key, _)| key);
        let used: Vec<Key> = slots.filter(|slot| !self.users(slot).is_empty()).cloned().collect();

        self.settle(&canvas);
        let at = self.position(&node.clone().into()).unwrap_or_default();
        let subgraph = self.add_at(&canvas, Subgraph { file, ..Subgraph::default() }, at)?;
        fed.iter().try_for_each(|socket| self.connect(&subgraph, socket))?;
        self.remove_with_sources(node)?;
        self.name_apart(&subgraph)?;
        let moved: Vec<Key> = used.into_iter().filter(|slot| self.users(slot).is_empty()).collect();
        self.remove(&moved).map(|()| subgraph)
    }
}
