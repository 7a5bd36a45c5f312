//! What springs remember from one pose to the next. Places are in the character's space as it was at that pose, so
//! they are as exact far from the world's origin as near it.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use crate::ik::rotation_of;

/// The state of one [`Springs`](super::Springs).
#[derive(Clone, Debug)]
pub struct Motion {
    /// Without it, the springs start at rest.
    pub progress: Option<Progress>,
    /// One for each of `particle_joints`. `None` starts where the animation has it.
    pub particles: Vec<Option<Particle>>,
    /// Where the joints that chains hang from were. With this or `colliders` left empty, they have not moved.
    pub anchors: Vec<Anchor>,
    /// Two points of each collider.
    pub colliders: Vec<[Vec3A; 2]>,
}

/// When and where the last pose was.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// In seconds.
    pub time: f64,
    /// How much of a step that pose showed.
    pub phase: f32,
    /// From the character's space to that of inertia.
    pub place: Affine3A,
    /// How fast the character travelled, along its own axes.
    pub velocity: Vec3,
}

/// A bone's tail.
#[derive(Clone, Copy, Debug)]
pub struct Particle {
    /// After the step before the last.
    pub previous: Vec3A,
    /// After the last step.
    pub current: Vec3A,
    /// In the last pose.
    pub shown: Vec3A,
}

/// A joint that chains hang from.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    /// Its origin.
    pub position: Vec3A,
    /// Its rotation.
    pub rotation: Quat,
}

impl Particle {
    pub(super) fn still(at: Vec3A) -> Self {
        Self { previous: at, current: at, shown: at }
    }
}

impl Motion {
    /// Takes all places into the character's new space.
    pub(super) fn transform(&mut self, by: Affine3A) {
        for particle in self.particles.iter_mut().flatten() {
            particle.previous = by.transform_point3a(particle.previous);
            particle.current = by.transform_point3a(particle.current);
            particle.shown = by.transform_point3a(particle.shown);
        }
        let turn = rotation_of(by);
        for anchor in &mut self.anchors {
            anchor.position = by.transform_point3a(anchor.position);
            anchor.rotation = turn * anchor.rotation;
        }
        for end in self.colliders.as_flattened_mut() {
            *end = by.transform_point3a(*end);
        }
    }

    /// Keeps the whole step that has been shown.
    pub(super) fn keep_step(&mut self) {
        for particle in self.particles.iter_mut().flatten() {
            particle.previous = particle.current;
            particle.current = particle.shown;
        }
    }

    /// A sum is finite only if all its terms are.
    pub(super) fn is_finite(&self) -> bool {
        let tails = self.particles.iter().flatten().map(|it| it.previous + it.current + it.shown);
        let anchors = self.anchors.iter().map(|it| it.position + it.rotation.length_squared());
        tails.chain(anchors).chain(self.colliders.as_flattened().iter().copied()).sum::<Vec3A>().is_finite()
    }
}
