//! Spring bones: VRM 0's `secondaryAnimation`, and `VRMC_springBone` with its extended colliders.
//!
//! A damaged spring or collider is left out with a warning, since the model is of use without it.

use ::gltf::json::Root;
use glam::Vec3;
use limber_pose::springs::{Collider, Shape};
use serde_json::Value;

use super::Result;
use crate::read::hierarchy::Hierarchy;
use crate::{SourceChain, SourceSprings, SpringSettings};

pub(super) const EXTENSION: &str = "VRMC_springBone";
pub(super) const EXTENDED_COLLIDER: &str = "VRMC_springBone_extended_collider";
/// The bone that VRM 0 gives a joint without children, in metres.
const VRM_0_TIP: f32 = 0.07;
/// No setting or offset of a real file comes near this. Older readers are given planes as spheres of 10 km.
const LARGEST: f64 = 1e6;

enum Declared<'a> {
    Version0(&'a Value),
    Version1(&'a Value),
}

fn declared(root: &Root) -> Option<Declared<'_>> {
    let extensions = &root.extensions.as_ref()?.others;
    let version_0 = || extensions.get("VRM")?.get("secondaryAnimation").map(Declared::Version0);
    extensions.get(EXTENSION).map(Declared::Version1).or_else(version_0)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

/// Marks the nodes that springs move or refer to, which need not be in any skin. `order` has parents first.
pub(super) fn mark_joints(root: &Root, parents: &[Option<usize>], order: &[usize], is_joint: &mut [bool]) {
    let mut swings = vec![false; is_joint.len()];
    let named: Vec<&Value> = match declared(root) {
        None => return,
        Some(Declared::Version0(all)) => {
            let groups = list(&all["boneGroups"]);
            let roots = groups.iter().flat_map(|group| list(&group["bones"])).filter_map(index);
            roots.filter(|&node| node < is_joint.len()).for_each(|node| swings[node] = true);
            let colliders = list(&all["colliderGroups"]).iter().map(|group| &group["node"]);
            groups.iter().map(|group| &group["center"]).chain(colliders).collect()
        }
        Some(Declared::Version1(all)) => {
            let springs = list(&all["springs"]);
            let placed =
                springs.iter().flat_map(|spring| list(&spring["joints"])).chain(list(&all["colliders"]));
            placed.map(|it| &it["node"]).chain(springs.iter().map(|spring| &spring["center"])).collect()
        }
    };
    for &node in order {
        swings[node] |= parents[node].is_some_and(|parent| swings[parent]);
        is_joint[node] |= swings[node];
    }
    for node in named.into_iter().filter_map(index).filter(|&node| node < swings.len()) {
        is_joint[node] = true;
    }
}

pub(super) fn read(root: &Root, hierarchy: &Hierarchy, warnings: &mut Vec<String>) -> SourceSprings {
    let mut reader = Reader { hierarchy, warnings, springs: SourceSprings::default() };
    match declared(root) {
        Some(Declared::Version0(all)) => reader.version_0(all),
        Some(Declared::Version1(all)) => reader.version_1(all),
        None => {}
    }
    reader.springs
}

fn number(owner: &Value, field: &str, default: f32) -> Result<f32> {
    match &owner[field] {
        Value::Null => Ok(default),
        value => usable(value).ok_or_else(|| format!("its `{field}` is {value}, which is no usable number")),
    }
}

fn usable(value: &Value) -> Option<f32> {
    value.as_f64().filter(|number| number.abs() < LARGEST).map(|number| number as f32)
}

/// Version 0 names the parts, and has them in Unity's space, where Z is reversed.
fn vector(owner: &Value, field: &str, default: Vec3) -> Result<Vec3> {
    let value = &owner[field];
    let read = || match value {
        Value::Null => Some(default),
        Value::Object(_) => {
            Some(Vec3::new(usable(&value["x"])?, usable(&value["y"])?, 0.0 - usable(&value["z"])?))
        }
        _ => Some(Vec3::new(usable(&value[0])?, usable(&value[1])?, usable(&value[2])?)),
    };
    read().ok_or_else(|| format!("its `{field}` is not three usable numbers"))
}

/// With the direction of gravity. The versions spell `stiffness` differently.
fn settings(owner: &Value, stiffness: &str) -> Result<(SpringSettings, Vec3)> {
    let direction = vector(owner, "gravityDir", Vec3::NEG_Y)?;
    let settings = SpringSettings {
        stiffness: number(owner, stiffness, 1.0)?.max(0.0),
        drag: number(owner, "dragForce", 0.5)?.clamp(0.0, 1.0),
        gravity: number(owner, "gravityPower", 0.0)? * direction.length(),
        radius: number(owner, "hitRadius", 0.0)?.max(0.0),
    };
    Ok((settings, direction.normalize_or(Vec3::NEG_Y)))
}

/// A sphere, or with the name of its other end a capsule.
fn capsule(shape: &Value, tail: &str) -> Result<Shape> {
    Ok(Shape::Capsule {
        ends: [vector(shape, "offset", Vec3::ZERO)?, vector(shape, tail, Vec3::ZERO)?],
        radius: number(shape, "radius", 0.0)?.max(0.0),
        inside: shape["inside"] == true,
    })
}

fn version_1_shape(collider: &Value) -> Result<Shape> {
    let shape = collider["extensions"][EXTENDED_COLLIDER].get("shape").unwrap_or(&collider["shape"]);
    match ["sphere", "capsule", "plane"].map(|kind| shape.get(kind)) {
        [Some(sphere), ..] => capsule(sphere, "offset"),
        [_, Some(shape), _] => capsule(shape, "tail"),
        [.., Some(plane)] => Ok(Shape::Plane {
            point: vector(plane, "offset", Vec3::ZERO)?,
            normal: vector(plane, "normal", Vec3::Z)?.try_normalize().ok_or("its `normal` is zero")?,
        }),
        _ => Err("its `shape` is no sphere, capsule or plane".into()),
    }
}

/// The colliders in the groups that a spring names.
fn met_colliders(spring: &Value, groups: &[Vec<usize>]) -> Result<Vec<usize>> {
    let mut met = std::collections::BTreeSet::new();
    for group in list(&spring["colliderGroups"]) {
        let members = index(group).and_then(|group| groups.get(group));
        met.extend(members.ok_or_else(|| format!("its collider group {group} does not exist"))?);
    }
    Ok(met.into_iter().collect())
}

struct Reader<'a> {
    hierarchy: &'a Hierarchy,
    warnings: &'a mut Vec<String>,
    springs: SourceSprings,
}

