//! What happened in a replay, laid out in time.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use limber_runtime::parts::{Inputs, Note};
use limber_runtime::{EventKind, Id, Instance, ParameterKind, Value};

use super::{FrameIx, carried_text};

/// How far back to look for a state's span. With more states blending at once, a span is drawn in pieces.
const MOST_BLENDING: usize = 100;

/// The rows of a timeline, each kind in the order of first appearance.
#[derive(Debug, Default)]
pub struct Lanes {
    /// The machines and behaviour matrices that have run.
    pub machines: Vec<MachineLane>,
    /// The motion matching nodes that have run, each with its takes in place of states.
    pub takes: Vec<MachineLane>,
    /// The events that have been reported.
    pub events: Vec<EventLane>,
    /// The parameters.
    pub curves: Vec<Curve>,
    /// The graphs that have run in its graph slots.
    pub guests: Vec<GuestLanes>,
    /// Each parameter's place among the curves.
    curve_indices: HashMap<(Id, ParameterKind), usize>,
    /// The frames in which each transition or state started, and each machine or selector chose.
    decisions: BTreeMap<Id, VecDeque<FrameIx>>,
}

/// The rows of a graph that is plugged in. Its events are among its host's.
#[derive(Debug)]
pub struct GuestLanes {
    /// The name of its graph slot.
    pub slot: String,
    /// Its machines and parameters.
    pub lanes: Lanes,
}

/// The notes of the graph in the graph slot with this index, as it would have taken them by itself.
pub(super) fn notes_of_guest(notes: &[Note], slot: usize) -> Vec<Note> {
    let own = notes.iter().filter_map(|note| match note {
        Note::OfGuest { slots, note } if slots[..] == [slot] => Some(Note::clone(note)),
        _ => None,
    });
    own.collect()
}

/// One machine's states.
#[derive(Debug)]
pub struct MachineLane {
    /// The machine's key.
    pub machine: Id,
    /// The states that have run, in the order of their first starts.
    pub states: Vec<Id>,
    /// By their starts. They overlap while they blend.
    pub spans: VecDeque<Span>,
    has_run: HashSet<Id>,
}

impl MachineLane {
    fn of(lanes: &mut Vec<Self>, machine: Id) -> &mut Self {
        let new =
            || Self { machine, states: Vec::new(), spans: VecDeque::new(), has_run: HashSet::default() };
        lane(lanes, |lane| lane.machine == machine, new)
    }

    /// Adds a frame to a run of a state.
    fn add(
        &mut self,
        frame: FrameIx,
        (state, run): (Id, u32),
        name: &str,
        is_blending_in: bool,
        is_current: bool,
    ) {
        let mut open = self.spans.iter().enumerate().rev().take(MOST_BLENDING);
        let same = open.find(|(_, span)| (span.state, span.run, span.frames.end) == (state, run, frame));
        let at = same.map(|(at, _)| at).unwrap_or_else(|| {
            if self.has_run.insert(state) {
                self.states.push(state);
            }
            let name = name.to_owned();
            self.spans.push_back(Span {
                state,
                name,
                frames: frame..frame,
                blended: frame,
                left: frame,
                run,
            });
            self.spans.len() - 1
        });
        let span = &mut self.spans[at];
        span.frames.end = frame + 1;
        span.blended = if is_blending_in { frame + 1 } else { span.blended };
        span.left = if is_current { frame + 1 } else { span.left };
    }
}

/// One run of a state.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// The state's key.
    pub state: Id,
    /// Its name.
    pub name: String,
    /// The frames after which it was running.
    pub frames: Range<FrameIx>,
    /// The first frame in which it was no longer blending in.
    pub blended: FrameIx,
    /// The first frame in which it was no longer current.
    pub left: FrameIx,
    run: u32,
}

/// The reports of one event.
#[derive(Debug)]
pub struct EventLane {
    /// The event.
    pub id: Id,
    /// Its name.
    pub name: String,
    /// The stretches of frames in which it was reported.
    pub marks: VecDeque<Range<FrameIx>>,
    /// What it carried, in words, with the frame from which it did.
    values: VecDeque<(FrameIx, Option<String>)>,
}

impl EventLane {
    /// What its latest report up to a frame carried. Of several in one frame, that is the heaviest.
    pub fn value_at(&self, frame: FrameIx) -> Option<&str> {
        self.values[self.values.partition_point(|value| value.0 <= frame).checked_sub(1)?].1.as_deref()
    }
}

/// A parameter's values.
#[derive(Debug)]
pub struct Curve {
    /// Its name.
    pub name: String,
    /// Its type.
    pub kind: ParameterKind,
    /// It is a trigger or a request, so each point lasts one frame.
    pub fleeting: bool,
    /// Each value, with the frame that it was set for.
    pub points: VecDeque<(FrameIx, Value)>,
}

impl Curve {
    /// The value that was given to a frame's update, if any.
    pub fn at(&self, frame: FrameIx) -> Option<Value> {
        let (since, value) =
            self.points[self.points.partition_point(|point| point.0 <= frame).checked_sub(1)?];
        (!self.fleeting || since == frame).then_some(value)
    }
}

