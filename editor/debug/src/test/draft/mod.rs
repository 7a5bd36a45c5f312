//! Turning a stretch of a recording into a short test.
//!
//! A recording has uneven frames, a new value in each frame of a slider's drag, and may begin in mid-play. A test
//! has even frames and a new instance. So several scripts are tried, from the shortest, and the first that goes
//! through the recorded states is taken. Its expectations are read off its own run, which is why it passes.

mod expectations;
mod inputs;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use limber_files::paths::relative;
use limber_runtime::Id;

use self::expectations::with_expectations;
use self::inputs::Script;
use super::{Bench, GraphTest, Step};
use crate::{FrameIx, Lanes, Recording, Replay};

/// The frames that a test plays before a stretch that begins in mid-play, for the graph to find its states.
const LEAD_IN: usize = 120;

/// A test made from a recording.
#[derive(Debug)]
pub struct Draft {
    /// It passes.
    pub test: GraphTest,
    /// Whether it goes through the same states as the stretch did.
    pub is_faithful: bool,
}

/// An input, with the test's frame that it comes before.
type Timed = (usize, Step);

/// Makes a test of `frames`, for a file in `folder`. The graph has to have been saved.
pub fn draft(
    bench: &Bench<'_>,
    recording: &Recording,
    replay: &mut Replay,
    frames: Range<FrameIx>,
    folder: &Path,
) -> Result<Draft, String> {
    let graph = bench.project.path().ok_or("Save the graph first, since a test names its file.")?;
    let mut test = GraphTest::new(relative(graph, folder));
    test.frame_rate = frame_rate(recording, &frames);
    let wanted = course(replay.lanes(), &frames);
    let mut fallback = None;
    let earlier =
        [frames.start.saturating_sub(5 * LEAD_IN), 0].map(|first| first.max(recording.frames().start));
    let mut firsts = vec![frames.start, earlier[0], earlier[1]];
    firsts.dedup();
    for (first, coarse) in firsts.into_iter().flat_map(|first| [(first, true), (first, false)]) {
        let script = Script { bench, folder, recording, rate: test.frame_rate.into(), coarse };
        let Some((inputs, stretch, seed)) = script.inputs(replay, first, &frames) else { continue };
        test = GraphTest { seed, script: interleaved(inputs.clone(), stretch.end), ..test };
        let report = bench.run(&test, folder);
        if let Some(failure) = report.failures.first() {
            return Err(format!("The stretch cannot be played as a test: {}", failure.message));
        }
        let is_faithful = course(report.replay.lanes(), &stretch) == wanted;
        if is_faithful || fallback.is_none() {
            let script = with_expectations(bench, &test, folder, inputs, report.replay.lanes(), &stretch)?;
            fallback = Some(Draft { test: GraphTest { script, ..test.clone() }, is_faithful });
        }
        if is_faithful {
            break;
        }
    }
    fallback.ok_or_else(|| "Nothing has been recorded there.".into())
}

/// The recording's own, if it has a steady one.
fn frame_rate(recording: &Recording, frames: &Range<FrameIx>) -> f32 {
    let mut steps =
        frames.clone().filter_map(|frame| Some(recording.frame(frame)?.inputs.dt)).filter(|&dt| dt > 0.0);
    let steady = steps.next().filter(|&first| steps.all(|dt| dt == first));
    steady
        .map(|dt| (100.0 / dt).round() / 100.0)
        .filter(|rate| (1.0..=10_000.0).contains(rate))
        .unwrap_or(60.0)
}

/// For each machine, the states that were current during a stretch, in order.
fn course(lanes: &Lanes, frames: &Range<FrameIx>) -> BTreeMap<Id, Vec<Id>> {
    let states = |lane: &crate::MachineLane| -> Vec<Id> {
        lane.spans
            .iter()
            .filter(|span| span.frames.start < frames.end && span.left > frames.start)
            .map(|span| span.state)
            .collect()
    };
    lanes.machines.iter().map(|lane| (lane.machine, states(lane))).filter(|lane| !lane.1.is_empty()).collect()
}

/// The steps with a `Play` wherever time passes, up to the frame `end`.
fn interleaved(mut steps: Vec<Timed>, end: usize) -> Vec<Step> {
    steps.sort_by_key(|step| step.0);
    let (mut script, mut played) = (Vec::new(), 0);
    for (frame, step) in steps.into_iter().map(|(frame, step)| (frame, Some(step))).chain([(end, None)]) {
        if frame > played {
            script.push(Step::Play((frame - std::mem::replace(&mut played, frame)) as u32));
        }
        script.extend(step);
    }
    script
}
