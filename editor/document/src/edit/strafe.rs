//! Building a strafe from rings of directional clips.

use glam::Vec2;

use super::blend_tree::{Axis, BlendTree};
use super::{Refusal, Transaction};
use crate::kinds::FloatParameter;
use crate::markup::words;
use crate::{Assets, Document, Key, Scope};

/// A clip that travels one way. Clips of equal speed form a ring.
#[derive(Clone, Debug, PartialEq)]
pub struct RingClip {
    /// The clip's name in the model.
    pub clip: String,
    /// Degrees from ahead; 90 is to the character's left.
    pub direction: f32,
    /// Metres a second.
    pub speed: f32,
}

/// A clip that travels slower than this, in m/s, was made in place.
const STILL: f32 = 0.05;
/// Speeds within this ratio are one gait: sideways and backward steps are commonly that much slower.
const ONE_RING: f32 = 1.4;
/// Usual speeds in m/s, by the start of a word in the name.
const GAITS: [(&str, f32); 6] =
    [("sprint", 6.0), ("run", 4.5), ("jog", 3.0), ("sneak", 0.8), ("crouch", 0.8), ("walk", 1.4)];

impl RingClip {
    /// Each clip's direction and speed, in the order given: from its root motion or travel velocity, or
    /// else from its name. Near-equal speeds are made equal, so that they form one ring.
    ///
    /// A lone clip known only by name joins the nearest ring that lacks its direction, since a set often
    /// has just one backward clip.
    pub fn guess(document: &Document, assets: &Assets, clips: &[String]) -> Vec<RingClip> {
        let measured: Vec<_> = clips.iter().map(|clip| Self::measured(document, assets, clip)).collect();
        let guess = |(clip, measured): (&String, &Option<Self>)| {
            measured.clone().unwrap_or_else(|| Self::named(clip))
        };
        let mut guesses: Vec<Self> = clips.iter().zip(&measured).map(guess).collect();
        let mut rings = rings(&guesses);
        for lone in
            (0..guesses.len()).filter(|&index| measured[index].is_none() && guesses[index].speed > 0.0)
        {
            let Some(own) = rings.iter().position(|ring| ring[..] == [lone]) else { continue };
            let has_room = |ring: &Vec<usize>| {
                ring.len() > 1
                    && ring.iter().all(|&other| guesses[other].direction != guesses[lone].direction)
            };
            let distance = |ring: &Vec<usize>| (guesses[ring[0]].speed - guesses[lone].speed).abs();
            let roomy = rings.iter_mut().filter(|ring| has_room(ring));
            if let Some(ring) = roomy.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                ring.push(lone);
                rings.remove(own);
            }
        }
        for ring in rings {
            let known: Vec<f32> =
                ring.iter().filter_map(|&index| Some(measured[index].as_ref()?.speed)).collect();
            let speed = match known.len() {
                0 => guesses[ring[0]].speed,
                count => (known.iter().sum::<f32>() / count as f32 * 100.0).round() / 100.0,
            };
            ring.into_iter().for_each(|index| guesses[index].speed = speed);
        }
        guesses
    }

    fn measured(document: &Document, assets: &Assets, name: &str) -> Option<Self> {
        let clip = assets.clip(name, &document.markup_of(name)).ok().filter(|clip| clip.length() > 0.0)?;
        let travel = assets.model().body().facing.inverse() * clip.root.at(1.0).0;
        let speed = travel.x.hypot(travel.z) / clip.length() as f32;
        let direction = travel.x.atan2(travel.z).to_degrees();
        // A clip that is meant to go along an axis or a diagonal is often a degree or two off.
        let meant = (direction / 45.0).round() * 45.0;
        let direction = if (direction - meant).abs() < 3.0 { meant } else { direction.round() };
        (speed > STILL).then(|| Self { clip: name.to_owned(), direction: wrapped(direction), speed })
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

/// The clips' indices in rings, slowest first. A ring holds each direction once.
fn rings(clips: &[RingClip]) -> Vec<Vec<usize>> {
    let mut by_speed: Vec<usize> = (0..clips.len()).collect();
    by_speed.sort_by(|&a, &b| clips[a].speed.total_cmp(&clips[b].speed));
    let mut rings: Vec<Vec<usize>> = Vec::new();
    for index in by_speed {
        let fits = |ring: &&mut Vec<usize>| {
            clips[index].speed <= clips[ring[0]].speed * ONE_RING
                && ring.iter().all(|&other| clips[other].direction != clips[index].direction)
        };
        match rings.iter_mut().find(fits) {
            Some(ring) => ring.push(index),
            None => rings.push(vec![index]),
        }
    }
    rings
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
    /// Builds a wrapping blend by `direction` for each speed, under a blend by `speed` if there are several.
    /// The parameters are made if the graph lacks them.
    ///
    /// On a pose canvas it returns the top node, wired to the result if that was free. On a machine's
    /// canvas it returns a new state that holds the blend.
    pub fn build_strafe(&mut self, scope: &Scope, clips: &[RingClip], at: Vec2) -> Result<Key, Refusal> {
        let speeds = || clips.iter().map(|clip| clip.speed);
        let (slowest, fastest) = (speeds().fold(f32::MAX, f32::min), speeds().fold(0.0, f32::max));
        let direction =
            FloatParameter { name: "direction".into(), min: -180.0, max: 180.0, ..Default::default() };
        let speed = FloatParameter {
            name: "speed".into(),
            default: slowest,
            min: slowest,
            max: fastest,
            ..Default::default()
        };
        let tree = BlendTree {
            name: "Strafe",
            across: Axis { parameter: direction, wraps: true },
            between: Axis { parameter: speed, wraps: false },
            points: clips
                .iter()
                .map(|it| (it.clip.as_str(), Vec2::new(wrapped(it.direction), it.speed)))
                .collect(),
        };
        self.build_tree(scope, tree, at)
    }
}
