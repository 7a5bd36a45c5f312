//! Copying and pasting, within a graph and between graphs.
//!
//! The clipboard holds a graph file: the copied items on the canvas `copied/…`, with all that is inside
//! them, and the parameters, slots and masks that they need. Its paths are absolute, so that they hold in any folder.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use glam::Vec2;
use limber_files::paths::{relative, resolved};

use super::{Refusal, Transaction};
use crate::kinds::{Conduit, Dataset, Fill, StateMachine, Subgraph};
use crate::reflect::{Access, Role, Target, walk};
use crate::{Document, Item, Key, Part, Scope, arrange};

fn copied(part: Part) -> Scope {
    "copied".parse::<Key>().expect("a valid key").scope(part)
}

impl Document {
    /// The clipboard text for items of one canvas. Conduits between copied states come along.
    /// `folder` is the one that this graph's paths are relative to.
    pub fn copy(&self, keys: &[Key], folder: &Path) -> Option<String> {
        if let Some((node, _)) = keys.first()?.split_outermost() {
            let inner: Vec<Key> = keys.iter().filter_map(|key| Some(key.split_outermost()?.1)).collect();
            let file = resolved(folder, &self.get::<Subgraph>(&node)?.file);
            return self.included_graph(&node)?.copy(&inner, file.parent()?);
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
        let mut fills = BTreeMap::new();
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
            for spot in key.spots() {
                clip.set_position(
                    spot.clone(),
                    frames.get(&spot).map(|frame| frame.min).or(self.position(&spot)),
                );
            }
            fills.extend(
                self.cell(&Key::default_dataset(), &key)
                    .clip
                    .map(|name| (key.clone(), Fill::Clip(name.into()))),
            );

            let needed = item
                .survey
                .links
                .iter()
                .filter(|link| self.item(&link.key).is_some_and(|it| it.scope.owner().is_none()));
            waiting.extend(needed.flat_map(|link| self.subtree(&link.key)));
        }
        // A subgraph's slots go with its node, so what any dataset puts into them has to come along.
        for (rank, (key, dataset)) in (1..).zip(self.all::<Dataset>(&Scope::Datasets)) {
            let is_copied =
                |slot: &Key| slot.includers().next().is_some_and(|node| clip.item(&node).is_some());
            let mut slots =
                if *key == Key::default_dataset() { std::mem::take(&mut fills) } else { BTreeMap::new() };
            slots.extend(dataset.slots.clone().into_iter().filter(|(slot, _)| is_copied(slot)));
            if !slots.is_empty() {
                let copy = Dataset { name: dataset.name.clone(), slots, ..Dataset::default() };
                clip.set_item(key.clone(), Some(Item::new(Scope::Datasets, rank, copy.into())));
            }
        }
        clip.map_paths(|path| resolved(folder, path).to_str().unwrap_or(path).to_owned());
        Some(clip.to_text())
    }
}

impl Transaction<'_> {
    /// Pastes clipboard text with its top left at `at`, and returns the new items of the canvas.
    ///
    /// A parameter, slot, mask or ragdoll that the graph has under the same name is used; any other is added.
    /// `folder` is the one that this graph's paths are relative to.
    pub fn paste(&mut self, text: &str, folder: &Path, scope: &Scope, at: Vec2) -> Result<Vec<Key>, Refusal> {
        let nothing = || Refusal("The clipboard holds no Limber nodes.".into());
        let mut clip = Document::from_text(Path::new("clipboard"), text).map_err(|_| nothing())?;
        clip.map_paths(|path| relative(&folder.join(path), folder));
        let tops: Vec<(&Key, &Item)> =
            Part::CANVASES.into_iter().flat_map(|part| clip.children(&copied(part))).collect();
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
        let (top_keys, mut names): (BTreeSet<&Key>, _) =
            (tops.iter().map(|top| top.0).collect(), HashMap::new());
        for old in &incoming {
            let (Some(item), new) = (clip.item(old), &keys[old]) else { continue };
            let is_top = top_keys.contains(old);
            let home = match &item.scope {
                _ if is_top => scope.clone(),
                Scope::In(owner, part) => keys[owner].scope(*part),
                list => list.clone(),
            };
            let must_differ = home.part().is_none_or(|part| part == Part::States);
            let name = item.kind.name().filter(|_| must_differ);
            let name = name
                .map(|name| names.entry(home.clone()).or_insert_with(|| self.names_in(&home)).claim(name));
            self.paste_item(item, (new, name), home, &keys);
            for (from, to) in old.spots().zip(new.spots()) {
                let shift = if is_top && from.key().is_some() { at - corner } else { Vec2::ZERO };
                clip.position(&from).inspect(|&position| self.place(to, position + shift));
            }
            if self.get::<Subgraph>(new).is_some() {
                self.paste_fills(&clip, old, new)?;
                self.name_apart(new)?;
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

    /// Fills a pasted subgraph node's slots as the datasets of the same names filled its original's.
    fn paste_fills(&mut self, clip: &Document, old: &Key, new: &Key) -> Result<(), Refusal> {
        for (_, copied) in clip.all::<Dataset>(&Scope::Datasets) {
            let Some(ours) = self.dataset_named(&copied.name).cloned() else { continue };
            let fills = copied.slots.iter().filter_map(|(slot, fill)| {
                Some((slot.split_outermost().filter(|(node, _)| node == old)?.1.within(new), fill.clone()))
            });
            self.update(&ours, |dataset: &mut Dataset| dataset.slots.extend(fills))?;
        }
        Ok(())
    }

    fn paste_item(
        &mut self,
        item: &Item,
        (key, name): (&Key, Option<String>),
        scope: Scope,
        keys: &HashMap<Key, Key>,
    ) {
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
        if let Some(name) = name {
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
            self.paste_item(&item, (new, None), scope.clone(), &keys);
        }
        keys.remove(key).ok_or_else(Refusal::gone)
    }
}
