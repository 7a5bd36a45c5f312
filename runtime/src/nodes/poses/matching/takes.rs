//! A node's takes in one dataset: which frames may be played, and where each stands in the step.

use std::sync::Arc;

use limber_format::program::{ClipDef, MatchingDef, SlotIx};
use limber_format::{Id, Stretch};

use super::super::clip::Clip;
use crate::clip::{MatchIndex, Pass, Playback, RootMotion};
use crate::graph::{Bounds, Lowering};

/// A frame is switched to only if this many seconds can be played from it, or half of its stretch.
const LEAST_RUN: f32 = 0.5;
/// A sync interval that lasts longer, in seconds, is a pause and no step.
const LONGEST_STEP: f64 = 1.5;

#[derive(Debug)]
pub(crate) struct Takes {
    pub index: Arc<MatchIndex>,
    /// They share one state.
    clips: Vec<Clip>,
    /// The tags of each of the index's groups.
    group_tags: Vec<u32>,
    /// The IDs of the takes' sync markers, in the order that a loop with those has them.
    pub(super) cycle: Vec<Id>,
}

/// A moment of a take.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub stretch: usize,
    pub time: f32,
}

/// Where a moment stands in the cycle of steps.
#[derive(Clone, Copy)]
pub(super) struct Phase {
    pub sync: f64,
    /// The length of its step.
    pub seconds: f64,
}

impl Takes {
    /// `None` if the dataset gives it nothing to play.
    pub(super) fn lower(def: &MatchingDef, lowering: &mut Lowering<'_>) -> Option<Self> {
        let of_slot =
            |slot: SlotIx| ClipDef { slot, speed: 1.0, reverse: false, looping: None, random_start: false };
        let first = Clip::lower(&of_slot(*def.takes.first()?), lowering);
        let (mut clips, mut bounds) = (Vec::with_capacity(def.takes.len()), Bounds::default());
        for &slot in &def.takes {
            clips.push(first.in_turn(&of_slot(slot), lowering));
            bounds = bounds.either(lowering.bounds);
        }
        lowering.bounds = Bounds::default();
        let is_filled =
            |it: &Stretch| clips.get(it.take as usize).is_some_and(|clip| clip.playback.is_some());
        let index = lowering.match_indices.iter().find(|index| index.node == lowering.key)?.clone();
        if index.stretches.is_empty() || !index.stretches.iter().all(is_filled) {
            return None;
        }
        lowering.bounds = bounds;

        let markers = clips.iter().flat_map(|clip| &clip.playback).flat_map(|it| &it.clip.markers);
        let names: std::collections::BTreeSet<&str> = markers.map(|marker| marker.id.as_str()).collect();
        let cycle = names.into_iter().map(Id::new).collect();
        let tags = |group: &[u32]| index.stretches[index.locate(group[0]).0].tags;
        let group_tags = index.features.groups().map(tags).collect();
        Some(Self { index, clips, group_tags, cycle })
    }

    pub fn stretch(&self, place: Place) -> Stretch {
        self.index.stretches[place.stretch]
    }

    pub(super) fn clip(&self, stretch: usize) -> &Clip {
        &self.clips[self.index.stretches[stretch].take as usize]
    }

    pub fn playback(&self, stretch: usize) -> &Playback {
        self.clip(stretch).playback.as_deref().expect("lowering has checked that each stretch has a clip")
    }

    pub fn place_of(&self, frame: u32) -> Place {
        let (stretch, time) = self.index.locate(frame);
        Place { stretch, time }
    }

    pub fn frame_at(&self, place: Place) -> u32 {
        self.index.frame_at(place.stretch, place.time)
    }

    /// The seconds that can be played from a place.
    pub fn left(&self, place: Place) -> f32 {
        let Stretch { start, length, loops, .. } = self.stretch(place);
        if loops { f32::INFINITY } else { (start + length - place.time).max(0.0) }
    }

    pub fn can_enter(&self, place: Place) -> bool {
        self.left(place) >= LEAST_RUN.min(0.5 * self.stretch(place).length)
    }

    /// The seconds between two places, if they are in one stretch.
    pub(super) fn apart(&self, a: Place, b: Place) -> f32 {
        let (Stretch { length, loops, .. }, apart) = (self.stretch(a), (a.time - b.time).abs());
        match loops {
            _ if a.stretch != b.stretch => f32::INFINITY,
            true => apart.min(length - apart),
            false => apart,
        }
    }

    /// The root motion of the next seconds. Near an end, it is that of the last ones.
    pub fn motion(&self, place: Place, seconds: f32) -> RootMotion {
        let Stretch { start, loops, .. } = self.stretch(place);
        let from = (place.time + (self.left(place) - seconds).min(0.0)).max(start);
        self.playback(place.stretch).motion(Pass {
            from: from.into(),
            to: (from + seconds).into(),
            wraps: loops,
        })
    }

    /// `None` while the character takes no steps, or its take has no markers.
    pub(super) fn phase(&self, place: Place) -> Option<Phase> {
        let track = &self.playback(place.stretch).track;
        let sync = track.sync_at(place.time.into());
        let interval = (sync as u32).min(track.count() - 1);
        let step = self.cycle.iter().position(|&id| id == track.id(interval))?;
        let phase =
            Phase { sync: step as f64 + (sync - f64::from(interval)), seconds: track.interval(interval) };
        (phase.seconds <= LONGEST_STEP).then_some(phase)
    }

    /// The seconds by which a phase is behind a sync time, the shorter way round the cycle.
    pub(super) fn lag(&self, phase: Phase, sync: f64) -> f64 {
        let count = self.cycle.len() as f64;
        let lag = sync - phase.sync;
        (lag - count * libm::round(lag / count)) * phase.seconds
    }

    /// A bit for each of the takes' tags that is among these.
    pub(super) fn tag_bits(&self, wanted: impl Iterator<Item = Id>) -> u32 {
        let bits = wanted.filter_map(|tag| self.index.tags.iter().position(|&known| known == tag));
        bits.fold(0, |all, bit| all | 1 << bit)
    }

    /// Tells whether a set of tags is among those that fit the wanted ones best. Those lack the fewest, and then
    /// have the fewest others.
    pub(super) fn fits(&self, wanted: u32) -> impl Fn(u32) -> bool + Copy + use<> {
        let misfit = move |tags: u32| ((wanted & !tags).count_ones(), (tags & !wanted).count_ones());
        let least = self.group_tags.iter().map(|&tags| misfit(tags)).min().unwrap_or_default();
        move |tags| misfit(tags) <= least
    }

    /// The groups of frames that fit the wanted tags best.
    pub(super) fn groups(&self, wanted: u32) -> impl Iterator<Item = usize> {
        let fits = self.fits(wanted);
        (0..self.group_tags.len()).filter(move |&group| fits(self.group_tags[group]))
    }
}
