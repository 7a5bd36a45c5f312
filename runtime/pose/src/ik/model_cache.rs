//! The joints' transforms in the character's space, each worked out when a solver first reads it.

use std::cell::Cell;

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::{Pose, Skeleton, Transform};

/// A scale whose axes differ by less than this share is even. That leaves under a millimetre in a metre.
const EVEN: f32 = 1e-3;

/// Working memory for a [`Rig`](super::Rig). Solvers that follow each other on one pose share what it holds.
#[derive(Clone, Debug, Default)]
pub struct ModelCache {
    transforms: Vec<Affine3A>,
    states: Vec<State>,
    /// The joints on the way up to a known one.
    path: Vec<u16>,
}

/// If a joint is known, so are all its ancestors.
#[derive(Clone, Copy, Debug, PartialEq)]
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
        }
        self.states.clear();
        self.states.resize(joints, State::Unknown);
    }

    #[inline]
    pub(super) fn models(&mut self) -> Models<'_> {
        fn cells<T>(items: &mut [T]) -> &[Cell<T>] {
            Cell::from_mut(items).as_slice_of_cells()
        }
        Models {
            transforms: cells(&mut self.transforms),
            states: cells(&mut self.states),
            path: cells(&mut self.path),
        }
    }
}

impl Models<'_> {
    #[inline]
    pub fn get(&self, pose: &Pose, skeleton: &Skeleton, joint: usize) -> Affine3A {
        if self.states[joint].get() == State::Unknown {
            self.compute(pose, skeleton, joint);
        }
        self.transforms[joint].get()
    }

    /// Whether a joint's scale, or that of an ancestor, is uneven.
    #[inline]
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

    fn compute(&self, pose: &Pose, skeleton: &Skeleton, joint: usize) {
        let (mut above, mut depth) = (Some(joint), 0);
        while let Some(joint) = above.filter(|&joint| self.states[joint].get() == State::Unknown) {
            self.path[depth].set(joint as u16);
            depth += 1;
            above = skeleton.parent(joint);
        }
        let mut model = above.map_or(Affine3A::IDENTITY, |known| self.transforms[known].get());
        let mut state = above.map_or(State::Even, |known| self.states[known].get());
        for joint in self.path[..depth].iter().rev().map(|joint| usize::from(joint.get())) {
            let Transform { translation, rotation, scale } = pose.joint(joint);
            model.translation += model.matrix3 * Vec3A::from(translation);
            model.matrix3 *= rotation_matrix(rotation);
            if scale != Vec3::ONE {
                model.matrix3 = model.matrix3.mul_diagonal_scale(scale);
                if scale.abs().min_element() < (1.0 - EVEN) * scale.abs().max_element() {
                    state = State::Uneven;
                }
            }
            self.transforms[joint].set(model);
            self.states[joint].set(state);
        }
    }
}

/// glam works this out a number at a time.
#[inline(always)]
fn rotation_matrix(rotation: Quat) -> Mat3A {
    let q = Vec4::from(rotation);
    let twice = q + q;
    let column = |axis: Vec4, first: Vec4, first_signs: [f32; 4], second: Vec4, second_signs: [f32; 4]| {
        Vec3A::from_vec4(axis + first * Vec4::from(first_signs) + second * Vec4::from(second_signs))
    };
    Mat3A::from_cols(
        column(
            Vec4::X,
            q.yxxw() * twice.yyzw(),
            [-1.0, 1.0, 1.0, 0.0],
            q.zwww() * twice.zzyw(),
            [-1.0, 1.0, -1.0, 0.0],
        ),
        column(
            Vec4::Y,
            q.xxyw() * twice.yxzw(),
            [1.0, -1.0, 1.0, 0.0],
            q.wzww() * twice.zzxw(),
            [-1.0, -1.0, 1.0, 0.0],
        ),
        column(
            Vec4::Z,
            q.xyxw() * twice.zzxw(),
            [1.0, 1.0, -1.0, 0.0],
            q.wwyw() * twice.yxyw(),
            [1.0, -1.0, -1.0, 0.0],
        ),
    )
}
