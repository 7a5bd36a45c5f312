//! One search: what is wanted, which frames may be chosen, and what they have to beat.

use glam::Vec3Swizzles;
use limber_format::program::MatchingDef;
use limber_pose::Backend;
use limber_pose::matching::{Feature, Features, Match, Query};

use super::history::History;
use super::takes::{Place, Takes};
use super::trajectory::{Heading, Trajectory};
use crate::graph::trace::{Candidate, Candidates, Occasion};

/// A frame within this many seconds of the one that plays is as good as that, and would only make it stutter.
const NEARBY: f32 = 0.25;
/// Beyond the cost of a switch, a frame must save this share of what the current one costs.
const LEAST_SAVING: f32 = 0.1;
/// A frame is in step with a sync time that is at most this many seconds away.
const IN_STEP: f64 = 0.04;
/// The share of the pose's weights that the greatest urgency takes away.
const OVERLOOKED: f32 = 0.95;
/// A frame from which this many seconds can be played is not near the end of its take.
const LASTING: f32 = 1.5;
/// How many frames the debugger is told of.
const LISTED: usize = 5;

pub(super) struct Search<'a> {
    takes: &'a Takes,
    query: Query,
    tags: u32,
    /// What plays, and whether it can go on.
    current: Option<(Place, bool)>,
    /// The sync time to be in step with.
    sync: Option<f64>,
    history: History,
    limit: f32,
    switch_cost: f32,
}

/// What a search is to find.
pub(super) struct Wanted<'a> {
    pub trajectory: &'a Trajectory,
    pub heading: Heading,
    pub tags: u32,
    pub sync: Option<f64>,
    pub history: History,
    pub urgency: f32,
}

impl<'a> Search<'a> {
    /// The pose is known only by the frame that plays, so that a search needs none to have been computed.
    pub fn new(
        def: &MatchingDef,
        takes: &'a Takes,
        wanted: Wanted<'_>,
        current: Place,
        occasion: Occasion,
    ) -> Self {
        let (index, Wanted { trajectory, heading, tags, sync, history, urgency }) =
            (&takes.index.features, wanted);
        let (frame, mut weights) = (takes.frame_at(current), def.weights);
        let is_fresh = matches!(occasion, Occasion::Start | Occasion::Sync);
        let velocity = trajectory.velocity(heading).extend(0.0).xzy();
        let pose = if is_fresh {
            // Whatever the pose is, its feet and its hips keep up with the character.
            weights[Feature::Feet as usize] = 0.0;
            weights[Feature::FootVelocities as usize] *= 0.1;
            Features { foot_velocities: [velocity; 2], hips_velocity: velocity, ..Features::default() }
        } else {
            // A take with no way into the wanted motion must still be left, if only by a rough switch.
            for feature in [Feature::Feet, Feature::FootVelocities, Feature::HipsVelocity] {
                weights[feature as usize] *= 1.0 - OVERLOOKED * urgency;
            }
            // The hips are to be on their way to the wanted velocity, or a slow gait would go on suiting them.
            let pose = index.features(frame);
            let hips_velocity = pose.hips_velocity.midpoint(velocity.with_y(pose.hips_velocity.y));
            Features { hips_velocity, ..pose }
        };
        let query = index.query(&trajectory.wanted(def, heading, pose), weights);
        let can_go_on = matches!(occasion, Occasion::Interval | Occasion::Wish);
        let limit = match can_go_on {
            true => index.cost(&query, frame) * (1.0 - LEAST_SAVING) - def.switch_cost,
            false => f32::INFINITY,
        };
        Self {
            takes,
            query,
            tags,
            current: (!is_fresh).then_some((current, can_go_on)),
            sync,
            history,
            limit,
            switch_cost: def.switch_cost,
        }
    }

    fn allows(&self, place: Place) -> bool {
        let takes = self.takes;
        let is_nearby = |(current, can_go_on)| {
            can_go_on && (takes.apart(place, current) < NEARBY || self.history.has(takes, place, current))
        };
        let is_in_step =
            |sync| takes.phase(place).is_none_or(|phase| takes.lag(phase, sync).abs() <= IN_STEP);
        takes.can_enter(place) && !self.current.is_some_and(is_nearby) && self.sync.is_none_or(is_in_step)
    }

    fn nearest(&self, limit: f32, allowed: &dyn Fn(Place) -> bool) -> Option<Match> {
        let (takes, backend) = (self.takes, Backend::best());
        let allowed = |frame| allowed(takes.place_of(frame));
        takes.groups(self.tags).fold(None, |best: Option<Match>, group| {
            let limit = best.map_or(limit, |best| best.cost);
            takes.index.features.nearest(backend, &self.query, group, limit, &allowed).or(best)
        })
    }

    /// The place to switch to, if any.
    pub fn run(&self) -> Option<Place> {
        let (takes, found) = (self.takes, self.nearest(self.limit, &|place| self.allows(place)));
        if self.current.is_some_and(|(_, can_go_on)| can_go_on) {
            return found.map(|found| takes.place_of(found.frame));
        }
        // A frame near the end of its take costs another switch. Else a stop's last moment would stand in for an idle.
        let lasts = |place| takes.left(place) >= LASTING && self.allows(place);
        let brief = found.filter(|found| takes.left(takes.place_of(found.frame)) < LASTING);
        let lasting = brief.and_then(|brief| self.nearest(brief.cost + self.switch_cost, &lasts));
        // Being out of step is better than playing off the end.
        let any = || self.current.and_then(|_| self.nearest(self.limit, &|place| takes.can_enter(place)));
        lasting.or(found).or_else(any).map(|found| takes.place_of(found.frame))
    }

    /// For the debugger: the frame that was `found`, and the best others, whether or not they beat the current one.
    pub fn candidates(&self, found: Option<Place>) -> Candidates {
        let (takes, mut best) = (self.takes, Vec::from_iter(found));
        while best.len() < LISTED {
            let is_new =
                |place| self.allows(place) && best.iter().all(|&it| takes.apart(it, place) >= NEARBY);
            let Some(found) = self.nearest(f32::INFINITY, &is_new) else { break };
            best.push(takes.place_of(found.frame));
        }
        let candidate = |place: Place| Candidate {
            clip: takes.playback(place.stretch).clip.name.clone(),
            time: place.time,
            costs: takes.index.features.costs(&self.query, takes.frame_at(place)),
        };
        Candidates {
            current: self.current.filter(|&(_, can_go_on)| can_go_on).map(|(place, _)| candidate(place)),
            limit: self.limit,
            best: best.into_iter().map(candidate).collect(),
        }
    }
}
