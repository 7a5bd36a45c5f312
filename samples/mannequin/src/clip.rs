//! A clip: a pose for every moment, and the markup that goes with it.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::curve::through;
use crate::rig::Rig;
use crate::skeleton::{LocalPose, ROOT};

/// How far the head and wrists trail the body in keyed clips, in seconds.
const OVERLAP: f32 = 0.035;

/// Where the root is at a time, and how it is turned.
type Path = dyn Fn(f32) -> (Vec3, Quat);

pub struct Clip {
    pub name: &'static str,
    /// In seconds; a whole number of frames.
    pub duration: f32,
    /// Frames a second.
    pub rate: f32,
    pub looping: bool,
    /// For a clip that is meant to be added to another, the pose that it is the difference from.
    pub additive: Option<Reference>,
    pub markers: Vec<(&'static str, f32)>,
    pub events: Vec<(&'static str, f32)>,
    /// Events that last: each with its start and its end.
    pub ranges: Vec<(&'static str, [f32; 2])>,
    pose: Box<dyn Fn(f32) -> Rig>,
    /// For a clip that does not go in a straight line.
    path: Option<Box<Path>>,
}

/// The pose that an additive clip is the difference from.
#[derive(Clone, Copy)]
pub enum Reference {
    FirstFrame,
    /// The first frame of the clip of this name.
    Clip(&'static str),
}

impl Clip {
    /// A single pose, of length zero.
    pub fn still(name: &'static str, rig: Rig) -> Self {
        Self { looping: false, ..Self::cycle(name, 0.0, move |_| rig) }
    }

    /// A loop, posed from its phase, which runs from 0 to 1.
    pub fn cycle(name: &'static str, duration: f32, pose: impl Fn(f32) -> Rig + 'static) -> Self {
        Self {
            name,
            duration,
            // Long loops are slow ones, and need fewer keys.
            rate: if duration > 1.5 { 30.0 } else { 60.0 },
            looping: true,
            additive: None,
            markers: Vec::new(),
            events: Vec::new(),
            ranges: Vec::new(),
            pose: Box::new(move |time| pose(time / duration)),
            path: None,
        }
    }

    /// A one-shot through key poses, each with its time, from rest to rest.
    pub fn keyed(name: &'static str, keys: &[(f32, Rig)]) -> Self {
        let (duration, template) = keys[keys.len() - 1];
        let mut curves = Vec::new();
        for &(time, mut rig) in keys {
            let channels = rig.channels();
            curves.resize(channels.len(), Vec::new());
            for (curve, value) in curves.iter_mut().zip(channels) {
                curve.push((time, *value));
            }
        }
        let sample = move |time: f32| {
            let mut rig = template;
            for (curve, value) in curves.iter().zip(rig.channels()) {
                *value = through(curve, [0.0; 2], time);
            }
            rig
        };
        let pose = move |phase: f32| {
            let mut rig = sample(phase * duration);
            let trailing = sample(phase * duration - OVERLAP * (PI * phase).sin());
            rig.gaze = trailing.gaze;
            for (arm, trailing) in rig.arms.iter_mut().zip(trailing.arms) {
                arm.wrist = trailing.wrist;
            }
            rig
        };
        Self { looping: false, rate: 60.0, ..Self::cycle(name, duration, pose) }
    }

    /// The part of the clip that begins at `start`.
    pub fn cut(self, start: f32, duration: f32) -> Self {
        let pose = self.pose;
        Self { duration, pose: Box::new(move |time| pose(start + time)), ..self }
    }

    /// Moves the root along its heading at `speed` until the time `until`.
    pub fn travelling(self, speed: f32, until: f32) -> Self {
        let pose = self.pose;
        Self { pose: Box::new(move |time| Rig { travel: speed * time.min(until), ..pose(time) }), ..self }
    }

    /// Moves the root forward by `travel(time)` under a body that was posed from where the clip starts.
    /// A foot that is still between two keys then stays still in the world.
    pub fn followed(self, travel: impl Fn(f32) -> f32 + 'static) -> Self {
        let pose = self.pose;
        let pose = move |time| Rig { travel: travel(time), ..pose(time).ahead(-travel(time)) };
        Self { pose: Box::new(pose), ..self }
    }

    /// Moves and turns the root as `path` says for each time.
    pub fn along(self, path: impl Fn(f32) -> (Vec3, Quat) + 'static) -> Self {
        Self { path: Some(Box::new(path)), ..self }
    }

    /// Sets the frames a second. Slow clips need few, which keeps the file small.
    pub fn at_rate(mut self, rate: f32) -> Self {
        self.rate = rate;
        self
    }

    pub fn range(mut self, id: &'static str, span: [f32; 2]) -> Self {
        self.ranges.push((id, span));
        self
    }

    pub fn marker(mut self, id: &'static str, time: f32) -> Self {
        self.markers.push((id, time));
        self
    }

    pub fn event(mut self, id: &'static str, time: f32) -> Self {
        self.events.push((id, time));
        self
    }

    pub fn pose_at(&self, time: f32) -> LocalPose {
        let mut pose = (self.pose)(time).solve();
        if let Some(path) = &self.path {
            (pose.translations[ROOT], pose.rotations[ROOT]) = path(time);
        }
        pose
    }

    /// The time of every frame, both ends included.
    pub fn frame_times(&self) -> Vec<f32> {
        (0..=(self.duration * self.rate).round() as usize).map(|frame| frame as f32 / self.rate).collect()
    }
}
