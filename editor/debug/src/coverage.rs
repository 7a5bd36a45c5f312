//! What a motion matching node's takes cover, and which of their frames it ever plays.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec2, Vec3};
use limber_document::{Build, IsolatedMatching, Key};
use limber_runtime::{Id, Instance, Value};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{CharacterController, Steer};

/// The trial asks for this many velocities, each for one to four seconds: about twenty minutes.
const WISHES: usize = 480;
const DT: f32 = 1.0 / 30.0;
/// A grid reaches at least to this turn and speed.
const LEAST_PACES: Vec2 = Vec2::new(45.0, 1e-3);

/// A frame of a take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CoveredFrame {
    /// An index into [`MatchCoverage::takes`].
    pub take: usize,
    /// In seconds from the start of its trim.
    pub time: f32,
    /// In metres a second, over the next half second.
    pub speed: f32,
    /// In degrees a second to the left, likewise.
    pub turn: f32,
    /// The trial has played it.
    pub is_played: bool,
}

/// A take, and its frames.
#[derive(Clone, Debug, PartialEq)]
pub struct CoveredTake {
    /// As the export calls it.
    pub name: String,
    /// The model's clip that it is, or is the mirror image of.
    pub clip: String,
    /// Its place among [`MatchCoverage::frames`].
    pub frames: Range<usize>,
}

/// The frames that have about the same speed and turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CoveredCell {
    /// Its least turn and speed, and its greatest.
    pub corners: [Vec2; 2],
    /// How many frames it has.
    pub frames: usize,
    /// How many of those were played.
    pub played: usize,
    /// The first of them.
    pub example: usize,
}

/// The frames of a motion matching node, after a trial with seeded random wishes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchCoverage {
    /// In the order of their frames.
    pub takes: Vec<CoveredTake>,
    /// In the order that the runtime numbers them.
    pub frames: Vec<CoveredFrame>,
}

impl MatchCoverage {
    /// `None` unless the node plays in this dataset.
    pub fn of(build: &Build, dataset: &Key, node: &Key) -> Option<Self> {
        let alone = build.isolated_matching(dataset, node)?;
        let (mut coverage, mut tag_sets) = (Self::default(), BTreeSet::new());
        let clips = build.clips(dataset)?;
        for (index, frame) in alone.graph.match_frames(node.id()).into_iter().enumerate() {
            if coverage.takes.last().is_none_or(|last| last.name != frame.clip) {
                let clip = clips.iter().find(|packed| packed.clip.name == frame.clip)?.source.clone();
                coverage.takes.push(CoveredTake { name: frame.clip.to_owned(), clip, frames: index..index });
            }
            let (take, turn) = (coverage.takes.len() - 1, frame.turn.to_degrees());
            coverage.takes[take].frames.end = index + 1;
            coverage.frames.push(CoveredFrame {
                take,
                time: frame.time,
                speed: frame.speed,
                turn,
                is_played: false,
            });
            tag_sets.insert(frame.tags);
        }
        coverage.try_out(&alone, &Vec::from_iter(tag_sets))?;
        Some(coverage)
    }

    /// The frames in a grid of turns and speeds, with so many cells from 0 to the greatest of each.
    pub fn cells(&self, divisions: Vec2) -> Vec<CoveredCell> {
        let pace = |frame: &CoveredFrame| Vec2::new(frame.turn, frame.speed);
        let size = self.frames.iter().map(|frame| pace(frame).abs()).fold(LEAST_PACES, Vec2::max) / divisions;
        let mut cells = BTreeMap::new();
        for (example, frame) in self.frames.iter().enumerate() {
            // Straight ahead is the middle of a column, so that mirror images lie opposite each other.
            let place = pace(frame) / size;
            let least = Vec2::new(place.x.round() - 0.5, place.y.floor().min(divisions.y - 1.0));
            let empty =
                CoveredCell { corners: [least * size, (least + 1.0) * size], frames: 0, played: 0, example };
            let cell = cells.entry(least.floor().as_ivec2().to_array()).or_insert(empty);
            cell.frames += 1;
            cell.played += usize::from(frame.is_played);
        }
        cells.into_values().collect()
    }

    /// The wishes are for any direction, and any speed up to the takes' greatest. One in five is to stop.
    fn try_out(&mut self, alone: &IsolatedMatching, tag_sets: &[Vec<Id>]) -> Option<()> {
        let fastest = self.frames.iter().map(|frame| frame.speed).reduce(f32::max)?;
        let (mut instance, mut controller) =
            (Instance::new(alone.graph.clone()), CharacterController::default());
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut before = None;
        for wish in 0..WISHES {
            let [way, facing] = [0; 2].map(|_| Vec3::Z.rotate_y(random.random_range(0.0..TAU)));
            let speed = if random.random_bool(0.2) { 0.0 } else { fastest * random.random::<f32>() };
            instance.set_value(&alone.velocity, Value::Vector(way * speed)).ok()?;
            if let Some(name) = &alone.facing {
                instance
                    .set_value(name, Value::Vector(if random.random() { facing } else { Vec3::ZERO }))
                    .ok()?;
            }
            let tags = tag_sets[wish * tag_sets.len() / WISHES].iter().chain(std::iter::repeat(&Id::NONE));
            for (name, &tag) in alone.tags.iter().zip(tags) {
                instance.set_value(name, Value::Id(tag)).ok()?;
            }
            for _ in 0..(random.random_range(1.0..4.0) / DT) as usize {
                controller.before_update(&mut instance, Steer::default()).ok()?;
                instance.update(DT).ok()?;
                controller.after_update(&mut instance, Steer::default(), DT, |_| 0.0).ok()?;
                let played = instance.played_takes().pop()?;
                // A quick rate of play passes over frames.
                let frame = played.frame as usize;
                let from =
                    before.filter(|&(run, last)| run == played.run && last <= frame).map_or(frame, |it| it.1);
                self.frames[from..=frame].iter_mut().for_each(|frame| frame.is_played = true);
                before = Some((played.run, frame));
            }
        }
        Some(())
    }
}
