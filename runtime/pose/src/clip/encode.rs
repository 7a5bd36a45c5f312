//! Compressing sampled poses into [`ClipKeys`].

use std::array::from_fn;

use super::keys::{ClipKeys, Keys, animated_rows};
use super::timeline::Timeline;
use crate::block::{CHANNELS, LANES, PROPERTIES, Row};
use crate::error::{PoseDataError, require};
use crate::{Pose, Skeleton, Transform};

/// With 16-bit keys, a property that varies by less than this share of its size counts as constant.
/// Exporters leave noise of about a tenth of it on channels that nobody animated.
const NOISE: f32 = 1e-5;

/// How a clip's keys are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// 65,536 steps over the range that each channel of each joint covers.
    Bits16,
    /// The numbers as given, at twice the size.
    Float,
}

impl ClipKeys {
    /// Compresses frames that are evenly spaced from time 0 to `duration`. A single frame is held.
    ///
    /// # Errors
    /// As [`ClipKeys::from_timed_frames`].
    pub fn from_frames(duration: f32, frames: &[Pose], precision: Precision) -> Result<Self, PoseDataError> {
        if let [only] = frames {
            return Self::from_frames(duration, &[only.clone(), only.clone()], precision);
        }
        let time = |frame: usize| (f64::from(duration) * frame as f64 / (frames.len() - 1) as f64) as f32;
        Self::from_timed_frames(&(0..frames.len()).map(time).collect::<Vec<_>>(), frames, precision)
    }

    /// Compresses frames at the given times, which start at 0. Two frames at the same time are the
    /// poses before and after a jump. Runs of evenly spaced frames are the quickest to sample.
    ///
    /// # Errors
    /// If there is no frame, the times do not match the frames or are out of order, the frames differ
    /// in length, a rotation is not of unit length, or a number is not finite or absurdly large.
    pub fn from_timed_frames(
        times: &[f32],
        frames: &[Pose],
        precision: Precision,
    ) -> Result<Self, PoseDataError> {
        require!(times.len() == frames.len(), "{} times cannot go with {} frames", times.len(), frames.len());
        let timeline = Timeline::new(times)?;
        let joints = frames[0].len();
        require!(joints <= Skeleton::MAX_JOINTS, "the clip has more than {} joints", Skeleton::MAX_JOINTS);
        for (frame, time) in frames.iter().zip(times) {
            require!(frame.len() == joints, "the frame at {time} s has {} joints, not {joints}", frame.len());
            for (joint, transform) in frame.iter().enumerate() {
                require!(
                    transform.is_playable(),
                    "joint {joint} is out of range or not normalised at {time} s"
                );
            }
        }

        let (low, high) = bounds(frames);
        let mut base = Pose::new(joints);
        visit_continuous(&frames[..1], |rows| base.blocks_mut().as_flattened_mut().copy_from_slice(rows));
        let blocks = low.chunks(CHANNELS).zip(high.chunks(CHANNELS));
        let flags: Vec<[bool; 3]> = blocks
            .map(|(low, high)| PROPERTIES.map(|rows| varies(&low[rows.clone()], &high[rows], precision)))
            .collect();
        let animated: Vec<usize> = animated_rows(&flags).collect();
        let mut units = Vec::with_capacity(animated.len());
        for &row in &animated {
            let step = |lane: usize| (high[row].0[lane] - low[row].0[lane]) / f32::from(u16::MAX);
            let (origin, unit) = match precision {
                Precision::Bits16 => (low[row], Row(from_fn(step))),
                Precision::Float => (Row::ZERO, Row::ONE),
            };
            base.blocks_mut().as_flattened_mut()[row] = origin;
            units.push(unit);
        }

        let count = frames.len() * animated.len();
        let mut keys = match precision {
            Precision::Bits16 => Keys::Bits16(Vec::with_capacity(count)),
            Precision::Float => Keys::Float(Vec::with_capacity(count)),
        };
        visit_continuous(frames, |rows| match &mut keys {
            Keys::Bits16(keys) => {
                keys.extend(
                    animated.iter().zip(&units).map(|(&row, unit)| quantize(&rows[row], &low[row], unit)),
                );
            }
            Keys::Float(keys) => keys.extend(animated.iter().map(|&row| rows[row].0)),
        });
        Ok(Self::new(timeline, base, flags, units, keys))
    }
}

/// Visits the rows of each frame, with each quaternion on the same side as the one before it, so that
/// plain interpolation takes the shorter arc.
fn visit_continuous(frames: &[Pose], mut visit: impl FnMut(&[Row])) {
    let mut current = Pose::new(frames[0].len());
    for frame in frames {
        for (joint, transform) in frame.iter().enumerate() {
            let flipped = current.joint(joint).rotation.dot(transform.rotation) < 0.0;
            let rotation = if flipped { -transform.rotation } else { transform.rotation };
            current.set_joint(joint, Transform { rotation, ..transform });
        }
        visit(current.blocks().as_flattened());
    }
}

/// The lowest and the highest value in each lane of each row.
fn bounds(frames: &[Pose]) -> (Vec<Row>, Vec<Row>) {
    let rows = frames[0].blocks().len() * CHANNELS;
    let (mut low, mut high) = (vec![Row([f32::MAX; LANES]); rows], vec![Row([f32::MIN; LANES]); rows]);
    visit_continuous(frames, |rows| {
        for ((row, low), high) in rows.iter().zip(&mut low).zip(&mut high) {
            // Comparisons, since `min` and `max` may pick either of two zeros and exports must not vary.
            low.0 = from_fn(|lane| if row.0[lane] < low.0[lane] { row.0[lane] } else { low.0[lane] });
            high.0 = from_fn(|lane| if row.0[lane] > high.0[lane] { row.0[lane] } else { high.0[lane] });
        }
    });
    (low, high)
}

/// Whether any joint changes the property whose rows have these bounds.
fn varies(low: &[Row], high: &[Row], precision: Precision) -> bool {
    (0..LANES).any(|lane| {
        let size = high.iter().map(|row| row.0[lane].abs()).fold(0.0, f32::max);
        let noise = if precision == Precision::Bits16 { size * NOISE } else { 0.0 };
        low.iter().zip(high).any(|(low, high)| high.0[lane] - low.0[lane] > noise)
    })
}

fn quantize(row: &Row, low: &Row, unit: &Row) -> [u16; LANES] {
    // A constant lane divides zero by zero, and the cast turns that NaN into the key 0.
    from_fn(|lane| ((row.0[lane] - low.0[lane]) / unit.0[lane] + 0.5) as u16)
}
