//! How to make the last update's pose, in a snapshot.
//!
//! The tasks are part of the state: a pose that has just been frozen exists only as its tasks until they run.

use limber_format::plain::{take_with_length, with_length};
use limber_format::snapshot::{self, MaskTerm, TaskOp};
use limber_format::{Plain, Sink, SliceSink};

use super::load::Load;
use crate::tasks::{BUFFERS, GuestPath, Op, TaskIx, TaskList};

pub(super) fn most_bytes(tasks: &TaskList) -> usize {
    let terms = tasks.masks.terms.capacity() * size_of::<MaskTerm>();
    terms + tasks.order.capacity() * size_of::<snapshot::Task>() + tasks.goals.capacity()
}

pub(super) fn save(tasks: &TaskList, to: &mut SliceSink<'_>) {
    (tasks.masks.terms.len() as u32).write(to);
    tasks.masks.terms.iter().for_each(|(term, _)| term.write(to));
    for task in tasks.scheduled() {
        let op = match task.op {
            Op::Rest => TaskOp::Rest,
            Op::Sample { slot, time } => TaskOp::Sample { slot, time },
            Op::Supplied { slot } => TaskOp::Supplied { slot },
            Op::Frozen { index } => TaskOp::Frozen { index },
            Op::Freeze { index } => TaskOp::Freeze { index },
            Op::Mask { term } => TaskOp::Mask { term },
            Op::Blend { weight } => TaskOp::Blend { weight },
            Op::BlendByJoint { weight, mask, early } => TaskOp::BlendByJoint { weight, mask, early },
            Op::Slerp { weight } => TaskOp::Slerp { weight },
            Op::Layer { mode, weight } => TaskOp::Layer { mode, weight },
            Op::Modify { node, weight, .. } => TaskOp::Modify { node, weight },
            Op::Drive { node, .. } => TaskOp::Drive { node },
        };
        snapshot::Task { guest: task.path.0, reversed: task.swapped, op }.write(to);
        if let Op::Modify { goals, .. } | Op::Drive { goals, .. } = task.op {
            with_length(to, |to| to.put(tasks.goals_at(goals)));
        }
    }
}

/// Records the tasks again from the order in which they are listed, which is how their trees are found to be whole.
pub(super) fn load(tasks: &mut TaskList, from: &mut &[u8], load: Load) -> Option<()> {
    if load.applies {
        tasks.clear();
    }
    let terms = load.list(&mut tasks.masks.terms, from, |index, term| match term {
        MaskTerm::Sum(parts) if parts.iter().any(|&(part, _)| part > index) => None,
        term => Some((term, 0.0)),
    })?;
    if from.is_empty() {
        return Some(());
    }
    let (mut stack, mut depth): ([TaskIx; BUFFERS], usize) = ([0; BUFFERS], 0);
    while !from.is_empty() {
        let snapshot::Task { guest, reversed, op } = Plain::read(from)?;
        let (path, op) = (GuestPath(guest), load_op(op, tasks, from, load)?);
        let arity = match op {
            Op::Freeze { .. } if depth != 1 => return None,
            Op::Mask { term } if term > terms => return None,
            op => op.arity(),
        };
        depth = depth.checked_sub(arity).filter(|&depth| depth < BUFFERS)?;
        if load.applies {
            match (op, &stack[depth..depth + arity]) {
                (Op::Freeze { index }, &[input]) => tasks.freeze(path, index, input),
                (_, &[input]) => stack[depth] = tasks.push(path, op, [input]),
                (_, &[a, b]) => stack[depth] = tasks.push(path, op, if reversed { [b, a] } else { [a, b] }),
                _ => stack[depth] = tasks.push(path, op, []),
            }
        }
        depth += usize::from(!matches!(op, Op::Freeze { .. }));
    }
    if load.applies {
        tasks.schedule(stack[0]);
    }
    (depth == 1).then_some(())
}

/// Reads a task's goals too, if it has any.
fn load_op(op: TaskOp, tasks: &mut TaskList, from: &mut &[u8], load: Load) -> Option<Op> {
    let mut goals = || {
        let bytes = take_with_length(from)?;
        Some(if load.applies { tasks.add_goals(bytes) } else { 0 })
    };
    Some(match op {
        TaskOp::Rest => Op::Rest,
        TaskOp::Sample { slot, time } => Op::Sample { slot, time },
        TaskOp::Supplied { slot } => Op::Supplied { slot },
        TaskOp::Frozen { index } => Op::Frozen { index },
        TaskOp::Freeze { index } => Op::Freeze { index },
        TaskOp::Mask { term } => Op::Mask { term },
        TaskOp::Blend { weight } => Op::Blend { weight },
        TaskOp::BlendByJoint { weight, mask, early } => Op::BlendByJoint { weight, mask, early },
        TaskOp::Slerp { weight } => Op::Slerp { weight },
        TaskOp::Layer { mode, weight } => Op::Layer { mode, weight },
        TaskOp::Modify { node, weight } => Op::Modify { node, goals: goals()?, weight },
        TaskOp::Drive { node } => Op::Drive { node, goals: goals()? },
    })
}
