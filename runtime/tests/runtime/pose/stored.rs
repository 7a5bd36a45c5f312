//! Pose data as it is written to and read from an export.

use limber_runtime::glam::Mat4;
use limber_runtime::parts::{Precision, RootTrack};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::*;

/// Checks that `value` survives a round trip, that no shorter prefix loads, and that whatever loads
/// after random damage passes `play`.
fn survives_damage<T>(value: &T, play: impl Fn(T, &mut Random))
where
    T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug,
{
    let bytes = postcard::to_allocvec(value).unwrap();
    assert_eq!(&postcard::from_bytes::<T>(&bytes).unwrap(), value);
    assert!((0..bytes.len()).all(|length| postcard::from_bytes::<T>(&bytes[..length]).is_err()));

    let mut random = Random::new(7);
    let mut loaded = 0;
    for _ in 0..4000 {
        let mut damaged = bytes.clone();
        for _ in 0..=random.below(3) {
            // Counts and indices come first, so they get half of the damage.
            let reach = [bytes.len(), bytes.len().min(48)][random.below(2)];
            damaged[random.below(reach)] = [0, 1, 0x7F, 0x80, 0xFF, random.below(256) as u8][random.below(6)];
        }
        if let Ok(value) = postcard::from_bytes(&damaged) {
            play(value, &mut random);
            loaded += 1;
        }
    }
    assert!((100..3900).contains(&loaded), "{loaded} damaged copies loaded, so the test proves little");
}

#[test]
fn a_loaded_skeleton_gives_finite_matrices() {
    survives_damage(&Random::new(8).skeleton(10), |skeleton, _| {
        let mut matrices = vec![Mat4::NAN; skeleton.len()];
        skeleton.rest_pose().model_matrices(&skeleton, &mut matrices);
        assert!(matrices.iter().all(Mat4::is_finite));
        assert!((0..skeleton.len()).all(|joint| skeleton.parent(joint).is_none_or(|parent| parent < joint)));
    });
}

#[test]
fn a_loaded_clip_gives_finite_poses() {
    let mut random = Random::new(9);
    let frames: Vec<Pose> = (0..4).map(|_| random.pose(3)).collect();
    for precision in [Precision::Bits16, Precision::Float] {
        let clip = ClipKeys::from_timed_frames(&[0.0, 0.4, 0.4, 1.0], &frames, precision).unwrap();
        survives_damage(&clip, |clip, random| {
            for time in [0.0, 0.2, 0.7, clip.duration() * random.between(0.0, 1.0), clip.duration()] {
                for joint in sample(&clip, time).iter() {
                    assert!(joint.to_affine().is_finite() && joint.rotation.is_normalized(), "{joint:?}");
                }
            }
        });
    }
}

#[test]
fn a_loaded_root_track_gives_finite_motion() {
    let track = RootTrack::from_samples(&[(Vec3::ZERO, 0.0), (Vec3::ONE, 1.0), (Vec3::Z, 2.0)]).unwrap();
    survives_damage(&track, |track, random| {
        let (position, yaw) = track.at(random.between(-0.1, 1.1));
        assert!(position.is_finite() && yaw.is_finite());
    });
}

#[test]
fn keys_take_two_bytes_each_whatever_their_value() {
    let mut random = Random::new(10);
    let mut size = |frames: usize| {
        let frames: Vec<Pose> = (0..frames).map(|_| random.pose(8)).collect();
        postcard::to_allocvec(&ClipKeys::from_frames(1.0, &frames, Precision::Bits16).unwrap()).unwrap().len()
    };
    assert_eq!(size(17) - size(9), 8 * 8 * 10 * 2);
}
