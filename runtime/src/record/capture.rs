//! Finding what has changed about a character since its last update.

use std::sync::Arc;

use glam::{Affine3A, Vec3A};
use limber_format::recording::{Change, FrameEnd, Inputs};
use limber_format::{Id, Joint, ParameterKind, Target, Value};
use limber_pose::{Pose, Transform};

use super::checkpoint::Checkpoint;
use crate::clip::RootMotion;
use crate::graph::{Character, Graph, Instance};

/// What a recording holds for one update.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// How the frame before ended.
    pub previous: FrameEnd,
    /// The state before this update, if inputs alone do not lead to it.
    pub start: Option<Checkpoint>,
    pub inputs: Inputs,
}

/// Follows one character from update to update.
#[derive(Debug, Default)]
pub struct Capture {
    known: Option<Known>,
    /// The world transform as last noted.
    place: Affine3A,
    entry: Entry,
}

/// A character as it stood before its last update.
#[derive(Debug)]
struct Known {
    graph: Arc<Graph>,
    /// The stamp, the seed and the count of jumps that it will have if only that update happens.
    expected: (u32, u64, u32),
    parameters: Vec<Value>,
    supplied: Vec<Option<Pose>>,
    guests: Vec<Option<Known>>,
}

impl Capture {
    /// Call it just before each update.
    #[inline]
    pub fn before_update(&mut self, instance: &Instance, dt: f32) -> &Entry {
        let Entry { previous, start, inputs } = &mut self.entry;
        inputs.dt = dt;
        inputs.changes.clear();
        let continues = self.known.as_ref().is_some_and(|known| known.continues(instance));
        let (used, world) = (&instance.frame.used, &instance.character.world);
        previous.digest = continues.then(|| instance.results_digest());
        previous.posed = used.detail;
        previous.place = None;
        if used.detail.is_some() && !same_place(&used.world, &self.place) {
            self.place = used.world;
            previous.place = Some(used.world.to_cols_array());
        }
        if used.simulated || previous.bodies.is_some() {
            previous.bodies = used.simulated.then(|| instance.readings());
        }
        if !continues || start.is_some() {
            *start = (!continues).then(|| Checkpoint::of(instance));
        }
        // A start lists every input too, since a replay through an edited graph may pass over its checkpoint.
        if !continues || !same_place(world, &self.place) {
            self.place = *world;
            inputs.changes.push(Change::Place(world.to_cols_array()));
        }
        if !continues {
            self.known = None;
        }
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
            // No parameter is a mask, so each differs from this.
            parameters: vec![Value::Mask(0); character.parameters.len()],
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
            if !same_value(known, now) {
                *known = *now;
                if !graph.parameters()[index].is_fleeting() {
                    changes.push(Change::Set(graph.plan.parameter_ids[index], *now));
                }
            }
        }
        // These clear themselves, so what counts is each time that they are set.
        for &index in graph.plan.fleeting.iter().filter(|_| character.has_fleeting) {
            let (info, now) = (&graph.parameters()[index], character.parameters[index]);
            let is_fresh = match info.kind {
                _ if info.waits() && info.buffer > 0.0 => character.buffers[index] == f64::from(info.buffer),
                ParameterKind::Trigger => now == Value::Bool(true),
                _ => now != info.default,
            };
            if is_fresh {
                changes.push(Change::Set(graph.plan.parameter_ids[index], now));
            }
        }
        if !self.supplied.is_empty() || !self.guests.is_empty() {
            self.catch_up_on_slots(graph, character, changes);
        }
    }

    #[inline(never)]
    fn catch_up_on_slots(&mut self, graph: &Graph, character: &Character, changes: &mut Vec<Change>) {
        for ((known, now), name) in
            self.supplied.iter_mut().zip(&character.supplied).zip(&graph.plan.pose_slots)
        {
            if !now.filled {
                changes.extend(known.take().map(|_| Change::Withdraw(Id::new(name))));
            } else if now.motion != RootMotion::NONE || known.as_ref() != Some(&now.pose) {
                known.get_or_insert_default().copy_from(&now.pose);
                let joint =
                    |Transform { translation, rotation, scale }| Joint { translation, rotation, scale };
                let joints = now.pose.iter().map(joint).collect();
                changes.push(Change::Supply(Id::new(name), joints, now.motion.to_stored()));
            }
        }
        for ((known, guest), name) in
            self.guests.iter_mut().zip(&character.guests).zip(&graph.plan.graph_slots)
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

#[inline]
fn same_place(a: &Affine3A, b: &Affine3A) -> bool {
    let same = |a: Vec3A, b: Vec3A| a == b && a.is_negative_bitmask() == b.is_negative_bitmask();
    (0..3).all(|column| same(a.matrix3.col(column), b.matrix3.col(column)))
        && same(a.translation, b.translation)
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
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Id(a), Value::Id(b)) => a == b,
        (Value::Target(Target::Unset), Value::Target(Target::Unset)) => true,
        (Value::Vector(a), Value::Vector(b)) => same_bits(&a.to_array(), &b.to_array()),
        (Value::Target(a), Value::Target(b)) => {
            let at = |target: &Target| target.placement().unwrap_or_default().0.to_array();
            a == b && same_bits(&at(a), &at(b))
        }
        _ => a == b,
    }
}
