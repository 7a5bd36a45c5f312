//! A second character beside the first, playing the same graph and inputs with another dataset.

use glam::Mat4;
use limber_debug::CharacterController;
use limber_document::{Build, Key};
use limber_runtime::Instance;

use super::Preview;
use super::pawn::Pawn;

pub struct SideBySide {
    pub dataset: Key,
    pub instance: Option<Instance>,
    pub joints: Vec<Mat4>,
    pub pawn: Pawn,
}

impl SideBySide {
    /// It starts where the first character stands, since they share their targets in the world.
    pub fn new(dataset: Key, controller: CharacterController) -> Self {
        Self { dataset, instance: None, joints: Vec::new(), pawn: Pawn::new(controller) }
    }
}

impl Preview {
    /// Makes the second character a copy of the first, moved to its own dataset.
    pub(super) fn pair(&mut self, build: &Build) {
        let Some(second) = &mut self.side_by_side else { return };
        let graph = match &self.isolated {
            Some(isolated) => build.isolated(&second.dataset, &isolated.what).map(|part| part.graph),
            None => build.loaded(&second.dataset),
        };
        if let Some((mut instance, graph)) = self.character.instance.clone().zip(graph) {
            second.instance = instance.set_dataset(graph).is_ok().then_some(instance);
            second.joints.clone_from(&self.poser.joints);
        }
    }
}
