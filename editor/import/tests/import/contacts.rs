//! What retargeting keeps: planted feet, the floor, and hands that meet.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, vec3};
use limber_debug::Gauges;
use limber_import::{LimbPart, Model, Side, SourceClip, Transfer, TransferSettings};
use limber_pose::Pose;

use crate::families::Keys::Turn;
use crate::families::*;
use crate::rigs::rigs;
use crate::support::assert_near;

fn retarget(source: &Model, character: &Model, without_ik: bool) -> SourceClip {
    let settings = TransferSettings { without_ik, ..TransferSettings::default() };
    Transfer::new(Arc::new(source.clone()), character, &settings).clips().next().unwrap()
}

/// Twice as wide, with legs of half the length.
fn dwarf() -> Model {
    UNREAL.shaped(|place| vec3(place.x * 2.0, place.y - 0.5 * (place.y - 0.12).clamp(0.0, 0.82), place.z))
}

#[test]
fn a_planted_foot_stays_while_the_body_turns_over_it() {
    // The hips turn about the left thigh, which turns back, and the right leg swings round with its knee bent.
    let turn = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
    let steps = || (0..=30).map(|step| step as f32 * 2.0);
    let source = MIXAMO.moving(
        "pivot",
        &[
            Keys::Shift("Hips", steps().map(|it| Vec3::X * 0.1 - turn(it) * Vec3::X * 0.1).collect()),
            Turn("Hips", Vec3::Y, steps().collect()),
            Turn("LeftUpLeg", Vec3::Y, steps().map(|it| -it).collect()),
            Turn("RightLeg", Vec3::X, vec![90.0, 130.0]),
        ],
    );
    let character = dwarf();
    let slide = |without_ik: bool| {
        let clip = retarget(&source, &character, without_ik);
        let [before, after] = [0.0, 1.0].map(|time| place(&character, &clip, "ball_l", time).0);
        assert!((after.y - 0.02).abs() < 1e-3, "{after}");
        before.distance(after)
    };
    // The thigh lies 0.22 m from the middle, where the file's would lie 0.046 m at that size. It turns 60 degrees.
    assert!((slide(true) - (0.22 - 0.1 * 0.41 / 0.9)).abs() < 1e-3, "{}", slide(true));
    assert!(slide(false) < 0.002, "{}", slide(false));
}

#[test]
fn hands_that_meet_in_the_file_meet_on_wider_shoulders_and_others_are_left_alone() {
    // Arms of 0.55 m from shoulders 0.4 m apart.
    let inwards = 90.0 + (0.2_f32 / 0.55).asin().to_degrees();
    let source = MIXAMO.moving(
        "clap",
        &[Turn("LeftArm", Vec3::Y, vec![0.0, -inwards]), Turn("RightArm", Vec3::Y, vec![0.0, inwards])],
    );
    let character = dwarf();
    let hands = |without_ik: bool, time: f32| {
        let clip = retarget(&source, &character, without_ik);
        ["hand_l", "hand_r"].map(|hand| place(&character, &clip, hand, time).0)
    };
    assert!(hands(true, 1.0)[0].distance(hands(true, 1.0)[1]) > 0.08);
    assert_near(hands(false, 1.0)[0], hands(false, 1.0)[1], 0.002);
    assert_near(hands(false, 0.5)[0], hands(true, 0.5)[0], 1e-5);
}

#[test]
fn hands_that_only_come_near_each_other_are_left_alone() {
    // The wrists get within 0.25 m, which is 0.45 arm lengths.
    let inwards = 90.0 + (0.075_f32 / 0.55).asin().to_degrees();
    let swings =
        [Turn("LeftArm", Vec3::Y, vec![0.0, -inwards]), Turn("RightArm", Vec3::Y, vec![0.0, inwards])];
    let (source, character) = (MIXAMO.moving("pass", &swings), dwarf());
    let [with, without] =
        [false, true].map(|it| place(&character, &retarget(&source, &character, it), "hand_l", 1.0).0);
    assert_near(with, without, 1e-5);
}

#[test]
fn feet_that_dip_into_the_floor_stay_on_it_and_a_step_down_goes_down() {
    let character = UNREAL.model();
    let ankle = |start: f32, depth: f32| {
        let source =
            MIXAMO.moving("down", &[Keys::Shift("Hips", vec![Vec3::Y * start, Vec3::NEG_Y * depth])]);
        place(&character, &retarget(&source, &character, false), "foot_l", 1.0).0.y
    };
    assert!((ankle(0.0, 0.03) - 0.12).abs() < 1e-3);
    // Legs of 0.82 m against 0.9 m.
    assert!((ankle(0.0, 0.18) - (0.12 - 0.164)).abs() < 1e-3);
    assert!((ankle(0.3, 0.045) - (0.12 - 0.041)).abs() < 1e-3);
}

/// A body in each frame of a clip, at 60 a second.
struct Gait {
    /// For each frame and side: the shoulder, the elbow, the wrist, the hip, the knee, the ankle and the toes.
    frames: Vec<[[Vec3; 7]; 2]>,
    rest: [[Vec3; 7]; 2],
    /// The readings of the gauges.
    slides: Vec<f32>,
    sinks: Vec<f32>,
}

