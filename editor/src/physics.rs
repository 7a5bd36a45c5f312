//! The physics world of a character that plays without the preview.

use limber_debug::Simulation;
use limber_rapier::RapierPhysics;

/// Level ground, and nothing else.
pub fn on_flat_ground() -> Simulation {
    let mut physics = RapierPhysics::with_ground();
    Box::new(move |instance, scratch, dt, detail| {
        instance.before_physics(scratch, &mut physics, detail);
        if instance.has_ragdolls() {
            physics.step(dt);
        }
        instance.after_physics(&physics);
    })
}
