//! The value nodes that remember: eases, holds and crossings.

use limber_format::program::{CrossingDef, EaseDef, EaseStyle, HoldDef, ValueIx};

use super::{bool, float};
use crate::graph::{Compute, Hold, HoldState, Lowering, finite};
use crate::state::{Flag, state};

state! {
    struct EaseState {
        started: Flag,
        value: f32,
        /// The character's time when it was last read.
        time: f64,
    }
}

pub(super) fn ease(def: &EaseDef, lowering: &mut Lowering<'_>) -> Compute {
    let EaseDef { value, style, seconds, from } = *def;
    let state = lowering.state(EaseState::default());
    float(move |run| {
        let (goal, seconds) = (run.number(value), run.number(seconds));
        let (before, time) = (run.character.block[state], run.character.time);
        let last = f64::from(before.value);
        let spans = (time - before.time) / seconds;
        let eased = match style {
            _ if !before.started.get() => from.map_or(goal, |from| run.number(from)),
            _ if seconds <= 0.0 => goal,
            EaseStyle::Smooth => goal + (last - goal) * libm::pow(0.05, spans),
            EaseStyle::Steady => last + (goal - last).max(-spans).min(spans),
        };
        let value = finite(eased as f32);
        run.character.block[state] = EaseState { started: Flag::ON, value, time };
        value
    })
}

pub(super) fn hold(def: &HoldDef, node: ValueIx, lowering: &mut Lowering<'_>) -> Compute {
    let HoldDef { value, at_exit } = *def;
    let state = lowering.state(HoldState::default());
    let group = lowering.plan.group_index(lowering.program.values[node.at()].owner);
    lowering.plan.groups[group].holds.push(Hold { node, at_exit, state });
    float(move |run| {
        if !run.character.block[state].holds.get() {
            run.character.block[state] = HoldState { holds: (!at_exit).into(), value: run.float(value) };
        }
        run.character.block[state].value
    })
}

state! {
    struct CrossingState {
        was_below: Flag,
    }
}

/// The moment at which a float rises through a level.
pub(super) fn crossing(def: &CrossingDef, lowering: &mut Lowering<'_>) -> Compute {
    let CrossingDef { value, level, before } = *def;
    let state = lowering.state(CrossingState::default());
    bool(move |run| {
        let is_below = run.float(value) < run.float(level);
        let remembered = run.character.block[state].was_below.replace(is_below);
        let was_below = before.map_or(remembered, |[value, level]| run.float(value) < run.float(level));
        was_below && !is_below
    })
}
