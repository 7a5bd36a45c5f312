//! Carries a machine's running states over to an edited graph.

use limber_format::Value;
use limber_format::program::{StateIx, TIME_TOLERANCE};

use super::Machine;
use crate::graph::{Plan, Run, StateProgress, ValueNode, View};
use crate::state::to_tag;

impl Machine {
    pub(super) fn take_over(&self, run: &mut Run<'_>, before: &Self, old: View<'_>) {
        let (plan, old_block) = (&run.graph.plan, &old.character.block);
        let same = |old_state: StateIx| {
            let key = old.graph.plan.states[old_state.at()].key;
            self.states().find(|state| plan.states[state.at()].key == key)
        };
        if same(before.stack.current(old_block)).is_none() {
            return;
        }
        self.stack.clear(&mut run.character.block);
        for old_state in before.stack.states(old_block) {
            let Some(state) = same(old_state) else { continue };
            if self.stack.states(&run.character.block).any(|running| running == state) {
                continue;
            }
            self.enter(run, state, StateProgress::default());
            run.character.block[state] =
                self.with_new_settings(plan, StateProgress { stamp: 0, ..old_block[old_state] });
        }

        if let Some((ours, theirs)) = self.inertia.as_ref().zip(before.inertia.as_ref()) {
            ours.take_over(run, theirs, old);
        }
        if let Some(layer_weight) = before.stack.frozen(old_block)
            && let (Some(ours), Some(theirs)) = (self.frozen_pose, before.frozen_pose)
            && run.graph.shares_skeleton(old.graph)
        {
            self.stack.set_frozen(&mut run.character.block, layer_weight);
            run.character.frozen.take_over(ours, &old.character.frozen, theirs);
            run.character.curves.take_frozen(ours, &old.character.curves, theirs);
        }
    }

    /// A blend under way takes on its transition's edited easing and length, keeping its progress.
    fn with_new_settings(&self, plan: &Plan, mut progress: StateProgress) -> StateProgress {
        let way = self.all_ways(plan).find(|way| progress.came_by(way)).filter(|_| progress.is_blending());
        let Some(way) = way else { return progress };
        progress.easing = to_tag(way.easing);
        if let ValueNode::Constant(Value::Float(length)) = plan.values[way.length.at()]
            && !way.cut_to_source
        {
            let is_instant = f64::from(length) <= TIME_TOLERANCE;
            progress.cut_short = is_instant.into();
            if !is_instant && length != progress.blend_length {
                progress.blend_lag = progress.elapsed as f32 - progress.blend_progress() * length;
                progress.blend_length = length;
            }
        }
        progress
    }
}
