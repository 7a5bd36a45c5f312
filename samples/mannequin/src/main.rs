//! Builds the sample characters: `samples/mannequin.glb` and `samples/roam/roamer.glb` with their markup, and
//! `samples/springs/fox.glb`.
//!
//! `--sheets DIR` writes contact sheets into `DIR` instead: of each clip, of the aim poses, and of the
//! halfway blends between neighbouring directions.

mod body;
mod clip;
mod clips;
mod curve;
mod fox;
mod glb;
mod loft;
mod markup;
mod rig;
mod roam;
mod sheet;
mod skeleton;
#[cfg(test)]
mod strafe_tests;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let result = match arguments.as_slice() {
        [] => write_character(),
        [flag, directory] if flag == "--sheets" => write_sheets(Path::new(directory)),
        _ => {
            eprintln!("usage: limber-mannequin [--sheets DIR]");
            return ExitCode::from(2);
        }
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// The path of a file in `samples/`.
fn sample_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name)
}

fn write_character() -> Result<(), Box<dyn Error>> {
    let (clips, takes) = (clips::all(), roam::takes());
    let files = [
        ("mannequin.glb", glb::write(&body::build(), &clips)),
        ("mannequin.clips.ron", markup::write(&clips).into_bytes()),
        ("roam/roamer.glb", glb::write(&body::build(), &takes)),
        ("roam/roamer.clips.ron", markup::write(&takes).into_bytes()),
        ("springs/fox.glb", fox::glb()),
    ];
    for (name, bytes) in files {
        let path = sample_path(name);
        std::fs::write(&path, &bytes).map_err(|error| format!("{}: {error}", path.display()))?;
        println!("{} ({} bytes)", path.display(), bytes.len());
    }
    Ok(())
}

fn write_sheets(directory: &Path) -> Result<(), Box<dyn Error>> {
    std::fs::create_dir_all(directory).map_err(|error| format!("{}: {error}", directory.display()))?;
    let body = body::build();
    let moving = clips::all().into_iter().chain(roam::takes()).filter(|clip| clip.duration > 0.0);
    let mut sheets: Vec<_> = moving.map(|clip| (clip.name.to_owned(), sheet::frames(&clip))).collect();
    sheets.push(("aim".into(), clips::aims::clips().iter().map(|clip| clip.pose_at(0.0)).collect()));
    for [a, b] in clips::strafes::neighbours() {
        let halfway = sheet::frames(&a).into_iter().zip(sheet::frames(&b)).map(|(a, b)| a.blend(&b, 0.5));
        sheets.push((format!("{}+{}", a.name, b.name), halfway.collect()));
    }
    for (name, poses) in sheets {
        let path = directory.join(name).with_extension("png");
        sheet::draw(&body, poses).save(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        println!("{}", path.display());
    }
    Ok(())
}
