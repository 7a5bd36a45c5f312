//! The compressed clips that are kept between runs.

use std::fmt::Write;
use std::fs;

use super::Folder;

/// A chain of joints that shake, so that its keys take over a megabyte.
fn long_take(shake: f32) -> String {
    const JOINTS: usize = 40;
    const FRAMES: usize = 6000;
    let joint =
        |index| format!("JOINT j{index}\n{{\nOFFSET 0 0.04 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n");
    let chain: String = (0..JOINTS).map(joint).collect();
    let mut text = format!("HIERARCHY\n{}{}", chain.replacen("JOINT", "ROOT", 1), "}\n".repeat(JOINTS));
    write!(text, "MOTION\nFrames: {FRAMES}\nFrame Time: 0.01\n").unwrap();
    for frame in 0..FRAMES {
        let angle = |channel: usize| shake * (frame as f32 * (0.05 + 0.001 * channel as f32)).sin();
        (0..3 * JOINTS).for_each(|channel| write!(text, "{:.2} ", angle(channel)).unwrap());
        text.push('\n');
    }
    text
}

#[test]
fn an_export_is_the_same_with_the_cache_whole_damaged_or_stale() {
    let folder = Folder::new();
    folder.write("take.bvh", long_take(20.0));
    folder.limber("new . --model take.bvh").success();
    let export = || {
        folder.limber("export take.graph.ron -o out.limber").success();
        folder.read("out.limber")
    };
    let first = export();
    let [file] = &folder.list("cache/limber")[..] else { panic!("there is not one file") };
    let (file, path) = (format!("cache/limber/{file}"), folder.path("cache/limber").join(file));
    let (kept, written) = (folder.read(&file), fs::metadata(&path).unwrap().modified().unwrap());
    assert!(export() == first);
    assert_eq!(fs::metadata(&path).unwrap().modified().unwrap(), written, "nothing was compressed again");

    let mut damaged = kept.clone();
    damaged[kept.len() / 2] ^= 1;
    folder.write(&file, damaged);
    assert!(export() == first && folder.read(&file) == kept);

    folder.write("take.bvh", long_take(21.0));
    assert!(export() != first);
}
