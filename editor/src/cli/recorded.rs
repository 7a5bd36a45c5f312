//! `--recording FILE`, which `limber why` and `limber bake` take in place of `run`'s inputs.

use std::path::Path;
use std::sync::Arc;

use limber_debug::{FrameIx, Recording, Replay, present_graphs};
use limber_document::{Build, Document};
use limber_runtime::Graph;

use super::{Error, output};

/// A recording, and the graphs to play it through: none if it was made with these very ones. Unless `graph`'s
/// dataset `is_chosen`, each frame keeps the dataset that it had.
pub fn open(
    path: &Path,
    document: &Document,
    build: &Build,
    graph: Arc<Graph>,
    is_chosen: bool,
) -> Result<(Recording, Vec<Arc<Graph>>), Error> {
    let (recording, warning) = Recording::open(path)?;
    warning.inspect(|warning| output::warn(format_args!("{}: {warning}", path.display())));
    if let Some(frame) = Replay::of(&recording, Vec::new()).divergence() {
        output::warn(format_args!(
            "{}: the replay differs from what the game played, from frame {frame} on. Use the version of Limber \
             that the game has.",
            path.display()
        ));
    }
    if !recording.graphs().all(|recorded| recorded.shares_skeleton(&graph)) {
        let message = "it is of a character with another skeleton. Give the graph that it was made with.";
        return Err(Error::in_file(path, message));
    }
    let graphs = if is_chosen { vec![graph] } else { present_graphs(document, build, &recording, graph) };
    if recording.graphs().all(|recorded| graphs.iter().any(|graph| graph.is_same_export(recorded))) {
        return Ok((recording, Vec::new()));
    }
    output::message(
        "note: the graph has changed since it was recorded. Its inputs play through the graph as it is now.",
    );
    Ok((recording, graphs))
}

pub fn check_frame(path: &Path, recording: &Recording, frame: FrameIx) -> Result<(), Error> {
    let last = recording.frames().end - 1;
    match frame <= last {
        true => Ok(()),
        false => Err(Error::in_file(path, format!("it has no frame {frame}. Choose one from 0 to {last}."))),
    }
}
