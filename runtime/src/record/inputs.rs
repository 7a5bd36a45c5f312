//! What a game does around one update, and doing it again.

use glam::Affine3A;

use crate::ik::Goal;
use crate::plain::plain;
use crate::tasks::{self, GuestPath, Op};
use crate::{
    Detail, GraphSlot, Id, Instance, Placement, Pose, PoseSlot, RootMotion, Scratch, Transform, Value,
};

/// An input. Everything goes by name, so that it also fits an edited graph.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Set(Id, Value),
    /// The columns of the world transform.
    Place([f32; 12]),
    Supply(Id, Vec<Transform>, RootMotion),
    Withdraw(Id),
    /// The changes up to the matching `Leave` are for the guest in this slot.
    Enter(Id),
    Leave,
}

/// One update, with what was changed since the one before.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    pub changes: Vec<Change>,
    pub dt: f32,
}

/// What the game did with an update's tasks. Conditions can read joints, and a frozen pose is made by tasks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Aftermath {
    /// Where the character stood for its pose, if that is not where it stood for the update.
    pub place: Option<[f32; 12]>,
    /// If the physics step ran ragdolls: each one's guest path and key, and where its bodies came to be.
    pub bodies: Option<Vec<Reading>>,
    pub posed: Option<Detail>,
}

type Reading = ((u64, Id), Vec<Placement>);

plain!(enum Change {
    0 => Set(name, value),
    1 => Place(columns),
    2 => Supply(slot, pose, motion),
    3 => Withdraw(slot),
    4 => Enter(slot),
    5 => Leave,
});
plain!(enum Detail { 0 => Full, 1 => NoPhysics, 2 => NoIk, 3 => NoPose });

impl Inputs {
    /// Makes the changes, and updates. What the graph does not have is passed over.
    pub fn play(&self, instance: &mut Instance) {
        apply(&mut self.changes.iter(), Some(&mut *instance), 0);
        instance.update(self.dt).ok();
    }

    /// The parameters that it sets on the character itself, or on the guest in one of its own slots.
    pub fn settings(&self, guest: Option<Id>) -> impl Iterator<Item = (Id, Value)> {
        let mut inside = Vec::new();
        self.changes.iter().filter_map(move |change| {
            match *change {
                Change::Enter(slot) => inside.push(slot),
                Change::Leave => drop(inside.pop()),
                Change::Set(name, value) if inside == guest.as_slice() => return Some((name, value)),
                _ => {}
            }
            None
        })
    }
}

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
                instance
                    .supply_pose(PoseSlot(*slot), &joints.iter().copied().collect::<Pose>(), *motion)
                    .ok();
            }
            (&Change::Withdraw(slot), Some(instance)) => instance.withdraw_pose(PoseSlot(slot)),
            _ => {}
        }
    }
}

impl Aftermath {
    /// That of a frame of which nothing more is known.
    pub const POSED: Self = Self { place: None, bodies: None, posed: Some(Detail::Full) };

    /// Does it again. The pose is computed only if later updates depend on it.
    pub fn play(&self, instance: &mut Instance, scratch: &mut Scratch) {
        self.place.and_then(|columns| instance.set_world_transform(Affine3A::from_cols_array(&columns)).ok());
        instance.settle_frozen(scratch, self.bodies.is_some());
        for ((path, key), bodies) in self.bodies.iter().flatten() {
            instance.put_bodies(GuestPath(*path), *key, bodies);
        }
        if let Some(detail) = self.posed.filter(|_| instance.depends_on_pose()) {
            instance.pose(scratch, detail);
        }
    }
}

impl Instance {
    fn depends_on_pose(&self) -> bool {
        self.frame.tasks.stored_count() > 0
            || self.character.last_pose.is_some()
            || self.character.guests().any(Self::depends_on_pose)
    }

    /// The ragdolls that this update's tasks drive: each one's guest path, key, cell and run.
    fn driven(&self) -> impl Iterator<Item = (GuestPath, Id, usize, Id)> {
        self.frame.tasks.scheduled().filter_map(|task| {
            let Op::Drive { node, goal } = task.op else { return None };
            let Goal::Ragdoll { run, .. } = self.frame.tasks.goals[goal as usize] else { return None };
            let graph = &self.guest_at(task.path)?.graph;
            let (_, cell) = graph.ragdoll(node)?;
            Some((task.path, graph.here(node).1.key, cell, run))
        })
    }

    pub(super) fn readings(&self) -> Vec<Reading> {
        let reading = |(path, key, cell, run): (GuestPath, Id, usize, Id)| {
            let simulated = &self.guest_at(path)?.character.simulated[cell];
            (simulated.read == Some(run)).then(|| ((path.0, key), simulated.bodies.clone()))
        };
        self.driven().filter_map(reading).collect()
    }

    fn put_bodies(&mut self, path: GuestPath, key: Id, bodies: &[Placement]) -> Option<()> {
        // A restarted ragdoll has two runs in one update, and the later one is simulated.
        let (.., cell, run) = self.driven().filter(|driven| (driven.0, driven.1) == (path, key)).last()?;
        let simulated = &mut tasks::owner(&self.graph, &mut self.character, path)?.1.simulated[cell];
        (simulated.bodies.len() == bodies.len()).then(|| simulated.bodies.copy_from_slice(bodies))?;
        simulated.read = Some(run);
        Some(())
    }

    /// A number that is the same for frames with the same states, events, root motion and pose.
    #[cfg(feature = "unstable-tools")]
    #[doc(hidden)]
    pub fn digest(&mut self, scratch: &mut Scratch) -> u64 {
        let mut hash = Id::new("frame");
        let mut add = |bits: u64| hash = hash.stirred(bits);
        // Adding zero makes both zeros one.
        let bits = |number: f32| u64::from((number + 0.0).to_bits());
        self.running_states().iter().for_each(|state| add(state.key.0));
        self.events().iter().for_each(|event| add(event.id.0 ^ bits(event.weight)));
        let motion = self.root_motion();
        motion.translation.extend(motion.yaw).to_array().into_iter().for_each(|number| add(bits(number)));
        // Running a store that the game skipped would change later poses.
        if !self.character.caches.fills[self.character.caches.touched.clone()].contains(&tasks::Fill::Due) {
            let (stored, all) = (self.frame.tasks.stored_count(), self.frame.tasks.order.len());
            let pose = tasks::execute(
                &self.graph,
                &mut self.character,
                &mut self.frame.tasks,
                stored..all,
                scratch,
                Detail::Full,
            );
            pose.iter().flat_map(Transform::to_channels).for_each(|number| add(bits(number)));
        }
        hash.0
    }
}
