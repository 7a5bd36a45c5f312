//! A compressed clip as plain data, for whoever stores it.

use super::keys::{ClipKeys, Keys, animated_rows};
use super::timeline::{Span, Timeline};
use crate::block::{CHANNELS, LANES, Row, blocks_for};
use crate::error::{LARGEST_VALUE, PoseDataError, in_range, require};
use crate::{Pose, Skeleton};

/// The parts of [`ClipKeys`], which `try_from` checks. A row is eight little-endian numbers, one for each joint
/// of a block. A block has ten rows: four of rotation, three of translation and three of scale.
#[derive(Clone, Debug, PartialEq)]
pub struct RawKeys {
    /// The number of joints.
    pub joints: u16,
    /// The length in seconds.
    pub duration: f32,
    /// Where the frames lie in time.
    pub spans: Vec<Span>,
    /// Every row of every block, as `f32`: a constant row's value, or what a key of zero stands for.
    pub base: Vec<u8>,
    /// For each block, whether its rotation, translation and scale have keys.
    pub animated: Vec<[bool; 3]>,
    /// For each animated row, what one unit of a key is worth, as `f32`.
    pub units: Vec<u8>,
    /// The keys are `f32`, and not `u16`.
    pub float_keys: bool,
    /// The animated rows of each frame.
    pub keys: Vec<u8>,
}

impl From<&ClipKeys> for RawKeys {
    fn from(clip: &ClipKeys) -> Self {
        let floats = |rows: &[Row]| to_bytes(rows.iter().map(|row| row.0), f32::to_le_bytes);
        Self {
            joints: clip.joints() as u16,
            duration: clip.timeline.duration,
            spans: clip.timeline.spans.clone(),
            base: floats(clip.base.blocks().as_flattened()),
            animated: clip.animated.clone(),
            units: floats(&clip.units),
            float_keys: matches!(clip.keys, Keys::Float(_)),
            keys: match &clip.keys {
                Keys::Bits16(keys) => to_bytes(keys.iter().copied(), u16::to_le_bytes),
                Keys::Float(keys) => to_bytes(keys.iter().copied(), f32::to_le_bytes),
            },
        }
    }
}

impl TryFrom<RawKeys> for ClipKeys {
    type Error = PoseDataError;

    fn try_from(raw: RawKeys) -> Result<Self, PoseDataError> {
        let RawKeys { duration, spans, animated, .. } = raw;
        let timeline = Timeline { duration, spans };
        let joints = usize::from(raw.joints);
        require!(joints <= Skeleton::MAX_JOINTS, "the clip has more than {} joints", Skeleton::MAX_JOINTS);
        timeline.validate()?;

        let (base_rows, units) = (read_floats(&raw.base)?, read_floats(&raw.units)?);
        require!(base_rows.len() == blocks_for(joints) * CHANNELS, "the clip's base pose has the wrong size");
        require!(
            animated.len() == blocks_for(joints) && units.len() == animated_rows(&animated).count(),
            "the clip's list of animated rows does not fit its joints"
        );
        let (keys, key_rows, largest_key) = if raw.float_keys {
            let keys = read_floats(&raw.keys)?;
            let rows = keys.len();
            (Keys::Float(keys), rows, LARGEST_VALUE)
        } else {
            let keys = to_rows(&raw.keys, u16::from_le_bytes)?;
            let rows = keys.len();
            (Keys::Bits16(keys), rows, f32::from(u16::MAX))
        };
        require!(
            timeline.frames().checked_mul(units.len()) == Some(key_rows),
            "the clip's keys do not fill its frames"
        );
        // Keys reach at most from one end of the range to the other, give or take rounding.
        require!(
            units.as_flattened().iter().all(|unit| unit.abs() * largest_key <= 3.0 * LARGEST_VALUE),
            "the clip's keys are out of range"
        );

        let mut base = Pose::new(joints);
        for (row, values) in base.blocks_mut().as_flattened_mut().iter_mut().zip(base_rows) {
            row.0 = values;
        }
        Ok(Self::new(timeline, base, animated, units.into_iter().map(Row).collect(), keys))
    }
}

fn read_floats(bytes: &[u8]) -> Result<Vec<[f32; LANES]>, PoseDataError> {
    let rows = to_rows(bytes, f32::from_le_bytes)?;
    require!(
        rows.as_flattened().iter().copied().all(in_range),
        "the clip holds a number that is out of range"
    );
    Ok(rows)
}

fn to_bytes<T, const SIZE: usize>(
    rows: impl IntoIterator<Item = [T; LANES]>,
    to_le_bytes: impl Fn(T) -> [u8; SIZE],
) -> Vec<u8> {
    let rows: Vec<[[u8; SIZE]; LANES]> = rows.into_iter().map(|row| row.map(&to_le_bytes)).collect();
    rows.into_flattened().into_flattened()
}

fn to_rows<T, const SIZE: usize>(
    bytes: &[u8],
    from_le_bytes: impl Fn([u8; SIZE]) -> T,
) -> Result<Vec<[T; LANES]>, PoseDataError> {
    require!(bytes.len().is_multiple_of(SIZE * LANES), "the clip's data ends in the middle of a row");
    let rows = bytes.as_chunks::<SIZE>().0.as_chunks::<LANES>().0;
    Ok(rows.iter().map(|row| row.map(&from_le_bytes)).collect())
}
