//! Setting up motion matching in one step.

use glam::Vec2;

use super::{Refusal, Transaction};
use crate::kinds::{Driver, FootLock, MotionMatching, Parameter, PreviewSettings, Take, VectorParameter};
use crate::markup::Additive;
use crate::reflect::{Input, PinType};
use crate::rig::Rest;
use crate::{Assets, Key, Scope};

/// The keyboard walks at this many leg lengths a second, and runs at that many.
const WALK: f32 = 1.5;
const RUN: f32 = 3.5;
/// A locked foot may be dragged this many leg lengths.
const DRAG: f32 = 0.3;

impl Transaction<'_> {
    /// Builds a motion matching node over these clips, with a foot lock after it. It follows the vector parameter
    /// `velocity`, which is made if the graph lacks it, and the keyboard driver then steers it.
    ///
    /// On a pose canvas it returns the node. On a machine's canvas it returns a new state that holds it.
    pub fn build_matching(
        &mut self,
        assets: &Assets,
        scope: &Scope,
        clips: &[String],
        at: Vec2,
    ) -> Result<Key, Refusal> {
        let walker = Rest(assets.model()).walker().ok_or_else(|| {
            Refusal("Motion matching needs two legs with a thigh, a shin and a foot. Choose them in the Body panel.".into())
        })?;
        let mut clips: Vec<&String> =
            clips.iter().filter(|clip| self.markup_of(clip).additive == Additive::No).collect();
        clips.sort();
        if clips.is_empty() {
            return Err(Refusal("Motion matching needs takes. Select some in the Clips panel.".into()));
        }
        let velocity = match self.named(&Scope::Parameters, "velocity") {
            Some(key) if self.output(key) == Some(PinType::Vector) => key.clone(),
            Some(_) => {
                let message = "Motion matching needs a vector called `velocity`, but that parameter is of another type. \
                               Rename it first.";
                return Err(Refusal(message.into()));
            }
            None => self
                .add(&Scope::Parameters, VectorParameter { name: "velocity".into(), ..Default::default() }),
        };
        // A character of an absurd size is about to be given another scale.
        let cure =
            assets.misfits().map(|(_, cured)| cured.scale / assets.sources().import.scale).product::<f32>();
        let metres = |legs: f32| (legs * walker.leg_length * cure * 100.0).round().clamp(1.0, 1e4) / 100.0;
        let settings = self.preview_settings();
        if settings.driver == Driver::Sliders {
            let (driver, walk_speed, run_speed) = (Driver::Keyboard, metres(WALK), metres(RUN));
            self.set_preview_settings(PreviewSettings { driver, walk_speed, run_speed, ..settings })?;
        }

        self.build_pose(scope, "Move", at, |edit, scope| {
            let velocity = Input::wired(edit.add(scope, Parameter { of: velocity.into() }));
            let takes = edit.slots_for(&clips)?.into_iter().map(|slot| Take { slot: slot.into() }).collect();
            let node = edit.add(scope, MotionMatching { velocity, takes, ..MotionMatching::default() });
            let top = edit.add(
                scope,
                FootLock { pose: node.clone().into(), max_drag: metres(DRAG), ..FootLock::default() },
            );
            Ok([node, top])
        })
    }

    /// Adds clips to a motion matching node's takes, unless it has them.
    pub fn add_takes(&mut self, node: &Key, clips: &[String]) -> Result<(), Refusal> {
        let slots = self.slots_for(clips)?;
        self.update(node, |node: &mut MotionMatching| {
            for take in slots.into_iter().map(|slot| Take { slot: slot.into() }) {
                node.takes.extend((!node.takes.contains(&take)).then_some(take));
            }
        })
    }
}
