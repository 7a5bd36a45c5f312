//! Gives a new item a key made from the name that it has just been given.

use super::transaction::Change;
use super::{Refusal, Transaction};
use crate::kinds::{Acceptance, Dataset, Preset};
use crate::reflect::Access;
use crate::{Key, Part, Scope};

impl Transaction<'_> {
    /// Replaces an item's key everywhere, and returns the new one. Keys must be stable once saved, so this
    /// is only for an item that has never been in a file.
    pub fn rekey(&mut self, old: &Key) -> Result<Key, Refusal> {
        self.item(old).ok_or_else(Refusal::gone)?;
        let Some(name) = self.name(old).filter(|name| !old.is_made_from(name)) else {
            return Ok(old.clone());
        };
        let new = self.fresh_key(name);
        self.change_key(old, &new).map(|()| new)
    }

    /// No item may have the new key.
    pub(crate) fn change_key(&mut self, old: &Key, new: &Key) -> Result<(), Refusal> {
        let item = self.item(old).ok_or_else(Refusal::gone)?.clone();
        self.put(new, item.scope, item.rank, item.kind);
        self.change(Change::Item(old.clone(), None));

        for part in Part::CANVASES {
            let inside: Vec<_> =
                self.children(&old.scope(part)).map(|(key, item)| (key.clone(), item.clone())).collect();
            inside.into_iter().for_each(|(key, item)| self.put(&key, new.scope(part), item.rank, item.kind));
        }
        for (from, to) in old.spots().zip(new.spots()) {
            if let Some(at) = self.position(&from) {
                self.change(Change::Position(from, None));
                self.place(to, at);
            }
        }
        for user in self.users(old).into_iter().cloned().collect::<Vec<_>>() {
            self.update_fields(&user, |access| match access {
                Access::Pin(pin) => retarget(pin.source(), old, new),
                Access::Ref(_, target) => retarget(target, old, new),
                _ => {}
            })?;
        }
        for key in self.acceptances_at(|place| place == old) {
            self.update(&key, |acceptance: &mut Acceptance| retarget(&mut acceptance.place, old, new))?;
        }
        for table in [Scope::Datasets, Scope::Presets]
            .iter()
            .flat_map(|list| self.children(list))
            .map(|it| it.0.clone())
            .collect::<Vec<_>>()
        {
            if self.get::<Dataset>(&table).is_some() {
                self.update(&table, |dataset: &mut Dataset| move_entry(&mut dataset.slots, old, new))?;
            } else if self.get::<Preset>(&table).is_some() {
                self.update(&table, |preset: &mut Preset| move_entry(&mut preset.values, old, new))?;
            }
        }
        Ok(())
    }
}

fn retarget(target: &mut Option<Key>, old: &Key, new: &Key) {
    if target.as_ref() == Some(old) {
        *target = Some(new.clone());
    }
}

fn move_entry<T>(table: &mut std::collections::BTreeMap<Key, T>, old: &Key, new: &Key) {
    if let Some(value) = table.remove(old) {
        table.insert(new.clone(), value);
    }
}
