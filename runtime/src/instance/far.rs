//! Which updates of a far character get a pose.

use limber_format::recording::Detail;

use crate::graph::Instance;

/// 2⁶⁴ over the golden ratio. Its multiples spread any run of seeds evenly.
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

impl Instance {
    /// Whether [`pose`](Self::pose) gives a pose after the last update: never at [`Detail::NoPose`], at
    /// [`Detail::Far`] when it is this character's turn, and otherwise always.
    #[inline]
    pub fn gives_pose(&self, detail: Detail) -> bool {
        match detail {
            Detail::NoPose => false,
            Detail::Far => self.is_far_pose_due(),
            _ => true,
        }
    }

    /// It follows from the clock and the seed, so a snapshot needs nothing more to repeat it.
    fn is_far_pose_due(&self) -> bool {
        let character = &self.character;
        // A forced transition blends from a pose that only this update's tasks can make.
        let freezes = self.frame.tasks.freezing_count() > 0;
        // That is so up to the first update, and in a paused game, where no turn would ever come.
        let stands_still = character.time == character.time_before;
        let phase = (character.seed.wrapping_mul(GOLDEN) >> 32) as f64 / (1u64 << 32) as f64;
        let turn = |time: f64| (time * f64::from(self.graph.far_rate) + phase).floor();
        freezes || stands_still || turn(character.time) != turn(character.time_before)
    }
}
