//! Why a command stopped, and the exit code for it.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use limber_files::FileError;
use limber_import::ImportError;
use limber_runtime::LoadError;

use super::output;

/// Why a command stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A problem in the input. The message names the file, the place and the cure.
    #[error("{0}")]
    Input(String),
    /// A check failed, and its findings have been printed.
    #[error("the check failed")]
    CheckFailed,
    /// Whatever read the output has stopped reading, as `head` does. That is no failure.
    #[error("standard output was closed")]
    OutputClosed,
}

impl Error {
    /// A problem with the file at `path`.
    pub fn in_file(path: &Path, message: impl Display) -> Self {
        Self::Input(format!("{}: {message}", path.display()))
    }

    /// Prints what there is to say on standard error, and returns the exit code.
    pub fn report(self) -> ExitCode {
        match self {
            Self::Input(message) => output::message(format_args!("error: {message}")),
            Self::CheckFailed => {}
            Self::OutputClosed => return ExitCode::SUCCESS,
        }
        ExitCode::FAILURE
    }
}

macro_rules! from_errors_that_name_their_file {
    ($($error:ty),*) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::Input(error.to_string())
            }
        }
    )*};
}

from_errors_that_name_their_file!(FileError, ImportError, LoadError);
