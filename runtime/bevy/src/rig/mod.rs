//! Putting a character's pose and curves on the entities of its scene.

mod morphs;
mod scene;

use std::cell::RefCell;
use std::sync::Arc;

use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;
use limber_runtime::{Graph, Pose, SceneNode, SceneRig, Scratch};

use self::morphs::Morph;
use self::scene::{Rests, Scenes};
use crate::{Animator, math};

thread_local! {
    static SCRATCH: RefCell<Option<Scratch>> = const { RefCell::new(None) };
}

/// How an [`Animator`]'s graph is tied to the entities under it.
#[derive(Component, Default)]
pub(crate) struct Rig {
    /// The graph that it was tied for, and how many curves that had with its guests. `None` ties it again.
    tied_for: Option<(Arc<Graph>, usize)>,
    joints: SceneRig,
    /// The entity of each of the scene's nodes.
    entities: Vec<Entity>,
    morphs: Vec<Morph>,
    rests: Rests,
    /// The joints that the last warning named.
    missing: Vec<String>,
    pose: Pose,
    has_pose: bool,
}

impl Rig {
    pub fn entity_of(&self, joint: usize) -> Option<Entity> {
        Some(self.entities[self.joints.node_of(joint)?])
    }

    /// This frame's pose, if it has one.
    pub fn pose(&self) -> Option<&Pose> {
        self.has_pose.then_some(&self.pose)
    }

    /// Returns whether every entity is still there.
    fn write_joints(&self, transforms: &mut Query<&mut Transform>) -> bool {
        self.joints.nodes().zip(self.joints.transforms(&self.pose)).all(|(node, local)| {
            let transform = transforms.get_mut(self.entities[node]);
            transform.map(|mut transform| transform.set_if_neq(math::to_bevy(local))).is_ok()
        })
    }

    fn warn_of(&mut self, missing: Vec<String>, animator: &Animator) {
        if !missing.is_empty() && missing != self.missing {
            warn!(
                "{}: the scene has no entity for {} of the joints, such as `{}`. Spawn the model that the graph was made for.",
                animator.path(),
                missing.len(),
                missing[0]
            );
        }
        self.missing = missing;
    }
}

/// Ties rigs whose graph or scene has come or changed.
pub(crate) fn bind(mut animators: Query<(Entity, &Animator, &mut Rig, Ref<Children>)>, scenes: Scenes) {
    for (entity, animator, mut rig, children) in &mut animators {
        let Some(instance) = animator.instance() else { continue };
        let (graph, curves) = (instance.graph(), instance.curves().len());
        let is_tied = rig.tied_for.as_ref().is_some_and(|was| Arc::ptr_eq(&was.0, graph) && was.1 == curves);
        if is_tied && !children.is_changed() {
            continue;
        }
        let (entities, nodes) = scenes.nodes(entity, &rig.rests);
        let joints = SceneRig::new(graph, &nodes);
        let morph = |(&entity, node): (_, &SceneNode)| Morph::of(entity, node.name, instance, &scenes);
        rig.morphs = entities.iter().zip(&nodes).filter_map(morph).collect();
        rig.rests.retain(|&entity, _| scenes.contains(entity));
        rig.rests.extend(joints.nodes().map(|node| (entities[node], nodes[node].rest)));
        // A scene further down can still be on its way, and would not show as a change of children.
        rig.tied_for = (joints.nodes().len() > 0).then(|| (graph.clone(), curves));
        if rig.tied_for.is_some() || scenes.has_mesh(entity) {
            let missing =
                joints.missing_joints().iter().map(|&joint| graph.skeleton().names()[joint].clone());
            rig.warn_of(missing.collect(), animator);
        }
        (rig.joints, rig.entities) = (joints, entities);
    }
}

pub(crate) fn run_tasks(mut animators: Query<(&mut Animator, &mut Rig)>) {
    animators.par_iter_mut().for_each(|(mut animator, mut rig)| {
        let detail = animator.detail;
        rig.has_pose = SCRATCH.with_borrow_mut(|scratch| {
            let Some(instance) = animator.instance_mut() else { return false };
            let scratch = scratch.get_or_insert_with(|| Scratch::new(instance.graph().skeleton()));
            instance.pose(scratch, detail).map(|pose| rig.pose.copy_from(pose)).is_some()
        });
    });
}

pub(crate) fn apply(
    mut animators: Query<(&Animator, &mut Rig), With<Children>>,
    mut transforms: Query<&mut Transform>,
    mut weights: Query<&mut MorphWeights>,
) {
    for (animator, mut rig) in &mut animators {
        let Some(instance) = animator.instance().filter(|_| rig.has_pose) else { continue };
        rig.morphs.iter().for_each(|morph| morph.apply(instance, &mut weights));
        let fits = rig.tied_for.as_ref().is_some_and(|(graph, _)| graph.skeleton().len() == rig.pose.len());
        // Bevy spawns a scene anew when its file changes.
        if !fits || !rig.write_joints(&mut transforms) {
            rig.tied_for = None;
        }
    }
}
