//! The binary chunk with its views and accessors, and the container around it.

use serde_json::{Value, json};

/// The type of an accessor's numbers, with its code in glTF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    /// An unsigned byte.
    U8 = 5121,
    /// An unsigned short.
    U16 = 5123,
    /// An unsigned int.
    U32 = 5125,
    /// A float.
    F32 = 5126,
}

impl Component {
    fn size(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

/// What a GPU would use a view for, with its code in glTF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// A vertex attribute.
    Vertices = 34962,
    /// The corners of triangles.
    Indices = 34963,
}

/// A file's binary data. Methods that add data return the index of its accessor.
#[derive(Debug, Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Adds elements of `width` little-endian numbers each.
    pub fn elements(
        &mut self,
        bytes: &[u8],
        component: Component,
        width: usize,
        usage: Option<Usage>,
    ) -> usize {
        let shape = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        let (view, count) = (self.view(bytes, usage), bytes.len() / (width * component.size()));
        self.accessors.push(
            json!({ "bufferView": view, "componentType": component as u32, "count": count, "type": shape }),
        );
        self.accessors.len() - 1
    }

    /// Says that an accessor's integers stand for fractions of one.
    pub fn normalize(&mut self, accessor: usize) {
        self.accessors[accessor]["normalized"] = json!(true);
    }

    /// Adds scalars, vectors or matrices.
    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]], usage: Option<Usage>) -> usize {
        self.elements(&float_bytes(items.as_flattened()), Component::F32, N, usage)
    }

    /// The same, with the bounds that glTF wants of positions and of key times.
    pub fn bounded<const N: usize>(&mut self, items: &[[f32; N]], usage: Option<Usage>) -> usize {
        let accessor = self.floats(items, usage);
        self.add_bounds(accessor, items);
        accessor
    }

    /// Adds `count` vectors that are zero but for `entries`, whose indices rise.
    pub(super) fn sparse(&mut self, count: usize, entries: &[(u32, [f32; 3])]) -> usize {
        let (indices, mut values): (Vec<u32>, Vec<[f32; 3]>) = entries.iter().copied().unzip();
        let mut accessor = json!({ "componentType": Component::F32 as u32, "count": count, "type": "VEC3" });
        if !entries.is_empty() {
            let indices: Vec<u8> = indices.into_iter().flat_map(u32::to_le_bytes).collect();
            accessor["sparse"] = json!({
                "count": entries.len(),
                "indices": { "bufferView": self.view(&indices, None), "componentType": Component::U32 as u32 },
                "values": { "bufferView": self.view(&float_bytes(values.as_flattened()), None) },
            });
        }
        self.accessors.push(accessor);
        values.extend((entries.len() < count).then_some([0.0; 3]));
        self.add_bounds(self.accessors.len() - 1, &values);
        self.accessors.len() - 1
    }

    /// Adds bytes, and returns the index of their view.
    pub(super) fn view(&mut self, bytes: &[u8], usage: Option<Usage>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(usage) = usage {
            view["target"] = json!(usage as u32);
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }

    fn add_bounds<const N: usize>(&mut self, accessor: usize, items: &[[f32; N]]) {
        let extreme = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).filter_map(|i| items.iter().map(|item| item[i]).reduce(pick)).collect()
        };
        self.accessors[accessor]["min"] = extreme(f32::min);
        self.accessors[accessor]["max"] = extreme(f32::max);
    }

    /// The whole file, given the rest of its JSON. `None` if it would pass the format's 4 GiB.
    pub fn finish(self, mut document: Value) -> Option<Vec<u8>> {
        document["accessors"] = self.accessors.into();
        document["bufferViews"] = self.views.into();
        document["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        let mut json = document.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| u32::try_from(value).ok().map(u32::to_le_bytes);
        let header =
            [*b"glTF", word(2)?, word(28 + json.len() + self.bytes.len())?, word(json.len())?, *b"JSON"];
        Some([header.as_flattened(), &json, &word(self.bytes.len())?, b"BIN\0", &self.bytes].concat())
    }
}

fn float_bytes(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
