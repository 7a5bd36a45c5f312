//! Findings, and making one of each thing that the search has come upon.

use std::cmp::Ordering;

use limber_document::kinds::FindingKind;
use limber_document::{Document, Key};
use limber_runtime::Id;

use super::Trail;
use super::escape::Trap;
use super::search::Search;
use super::shrink::shrunk;
use super::unreached::{Blockage, blockages};
use crate::FrameIx;
use crate::monitor::Sighting;
use crate::script::Actor;

/// Shorter inputs have to keep this share of a fault's size, or it would become hard to see.
const KEPT_SIZE: f32 = 0.7;

/// A fault of a graph.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What is wrong.
    pub kind: FindingKind,
    /// The item that causes it.
    pub place: Key,
    /// The other transitions of a flicker, or what is never reached because of this.
    pub related: Vec<Key>,
    /// Metres for a pop or a sinking foot, metres a second for a slide, and transitions a second for a flicker.
    /// Otherwise it is how many states and transitions are affected.
    pub size: f32,
    /// What happens, and the cure.
    pub message: String,
    /// The dataset that it was found in.
    pub dataset: Key,
    /// The shortest inputs that were found to show it. For what is unreached, they lead to the state before it.
    pub trail: Trail,
    /// The frame in which it shows.
    pub frame: FrameIx,
}

impl Finding {
    /// Whether the graph says that this is meant.
    pub fn is_accepted(&self, document: &Document) -> bool {
        document.acceptance(self.kind, &self.place).is_some()
    }

    pub(super) fn order(&self, other: &Self) -> Ordering {
        self.kind.cmp(&other.kind).then(other.size.total_cmp(&self.size)).then(self.place.cmp(&other.place))
    }
}

/// Something to make a finding of.
pub(super) enum Lead {
    Seen(Sighting, Trail),
    Stuck(Trap, Blockage),
    Unreached(Blockage),
}

impl Search<'_> {
    /// One for each cause.
    pub fn leads(&mut self, traps: Vec<Trap>) -> Vec<Lead> {
        let mut seen: Vec<(Sighting, Trail)> =
            std::mem::take(&mut self.ledger.sightings).into_values().collect();
        // Cycles that share a transition are one flicker. The shortest shows it best.
        seen.sort_by_key(|(sighting, _)| sighting.related.len());
        let mut flickering: Vec<Key> = Vec::new();
        seen.retain(|(sighting, _)| {
            if sighting.kind != FindingKind::Flicker {
                return true;
            }
            let ways = || sighting.related.iter().chain([&sighting.place]);
            let is_new = !ways().any(|way| flickering.contains(way));
            flickering.extend(ways().cloned());
            is_new
        });
        let stuck: Vec<Id> = traps.iter().map(|trap| trap.state).collect();
        let mut blocked = blockages(&self.stage.chart, &self.ledger, &stuck).into_iter();
        let mut leads: Vec<Lead> =
            seen.into_iter().map(|(sighting, trail)| Lead::Seen(sighting, trail)).collect();
        leads.extend(traps.into_iter().zip(&mut blocked).map(|(trap, blockage)| Lead::Stuck(trap, blockage)));
        leads.extend(blocked.map(Lead::Unreached));
        leads
    }

    /// It spends up to `effort` frames on shortening the inputs.
    pub fn conclude(&mut self, lead: Lead, dataset: &Key, effort: usize) -> Finding {
        let (sighting, trail) = match lead {
            Lead::Seen(sighting, trail) => self.seen(sighting, trail, effort),
            Lead::Stuck(trap, blockage) => self.stuck(&trap, &blockage, effort),
            Lead::Unreached(blockage) => self.unreached(&blockage, effort),
        };
        let Sighting { kind, place, related, frame, size, message } = sighting;
        let size = size.unwrap_or(1.0 + related.len() as f32);
        Finding { kind, place, related, size, message, dataset: dataset.clone(), trail, frame }
    }

    fn seen(&self, first: Sighting, trail: Trail, effort: usize) -> (Sighting, Trail) {
        let least = first.size.map(|size| KEPT_SIZE * size);
        let mut best = first.clone();
        let trail = shrunk(trail, effort, |trail| {
            let shows = |_: &Actor<'_>, sightings: Vec<Sighting>| {
                let is_it =
                    |it: &Sighting| it.kind == first.kind && it.place == first.place && it.size >= least;
                sightings.into_iter().find(is_it).map(|it| best = it).is_some()
            };
            trail.follow(&mut Actor::monitored(&self.stage, trail.seed), shows).ok()?
        });
        (best, trail)
    }

    fn shortest_way_to(&self, state: Id, trail: Trail, effort: usize) -> Trail {
        shrunk(trail, effort, |trail| {
            trail.follow(&mut Actor::new(&self.stage, trail.seed), |actor, _| actor.is_in(state)).ok()?
        })
    }

    fn stuck(&mut self, trap: &Trap, blockage: &Blockage, effort: usize) -> (Sighting, Trail) {
        let shorter = self.shortest_way_to(trap.state, trap.arrival.clone(), effort);
        let trail = self.trapped(&shorter, trap.state).unwrap_or_else(|| trap.trail.clone());
        let message = match self.ledger.left.contains(&trap.state) {
            true => {
                "Once this state has played to its end, no input that was tried leads out of it. Add a way out for then."
            }
            false => {
                "No input that was tried leads out of this state. Check the conditions of its transitions."
            }
        };
        (self.blocking(FindingKind::Stuck, blockage, message, &trail), trail)
    }

    fn unreached(&self, blockage: &Blockage, effort: usize) -> (Sighting, Trail) {
        let arrival =
            blockage.source.and_then(|state| Some((state, self.ledger.arrivals.get(&state)?.trail())));
        let mut trail =
            arrival.map(|(state, trail)| self.shortest_way_to(state, trail, effort)).unwrap_or_default();
        trail.wait(usize::from(trail.frames() == 0));
        let message = match self.stage.chart.state(blockage.cause) {
            _ if blockage.is_untried => "The search ended before it could try for this. Give it more frames.",
            Some(_) => {
                "This state was never entered. Check that it has a pose, that a transition leads to it, \
                 and that the parameters' ranges let that start."
            }
            None => {
                "This transition never started. Check that the parameters' ranges let its condition hold, \
                 and that no earlier transition always wins."
            }
        };
        (self.blocking(FindingKind::Unreached, blockage, message, &trail), trail)
    }

    fn blocking(&self, kind: FindingKind, blockage: &Blockage, message: &str, trail: &Trail) -> Sighting {
        let chart = &self.stage.chart;
        let mut related: Vec<Key> = blockage.behind.iter().filter_map(|&id| chart.key(id).cloned()).collect();
        related.sort();
        let message = match related.len() {
            0 => message.to_owned(),
            1 => format!("{message} One more state or transition is unreached with it."),
            count => format!("{message} {count} more states and transitions are unreached with it."),
        };
        let place = chart.key(blockage.cause).cloned().unwrap_or_else(Key::root);
        Sighting { kind, place, related, frame: trail.frames().saturating_sub(1), size: None, message }
    }
}
