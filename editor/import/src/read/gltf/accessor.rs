//! Typed arrays: interleaved, quantised or sparse.

use ::gltf::json::accessor::{ComponentType, sparse::Sparse};
use ::gltf::json::validation::Checked;
use ::gltf::json::{Accessor, Index};

use super::source::{Source, size};
use super::{Result, damaged, lookup};

impl Source<'_> {
    /// The number of components in each element.
    pub fn width(&self, index: Index<Accessor>) -> Result<usize> {
        match lookup(&self.root.accessors, index, "accessor")?.type_ {
            Checked::Valid(shape) => Ok(shape.multiplicity()),
            Checked::Invalid => Err(fault(index, "has an unknown type")),
        }
    }

    /// Elements of `N` finite numbers, however they are stored.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let normalized = lookup(&self.root.accessors, index, "accessor")?.normalized;
        let elements = self.elements(index, |component, bytes| float(component, normalized, bytes))?;
        if !elements.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(fault(index, "holds a value that is not a finite number"));
        }
        Ok(elements)
    }

    /// The stored number that means 1.
    pub fn unit(&self, index: Index<Accessor>) -> Result<f32> {
        let normalized = lookup(&self.root.accessors, index, "accessor")?.normalized;
        Ok(if normalized { largest(self.component(index)?) } else { 1.0 })
    }

    /// Elements of `N` indices.
    pub fn integers<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[u32; N]>> {
        if !is_unsigned(self.component(index)?) {
            return Err(fault(index, "does not hold unsigned integers"));
        }
        self.elements(index, |_, bytes| unsigned(bytes))
    }

    fn component(&self, index: Index<Accessor>) -> Result<ComponentType> {
        match lookup(&self.root.accessors, index, "accessor")?.component_type {
            Checked::Valid(component) => Ok(component.0),
            Checked::Invalid => Err(fault(index, "has an unknown component type")),
        }
    }

    fn elements<T: Copy + Default, const N: usize>(
        &self,
        index: Index<Accessor>,
        decode: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Result<Vec<[T; N]>> {
        let accessor = lookup(&self.root.accessors, index, "accessor")?;
        let (component, width, count) = (self.component(index)?, self.width(index)?, size(accessor.count.0));
        if width != N {
            return Err(fault(index, &format!("has {width} components where {N} are needed")));
        }
        let step = component.size();
        let decode = |bytes: &[u8]| std::array::from_fn(|at| decode(component, &bytes[at * step..][..step]));

        let mut elements: Vec<[T; N]> = match accessor.buffer_view {
            Some(view) => {
                let (bytes, stride) = self.view(view)?;
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                let items = items(bytes, offset, count, N * step, stride)
                    .ok_or_else(|| fault(index, "does not fit in its buffer view"))?;
                self.spend(count * N)?;
                items.map(decode).collect()
            }
            None => {
                self.spend(count.saturating_mul(N))?;
                vec![[T::default(); N]; count]
            }
        };
        if let Some(sparse) = &accessor.sparse {
            for (position, bytes) in self.sparse_items(index, sparse, N * step)? {
                let element = elements.get_mut(position);
                *element.ok_or_else(|| fault(index, "has a sparse index past its end"))? = decode(bytes);
            }
        }
        Ok(elements)
    }

    /// The position and the bytes of each element that a sparse accessor replaces.
    fn sparse_items(
        &self,
        index: Index<Accessor>,
        Sparse { count, indices, values, .. }: &Sparse,
        item_size: usize,
    ) -> Result<impl Iterator<Item = (usize, &[u8])>> {
        let index_size = match indices.component_type {
            Checked::Valid(component) if is_unsigned(component.0) => component.0.size(),
            _ => return Err(fault(index, "has sparse indices of an unknown type")),
        };
        let count = size(count.0);
        let positions =
            items(self.view(indices.buffer_view)?.0, indices.byte_offset.0, count, index_size, None);
        let values = items(self.view(values.buffer_view)?.0, values.byte_offset.0, count, item_size, None);
        let (positions, values) = positions
            .zip(values)
            .ok_or_else(|| fault(index, "has sparse data that does not fit in its views"))?;
        self.spend(count)?;
        Ok(positions.map(|bytes| unsigned(bytes) as usize).zip(values))
    }
}

fn fault(index: Index<Accessor>, problem: &str) -> String {
    damaged(format!("accessor {index} {problem}"))
}

/// Cuts `count` items out of `bytes`, or gives `None` if they overlap or do not all fit.
fn items(
    bytes: &[u8],
    offset: u64,
    count: usize,
    item_size: usize,
    stride: Option<usize>,
) -> Option<impl Iterator<Item = &[u8]>> {
    let stride = stride.filter(|&stride| stride != 0).unwrap_or(item_size);
    let length = match count.checked_sub(1) {
        Some(last) => last.checked_mul(stride)?.checked_add(item_size)?,
        None => 0,
    };
    let bytes = bytes.get(size(offset)..)?.get(..length)?;
    (stride >= item_size).then(|| bytes.chunks(stride).map(move |item| &item[..item_size]))
}

fn is_unsigned(component: ComponentType) -> bool {
    matches!(component, ComponentType::U8 | ComponentType::U16 | ComponentType::U32)
}

fn unsigned(little_endian: &[u8]) -> u32 {
    little_endian.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

fn float(component: ComponentType, normalized: bool, bytes: &[u8]) -> f32 {
    let bits = unsigned(bytes);
    let value = match component {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => f32::from(bits as i8),
        ComponentType::I16 => f32::from(bits as i16),
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => bits as f32,
    };
    if normalized { (value / largest(component)).max(-1.0) } else { value }
}

fn largest(component: ComponentType) -> f32 {
    match component {
        ComponentType::F32 => 1.0,
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        ComponentType::U32 => u32::MAX as f32,
    }
}
