//! A skeleton as the body hangs together, without the controls that drive it.

use glam::{Affine3A, Quat, Vec3};
use limber_pose::Pose;

use super::vocabulary::{self, Name};
use crate::Model;
use crate::anatomy::posture::Placed;
use crate::anatomy::rig;

/// Joints within this share of the skeleton's size of each other lie on one spot.
const SAME_SPOT: f32 = 0.002;
/// A joint with less of a vertex's weight than this does not count as moving it.
const LEAST_WEIGHT: f32 = 0.01;

pub(super) struct Tree {
    pub names: Vec<Name>,
    pub pose: Placed,
    pub parents: Vec<Option<usize>>,
    /// Those that reach furthest come first.
    pub children: Vec<Vec<usize>>,
    /// The joints without a parent, in the same order. A control is in neither list.
    pub tops: Vec<usize>,
    /// Every joint that is no control, after its parent.
    pub order: Vec<usize>,
    /// Whether the model has meshes to tell by. Without them, each bone counts as one vertex.
    pub has_skin: bool,
    /// How much skin each joint moves, in vertices.
    pub skin: Vec<f32>,
    /// The same with all that hangs from it.
    pub branch_skin: Vec<f32>,
    /// Where a bone ends, as the file says or its skin shows.
    pub tips: Vec<Option<Vec3>>,
    /// The length of the longest way down from each joint.
    pub reach: Vec<f32>,
    pub same_spot: f32,
}

impl Tree {
    pub fn new(model: &Model, pose: &Pose) -> Self {
        let (skeleton, count) = (&model.skeleton, model.skeleton.len());
        let names: Vec<Name> = skeleton.names().iter().map(|name| Name::new(name)).collect();
        let pose = Placed::new(skeleton, pose, Quat::IDENTITY);
        let same_spot = SAME_SPOT * rig::size(skeleton);
        let (mut skin, mut tips) = skin_and_tips(model, &pose, same_spot);
        let has_skin = skin.iter().filter(|&&weight| weight > 0.0).count() > 1;
        if !has_skin {
            skin = vocabulary::bones(&names).map(f32::from).collect();
        }
        for &(joint, tip) in &model.tips {
            tips[joint] = Some(pose.matrices[joint].transform_point3(tip));
        }
        let mut tree = Self {
            names,
            pose,
            parents: (0..count).map(|joint| skeleton.parent(joint)).collect(),
            children: Vec::new(),
            tops: Vec::new(),
            order: Vec::new(),
            has_skin,
            branch_skin: Vec::new(),
            skin,
            tips,
            reach: vec![0.0; count],
            same_spot,
        };
        tree.link();
        tree.replace_controls(model);
        tree.link();
        tree
    }

    /// Hangs what hangs from a control from the bone that the control lies on, as Rigify's constraints do.
    fn replace_controls(&mut self, model: &Model) {
        let skeleton = &model.skeleton;
        let bones: Vec<usize> = self.order.iter().copied().filter(|&joint| self.skin[joint] > 0.0).collect();
        let mut is_control = vec![false; skeleton.len()];
        for joint in self.order.clone() {
            is_control[joint] =
                self.skin[joint] == 0.0 && skeleton.parent(joint).is_none_or(|it| is_control[it]);
            if !is_control[joint] {
                continue;
            }
            // A twist joint lies on a bone that has left it all the skin, either below it or beside it.
            let is_unrelated = |&bone: &usize| {
                skeleton.parent(bone) != skeleton.parent(joint)
                    && rig::ancestors(skeleton, bone).all(|it| it != joint)
            };
            let on_spot = bones.iter().copied().filter(|&bone| self.is_on(bone, joint)).filter(is_unrelated);
            if let Some(bone) = on_spot.max_by(|&a, &b| self.reach[a].total_cmp(&self.reach[b])) {
                self.children[joint].iter().for_each(|&child| self.parents[child] = Some(bone));
            }
        }
    }

    /// Works out all that follows from the parents, and drops the joints that have no skin above or below them.
    fn link(&mut self) {
        let count = self.parents.len();
        self.children = vec![Vec::new(); count];
        self.order = (0..count).filter(|&joint| self.parents[joint].is_none()).collect();
        for (joint, parent) in self.parents.iter().enumerate() {
            if let Some(parent) = *parent {
                self.children[parent].push(joint);
            }
        }
        let mut next = 0;
        while let Some(&joint) = self.order.get(next) {
            self.order.extend(&self.children[joint]);
            next += 1;
        }
        self.branch_skin = self.skin.clone();
        for &joint in self.order.iter().rev() {
            if let Some(parent) = self.parents[joint] {
                self.branch_skin[parent] += self.branch_skin[joint];
            }
        }
        let (mut is_under_skin, mut is_kept) = (vec![false; count], vec![false; count]);
        for &joint in &self.order {
            is_under_skin[joint] =
                self.skin[joint] > 0.0 || self.parents[joint].is_some_and(|it| is_under_skin[it]);
            is_kept[joint] = is_under_skin[joint] || self.branch_skin[joint] > 0.0;
        }
        self.order.retain(|&joint| is_kept[joint]);
        for joint in self.order.clone().into_iter().rev() {
            let mut children = std::mem::take(&mut self.children[joint]);
            children.retain(|&child| is_kept[child]);
            let through = |child: usize| self.distance(joint, child) + self.reach[child];
            children.sort_by(|&a, &b| through(b).total_cmp(&through(a)));
            let own = self.tips[joint].map_or(0.0, |tip| tip.distance(self.position(joint)));
            self.reach[joint] = children.first().map_or(own, |&child| through(child));
            self.children[joint] = children;
        }
        self.tops = self.order.iter().copied().filter(|&joint| self.parents[joint].is_none()).collect();
        self.tops.sort_by(|&a, &b| self.reach[b].total_cmp(&self.reach[a]));
        // That also ends any cycle that replacing controls has made.
        (0..count).filter(|&joint| !is_kept[joint]).for_each(|joint| self.parents[joint] = None);
    }

