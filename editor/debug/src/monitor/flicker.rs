//! Machines that go back and forth under steady inputs.

use foldhash::HashMap;
use limber_runtime::Id;
use limber_runtime::parts::Note;

use super::frame::Frame;
use crate::chart::Chart;

/// A state that is left within so many frames of the end of its blend has not played.
const SLACK: f64 = 2.5;
/// There and back, twice.
const FEWEST: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Flickers {
    time: f64,
    chains: HashMap<Id, Chain>,
}

/// A machine's latest transitions, each of which has left a state before it could play.
#[derive(Clone, Default)]
struct Chain {
    /// Each with the time of its start.
    ways: Vec<(Id, f64)>,
    /// When the last one's blend ends.
    blended: f64,
}

pub(super) struct Cycle {
    pub ways: Vec<Id>,
    /// Transitions a second.
    pub rate: f32,
}

impl Flickers {
    pub fn watch(&mut self, chart: &Chart<'_>, notes: &[Note], frame: &Frame) -> Option<Cycle> {
        let dt = f64::from(frame.dt);
        self.time += dt;
        if frame.inputs.have_changed {
            self.chains.clear();
        }
        let mut found = None;
        for note in notes {
            match *note {
                // The machine has started anew.
                Note::Chose { node, .. } => drop(self.chains.remove(&node)),
                Note::Took { way, from, .. } if let Some((machine, _)) = chart.machine_of(from) => {
                    let length = frame.started.iter().find(|it| it.0 == way).map_or(0.0, |it| it.1);
                    let chain = self.chains.entry(machine).or_default();
                    if self.time > chain.blended + SLACK * dt {
                        chain.ways.clear();
                    }
                    chain.blended = self.time + f64::from(length);
                    found = chain.add(way, self.time, dt).or(found);
                }
                _ => {}
            }
        }
        found
    }
}

impl Chain {
    fn add(&mut self, way: Id, time: f64, dt: f64) -> Option<Cycle> {
        let last = self.ways.iter().rposition(|it| it.0 == way);
        self.ways.push((way, time));
        let last = last.filter(|_| self.ways.len() >= FEWEST)?;
        let chain = std::mem::take(&mut self.ways);
        let ways: Vec<Id> = chain[last + 1..].iter().map(|it| it.0).collect();
        let rate = ways.len() as f64 / (time - chain[last].1).max(dt);
        Some(Cycle { ways, rate: rate as f32 })
    }
}
