//! Painting bone masks.

use limber_runtime::Skeleton;

use crate::kinds::Mask;

impl Mask {
    /// One weight for each joint of a skeleton.
    pub fn weights_on(&self, skeleton: &Skeleton) -> Vec<f32> {
        skeleton.names().iter().map(|joint| self.weights.get(joint).copied().unwrap_or(0.0)).collect()
    }

    /// Sets one joint's weight, to three decimals.
    pub fn set(&mut self, joint: &str, weight: f32) {
        match (weight.clamp(0.0, 1.0) * 1000.0).round() / 1000.0 {
            weight if weight > 0.0 => self.weights.insert(joint.to_owned(), weight),
            _ => self.weights.remove(joint),
        };
    }

    /// Sets the weight of a joint and all below it. Over the first `feather` levels, it ramps evenly
    /// from the weight of the joint's parent: with 2, to a third and two thirds of the way.
    pub fn set_branch(&mut self, skeleton: &Skeleton, top: usize, weight: f32, feather: usize) {
        let outside = skeleton.parent(top).map_or(0.0, |parent| self.weights_on(skeleton)[parent]);
        let mut levels: Vec<Option<usize>> = vec![None; skeleton.len()];
        for joint in top..skeleton.len() {
            levels[joint] = if joint == top {
                Some(1)
            } else {
                skeleton.parent(joint).and_then(|parent| Some(levels[parent]? + 1))
            };
            if let Some(level) = levels[joint] {
                let through = (level as f32 / (feather + 1) as f32).min(1.0);
                self.set(&skeleton.names()[joint], outside + (weight - outside) * through);
            }
        }
    }
}
