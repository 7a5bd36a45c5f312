//! Decoding a pose from a compressed clip.

use super::fields::{Columns, Field, run};
use super::interpolate::Slerp;
use super::keys::{ClipKeys, Form, Group, Window};
use crate::block::{Block, BlockSet, IDENTITY_BLOCK, ROTATION, Row, SCALE, TRANSLATION};
use crate::simd::{Kernel, Lanes, Quaternions, Vectors, Words};
use crate::{Backend, Pose};

impl ClipKeys {
    /// Writes the pose at `time`, clamped to the clip, over all of `out`. Rotations between frames
    /// come out nearly but not quite of unit length, until [`Pose::blend`] or [`Pose::normalize`].
    #[inline]
    pub fn sample(&self, backend: Backend, time: f32, out: &mut Pose) {
        self.sample_blocks(BlockSet::ALL, backend, time, out);
    }

    /// The same, but it leaves the other blocks as they are.
    #[inline]
    pub fn sample_blocks(&self, wanted: BlockSet, backend: Backend, time: f32, out: &mut Pose) {
        backend.run(Sample { clip: self, wanted, time, out });
    }
}

struct Sample<'a> {
    clip: &'a ClipKeys,
    wanted: BlockSet,
    time: f32,
    out: &'a mut Pose,
}

impl Kernel for Sample<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { clip, mut wanted, time, out } = self;
        out.reshape(clip.joints);
        let between = clip.timeline.locate(time);
        let length = clip.frame_bytes + Words::HALF;
        let reader = Reader {
            rows: &clip.rows,
            columns: clip.fields.columns(),
            windows: &clip.windows,
            from: &clip.keys[between.from * clip.frame_bytes..][..length],
            to: &clip.keys[between.to * clip.frame_bytes..][..length],
            fraction: L::splat(between.fraction),
            slerp: Slerp::new(between.fraction),
        };
        let (out, contents) = out.parts_mut();
        for ((out, known), block) in out.iter_mut().zip(contents).zip(&clip.blocks) {
            if !wanted.pop_first() {
                continue;
            }
            let [rotation, translation, scale] = &block.groups;
            if !known.turns.matches(block.contents.turns) {
                reader.rotation(rotation, out);
            }
            if !known.bones.matches(block.contents.bones) {
                reader.vector::<TRANSLATION>(translation, out);
                reader.vector::<SCALE>(scale, out);
            }
            *known = block.contents;
        }
    }
}

/// A clip's tables, and the two frames around a time.
struct Reader<'a, L> {
    rows: &'a [Row],
    columns: Columns<'a>,
    windows: &'a [Window],
    from: &'a [u8],
    to: &'a [u8],
    fraction: L,
    slerp: Slerp<L>,
}

/// One channel of the two frames, whose numbers are `origin + key * unit`.
#[derive(Clone, Copy)]
struct Keys<L> {
    from: L,
    to: L,
    origin: L,
    unit: L,
}

impl<L: Lanes> Reader<'_, L> {
    #[inline(always)]
    fn rotation(&self, group: &Group, out: &mut Block) {
        if matches!(group.form, Form::Narrow | Form::Wide) {
            for part in 0..L::PARTS {
                let [x, y, z] = self.three_channels(group, part);
                let from = Vectors { x: x.value(x.from), y: y.value(y.from), z: z.value(z.from) };
                let to = Vectors { x: x.value(x.to), y: y.value(y.to), z: z.value(z.to) };
                self.slerp.between_parameters(from, to).store(out, part);
            }
        } else if group.form.is_still() {
            self.constant::<ROTATION, 4>(group, out);
        } else {
            self.quaternion(group, out);
        }
    }

    #[inline(always)]
    fn quaternion(&self, group: &Group, out: &mut Block) {
        for part in 0..L::PARTS {
            for axis in 0..4 {
                let (words, origins) =
                    (self.words(group, axis, part), &self.rows[usize::from(group.row) + axis]);
                let keys = Keys::new(words, self.columns.field(group.field, axis), origins, part);
                keys.between(self.fraction).store(&mut out[ROTATION + axis].0, part);
            }
            Quaternions::<L>::load(out, part).lengthened().store(out, part);
        }
    }

    #[inline(always)]
    fn vector<const FIRST: usize>(&self, group: &Group, out: &mut Block) {
        if group.form.is_still() {
            return self.constant::<FIRST, 3>(group, out);
        }
        for part in 0..L::PARTS {
            let [x, y, z] = self.three_channels(group, part);
            x.between(self.fraction).store(&mut out[FIRST].0, part);
            y.between(self.fraction).store(&mut out[FIRST + 1].0, part);
            z.between(self.fraction).store(&mut out[FIRST + 2].0, part);
        }
    }

    #[inline(always)]
    fn constant<const FIRST: usize, const ROWS: usize>(&self, group: &Group, out: &mut Block) {
        let rows = match group.form {
            Form::Identity => &IDENTITY_BLOCK[FIRST..FIRST + ROWS],
            _ => self.rows::<ROWS>(group),
        };
        out[FIRST..FIRST + ROWS].copy_from_slice(rows);
    }

    #[inline(always)]
    fn rows<const COUNT: usize>(&self, group: &Group) -> &[Row] {
        &self.rows[usize::from(group.row)..usize::from(group.row) + COUNT]
    }

    #[inline(always)]
    fn three_channels(&self, group: &Group, part: usize) -> [Keys<L>; 3] {
        let x = self.words(group, 0, part);
        let (y, z) = match group.form {
            Form::Narrow => (x, x),
            _ => (self.words(group, 1, part), self.words(group, 2, part)),
        };
        let (fields, origins) = (self.columns.fields(group.field), self.rows::<3>(group));
        [
            Keys::new(x, fields[0], &origins[0], part),
            Keys::new(y, fields[1], &origins[1], part),
            Keys::new(z, fields[2], &origins[2], part),
        ]
    }

    /// The words of one of a group's windows, in the earlier frame and in the later one.
    #[inline(always)]
    fn words(&self, group: &Group, index: usize, part: usize) -> [L; 2] {
        let window = &self.windows[usize::from(group.window) + index];
        [L::load_words(window.words(self.from), part), L::load_words(window.words(self.to), part)]
    }
}

impl<L: Lanes> Keys<L> {
    #[inline(always)]
    fn new([from, to]: [L; 2], field: Field<'_>, origins: &Row, part: usize) -> Self {
        Self {
            from: from.field(field.masks, part),
            to: to.field(field.masks, part),
            origin: L::load(&origins.0, part),
            unit: L::load(field.units, part),
        }
    }

    #[inline(always)]
    fn value(self, key: L) -> L {
        self.origin + key * self.unit
    }

    #[inline(always)]
    fn between(self, fraction: L) -> L {
        self.value(self.from + (self.to - self.from) * fraction)
    }
}

impl Window {
    #[inline(always)]
    fn words<'a>(&'a self, frame: &'a [u8]) -> Words<'a> {
        Words {
            halves: [run(frame, self.starts[0] as usize), run(frame, self.starts[1] as usize)],
            offsets: &self.offsets,
        }
    }
}
