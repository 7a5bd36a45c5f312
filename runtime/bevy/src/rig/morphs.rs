//! Morph targets that follow the curves of their names.

use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;
use limber_runtime::{Id, Instance};

use super::scene::Scenes;

pub(super) struct Morph {
    entity: Entity,
    /// Each target that has a curve, and that curve. The others are the game's to set.
    curves: Vec<(usize, Id)>,
}

impl Morph {
    /// `part` is the entity's name.
    pub fn of(entity: Entity, part: &str, instance: &Instance, scenes: &Scenes) -> Option<Self> {
        let curve = |(index, name)| Some((index, instance.morph_curve(part, name, index)?));
        let curves: Vec<_> = scenes.morph_targets(entity).enumerate().filter_map(curve).collect();
        (!curves.is_empty()).then_some(Self { entity, curves })
    }

    pub fn apply(&self, instance: &Instance, weights: &mut Query<&mut MorphWeights>) {
        let Ok(mut weights) = weights.get_mut(self.entity) else { return };
        for &(target, curve) in &self.curves {
            if let Some(weight) = weights.weights_mut().get_mut(target) {
                *weight = instance.curve(curve);
            }
        }
    }
}
