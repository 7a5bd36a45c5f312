//! The character on show, whether it is the live one or a recorded one.

use glam::{Affine3A, Vec3};
use limber_debug::Playhead;
use limber_runtime::{EventKind, Instance};

const TRAIL_POINTS: usize = 1200;
/// The least distance between two points of the trail, in metres.
const TRAIL_SPACING: f32 = 0.02;
/// How long an instant event stays on show, in seconds.
const EVENT_GLOW: f32 = 0.7;

/// An event that has been reported lately.
pub struct RecentEvent {
    pub name: String,
    /// From 1 when it is reported down to 0.
    pub glow: f32,
}

#[derive(Default)]
pub struct Character {
    /// None until the graph has compiled once.
    pub instance: Option<Instance>,
    pub world: Affine3A,
    /// In metres a second, smoothed for reading.
    pub speed: f32,
    pub trail: Vec<Vec3>,
    pub events: Vec<RecentEvent>,
}

impl Character {
    /// The character of a recorded frame that lasted `dt` seconds.
    pub(super) fn recorded(Playhead { instance, place, .. }: Playhead, dt: f32) -> Self {
        let moved = instance.root_motion().translation().length();
        let speed = if dt > 0.0 { moved / dt } else { 0.0 };
        let mut character = Self { instance: Some(instance), world: place, speed, ..Self::default() };
        character.note_events(0.0);
        character
    }

    /// Follows an update by `dt` seconds that has taken it `moved` metres, to `world`.
    pub(super) fn follow(&mut self, world: Affine3A, moved: f32, dt: f32) {
        self.world = world;
        if dt > 0.0 {
            self.speed += (moved / dt - self.speed) * (dt * 8.0).min(1.0);
        }
        let here = Vec3::from(world.translation);
        if self.trail.last().is_none_or(|last| last.distance(here) > TRAIL_SPACING) {
            self.trail.push(here);
            self.trail.drain(..self.trail.len().saturating_sub(TRAIL_POINTS));
        }
        self.note_events(dt);
    }

    fn note_events(&mut self, dt: f32) {
        let Some(instance) = &self.instance else { return };
        for recent in &mut self.events {
            recent.glow -= dt / EVENT_GLOW;
        }
        self.events.retain(|recent| recent.glow > 0.0);
        for event in instance.events().iter().filter(|event| event.kind == EventKind::Instant || !event.ended)
        {
            let name = instance.name_of(event.id).unwrap_or_default();
            let value = limber_debug::carried_text(instance, event);
            let name = value.map_or_else(|| name.to_owned(), |value| format!("{name}: {value}"));
            match self.events.iter_mut().find(|recent| recent.name == name) {
                Some(recent) => recent.glow = 1.0,
                None => self.events.push(RecentEvent { name, glow: 1.0 }),
            }
        }
    }
}
