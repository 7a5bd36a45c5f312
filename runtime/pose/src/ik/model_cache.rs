//! The joints' transforms in the character's space, each worked out when a solver first reads it.

use std::cell::Cell;

use glam::{Affine3A, Mat3A, Vec3};

use super::chain::Link;
use crate::block::{Block, LANES, Row, SCALE, blocks_for};
use crate::model_space::local_matrices;
use crate::simd::{Kernel, Lanes};
use crate::{Backend, Pose, Skeleton};

/// A scale whose axes differ by less than this share is even. That leaves under a millimetre in a metre.
const EVEN: f32 = 1e-3;

/// Working memory for a [`Rig`](super::Rig). Solvers that follow each other on one pose share what it holds.
#[derive(Clone, Debug, Default)]
pub struct ModelCache {
    transforms: Vec<Affine3A>,
    states: Vec<State>,
    /// The joints on the way up to a known one.
    path: Vec<u16>,
    /// The local matrices of the blocks on that way, by column and then by row.
    locals: Vec<[Row; 12]>,
    links: Vec<Link>,
}

/// If a joint is known, so are all its ancestors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
enum State {
    Unknown,
    Even,
    /// Its own scale or an ancestor's is uneven.
    Uneven,
}

/// A cache that fills as it is read.
#[derive(Clone, Copy)]
pub(super) struct Models<'a> {
    transforms: &'a [Cell<Affine3A>],
    states: &'a [Cell<State>],
    path: &'a [Cell<u16>],
    locals: &'a [Cell<[Row; 12]>],
}

impl ModelCache {
    /// With room for so many joints.
    pub fn new(joints: usize) -> Self {
        let mut cache = Self::default();
        cache.reset(joints);
        cache
    }

    /// Forgets everything, for another pose. It allocates only if it has never held so many joints.
    #[inline]
    pub fn reset(&mut self, joints: usize) {
        if self.transforms.len() < joints {
            self.transforms.resize(joints, Affine3A::IDENTITY);
            self.path.resize(joints, 0);
            self.locals.resize(blocks_for(joints), [Row::ZERO; 12]);
            self.links.resize(joints, Link::STILL);
        }
        self.states.clear();
        self.states.resize(joints, State::Unknown);
    }

    #[inline]
    pub(super) fn parts(&mut self) -> (Models<'_>, &mut [Link]) {
        fn cells<T>(items: &mut [T]) -> &[Cell<T>] {
            Cell::from_mut(items).as_slice_of_cells()
        }
        let models = Models {
            transforms: cells(&mut self.transforms),
            states: cells(&mut self.states),
            path: cells(&mut self.path),
            locals: cells(&mut self.locals),
        };
        (models, &mut self.links)
    }
}

impl Models<'_> {
    #[inline(always)]
    pub fn get(&self, pose: &Pose, skeleton: &Skeleton, joint: usize) -> Affine3A {
        if self.states[joint].get() == State::Unknown {
            self.compute(pose, skeleton, joint);
        }
        self.transforms[joint].get()
    }

    /// Whether a joint's scale, or that of an ancestor, is uneven.
    #[inline(always)]
    pub fn is_uneven(&self, pose: &Pose, skeleton: &Skeleton, joint: usize) -> bool {
        self.get(pose, skeleton, joint);
        self.states[joint].get() == State::Uneven
    }

    /// Call it when a joint has changed.
    #[inline]
    pub fn forget(&self, skeleton: &Skeleton, joint: usize) {
        if self.states[joint].get() != State::Unknown {
            self.states[skeleton.subtree(joint)].iter().for_each(|state| state.set(State::Unknown));
        }
    }

    pub fn forget_all(&self) {
        self.states.iter().for_each(|state| state.set(State::Unknown));
    }

    #[cold]
    #[inline(never)]
    fn compute(&self, pose: &Pose, skeleton: &Skeleton, joint: usize) {
        Backend::best().run(Compute { models: self, pose, skeleton, joint });
    }
}

/// Works out a joint's transform, and those of its ancestors that are not known.
struct Compute<'a> {
    models: &'a Models<'a>,
    pose: &'a Pose,
    skeleton: &'a Skeleton,
    joint: usize,
}

impl Kernel for Compute<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { models: &Models { transforms, states, path, locals }, pose, skeleton, joint } = self;
        let (mut above, mut depth, mut last_block) = (Some(joint), 0, usize::MAX);
        while let Some(joint) = above.filter(|&joint| states[joint].get() == State::Unknown) {
            // The joints of a limb are mostly neighbours, so one block's matrices serve several.
            let block = &pose.blocks()[joint / LANES];
            if joint / LANES != last_block {
                last_block = joint / LANES;
                locals[last_block].set(local_rows::<L>(block));
            }
            states[joint].set(state_of(block, joint % LANES));
            path[depth].set(joint as u16);
            depth += 1;
            above = skeleton.parent(joint);
        }
        let mut model = above.map_or(Affine3A::IDENTITY, |known| transforms[known].get());
        let mut state = above.map_or(State::Even, |known| states[known].get());
        for joint in path[..depth].iter().rev() {
            let joint = usize::from(joint.get());
            let (rows, Mat3A { x_axis, y_axis, z_axis }) =
                (locals[joint / LANES].as_array_of_cells(), model.matrix3);
            let column = |index: usize| {
                let number = |row: usize| rows[3 * index + row].get().0[joint % LANES];
                x_axis * number(0) + y_axis * number(1) + z_axis * number(2)
            };
            model = Affine3A::from_cols(column(0), column(1), column(2), model.translation + column(3));
            state = state.max(states[joint].get());
            transforms[joint].set(model);
            states[joint].set(state);
        }
    }
}

#[inline(always)]
fn local_rows<L: Lanes>(block: &Block) -> [Row; 12] {
    let mut rows = [Row::ZERO; 12];
    for part in 0..L::PARTS {
        for (numbers, row) in local_matrices::<L>(block, part).as_flattened().iter().zip(&mut rows) {
            numbers.store(&mut row.0, part);
        }
    }
    rows
}

/// That of a joint by its own scale.
#[inline(always)]
fn state_of(block: &Block, lane: usize) -> State {
    let [x, y, z] = [block[SCALE].0[lane], block[SCALE + 1].0[lane], block[SCALE + 2].0[lane]];
    if x == y && x == z {
        return State::Even;
    }
    let size = Vec3::new(x, y, z).abs();
    if size.min_element() < (1.0 - EVEN) * size.max_element() { State::Uneven } else { State::Even }
}
