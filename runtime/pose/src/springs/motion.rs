//! What springs remember from one pose to the next. Places are in the character's space as it was at that pose, so
//! they are as exact far from the world's origin as near it.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::Springs;
use crate::block::{LANES, Row};
use crate::simd::{Backend, Kernel, Lanes, Vectors};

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

/// A joint that chains hang from.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    /// Its origin.
    pub position: Vec3A,
    /// Its rotation.
    pub rotation: Quat,
}

/// The tails of a batch. One that is not finite has no place yet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tails {
    /// After the step before the last.
    pub previous: Vectors<Row>,
    /// After the last step.
    pub current: Vectors<Row>,
    /// In the last pose.
    pub shown: Vectors<Row>,
}

/// `vectors` in the lanes in which `sum` is finite.
#[inline(always)]
fn where_finite<W: Lanes>(sum: Vectors<W>, vectors: Vectors<W>, otherwise: Vectors<W>) -> Vectors<W> {
    vectors.where_below((sum.x + sum.y + sum.z) * W::splat(0.0), W::splat(1.0), otherwise)
}

/// Processors differ in the bits of what is not a number, so none is kept.
#[inline(always)]
fn finite_or_nowhere<W: Lanes>(vectors: Vectors<W>) -> Vectors<W> {
    where_finite(vectors, vectors, Vectors::splat(Vec3A::splat(Springs::NOWHERE)))
}

impl Tails {
    pub const NOWHERE: Self = {
        let row = Row([Springs::NOWHERE; LANES]);
        let nowhere = Vectors { x: row, y: row, z: row };
        Self { previous: nowhere, current: nowhere, shown: nowhere }
    };

    /// Puts each tail that has no place at `rest`, standing still. Returns `previous` and `current`.
    #[inline(always)]
    pub fn place_missing<W: Lanes>(&mut self, rest: Vectors<W>) -> [Vectors<W>; 2] {
        let (previous, current, rest) = (self.previous.load(), self.current.load(), finite_or_nowhere(rest));
        let sum = previous + current;
        let (previous, current) = (where_finite(sum, previous, rest), where_finite(sum, current, rest));
        self.previous = previous.rows();
        self.current = current.rows();
        [previous, current]
    }

    #[inline(always)]
    pub fn show<W: Lanes>(&mut self, at: Vectors<W>) {
        self.shown = finite_or_nowhere(at).rows();
    }

    #[inline(always)]
    fn rows(&mut self) -> [&mut Row; Springs::TAIL_NUMBERS] {
        let Self { previous: a, current: b, shown: c } = self;
        [&mut a.x, &mut a.y, &mut a.z, &mut b.x, &mut b.y, &mut b.z, &mut c.x, &mut c.y, &mut c.z]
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
    /// How many numbers a bone's tail has: its place after the step before the last, after the last, and in the last pose.
    pub const TAIL_NUMBERS: usize = 9;
    /// The numbers of a tail that starts where the animation has it.
    pub const NOWHERE: f32 = f32::INFINITY;

    /// Fills in the tails of [`particle_joints`](Self::particle_joints). `numbers` holds the first number of each, then
    /// the second of each, and so on.
    #[inline]
    pub fn read_tails<T>(&self, motion: &mut Motion, numbers: &[T], read: impl Fn(&T) -> f32) {
        motion.tails.resize(self.batches.len(), Tails::NOWHERE);
        let (count, mut first) = (numbers.len() / Self::TAIL_NUMBERS, 0);
        for (batch, tails) in self.batches.iter().zip(&mut motion.tails) {
            for (index, row) in tails.rows().into_iter().enumerate() {
                // Lanes beyond the batch's count are never looked at, so a whole row can be copied.
                let numbers = &numbers[index * count + first..];
                match numbers.first_chunk::<LANES>() {
                    Some(whole) => row.0 = std::array::from_fn(|lane| read(&whole[lane])),
                    None => row.0.iter_mut().zip(numbers).for_each(|(lane, number)| *lane = read(number)),
                }
            }
            first += batch.count;
        }
    }

    /// Writes those tails back.
    #[inline]
    pub fn write_tails<T>(&self, motion: &mut Motion, numbers: &mut [T], write: impl Fn(f32) -> T) {
        let (count, mut first) = (numbers.len() / Self::TAIL_NUMBERS, 0);
        for (batch, tails) in self.batches.iter().zip(&mut motion.tails) {
            for (index, row) in tails.rows().into_iter().enumerate() {
                let numbers = &mut numbers[index * count + first..][..batch.count];
                match numbers.first_chunk_mut::<LANES>() {
                    Some(whole) => *whole = std::array::from_fn(|lane| write(row.0[lane])),
                    None => numbers.iter_mut().zip(row.0).for_each(|(number, lane)| *number = write(lane)),
                }
            }
            first += batch.count;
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
