//! Turns FBX's other ways of inheriting scale, such as Maya's segment scale compensation, into plain transforms.
//!
//! Each node keeps its own scale, and its children undo it. So a joint's name means the same in every file of a rig,
//! whichever joints that file scales. Undoing an uneven scale under a bent joint takes shear. A model gets a joint
//! between the two for that. A file of clips has those that its character has, and elsewhere keeps positions and
//! bones' directions exact.

use std::collections::HashSet;

use glam::{Mat3, Quat, Vec3, Vec4};
use limber_pose::{Skeleton, Transform};
use ufbx::InheritMode;

use super::takes::Take;
use super::{Allowance, Result, index_of, transform};
use crate::model::track::Limit;
use crate::{Interpolation, Property, Track};

/// A scale is undone down to this share of its largest. Below that the children shrink too, as nothing undoes 0.
const SMALLEST_UNDONE: f32 = 0.01;
/// The cosine between two axes of a joint from which its shear shows.
const VISIBLE_SHEAR: f32 = 0.01;
/// A scale's inverse is a curve. It gets a key for each change by this factor, and at most so many between two keys.
const SCALE_STEP: f32 = 1.02;
const MOST_STEPS: f32 = 64.0;
/// What rounding leaves of numbers that are the same.
const NOISE: f32 = 1e-5;
/// An added node is named after the one below it, with this ending.
const ADDED: &str = "_unscaled";

/// Which nodes get another above them, to undo their parent's scale.
#[derive(Clone, Copy)]
pub(crate) enum Splits<'a> {
    /// Those that would be sheared otherwise.
    WhereSheared,
    /// Those that have one in the skeleton of this character.
    Like(&'a Skeleton),
    /// None, for a file of clips whose character is not known.
    Nowhere,
}

