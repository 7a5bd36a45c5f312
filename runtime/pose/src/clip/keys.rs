//! How a compressed clip lies in memory.

use std::ops::Range;

use super::fields::{Field, Fields};
use super::timeline::Timeline;
use crate::block::{Contents, Digest, IDENTITY_BLOCK, LANES, PROPERTIES, Row};
use crate::simd::Words;
use crate::transform::{RESIDUES, without_residue};

/// The joint animation of one clip, compressed.
///
/// A frame is a run of bit fields, one for each number that changes, and each only as wide as its range and its
/// precision call for. All frames have the same layout, so a sample reads two adjacent runs of memory and keeps no state.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipKeys {
    pub(super) timeline: Timeline,
    pub(super) joints: usize,
    pub(super) blocks: Box<[BlockKeys]>,
    /// The constants, and the origins of the channels.
    pub(super) rows: Box<[Row]>,
    pub(super) fields: Fields,
    pub(super) windows: Box<[Window]>,
    pub(super) frame_bytes: usize,
    /// The frames, and then enough zeros that a window can be read from anywhere in the last.
    pub(super) keys: Box<[u8]>,
}

/// How a block's rotations, its translations or its scales are stored. The numbers are those of [`RawKeys`](super::RawKeys).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// Those of the identity, which take no memory.
    Identity = 0,
    /// A constant for each row.
    Constant = 1,
    /// Three channels in one window. Rotations are modified Rodrigues parameters, `xyz / (1 + w)`.
    Narrow = 2,
    /// The same, with a window for each channel.
    Wide = 3,
    /// Rotations as four channels, each with its window. It plays the keys of Limber 0.1.0 to the bit.
    Quaternion = 4,
}

/// One number of eight joints, which is `origin + (word & mask) * unit`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Channel {
    pub origins: Row,
    pub units: Row,
    pub masks: [u32; LANES],
}

/// Where eight [`Words`] lie in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Window {
    pub starts: [u32; 2],
    pub offsets: [u8; LANES],
}

/// Where to find what a block needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct BlockKeys {
    pub contents: Contents,
    /// The rotations, the translations and the scales.
    pub groups: [Group; 3],
}

/// One property of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Group {
    pub form: Form,
    /// Its first row.
    pub row: u16,
    /// Its index in the clip's fields.
    pub field: u16,
    /// Its first window.
    pub window: u16,
}

/// A clip's lists, in the order of its blocks and their properties.
#[derive(Default)]
pub(super) struct Tables {
    pub forms: Vec<[Form; 3]>,
    pub constants: Vec<Row>,
    pub channels: Vec<Channel>,
    pub windows: Vec<Window>,
}

impl Form {
    #[inline(always)]
    pub fn is_still(self) -> bool {
        matches!(self, Self::Identity | Self::Constant)
    }

    /// How many constants, channels and windows it has for a property of so many rows.
    pub fn counts(self, rows: usize) -> [usize; 3] {
        match self {
            Self::Identity => [0, 0, 0],
            Self::Constant => [rows, 0, 0],
            Self::Narrow => [0, 3, 1],
            Self::Wide => [0, 3, 3],
            Self::Quaternion => [0, 4, 4],
        }
    }
}

