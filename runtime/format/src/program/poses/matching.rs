//! Motion matching.

use serde::{Deserialize, Serialize};

use super::PoseSettings;
use crate::program::{Limits, SlotIx, ValueIx};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MatchingDef {
    /// What is played of them is in the dataset's [`MatchIndexData`](crate::MatchIndexData).
    pub takes: Vec<SlotIx>,
    /// Both are vectors in the world.
    pub velocity: ValueIx,
    pub facing: ValueIx,
    /// The IDs of the tags that are wanted.
    pub tags: Vec<ValueIx>,
    /// Of the path, the facings, the feet, their velocities and that of the hips.
    pub weights: [f32; 5],
    /// The radians from +Z towards +X that the model faces at rest.
    pub rest_facing: f32,
    /// In metres. Speeds are slow or fast by it.
    pub leg_length: f32,
    /// The seconds in which the path makes nine tenths of a change of velocity or facing.
    pub response: f32,
    /// The seconds between two searches, and those of a blend.
    pub interval: f32,
    pub blend: f32,
    /// By how much a frame must cost less than the one that plays.
    pub switch_cost: f32,
    pub steering: SteeringDef,
}

/// How far root motion may be bent.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SteeringDef {
    /// The rates of play.
    pub slowest: f32,
    pub fastest: f32,
    /// In radians a second.
    pub turn: f32,
    /// The velocity that may be added, as a share of the speed.
    pub slip: f32,
}

impl MatchingDef {
    pub const MAX_TAKES: usize = 1 << 14;
}

impl PoseSettings for MatchingDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        let SteeringDef { slowest, fastest, turn, slip } = self.steering;
        let amounts =
            [self.leg_length, self.response, self.interval, self.blend, self.switch_cost, turn, slip];
        self.takes.len() <= Self::MAX_TAKES
            && self.takes.iter().all(|&slot| limits.slot(slot))
            && [self.velocity, self.facing].iter().chain(&self.tags).all(|&value| limits.value(value))
            && amounts.iter().chain(&self.weights).all(|amount| (0.0..=1e9).contains(amount))
            && self.rest_facing.is_finite()
            && (0.0..=1.0).contains(&slowest)
            && (1.0..=100.0).contains(&fastest)
    }
}
