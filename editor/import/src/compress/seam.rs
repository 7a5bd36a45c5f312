//! Making a loop end as it starts.

use glam::{FloatExt, Quat, Vec3, Vec4};
use limber_pose::{Pose, Transform};

use crate::model::track::Limit;
use crate::{Interpolation, Property, SourceClip, SourceCurve, Track};

/// The gap is closed over the clip's last seconds, so many at most.
const WINDOW: f32 = 1.0;
/// Smaller gaps, in metres or radians, are an exporter's noise.
const NOISE: f32 = 1e-5;
/// How many poses are looked at to tell a ramp.
const STEPS: usize = 16;
/// How many lines stand in for the easing of a curve.
const CURVE_STEPS: usize = 32;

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
    /// A joint with stepped keys jumps anyway.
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
                let way = poses.array_windows().map(|poses| step(poses).length());
                if !is_closed(gap.length(), way, is_body) {
                    *gap = Vec3::ZERO;
                }
            }
        }
        let gaps: Vec<_> =
            gaps.into_iter().enumerate().filter(|(_, gaps)| *gaps != [Vec3::ZERO; 3]).collect();
        (!gaps.is_empty()).then_some(Self { window: [start.max(end - WINDOW), end], gaps })
    }

    pub fn close(&self, pose: &mut Pose, time: f32) {
        let weight = closing(self.window, time);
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

/// A blend shape's curve that starts at 0, made to end as it starts in a loop of `length` seconds. That is a frame past
/// its last key if the clip has gained a closing frame. `is_body` says that the model is a character and no prop.
pub fn close_curve(curve: &SourceCurve, length: f32, is_body: bool) -> SourceCurve {
    let (keys, first) = (curve.keys(), curve.keys()[0][1]);
    let [end, last] = keys[keys.len() - 1];
    let way = keys.array_windows().map(|[from, to]| (to[1] - from[1]).abs());
    let is_stepped = keys.array_windows().any(|[from, to]| from[0] == to[0] && from[1] != to[1]);
    if is_stepped || !is_closed((first - last).abs(), way, is_body) {
        return curve.clone();
    }
    // Over the closing frame it goes on at its last speed, but no further than its first value.
    let next = 2.0 * last - curve.value(2.0 * end - length);
    let next = next.clamp(first.min(last), first.max(last));
    let window = [(length - WINDOW).max(0.0), length];
    let eased = (0..=CURVE_STEPS).map(|step| window[0].lerp(length, step as f32 / CURVE_STEPS as f32));
    let mut times: Vec<f32> = keys.iter().map(|key| key[0]).chain(eased).collect();
    times.sort_by(f32::total_cmp);
    // A weight outside those that were keyed can turn a shape inside out.
    let (low, high) =
        keys.iter().fold((first, first), |(low, high), key| (key[1].min(low), key[1].max(high)));
    let value = |&time: &f32| {
        let open =
            if time > end && length > end { time.remap(end, length, last, next) } else { curve.value(time) };
        (open + (first - next) * closing(window, time)).clamp(low, high)
    };
    let values: Vec<f32> = times.iter().map(value).collect();
    SourceCurve::new(&curve.name, Interpolation::Linear, &times, &values).unwrap_or_else(|| curve.clone())
}

/// Whether a gap is to be closed. `way` is the steps that lead to it. What goes one way throughout, as a conveyor or a
/// quarter turn of a propeller does, is meant to start again, unless it belongs to a body.
fn is_closed(gap: f32, way: impl Iterator<Item = f32>, is_body: bool) -> bool {
    gap >= NOISE && (is_body || gap <= 0.9 * way.sum::<f32>())
}

/// The share of a gap that is closed by `time`. It eases in and out, so that speeds at the seam stay as they were.
fn closing([start, end]: [f32; 2], time: f32) -> f32 {
    let share = ((time - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// In the order of [`Property`].
fn change(from: Transform, to: Transform) -> [Vec3; 3] {
    let turn = to.rotation * from.rotation.inverse();
    [to.translation - from.translation, (turn * turn.w.signum()).to_scaled_axis(), to.scale - from.scale]
}
