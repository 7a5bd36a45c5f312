//! The memory that a graph's datasets take.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use limber_document::{Key, Scope};
use limber_project::Project;
use limber_project::bindings::Bindings;

use crate::{MEMORY, timed};

const CLIPS: usize = 300;
const COUNTS: [usize; 2] = [1, 500];

/// A graph that plays 300 clips. Each dataset but `default` overrides one slot, with a clip of its own.
fn write(folder: &Path, datasets: usize) -> PathBuf {
    let made: String = (0..CLIPS + COUNTS[1]).map(|n| format!(r#""take{n}": (of: "idle"),"#)).collect();
    std::fs::write(folder.join("mannequin.clips.ron"), format!("(version: 1, made: {{{made}}})")).unwrap();

    let [mut slots, mut fills, mut nodes, mut options, mut derived] = [const { String::new() }; 5];
    for n in 0..CLIPS {
        writeln!(slots, r#""slot{n}": Slot(name: "slot{n}"),"#).unwrap();
        writeln!(fills, r#""slot{n}": Clip("take{n}"),"#).unwrap();
        writeln!(nodes, r#""clip{n}": Clip(slot: "slot{n}"),"#).unwrap();
        writeln!(options, r#"(pose: "clip{n}"),"#).unwrap();
    }
    for n in 1..datasets {
        let fill = format!(r#""slot{}": Clip("take{}")"#, n % CLIPS, CLIPS + n);
        writeln!(derived, r#""set{n}": Dataset(name: "set{n}", slots: {{{fill}}}),"#).unwrap();
    }
    let text = format!(
        r#"(version: 1, model: "mannequin.glb", pose: "any", slots: {{{slots}}},
        datasets: {{"default": Dataset(name: "default", slots: {{{fills}}}), {derived}}},
        graphs: {{"root/pose": {{"any": RandomSelector(options: [{options}]), {nodes}}}}})"#
    );
    let path = folder.join(format!("datasets-{datasets}.graph.ron"));
    std::fs::write(&path, text).unwrap();
    path
}

fn export_one(project: &Project) {
    let dataset = Key::default_dataset();
    let (assets, datasets) = (project.assets().unwrap(), [dataset.clone()]);
    limber_document::compile_datasets(project.document(), Ok(assets), &datasets, &|_, _| true)
        .unwrap()
        .export(&dataset)
        .unwrap();
}

fn export_all(project: &Project) {
    let build = project.build();
    for (dataset, _) in project.document().children(&Scope::Datasets) {
        build.export(dataset).unwrap();
    }
}

fn check(project: &Project) {
    assert!(!project.build().has_errors());
}

fn bindings(project: &Project) {
    Bindings::of(project, &project.build()).unwrap();
}

pub fn report(folder: &Path) {
    // The other benchmarks need the mannequin's own markup.
    let folder = &folder.join("datasets");
    limber_project::samples::ALL[0].write(folder).unwrap();
    let paths = COUNTS.map(|datasets| write(folder, datasets));
    println!("| | {} dataset | {} datasets | Growth of memory |\n|---|---|---|---|", COUNTS[0], COUNTS[1]);
    for (name, work) in [
        ("Export one", export_one as fn(&Project)),
        ("Export all", export_all),
        ("Check", check),
        ("Bindings", bindings),
    ] {
        let [few, many] = paths.each_ref().map(|path| {
            MEMORY.reset_peak_usage();
            let time = timed(|| work(&Project::open(path).unwrap())).1;
            (time, MEMORY.peak_usage() as f64 / 1e6)
        });
        let [few_text, many_text] = [few, many].map(|(time, peak)| format!("{time:.1?}, {peak:.1} MB"));
        println!("| {name} | {few_text} | {many_text} | {:.2}× |", many.1 / few.1);
    }
}
