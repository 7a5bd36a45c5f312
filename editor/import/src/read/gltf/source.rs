//! The bytes behind a file's buffers and images: in the GLB, in a data URI, or in a file nearby.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use ::gltf::json::{Index, Root, buffer};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::{Result, damaged, lookup, meshopt};
use crate::read::reading::{local_file, read_file};

/// A file may decode to this many numbers, and [`NUMBERS_PER_BYTE`] more for each byte that it has.
/// Compressed, sparse and shared data can legally expand, but a small file must not fill the memory.
const FREE_NUMBERS: usize = 1 << 24;
const NUMBERS_PER_BYTE: usize = 64;

pub(super) struct Source<'a> {
    pub root: &'a Root,
    binary: Option<&'a [u8]>,
    folder: &'a Path,
    /// Read on first use, so that a missing buffer costs only what is stored in it.
    buffers: Vec<OnceCell<Result<Vec<u8>>>>,
    /// For each view, what it decodes to if it is compressed.
    decoded: Vec<OnceCell<Option<Result<Vec<u8>>>>>,
    numbers_left: Cell<usize>,
}

impl<'a> Source<'a> {
    pub fn new(root: &'a Root, json_size: usize, binary: Option<&'a [u8]>, folder: &'a Path) -> Self {
        let buffers = vec![OnceCell::new(); root.buffers.len()];
        let decoded = vec![OnceCell::new(); root.buffer_views.len()];
        let source = Self { root, binary, folder, buffers, decoded, numbers_left: Cell::new(FREE_NUMBERS) };
        source.earn(json_size + binary.map_or(0, <[u8]>::len));
        source
    }

    /// Asks leave to allocate `numbers` more numbers.
    pub fn spend(&self, numbers: usize) -> Result<()> {
        let left = self.numbers_left.get().checked_sub(numbers);
        self.numbers_left.set(left.ok_or_else(|| damaged("the file claims far more data than it holds"))?);
        Ok(())
    }

    fn earn(&self, bytes: usize) {
        self.numbers_left.update(|left| left.saturating_add(bytes.saturating_mul(NUMBERS_PER_BYTE)));
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: Index<buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = lookup(&self.root.buffer_views, index, "buffer view")?;
        let stride = view.byte_stride.map(|stride| stride.0);
        let decoded = &self.decoded[index.value()];
        if let Some(decoded) = decoded.get_or_init(|| meshopt::decode(self, view, index.value())) {
            return Ok((decoded.as_deref().map_err(String::clone)?, stride));
        }
        let buffer = self.buffer(view.buffer)?;
        let start = size(view.byte_offset.map_or(0, |offset| offset.0));
        let bytes = buffer.get(start..).and_then(|rest| rest.get(..size(view.byte_length.0)));
        let bytes =
            bytes.ok_or_else(|| damaged(format!("buffer view {index} runs past its buffer's end")))?;
        Ok((bytes, stride))
    }

    pub fn buffer(&self, index: Index<buffer::Buffer>) -> Result<&[u8]> {
        let buffer = lookup(&self.root.buffers, index, "buffer")?;
        let Some(uri) = &buffer.uri else {
            let binary = self.binary.filter(|_| index.value() == 0);
            return binary.ok_or_else(|| damaged(format!("buffer {index} has no data")));
        };
        let loaded = self.buffers[index.value()].get_or_init(|| {
            let bytes = self.fetch(uri)?;
            if bytes.len() < size(buffer.byte_length.0) {
                let name =
                    if uri.starts_with("data:") { format!("buffer {index}") } else { format!("`{uri}`") };
                return Err(format!(
                    "{name} is cut short: it has {} of its {} bytes; copy or export it again",
                    bytes.len(),
                    buffer.byte_length.0
                ));
            }
            Ok(bytes)
        });
        loaded.as_deref().map_err(String::clone)
    }

    /// The buffers that have been read from data URIs and other files.
    pub fn fetched(&self) -> impl Iterator<Item = &[u8]> {
        self.buffers.iter().filter_map(|buffer| buffer.get()?.as_deref().ok())
    }

    /// The bytes that a data URI holds or a path names.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let encoded = data.split_once(";base64,").map(|(_, encoded)| encoded.trim_end_matches('='));
            let bytes = encoded.and_then(|encoded| STANDARD_NO_PAD.decode(encoded).ok());
            return bytes.ok_or_else(|| damaged("embedded data is not valid base64"));
        }
        let path = file_of(self.folder, uri)?;
        let bytes = read_file(&path).map_err(|problem| format!("`{}` {problem}", path.display()))?;
        self.earn(bytes.len());
        Ok(bytes)
    }
}

/// The file that a URI names. It is an error if it is a URL.
pub(super) fn file_of(folder: &Path, uri: &str) -> Result<PathBuf> {
    local_file(folder, &percent_decode_str(uri).decode_utf8_lossy())
}

/// A size from the file. One that this machine cannot address fails every later bounds check.
pub(super) fn size(value: u64) -> usize {
    usize::try_from(value).unwrap_or(usize::MAX)
}
