//! Times 10,000 `hero`s in a plain loop and on rayon's threads:
//! `cargo bench -p limber-runtime --features rayon --bench crowd`.
//! With `-- EXPORT…` it only compares far characters of those files with near ones.

#[path = "../examples/crowd/extra.rs"]
mod extra;
#[path = "../tests/runtime/hero.rs"]
mod hero;

use std::sync::Arc;
use std::time::Instant;

use limber_runtime::glam::Mat4;
use limber_runtime::parallel::{self, ScratchPool};
use limber_runtime::{Detail, Graph, Instance, Scratch};

const CHARACTERS: usize = 10_000;
/// So many stay in the caches, and do all that a crowd does.
const FEW: usize = 70;
/// A crowd that a game might show from afar.
const DISTANT: usize = 1000;
/// Frames that let the crowd spread over its states before any is timed.
const SETTLING: usize = 100;
/// The two crowds take turns, frame by frame, and the median counts.
const FRAMES: usize = 200;

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// The median nanoseconds of one character's update in a crowd: in a plain loop, and with `update_all`.
fn updates(characters: usize) -> [f64; 2] {
    let (mut instances, extras) =
        extra::crowd(&hero::graph(), characters).expect("the hero has these parameters");
    let mut times = [Vec::new(), Vec::new()];
    for frame in 0..SETTLING + FRAMES {
        let mut crowd = instances.iter_mut().zip(&extras);
        crowd.try_for_each(|(instance, extra)| extra.steer(instance, frame)).expect("inputs are finite");
        let time = milliseconds(|| match frame % 2 {
            0 => instances.iter_mut().try_for_each(|it| it.update(extra::STEP)).expect("the step is valid"),
            _ => Instance::update_all(&mut instances, extra::STEP).expect("the step is valid"),
        });
        times[frame % 2].extend((frame >= SETTLING).then_some(time * 1e6 / characters as f64));
    }
    times.map(|mut times| *times.select_nth_unstable_by(FRAMES / 4, f64::total_cmp).1)
}

/// Prints what a character's whole frame costs at each level of detail. Four crowds take turns, and the median counts.
fn far_characters(name: &str, graph: &Arc<Graph>) {
    let (skeleton, speed) = (graph.skeleton(), graph.parameter::<f32>("speed").ok());
    let member = |seed: u64| {
        let mut instance = Instance::with_seed(graph.clone(), seed);
        if let Some(speed) = speed {
            instance.set(speed, (seed % 7) as f32).expect("the speed is finite");
        }
        instance.update(seed as f32 * 0.01).expect("the step is valid");
        instance
    };
    let mut crowds = [Detail::Full, Detail::FewerJoints, Detail::Far, Detail::NoPose].map(|detail| {
        let instances: Vec<Instance> = (0..DISTANT as u64).map(member).collect();
        (detail, instances, vec![Mat4::IDENTITY; DISTANT * skeleton.len()], Vec::new())
    });
    let mut scratch = Scratch::new(skeleton);
    for frame in 0..SETTLING + FRAMES {
        for (detail, instances, matrices, times) in &mut crowds {
            let time = milliseconds(|| {
                Instance::update_all(instances, extra::STEP).expect("the step is valid");
                for (instance, matrices) in instances.iter_mut().zip(matrices.chunks_mut(skeleton.len())) {
                    if let Some(pose) = instance.pose(&mut scratch, *detail) {
                        pose.model_matrices(skeleton, matrices);
                    }
                }
            });
            times.extend((frame >= SETTLING).then_some(time * 1e6 / DISTANT as f64));
        }
    }
    let [full, fewer, far, unseen] =
        crowds.map(|(.., mut times)| *times.select_nth_unstable_by(FRAMES / 2, f64::total_cmp).1);
    println!(
        "A frame of {name} among {DISTANT}, with {} joints: {full:.0} ns in full, {fewer:.0} with fewer joints, \
         {far:.0} far ({:.0}%), and {unseen:.0} without a pose.",
        skeleton.len(),
        100.0 * far / full
    );
}

fn main() {
    let files: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    for file in &files {
        far_characters(file, &Arc::new(Graph::open(file).unwrap_or_else(|error| panic!("{error}"))));
    }
    if !files.is_empty() {
        return;
    }
    far_characters("hero", &hero::graph());
    for characters in [FEW, CHARACTERS] {
        let [plain, all] = updates(characters);
        println!("An update among {characters}: {plain:.0} ns in a loop, and {all:.0} ns with update_all.");
    }
    let graph = hero::graph();
    let crowd = || extra::crowd(&graph, CHARACTERS).expect("the hero has these parameters");
    let ((mut plain_instances, mut plain_extras), (mut instances, mut extras)) = (crowd(), crowd());
    let (mut scratch, pool) = (Scratch::new(graph.skeleton()), ScratchPool::new(graph.skeleton()));

    let mut frames = Vec::new();
    for frame in 0..SETTLING + FRAMES {
        let steer = |instances: &mut [_], extras: &[extra::Extra]| {
            let mut crowd = instances.iter_mut().zip(extras);
            crowd.try_for_each(|(instance, extra)| extra.steer(instance, frame)).expect("inputs are finite");
        };
        steer(&mut plain_instances, &plain_extras);
        let plain_update = milliseconds(|| {
            plain_instances.iter_mut().try_for_each(|it| it.update(extra::STEP)).expect("the step is valid");
        });
        let plain_pose = milliseconds(|| {
            let crowd = plain_instances.iter_mut().zip(&mut plain_extras);
            crowd.for_each(|(instance, extra)| extra.show(instance, &mut scratch, &graph));
        });
        steer(&mut instances, &extras);
        let update =
            milliseconds(|| parallel::update(&mut instances, extra::STEP).expect("the step is valid"));
        let pose = milliseconds(|| {
            parallel::for_each(&mut instances, &mut extras, &pool, |instance, extra, scratch| {
                extra.show(instance, scratch, &graph);
            });
        });
        frames.push([[plain_update, update], [plain_pose, pose], [plain_update + plain_pose, update + pose]]);
    }
    assert!(extras == plain_extras, "the two crowds differ");

    println!("{CHARACTERS} characters, {} threads. Milliseconds a frame.\n", rayon::current_num_threads());
    println!("{:<8}{:>8}{:>8}{:>8}", "", "loop", "rayon", "gain");
    for (row, name) in ["update", "pose", "both"].into_iter().enumerate() {
        let [plain, threaded] = [0, 1].map(|column| {
            let mut times: Vec<f64> = frames[SETTLING..].iter().map(|frame| frame[row][column]).collect();
            times.sort_by(f64::total_cmp);
            times[FRAMES / 2]
        });
        println!("{name:<8}{plain:>8.2}{threaded:>8.2}{:>7.2}x", plain / threaded);
    }
}