impl Gait {
    /// `turn` makes it start out facing +Z.
    fn new(model: &Model, clip: &SourceClip, turn: Quat) -> Self {
        let parts = [&LimbPart::ARM[..], &LimbPart::LEG, &[LimbPart::Toes]].concat();
        let places = |pose: &Pose| {
            Side::BOTH.map(|side| {
                let joint = |part: usize| model.body().joint(side.part(parts[part])).unwrap();
                let place =
                    |part: usize| Vec3::from(pose.model_transform(&model.skeleton, joint(part)).translation);
                std::array::from_fn(|part| turn * place(part))
            })
        };
        let (mut pose, mut gauges) = (Pose::default(), Gauges::new(model.body()));
        let (mut slides, mut sinks) = (Vec::new(), Vec::new());
        let frame = |frame: usize| {
            clip.sample(&model.skeleton, frame as f32 / 60.0, &mut pose);
            gauges.watch(&model.skeleton, &pose, Affine3A::IDENTITY, 1.0 / 60.0);
            slides.extend(gauges.slide());
            sinks.extend(gauges.sink());
            places(&pose)
        };
        Self {
            frames: (0..(clip.duration * 60.0) as usize).map(frame).collect(),
            rest: places(model.skeleton.rest_pose()),
            slides,
            sinks,
        }
    }

    fn leg(&self) -> f32 {
        self.rest[0][3].distance(self.rest[0][4]) + self.rest[0][4].distance(self.rest[0][5])
    }

    /// The median speed over the ground of the slower foot's toes, in leg lengths a second.
    fn slide(&self) -> f32 {
        let mut speeds = self.slides.clone();
        speeds.sort_by(f32::total_cmp);
        speeds[speeds.len() / 2] / self.leg()
    }

    /// How far an ankle or toes are below where they rest, in each frame and in leg lengths.
    fn depths(&self) -> impl Iterator<Item = f32> {
        self.sinks.iter().map(|sink| sink.max(0.0) / self.leg())
    }
}

/// `LIMBER_CHARACTERS` can list further files, as `PATH` lists folders.
#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn a_captured_walk_keeps_its_arms_its_planted_feet_and_the_floor_on_real_characters() {
    let source = Model::load(rigs().join("../mocap/Walk1.bvh")).unwrap();
    // The performer starts out facing -X.
    let theirs = Gait::new(&source, &source.clips[0], Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    let files = ["Knight.glb", "../vrm/Godette_vrm_v4.vrm", "mannequiny.glb", "pab_arnaud.fbx"]
        .map(|it| rigs().join(it));
    let further: Vec<PathBuf> =
        std::env::var_os("LIMBER_CHARACTERS").iter().flat_map(std::env::split_paths).collect();
    let mut all_hold = true;
    for file in files.into_iter().chain(further) {
        let character = Model::load(&file).unwrap();
        let [ours, plain] = [false, true].map(|without_ik| {
            Gait::new(
                &character,
                &retarget(&source, &character, without_ik),
                character.body().facing.inverse(),
            )
        });
        let miss = |gait: &Gait, bones: &[usize], frames: usize| {
            let frames =
                gait.frames.iter().zip(&theirs.frames).take(frames).flat_map(|(a, b)| a.iter().zip(b));
            let angles = frames.flat_map(|(a, b)| {
                bones.iter().map(|&at| (a[at + 1] - a[at]).angle_between(b[at + 1] - b[at]))
            });
            angles.fold(0.0, f32::max).to_degrees()
        };
        // After 85 s the performer's hands meet, and IK takes the arms.
        let (arms, limbs) = (miss(&ours, &[0, 1], 85 * 60), miss(&plain, &[0, 1, 3, 4], usize::MAX));
        let sinks = ours.depths().zip(theirs.depths()).map(|(a, b)| (a - b) * ours.leg()).fold(0.0, f32::max);
        let [slides, slides_plain] = [&ours, &plain].map(|gait| gait.slide() / theirs.slide());
        println!(
            "{}: arms {arms:.2}°, limbs without IK {limbs:.2}°, legs {:.1}°, slide {slides:.2}x ({slides_plain:.2}x without IK), sinks {:.1} mm more",
            file.file_name().unwrap().display(),
            miss(&ours, &[3, 4], usize::MAX),
            sinks * 1000.0
        );
        all_hold &= arms < 2.0 && limbs < 2.0 && slides <= 1.25 && sinks <= 0.01;
    }
    assert!(all_hold, "a figure above is out of bounds");
}

#[test]
fn a_dog_stays_on_the_floor_in_a_file_that_has_a_gallop() {
    let mut source = DOG.moving("stand", &[Turn("head", Vec3::Y, vec![0.0, 20.0])]);
    let stretched = ["hind1.L", "hind1.R"].map(|thigh| Turn(thigh, Vec3::X, vec![80.0, 90.0]));
    source.clips.push(clip(&source, "gallop", &stretched));
    let character = DOG.shaped(|place| place * vec3(1.0, 2.0, 1.5));
    let clip = retarget(&source, &character, false);
    for (paw, height) in [("hind4.L", 0.04), ("front4.L", 0.02)] {
        let at = place(&character, &clip, paw, 0.5).0;
        assert!((at.y - height).abs() < 1e-3, "{paw} is at {at}");
    }
}
