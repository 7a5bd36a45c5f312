//! Copying and pasting, within a graph and between graphs.
//!
//! The clipboard holds a graph file: the copied items on the canvas `copied/…`, with all that is inside
//! them, and the parameters, slots and masks that they need.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use glam::Vec2;

use super::{Refusal, Transaction};
use crate::kinds::{Conduit, Dataset, Fill, Kind, StateMachine, Subgraph};
use crate::reflect::{Access, Role, Target, walk};
use crate::{Document, Item, Key, Part, Scope, Spot, arrange};

fn copied(part: Part) -> Scope {
    "copied".parse::<Key>().expect("a valid key").scope(part)
}

impl Document {
    /// The clipboard text for items of one canvas. Conduits between copied states come along.
    pub fn copy(&self, keys: &[Key]) -> Option<String> {
        if let Some((node, _)) = keys.first()?.split_outermost() {
            let inner: Vec<Key> = keys.iter().filter_map(|key| Some(key.split_outermost()?.1)).collect();
            return self.included_graph(&node)?.copy(&inner);
        }
        let scope = &self.item(keys.first()?)?.scope;
        let chosen = |state: Option<&Key>| state.is_some_and(|state| keys.contains(state));
        let tops = self.children(scope).filter(|(key, _)| match self.get::<Conduit>(key) {
            Some(conduit) => chosen(conduit.from.get()) && chosen(conduit.to.get()),
            None => keys.contains(key),
        });
        let tops: BTreeSet<&Key> = tops.map(|(key, _)| key).collect();
        tops.first()?;

        let (mut clip, frames, canvas) =
            (Document::empty(""), arrange::frames(self, scope), copied(scope.part()?));
        let mut default = Dataset { name: "default".into(), ..Dataset::default() };
        let mut waiting: Vec<Key> = tops.iter().flat_map(|key| self.subtree(key)).collect();
        while let Some(key) = waiting.pop() {
            let Some(item) = self.item(&key).filter(|_| clip.item(&key).is_none()) else { continue };
            let is_top = tops.contains(&key);
            clip.set_item(
                key.clone(),
                Some(Item::new(
                    if is_top { &canvas } else { &item.scope }.clone(),
                    item.rank,
                    item.kind.clone(),
                )),
            );
            for spot in
                Part::ALL.map(|part| Spot::Box(key.scope(part))).into_iter().chain([key.clone().into()])
            {
                clip.set_position(
                    spot.clone(),
                    frames.get(&spot).map(|frame| frame.min).or(self.position(&spot)),
                );
            }
            default.slots.extend(
                self.cell(&Key::default_dataset(), &key)
                    .clip
                    .map(|name| (key.clone(), Fill::Clip(name.into()))),
            );
            default
                .slots
                .extend(self.included_fills(&key).map(|(slot, fill)| (slot.within(&key), fill.clone())));
            let needed = item
                .survey
                .links
                .iter()
                .filter(|link| self.item(&link.key).is_some_and(|it| it.scope.owner().is_none()));
            waiting.extend(needed.flat_map(|link| self.subtree(&link.key)));
        }
        clip.set_item(Key::default_dataset(), Some(Item::new(Scope::Datasets, 1, default.into())));
        Some(clip.to_text())
    }

    /// What the default dataset puts into a subgraph node's slots, by their keys in that node's graph.
    fn included_fills<'a>(&'a self, node: &'a Key) -> impl Iterator<Item = (Key, &'a Fill)> {
        let default = self.get::<Subgraph>(node).and(self.get::<Dataset>(&Key::default_dataset()));
        let fills = default.into_iter().flat_map(|default| &default.slots);
        fills.filter_map(move |(slot, fill)| {
            Some((slot.split_outermost().filter(|it| it.0 == *node)?.1, fill))
        })
    }
}

