//! One animation, whose tracks are all sampled at the same times.

use glam::Quat;
use gltf::json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Animation, Index};

use super::{GlbFile, index};

/// An animation that is being written. A track that stays at rest is left out, and a constant one gets two keys.
#[derive(Debug)]
pub struct Tracks<'a> {
    file: &'a mut GlbFile,
    /// The accessors of the two sets of key times. A single pose has only the first.
    every_key: Index<Accessor>,
    both_ends: Option<Index<Accessor>>,
    still: f32,
    samplers: Vec<Sampler>,
    channels: Vec<Channel>,
}

impl<'a> Tracks<'a> {
    /// `times` rise, and there is at least one. Numbers that differ by less than `still` count as equal.
    pub fn new(file: &'a mut GlbFile, times: &[f32], still: f32) -> Self {
        let every_key = file.bounded(times.as_chunks::<1>().0, None);
        let both_ends =
            (times.len() > 1).then(|| file.bounded(&[[times[0]], [times[times.len() - 1]]], None));
        Self { file, every_key, both_ends, still, samplers: Vec::new(), channels: Vec::new() }
    }

    /// Adds a node's `translation` or `scale`, with a key for each time. Without `rest` it is always written.
    pub fn add<const N: usize>(
        &mut self,
        node: usize,
        path: Property,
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
            Some(both_ends) => (both_ends, self.file.floats(&[keys[0]; 2], None)),
            None => (self.every_key, self.file.floats(&keys, None)),
        };
        self.channel(node, path, input, output);
    }

    /// The same for its rotation. Each key is put on the same side of the sphere as the one before it.
    pub fn add_rotations(&mut self, node: usize, keys: impl Iterator<Item = Quat>, rest: Option<Quat>) {
        let keys = keys.scan(Quat::IDENTITY, |previous, key| {
            *previous = if key.dot(*previous) < 0.0 { -key } else { key };
            Some(previous.to_array())
        });
        self.add(node, Property::Rotation, keys, rest.map(|rest| rest.to_array()));
    }

    /// Adds the weights of all of a mesh's morph targets, time by time.
    pub(super) fn add_weights(&mut self, node: usize, weights: &[f32]) {
        let output = self.file.floats(weights.as_chunks::<1>().0, None);
        self.channel(node, Property::MorphTargetWeights, self.every_key, output);
    }

    fn channel(&mut self, node: usize, path: Property, input: Index<Accessor>, output: Index<Accessor>) {
        let interpolation = Valid(Interpolation::Linear);
        let sampler = Index::push(
            &mut self.samplers,
            Sampler { input, output, interpolation, extensions: None, extras: None },
        );
        let target = Target { node: index(node), path: Valid(path), extensions: None, extras: None };
        self.channels.push(Channel { sampler, target, extensions: None, extras: None });
    }

    /// Adds the animation to the file.
    pub fn finish(self, name: &str) {
        let Self { file, samplers, channels, .. } = self;
        file.root.push(Animation {
            name: Some(name.to_owned()),
            samplers,
            channels,
            extensions: None,
            extras: None,
        });
    }
}
