//! A clip's root motion.

use glam::{Affine3A, Quat, Vec3, Vec4};

use crate::error::{PoseDataError, in_range, require};

/// Where a clip takes the character, relative to where it stands at the clip's start.
#[derive(Clone, Debug, PartialEq)]
pub struct RootTrack {
    /// In order, from fraction 0 to fraction 1.
    samples: Vec<Sample>,
    is_still: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Sample {
    fraction: f32,
    position: Vec3,
    yaw: f32,
}

impl RootTrack {
    /// The track of a clip that stays in place.
    pub fn still() -> Self {
        let at = |fraction| Sample { fraction, position: Vec3::ZERO, yaw: 0.0 };
        Self { samples: vec![at(0.0), at(1.0)], is_still: true }
    }

    /// A track through positions and yaws that are evenly spaced from the clip's start to its end.
    ///
    /// # Errors
    /// If the first sample is not zero, or a number is not finite or absurdly large.
    pub fn from_samples(samples: &[(Vec3, f32)]) -> Result<Self, PoseDataError> {
        if samples == [(Vec3::ZERO, 0.0)] {
            return Ok(Self::still());
        }
        let fraction = |index: usize| index as f32 / (samples.len() - 1) as f32;
        Self::from_timed_samples(
            samples.iter().enumerate().map(|(index, &(position, yaw))| (fraction(index), position, yaw)),
        )
    }

    /// A track through samples of fraction of the clip, position and yaw. Two samples at one fraction
    /// are the two sides of a jump.
    ///
    /// # Errors
    /// As [`RootTrack::from_samples`], or if the fractions do not run in order from 0 to 1.
    pub fn from_timed_samples(
        samples: impl IntoIterator<Item = (f32, Vec3, f32)>,
    ) -> Result<Self, PoseDataError> {
        let samples = samples.into_iter().map(|(fraction, position, yaw)| Sample { fraction, position, yaw });
        Self::checked(samples.collect())
    }

    /// The samples, as [`RootTrack::from_timed_samples`] takes them.
    pub fn samples(&self) -> impl Iterator<Item = (f32, Vec3, f32)> {
        self.samples.iter().map(|sample| (sample.fraction, sample.position, sample.yaw))
    }

    /// Whether the character neither moves nor turns.
    #[inline]
    pub fn is_still(&self) -> bool {
        self.is_still
    }

    /// The character's position, and its yaw in radians about +Y, at a fraction of the clip that is
    /// clamped to 0 to 1. Both are zero at 0, and the yaw keeps counting past a full turn.
    #[inline]
    pub fn at(&self, fraction_of_clip: f32) -> (Vec3, f32) {
        let fraction = fraction_of_clip;
        let value = if fraction >= 1.0 {
            self.samples[self.samples.len() - 1].value()
        } else if fraction > 0.0 {
            let next = self.samples.partition_point(|sample| sample.fraction <= fraction);
            let (from, to) = (&self.samples[next - 1], &self.samples[next]);
            let share = (fraction - from.fraction) / (to.fraction - from.fraction);
            from.value() + (to.value() - from.value()) * share
        } else {
            Vec4::ZERO
        };
        (value.truncate(), value.w)
    }

    /// The same as a transform.
    pub fn transform_at(&self, fraction_of_clip: f32) -> Affine3A {
        let (position, yaw) = self.at(fraction_of_clip);
        Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), position)
    }
}

impl Sample {
    #[inline]
    fn value(&self) -> Vec4 {
        self.position.extend(self.yaw)
    }

    fn is_zero(&self) -> bool {
        self.value() == Vec4::ZERO
    }
}

impl RootTrack {
    fn checked(samples: Vec<Sample>) -> Result<Self, PoseDataError> {
        require!(
            samples.first().is_some_and(|first| first.fraction == 0.0)
                && samples.last().is_some_and(|last| last.fraction == 1.0)
                && samples.is_sorted_by_key(|sample| sample.fraction),
            "the root track's samples do not run in order from the clip's start to its end"
        );
        require!(samples[0].is_zero(), "the root track does not start at the origin with no yaw");
        require!(
            samples.iter().flat_map(|sample| sample.value().to_array()).all(in_range),
            "the root track holds a number that is out of range"
        );
        Ok(Self { is_still: samples.iter().all(Sample::is_zero), samples })
    }
}
