//! The native side of `bench/main.ts`: the crowd that WebAssembly plays there, on the back end of the same width.
//!
//!     native EXPORT CHARACTERS FRAMES
//!
//! For each line of input it plays so many frames, and prints the milliseconds that they took.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use limber_runtime::glam::Mat4;
use limber_runtime::{Backend, Detail, Graph, Instance, Scratch};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [export, characters, frames, ..] = &arguments[..] else {
        return Err("give an export, a number of characters and a number of frames".into());
    };
    let (characters, frames): (u16, u32) = (characters.parse()?, frames.parse()?);
    let graph = Arc::new(Graph::open(export)?);
    let backend = Backend::available().find(|backend| ["sse2", "neon"].contains(&backend.name()));
    let backend = backend.ok_or("this processor has neither SSE2 nor NEON")?;
    let mut scratch = Scratch::with_backend(graph.skeleton(), backend);
    let mut crowd = Vec::new();
    for index in 0..characters {
        let mut instance = Instance::new(graph.clone());
        instance.update(f32::from(index) / f32::from(characters))?;
        crowd.push((instance, vec![Mat4::IDENTITY; graph.skeleton().len()]));
    }

    for _ in std::io::stdin().lines() {
        let start = Instant::now();
        for _ in 0..frames {
            for (instance, matrices) in &mut crowd {
                instance.update(1.0 / 60.0)?;
                let pose = instance.pose(&mut scratch, Detail::Full).ok_or("there is no pose")?;
                pose.model_matrices_with(backend, graph.skeleton(), black_box(matrices));
            }
        }
        println!("{}", start.elapsed().as_secs_f64() * 1000.0);
    }
    Ok(())
}
