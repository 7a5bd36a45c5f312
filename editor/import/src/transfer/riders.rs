//! Making some joints of a model's own clips ride on their carriers, whatever keys they have.

use super::rules::{Rule, Rules};
use crate::{Model, SourceClip, Track};

pub(crate) struct Riders(Rules);

impl Riders {
    pub fn new(model: &Model, riders: &[usize]) -> Self {
        let (skeleton, rest) = (&model.skeleton, model.skeleton.rest_pose());
        let rule = |joint| if riders.contains(&joint) { Rule::Rest } else { Rule::Copy { joint, unit: 1.0 } };
        let mut rules =
            Rules::new(skeleton, rest.clone(), rest.clone(), (0..skeleton.len()).map(rule).collect());
        rules.hold_together(model.body());
        Self(rules)
    }

    pub fn tracks(&self, clip: &SourceClip) -> Vec<Track> {
        self.0.tracks(&self.0.skeleton, clip)
    }
}

impl std::fmt::Debug for Riders {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Riders").finish_non_exhaustive()
    }
}
