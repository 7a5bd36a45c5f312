//! Times 10,000 `hero`s in a plain loop and on rayon's threads:
//! `cargo bench -p limber-runtime --features rayon --bench crowd`.

#[path = "../examples/crowd/extra.rs"]
mod extra;
#[path = "../tests/runtime/hero.rs"]
mod hero;

use std::time::Instant;

use limber_runtime::Scratch;
use limber_runtime::parallel::{self, ScratchPool};

const CHARACTERS: usize = 10_000;
/// Frames that let the crowd spread over its states before any is timed.
const SETTLING: usize = 100;
/// The two crowds take turns, frame by frame, and the median counts.
const FRAMES: usize = 200;

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn main() {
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
