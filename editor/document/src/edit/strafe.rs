//! Building a strafe from directional clips.

use glam::{Vec2, Vec3};
use limber_import::Footsteps;

use super::blend_space::NewSpace;
use super::{Refusal, Transaction};
use crate::kinds::{BlendAxes, BlendSpace, FloatParameter, RateLimits};
use crate::markup::{ClipMarkup, words};
use crate::{Assets, Document, Key, Scope};

/// A clip that travels one way.
#[derive(Clone, Debug, PartialEq)]
pub struct StrafeClip {
    /// The clip's name in the model.
    pub clip: String,
    /// Degrees from ahead; 90 is to the character's left.
    pub direction: f32,
    /// Metres a second.
    pub speed: f32,
}

/// A clip that travels slower than this, in m/s, was made in place.
const STILL: f32 = 0.05;
/// Usual speeds in m/s, by the start of a word in the name.
const GAITS: [(&str, f32); 6] =
    [("sprint", 6.0), ("run", 4.5), ("jog", 3.0), ("sneak", 0.8), ("crouch", 0.8), ("walk", 1.4)];

impl StrafeClip {
    /// Each clip's direction and speed, in the order given: from its root motion or travel velocity, or
    /// else from its planted feet, or else from its name.
    pub fn guess(document: &Document, assets: &Assets, clips: &[String]) -> Vec<Self> {
        let guess = |clip: &String| {
            let measured = Self::measured(document, assets, clip);
            measured.or_else(|| Self::by_feet(document, assets, clip)).unwrap_or_else(|| Self::named(clip))
        };
        clips.iter().map(guess).collect()
    }

    /// Whether it can place itself by its root velocity: it travels, or is meant to stand.
    pub fn has_own_velocity(document: &Document, assets: &Assets, clip: &str) -> bool {
        Self::measured(document, assets, clip).is_some() || Self::named(clip).speed == 0.0
    }

    /// Where its feet land, if it is a gait that has no sync markers.
    pub fn unmarked_footsteps(&self, document: &Document, assets: &Assets) -> Option<Footsteps> {
        let markup =
            Some(document.markup_of(&self.clip)).filter(|it| it.markers.is_empty() && self.speed > 0.0)?;
        assets.footsteps(&self.clip, &markup)?.ok().filter(|steps| !steps.plants.is_empty())
    }

    fn measured(document: &Document, assets: &Assets, name: &str) -> Option<Self> {
        let clip = assets.clip(name, &document.markup_of(name)).ok().filter(|clip| clip.length() > 0.0)?;
        Self::travelling(assets, name, clip.root.at(1.0).0 / clip.length() as f32)
    }

    fn by_feet(document: &Document, assets: &Assets, name: &str) -> Option<Self> {
        if Self::named(name).speed == 0.0 {
            return None;
        }
        let steps = assets.footsteps(name, &document.markup_of(name))?.ok()?;
        Self::travelling(assets, name, steps.ground_velocity)
    }

    fn travelling(assets: &Assets, name: &str, velocity: Vec3) -> Option<Self> {
        let travel = assets.model().body().facing.inverse() * velocity;
        let speed = travel.x.hypot(travel.z);
        let direction = travel.x.atan2(travel.z).to_degrees();
        // A clip that is meant to go along an axis or a diagonal is often a degree or two off.
        let meant = (direction / 45.0).round() * 45.0;
        let direction = if (direction - meant).abs() < 3.0 { meant } else { direction.round() };
        (speed > STILL).then(|| Self {
            clip: name.to_owned(),
            direction: wrapped(direction),
            speed: (speed * 100.0).round() / 100.0,
        })
    }

    fn named(clip: &str) -> Self {
        let words = words(clip);
        let heading: Vec2 = words.iter().map(|word| heading(word)).sum();
        let heading = heading.clamp(Vec2::NEG_ONE, Vec2::ONE);
        let has = |stem: &str| words.iter().any(|word| word.starts_with(stem));
        let otherwise = if has("idle") && heading == Vec2::ZERO { 0.0 } else { 1.4 };
        let gait = GAITS.into_iter().find(|(stem, _)| has(stem) && otherwise > 0.0);
        let direction = wrapped(heading.x.atan2(heading.y).to_degrees().round());
        Self { clip: clip.to_owned(), direction, speed: gait.map_or(otherwise, |(_, speed)| speed) }
    }
}

