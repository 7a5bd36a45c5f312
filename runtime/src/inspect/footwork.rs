//! What foot locking and stride warping are doing.

use glam::Vec3;
pub use limber_pose::ik::{FootPin, Grip};

use crate::nodes::{FootLock, StrideWarp};
use crate::{Id, Instance};

/// One foot of a running foot lock.
#[derive(Clone, Copy, Debug)]
pub struct LockedFoot {
    /// The node's.
    pub key: Id,
    /// Its contact curve.
    pub contact: Id,
    pub pin: FootPin,
    /// The pin is from the last update's pose, and not from an earlier one.
    pub is_posed: bool,
}

/// The stride of a running stride warp, at full weight.
#[derive(Clone, Copy, Debug)]
pub struct WarpedStride {
    pub key: Id,
    /// In the character's space.
    pub travel: Vec3,
    pub scale: f32,
}

#[doc(hidden)]
impl Instance {
    /// The feet of the foot locks that are running, as the latest pose has left them.
    pub fn locked_feet(&self) -> Vec<LockedFoot> {
        let mut feet = Vec::new();
        for node in self.running_nodes() {
            let Some(lock) = self.graph.plan.node_as::<FootLock>(node) else { continue };
            let (key, is_posed) = (self.graph.plan.key(node), lock.is_posed(self.view()));
            let pins = lock.pins(self.view()).zip(&lock.contacts);
            feet.extend(pins.map(|(pin, curves)| LockedFoot { key, contact: curves.contact, pin, is_posed }));
        }
        feet
    }

    /// The strides of the stride warps that are running.
    pub fn warped_strides(&self) -> Vec<WarpedStride> {
        let stride = |node| {
            let stride = self.graph.plan.node_as::<StrideWarp>(node)?.stride(self.view())?;
            Some(WarpedStride { key: self.graph.plan.key(node), travel: stride.travel, scale: stride.scale })
        };
        self.running_nodes().into_iter().filter_map(stride).collect()
    }
}
