//! One state: starting it, advancing it with its events, leaving it, and its pose.

use limber_format::program::{Owner, StateIx, StateMoment, TIME_TOLERANCE};
use limber_format::snapshot::EventKind;

use crate::clip::RootMotion;
use crate::graph::{Event, Moved, Run, Share, Shown, StateProgress, Step, View};
use crate::state::Flag;

impl Run<'_> {
    /// `blend` holds the settings of the transition that leads here, if one does.
    pub(in crate::nodes) fn start_state(&mut self, state: StateIx, blend: StateProgress) {
        let events_from = self.frame.left_events.unwrap_or(self.frame.events.len() as u32);
        let run = self.character.next_run();
        let progress = &mut self.character.block[state];
        *progress =
            StateProgress { events_from, stamp: self.character.stamp, run, starting: Flag::ON, ..blend };
        self.reset_values(Owner::State(state));
        if let Some(pose) = self.graph.plan.states[state.at()].pose {
            self.start(pose);
        }
        self.character.block[state].starting = Flag::OFF;
    }

    // A processor predicts only the last few dozen returns, so a level of nesting should cost one call.
    #[inline(always)]
    pub(in crate::nodes) fn advance_state(&mut self, state: StateIx, step: Step, current: bool) -> Moved {
        let def = &self.graph.plan.states[state.at()];
        let progress = &mut self.character.block[state];
        // A state that a transition starts keeps the events of the state just left in view.
        if !step.starting || progress.stamp != self.character.stamp {
            progress.stamp = self.character.stamp;
            progress.events_from = self.frame.events.len() as u32;
        }
        let entering = !progress.announced.replace(true) || progress.is_blending();
        let elapsed = progress.elapsed;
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
    pub(in crate::nodes) fn leave_state(&mut self, state: StateIx) {
        self.take_holds(Owner::State(state), true);
        let progress = &mut self.character.block[state];
        progress.leaving = Flag::ON;
        let weight = progress.weight;
        self.emit(state, weight, false, |_, moment| moment == StateMoment::Exit);
        if let Some(pose) = self.graph.plan.states[state.at()].pose {
            self.leave(pose);
        }
    }

    #[inline(always)]
    pub(super) fn record_state(&mut self, state: StateIx) -> Shown {
        let def = &self.graph.plan.states[state.at()];
        let Some(pose) = def.pose else { return def.off.then_some(Share { of: None, coverage: 0.0 }) };
        if def.mask.is_none() && def.layer_weight.is_none() {
            return self.record(pose);
        }
        let mask = self.mask_term(def.mask);
        let shown = self.record(pose)?;
        let coverage = shown.coverage * def.layer_weight.map_or(1.0, |weight| self.weight(weight));
        Some(Share { of: shown.of.map(|task| self.frame.tasks.masked(self.path, task, mask)), coverage })
    }

    fn emit(
        &mut self,
        state: StateIx,
        weight: f32,
        outgoing: bool,
        holds: impl Fn(View<'_>, StateMoment) -> bool,
    ) {
        let def = &self.graph.plan.states[state.at()];
        for (index, &(id, moment)) in def.events.iter().enumerate() {
            if holds(self.view(), moment) {
                let kind = match moment {
                    StateMoment::Tag => EventKind::Tag,
                    StateMoment::Entry => EventKind::Entry,
                    StateMoment::FullyIn => EventKind::FullyIn,
                    StateMoment::Exit => EventKind::Exit,
                    _ => EventKind::Timed,
                };
                let source = self.source(def.key, self.character.block[state].run, index, id);
                let value = def.event_values.get(index).copied().flatten();
                self.frame.events.push(Event { value, ..Event::new(id, kind, source, weight, outgoing) });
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