    pub fn position(&self, joint: usize) -> Vec3 {
        self.pose.position(joint)
    }

    pub fn distance(&self, one: usize, other: usize) -> f32 {
        self.position(one).distance(self.position(other))
    }

    pub fn is_on(&self, one: usize, other: usize) -> bool {
        self.distance(one, other) <= self.same_spot
    }

    /// The joint, its parent, and so on.
    pub fn line(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.parents[joint])
    }

    /// Whether a joint is `top`, or hangs from it.
    pub fn is_within(&self, joint: usize, top: usize) -> bool {
        self.line(joint).any(|above| above == top)
    }

    /// The lowest joint that is at or above both.
    pub fn fork(&self, one: usize, other: usize) -> Option<usize> {
        let [one, other] = [one, other].map(|joint| self.line(joint).collect::<Vec<_>>());
        one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).last().map(|(&fork, _)| fork)
    }

    /// `top` and all that hangs from it.
    pub fn branch(&self, top: usize) -> Vec<usize> {
        let mut joints = vec![top];
        let mut next = 0;
        while let Some(&joint) = joints.get(next) {
            joints.extend(&self.children[joint]);
            next += 1;
        }
        joints
    }

    /// The children that lead to skin.
    pub fn showing_children(&self, joint: usize) -> impl Iterator<Item = usize> {
        self.children[joint].iter().copied().filter(|&child| self.branch_skin[child] > 0.0)
    }

    /// Whether bones lead from a joint in different directions, as fingers do. Twist joints lie along one.
    pub fn fans_out(&self, joint: usize) -> bool {
        let onward = |child: usize| {
            let mut line = std::iter::successors(Some(child), |&it| self.children[it].first().copied());
            Some(self.position(line.find(|&it| !self.is_on(it, joint))?) - self.position(joint))
        };
        let mut ways = self.showing_children(joint).filter_map(onward);
        ways.next().is_some_and(|first| ways.any(|way| way.angle_between(first) > 0.1))
    }

    /// The positions of the joints, and the tips of those without children.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        let tip = |joint: usize| self.tips[joint].filter(|_| self.children[joint].is_empty());
        self.order.iter().flat_map(move |&joint| [Some(self.position(joint)), tip(joint)]).flatten()
    }
}

/// Each joint's share of the vertices, and the point that is as far beyond the middle of those as the joint is before it.
fn skin_and_tips(model: &Model, pose: &Placed, same_spot: f32) -> (Vec<f32>, Vec<Option<Vec3>>) {
    let (mut weights, mut sums) = (vec![0.0; pose.matrices.len()], vec![Vec3::ZERO; pose.matrices.len()]);
    for mesh in model.body_meshes() {
        let mut bound = vec![(0.0, Vec3::ZERO); mesh.bindings.len()];
        for ((&position, joints), shares) in mesh.positions.iter().zip(&mesh.joints).zip(&mesh.weights) {
            for (&binding, &share) in joints.iter().zip(shares).filter(|(_, share)| **share > LEAST_WEIGHT) {
                let (weight, sum) = &mut bound[usize::from(binding)];
                *weight += share;
                *sum += position * share;
            }
        }
        for (binding, (weight, sum)) in mesh.bindings.iter().zip(bound).filter(|(_, it)| it.0 > 0.0) {
            let skinning = pose.matrices[binding.joint] * Affine3A::from_mat4(binding.inverse_bind);
            weights[binding.joint] += weight;
            sums[binding.joint] += skinning.transform_point3(sum / weight) * weight;
        }
    }
    let tip = |joint: usize| {
        let tip = 2.0 * sums[joint] / weights[joint] - pose.position(joint);
        (tip.is_finite() && tip.distance(pose.position(joint)) > same_spot).then_some(tip)
    };
    let tips = (0..weights.len()).map(tip).collect();
    (weights, tips)
}

/// How far along a segment the nearest point to `point` is, and how far that is from `point`.
pub(super) fn project(point: Vec3, [from, to]: [Vec3; 2]) -> (f32, f32) {
    let along =
        ((point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    (along, point.distance(from.lerp(to, along)))
}
