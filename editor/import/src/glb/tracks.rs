//! One animation, whose tracks are all sampled at the same times.

use glam::Quat;
use serde_json::{Value, json};

use super::Buffer;

/// An animation that is being written. A track that stays at rest is left out, and a constant one gets two keys.
#[derive(Debug)]
pub struct Tracks<'a> {
    buffer: &'a mut Buffer,
    /// The accessors of the two sets of key times. A single pose has only the first.
    every_key: usize,
    both_ends: Option<usize>,
    still: f32,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl<'a> Tracks<'a> {
    /// `times` rise, and there is at least one. Numbers that differ by less than `still` count as equal.
    pub fn new(buffer: &'a mut Buffer, times: &[f32], still: f32) -> Self {
        let every_key = buffer.bounded(times.as_chunks::<1>().0, None);
        let both_ends =
            (times.len() > 1).then(|| buffer.bounded(&[[times[0]], [times[times.len() - 1]]], None));
        Self { buffer, every_key, both_ends, still, samplers: Vec::new(), channels: Vec::new() }
    }

    /// Adds a node's `translation` or `scale`, with a key for each time. Without `rest` it is always written.
    pub fn add<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        keys: impl Iterator<Item = [f32; N]>,
        rest: Option<[f32; N]>,
    ) {
        let keys: Vec<[f32; N]> = keys.collect();
        let holds =
            |value: [f32; N]| keys.iter().all(|key| (0..N).all(|i| (key[i] - value[i]).abs() < self.still));
        if rest.is_some_and(holds) {
            return;
        }
        let (input, output) = match self.both_ends.filter(|_| holds(keys[0])) {
            Some(both_ends) => (both_ends, self.buffer.floats(&[keys[0]; 2], None)),
            None => (self.every_key, self.buffer.floats(&keys, None)),
        };
        self.channel(node, path, input, output);
    }

    /// The same for its rotation. Each key is put on the same side of the sphere as the one before it.
    pub fn add_rotations(&mut self, node: usize, keys: impl Iterator<Item = Quat>, rest: Option<Quat>) {
        let keys = keys.scan(Quat::IDENTITY, |previous, key| {
            *previous = if key.dot(*previous) < 0.0 { -key } else { key };
            Some(previous.to_array())
        });
        self.add(node, "rotation", keys, rest.map(|rest| rest.to_array()));
    }

    /// Adds the weights of all of a mesh's morph targets, time by time.
    pub(super) fn add_weights(&mut self, node: usize, weights: &[f32]) {
        let output = self.buffer.floats(weights.as_chunks::<1>().0, None);
        self.channel(node, "weights", self.every_key, output);
    }

    fn channel(&mut self, node: usize, path: &str, input: usize, output: usize) {
        self.channels
            .push(json!({ "sampler": self.samplers.len(), "target": { "node": node, "path": path } }));
        self.samplers.push(json!({ "input": input, "output": output }));
    }

    /// The animation's JSON.
    pub fn finish(self, name: &str) -> Value {
        json!({ "name": name, "samplers": self.samplers, "channels": self.channels })
    }
}
