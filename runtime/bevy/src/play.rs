//! Starting, placing and updating characters.

use bevy::prelude::*;

use crate::{Animator, LimberGraph, RootMotionMode, math};

/// A first load, another handle and a hot reload all show as another graph behind the handle.
pub(crate) fn start(mut animators: Query<&mut Animator>, graphs: Res<Assets<LimberGraph>>) {
    for mut animator in &mut animators {
        if let Some(graph) = graphs.get(&animator.graph).filter(|graph| !animator.is_on(graph)) {
            animator.change_to(graph);
        }
    }
}

/// Tells each graph where its entity is. `GlobalTransform` would be a frame behind.
pub(crate) fn place(mut animators: Query<(Entity, &mut Animator)>, places: TransformHelper) {
    animators.par_iter_mut().for_each(|(entity, mut animator)| {
        if let (Some(instance), Ok(world)) =
            (animator.instance_mut(), places.compute_global_transform(entity))
        {
            // One that is not finite is refused, and the last good one stays.
            instance.set_world_transform(math::affine(world.affine())).ok();
        }
    });
}

pub(crate) fn update(mut animators: Query<(&mut Animator, &mut Transform)>, time: Res<Time>) {
    animators.par_iter_mut().for_each(|(mut animator, mut transform)| {
        let dt = animator.time_step(&time);
        let Some(instance) = animator.instance_mut() else { return };
        instance.update(dt).expect("the time step was checked");

        let motion = animator.root_motion();
        if animator.root_motion_mode == RootMotionMode::Apply && motion != Transform::IDENTITY {
            *transform = *transform * motion;
            transform.rotation = transform.rotation.normalize();
        }
    });
}
