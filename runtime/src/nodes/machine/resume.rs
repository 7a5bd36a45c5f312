//! Carries a machine's running states over to an edited graph.

use super::StateCell;
use super::defs::MachineDef;
use crate::instance::reload::Previous;
use crate::program::PoseIx;
use crate::run::{Here, Run};
use crate::values::defs::ValueOp;

impl MachineDef {
    pub(super) fn take_over(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        let (old, graph) = (previous.view, run.graph);
        let Some(old_machine) = old.graph.program.poses[was.at()].op.machine() else { return };
        let old_here = old.graph.here(was).1;
        let same = |old_state: crate::program::StateIx| {
            let key = old.graph.program.states[old_state.at()].key;
            self.states().find(|state| graph.program.states[state.at()].key == key)
        };
        if same(old_machine.current(old, old_here)).is_none() {
            return;
        }
        self.drop_oldest(run, here, self.stack(run.view(), here).len());
        for &old_state in old_machine.stack(old, old_here) {
            let Some(state) = same(old_state).filter(|state| !self.stack(run.view(), here).contains(state))
            else {
                continue;
            };
            self.enter(run, here, state, StateCell::default());
            let cell = StateCell { stamp: 0, ..old.character.cells.states[old_state.at()] };
            run.character.cells.states[state.at()] = self.with_new_settings(graph, cell);
        }

        let before = old.character.cells.machines[old_here.cell];
        if before.frozen.is_some()
            && run.character.cells.machines[here.cell].can_freeze
            && graph.shares_skeleton(old.graph)
        {
            let cell = &mut run.character.cells.machines[here.cell];
            cell.frozen = before.frozen;
            let cache = cell.cache;
            run.character.caches.take_over(cache, &old.character.caches, before.cache);
            run.character.curves.take_frozen(cache, &old.character.curves, before.cache);
        }
    }

    /// A blend under way takes on its transition's edited easing and length, keeping its progress.
    fn with_new_settings(&self, graph: &crate::Graph, mut cell: StateCell) -> StateCell {
        let way = self.all_ways(&graph.program).find(|way| cell.came_by(way)).filter(|_| cell.is_blending());
        let Some(way) = way else { return cell };
        cell.easing = way.easing;
        if let ValueOp::Constant(crate::Value::Float(length)) = graph.program.values[way.length.at()].op
            && !way.cut_to_source
        {
            cell.cut_short = f64::from(length) <= crate::TIME_TOLERANCE;
            if !cell.cut_short && length != cell.blend_length {
                (cell.blend_lag, cell.blend_length) =
                    (cell.elapsed as f32 - cell.blend_progress() * length, length);
            }
        }
        cell
    }
}
