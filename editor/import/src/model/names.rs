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

/// The lower-case words of a name: `mixamorig:LeftFoot01` has `mixamorig`, `left` and `foot`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        if character.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphabetic() { character } else { ' ' });
        previous = character;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
