//! 200 characters that blend four clips, through the add-on and through Godot's `AnimationTree`, in one run of Godot.
//! `runtime/godot/check --bench` runs it.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/godot/project.rs"]
mod project;

use std::path::{Path, PathBuf};

use self::project::{CRATE, Project, corpus};

fn measure(model: PathBuf, clips: [&str; 4]) {
    let project = Project::new();
    project.copy(&model, "model.glb");
    let mut graph =
        include_str!("../../peers/src/blend.graph.ron").replace(r#"model: """#, r#"model: "model.glb""#);
    for (index, clip) in clips.iter().enumerate() {
        graph = graph.replace(&format!("CLIP {index}"), clip);
    }
    project.write("blend.graph.ron", graph);
    project.write(
        "model.clips.ron",
        format!(
            "(version: 1, clips: {{ {} }})",
            clips.map(|clip| format!("{clip:?}: (looping: true)")).join(",")
        ),
    );
    project.limber("export blend.graph.ron -o blend.limber");
    project.import();
    println!("{}", model.file_name().unwrap_or_default().display());
    project
        .run("benches/blend.gd", &clips)
        .out
        .lines()
        .filter(|line| line.contains("µs"))
        .for_each(|line| println!("  {line}"));
}

fn main() {
    measure(Path::new(CRATE).join("../../samples/mannequin.glb"), ["walk", "jog", "run", "walk_heavy"]);
    if std::env::var_os("LIMBER_CORPUS").is_some() {
        measure(corpus("rigs/Knight.glb"), ["Walking_A", "Walking_B", "Running_A", "Running_B"]);
    }
}
