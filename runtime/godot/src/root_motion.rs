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

pub fn apply(mut target: Gd<Node3D>, step: Step, seconds: f64) {
    if step.yaw != 0.0 {
        target.global_rotate(step.up, step.yaw);
    }
    match target.try_cast::<CharacterBody3D>() {
        Ok(body) => slide(body, step.offset, seconds),
        Err(mut node) if step.offset != Vector3::ZERO => node.global_translate(step.offset),
        Err(_) => {}
    }
}

/// Gravity and jumps are the game's, so its vertical speed stays unless the graph has one of its own.
fn slide(mut body: Gd<CharacterBody3D>, offset: Vector3, seconds: f64) {
    // `move_and_slide` always moves for this long, so a longer frame goes faster for that call.
    let delta = match Engine::singleton().is_in_physics_frame() {
        true => body.get_physics_process_delta_time(),
        false => body.get_process_delta_time(),
    };
    let haste = (seconds / delta) as f32;
    if !haste.is_normal() {
        return;
    }
    let (up, mut velocity) = (body.get_up_direction(), offset / seconds as f32);
    if velocity.dot(up).abs() < 1e-3 {
        velocity += up * (body.get_velocity() - velocity).dot(up);
    }
    body.set_velocity(velocity * haste);
    body.move_and_slide();
    let after = body.get_velocity() / haste;
    body.set_velocity(after);
}
