//! What snapshots, recording, an idle link and seeking cost for a `hero`:
//! `cargo bench -p limber-runtime --features link --bench debugging`.

#[path = "../examples/crowd/extra.rs"]
mod extra;
#[path = "../tests/runtime/hero.rs"]
mod hero;

use std::hint::black_box;
use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use limber_debug::{Recording, Replay};
use limber_runtime::{Detail, Instance, Link, Recorder, Scratch};

/// The character's whims repeat after this many frames.
const ROUND: usize = 3150;
const ROUNDS: usize = 60;
const TEN_MINUTES: usize = 36_000;

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// A character in full detail that walks, runs and jumps.
struct Game {
    instance: Instance,
    extra: extra::Extra,
    scratch: Scratch,
}

impl Game {
    fn new() -> Self {
        let graph = hero::graph();
        let (mut instances, mut extras) = extra::crowd(&graph, 1).expect("the hero has these parameters");
        Self {
            instance: instances.remove(0),
            extra: extras.remove(0),
            scratch: Scratch::new(graph.skeleton()),
        }
    }

    fn play(&mut self, frames: usize, mut before_update: impl FnMut(&mut Instance)) {
        let graph = self.instance.graph().clone();
        for frame in 0..frames {
            self.extra.steer(&mut self.instance, frame).expect("the inputs are finite");
            before_update(&mut self.instance);
            self.instance.update(extra::STEP).expect("the step is valid");
            self.extra.show(black_box(&mut self.instance), &mut self.scratch, &graph);
        }
    }
}

/// A name, and what is done before each update.
type Way<'a> = (&'a str, &'a mut dyn FnMut(&mut Instance));

fn frames(folder: &std::path::Path) {
    let mut recorder = Recorder::create(folder.join("hero.limrec")).expect("the folder is writable");
    let mut link = Link::open_at((Ipv4Addr::LOCALHOST, 0).into(), None).expect("a port is free");
    let mut ways: [Way<'_>; 3] = [
        ("Plain", &mut |_| {}),
        ("Recorded to a file", &mut |instance| recorder.record(instance, extra::STEP)),
        ("With a link and no editor", &mut |instance| link.serve("hero", instance, extra::STEP)),
    ];
    let (mut games, mut best) = ([(); 3].map(|()| Game::new()), [Duration::MAX; 3]);
    for _ in 0..ROUNDS {
        for (((_, way), game), best) in ways.iter_mut().zip(&mut games).zip(&mut best) {
            *best = timed(|| game.play(ROUND, &mut **way)).min(*best);
        }
    }
    println!("| A frame | Time | More |\n|---|---|---|");
    for ((name, _), time) in ways.iter().zip(best) {
        println!(
            "| {name} | {:?} | {:.1}% |",
            time / ROUND as u32,
            100.0 * (time.div_duration_f64(best[0]) - 1.0)
        );
    }
}

fn snapshots() {
    let mut game = Game::new();
    game.play(500, |_| {});
    let mut buffer = vec![0; game.instance.snapshot_size()];
    let size = game.instance.save(&mut buffer).expect("the buffer has the size");
    let quickest = |work: &mut dyn FnMut()| (0..1000).map(|_| timed(&mut *work)).min().unwrap_or_default();
    let save = quickest(&mut || assert!(game.instance.save(black_box(&mut buffer)).is_ok()));
    let restore = quickest(&mut || assert!(game.instance.restore(black_box(&buffer)).is_ok()));
    println!(
        "\nA snapshot has {size} bytes of at most {}. Saving takes {save:?}, and restoring {restore:?}.",
        buffer.len()
    );
}

fn seeks() {
    let mut bytes = Vec::new();
    let (mut game, mut recorder) = (Game::new(), Recorder::new(&mut bytes));
    game.play(TEN_MINUTES, |instance| recorder.record(instance, extra::STEP));
    drop(recorder);
    let start = Instant::now();
    let (recording, _) = Recording::from_bytes(&bytes).expect("the recording is whole");
    let mut replay = Replay::of(&recording, Vec::new());
    let opening = start.elapsed();
    // A stride that shares no factor with the length comes to every distance from a kept state.
    let mut seek = |frame: usize| {
        let (mut playhead, _) = replay.seek(&recording, frame, &[]).expect("the frame has been played");
        black_box(playhead.instance.pose(&mut game.scratch, Detail::Full));
    };
    let mut times: Vec<Duration> = (1..=3000).map(|turn| timed(|| seek(turn * 7919 % TEN_MINUTES))).collect();
    times.sort();
    println!(
        "Ten minutes take {:.1} MB in a file and {:.1} MB in memory, and {opening:.0?} to open.\nA seek takes {:.2?} at the median, and {:.2?} at most.",
        bytes.len() as f64 / 1e6,
        recording.bytes() as f64 / 1e6,
        times[times.len() / 2],
        times[times.len() - 1],
    );
}

fn main() {
    frames(tempfile::tempdir().expect("a temporary folder can be made").path());
    snapshots();
    seeks();
}
