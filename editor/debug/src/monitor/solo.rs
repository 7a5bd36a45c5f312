//! What a clip does by itself, which is what a graph's motion is held against.

use glam::Affine3A;
use limber_runtime::{Backend, Pose, Skeleton};

use super::frame::Sample;
use crate::Gauges;

/// Plays single clips through gauges of their own.
#[derive(Clone)]
pub(super) struct Solo {
    gauges: Gauges,
    skeleton: Skeleton,
    sampled: Pose,
    pose: Pose,
}

/// A clip's feet over one frame.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// The speed of its slower foot over the ground.
    pub slide: f32,
    pub sink: f32,
    /// The speed of its root.
    pub travel: f32,
}

impl Solo {
    pub fn new(gauges: Gauges, skeleton: &Skeleton) -> Self {
        let pose = skeleton.rest_pose().clone();
        Self { gauges, skeleton: skeleton.clone(), sampled: pose.clone(), pose }
    }

    fn watch(&mut self, sample: &Sample, time: f32, world: Affine3A, dt: f32) {
        let (backend, keys) = (Backend::best(), &sample.clip.keys);
        keys.sample(backend, time.clamp(0.0, keys.duration()), &mut self.sampled);
        self.sampled.normalize(backend);
        if sample.is_additive {
            self.pose.copy_from(self.skeleton.rest_pose());
            self.pose.add(backend, &self.sampled, 1.0, None);
        }
        let pose = if sample.is_additive { &self.pose } else { &self.sampled };
        self.gauges.watch(&self.skeleton, pose, world, dt);
    }

    /// Plays the frames around a sample, each `advance` seconds of the clip and one second on the gauges. `None` if
    /// `goes_on` stops it.
    pub fn play_around(
        &mut self,
        sample: &Sample,
        advance: f32,
        mut goes_on: impl FnMut(&Gauges) -> bool,
    ) -> Option<()> {
        const AROUND: i8 = 4;
        self.gauges.clear();
        (-AROUND..=AROUND).try_for_each(|frame| {
            self.watch(sample, sample.time + f32::from(frame) * advance, Affine3A::IDENTITY, 1.0);
            goes_on(&self.gauges).then_some(())
        })
    }

    /// Over the `advance` seconds of the clip that end at a sample, played in `dt`.
    pub fn stance(&mut self, sample: &Sample, advance: f32, dt: f32) -> Option<Stance> {
        let times = [sample.time - advance, sample.time];
        let roots = times.map(|time| {
            let fraction = time / sample.clip.keys.duration().max(f32::MIN_POSITIVE);
            let mut root = sample.clip.root.transform_at(fraction);
            root.translation.y = 0.0;
            root
        });
        times.into_iter().zip(roots).for_each(|(time, root)| self.watch(sample, time, root, dt));
        let travel = roots[0].translation.distance(roots[1].translation) / dt;
        Some(Stance { slide: self.gauges.slide()?, sink: self.gauges.sink()?, travel })
    }
}
