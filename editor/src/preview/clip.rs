//! Plays one clip by itself, as the export would hold it.

use glam::{Affine3A, Mat4};
use limber_document::Assets;
use limber_document::markup::{Additive, ClipMarkup};
use limber_project::Project;
use limber_runtime::parts::Clip;
use limber_runtime::{Backend, Id, Pose, RootMotion, Skeleton};

pub struct ClipPreview {
    pub name: String,
    /// In seconds from the clip's first key, as in its markup.
    pub time: f32,
    pub playing: bool,
    /// The user has asked for a pause, which then holds for the next clip too. Scrubbing stops only this one.
    pub is_paused: bool,
    start: f32,
    frame_rate: f32,
    clip: Clip,
    pose: Pose,
    /// While it stands in the clip's place: the pose that the character is matched to the clip's file in.
    matching: Option<Pose>,
}

impl ClipPreview {
    pub fn new(project: &Project, name: &str) -> Result<Self, String> {
        Self::of(project.assets()?, name, project.document().markup_of(name))
    }

    pub(super) fn of(assets: &Assets, name: &str, markup: ClipMarkup) -> Result<Self, String> {
        // An additive clip means nothing by itself, so it is shown as it was authored.
        let markup = ClipMarkup { additive: Additive::No, ..markup };
        let mut clip = assets.clip(name, &markup)?;
        clip.curves.extend(assets.curves(name, &markup, &[])?.into_iter().map(|(_, curve)| curve));
        let start = markup.start.unwrap_or(0.0);
        Ok(Self {
            name: name.to_owned(),
            time: start,
            playing: true,
            is_paused: false,
            start,
            frame_rate: assets.frame_rate(name),
            pose: Pose::new(clip.keys.joints()),
            clip,
            matching: None,
        })
    }

    /// The same moment of the same clip, with its latest markup.
    pub(super) fn reloaded(self, project: &Project) -> Option<Self> {
        project.assets().ok()?.model().find_clip(&self.name)?;
        let Ok(new) = Self::new(project, &self.name) else { return Some(self) };
        let mut new = Self { time: self.time, playing: self.playing, is_paused: self.is_paused, ..new };
        new.show_matching_pose(project, self.matching.is_some());
        Some(new)
    }

    pub fn pause(&mut self, is_paused: bool) {
        (self.playing, self.is_paused) = (!is_paused, is_paused);
    }

    pub fn shows_matching_pose(&self) -> bool {
        self.matching.is_some()
    }

    pub(super) fn show_matching_pose(&mut self, project: &Project, shown: bool) {
        let transfer = project.assets().ok().and_then(|assets| assets.transfer_of(&self.name));
        self.matching = transfer.filter(|_| shown).map(|(transfer, _)| transfer.matching_pose().0);
    }

    pub(super) fn scrub(&mut self, time: f32) {
        self.matching = None;
        (self.time, self.playing) = (time.clamp(self.start, self.start + self.clip.keys.duration()), false);
    }

    /// Pauses on the next of its file's frames, or on the one before.
    pub(super) fn step(&mut self, forwards: bool) {
        // A time that is a frame's, give or take rounding, is left.
        let frame = self.time * self.frame_rate;
        let next = if forwards { (frame + 0.02).floor() + 1.0 } else { (frame - 0.02).ceil() - 1.0 };
        self.scrub(next / self.frame_rate);
    }

    /// Where the character stands and where its joints are at a time, unless that is outside the clip.
    pub(super) fn sample(&self, skeleton: &Skeleton, time: f32) -> Option<(Affine3A, Vec<Mat4>)> {
        let is_inside = (-1e-4..=self.clip.keys.duration() + 1e-4).contains(&(time - self.start));
        if !is_inside || self.matching.is_some() || self.pose.len() != skeleton.len() {
            return None;
        }
        let (mut pose, mut joints) = (self.pose.clone(), vec![Mat4::IDENTITY; skeleton.len()]);
        self.clip.keys.sample(Backend::best(), (time - self.start).max(0.0), &mut pose);
        pose.normalize(Backend::best());
        pose.model_matrices(skeleton, &mut joints);
        Some((self.placement_at(time), joints))
    }

    pub(super) fn advance(&mut self, dt: f32) {
        if self.playing {
            self.time =
                self.start + (self.time - self.start + dt).rem_euclid(self.clip.keys.duration().max(1e-3));
        }
    }

    pub(super) fn pose(&mut self) -> &Pose {
        self.clip.keys.sample(Backend::best(), self.time - self.start, &mut self.pose);
        self.pose.normalize(Backend::best());
        self.matching.as_ref().unwrap_or(&self.pose)
    }

    pub fn curves(&self) -> Vec<(Id, f32)> {
        self.clip.curves.iter().map(|curve| (curve.id, curve.value(self.time - self.start))).collect()
    }

    /// Where root motion has taken the character since the clip's start.
    pub fn placement(&self) -> Affine3A {
        if self.matching.is_some() { Affine3A::IDENTITY } else { self.placement_at(self.time) }
    }

    fn placement_at(&self, time: f32) -> Affine3A {
        let fraction = (time - self.start) / self.clip.keys.duration().max(1e-6);
        let (position, yaw) = self.clip.root.at(fraction.clamp(0.0, 1.0));
        RootMotion::new(position, yaw).to_affine()
    }

    /// The root's speed at the playhead, in metres a second.
    pub fn speed(&self) -> f32 {
        limber_document::ClipPace::of(&self.clip.root, self.clip.length() as f32, self.time - self.start)
            .speed
    }
}
