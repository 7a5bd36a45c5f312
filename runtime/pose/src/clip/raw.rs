//! A compressed clip as plain data, for whoever stores it.

use super::keys::{Channel, ClipKeys, Form, Tables, Window};
use super::timeline::{Span, Timeline};
use crate::Skeleton;
use crate::block::{LANES, PROPERTIES, Row, blocks_for};
use crate::error::{LARGEST_VALUE, PoseDataError, in_range, require};
use crate::simd::Words;

/// The parts of [`ClipKeys`], which `try_from` checks. A row is eight numbers of four bytes, one for each joint of a
/// block. Numbers are little-endian, and lists are in the order of `forms`.
#[derive(Clone, Debug, PartialEq)]
pub struct RawKeys {
    /// The number of joints.
    pub joints: u16,
    /// The length in seconds.
    pub duration: f32,
    /// Where the frames lie in time.
    pub spans: Vec<Span>,
    /// For each block, how its rotations, translations and scales are stored:
    ///
    /// 0. Not at all, for those of the identity.
    /// 1. As four or three constants.
    /// 2. As three channels in one window. Those of a rotation are `xyz / (1 + w)`.
    /// 3. As the same three channels, each in its own window.
    /// 4. As a quaternion's four channels, each in its own window.
    pub forms: Vec<[u8; 3]>,
    /// Rows of `f32`.
    pub constants: Vec<u8>,
    /// For each channel, rows of origins and of units as `f32`, and one of masks. A joint's number is
    /// `origin + (word & mask) * unit`.
    pub channels: Vec<u8>,
    /// For each window, two `u32` and eight `u8`. A joint's 32-bit word starts so many bytes into a frame: the first
    /// `u32` for the first four joints or the second for the others, plus its own `u8`. If that is 128, the word is zero.
    pub windows: Vec<u8>,
    /// The frames, which are all of one size.
    pub keys: Vec<u8>,
}

type RowBytes = [u8; 4 * LANES];

impl From<&ClipKeys> for RawKeys {
    fn from(clip: &ClipKeys) -> Self {
        let bits = |row: &Row| row.0.map(f32::to_bits);
        let channel = |channel: &Channel| [bits(&channel.origins), bits(&channel.units), channel.masks];
        let window =
            |window: &Window| window.starts.into_iter().flat_map(u32::to_le_bytes).chain(window.offsets);
        let Tables { forms, constants, channels, windows } = clip.tables();
        Self {
            joints: clip.joints as u16,
            duration: clip.duration(),
            spans: clip.timeline.spans().to_vec(),
            forms: forms.iter().map(|forms| forms.map(|form| form as u8)).collect(),
            constants: constants.iter().flat_map(bits).flat_map(u32::to_le_bytes).collect(),
            channels: channels.iter().flat_map(channel).flatten().flat_map(u32::to_le_bytes).collect(),
            windows: windows.iter().flat_map(window).collect(),
            keys: clip.keys[..clip.keys.len() - Words::HALF].to_vec(),
        }
    }
}

impl TryFrom<RawKeys> for ClipKeys {
    type Error = PoseDataError;

    fn try_from(raw: RawKeys) -> Result<Self, PoseDataError> {
        let RawKeys { duration, spans, keys, .. } = raw;
        let timeline = Timeline::from_spans(duration, spans)?;
        let joints = usize::from(raw.joints);
        require!(joints <= Skeleton::MAX_JOINTS, "the clip has more than {} joints", Skeleton::MAX_JOINTS);
        require!(keys.len().is_multiple_of(timeline.frames()), "the clip's keys do not fill its frames");
        require!(raw.forms.len() == blocks_for(joints), "the clip's list of blocks does not fit its joints");

        let frame_bytes = keys.len() / timeline.frames();
        let tables = Tables {
            forms: raw.forms.iter().map(read_forms).collect::<Result<_, _>>()?,
            constants: read_list(&raw.constants, read_row)?,
            channels: read_list(&raw.channels, read_channel)?,
            windows: read_list(&raw.windows, |bytes| read_window(bytes, frame_bytes))?,
        };
        let groups = || tables.forms.iter().flat_map(|forms| forms.iter().zip(PROPERTIES));
        let needed = [0, 1, 2].map(|list| groups().map(|(form, rows)| form.counts(rows.len())[list]).sum());
        require!(
            [tables.constants.len(), tables.channels.len(), tables.windows.len()] == needed,
            "the clip's tables do not fit its blocks"
        );
        Ok(Self::new(timeline, joints, tables, keys))
    }
}

fn read_forms(numbers: &[u8; 3]) -> Result<[Form; 3], PoseDataError> {
    let forms = [Form::Identity, Form::Constant, Form::Narrow, Form::Wide, Form::Quaternion];
    require!(
        numbers[0] <= Form::Quaternion as u8 && numbers[1].max(numbers[2]) <= Form::Wide as u8,
        "a block of the clip is in an unknown form"
    );
    Ok(numbers.map(|number| forms[usize::from(number)]))
}

fn read_list<T, const SIZE: usize>(
    bytes: &[u8],
    read: impl Fn(&[u8; SIZE]) -> Result<T, PoseDataError>,
) -> Result<Vec<T>, PoseDataError> {
    let (items, rest) = bytes.as_chunks();
    require!(rest.is_empty(), "the clip's data ends in the middle of a row");
    items.iter().map(read).collect()
}

fn read_numbers<const COUNT: usize>(bytes: &[u8]) -> [u32; COUNT] {
    std::array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index]))
}

fn read_row(bytes: &RowBytes) -> Result<Row, PoseDataError> {
    let row = read_numbers(bytes).map(f32::from_bits);
    require!(row.into_iter().all(in_range), "the clip holds a number that is out of range");
    Ok(Row(row))
}

fn read_channel(bytes: &[u8; 3 * size_of::<RowBytes>()]) -> Result<Channel, PoseDataError> {
    let rows: &[RowBytes] = bytes.as_chunks().0;
    let [origins, units] = [0, 1].map(|row| Row(read_numbers(&rows[row]).map(f32::from_bits)));
    let masks: [u32; LANES] = read_numbers(&rows[2]);
    // Keys reach from one end of the range to the other, and the origin lies at most half of that outside it.
    let fits = |lane: usize| {
        let reach = units.0[lane].abs() * masks[lane] as f32;
        origins.0[lane].abs() <= 3.0 * LARGEST_VALUE && reach <= 3.0 * LARGEST_VALUE
    };
    require!((0..LANES).all(fits), "the clip's keys are out of range");
    Ok(Channel { origins, units, masks })
}

fn read_window(bytes: &[u8; 16], frame_bytes: usize) -> Result<Window, PoseDataError> {
    let window = Window { starts: read_numbers(bytes), offsets: bytes.as_chunks().0[1] };
    require!(
        window.starts.iter().all(|&start| start as usize <= frame_bytes)
            && window.offsets.iter().all(|&offset| offset <= Words::LAST_OFFSET || offset == Words::ZERO),
        "the clip's keys lie outside its frames"
    );
    Ok(window)
}
