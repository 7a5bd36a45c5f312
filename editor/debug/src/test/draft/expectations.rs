//! The expectations of a drafted test, read off its own run.

use std::ops::Range;
use std::path::Path;

use super::{Timed, interleaved};
use crate::test::{GraphTest, Step};
use crate::{Bench, Lanes};

/// How many frames after a state starts it is expected, so that a small change of timing fails nothing.
const SLACK: usize = 3;

/// The script with what its run shows: each new state, each event once, and at the end the distance and a joint.
pub(super) fn with_expectations(
    bench: &Bench<'_>,
    test: &GraphTest,
    folder: &Path,
    inputs: Vec<Timed>,
    lanes: &Lanes,
    stretch: &Range<usize>,
) -> Result<Vec<Step>, String> {
    let spans = lanes.machines.iter().flat_map(|lane| &lane.spans).filter(|span| span.left > stretch.start);
    let looks =
        spans.map(|span| (span.frames.start.max(stretch.start) + SLACK).min(span.left).min(stretch.end));
    // A look is marked by a step that does nothing, and comes before the inputs of its frame.
    let marks = looks.chain([stretch.start, stretch.end]).map(|frame| (frame, Step::Play(0)));
    let (mut playing, mut script) = (bench.start(test, folder)?, Vec::new());
    let (mut played, mut states, mut heard) = (0, Vec::new(), std::collections::BTreeSet::new());
    for step in interleaved(marks.chain(inputs).collect(), stretch.end) {
        if step == Step::Play(0) {
            if played <= stretch.start {
                continue;
            }
            let before = std::mem::replace(&mut states, playing.actor.character.instance.states());
            let is_innermost =
                |path: &&String| !states.iter().any(|other| other.starts_with(&format!("{path}/")));
            let new = states.iter().filter(is_innermost).filter(|path| !before.contains(path));
            script.extend(new.cloned().map(Step::State));
            continue;
        }
        playing.take(&step)?;
        match (script.last_mut(), &step) {
            (Some(Step::Play(earlier)), Step::Play(frames)) => *earlier += frames,
            _ => script.push(step.clone()),
        }
        if let Step::Play(frames) = step {
            played += frames as usize;
            let events =
                playing.heard().iter().filter(|name| played > stretch.start && heard.insert((*name).clone()));
            script.extend(events.cloned().map(Step::Event));
        }
    }
    let round = |number: f32| (number * 1e3).round() / 1e3 + 0.0;
    let (character, skeleton) =
        (&playing.actor.character, playing.actor.character.instance.graph().skeleton());
    let metres = round(character.travelled() as f32);
    script.push(Step::Travelled { metres, within: round(0.01 + 0.01 * metres) });
    // The joint that the pose has moved furthest says most about it.
    let strayed = |joint: usize| {
        let rest = character
            .place()
            .transform_point3(skeleton.rest_pose().model_transform(skeleton, joint).translation.into());
        character.joint(joint).map(|at| (at.distance(rest), joint, at))
    };
    if let Some((_, joint, at)) = (0..skeleton.len()).filter_map(strayed).max_by(|a, b| a.0.total_cmp(&b.0)) {
        let name = skeleton.names()[joint].clone();
        script.push(Step::Joint { name, at: at.map(round).into(), within: round(0.02 + 0.01 * metres) });
    }
    Ok(script)
}
