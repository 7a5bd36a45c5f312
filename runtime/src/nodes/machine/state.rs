//! One state: its clock, its blend, its events and its layer data.

use super::defs::{Easing, RootMotionFrom, StateMoment, TransitionDef};
use crate::clock::Clock;
use crate::plain::plain;
use crate::program::StateIx;
use crate::run::{Moved, Run, Share, Shown, Step, View};
use crate::values::defs::Owner;
use crate::{Event, EventKind, RootMotion, TIME_TOLERANCE};

#[derive(Clone, Copy, Debug, Default)]
// Saves the four bytes that aligning `elapsed` would add to every state.
#[repr(Rust, packed(4))]
pub(crate) struct StateCell {
    /// Seconds since the state started.
    pub elapsed: f64,
    /// How many seconds the blend is behind `elapsed`, which only a reload that changes its length can cause.
    pub blend_lag: f32,
    /// The lower half of the key of the transition that led here.
    pub via: u32,
    /// The length of the blend, while it lasts, and then 0.
    pub blend_length: f32,
    /// The state's share of the final pose, before its layer weight.
    pub weight: f32,
    /// Where the state's events begin in the frame of the update `stamp`.
    pub events_from: u32,
    pub stamp: u32,
    /// New at each start, so that the events of a restarted state are new events.
    pub run: u32,
    pub easing: Easing,
    pub root_motion: RootMotionFrom,
    /// It runs on one clock with the state under it.
    pub synced: bool,
    /// It has reported its entry, which lasts at least one update.
    pub announced: bool,
    /// Its nodes are being started, so its clock cannot be read yet.
    pub starting: bool,
    pub leaving: bool,
    /// A reload has taken the blend away, so it ends in the next update.
    pub cut_short: bool,
}

plain!(StateCell {
    elapsed,
    blend_lag,
    via,
    blend_length,
    weight,
    events_from,
    stamp,
    run,
    easing,
    root_motion,
    synced,
    announced,
    starting,
    leaving,
    cut_short,
});
plain!(enum Easing { 0 => Linear, 1 => Smooth, 2 => In, 3 => Out });
plain!(enum RootMotionFrom { 0 => Blend, 1 => Source, 2 => Target });

impl StateCell {
    /// Returns whether the blend ended in this step.
    pub fn advance(&mut self, dt: f64) -> bool {
        self.elapsed += dt;

        let ends = self.is_blending()
            && (self.cut_short || self.blended() >= f64::from(self.blend_length) - TIME_TOLERANCE);
        if ends {
            (self.blend_length, self.synced) = (0.0, false);
        }
        ends
    }

    pub fn came_by(&self, way: &TransitionDef) -> bool {
        self.via == way.key.0 as u32
    }

    fn blended(&self) -> f64 {
        self.elapsed - f64::from(self.blend_lag)
    }

    pub fn is_blending(&self) -> bool {
        self.blend_length > 0.0
    }

    pub fn blend_progress(&self) -> f32 {
        if self.is_blending() { (self.blended() as f32 / self.blend_length).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// The state's weight over everything under it.
    pub fn blend_weight(&self) -> f32 {
        self.easing.apply(self.blend_progress())
    }
}

impl<'a> View<'a> {
    pub fn state_clock(self, state: StateIx) -> Clock<'a> {
        self.clock_of(self.graph.program.states[state.at()].pose)
    }

    /// Whether a state has a pose, or is meant to have none.
    #[inline]
    pub fn can_show(self, state: StateIx) -> bool {
        let def = &self.graph.program.states[state.at()];
        def.pose.map_or(def.off, |pose| self.has_pose(pose))
    }
}

impl Run<'_> {
    /// `blend` holds the settings of the transition that leads here, if one does.
    pub(super) fn start_state(&mut self, state: StateIx, blend: StateCell) {
        let events_from = self.frame.left_events.unwrap_or(self.frame.events.len() as u32);
        let run = self.character.next_run();
        let cell = &mut self.character.cells.states[state.at()];
        *cell = StateCell { events_from, stamp: self.character.stamp, run, starting: true, ..blend };
        self.reset_values(Owner::State(state));
        if let Some(pose) = self.graph.program.states[state.at()].pose {
            self.start(pose);
        }
        self.character.cells.states[state.at()].starting = false;
    }

