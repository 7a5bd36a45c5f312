//! Writes small glTF files for tests.

use std::path::Path;

use base64::Engine;
use limber_import::{ImportError, Model};
use serde_json::{Value, json};

pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const F32: u32 = 5126;

#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl File {
    pub fn new(nodes: Value) -> Self {
        Self { json: json!({"asset": {"version": "2.0"}, "nodes": nodes}), buffer: Vec::new() }
    }

    /// One node, `box`, that goes from x = 1 at 0.5 s to x = 3 at 1.5 s.
    pub fn sliding() -> Self {
        let mut file = Self::new(json!([{"name": "box"}]));
        file.animate("slide", 0, "translation", "LINEAR", &[0.5, 1.5], &[[1.0, 0.0, 0.0], [3.0, 0.0, 0.0]]);
        file
    }

    /// A textured triangle skinned to the animated joints `hip` and `knee`.
    pub fn skinned() -> Self {
        let mut file = Self::new(json!([
            {"name": "body", "mesh": 0, "skin": 0, "translation": [50, 0, 0]},
            {"name": "knee", "translation": [0, 1, 0]},
            {"name": "hip", "children": [1]},
        ]));
        let attributes = json!({
            "POSITION": file.floats(&TRIANGLE),
            "TEXCOORD_0": file.floats(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]),
            "JOINTS_0": file.accessor(&[1, 0, 0, 0, 0, 1, 0, 0, 0, 9, 9, 9], U8, "VEC4", 3),
            "WEIGHTS_0": file.floats(&[[1.0, 0.0, 0.0, 0.0], [0.5, 1.5, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]]),
        });
        let indices = file.accessor(&[0, 1, 2], U8, "SCALAR", 3);
        file.add(
            "meshes",
            json!({"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}),
        );
        let inverse_binds = [glam::Mat4::from_translation(glam::Vec3::NEG_Y), glam::Mat4::IDENTITY];
        let inverse_binds = file.floats(&inverse_binds.map(|matrix| matrix.to_cols_array()));
        file.add("skins", json!({"joints": [1, 2], "inverseBindMatrices": inverse_binds}));
        let colors = json!({"baseColorFactor": [1, 0.5, 0.25, 1], "baseColorTexture": {"index": 0}});
        file.add("materials", json!({"name": "cloth", "pbrMetallicRoughness": colors, "alphaMode": "MASK"}));
        file.add("textures", json!({"source": 0, "sampler": 0}));
        file.add("samplers", json!({"magFilter": 9728}));
        let view = file.view(&png());
        file.add("images", json!({"bufferView": view, "mimeType": "image/png"}));
        file.add("scenes", json!({"nodes": [0, 2]}));
        file.animate(
            "kick",
            1,
            "rotation",
            "LINEAR",
            &[0.0, 1.0],
            &[[0.0, 0.0, 0.0, 1.0], [0.6, 0.0, 0.0, 0.8]],
        );
        file.animate("hop", 2, "translation", "STEP", &[0.0, 0.3, 1.0], &TRIANGLE);
        file.animate("grow", 2, "scale", "CUBICSPLINE", &[0.0, 1.0], &[[1.0; 3]; 6]);
        file
    }

    /// Appends to a top-level list, and gives the new index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let list =
            self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.buffer.len();
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}))
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.add(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": shape, "count": count}),
        )
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        self.accessor(&float_bytes(elements.as_flattened()), F32, &shape, elements.len())
    }

    /// Adds a clip of one channel.
    pub fn animate<const N: usize>(
        &mut self,
        name: &str,
        node: usize,
        path: &str,
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) {
        let (input, output) = (self.floats::<1>(times.as_chunks().0), self.floats(values));
        let samplers = json!([{"input": input, "output": output, "interpolation": interpolation}]);
        let channels = json!([{"sampler": 0, "target": {"node": node, "path": path}}]);
        self.add("animations", json!({"name": name, "samplers": samplers, "channels": channels}));
    }

    /// As text, with the buffer at `uri`.
    pub fn text(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len(), "uri": uri}]);
        serde_json::to_vec_pretty(&json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        let mut json = serde_json::to_vec(&json).unwrap();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let total = word(28 + json.len() + self.buffer.len());
        let parts: [&[u8]; 9] = [
            b"glTF",
            &word(2),
            &total,
            &word(json.len()),
            b"JSON",
            &json,
            &word(self.buffer.len()),
            b"BIN\0",
            &self.buffer,
        ];
        parts.concat()
    }

    pub fn try_load(&self) -> Result<Model, ImportError> {
        from_bytes(&self.glb())
    }

    pub fn load(&self) -> Model {
        self.try_load().unwrap()
    }
}

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
pub const PIXELS: [u8; 8] = [255, 0, 0, 255, 0, 0, 255, 128];

pub fn from_bytes(bytes: &[u8]) -> Result<Model, ImportError> {
    Model::from_bytes(Path::new("hero.glb"), bytes)
}

pub fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

/// [`PIXELS`] as an image of two by one.
pub fn png() -> Vec<u8> {
    png_of(PIXELS.as_chunks().0)
}

/// An image of one row.
pub fn png_of(pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat())
        .unwrap()
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}
