//! Identifiers for any names. Games compile against them, so these rules can never change.
//!
//! An identifier depends on its name alone, and so cannot pass to another when names come and go. The four forms
//! cannot meet: only the first has neither a small letter nor a final `_`, only the second ends in `_`, and only the
//! last ends in a hash. Each has a capital, so none is a keyword of Rust but for `Self`. In C they follow a prefix.

use std::collections::HashMap;

use limber_runtime::Id;

/// How much of a name stands before its hash.
const MAX_STEM: usize = 40;

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// The name's ASCII letters and digits as words in capitals, starting with a letter.
fn stem(name: &str) -> String {
    let mut stem = words(name).collect::<Vec<_>>().join("_").to_ascii_uppercase();
    if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
        stem.insert_str(0, "NAME_");
    }
    stem.truncate(MAX_STEM);
    stem.trim_end_matches('_').to_owned()
}

/// The identifier of a name that is one already: ASCII words with single underscores between them.
fn spelled(name: &str) -> Option<String> {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_plain =
        name.starts_with(|first: char| first.is_ascii_alphabetic()) && name.split('_').all(is_word);
    let looks_hashed = name
        .rsplit_once("_x")
        .is_some_and(|(_, end)| end.len() >= 8 && end.bytes().all(|it| it.is_ascii_hexdigit()));
    let has = |case: fn(&u8) -> bool| name.as_bytes().iter().any(case);
    match (has(u8::is_ascii_lowercase), has(u8::is_ascii_uppercase)) {
        _ if !is_plain || looks_hashed || name == "Self" => None,
        (_, false) => Some(name.to_ascii_uppercase()),
        (false, true) => Some(format!("{name}_")),
        (true, true) => Some(name.to_owned()),
    }
}

fn identifier(name: &str) -> String {
    spelled(name).unwrap_or_else(|| format!("{}_x{:08x}", stem(name), Id::new(name).to_bits() as u32))
}

/// An identifier for each of some different names. Two whose short hashes are equal both get their whole ones.
pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a String> + Clone) -> Vec<String> {
    let mut uses = HashMap::<String, usize>::new();
    names.clone().for_each(|name| *uses.entry(identifier(name)).or_default() += 1);
    let choose = |name: &String| match identifier(name) {
        short if uses[&short] == 1 => short,
        _ => format!("{}_x{:016x}", stem(name), Id::new(name).to_bits()),
    };
    names.map(choose).collect()
}

/// What a graph's identifiers start with in C, which has no modules. The library's own start with `LIMBER_`.
pub(super) fn prefix(graph: &str) -> String {
    let prefix = if graph.is_ascii() { stem(graph) } else { identifier(graph) };
    if prefix.split('_').next() == Some("LIMBER") { format!("NAME_{prefix}") } else { prefix }
}
