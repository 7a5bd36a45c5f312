//! Pose data as it comes from a file, which may be damaged.

use limber_pose::glam::Mat4;
use limber_pose::{ClipEncoder, Precision, RawKeys, RootTrack};

use super::*;

const TRIES: usize = 4000;

impl Random {
    fn damage_float(&mut self, number: &mut f32) {
        *number = [0.0, -1.0, 1e-40, 1e8, f32::MAX, f32::NAN, self.between(-2.0, 2.0)][self.below(7)];
    }

    fn damage_bytes(&mut self, bytes: &mut Vec<u8>) {
        let at = self.below(bytes.len());
        match self.below(8) {
            0 => bytes.truncate(at),
            _ => bytes[at] = [0, 1, 0x7F, 0x80, 0xFF, self.below(256) as u8][self.below(6)],
        }
    }

    fn damage_keys(&mut self, raw: &mut RawKeys) {
        let span = self.below(raw.spans.len());
        let span = &mut raw.spans[span];
        match self.below(12) {
            0 => raw.joints = self.below(20) as u16,
            1 => self.damage_float(&mut raw.duration),
            2 => self.damage_float(&mut span.begins),
            3 => self.damage_float(&mut span.first_time),
            4 => self.damage_float(&mut span.frames_per_second),
            5 => span.first_frame = self.below(6) as u32,
            6 => span.last_frame = [0, 1, 2, 3, 4, u32::MAX][self.below(6)],
            7 => raw.forms[0][self.below(3)] = self.below(6) as u8,
            8 => self.damage_bytes(&mut raw.windows),
            9 => self.damage_bytes(&mut raw.constants),
            10 => self.damage_bytes(&mut raw.channels),
            _ => self.damage_bytes(&mut raw.keys),
        }
    }
}

/// `attempt` damages some data, plays it if it is accepted, and says whether it was.
fn survives_damage(mut attempt: impl FnMut(&mut Random) -> bool) {
    let mut random = Random::new(7);
    let loaded = (0..TRIES).filter(|_| attempt(&mut random)).count();
    assert!(
        (100..TRIES - 100).contains(&loaded),
        "{loaded} damaged copies loaded, so the test proves little"
    );
}

#[test]
fn an_accepted_skeleton_gives_finite_matrices() {
    let intact = Random::new(8).skeleton(10);
    survives_damage(|random| {
        let mut channels: Vec<[f32; 10]> = intact.rest_pose().iter().map(Transform::to_channels).collect();
        let mut parents: Vec<Option<usize>> = (0..10).map(|joint| intact.parent(joint)).collect();
        let (joint, channel) = (random.below(10), random.below(10));
        random.damage_float(&mut channels[joint][channel]);
        parents[random.below(10)] = Some(random.below(5));
        let joints = parents
            .into_iter()
            .zip(channels)
            .map(|(parent, rest)| ("", parent, Transform::from_channels(rest)));
        let Ok(skeleton) = Skeleton::new(joints) else { return false };
        let mut matrices = vec![Mat4::NAN; skeleton.len()];
        skeleton.rest_pose().model_matrices(&skeleton, &mut matrices);
        assert!(matrices.iter().all(Mat4::is_finite));
        assert!((0..skeleton.len()).all(|joint| skeleton.parent(joint).is_none_or(|parent| parent < joint)));
        true
    });
}

#[test]
fn an_accepted_clip_gives_finite_poses() {
    let mut random = Random::new(9);
    let still = random.pose(8);
    let frames: Vec<Pose> = (0..4).map(|_| random.pose(3).iter().chain(still.iter()).collect()).collect();
    for precision in [Precision::uniform(0.02), Precision::FULL] {
        let intact = ClipEncoder::new(&[0.0, 0.4, 0.4, 1.0], &frames).unwrap().encode(|_| precision);
        assert_eq!(ClipKeys::try_from(RawKeys::from(&intact)).unwrap(), intact);
        survives_damage(|random| {
            let mut raw = RawKeys::from(&intact);
            random.damage_keys(&mut raw);
            let Ok(clip) = ClipKeys::try_from(raw) else { return false };
            for time in [0.0, 0.2, 0.7, clip.duration() * random.between(0.0, 1.0), clip.duration()] {
                for joint in sample(&clip, time).iter() {
                    assert!(joint.to_affine().is_finite() && joint.rotation.is_normalized(), "{joint:?}");
                }
            }
            true
        });
    }
}

#[test]
fn an_accepted_root_track_gives_finite_motion() {
    let intact = RootTrack::from_samples(&[(Vec3::ZERO, 0.0), (Vec3::ONE, 1.0), (Vec3::Z, 2.0)]).unwrap();
    assert_eq!(RootTrack::from_timed_samples(intact.samples()).unwrap(), intact);
    survives_damage(|random| {
        let mut samples: Vec<_> = intact.samples().collect();
        let (fraction, position, yaw) = &mut samples[random.below(3)];
        let numbers = [fraction, &mut position.x, yaw];
        let number = random.below(3);
        random.damage_float(numbers[number]);
        let Ok(track) = RootTrack::from_timed_samples(samples) else { return false };
        let (position, yaw) = track.at(random.between(-0.1, 1.1));
        assert!(position.is_finite() && yaw.is_finite());
        true
    });
}
