//! What advances an animator in each frame.

use godot::prelude::*;

use super::{CallbackMode, LimberAnimator};

/// An animator's hidden child. A script on the animator would replace the animator's own `_process`, and this runs just
/// after that script. It borrows nothing while it runs, so a signal's handler can free the character.
#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
pub struct LimberClock;

fn tick(clock: &Gd<LimberClock>, mode: CallbackMode, delta: f64) {
    let Some(animator) = clock.get_parent().and_then(|parent| parent.try_cast::<LimberAnimator>().ok())
    else {
        return;
    };
    let speed = animator.bind().speed_in(mode);
    if let Some(speed) = speed {
        LimberAnimator::play(animator, delta, speed);
    }
}

#[godot_api]
impl INode for LimberClock {
    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        tick(&this, CallbackMode::Idle, delta);
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        tick(&this, CallbackMode::Physics, delta);
    }
}
