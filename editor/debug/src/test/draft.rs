//! Turning a stretch of a recording into a short test.
//!
//! A recording has uneven frames, a new value in each frame of a slider's drag, and may begin in mid-play. A test
//! has even frames and a new instance. So several scripts are tried, from the shortest, and the first that goes
//! through the recorded states is taken. Its expectations are read off its own run, which is why it passes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use glam::{Affine3A, Quat};
use limber_document::kinds::GraphSlot;
use limber_files::paths::relative;
use limber_runtime::{Id, Instance, ParameterKind, Target, Value};

use super::{Bench, GraphTest, Setting, Step};
use crate::{FrameIx, Lanes, Playhead, Recording, Replay};

/// The frames that a test plays before a stretch that begins in mid-play, for the graph to find its states.
const LEAD_IN: usize = 120;
/// In a coarse script, a number that keeps changing is set once in so many frames.
const COARSE: usize = 15;
/// How many frames after a state starts it is expected, so that a small change of timing fails nothing.
const SLACK: usize = 3;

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

struct Script<'a> {
    bench: &'a Bench<'a>,
    folder: &'a Path,
    recording: &'a Recording,
    rate: f64,
    coarse: bool,
}

impl Script<'_> {
    /// The inputs from the frame `first` on, the test's frames that stand for the stretch, and the seed.
    fn inputs(
        &self,
        replay: &mut Replay,
        first: FrameIx,
        frames: &Range<FrameIx>,
    ) -> Option<(Vec<Timed>, Range<usize>, u64)> {
        let opening = self.recording.frame(first)?;
        let is_new =
            opening.start.as_ref().and_then(|start| start.instance()).is_some_and(|it| !it.beginning().0);
        let (lead_in, began) =
            (if is_new { 0 } else { LEAD_IN }, opening.time - f64::from(opening.inputs.dt));
        let test_frame = |frame: FrameIx| {
            let time = if frame == first { began } else { self.recording.time(frame - 1) };
            lead_in + ((time - began) * self.rate).round() as usize
        };
        let (mut steps, mut standing, mut origin) = (Vec::new(), BTreeMap::new(), None);
        let mut seed = 0;
        for frame in first..frames.end {
            let inputs = &self.recording.frame(frame)?;
            if frame > first
                && inputs.start.is_none()
                && inputs
                    .inputs
                    .changes
                    .iter()
                    .all(|it| matches!(it, limber_runtime::parts::Change::Place(_)))
            {
                continue;
            }
            let (Playhead { instance, place, .. }, _) = replay.seek(self.recording, frame, &[])?;
            seed = instance.beginning().1;
            // A test starts at the origin, so targets move with that.
            let inward =
                *origin.get_or_insert((place * instance.root_motion().to_affine().inverse()).inverse());
            for (topic, step, at_first) in self.standing(&instance, inward, inward * place) {
                if *standing.entry(topic.clone()).or_insert(at_first) != Some(step.clone()) {
                    standing.insert(topic, Some(step.clone()));
                    steps.push((if frame == first { 0 } else { test_frame(frame) }, step));
                }
            }
            steps.extend(
                self.fleeting(&instance, &inputs.inputs).into_iter().map(|step| (test_frame(frame), step)),
            );
        }
        let stretch = test_frame(frames.start)..test_frame(frames.end).max(test_frame(frames.start) + 1);
        steps.retain(|step| step.0 < stretch.end);
        Some((thinned(steps, if self.coarse { COARSE } else { 1 }), stretch, seed))
    }

    fn setting(&self, instance: &Instance, value: Value) -> Setting {
        Setting::of(value, instance.graph(), |number| {
            if self.coarse { (number * 1e3).round() / 1e3 + 0.0 } else { number }
        })
    }

    /// Everything about a character that stays as it is set: each with a name for it, and what a new one has.
    fn standing(
        &self,
        instance: &Instance,
        inward: Affine3A,
        place: Affine3A,
    ) -> Vec<([String; 2], Step, Option<Step>)> {
        let (graph, document) = (instance.graph(), self.bench.project.document());
        let default = Step::Dataset(document.title(&limber_document::Key::default_dataset()));
        let mut all = vec![(Default::default(), Step::Dataset(graph.dataset().to_owned()), Some(default))];
        let moved = |by: Affine3A, at, turn| {
            Value::Target(Target::World(by.transform_point3(at), Quat::from_affine3a(&by) * turn))
        };
        let parameters = |instance: &Instance, slot: &str, step: &dyn Fn(String, Setting) -> Step| {
            let lasting = instance.graph().parameters().iter().filter(|info| !info.is_fleeting());
            let both = lasting.map(|info| {
                let value = match instance.value(&info.name).unwrap_or(info.default) {
                    Value::Target(Target::World(at, turn)) => moved(inward, at, turn),
                    Value::Target(Target::Character(at, turn)) => moved(place, at, turn),
                    value => value,
                };
                let [now, at_first] =
                    [value, info.default].map(|value| step(info.name.clone(), self.setting(instance, value)));
                ([slot.to_owned(), info.name.clone()], now, Some(at_first))
            });
            both.collect::<Vec<_>>()
        };
        all.extend(parameters(instance, "", &Step::Set));
        for (index, name) in graph.program().pose_slots.iter().enumerate() {
            let step = if instance.is_supplied(index) {
                Step::Supply(name.clone())
            } else {
                Step::Empty(name.clone())
            };
            all.push(([name.clone(), String::new()], step, Some(Step::Empty(name.clone()))));
        }
        for name in &graph.program().graph_slots {
            let node = document
                .items()
                .filter_map(|(key, _)| document.get::<GraphSlot>(key))
                .find(|node| node.name == *name);
            let file = node
                .filter(|node| !node.preview.is_empty())
                .map(|node| self.bench.project.resolve(&node.preview));
            let guest = graph.graph_slot(name).ok().and_then(|slot| instance.plugged(slot)).zip(file);
            let step = guest.as_ref().map_or(Step::Empty(name.clone()), |guest| {
                Step::Plug(name.clone(), relative(&guest.1, self.folder))
            });
            all.push(([name.clone(), String::new()], step, Some(Step::Empty(name.clone()))));
            let set_in = |parameter, setting| Step::SetIn(name.clone(), parameter, setting);
            all.extend(guest.iter().flat_map(|guest| parameters(guest.0, name, &set_in)));
        }
        all
    }

    /// The triggers and requests of a frame.
    fn fleeting(&self, host: &Instance, inputs: &limber_runtime::parts::Inputs) -> Vec<Step> {
        let guests = host.graph().program().graph_slots.iter();
        let guests =
            guests.filter_map(|name| Some((Some(name), host.plugged(host.graph().graph_slot(name).ok()?)?)));
        let mut steps = Vec::new();
        for (slot, instance) in [(None, host)].into_iter().chain(guests) {
            for (id, value) in inputs.settings(slot.map(|name| Id::new(name))) {
                let info = instance
                    .graph()
                    .parameters()
                    .iter()
                    .find(|info| info.is_fleeting() && Id::new(&info.name) == id);
                steps.extend(info.map(|info| {
                    match (slot, info.name.clone(), self.setting(instance, value)) {
                        (Some(slot), name, setting) => Step::SetIn(slot.clone(), name, setting),
                        (None, name, Setting::Bool(true)) if info.kind == ParameterKind::Trigger => {
                            Step::Fire(name)
                        }
                        (None, name, setting) => Step::Set(name, setting),
                    }
                }));
            }
        }
        steps
    }
}

/// Keeps the last of the numbers that one parameter is set to in each stretch of `frames`. Frame 0 stands alone.
fn thinned(steps: Vec<Timed>, frames: usize) -> Vec<Timed> {
    let mut seen = std::collections::BTreeSet::new();
    let is_kept = |(frame, step): &Timed| match step {
        Step::Set(name, Setting::Number(_) | Setting::Numbers(_)) => {
            seen.insert((name.clone(), frame.div_ceil(frames)))
        }
        _ => true,
    };
    let mut kept: Vec<Timed> = steps.into_iter().rev().filter(is_kept).collect();
    kept.reverse();
    kept
}

/// The script with what its run shows: each new state, each event once, and at the end the distance and a joint.
fn with_expectations(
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
