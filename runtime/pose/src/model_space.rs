//! Work that follows the hierarchy: from each joint's parent's space to the character's.

use glam::{Affine3A, BVec4A, Mat4, Vec4};

use crate::block::{Block, LANES, SCALE, TRANSLATION};
use crate::simd::{DEGENERATE, Kernel, Lanes, Matrices, Quaternions};
use crate::{Backend, Pose, Skeleton};

impl Pose {
    /// Writes each joint's transform in the character's space to the start of `out`. The runtime's
    /// `Skin` makes skinning matrices of them.
    ///
    /// # Panics
    /// If the pose and the skeleton differ in length, or `out` is shorter.
    #[inline]
    pub fn model_matrices(&self, skeleton: &Skeleton, out: &mut [Mat4]) {
        self.model_matrices_with(Backend::best(), skeleton, out);
    }

    /// [`Pose::model_matrices`] on a chosen back end.
    #[doc(hidden)]
    pub fn model_matrices_with(&self, backend: Backend, skeleton: &Skeleton, out: &mut [Mat4]) {
        self.assert_fits(skeleton);
        assert!(out.len() >= self.len(), "{} matrices cannot hold {} joints", out.len(), self.len());
        let out = &mut out[..self.len()];
        backend.run(ModelMatrices {
            blocks: self.blocks(),
            roots: skeleton.roots(),
            order: skeleton.by_depth(),
            out,
        });
    }

    /// One joint's transform in the character's space. It walks the joint's ancestors, so
    /// [`Pose::model_matrices`] is quicker for more than a few joints.
    ///
    /// # Panics
    /// If the pose and the skeleton differ in length, or have no such joint.
    pub fn model_transform(&self, skeleton: &Skeleton, joint: usize) -> Affine3A {
        self.assert_fits(skeleton);
        let chain = std::iter::successors(Some(joint), |&joint| skeleton.parent(joint));
        chain.fold(Affine3A::IDENTITY, |descendants, joint| {
            let mut local = self.joint(joint);
            let rotation = self.rotation(joint).normalized();
            local.rotation = glam::Quat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w);
            local.to_affine() * descendants
        })
    }

    /// As [`Pose::blend`], but rotations blend in the character's space: a masked upper body faces
    /// where it does in `other`, whatever the hips do. `other` is left unspecified.
    ///
    /// # Panics
    /// As [`Pose::blend`], or if the poses and the skeleton differ in length.
    #[doc(hidden)]
    pub fn blend_in_model_space(
        &mut self,
        backend: Backend,
        skeleton: &Skeleton,
        other: &mut Pose,
        weight: f32,
        mask: Option<&[f32]>,
    ) {
        self.compose_rotations(backend, skeleton);
        other.compose_rotations(backend, skeleton);
        self.blend(backend, other, weight, mask);
        self.decompose_rotations(skeleton);
    }

    /// As [`Pose::add`], but each rotation of `difference` is a turn about the character's axes: an aim pitches up
    /// whatever the hips do. `difference` is left unspecified.
    ///
    /// # Panics
    /// As [`Pose::blend_in_model_space`].
    #[doc(hidden)]
    pub fn add_in_model_space(
        &mut self,
        backend: Backend,
        skeleton: &Skeleton,
        difference: &mut Pose,
        weight: f32,
        mask: Option<&[f32]>,
    ) {
        self.compose_rotations(backend, skeleton);
        // Adding multiplies on the right, and on inverses that is multiplying on the left.
        self.invert_rotations();
        difference.invert_rotations();
        self.add(backend, difference, weight, mask);
        self.invert_rotations();
        self.decompose_rotations(skeleton);
    }

    /// Replaces each rotation by that in the character's space.
    #[doc(hidden)]
    pub fn compose_rotations(&mut self, backend: Backend, skeleton: &Skeleton) {
        self.assert_fits(skeleton);
        self.normalize(backend);
        for joint in 0..skeleton.len() {
            if let Some(parent) = skeleton.parent(joint) {
                self.set_rotation(joint, self.rotation(parent).times(self.rotation(joint)));
            }
        }
    }

    /// Children come first, while their parents are still in the character's space.
    fn decompose_rotations(&mut self, skeleton: &Skeleton) {
        for joint in (0..skeleton.len()).rev() {
            if let Some(parent) = skeleton.parent(joint) {
                let Quaternions { x, y, z, w } = self.rotation(parent);
                self.set_rotation(joint, Quaternions { x: -x, y: -y, z: -z, w }.times(self.rotation(joint)));
            }
        }
    }

    fn invert_rotations(&mut self) {
        for block in self.blocks_to_turn() {
            block[..3].iter_mut().for_each(|row| row.0 = row.0.map(|number| -number));
        }
    }

    fn rotation(&self, joint: usize) -> Quaternions<f32> {
        Quaternions::load(&self.blocks()[joint / LANES], joint % LANES)
    }

    fn set_rotation(&mut self, joint: usize, Quaternions { x, y, z, w }: Quaternions<f32>) {
        self.set_joint_rotation(joint, glam::Quat::from_xyzw(x, y, z, w));
    }

    fn assert_fits(&self, skeleton: &Skeleton) {
        assert_eq!(self.len(), skeleton.len(), "the pose and the skeleton differ in their number of joints");
    }
}

