//! Compressed clips: how they are sampled.

use super::timeline::Timeline;
use crate::block::Bones;
use crate::block::{Block, CHANNELS, LANES, PROPERTIES, ROTATION, Row, SCALE, TRANSLATION};
use crate::simd::{Kernel, Lanes, Quaternions};
use crate::{Backend, Pose};

/// The joint animation of one clip, compressed.
///
/// Keys lie frame after frame in the layout of a pose, so a sample reads two adjacent runs of memory
/// and keeps no state. A block's rotation, translation or scale that never changes is stored once.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipKeys {
    pub(super) timeline: Timeline,
    /// The value of each constant row, and the value that a key of zero stands for in the others.
    pub(super) base: Pose,
    /// For each block, whether its rotation, translation and scale have keys.
    pub(super) animated: Vec<[bool; 3]>,
    /// For each animated row, what one unit of a key is worth.
    pub(super) units: Vec<Row>,
    pub(super) keys: Keys,
}

/// A key for each animated row of each frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Keys {
    Bits16(Vec<[u16; LANES]>),
    Float(Vec<[f32; LANES]>),
}

impl ClipKeys {
    pub(crate) fn new(
        timeline: Timeline,
        mut base: Pose,
        animated: Vec<[bool; 3]>,
        units: Vec<Row>,
        keys: Keys,
    ) -> Self {
        let (blocks, bones) = base.parts_mut();
        for ((block, bones), &[_, moves, scales]) in blocks.iter().zip(bones).zip(&animated) {
            *bones = if moves || scales { Bones::UNKNOWN } else { Bones::of(block) };
        }
        Self { timeline, base, animated, units, keys }
    }

    /// The number of joints in the poses that the clip gives.
    pub fn joints(&self) -> usize {
        self.base.len()
    }

    /// The length in seconds. A clip of length zero is a pose.
    #[inline]
    pub fn duration(&self) -> f32 {
        self.timeline.duration()
    }

    /// The number of frames stored.
    pub fn frames(&self) -> usize {
        self.timeline.frames()
    }

    /// The memory that the clip takes.
    pub fn size_in_bytes(&self) -> usize {
        let keys = match &self.keys {
            Keys::Bits16(keys) => size_of_val(keys.as_slice()),
            Keys::Float(keys) => size_of_val(keys.as_slice()),
        };
        size_of::<Self>()
            + self.timeline.heap_bytes()
            + size_of_val(self.base.blocks())
            + size_of_val(self.base.bones())
            + size_of_val(self.animated.as_slice())
            + size_of_val(self.units.as_slice())
            + keys
    }

    /// Writes the pose at `time`, clamped to the clip, over all of `out`. Rotations between frames
    /// come out nearly but not quite of unit length, until [`Pose::blend`] or [`Pose::normalize`].
    #[inline]
    pub fn sample(&self, backend: Backend, time: f32, out: &mut Pose) {
        match &self.keys {
            Keys::Bits16(keys) => backend.run(Sample { clip: self, keys, time, out }),
            Keys::Float(keys) => backend.run(Sample { clip: self, keys, time, out }),
        }
    }
}

/// The rows of a pose that have keys, in the order in which a frame stores them.
pub(crate) fn animated_rows(animated: &[[bool; 3]]) -> impl Iterator<Item = usize> {
    animated.iter().enumerate().flat_map(|(block, flags)| {
        let properties = PROPERTIES.into_iter().zip(flags).filter(|&(_, &is_animated)| is_animated);
        properties.flat_map(|(channels, _)| channels).map(move |channel| block * CHANNELS + channel)
    })
}

trait KeyRow {
    fn load<L: Lanes>(&self, part: usize) -> L;
}

impl KeyRow for [u16; LANES] {
    #[inline(always)]
    fn load<L: Lanes>(&self, part: usize) -> L {
        L::load_u16(self, part)
    }
}

impl KeyRow for [f32; LANES] {
    #[inline(always)]
    fn load<L: Lanes>(&self, part: usize) -> L {
        L::load(self, part)
    }
}

struct Sample<'a, K> {
    clip: &'a ClipKeys,
    keys: &'a [K],
    time: f32,
    out: &'a mut Pose,
}

impl<K: KeyRow> Kernel for Sample<'_, K> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { clip, keys, time, out } = self;
        let (between, rows) = (clip.timeline.locate(time), clip.units.len());
        out.reshape(clip.joints());
        let mut reader = Reader {
            from: &keys[between.from * rows..][..rows],
            to: &keys[between.to * rows..][..rows],
            units: &clip.units,
            next: 0,
            fraction: L::splat(between.fraction),
        };
        let (out, out_bones) = out.parts_mut();
        let blocks = out.iter_mut().zip(clip.base.blocks()).zip(out_bones.iter_mut().zip(clip.base.bones()));
        for (((out, base), (out_bones, &bones)), animated) in blocks.zip(&clip.animated) {
            reader.rotation(animated[0], base, out);
            if !out_bones.matches(bones) {
                reader.vector::<TRANSLATION>(animated[1], base, out);
                reader.vector::<SCALE>(animated[2], base, out);
                *out_bones = bones;
            }
        }
    }
}

/// The animated rows of two frames, which it interpolates in order.
struct Reader<'a, K, L> {
    from: &'a [K],
    to: &'a [K],
    units: &'a [Row],
    next: usize,
    fraction: L,
}

impl<K: KeyRow, L: Lanes> Reader<'_, K, L> {
    #[inline(always)]
    fn rotation(&mut self, animated: bool, base: &Block, out: &mut Block) {
        if !animated {
            return out[ROTATION..TRANSLATION].copy_from_slice(&base[ROTATION..TRANSLATION]);
        }
        let rows = self.take(4);
        for part in 0..L::PARTS {
            let rotation = Quaternions {
                x: rows.value(0, &base[ROTATION], part),
                y: rows.value(1, &base[ROTATION + 1], part),
                z: rows.value(2, &base[ROTATION + 2], part),
                w: rows.value(3, &base[ROTATION + 3], part),
            };
            rotation.lengthened().store(out, part);
        }
    }

    #[inline(always)]
    fn vector<const FIRST: usize>(&mut self, animated: bool, base: &Block, out: &mut Block) {
        let (base, out) = (&base[FIRST..][..3], &mut out[FIRST..][..3]);
        if !animated {
            return out.copy_from_slice(base);
        }
        let rows = self.take(3);
        for row in 0..3 {
            for part in 0..L::PARTS {
                rows.value(row, &base[row], part).store(&mut out[row].0, part);
            }
        }
    }

    /// A reader of the next `count` rows alone.
    #[inline(always)]
    fn take(&mut self, count: usize) -> Self {
        let (first, end) = (self.next, self.next + count);
        self.next = end;
        let (from, to, units) = (&self.from[first..end], &self.to[first..end], &self.units[first..end]);
        Self { from, to, units, next: 0, fraction: self.fraction }
    }

    #[inline(always)]
    fn value(&self, row: usize, base: &Row, part: usize) -> L {
        let (from, to): (L, L) = (self.from[row].load(part), self.to[row].load(part));
        L::load(&base.0, part) + (from + (to - from) * self.fraction) * L::load(&self.units[row].0, part)
    }
}
