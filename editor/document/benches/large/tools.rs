//! The time and the memory that opening, checking, compiling, saving and editing take.

use std::path::Path;
use std::time::Duration;

use limber_document::Key;
use limber_document::kinds::Transition;
use limber_project::Project;
use limber_runtime::{Detail, Instance, Scratch};

use crate::{MEMORY, graphs, timed};

const SIZES: [usize; 2] = [6000, 60_000];
const ROUNDS: usize = 9;

/// More than any processor's caches hold.
const SWEEP: usize = 256 << 20;

/// The quickest time from cold caches and the most memory that the work had at once, and then the quickest time
/// from warm ones. Work that is repeated at once finds the smaller graph still in the cache, but not the larger.
fn measure<T>(mut work: impl FnMut() -> T) -> ((Duration, usize), Duration) {
    let mut sweep = vec![1u8; SWEEP];
    let mut round = |cold: bool| {
        if cold {
            std::hint::black_box(&mut sweep)
                .iter_mut()
                .step_by(64)
                .for_each(|byte| *byte = byte.wrapping_add(1));
        }
        MEMORY.reset_peak_usage();
        let before = MEMORY.current_usage();
        (timed(&mut work).1, MEMORY.peak_usage() - before)
    };
    let [cold, warm] = [true, false].map(|cold| (0..ROUNDS).map(|_| round(cold)).min().unwrap());
    (cold, warm.0)
}

/// The bytes that the history keeps for one step that changes this many transitions.
fn undo_step(project: &mut Project, count: usize) -> usize {
    let transitions =
        project.document().items().filter(|(key, _)| project.document().get::<Transition>(key).is_some());
    let keys: Vec<Key> = transitions.map(|(key, _)| key.clone()).take(count).collect();
    let mut lengthen = || {
        let before = MEMORY.current_usage();
        let longer = |way: &mut Transition| way.length.constant += 0.01;
        project
            .edit("Lengthen", None, |edit| keys.iter().try_for_each(|key| edit.update(key, longer)))
            .unwrap();
        MEMORY.current_usage().saturating_sub(before)
    };
    // The list of steps grows now and then, which is not any one step's doing.
    (0..3).map(|_| lengthen()).min().unwrap()
}

/// One round of everything, for graphs too large to repeat.
pub fn once(folder: &Path, nodes: usize) {
    fn step<T>(name: &str, work: impl FnOnce() -> T) -> T {
        let (result, time) = timed(work);
        println!("| {name} | {time:.1?} | {:.0} MB |", MEMORY.peak_usage() as f64 / 1e6);
        result
    }
    let path = graphs::write(folder, nodes);
    println!(
        "| A file of {} MB | Time | Peak memory |\n|---|---|---|",
        path.metadata().unwrap().len() / 1_000_000
    );
    let mut project = step("Open", || Project::open(&path).unwrap());
    let build = step("Check and compile", || project.build());
    let graph = step("Export and load", || build.loaded(&Key::default_dataset()).unwrap());
    let (mut scratch, mut instance) = (Scratch::new(graph.skeleton()), Instance::new(graph));
    step("Play 1,000 frames", || {
        for _ in 0..1000 {
            instance.update(1.0 / 60.0).unwrap();
            instance.pose(&mut scratch, Detail::Full);
        }
    });
    assert_eq!(instance.states().len(), graphs::LEVELS + graphs::LAYERS);
    step("Save", || project.save(&path).unwrap());
}

/// The first build compresses the clips, and is not counted among `builds`.
pub fn only_work(folder: &Path, nodes: usize, builds: usize, saves: usize) {
    let path = graphs::write(folder, nodes);
    let mut project = Project::open(&path).unwrap();
    (0..=builds).for_each(|_| assert!(!project.build().has_errors()));
    (0..saves).for_each(|_| _ = project.save(&path).unwrap());
}

pub fn report(folder: &Path) {
    let names = ["Open", "Check and compile", "Export", "Save"];
    let columns = SIZES.map(|nodes| {
        let path = graphs::write(folder, nodes);
        let mut project = Project::open(&path).unwrap();
        let build = project.build();
        assert!(!build.has_errors());
        let rows = [
            measure(|| Project::open(&path).unwrap()),
            measure(|| project.build()),
            measure(|| build.export(&Key::default_dataset())),
            measure(|| project.save(&path).unwrap()),
        ];
        (rows, [1, 100].map(|count| undo_step(&mut project, count)))
    });
    println!(
        "| | {} nodes | {} nodes | Growth | With warm caches |\n|---|---|---|---|---|",
        SIZES[0], SIZES[1]
    );
    for (row, name) in names.into_iter().enumerate() {
        let [(small, small_warm), (large, large_warm)] = columns.map(|column| column.0[row]);
        let cell = |(time, bytes): (Duration, usize)| format!("{time:.1?}, {:.1} MB", bytes as f64 / 1e6);
        let growth = (large.0.div_duration_f64(small.0), large.1 as f64 / small.1 as f64);
        println!(
            "| {name} | {} | {} | {:.1}×, {:.1}× | {:.1}× |",
            cell(small),
            cell(large),
            growth.0,
            growth.1,
            large_warm.div_duration_f64(small_warm)
        );
    }
    for (row, name) in ["1 transition", "100 transitions"].into_iter().enumerate() {
        println!("| An undo step of {name} | {} B | {} B | | |", columns[0].1[row], columns[1].1[row]);
    }
}
