//! Morph targets, and the names that tie them to curves.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec4};

use crate::{Mesh, Model, SourceCurve};

/// Another shape of a mesh, which the curve of the same name blends in.
#[derive(Clone, Debug, PartialEq)]
pub struct Morph {
    /// Meshes can share it, as a head and its teeth do.
    pub name: String,
    /// Its weight while there is no such curve.
    pub weight: f32,
    /// The vertices that it moves.
    pub offsets: Vec<MorphOffset>,
    /// Its index among its part's, if the file names it where engines do not look, as a VRM does.
    pub index_for_engines: Option<u32>,
}

/// What a morph target at weight 1 adds to a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MorphOffset {
    /// An index into [`Mesh::positions`].
    pub vertex: u32,
    /// Added to its position.
    pub position: Vec3,
    /// Added to its normal.
    pub normal: Vec3,
}

/// A curve, and the name of the part whose morph target it animates.
pub(crate) type PartCurve = (String, SourceCurve);

impl Model {
    /// The names of the morph targets.
    pub fn morph_names(&self) -> BTreeSet<&str> {
        self.meshes.iter().flat_map(|mesh| &mesh.morphs).map(|morph| morph.name.as_str()).collect()
    }

    /// For each morph target, the joint that holds most of what it moves.
    pub fn morph_joints(&self) -> BTreeMap<&str, usize> {
        let mut moved = BTreeMap::<&str, BTreeMap<usize, f32>>::new();
        for (mesh, morph) in self.meshes.iter().flat_map(|mesh| std::iter::repeat(mesh).zip(&mesh.morphs)) {
            let joints = moved.entry(&morph.name).or_default();
            for offset in &morph.offsets {
                *joints.entry(strongest_joint(mesh, offset.vertex)).or_default() += offset.position.length();
            }
        }
        let most = |joints: BTreeMap<usize, f32>| joints.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        moved.into_iter().filter_map(|(name, joints)| Some((name, most(joints)?.0))).collect()
    }

    /// Gives each clip its curves. Morph targets of one name share a curve,
    /// unless a clip animates them differently. Then each is called `PART.NAME`.
    pub(crate) fn attach_curves(&mut self, of_clips: Vec<Vec<PartCurve>>) {
        let mut differing = BTreeSet::new();
        for curves in &of_clips {
            let mut first = BTreeMap::new();
            let others =
                curves.iter().filter(|(_, curve)| *first.entry(&curve.name).or_insert(curve) != curve);
            differing.extend(others.map(|(_, curve)| curve.name.clone()));
        }
        let qualify = |part: &str, name: &mut String| {
            if differing.contains(name) {
                *name = format!("{part}.{name}");
            }
        };
        for mesh in &mut self.meshes {
            mesh.morphs.iter_mut().for_each(|morph| qualify(&mesh.name, &mut morph.name));
        }
        for (clip, curves) in self.clips.iter_mut().zip(of_clips) {
            let mut named = BTreeMap::new();
            for (part, mut curve) in curves {
                qualify(&part, &mut curve.name);
                if *named.entry(curve.name.clone()).or_insert_with(|| curve.clone()) != curve {
                    self.warnings.push(format!(
                        "clip `{}` has two curves `{}`, and the second is left out; rename a mesh or a morph target",
                        clip.name, curve.name
                    ));
                }
            }
            clip.curves = named.into_values().collect();
        }
    }
}

fn strongest_joint(mesh: &Mesh, vertex: u32) -> usize {
    let (joints, weights) = (mesh.joints[vertex as usize], mesh.weights[vertex as usize]);
    mesh.bindings[usize::from(joints[Vec4::from(weights).max_position()])].joint
}
