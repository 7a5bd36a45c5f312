//! A character's state in a snapshot. `save` and `load` go through it in the same order.
//!
//! Loading checks whatever playing uses as an index or as the end of a loop.

use super::load::Load;
use super::{save_all, save_pose};
use crate::instance::cells::{Cells, Character};
use crate::nodes::defs::{MachineDef, PoseOp};
use crate::nodes::{BlendCell, ClipCell, MachineCell};
use crate::plain::{Plain, Sink, plain};
use crate::program::{PoseIx, StateIx};
use crate::run::View;
use crate::tasks::Fill;
use crate::{Graph, Value};

plain!(enum Fill { 0 => Missing, 1 => Due, 2 => Done });

pub(super) fn save(View { graph, character }: View<'_>, to: &mut impl Sink) {
    save_cells(graph, &character.cells, to);
    save_all(&character.parameters, to);
    save_all(&character.buffers, to);
    character.world.write(to);
    character.seed.write(to);
    character.random.write(to);
    save_all(&character.streams, to);
    [character.stamp, character.starts].write(to);
    [character.time, character.time_before].write(to);
    character.started.write(to);
    Vec::write(&character.holding, to);
    for (cache, fill) in character.caches.fills.iter().enumerate() {
        fill.write(to);
        if *fill != Fill::Missing {
            save_all(character.caches.floats(cache), to);
        }
    }
    save_all(&character.curves.floats, to);
    for supplied in &character.supplied {
        (supplied.filled, supplied.motion).write(to);
        save_pose(&supplied.pose, to);
    }
    for simulated in &character.simulated {
        simulated.read.write(to);
        simulated.read.inspect(|_| save_all(&simulated.bodies, to));
    }
    character.last_pose.iter().for_each(|pose| save_pose(pose, to));
}

pub(super) fn load(graph: &Graph, character: &mut Character, load: &mut Load<'_>) -> Option<()> {
    load_cells(graph, &mut character.cells, load)?;
    for (value, info) in character.parameters.iter_mut().zip(graph.parameters()) {
        load.checked(value, |&value| info.kind.accepts(value) && value.is_finite())?;
    }
    load.all(&mut character.buffers)?;
    load.store(&mut character.has_fleeting, true);
    load.checked(&mut character.world, |world| world.is_finite())?;
    load.one(&mut character.seed)?;
    load.one(&mut character.random)?;
    load.all(&mut character.streams)?;
    load.checked(&mut character.stamp, |&stamp| stamp > 0)?;
    load.one(&mut character.starts)?;
    load.checked(&mut character.time, |time| time.is_finite())?;
    load.checked(&mut character.time_before, |time| time.is_finite())?;
    load.one(&mut character.started)?;
    load.list(&mut character.holding, |_, _| true)?;
    for cache in 0..character.caches.fills.len() {
        let fill = load.read()?;
        if load.applies {
            character.caches.set_fill(cache as u32, fill);
        }
        if fill != Fill::Missing {
            load.all(character.caches.floats_mut(cache))?;
        }
    }
    load.each(&mut character.curves.floats, |float| float.is_finite())?;
    for supplied in &mut character.supplied {
        load.one(&mut supplied.filled)?;
        load.one(&mut supplied.motion)?;
        load.pose(&mut supplied.pose)?;
    }
    for simulated in &mut character.simulated {
        let read = load.read()?;
        load.store(&mut simulated.read, read);
        if read.is_some() {
            load.all(&mut simulated.bodies)?;
        }
    }
    character.last_pose.iter_mut().try_for_each(|pose| load.pose(pose))
}

/// How much longer than now `save` can ever be, without poses and lists.
pub(super) fn most_growth(View { character, .. }: View<'_>) -> usize {
    let cells = &character.cells;
    let options =
        cells.selectors.len() + cells.driven_times.len() + cells.stacks.len() + cells.machines.len();
    let gates = cells.iks.len() + cells.warps.len() + cells.ragdolls.len();
    let bodies = character.simulated.iter().map(|simulated| 8 + size_of_val(simulated.bodies.as_slice()));
    4 * (options + gates)
        + size_of::<Value>() * character.parameters.len()
        + size_of_val(&character.random) * (character.streams.len() + 1)
        + bodies.sum::<usize>()
}

