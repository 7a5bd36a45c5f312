//! From a model's bindings to glTF's skins.
//!
//! Meshes that were bound in the rest pose, as rigid parts and most skins are, all share one skin of every joint.
//! Other tools then make one armature with the rest pose that it should have.

use glam::{Affine3A, Mat4, Vec3, Vec4};
use limber_pose::{Pose, Skeleton};

use super::GlbFile;
use crate::{Binding, Mesh};

/// The share of a mesh's size by which its joints may disagree on where it lies at rest.
const AGREEMENT: f32 = 2e-5;

/// How a part is written.
pub(super) struct Bound {
    pub skin: usize,
    /// For each of the part's bindings, its place in the skin.
    pub slots: Vec<u16>,
    /// From the part's own space to the one that the skin's matrices start from.
    pub transform: Affine3A,
}

pub(super) struct Skins {
    rest: Vec<Affine3A>,
    /// Each skin's nodes, with their inverse bind matrices. The first is the shared one.
    skins: Vec<Vec<(usize, Affine3A)>>,
    /// A skin can list a node only once. For a joint that is bound in two ways, these are the parents of further
    /// nodes, which follow the joints in the file.
    pub stand_ins: Vec<usize>,
}

fn inverse(matrix: Affine3A) -> Option<Affine3A> {
    matrix.matrix3.determinant().is_normal().then(|| matrix.inverse()).filter(Affine3A::is_finite)
}

impl Skins {
    /// The shared skin is bound in the pose `rest`.
    pub fn new(skeleton: &Skeleton, rest: &Pose) -> Self {
        let mut matrices = vec![Mat4::IDENTITY; skeleton.len()];
        rest.model_matrices(skeleton, &mut matrices);
        let rest: Vec<_> = matrices.into_iter().map(Affine3A::from_mat4).collect();
        let shared = rest.iter().map(|&matrix| inverse(matrix).unwrap_or_default()).enumerate().collect();
        Self { rest, skins: vec![shared], stand_ins: Vec::new() }
    }

    /// Finds a skin for meshes that have the same bindings.
    pub fn bind(&mut self, part: &[Mesh]) -> Bound {
        let bindings = &part[0].bindings;
        if let Some(transform) = self.place_at_rest(part) {
            return Bound { skin: 0, slots: bindings.iter().map(|it| it.joint as u16).collect(), transform };
        }
        // Other tools do not turn faces round for a skin's matrices, so a mirror goes into the vertices.
        let mirror =
            Affine3A::from_scale(Vec3::new(if self.is_mirrored(part) { -1.0 } else { 1.0 }, 1.0, 1.0));
        let mut skin: Vec<(usize, Affine3A)> = Vec::new();
        let slot = |&Binding { joint, inverse_bind }: &Binding| {
            let matrix = Affine3A::from_mat4(inverse_bind) * mirror;
            match skin.iter().position(|known| known.0 == joint) {
                Some(known) if skin[known].1 == matrix => return known as u16,
                Some(_) => {
                    skin.push((self.rest.len() + self.stand_ins.len(), matrix));
                    self.stand_ins.push(joint);
                }
                None => skin.push((joint, matrix)),
            }
            (skin.len() - 1) as u16
        };
        let slots = bindings.iter().map(slot).collect();
        let known = self.skins.iter().position(|known| *known == skin);
        self.skins.extend(known.is_none().then_some(skin));
        Bound { skin: known.unwrap_or(self.skins.len() - 1), slots, transform: mirror }
    }

    /// Whether the rest pose turns a part inside out, going by its first vertex.
    fn is_mirrored(&self, part: &[Mesh]) -> bool {
        let mesh = &part[0];
        mesh.joints.first().zip(mesh.weights.first()).is_some_and(|(slots, &weights)| {
            let binding = mesh.bindings[usize::from(slots[Vec4::from(weights).max_position()])];
            self.rest[binding.joint].matrix3.determinant() * binding.inverse_bind.determinant() < 0.0
        })
    }

    /// Where the rest pose puts a part, if it moves it as a whole.
    fn place_at_rest(&self, part: &[Mesh]) -> Option<Affine3A> {
        let mut is_used = vec![false; part[0].bindings.len()];
        for mesh in part {
            for (&slot, &weight) in mesh.joints.as_flattened().iter().zip(mesh.weights.as_flattened()) {
                is_used[usize::from(slot)] |= weight > 0.0;
            }
        }
        let used = part[0].bindings.iter().zip(is_used).filter(|(_, is_used)| *is_used);
        let mut places = used.map(|(binding, _)| {
            let rest = self.rest[binding.joint];
            let place = rest * Affine3A::from_mat4(binding.inverse_bind);
            inverse(rest).and(inverse(place)).map(|_| place)
        });
        let first = places.next()??;

        let positions = part.iter().flat_map(|mesh| &mesh.positions);
        let (low, high) =
            positions.fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let corners: [Vec3; 8] =
            std::array::from_fn(|bits| Vec3::select([1, 2, 4].map(|bit| bits & bit == 0).into(), low, high));
        let allowed = AGREEMENT * first.transform_vector3(high - low).length();
        let agrees = |place: Affine3A| {
            corners
                .iter()
                .all(|&at| place.transform_point3(at).distance(first.transform_point3(at)) <= allowed)
        };
        places.all(|place| place.is_some_and(agrees)).then_some(first)
    }

    pub fn write(&self, file: &mut GlbFile) {
        for skin in &self.skins {
            file.skin(skin.iter().map(|&(node, matrix)| (node, matrix.into())), None);
        }
    }
}
