//! Putting a character's pose and curves on the bones, nodes and meshes of its model.

mod scene;
mod shapes;

use std::sync::Arc;

use godot::classes::Skeleton3D;
use godot::prelude::*;
use limber_runtime::{Graph, Instance, Pose, SceneRig, Transform};

use self::scene::{Part, Rests, Scene};
use self::shapes::BlendShapes;
use crate::math::{quaternion, transform_3d, vector3};

#[derive(Default)]
pub struct Rig {
    /// The graph and the model that it was tied for. `None` ties it again.
    tied_for: Option<(Arc<Graph>, InstanceId)>,
    rig: SceneRig,
    parts: Vec<Part>,
    /// Each with its number of bones.
    skeletons: Vec<(Gd<Skeleton3D>, i32)>,
    shapes: Vec<BlendShapes>,
    rests: Rests,
}

impl Rig {
    /// Ties it again if the graph or the model is another, and then returns what is wrong with the model.
    pub fn tie(&mut self, instance: &Instance, model: &Gd<Node3D>) -> Option<String> {
        let (graph, id) = (instance.graph(), model.instance_id());
        let is_whole = |(skeleton, bones): &(Gd<Skeleton3D>, i32)| {
            skeleton.is_instance_valid() && skeleton.get_bone_count() == *bones
        };
        let is_tied = self.tied_for.as_ref().is_some_and(|was| Arc::ptr_eq(&was.0, graph) && was.1 == id);
        if is_tied && self.skeletons.iter().all(is_whole) {
            return None;
        }
        let scene = Scene::under(model, &self.rests);
        self.rig = SceneRig::new(graph, &scene.nodes());
        self.parts.clear();
        self.skeletons.clear();
        for (part, rest) in self.rig.nodes().map(|node| scene.part(node)) {
            match part {
                Part::Node(node) => drop(self.rests.insert(node.instance_id(), rest)),
                Part::Bone(skeleton, _) if self.skeletons.iter().any(|known| known.0 == *skeleton) => {}
                Part::Bone(skeleton, _) => self.skeletons.push((skeleton.clone(), skeleton.get_bone_count())),
            }
            self.parts.push(part.clone());
        }
        self.shapes = scene.meshes.into_iter().filter_map(|mesh| BlendShapes::of(mesh, instance)).collect();
        // A model can still be on its way.
        self.tied_for = (!self.parts.is_empty()).then(|| (graph.clone(), id));
        self.misfit(graph, model)
    }

    fn misfit(&self, graph: &Graph, model: &Gd<Node3D>) -> Option<String> {
        let (missing, joints) = (self.rig.missing_joints(), graph.skeleton().names());
        Some(format!(
            "`{}` lacks {} of the graph's {} joints, such as `{}`. Set Model to the scene of the model that the graph \
             was made for, imported without a bone map.",
            model.get_name(),
            missing.len(),
            joints.len(),
            joints[*missing.first()?]
        ))
    }

    /// Call [`tie`](Self::tie) first.
    pub fn apply(&mut self, pose: &Pose, instance: &Instance) {
        let mut is_whole = true;
        for (part, transform) in self.parts.iter_mut().zip(self.rig.transforms(pose)) {
            is_whole &= write(part, transform);
        }
        for shapes in &mut self.shapes {
            is_whole &= shapes.apply(instance);
        }
        if !is_whole {
            self.tied_for = None;
        }
    }
}

/// Returns whether the part is still there. What has not changed is written too, since a script or an
/// `AnimationPlayer` may have changed it.
fn write(part: &mut Part, transform: Transform) -> bool {
    match part {
        Part::Bone(skeleton, bone) => {
            skeleton.set_bone_pose_position(*bone, vector3(transform.translation));
            skeleton.set_bone_pose_rotation(*bone, quaternion(transform.rotation));
            skeleton.set_bone_pose_scale(*bone, vector3(transform.scale));
        }
        Part::Node(node) if node.is_instance_valid() => {
            node.set_transform(transform_3d(transform.to_affine()))
        }
        Part::Node(_) => return false,
    }
    true
}