impl ClipKeys {
    /// The tables must be as long as their forms say, and `keys` must be whole frames.
    pub(super) fn new(timeline: Timeline, joints: usize, tables: Tables, mut keys: Vec<u8>) -> Self {
        let (mut constants, mut channels) = (tables.constants.as_slice(), tables.channels.as_slice());
        let (mut rows, mut moving, mut window) = (Vec::new(), Vec::new(), 0);
        let mut blocks = Vec::with_capacity(tables.forms.len());
        for forms in &tables.forms {
            let mut block = IDENTITY_BLOCK;
            let groups = std::array::from_fn(|property| {
                let (form, values) = (forms[property], &mut block[PROPERTIES[property].clone()]);
                let group =
                    Group { form, row: rows.len() as u16, field: moving.len() as u16, window: window as u16 };
                let counts = form.counts(values.len());
                let (own_constants, own_channels);
                (own_constants, constants) = constants.split_at(counts[0]);
                (own_channels, channels) = channels.split_at(counts[1]);
                let own_rows =
                    own_constants.iter().chain(own_channels.iter().map(|channel| &channel.origins));
                rows.extend(
                    own_rows.map(|row| Row(row.0.map(|number| without_residue(number, RESIDUES[property])))),
                );
                values[..counts[0]].copy_from_slice(&rows[group.row.into()..][..counts[0]]);
                let windows = &tables.windows[window..][..counts[2]];
                let lanes = if form == Form::Quaternion { 0..LANES } else { lanes_in_use(windows) };
                moving.extend(own_channels.chunks(3).map(|channels| (channels, lanes.clone())));
                window += counts[2];
                group
            });
            let mut contents = Contents::of(&block);
            if !forms[0].is_still() {
                contents.turns = Digest::UNKNOWN;
            }
            if !(forms[1].is_still() && forms[2].is_still()) {
                contents.bones = Digest::UNKNOWN;
            }
            blocks.push(BlockKeys { contents, groups });
        }
        let (fields, indices) = Fields::new(&moving);
        for group in blocks.iter_mut().flat_map(|block| &mut block.groups) {
            group.field = if group.form.is_still() { 0 } else { indices[usize::from(group.field)] };
        }
        let frame_bytes = keys.len() / timeline.frames();
        keys.reserve_exact(Words::HALF);
        keys.extend([0; Words::HALF]);
        Self {
            timeline,
            joints,
            blocks: blocks.into(),
            rows: rows.into(),
            fields,
            windows: tables.windows.into(),
            frame_bytes,
            keys: keys.into(),
        }
    }

    /// The tables that it was made of.
    pub(super) fn tables(&self) -> Tables {
        let mut tables = Tables { windows: self.windows.to_vec(), ..Tables::default() };
        for block in &self.blocks {
            tables.forms.push(block.groups.map(|group| group.form));
            for (group, property) in block.groups.iter().zip(PROPERTIES) {
                let [constants, channels, windows] = group.form.counts(property.len());
                let rows = &self.rows[usize::from(group.row)..];
                tables.constants.extend(&rows[..constants]);
                for (axis, &origins) in rows[..channels].iter().enumerate() {
                    let Field { masks, units } = self.fields.columns().field(group.field, axis);
                    let mut channel = Channel { origins, units: Row(*units), masks: *masks };
                    let window = self.windows[usize::from(group.window) + axis % windows];
                    for lane in (0..LANES).filter(|&lane| window.offsets[lane] == Words::ZERO) {
                        channel.masks[lane] = 0;
                        channel.units.0[lane] = 0.0;
                    }
                    tables.channels.push(channel);
                }
            }
        }
        tables
    }

    /// The number of joints in the poses that the clip gives.
    pub fn joints(&self) -> usize {
        self.joints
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
        size_of::<Self>()
            + self.timeline.heap_bytes()
            + size_of_val(&*self.blocks)
            + size_of_val(&*self.rows)
            + self.fields.heap_bytes()
            + size_of_val(&*self.windows)
            + self.keys.len()
    }
}

/// From the first lane that has a word in any of the windows to the last.
fn lanes_in_use(windows: &[Window]) -> Range<usize> {
    let is_used = |&lane: &usize| windows.iter().any(|window| window.offsets[lane] != Words::ZERO);
    (0..LANES).find(is_used).unwrap_or(0)..(0..LANES).rfind(is_used).map_or(0, |last| last + 1)
}

// A block takes at most four rows of a column of the fields, and has fewer rows and windows than those have entries.
const _: () = assert!(4 * crate::Skeleton::MAX_JOINTS <= 1 << u16::BITS, "a group's indices have 16 bits");
