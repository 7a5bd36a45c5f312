//! What a skeleton's shape and clips tell about the character: its size, and which joint travels.

use glam::{Mat4, Vec3, Vec3Swizzles};
use limber_pose::{Pose, Skeleton, Transform};

use crate::model::names;
use crate::{Model, SourceClip};

/// A joint within this share of the skeleton's size of the lowest joint is at ground level.
const GROUND_LEVEL: f32 = 0.1;
/// A dedicated root moves only on purpose, so a small share of the skeleton's size is travel.
const ROOT_TRAVEL: f32 = 0.02;
/// Hips sway and lean in place by up to this share of the skeleton's size.
const HIP_TRAVEL: f32 = 0.25;

impl Model {
    /// The joint to take root motion from when nobody has chosen one, for the part of a clip between two times.
    ///
    /// That is a dedicated root at ground level, unless it stays put while the hips travel. Without such a root it
    /// is the hips if they travel, in the part or in the whole, and otherwise `None`, so that their sway is not
    /// mistaken for travel.
    pub fn root_motion_joint_of_part(&self, clip: usize, part: [f32; 2]) -> Option<usize> {
        let clip = self.clips.get(clip).filter(|_| self.prop_reach.is_none())?;
        Candidates::find(&self.skeleton).choose([(clip, [0.0, clip.duration]), (clip, part)].into_iter())
    }
}

/// A clip, from one time to another.
type Part<'a> = (&'a SourceClip, [f32; 2]);

struct Candidates<'a> {
    skeleton: &'a Skeleton,
    size: f32,
    roots: Vec<usize>,
    /// From the top. A control or a pelvis often lies on the hips, and any one of them may do the travelling.
    hips: Vec<usize>,
}

impl<'a> Candidates<'a> {
    fn find(skeleton: &'a Skeleton) -> Self {
        let positions = rest_positions(skeleton);
        let size = size(skeleton);
        let ground = positions.iter().map(|position| position.y).fold(f32::INFINITY, f32::min);
        let on_ground = |joint: usize| positions[joint].y <= ground + GROUND_LEVEL * size;

        let mut descendants = vec![0; skeleton.len()];
        for joint in (0..skeleton.len()).rev() {
            if let Some(parent) = skeleton.parent(joint) {
                descendants[parent] += descendants[joint] + 1;
            }
        }
        let carries_most =
            |joint: usize| descendants[joint] > 0 && 2 * (descendants[joint] + 1) > skeleton.len();
        let is_named_root = |joint: usize| {
            let name = names::words(&skeleton.names()[joint]).concat();
            matches!(name.as_str(), "root" | "rootmotion" | "trajectory")
        };
        let mut hips: Vec<usize> =
            (0..skeleton.len()).filter(|&joint| carries_most(joint) && !on_ground(joint)).collect();
        let top = hips.first().map_or(Vec3::ZERO, |&joint| positions[joint]);
        hips.retain(|&joint| positions[joint].distance(top) <= GROUND_LEVEL * size);
        let roots = (0..skeleton.len())
            .filter(|&joint| on_ground(joint) && (carries_most(joint) || is_named_root(joint)));
        Self { skeleton, size, roots: roots.collect(), hips }
    }

    fn choose<'c>(&self, clips: impl Iterator<Item = Part<'c>>) -> Option<usize> {
        let (mut first, mut last) = (Pose::default(), Pose::default());
        let (mut root_travels, mut hips_travel) =
            (vec![false; self.roots.len()], vec![false; self.hips.len()]);
        let (mut starts, mut ends) = (Vec::new(), Vec::new());
        for (clip, [start, end]) in clips.filter(|(clip, _)| clip.check_fits(self.skeleton).is_ok()) {
            clip.sample(self.skeleton, start, &mut first);
            clip.sample(self.skeleton, end, &mut last);
            model_matrices(&first, self.skeleton, &mut starts);
            model_matrices(&last, self.skeleton, &mut ends);
            let shift = |joint: usize| (ends[joint].w_axis - starts[joint].w_axis).truncate();
            for (travels, &root) in root_travels.iter_mut().zip(&self.roots) {
                *travels |= shift(root).xz().length() > ROOT_TRAVEL * self.size;
            }
            // Hips that end much lower or higher have fallen over or stood up.
            for (travels, shift) in hips_travel.iter_mut().zip(self.hips.iter().copied().map(shift)) {
                *travels |= shift.xz().length() > (HIP_TRAVEL * self.size).max(3.0 * shift.y.abs());
            }
        }
        let all = self.roots.iter().zip(root_travels).chain(self.hips.iter().zip(hips_travel));
        all.filter_map(|(&joint, travels)| travels.then_some(joint)).next().or(self.roots.first().copied())
    }
}

/// Whether a joint is off the ground at rest, as hips are and a dedicated root is not.
pub(crate) fn is_raised(skeleton: &Skeleton, joint: usize) -> bool {
    let positions = rest_positions(skeleton);
    let ground = positions.iter().map(|position| position.y).fold(f32::INFINITY, f32::min);
    positions[joint].y > ground + GROUND_LEVEL * size(skeleton)
}

/// A joint's parent, that one's parent, and so on.
pub(crate) fn ancestors(skeleton: &Skeleton, joint: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(skeleton.parent(joint), |&joint| skeleton.parent(joint))
}

/// The lowest joint that is at or above all of these.
pub(crate) fn common_ancestor(skeleton: &Skeleton, mut joints: impl Iterator<Item = usize>) -> Option<usize> {
    let first = joints.next()?;
    joints.try_fold(first, |mut one, mut other| {
        while one != other {
            (one, other) = (one.min(other), skeleton.parent(one.max(other))?);
        }
        Some(one)
    })
}

/// Fills `out` with the pose's model matrices.
pub(crate) fn model_matrices(pose: &Pose, skeleton: &Skeleton, out: &mut Vec<Mat4>) {
    out.resize(skeleton.len(), Mat4::IDENTITY);
    pose.model_matrices(skeleton, out);
}

pub(crate) fn rest_matrices(skeleton: &Skeleton) -> Vec<Mat4> {
    let mut matrices = Vec::new();
    model_matrices(skeleton.rest_pose(), skeleton, &mut matrices);
    matrices
}

pub(crate) fn rest_positions(skeleton: &Skeleton) -> Vec<Vec3> {
    rest_matrices(skeleton).iter().map(|matrix| matrix.w_axis.truncate()).collect()
}

/// The longest side of the box around the joints at rest.
pub(crate) fn size(skeleton: &Skeleton) -> f32 {
    let positions = rest_positions(skeleton);
    let corner = |pick: fn(Vec3, Vec3) -> Vec3| positions.iter().copied().reduce(pick).unwrap_or_default();
    (corner(Vec3::max) - corner(Vec3::min)).max_element()
}

/// Whether the scale is the same on all axes and not zero, so that it commutes with rotations.
pub(crate) fn has_even_scale(Transform { scale, .. }: Transform) -> bool {
    scale.max_element() - scale.min_element() < 1e-5 * scale.x.abs()
}
