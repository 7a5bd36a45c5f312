//! Primitives that `KHR_draco_mesh_compression` has compressed.

use std::collections::HashMap;

use ::gltf::json::mesh::Primitive;
use ::gltf::json::{Accessor, Index, buffer};
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use serde::Deserialize;

use super::source::{Source, size};
use super::{Result, damaged, lookup};

/// Draco may split a few more points than the accessors count.
const SPARE_POINTS: u64 = 1024;
/// What a point is taken to cost while it is decoded, in numbers.
const POINT_NUMBERS: usize = 16;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer_view: Index<buffer::View>,
    attributes: HashMap<String, u32>,
}

/// A decoded primitive, which stands in for the data of its accessors.
pub(super) struct Draco {
    mesh: draco_core::Mesh,
    /// By accessor, the ID of the attribute that has its values.
    attributes: HashMap<usize, u32>,
}

impl Draco {
    /// `None` for a primitive that is not compressed, or has plain data too.
    pub fn decode(
        source: &Source,
        primitive: &Primitive,
        positions: Index<Accessor>,
    ) -> Result<Option<Self>> {
        let positions = lookup(&source.root.accessors, positions, "accessor")?;
        let settings =
            primitive.extensions.as_ref().and_then(|all| all.others.get("KHR_draco_mesh_compression"));
        let Some(settings) = settings.filter(|_| positions.buffer_view.is_none()) else { return Ok(None) };
        let fault =
            |error: &dyn std::fmt::Display| damaged(format!("its Draco data cannot be decoded ({error})"));
        let compressed = Compressed::deserialize(settings).map_err(|error| fault(&error))?;

        let bytes = source.view(compressed.buffer_view)?.0;
        source.spend(size(positions.count.0).saturating_mul(POINT_NUMBERS))?;
        let points = 2 * positions.count.0 + SPARE_POINTS;
        let limits = DecodeLimits::default()
            .with_max_points(points)
            .with_max_faces(4 * points)
            .with_max_decoded_bytes(256 * points);
        let mut mesh = draco_core::Mesh::new();
        let mut buffer = DecoderBuffer::new(bytes).with_limits(limits);
        MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| fault(&error))?;

        let ids = primitive.attributes.iter().filter_map(|(semantic, accessor)| {
            Some((accessor.value(), *compressed.attributes.get(&semantic.to_string())?))
        });
        Ok(Some(Self { mesh, attributes: ids.collect() }))
    }

    pub fn triangles(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// The elements of an accessor. One that was not compressed is read as usual.
    pub fn floats<const N: usize>(&self, source: &Source, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let Some(&id) = self.attributes.get(&index.value()) else { return source.floats(index) };
        let attribute =
            self.mesh.attribute_by_unique_id(id).filter(|it| usize::from(it.num_components()) == N);
        let attribute = attribute.ok_or_else(|| damaged(format!("its Draco data lacks accessor {index}")))?;
        let unit = source.unit(index)?;
        let values = attribute.read_f32s(self.mesh.num_points(), N);
        if !values.iter().all(|value| value.is_finite()) {
            return Err(damaged("its Draco data holds a value that is not a finite number"));
        }
        Ok(values.as_chunks().0.iter().map(|element| element.map(|value| value / unit)).collect())
    }
}
