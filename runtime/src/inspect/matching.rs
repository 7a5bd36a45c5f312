//! What motion matching is playing, and what it has to choose from.

use glam::Vec2;
use limber_format::program::PoseIx;

use crate::nodes::Matching;
use crate::{Graph, Id, Instance};

/// The seconds of a path that are shown, and the points on it.
const PATH_SECONDS: f32 = 1.0;
const PATH_POINTS: usize = 13;
/// A frame's speed and turn are the means over this many seconds.
const PACE_SECONDS: f32 = 0.5;

/// A place on the ground in the character's space, and the radians that it has turned by then.
pub type PathPoint = (Vec2, f32);

/// A running motion matching node.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayedTake<'a> {
    pub key: Id,
    pub clip: &'a str,
    pub time: f32,
    /// Its place among the [`Graph::match_frames`].
    pub frame: u32,
    /// It is new after each switch.
    pub run: u32,
    pub rate: f32,
    pub is_blending: bool,
}

/// The next second as the wish has it, and as the take that plays does.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchPaths {
    pub key: Id,
    pub leg_length: f32,
    pub wanted: [PathPoint; PATH_POINTS],
    pub chosen: [PathPoint; PATH_POINTS],
}

/// A frame that motion matching can play.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchFrame<'a> {
    pub clip: &'a str,
    pub time: f32,
    /// In metres and radians a second.
    pub speed: f32,
    pub turn: f32,
    pub tags: Vec<Id>,
}

#[doc(hidden)]
impl Instance {
    fn matching_nodes(&self) -> impl Iterator<Item = (Id, &Matching)> {
        let plan = &self.graph.plan;
        // A replay asks in every frame, and most graphs have no such node.
        let running = if plan.has_matching { self.running_nodes() } else { Vec::new() };
        running.into_iter().filter_map(|node| Some((plan.key(node), plan.node_as(node)?)))
    }

    /// What each running motion matching node plays.
    pub fn played_takes(&self) -> Vec<PlayedTake<'_>> {
        let block = &self.character.block;
        let played = self.matching_nodes().filter_map(|(key, node)| {
            let takes = node.takes.as_ref()?;
            let (place, (run, rate, is_blending)) = (node.place(takes, block), node.progress(block));
            let (clip, frame) = (&takes.playback(place.stretch).clip.name, takes.frame_at(place));
            Some(PlayedTake { key, clip, time: place.time, frame, run, rate, is_blending })
        });
        played.collect()
    }

    /// The paths of each.
    pub fn match_paths(&self) -> Vec<MatchPaths> {
        let times: [f32; PATH_POINTS] =
            std::array::from_fn(|at| PATH_SECONDS * at as f32 / (PATH_POINTS - 1) as f32);
        let paths = self.matching_nodes().filter_map(|(key, node)| {
            let (takes, block) = (node.takes.as_ref()?, &self.character.block);
            let (place, rate) = (node.place(takes, block), node.progress(block).1);
            let played = |seconds: f32| {
                let motion = takes.motion(place, (seconds * rate).min(takes.left(place)));
                (Vec2::new(motion.translation.x, motion.translation.z), motion.yaw)
            };
            let wanted = times.map(|seconds| node.wanted_path(self.view(), seconds));
            Some(MatchPaths { key, leg_length: node.def.leg_length, wanted, chosen: times.map(played) })
        });
        paths.collect()
    }
}

#[doc(hidden)]
impl Graph {
    fn matching(&self, key: Id) -> Option<&Matching> {
        self.plan.node_as(PoseIx(self.plan.keys.iter().position(|&it| it == key)? as u32))
    }

    /// The index of the motion matching node with this key.
    pub fn match_index(&self, key: Id) -> Option<&crate::clip::MatchIndex> {
        Some(&self.matching(key)?.takes.as_ref()?.index)
    }

    /// Its frames, in order.
    pub fn match_frames(&self, key: Id) -> Vec<MatchFrame<'_>> {
        let Some(takes) = self.matching(key).and_then(|node| node.takes.as_ref()) else { return Vec::new() };
        let frame = |frame: u32| {
            let place = takes.place_of(frame);
            let stretch = takes.stretch(place);
            let seconds = if stretch.loops { PACE_SECONDS } else { stretch.length.clamp(1e-3, PACE_SECONDS) };
            let motion = takes.motion(place, seconds);
            let tags = takes.index.tags.iter().enumerate().filter(|(bit, _)| stretch.tags >> bit & 1 == 1);
            MatchFrame {
                clip: &takes.playback(place.stretch).clip.name,
                time: place.time,
                speed: motion.translation.with_y(0.0).length() / seconds,
                turn: motion.yaw / seconds,
                tags: tags.map(|(_, &tag)| tag).collect(),
            }
        };
        (0..takes.index.features.len() as u32).map(frame).collect()
    }
}
