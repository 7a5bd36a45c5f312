//! The gaps between bearings around a circle, found without a list to sort.

use std::f64::consts::TAU;

/// How many bearings one pass over all of them puts in order.
const BATCH: usize = 64;

/// Each gap between neighbouring bearings, as its middle and its width in radians.
pub(super) fn gaps(bearings: impl Iterator<Item = f64> + Clone) -> impl Iterator<Item = (f64, f64)> + Clone {
    let highest = bearings.clone().reduce(f64::max).unwrap_or_default();
    Ascending { bearings, batch: [f64::NEG_INFINITY; BATCH], next: BATCH, len: BATCH }.scan(
        highest - TAU,
        |previous, bearing| {
            let from = std::mem::replace(previous, bearing);
            Some((from.midpoint(bearing), bearing - from))
        },
    )
}

/// The distinct bearings, lowest first.
#[derive(Clone)]
struct Ascending<I> {
    bearings: I,
    batch: [f64; BATCH],
    next: usize,
    len: usize,
}

impl<I: Iterator<Item = f64> + Clone> Ascending<I> {
    /// Replaces a full batch by the lowest bearings above it.
    fn refill(&mut self) {
        let floor = self.batch[BATCH - 1];
        (self.next, self.len) = (0, 0);
        for bearing in self.bearings.clone().filter(|&bearing| bearing > floor) {
            let at = self.batch[..self.len].partition_point(|&kept| kept < bearing);
            if at < BATCH && (at == self.len || self.batch[at] != bearing) {
                self.len = BATCH.min(self.len + 1);
                self.batch.copy_within(at..self.len - 1, at + 1);
                self.batch[at] = bearing;
            }
        }
    }
}

impl<I: Iterator<Item = f64> + Clone> Iterator for Ascending<I> {
    type Item = f64;

    fn next(&mut self) -> Option<f64> {
        if self.next == BATCH {
            self.refill();
        }
        let bearing = *self.batch[..self.len].get(self.next)?;
        self.next += 1;
        Some(bearing)
    }
}
