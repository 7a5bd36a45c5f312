//! The section `Far`: what is left out of a character that is far away.

use serde::{Deserialize, Serialize};

/// The joints and the poses that the lower levels of detail leave out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FarDef {
    /// How many poses a far character gets in a second.
    pub rate: f32,
    /// The joints that keep their rest transforms, in order.
    pub held: Vec<u16>,
}

impl Default for FarDef {
    fn default() -> Self {
        Self { rate: Self::USUAL_RATE, held: Vec::new() }
    }
}

impl FarDef {
    /// The rate of an export that names none.
    pub const USUAL_RATE: f32 = 15.0;
    /// The rates that are allowed. At fewer poses, an inertial blend would find the last too old to start from.
    pub const RATES: std::ops::RangeInclusive<f32> = 5.0..=120.0;

    pub(crate) fn is_valid(&self, joints: usize) -> bool {
        Self::RATES.contains(&self.rate)
            && self.held.is_sorted_by(|a, b| a < b)
            && self.held.last().is_none_or(|&last| usize::from(last) < joints)
    }
}
