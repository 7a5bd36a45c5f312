//! What surrounds the character, as the graph's preview settings say, and who steers it.

use glam::{Vec3, Vec3Swizzles};
use limber_debug::Steer;
use limber_document::Document;
use limber_document::kinds::{Driver, PreviewSettings};
use limber_runtime::Instance;

use super::driver::{PlayerInput, Setting, Wiring};
use super::ground::Floor;
use super::herd::Herd;
use super::pawn::Pawn;
use super::warp_path::WarpPath;

#[derive(Default)]
pub struct Scene {
    pub settings: PreviewSettings,
    pub wiring: Wiring,
    pub floor: Floor,
    pub player: PlayerInput,
    pub herd: Option<Herd>,
    pub warp_path: WarpPath,
}

impl Scene {
    /// Follows the graph's preview settings, and keeps whoever is already there. The model faces `forward`.
    pub(super) fn arrange(&mut self, document: &Document, forward: Vec3, first: &Instance, pawn: &Pawn) {
        self.settings = document.preview_settings();
        self.wiring = Wiring::new(document, &self.settings, forward);
        self.floor = Floor::new(document, first.graph().skeleton(), self.settings.ground, forward);
        if self.settings.driver == Driver::Flee {
            self.herd.get_or_insert_default().arrange(&self.settings, first, pawn.world().translation.xz());
        } else {
            self.herd = None;
        }
    }

    /// How the first character moves in this frame, and what its graph is told.
    pub(super) fn steer(&mut self, instance: &Instance, pawn: &mut Pawn, dt: f32) -> (Steer, Vec<Setting>) {
        let (steer, mut told) = match &mut self.herd {
            Some(herd) => {
                herd.think(self.settings.chase_speed, dt);
                herd.steer(0, pawn.world(), &self.wiring, dt)
            }
            None => (
                self.player.steer((&self.settings, &self.wiring), instance, &mut pawn.controller, dt),
                Vec::new(),
            ),
        };
        told.append(&mut self.player.pending);
        (steer, told)
    }
}
