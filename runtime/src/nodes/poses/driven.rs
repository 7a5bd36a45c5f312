//! Plays a clip at the time that a float gives, with its events.

use std::sync::Arc;

use limber_format::Id;
use limber_format::clip::ClipEvent;
use limber_format::program::{DrivenDef, SlotIx, ValueIx};
use limber_format::snapshot::EventKind;

use crate::clip::{Clip, RootMotion};
use crate::graph::{Event, Lowering, Moved, Node, Previous, Run, Share, Shown, Step};
use crate::state::{Maybe, Slot, state};
use crate::tasks::Op;

#[derive(Debug)]
pub(super) struct Driven {
    key: Id,
    slot: SlotIx,
    clip: Option<Arc<Clip>>,
    time: ValueIx,
    since: Option<ValueIx>,
    looping: bool,
    private: Vec<Id>,
    state: Slot<DrivenState>,
}

state! {
    struct DrivenState {
        /// Where it stood in its last update.
        time: Maybe<f32>,
    }
}

impl Driven {
    pub fn lower(def: &DrivenDef, lowering: &mut Lowering<'_>) -> Self {
        Self {
            key: lowering.key,
            slot: def.slot,
            clip: lowering.samples(def.slot),
            time: def.time,
            since: def.since,
            looping: def.looping,
            private: def.private.clone(),
            state: lowering.state(DrivenState::default()),
        }
    }

    fn phase(&self, time: f32) -> f32 {
        if self.looping { time - time.floor() } else { time.clamp(0.0, 1.0) }
    }

    /// When a stretch of time first passes a phase, if it does. It covers `[from, to)`, and an end that it reaches.
    fn passing(&self, [from, to]: [f32; 2], phase: f64) -> Option<f64> {
        // A value that has overflowed is no time at all.
        if !(from > f32::MIN && to < f32::MAX) {
            return None;
        }
        if self.looping {
            let moment = phase + (f64::from(from) - phase).ceil();
            return (moment < f64::from(to)).then_some(moment);
        }
        let [from, to] = [from, to].map(|time| f64::from(self.phase(time)));
        (from < to && from <= phase && (phase < to || to == 1.0)).then_some(phase)
    }

    fn report_events(&self, run: &mut Run<'_>, stretch: [f32; 2], step: Step) -> Option<()> {
        let clip = self.clip.as_deref()?;
        let share = |seconds: f32| {
            if clip.length() > 0.0 { (f64::from(seconds) / clip.length()).clamp(0.0, 1.0) } else { 0.0 }
        };
        let now = f64::from(self.phase(stretch[1]));
        let passed = |event: &ClipEvent| self.passing(stretch, share(event.time));
        // The events before the first that is passed come round after it, so this is the order of time.
        let firsts =
            clip.events.iter().enumerate().filter_map(|(index, event)| Some((index, passed(event)?)));
        let first = firsts.min_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |first| first.0);
        for index in (first..clip.events.len()).chain(0..first) {
            let event = &clip.events[index];
            let weight = if self.private.contains(&event.id) { 0.0 } else { step.weight };
            let source = run.source(self.key, 0, index, event.id);
            let report = |kind| Event {
                value: event.value,
                ..Event::new(event.id, kind, source, weight, step.outgoing)
            };
            let (start, end) = (share(event.time), share(event.time + event.length));
            if (start..end).contains(&now) {
                let fraction = ((now - start) / (end - start)) as f32;
                run.frame.events.push(Event { fraction, ..report(EventKind::Ranged) });
            } else if passed(event).is_some() {
                let ranged = || Event { fraction: 1.0, ..report(EventKind::Ranged) };
                run.frame.events.push(if event.length > 0.0 { ranged() } else { report(EventKind::Instant) });
            }
        }
        Some(())
    }
}

impl Node for Driven {
    fn start(&self, run: &mut Run<'_>) {
        run.character.block[self.state] = DrivenState::default();
    }

    /// An edit may have moved the time anywhere, and the events on the way there have not happened.
    fn resume(&self, _: &mut Run<'_>, _: Previous<'_>) {}

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let to = run.float(self.time);
        let last = run.character.block[self.state].time.get();
        run.character.block[self.state].time = Some(to).into();
        let from = self.since.map(|since| run.float(since)).or(last).filter(|_| !step.starting);
        self.report_events(run, [from.unwrap_or(to), to], step)?;
        Share::full(RootMotion::NONE)
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let length = self.clip.as_deref()?.keys.duration();
        let time = self.phase(run.float(self.time)) * length;
        run.show(Op::Sample { slot: self.slot, time })
    }
}
