//! The directions in which no mix of a blend space's clips can travel.

use glam::DVec2;

/// Gaits that are this many degrees apart cancel, where they should mix to a direction between them.
pub(super) const OPPOSED: f64 = 160.0;
/// Gaits within this many degrees of a gap's border stand on it. A walk and a run that are a little askew would
/// otherwise be chosen between by direction there, whatever the speed.
const ASKEW: f64 = 10.0;
/// Over this many degrees in the middle of a gap, the gait on one border gives way to that on the other.
const HANDOVER: f64 = 20.0;

/// A range of directions between two opposed gaits, in degrees.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    from: f64,
    span: f64,
}

impl Gap {
    /// The gaps between these directions.
    pub fn all(directions: impl Iterator<Item = f64>) -> Vec<Self> {
        let mut directions: Vec<f64> = directions.collect();
        directions.sort_unstable_by(f64::total_cmp);
        let next = directions.iter().skip(1).copied().chain(directions.first().map(|it| it + 360.0));
        let gaps = directions.iter().zip(next).map(|(&from, to)| Self { from, span: to - from });
        gaps.filter(|gap| gap.span >= OPPOSED).collect()
    }

    /// The direction at which a gait that travels this way stands.
    pub fn straightened(self, direction: f64) -> f64 {
        let is_near = |border: &f64| wrapped(direction - border).abs() <= ASKEW;
        [self.from, wrapped(self.from + self.span)].into_iter().find(is_near).unwrap_or(direction)
    }

    /// For a direction and speed in the gap, the nearest velocity on its border.
    pub fn nearest(self, point: DVec2) -> Option<DVec2> {
        let ahead = (point.x - self.from).rem_euclid(360.0);
        (ahead < self.span).then(|| {
            let across = ((ahead - self.span / 2.0) / HANDOVER + 0.5).clamp(0.0, 1.0);
            let share = libm::cos(ahead.min(self.span - ahead).to_radians()).max(0.0);
            DVec2::new(wrapped(self.from + across * self.span), point.y * share)
        })
    }
}

/// The same direction, above -180 degrees and up to 180.
pub(super) fn wrapped(degrees: f64) -> f64 {
    180.0 - (180.0 - degrees).rem_euclid(360.0)
}
