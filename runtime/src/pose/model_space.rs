//! Work that follows the hierarchy: from each joint's parent's space to the character's.

use glam::{Affine3A, Mat4};

use super::block::{Block, LANES, Row, SCALE, TRANSLATION};
use super::simd::{DEGENERATE, Kernel, Lanes, MatrixBlock, Quaternions};
use super::{Backend, Pose, Skeleton};

impl Pose {
    /// Writes each joint's transform in the character's space to the start of `out`. Multiply one by
    /// the joint's inverse bind matrix to get its skinning matrix.
    ///
    /// # Panics
    /// If the pose and the skeleton differ in length, or `out` is shorter.
    pub fn model_matrices(&self, skeleton: &Skeleton, out: &mut [Mat4]) {
        self.model_matrices_with(Backend::best(), skeleton, out);
    }

    /// [`Pose::model_matrices`] on a chosen back end.
    #[doc(hidden)]
    pub fn model_matrices_with(&self, backend: Backend, skeleton: &Skeleton, out: &mut [Mat4]) {
        self.assert_fits(skeleton);
        assert!(out.len() >= self.len(), "{} matrices cannot hold {} joints", out.len(), self.len());
        let out = &mut out[..self.len()];
        backend.run(ModelMatrices { blocks: self.blocks(), parents: skeleton.parent_indices(), out });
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
        for pose in [&mut *self, &mut *other] {
            pose.assert_fits(skeleton);
            pose.normalize(backend);
            for joint in 0..skeleton.len() {
                if let Some(parent) = skeleton.parent(joint) {
                    pose.set_rotation(joint, pose.rotation(parent).times(pose.rotation(joint)));
                }
            }
        }
        self.blend(backend, other, weight, mask);
        // Children first, while their parents are still in the character's space.
        for joint in (0..skeleton.len()).rev() {
            if let Some(parent) = skeleton.parent(joint) {
                let Quaternions { x, y, z, w } = self.rotation(parent);
                self.set_rotation(joint, Quaternions { x: -x, y: -y, z: -z, w }.times(self.rotation(joint)));
            }
        }
    }

    fn rotation(&self, joint: usize) -> Quaternions<f32> {
        Quaternions::load(&self.blocks()[joint / LANES], joint % LANES)
    }

    fn set_rotation(&mut self, joint: usize, rotation: Quaternions<f32>) {
        rotation.store(&mut self.blocks_mut()[joint / LANES], joint % LANES);
    }

    fn assert_fits(&self, skeleton: &Skeleton) {
        assert_eq!(self.len(), skeleton.len(), "the pose and the skeleton differ in their number of joints");
    }
}

struct ModelMatrices<'a> {
    blocks: &'a [Block],
    parents: &'a [u16],
    out: &'a mut [Mat4],
}

impl Kernel for ModelMatrices<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { blocks, parents, out } = self;
        let mut locals = [[Row::ZERO; 3]; 4];
        for (index, (block, parents)) in blocks.iter().zip(parents.chunks(LANES)).enumerate() {
            for part in 0..L::PARTS {
                local_matrices::<L>(block, part, &mut locals);
            }
            for (lane, &parent) in parents.iter().enumerate() {
                let parent = out.get(usize::from(parent)).unwrap_or(&Mat4::IDENTITY);
                out[index * LANES + lane] = L::compose(parent, &locals, lane);
            }
        }
    }
}

#[inline(always)]
fn local_matrices<L: Lanes>(block: &Block, part: usize, out: &mut MatrixBlock) {
    let rotation = Quaternions::<L>::load(block, part);
    let Quaternions { x, y, z, w } = rotation;
    // Dividing by the squared length makes the matrix right for a rotation that is not normalised.
    let two = L::splat(2.0) / (rotation.dot(rotation) + L::splat(DEGENERATE));
    let (x2, y2, z2) = (x * two, y * two, z * two);
    let (xx, xy, xz, yy, yz, zz) = (x * x2, x * y2, x * z2, y * y2, y * z2, z * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    let one = L::splat(1.0);
    let axes = [
        [one - (yy + zz), xy + wz, xz - wy],
        [xy - wz, one - (xx + zz), yz + wx],
        [xz + wy, yz - wx, one - (xx + yy)],
    ];
    for axis in 0..3 {
        let scale = L::load(&block[SCALE + axis].0, part);
        for row in 0..3 {
            (axes[axis][row] * scale).store(&mut out[axis][row].0, part);
        }
        L::load(&block[TRANSLATION + axis].0, part).store(&mut out[3][axis].0, part);
    }
}
