//! Times the pose path on each back end: `cargo bench -p limber-pose --bench pose`.
//!
//! The character has 67 joints. As in motion capture, every joint turns and the hips move too.

use std::hint::black_box;
use std::time::Instant;

use limber_pose::glam::{Mat4, Quat, Vec3};
use limber_pose::{Backend, Pose, Skeleton, Transform};
use limber_pose::{ClipKeys, Precision};

const FRAMES: usize = 41;
/// About what the compiler gives a joint of a person, in radians and metres.
const STEP: f32 = 1.5e-3;
const DURATION: f32 = 4.0 / 3.0;
/// Rounds are short and interleaved, and the quickest counts, so that other programs matter little.
const ROUNDS: usize = 400;
const CALLS_PER_ROUND: u32 = 500;

type Job = fn(&mut Character, Backend);

const JOBS: [(&str, Job); 5] = [
    ("sample", Character::sample),
    ("blend", Character::blend),
    ("add", Character::add),
    ("matrices", Character::matrices),
    ("frame", Character::frame),
];

struct Character {
    skeleton: Skeleton,
    clips: [ClipKeys; 4],
    time: f32,
    poses: [Pose; 3],
    matrices: Vec<Mat4>,
}

impl Character {
    fn new() -> Self {
        let skeleton = humanoid();
        let clips: [ClipKeys; 4] = std::array::from_fn(|index| clip(&skeleton, index as f32));
        let mut poses = std::array::from_fn(|_| Pose::new(skeleton.len()));
        for (pose, clip) in poses.iter_mut().zip(&clips) {
            clip.sample(Backend::best(), 0.0, pose);
        }
        Self { clips, time: 0.0, poses, matrices: vec![Mat4::IDENTITY; skeleton.len()], skeleton }
    }

    fn advance(&mut self) -> f32 {
        self.time = if self.time < DURATION - 0.02 { self.time + 1.0 / 60.0 } else { 0.001 };
        self.time
    }

    fn sample(&mut self, backend: Backend) {
        let time = self.advance();
        self.clips[0].sample(backend, time, &mut self.poses[0]);
    }

    fn blend(&mut self, backend: Backend) {
        let [pose, other, _] = &mut self.poses;
        pose.blend(backend, other, black_box(1e-4), None);
    }

    fn add(&mut self, backend: Backend) {
        let [pose, difference, _] = &mut self.poses;
        pose.add(backend, difference, black_box(1e-4), None);
    }

    fn matrices(&mut self, backend: Backend) {
        self.poses[0].model_matrices_with(backend, &self.skeleton, &mut self.matrices);
    }

    /// Samples four clips, blends them and builds model matrices.
    fn frame(&mut self, backend: Backend) {
        let time = self.advance();
        let [first, second, third] = &mut self.poses;
        self.clips[0].sample(backend, time, first);
        self.clips[1].sample(backend, time, second);
        first.blend(backend, second, 0.3, None);
        self.clips[2].sample(backend, time, second);
        self.clips[3].sample(backend, time, third);
        second.blend(backend, third, 0.6, None);
        first.blend(backend, second, 0.5, None);
        self.matrices(backend);
    }
}

/// Hips, a spine and head, two arms with five fingers each, and two legs, depth first.
fn humanoid() -> Skeleton {
    let mut parents = vec![None];
    let mut chain = |from: usize, length: usize| {
        (0..length).fold(from, |parent, _| {
            parents.push(Some(parent));
            parents.len() - 1
        })
    };
    let chest = chain(0, 4);
    chain(chest, 4);
    for _arm in 0..2 {
        let hand = chain(chest, 4);
        for _finger in 0..5 {
            chain(hand, 4);
        }
    }
    for _leg in 0..2 {
        chain(0, 5);
    }
    let rest = Transform { translation: Vec3::new(0.0, 0.1, 0.0), ..Transform::IDENTITY };
    let joints =
        parents.into_iter().enumerate().map(|(joint, parent)| (format!("joint {joint}"), parent, rest));
    Skeleton::new(joints).expect("parents come first")
}

fn clip(skeleton: &Skeleton, variety: f32) -> ClipKeys {
    let frame = |frame: usize| -> Pose {
        let animate = |(joint, rest): (usize, Transform)| {
            let phase = frame as f32 * 0.157 + joint as f32 + variety;
            let wave = Vec3::new(phase.sin(), (phase + 1.0).sin(), (2.0 * phase).cos());
            let translation = if joint == 0 { Vec3::Y + 0.05 * wave } else { rest.translation };
            Transform { translation, rotation: Quat::from_scaled_axis(0.5 * wave), ..rest }
        };
        skeleton.rest_pose().iter().enumerate().map(animate).collect()
    };
    let frames: Vec<Pose> = (0..FRAMES).map(frame).collect();
    ClipKeys::from_frames(DURATION, &frames, Precision::uniform(STEP)).expect("the frames are valid")
}

fn nanoseconds_per_call(job: Job, character: &mut Character, backend: Backend) -> f64 {
    let start = Instant::now();
    for _ in 0..CALLS_PER_ROUND {
        job(black_box(character), backend);
    }
    start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS_PER_ROUND)
}

fn main() {
    let mut character = Character::new();
    let mut table: Vec<_> =
        Backend::available().map(|backend| (backend, [f64::INFINITY; JOBS.len()])).collect();
    for _ in 0..ROUNDS {
        for (backend, times) in &mut table {
            for (time, (_, job)) in times.iter_mut().zip(JOBS) {
                *time = time.min(nanoseconds_per_call(job, &mut character, *backend));
            }
        }
    }

    println!(
        "{} joints, {} bytes a clip. Nanoseconds a call; a frame is 4 samples, 3 blends and matrices.\n",
        character.skeleton.len(),
        character.clips[0].size_in_bytes()
    );
    println!("{:<10}{}{:>12}", "back end", JOBS.map(|(name, _)| format!("{name:>10}")).concat(), "vs scalar");
    let (_, [.., scalar_frame]) = table[table.len() - 1];
    for (backend, times @ [.., frame]) in table {
        let columns = times.map(|time| format!("{time:>10.0}")).concat();
        println!("{:<10}{columns}{:>11.1}x", backend.name(), scalar_frame / frame);
    }
}
