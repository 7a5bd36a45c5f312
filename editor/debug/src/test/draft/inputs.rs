//! A recording's inputs as the steps of a script.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use glam::{Affine3A, Quat};
use limber_document::kinds::GraphSlot;
use limber_files::paths::relative;
use limber_runtime::{Id, Instance, ParameterKind, Target, Value};

use super::{LEAD_IN, Timed};
use crate::test::{Setting, Step};
use crate::{Bench, FrameIx, Playhead, Recording, Replay};

/// In a coarse script, a number that keeps changing is set once in so many frames.
const COARSE: usize = 15;

/// Reads a recording's inputs as steps, at `rate` frames a second.
pub(super) struct Script<'a> {
    pub bench: &'a Bench<'a>,
    pub folder: &'a Path,
    pub recording: &'a Recording,
    pub rate: f64,
    pub coarse: bool,
}

impl Script<'_> {
    /// The inputs from the frame `first` on, the test's frames that stand for the stretch, and the seed.
    pub fn inputs(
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
