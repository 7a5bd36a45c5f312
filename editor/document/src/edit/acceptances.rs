//! Accepting the findings of exploring.

use super::{Refusal, Transaction};
use crate::kinds::{Acceptance, FindingKind};
use crate::{Document, Key, Scope};

impl Document {
    /// The item that accepts a kind of finding at a place, in this graph or in one of its subgraphs.
    pub fn acceptance(&self, finding: FindingKind, place: &Key) -> Option<&Key> {
        let mut all = self.all::<Acceptance>(&Scope::Accepted);
        all.find(|(_, it)| it.finding == finding && it.place.as_ref() == Some(place)).map(|(key, _)| key)
    }

    /// The graph's own acceptances whose places lie in its file at an item that `counts`, or in that subgraph node.
    pub(super) fn acceptances_at(&self, counts: impl Fn(&Key) -> bool) -> Vec<Key> {
        let own = self.all::<Acceptance>(&Scope::Accepted).filter(|(key, _)| !key.is_included());
        let at = own.filter(|(_, it)| it.place.as_ref().is_some_and(|place| counts(self.holder(place))));
        at.map(|(key, _)| key.clone()).collect()
    }
}

impl Transaction<'_> {
    /// Says that a kind of finding is meant at a place.
    pub fn accept(&mut self, finding: FindingKind, place: &Key) -> Result<(), Refusal> {
        self.item(place).ok_or_else(Refusal::gone)?;
        if self.acceptance(finding, place).is_none() {
            let key = self.fresh_key(&format!("{} {}", finding.label(), self.title(place)));
            let acceptance = Acceptance { finding, place: Some(place.clone()), reason: String::new() };
            self.put(&key, Scope::Accepted, self.next_rank(&Scope::Accepted), acceptance.into());
        }
        Ok(())
    }
}
