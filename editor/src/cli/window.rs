//! `limber [FILE]`: opens the editor.

use std::path::Path;

use limber_document::Project;

use super::Error;
use super::input::{self, FileKind};

pub fn execute(file: Option<&Path>) -> Result<(), Error> {
    let open = |path: &Path| match FileKind::among(path, &[FileKind::Graph, FileKind::Model])? {
        FileKind::Model => Ok(Project::for_model(path)?),
        _ => input::project(path),
    };
    crate::app::launch(file.map(open).transpose()?).map_err(|error| {
        Error::Input(format!(
            "the window could not be opened: {error}. The editor needs a display and a graphics driver."
        ))
    })
}
