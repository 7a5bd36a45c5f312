//! A blend space's settings.

use serde::{Deserialize, Serialize};

use super::PoseSettings;
use crate::program::{Limits, PoseIx, Program, ValueIx};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlendSpaceDef {
    pub cursor: [ValueIx; 2],
    pub axes: BlendAxes,
    pub samples: Vec<PoseIx>,
    pub places: SamplePlaces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendAxes {
    Cartesian,
    /// A direction in degrees, and a speed.
    Polar,
}

/// Where a blend space's samples stand.
#[derive(Clone, Debug)]
pub enum SamplePlaces {
    /// One for each sample, along the axes.
    Given(Vec<[f32; 2]>),
    /// The samples are clips, at their root velocities. `forward` is the X and Z of the way that the body faces, and
    /// playback is scaled within the two rates.
    ByVelocity { forward: [f32; 2], slowest: f32, fastest: f32 },
}

impl BlendSpaceDef {
    /// Laying them out takes time with the cube of their number.
    pub const MAX_SAMPLES: usize = 128;
}

impl PoseSettings for BlendSpaceDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        let is_placed = match &self.places {
            SamplePlaces::Given(places) => {
                places.len() == self.samples.len() && places.as_flattened().iter().all(|it| it.is_finite())
            }
            SamplePlaces::ByVelocity { forward, slowest, fastest } => {
                forward.iter().all(|it| it.abs() <= 1.0)
                    && (0.0..=*fastest).contains(slowest)
                    && fastest.is_finite()
            }
        };
        is_placed
            && (1..=Self::MAX_SAMPLES).contains(&self.samples.len())
            && self.cursor.iter().all(|&it| limits.value(it))
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.samples.iter().copied().for_each(visit);
    }
}
