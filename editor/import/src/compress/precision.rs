//! Sharing the error bound among the joints, so that keys take the fewest bits.
//!
//! Rounding a joint's key moves everything below it, by a lever. The squares of those errors add up along each chain,
//! and a step that is half as large costs one bit, wherever it is. So the steps follow from a Lagrange multiplier for each
//! joint's skin, which a few rounds of scaling find.

use glam::{Mat4, Vec3};
use limber_pose::{ClipEncoder, Pose, Precision, Skeleton};

use crate::anatomy::rig::model_matrices;

/// About how many frames the levers are measured in.
const LEVER_FRAMES: usize = 6;
const ROUNDS: usize = 8;

/// How far the skin of one joint moves for a unit of error in a property of that joint or an ancestor.
struct Lever {
    /// Three times the joint, plus 0 for its rotation, 1 for its translation or 2 for its scale.
    track: usize,
    skin: usize,
    length_squared: f32,
}

/// A step for each track, at which the errors' root sum of squares is about the same for every chain.
pub(super) struct Steps(Vec<f32>);

impl Steps {
    /// `outline` is of whole poses, even if the encoder has differences. `skin` is the skin's distance from the joints in metres.
    pub fn new(
        encoder: &ClipEncoder,
        outline: &[Vec<Mat4>],
        skeleton: &Skeleton,
        skin: f32,
        bound: f32,
    ) -> Self {
        let extents: Vec<f32> = (0..skeleton.len()).flat_map(|joint| encoder.extents(joint)).collect();
        let levers = levers(outline, skeleton, skin, &extents);
        let mut multipliers = vec![1.0; skeleton.len()];
        let mut steps = Vec::new();
        for _ in 0..ROUNDS {
            steps = vec![f32::MIN_POSITIVE; extents.len()];
            for lever in &levers {
                steps[lever.track] += multipliers[lever.skin] * lever.length_squared;
            }
            steps.iter_mut().for_each(|step| *step = bound / step.sqrt());
            let mut errors = vec![0.0; skeleton.len()];
            for lever in &levers {
                // A track that hardly moves cannot use up a large step.
                let step = steps[lever.track].min(2.0 * extents[lever.track]) / bound;
                errors[lever.skin] += step * step * lever.length_squared;
            }
            for (multiplier, error) in multipliers.iter_mut().zip(errors) {
                *multiplier *= f32::clamp(error, 0.25, 1e3);
            }
        }
        Self(steps)
    }

    pub fn precision(&self, joint: usize, factor: f32) -> Precision {
        let [rotation, translation, scale] = [0, 1, 2].map(|property| self.0[3 * joint + property] * factor);
        Precision { rotation, translation, scale }
    }
}

/// The model matrices of a few of the poses, spread over the clip.
pub(super) fn outline(poses: &[Pose], skeleton: &Skeleton) -> Vec<Vec<Mat4>> {
    let place = |pose: &Pose| {
        let mut matrices = Vec::new();
        model_matrices(pose, skeleton, &mut matrices);
        matrices
    };
    poses.iter().step_by(poses.len().div_ceil(LEVER_FRAMES)).chain(poses.last()).map(place).collect()
}

/// The levers of the tracks that change, each at its longest.
fn levers(frames: &[Vec<Mat4>], skeleton: &Skeleton, skin: f32, extents: &[f32]) -> Vec<Lever> {
    let longest =
        |length: &dyn Fn(&[Mat4]) -> f32| frames.iter().map(|frame| length(frame)).fold(0.0, f32::max);
    let size = |matrix: &Mat4| {
        let lengths = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.length_squared());
        Vec3::from_array(lengths).max_element().sqrt()
    };
    let sizes: Vec<f32> =
        (0..skeleton.len()).map(|joint| longest(&|frame| size(&frame[joint])).max(1e-9)).collect();

    let mut levers = Vec::new();
    for tip in 0..skeleton.len() {
        for joint in std::iter::successors(Some(tip), |&joint| skeleton.parent(joint)) {
            let reach =
                skin + longest(&|frame| frame[tip].w_axis.distance_squared(frame[joint].w_axis)).sqrt();
            let unit = skeleton.parent(joint).map_or(1.0, |parent| sizes[parent]);
            for (track, length) in (3 * joint..).zip([reach, unit, reach * unit / sizes[joint]]) {
                if extents[track] > 0.0 {
                    levers.push(Lever { track, skin: tip, length_squared: length * length });
                }
            }
        }
    }
    levers
}
