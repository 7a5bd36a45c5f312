//! Where a character stands: the ground that it follows, and the physics world that its ragdolls are in.

use glam::{Affine3A, Quat, Vec3};
use limber_document::kinds::{FootPlacement, Ground, Space};
use limber_document::{Document, Key};
use limber_rapier::RapierPhysics;
use limber_rapier::rapier3d::prelude::{ColliderBuilder, ColliderHandle, SharedShape};
use limber_runtime::{Detail, Instance, Scratch, Skeleton, Value};

use super::debugger::Debugger;
use crate::terrain::Terrain;

/// Further from the origin than this, floats are too coarse to draw a character steadily.
const FURTHEST: f32 = 2000.0;
/// How many treads of solid ground lie on each side of a ragdoll.
const SOLID_TREADS: f32 = 16.0;
/// How far ahead of the ankle the toes are, in treads. A foot stands on the higher of the two.
const FOOT_LENGTH: f32 = 0.3;

/// What all the characters in the preview stand on.
#[derive(Default)]
pub struct Land {
    pub terrain: Terrain,
    probes: Vec<Probe>,
}

/// A foot whose ground the preview looks for, as a game would, with the parameters that it goes into.
struct Probe {
    joint: usize,
    height: Option<String>,
    normal: Option<String>,
    in_world: bool,
}

impl Land {
    pub fn new(document: &Document, skeleton: &Skeleton, ground: Ground) -> Self {
        if ground == Ground::Flat {
            return Self::default();
        }
        let joints = (0..skeleton.len()).map(|joint| skeleton.rest_pose().model_transform(skeleton, joint));
        let tall = joints.map(|joint| joint.translation.y).fold(0.01, f32::max);
        let terrain = Terrain { tread: 0.36 * tall, rise: 0.085 * tall, stepped: ground == Ground::Stepped };

        let parameter = |source: &Option<Key>| {
            Some(document.name(document.parameter_behind(source.as_ref()?)?)?.to_owned())
        };
        let nodes = document.items().filter_map(|(key, _)| document.get::<FootPlacement>(key));
        let probes = nodes.flat_map(|node| node.feet.iter().map(|foot| (foot, node.space))).filter_map(
            |(foot, space)| {
                let (height, normal) = (parameter(&foot.height.source), parameter(&foot.normal.source));
                Some(Probe {
                    joint: skeleton.find(&foot.joint)?,
                    height,
                    normal,
                    in_world: space == Space::World,
                })
            },
        );
        Self { terrain, probes: probes.collect() }
    }

    /// Tells a character of the ground under its feet, which are at `joints`.
    pub fn feel(&self, instance: &mut Instance, world: Affine3A, joints: &[glam::Mat4]) {
        for (probe, foot) in self.probes.iter().filter_map(|probe| Some((probe, joints.get(probe.joint)?))) {
            let ankle = world.transform_point3(foot.w_axis.truncate());
            let toes = ankle + world.transform_vector3(Vec3::Z) * FOOT_LENGTH * self.terrain.tread;
            let (mut height, mut normal) = (self.terrain.height(ankle), self.terrain.normal(ankle));
            if self.terrain.stepped {
                height = height.max(self.terrain.height(toes));
            }
            if !probe.in_world {
                (height, normal) = (height - world.translation.y, world.inverse().transform_vector3(normal));
            }
            for (name, value) in
                [(&probe.height, Value::Float(height)), (&probe.normal, Value::Vector(normal))]
            {
                name.as_ref().and_then(|name| instance.set_value(name, value).ok());
            }
        }
    }
}

/// How a driver moves a character in one frame.
#[derive(Clone, Copy, Default)]
pub struct Steer {
    /// The way to face, in radians from +Z towards +X.
    pub facing: Option<f32>,
    /// In place of root motion.
    pub velocity: Option<Vec3>,
}

/// One frame of the preview, for any character in it.
pub struct Tick<'a> {
    pub dt: f32,
    pub land: &'a Land,
    pub detail: Detail,
    pub scratch: &'a mut Scratch,
    /// Records the next character that advances.
    pub debugger: Option<&'a mut Debugger>,
}

/// Each character has a world of its own, since a twin stands in the very same place.
#[derive(Default)]
pub struct Footing {
    /// How high above the ground root motion or the pointer has taken the character.
    pub lift: f32,
    /// While the character has ragdolls.
    pub physics: Option<Box<RapierPhysics>>,
    /// The colliders of uneven ground, with its shape and the point that they lie around.
    solid: Option<(Terrain, Vec3, Vec<ColliderHandle>)>,
}

impl Footing {
    /// Plays one frame as a game would. Returns false if the character had to be put back at the origin.
    pub fn advance(
        &mut self,
        instance: &mut Instance,
        world: &mut Affine3A,
        steer: Steer,
        tick: &mut Tick<'_>,
    ) -> bool {
        if let Some(facing) = steer.facing {
            *world =
                Affine3A::from_rotation_translation(Quat::from_rotation_y(facing), world.translation.into());
        }
        instance.set_world_transform(*world).ok();
        if let Some(debugger) = tick.debugger.take() {
            debugger.record(instance, tick.dt);
        }
        instance.update(tick.dt).ok();
        match steer.velocity {
            Some(velocity) => *world = Affine3A::from_translation(velocity * tick.dt) * *world,
            None => {
                *world *= instance.root_motion().to_affine();
                self.lift += instance.root_motion().translation().y;
            }
        }
        let near = world.translation.length() < FURTHEST && self.lift.abs() < FURTHEST;
        if !near {
            (*world, self.lift) = (Affine3A::IDENTITY, 0.0);
        }
        world.translation.y = tick.land.terrain.stance(world.translation.into()) + self.lift;
        instance.set_world_transform(*world).ok();
        self.simulate(instance, world.translation.into(), tick);
        near
    }

    fn simulate(&mut self, instance: &mut Instance, here: Vec3, tick: &mut Tick<'_>) {
        // An instance that has been replaced leaves its bodies behind, and they go with their world.
        let mut physics = self.physics.take().filter(|_| instance.has_ragdolls()).unwrap_or_else(|| {
            self.solid = None;
            Box::default()
        });
        instance.before_physics(tick.scratch, &mut *physics, tick.detail);
        if instance.has_ragdolls() {
            self.lay_ground(&mut physics, tick.land.terrain, here);
            physics.step(tick.dt);
            instance.after_physics(&*physics);
            self.physics = Some(physics);
        }
    }

    fn lay_ground(&mut self, physics: &mut RapierPhysics, terrain: Terrain, here: Vec3) {
        let reach = SOLID_TREADS * terrain.tread;
        let fits = |laid: &Terrain, around: &Vec3| {
            *laid == terrain && (terrain.is_level() || around.distance(here) < 0.4 * reach)
        };
        if self.solid.as_ref().is_some_and(|(laid, around, _)| fits(laid, around)) {
            return;
        }
        for collider in self.solid.take().into_iter().flat_map(|solid| solid.2) {
            physics.world.remove_collider(collider);
        }
        let shapes: Vec<ColliderBuilder> = match terrain.is_level() {
            true => vec![ColliderBuilder::new(SharedShape::halfspace(Vec3::Y))],
            false => terrain
                .blocks(here, reach)
                .filter_map(|corners| ColliderBuilder::convex_hull(&corners))
                .collect(),
        };
        let colliders =
            shapes.into_iter().map(|shape| physics.world.insert_collider(shape.friction(0.8), None));
        self.solid = Some((terrain, here, colliders.collect()));
    }
}
