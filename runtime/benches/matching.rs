//! Times motion matching's search beside a plain scan, and a character's whole frame:
//! `cargo bench -p limber-runtime --bench matching`.
//!
//! It plays the sample `roam`, or the graph whose path comes after `--`. With a second path, it writes the frames and
//! the queries there for another program to search: see [`write_workload`].

use std::f32::consts::TAU;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use glam::{Mat4, Vec3};
use limber_debug::{CharacterController, Steer};
use limber_pose::matching::{FeatureIndex, Features, Match, Query};
use limber_runtime::parts::{MatchingDef, PoseOp};
use limber_runtime::{Backend, Detail, Id, Instance, Scratch, Value};
use limber_testing::random::Dice;
use limber_testing::samples;

const DT: f32 = 1.0 / 60.0;
const FRAMES: usize = 18_000;
/// The quickest of so many rounds counts, for each query.
const ROUNDS: usize = 5;

/// What a search is asked, while a frame plays.
struct Asked {
    wanted: Features,
    playing: u32,
}

/// Drives a character for five minutes by random wishes, and calls `each` in every frame.
fn drive(instance: &mut Instance, def: &MatchingDef, mut each: impl FnMut(usize, &mut Instance)) {
    let (mut controller, mut dice) = (CharacterController::default(), Dice::new(0));
    for frame in 0..FRAMES {
        if frame % 180 == 0 {
            let speed = if dice.one_in(5) { 0.0 } else { dice.between(0.0, 3.4 * def.leg_length) };
            let wish = Vec3::Z.rotate_y(dice.between(0.0, TAU)) * speed;
            instance.set_value("velocity", Value::Vector(wish)).expect("the graph has a `velocity`");
        }
        controller.before_update(instance, Steer::default()).expect("the place is finite");
        instance.update(DT).expect("the step is finite");
        controller.after_update(instance, Steer::default(), DT, |_| 0.0).expect("the place is finite");
        each(frame, instance);
    }
}

fn asked(instance: &Instance, index: &FeatureIndex) -> Asked {
    let (paths, playing) = (instance.match_paths().remove(0), instance.played_takes()[0].frame);
    let ahead = [4, 8, 12].map(|point| paths.wanted[point]);
    let path = ahead.map(|(place, _)| Features::path_point(place, paths.leg_length));
    let facings = ahead.map(|(_, yaw)| yaw.sin_cos().into());
    Asked { wanted: Features { path, facings, ..index.features(playing) }, playing }
}

/// Prints the mean and the 99th percentile, and returns what was found.
fn time(name: &str, queries: &[Asked], search: impl Fn(&Asked) -> Option<Match>) -> Vec<Option<Match>> {
    let mut times = vec![f64::INFINITY; queries.len()];
    for _ in 0..ROUNDS {
        for (asked, time) in queries.iter().zip(&mut times) {
            let start = Instant::now();
            black_box(search(asked));
            *time = time.min(start.elapsed().as_secs_f64() * 1e6);
        }
    }
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / times.len() as f64;
    println!("{name:<24} mean {mean:8.2} µs, 99th percentile {:8.2} µs", times[times.len() * 99 / 100]);
    queries.iter().map(search).collect()
}

/// As text, with a row for each frame and then for each query. A row has 27 numbers, scaled so that their squared
/// distance is the cost. A query's are followed by the frame that plays, and by the one that is found.
fn write_workload(
    path: &str,
    index: &FeatureIndex,
    def: &MatchingDef,
    queries: &[Asked],
    found: &[Option<Match>],
) {
    let first = index.features(0).to_array();
    let scale = |at: usize| {
        let mut moved = first;
        moved[at] += 1.0;
        index.cost(&index.query(&Features::from_array(&moved), def.weights), 0).sqrt()
    };
    let scales: Vec<f32> = (0..first.len()).map(scale).collect();
    let row = |it: Features| -> String {
        it.to_array().iter().zip(&scales).map(|(number, scale)| format!("{} ", number * scale)).collect()
    };
    let frames = (0..index.len() as u32).map(|frame| row(index.features(frame)));
    let queries = queries.iter().zip(found).map(|(asked, found)| {
        format!("{}{} {}", row(asked.wanted), asked.playing, found.map_or(asked.playing, |it| it.frame))
    });
    let lines: Vec<String> =
        [format!("{} {}", index.len(), found.len())].into_iter().chain(frames).chain(queries).collect();
    std::fs::write(path, lines.join("\n")).unwrap_or_else(|error| panic!("{path}: {error}"));
}

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let path = arguments.next().map_or_else(|| samples::path_of("roam", "roam"), PathBuf::from);
    let graph = samples::export(&path, "default");
    let node = graph.program().poses.iter().find_map(|pose| match &pose.op {
        PoseOp::Matching(def) => Some((pose.key, def)),
        _ => None,
    });
    let (key, def): (Id, _) = node.expect("the graph has a motion matching node");
    let index = &graph.match_index(key).expect("it has takes").features;
    println!("{} frames in {} bytes", index.len(), index.bytes());

    let mut queries = Vec::new();
    drive(&mut Instance::new(graph.clone()), def, |frame, instance| {
        queries.extend((frame % 6 == 0).then(|| asked(instance, index)));
    });
    // Whatever beats the frame that plays is found, which is more work than the node's margin leaves.
    let prepare = |asked: &Asked| -> (Query, f32) {
        let query = index.query(&asked.wanted, def.weights);
        let limit = index.cost(&query, asked.playing);
        (query, limit)
    };
    let scanned = time("a plain scan", &queries, |asked| {
        let (query, limit) = prepare(asked);
        let all =
            index.groups().take(1).flatten().map(|&frame| Match { frame, cost: index.cost(&query, frame) });
        all.filter(|it| it.cost < limit).min_by(|a, b| a.cost.total_cmp(&b.cost).then(a.frame.cmp(&b.frame)))
    });
    for backend in Backend::available() {
        let found = time(&format!("the search on {}", backend.name()), &queries, |asked| {
            let (query, limit) = prepare(asked);
            index.nearest(backend, &query, 0, limit, &|_| true)
        });
        assert!(found == scanned, "the search and the scan differ");
    }
    arguments.next().inspect(|path| write_workload(path, index, def, &queries, &scanned));

    let (mut scratch, mut matrices) =
        (Scratch::new(graph.skeleton()), vec![Mat4::IDENTITY; graph.skeleton().len()]);
    let mut round = |_| {
        let (mut instance, start) = (Instance::new(graph.clone()), Instant::now());
        drive(&mut instance, def, |_, instance| {
            let pose = instance.pose(&mut scratch, Detail::Full).expect("it is posed in full");
            pose.model_matrices(graph.skeleton(), black_box(&mut matrices));
        });
        start.elapsed().as_secs_f64() * 1e6 / FRAMES as f64
    };
    let frame = (0..ROUNDS).map(&mut round).fold(f64::INFINITY, f64::min);
    println!("a whole frame of {} joints: {frame:.2} µs", graph.skeleton().len());
}
