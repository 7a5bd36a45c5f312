//! The poses around the one on show, for trails and onion skins.

use std::borrow::Cow;
use std::collections::VecDeque;

use glam::{Affine3A, Mat4};

use super::Preview;

/// How many seconds of the live character's poses are kept.
const KEPT: f64 = 1.5;
/// Poses that are closer in time than this are not all kept, however slowly the preview plays.
const CLOSEST: f64 = 1.0 / 150.0;

/// The character at one time.
#[derive(Clone)]
pub struct Moment {
    pub world: Affine3A,
    pub joints: Vec<Mat4>,
}

/// The live character's latest poses.
#[derive(Default)]
pub(super) struct Moments(VecDeque<(f64, Moment)>);

impl Moments {
    /// `time` is the character's own.
    pub fn record(&mut self, time: f64, world: Affine3A, joints: &[Mat4]) {
        if self.0.back().is_some_and(|(last, moment)| *last > time || moment.joints.len() != joints.len()) {
            self.0.clear();
        }
        if self.0.back().is_none_or(|(last, _)| time - last >= CLOSEST) {
            self.0.drain(..self.0.partition_point(|(then, _)| time - then > KEPT));
            self.0.push_back((time, Moment { world, joints: joints.to_vec() }));
        }
    }

    fn nearest(&self, time: f64) -> Option<&Moment> {
        self.0.front().filter(|(first, _)| *first <= time + CLOSEST)?;
        let after = self.0.partition_point(|(then, _)| *then < time);
        let around = self.0.range(after.saturating_sub(1)..self.0.len().min(after + 1));
        Some(&around.min_by(|a, b| (a.0 - time).abs().total_cmp(&(b.0 - time).abs()))?.1)
    }
}

impl Preview {
    /// The character so many seconds after the pose on show. A clip has both its sides, the live character only its
    /// recent past, and a recorded frame neither.
    pub fn moment(&self, seconds: f32) -> Option<Cow<'_, Moment>> {
        if let Some(clip) = self.shown_clip() {
            let (placement, joints) = clip.sample(self.poser.skeleton()?, clip.time + seconds)?;
            return Some(Cow::Owned(Moment { world: self.character.world * placement, joints }));
        }
        let now = self.character.instance.as_ref().filter(|_| seconds <= 0.0 && !self.shows_past())?.time();
        self.moments.nearest(now + f64::from(seconds)).map(Cow::Borrowed)
    }
}
