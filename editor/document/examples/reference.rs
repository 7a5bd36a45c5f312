//! Writes the node reference, `docs/nodes.md`. Run it after changing a kind's description.

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/nodes.md");
    match limber_document::write_atomically(&page, limber_document::reference::markdown().as_bytes()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
