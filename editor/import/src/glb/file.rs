//! A GLB file that is being written: its typed JSON, and the binary chunk with its views and accessors.

use std::collections::BTreeMap;

use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType, Type, sparse};
use gltf::json::buffer::{Target, View};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index, Node, Root, Value};

/// For the data of a vertex attribute.
pub const VERTICES: Option<Target> = Some(Target::ArrayBuffer);
/// For the corners of triangles.
pub const INDICES: Option<Target> = Some(Target::ElementArrayBuffer);

/// A file that is being written.
#[derive(Debug)]
pub struct GlbFile {
    /// Its JSON. The methods here fill in the accessors, the views and the buffer.
    pub root: Root,
    bytes: Vec<u8>,
}

/// The place of a node, a mesh or anything else in its list.
pub fn index<T>(place: usize) -> Index<T> {
    Index::new(place as u32)
}

/// A list of triangles.
pub fn triangles(
    attributes: impl IntoIterator<Item = (Semantic, Index<Accessor>)>,
    indices: Index<Accessor>,
    material: usize,
) -> Primitive {
    Primitive {
        attributes: BTreeMap::from_iter(attributes.into_iter().map(|(name, data)| (Valid(name), data))),
        indices: Some(indices),
        material: Some(index(material)),
        mode: Valid(Mode::Triangles),
        targets: None,
        extensions: None,
        extras: None,
    }
}

/// A material without shine, of this linear colour.
pub fn matte(color: [f32; 4]) -> json::Material {
    let mut material = json::Material::default();
    let surface = &mut material.pbr_metallic_roughness;
    surface.base_color_factor.0 = color;
    surface.metallic_factor.0 = 0.0;
    surface.roughness_factor.0 = 0.5;
    material
}

fn accessor(count: usize, component: ComponentType, shape: Type) -> Accessor {
    Accessor {
        buffer_view: None,
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(shape),
        min: None,
        max: None,
        name: None,
        normalized: false,
        sparse: None,
        extensions: None,
        extras: None,
    }
}

impl GlbFile {
    /// An empty file, which says that this program wrote it.
    pub fn new(generator: &str) -> Self {
        let mut root = Root::default();
        root.asset.generator = Some(generator.to_owned());
        Self { root, bytes: Vec::new() }
    }

    /// Adds elements of little-endian numbers.
    pub fn elements(
        &mut self,
        bytes: &[u8],
        component: ComponentType,
        shape: Type,
        target: Option<Target>,
    ) -> Index<Accessor> {
        let count = bytes.len() / (shape.multiplicity() * component.size());
        let buffer_view = Some(self.view(bytes, target));
        self.root.push(Accessor { buffer_view, ..accessor(count, component, shape) })
    }

    /// Adds scalars, vectors or 4×4 matrices.
    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]], target: Option<Target>) -> Index<Accessor> {
        let shape = const {
            match N {
                1 => Type::Scalar,
                2 => Type::Vec2,
                3 => Type::Vec3,
                4 => Type::Vec4,
                16 => Type::Mat4,
                _ => panic!("glTF has no such element"),
            }
        };
        self.elements(&float_bytes(items.as_flattened()), ComponentType::F32, shape, target)
    }

    /// The same, with the bounds that glTF wants of positions and of key times.
    pub fn bounded<const N: usize>(&mut self, items: &[[f32; N]], target: Option<Target>) -> Index<Accessor> {
        let accessor = self.floats(items, target);
        self.add_bounds(accessor, items);
        accessor
    }

    /// Adds `count` vectors that are zero but for `entries`, whose indices rise.
    pub(super) fn sparse(&mut self, count: usize, entries: &[(u32, [f32; 3])]) -> Index<Accessor> {
        let (indices, mut values): (Vec<u32>, Vec<[f32; 3]>) = entries.iter().copied().unzip();
        let indices: Vec<u8> = indices.into_iter().flat_map(u32::to_le_bytes).collect();
        let sparse = (!entries.is_empty()).then(|| sparse::Sparse {
            count: entries.len().into(),
            indices: sparse::Indices {
                buffer_view: self.view(&indices, None),
                byte_offset: Default::default(),
                component_type: Valid(IndexComponentType(ComponentType::U32)),
                extensions: None,
                extras: None,
            },
            values: sparse::Values {
                buffer_view: self.view(&float_bytes(values.as_flattened()), None),
                byte_offset: Default::default(),
                extensions: None,
                extras: None,
            },
            extensions: None,
            extras: None,
        });
        let accessor = self.root.push(Accessor { sparse, ..accessor(count, ComponentType::F32, Type::Vec3) });
        if entries.len() < count {
            values.push([0.0; 3]);
        }
        self.add_bounds(accessor, &values);
        accessor
    }

    pub(super) fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let view = View {
            buffer: index(0),
            byte_offset: Some(self.bytes.len().into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            name: None,
            target: target.map(Valid),
            extensions: None,
            extras: None,
        };
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.root.push(view)
    }

    fn add_bounds<const N: usize>(&mut self, accessor: Index<Accessor>, items: &[[f32; N]]) {
        let extreme = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).filter_map(|i| items.iter().map(|item| item[i]).reduce(pick)).collect()
        };
        let accessor = &mut self.root.accessors[accessor.value()];
        accessor.min = Some(extreme(f32::min));
        accessor.max = Some(extreme(f32::max));
    }

    /// Adds a skin of these nodes, each with its inverse bind matrix.
    pub fn skin(
        &mut self,
        joints: impl Iterator<Item = (usize, glam::Mat4)>,
        root: Option<usize>,
    ) -> Index<json::Skin> {
        let (joints, matrices): (Vec<_>, Vec<_>) =
            joints.map(|(node, matrix)| (index(node), matrix.to_cols_array())).unzip();
        let inverse_bind_matrices = Some(self.floats(&matrices, None));
        self.root.push(json::Skin {
            joints,
            inverse_bind_matrices,
            skeleton: root.map(index),
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// The whole file, with one scene of these nodes. `None` if it would pass the format's 4 GiB.
    pub fn finish(mut self, nodes: Vec<Index<Node>>) -> Option<Vec<u8>> {
        self.root.scene =
            Some(self.root.push(json::Scene { nodes, name: None, extensions: None, extras: None }));
        let byte_length = self.bytes.len().into();
        self.root.push(json::Buffer { byte_length, name: None, uri: None, extensions: None, extras: None });
        let json = self.root.to_vec().ok()?;
        // The header and the two chunks' own take 28 bytes.
        let length = u32::try_from(28 + json.len().next_multiple_of(4) + self.bytes.len()).ok()?;
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length };
        gltf::Glb { header, json: json.into(), bin: Some(self.bytes.into()) }.to_vec().ok()
    }
}

fn float_bytes(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
