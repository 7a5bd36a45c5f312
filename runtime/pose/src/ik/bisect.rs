//! Finding where a condition stops holding.

use std::ops::Range;

/// The last number in a range for which `holds` is true, to within so many halvings. It must hold up to there, and
/// not beyond.
pub(super) fn bisect(
    Range { mut start, mut end }: Range<f32>,
    steps: usize,
    holds: impl Fn(f32) -> bool,
) -> f32 {
    for _ in 0..steps {
        let middle = start.midpoint(end);
        *(if holds(middle) { &mut start } else { &mut end }) = middle;
    }
    start
}
