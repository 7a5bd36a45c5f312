//! The pose nodes that have no pose input: clips, and what the game supplies.

use serde::{Deserialize, Serialize};

use super::PoseSettings;
use crate::Id;
use crate::program::{Limits, SlotIx, ValueIx};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClipDef {
    pub slot: SlotIx,
    /// Not negative; `reverse` gives the direction.
    pub speed: f32,
    pub reverse: bool,
    /// In place of the clip's own setting.
    pub looping: Option<bool>,
    /// Start anywhere in the clip, by the instance's seed.
    pub random_start: bool,
}

impl PoseSettings for ClipDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.slot(self.slot) && (0.0..f32::INFINITY).contains(&self.speed)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrameDef {
    pub slot: SlotIx,
    pub time: ValueIx,
    /// `time` is in seconds, and not a fraction of the clip.
    pub in_seconds: bool,
}

impl PoseSettings for FrameDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.slot(self.slot) && limits.value(self.time)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DrivenDef {
    pub slot: SlotIx,
    /// In cycles of the clip.
    pub time: ValueIx,
    /// Where this update's stretch of the clip begins; without it, where the last one's ended.
    pub since: Option<ValueIx>,
    /// Otherwise the time stops at 0 and 1.
    pub looping: bool,
    /// The events that the game does not hear.
    pub private: Vec<Id>,
}

impl PoseSettings for DrivenDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.slot(self.slot) && limits.value(self.time) && limits.value(self.since)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GraphSlotDef {
    pub slot: u32,
}

impl PoseSettings for GraphSlotDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        (self.slot as usize) < limits.program.graph_slots.len()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PoseSlotDef {
    pub slot: u32,
}

impl PoseSettings for PoseSlotDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        (self.slot as usize) < limits.program.pose_slots.len()
    }
}
