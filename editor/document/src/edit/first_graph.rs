//! A first graph for a model, in which each of its clips can be played.

use glam::Vec2;

use super::{Refusal, Transaction};
use crate::kinds::{Clip, Graph, Layer, LayerBlend, LayerMode, State};
use crate::markup::Additive;
use crate::{Assets, Key, Part};

impl Transaction<'_> {
    /// Gives the machine of a new graph [a state for each clip](Self::add_state_per_clip).
    pub fn start_with_clips(&mut self, clips: &[String]) -> Result<(), Refusal> {
        let machine = self.first_machine();
        self.add_state_per_clip(&machine, clips)?;

        // An additive clip is no pose by itself, so its state plays it over the first clip that is.
        let (additive, full): (Vec<_>, Vec<_>) =
            clips.iter().partition(|clip| self.markup_of(clip).additive != Additive::No);
        let Some(base) = full.first() else { return Ok(()) };
        for clip in additive {
            if let Some(state) = self.named(&machine.scope(Part::States), clip).cloned() {
                self.add_to_base(&state, base)?;
            }
        }
        Ok(())
    }

    /// Gives the machine of a new graph one state, which [matches](Self::build_matching) these clips.
    pub fn start_with_matching(&mut self, assets: &Assets, clips: &[String]) -> Result<(), Refusal> {
        let machine = self.first_machine();
        self.build_matching(assets, &machine.scope(Part::States), clips, Vec2::ZERO).map(drop)
    }

    fn first_machine(&mut self) -> Key {
        let machine = self.get::<Graph>(&Key::root()).and_then(|graph| graph.pose.get().cloned());
        machine.unwrap_or_else(|| self.start_with_machine())
    }

    /// Turns what a state plays into an additive layer over the clip `base`.
    fn add_to_base(&mut self, state: &Key, base: &str) -> Result<(), Refusal> {
        let inside = state.scope(Part::Pose);
        let source = self.get::<State>(state).map(|state| state.pose.clone()).unwrap_or_default();
        let layer = self.add(&inside, Layer { source, mode: LayerMode::Additive, ..Layer::default() });
        let slot = self.slot_for(base)?;
        let base = self.add(&inside, Clip { slot: slot.into(), ..Clip::default() });
        let blend = self.add(&inside, LayerBlend { base: base.into(), layers: vec![layer.into()] });
        self.update(state, |state: &mut State| state.pose = blend.into())
    }
}
