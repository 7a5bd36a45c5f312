//! The directional gaits, alone and blended with their neighbours.

use glam::{Quat, Vec3, Vec3Swizzles};

use crate::clip::Clip;
use crate::clips::strafes::neighbours;
use crate::skeleton::{Limb, LocalPose, ROOT, Side};

const PHASES: u32 = 60;

fn blend([a, b]: &[Clip; 2], weight: f32, phase: f32) -> LocalPose {
    a.pose_at(phase * a.duration).blend(&b.pose_at(phase * b.duration), weight)
}

fn position(pose: &LocalPose, limb: Limb, side: Side) -> Vec3 {
    pose.transform(limb.on(side)).translation.into()
}

/// Balls that fill a leg from mid-thigh to the toes, with the radii of the skin across the leg.
fn balls(pose: &LocalPose, side: Side) -> Vec<(Vec3, f32)> {
    let [hip, knee, ankle, toe] =
        [Limb::Thigh, Limb::Shin, Limb::Foot, Limb::Toe].map(|it| position(pose, it, side));
    let tip = pose.transform(Limb::Toe.on(side)).transform_point3(Vec3::Z * 0.06);
    let calf = knee.lerp(ankle, 0.3);
    let line = [
        (hip.lerp(knee, 0.7), 0.066),
        (knee, 0.052),
        (calf, 0.063),
        (ankle, 0.036),
        (toe, 0.05),
        (tip, 0.03),
    ];
    let between = |a: (Vec3, f32), b: (Vec3, f32)| {
        (0..=8).map(|step| step as f32 / 8.0).map(move |t| (a.0.lerp(b.0, t), a.1 + (b.1 - a.1) * t))
    };
    line.windows(2).flat_map(|pair| between(pair[0], pair[1])).collect()
}

#[test]
fn each_ring_travels_at_one_speed_every_45_degrees() {
    let pairs = neighbours();
    assert_eq!(pairs.len(), 16);
    for (index, [clip, _]) in pairs.iter().enumerate() {
        let velocity =
            Quat::from_rotation_y((45.0 * index as f32).to_radians()) * Vec3::Z * [1.4, 3.0][index / 8];
        for time in clip.frame_times() {
            assert!(
                clip.pose_at(time).translations[ROOT].abs_diff_eq(velocity * time, 1e-4),
                "{}",
                clip.name
            );
        }
        assert_eq!(clip.markers, [("left", 0.0), ("right", clip.duration / 2.0)], "{}", clip.name);
    }
}

#[test]
fn legs_never_pass_through_each_other() {
    let mut faults = Vec::new();
    for pair in neighbours() {
        let mut least = f32::MAX;
        for (weight, step) in (0..4).flat_map(|weight| (0..PHASES).map(move |step| (weight, step))) {
            let pose = blend(&pair, weight as f32 / 4.0, step as f32 / PHASES as f32);
            let [left, right] = Side::BOTH.map(|side| balls(&pose, side));
            let gaps = left.iter().flat_map(|a| right.iter().map(move |b| a.0.distance(b.0) - a.1 - b.1));
            least = gaps.fold(least, f32::min);
        }
        println!("{} to {}: legs {:.0} mm apart", pair[0].name, pair[1].name, least * 1e3);
        faults.extend((least < 0.0).then_some((pair[0].name, least)));
    }
    assert_eq!(faults, []);
}

#[test]
fn the_ball_of_a_standing_foot_stays_put_alone_and_nearly_so_in_a_blend() {
    let mut faults = Vec::new();
    for pair in neighbours() {
        // From when a heel-first foot has come flat until the toes leave.
        let [from, to] = if pair[0].name.starts_with("walk") { [0.1, 0.5] } else { [0.045, 0.34] };
        for (weight, limit) in [(0.0, 0.002), (0.5, 0.03)] {
            let mut drift = 0.0f32;
            for (side, landing) in [(Side::Left, 0.0), (Side::Right, 0.5)] {
                let ball = |share: f32| {
                    position(&blend(&pair, weight, landing + from + (to - from) * share), Limb::Toe, side)
                        .xz()
                };
                drift =
                    (0..=20).map(|step| ball(step as f32 / 20.0).distance(ball(0.0))).fold(drift, f32::max);
            }
            println!("{} and {weight} of {}: drift {:.1} mm", pair[0].name, pair[1].name, drift * 1e3);
            faults.extend((drift > limit).then_some((pair[0].name, weight, drift)));
        }
    }
    assert_eq!(faults, []);
}

#[test]
fn no_knee_locks() {
    let locks = |clip: &Clip, time: &f32| {
        let pose = clip.pose_at(*time);
        Side::BOTH
            .iter()
            .any(|&side| pose.rotations[Limb::Shin.on(side)].to_scaled_axis().x.to_degrees() <= 6.0)
    };
    let locked = |[clip, _]: [Clip; 2]| {
        let phases =
            clip.frame_times().into_iter().filter(|time| locks(&clip, time)).map(|time| time / clip.duration);
        phases.map(|phase| (clip.name, phase)).collect::<Vec<_>>()
    };
    assert_eq!(neighbours().into_iter().flat_map(locked).collect::<Vec<_>>(), []);
}