impl Reader<'_> {
    fn joint(&self, node: &Value) -> Result<usize> {
        let joint = index(node).and_then(|node| *self.hierarchy.joints.get(node)?);
        joint.map(|joint| joint.index).ok_or_else(|| format!("its node {node} does not exist"))
    }

    /// Version 0 has -1 for none.
    fn center(&self, spring: &Value) -> Result<Option<usize>> {
        index(&spring["center"]).map(|_| self.joint(&spring["center"])).transpose()
    }

    fn keep<T>(&mut self, what: &str, place: usize, read: Result<T>) -> Option<T> {
        let warn = |problem| {
            format!("{what} {place} is left out, since {problem}; correct it and export the model again")
        };
        read.map_err(|problem| self.warnings.push(warn(problem))).ok()
    }

    /// Returns its index, unless it is left out.
    fn add_collider(
        &mut self,
        what: &str,
        place: usize,
        node: &Value,
        shape: Result<Shape>,
    ) -> Option<usize> {
        let collider = self.joint(node).and_then(|joint| Ok(Collider { joint: joint as u16, shape: shape? }));
        let collider = self.keep(what, place, collider)?;
        self.springs.colliders.push(collider);
        Some(self.springs.colliders.len() - 1)
    }

    fn version_0(&mut self, all: &Value) {
        let mut groups = Vec::new();
        for (place, group) in list(&all["colliderGroups"]).iter().enumerate() {
            let add = |sphere| {
                self.add_collider(
                    "a sphere of spring collider group",
                    place,
                    &group["node"],
                    capsule(sphere, "offset"),
                )
            };
            groups.push(list(&group["colliders"]).iter().filter_map(add).collect());
        }
        for (place, group) in list(&all["boneGroups"]).iter().enumerate() {
            let chains = self.version_0_chains(group, &groups);
            let chains = self.keep("spring bone group", place, chains);
            self.springs.chains.extend(chains.into_iter().flatten());
        }
    }

    fn version_0_chains(&self, group: &Value, groups: &[Vec<usize>]) -> Result<Vec<SourceChain>> {
        let (settings, gravity_direction) = settings(group, "stiffiness")?;
        let (center, colliders) = (self.center(group)?, met_colliders(group, groups)?);
        let chain = |node| {
            Ok(SourceChain {
                joint: self.joint(node)?,
                end: None,
                tip: VRM_0_TIP,
                settings: vec![settings],
                gravity_direction,
                center,
                colliders: colliders.clone(),
            })
        };
        list(&group["bones"]).iter().map(chain).collect()
    }

    fn version_1(&mut self, all: &Value) {
        let add = |(place, collider): (usize, &Value)| {
            self.add_collider("spring collider", place, &collider["node"], version_1_shape(collider))
        };
        let kept: Vec<Option<usize>> = list(&all["colliders"]).iter().enumerate().map(add).collect();
        let members = |group: &Value| {
            list(&group["colliders"]).iter().filter_map(|it| *kept.get(index(it)?)?).collect()
        };
        let groups: Vec<Vec<usize>> = list(&all["colliderGroups"]).iter().map(members).collect();
        for (place, spring) in list(&all["springs"]).iter().enumerate() {
            let chains = self.version_1_chains(spring, &groups);
            let chains = self.keep("spring", place, chains);
            self.springs.chains.extend(chains.into_iter().flatten());
        }
    }

    /// A chain has one direction of gravity, so a spring is cut where that changes.
    fn version_1_chains(&self, spring: &Value, groups: &[Vec<usize>]) -> Result<Vec<SourceChain>> {
        let (center, colliders) = (self.center(spring)?, met_colliders(spring, groups)?);
        let skeleton = &self.hierarchy.skeleton;
        let mut chains: Vec<SourceChain> = Vec::new();
        for pair in list(&spring["joints"]).windows(2) {
            let (joint, end) = (self.joint(&pair[0]["node"])?, self.joint(&pair[1]["node"])?);
            let mut above = std::iter::successors(skeleton.parent(end), |&above| skeleton.parent(above));
            let skipped = above.position(|above| above == joint).ok_or_else(|| {
                format!("its joint `{}` is not below `{}`", skeleton.names()[end], skeleton.names()[joint])
            })?;
            let (settings, gravity_direction) = settings(&pair[0], "stiffness")?;
            let (settings, end) = (vec![settings; 1 + skipped], Some(end));
            match chains.last_mut().filter(|chain| chain.gravity_direction == gravity_direction) {
                Some(chain) => {
                    chain.end = end;
                    chain.settings.extend(settings);
                }
                None => {
                    let colliders = colliders.clone();
                    chains.push(SourceChain {
                        joint,
                        end,
                        tip: 0.0,
                        settings,
                        gravity_direction,
                        center,
                        colliders,
                    });
                }
            }
        }
        Ok(chains)
    }
}