impl Transaction<'_> {
    /// Pastes clipboard text with its top left at `at`, and returns the new items of the canvas.
    ///
    /// A parameter, slot, mask or ragdoll that the graph has under the same name is used; any other is added.
    pub fn paste(&mut self, text: &str, scope: &Scope, at: Vec2) -> Result<Vec<Key>, Refusal> {
        let nothing = || Refusal("The clipboard holds no Limber nodes.".into());
        let clip = Document::from_text(Path::new("clipboard"), text).map_err(|_| nothing())?;
        let tops: Vec<(&Key, &Item)> =
            Part::ALL.into_iter().flat_map(|part| clip.children(&copied(part))).collect();
        tops.iter().try_for_each(|(_, item)| self.expect_fit(scope, &item.kind))?;
        let corner = tops
            .iter()
            .filter_map(|(key, _)| clip.position(&(*key).clone().into()))
            .reduce(Vec2::min)
            .ok_or_else(nothing)?;
        self.settle(scope);

        let mut keys: HashMap<Key, Key> = HashMap::new();
        let mut incoming: Vec<Key> = tops.iter().flat_map(|(key, _)| clip.subtree(key)).collect();
        for list in [Scope::Parameters, Scope::Slots, Scope::Masks, Scope::Ragdolls] {
            for (key, item) in clip.children(&list) {
                let same = self
                    .named(&list, item.kind.name().unwrap_or_default())
                    .filter(|ours| self.output(ours) == clip.output(key));
                match same {
                    Some(ours) => drop(keys.insert(key.clone(), ours.clone())),
                    None => incoming.extend(clip.subtree(key)),
                }
            }
        }
        keys.extend(incoming.iter().map(|key| (key.clone(), self.fresh_key(&clip.title(key)))));
        for old in &incoming {
            let (Some(item), new) = (clip.item(old), &keys[old]) else { continue };
            let is_top = tops.iter().any(|(top, _)| *top == old);
            let home = match &item.scope {
                _ if is_top => scope.clone(),
                Scope::In(owner, part) => keys[owner].scope(*part),
                list => list.clone(),
            };
            self.paste_item(item, new, home, &keys);
            let boxes =
                Part::ALL.map(|part| (Spot::Box(old.scope(part)), Spot::Box(new.scope(part)), Vec2::ZERO));
            let shift = if is_top { at - corner } else { Vec2::ZERO };
            for (from, to, shift) in
                boxes.into_iter().chain([(old.clone().into(), new.clone().into(), shift)])
            {
                clip.position(&from).inspect(|&position| self.place(to, position + shift));
            }
            for (slot, fill) in clip.included_fills(old) {
                let fill = |default: &mut Dataset| drop(default.slots.insert(slot.within(new), fill.clone()));
                self.update(&Key::default_dataset(), fill)?;
            }
            if let Some(name) = clip.cell(&Key::default_dataset(), old).clip {
                self.fill(&Key::default_dataset(), new, Some(Fill::Clip(name.into())))?;
            }
        }

        let pasted: Vec<Key> = tops.iter().map(|(key, _)| keys[*key].clone()).collect();
        let entry_missing = scope
            .owner()
            .and_then(|owner| self.get::<StateMachine>(owner))
            .is_some_and(|it| it.entry.get().is_none());
        if let Some(state) =
            pasted.iter().find(|key| entry_missing && self.get::<crate::kinds::State>(key).is_some())
        {
            self.make_entry(state)?;
        }
        Ok(pasted)
    }

    fn paste_item(&mut self, item: &Item, key: &Key, scope: Scope, keys: &HashMap<Key, Key>) {
        let mut kind = item.kind.clone();
        // A reference to something that was not copied holds only if that thing is within reach here.
        let within_reach = |old: &Key, target| {
            self.item(old).is_some_and(|it| target != Target::State || it.scope.owner() == scope.owner())
        };
        walk(&mut kind, &mut |_, _, access| match access {
            Access::Pin(pin) => *pin.source() = pin.source().as_ref().and_then(|old| keys.get(old)).cloned(),
            Access::Ref(target, to) => {
                *to = to
                    .take()
                    .and_then(|old| keys.get(&old).cloned().or(within_reach(&old, target).then_some(old)));
            }
            _ => {}
        });
        let must_differ = scope.part().is_none_or(|part| part == Part::States);
        if let Some(name) = kind.name().filter(|_| must_differ).map(|name| self.unused_name(&scope, name)) {
            kind.rename(&name);
        }
        self.put(key, scope.clone(), self.next_rank(&scope), kind);
    }

    /// Copies a node with the value nodes that feed it to another canvas, without positions.
    pub(super) fn copy_with_inputs(&mut self, key: &Key, scope: &Scope) -> Result<Key, Refusal> {
        let (mut keys, mut waiting) = (HashMap::new(), vec![key.clone()]);
        while let Some(old) = waiting.pop() {
            let Some(item) = self.item(&old).filter(|_| !keys.contains_key(&old)) else { continue };
            waiting.extend(
                item.survey
                    .links
                    .iter()
                    .filter(|link| matches!(link.role, Role::Wire(_)))
                    .map(|link| link.key.clone()),
            );
            keys.insert(old.clone(), self.fresh_key(item.kind.info().name));
        }
        for (old, new) in &keys {
            let item = self.item(old).ok_or_else(Refusal::gone)?.clone();
            self.paste_item(&item, new, scope.clone(), &keys);
        }
        keys.remove(key).ok_or_else(Refusal::gone)
    }
}

impl Kind {
    /// Changes the item's name, if its kind has one.
    pub fn rename(&mut self, name: &str) {
        walk(self, &mut |field, _, access| match access {
            Access::Text(text) if field.name == "name" => name.clone_into(text),
            _ => {}
        });
    }
}
