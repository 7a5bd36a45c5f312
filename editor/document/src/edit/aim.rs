//! Building an aim offset from a grid of poses.

use glam::{Vec2, Vec3};

use super::blend_space::NewSpace;
use super::{Refusal, Transaction};
use crate::kinds::{BlendSpace, FloatParameter};
use crate::markup::words;
use crate::{Assets, Document, Key, Scope};

/// A pose that aims one way.
#[derive(Clone, Debug, PartialEq)]
pub struct AimPose {
    /// The clip's name in the model.
    pub clip: String,
    /// Degrees to the character's left.
    pub yaw: f32,
    /// Degrees up.
    pub pitch: f32,
}

/// The yaw and pitch that a name is taken to mean, since it tells only the side.
const REACH: Vec2 = Vec2::new(60.0, 45.0);
/// A pose that is within so many degrees of an axis is meant to lie on it.
const ON_AXIS: f32 = 4.0;

impl AimPose {
    /// Each clip's aim, in the order given: how far the hand that reaches out, or else the head, is turned from the
    /// middle pose. Without such a pose or such a joint, or where that does not turn, it is [guessed](Self::guess).
    pub fn measure(document: &Document, assets: &Assets, clips: &[String]) -> Vec<AimPose> {
        let named = Self::guess(clips);
        let Some(ways) = Self::ways(document, assets, &named) else { return named };
        let measured = |(pose, way): (AimPose, Vec3)| {
            let angles = match pose.yaw == 0.0 && pose.pitch != 0.0 {
                // Straight up has no yaw, and a pose may go a little beyond it.
                true => Vec2::new(0.0, way.y.atan2(way.z)),
                false => Vec2::new(way.x.atan2(way.z), way.y.atan2(way.x.hypot(way.z))),
            };
            match angles
                .to_array()
                .map(f32::to_degrees)
                .map(|it| if it.abs() < ON_AXIS { 0.0 } else { it.round() })
            {
                [0.0, 0.0] => pose,
                [yaw, pitch] => AimPose { yaw, pitch, ..pose },
            }
        };
        named.into_iter().zip(ways).map(measured).collect()
    }

    /// The middle pose is the one that lies nearest to the others, among those whose names tell no side.
    fn ways(document: &Document, assets: &Assets, poses: &[AimPose]) -> Option<Vec<Vec3>> {
        let start = |pose: &AimPose| {
            Some((assets.clip_index(&pose.clip)?, document.markup_of(&pose.clip).start.unwrap_or(0.0)))
        };
        let starts: Vec<(usize, f32)> = poses.iter().map(start).collect::<Option<_>>()?;
        let middles = poses.iter().zip(&starts).filter(|(pose, _)| pose.point() == Vec2::ZERO);
        let spread = |ways: &[Vec3]| ways.iter().map(|way| way.angle_between(Vec3::Z)).sum::<f32>();
        let ways = middles.filter_map(|(_, &middle)| assets.model().aims(middle, &starts));
        ways.min_by(|a, b| spread(a).total_cmp(&spread(b)))
    }

    /// Each clip's aim from its name, in the order given: 60° left or right, 45° up or down, or else ahead.
    pub fn guess(clips: &[String]) -> Vec<AimPose> {
        let guess = |clip: &String| {
            let side: Vec2 = words(clip).iter().map(|word| side(word)).sum();
            let Vec2 { x: yaw, y: pitch } = side.clamp(Vec2::NEG_ONE, Vec2::ONE) * REACH;
            AimPose { clip: clip.clone(), yaw, pitch }
        };
        clips.iter().map(guess).collect()
    }

    fn point(&self) -> Vec2 {
        Vec2::new(self.yaw, self.pitch)
    }
}

/// The way that a word points, as left and up.
fn side(word: &str) -> Vec2 {
    match word {
        "left" | "l" | "lc" | "cl" => Vec2::X,
        "right" | "r" | "rc" | "cr" => Vec2::NEG_X,
        "up" | "upper" | "high" | "top" | "u" | "cu" | "uc" => Vec2::Y,
        "down" | "lower" | "low" | "bottom" | "d" | "cd" | "dc" => Vec2::NEG_Y,
        "lu" | "ul" => Vec2::new(1.0, 1.0),
        "ru" | "ur" => Vec2::new(-1.0, 1.0),
        "ld" | "dl" => Vec2::new(1.0, -1.0),
        "rd" | "dr" => Vec2::new(-1.0, -1.0),
        _ => Vec2::ZERO,
    }
}

impl Transaction<'_> {
    /// Builds a blend space by `aim_yaw` and `aim_pitch`. The parameters are made if the graph lacks them.
    ///
    /// On a pose canvas it returns the node, wired to the result if that was free. On a machine's
    /// canvas it returns a new state that holds the blend.
    pub fn build_aim(&mut self, scope: &Scope, poses: &[AimPose], at: Vec2) -> Result<Key, Refusal> {
        let points = || poses.iter().map(AimPose::point);
        let (min, max) = (points().fold(Vec2::ZERO, Vec2::min), points().fold(Vec2::ZERO, Vec2::max));
        // An axis that has no poses yet still gets a slider that moves.
        let axis = |name: &str, min, max| {
            let (min, max) = if min < max { (min, max) } else { (-90.0, 90.0) };
            FloatParameter { name: name.into(), min, max, ..FloatParameter::default() }
        };
        let space = NewSpace {
            name: "Aim",
            parameters: [axis("aim_yaw", min.x, max.x), axis("aim_pitch", min.y, max.y)],
            node: BlendSpace::default(),
            points: poses.iter().map(|pose| (pose.clip.as_str(), pose.point())).collect(),
        };
        self.build_space(scope, space, at)
    }

    /// The poses as differences from the one that aims nearest to straight ahead, for an additive layer.
    ///
    /// These are copies, since other graphs of the model may play the clips as they are.
    pub fn additive_aims(&mut self, assets: &Assets, poses: &[AimPose]) -> Vec<AimPose> {
        let centre = poses.iter().min_by(|a, b| a.point().length().total_cmp(&b.point().length()));
        let Some(centre) = centre else { return Vec::new() };
        let additive = |pose: &AimPose| AimPose {
            clip: self.additive_copy(assets, &pose.clip, &centre.clip),
            ..pose.clone()
        };
        poses.iter().map(additive).collect()
    }
}
