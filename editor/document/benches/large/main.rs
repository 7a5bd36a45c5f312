//! How the runtime and the document's tools scale with the size of a graph.
//!
//! `-- runtime`, `-- tools`, `-- datasets`, `-- subgraphs` and `-- folding` run one part.
//! `-- count NODES UPDATES` only plays, and
//! `-- build NODES BUILDS SAVES` only compiles and saves, for counting instructions.
//! `-- once NODES` takes one graph from its file to its pose.

mod datasets;
mod folding;
mod graphs;
mod runtime;
mod subgraphs;
mod tools;

use std::time::{Duration, Instant};

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (result, start.elapsed())
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let folder = tempfile::tempdir().unwrap();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => {
            runtime::report(folder.path());
            tools::report(folder.path());
            datasets::report(folder.path());
            subgraphs::report(folder.path());
            folding::report();
        }
        ["runtime"] => runtime::report(folder.path()),
        ["tools"] => tools::report(folder.path()),
        ["datasets"] => datasets::report(folder.path()),
        ["subgraphs"] => subgraphs::report(folder.path()),
        ["folding"] => folding::report(),
        ["count", nodes, updates] => {
            runtime::only_play(folder.path(), nodes.parse().unwrap(), updates.parse().unwrap())
        }
        ["once", nodes] => tools::once(folder.path(), nodes.parse().unwrap()),
        ["build", nodes, builds, saves] => tools::only_work(
            folder.path(),
            nodes.parse().unwrap(),
            builds.parse().unwrap(),
            saves.parse().unwrap(),
        ),
        _ => eprintln!(
            "usage: large [runtime | tools | datasets | subgraphs | folding | count NODES UPDATES \
             | once NODES | build NODES BUILDS SAVES]"
        ),
    }
}