fn nodes(graph: &Graph) -> impl Iterator<Item = (&PoseOp, usize)> {
    graph.program.poses.iter().zip(&graph.layout.cell_of).map(|(def, &cell)| (&def.op, cell as usize))
}

fn save_cells(graph: &Graph, cells: &Cells, to: &mut impl Sink) {
    save_all(&cells.words, to);
    save_all(&cells.clips, to);
    save_all(&cells.rates, to);
    save_all(&cells.laps, to);
    save_all(&cells.driven_times, to);
    save_all(&cells.states, to);
    cells.iks.iter().for_each(|cell| cell.level.write(to));
    save_all(&cells.grounds, to);
    save_all(&cells.warps, to);
    save_all(&cells.ragdolls, to);
    save_all(&cells.matrices, to);
    save_all(&cells.counts, to);
    // These cells are checked against their nodes.
    for (op, cell) in nodes(graph) {
        match op {
            PoseOp::Blend(_) => cells.blends[cell].write(to),
            PoseOp::Selector(_) | PoseOp::Random(_) => cells.selectors[cell].write(to),
            _ => {}
        }
        if let Some(machine) = op.machine() {
            let MachineCell { depth, frozen, .. } = cells.machines[cell];
            (depth, frozen).write(to);
            save_all(&cells.stacks[machine.first_state.at()..][..depth as usize], to);
        }
    }
}

fn load_cells(graph: &Graph, cells: &mut Cells, load: &mut Load<'_>) -> Option<()> {
    load.all(&mut cells.words)?;
    load.each(&mut cells.clips, ClipCell::is_sound)?;
    load.each(&mut cells.rates, |rate| *rate >= 0.0)?;
    load.all(&mut cells.laps)?;
    load.all(&mut cells.driven_times)?;
    load.all(&mut cells.states)?;
    cells.iks.iter_mut().try_for_each(|cell| load.one(&mut cell.level))?;
    load.all(&mut cells.grounds)?;
    load.all(&mut cells.warps)?;
    load.all(&mut cells.ragdolls)?;
    for cell in &mut cells.matrices {
        let counts = cell.counts;
        load.checked(cell, |cell| cell.counts == counts)?;
    }
    load.all(&mut cells.counts)?;
    for (op, cell) in nodes(graph) {
        let is_option = |chosen: &Option<PoseIx>| {
            let mut found = chosen.is_none();
            op.each_input(&graph.program, &mut |input| found |= Some(input) == *chosen);
            found
        };
        match op {
            PoseOp::Blend(def) => {
                load.checked(&mut cells.blends[cell], |cell: &BlendCell| cell.suits(def))?
            }
            PoseOp::Selector(_) | PoseOp::Random(_) => load.checked(&mut cells.selectors[cell], is_option)?,
            _ => {}
        }
        if let Some(machine) = op.machine() {
            load_machine(machine, &mut cells.machines[cell], &mut cells.stacks, load)?;
        }
    }
    Some(())
}

fn load_machine(
    def: &MachineDef,
    cell: &mut MachineCell,
    stacks: &mut [StateIx],
    load: &mut Load<'_>,
) -> Option<()> {
    let (depth, frozen): (u32, Option<f32>) = load.read()?;
    (depth <= def.state_count && (cell.can_freeze || frozen.is_none())).then_some(())?;
    load.store(&mut cell.depth, depth);
    load.store(&mut cell.frozen, frozen);
    let stored = load.from.get(..4 * depth as usize)?.as_chunks::<4>().0;
    let ours = def.first_state.0..def.first_state.0 + def.state_count;
    for (level, place) in stacks[def.first_state.at()..][..depth as usize].iter_mut().enumerate() {
        load.checked(place, |state| ours.contains(&state.0) && !stored[..level].contains(&stored[level]))?;
    }
    Some(())
}
