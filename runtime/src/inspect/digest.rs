//! Telling two replays apart, even if they play different graphs.

use limber_format::Id;
use limber_pose::Transform;

use crate::graph::Instance;
use crate::tasks::{Fill, Scratch};

#[doc(hidden)]
impl Instance {
    /// A number that is the same for frames with the same states, events, root motion and pose.
    pub fn digest(&mut self, scratch: &mut Scratch) -> u64 {
        let mut hash = Id::new("frame");
        let mut add = |bits: u64| hash = hash.stirred(bits);
        // Adding zero makes both zeros one.
        let bits = |number: f32| u64::from((number + 0.0).to_bits());
        self.running_states().iter().for_each(|state| add(state.key.to_bits()));
        self.events().iter().for_each(|event| add(event.id.to_bits() ^ bits(event.weight)));
        let motion = self.root_motion();
        motion.translation.extend(motion.yaw).to_array().into_iter().for_each(|number| add(bits(number)));
        // Freezing a pose that the game skipped would change later poses.
        let frozen = &self.character.frozen;
        if !frozen.fills[frozen.touched.clone()].contains(&Fill::Due) {
            let own = self.frame.tasks.freezing_count()..self.frame.tasks.order.len();
            let pose = self.execute_aside(own, scratch);
            pose.iter().flat_map(Transform::to_channels).for_each(|number| add(bits(number)));
        }
        hash.to_bits()
    }
}
