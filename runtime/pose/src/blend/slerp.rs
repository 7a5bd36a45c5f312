//! A blend in which every joint turns at a steady rate.

use glam::Quat;

use crate::{Pose, Transform};

impl Pose {
    /// As [`Pose::blend`], whose rotations lag and then run ahead, by up to 0.9° of a right angle. It works joint
    /// by joint, and so is much slower.
    #[doc(hidden)]
    pub fn slerp(&mut self, other: &Pose, weight: f32) {
        for joint in 0..self.len() {
            let (from, to) = (self.joint(joint), other.joint(joint));
            let blended = Transform {
                translation: from.translation + (to.translation - from.translation) * weight,
                rotation: turned(from.rotation, to.rotation, weight.into()),
                scale: from.scale + (to.scale - from.scale) * weight,
            };
            self.set_joint(joint, blended);
        }
    }
}

/// In `f64` and through `libm`, which give the same bits everywhere. The inputs need not be normalised.
fn turned(from: Quat, to: Quat, weight: f64) -> Quat {
    let [from, to] = [from, to].map(|turn| glam::Vec4::from(turn).as_dvec4().normalize_or(glam::DVec4::W));
    let to = if from.dot(to) < 0.0 { -to } else { to };
    let angle = libm::acos(from.dot(to).min(1.0));
    let between = from * libm::sin((1.0 - weight) * angle) + to * libm::sin(weight * angle);
    Quat::from_vec4(between.normalize_or(from).as_vec4())
}
