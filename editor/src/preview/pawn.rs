//! A character's body in the preview's world: its controller and its ragdolls.

use glam::{Affine3A, Mat4};
use limber_debug::{CharacterController, Steer};
use limber_runtime::{Detail, Instance, Scratch};

use super::debugger::Debugger;
use super::ground::Floor;
use crate::physics::RagdollWorld;

/// Further from the origin than this, floats are too coarse to draw a character steadily.
const FURTHEST: f32 = 2000.0;

/// One frame of the preview, for any character in it.
pub struct Tick<'a> {
    pub dt: f32,
    pub floor: &'a Floor,
    pub detail: Detail,
    pub scratch: &'a mut Scratch,
    /// Records the next character that advances.
    pub debugger: Option<&'a mut Debugger>,
}

#[derive(Default)]
pub struct Pawn {
    pub controller: CharacterController,
    pub ragdolls: RagdollWorld,
}

impl Pawn {
    pub fn new(controller: CharacterController) -> Self {
        Self { controller, ragdolls: RagdollWorld::default() }
    }

    pub fn world(&self) -> Affine3A {
        self.controller.transform()
    }

    /// Plays one frame as a game would, for a character whose joints were last at `joints`. Returns false if it had
    /// to be put back at the origin.
    pub fn advance(
        &mut self,
        instance: &mut Instance,
        joints: &[Mat4],
        steer: Steer,
        tick: &mut Tick<'_>,
    ) -> bool {
        let terrain = tick.floor.terrain;
        tick.floor.probe(instance, self.world(), joints);
        self.controller.before_update(instance, steer).ok();
        if let Some(debugger) = tick.debugger.take() {
            debugger.record(instance, tick.dt);
        }
        instance.update(tick.dt).ok();
        self.controller.after_update(instance, steer, tick.dt, |at| terrain.stance(at)).ok();
        let is_near = self.world().translation.length() < FURTHEST;
        if !is_near {
            self.controller = CharacterController::default();
            instance.set_world_transform(self.world()).ok();
        }
        self.ragdolls.step(instance, tick.scratch, terrain, tick.dt, tick.detail);
        is_near
    }
}
