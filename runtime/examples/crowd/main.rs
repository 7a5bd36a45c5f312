//! Plays 10,000 `hero`s at mixed levels of detail, on every core, and prints what a frame costs.
//!
//! ```sh
//! cargo run -- export samples/hero/hero.graph.ron -o target/hero.limber
//! cargo run --release -p limber-runtime --features rayon --example crowd -- target/hero.limber
//! ```

mod extra;

use std::error::Error;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use limber_runtime::parallel::{self, ScratchPool};
use limber_runtime::{Detail, Graph};

const CHARACTERS: usize = 10_000;
const FRAMES: usize = 300;

fn play() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: crowd EXPORT, where EXPORT is the hero sample's")?;
    let graph = Arc::new(Graph::open(path)?);
    let (mut instances, mut extras) = extra::crowd(&graph, CHARACTERS)?;
    let pool = ScratchPool::new(graph.skeleton());

    let start = Instant::now();
    for frame in 0..FRAMES {
        // One pass does everything, so that a character's memory is fetched once a frame.
        parallel::for_each(&mut instances, &mut extras, &pool, |instance, extra, scratch| {
            let updated = extra.steer(instance, frame).and_then(|()| instance.update(extra::STEP));
            updated.expect("the inputs are finite");
            extra.show(instance, scratch, &graph);
        });
    }
    let milliseconds = start.elapsed().as_secs_f64() * 1e3 / FRAMES as f64;

    for detail in [Detail::Full, Detail::NoIk, Detail::NoPose] {
        println!("{:>6} at {detail:?}", extras.iter().filter(|extra| extra.detail == detail).count());
    }
    let metres = extras.iter().map(|extra| extra.world.translation.length()).sum::<f32>() / CHARACTERS as f32;
    println!("{FRAMES} frames at {milliseconds:.1} ms each. On average a character went {metres:.1} m.");
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = play() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
