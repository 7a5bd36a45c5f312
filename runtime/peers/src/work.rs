//! The skeleton and the four clips that every library plays.

use std::path::Path;

use limber_import::{Model, SourceClip};
use limber_runtime::glam::Mat4;
use limber_runtime::{Pose, Skeleton, Transform};

use crate::Fallible;

/// The seconds in a frame.
pub const STEP: f32 = 1.0 / 60.0;

/// Clips with one of these in their name are chosen first, since a blend of gaits is the usual case.
const GAITS: [&str; 4] = ["walk", "jog", "run", "sprint"];

pub struct Work {
    pub model: Model,
    pub clips: [SourceClip; 4],
}

impl Work {
    /// Takes the clips named, or else chooses. Fewer than four are repeated.
    pub fn load(path: &Path, names: &[String]) -> Fallible<Self> {
        let model = Model::load(path)?;
        let mut clips: Vec<&SourceClip> = model.clips.iter().filter(|clip| clip.duration > 0.0).collect();
        if names.is_empty() {
            clips.sort_by_key(|clip| !GAITS.iter().any(|gait| clip.name.to_lowercase().contains(gait)));
        } else {
            let find = |name: &String| {
                let found = clips.iter().copied().find(|clip| clip.name == *name);
                found.ok_or_else(|| format!("the model has no clip `{name}` that lasts any time"))
            };
            clips = names.iter().map(find).collect::<Result<_, _>>()?;
        }
        if clips.is_empty() {
            return Err("the model has no clip that lasts any time".into());
        }
        let clips = std::array::from_fn(|index| clips[index % clips.len()].clone());
        Ok(Self { model, clips })
    }

    pub fn skeleton(&self) -> &Skeleton {
        &self.model.skeleton
    }

    /// The seconds in which the clips, playing in step, each loop once.
    pub fn cycle(&self) -> f32 {
        self.clips.iter().map(|clip| clip.duration).sum::<f32>() / 4.0
    }

    /// A clip's pose as its file has it.
    pub fn source_pose(&self, clip: &SourceClip, time: f32) -> Pose {
        let mut pose = Pose::default();
        clip.sample(self.skeleton(), time, &mut pose);
        pose
    }

    /// Model-space matrices, by plain multiplication.
    pub fn matrices(&self, locals: impl Iterator<Item = Transform>) -> Vec<Mat4> {
        let mut matrices: Vec<Mat4> = Vec::new();
        for (joint, local) in locals.enumerate() {
            let parent = self.skeleton().parent(joint).map_or(Mat4::IDENTITY, |parent| matrices[parent]);
            matrices.push(parent * Mat4::from(local.to_affine()));
        }
        matrices
    }
}

/// Phases that are spread over the cycle, with neighbours far apart.
pub fn phases(characters: usize) -> Vec<f32> {
    const GOLDEN_RATIO: f64 = 0.618_033_988_7;
    (0..characters).map(|index| (0.1 + index as f64 * GOLDEN_RATIO).fract() as f32).collect()
}
