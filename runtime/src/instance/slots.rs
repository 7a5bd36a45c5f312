//! What the game puts into a running graph: other graphs, and poses.

use crate::tasks::GuestPath;
use crate::{GraphSlot, Id, InputError, Instance, Pose, PoseSlot, RootMotion, SwapError};

pub(super) fn position(names: &[String], id: Id) -> Option<usize> {
    names.iter().position(|name| Id::new(name) == id)
}

impl Instance {
    /// Plugs another graph's instance into a slot, and returns the one that was there.
    ///
    /// The guest starts afresh whenever the slot's node starts, and is updated as part of this instance,
    /// which reports its events and root motion. Memory is sized here, so fill the guest's own graph
    /// slots first.
    pub fn plug(&mut self, slot: GraphSlot, mut guest: Instance) -> Result<Option<Instance>, SwapError> {
        let index = position(&self.graph.plan.graph_slots, slot.0).ok_or(SwapError::NoSuchSlot)?;
        if !self.graph.shares_skeleton(&guest.graph) {
            return Err(SwapError::OtherSkeleton);
        }
        let feeds_ragdoll = self.character.feeds_ragdoll || self.graph.plan.feeds_ragdoll[index];
        if feeds_ragdoll && guest.ragdoll_nodes() > 0 {
            return Err(SwapError::RagdollUnderRagdoll);
        }
        if !guest.nest(self.character.nesting + 1, feeds_ragdoll) {
            return Err(SwapError::TooDeep);
        }
        let before = self.unplug(slot);
        guest.character.started = false;
        guest.expire_values();
        self.character.guests[index] = Some(Box::new(guest));
        self.reserve();
        Ok(before)
    }

    /// Takes a guest out, at any time. A blend that it was part of goes on without it.
    pub fn unplug(&mut self, slot: GraphSlot) -> Option<Instance> {
        self.keep_event_names();
        let mut guest = self.character.guests[position(&self.graph.plan.graph_slots, slot.0)?].take()?;
        guest.nest(0, false);
        guest.expire_values();
        self.character.jump();
        self.fit_curves();
        // A guest's own tasks are in its host's list, which the host records again in its next update.
        if self.character.nesting == 0 {
            self.record();
        }
        Some(*guest)
    }

    /// The guest in a slot.
    pub fn plugged(&self, slot: GraphSlot) -> Option<&Instance> {
        self.character.guests[position(&self.graph.plan.graph_slots, slot.0)?].as_deref()
    }

    /// The guest in a slot, to set its parameters.
    ///
    /// After a change that makes the guest larger, such as a reload, the host's next updates may allocate.
    /// Unplug it and plug it in again to avoid that.
    pub fn plugged_mut(&mut self, slot: GraphSlot) -> Option<&mut Instance> {
        self.character.guests[position(&self.graph.plan.graph_slots, slot.0)?].as_deref_mut()
    }

    /// Fills a pose slot. The pose stays until it is replaced or withdrawn; `motion` is for the next
    /// update only.
    pub fn supply_pose(&mut self, slot: PoseSlot, pose: &Pose, motion: RootMotion) -> Result<(), InputError> {
        let index = position(&self.graph.plan.pose_slots, slot.0).ok_or(InputError::NoSuchInput)?;
        if pose.len() != self.graph.skeleton().len() {
            return Err(InputError::WrongSkeleton);
        }
        // Normalising squares a rotation, so the square has to be finite too.
        let finite = |joint: crate::Transform| {
            joint.translation.is_finite()
                && joint.rotation.length_squared().is_finite()
                && joint.scale.is_finite()
        };
        if !motion.is_finite() || !(0..pose.len()).all(|joint| finite(pose.joint(joint))) {
            return Err(InputError::NotFinite);
        }
        let supplied = &mut self.character.supplied[index];
        // Joint by joint, as a snapshot restores it: kernels skip work on rows that a copy would mark as known.
        pose.iter().enumerate().for_each(|(joint, transform)| supplied.pose.set_joint(joint, transform));
        supplied.motion = motion;
        supplied.filled = true;
        supplied.is_late = true;
        Ok(())
    }

    /// Empties a pose slot, so that its node has no pose from the next update on.
    pub fn withdraw_pose(&mut self, slot: PoseSlot) {
        if let Some(index) = position(&self.graph.plan.pose_slots, slot.0) {
            self.character.supplied[index].filled = false;
        }
    }

    /// Returns whether this instance and its guests fit that deep.
    pub(super) fn nest(&mut self, nesting: u8, feeds_ragdoll: bool) -> bool {
        self.character.nesting = nesting;
        self.character.feeds_ragdoll = feeds_ragdoll;
        let mut slots = self.character.guests.iter_mut().zip(&self.graph.plan.feeds_ragdoll);
        nesting <= GuestPath::MAX_DEPTH
            && slots.all(|(guest, &under)| {
                guest.as_mut().is_none_or(|guest| guest.nest(nesting + 1, feeds_ragdoll || under))
            })
    }

    /// Cached masks point into the frame that computed them, so they cannot move to another.
    pub(super) fn expire_values(&mut self) {
        self.character.begin_update(0.0, self.character.world);
    }
}
