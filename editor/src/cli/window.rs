//! `limber [FILE]`: opens the editor.

use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, Stdio};

use limber_debug::Recording;

use super::Error;
use super::input::FileKind;
use crate::app::FirstGraph;

/// Under a `launcher`, nobody reads standard error.
pub fn execute(file: Option<&Path>, launcher: bool) -> Result<(), Error> {
    if cfg!(windows) && !launcher && std::io::stderr().is_terminal() && leave_console(file).is_ok() {
        return Ok(());
    }
    let open = |path: &Path| -> Result<FirstGraph, Error> {
        FileKind::among(path, &[FileKind::Graph, FileKind::Model])?;
        Ok(FirstGraph::open(path.to_owned())?)
    };
    let recording = file.filter(|file| Recording::is_path(file));
    let (first, failure) = match file.filter(|_| recording.is_none()).map(open).transpose() {
        Err(error) if launcher => (None, Some(error.to_string())),
        opened => (opened?, None),
    };
    crate::app::launch(first, recording, failure).map_err(|error| {
        let error = without_source_place(&error.to_string());
        let reason = format!("{error}. The editor needs a display and a graphics driver.");
        if launcher {
            show_failure(&reason);
        }
        Error::Input(format!("the window could not be opened: {reason}"))
    })
}

/// The system's message box needs no graphics driver.
fn show_failure(reason: &str) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
    dialog.set_title("Limber's window could not be opened").set_description(reason).show();
}

/// winit starts the system's reason with the place in its own source, which tells a user nothing.
fn without_source_place(message: &str) -> String {
    let reason = message.split_once("os error at ").and_then(|(_, rest)| rest.split_once(": "));
    reason.map_or(message, |(_, reason)| reason).trim_end_matches('.').to_owned()
}

/// Windows gives a program with a command line a console, which would stand beside the editor for as long as that
/// runs. So the editor starts again with one that is never shown, and which Git then shares.
fn leave_console(file: Option<&Path>) -> std::io::Result<()> {
    let mut editor = Command::new(std::env::current_exe()?);
    editor
        .args(["--launcher", "--"])
        .args(file)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut editor, CREATE_NO_WINDOW);
    }
    editor.spawn().map(drop)
}
