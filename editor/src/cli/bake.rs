//! `limber bake`.

use std::path::PathBuf;

use limber_debug::Recording;
use limber_files::Output;

use super::drive::{Drive, Lod};
use super::progress::Progress;
use super::{Error, input, output, recorded};
use crate::words;

const DEFAULT_FRAMES: usize = 60;

#[derive(clap::Args)]
pub struct Bake {
    /// The graph file
    graph: PathBuf,
    /// The file to write. Its name is also the animation's
    #[arg(short, long, value_name = "GLB")]
    output: PathBuf,
    /// The dataset to play [default: default, or the recording's]
    #[arg(long, value_name = "NAME")]
    dataset: Option<String>,
    /// How many frames to play [default: 60, or all of the recording]
    #[arg(long, value_name = "N")]
    frames: Option<usize>,
    /// Leave out so many of the first frames
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: usize,
    /// Write so many keys a second [default: one for each frame]
    #[arg(long, value_name = "N", value_parser = parse_rate)]
    fps: Option<f64>,
    /// Leave out root motion, which the top joints otherwise carry
    #[arg(long)]
    in_place: bool,
    /// Take the inputs from a recording
    #[arg(long, value_name = "FILE", conflicts_with = "drive")]
    recording: Option<PathBuf>,
    #[command(flatten)]
    drive: Drive,
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|rate| (1.0..=1000.0).contains(rate))
        .ok_or("give a number from 1 to 1000, such as 30")
}

impl Bake {
    pub fn execute(self) -> Result<(), Error> {
        let project = input::project(&self.graph)?;
        limber_debug::Bake::check_target(&project, &self.output)?;
        let dataset = input::dataset(&project, self.dataset.as_deref())?;
        let build = input::whole_build(&self.graph, &project, std::slice::from_ref(&dataset));
        let compiled = build.loaded(&dataset).zip(project.assets().ok());
        let (graph, assets) = compiled.ok_or_else(|| input::does_not_compile(&self.graph))?;

        let (recording, graphs, frames) = match &self.recording {
            Some(path) => {
                let (recording, graphs) =
                    recorded::open(path, project.document(), &build, graph, self.dataset.is_some())?;
                let frames = self.frames.unwrap_or(recording.frames().end);
                recorded::check_frame(path, &recording, frames.saturating_sub(1))?;
                (recording, graphs, frames)
            }
            None => {
                let frames = self.frames.unwrap_or(DEFAULT_FRAMES);
                (self.play(graph, frames)?, Vec::new(), frames)
            }
        };
        if self.skip >= frames {
            let cure = if frames == 0 { "Raise --frames" } else { "Lower --skip" };
            return Err(Error::in_file(&self.graph, format!("there is no frame to bake. {cure}.")));
        }

        let bake = limber_debug::Bake { frames: self.skip..frames, in_place: self.in_place, rate: self.fps };
        let refused = |error| Error::in_file(&self.graph, error);
        let progress = Progress::new();
        let report = |done| {
            progress.report("Baking", done);
            true
        };
        let take = bake.take(&recording, &graphs, assets.model(), report).map_err(refused)?;
        let take = take.expect("nothing asks it to stop");
        drop(progress);
        output::write(
            Output::Bake,
            &self.output,
            &take.to_glb(&limber_debug::Bake::animation_name(&self.output)).map_err(refused)?,
        )?;
        output::message(format_args!("Wrote {}: {}", self.output.display(), words::take(&take)));
        Ok(())
    }

    fn play(&self, graph: std::sync::Arc<limber_runtime::Graph>, frames: usize) -> Result<Recording, Error> {
        if self.drive.lod == Lod::NoPose {
            return Err(Error::in_file(&self.graph, "--lod no-pose leaves nothing to bake. Choose another."));
        }
        self.drive.warn_of_late_inputs(frames as u64);
        // A frame's physics is recorded with the next one.
        self.drive.play((&self.graph, graph), (frames as u64).saturating_add(1), true, |_, _| Ok(()))
    }
}
