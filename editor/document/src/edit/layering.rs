//! Adding a layer over a pose graph.

use std::collections::HashSet;

use glam::Vec2;

use super::{NewState, Refusal, Socket, Transaction};
use crate::kinds::{Clip, DrivenClip, Kind, Layer, LayerBlend, LayerMode, Pose, StateMachine};
use crate::markup::Additive;
use crate::reflect::PinType;
use crate::{Key, Scope, Spot, arrange};

impl Transaction<'_> {
    /// Adds a layer on top of the layer blend at a pose canvas's result, and returns the Layer node. A
    /// layer blend is first put in if there is none.
    ///
    /// The layer plays `layer_source`, or else a new machine that starts in an off state. It is additive if
    /// all the clips that it plays are. The canvas is laid out afresh around its result.
    pub fn wrap_in_layers(&mut self, scope: &Scope, layer_source: Option<&Key>) -> Result<Key, Refusal> {
        let result = self
            .pose_result(scope)
            .ok_or_else(|| Refusal("Layers go on a pose graph. Open the graph's top, or a state.".into()))?;
        let base = self.pin(&result).and_then(|pin| pin.source.clone()).ok_or_else(|| {
            Refusal("There is no pose to lay a layer over. Wire one to the result first.".into())
        })?;
        layer_source.map_or(Ok(()), |source| self.expect_loose_pose(source))?;
        let name = self.unused_name(scope, "Layer");
        let source = match layer_source {
            Some(source) => source.clone(),
            None => {
                let name = self.unused_name(scope, &format!("{name} states"));
                let machine = self.add(scope, StateMachine { name, ..StateMachine::default() });
                self.add_state(&machine, NewState::Off, None).map(|_| machine)?
            }
        };
        let mode = if self.plays_only_additive(&source) { LayerMode::Additive } else { LayerMode::Override };
        let layer = self.add(scope, Layer { name, mode, ..Layer::default() });
        self.connect(&source, &Socket { key: layer.clone(), pin: 0 })?;

        let blend = match self.get::<LayerBlend>(&base) {
            Some(_) => base,
            None => {
                // The machine no longer goes by its owner's name, so it needs one of its own.
                if self.get::<StateMachine>(&base).is_some_and(|machine| machine.name.is_empty()) {
                    self.update(&base, |machine: &mut StateMachine| machine.name = "Base".into())?;
                }
                let blend = self.add(scope, LayerBlend { base: base.into(), layers: Vec::new() });
                self.connect(&blend, &result).map(|()| blend)?
            }
        };
        self.update(&blend, |blend: &mut LayerBlend| {
            let used =
                blend.layers.iter().rposition(|layer| layer.get().is_some()).map_or(0, |last| last + 1);
            blend.layers.truncate(used);
            blend.layers.push(layer.clone().into());
        })?;
        self.tidy_in_place(scope);
        Ok(layer)
    }

    fn expect_loose_pose(&self, source: &Key) -> Result<(), Refusal> {
        self.item(source).ok_or_else(Refusal::gone)?;
        let title = self.title(source);
        if self.output(source) != Some(PinType::Pose) {
            return Err(Refusal(format!("{title} gives no pose. Choose a clip, a blend or a machine.")));
        }
        let mut users = self.users(source).into_iter().filter_map(|user| self.item(user));
        if users.any(|user| user.survey.pins.iter().any(|pin| pin.source.as_ref() == Some(source))) {
            return Err(Refusal(format!(
                "{title} is in use, and a pose feeds only one pin. Disconnect it first."
            )));
        }
        Ok(())
    }

    fn plays_only_additive(&self, source: &Key) -> bool {
        let (mut seen, mut waiting, mut any) = (HashSet::new(), vec![source.clone()], false);
        while let Some(key) = waiting.pop() {
            let Some(item) = self.item(&key).filter(|_| seen.insert(key.clone())) else { continue };
            match &item.kind {
                Kind::Clip(Clip { slot, .. })
                | Kind::Pose(Pose { slot, .. })
                | Kind::DrivenClip(DrivenClip { slot, .. }) => {
                    match slot.get().and_then(|slot| self.cell(&Key::default_dataset(), slot).clip) {
                        Some(clip) if self.markup_of(clip).additive == Additive::No => return false,
                        clip => any |= clip.is_some(),
                    }
                }
                Kind::StateMachine(_) => waiting.extend(self.subtree(&key)),
                _ => waiting.extend(item.survey.pins.iter().filter_map(|pin| pin.source.clone())),
            }
        }
        any
    }

    /// Lays the canvas out afresh, with its result where it was. One that was never arranged stays automatic.
    fn tidy_in_place(&mut self, scope: &Scope) {
        if arrange::spots(self, scope).iter().all(|spot| self.position(spot).is_none()) {
            return;
        }
        let (result, tidy) = (Spot::Box(scope.clone()), arrange::tidy(self, scope));
        let shift = self.position(&result).zip(tidy.get(&result)).map_or(Vec2::ZERO, |(at, it)| at - it.min);
        tidy.into_iter().for_each(|(spot, frame)| self.place(spot, frame.min + shift));
    }
}