fn without_namespace(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

/// The names of the joints that hang from an added one.
fn split_joints(skeleton: &Skeleton) -> HashSet<&str> {
    skeleton.names().iter().filter_map(|name| without_namespace(name).strip_suffix(ADDED)).collect()
}

/// Whether a joint that both skeletons have hangs from an added one in only one of them.
pub(crate) fn splits_differ(one: &Skeleton, other: &Skeleton) -> bool {
    let has =
        |skeleton: &Skeleton, joint: &str| skeleton.names().iter().any(|it| without_namespace(it) == joint);
    split_joints(one)
        .symmetric_difference(&split_joints(other))
        .any(|joint| has(one, joint) && has(other, joint))
}

/// A node that inherits its parent's whole transform.
pub(super) struct PlainNode {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
}

/// The file's nodes and after them any that shear calls for, with the takes rewritten to suit. `order` lists parents first.
pub(super) fn resolve(
    scene: &ufbx::Scene,
    order: &[usize],
    takes: &mut [Take],
    splits: Splits,
    allowance: &mut Allowance,
) -> Result<Vec<PlainNode>> {
    let plain = |node: &ufbx::Node| PlainNode {
        name: node.element.name.to_string(),
        parent: node.parent.as_deref().map(index_of),
        rest: transform(&node.local_transform),
    };
    let mut nodes: Vec<PlainNode> = (&scene.nodes).into_iter().map(plain).collect();
    let mut tree = Tree::new(scene, order, takes);
    if let Splits::Like(character) = splits {
        let split = split_joints(character);
        for link in &mut tree.links {
            link.is_split = split.contains(without_namespace(&nodes[link.node].name));
            link.changes |= link.is_split;
        }
    }
    if !tree.links.iter().any(|link| link.changes) {
        return Ok(nodes);
    }
    let moments = takes.iter().map(|take| tree.moments(take, allowance)).collect::<Result<Vec<_>>>()?;
    allowance.spend_on_keys(moments.iter().map(Vec::len).sum::<usize>().saturating_mul(tree.links.len()))?;

    if let Splits::WhereSheared = splits {
        tree.mark_shear(&tree.rest());
        for (take, moments) in takes.iter().zip(&moments) {
            for pose in tree.poses(take, moments) {
                tree.mark_shear(&pose);
            }
        }
    }
    let mut targets = Vec::new();
    for link in tree.links.iter().filter(|link| link.changes) {
        if link.is_split {
            let (name, parent) = (format!("{}{ADDED}", nodes[link.node].name), nodes[link.node].parent);
            nodes[link.node].parent = Some(nodes.len());
            targets.push(nodes.len());
            nodes.push(PlainNode { name, parent, rest: Transform::IDENTITY });
        }
        targets.push(link.node);
    }
    for (&target, rest) in targets.iter().zip(tree.plain(&tree.rest())) {
        nodes[target].rest = rest;
    }
    for (take, moments) in takes.iter_mut().zip(&moments) {
        let poses: Vec<_> = tree.poses(take, moments).map(|pose| tree.plain(&pose)).collect();
        for (place, &target) in targets.iter().enumerate() {
            for property in Property::ALL {
                let times = moments.iter().map(|&(time, _)| time).collect();
                let values = poses.iter().map(|pose| property.of(pose[place])).collect();
                take.replace(
                    Track::new(target, property, Interpolation::Linear, times, values),
                    nodes[target].rest,
                );
            }
        }
    }
    Ok(nodes)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scaling {
    None,
    Even,
    Uneven,
}

impl Scaling {
    fn of(scale: Vec3) -> Self {
        if scale.abs_diff_eq(Vec3::ONE, NOISE) {
            Self::None
        } else if scale.max_element() - scale.min_element() <= NOISE * scale.x.abs() {
            Self::Even
        } else {
            Self::Uneven
        }
    }
}

/// A node of the file. Other nodes are known by their place in the [`Tree`].
struct Link {
    node: usize,
    parent: Option<usize>,
    /// The ancestor whose scale multiplies this node's own, axis by axis.
    scaled_by: Option<usize>,
    rest: Transform,
    /// The largest that its own scale gets along any axis.
    largest: f32,
    /// The most that it is scaled in any take, with what it inherits axis by axis.
    scaling: Scaling,
    /// The axis along which its bone lies.
    bone_axis: usize,
    undoes_parent: bool,
    /// Whether it or an ancestor undoes an uneven scale.
    may_shear: bool,
    /// Whether its plain transform differs from the file's.
    changes: bool,
    /// Whether an added node above it undoes the parent's scale.
    is_split: bool,
}

/// The nodes, parents first.
struct Tree {
    links: Vec<Link>,
    /// Each node's place among them.
    places: Vec<usize>,
}

impl Tree {
    fn new(scene: &ufbx::Scene, order: &[usize], takes: &[Take]) -> Self {
        let mut scales: Vec<Vec<&Track>> = vec![Vec::new(); scene.nodes.len()];
        for track in takes.iter().flat_map(|take| &take.tracks).filter(|it| it.property == Property::Scale) {
            scales[track.joint].push(track);
        }
        let (mut links, mut places) = (Vec::<Link>::new(), vec![0; scene.nodes.len()]);
        for &index in order {
            let (node, place) = (&scene.nodes[index], |node: &ufbx::Node| places[index_of(node)]);
            let (parent, scaled_by) =
                (node.parent.as_deref().map(place), node.inherit_scale_node.as_deref().map(place));
            let rest = transform(&node.local_transform);
            let keys = scales[index].iter().flat_map(|track| &track.values).map(|key| key.truncate());
            let own = keys.chain([rest.scale]);
            let scaling_of = |link: Option<usize>| link.map_or(Scaling::None, |link| links[link].scaling);
            let undoes_parent = node.inherit_mode != InheritMode::Normal;
            let may_shear = (undoes_parent && scaling_of(parent) == Scaling::Uneven)
                || parent.is_some_and(|parent| links[parent].may_shear);
            let ignores_parent = node.inherit_mode == InheritMode::IgnoreParentScale;
            let offsets = node.children.iter().map(|child| transform(&child.local_transform).translation);
            let bone = offsets.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(rest.translation);
            let link = Link {
                node: index,
                parent,
                scaled_by,
                rest,
                largest: own.clone().map(|scale| scale.abs().max_element()).fold(0.0, f32::max),
                scaling: own.map(Scaling::of).fold(scaling_of(scaled_by), Scaling::max),
                bone_axis: bone.abs().max_position(),
                undoes_parent,
                may_shear,
                changes: may_shear || (ignores_parent && scaling_of(parent) != Scaling::None),
                is_split: false,
            };
            places[index] = links.len();
            links.push(link);
        }
        Self { links, places }
    }

    fn rest(&self) -> Vec<Transform> {
        self.links.iter().map(|link| link.rest).collect()
    }

    /// The keys that matter, both sides of each jump, and enough times between for the inverse of each scale.
    fn moments(&self, take: &Take, allowance: &mut Allowance) -> Result<Vec<(f32, Limit)>> {
        let mut moments = vec![(0.0, Limit::After)];
        for track in &take.tracks {
            let link = &self.links[self.places[track.joint]];
            if track.property == Property::Scale {
                let keys = track.times.array_windows().zip(track.values.array_windows());
                for (&[start, end], scales) in keys {
                    let before = moments.len();
                    let shares = link.shares_between(scales.map(Vec4::truncate));
                    moments.extend(shares.map(|share| (start + (end - start) * share, Limit::After)));
                    allowance.spend_on_keys(moments.len() - before)?;
                }
            }
            if link.changes || track.property == Property::Scale {
                moments.extend(track.times.iter().map(|&time| (time, Limit::After)));
                moments.extend(track.jumps().map(|time| (time, Limit::Before)));
            }
        }
        moments.sort_by(|a, b| a.0.total_cmp(&b.0).then((a.1 == Limit::After).cmp(&(b.1 == Limit::After))));
        moments.dedup();
        Ok(moments)
    }

    /// The transforms that the file gives at each moment.
    fn poses<'a>(
        &self,
        take: &'a Take,
        moments: &'a [(f32, Limit)],
    ) -> impl Iterator<Item = Vec<Transform>> + use<'a> {
        let (rest, places) = (self.rest(), self.places.clone());
        moments.iter().map(move |&(time, limit)| {
            let mut pose = rest.clone();
            take.tracks.iter().for_each(|track| track.apply(time, limit, &mut pose[places[track.joint]]));
            pose
        })
    }

    /// For each node, the scale that it has in its own axes, and the scale of its parent that it undoes.
    fn scales(&self, pose: &[Transform]) -> Vec<[Vec3; 2]> {
        let mut passed_on: Vec<Vec3> = Vec::with_capacity(pose.len());
        let scales = |(link, local): (&Link, &Transform)| {
            let [inherited, undone] = [link.scaled_by, link.parent.filter(|_| link.undoes_parent)]
                .map(|other| other.map_or(Vec3::ONE, |other| passed_on[other]));
            passed_on.push(link.undone(local.scale) * inherited);
            [local.scale * inherited, undone]
        };
        self.links.iter().zip(pose).map(scales).collect()
    }

    fn mark_shear(&mut self, pose: &[Transform]) {
        let scales = self.scales(pose);
        for ((link, local), [_, undone]) in self.links.iter_mut().zip(pose).zip(scales) {
            let [x, y, z] = Vec3::AXES.map(|axis| (local.rotation * axis / undone).normalize_or_zero());
            let shear = Vec3::new(x.dot(y), y.dot(z), z.dot(x)).abs().max_element();
            link.is_split |= link.changes && shear > VISIBLE_SHEAR;
        }
    }

    /// The plain transform of each node that changes, after that of the node above it if it is split.
    fn plain(&self, pose: &[Transform]) -> Vec<Transform> {
        // From each node's frame as the file means it to the one that it gets.
        let mut lost = vec![Mat3::IDENTITY; pose.len()];
        let mut plain = Vec::new();
        for (place, (link, [own, undone])) in self.links.iter().zip(self.scales(pose)).enumerate() {
            if !link.changes {
                continue;
            }
            let (mut local, mut above) =
                (pose[place], link.parent.map_or(Mat3::IDENTITY, |parent| lost[parent]));
            local.translation = above * local.translation;
            local.scale = own;
            above *= Mat3::from_diagonal(undone.recip());
            if link.is_split {
                let scale = Vec3::new(above.x_axis.x, above.y_axis.y, above.z_axis.z);
                plain.push(Transform { translation: local.translation, rotation: Quat::IDENTITY, scale });
                (local.translation, above) = (Vec3::ZERO, Mat3::from_diagonal(scale.recip()) * above);
            }
            let wanted = above * Mat3::from_quat(local.rotation);
            let signs = if link.is_split { Vec3::ONE } else { undone.signum() };
            let (rotation, scale) = without_shear(wanted, signs, link.bone_axis);
            let rotation = if rotation.dot(local.rotation) < 0.0 { -rotation } else { rotation };
            let fitted = Transform { rotation, scale: scale * own, ..local };
            let left = Mat3::from(fitted.to_affine().matrix3).inverse() * wanted * Mat3::from_diagonal(own);
            lost[place] = if left.is_finite() { left } else { Mat3::IDENTITY };
            plain.push(if rotation.is_finite() && fitted.scale.is_finite() { fitted } else { local });
        }
        plain
    }
}

