//! Named joints and their hierarchy.

use std::ops::Range;

use glam::Mat4;

use crate::error::{PoseDataError, require};
use crate::hierarchy::{Carried, Holding, by_depth, carried_groups, subtree_ends};
use crate::{Pose, Transform};

/// Stands for "no parent", and is never the index of a joint.
const NO_PARENT: u16 = u16::MAX;

/// Named joints, their hierarchy and their rest pose. Parents come before their children, and there
/// may be several roots.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    names: Vec<String>,
    parents: Vec<u16>,
    roots: Vec<u16>,
    by_depth: Vec<[u16; 2]>,
    ends: Vec<u16>,
    rest_pose: Pose,
    /// In order of their joints.
    carriers: Vec<[u16; 2]>,
    groups: Vec<Carried>,
    holding: Holding,
}

impl Skeleton {
    /// The most joints that a skeleton can have.
    pub const MAX_JOINTS: usize = 16_384;

    /// Builds a skeleton from each joint's name, parent and rest transform. A rotation that is nearly of unit length
    /// is normalised.
    ///
    /// # Errors
    /// If there are more than [`Self::MAX_JOINTS`] joints, a parent does not come before its child,
    /// a rotation is not of unit length, or a number is not finite or absurdly large.
    pub fn new<Name: Into<String>>(
        joints: impl IntoIterator<Item = (Name, Option<usize>, Transform)>,
    ) -> Result<Self, PoseDataError> {
        let (mut names, mut parents, mut rest) = (Vec::new(), Vec::new(), Vec::new());
        for (joint, (name, parent, transform)) in joints.into_iter().enumerate() {
            let name = name.into();
            require!(joint < Self::MAX_JOINTS, "the skeleton has more than {} joints", Self::MAX_JOINTS);
            require!(
                parent.is_none_or(|parent| parent < joint),
                "joint `{name}` does not come after its parent"
            );
            require!(
                transform.is_playable(),
                "joint `{name}` has a rest transform that is out of range or not normalised"
            );
            names.push(name);
            parents.push(parent.map_or(NO_PARENT, |parent| parent as u16));
            rest.push(transform.cleaned());
        }
        let ends = subtree_ends(&parents);
        let holding =
            Holding::new(parents.iter().map(|&it| (it != NO_PARENT).then_some(it.into())).collect());
        let (rest_pose, carriers) = (rest.into_iter().collect(), Vec::new());
        let skeleton = Self {
            names,
            roots: (0..).zip(&parents).filter(|it| *it.1 == NO_PARENT).map(|it| it.0).collect(),
            by_depth: by_depth(&parents),
            parents,
            ends,
            rest_pose,
            carriers,
            groups: Vec::new(),
            holding,
        };

        let mut matrices = vec![Mat4::IDENTITY; skeleton.len()];
        skeleton.rest_pose.model_matrices(&skeleton, &mut matrices);
        for (matrix, name) in matrices.iter().zip(&skeleton.names) {
            require!(matrix.is_finite(), "the scales of joint `{name}` and its ancestors overflow");
        }
        Ok(skeleton)
    }

    /// The same skeleton with joints that solvers move as if they hung from another joint than their parent. Each
    /// pair is a joint and its carrier. Some rigs leave their limbs to constraints, which no export holds.
    ///
    /// # Errors
    /// If the pairs are not in order of their joints, name a joint that is not there, or make a joint carry itself.
    pub fn with_carriers(mut self, carriers: Vec<[u16; 2]>) -> Result<Self, PoseDataError> {
        let exist = carriers.as_flattened().iter().all(|&joint| usize::from(joint) < self.len());
        require!(
            exist && carriers.is_sorted_by(|a, b| a[0] < b[0]),
            "the carried joints are out of order or range"
        );
        self.carriers = carriers;
        // Each walk ends at the top, or at a joint that an earlier one has passed.
        let mut walks = vec![None; self.len()];
        for start in self.carriers.iter().map(|pair| usize::from(pair[0])) {
            let passed = self.holders(start).find_map(|joint| walks[joint].replace(start));
            require!(passed != Some(start), "joint `{}` carries itself", self.names[start]);
        }
        if !self.carriers.is_empty() {
            self.groups = carried_groups(&self.carriers, |joint| self.parent(joint));
            self.holding = Holding::new((0..self.len()).map(|joint| self.holders(joint).nth(1)).collect());
        }
        Ok(self)
    }

    /// Each joint that has a carrier, with that.
    pub fn carriers(&self) -> &[[u16; 2]] {
        &self.carriers
    }

    /// The same, in groups.
    #[inline]
    pub(crate) fn carried(&self) -> &[Carried] {
        &self.groups
    }

    /// A joint, then its carrier or else its parent, and so on.
    pub fn holders(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| {
            let carried = self.carriers.binary_search_by_key(&joint, |pair| pair[0].into());
            carried.map(|at| self.carriers[at][1].into()).ok().or(self.parent(joint))
        })
    }

    /// Whether `holder` is among a joint's [holders](Self::holders).
    #[inline]
    pub(crate) fn holds(&self, holder: usize, joint: usize) -> bool {
        self.holding.holds(holder, joint)
    }

    /// A range that has a joint and its descendants, and with any other joint that one's descendants too.
    #[inline]
    pub(crate) fn subtree(&self, joint: usize) -> Range<usize> {
        joint..self.ends[joint].into()
    }

    /// The number of joints.
    #[inline]
    pub fn len(&self) -> usize {
        self.parents.len()
    }

    /// Whether the skeleton has no joints.
    pub fn is_empty(&self) -> bool {
        self.parents.is_empty()
    }

    /// The joints' names, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The first joint with exactly this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|candidate| candidate == name)
    }

    /// A joint's parent, or `None` for a root.
    ///
    /// # Panics
    /// If the skeleton has no such joint.
    #[inline]
    pub fn parent(&self, joint: usize) -> Option<usize> {
        let parent = self.parents[joint];
        (parent != NO_PARENT).then_some(usize::from(parent))
    }

    /// The pose that joints hold when no clip moves them.
    pub fn rest_pose(&self) -> &Pose {
        &self.rest_pose
    }

    pub(crate) fn roots(&self) -> &[u16] {
        &self.roots
    }

    /// The other joints, each with its parent, from the roots down.
    pub(crate) fn by_depth(&self) -> &[[u16; 2]] {
        &self.by_depth
    }
}
