//! The joints that swing in one space, and their motion as a character keeps it.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::{Affine3A, Quat, Vec3};
use limber_format::program::{ColliderDef, ColliderShape, SpringJointDef, SpringsDef};
use limber_pose::springs::{
    Anchor, Collider, Motion, Outcome, Progress, Shape, Space, SpringJoint, Springs, Surroundings,
};

use crate::graph::Lowering;
use crate::state::{Block, Flag, Slot, Slots, state};
use crate::tasks::TaskContext;

#[derive(Debug)]
pub(super) struct Group {
    pub center: Option<u16>,
    springs: Springs,
    progress: Slot<ProgressState>,
    tails: Slots<TailNumber>,
    anchors: Slots<AnchorState>,
    colliders: Slots<ColliderState>,
}

state! {
    struct ProgressState {
        started: Flag,
        /// Whether the anchors and the colliders have been stored. An edit can change which there are.
        knows_body: Flag,
        /// The first [`Outcome`] at this time, for the debugger.
        outcome: u8,
        time: f64,
        phase: f32,
        place: [f32; 12],
        velocity: Vec3,
    }
}

state! {
    /// One of the numbers of a tail. They lie as [`Springs::read_tails`] takes them.
    struct TailNumber {
        value: f32,
    }
}

state! {
    struct AnchorState {
        position: Vec3,
        rotation: [f32; 4],
    }
}

state! {
    struct ColliderState {
        ends: [Vec3; 2],
    }
}

const NOWHERE: TailNumber = TailNumber { value: Springs::NOWHERE };

fn lower_joint(def: &SpringJointDef) -> SpringJoint {
    let SpringJointDef { joint, tail, stiffness, drag, gravity, radius, max_angle, ref colliders, .. } = *def;
    SpringJoint { joint, tail, stiffness, drag, gravity, radius, max_angle, colliders: colliders.clone() }
}

fn lower_collider(def: &ColliderDef) -> Collider {
    let shape = match def.shape {
        ColliderShape::Capsule { ends, radius, inside } => Shape::Capsule { ends, radius, inside },
        ColliderShape::Plane { point, normal } => Shape::Plane { point, normal },
    };
    Collider { joint: def.joint, shape }
}

impl Group {
    pub fn lower(def: &SpringsDef, center: Option<u16>, lowering: &mut Lowering<'_>) -> Self {
        let SpringsDef { travel, teleport_distance, teleport_angle, .. } = *def;
        let space = center.map_or(Space::World { travel, teleport_distance, teleport_angle }, Space::Joint);
        let joints: Vec<_> =
            def.joints.iter().filter(|joint| joint.center == center).map(lower_joint).collect();
        let colliders: Vec<_> = def.colliders.iter().map(lower_collider).collect();
        let springs = Springs::new(&lowering.assets.skeleton, &joints, &colliders, space);
        let progress = lowering.state(ProgressState::default());
        let tails = lowering.states(Springs::TAIL_NUMBERS * springs.particle_joints().count(), NOWHERE);
        let anchors = lowering.states(springs.anchor_joints().len(), AnchorState::default());
        let colliders = lowering.states(springs.colliders().len(), ColliderState::default());
        Self { center, springs, progress, tails, anchors, colliders }
    }

    pub fn solve(&self, context: &mut TaskContext<'_>, around: Surroundings, weight: f32) {
        let TaskContext { rig, block, springs: work, .. } = context;
        self.load(block, &mut work.motion);
        let outcome = self.springs.solve(rig, work, around, weight);
        self.store(block, &mut work.motion, outcome);
    }

    /// Its next pose starts at rest.
    pub fn forget(&self, block: &mut Block) {
        block[self.progress] = ProgressState::default();
        block[self.tails].fill(NOWHERE);
        block[self.anchors].fill(AnchorState::default());
        block[self.colliders].fill(ColliderState::default());
    }

    /// What its pose at this time did.
    pub fn outcome(&self, block: &Block, now: f64) -> Option<Outcome> {
        let ProgressState { started, outcome, time, .. } = block[self.progress];
        let all = [Outcome::Swung, Outcome::Teleported, Outcome::Restarted, Outcome::Started];
        all.into_iter().find(|&it| started.get() && time == now && it as u8 == outcome)
    }

    /// Goes on with the motion of each joint that swung before an edit.
    pub fn take_over(&self, block: &mut Block, old: &Self, old_block: &Block) {
        let before: HashMap<u16, usize, FixedState> = old.springs.particle_joints().zip(0..).collect();
        let places: Vec<Option<&usize>> =
            self.springs.particle_joints().map(|joint| before.get(&joint)).collect();
        let numbers =
            (0..Springs::TAIL_NUMBERS).flat_map(|number| places.iter().map(move |place| (number, place)));
        for (tail, (number, place)) in block[self.tails].iter_mut().zip(numbers) {
            *tail = place.map_or(NOWHERE, |place| old_block[old.tails][number * before.len() + place]);
        }
        block[self.progress] = old_block[old.progress];
        if self.springs.anchor_joints().eq(old.springs.anchor_joints())
            && self.springs.colliders().eq(old.springs.colliders())
        {
            block[self.anchors].copy_from_slice(&old_block[old.anchors]);
            block[self.colliders].copy_from_slice(&old_block[old.colliders]);
        } else {
            block[self.progress].knows_body = Flag::OFF;
        }
    }

    fn load(&self, block: &Block, motion: &mut Motion) {
        let ProgressState { started, knows_body, time, phase, place, velocity, .. } = block[self.progress];
        let place = Affine3A::from_cols_array(&place);
        motion.progress = started.get().then_some(Progress { time, phase, place, velocity });
        self.springs.read_tails(motion, &block[self.tails], |number| number.value);
        motion.anchors.clear();
        motion.colliders.clear();
        if knows_body.get() {
            motion.anchors.extend(block[self.anchors].iter().map(|&AnchorState { position, rotation }| {
                Anchor { position: position.into(), rotation: Quat::from_array(rotation) }
            }));
            motion.colliders.extend(
                block[self.colliders]
                    .iter()
                    .map(|&ColliderState { ends: [from, to] }| [from.into(), to.into()]),
            );
        }
    }

    fn store(&self, block: &mut Block, motion: &mut Motion, outcome: Outcome) {
        let Some(Progress { time, phase, place, velocity }) = motion.progress else {
            return self.forget(block);
        };
        let before = block[self.progress];
        block[self.progress] = ProgressState {
            started: Flag::ON,
            knows_body: Flag::ON,
            outcome: if before.started.get() && { before.time } == time {
                before.outcome
            } else {
                outcome as u8
            },
            time,
            phase,
            place: place.to_cols_array(),
            velocity,
        };
        self.springs.write_tails(motion, &mut block[self.tails], |value| TailNumber { value });
        for (state, anchor) in block[self.anchors].iter_mut().zip(&motion.anchors) {
            *state = AnchorState { position: anchor.position.into(), rotation: anchor.rotation.to_array() };
        }
        for (state, &[from, to]) in block[self.colliders].iter_mut().zip(&motion.colliders) {
            *state = ColliderState { ends: [from.into(), to.into()] };
        }
    }
}
