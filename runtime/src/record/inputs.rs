//! Doing again what a game did around one update.

use glam::Affine3A;
use limber_format::recording::{Change, FrameEnd, Inputs, Reading};
use limber_format::{Id, Joint, Placement};
use limber_pose::{Pose, Transform};

use crate::clip::RootMotion;
use crate::graph::{GraphSlot, Instance, PoseSlot};
use crate::instance::Driven;
use crate::nodes::Ragdoll;
use crate::tasks::{GuestPath, Scratch};

fn apply<'a>(changes: &mut impl Iterator<Item = &'a Change>, mut instance: Option<&mut Instance>, depth: u8) {
    while let Some(change) = changes.next() {
        match (change, instance.as_deref_mut()) {
            (Change::Leave, _) => return,
            (&Change::Enter(slot), host) if depth < GuestPath::MAX_DEPTH => {
                apply(changes, host.and_then(|host| host.plugged_mut(GraphSlot(slot))), depth + 1);
            }
            (&Change::Set(name, value), Some(instance)) => drop(instance.set_by_id(name, value)),
            (Change::Place(columns), Some(instance)) => {
                instance.set_world_transform(Affine3A::from_cols_array(columns)).ok();
            }
            (Change::Supply(slot, joints, motion), Some(instance)) => {
                let transform =
                    |&Joint { translation, rotation, scale }| Transform { translation, rotation, scale };
                let pose: Pose = joints.iter().map(transform).collect();
                instance.supply_pose(PoseSlot(*slot), &pose, RootMotion::from_stored(*motion)).ok();
            }
            (&Change::Withdraw(slot), Some(instance)) => instance.withdraw_pose(PoseSlot(slot)),
            _ => {}
        }
    }
}

impl Instance {
    /// Makes a frame's changes, and updates. What the graph does not have is passed over.
    #[cfg_attr(feature = "unstable-tools", visibility::make(pub), doc(hidden))]
    pub(crate) fn replay_update(&mut self, inputs: &Inputs) {
        apply(&mut inputs.changes.iter(), Some(&mut *self), 0);
        self.update(inputs.dt).ok();
    }

    /// Does what the game did after that update. The pose is computed only if later updates depend on it.
    #[cfg_attr(feature = "unstable-tools", visibility::make(pub), doc(hidden))]
    pub(crate) fn replay_end(&mut self, end: &FrameEnd, scratch: &mut Scratch) {
        if let Some(columns) = &end.place {
            self.set_world_transform(Affine3A::from_cols_array(columns)).ok();
        }
        self.settle_frozen(scratch, end.bodies.is_some());
        for ((path, key), bodies) in end.bodies.iter().flatten() {
            self.put_bodies(GuestPath(*path), *key, bodies);
        }
        if let Some(detail) = end.posed.filter(|_| self.depends_on_pose()) {
            self.pose(scratch, detail);
        }
    }

    fn depends_on_pose(&self) -> bool {
        self.frame.tasks.freezing_count() > 0
            || self.character.last_pose.is_some()
            || self.tasks_remember()
            || self.character.guests().any(Self::depends_on_pose)
    }

    /// The ragdolls that this update's tasks drive, each with its key and where its bodies are, if they were read.
    fn driven(&self) -> impl Iterator<Item = (Driven, Id, Option<Vec<Placement>>)> {
        (0..self.frame.tasks.order.len()).filter_map(|place| {
            let driven = self.driven_at(place)?;
            let owner = self.view().guest_along(driven.path.slots())?;
            let bodies = &owner.graph.plan.node_as::<Ragdoll>(driven.node)?.bodies;
            let placements = bodies.read(&owner.character.block, driven.goal.run).map(Iterator::collect);
            Some((driven, owner.graph.plan.key(driven.node), placements))
        })
    }

    pub(super) fn readings(&self) -> Vec<Reading> {
        self.driven().filter_map(|(driven, key, bodies)| Some(((driven.path.0, key), bodies?))).collect()
    }

    fn put_bodies(&mut self, path: GuestPath, key: Id, placements: &[Placement]) -> Option<()> {
        // A restarted ragdoll has two runs in one update, and the later one is simulated.
        let (driven, ..) =
            self.driven().filter(|&(driven, own, _)| driven.path == path && own == key).last()?;
        let (graph, character) = self.character.owner(&self.graph, path)?;
        let bodies = &graph.plan.node_as::<Ragdoll>(driven.node)?.bodies;
        if bodies.list.len() == placements.len() {
            bodies.place(&mut character.block, driven.goal.run, placements.iter().copied());
        }
        Some(())
    }
}
