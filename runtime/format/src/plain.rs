//! The encoding of snapshots, recordings and link messages: fields in a listed order, little-endian.
//!
//! It writes to a slice and reads plain data without allocating, and each format names its own fields and
//! tags, so that no change to a type can alter stored bytes by accident.

use glam::{Affine3A, Quat, Vec3};

use crate::{EventValue, Id, Placement, Target, Value};

/// Where bytes go.
pub trait Sink {
    /// Appends bytes.
    fn put(&mut self, bytes: &[u8]);

    /// How many bytes have been appended.
    fn position(&self) -> usize;

    /// Replaces four earlier bytes.
    fn patch(&mut self, at: usize, word: u32);
}

impl Sink for Vec<u8> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }

    #[inline]
    fn position(&self) -> usize {
        self.len()
    }

    #[inline]
    fn patch(&mut self, at: usize, word: u32) {
        self[at..at + 4].copy_from_slice(&word.to_le_bytes());
    }
}

/// Fills a slice, and goes on counting when that is full.
#[derive(Debug)]
pub struct SliceSink<'a> {
    buffer: &'a mut [u8],
    length: usize,
}

impl<'a> SliceSink<'a> {
    /// Starts at the beginning of `buffer`.
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, length: 0 }
    }
}

impl Sink for SliceSink<'_> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        if let Some(place) = self.buffer.get_mut(self.length..self.length + bytes.len()) {
            place.copy_from_slice(bytes);
        }
        self.length += bytes.len();
    }

    #[inline]
    fn position(&self) -> usize {
        self.length
    }

    #[inline]
    fn patch(&mut self, at: usize, word: u32) {
        if let Some(place) = self.buffer.get_mut(at..at + 4) {
            place.copy_from_slice(&word.to_le_bytes());
        }
    }
}

/// Writes the length of whatever `content` writes, and then that.
#[inline]
pub fn with_length<S: Sink>(to: &mut S, content: impl FnOnce(&mut S)) {
    0u32.write(to);
    let start = to.position();
    content(to);
    to.patch(start - 4, (to.position() - start) as u32);
}

/// Takes what [`with_length`] wrote.
#[inline]
pub fn take_with_length<'a>(from: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::read(from)?;
    from.split_off(..length as usize)
}

/// Data that has this encoding.
pub trait Plain: Sized {
    /// Appends the value.
    fn write(&self, to: &mut impl Sink);

    /// Takes a value off the front. `None` if the bytes run out or mean nothing.
    fn read(from: &mut &[u8]) -> Option<Self>;
}

/// Implements [`Plain`] for a struct with these fields, or for an enum with these tags.
#[macro_export]
macro_rules! plain {
    ($name:ident { $($field:tt),* $(,)? }) => {
        impl $crate::Plain for $name {
            #[inline]
            fn write(&self, to: &mut impl $crate::Sink) {
                // The braces copy a field, which may be packed.
                $($crate::Plain::write(&{ self.$field }, to);)*
            }

            #[inline]
            #[allow(clippy::init_numbered_fields, reason = "one form serves both kinds of struct")]
            fn read(from: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::Plain::read(from)?),* })
            }
        }
    };
    (enum $name:ident {
        $($tag:literal => $variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)?
    }) => {
        impl $crate::Plain for $name {
            #[inline]
            fn write(&self, to: &mut impl $crate::Sink) {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        to.put(&[$tag]);
                        $($($crate::Plain::write($item, to);)*)?
                        $($($crate::Plain::write($field, to);)*)?
                    })*
                }
            }

            #[inline]
            fn read(from: &mut &[u8]) -> Option<Self> {
                match <u8 as $crate::Plain>::read(from)? {
                    $($tag => {
                        $($(let $item = $crate::Plain::read(from)?;)*)?
                        $($(let $field = $crate::Plain::read(from)?;)*)?
                        Some(Self::$variant $(($($item),*))? $({ $($field),* })?)
                    })*
                    _ => None,
                }
            }
        }
    };
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Plain for $number {
            #[inline]
            fn write(&self, to: &mut impl Sink) {
                to.put(&self.to_le_bytes());
            }

            #[inline]
            fn read(from: &mut &[u8]) -> Option<Self> {
                let (bytes, rest) = from.split_first_chunk()?;
                *from = rest;
                Some(Self::from_le_bytes(*bytes))
            }
        }
    )*};
}
numbers!(u8, i8, u16, u32, i32, u64, f32, f64);

