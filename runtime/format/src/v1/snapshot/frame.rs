//! The last update's tasks. Version 1 kept their goals in a list of its own, and version 2 gives each task its own.

use super::Lineup;
use crate::v1::Reader;
use crate::v1::export::Cell;

const SOLVE: u8 = 9;
const DRIVE: u8 = 10;
const READ: u8 = 11;

/// A goal's fields, without its tag.
fn goal<'a>(from: &mut Reader<'a>) -> Option<&'a [u8]> {
    match from.byte()? {
        0 => from.target(),
        1 => from.span(|from| {
            from.target()?;
            from.bytes(12)?;
            from.target()
        }),
        2 => from.bytes(24),
        3 | 4 => from.bytes(16),
        _ => None,
    }
}

/// How many goals a node's task has. `path` has a byte for each slot on the way to the node's graph, plus one.
fn goal_count(lineup: &Lineup<'_>, path: u64, node: u32) -> Option<usize> {
    let mut slots = path.to_be_bytes().into_iter().filter_map(|byte| byte.checked_sub(1));
    let owner = slots.try_fold(lineup, |host, slot| host.guests.get(usize::from(slot))?.as_ref())?;
    match owner.layout.poses.get(node as usize)? {
        &Cell::Ik { feet } => Some(feet.max(1)),
        _ => None,
    }
}

pub(super) fn recipe(from: &mut Reader<'_>, lineup: &Lineup<'_>) -> Option<Vec<u8>> {
    let terms = from.u32()?;
    let mut to = terms.to_le_bytes().to_vec();
    for _ in 0..terms {
        to.extend(from.variant(&[4, 16])?);
        let _working_memory = from.u32()?;
    }
    let goals: Vec<&[u8]> = (0..from.u32()?).map(|_| goal(from)).collect::<Option<_>>()?;
    for _ in 0..from.u32()? {
        let op = from.variant(&[0, 8, 4, 4, 4, 4, 4, 4, 5, 12, 8, 12])?;
        let (path, swapped) = (from.u64()?, from.byte()?);
        to.extend(path.to_le_bytes());
        to.push(swapped);
        if op[0] < SOLVE {
            to.extend(op);
            continue;
        }
        let mut fields = Reader(&op[1..]);
        let (node, first) = (fields.u32()?, fields.u32()? as usize);
        let own = goals.get(first..)?;
        let own = match op[0] {
            SOLVE => own
                .iter()
                .take(goal_count(lineup, path, node).unwrap_or(0))
                .copied()
                .collect::<Vec<_>>()
                .concat(),
            DRIVE => own.first()?.to_vec(),
            // Showing a ragdoll is now its node's own task, which needs only to know the run.
            _ => own.first()?.get(..8)?.to_vec(),
        };
        to.push(if op[0] == READ { SOLVE } else { op[0] });
        to.extend(node.to_le_bytes());
        to.extend(fields.0);
        to.extend((own.len() as u32).to_le_bytes());
        to.extend(own);
    }
    Some(to)
}
