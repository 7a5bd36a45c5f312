//! The six directions along the axes.

use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A direction in a file's space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is named after its direction")]
pub enum Axis {
    X,
    Y,
    Z,
    NegX,
    NegY,
    NegZ,
}

impl Axis {
    /// Every axis.
    pub const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::NegX, Self::NegY, Self::NegZ];

    /// The unit vector.
    pub fn vector(self) -> Vec3 {
        Vec3::AXES[self as usize % 3] * if (self as usize) < 3 { 1.0 } else { -1.0 }
    }

    /// Whether the two are at right angles.
    pub fn is_across(self, other: Self) -> bool {
        self as usize % 3 != other as usize % 3
    }

    /// The axis that a direction is nearest to.
    pub fn nearest(direction: Vec3) -> Self {
        let axis = direction.abs().max_position();
        Self::ALL[axis + if direction[axis] < 0.0 { 3 } else { 0 }]
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["+X", "+Y", "+Z", "-X", "-Y", "-Z"][*self as usize])
    }
}
