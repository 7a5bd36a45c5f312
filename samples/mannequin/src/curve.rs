//! Animation curves of one value.

use std::f32::consts::TAU;

/// Eases from 0 at `from` to 1 at `to`.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A wave with a period of 1 that is 1 at `peak`.
pub fn wave(phase: f32, peak: f32) -> f32 {
    (TAU * (phase - peak)).cos()
}

/// A smooth curve through `(time, value)` keys that never overshoots one, so it is still between
/// equal keys. `end_slopes` are its slopes at the first key and the last.
pub fn through(keys: &[(f32, f32)], end_slopes: [f32; 2], time: f32) -> f32 {
    let last = keys.len() - 1;
    let span = |index: usize| keys[index + 1].0 - keys[index].0;
    let secant = |index: usize| (keys[index + 1].1 - keys[index].1) / span(index);
    let slope = |index: usize| {
        if index == 0 || index == last {
            return end_slopes[usize::from(index == last)];
        }
        let (before, after) = (secant(index - 1), secant(index));
        if before * after <= 0.0 {
            return 0.0;
        }
        // Three times the gentler secant is the steepest that a cubic can take without overshoot.
        let mean = (keys[index + 1].1 - keys[index - 1].1) / (span(index - 1) + span(index));
        mean.abs().min(3.0 * before.abs().min(after.abs())).copysign(mean)
    };
    let index = keys.partition_point(|key| key.0 <= time).clamp(1, last) - 1;
    let t = ((time - keys[index].0) / span(index)).clamp(0.0, 1.0);
    let bulge = t * (1.0 - t) * ((1.0 - t) * slope(index) - t * slope(index + 1)) * span(index);
    keys[index].1 + (keys[index + 1].1 - keys[index].1) * smoothstep(0.0, 1.0, t) + bulge
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_on_a_line_give_the_line() {
        let keys = [(0.0, 1.0), (0.5, 2.0), (2.0, 5.0)];
        assert!((through(&keys, [2.0, 2.0], 0.2) - 1.4).abs() < 1e-6);
        assert!((through(&keys, [2.0, 2.0], 1.5) - 4.0).abs() < 1e-6);
    }

    #[test]
    fn equal_keys_hold_still() {
        let keys = [(0.0, 0.0), (1.0, 3.0), (2.0, 3.0), (3.0, 9.0)];
        assert_eq!(through(&keys, [0.0; 2], 1.3), 3.0);
    }
}
