//! Triangles and skins. Whatever cannot be read here costs a warning, never the model.

use ::gltf::json::mesh::{Mode, Primitive, Semantic};
use ::gltf::json::validation::Checked;
use ::gltf::json::{Accessor, Index, Skin};
use glam::{Mat4, Vec2, Vec3};

use super::draco::Draco;
use super::material::{Materials, Surface};
use super::source::Source;
use super::texture::Uvs;
use super::{Result, damaged, label, lookup, morphs};
use crate::read::hierarchy::Hierarchy;
use crate::{Binding, Mesh, Model};

/// What a mesh costs against the file's allowance before any vertex is read, in numbers.
const MESH_OVERHEAD: usize = 256;

/// Adds the mesh of the node `part` to `model`.
pub(super) fn read_mesh(
    source: &Source,
    hierarchy: &Hierarchy,
    part: usize,
    materials: &mut Materials,
    model: &mut Model,
) {
    if let Err(problem) = read_part(source, hierarchy, part, materials, model) {
        let node = label("node", source.root.nodes[part].name.as_deref(), part);
        model.warnings.push(format!("the mesh of {node} is left out: {problem}"));
    }
}

fn read_part(
    source: &Source,
    hierarchy: &Hierarchy,
    part: usize,
    materials: &mut Materials,
    model: &mut Model,
) -> Result<()> {
    let node = &source.root.nodes[part];
    let Some(mesh) = node.mesh else { return Ok(()) };
    let stored = lookup(&source.root.meshes, mesh, "mesh")?;
    let name = morphs::part_name(node, stored, mesh);
    let bindings = match node.skin {
        Some(skin) => skin_bindings(source, hierarchy, lookup(&source.root.skins, skin, "skin")?)?,
        None => hierarchy.bindings[part].into_iter().collect(),
    };
    // One bad primitive does not take the others with it.
    let mut outcome = Ok(());
    for primitive in &stored.primitives {
        source
            .spend(MESH_OVERHEAD + name.len() + bindings.len() * size_of::<Binding>() / size_of::<f32>())?;
        let surface = materials.surface(source, primitive.material, model);
        let skin_size = node.skin.map(|_| bindings.len());
        match surface.and_then(|surface| read_primitive(source, primitive, surface, skin_size)) {
            Ok(mesh) => {
                let morphs =
                    morphs::read_targets(source, (node, stored, &name), primitive, mesh.positions.len());
                let warn =
                    |why| model.warnings.push(format!("the morph targets of `{name}` are left out: {why}"));
                let morphs = morphs.map_err(warn).unwrap_or_default();
                model.meshes.push(Mesh { name: name.clone(), bindings: bindings.clone(), morphs, ..mesh });
            }
            Err(problem) => outcome = Err(problem),
        }
    }
    outcome
}

fn skin_bindings(source: &Source, hierarchy: &Hierarchy, skin: &Skin) -> Result<Vec<Binding>> {
    source.spend(skin.joints.len())?;
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => source.floats(accessor)?.iter().map(Mat4::from_cols_array).collect(),
        None => vec![Mat4::IDENTITY; skin.joints.len()],
    };
    if skin.joints.is_empty() || matrices.len() < skin.joints.len() {
        return Err(damaged("its skin lacks joints or inverse bind matrices"));
    }
    let joints = skin.joints.iter().filter_map(|node| hierarchy.joints[node.value()]);
    Ok(joints
        .zip(matrices)
        .map(|(joint, inverse_bind)| Binding { joint: joint.index, inverse_bind })
        .collect())
}

fn read_primitive(
    source: &Source,
    primitive: &Primitive,
    surface: Surface,
    skin_size: Option<usize>,
) -> Result<Mesh> {
    let accessor = attribute(primitive, Semantic::Positions).ok_or_else(|| damaged("it has no positions"))?;
    let draco = Draco::decode(source, primitive, accessor)?;
    let mut vertices = Vertices { source, primitive, draco, count: 0 };
    let positions: Vec<Vec3> = vertices.read(accessor)?.into_iter().map(Vec3::from_array).collect();
    vertices.count = positions.len();
    let indices = vertices.triangles()?;
    let normals = vertices.floats(Semantic::Normals)?.unwrap_or_default();
    let (joints, weights) = match skin_size {
        Some(skin_size) => vertices.influences(skin_size)?,
        None => (vec![[0; 4]; vertices.count], vec![[1.0, 0.0, 0.0, 0.0]; vertices.count]),
    };
    Ok(Mesh {
        positions,
        normals: normals.into_iter().map(|normal| Vec3::from_array(normal).normalize_or(Vec3::Y)).collect(),
        uv_sets: surface.uv_sets.iter().map(|&uvs| vertices.uvs(uvs)).collect::<Result<_>>()?,
        colors: if surface.has_vertex_colors { vertices.colors()? } else { Vec::new() },
        joints,
        weights,
        indices,
        material: surface.material,
        ..Mesh::default()
    })
}

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

