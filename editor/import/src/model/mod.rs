//! What a model file holds, whatever its format.

pub(crate) mod body;
pub(crate) mod clip;
pub(crate) mod curve;
pub(crate) mod deferred;
pub(crate) mod digest;
pub(crate) mod material;
pub(crate) mod morph;
pub(crate) mod names;
pub(crate) mod springs;
pub(crate) mod track;

use glam::{Mat4, Vec2, Vec3};
use limber_pose::Skeleton;

use self::body::{BodyParts, CachedBody};
use self::digest::{Digest, Provenance};
use crate::{InvalidClip, Material, Morph, SourceClip, SourceSprings, Texture};

/// A character: its skeleton, its clips as authored, and what is needed to draw it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The joints, each with a unique name.
    pub skeleton: Skeleton,
    /// The clips in the file's order, each with a unique name.
    pub clips: Vec<SourceClip>,
    /// The triangles, one mesh for each material of each part.
    pub meshes: Vec<Mesh>,
    /// The materials that meshes use.
    pub materials: Vec<Material>,
    /// The textures that materials use.
    pub textures: Vec<Texture>,
    /// The metres in one unit of the file, with the import settings applied. The skeleton, the clips and the
    /// bindings here have it in them, and a game's own copy of the mesh does not.
    pub import_scale: f32,
    /// Where bones without a child end, if the file says: each a joint, and a point in its space.
    pub tips: Vec<(usize, Vec3)>,
    /// For a prop whose joints lie away from its parts: how far from a joint they can be, in metres.
    /// Its clips have no root motion, and are compressed to keep their error limit that far out.
    pub prop_reach: Option<f32>,
    /// What was left out or repaired while reading the file.
    pub warnings: Vec<String>,
    /// The parts of its body that the file names, as VRM does.
    pub declared_parts: BodyParts,
    /// The spring bones that the file declares.
    pub springs: SourceSprings,
    /// Whether its format is one for motion capture.
    pub is_capture: bool,
    pub(crate) body: CachedBody,
    pub(crate) provenance: Provenance,
}

impl Model {
    /// A model without meshes. Clips with a missing or repeated name are given unique ones.
    ///
    /// # Errors
    /// If a clip animates a joint that the skeleton lacks.
    pub fn new(skeleton: Skeleton, mut clips: Vec<SourceClip>) -> Result<Self, InvalidClip> {
        let names = names::unique(clips.iter().map(|clip| clip.name.as_str()), "clip");
        for (clip, name) in clips.iter_mut().zip(names) {
            clip.name = name;
            clip.check_fits(&skeleton)?;
        }
        Ok(Self {
            skeleton,
            clips,
            meshes: Vec::new(),
            materials: Vec::new(),
            textures: Vec::new(),
            import_scale: 1.0,
            tips: Vec::new(),
            prop_reach: None,
            warnings: Vec::new(),
            declared_parts: BodyParts::new(),
            springs: SourceSprings::default(),
            is_capture: false,
            body: CachedBody::default(),
            provenance: Provenance::default(),
        })
    }

    /// That of the file and the buffers that it was read from, whatever has been done to it since.
    pub fn digest(&self) -> Option<Digest> {
        self.provenance.0
    }

    /// The index of the clip with exactly this name.
    pub fn find_clip(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name == name)
    }
}

/// Skinned triangles with one material. A rigid part is a mesh with one binding.
///
/// Every list of vertex data is as long as `positions`, except that `normals` and `colors` may be empty, and
/// every index is in range.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The name of the part. Its meshes of different materials share it.
    pub name: String,
    /// Vertex positions, in the space that the inverse bind matrices start from.
    pub positions: Vec<Vec3>,
    /// Unit normals, in the same space. Without them, each triangle is shaded flat.
    pub normals: Vec<Vec3>,
    /// The sets of texture coordinates that the material's maps use, with the origin at an image's top left.
    pub uv_sets: Vec<Vec<Vec2>>,
    /// Linear RGBA factors of the base colour, or nothing.
    pub colors: Vec<[f32; 4]>,
    /// The four entries of `bindings` that move each vertex.
    pub joints: Vec<[u16; 4]>,
    /// The weights of those four, which add up to one.
    pub weights: Vec<[f32; 4]>,
    /// Three vertices for each triangle, counter-clockwise from the front.
    pub indices: Vec<u32>,
    /// An index into [`Model::materials`].
    pub material: usize,
    /// The joints that move this mesh.
    pub bindings: Vec<Binding>,
    /// Its other shapes.
    pub morphs: Vec<Morph>,
}

/// Ties a mesh to a joint: the skinning matrix is the joint's model matrix times `inverse_bind`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    /// An index into [`Model::skeleton`].
    pub joint: usize,
    /// From the mesh's space to the joint's.
    pub inverse_bind: Mat4,
}