    // A processor predicts only the last few dozen returns, so a level of nesting should cost one call.
    #[inline(always)]
    pub(super) fn advance_state(&mut self, state: StateIx, step: Step, current: bool) -> Moved {
        let def = &self.graph.program.states[state.at()];
        let cell = &mut self.character.cells.states[state.at()];
        // A state that a transition starts keeps the events of the state just left in view.
        if !step.starting || cell.stamp != self.character.stamp {
            (cell.stamp, cell.events_from) = (self.character.stamp, self.frame.events.len() as u32);
        }
        let entering = !std::mem::replace(&mut cell.announced, true) || cell.is_blending();
        let elapsed = cell.elapsed;
        let layer_weight = def.layer_weight.map_or(1.0, |weight| self.weight(weight));
        let step = step.weighted(layer_weight);

        // These come before the pose, so that the machines inside can read them.
        let emits = !def.events.is_empty();
        if emits {
            self.emit(state, step.weight, step.outgoing, |_, moment| match moment {
                StateMoment::Tag => current,
                StateMoment::Entry => entering && !step.outgoing,
                StateMoment::FullyIn => !entering && !step.outgoing,
                StateMoment::Exit => step.outgoing,
                StateMoment::ElapsedBelow(limit) => is_below(elapsed, limit),
                StateMoment::ElapsedAbove(limit) => !is_below(elapsed, limit),
                _ => false,
            });
        }
        let moved = match def.pose {
            Some(pose) => self.advance(pose, step),
            None => def.off.then_some(Share { of: RootMotion::NONE, coverage: 0.0 }),
        };
        if emits {
            self.emit(state, step.weight, step.outgoing, |view, moment| match moment {
                StateMoment::RemainingBelow(limit) => !is_above(view.state_clock(state).remaining(), limit),
                StateMoment::RemainingAbove(limit) => is_above(view.state_clock(state).remaining(), limit),
                _ => false,
            });
        }
        moved.map(|moved| Share { coverage: moved.coverage * layer_weight, ..moved })
    }

    /// Reports the exit in the update that starts it, so that it lasts one update even with no blend.
    pub(super) fn leave_state(&mut self, state: StateIx) {
        self.take_holds(Owner::State(state), true);
        let cell = &mut self.character.cells.states[state.at()];
        cell.leaving = true;
        let weight = cell.weight;
        self.emit(state, weight, false, |_, moment| moment == StateMoment::Exit);
        if let Some(pose) = self.graph.program.states[state.at()].pose {
            self.leave(pose);
        }
    }

    #[inline(always)]
    pub(super) fn record_state(&mut self, state: StateIx) -> Shown {
        let def = &self.graph.program.states[state.at()];
        let Some(pose) = def.pose else { return def.off.then_some(Share { of: None, coverage: 0.0 }) };
        if def.mask.is_none() && def.layer_weight.is_none() {
            return self.record(pose);
        }
        let mask = self.mask_term(def.mask);
        let shown = self.record(pose)?;
        let coverage = shown.coverage * def.layer_weight.map_or(1.0, |weight| self.weight(weight));
        Some(Share { of: shown.of.map(|task| self.masked(task, mask)), coverage })
    }

    fn emit(
        &mut self,
        state: StateIx,
        weight: f32,
        outgoing: bool,
        holds: impl Fn(View<'_>, StateMoment) -> bool,
    ) {
        let def = &self.graph.program.states[state.at()];
        for (index, &(id, moment)) in def.events.iter().enumerate() {
            if holds(self.view(), moment) {
                let kind = match moment {
                    StateMoment::Tag => EventKind::Tag,
                    StateMoment::Entry => EventKind::Entry,
                    StateMoment::FullyIn => EventKind::FullyIn,
                    StateMoment::Exit => EventKind::Exit,
                    _ => EventKind::Timed,
                };
                let source = self.source(def.key, self.character.cells.states[state.at()].run, index, id);
                self.frame.events.push(Event::new(id, kind, source, weight, outgoing));
            }
        }
    }
}

fn is_below(seconds: f64, limit: f32) -> bool {
    seconds < f64::from(limit) - TIME_TOLERANCE
}

fn is_above(seconds: f64, limit: f32) -> bool {
    seconds > f64::from(limit) + TIME_TOLERANCE
}
