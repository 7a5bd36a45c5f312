//! Wiring in a model's own spring bones.

use limber_import::Model;

use super::{Refusal, Transaction};
use crate::kinds::{Graph, SpringBones};
use crate::{Key, Scope};

impl Transaction<'_> {
    /// Puts the springs that the model's file declares before the graph's result, if it declares any.
    pub fn add_model_springs(&mut self, model: &Model) -> Result<(), Refusal> {
        if model.springs.chains.is_empty() {
            return Ok(());
        }
        let pose = self.get::<Graph>(&Key::root()).ok_or_else(Refusal::gone)?.pose.clone();
        let node = self.add(&Scope::root(), SpringBones { pose, from_model: true, ..SpringBones::default() });
        self.update(&Key::root(), |graph: &mut Graph| graph.pose = node.into())
    }
}
