//! Finds the conditions that may hold together with another, without comparing every pair.
//!
//! A machine with very many ways into its states tells them apart by an ID, so those are indexed by that.

use foldhash::HashMap;

use crate::reflect::Input;
use crate::{Document, Key, Name};

/// Conditions by their numbers.
#[derive(Default)]
pub(super) struct Rivals {
    /// By the parameter that must have certain IDs, if there is one.
    by_parameter: HashMap<Option<Key>, Vec<usize>>,
    by_id: HashMap<(Key, Name), Vec<usize>>,
}

impl Rivals {
    pub fn new<'a>(document: &Document, conditions: impl Iterator<Item = (usize, &'a Input<bool>)>) -> Self {
        let mut rivals = Self::default();
        for (number, condition) in conditions {
            let (parameter, ids) = required(document, condition);
            ids.into_iter().for_each(|id| rivals.by_id.entry(id).or_default().push(number));
            rivals.by_parameter.entry(parameter).or_default().push(number);
        }
        rivals
    }

    /// All that can hold with this condition and perhaps others, in no order and some more than once.
    pub fn of<'a>(
        &'a self,
        document: &Document,
        condition: &Input<bool>,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let (parameter, ids) = required(document, condition);
        let others =
            self.by_parameter.iter().filter(move |(other, _)| other.is_none() || **other != parameter);
        let alike = ids.into_iter().filter_map(|id| self.by_id.get(&id));
        others.map(|(_, numbers)| numbers).chain(alike).flatten().copied()
    }
}

fn required(document: &Document, condition: &Input<bool>) -> (Option<Key>, Vec<(Key, Name)>) {
    let parts = document.conjuncts(condition).unwrap_or_default();
    let Some((parameter, ids)) = parts.iter().find_map(|part| document.required_ids(part)) else {
        return (None, Vec::new());
    };
    (Some(parameter.clone()), ids.iter().map(|id| (parameter.clone(), id.clone())).collect())
}
