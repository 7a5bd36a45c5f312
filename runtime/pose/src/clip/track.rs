//! One property of one joint over a clip, as three numbers for each frame.

use glam::{Quat, Vec3};

use crate::portable;

/// The most bits in a key, which are as many as `f32` holds exactly.
const MOST_BITS: u32 = 24;
/// Keeps units far from the numbers that are too small for `f32` to hold in full.
const FINEST_STEP: f32 = 1e-12;
/// Rodrigues parameters grow without bound as a quaternion's `w` nears -1.
const LOWEST_W: f32 = -0.5;

pub(super) struct Track {
    /// One value if they are all the same.
    pub values: Vec<Vec3>,
    low: Vec3,
    high: Vec3,
    /// The most that one unit of a value can be worth: radians for a rotation, and otherwise 1.
    worth: f32,
}

/// The evenly spaced values that the keys of one number stand for. The first frame lies on them.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub origin: f32,
    pub step: f32,
    /// With none, the number is constant.
    pub bits: u32,
}

impl Track {
    pub fn of_vectors(mut values: Vec<Vec3>) -> Self {
        let low = values.iter().copied().fold(Vec3::MAX, Vec3::min);
        let high = values.iter().copied().fold(Vec3::MIN, Vec3::max);
        if low == high {
            values = vec![values[0]];
        }
        Self { values, low, high, worth: 1.0 }
    }

    /// Of a rotation's two quaternions, it takes those that keep the range small.
    pub fn of_rotations(mut rotations: Vec<Quat>) -> Self {
        if rotations.iter().all(|&rotation| rotation == rotations[0]) {
            rotations.truncate(1);
        }
        let mut previous = rotations[0];
        for rotation in &mut rotations {
            previous = if portable::dot(previous, *rotation) < 0.0 { -*rotation } else { *rotation };
            *rotation = previous;
        }
        let side = rotations.iter().map(|rotation| rotation.w).sum::<f32>().signum();
        // After a whole turn the last frame is the opposite of the first, and a loop needs them to have one key.
        let wraps = portable::dot(rotations[0], previous) < -0.99
            || rotations.iter().any(|it| it.w * side < LOWEST_W);
        let parameters = |rotation: &Quat| {
            let rotation = *rotation / portable::dot(*rotation, *rotation).sqrt()
                * if wraps { rotation.w.signum() } else { side };
            rotation.xyz() / (1.0 + rotation.w)
        };
        let mut values: Vec<Vec3> = rotations.iter().map(parameters).collect();
        if rotations[0].abs_diff_eq(-previous, 1e-6) {
            values[rotations.len() - 1] = values[0];
        }
        let nearest = values.iter().map(|value| value.length_squared()).fold(f32::MAX, f32::min);
        Self { worth: 4.0 / (1.0 + nearest), ..Self::of_vectors(values) }
    }

    /// The furthest that any of the three numbers gets from the first frame.
    pub fn extent(&self) -> f32 {
        (self.high - self.values[0]).max(self.values[0] - self.low).max_element() * self.worth
    }

    /// The grids of fewest bits whose steps are no greater than `step`.
    pub fn grids(&self, step: f32) -> [Grid; 3] {
        let noise = self.low.abs().max(self.high.abs()).max_element() * f32::EPSILON / 4.0;
        let step = (step / self.worth).max(noise).max(FINEST_STEP);
        [0, 1, 2].map(|axis| Grid::new(self.values[0][axis], self.low[axis], self.high[axis], step))
    }
}

impl Grid {
    pub fn constant(value: f32) -> Self {
        Self { origin: value, step: 0.0, bits: 0 }
    }

    fn new(first: f32, low: f32, high: f32, step: f32) -> Self {
        if (high - first).max(first - low) <= step / 2.0 {
            return Self::constant(first);
        }
        let steps = ((high - low) / step).ceil() as u32;
        let bits = (u32::BITS - steps.leading_zeros()).clamp(1, MOST_BITS);
        let step = (high - low) / ((1 << bits) - 1) as f32;
        Self { origin: first - ((first - low) / step).round() * step, step, bits }
    }

    pub fn last_key(self) -> u32 {
        (1 << self.bits) - 1
    }

    /// What gives the nearest key to a value.
    pub fn quantizer(self) -> impl Fn(f32) -> u32 {
        let (origin, rate, last) = (f64::from(self.origin), 1.0 / f64::from(self.step), self.last_key());
        move |value| (((f64::from(value) - origin) * rate + 0.5) as u32).min(last)
    }
}
