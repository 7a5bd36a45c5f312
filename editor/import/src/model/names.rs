//! Names by which people and graph files can refer to joints and clips.

use std::collections::{HashMap, HashSet};

/// Gives each item a unique name. The first to bear a name keeps it and later ones get `_2`, `_3`
/// and so on; an item without one is called after `kind` and its position.
pub(crate) fn unique<'a>(names: impl Iterator<Item = &'a str> + Clone, kind: &str) -> Vec<String> {
    let spelled: HashSet<&str> = names.clone().collect();
    let mut given = HashSet::new();
    let mut last_suffix = HashMap::new();
    let name_item = |(index, name): (usize, &str)| {
        let stem = if name.trim().is_empty() { format!("{kind}_{index}") } else { name.to_owned() };
        let mut candidate = stem.clone();
        while given.contains(&candidate) || (candidate != name && spelled.contains(candidate.as_str())) {
            let suffix = last_suffix.entry(stem.clone()).or_insert(1_usize);
            *suffix += 1;
            candidate = format!("{stem}_{suffix}");
        }
        given.insert(candidate.clone());
        candidate
    };
    names.enumerate().map(name_item).collect()
}
