//! What springs remember from one pose to the next. Places are in the character's space as it was at that pose, so
//! they are as exact far from the world's origin as near it.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::Springs;
use crate::block::{LANES, Row};
use crate::simd::{Backend, Kernel, Lanes, Vectors, each_lane};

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
    /// Without it, the tail starts where the animation has it.
    pub is_placed: bool,
    /// After the step before the last, after the last step, and in the last pose.
    pub places: [[f32; 3]; 3],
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
    pub previous: Vectors<Row>,
    pub current: Vectors<Row>,
    pub shown: Vectors<Row>,
    /// A bit for each lane that has one.
    placed: u32,
}

impl Tails {
    /// Gives a still particle to each lane that swings and has none, and takes those of the other lanes away.
    #[inline(always)]
    pub fn place_missing<W: Lanes>(&mut self, at: Vectors<W>, swings: u32) {
        if swings & !self.placed != 0 {
            let at = at.rows();
            for lane in each_lane(swings & !self.placed) {
                self.previous.set(lane, at.get(lane).to_array());
                self.current.set(lane, at.get(lane).to_array());
            }
        }
        self.placed = swings;
    }

    /// Lets go of a particle that has left the finite numbers, so that it starts again.
    #[inline(always)]
    pub fn show<W: Lanes>(&mut self, at: Vectors<W>) {
        self.shown = at.rows();
        let sum = at + self.current.load() + self.previous.load();
        self.placed &= ((sum.x + sum.y + sum.z) * W::splat(0.0)).below(W::splat(1.0));
    }
}

struct TransformTails<'a> {
    tails: &'a mut [Tails],
    by: Affine3A,
}

impl Kernel for TransformTails<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        for tails in self.tails {
            for points in [&mut tails.previous, &mut tails.current, &mut tails.shown] {
                *points = points.load::<L::Whole>().transformed(&self.by).rows();
            }
        }
    }
}

impl Springs {
    /// Fills in the particle of each of [`particle_joints`](Self::particle_joints), from a list in that order.
    #[inline]
    pub fn read_particles<T>(&self, motion: &mut Motion, mut list: &[T], read: impl Fn(&T) -> Particle) {
        motion.tails.resize(self.batches.len(), Tails::default());
        for (batch, tails) in self.batches.iter().zip(&mut motion.tails) {
            let mut placed = 0;
            for (lane, item) in
                list.split_off(..batch.count.min(LANES)).unwrap_or_default().iter().enumerate()
            {
                let Particle { is_placed, places: [previous, current, shown] } = read(item);
                tails.previous.set(lane, previous);
                tails.current.set(lane, current);
                tails.shown.set(lane, shown);
                placed |= u32::from(is_placed) << lane;
            }
            tails.placed = placed;
        }
    }

    /// Writes those particles back.
    #[inline]
    pub fn write_particles<T>(&self, motion: &Motion, mut list: &mut [T], write: impl Fn(Particle) -> T) {
        for (batch, tails) in self.batches.iter().zip(&motion.tails) {
            for (lane, item) in
                list.split_off_mut(..batch.count.min(LANES)).unwrap_or_default().iter_mut().enumerate()
            {
                let point = |Vectors { x, y, z }: &Vectors<Row>| [x.0[lane], y.0[lane], z.0[lane]];
                let is_placed = tails.placed & 1 << lane != 0;
                let places = [point(&tails.previous), point(&tails.current), point(&tails.shown)];
                *item = write(Particle { is_placed, places: if is_placed { places } else { [[0.0; 3]; 3] } });
            }
        }
    }
}

impl Motion {
    /// Takes all places into the character's new space. `turn` is the rotation of `by`.
    pub(super) fn transform(&mut self, backend: Backend, by: Affine3A, turn: Quat) {
        backend.run(TransformTails { tails: &mut self.tails, by });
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

    /// A sum is finite only if all its terms are.
    pub(super) fn body_is_finite(&self) -> bool {
        let anchors = self.anchors.iter().map(|it| it.position + it.rotation.length_squared());
        let body = anchors.sum::<Vec3A>() + self.colliders.as_flattened().iter().sum::<Vec3A>();
        body.is_finite()
    }
}
