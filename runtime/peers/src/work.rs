//! The skeleton and the four clips that every library plays.

use std::path::Path;

use limber_import::{Model, SourceClip, Transfer, TransferSettings};
use limber_runtime::glam::Mat4;
use limber_runtime::{Pose, Skeleton, Transform};

use crate::Fallible;
use crate::workload::{Output, Workload};

/// The seconds in a frame.
pub const STEP: f32 = 1.0 / 60.0;

/// Clips with one of these in their name are chosen first, since a blend of gaits is the usual case.
const GAITS: [&str; 4] = ["walk", "jog", "run", "sprint"];

pub struct Work {
    pub model: Model,
    pub clips: [SourceClip; 4],
    pub workload: Workload,
    pub output: Output,
}

impl Work {
    /// Takes the clips named, or else chooses. Fewer than four are repeated. Those of `borrowed` are retargeted.
    pub fn load(path: &Path, borrowed: Option<&Path>, names: &[String]) -> Fallible<Self> {
        let mut model = Model::load(path)?;
        if let Some(borrowed) = borrowed {
            let transfer = Transfer::new(Model::load(borrowed)?.into(), &model, &TransferSettings::default());
            model.clips = transfer.clips().collect();
        }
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
        let mut clips = std::array::from_fn(|index| clips[index % clips.len()].clone());
        // Each has its own markup.
        for (clip, index) in clips.iter_mut().zip(0..) {
            clip.name = format!("{} ({index})", clip.name);
        }
        model.clips = clips.to_vec();
        Ok(Self { model, clips, workload: Workload::Four, output: Output::Matrices })
    }

    pub fn skeleton(&self) -> &Skeleton {
        &self.model.skeleton
    }

    /// The seconds in which the clips that play in step each loop once.
    pub fn cycle(&self) -> f32 {
        let blended = &self.clips[..self.workload.blended()];
        blended.iter().map(|clip| clip.duration).sum::<f32>() / blended.len() as f32
    }

    /// The seconds in which a clip loops once. A layer keeps its own time.
    pub fn period(&self, clip: usize) -> f32 {
        if clip < self.workload.blended() { self.cycle() } else { self.clips[clip].duration }
    }

    /// A clip's pose as its file has it.
    pub fn source_pose(&self, clip: &SourceClip, time: f32) -> Pose {
        let mut pose = Pose::default();
        clip.sample(self.skeleton(), time, &mut pose);
        pose
    }
}

/// Model-space matrices, by plain multiplication.
pub fn compose(skeleton: &Skeleton, locals: impl Iterator<Item = Transform>) -> Vec<Mat4> {
    let mut matrices: Vec<Mat4> = Vec::new();
    for (joint, local) in locals.enumerate() {
        let parent = skeleton.parent(joint).map_or(Mat4::IDENTITY, |parent| matrices[parent]);
        matrices.push(parent * Mat4::from(local.to_affine()));
    }
    matrices
}

/// Phases that are spread over the cycle, with neighbours far apart.
pub fn phases(characters: usize) -> Vec<f32> {
    const GOLDEN_RATIO: f64 = 0.618_033_988_7;
    (0..characters).map(|index| (0.1 + index as f64 * GOLDEN_RATIO).fract() as f32).collect()
}

pub fn key_times(clip: &SourceClip) -> Vec<f32> {
    let mut times: Vec<f32> = clip.tracks().iter().flat_map(|track| track.times()).copied().collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}
