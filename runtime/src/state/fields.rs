//! Stand-ins for `bool`, `Option` and enums, for which not any bytes would do.

use bytemuck::{Pod, Zeroable};
use limber_format::{Plain, Sink, SliceSink};

/// A `bool`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Flag(u8);

impl Flag {
    pub const OFF: Self = Self(0);
    pub const ON: Self = Self(1);

    #[inline(always)]
    pub fn get(self) -> bool {
        self.0 != 0
    }

    /// Returns what it was.
    #[inline(always)]
    pub fn replace(&mut self, on: bool) -> bool {
        std::mem::replace(self, on.into()).get()
    }
}

impl From<bool> for Flag {
    #[inline(always)]
    fn from(on: bool) -> Self {
        Self(on.into())
    }
}

impl Plain for Flag {
    #[inline]
    fn write(&self, to: &mut impl Sink) {
        self.get().write(to);
    }

    #[inline]
    fn read(from: &mut &[u8]) -> Option<Self> {
        bool::read(from).map(Self::from)
    }
}

/// An `Option`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, packed)]
pub(crate) struct Maybe<T> {
    is_some: Flag,
    value: T,
}

impl<T: Pod> Maybe<T> {
    #[inline(always)]
    pub fn get(self) -> Option<T> {
        self.is_some.get().then_some(self.value)
    }
}

impl<T: Pod> From<Option<T>> for Maybe<T> {
    #[inline(always)]
    fn from(option: Option<T>) -> Self {
        Self { is_some: option.is_some().into(), value: option.unwrap_or(T::zeroed()) }
    }
}

impl<T: Pod + Plain> Plain for Maybe<T> {
    #[inline]
    fn write(&self, to: &mut impl Sink) {
        self.get().write(to);
    }

    #[inline]
    fn read(from: &mut &[u8]) -> Option<Self> {
        Option::read(from).map(Self::from)
    }
}

/// The byte that files have for a variant of an enum without fields.
#[inline(always)]
pub(crate) fn to_tag(variant: impl Plain) -> u8 {
    let mut tag = [0];
    variant.write(&mut SliceSink::new(&mut tag));
    tag[0]
}

/// The variant with this tag, or else the default.
#[inline(always)]
pub(crate) fn from_tag<T: Plain + Default>(tag: u8) -> T {
    T::read(&mut [tag].as_slice()).unwrap_or_default()
}
