//! The number by which a replay knows that an update gave what it gave in the game.

use limber_format::{EventValue, Id};

use crate::graph::Instance;
use crate::tasks::Op;

/// Two floats as one word. Adding zero makes both zeros one.
#[inline]
fn bits(a: f32, b: f32) -> u64 {
    u64::from((a + 0.0).to_bits()) << 32 | u64::from((b + 0.0).to_bits())
}

impl Instance {
    /// A hash of the last update's results: the states that it entered, its events, root motion and curves, and the
    /// times and weights that make its pose. Recordings store it, so a change needs a new version of their frames.
    #[cfg_attr(feature = "unstable-tools", visibility::make(pub), doc(hidden))]
    #[inline]
    pub(crate) fn results_digest(&self) -> u32 {
        let frame = &self.frame;
        let (travel, yaw) = (frame.motion.translation(), frame.motion.yaw());
        let mut hash = frame.entered.stirred(bits(travel.x, travel.y)).stirred(bits(travel.z, yaw));
        for event in frame.events.iter() {
            hash = hash
                .stirred(event.id.to_bits() ^ bits(event.weight, event.fraction) ^ u64::from(event.count));
            hash = match event.value {
                Some(EventValue::Number(number)) => hash.stirred(bits(number, 1.0)),
                Some(EventValue::Id(id)) => hash.stirred(id.to_bits()),
                Some(EventValue::Joint(joint)) => hash.stirred(joint.into()),
                _ => hash,
            };
        }
        for &value in &self.character.curves.values {
            hash = hash.stirred(bits(value, 0.0));
        }
        // A sum, since the order in which tasks run is no result.
        let mut pose = 0u64;
        for task in frame.tasks.scheduled() {
            let word = match task.op {
                Op::Sample { slot, time } => bits(time, 0.0) | u64::from(slot.0),
                Op::Blend { weight }
                | Op::BlendByJoint { weight, .. }
                | Op::Slerp { weight }
                | Op::Layer { weight, .. }
                | Op::Modify { weight, .. } => bits(0.0, weight),
                _ => continue,
            };
            pose = pose.wrapping_add(Id::NONE.stirred(word).to_bits());
        }
        let hash = hash.stirred(pose).to_bits();
        (hash ^ hash >> 32) as u32
    }
}
