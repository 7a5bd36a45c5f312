//! Making a loop end as it starts.

use glam::{Quat, Vec3, Vec4};
use limber_pose::{Pose, Transform};

use crate::model::track::Limit;
use crate::{Interpolation, Property, SourceClip, Track};

/// The gap is closed over the clip's last seconds, so many at most.
const WINDOW: f32 = 1.0;
/// Smaller gaps, in metres or radians, are an exporter's noise.
const NOISE: f32 = 1e-5;
/// How many poses are looked at to tell a ramp.
const STEPS: usize = 16;

/// The clip with one more frame, if that is clearly what leads from its last key to its first.
pub(super) fn with_closing_key(clip: &SourceClip) -> Option<SourceClip> {
    let moving = || clip.tracks().iter().filter(|track| !track.is_constant());
    let &[_, .., before, last] = moving().map(Track::times).max_by_key(|times| times.len())? else {
        return None;
    };
    let frame = last - before;
    // Keys that are far apart are poses, and no frames.
    if last != clip.duration || !(frame > 0.0 && frame < 0.11) {
        return None;
    }
    let value = |track: &Track, time: f32| track.value(time, Limit::After);
    let next = |track: &Track| {
        let [before, last] = [before, last].map(|time| value(track, time));
        match track.property {
            Property::Rotation => {
                let [before, last] = [before, last].map(|it| Quat::from_vec4(it.normalize_or(Vec4::W)));
                (last * before.inverse() * last).normalize().into()
            }
            _ => 2.0 * last - before,
        }
    };
    let miss = |track: &Track, end: Vec4| match track.property {
        Property::Rotation => end.distance(value(track, 0.0)).min(end.distance(-value(track, 0.0))),
        _ => end.distance(value(track, 0.0)),
    };
    // Translations travel, so they only count in a clip in which nothing turns.
    let turns = moving().any(|track| track.property == Property::Rotation);
    let judged = || moving().filter(|track| !turns || track.property == Property::Rotation);
    let as_is: f32 = judged().map(|track| miss(track, value(track, last))).sum();
    let with_frame: f32 = judged().map(|track| miss(track, next(track))).sum();
    if with_frame >= 0.5 * as_is || as_is < NOISE {
        return None;
    }
    let extended = |track: &Track| {
        let mut longer = track.clone();
        if !track.is_constant() && track.interpolation != Interpolation::CubicSpline {
            longer.times.extend(
                [last, last + frame].into_iter().filter(|&time| time > track.times[track.times.len() - 1]),
            );
            longer.values.resize(longer.times.len() - 1, value(track, last));
            longer.values.push(next(track));
        }
        longer
    };
    let tracks = clip.tracks().iter().map(extended).collect();
    Some(SourceClip { duration: last + frame, ..clip.with_tracks(move |_| tracks) })
}

/// What is added to a clip's last moments.
pub(super) struct Seam {
    /// When the closing starts and ends.
    window: [f32; 2],
    /// Joints, each with what leads from its last transform to its first. The rotation is a scaled axis.
    gaps: Vec<(usize, [Vec3; 3])>,
}

impl Seam {
    /// `None` if the clip closes. `sample` gives its pose, without root motion.
    ///
    /// A joint with stepped keys jumps anyway. One that goes one way throughout, as a conveyor or a quarter turn of a
    /// propeller does, is meant to start again, unless it belongs to a body.
    pub fn new(
        clip: &SourceClip,
        [start, end]: [f32; 2],
        is_body: bool,
        sample: impl Fn(f32, Limit, &mut Pose),
    ) -> Option<Self> {
        let pose = |step: usize| {
            let mut pose = Pose::default();
            sample(
                if step == STEPS { end } else { start + (end - start) * step as f32 / STEPS as f32 },
                Limit::After,
                &mut pose,
            );
            pose
        };
        let poses: Vec<Pose> = (0..=STEPS).map(pose).collect();
        let mut gaps: Vec<[Vec3; 3]> =
            poses[STEPS].iter().zip(poses[0].iter()).map(|(last, first)| change(last, first)).collect();
        for track in clip.tracks().iter().filter(|track| track.jumps().next().is_some()) {
            gaps[track.joint][track.property as usize] = Vec3::ZERO;
        }
        for (joint, gaps) in gaps.iter_mut().enumerate() {
            for (property, gap) in gaps.iter_mut().enumerate() {
                let step = |[from, to]: &[Pose; 2]| change(from.joint(joint), to.joint(joint))[property];
                let is_ramp = || {
                    let way: f32 = poses.array_windows().map(|poses| step(poses).length()).sum();
                    gap.length() > 0.9 * way
                };
                if gap.length() < NOISE || (!is_body && is_ramp()) {
                    *gap = Vec3::ZERO;
                }
            }
        }
        let gaps: Vec<_> =
            gaps.into_iter().enumerate().filter(|(_, gaps)| *gaps != [Vec3::ZERO; 3]).collect();
        (!gaps.is_empty()).then_some(Self { window: [start.max(end - WINDOW), end], gaps })
    }

    /// It eases in and out, so that speeds at the seam stay as they were.
    pub fn close(&self, pose: &mut Pose, time: f32) {
        let share = ((time - self.window[0]) / (self.window[1] - self.window[0])).clamp(0.0, 1.0);
        let weight = share * share * (3.0 - 2.0 * share);
        for &(joint, [shift, turn, growth]) in self.gaps.iter().filter(|_| weight > 0.0) {
            let Transform { translation, rotation, scale } = pose.joint(joint);
            let rotation = (Quat::from_scaled_axis(turn * weight) * rotation).normalize();
            pose.set_joint(
                joint,
                Transform {
                    translation: translation + shift * weight,
                    rotation,
                    scale: scale + growth * weight,
                },
            );
        }
    }
}

/// In the order of [`Property`].
fn change(from: Transform, to: Transform) -> [Vec3; 3] {
    let turn = to.rotation * from.rotation.inverse();
    [to.translation - from.translation, (turn * turn.w.signum()).to_scaled_axis(), to.scale - from.scale]
}