/// The four joints of each vertex, and their weights.
type Influences = (Vec<[u16; 4]>, Vec<[f32; 4]>);

/// Reads attributes that must have one element for each vertex.
struct Vertices<'a> {
    source: &'a Source<'a>,
    primitive: &'a Primitive,
    draco: Option<Draco>,
    count: usize,
}

impl Vertices<'_> {
    fn read<const N: usize>(&self, accessor: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        match &self.draco {
            Some(draco) => draco.floats(self.source, accessor),
            None => self.source.floats(accessor),
        }
    }

    fn joints(&self, accessor: Index<Accessor>) -> Result<Vec<[u32; 4]>> {
        self.checked(match self.draco {
            Some(_) => self.read(accessor)?.into_iter().map(|joints| joints.map(|it| it as u32)).collect(),
            None => self.source.integers(accessor)?,
        })
    }

    fn triangles(&self) -> Result<Vec<u32>> {
        let (indices, mode) = match (&self.draco, self.primitive.indices) {
            (Some(draco), _) => (draco.triangles(), Checked::Valid(Mode::Triangles)),
            (None, Some(accessor)) => {
                (self.source.integers::<1>(accessor)?.into_flattened(), self.primitive.mode)
            }
            (None, None) => ((0..self.count as u32).collect(), self.primitive.mode),
        };
        triangles(indices, mode, self.count)
    }

    fn checked<T>(&self, elements: Vec<T>) -> Result<Vec<T>> {
        if elements.len() == self.count {
            Ok(elements)
        } else {
            Err(damaged("its attributes differ in length"))
        }
    }

    fn floats<const N: usize>(&self, semantic: Semantic) -> Result<Option<Vec<[f32; N]>>> {
        attribute(self.primitive, semantic).map(|accessor| self.checked(self.read(accessor)?)).transpose()
    }

    fn uvs(&self, Uvs { set, transform }: Uvs) -> Result<Vec<Vec2>> {
        let stored = self.floats(Semantic::TexCoords(set))?.unwrap_or_else(|| vec![[0.0; 2]; self.count]);
        Ok(stored.into_iter().map(|uv| transform.transform_point2(Vec2::from_array(uv))).collect())
    }

    fn colors(&self) -> Result<Vec<[f32; 4]>> {
        let Some(accessor) = attribute(self.primitive, Semantic::Colors(0)) else { return Ok(Vec::new()) };
        self.checked(if self.source.width(accessor)? == 3 {
            self.read(accessor)?.into_iter().map(|[red, green, blue]| [red, green, blue, 1.0]).collect()
        } else {
            self.read(accessor)?
        })
    }

    /// Keeps the four strongest influences on each vertex, out of any number of sets.
    fn influences(&self, skin_size: usize) -> Result<Influences> {
        let mut strongest = vec![[(0_u16, 0.0_f32); 4]; self.count];
        for set in 0.. {
            let joints = attribute(self.primitive, Semantic::Joints(set));
            let Some((joints, weights)) = joints.zip(self.floats::<4>(Semantic::Weights(set))?) else {
                if set == 0 {
                    return Err(damaged("it has a skin but no joint weights"));
                }
                break;
            };
            let joints = self.joints(joints)?;
            for ((kept, joints), weights) in strongest.iter_mut().zip(joints).zip(weights) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                    let joint = u16::try_from(joint).ok().filter(|&joint| usize::from(joint) < skin_size);
                    let joint = joint.ok_or_else(|| damaged("a vertex uses a joint that its skin lacks"))?;
                    if let Some(place) = kept.iter().position(|&(_, other)| other < weight) {
                        kept[place..].rotate_right(1);
                        kept[place] = (joint, weight);
                    }
                }
            }
        }
        let normalized = |kept: [(u16, f32); 4]| {
            let total: f32 = kept.iter().map(|&(_, weight)| weight).sum();
            let weights =
                if total.is_normal() { kept.map(|(_, weight)| weight / total) } else { [1.0, 0.0, 0.0, 0.0] };
            (kept.map(|(joint, _)| joint), weights)
        };
        Ok(strongest.into_iter().map(normalized).unzip())
    }
}

fn triangles(mut indices: Vec<u32>, mode: Checked<Mode>, vertices: usize) -> Result<Vec<u32>> {
    if indices.iter().any(|&index| index as usize >= vertices) {
        return Err(damaged("a triangle uses a vertex that does not exist"));
    }
    let runs = indices.array_windows();
    let indices = match mode {
        Checked::Valid(Mode::Triangles) => {
            indices.truncate(indices.len() / 3 * 3);
            indices
        }
        Checked::Valid(Mode::TriangleStrip) => runs
            .enumerate()
            .flat_map(|(run, &[a, b, c])| if run % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Checked::Valid(Mode::TriangleFan) => runs.flat_map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => Vec::new(),
    };
    if indices.is_empty() {
        return Err("it has points or lines but no triangles; give it faces".into());
    }
    Ok(indices)
}
