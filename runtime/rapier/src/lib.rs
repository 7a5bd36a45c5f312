//! Runs the powered ragdolls of Limber graphs on [rapier3d].
//!
//! ```no_run
//! # use std::sync::Arc;
//! # use limber_runtime::glam::Affine3A;
//! use limber_rapier::RapierPhysics;
//! use limber_runtime::{Detail, Graph, Instance, Scratch};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let graph = Arc::new(Graph::open("ragdoll.limber")?);
//! # let (mut scratch, mut hero) = (Scratch::new(graph.skeleton()), Instance::new(graph));
//! # let (dt, mut world) = (1.0 / 60.0, Affine3A::IDENTITY);
//! let mut physics = RapierPhysics::with_ground();
//! loop {
//!     hero.update(dt)?;
//!     world = world * hero.root_motion().to_affine();
//!     hero.set_world_transform(world)?;
//!
//!     hero.before_physics(&mut scratch, &mut physics, Detail::Full);
//!     physics.step(dt);
//!     hero.after_physics(&physics);
//!     let pose = hero.pose(&mut scratch, Detail::Full);
//! }
//! # }
//! ```
//!
//! # Collisions
//!
//! A ragdoll's bodies collide with the game's colliders, and with each other unless they are joined or the
//! animation has overlapped them. Ragdolls that start near each other do not collide, so two can be blended on one
//! character. That takes the collision groups in [`RAGDOLL_GROUPS`]: leave those in the filter of whatever a
//! ragdoll should hit.

mod groups;
mod limb;
mod ragdoll;

use std::collections::BTreeMap;

use limber_runtime::glam::Vec3;
use limber_runtime::{Drive, NewRagdoll, Physics, Placement, RagdollHandle};
pub use rapier3d;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, Ray, RigidBodyHandle, SharedShape};

pub use self::groups::RAGDOLL_GROUPS;
use self::ragdoll::Ragdoll;

/// Ragdolls are stable in steps of up to this many seconds.
const LONGEST_STEP: f32 = 1.0 / 59.0;
/// A longer frame drops the rest of its time, so that one slow frame does not cause the next.
const MOST_STEPS: f32 = 16.0;

/// A rapier world, with the ragdolls that characters have in it.
#[derive(Default)]
pub struct RapierPhysics {
    /// The world, for the game's own bodies and colliders.
    pub world: PhysicsWorld,
    ragdolls: BTreeMap<RagdollHandle, Ragdoll>,
    made: u64,
}

impl RapierPhysics {
    /// Takes over a world that the game has set up.
    pub fn new(world: PhysicsWorld) -> Self {
        Self { world, ..Self::default() }
    }

    /// A world with Earth's gravity, and level ground at height 0.
    pub fn with_ground() -> Self {
        let mut world = PhysicsWorld::new();
        world.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).friction(0.8), None);
        Self::new(world)
    }

    /// Advances the world by `dt` seconds, in up to 16 steps of at most about 1/60 s. A `dt` that is not above 0
    /// changes nothing. A game that steps [`world`](Self::world) itself need not call this.
    pub fn step(&mut self, dt: f32) {
        if dt > 0.0 {
            let steps = (dt / LONGEST_STEP).ceil().min(MOST_STEPS);
            self.world.integration_parameters.dt = (dt / steps).min(LONGEST_STEP);
            (0..steps as usize).for_each(|_| self.world.step());
        }
    }

    /// The rigid bodies of all the ragdolls that physics moves.
    pub fn ragdoll_bodies(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.ragdolls.values().flat_map(Ragdoll::dynamic_bodies)
    }

    /// Gives an impulse, in newton-seconds, to each ragdoll where a ray first meets it, as a shot would.
    /// `reach` widens the ray, in metres. Returns whether it met any.
    pub fn push(&mut self, origin: Vec3, direction: Vec3, reach: f32, impulse: Vec3) -> bool {
        let Some(direction) = direction.try_normalize().filter(|_| (origin + impulse).is_finite()) else {
            return false;
        };
        let ray = Ray::new(origin, direction);
        self.ragdolls.values().filter(|ragdoll| ragdoll.push(&mut self.world, &ray, reach, impulse)).count()
            > 0
    }
}

fn pose_of(placement: &Placement) -> Pose {
    Pose::from_parts(placement.position, placement.rotation)
}

impl Physics for RapierPhysics {
    fn add_ragdoll(&mut self, new: &NewRagdoll<'_>) -> RagdollHandle {
        let others =
            self.ragdolls.values().filter_map(|other| Some((other.group, other.position(&self.world)?)));
        let group = groups::unused_near(others, new);
        self.made += 1;
        self.ragdolls.insert(RagdollHandle(self.made), Ragdoll::new(&mut self.world, new, group));
        RagdollHandle(self.made)
    }

    fn remove_ragdoll(&mut self, ragdoll: RagdollHandle) {
        if let Some(ragdoll) = self.ragdolls.remove(&ragdoll) {
            ragdoll.remove(&mut self.world);
        }
    }

    fn drive(&mut self, ragdoll: RagdollHandle, drive: &Drive<'_>) {
        if let Some(ragdoll) = self.ragdolls.get_mut(&ragdoll) {
            ragdoll.drive(&mut self.world, drive);
        }
    }

    fn read(&self, ragdoll: RagdollHandle, bodies: &mut [Placement]) {
        self.ragdolls.get(&ragdoll).inspect(|ragdoll| ragdoll.read(&self.world, bodies));
    }
}
