//! A second character beside the first, playing the same graph and inputs with another dataset.

use glam::{Affine3A, Mat4};
use limber_document::{Build, Key};
use limber_runtime::Instance;

use super::Preview;
use super::footing::Footing;
use super::rehearsal::loaded;

pub struct Twin {
    pub dataset: Key,
    pub instance: Option<Instance>,
    pub world: Affine3A,
    pub joints: Vec<Mat4>,
    pub(super) footing: Footing,
}

impl Twin {
    /// It starts where the first character stands, since they share their targets in the world.
    pub fn new(dataset: Key, world: Affine3A) -> Self {
        Self { dataset, instance: None, world, joints: Vec::new(), footing: Footing::default() }
    }
}

impl Preview {
    /// Makes the twin a copy of the first character, moved to its own dataset.
    pub(super) fn pair(&mut self, build: &Build) {
        let Some(twin) = &mut self.twin else { return };
        let graph = match &self.rehearsing {
            Some(rehearsing) => loaded(build.export_isolated(&twin.dataset, &rehearsing.what)),
            None => build.loaded(&twin.dataset),
        };
        if let Some((mut instance, graph)) = self.instance.clone().zip(graph) {
            twin.instance = instance.set_dataset(graph).is_ok().then_some(instance);
            twin.joints.clone_from(&self.joints);
        }
    }
}
