//! Where warps are taking the character.

use glam::Vec3;

use crate::nodes::defs::PoseOp;
use crate::program::PoseIx;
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
            let PoseOp::Warp(warp) = &self.graph.program.poses[node.at()].op else { return None };
            let here = self.graph.here(node).1;
            let [warped, unwarped] = warp.paths(self.view(), here, self.frame.motion)?;
            Some(WarpPaths { key: here.key, warped, unwarped })
        };
        self.running_nodes().into_iter().filter_map(paths).collect()
    }
}
