//! Morph targets that follow the curves of their names.

use std::collections::HashSet;

use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;
use limber_runtime::{Id, Instance};

use super::scene::{Node, Scenes};

pub(super) struct Morph {
    entity: Entity,
    /// Each target that has a curve, and that curve. The others are the game's to set.
    curves: Vec<(usize, Id)>,
}

pub(super) fn find(instance: &Instance, nodes: &[Node], scenes: &Scenes) -> Vec<Morph> {
    let known: HashSet<Id> = instance.curves().map(|(id, _)| id).collect();
    let morph = |&Node { entity, name: part, .. }: &Node| {
        let curve = |(index, name): (usize, &str)| {
            // As the importer names them: after their part if they have no name, or if parts differ in their motion.
            let name = if name.trim().is_empty() { format!("{part}_{index}") } else { name.to_owned() };
            let spellings = [Id::new(&format!("{part}.{name}")), Id::new(&name)];
            Some((index, spellings.into_iter().find(|id| known.contains(id))?))
        };
        Morph { entity, curves: scenes.morph_targets(entity).enumerate().filter_map(curve).collect() }
    };
    nodes.iter().map(morph).filter(|morph| !morph.curves.is_empty()).collect()
}

impl Morph {
    pub fn apply(&self, instance: &Instance, weights: &mut Query<&mut MorphWeights>) {
        let Ok(mut weights) = weights.get_mut(self.entity) else { return };
        for &(target, curve) in &self.curves {
            if let Some(weight) = weights.weights_mut().get_mut(target) {
                *weight = instance.curve(curve);
            }
        }
    }
}
