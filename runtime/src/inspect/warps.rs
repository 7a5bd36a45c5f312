//! Where warps are taking the character.

use glam::Vec3;
use limber_format::program::PoseIx;

use crate::nodes::Warp;
use crate::{Id, Instance};

/// Where a running warp's clip goes from here, in the character's space.
#[derive(Clone, Debug, PartialEq)]
pub struct WarpPaths {
    pub key: Id,
    pub warped: Vec<Vec3>,
    pub unwarped: Vec<Vec3>,
}

#[doc(hidden)]
impl Instance {
    /// The paths of the warps that are running.
    pub fn warp_paths(&self) -> Vec<WarpPaths> {
        let paths = |node: PoseIx| {
            let warp: &Warp = self.graph.plan.node_as(node)?;
            let [warped, unwarped] = warp.paths(self.view(), self.frame.motion)?;
            Some(WarpPaths { key: self.graph.plan.key(node), warped, unwarped })
        };
        self.running_nodes().into_iter().filter_map(paths).collect()
    }
}
