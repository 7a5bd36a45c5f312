//! A stretch of a recording as an ordinary glTF animation.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, DAffine3};
use limber_files::FileError;
use limber_import::Model;
use limber_import::glb::{Take, TakeError};
use limber_project::Project;
use limber_runtime::{Detail, Graph, Scratch};

use super::recording::Frame;
use super::{FrameIx, Playhead, Recording};

/// What to bake, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Bake {
    /// The frames of the recording. Those that it lacks are left out.
    pub frames: Range<FrameIx>,
    /// Leave out root motion. Otherwise the top joints carry it, starting from the origin.
    pub in_place: bool,
    /// The keys in a second, or `None` for one at the end of each frame.
    pub rate: Option<f64>,
}

impl Bake {
    /// The ending of a baked file.
    pub const EXTENSION: &str = "glb";

    /// What the animation in a file is called: the file's name, without its ending.
    pub fn animation_name(path: &Path) -> String {
        path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Refuses a file whose loss would hurt: any that is not an earlier bake, and the graph's own model.
    pub fn check_target(project: &Project, path: &Path) -> Result<(), FileError> {
        let is_model = || path.canonicalize().ok() == project.model_path().canonicalize().ok();
        let message = if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(Self::EXTENSION))
        {
            "a bake is binary glTF. Choose a name that ends in .glb."
        } else if path.is_file() && is_model() {
            "this is the graph's own model. Choose another name."
        } else {
            return limber_files::Output::Bake.check_target(path);
        };
        Err(FileError::new(path, message))
    }

    /// Plays the recording through `graphs`, or as recorded if there are none. The take begins as the first frame
    /// does, and ends with the last. It stops with `None` when `go_on`, given the share that is done, says so.
    pub fn take<'a>(
        &self,
        recording: &Recording,
        graphs: &[Arc<Graph>],
        model: &'a Model,
        go_on: impl Fn(f32) -> bool,
    ) -> Result<Option<Take<'a>>, TakeError> {
        let all = recording.frames();
        let wanted = self.frames.start.max(all.start)..self.frames.end.min(complete_end(recording));
        let first = recording.frame(all.start).filter(|_| !wanted.is_empty()).ok_or(TakeError::Empty)?;
        let mut playhead = Playhead::before(first, all.start, graphs).ok_or(TakeError::Empty)?;
        let mut as_recorded = Playhead::before(first, all.start, &[]).filter(|_| !graphs.is_empty());
        let mut scratch = Scratch::new(playhead.instance.graph().skeleton());
        let (mut take, mut course) = (Take::new(model, self.rate), Course::default());
        let (mut time, mut detail) = (0.0, Detail::Full);

        for (number, frame) in (all.start..wanted.end).filter_map(|at| Some((at, recording.frame(at)?))) {
            if !go_on((number - all.start) as f32 / (wanted.end - all.start) as f32) {
                return Ok(None);
            }
            let before = (number == wanted.start).then(|| match number == all.start {
                true => at_start_of(frame, &playhead, graphs, &mut scratch),
                false => playhead.clone(),
            });
            playhead.play(frame, graphs, &[], &mut scratch);
            as_recorded.as_mut().map(|recorded| recorded.play(frame, &[], &[], &mut scratch));
            // A frame that the game did not pose, or of which that is not yet known, is posed like the one before.
            let posed = frame.end.posed.filter(|&posed| posed != Detail::NoPose && number + 1 < all.end);
            detail = posed.unwrap_or(detail);
            let mut push = |time: f64, place: Affine3A, mut player: Playhead| {
                let pose = player.instance.pose(&mut scratch, detail).ok_or(TakeError::BadPose)?;
                let place = if self.in_place { Affine3A::IDENTITY } else { place };
                take.push(time, place, pose, player.instance.curves())
            };
            before.map(|before| push(0.0, Affine3A::IDENTITY, before)).transpose()?;
            if number >= wanted.start {
                time += f64::from(frame.inputs.dt);
                let place = course.follow(as_recorded.as_ref().unwrap_or(&playhead), &playhead);
                // Posing can change later frames, so it is done on a copy.
                push(time, place, playhead.clone())?;
            }
        }
        Ok(Some(take))
    }
}

/// Where a character goes from the origin. The game's own moves and turns stay as they were recorded, and root
/// motion is that of the graph being baked, so that an edited clip's feet do not slide.
#[derive(Default)]
struct Course {
    /// From the recorded world to the take's. Doubles keep a long take from drifting.
    from_recorded: Option<DAffine3>,
}

impl Course {
    /// The place after a frame, given the character as it was recorded and as it is baked.
    fn follow(&mut self, recorded: &Playhead, baked: &Playhead) -> Affine3A {
        let double = |matrix: Affine3A| DAffine3::from_cols_array(&matrix.to_cols_array().map(f64::from));
        let [was, is] = [recorded, baked].map(|player| double(player.instance.root_motion().to_affine()));
        let (end, start) = (double(recorded.place), double(recorded.place) * was.inverse());
        let from_recorded = self.from_recorded.get_or_insert_with(|| start.inverse());
        if was != is {
            *from_recorded = *from_recorded * start * is * end.inverse();
        }
        Affine3A::from_cols_array(&(*from_recorded * end).to_cols_array().map(|number| number as f32))
    }
}

/// The character once it has a frame's inputs, and before any of its time has passed.
fn at_start_of(frame: &Frame, before: &Playhead, graphs: &[Arc<Graph>], scratch: &mut Scratch) -> Playhead {
    let (mut frame, mut playhead) = (frame.clone(), before.clone());
    frame.inputs.dt = 0.0;
    playhead.play(&frame, graphs, &[], scratch);
    playhead
}

/// A frame's physics is recorded with the next one, so a ragdoll would snap upright in the very last.
fn complete_end(recording: &Recording) -> FrameIx {
    let end = recording.frames().end;
    let before_last = end.checked_sub(2).and_then(|frame| recording.frame(frame));
    end - usize::from(before_last.is_some_and(|frame| frame.end.bodies.iter().any(|all| !all.is_empty())))
}
