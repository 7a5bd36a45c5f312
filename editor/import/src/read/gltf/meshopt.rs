//! Buffer views that `EXT_meshopt_compression` or `KHR_meshopt_compression` has compressed.

use ::gltf::json::{Index, buffer};
use serde::Deserialize;

use super::source::{Source, size};
use super::{Result, damaged};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer: Index<buffer::Buffer>,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// The bytes that a view stands for, or `None` if it is not compressed.
pub(super) fn decode(source: &Source, view: &buffer::View, index: usize) -> Option<Result<Vec<u8>>> {
    let mut extensions = view.extensions.iter().flat_map(|extensions| &extensions.others);
    let (_, settings) = extensions.find(|(name, _)| name.ends_with("_meshopt_compression"))?;
    let fault = || damaged(format!("the meshopt compression of buffer view {index} cannot be decoded"));
    Some(Compressed::deserialize(settings).map_err(|_| fault()).and_then(|compressed| {
        let buffer = source.buffer(compressed.buffer)?;
        let bytes = buffer.get(size(compressed.byte_offset)..);
        let bytes = bytes.and_then(|rest| rest.get(..size(compressed.byte_length))).ok_or_else(fault)?;
        let length = compressed.count.saturating_mul(compressed.byte_stride.max(1));
        source.spend(length / size_of::<f32>())?;
        compressed.decode(bytes).ok_or_else(fault)
    }))
}

impl Compressed {
    /// The decoders abort on a count or a stride that their mode does not allow.
    fn decode(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let indices = match (self.mode, self.byte_stride) {
            (Mode::Attributes, stride) if stride.is_multiple_of(4) => {
                let mut decoded = attributes(bytes, self.count, stride / 4)?;
                return self.filter.undo(&mut decoded, stride).map(|()| decoded);
            }
            (Mode::Triangles, 2 | 4) if self.count.is_multiple_of(3) => {
                meshopt::decode_index_buffer::<u32>(bytes, self.count)
            }
            (Mode::Indices, 2 | 4) => meshopt::decode_index_sequence::<u32>(bytes, self.count),
            _ => return None,
        };
        Some(
            indices
                .ok()?
                .iter()
                .flat_map(|index| index.to_le_bytes().into_iter().take(self.byte_stride))
                .collect(),
        )
    }
}

/// The decoder takes the stride from a type.
fn attributes(bytes: &[u8], count: usize, words: usize) -> Option<Vec<u8>> {
    #[derive(Clone)]
    struct Element<const WORDS: usize>([[u8; 4]; WORDS]);

    impl<const WORDS: usize> Default for Element<WORDS> {
        fn default() -> Self {
            Self([[0; 4]; WORDS])
        }
    }

    fn of<const WORDS: usize>(bytes: &[u8], count: usize) -> Option<Vec<u8>> {
        let elements = meshopt::decode_vertex_buffer::<Element<WORDS>>(bytes, count).ok()?;
        Some(elements.iter().flat_map(|element| element.0.as_flattened()).copied().collect())
    }

    macro_rules! by_stride {
        ($($words:literal)*) => {
            match words {
                $($words => of::<$words>(bytes, count),)*
                _ => None,
            }
        };
    }
    by_stride!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    )
}

impl Filter {
    fn undo(self, bytes: &mut Vec<u8>, stride: usize) -> Option<()> {
        fn on<T: bytemuck::Pod>(bytes: &mut Vec<u8>, filter: fn(&mut [T])) {
            let mut aligned: Vec<T> = bytemuck::pod_collect_to_vec(bytes);
            filter(&mut aligned);
            *bytes = bytemuck::cast_slice(&aligned).to_vec();
        }
        match (self, stride) {
            (Self::None, _) => {}
            (Self::Octahedral, 4) => on(bytes, meshopt::decode_filter_oct::<i8>),
            (Self::Octahedral, 8) => on(bytes, meshopt::decode_filter_oct::<i16>),
            (Self::Quaternion, 8) => on(bytes, meshopt::decode_filter_quat),
            (Self::Exponential, _) => on(bytes, meshopt::decode_filter_exp::<1>),
            (Self::Color, 4) => on(bytes, meshopt::decode_filter_color::<u8>),
            (Self::Color, 8) => on(bytes, meshopt::decode_filter_color::<u16>),
            _ => return None,
        }
        Some(())
    }
}
