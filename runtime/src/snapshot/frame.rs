//! The last update's results in a snapshot.
//!
//! The tasks are part of the state: a pose that has just been frozen exists only as its tasks until they run.

use super::load::Load;
use crate::ik::{Goal, Ground};
use crate::nodes::defs::LayerMode;
use crate::plain::{Plain, Sink, plain};
use crate::run::Frame;
use crate::tasks::{BUFFERS, GuestPath, MaskTerm, Op, TaskIx, TaskList};
use crate::{Event, EventKind};

plain!(Event { id, kind, weight, count, fraction, outgoing, began, ended, source });
plain!(enum EventKind { 0 => Instant, 1 => Ranged, 2 => Entry, 3 => FullyIn, 4 => Exit, 5 => Timed, 6 => Tag });
plain!(GuestPath { 0 });
plain!(Ground { height, normal });
plain!(enum LayerMode { 0 => Override, 1 => ModelSpace, 2 => Additive });
plain!(enum MaskTerm { 0 => Named(mask), 1 => Sum(parts) });
plain!(enum Goal {
    0 => Look(target),
    1 => Reach { target, offset, pole },
    2 => Offset { shift, degrees },
    3 => Ground(ground),
    4 => Ragdoll { run, strength, support },
});
plain!(enum Op {
    0 => Rest,
    1 => Sample { slot, time },
    2 => Supplied { slot },
    3 => Load { cache },
    4 => Store { cache },
    5 => Mask { term },
    6 => Blend { weight },
    7 => Slerp { weight },
    8 => Layer { mode, weight },
    9 => Solve { node, goal, weight },
    10 => Drive { node, goal },
    11 => Read { node, goal, weight },
});

pub(super) fn save(frame: &Frame, to: &mut impl Sink) {
    ((frame.motion, frame.dt), frame.mobility).write(to);
    Vec::write(&frame.events, to);
    Vec::write(&frame.tasks.masks.terms, to);
    Vec::write(&frame.tasks.goals, to);
    (frame.tasks.order.len() as u32).write(to);
    frame.tasks.scheduled().for_each(|task| (task.op, (task.path, task.swapped)).write(to));
}

pub(super) fn load(frame: &mut Frame, load: &mut Load<'_>) -> Option<()> {
    load.checked(&mut frame.motion, |motion| motion.is_finite())?;
    load.checked(&mut frame.dt, |dt| (0.0..f32::INFINITY).contains(dt))?;
    load.one(&mut frame.mobility)?;
    load.list(&mut frame.events, |_, _| true)?;
    if load.applies {
        frame.tasks.clear();
    }
    let terms = load.list(&mut frame.tasks.masks.terms, |index, (term, share)| {
        *share == 0.0 && !matches!(term, MaskTerm::Sum(parts) if parts.iter().any(|part| part.0 > index))
    })?;
    let goals = load.list(&mut frame.tasks.goals, |_, _| true)?;
    load_tasks(&mut frame.tasks, terms, goals, load)
}

/// Records the tasks again from the order in which they run, which is how their trees are found to be whole.
fn load_tasks(tasks: &mut TaskList, terms: u32, goals: u32, load: &mut Load<'_>) -> Option<()> {
    let (mut stack, mut depth): ([TaskIx; BUFFERS], usize) = ([0; BUFFERS], 0);
    let count: u32 = load.read()?;
    for _ in 0..count {
        let (op, (path, swapped)): (Op, (GuestPath, bool)) = load.read()?;
        let arity = match op {
            Op::Rest | Op::Sample { .. } | Op::Supplied { .. } | Op::Load { .. } => 0,
            Op::Store { .. } if depth == 1 => 1,
            Op::Mask { term } if term <= terms => 1,
            Op::Solve { goal, .. } if goal <= goals => 1,
            Op::Drive { goal, .. } | Op::Read { goal, .. } if goal < goals => 1,
            Op::Blend { .. } | Op::Slerp { .. } | Op::Layer { .. } => 2,
            _ => return None,
        };
        depth = depth.checked_sub(arity).filter(|&depth| depth < BUFFERS)?;
        let stores = matches!(op, Op::Store { .. });
        if load.applies {
            match stack[depth..depth + arity] {
                [input] if stores => tasks.store(path, op, input),
                [input] => stack[depth] = tasks.push(path, op, [input]),
                [a, b] => stack[depth] = tasks.push(path, op, if swapped { [b, a] } else { [a, b] }),
                _ => stack[depth] = tasks.push(path, op, []),
            }
        }
        depth += usize::from(!stores);
    }
    (depth == usize::from(count > 0)).then_some(())?;
    if load.applies && count > 0 {
        tasks.schedule(stack[0]);
    }
    Some(())
}
