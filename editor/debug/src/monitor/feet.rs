//! Planted feet that slide or sink.

use std::collections::VecDeque;

use glam::Vec3Swizzles;
use limber_runtime::parts::TaskKind;

use super::frame::Frame;
use super::solo::{Solo, Stance};
use crate::{Gauges, HeadlessCharacter};

/// Any blend between two stances moves the feet, so they are not judged for so many seconds after one starts.
const GRACE: f32 = 0.4;
/// A foot is still under this many skeleton sizes a second, plus a share of the character's speed.
const STILL: f32 = 0.06;
const STILL_SHARE: f32 = 0.12;
/// A slide is reported once it adds up to this share of the skeleton's size.
const NOTICED_SLIDE: f32 = 0.06;
/// It is forgotten after so many seconds without more.
const MEMORY: f32 = 0.6;
/// A share of the skeleton's size, and the seconds for which a foot has to be so deep.
const NOTICED_SINK: f32 = 0.03;
const SINK_TIME: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) enum FootFault {
    /// Half of a slide. Its cause is at work now, and may be over by its end.
    Slip,
    /// In metres a second.
    Slide { speed: f32 },
    /// In metres.
    Sink { depth: f32 },
}

#[derive(Clone, Default)]
pub(super) struct Feet {
    size: f32,
    /// The game moves the character, so its speed over the ground is not known.
    is_in_place: bool,
    /// The seconds since a blend started, or an input leapt.
    settled: f32,
    slide: Slide,
    /// The seconds for which a foot has been too deep.
    sunk: f32,
}

#[derive(Clone, Copy, Default)]
struct Slide {
    distance: f32,
    seconds: f32,
    /// The seconds since it last grew.
    pause: f32,
}

impl Feet {
    pub fn new(size: f32, is_in_place: bool) -> Self {
        Self { size, is_in_place, ..Self::default() }
    }

    /// The gauges are in the character's space and in the world.
    pub fn watch(
        &mut self,
        character: &HeadlessCharacter,
        [local, world]: [&Gauges; 2],
        frames: &VecDeque<Frame>,
        solo: &mut Solo,
    ) -> Option<FootFault> {
        let (now, before) = (frames.front()?, frames.get(1)?);
        let is_walked = character.instance.mobility().is_some_and(|direction| direction != 0.0);
        self.settled = if is_walked || is_unsettled(now, before) { 0.0 } else { self.settled + now.dt };
        self.slide.pause += now.dt;
        if self.slide.pause > MEMORY {
            self.slide = Slide::default();
        }
        let sunk = std::mem::take(&mut self.sunk);

        let travel = character.instance.root_motion().translation().xz().length() / now.dt;
        let slide = world.slide().filter(|&speed| !self.is_in_place && speed > self.still(travel));
        let sink = local.sink().filter(|&depth| depth > NOTICED_SINK * self.size);
        if self.settled < GRACE || (slide.is_none() && sink.is_none()) {
            return None;
        }
        let stances = stances(now, before, solo)?;

        let own_sink = stances.iter().map(|stance| stance.sink).fold(0.0, f32::max);
        if let Some(depth) = sink.map(|depth| depth - own_sink).filter(|&it| it > NOTICED_SINK * self.size) {
            self.sunk = sunk + now.dt;
            if sunk < SINK_TIME && self.sunk >= SINK_TIME {
                return Some(FootFault::Sink { depth });
            }
        }
        let is_planted = stances.iter().all(|stance| stance.slide < self.still(stance.travel));
        let own_slide = stances.iter().map(|stance| stance.slide).fold(0.0, f32::max);
        let speed =
            slide.map(|speed| speed - own_slide).filter(|&it| is_planted && it > self.still(travel))?;
        let Slide { distance, seconds, .. } = self.slide;
        self.slide = Slide { distance: distance + speed * now.dt, seconds: seconds + now.dt, pause: 0.0 };
        let noticed = NOTICED_SLIDE * self.size;
        if distance <= 0.5 * noticed {
            return (self.slide.distance > 0.5 * noticed).then_some(FootFault::Slip);
        }
        (self.slide.distance > noticed).then(|| {
            let slide = std::mem::take(&mut self.slide);
            FootFault::Slide { speed: slide.distance / slide.seconds }
        })
    }

    fn still(&self, travel: f32) -> f32 {
        STILL * self.size + STILL_SHARE * travel
    }
}

/// Whether a blend starts, or the feet are in other hands than the clips'.
fn is_unsettled(now: &Frame, before: &Frame) -> bool {
    let is_foreign =
        |kind: &TaskKind| matches!(kind, TaskKind::Rest | TaskKind::Supplied | TaskKind::ReadRagdoll { .. });
    let restarts = |sample| before.steady_advance_of(sample).is_none();
    let is_new = |sample| before.advance_of(sample).is_none();
    !now.entered.is_empty()
        || !now.inputs.leaps.is_empty()
        || now.inputs.have_swapped
        || now.tasks.iter().any(|task| is_foreign(&task.kind))
        || now.samples.iter().any(|sample| is_new(sample) || (!sample.clip.looping && restarts(sample)))
}

/// What each clip that can place the feet does with them by itself. A frame in which one loops has no answer.
fn stances(now: &Frame, before: &Frame, solo: &mut Solo) -> Option<Vec<Stance>> {
    let full = now.samples.iter().filter(|sample| !sample.is_additive);
    full.map(|sample| solo.stance(sample, before.steady_advance_of(sample)?, now.dt)).collect()
}
