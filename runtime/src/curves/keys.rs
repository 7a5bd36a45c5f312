//! A named number that changes over a clip.

use serde::{Deserialize, Serialize};

use crate::Id;

/// Values are at most this large, so that any sum of them is finite. An additive curve is a difference of two.
const MAX_VALUE: f32 = 4e6;
const MAX_TIME: f32 = 1e6;

/// Straight lines between keys. Two keys at one time make a jump, and outside the keys the nearest holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Curve {
    pub id: Id,
    /// The joint whose weight in a mask is the curve's. Without one, it has the mask's greatest weight.
    pub joint: Option<u16>,
    /// Times and values, in order.
    pub keys: Vec<[f32; 2]>,
}

impl Curve {
    pub(crate) fn is_valid(&self, joints: usize) -> bool {
        self.joint.is_none_or(|joint| usize::from(joint) < joints)
            && !self.keys.is_empty()
            && self.keys.is_sorted_by_key(|key| key[0])
            && self.keys.iter().all(|key| key[0].abs() <= MAX_TIME && key[1].abs() <= MAX_VALUE)
    }

    pub fn value(&self, time: f32) -> f32 {
        line_value(&self.keys, time)
    }
}

/// The value of a curve's keys at a time. At a jump it is the later one.
pub fn line_value(keys: &[[f32; 2]], time: f32) -> f32 {
    let next = keys.partition_point(|key| key[0] <= time);
    let from = keys[next.saturating_sub(1)];
    match keys.get(next).filter(|_| next > 0) {
        Some(to) => from[1] + (to[1] - from[1]) * ((time - from[0]) / (to[0] - from[0])),
        None => from[1],
    }
}
