//! The states and transitions that no test reaches.

use std::collections::BTreeSet;

use limber_document::{Build, Document, Key, Kind};

use crate::Lanes;
use crate::naming::WayTitles;

/// What the tests of one graph have not reached so far.
#[derive(Debug)]
pub struct Coverage {
    /// How many states and transitions have a part in the graph's result.
    pub total: usize,
    unreached: BTreeSet<Key>,
}

impl Coverage {
    /// Before any test.
    pub fn new(document: &Document, build: &Build) -> Self {
        let counts = document.items().filter(|(key, item)| {
            matches!(item.kind, Kind::State(_) | Kind::Transition(_)) && build.uses(key)
        });
        let unreached: BTreeSet<Key> = counts.map(|(key, _)| key.clone()).collect();
        Self { total: unreached.len(), unreached }
    }

    /// Takes in what one test did.
    pub fn add(&mut self, lanes: &Lanes) {
        self.unreached.retain(|key| lanes.decisions(key.id()).next().is_none());
    }

    /// A line for each: `state Ground/Move`, or `transition Ground: Idle to Move`. States come first.
    pub fn unreached(&self, document: &Document) -> Vec<String> {
        let mut titles = WayTitles::new(document);
        let line = |key: &Key| match document.item(key).map(|item| &item.kind) {
            Some(Kind::State(_)) => format!("state {}", titles.in_full(key)),
            _ => format!("transition {}", titles.in_full(key)),
        };
        let mut lines: Vec<String> = self.unreached.iter().map(line).collect();
        lines.sort();
        lines
    }
}
