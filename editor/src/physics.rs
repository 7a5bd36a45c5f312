//! The physics world that a character's ragdolls fall in.

use glam::Vec3;
use limber_debug::Simulation;
use limber_rapier::RapierPhysics;
use limber_rapier::rapier3d::prelude::{ColliderBuilder, ColliderHandle, SharedShape};
use limber_runtime::{Detail, Instance, Scratch};

use crate::terrain::Terrain;

/// How many treads of solid ground lie on each side of a ragdoll.
const SOLID_TREADS: f32 = 16.0;
const GROUND_FRICTION: f32 = 0.8;

/// Each character has a world of its own, since two that are compared stand in the very same place.
#[derive(Default)]
pub struct RagdollWorld {
    physics: Box<RapierPhysics>,
    /// While the character has ragdolls.
    ground: Option<SolidGround>,
}

struct SolidGround {
    terrain: Terrain,
    centre: Vec3,
    colliders: Vec<ColliderHandle>,
}

impl RagdollWorld {
    /// Does a frame's physics, after the character's update.
    pub fn step(
        &mut self,
        instance: &mut Instance,
        scratch: &mut Scratch,
        terrain: Terrain,
        dt: f32,
        detail: Detail,
    ) {
        // An instance that has been replaced leaves its bodies behind, and they go with their world.
        if self.ground.is_some() && !instance.has_ragdolls() {
            *self = Self::default();
        }
        instance.before_physics(scratch, &mut *self.physics, detail);
        if instance.has_ragdolls() {
            self.lay_ground(terrain, instance.world_transform().translation.into());
            self.physics.step(dt);
        }
        instance.after_physics(&*self.physics);
    }

    /// Gives an impulse to the first body within `reach` of a ray. Returns whether there was one.
    pub fn push(&mut self, origin: Vec3, direction: Vec3, reach: f32, impulse: Vec3) -> bool {
        self.physics.push(origin, direction, reach, impulse)
    }

    fn lay_ground(&mut self, terrain: Terrain, centre: Vec3) {
        let reach = SOLID_TREADS * terrain.tread;
        let is_near = |laid: &SolidGround| terrain.is_level() || laid.centre.distance(centre) < 0.4 * reach;
        if self.ground.as_ref().is_some_and(|laid| laid.terrain == terrain && is_near(laid)) {
            return;
        }
        let world = &mut self.physics.world;
        for collider in self.ground.take().into_iter().flat_map(|laid| laid.colliders) {
            world.remove_collider(collider);
        }
        let shapes: Vec<ColliderBuilder> = if terrain.is_level() {
            vec![ColliderBuilder::new(SharedShape::halfspace(Vec3::Y))]
        } else {
            terrain
                .blocks(centre, reach)
                .filter_map(|corners| ColliderBuilder::convex_hull(&corners))
                .collect()
        };
        let colliders =
            shapes.into_iter().map(|shape| world.insert_collider(shape.friction(GROUND_FRICTION), None));
        self.ground = Some(SolidGround { terrain, centre, colliders: colliders.collect() });
    }
}

/// The physics of a character that plays without the preview: level ground, and nothing else.
pub fn on_flat_ground() -> Simulation {
    let mut world = RagdollWorld::default();
    Box::new(move |instance, scratch, dt, detail| {
        world.step(instance, scratch, Terrain::default(), dt, detail)
    })
}
