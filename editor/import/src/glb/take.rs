//! A character's poses over time, gathered to be written as one animation.

use glam::{Affine3A, FloatExt};
use limber_format::Id;
use limber_pose::{Pose, Transform};

use crate::{Model, SourceClip};

/// The most joint transforms and morph weights in a take, which bounds its memory at about 1 GB.
const MAX_VALUES: usize = 20_000_000;
/// The seconds by which rounded time steps may fall short of a key that they are meant to reach.
const SLACK: f64 = 1e-4;

/// Why a take cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TakeError {
    /// It passes a limit of size or length.
    #[error("the animation is too long for one file. Bake fewer frames, or fewer keys a second.")]
    TooLong,
    /// It has no pose.
    #[error("there is no frame to bake. Play at least one.")]
    Empty,
    /// A pose is not finite, or of another skeleton.
    #[error("the pose is not one that the model can take. Check the graph, and the values that it is given.")]
    BadPose,
}

/// The character at one time.
#[derive(Clone, Debug)]
pub(super) struct Key {
    pub time: f64,
    pub joints: Vec<Transform>,
    /// One for each of the take's `morphs`. `None` while no curve drives it.
    pub weights: Vec<Option<f32>>,
}

impl Key {
    fn between(&self, next: &Self, time: f64) -> Self {
        let share = ((time - self.time) / (next.time - self.time)).min(1.0) as f32;
        let joint = |(from, to): (&Transform, &Transform)| Transform {
            translation: from.translation.lerp(to.translation, share),
            rotation: from.rotation.slerp(to.rotation, share).normalize(),
            scale: from.scale.lerp(to.scale, share),
        };
        let weight = |(&from, &to): (&Option<f32>, &Option<f32>)| Some(from.or(to)?.lerp(to?, share));
        Self {
            time,
            joints: self.joints.iter().zip(&next.joints).map(joint).collect(),
            weights: self.weights.iter().zip(&next.weights).map(weight).collect(),
        }
    }
}

/// A model's poses over time.
#[derive(Debug)]
pub struct Take<'a> {
    pub(super) model: &'a Model,
    /// The curves that the model has morph targets for, sorted.
    pub(super) morphs: Vec<Id>,
    pub(super) keys: Vec<Key>,
    rate: Option<f64>,
    /// The last pose given, while keys are placed between poses.
    latest: Option<Key>,
}

impl<'a> Take<'a> {
    /// A take with `rate` keys a second, or without that a key for each pose.
    pub fn new(model: &'a Model, rate: Option<f64>) -> Self {
        let mut morphs: Vec<Id> = model.morph_names().into_iter().map(Id::new).collect();
        morphs.sort();
        Self { model, morphs, keys: Vec::new(), rate, latest: None }
    }

    /// Adds a pose. Times start at 0 and never fall. `place` moves the joints that have no parent.
    pub fn push(
        &mut self,
        time: f64,
        place: Affine3A,
        pose: &Pose,
        curves: impl Iterator<Item = (Id, f32)>,
    ) -> Result<(), TakeError> {
        if time > f64::from(SourceClip::MAX_DURATION) {
            return Err(TakeError::TooLong);
        }
        let mut weights = vec![None; self.morphs.len()];
        for (id, value) in curves.filter(|curve| curve.1.is_finite()) {
            self.morphs.binary_search(&id).map(|morph| weights[morph] = Some(value)).ok();
        }
        let key = Key { time, joints: self.placed(place, pose).ok_or(TakeError::BadPose)?, weights };
        let Some(rate) = self.rate else {
            // The file's times are floats, and must rise.
            self.keys.pop_if(|last| last.time as f32 >= time as f32);
            return self.keep(key);
        };
        let before = self.latest.take().filter(|before| before.time < time);
        while let due = self.keys.len() as f64 / rate
            && due <= time + SLACK
        {
            self.keep(match &before {
                Some(before) => before.between(&key, due),
                None => Key { time: due, ..key.clone() },
            })?;
        }
        self.latest = Some(key);
        Ok(())
    }

    fn placed(&self, place: Affine3A, pose: &Pose) -> Option<Vec<Transform>> {
        let (scale, rotation, translation) = place.to_scale_rotation_translation();
        let (place, skeleton) = (Transform { translation, rotation, scale }, &self.model.skeleton);
        let joint = |(index, local): (usize, Transform)| {
            let local = if skeleton.parent(index).is_none() { place * local } else { local };
            let rotation = local.rotation.normalize();
            (local.translation.is_finite() && rotation.is_finite() && local.scale.is_finite())
                .then_some(Transform { rotation, ..local })
        };
        (pose.len() == skeleton.len()).then(|| pose.iter().enumerate().map(joint).collect())?
    }

    fn keep(&mut self, key: Key) -> Result<(), TakeError> {
        if (self.keys.len() + 1) * (key.joints.len() + key.weights.len()) > MAX_VALUES {
            return Err(TakeError::TooLong);
        }
        self.keys.push(key);
        Ok(())
    }

    /// How many keys it has.
    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    /// The time of its last key.
    pub fn duration(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key.time)
    }
}
