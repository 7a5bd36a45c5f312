//! Recordings, reasons and graph tests, on small graphs.

mod explore;
mod gauges;
mod history;
mod matching;
mod tests;
mod why;

use limber_debug::{HeadlessCharacter, Recording, Simulation};
use limber_runtime::{Detail, Instance, Value};
use limber_testing::Sketch;

fn no_physics() -> Simulation {
    Box::new(|_, _, _, _| {})
}

/// So many frames of 0.1 s, with each value set before its frame.
fn record(sketch: &Sketch, dataset: &str, frames: usize, inputs: &[(usize, &str, Value)]) -> Recording {
    let mut character = HeadlessCharacter::new(Instance::new(sketch.graph(dataset)), no_physics());
    character.recording = Some(Recording::default());
    for frame in 0..frames {
        for (_, name, value) in inputs.iter().filter(|input| input.0 == frame) {
            character.instance.set_value(name, *value).unwrap();
        }
        character.step(0.1, Detail::Full).unwrap();
    }
    character.recording.unwrap()
}
