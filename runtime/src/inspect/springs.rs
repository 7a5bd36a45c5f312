//! What spring bones have done.

use limber_format::Id;
pub use limber_pose::springs::Outcome as SpringOutcome;

use crate::Instance;
use crate::nodes::SpringBones;

#[doc(hidden)]
impl Instance {
    /// What a spring bones node did in the last update's pose. `None` if no pose has run it since that update.
    pub fn spring_outcome(&self, key: Id) -> Option<SpringOutcome> {
        let plan = &self.graph.plan;
        let node = self.running_nodes().into_iter().find(|&node| plan.key(node) == key)?;
        plan.node_as::<SpringBones>(node)?.outcome(&self.character)
    }
}
