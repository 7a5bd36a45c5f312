//! What it costs to open and check files that each use the next several times.

use std::path::{Path, PathBuf};

use limber_project::Project;

use crate::{MEMORY, timed};

/// How often each file uses the next, and how many files deep that goes.
const SHAPES: [(usize, usize); 10] =
    [(2, 14), (2, 15), (2, 16), (2, 18), (2, 31), (10, 5), (10, 6), (300, 2), (1000, 2), (20_000, 3)];

/// Returns the outermost file. The innermost plays a clip.
fn write(folder: &Path, uses: usize, depth: usize) -> PathBuf {
    let path = |level: usize| folder.join(format!("level{level}.graph.ron"));
    for level in 0..depth {
        let node =
            |n| format!(r#""use{n}": Subgraph(name: "use{n}", file: "level{}.graph.ron"),"#, level + 1);
        let nodes: String = (0..uses).map(node).collect();
        let options: String = (0..uses).map(|n| format!(r#"(pose: "use{n}"),"#)).collect();
        let text = format!(
            r#"(version: 1, model: "mannequin.glb", pose: "any",
            graphs: {{"root/pose": {{"any": RandomSelector(options: [{options}]), {nodes}}}}})"#
        );
        std::fs::write(path(level), text).unwrap();
    }
    let innermost = r#"(version: 1, pose: "clip", slots: {"slot": Slot(name: "walk")},
        datasets: {"default": Dataset(slots: {"slot": Clip("walk")})},
        graphs: {"root/pose": {"clip": Clip(slot: "slot")}})"#;
    std::fs::write(path(depth), innermost).unwrap();
    path(0)
}

pub fn report(folder: &Path) {
    limber_project::samples::ALL[0].write(folder).unwrap();
    println!("| Uses | Files deep | Outcome | Time | Peak memory |\n|---|---|---|---|---|");
    for (uses, depth) in SHAPES {
        let path = write(folder, uses, depth);
        MEMORY.reset_peak_usage();
        let (outcome, time) = timed(|| {
            let project = Project::open(&path).unwrap();
            match project.build().has_errors() {
                true => "Refused".to_owned(),
                false => format!("{} items", project.document().items().len()),
            }
        });
        println!(
            "| {uses} | {depth} | {outcome} | {time:.1?} | {:.0} MB |",
            MEMORY.peak_usage() as f64 / 1e6
        );
    }
}
