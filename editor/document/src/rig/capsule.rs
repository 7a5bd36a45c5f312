//! Fitting a capsule to a bone or to its skin. Each is given as its two ends and its radius.

use glam::Vec3;

/// The value below which `share` of the values lie.
pub fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get((share * values.len().saturating_sub(1) as f32) as usize).copied().unwrap_or(0.0)
}

/// A capsule along a bone, which reaches a little past both its joints.
pub fn along(bone: Vec3, radius: f32) -> (Vec3, Vec3, f32) {
    let inset = bone.normalize_or_zero() * (0.6 * radius).min(0.5 * bone.length());
    (inset, bone - inset, radius)
}

/// From where to where a cloud of points reaches along an axis, without its strays.
fn span(points: &[Vec3], axis: Vec3) -> [f32; 2] {
    [0.02, 0.98].map(|share| quantile(points.iter().map(|point| point.dot(axis)), share))
}

/// A capsule that lies across a bone of the trunk, so that a fallen character does not roll.
pub fn across(points: &[Vec3], bone: Vec3) -> (Vec3, Vec3, f32) {
    let deep = Vec3::X.cross(bone).normalize_or(Vec3::Z);
    let ([right, left], [back, front]) = (span(points, Vec3::X), span(points, deep));
    let radius = 0.5 * (front - back).min(left - right);
    let (centre, half) = (0.5 * bone, Vec3::X * (0.5 * (left - right) - radius));
    (centre - half, centre + half, radius)
}

/// A capsule that fills a cloud of points. It lies along the cloud's longest side, and is as thick as the
/// shortest, so a foot's stays above the ground.
pub fn around(points: &[Vec3]) -> (Vec3, Vec3, f32) {
    let span = |axis: Vec3| span(points, axis);
    let mean = points.iter().sum::<Vec3>().normalize_or(Vec3::Y);
    let width = |axis: Vec3| span(axis)[1] - span(axis)[0];
    let straight = Vec3::AXES.into_iter().max_by(|&a, &b| width(a).total_cmp(&width(b))).unwrap_or(Vec3::Y);
    // A hand that slants is clearly longer that way than along any axis.
    let axis = if width(mean) > 1.1 * width(straight) { mean } else { straight };
    let across = axis.cross(Vec3::Z).normalize_or(Vec3::X);
    let frame = [axis, across, axis.cross(across)];
    let centre: Vec3 = frame.iter().map(|&axis| axis * 0.5 * (span(axis)[0] + span(axis)[1])).sum();
    let radius = 0.5 * width(frame[1]).min(width(frame[2]));
    let half = axis * (0.5 * width(axis) - radius).max(0.0);
    (centre - half, centre + half, radius)
}
