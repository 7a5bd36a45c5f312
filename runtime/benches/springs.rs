//! Times forty spring joints with eight colliders beside a plain blend of four clips:
//! `cargo bench -p limber-runtime --bench springs`.
//!
//! With the name of one case after `--`, it only plays 1,000 frames of that, for
//! `valgrind --tool=callgrind --toggle-collect='*Case*play*'`.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use glam::{Mat4, Vec3};
use limber_import::Model;
use limber_runtime::{Detail, Instance, Scratch, Skeleton, Transform};
use limber_testing::Sketch;

const FRAMES: u32 = 1000;
/// The cases take turns, and the quickest round of each counts.
const ROUNDS: usize = 200;
const STRANDS: u8 = 8;
const LINKS: usize = 5;

const BLEND: &str = "<RangeBlend(value: 0.5, inputs: [\
    (pose: <RangeBlend(value: 0.5, inputs: [(pose: @walk), (pose: @jog, at: 1)])>), \
    (pose: <RangeBlend(value: 0.5, inputs: [(pose: @walk_heavy), (pose: @run, at: 1)])>, at: 1)])>";

/// The mannequin with a skirt.
fn model() -> Model {
    let mannequin = Model::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/mannequin.glb"));
    let Model { skeleton, clips, .. } = mannequin.expect("the mannequin is in the checkout");
    let own = |joint: usize| {
        (skeleton.names()[joint].clone(), skeleton.parent(joint), skeleton.rest_pose().joint(joint))
    };
    let mut joints: Vec<_> = (0..skeleton.len()).map(own).collect();
    for strand in 0..STRANDS {
        let (sin, cos) = (std::f32::consts::TAU * f32::from(strand) / f32::from(STRANDS)).sin_cos();
        let out = Vec3::new(sin, 0.0, cos);
        for link in 0..LINKS {
            let parent = if link == 0 { skeleton.find("hips") } else { Some(joints.len() - 1) };
            let translation = if link == 0 { 0.19 * out } else { 0.02 * out - 0.1 * Vec3::Y };
            joints.push((
                format!("skirt{strand}_{link}"),
                parent,
                Transform { translation, ..Transform::IDENTITY },
            ));
        }
    }
    Model::new(Skeleton::new(joints).expect("parents come first"), clips).expect("the clips fit")
}

/// Every joint meets every collider, and the legs kick the skirt.
fn springs() -> String {
    let chain =
        |strand| format!("(joint: 'skirt{strand}_0', keys: [(stiffness: 0.6, drag: 0.1, gravity: 0.3)]),");
    let capsule = |joint| {
        format!("(label: '{joint}', joint: '{joint}', shape: Capsule, to: (0, -0.4, 0), radius: 0.08),")
    };
    let sphere = |(joint, radius)| format!("(label: '{joint}', joint: '{joint}', radius: {radius}),");
    let chains: String = (0..STRANDS).map(chain).collect();
    let capsules = ["thigh_l", "thigh_r", "shin_l", "shin_r"].map(capsule).concat();
    let spheres = [("hips", 0.16), ("chest", 0.15), ("hand_l", 0.06), ("hand_r", 0.06)].map(sphere).concat();
    format!("<SpringBones(pose: {BLEND}, chains: [{chains}], colliders: [{capsules}{spheres}])>")
}

struct Case {
    name: &'static str,
    dt: f32,
    instance: Instance,
    scratch: Scratch,
    matrices: Vec<Mat4>,
}

impl Case {
    #[inline(never)]
    fn play(&mut self) {
        let graph = self.instance.graph().clone();
        for _ in 0..FRAMES {
            self.instance.update(self.dt).expect("the step is valid");
            let world = self.instance.world_transform() * self.instance.root_motion().to_affine();
            self.instance.set_world_transform(world).expect("the place is finite");
            let pose = self.instance.pose(&mut self.scratch, Detail::Full).expect("this detail has a pose");
            pose.model_matrices(graph.skeleton(), black_box(&mut self.matrices));
        }
    }
}

fn main() {
    let (model, springs) = (model(), springs());
    let cases = [
        ("blend", BLEND, 60.0),
        ("springs-60", &springs, 60.0),
        ("springs-144", &springs, 144.0),
        ("springs-59", &springs, 59.0),
        ("springs-30", &springs, 30.0),
    ];
    let mut cases = cases.map(|(name, node, rate)| Case {
        name,
        dt: 1.0 / rate,
        instance: Instance::new(Sketch::on(&model, &format!("result {node}")).graph("default")),
        scratch: Scratch::new(&model.skeleton),
        matrices: vec![Mat4::IDENTITY; model.skeleton.len()],
    });
    if let Some(case) = cases.iter_mut().find(|case| std::env::args().any(|word| word == case.name)) {
        return case.play();
    }
    let mut quickest = cases.each_ref().map(|_| f64::MAX);
    for _ in 0..ROUNDS {
        for (case, quickest) in cases.iter_mut().zip(&mut quickest) {
            let start = Instant::now();
            case.play();
            *quickest = quickest.min(start.elapsed().as_secs_f64() * 1e9 / f64::from(FRAMES));
        }
    }
    println!(
        "{} joints. Nanoseconds a frame.\n\n{:<14}{:>8}{:>10}{:>10}",
        model.skeleton.len(),
        "",
        "frame",
        "springs",
        "in blends"
    );
    for (case, frame) in cases.iter().zip(quickest) {
        let added = frame - quickest[0];
        println!("{:<14}{frame:>8.0}{added:>10.0}{:>10.2}", case.name, added / quickest[0]);
    }
}
