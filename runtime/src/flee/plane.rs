//! Directions on the ground. The work is in `f64`, where no finite `f32` input can overflow.

use glam::DVec2;

/// Lengths, times and scores closer than this count as equal.
pub(super) const EPSILON: f64 = 1e-4;

pub(super) fn unit_or(vector: DVec2, fallback: DVec2) -> DVec2 {
    let length = vector.length();
    if length > EPSILON && length.is_finite() { vector / length } else { fallback }
}

/// The direction at `angle` radians from +X towards +Z.
pub(super) fn at_angle(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

/// The candidate with the highest first score. Near ties go to the second, then to greater x and z.
pub(super) fn best(candidates: impl Iterator<Item = (DVec2, [f64; 2])> + Clone) -> Option<DVec2> {
    let scored = candidates.map(|(way, [first, second])| (way, [first, second, way.x, way.y]));
    let mut floors = [f64::NEG_INFINITY; 4];
    let kept = |floors: [f64; 4]| {
        scored
            .clone()
            .filter(move |(_, scores)| scores.iter().zip(floors).all(|(&score, floor)| score >= floor))
    };
    for key in 0..floors.len() {
        floors[key] = kept(floors).map(|(_, scores)| scores[key]).reduce(f64::max)? - EPSILON;
    }
    kept(floors).next().map(|(way, _)| way)
}