/// The way that a word points, as left and ahead. A lone `b` or `f` more often names a variant.
fn heading(word: &str) -> Vec2 {
    match word {
        "forward" | "forwards" | "fwd" | "front" | "ahead" => Vec2::Y,
        "back" | "backward" | "backwards" | "bwd" | "backpedal" => Vec2::NEG_Y,
        "left" | "l" => Vec2::X,
        "right" | "r" => Vec2::NEG_X,
        "fl" => Vec2::new(1.0, 1.0),
        "fr" => Vec2::new(-1.0, 1.0),
        "bl" => Vec2::new(1.0, -1.0),
        "br" => Vec2::new(-1.0, -1.0),
        _ => Vec2::ZERO,
    }
}

/// The same direction, above -180 and up to 180.
fn wrapped(degrees: f32) -> f32 {
    if degrees > -180.0 && degrees <= 180.0 {
        degrees + 0.0
    } else {
        180.0 - (180.0 - degrees).rem_euclid(360.0)
    }
}

impl Transaction<'_> {
    /// Gives clips that have no sync markers those of their footsteps.
    pub fn mark_footsteps(&mut self, mut clips: Vec<(&str, &Footsteps)>) {
        // An original comes first, so that its mirror image can go on following it.
        clips.sort_by_key(|(clip, _)| self.sources().making(clip).count());
        for (clip, footsteps) in clips {
            let mut markup = self.markup_of(clip);
            if markup.markers.is_empty() {
                markup.set_footsteps(footsteps);
                self.set_markup(clip, markup);
            }
        }
    }

    /// Gives clips that were made in place the travel velocities of their directions and speeds.
    pub fn give_travel(&mut self, assets: &Assets, clips: &[StrafeClip]) {
        // An original comes first, so that its mirror image can go on following it.
        let mut clips: Vec<&StrafeClip> = clips.iter().collect();
        clips.sort_by_key(|it| self.sources().making(&it.clip).count());
        for StrafeClip { clip, direction, speed } in clips {
            let way = assets.model().body().facing * Vec3::Z.rotate_y(direction.to_radians());
            let (travel, markup) = ((way * *speed * 1000.0).round() / 1000.0 + 0.0, self.markup_of(clip));
            if travel.is_finite() && travel != markup.travel {
                self.set_markup(clip, ClipMarkup { travel, ..markup });
            }
        }
    }

    /// Builds a blend space by `direction` and `speed`, in which the clips may place themselves by their velocities.
    /// The parameters are made if the graph lacks them.
    ///
    /// On a pose canvas it returns the node, wired to the result if that was free. On a machine's
    /// canvas it returns a new state that holds the blend.
    pub fn build_strafe(
        &mut self,
        scope: &Scope,
        clips: &[StrafeClip],
        by_velocity: bool,
        at: Vec2,
    ) -> Result<Key, Refusal> {
        let speeds = || clips.iter().map(|clip| clip.speed);
        let (slowest, fastest) = (speeds().fold(f32::MAX, f32::min), speeds().fold(0.0, f32::max));
        // Another state may stand, now or later, and then the character must not walk off unasked.
        let is_state = scope.part() == Some(crate::Part::States);
        let direction =
            FloatParameter { name: "direction".into(), min: -180.0, max: 180.0, ..Default::default() };
        let speed = FloatParameter {
            name: "speed".into(),
            default: if is_state { 0.0 } else { slowest },
            min: 0.0,
            max: fastest,
            ..Default::default()
        };
        let space = NewSpace {
            name: "Strafe",
            parameters: [direction, speed],
            node: BlendSpace {
                axes: BlendAxes::Polar,
                by_velocity: by_velocity.then(RateLimits::default),
                ..BlendSpace::default()
            },
            points: clips
                .iter()
                .map(|it| (it.clip.as_str(), Vec2::new(wrapped(it.direction), it.speed)))
                .collect(),
        };
        self.build_space(scope, space, at)
    }
}
