//! Moving a character's body by its root motion.

use godot::classes::{CharacterBody3D, Engine};
use godot::prelude::*;

/// A move in the world, and a turn about the character's own up axis.
#[derive(Clone, Copy)]
pub struct Step {
    pub offset: Vector3,
    pub up: Vector3,
    pub yaw: f32,
}

pub fn apply(mut target: Gd<Node3D>, step: Step) {
    if step.yaw != 0.0 {
        target.global_rotate(step.up, step.yaw);
    }
    match target.try_cast::<CharacterBody3D>() {
        Ok(body) => slide(body, step.offset),
        Err(mut node) if step.offset != Vector3::ZERO => node.global_translate(step.offset),
        Err(_) => {}
    }
}

/// Gravity and jumps are the game's, so its vertical speed stays unless the graph has one of its own.
fn slide(mut body: Gd<CharacterBody3D>, offset: Vector3) {
    // This is the time that `move_and_slide` multiplies by.
    let delta = match Engine::singleton().is_in_physics_frame() {
        true => body.get_physics_process_delta_time(),
        false => body.get_process_delta_time(),
    };
    if delta <= 0.0 {
        return;
    }
    let (up, mut velocity) = (body.get_up_direction(), offset / delta as f32);
    if velocity.dot(up).abs() < 1e-3 {
        velocity += up * (body.get_velocity() - velocity).dot(up);
    }
    body.set_velocity(velocity);
    body.move_and_slide();
}
