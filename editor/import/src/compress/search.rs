//! Finding the coarsest keys whose measured error is within the limit.

use limber_pose::ClipKeys;

use super::CompressError;

/// What the steps are multiplied by at first. Hardly any clip passes with more.
const FIRST_FACTOR: f32 = 2.0;
/// What the factor is multiplied by after a failure, which adds about a fifth of a bit to each key.
const TIGHTENING: f32 = 0.87;
/// After so many failures the steps are far from what the levers promised, and shrink much faster.
const GENTLE_ROUNDS: usize = 12;
/// The last round is at full precision.
const ROUNDS: usize = 18;
/// Full precision is taken if it adds no more bytes than this.
const SPARE_BYTES: usize = 64;

/// The first keys that are within `limit` at all `moments`, with their largest error. `encode` is given a factor for the steps,
/// and `progress` the share of the moments that some keys have passed.
pub(super) fn coarsest(
    encode: impl Fn(f32) -> ClipKeys,
    moments: &[f32],
    limit: f32,
    mut error_at: impl FnMut(&ClipKeys, f32) -> f32,
    progress: impl Fn(f32),
) -> Result<(ClipKeys, f32), CompressError> {
    let (mut factor, mut first, mut most_passed) = (FIRST_FACTOR, 0, 0);
    let mut round = 0;
    loop {
        let mut keys = encode(factor);
        if round == 0 && keys.frames() <= SPARE_BYTES {
            let full = encode(0.0);
            if full.size_in_bytes() <= keys.size_in_bytes() + SPARE_BYTES {
                (keys, factor) = (full, 0.0);
            }
        }
        let mut worst = 0.0_f32;
        // Starting where the last keys failed, most that fail do so at once.
        for (passed, moment) in (first..moments.len()).chain(0..first).enumerate() {
            worst = worst.max(error_at(&keys, moments[moment]));
            if worst > limit && factor > 0.0 {
                first = moment;
                break;
            }
            most_passed = most_passed.max(passed);
            progress(most_passed as f32 / moments.len() as f32);
        }
        if worst <= limit {
            return Ok((keys, worst));
        }
        if factor == 0.0 {
            return Err(CompressError::Inaccurate { error: worst, limit });
        }
        round += 1;
        factor *= match round {
            ..GENTLE_ROUNDS => (limit / worst).clamp(0.5, TIGHTENING),
            GENTLE_ROUNDS..ROUNDS => 0.3,
            _ => 0.0,
        };
    }
}
