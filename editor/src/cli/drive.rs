//! The options that say how to play a graph, which `limber run`, `why` and `bake` share.

use std::path::Path;
use std::sync::Arc;

use limber_debug::{HeadlessCharacter, Recording};
use limber_runtime::{Detail, Graph, Instance};

use super::{Assignment, Error, Schedule};

#[derive(clap::Args)]
#[group(id = "drive")]
pub struct Drive {
    /// The seconds in a frame, as a number or a fraction
    #[arg(long, value_name = "S", default_value = "1/60", allow_negative_numbers = true, value_parser = parse_step)]
    pub dt: f64,
    /// The seed of the graph's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Set a parameter before a frame's update (frame 0 if not given); vectors and targets are x,y,z
    #[arg(long = "set", value_name = "NAME=VALUE[@FRAME]")]
    assignments: Vec<Assignment>,
    /// How much of the pose to compute
    #[arg(long, value_enum, default_value_t = Lod::Full)]
    pub lod: Lod,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Lod {
    Full,
    NoPhysics,
    NoIk,
    FewerJoints,
    Far,
    NoPose,
}

impl From<Lod> for Detail {
    fn from(lod: Lod) -> Self {
        match lod {
            Lod::Full => Self::Full,
            Lod::NoPhysics => Self::NoPhysics,
            Lod::NoIk => Self::NoIk,
            Lod::FewerJoints => Self::FewerJoints,
            Lod::Far => Self::Far,
            Lod::NoPose => Self::NoPose,
        }
    }
}

fn parse_step(text: &str) -> Result<f64, &'static str> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let step = above.parse::<f64>().ok().zip(below.parse::<f64>().ok()).map(|(above, below)| above / below);
    step.filter(|&step| step >= 0.0 && (step as f32).is_finite())
        .ok_or("give a number of seconds that is not negative, such as 0.02 or 1/30")
}

impl Drive {
    /// Plays so many frames of the graph from `file`, and calls `after` with each. Returns them if `records`.
    pub fn play(
        &self,
        (file, graph): (&Path, Arc<Graph>),
        frames: u64,
        records: bool,
        mut after: impl FnMut(u64, &HeadlessCharacter) -> Result<(), Error>,
    ) -> Result<Recording, Error> {
        if records && frames > Recording::MAX_FRAMES as u64 {
            let message =
                format!("a recording holds at most {} frames. Ask for fewer.", Recording::MAX_FRAMES);
            return Err(Error::in_file(file, message));
        }
        let schedule = Schedule::new(&self.assignments, &graph, file)?;
        let mut character =
            HeadlessCharacter::new(Instance::with_seed(graph, self.seed), crate::physics::on_flat_ground());
        character.recording = records.then(Recording::default);
        for frame in 0..frames {
            schedule.apply(frame, &mut character.instance)?;
            let refused = |error| Error::in_file(file, format!("frame {frame}: {error}. Lower --dt."));
            character.step(self.dt as f32, self.lod.into()).map_err(refused)?;
            after(frame, &character)?;
        }
        Ok(character.recording.unwrap_or_default())
    }

    /// The last frame at which anything is set.
    pub fn last_frame(&self) -> Option<u64> {
        self.assignments.iter().map(Assignment::frame).max()
    }

    /// Warns if a run of so many frames does not reach every `--set`.
    pub fn warn_of_late_inputs(&self, frames: u64) {
        super::schedule::warn_of_late_inputs(&self.assignments, frames);
    }
}
