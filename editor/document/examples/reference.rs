//! Writes the node reference, `docs/nodes.md`. Run it after changing a kind's description.

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/nodes.md");
    match std::fs::write(&page, limber_document::reference::markdown()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}: {error}", page.display());
            ExitCode::FAILURE
        }
    }
}
