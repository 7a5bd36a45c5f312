//! Turns a joint's curves into tracks.
//!
//! Forge turns a joint about a pivot, and then blends the finished matrix, so the joints here all rest at
//! the block's corner and their keys are those matrices. The corner moves on an arc, which takes many keys.

use glam::{DQuat, DVec3, Vec4};

use super::armature::{Curve, Variable};
use crate::{Interpolation, Property, Track};

/// How far the keys may stray from the curves, in metres, at a metre from the corner.
const TOLERANCE: f64 = 5e-5;
/// Phases closer than this are not split, and a change between them is as good as a jump.
const SHORTEST: f64 = 4e-5;

/// A joint's matrix, in parts.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placement {
    translation: DVec3,
    rotation: DQuat,
    scale: DVec3,
}

impl Placement {
    const REST: Self = Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    fn between(self, other: Self, share: f64) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }

    fn distance(self, other: Self) -> f64 {
        let turn = 2.0 * (self.rotation.inverse() * other.rotation).xyz().length();
        self.translation.distance(other.translation) + self.scale.distance(other.scale) + turn
    }

    fn is(self, other: Self) -> bool {
        self.distance(other) < 1e-9
    }
}

/// A stretch of a clip in which no curve bends or jumps.
#[derive(Clone, Copy)]
pub(super) struct Stretch([f64; 2]);

impl Stretch {
    /// The stretches that make up a clip with these curves.
    pub fn all<'a>(curves: impl Iterator<Item = &'a Curve>) -> Vec<Self> {
        let mut phases = vec![0.0, 1.0];
        for curve in curves {
            let (intervals, shift) = (curve.samples.len() - 1, if curve.is_linear { 0.0 } else { 0.5 });
            phases.extend((0..intervals).map(|index| (index as f64 + shift) / intervals as f64));
        }
        phases.sort_by(f64::total_cmp);
        phases.dedup();
        phases.array_windows().map(|&ends| Self(ends)).collect()
    }

    fn middle(self) -> f64 {
        self.0[0].midpoint(self.0[1])
    }

    /// Whether these curves leave their joint at rest throughout.
    pub fn rests(self, curves: &[Curve]) -> bool {
        [self.0[0], self.middle(), self.0[1]]
            .iter()
            .all(|&phase| self.placement(curves, phase).is(Placement::REST))
    }

    /// The samples are those around the middle, so that both ends give the value from inside.
    fn value(self, curve: &Curve, phase: f64) -> f64 {
        let intervals = (curve.samples.len() - 1) as f64;
        let sample = |index: f64| f64::from(curve.samples[index as usize]);
        if !curve.is_linear || intervals == 0.0 {
            return sample((self.middle() * intervals).round());
        }
        let index = (self.middle() * intervals).floor();
        let change = sample(index + 1.0) - sample(index);
        let change = if curve.variable == Variable::Angle {
            (change + 180.0).rem_euclid(360.0) - 180.0
        } else {
            change
        };
        sample(index) + (phase * intervals - index) * change
    }

    fn placement(self, curves: &[Curve], phase: f64) -> Placement {
        let (mut offset, mut axis, mut angle) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        let (mut scale, mut origin) = (DVec3::ONE, DVec3::splat(0.5));
        for curve in curves {
            let value = self.value(curve, phase);
            match curve.variable {
                Variable::Offset(along) => offset[along] = value,
                Variable::Axis(along) => axis[along] = value,
                Variable::Angle => angle = value.to_radians(),
                Variable::EvenScale => scale = DVec3::splat(value),
                Variable::Scale(along) => scale[along] = value,
                Variable::Origin(along) => origin[along] = value,
            }
        }
        let rotation =
            axis.try_normalize().map_or(DQuat::IDENTITY, |axis| DQuat::from_axis_angle(axis, angle));
        Placement { translation: origin + offset - rotation * (scale * origin), rotation, scale }
    }
}

/// The keys of one joint. Two at one phase are the two sides of a jump.
#[derive(Default)]
pub(super) struct Keys(Vec<(f64, Placement)>);

impl Keys {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds the next stretch, as these curves move the joint in it.
    pub fn follow(&mut self, stretch: Stretch, curves: &[Curve]) {
        let key = |phase: f64| (phase, stretch.placement(curves, phase));
        let [first, last] = stretch.0.map(key);
        if !self.0.last().is_some_and(|before| before.1.is(first.1)) {
            self.0.push(first);
        }
        let (mut from, mut pending) = (first, vec![last]);
        while let Some(&to) = pending.last() {
            let length = to.0 - from.0;
            let strays =
                |share: f64| from.1.between(to.1, share).distance(key(from.0 + share * length).1) > TOLERANCE;
            if length > SHORTEST && [0.25, 0.5, 0.75].into_iter().any(strays) {
                pending.push(key(from.0.midpoint(to.0)));
            } else {
                self.0.extend(pending.pop());
                from = to;
            }
        }
    }

    /// A track for each part of the joint's transform that leaves its rest value. A cycle lasts a second.
    pub fn tracks(&self, joint: usize) -> impl Iterator<Item = Track> {
        type Read = fn(Placement) -> Vec4;
        let parts: [(Property, Read); 3] = [
            (Property::Translation, |key| key.translation.as_vec3().extend(0.0)),
            (Property::Rotation, |key| key.rotation.as_quat().into()),
            (Property::Scale, |key| key.scale.as_vec3().extend(0.0)),
        ];
        parts.into_iter().filter_map(move |(property, read)| {
            let (times, values): (Vec<f32>, Vec<Vec4>) =
                self.0.iter().map(|key| (key.0 as f32, read(key.1))).unzip();
            let moves = values.iter().any(|&value| value != read(Placement::REST));
            moves.then(|| Track::new(joint, property, Interpolation::Linear, times, values))
        })
    }
}
