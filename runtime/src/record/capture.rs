//! Finding what has changed about a character since its last update.

use std::sync::Arc;

use super::checkpoint::Checkpoint;
use super::inputs::{Aftermath, Change, Inputs};
use crate::{Graph, Id, Instance, ParameterKind, Pose, RootMotion, Value};

/// What a recording holds for one update.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Of the update before.
    pub aftermath: Aftermath,
    /// The state before this update, if inputs alone do not lead to it.
    pub start: Option<Checkpoint>,
    pub inputs: Inputs,
}

/// Follows one character from update to update.
#[derive(Debug, Default)]
pub struct Capture {
    known: Option<Known>,
    place: [f32; 12],
    entry: Entry,
}

/// A character as it stood before its last update.
#[derive(Debug)]
struct Known {
    graph: Arc<Graph>,
    /// The stamp, the seed and the count of jumps that it will have if only that update happens.
    expected: (u32, u64, u32),
    parameters: Vec<Option<Value>>,
    supplied: Vec<Option<Pose>>,
    guests: Vec<Option<Known>>,
}

impl Capture {
    /// Call it just before each update.
    pub fn before_update(&mut self, instance: &Instance, dt: f32) -> &Entry {
        let Entry { aftermath, start, inputs } = &mut self.entry;
        inputs.dt = dt;
        inputs.changes.clear();
        let continues = self.known.as_ref().is_some_and(|known| known.continues(instance));
        let mut moved = |world: glam::Affine3A| {
            let place = world.to_cols_array();
            (!same_bits(&std::mem::replace(&mut self.place, place), &place)).then_some(place)
        };
        let used = &instance.frame.used;
        aftermath.posed = used.detail;
        aftermath.place = used.detail.and_then(|_| moved(used.world));
        aftermath.bodies = used.simulated.then(|| instance.readings());
        let place = moved(instance.character.world);

        // A start lists every input too, since a replay through an edited graph may pass over its checkpoint.
        *start = (!continues).then(|| Checkpoint::of(instance));
        inputs.changes.extend(place.or((!continues).then_some(self.place)).map(Change::Place));
        self.known.take_if(|_| !continues);
        self.known.get_or_insert_with(|| Known::new(instance)).catch_up(instance, &mut inputs.changes);
        &self.entry
    }

    /// Makes the next entry begin with a checkpoint.
    pub fn start_again(&mut self) {
        self.known = None;
    }
}

impl Known {
    fn new(instance: &Instance) -> Self {
        let character = &instance.character;
        Self {
            graph: instance.graph.clone(),
            expected: (0, 0, 0),
            parameters: vec![None; character.parameters.len()],
            supplied: vec![None; character.supplied.len()],
            guests: character.guests.iter().map(|guest| guest.as_deref().map(Self::new)).collect(),
        }
    }

    fn continues(&self, Instance { graph, character, .. }: &Instance) -> bool {
        Arc::ptr_eq(graph, &self.graph)
            && self.expected == (character.stamp, character.seed, character.jumps)
            && self.guests.iter().zip(&character.guests).all(|pair| match pair {
                (Some(known), Some(guest)) => known.continues(guest),
                (known, guest) => known.is_none() && guest.is_none(),
            })
    }

    fn catch_up(&mut self, Instance { graph, character, .. }: &Instance, changes: &mut Vec<Change>) {
        self.expected = (character.stamp.wrapping_add(1), character.seed, character.jumps);
        for (index, (known, now)) in self.parameters.iter_mut().zip(&character.parameters).enumerate() {
            if !known.as_ref().is_some_and(|known| same_value(known, now)) {
                *known = Some(*now);
                if !graph.parameters()[index].is_fleeting() {
                    changes.push(Change::Set(graph.parameter_ids[index], *now));
                }
            }
        }
        // These clear themselves, so what counts is each time that they are set.
        for &index in &graph.layout.fleeting {
            let (info, now) = (&graph.parameters()[index], character.parameters[index]);
            let is_fresh = match info.kind {
                ParameterKind::Trigger if info.buffer > 0.0 => {
                    character.buffers[index] == f64::from(info.buffer)
                }
                ParameterKind::Trigger => now == Value::Bool(true),
                _ => now != info.default,
            };
            if is_fresh {
                changes.push(Change::Set(graph.parameter_ids[index], now));
            }
        }
        for ((known, now), name) in
            self.supplied.iter_mut().zip(&character.supplied).zip(&graph.program.pose_slots)
        {
            if !now.filled {
                changes.extend(known.take().map(|_| Change::Withdraw(Id::new(name))));
            } else if now.motion != RootMotion::NONE || known.as_ref() != Some(&now.pose) {
                known.get_or_insert_default().copy_from(&now.pose);
                changes.push(Change::Supply(Id::new(name), now.pose.iter().collect(), now.motion));
            }
        }
        for ((known, guest), name) in
            self.guests.iter_mut().zip(&character.guests).zip(&graph.program.graph_slots)
        {
            if let (Some(known), Some(guest)) = (known, guest) {
                changes.push(Change::Enter(Id::new(name)));
                known.catch_up(guest, changes);
                if changes.pop_if(|last| matches!(last, Change::Enter(_))).is_none() {
                    changes.push(Change::Leave);
                }
            }
        }
    }
}

/// `==` takes the two zeros for one, and an angle can tell them apart.
#[inline]
fn same_bits<const N: usize>(a: &[f32; N], b: &[f32; N]) -> bool {
    a.iter().zip(b).fold(0, |differ, (a, b)| differ | (a.to_bits() ^ b.to_bits())) == 0
}

#[inline]
fn same_value(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        (Value::Vector(a), Value::Vector(b)) => same_bits(&a.to_array(), &b.to_array()),
        (Value::Target(a), Value::Target(b)) => {
            let at = |target: &crate::Target| target.placement().unwrap_or_default().0.to_array();
            a == b && same_bits(&at(a), &at(b))
        }
        _ => a == b,
    }
}