struct ModelMatrices<'a> {
    blocks: &'a [Block],
    roots: &'a [u16],
    order: &'a [[u16; 2]],
    out: &'a mut [Mat4],
}

impl Kernel for ModelMatrices<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { blocks, roots, order, out } = self;
        let (whole, rest) = out.as_chunks_mut::<LANES>();
        for (block, out) in blocks.iter().zip(&mut *whole) {
            write_local_matrices::<L>(block, out);
        }
        if let Some(block) = blocks.get(whole.len()) {
            write_local_matrices::<L>(block, rest);
        }
        // A flat rig, such as Rigify's face, is mostly roots. They lack only their last row.
        for &root in roots {
            let matrix = &mut out[usize::from(root)];
            let column =
                |axis: Vec4, last: Vec4| Vec4::select(BVec4A::new(true, true, true, false), axis, last);
            *matrix = Mat4::from_cols(
                column(matrix.x_axis, Vec4::ZERO),
                column(matrix.y_axis, Vec4::ZERO),
                column(matrix.z_axis, Vec4::ZERO),
                column(matrix.w_axis, Vec4::W),
            );
        }
        for &[joint, parent] in order {
            out[usize::from(joint)] = L::compose(&out[usize::from(parent)], &out[usize::from(joint)]);
        }
    }
}

#[inline(always)]
fn write_local_matrices<L: Lanes>(block: &Block, out: &mut [Mat4]) {
    let width = LANES / L::PARTS;
    for part in 0..L::PARTS {
        let locals = local_matrices::<L>(block, part);
        // Written out, because each lane has its own shuffles.
        macro_rules! lanes {
            ($($lane:literal)+) => {$(
                if $lane < width {
                    let Some(out) = out.get_mut(part * width + $lane) else { return };
                    *out = L::matrix(&locals, $lane);
                }
            )+};
        }
        lanes!(0 1 2 3 4 5 6 7);
    }
}

#[inline(always)]
pub(crate) fn local_matrices<L: Lanes>(block: &Block, part: usize) -> Matrices<L> {
    let Quaternions { x, y, z, w } = Quaternions::<L>::load(block, part);
    let (xx, yy, zz, xy, xz, yz) = (x * x, y * y, z * z, x * y, x * z, y * z);
    let (wx, wy, wz) = (w * x, w * y, w * z);
    // Dividing by the squared length makes the matrix right for a rotation that is not normalised.
    let two = L::splat(2.0) / ((xx + yy) + (zz + (w * w + L::splat(DEGENERATE))));
    let [sx, sy, sz] = load_vector::<L>(block, SCALE, part);
    let (kx, ky, kz) = (sx * two, sy * two, sz * two);
    [
        [sx - (yy + zz) * kx, (xy + wz) * kx, (xz - wy) * kx],
        [(xy - wz) * ky, sy - (xx + zz) * ky, (yz + wx) * ky],
        [(xz + wy) * kz, (yz - wx) * kz, sz - (xx + yy) * kz],
        load_vector(block, TRANSLATION, part),
    ]
}

#[inline(always)]
fn load_vector<L: Lanes>(block: &Block, first: usize, part: usize) -> [L; 3] {
    [L::load(&block[first].0, part), L::load(&block[first + 1].0, part), L::load(&block[first + 2].0, part)]
}