fn lane<T>(lanes: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> &mut T {
    let at = lanes.iter().position(is_it).unwrap_or_else(|| {
        lanes.push(new());
        lanes.len() - 1
    });
    &mut lanes[at]
}

impl Lanes {
    /// The frames in which a transition or a state started, or a machine or a selector chose.
    pub fn decisions(&self, key: Id) -> impl DoubleEndedIterator<Item = FrameIx> {
        self.decisions.get(&key).into_iter().flatten().copied()
    }

    /// Adds what `instance` has just done in `frame`. With `anew`, it was not led there by inputs alone.
    pub(super) fn add(
        &mut self,
        frame: FrameIx,
        instance: &Instance,
        inputs: &Inputs,
        notes: &[Note],
        anew: bool,
    ) {
        self.add_decisions(frame, notes);
        self.add_states(frame, instance);
        for event in instance.events().iter().filter(|event| !event.ended) {
            let name = || instance.name_of(event.id).unwrap_or_default().to_owned();
            let new =
                || EventLane { id: event.id, name: name(), marks: VecDeque::new(), values: VecDeque::new() };
            let EventLane { marks, values, .. } = lane(&mut self.events, |lane| lane.id == event.id, new);
            let is_heaviest =
                instance.events().iter().all(|other| other.id != event.id || other.weight <= event.weight);
            let value = carried_text(instance, event);
            if is_heaviest && values.back().and_then(|last| last.1.as_ref()) != value.as_ref() {
                values.push_back((frame, value));
            }
            match marks.back_mut() {
                Some(last) if last.end > frame => {}
                Some(last) if last.end == frame && event.kind != EventKind::Instant => last.end += 1,
                _ => marks.push_back(frame..frame + 1),
            }
        }
        self.add_values(frame, instance, (inputs, None), anew);
        for (index, guest) in instance.running_guests() {
            let slot = &instance.graph().program().graph_slots[index];
            let new = || GuestLanes { slot: slot.clone(), lanes: Self::default() };
            let lanes = &mut lane(&mut self.guests, |lanes| lanes.slot == *slot, new).lanes;
            lanes.add_decisions(frame, &notes_of_guest(notes, index));
            lanes.add_states(frame, guest);
            // Its parameters can be set while its slot is not running.
            lanes.add_values(frame, guest, (inputs, Some(Id::new(slot))), true);
        }
    }

    fn add_decisions(&mut self, frame: FrameIx, notes: &[Note]) {
        for note in notes {
            if let Note::Took { way: key, .. }
            | Note::Entered { state: key }
            | Note::Chose { node: key, .. }
            | Note::Behaved { node: key, .. }
            | Note::Searched { node: key, .. } = note
            {
                self.decisions.entry(*key).or_default().push_back(frame);
            }
        }
    }

    fn add_states(&mut self, frame: FrameIx, instance: &Instance) {
        for state in instance.running_states() {
            let name = &instance.graph().program().states[state.index.0 as usize].name;
            let lane = MachineLane::of(&mut self.machines, state.machine);
            lane.add(frame, (state.key, state.run), name, state.blending_in, state.current);
        }
        for take in instance.played_takes() {
            // Only the new take plays in an inertial blend, so there is none under it to rise over.
            MachineLane::of(&mut self.takes, take.key).add(
                frame,
                (Id::new(take.clip), take.run),
                take.clip,
                false,
                true,
            );
        }
    }

    /// `guest` is the graph slot that `instance` is in, if any.
    fn add_values(
        &mut self,
        frame: FrameIx,
        instance: &Instance,
        (inputs, guest): (&Inputs, Option<Id>),
        anew: bool,
    ) {
        let graph = instance.graph();
        let mut changed: Vec<usize> = match anew {
            true => (0..graph.parameters().len()).collect(),
            false => inputs.settings(guest).filter_map(|(name, _)| graph.parameter_index(name)).collect(),
        };
        changed.sort_unstable();
        changed.dedup();
        let mut fired = HashMap::default();
        for (name, value) in
            inputs.settings(guest).filter(|set| !matches!(set.1, Value::Bool(false) | Value::Id(Id::NONE)))
        {
            fired.entry(name).or_insert(value);
        }
        for info in changed.into_iter().map(|index| &graph.parameters()[index]) {
            let name = Id::new(&info.name);
            let fleeting = info.is_fleeting();
            let index = *self.curve_indices.entry((name, info.kind)).or_insert_with(|| {
                self.curves.push(Curve {
                    name: info.name.clone(),
                    kind: info.kind,
                    fleeting,
                    points: VecDeque::new(),
                });
                self.curves.len() - 1
            });
            let points = &mut self.curves[index].points;
            let value = match fleeting {
                true => fired.get(&name).copied(),
                false => {
                    instance.value(&info.name).filter(|&now| points.back().is_none_or(|last| last.1 != now))
                }
            };
            points.extend(value.map(|value| (frame, value)));
        }
    }

    pub(super) fn forget_before(&mut self, frame: FrameIx) {
        for lanes in [&mut self.machines, &mut self.takes] {
            lanes.iter_mut().for_each(|lane| lane.spans.retain(|span| span.frames.end > frame));
            lanes.retain(|lane| !lane.spans.is_empty());
        }
        self.events.iter_mut().for_each(|lane| lane.marks.retain(|mark| mark.end > frame));
        self.events.retain(|lane| !lane.marks.is_empty());
        for EventLane { values, .. } in &mut self.events {
            values.drain(..values.partition_point(|value| value.0 < frame).saturating_sub(1));
        }
        for Curve { points, fleeting, .. } in &mut self.curves {
            // The last point before it is the value that it begins with.
            points.drain(
                ..points.partition_point(|point| point.0 < frame).saturating_sub(usize::from(!*fleeting)),
            );
        }
        self.guests.iter_mut().for_each(|guest| guest.lanes.forget_before(frame));
        self.decisions.values_mut().for_each(|frames| frames.retain(|&at| at >= frame));
    }
}
