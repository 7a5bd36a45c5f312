//! Wiring a subgraph node up, and keeping edits out of what it includes.

use super::transaction::Change;
use super::{Refusal, Socket, Transaction};
use crate::kinds::{Arguments, Dataset, Kind, Subgraph};
use crate::{Document, Key, Scope, Spot};

impl Document {
    /// Whether an item can be changed here, and if not, where it can.
    pub fn can_edit(&self, key: &Key) -> Result<(), Refusal> {
        let Some(origin) = self.origin(key) else { return Ok(()) };
        Err(Refusal(format!("That belongs to {}. Open that file to change it.", origin.file_name())))
    }

    /// Refuses a change that has been made to an included item, on one's canvas, or so as to use one.
    pub(super) fn expect_own(&self, change: &Change) -> Result<(), Refusal> {
        match change {
            Change::Item(key, _) => {
                let item = self.item(key);
                let links = item.into_iter().flat_map(|item| &item.survey.links).map(|link| &link.key);
                let mut touched =
                    [key].into_iter().chain(item.and_then(|item| item.scope.owner())).chain(links);
                touched.try_for_each(|key| self.can_edit(key))
            }
            Change::Position(Spot::Item(key) | Spot::Box(Scope::In(key, _)), _) => self.can_edit(key),
            _ => Ok(()),
        }
    }
}

impl Transaction<'_> {
    /// Wires each free pin of a subgraph node from this graph's parameter of the same name and type. One that the
    /// graph does not have is added. A pin with a value of its own is left as it is.
    pub fn wire_parameters(&mut self, node: &Key) -> Result<(), Refusal> {
        self.wire_some_parameters(node, |_| true)
    }

    /// The same for those of the file's parameters that are `wanted`.
    pub fn wire_some_parameters(&mut self, node: &Key, wanted: impl Fn(&Key) -> bool) -> Result<(), Refusal> {
        let (subgraph, item) = self.get::<Subgraph>(node).zip(self.item(node)).ok_or_else(Refusal::gone)?;
        let inputs = subgraph
            .inputs
            .0
            .iter()
            .enumerate()
            .filter(|(_, input)| input.given().is_none() && wanted(&input.parameter));
        let free = inputs.filter_map(|(pin, input)| {
            Some((pin, self.included_graph(node)?.item(&input.parameter)?.kind.clone()))
        });
        let (free, scope): (Vec<(usize, Kind)>, _) = (free.collect(), item.scope.clone());
        for (pin, mut kind) in free {
            let name = kind.name().unwrap_or_default().to_owned();
            let known =
                self.named(&Scope::Parameters, &name).filter(|ours| self.output(ours) == kind.info().output);
            let of = known.cloned().unwrap_or_else(|| {
                kind.rename(&self.unused_name(&Scope::Parameters, &name));
                if let Kind::Float(float) = &mut kind {
                    float.pad_with = None.into();
                }
                self.add(&Scope::Parameters, kind)
            });
            self.feed_from_parameter(&scope, of, &Socket { key: node.clone(), pin })?;
        }
        Ok(())
    }

    /// Numbers a subgraph node that goes by the same name as another, so that the other's slots keep theirs.
    pub fn name_apart(&mut self, node: &Key) -> Result<(), Refusal> {
        let label = self.get::<Subgraph>(node).ok_or_else(Refusal::gone)?.label().to_owned();
        let is_free =
            |name: &str| self.own_subgraphs().all(|(key, other)| key == node || other.label() != name);
        match crate::free_name(&label, ' ', is_free) {
            name if name == label => Ok(()),
            name => self.update(node, |node: &mut Subgraph| node.name = name),
        }
    }

    /// Removes the wires, values and clips that a subgraph node's file has no use for.
    pub fn remove_leftovers(&mut self, node: &Key) -> Result<(), Refusal> {
        self.included_graph(node).ok_or_else(Refusal::gone)?;
        let fills: Vec<(Key, Key)> =
            self.left_over_fills(node).map(|(a, b)| (a.clone(), b.clone())).collect();
        for (dataset, slot) in fills {
            self.update(&dataset, |dataset: &mut Dataset| drop(dataset.slots.remove(&slot)))?;
        }
        self.update(node, |node: &mut Subgraph| {
            node.inputs.0.iter_mut().for_each(|input| input.forget_leftover())
        })
    }

    /// Gives a subgraph node's pins what the pins of the same names and types had before its file was changed.
    pub fn carry_inputs_over(&mut self, node: &Key, before: &Arguments) -> Result<(), Refusal> {
        self.update(node, |node: &mut Subgraph| {
            for input in node.inputs.0.iter_mut().filter(|input| input.takes.is_some()) {
                let same = before.0.iter().find(|old| (&old.name, old.takes) == (&input.name, input.takes));
                if let Some(old) = same.filter(|old| old.given().is_some()) {
                    (input.source, input.value) =
                        (old.source.clone(), old.value.clone().or(input.value.take()));
                }
            }
        })
    }
}
