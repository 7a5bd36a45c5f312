//! Plays the same four clips, blended, through Limber and other libraries, and compares their times.

mod agreement;
mod bevy;
mod curves;
mod fyrox;
mod library;
mod limber;
mod ozz;
mod timing;
mod work;

use std::path::PathBuf;
use std::process::ExitCode;

use limber_runtime::Backend;

use crate::library::Library;
use crate::timing::{CROWD, HOT};
use crate::work::Work;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Limber is first, since the others are compared with it.
const LIBRARIES: [Library; 4] = [limber::LIBRARY, ozz::LIBRARY, bevy::LIBRARY, fyrox::LIBRARY];
const PROFILED_FRAMES: u32 = 1000;

const USAGE: &str = "usage: limber-peers MODEL [CLIP]... [--json] [--profile LIBRARY]
  CLIP               up to four clips to blend; otherwise gaits are chosen first
  --json             end with the times as one line of JSON
  --profile LIBRARY  only play 1,000 frames of one character: limber, ozz-rs, bevy or fyrox";

struct Options {
    model: PathBuf,
    clips: Vec<String>,
    json: bool,
    profile: Option<&'static Library>,
}

impl Options {
    fn parse() -> Option<Self> {
        let mut arguments = std::env::args_os().skip(1);
        let (mut model, mut clips, mut json, mut profile) = (None, Vec::new(), false, None);
        while let Some(argument) = arguments.next() {
            match argument.to_str() {
                Some("--json") => json = true,
                Some("--profile") => {
                    let name = arguments.next()?;
                    profile = Some(LIBRARIES.iter().find(|library| name == library.name)?);
                }
                Some(flag) if flag.starts_with("--") => return None,
                _ if model.is_none() => model = Some(argument.into()),
                clip => clips.push(clip?.to_owned()),
            }
        }
        (clips.len() <= 4).then_some(Self { model: model?, clips, json, profile })
    }
}

fn compare(work: &Work, json: bool) -> Fallible<()> {
    let names = work.clips.each_ref().map(|clip| clip.name.as_str()).join(", ");
    println!("{} joints; {names}; Limber on {}.", work.skeleton().len(), Backend::best().name());
    let errors: Vec<f32> =
        LIBRARIES.iter().map(|library| agreement::error(work, library)).collect::<Fallible<_>>()?;
    println!("The poses agree. Times are nanoseconds for one character and frame.\n");

    let (hot, crowd) = (HOT.time(work, &LIBRARIES)?, CROWD.time(work, &LIBRARIES)?);
    println!("library        hot   ratio     crowd   ratio   error mm   clip bytes");
    for (at, library) in LIBRARIES.iter().enumerate() {
        let [hot, crowd] =
            [&hot, &crowd].map(|times| format!("{:>10.0}{:>7.1}x", times[at], times[at] / times[0]));
        let bytes = HOT.spawn(work, library)?.clip_bytes().map_or("-".to_owned(), |bytes| bytes.to_string());
        println!("{:<8}{hot}{crowd}{:>11.2}{bytes:>13}", library.name, errors[at] * 1000.0);
    }
    if json {
        let [hot, crowd] = [hot, crowd].map(|times| {
            let fields =
                LIBRARIES.iter().zip(times).map(|(library, time)| format!("\"{}\":{time:.0}", library.name));
            fields.collect::<Vec<_>>().join(",")
        });
        println!("{{\"hot\":{{{hot}}},\"crowd\":{{{crowd}}}}}");
    }
    Ok(())
}

fn run(options: &Options) -> Fallible<()> {
    let work = Work::load(&options.model, &options.clips)?;
    match options.profile {
        Some(library) => timing::play(HOT.spawn(&work, library)?.as_mut(), PROFILED_FRAMES),
        None => compare(&work, options.json)?,
    }
    Ok(())
}

fn main() -> ExitCode {
    let Some(options) = Options::parse() else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    let Err(error) = run(&options) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
