//! Lays poses over a base, each with its own weight and mask.

use limber_format::Id;
use limber_format::program::{LayerDef, LayerMode, LayersDef, PoseIx, ValueIx};

use crate::clip::RootMotion;
use crate::clip::sync::SyncRange;
use crate::graph::{Budget, Lowering, Moved, Node, Run, Share, Shown, Step, View};
use crate::state::{Slot, state};
use crate::tasks::Op;

/// The base's loops are counted modulo this, which every number of intervals up to 16 divides.
const LAP_CYCLE: f64 = 720_720.0;

#[derive(Debug)]
pub(crate) struct Layers {
    base: PoseIx,
    pub layers: Vec<Layer>,
    state: Slot<LayersState>,
}

#[derive(Debug)]
pub(crate) struct Layer {
    pub key: Id,
    pub source: PoseIx,
    mode: LayerMode,
    pub weight: ValueIx,
    mask: Option<ValueIx>,
    synced: bool,
    root_motion: bool,
}

state! {
    struct LayersState {
        /// How often the base has looped.
        laps: u32,
    }
}

impl Layers {
    pub fn lower(def: &LayersDef, lowering: &mut Lowering<'_>) -> Self {
        lowering.bounds = lowering.bounds_of(def.base).plus(Budget::tasks(1));
        for layer in &def.layers {
            lowering.bounds =
                lowering.bounds.plus_budgets(lowering.bounds_of(layer.source)).plus(Budget::tasks(2));
        }
        let layer = |&LayerDef { key, source, mode, weight, mask, synced, root_motion }| Layer {
            key,
            source,
            mode,
            weight,
            mask,
            synced,
            root_motion,
        };
        let layers = def.layers.iter().map(layer).collect();
        Self { base: def.base, layers, state: lowering.state(LayersState::default()) }
    }

    /// The base's range for this update. It runs on over the base's loops, so that a layer with
    /// more intervals than the base plays through all of them.
    fn base_range(&self, run: &mut Run<'_>, dt: f64) -> SyncRange {
        run.refresh(self.base);
        let clock = run.view().clock(self.base);
        let (range, count) = (clock.ahead(dt), f64::from(clock.count()));
        let state = &mut run.character.block[self.state];
        let behind = f64::from(state.laps) * count;
        if !range.finished {
            state.laps = ((f64::from(state.laps) + (range.to / count).floor()) % LAP_CYCLE) as u32;
        }
        SyncRange { from: range.from + behind, to: range.to + behind, ..range }
    }
}

impl Node for Layers {
    fn is_filled(&self, view: View<'_>) -> bool {
        view.has_pose(self.base)
    }

    fn branches(&self, _: View<'_>) -> usize {
        1 + self.layers.len()
    }

    fn branch(&self, _: View<'_>, index: usize) -> Option<PoseIx> {
        Some(index.checked_sub(1).map_or(self.base, |layer| self.layers[layer].source))
    }

    fn branch_weight(&self, view: View<'_>, index: usize) -> f32 {
        index.checked_sub(1).map_or(1.0, |layer| view.last_weight(self.layers[layer].weight))
    }

    fn start(&self, run: &mut Run<'_>) {
        run.character.block[self.state].laps = 0;
        run.start(self.base);
        let sync = run.view().clock(self.base).sync();
        for layer in &self.layers {
            run.start(layer.source);
            if layer.synced {
                run.seek(layer.source, sync);
            }
        }
    }

    fn seek(&self, run: &mut Run<'_>, sync: f64) {
        run.seek(self.base, sync);
        for layer in self.layers.iter().filter(|layer| layer.synced) {
            run.seek(layer.source, sync);
        }
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let leads = !step.starting && self.layers.iter().any(|layer| layer.synced);
        let range = step.sync.or_else(|| leads.then(|| self.base_range(run, step.dt)));
        let mut moved = run.advance(self.base, step);
        for layer in &self.layers {
            let weight = run.weight(layer.weight);
            let step = Step { sync: range.filter(|_| layer.synced), ..step.weighted(weight) };
            let over = run.advance(layer.source, step).filter(|_| layer.root_motion);
            let (Some(base), Some(over)) = (&mut moved, over) else { continue };
            base.of = match layer.mode {
                mode if mode.is_additive() => {
                    base.of.then(RootMotion::NONE.lerp(over.of, weight * over.coverage))
                }
                _ => base.of.lerp(over.of, weight * over.coverage),
            };
        }
        moved
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let base = run.record(self.base);
        let mut result = base.and_then(|base| base.of);
        for layer in &self.layers {
            let (weight, mask) = (run.weight(layer.weight), run.mask_term(layer.mask));
            let Some(Share { of: Some(over), coverage }) = run.record(layer.source) else { continue };
            // Without a base the node has no pose, whatever its layers have.
            let Some(under) = result.filter(|_| weight * coverage > 0.0) else { continue };
            let over = run.frame.tasks.masked(run.path, over, mask);
            let op = Op::Layer { mode: layer.mode, weight: weight * coverage };
            result = Some(run.push(op, [under, over]));
        }
        Some(Share { of: result, coverage: base?.coverage })
    }
}
