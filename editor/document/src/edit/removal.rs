//! Deleting items, and everything that means nothing without them.

use foldhash::HashSet;

use super::transaction::Change;
use super::{Refusal, Transaction};
use crate::kinds::{Dataset, Kind, State, StateMachine};
use crate::reflect::{Access, walk};
use crate::{Document, Key, Part, Scope};

impl Document {
    /// An item's settings without the wires, references and entries of tables that lead to deleted items.
    pub fn unlinked(&self, kind: &Kind, is_gone: impl Fn(&Key) -> bool) -> Kind {
        let mut kind = kind.clone();
        walk(&mut kind, &mut |_, _, access| {
            let target = match access {
                Access::Pin(pin) => pin.source(),
                Access::Ref(_, target) => target,
                _ => return,
            };
            target.take_if(|target| is_gone(target));
        });
        let stays = |key: &Key| !is_gone(key) && !key.includers().any(|node| is_gone(&node));
        match &mut kind {
            Kind::Dataset(dataset) => dataset.slots.retain(|slot, _| stays(slot)),
            Kind::Preset(preset) => preset.values.retain(|parameter, _| stays(parameter)),
            _ => {}
        }
        kind
    }
}

impl Transaction<'_> {
    /// Deletes items with all that is inside them. The conduits, global transitions and overrides of a
    /// deleted state go too, as do the nodes of a deleted parameter. Other uses are disconnected.
    pub fn remove(&mut self, keys: &[Key]) -> Result<(), Refusal> {
        if keys.iter().any(|key| *key == Key::root() || *key == Key::default_dataset()) {
            return Err(Refusal("The default dataset and the graph itself cannot be deleted.".into()));
        }
        if keys.is_empty() {
            return Ok(());
        }
        let mut doomed: Vec<Key> =
            keys.iter().filter(|key| self.item(key).is_some()).flat_map(|key| self.subtree(key)).collect();
        let mut gone: HashSet<Key> = doomed.iter().cloned().collect();
        let mut dependents: Vec<Key> = self.dependents(&gone);
        dependents.sort();
        dependents.dedup();
        doomed.extend(dependents.iter().flat_map(|key| self.subtree(key)));
        gone.extend(doomed.iter().cloned());
        doomed.extend(self.acceptances_at(|place| gone.contains(place)));
        let heirs = self.heirs(&gone);

        for key in &doomed {
            if self.item(key).is_some() {
                self.change(Change::Item(key.clone(), None));
            }
            let spots = key.spots();
            for spot in spots.filter(|spot| self.position(spot).is_some()).collect::<Vec<_>>() {
                self.change(Change::Position(spot, None));
            }
        }
        for (key, dataset) in heirs {
            self.set(&key, dataset)?;
        }
        self.unlink(&gone)
    }

    fn dependents(&self, gone: &HashSet<Key>) -> Vec<Key> {
        let needs_target = |kind: &Kind| {
            matches!(
                kind,
                Kind::Conduit(_) | Kind::Transition(_) | Kind::EntryOverride(_) | Kind::Parameter(_)
            )
        };
        let orphans = gone.iter().flat_map(|key| self.referrers(key));
        orphans.filter(|key| self.item(key).is_some_and(|item| needs_target(&item.kind))).cloned().collect()
    }

    /// The remaining datasets: without the deleted slots, and with what they had from a deleted parent.
    fn heirs(&self, gone: &HashSet<Key>) -> Vec<(Key, Kind)> {
        let remaining = self.all::<Dataset>(&Scope::Datasets).filter(|(key, _)| !gone.contains(key));
        let heir = |(key, dataset): (&Key, &Dataset)| {
            let mut heir = dataset.clone();
            for lost in self.lineage(key).into_iter().skip(1).take_while(|parent| gone.contains(parent)) {
                let Some(lost) = self.get::<Dataset>(lost) else { continue };
                heir.parent = lost.parent.clone();
                heir.keep_outfit_of(lost);
                for (slot, fill) in &lost.slots {
                    heir.slots.entry(slot.clone()).or_insert_with(|| fill.clone());
                }
            }
            (key.clone(), self.unlinked(&heir.into(), |key| gone.contains(key)))
        };
        remaining.map(heir).collect()
    }

    fn unlink(&mut self, gone: &HashSet<Key>) -> Result<(), Refusal> {
        let uses = |item: &crate::Item| item.survey.links.iter().any(|link| gone.contains(&link.key));
        let users: Vec<Key> =
            self.items().filter(|(_, item)| uses(item)).map(|(key, _)| key.clone()).collect();
        for user in users {
            let kind =
                self.unlinked(&self.item(&user).ok_or_else(Refusal::gone)?.kind, |key| gone.contains(key));
            self.set(&user, kind)?;
            if self.get::<StateMachine>(&user).is_some() {
                let first = self.all::<State>(&user.scope(Part::States)).next().map(|(key, _)| key.clone());
                self.update(&user, |machine: &mut StateMachine| machine.entry = first.into())?;
            }
        }
        Ok(())
    }
}
