//! Why pose data is refused.

use std::fmt;

/// The largest length, scale, angle or time that pose data may hold. It is far beyond real use, and
/// far enough below the range of `f32` that sampling and blending cannot overflow.
pub(crate) const LARGEST_VALUE: f32 = 1e9;

/// Whether `value` is a number within [`LARGEST_VALUE`] of zero.
pub(crate) fn in_range(value: f32) -> bool {
    value.abs() <= LARGEST_VALUE
}

/// Why a skeleton, or other pose data, cannot be built from what was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PoseDataError(pub(crate) String);

impl fmt::Display for PoseDataError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for PoseDataError {}

/// Returns a [`PoseDataError`] with the formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::PoseDataError(format!($($message)+)));
        }
    };
}
pub(crate) use require;
