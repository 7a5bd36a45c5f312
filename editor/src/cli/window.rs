//! `limber [FILE]`: opens the editor.

use std::path::Path;

use limber_document::Project;
use limber_document::debug::Recording;

use super::Error;
use super::input::{self, FileKind};
use super::progress::Progress;

pub fn execute(file: Option<&Path>) -> Result<(), Error> {
    let open = |path: &Path| match FileKind::among(path, &[FileKind::Graph, FileKind::Model])? {
        FileKind::Model => Ok(Project::for_model_with(path, &Progress::new().reading())?),
        _ => input::project(path),
    };
    let recording = file.filter(|file| Recording::is_path(file));
    crate::app::launch(file.filter(|_| recording.is_none()).map(open).transpose()?, recording).map_err(
        |error| {
            Error::Input(format!(
                "the window could not be opened: {error}. The editor needs a display and a graphics driver."
            ))
        },
    )
}
