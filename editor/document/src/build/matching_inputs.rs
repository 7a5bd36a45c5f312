//! Telling whether an edit has changed how a motion matching node plays.

use std::sync::Arc;

use limber_runtime::parts::{MatchIndex, MatchingDef, PoseOp, ValueOp};

use super::Build;
use crate::Key;

/// All that [a node by itself](Build::isolated_matching) plays by. Builds that agree in it play the node alike.
#[derive(Debug, PartialEq)]
pub struct MatchingInputs {
    index: SharedIndex,
    /// The names of the takes.
    takes: Vec<Option<String>>,
    weights: [f32; 5],
    numbers: [f32; 10],
    tags: usize,
    strafes: bool,
}

/// The assets hand out the same index for as long as its takes are the same.
#[derive(Debug)]
struct SharedIndex(Arc<MatchIndex>);

impl PartialEq for SharedIndex {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Whether a node is ever given a facing.
pub(super) fn strafes(facing: &ValueOp) -> bool {
    !matches!(facing, ValueOp::Constant(limber_runtime::Value::Vector(glam::Vec3::ZERO)))
}

impl Build {
    /// `None` if an error blocks the dataset, or the node has nothing to play.
    pub fn matching_inputs(&self, dataset: &Key, node: &Key) -> Option<MatchingInputs> {
        let (program, filling) = (&self.logic.program, self.unblocked(dataset)?);
        let PoseOp::Matching(def) = &program.poses.iter().find(|pose| pose.key == node.id())?.op else {
            return None;
        };
        // Every field is named, so that a new one cannot be forgotten here.
        let &MatchingDef {
            ref takes,
            velocity: _,
            facing,
            ref tags,
            weights,
            rest_facing,
            leg_length,
            response,
            interval,
            blend,
            switch_cost,
            steering,
        } = &**def;
        Some(MatchingInputs {
            index: SharedIndex(filling.match_indices.iter().find(|index| index.node == node.id())?.clone()),
            takes: takes.iter().map(|&slot| filling.clip(slot).map(|(clip, _)| clip.name.clone())).collect(),
            weights,
            numbers: [
                rest_facing,
                leg_length,
                response,
                interval,
                blend,
                switch_cost,
                steering.slowest,
                steering.fastest,
                steering.turn,
                steering.slip,
            ],
            tags: tags.len(),
            strafes: strafes(&program.values[facing.at()].op),
        })
    }
}
