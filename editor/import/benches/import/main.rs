//! How the time and memory of an import grow with the file.
//!
//! Each file is read in a process of its own, whose peak memory then includes that of the C libraries.
//! Only Linux gives that, and processor time; elsewhere times are by the clock.

mod files;

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use limber_import::{CompressSettings, Model, Transfer, TransferSettings, compress};

/// A usual take, ten times that, and an hour.
const MINUTES: [usize; 3] = [1, 10, 60];
/// The sides of a usual mesh of 45,000 triangles, and of one with ten times as many.
const GRIDS: [usize; 2] = [150, 474];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [file] = &arguments[..] {
        return measure(Path::new(file));
    }
    println!("| File | Size | Reading | Peak memory | Retargeting | Compressing | Peak memory |");
    let folder = tempfile::tempdir().unwrap();
    let report = |name: String, bytes: Vec<u8>| {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        assert!(Command::new(std::env::current_exe().unwrap()).arg(&path).status().unwrap().success());
        std::fs::remove_file(path).unwrap();
    };
    for (ending, write) in
        [("bvh", files::bvh as fn(usize) -> Vec<u8>), ("glb", files::glb), ("fbx", files::fbx)]
    {
        MINUTES.into_iter().for_each(|it| report(format!("{it} min.{ending}"), write(it * 60 * files::RATE)));
    }
    GRIDS.into_iter().for_each(|it| report(format!("{} triangles.fbx", 2 * it * it), files::fbx_mesh(it)));
}

/// The time for which this thread has run, which other work on the machine disturbs little.
fn processor_time() -> Option<Duration> {
    // The count is brought up to date when the thread gives way.
    std::thread::yield_now();
    let counts = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(Duration::from_nanos(counts.split(' ').next()?.parse().ok()?))
}

/// Times some work, in a table's cell.
fn timed<T>(work: impl FnOnce() -> T) -> T {
    let (before, start, result) = (processor_time(), Instant::now(), std::hint::black_box(work()));
    let time = processor_time().zip(before).map_or_else(|| start.elapsed(), |(after, before)| after - before);
    print!(" {:.0} ms |", time.as_secs_f64() * 1000.0);
    result
}

fn print_peak_memory() {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    print!(" {} |", peak.map_or(String::new(), |kilobytes: f64| format!("{:.0} MB", kilobytes * 1024e-6)));
}

fn measure(path: &Path) {
    print!(
        "| {} | {:.1} MB |",
        path.file_name().unwrap().display(),
        path.metadata().unwrap().len() as f64 / 1e6
    );
    let model = Arc::new(timed(|| Model::load(path).unwrap()));
    assert_eq!(model.warnings, [""; 0]);
    print_peak_memory();
    if !model.clips.is_empty() {
        let settings = TransferSettings { retarget: Some(true), ..TransferSettings::default() };
        let clips = timed(|| {
            let clips: Vec<_> = Transfer::new(model.clone(), &model, &settings).clips().collect();
            assert!(clips[0].tracks().len() >= files::JOINTS);
            clips
        });
        let retargeted = Model::new(model.skeleton.clone(), clips).unwrap();
        timed(|| compress(&retargeted, 0, &CompressSettings::default()).unwrap());
        print_peak_memory();
    }
    println!();
}
