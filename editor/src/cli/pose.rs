//! `limber pose`.

use std::path::PathBuf;

use glam::Mat4;
use limber_import::{CompressError, CompressSettings, CompressedClip, Model, compress_with_progress};
use limber_runtime::Backend;
use serde::Serialize;

use super::output::{self, JointPositions};
use super::progress::Progress;
use super::{Error, input};

#[derive(clap::Args)]
pub struct Pose {
    /// The model file
    model: PathBuf,
    /// The clip, by its name or by its place in the file, counted from #0
    #[arg(long, value_name = "NAME|#INDEX")]
    clip: String,
    /// Seconds from the clip's first key, clamped to its ends
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = parse_time)]
    time: f32,
}

fn parse_time(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|time: &f32| time.is_finite()).ok_or("give a number of seconds, such as 0.25")
}

#[derive(Serialize)]
struct Report<'a> {
    joints: JointPositions<'a>,
}

fn compressed(model: &Model, clip: usize) -> Result<CompressedClip, CompressError> {
    let progress = Progress::new();
    compress_with_progress(model, clip, &CompressSettings::default(), &|done| {
        progress.report("Compressing", done)
    })
}

impl Pose {
    pub fn execute(self) -> Result<(), Error> {
        let assets = input::model(&self.model)?;
        let model = assets.model();
        let clip = self.find_clip(model)?;
        let packed = compressed(model, clip).map_err(|error| {
            Error::in_file(
                &self.model,
                format!("the clip `{}` cannot be used: {error}.", model.clips[clip].name),
            )
        })?;

        let skeleton = &model.skeleton;
        let mut pose = skeleton.rest_pose().clone();
        packed.keys.sample(Backend::best(), self.time, &mut pose);
        pose.normalize(Backend::best());
        let mut matrices = vec![Mat4::IDENTITY; skeleton.len()];
        pose.model_matrices(skeleton, &mut matrices);

        let positions = matrices.iter().map(|matrix| matrix.w_axis.truncate().to_array());
        let joints = JointPositions(skeleton.names().iter().map(String::as_str).zip(positions).collect());
        output::json(&Report { joints })
    }

    fn find_clip(&self, model: &Model) -> Result<usize, Error> {
        let index = || self.clip.strip_prefix('#')?.parse().ok().filter(|&index| index < model.clips.len());
        model.find_clip(&self.clip).or_else(index).ok_or_else(|| {
            let choices = output::choices(model.clips.iter().map(|clip| clip.name.as_str()));
            Error::in_file(&self.model, format!("the model has no clip `{}`. {choices}", self.clip))
        })
    }
}
