//! Stick figures with any names, proportions and joint axes, and random motion for them.

use glam::{Quat, Vec3, vec3};
use limber_import::{Model, SourceClip, Track};
use limber_pose::{Pose, Skeleton, Transform};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Hips, spine, head, then the arm and the leg with `#` for the side, and the words for left and right.
pub type Names = (&'static str, [&'static str; 2]);

pub const MIXAMO: Names = ("Hips Spine Head #Arm #ForeArm #Hand #UpLeg #Leg #Foot", ["Left", "Right"]);
pub const UNREAL: Names =
    ("pelvis spine_01 head upperarm_# lowerarm_# hand_# thigh_# calf_# foot_#", ["l", "r"]);
pub const CMU: Names = ("root thorax head #humerus #radius #hand #femur #tibia #foot", ["l", "r"]);

pub const HIPS: usize = 0;
/// The first joint of each limb: the left arm and leg, then the right.
pub const LIMBS: [usize; 4] = [3, 6, 9, 12];
pub const ANKLE_HEIGHT: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct Person {
    pub names: Names,
    pub prefix: &'static str,
    pub leg: f32,
    /// How far the arms hang below the horizontal, in radians.
    pub droop: f32,
    /// Metres in a unit.
    pub unit: f32,
    /// Seeds the directions of the joints' axes.
    pub axes: u64,
}

pub const PERSON: Person = Person { names: MIXAMO, prefix: "", leg: 0.8, droop: 0.0, unit: 1.0, axes: 1 };

fn rotation(random: &mut Xoshiro256PlusPlus, most: f32) -> Quat {
    Quat::from_scaled_axis(Vec3::from_array([0; 3].map(|_| random.random_range(-most..most))))
}

impl Person {
    pub fn skeleton(self) -> Skeleton {
        let hip = ANKLE_HEIGHT + self.leg;
        let mut places =
            vec![(None, Vec3::Y * hip), (Some(0), Vec3::Y * (hip + 0.3)), (Some(1), Vec3::Y * (hip + 0.7))];
        let words: Vec<&str> = self.names.0.split(' ').collect();
        let mut names: Vec<String> = words[..3].iter().map(|&word| word.to_owned()).collect();
        for (side, x) in self.names.1.into_iter().zip([1.0, -1.0]) {
            let arm =
                (1, vec3(0.2 * x, hip + 0.5, 0.0), vec3(x * self.droop.cos(), -self.droop.sin(), 0.0) * 0.3);
            for (top, start, bone) in [arm, (0, vec3(0.1 * x, hip, 0.0), Vec3::NEG_Y * self.leg / 2.0)] {
                let first = places.len();
                places.extend([
                    (Some(top), start),
                    (Some(first), start + bone),
                    (Some(first + 1), start + 2.0 * bone),
                ]);
            }
            names.extend(words[3..].iter().map(|word| word.replace('#', side)));
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.axes);
        let axes: Vec<Quat> = places.iter().map(|_| rotation(&mut random, 3.0)).collect();
        let joints = places.iter().zip(names).enumerate().map(|(joint, (&(parent, place), name))| {
            let (origin, back) =
                parent.map_or((Vec3::ZERO, Quat::IDENTITY), |it: usize| (places[it].1, axes[it].inverse()));
            let translation = back * (place - origin) / self.unit;
            (
                format!("{}{name}", self.prefix),
                parent,
                Transform { translation, rotation: back * axes[joint], scale: Vec3::ONE },
            )
        });
        Skeleton::new(joints).unwrap()
    }

    pub fn still(self) -> Model {
        Model::new(self.skeleton(), Vec::new()).unwrap()
    }

    /// A clip of one second that starts at rest. Every joint turns at random, and the hips go by `travel`.
    pub fn moving(self, seed: u64, travel: Vec3) -> Model {
        let (skeleton, mut random) = (self.skeleton(), Xoshiro256PlusPlus::seed_from_u64(seed));
        let start = skeleton.rest_pose().joint(HIPS).translation;
        let mut tracks = vec![Track::translation(HIPS, &[(0.0, start), (1.0, start + travel / self.unit)])];
        for (joint, rest) in skeleton.rest_pose().iter().enumerate() {
            let mut turned = || rest.rotation * rotation(&mut random, 0.7);
            tracks.push(Track::rotation(joint, &[(0.0, rest.rotation), (0.5, turned()), (1.0, turned())]));
        }
        Model::new(skeleton, vec![SourceClip::new("dance", tracks).unwrap()]).unwrap()
    }
}

/// Each joint's position and rotation in model space.
pub fn placed(skeleton: &Skeleton, clip: &SourceClip, time: f32) -> Vec<(Vec3, Quat)> {
    let mut pose = Pose::default();
    clip.sample(skeleton, time, &mut pose);
    let place = |joint| pose.model_transform(skeleton, joint).to_scale_rotation_translation();
    (0..skeleton.len()).map(place).map(|(_, rotation, position)| (position, rotation)).collect()
}
