//! One side can rename an ID everywhere while the other gives the old ID a new use, which then matches nothing.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Deref;

use foldhash::{HashMap, HashSet};
use limber_document::Name;
use limber_document::kinds::Side;
use limber_document::reflect::{Reflect, Value};

/// The IDs that a side no longer has anywhere, each with the new ID that stands in all its places.
pub(super) struct Renames(BTreeMap<Name, Name>);

impl Renames {
    /// Each version is given as the IDs that each of its items or clips mentions.
    pub fn between<K: Eq + Hash, Ids: Deref<Target = [Name]>>(
        base: impl Iterator<Item = (K, Ids)>,
        side: impl Iterator<Item = (K, Ids)>,
    ) -> Self {
        let base: HashMap<K, Ids> = base.filter(|(_, ids)| !ids.is_empty()).collect();
        let side: HashMap<K, Ids> = side.filter(|(_, ids)| !ids.is_empty()).collect();
        let [old_ids, new_ids] =
            [&base, &side].map(|it| HashSet::from_iter(it.values().flat_map(|ids| ids.iter())));
        let mut heirs = BTreeMap::<&Name, Option<&Name>>::new();
        for (key, old) in &base {
            let new = side.get(key).filter(|new| new.len() == old.len());
            for (place, id) in
                old.iter().enumerate().filter(|(_, id)| !id.0.is_empty() && !new_ids.contains(id))
            {
                let heir =
                    new.map(|new| &new[place]).filter(|heir| !heir.0.is_empty() && !old_ids.contains(heir));
                heirs.entry(id).or_insert(heir).take_if(|known| Some(*known) != heir);
            }
        }
        Self(heirs.into_iter().filter_map(|(old, new)| Some((old.clone(), new?.clone()))).collect())
    }

    /// Whether any of these IDs has been renamed.
    pub fn touch(&self, ids: &[Name]) -> bool {
        ids.iter().any(|id| self.0.contains_key(id))
    }

    /// What `renamer` did to the IDs of some settings, and the settings as each side would have them.
    pub fn choices<T: Reflect + Clone>(&self, renamer: Side, settings: &T) -> (String, [T; 2]) {
        let mut cause = String::new();
        let renamed = settings.mapped(|value| {
            if let Value::Id(id) = value
                && let Some(new) = self.0.get(id)
            {
                cause = format!("{} renamed the ID `{id}` to `{new}`, so ", renamer.name());
                id.clone_from(new);
            }
        });
        (cause, if renamer == Side::Ours { [renamed, settings.clone()] } else { [settings.clone(), renamed] })
    }
}
