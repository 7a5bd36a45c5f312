//! The tracks that come of following a clip by the rules.

use glam::Vec3;
use limber_pose::{Pose, Skeleton};

use super::rules::{Correction, Position, Rule, Rules, Source};
use crate::anatomy::posture::Placed;
use crate::compress::knots::knots;
use crate::model::track::Limit;
use crate::{Interpolation, Property, SourceClip, Track};

/// Between keys further apart than this many seconds, frames are added at [`RATE`].
const SPARSE: f32 = 1.0 / 20.0;
const RATE: f32 = 60.0;
/// The most frames times joints. A clip that needs more could not be compressed, and is sampled more coarsely.
const MOST_TRANSFORMS: usize = 1 << 25;
/// A clip is a cycle if its feet end within this many leg lengths of where they start, seen from the hips.
const CYCLE: f32 = 0.1;

impl Rules {
    pub fn tracks(&self, skeleton: &Skeleton, clip: &SourceClip) -> Vec<Track> {
        let mut tracks = self.copied(skeleton, clip);
        tracks.extend(self.sampled(skeleton, clip));
        tracks.retain(|track| !track.holds(self.skeleton.rest_pose().joint(track.joint)));
        tracks.sort_by_key(Track::joint);
        tracks
    }

    /// The file's skeleton in a pose. A clip that starts in that pose is moved to the origin, if it needs to be.
    pub fn source<'a>(&self, skeleton: &'a Skeleton, pose: Pose) -> Source<'a> {
        let placed = Placed::new(skeleton, &pose, self.turn);
        let origin = self.feet.as_ref().map_or(Vec3::ZERO, |feet| feet.origin(&placed));
        Source { skeleton, pose, placed, origin }
    }

    /// The file's skeleton at the start of a clip.
    pub fn start_of<'a>(&self, skeleton: &'a Skeleton, clip: &SourceClip) -> Source<'a> {
        let mut pose = Pose::default();
        clip.sample(skeleton, 0.0, &mut pose);
        self.source(skeleton, pose)
    }

    pub fn seek(&self, source: &mut Source, clip: &SourceClip, (time, limit): (f32, Limit)) {
        clip.sample_limit(source.skeleton, time, limit, &mut source.pose);
        source.placed.set(source.skeleton, &source.pose, self.turn);
    }

    fn copied(&self, skeleton: &Skeleton, clip: &SourceClip) -> Vec<Track> {
        let mut by_joint = vec![Vec::new(); skeleton.len()];
        clip.tracks().iter().for_each(|track| by_joint[track.joint].push(track));
        let mut tracks = Vec::new();
        for (ours, rule) in self.joints.iter().enumerate() {
            let &Rule::Copy { joint, unit } = rule else { continue };
            // What a clip does not animate rests as its own file has it.
            let held = [Property::Rotation, Property::Scale].into_iter().filter_map(|property| {
                let value = property.of(skeleton.rest_pose().joint(joint));
                (!by_joint[joint].iter().any(|track| track.property == property))
                    .then(|| Track::new(joint, property, Interpolation::Linear, vec![0.0], vec![value]))
            });
            for mut track in by_joint[joint].iter().map(|&track| track.clone()).chain(held) {
                if track.property == Property::Translation {
                    track.map_values(|value| value * unit, Vec3::ZERO);
                }
                tracks.push(Track { joint: ours, ..track });
            }
        }
        tracks
    }

    fn is_sampled(&self, joint: usize, property: Property) -> bool {
        match (self.joints[joint], property) {
            (Rule::Copy { .. }, _) => false,
            (Rule::Follow { .. } | Rule::Ride { .. }, Property::Rotation) => true,
            (Rule::Ride { .. } | Rule::Escort { .. }, Property::Translation) => true,
            (Rule::Follow { position, .. }, Property::Translation)
                if !matches!(position, Position::Fixed) =>
            {
                true
            }
            (Rule::Follow { .. }, Property::Scale) if self.scales => true,
            (_, Property::Rotation) if self.rolls.iter().any(|roll| roll.joint == joint) => true,
            _ => property.of(self.base.joint(joint)) != property.of(self.skeleton.rest_pose().joint(joint)),
        }
    }

    fn sampled(&self, skeleton: &Skeleton, clip: &SourceClip) -> Vec<Track> {
        let all = (0..self.joints.len()).flat_map(|joint| Property::ALL.map(|property| (joint, property)));
        let mut tracks: Vec<Track> = all
            .filter(|&(joint, property)| self.is_sampled(joint, property))
            .map(|(joint, property)| {
                Track::new(joint, property, Interpolation::Linear, Vec::new(), Vec::new())
            })
            .collect();
        let moments = moments(clip, skeleton.len().max(self.joints.len()));
        let mut source = self.start_of(skeleton, clip);
        let (mut pose, mut placed) = (self.base.clone(), Placed::default());
        for (&moment, correction) in moments.iter().zip(self.corrections(&mut source, clip, &moments)) {
            self.seek(&mut source, clip, moment);
            self.pose(&source, &correction, &mut pose, &mut placed);
            self.rolls.iter().for_each(|roll| roll.apply(&self.skeleton, &mut pose, &mut placed.rotations));
            for track in &mut tracks {
                track.times.push(moment.0);
                track.values.push(track.property.of(pose.joint(track.joint)));
            }
        }
        tracks
    }

    /// Goes through the clip once as it would be without any.
    fn corrections(
        &self,
        source: &mut Source,
        clip: &SourceClip,
        moments: &[(f32, Limit)],
    ) -> Vec<Correction> {
        let Some(feet) = &self.feet else { return moments.iter().map(|_| Correction::default()).collect() };
        let (mut pose, mut placed) = (self.base.clone(), Placed::default());
        let (mut steps, mut arms) = (Vec::new(), Vec::new());
        let ankles =
            |pose: &Placed| feet.theirs.legs.map(|leg| pose.point(leg.points[2]) - feet.theirs.crotch(pose));
        let first = ankles(&source.placed);
        for &moment in moments {
            self.seek(source, clip, moment);
            self.pose(source, &Correction::default(), &mut pose, &mut placed);
            steps.push(feet.measure(&placed, &source.placed));
            arms.extend(self.hands.as_ref().map(|hands| hands.measure(&placed, &source.placed)));
        }
        let is_cycle = first
            .iter()
            .zip(ankles(&source.placed))
            .all(|(a, b)| a.distance(b) * self.scale < CYCLE * feet.leg);
        let times: Vec<f32> = moments.iter().map(|moment| moment.0).collect();
        let mut corrections = feet.corrections(&times, &mut steps, is_cycle);
        if let Some(hands) = &self.hands {
            hands.correct(&arms, &mut corrections);
        }
        corrections
    }
}

/// The clip's keys, both sides of each jump, and frames between keys that are far apart.
fn moments(clip: &SourceClip, joints: usize) -> Vec<(f32, Limit)> {
    let most = MOST_TRANSFORMS / joints.max(8);
    let mut moments = vec![(0.0, Limit::After)];
    for [from, to] in knots(clip.tracks().iter(), 0.0, clip.duration).array_windows() {
        let length = to.time - from.time;
        let steps = if length > SPARSE { (length * RATE).ceil() } else { 1.0 };
        moments
            .extend((1..steps as usize).map(|step| (from.time + length * step as f32 / steps, Limit::After)));
        moments.extend(to.limits().iter().map(|&limit| (to.time, limit)));
    }
    if moments.len() > most {
        return (0..most)
            .map(|step| (clip.duration * (step as f32 / (most - 1) as f32), Limit::After))
            .collect();
    }
    moments
}
