//! The command line: one module per command.
//!
//! Results go to standard output and messages to standard error. The exit code is 0 for success, 1 for
//! a problem in the input, and 2 for wrong usage.

mod bake;
mod bindings;
mod check;
mod clips;
mod completions;
mod diff;
mod drive;
mod error;
mod explore;
mod export;
mod fmt;
mod import;
mod input;
mod inspect;
mod merge;
mod new;
mod output;
mod pose;
mod progress;
mod recorded;
mod run;
mod schedule;
mod screenshot;
mod test;
mod why;
mod window;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::error::Error;
use self::schedule::{Assignment, Schedule};

/// A node-graph editor for character animation.
#[derive(Parser)]
#[command(name = "limber", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A graph to edit, a model to start a graph for, or a recording [default: the last graph, or the hero sample]
    file: Option<PathBuf>,
    /// Report a file that does not open in the window, as a desktop's launcher needs
    #[arg(long)]
    launcher: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a sample, or a first graph for a model
    New(new::New),
    /// Turn a Minecraft Forge animation state machine into a graph
    Import(import::Import),
    /// Add clips from other files to a model, and report how their joints match
    Clips(clips::Clips),
    /// List every problem of a graph, in every dataset
    Check(check::Check),
    /// Compile a graph into the file that a game loads
    Export(export::Export),
    /// Write source code that names a graph's parameters and events
    Bindings(bindings::Bindings),
    /// Play a graph or an export without a window, as one line of JSON a frame
    Run(run::Run),
    /// Write what a graph plays as a glTF animation
    Bake(bake::Bake),
    /// Say why a transition fired in a frame, or why it did not
    Why(why::Why),
    /// Run graph tests, and list what none of them reaches
    Test(test::Test),
    /// Search a graph for pops, sliding feet, dead ends and other faults
    Explore(explore::Explore),
    /// List the joints, clips and parameters of a model or an export
    Inspect(inspect::Inspect),
    /// Print where a model's joints are at one time of a clip
    Pose(pose::Pose),
    /// Write graph, markup and test files in their canonical form, keeping their comments
    Fmt(fmt::Fmt),
    /// Say what has changed between two versions of a graph or of clip markup
    Diff(diff::Diff),
    /// Merge two people's edits of a graph or of clip markup, also as Git's merge driver
    Merge(merge::Merge),
    /// Draw the editor's window into a picture, without a display
    Screenshot(screenshot::Screenshot),
    /// Print the script with which a shell completes these commands
    Completions(completions::Completions),
}

/// Carries out the command that the process was started with.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if let Some(word) = arguments.file.as_ref().filter(|file| is_mistyped_command(file)) {
        let message = format!(
            "`{}` is neither a command nor a file. `limber --help` lists the commands.",
            word.display()
        );
        Arguments::command().error(clap::error::ErrorKind::InvalidSubcommand, message).exit();
    }
    let result = match arguments.command {
        None => window::execute(arguments.file.as_deref(), arguments.launcher),
        Some(Command::Bake(command)) => command.execute(),
        Some(Command::Bindings(command)) => command.execute(),
        Some(Command::Completions(command)) => command.execute(),
        Some(Command::Screenshot(command)) => command.execute(),
        Some(Command::Fmt(command)) => command.execute(),
        Some(Command::Diff(command)) => command.execute(),
        Some(Command::Merge(command)) => command.execute(),
        Some(Command::New(command)) => command.execute(),
        Some(Command::Import(command)) => command.execute(),
        Some(Command::Clips(command)) => command.execute(),
        Some(Command::Check(command)) => command.execute(),
        Some(Command::Export(command)) => command.execute(),
        Some(Command::Run(command)) => command.execute(),
        Some(Command::Why(command)) => command.execute(),
        Some(Command::Test(command)) => command.execute(),
        Some(Command::Explore(command)) => command.execute(),
        Some(Command::Inspect(command)) => command.execute(),
        Some(Command::Pose(command)) => command.execute(),
    };
    result.map_or_else(Error::report, |()| ExitCode::SUCCESS)
}

fn is_mistyped_command(argument: &Path) -> bool {
    argument.extension().is_none() && argument.components().count() == 1 && !argument.exists()
}
