//! What springs remember from one pose to the next. Places are in the character's space as it was at that pose, so
//! they are as exact far from the world's origin as near it.

use glam::{Affine3A, BVec4A, Quat, Vec3, Vec3A, Vec4};

use super::Springs;
use super::lanes::Vectors;
use crate::ik::rotation_of;

/// The state of one [`Springs`](super::Springs).
#[derive(Clone, Debug)]
pub struct Motion {
    /// Without it, the springs start at rest.
    pub progress: Option<Progress>,
    /// Those of each batch.
    pub(super) tails: Vec<Tails>,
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
    pub previous: Vec3,
    /// After the last step.
    pub current: Vec3,
    /// In the last pose.
    pub shown: Vec3,
}

/// A joint that chains hang from.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    /// Its origin.
    pub position: Vec3A,
    /// Its rotation.
    pub rotation: Quat,
}

/// The particles of a batch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tails {
    pub previous: Vectors,
    pub current: Vectors,
    pub shown: Vectors,
    /// A bit for each lane that has one.
    placed: u32,
}

impl Tails {
    /// Gives a still particle to each lane that swings and has none, and takes those of the other lanes away.
    #[inline(always)]
    pub fn place_missing(&mut self, at: Vectors, swings: BVec4A) {
        for lane in super::lanes::each_lane(swings.bitmask() & !self.placed) {
            self.previous.set(lane, at.get(lane).to_array());
            self.current.set(lane, at.get(lane).to_array());
        }
        self.placed = swings.bitmask();
    }

    /// A sum is finite only if all its terms are.
    fn is_finite(&self) -> bool {
        let sum = self.previous + self.current + self.shown;
        ((sum.x + sum.y + sum.z) * 0.0).cmpeq(Vec4::ZERO).bitmask() & self.placed == self.placed
    }
}

impl Springs {
    /// Fills in the particle of each of [`particle_joints`](Self::particle_joints). One that is `None` starts where
    /// the animation has it.
    #[inline]
    pub fn set_particles(&self, motion: &mut Motion, mut particles: impl Iterator<Item = Option<Particle>>) {
        motion.tails.clear();
        motion.tails.resize(self.batches.len(), Tails::default());
        for (batch, tails) in self.batches.iter().zip(&mut motion.tails) {
            for lane in 0..batch.count.min(super::LANES) {
                let Some(Particle { previous, current, shown }) = particles.next().flatten() else {
                    continue;
                };
                tails.previous.set(lane, previous.to_array());
                tails.current.set(lane, current.to_array());
                tails.shown.set(lane, shown.to_array());
                tails.placed |= 1 << lane;
            }
        }
    }

    /// Visits those particles, in the same order.
    #[inline]
    pub fn particles(&self, motion: &Motion, mut visit: impl FnMut(Option<Particle>)) {
        for (batch, tails) in self.batches.iter().zip(&motion.tails) {
            for lane in 0..batch.count.min(super::LANES) {
                let point = |Vectors { x, y, z }: &Vectors| {
                    Vec3::new(x.as_ref()[lane], y.as_ref()[lane], z.as_ref()[lane])
                };
                visit((tails.placed & 1 << lane != 0).then(|| Particle {
                    previous: point(&tails.previous),
                    current: point(&tails.current),
                    shown: point(&tails.shown),
                }));
            }
        }
    }
}

impl Motion {
    /// Takes all places into the character's new space.
    pub(super) fn transform(&mut self, by: Affine3A) {
        for tails in &mut self.tails {
            tails.previous = tails.previous.transformed(&by);
            tails.current = tails.current.transformed(&by);
            tails.shown = tails.shown.transformed(&by);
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
        for tails in &mut self.tails {
            tails.previous = tails.current;
            tails.current = tails.shown;
        }
    }

    pub(super) fn is_finite(&self) -> bool {
        let anchors = self.anchors.iter().map(|it| it.position + it.rotation.length_squared());
        let body = anchors.sum::<Vec3A>() + self.colliders.as_flattened().iter().sum::<Vec3A>();
        body.is_finite() && self.tails.iter().all(Tails::is_finite)
    }
}
