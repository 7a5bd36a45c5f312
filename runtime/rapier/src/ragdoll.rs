//! One ragdoll in a rapier world.

use limber_runtime::glam::Vec3;
use limber_runtime::{Drive, NewRagdoll, Placement};
use rapier3d::parry::query::{RayCast, intersection_test};
use rapier3d::prelude::*;

use crate::limb::Limb;
use crate::{groups, pose_of};

/// A character that moves faster than this, in metres a second, and further than a metre, has been teleported.
const TELEPORT_SPEED: f32 = 200.0;
/// No impulse adds more speed than this to the body that it hits. The rest goes to the bodies above it, as it
/// would through the joints, which a solver could not hold together.
const FASTEST_PUSH: f32 = 6.0;

pub(crate) struct Ragdoll {
    limbs: Vec<Limb>,
    pub group: Group,
    /// The pairs of its bodies that collide.
    colliding: Vec<(usize, usize)>,
    /// The motors have been switched off, and are left alone so that the bodies can fall asleep.
    limp: bool,
}

impl Ragdoll {
    pub fn new(world: &mut PhysicsWorld, new: &NewRagdoll<'_>, group: Group) -> Self {
        let limb = |(body, placement): (&limber_runtime::Body, &Placement)| {
            let mut def = body.clone();
            (def.ends, def.radius) = (def.ends.map(|end| end * new.scale), def.radius * new.scale);
            Limb::new(world, def, pose_of(placement), new.velocity, groups::interactions(group))
        };
        let limbs = new.bodies.iter().zip(new.placements).map(limb).collect();
        let pairs = (0..new.bodies.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let colliding = pairs.filter(|&(a, b)| new.bodies[a].parent != Some(b as u16)).collect();
        let mut ragdoll = Self { limbs, group, colliding, limp: false };
        for index in 0..ragdoll.limbs.len() {
            if let Some(parent) = ragdoll.parent(index).filter(|_| !ragdoll.limbs[index].def.kinematic) {
                let (parent, inertia) = (&ragdoll.limbs[parent], ragdoll.inertia(index));
                let parent = (parent.body, parent.target);
                ragdoll.limbs[index].hang_from(world, parent, inertia);
            }
        }

        ragdoll
    }

    fn parent(&self, index: usize) -> Option<usize> {
        self.limbs[index].def.parent.map(usize::from)
    }

    /// A body, and the bodies that it hangs from.
    fn chain(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.parent(index))
    }

    /// Of a body and all below it, about its joint, taking each as a ball at its centre.
    fn inertia(&self, index: usize) -> f32 {
        let (joint, below) = (self.limbs[index].target.translation, index..self.limbs.len());
        let carried = below
            .filter(|&other| self.chain(other).any(|above| above == index))
            .map(|other| &self.limbs[other]);
        carried
            .map(|limb| {
                limb.def.mass * (limb.centre().distance_squared(joint) + 0.4 * limb.def.radius.powi(2))
            })
            .sum()
    }

    /// Bodies that the animation puts inside each other would fight it. A joint that locks nothing stops their
    /// contacts for good.
    fn excuse_overlaps(&mut self, world: &mut PhysicsWorld) {
        let shape = |limb: &Limb| Capsule::new(limb.def.ends[0], limb.def.ends[1], 1.1 * limb.def.radius);
        self.colliding.retain(|&(a, b)| {
            let (a, b) = (&self.limbs[a], &self.limbs[b]);
            let overlap = intersection_test(&a.target, &shape(a), &b.target, &shape(b))
                .is_ok_and(|found| found.intersecting);
            if overlap {
                let excuse = GenericJointBuilder::new(JointAxesMask::empty()).contacts_enabled(false);
                world.insert_impulse_joint(a.body, b.body, excuse);
            }
            !overlap
        });
    }

    pub fn position(&self, world: &PhysicsWorld) -> Option<Vec3> {
        Some(world.bodies.get(self.limbs.first()?.body)?.translation())
    }

    pub fn dynamic_bodies(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.limbs.iter().filter(|limb| !limb.def.kinematic).map(|limb| limb.body)
    }

    pub fn drive(&mut self, world: &mut PhysicsWorld, drive: &Drive<'_>) {
        let (first, goal) = (self.limbs[0].target, pose_of(&drive.targets[0]));
        if first.translation.distance(goal.translation) > (TELEPORT_SPEED * drive.dt).max(1.0) {
            self.carry(world, goal * first.inverse());
        }
        let limp = drive.strength == 0.0;
        for (limb, target) in self.limbs.iter_mut().zip(drive.targets) {
            limb.lead(world, pose_of(target), drive.dt, !limp);
        }
        if !(std::mem::replace(&mut self.limp, limp) && limp) {
            for index in 0..self.limbs.len() {
                let parent = self.parent(index).map(|parent| self.limbs[parent].target);
                self.limbs[index].power(world, parent, drive);
            }
            self.excuse_overlaps(world);
        }
        drive.impulse.inspect(|&(index, impulse)| self.hit(world, index, impulse));
    }

    /// Moves the whole ragdoll as it is.
    fn carry(&mut self, world: &mut PhysicsWorld, by: Pose) {
        for limb in &mut self.limbs {
            limb.target = by * limb.target;
            if let Some(body) = world.bodies.get_mut(limb.body) {
                body.set_position(by * *body.position(), true);
            }
        }
    }

    fn hit(&self, world: &mut PhysicsWorld, index: usize, mut impulse: Vec3) {
        for limb in self.chain(index).map(|index| &self.limbs[index]).take_while(|limb| !limb.def.kinematic) {
            let is_last = limb.def.parent.is_none();
            let taken =
                impulse.clamp_length_max(limb.def.mass * FASTEST_PUSH * if is_last { 8.0 } else { 1.0 });
            if let Some(body) = world.bodies.get_mut(limb.body) {
                body.set_linvel(body.linvel() + taken / limb.def.mass, true);
            }
            impulse -= taken;
        }
    }

    pub fn push(&self, world: &mut PhysicsWorld, ray: &Ray, reach: f32, impulse: Vec3) -> bool {
        let met = self.limbs.iter().enumerate().filter(|(_, limb)| !limb.def.kinematic).filter_map(
            |(index, limb)| {
                let shape =
                    Capsule::new(limb.def.ends[0], limb.def.ends[1], limb.def.radius + reach.max(0.0));
                Some((index, shape.cast_ray(world.bodies.get(limb.body)?.position(), ray, f32::MAX, true)?))
            },
        );
        met.min_by(|a, b| a.1.total_cmp(&b.1))
            .inspect(|&(index, _)| self.hit(world, index, impulse))
            .is_some()
    }

    pub fn read(&self, world: &PhysicsWorld, placements: &mut [Placement]) {
        for (limb, placement) in self.limbs.iter().zip(placements) {
            let pose = world.bodies.get(limb.body).map_or(&limb.target, RigidBody::position);
            *placement = Placement { position: pose.translation, rotation: pose.rotation.normalize() };
        }
    }

    pub fn remove(self, world: &mut PhysicsWorld) {
        self.limbs.iter().for_each(|limb| limb.remove(world));
    }
}
