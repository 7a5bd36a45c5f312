//! Lays poses over a base, each with its own weight and mask.

use serde::{Deserialize, Serialize};

use super::{Node, push_cell};
use crate::instance::reload::Previous;
use crate::program::layout::{Layout, Outlook, Room};
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::run::{Here, Moved, Run, Share, Shown, Step, View};
use crate::sync::SyncRange;
use crate::tasks::Op;
use crate::{Graph, Id, RootMotion};

/// The base's loops are counted modulo this, which every number of intervals up to 16 divides.
const LAP_CYCLE: f64 = 720_720.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LayersDef {
    pub base: PoseIx,
    pub layers: Vec<LayerDef>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LayerDef {
    pub key: Id,
    pub source: PoseIx,
    pub mode: LayerMode,
    pub weight: ValueIx,
    pub mask: Option<ValueIx>,
    pub synced: bool,
    pub root_motion: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LayerMode {
    Override,
    ModelSpace,
    Additive,
}

impl LayersDef {
    /// The base's range for this update. It runs on over the base's loops, so that a layer with
    /// more intervals than the base plays through all of them.
    fn base_range(&self, run: &mut Run<'_>, here: Here, dt: f64) -> SyncRange {
        run.refresh(self.base);
        let clock = run.view().clock(self.base);
        let (range, count) = (clock.ahead(dt), f64::from(clock.count()));
        let laps = &mut run.character.cells.laps[here.cell];
        let behind = f64::from(*laps) * count;
        if !range.finished {
            *laps = ((f64::from(*laps) + (range.to / count).floor()) % LAP_CYCLE) as u32;
        }
        SyncRange { from: range.from + behind, to: range.to + behind, ..range }
    }
}

impl Node for LayersDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.layers.iter().all(|layer| limits.value(layer.weight) && limits.value(layer.mask))
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.base);
        self.layers.iter().for_each(|layer| visit(layer.source));
    }

    fn add_cell(&self, _: &Program, layout: &mut Layout) -> usize {
        push_cell(&mut layout.blank.laps, 0)
    }

    fn outlook(&self, graph: &Graph, _: Here) -> Outlook {
        self.layers.iter().fold(graph.outlook(self.base).plus(Room::tasks(1)), |sum, layer| {
            sum.plus_rooms(graph.outlook(layer.source)).plus(Room::tasks(2))
        })
    }

    fn is_filled(&self, view: View<'_>) -> bool {
        view.has_pose(self.base)
    }

    fn branches(&self, _: View<'_>, _: Here) -> usize {
        1 + self.layers.len()
    }

    fn branch(&self, _: View<'_>, _: Here, index: usize) -> Option<PoseIx> {
        Some(index.checked_sub(1).map_or(self.base, |layer| self.layers[layer].source))
    }

    fn branch_weight(&self, view: View<'_>, _: Here, index: usize) -> f32 {
        index.checked_sub(1).map_or(1.0, |layer| view.last_weight(self.layers[layer].weight))
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        run.character.cells.laps[here.cell] = 0;
        run.start(self.base);
        let sync = run.view().clock(self.base).sync();
        for layer in &self.layers {
            run.start(layer.source);
            if layer.synced {
                run.seek(layer.source, sync);
            }
        }
    }

    fn seek(&self, run: &mut Run<'_>, _: Here, sync: f64) {
        run.seek(self.base, sync);
        for layer in self.layers.iter().filter(|layer| layer.synced) {
            run.seek(layer.source, sync);
        }
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        let leads = !step.starting && self.layers.iter().any(|layer| layer.synced);
        let range = step.sync.or_else(|| leads.then(|| self.base_range(run, here, step.dt)));
        let mut moved = run.advance(self.base, step);
        for layer in &self.layers {
            let weight = run.weight(layer.weight);
            let step = Step { sync: range.filter(|_| layer.synced), ..step.weighted(weight) };
            let over = run.advance(layer.source, step).filter(|_| layer.root_motion);
            let (Some(base), Some(over)) = (&mut moved, over) else { continue };
            base.of = match layer.mode {
                LayerMode::Additive => base.of.then(RootMotion::NONE.lerp(over.of, weight * over.coverage)),
                _ => base.of.lerp(over.of, weight * over.coverage),
            };
        }
        moved
    }

    fn record(&self, run: &mut Run<'_>, _: Here) -> Shown {
        let mut shown = run.record(self.base);
        for layer in &self.layers {
            let (weight, mask) = (run.weight(layer.weight), run.mask_term(layer.mask));
            let Some(Share { of: Some(over), coverage }) = run.record(layer.source) else { continue };
            // Without a base the node has no pose, whatever its layers have.
            let Some(base) = shown.as_mut().filter(|_| weight * coverage > 0.0) else { continue };
            let over = run.masked(over, mask);
            let op = Op::Layer { mode: layer.mode, weight: weight * coverage };
            base.of = base.of.map(|under| run.frame.tasks.push(run.path, op, [under, over]));
        }
        shown
    }

    fn resume(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        let old = previous.view;
        run.character.cells.laps[here.cell] = old.character.cells.laps[old.graph.here(was).1.cell];
    }
}
