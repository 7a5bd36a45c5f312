//! Plays a clip at the time that a float gives, with its events.

use serde::{Deserialize, Serialize};

use super::{Node, push_cell};
use crate::clip::ClipEvent;
use crate::program::layout::{Layout, Outlook, Room};
use crate::program::validate::Limits;
use crate::program::{Program, SlotIx, ValueIx};
use crate::run::{Here, Moved, Run, Share, Shown, Step};
use crate::tasks::Op;
use crate::{Event, EventKind, Graph, Id, RootMotion};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DrivenDef {
    pub slot: SlotIx,
    /// In cycles of the clip.
    pub time: ValueIx,
    /// Where this update's stretch of the clip begins; without it, where the last one's ended.
    pub since: Option<ValueIx>,
    /// Otherwise the time stops at 0 and 1.
    pub looping: bool,
    /// The events that the game does not hear.
    pub private: Vec<Id>,
}

impl DrivenDef {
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

    fn report_events(&self, run: &mut Run<'_>, here: Here, stretch: [f32; 2], step: Step) -> Option<()> {
        let clip = run.graph.clip(self.slot)?;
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
            let source = run.source(here.key, 0, index, event.id);
            let report = |kind| Event::new(event.id, kind, source, weight, step.outgoing);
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

impl Node for DrivenDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.slot(self.slot) && limits.value(self.time) && limits.value(self.since)
    }

    fn add_cell(&self, _: &Program, layout: &mut Layout) -> usize {
        push_cell(&mut layout.blank.driven_times, None)
    }

    fn outlook(&self, graph: &Graph, _: Here) -> Outlook {
        let events = graph.clip(self.slot).map_or(0, |clip| clip.events.len());
        Outlook::leaf(graph.slot_presence(self.slot), Room { events, ..Room::tasks(1) })
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        run.character.cells.driven_times[here.cell] = None;
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        let to = run.float(self.time);
        let last = run.character.cells.driven_times[here.cell].replace(to);
        let from = self.since.map(|since| run.float(since)).or(last).filter(|_| !step.starting);
        self.report_events(run, here, [from.unwrap_or(to), to], step)?;
        Share::full(RootMotion::NONE)
    }

    fn record(&self, run: &mut Run<'_>, _: Here) -> Shown {
        let length = run.graph.clip(self.slot)?.keys.duration();
        let time = self.phase(run.float(self.time)) * length;
        Share::full(Some(run.frame.tasks.push(run.path, Op::Sample { slot: self.slot, time }, [])))
    }
}
