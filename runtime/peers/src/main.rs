//! Plays the same clips through Limber and other libraries, in five workloads, and compares their times.

mod agreement;
#[cfg(feature = "crates")]
mod bevy;
#[cfg(feature = "crates")]
mod curves;
#[cfg(feature = "crates")]
mod fyrox;
mod library;
mod limber;
#[cfg(feature = "crates")]
mod ozz;
mod plugin;
mod timing;
mod work;
mod workload;

use std::path::PathBuf;
use std::process::ExitCode;

use limber_runtime::Backend;

use crate::library::Library;
use crate::timing::{CROWD, HOT};
use crate::work::Work;
use crate::workload::{Output, Workload};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Limber is first, since the others are compared with it.
const LIBRARIES: &[Library] = &[
    limber::LIBRARY,
    limber::c::LIBRARY,
    #[cfg(feature = "crates")]
    ozz::LIBRARY,
    #[cfg(feature = "crates")]
    bevy::LIBRARY,
    #[cfg(feature = "crates")]
    fyrox::LIBRARY,
];
const PROFILED_FRAMES: u32 = 100_000;

const USAGE: &str = "usage: limber-peers MODEL [CLIP]... [OPTION]...
  CLIP               up to four clips; otherwise gaits are chosen first
  --clips FILE       take the clips from another file, and retarget them
  --workload NAME    only this one: one, two, four, layers or solvers
  --locals           write local transforms, and not matrices
  --plug-in FILE     add a peer from a shared library; see src/plugin.rs
  --json             end with the times of `four`, or of the workload chosen, as one line of JSON
  --profile LIBRARY  only play 100,000 frames of one character";

#[derive(Default)]
struct Options {
    model: PathBuf,
    clips: Vec<String>,
    borrowed: Option<PathBuf>,
    workload: Option<Workload>,
    locals: bool,
    plugin: Option<PathBuf>,
    json: bool,
    profile: Option<String>,
}

impl Options {
    fn parse() -> Option<Self> {
        let (mut arguments, mut options) = (std::env::args_os().skip(1), Self::default());
        let mut model = None;
        while let Some(argument) = arguments.next() {
            match argument.to_str() {
                Some("--clips") => options.borrowed = Some(arguments.next()?.into()),
                Some("--workload") => {
                    let name = arguments.next()?;
                    options.workload = Some(Workload::ALL.into_iter().find(|it| name == it.name())?);
                }
                Some("--locals") => options.locals = true,
                Some("--plug-in") => options.plugin = Some(arguments.next()?.into()),
                Some("--json") => options.json = true,
                Some("--profile") => options.profile = Some(arguments.next()?.into_string().ok()?),
                Some(flag) if flag.starts_with("--") => return None,
                _ if model.is_none() => model = Some(argument.into()),
                clip => options.clips.push(clip?.to_owned()),
            }
        }
        (options.clips.len() <= 4).then_some(Self { model: model?, ..options })
    }

    /// The libraries that can play the work.
    fn libraries(&self, work: &Work) -> Vec<Library> {
        let is_basic = work.workload == Workload::Four && work.output == Output::Matrices;
        let all = LIBRARIES.iter().copied().chain(self.plugin.as_ref().map(|_| plugin::LIBRARY));
        all.filter(|library| library.plays_all || is_basic).collect()
    }
}

/// Prints a row for each library, and returns the times as JSON.
fn compare(work: &Work, libraries: &[Library]) -> Fallible<String> {
    let errors: Vec<f32> =
        libraries.iter().map(|library| agreement::error(work, library)).collect::<Fallible<_>>()?;
    let (hot, crowd) = (HOT.time(work, libraries)?, CROWD.time(work, libraries)?);
    for (at, library) in libraries.iter().enumerate() {
        let [hot, crowd] =
            [&hot, &crowd].map(|times| format!("{:>10.0}{:>7.2}x", times[at], times[at] / times[0]));
        let bytes = HOT.spawn(work, library)?.clip_bytes().map_or("-".to_owned(), |bytes| bytes.to_string());
        let (workload, error) = (work.workload.name(), errors[at] * 1000.0);
        println!("{workload:<9}{:<9}{hot}{crowd}{error:>11.2}{bytes:>13}", library.name);
    }
    let [hot, crowd] = [hot, crowd].map(|times| {
        let fields =
            libraries.iter().zip(times).map(|(library, time)| format!("\"{}\":{time:.0}", library.name));
        fields.collect::<Vec<_>>().join(",")
    });
    Ok(format!("{{\"hot\":{{{hot}}},\"crowd\":{{{crowd}}}}}"))
}

fn run(options: &Options) -> Fallible<()> {
    let mut work = Work::load(&options.model, options.borrowed.as_deref(), &options.clips)?;
    work.output = if options.locals { Output::Locals } else { Output::Matrices };
    options.plugin.as_deref().map(plugin::load).transpose()?;
    if let Some(name) = &options.profile {
        work.workload = options.workload.unwrap_or(Workload::Four);
        let library = options.libraries(&work).into_iter().find(|library| library.name == name);
        timing::play(
            HOT.spawn(&work, &library.ok_or("no such library plays that")?)?.as_mut(),
            PROFILED_FRAMES,
        );
        return Ok(());
    }
    let names = work.clips.each_ref().map(|clip| clip.name.as_str()).join(", ");
    println!("{} joints; {names}; Limber on {}.", work.skeleton().len(), Backend::best().name());
    println!(
        "Times are nanoseconds for one character and frame. A library's poses are checked before it is timed.\n"
    );
    println!("workload library         hot   ratio     crowd   ratio   error mm   clip bytes");
    let mut json = String::new();
    for workload in options.workload.map_or(Workload::ALL.to_vec(), |only| vec![only]) {
        work.workload = workload;
        let times = compare(&work, &options.libraries(&work))?;
        if workload == options.workload.unwrap_or(Workload::Four) {
            json = times;
        }
    }
    if options.json {
        println!("{json}");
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
