//! The keys of one property of one joint, evaluated exactly as glTF defines.

use glam::{Quat, Vec3, Vec4};
use limber_pose::Transform;

/// The part of a joint's transform that a track animates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Property {
    /// X, Y and Z of each value.
    Translation,
    /// Each value is a quaternion.
    Rotation,
    /// X, Y and Z of each value.
    Scale,
}

impl Property {
    pub(crate) const ALL: [Self; 3] = [Self::Translation, Self::Rotation, Self::Scale];

    /// This part of a transform, as a track holds it.
    pub(crate) fn of(self, transform: Transform) -> Vec4 {
        match self {
            Self::Translation => transform.translation.extend(0.0),
            Self::Rotation => transform.rotation.into(),
            Self::Scale => transform.scale.extend(0.0),
        }
    }
}

/// How a track gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Holds each key until the next.
    Step,
    /// At constant speed; rotations along the shorter arc.
    Linear,
    /// A Hermite curve. Each key has three values: in-tangent, value and out-tangent, the tangents
    /// per second.
    CubicSpline,
}

/// Which value to take at the very time of a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Before,
    After,
}

/// Keys for one property of one joint. Outside them, the nearest holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub(crate) joint: usize,
    pub(crate) property: Property,
    pub(crate) interpolation: Interpolation,
    pub(crate) times: Vec<f32>,
    pub(crate) values: Vec<Vec4>,
}

impl Track {
    /// A track of any kind. [`SourceClip::new`](crate::SourceClip::new) checks it.
    pub fn new(
        joint: usize,
        property: Property,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<Vec4>,
    ) -> Self {
        Self { joint, property, interpolation, times, values }
    }

    /// A linear track from pairs of time and translation.
    pub fn translation(joint: usize, keys: &[(f32, Vec3)]) -> Self {
        Self::linear(
            joint,
            Property::Translation,
            keys.iter().map(|&(time, value)| (time, value.extend(0.0))),
        )
    }

    /// A linear track from pairs of time and rotation.
    pub fn rotation(joint: usize, keys: &[(f32, Quat)]) -> Self {
        Self::linear(joint, Property::Rotation, keys.iter().map(|&(time, value)| (time, value.into())))
    }

    /// A linear track from pairs of time and scale.
    pub fn scale(joint: usize, keys: &[(f32, Vec3)]) -> Self {
        Self::linear(joint, Property::Scale, keys.iter().map(|&(time, value)| (time, value.extend(0.0))))
    }

    /// Makes a linear track hold each key until the next.
    #[must_use]
    pub fn stepped(self) -> Self {
        Self { interpolation: Interpolation::Step, ..self }
    }

    /// The joint that the track animates.
    pub fn joint(&self) -> usize {
        self.joint
    }

    /// The times of the keys.
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    fn linear(joint: usize, property: Property, keys: impl Iterator<Item = (f32, Vec4)>) -> Self {
        let (times, values) = keys.unzip();
        Self::new(joint, property, Interpolation::Linear, times, values)
    }

