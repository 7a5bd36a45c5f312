//! Moving the preview on in time.

use glam::{Vec3, Vec3Swizzles};
use limber_project::Project;
use limber_runtime::EventKind;

use super::driver::{bearing, tell};
use super::footing::Tick;
use super::{Attachment, FRAME, Heard, Preview, Twin};

const TRAIL_POINTS: usize = 1200;

/// How long an instant event stays on show, in seconds.
const EVENT_GLOW: f32 = 0.7;

impl Preview {
    pub fn is_moving(&self) -> bool {
        let is_working = self.debugger.is_behind || self.debugger.game().is_some_and(Attachment::is_calling);
        is_working
            || self
                .audition
                .as_ref()
                .map_or(self.playing && self.instance.is_some(), |audition| audition.playing)
    }

    /// Moves on by `dt` seconds of real time, if playing.
    pub fn tick(&mut self, project: &Project, dt: f32) {
        self.leave_past();
        let is_live = self.debugger.is_live();
        if !is_live {
            self.tick_past(dt * self.rate);
        }
        match &mut self.audition {
            Some(audition) => audition.advance(dt * self.rate),
            None if self.playing && is_live => {
                self.repeat(project);
                self.time_rehearsal(dt * self.rate);
                self.update(dt * self.rate);
                let frames = self.debugger.recording().frames();
                self.playing = self.debugger.pause_in(frames.end.saturating_sub(1)..frames.end).is_none();
            }
            None => {}
        }
    }

    pub fn step(&mut self) {
        self.leave_past();
        if self.audition.is_none() && !self.debugger.is_live() && self.step_through_past(true) {
            return;
        }
        match &mut self.audition {
            Some(audition) => audition.scrub(audition.time + FRAME),
            None => {
                self.playing = false;
                self.time_rehearsal(FRAME);
                self.update(FRAME);
            }
        }
    }

    /// Plays a frame of every character. Returns false if the first one had to be put back at the origin.
    pub(super) fn advance_characters(&mut self, dt: f32) -> bool {
        let (Some(instance), Some(scratch)) = (&mut self.instance, &mut self.scratch) else { return true };
        let tick = &mut Tick { dt, land: &self.land, detail: self.detail, scratch, debugger: None };
        let facing = bearing(self.world.transform_vector3(Vec3::Z));
        let (steer, mut told) = match &mut self.herd {
            Some(herd) => {
                herd.think(self.settings.chase_speed, dt);
                herd.steer(0, self.world, &self.wiring, dt)
            }
            None => (
                self.hands.steer((&self.settings, &self.wiring), instance, facing, &mut self.footing, dt),
                Vec::new(),
            ),
        };
        told.append(&mut self.hands.pending);

        if let Some(Twin { instance: Some(instance), world, joints, footing, .. }) = &mut self.twin {
            tell(instance, &told);
            self.guests.feed(instance, 0.0);
            self.land.feel(instance, *world, joints);
            footing.advance(instance, world, steer, tick);
        }
        tell(instance, &told);
        self.herd.iter_mut().for_each(|herd| herd.advance_others(instance, &self.wiring, tick));
        self.guests.feed(instance, dt);
        self.land.feel(instance, self.world, &self.joints);
        tick.debugger = Some(&mut self.debugger);
        let stayed = self.footing.advance(instance, &mut self.world, steer, tick);
        self.hands.deliver_push(&mut self.footing, &self.wiring);
        stayed
    }

    pub fn update(&mut self, dt: f32) {
        let before = self.world.translation;
        if !self.advance_characters(dt) || self.hands.is_airborne() {
            self.trail.clear();
        }
        let Some(instance) = &self.instance else { return };
        self.warp_path.follow(instance, self.world);
        let moved = match instance.mobility().is_some() || self.herd.is_some() {
            true => before.xz().distance(self.world.translation.xz()),
            false => instance.root_motion().translation().length(),
        };
        if dt > 0.0 {
            self.speed += (moved / dt - self.speed) * (dt * 8.0).min(1.0);
        }
        let here = Vec3::from(self.world.translation);
        if self.trail.last().is_none_or(|last| last.distance(here) > 0.02) {
            self.trail.push(here);
            self.trail.drain(..self.trail.len().saturating_sub(TRAIL_POINTS));
        }

        self.heard.iter_mut().for_each(|heard| heard.glow -= dt / EVENT_GLOW);
        self.heard.retain(|heard| heard.glow > 0.0);
        for event in instance.events().iter().filter(|event| event.kind == EventKind::Instant || !event.ended)
        {
            let name = instance.name_of(event.id).unwrap_or_default();
            match self.heard.iter_mut().find(|heard| heard.name == name) {
                Some(heard) => heard.glow = 1.0,
                None => self.heard.push(Heard { name: name.to_owned(), glow: 1.0 }),
            }
        }
    }
}