impl Link {
    /// As much of this scale of its own as its children can undo.
    fn undone(&self, scale: Vec3) -> Vec3 {
        if self.largest < NOISE {
            return Vec3::ONE;
        }
        scale.abs().max(Vec3::splat(SMALLEST_UNDONE * self.largest)).copysign(scale)
    }

    /// The shares of the way from one scale to the next at which the inverse needs a key.
    fn shares_between(&self, scales: [Vec3; 2]) -> impl Iterator<Item = f32> {
        let [from, to] = scales.map(|scale| self.undone(scale).abs());
        let axis = (to / from).max(from / to).max_position();
        let (growth, [start, end]) = (to[axis] / from[axis], scales.map(|scale| scale[axis].abs()));
        let steps = growth.log(SCALE_STEP).abs().ceil().min(MOST_STEPS);
        let scale_at = move |step: u32| from[axis] * growth.powf(step as f32 / steps);
        let shares = (0..=steps as u32).map(move |step| (scale_at(step) - start) / (end - start));
        shares.filter(move |share| steps > 1.0 && (1e-4..0.9999).contains(share))
    }
}

/// A rotation and a scale with these signs that keep one axis of `matrix` as it is.
fn without_shear(matrix: Mat3, signs: Vec3, kept: usize) -> (Quat, Vec3) {
    let [first, second, third] = [kept, (kept + 1) % 3, (kept + 2) % 3];
    let mut axes = [Vec3::ZERO; 3];
    axes[first] = (matrix.col(first) * signs[first]).normalize();
    axes[third] = axes[first].cross(matrix.col(second) * signs[second]).normalize();
    axes[second] = axes[third].cross(axes[first]);
    let scale = Vec3::from_array(std::array::from_fn(|axis| axes[axis].dot(matrix.col(axis))));
    (Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2])).normalize(), scale)
}