    /// What, if anything, keeps the track from being evaluated.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let values_per_key = if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let lacks_direction = |key: usize| self.key(key).try_normalize().is_none();
        if self.times.is_empty() {
            Some("no keys")
        } else if self.values.len() != self.times.len() * values_per_key {
            Some("a number of values that does not match its number of keys")
        } else if !self.times.iter().all(|time| time.is_finite()) || !self.times.is_sorted() {
            Some("key times that are not finite or not in order")
        } else if !self.values.iter().all(|value| value.is_finite()) {
            Some("a value that is not a finite number")
        } else if self.property == Property::Rotation && (0..self.times.len()).any(lacks_direction) {
            Some("a key that is not a rotation")
        } else {
            None
        }
    }

    /// Whether the value stays the same throughout, but for the noise that exporters leave.
    pub(crate) fn is_constant(&self) -> bool {
        let first = self.key(0);
        let noise = first.abs().max_element() * 2e-6;
        let is_flat = |key: &[Vec4]| key[0] == Vec4::ZERO && key[2] == Vec4::ZERO;
        (1..self.times.len()).all(|key| self.key(key).abs_diff_eq(first, noise))
            && (self.interpolation != Interpolation::CubicSpline || self.values.chunks(3).all(is_flat))
    }

    /// Whether the track only holds its part of `transform`, and so changes nothing.
    pub(crate) fn holds(&self, transform: Transform) -> bool {
        let (first, held) = (self.key(0), self.property.of(transform));
        let is_opposite = self.property == Property::Rotation && first.dot(held) < 0.0;
        let noise = held.abs().max_element() * 2e-6;
        first.abs_diff_eq(if is_opposite { -held } else { held }, noise) && self.is_constant()
    }

    /// Replaces each value `v` by `linear(v) + shift`. Such a map commutes with every kind of interpolation.
    pub(crate) fn map_values(&mut self, linear: impl Fn(Vec4) -> Vec4, shift: Vec3) {
        for (index, value) in self.values.iter_mut().enumerate() {
            let is_tangent = self.interpolation == Interpolation::CubicSpline && index % 3 != 1;
            *value = if is_tangent { linear(*value) } else { shift.extend(0.0) + linear(*value) };
        }
    }

    /// Moves the track out of the space of an evenly scaled parent.
    pub(crate) fn fold(&mut self, parent: Transform) {
        let Transform { translation, rotation, scale } = parent;
        match self.property {
            _ if parent == Transform::IDENTITY => {}
            Property::Translation => {
                self.map_values(|value| (rotation * (scale * value.truncate())).extend(0.0), translation)
            }
            Property::Rotation => {
                self.map_values(|value| (rotation * Quat::from_vec4(value)).into(), Vec3::ZERO)
            }
            Property::Scale => self.map_values(|value| scale.extend(0.0) * value, Vec3::ZERO),
        }
    }

    /// The times at which the value changes in an instant.
    pub(crate) fn jumps(&self) -> impl Iterator<Item = f32> {
        let is_sudden =
            |key: usize| self.interpolation == Interpolation::Step || self.times[key - 1] == self.times[key];
        (1..self.times.len())
            .filter(move |&key| is_sudden(key) && self.key(key - 1) != self.key(key))
            .map(|key| self.times[key])
    }

    /// Sets the track's property of `transform` to its value at `time`.
    pub(crate) fn apply(&self, time: f32, limit: Limit, transform: &mut Transform) {
        let value = self.value(time, limit);
        match self.property {
            Property::Translation => transform.translation = value.truncate(),
            Property::Rotation => transform.rotation = Quat::from_vec4(value.normalize_or(Vec4::W)),
            Property::Scale => transform.scale = value.truncate(),
        }
    }

    fn key(&self, key: usize) -> Vec4 {
        self.values[if self.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key }]
    }

    /// Keys are mostly even, so it looks first where they would then be. Searching every track of a long
    /// clip for every frame would make its cost grow faster than its length.
    fn keys_passed(&self, time: f32, limit: Limit) -> usize {
        let is_passed = |key: &f32| *key < time || (limit == Limit::After && *key == time);
        let (times, last) = (&self.times, self.times.len() - 1);
        if last == 0 {
            return usize::from(is_passed(&times[0]));
        }
        let guess = (((time - times[0]) / (times[last] - times[0]) * last as f32) as usize).min(last);
        let (from, to) = (guess.saturating_sub(1), (guess + 2).min(last));
        if is_passed(&times[from]) && !is_passed(&times[to]) {
            from + times[from..to].partition_point(is_passed)
        } else {
            times.partition_point(is_passed)
        }
    }

    pub(crate) fn value(&self, time: f32, limit: Limit) -> Vec4 {
        let next = self.keys_passed(time, limit);
        let previous = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return self.key(previous);
        }
        let (from, to) = (self.key(previous), self.key(next));
        let length = self.times[next] - self.times[previous];
        let t = (time - self.times[previous]) / length;
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.property == Property::Rotation && from != to && t > 0.0 => {
                Quat::from_vec4(from.normalize()).slerp(Quat::from_vec4(to.normalize()), t).into()
            }
            Interpolation::Linear => from + (to - from) * t,
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.values[3 * previous + 2], self.values[3 * next]);
                let tangents = (leaving * (1.0 - t) - arriving * t) * (length * t * (1.0 - t));
                from + (to - from) * (t * t * (3.0 - 2.0 * t)) + tangents
            }
        }
    }
}
