use limber_pose::Precision;
use limber_pose::glam::{Mat4, Vec4};

use super::*;

/// The bits after each step of a seeded run through every kernel.
fn trace(backend: Backend, seed: u64, joints: usize) -> Vec<(&'static str, Vec<u32>)> {
    let mut random = Random::new(seed);
    let skeleton = random.skeleton(joints);
    let mut trace = Vec::new();
    let mut record = |step, pose: &Pose| {
        let numbers = |t: Transform| [t.translation.extend(0.0), t.rotation.into(), t.scale.extend(0.0)];
        let mut matrices = vec![Mat4::NAN; joints];
        pose.model_matrices_with(backend, &skeleton, &mut matrices);
        let all = pose.iter().flat_map(numbers).flat_map(|four: Vec4| four.to_array());
        let all: Vec<f32> = all.chain(matrices.iter().flat_map(Mat4::to_cols_array)).collect();
        assert!(all.iter().all(|number| number.is_finite()), "{step} on {backend:?}");
        trace.push((step, all.into_iter().map(f32::to_bits).collect()));
    };

    let (mut pose, mut other) = (Pose::new(joints), Pose::default());
    record("identity", &pose);
    for (precision, out) in [(Precision::uniform(0.02), &mut pose), (Precision::FULL, &mut other)] {
        let frames: Vec<Pose> = (0..4).map(|_| random.pose(joints)).collect();
        let clip = ClipKeys::from_frames(1.0, &frames, precision).unwrap();
        clip.sample(backend, random.between(-0.1, 1.1), out);
        record("sample", out);
    }
    let mask = random.mask(joints);
    for mask in [None, Some(mask.as_slice())] {
        pose.blend(backend, &other, random.between(0.0, 1.0), mask);
        record("blend", &pose);
        pose.add(backend, &other, random.between(0.0, 1.0), mask);
        record("add", &pose);
        pose.blend_in_model_space(backend, &skeleton, &mut other.clone(), random.between(0.0, 1.0), mask);
        record("blend in model space", &pose);
    }
    for joint in 0..joints {
        let transform = pose.joint(joint);
        let length = [0.0, -0.0, 1e-20, 0.5, 1.0, 3.0][random.below(6)];
        pose.set_joint(joint, Transform { rotation: transform.rotation * length, ..transform });
    }
    record("odd lengths", &pose);
    pose.normalize(backend);
    record("normalize", &pose);
    trace
}

#[test]
fn every_back_end_gives_the_scalar_bits() {
    for seed in 0..20 {
        for joints in JOINT_COUNTS {
            let expected = trace(Backend::SCALAR, seed, joints);
            for backend in Backend::available() {
                for (actual, expected) in trace(backend, seed, joints).iter().zip(&expected) {
                    assert!(actual == expected, "{} on {backend:?}, seed {seed}, {joints} joints", actual.0);
                }
            }
        }
    }
}

#[test]
fn the_back_ends_on_offer_are_those_of_the_processor() {
    let mut expected = vec!["scalar"];
    #[cfg(target_arch = "x86_64")]
    {
        expected.insert(0, "sse2");
        if is_x86_feature_detected!("avx2") {
            expected.insert(0, "avx2");
        }
    }
    if cfg!(target_arch = "aarch64") {
        expected.insert(0, "neon");
    }
    if cfg!(all(target_arch = "wasm32", target_feature = "simd128")) {
        expected.insert(0, "simd128");
    }
    assert_eq!(Backend::available().map(Backend::name).collect::<Vec<_>>(), expected);
    assert_eq!(Backend::best().name(), expected[0]);
}