/// For a type that is stored as another.
macro_rules! stored_as {
    ($($name:ty: $to:expr, $from:expr;)*) => {$(
        impl Plain for $name {
            #[inline]
            fn write(&self, to: &mut impl Sink) {
                $to(self).write(to);
            }

            #[inline]
            fn read(from: &mut &[u8]) -> Option<Self> {
                Plain::read(from).map($from)
            }
        }
    )*};
}

stored_as! {
    bool: |on: &bool| u8::from(*on), |byte: u8| byte != 0;
    Affine3A: Affine3A::to_cols_array, |columns: [f32; 12]| Affine3A::from_cols_array(&columns);
}

/// For a type of floats that solvers' goals hold. Its numbers move at once, so that reading it back waits for one store.
macro_rules! floats {
    ($($name:ident: $count:literal),*) => {$(
        impl Plain for $name {
            #[inline]
            fn write(&self, to: &mut impl Sink) {
                let mut bytes = [[0; 4]; $count];
                bytes.iter_mut().zip(self.to_array()).for_each(|(bytes, number)| *bytes = number.to_le_bytes());
                to.put(bytes.as_flattened());
            }

            #[inline]
            fn read(from: &mut &[u8]) -> Option<Self> {
                let numbers = from.split_off(..4 * $count)?.as_chunks().0;
                Some(Self::from_array(std::array::from_fn(|at| f32::from_le_bytes(numbers[at]))))
            }
        }
    )*};
}
floats!(Vec3: 3, Quat: 4);

impl<T: Plain + Copy + Default, const N: usize> Plain for [T; N] {
    #[inline]
    fn write(&self, to: &mut impl Sink) {
        self.iter().for_each(|item| item.write(to));
    }

    #[inline]
    fn read(from: &mut &[u8]) -> Option<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::read(from)?;
        }
        Some(items)
    }
}

impl<A: Plain, B: Plain> Plain for (A, B) {
    #[inline]
    fn write(&self, to: &mut impl Sink) {
        self.0.write(to);
        self.1.write(to);
    }

    #[inline]
    fn read(from: &mut &[u8]) -> Option<Self> {
        Some((A::read(from)?, B::read(from)?))
    }
}

impl<T: Plain> Plain for Option<T> {
    #[inline]
    fn write(&self, to: &mut impl Sink) {
        self.is_some().write(to);
        self.iter().for_each(|value| value.write(to));
    }

    #[inline]
    fn read(from: &mut &[u8]) -> Option<Self> {
        Some(if bool::read(from)? { Some(T::read(from)?) } else { None })
    }
}

/// The count is not trusted: the list grows only as its items are read.
impl<T: Plain> Plain for Vec<T> {
    #[inline]
    fn write(&self, to: &mut impl Sink) {
        (self.len() as u32).write(to);
        self.iter().for_each(|item| item.write(to));
    }

    fn read(from: &mut &[u8]) -> Option<Self> {
        (0..u32::read(from)?).map(|_| T::read(from)).collect()
    }
}

impl Plain for String {
    fn write(&self, to: &mut impl Sink) {
        (self.len() as u32).write(to);
        to.put(self.as_bytes());
    }

    fn read(from: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Plain::read(from)?).ok()
    }
}

plain!(Id { 0 });
plain!(Placement { position, rotation });
plain!(enum Target { 0 => Unset, 1 => World(at, turn), 2 => Character(at, turn), 3 => Joint(joint, at, turn) });
plain!(enum EventValue { 0 => Number(number), 1 => Id(id), 2 => Joint(joint) });
plain!(enum Value {
    0 => Bool(on),
    1 => Int(number),
    2 => Float(number),
    3 => Id(id),
    4 => Vector(vector),
    5 => Target(target),
    6 => Mask(term),
});

/// A joint's transform relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Joint {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

/// Root motion: a move, and a turn about +Y in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Motion {
    pub translation: Vec3,
    pub yaw: f32,
}

plain!(Joint { translation, rotation, scale });
plain!(Motion { translation, yaw });
