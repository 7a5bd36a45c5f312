//! Moving the preview on in time.

use glam::Vec3Swizzles;
use limber_project::Project;

use super::driver::tell;
use super::pawn::Tick;
use super::{Attachment, FRAME, Preview, SideBySide};

impl Preview {
    pub fn is_moving(&self) -> bool {
        let is_working = self.debugger.is_behind || self.debugger.game().is_some_and(Attachment::is_calling);
        is_working
            || self.is_loading()
            || self.hover.is_moving()
            || self
                .clip
                .as_ref()
                .map_or(self.transport.playing && self.character.instance.is_some(), |previewed| {
                    previewed.playing
                })
    }

    /// Moves on by `dt` seconds of real time, if playing.
    pub fn tick(&mut self, project: &Project, dt: f32) {
        self.leave_past();
        self.take_loaded(project);
        self.hover.tick(project, dt);
        let is_live = self.debugger.is_live();
        if !is_live {
            self.tick_past(dt * self.transport.rate);
        }
        match &mut self.clip {
            Some(previewed) => previewed.advance(dt * self.transport.rate),
            None if self.transport.playing && is_live => {
                self.repeat(project);
                self.time_isolated(dt * self.transport.rate);
                self.update(dt * self.transport.rate);
                let frames = self.debugger.recording().frames();
                self.transport.playing =
                    self.debugger.pause_in(frames.end.saturating_sub(1)..frames.end).is_none();
            }
            None => {}
        }
    }

    pub fn step(&mut self) {
        self.leave_past();
        if self.clip.is_none() && !self.debugger.is_live() && self.step_through_past(true) {
            return;
        }
        match &mut self.clip {
            Some(previewed) => previewed.step(true),
            None => {
                self.transport.playing = false;
                self.time_isolated(FRAME);
                self.update(FRAME);
            }
        }
    }

    /// Plays a frame of every character.
    pub(super) fn update(&mut self, dt: f32) {
        let (Some(instance), Some(scratch)) = (&mut self.character.instance, &mut self.poser.scratch) else {
            return;
        };
        let scene = &mut self.scene;
        let (steer, told) = scene.steer(instance, &mut self.pawn, dt);
        let tick = &mut Tick { dt, floor: &scene.floor, detail: self.view.detail, scratch, debugger: None };
        if let Some(SideBySide { instance: Some(instance), joints, pawn, .. }) = &mut self.side_by_side {
            tell(instance, &told);
            self.guests.feed(instance, 0.0);
            pawn.advance(instance, joints, steer, tick);
        }
        tell(instance, &told);
        if let Some(herd) = &mut scene.herd {
            herd.advance_others(instance, &scene.wiring, tick);
        }
        self.guests.feed(instance, dt);
        tick.debugger = Some(&mut self.debugger);
        let before = self.pawn.world().translation;
        let stayed = self.pawn.advance(instance, &self.poser.joints, steer, tick);
        scene.player.deliver_push(&mut self.pawn.ragdolls, &scene.wiring);

        let world = self.pawn.world();
        scene.warp_path.follow(instance, world);
        let moved = if steer.velocity.is_some() {
            before.xz().distance(world.translation.xz())
        } else {
            instance.root_motion().translation().length()
        };
        if !stayed || scene.player.is_airborne() {
            self.character.trail.clear();
        }
        self.character.follow(world, moved, dt);
    }
}
