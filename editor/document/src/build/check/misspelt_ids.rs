//! IDs that are compared with in one place only, and differ by a slip of the fingers from a name that the graph has.

use foldhash::{HashMap, HashSet};
use limber_runtime::parts::{LogicDef, ValueOp};
use limber_runtime::{Id, Value};

use crate::build::compile::Logic;
use crate::{Code, Document, Key, Problem, Scope};

/// Shorter words differ by one letter by chance.
const SHORTEST: usize = 4;
/// The letters that are added to a word on purpose: its endings, and the initials of directions.
const SUFFIXES: &str = "sdylrfb";

pub(crate) fn misspelt_ids(document: &Document, logic: &Logic, problems: &mut Vec<Problem>) {
    // Numbered IDs are a series, and are meant to be alike.
    let is_word = |name: &&str| !name.is_empty() && !name.contains(|it: char| it.is_ascii_digit());
    let ids: Vec<&str> = logic.names.iter().map(String::as_str).filter(is_word).collect();
    let mentions = mentions(logic, &ids);
    let count = |id: &str| mentions[&Id::new(id)].len();
    if ids.iter().all(|id| count(id) != 1) {
        return;
    }
    let states = logic.program.states.iter().map(|state| state.name.as_str());
    let slots = document.children(&Scope::Slots).filter_map(|(_, slot)| slot.kind.name());
    let names: HashSet<String> = states.chain(slots).filter(is_word).map(str::to_lowercase).collect();

    // Two words that are one slip apart have one of these shortenings in common.
    let mut suspects = HashMap::<String, Vec<&str>>::default();
    for id in ids.iter().filter(|id| count(id) == 1) {
        shortenings(id).for_each(|short| suspects.entry(short).or_default().push(id));
    }
    let mut known: Vec<(&str, bool)> = ids.iter().filter(|id| count(id) > 0).map(|&id| (id, true)).collect();
    known.extend(names.iter().map(|name| (name.as_str(), false)));
    known.sort_by_key(|&(name, is_id)| (!is_id, name));
    let mut reported = HashSet::default();
    for (name, is_id) in known {
        for &id in shortenings(name).filter_map(|short| suspects.get(&short)).flatten() {
            let [ours, theirs] = [id, name].map(str::to_lowercase);
            let is_suspect = match ours == theirs {
                true => is_id && id != name,
                false => !names.contains(&ours) && is_slip(&ours, &theirs),
            };
            if is_suspect && reported.insert(id) {
                let message = format!(
                    "The ID `{id}` is used only here, and is very like `{name}`. Correct it if it is misspelt."
                );
                problems.push(Problem::warning(Code::SuspectName, mentions[&Id::new(id)][0], message));
            }
        }
    }
}

/// For each of these IDs, the items that compare with it or give it.
fn mentions<'a>(logic: &'a Logic, ids: &[&str]) -> HashMap<Id, Vec<&'a Key>> {
    let mut mentions: HashMap<Id, Vec<&Key>> = ids.iter().map(|id| (Id::new(id), Vec::new())).collect();
    for (value, key) in logic.program.values.iter().zip(&logic.value_keys) {
        let mut note = |id: &Id| mentions.get_mut(id).into_iter().for_each(|keys| keys.push(key));
        match &value.op {
            ValueOp::Logic(LogicDef::IdIs(_, ids)) => ids.iter().for_each(note),
            ValueOp::Logic(LogicDef::IdToFloat { table, .. }) => table.iter().for_each(|row| note(&row.0)),
            ValueOp::Constant(Value::Id(id)) => note(id),
            &ValueOp::Parameter(index) => {
                if let Value::Id(id) = &logic.program.parameters[index as usize].default {
                    note(id);
                }
            }
            _ => {}
        }
    }
    mentions
}

/// The name in lower case, whole and without each of its letters in turn.
fn shortenings(name: &str) -> impl Iterator<Item = String> + use<> {
    let letters: Vec<char> = name.to_lowercase().chars().take(100).collect();
    (0..=letters.len()).map(move |gap| letters[..gap].iter().chain(letters.iter().skip(gap + 1)).collect())
}

/// Whether `a` is `b` with two letters of one word swapped, or one missing, added or wrong. Words that differ in their
/// first or last letter alone are often meant, as `light` and `slight` or `step` and `steps` are.
fn is_slip(a: &str, b: &str) -> bool {
    let words = |name: &str| -> Vec<Vec<char>> {
        name.split(|it: char| !it.is_alphabetic()).map(|word| word.chars().collect()).collect()
    };
    let (a, b) = (words(a), words(b));
    let differing: Vec<_> = a.iter().zip(&b).filter(|(a, b)| a != b).collect();
    let ([(ours, theirs)], true) = (&differing[..], a.len() == b.len()) else { return false };
    let start = ours.iter().zip(*theirs).take_while(|(a, b)| a == b).count();
    let end =
        ours[start..].iter().rev().zip(theirs[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (length, is_inside) = (ours.len().min(theirs.len()), start > 0 && end > 0);
    match (&ours[start..ours.len() - end], &theirs[start..theirs.len() - end]) {
        ([a, b], [c, d]) => (a, b) == (d, c) && length >= SHORTEST,
        ([], [last]) if end == 0 => !SUFFIXES.contains(*last) && length + 1 >= SHORTEST,
        ([last], []) if end == 0 => ours[..start].ends_with(&[*last]) && length >= SHORTEST,
        ([_], []) | ([], [_]) => is_inside && length >= SHORTEST,
        ([_], [_]) => is_inside && length >= SHORTEST + 2,
        _ => false,
    }
}
