//! Putting a character's pose and curves on the entities of its scene.

mod joints;
mod matching;
mod morphs;
mod scene;

use std::cell::RefCell;
use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;
use limber_runtime::{Graph, Pose, Scratch};

use self::joints::Joints;
use self::morphs::Morph;
use self::scene::Scenes;
use crate::Animator;

thread_local! {
    static SCRATCH: RefCell<Option<Scratch>> = const { RefCell::new(None) };
}

/// How an [`Animator`]'s graph is tied to the entities under it.
#[derive(Component, Default)]
pub(crate) struct Rig {
    /// The graph that it was tied for, and how many curves that had with its guests. `None` ties it again.
    tied_for: Option<(Arc<Graph>, usize)>,
    joints: Joints,
    morphs: Vec<Morph>,
    /// The transforms that the entities had before they were driven, by which they are matched again.
    rests: EntityHashMap<Transform>,
    /// The joints that the last warning named.
    missing: Vec<String>,
    pose: Pose,
    has_pose: bool,
}

impl Rig {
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
        let nodes = scenes.nodes(entity, &rig.rests);
        let matched = matching::entities_of(graph.skeleton(), &nodes);
        rig.joints = Joints::new(graph.skeleton(), &nodes, &matched);
        rig.morphs = morphs::find(instance, &nodes, &scenes);
        let driven = matched.iter().flatten().map(|&node| (nodes[node].entity, nodes[node].rest));
        rig.rests.retain(|&entity, _| scenes.contains(entity));
        rig.rests.extend(driven);
        // A scene further down can still be on its way, and would not show as a change of children.
        rig.tied_for = matched.iter().any(Option::is_some).then(|| (graph.clone(), curves));
        if rig.tied_for.is_some() || scenes.has_mesh(entity) {
            let joints = graph.skeleton().names().iter().zip(&matched);
            rig.warn_of(
                joints.filter(|joint| joint.1.is_none()).map(|joint| joint.0.clone()).collect(),
                animator,
            );
        }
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
        // Bevy spawns a scene anew when its file changes.
        if !rig.joints.apply(&rig.pose, &mut transforms) {
            rig.tied_for = None;
        }
    }
}
