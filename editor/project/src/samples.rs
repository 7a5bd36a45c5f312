//! The sample graphs, built into the program with their character.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use limber_files::{FileError, Write, paths, write_if_unchanged};

use crate::Project;

const MODEL_NAME: &str = "mannequin.glb";
static MANNEQUIN: [(&str, &[u8]); 2] = [
    (MODEL_NAME, include_bytes!("../../../samples/mannequin.glb")),
    ("mannequin.clips.ron", include_bytes!("../../../samples/mannequin.clips.ron")),
];

static FOX: [(&str, &[u8]); 2] = [
    ("fox.glb", include_bytes!("../../../samples/springs/fox.glb")),
    ("fox.clips.ron", include_bytes!("../../../samples/springs/fox.clips.ron")),
];

static ROAMER: [(&str, &[u8]); 2] = [
    ("roamer.glb", include_bytes!("../../../samples/roam/roamer.glb")),
    ("roamer.clips.ron", include_bytes!("../../../samples/roam/roamer.clips.ron")),
];

macro_rules! windmill_file {
    ($kind:literal) => {
        (
            concat!("assets/limber/", $kind, "/block/windmill.json"),
            include_bytes!(concat!(
                "../../../samples/windmill/assets/limber/",
                $kind,
                "/block/windmill.json"
            )),
        )
    };
}

static WINDMILL: [(&str, &[u8]); 3] =
    [windmill_file!("asms"), windmill_file!("armatures"), windmill_file!("models")];

/// A graph that teaches one idea.
#[derive(Debug)]
pub struct Sample {
    /// The name of the sample, and of its graph file without the ending.
    pub name: &'static str,
    /// What it shows, in one line.
    pub summary: &'static str,
    /// The name and the text of its graph, and of those that it uses or plugs in.
    graphs: &'static [(&'static str, &'static str)],
    /// The text of its graph test.
    test: &'static str,
    /// The path and the content of each of its model's files.
    model: &'static [(&'static str, &'static [u8])],
}

macro_rules! sample {
    ($name:literal $(with $guest:literal)?: $summary:literal) => {
        Sample {
            name: $name,
            summary: $summary,
            graphs: &[sample!($name / $name), $(sample!($name / $guest))?],
            test: include_str!(concat!("../../../samples/", $name, "/", $name, ".test.ron")),
            model: &MANNEQUIN,
        }
    };
    ($folder:literal / $graph:literal) => {
        ($graph, include_str!(concat!("../../../samples/", $folder, "/", $graph, ".graph.ron")))
    };
}

/// Every sample, starting with the one that a first run opens.
pub const ALL: &[Sample] = &[
    sample!("hero": "A whole character: nested machines, layers and three datasets"),
    sample!("locomotion": "Walk, jog and run blended by speed, with three datasets"),
    sample!("combat": "Global transitions, with one blocked and one overridden"),
    sample!("slide": "Tags, entry overrides and a timed event"),
    sample!("jump": "Three jumps from one clip, by sync offsets"),
    sample!("layers": "Masked actions and additive breathing over locomotion"),
    sample!("strafe": "Direction by speed, under an additive aim offset"),
    sample!("reach": "Look-at, two-bone IK, and a crouch with planted feet"),
    sample!("hills": "Foot placement on steps and slopes"),
    sample!("footwork": "Foot locking and stride warping, with one-shots for emotes"),
    Sample { model: &ROAMER, ..sample!("roam": "Motion matching, with starts, stops and turns") },
    sample!("vault": "One leap to any target, and one start in any direction"),
    sample!("ragdoll": "A hit that recovers, and a fall"),
    Sample { model: &FOX, ..sample!("springs": "Spring bones for a tail, ears and a cape") },
    sample!("pet": "A behaviour matrix that you can click and drag"),
    sample!("flee": "A herd that is steered away from threats"),
    sample!("burden" with "gait": "One graph file used twice as a subgraph, with different clips"),
    sample!("bench" with "sitting": "Graph slots and a pose slot, which the game fills"),
    Sample { model: &WINDMILL, ..sample!("windmill": "A Minecraft Forge state machine, imported") },
];

/// The sample of this name.
pub fn find(name: &str) -> Option<&'static Sample> {
    ALL.iter().find(|sample| sample.name == name)
}

impl Sample {
    /// Writes the sample's graphs, its test and its model's files into `folder`, and returns the graph's path.
    ///
    /// The folder is made if need be. If one of the files is already there with other content, nothing
    /// is written, so samples can share a folder and no edit is lost.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, FileError> {
        let graph_path = |name: &str| folder.join(format!("{name}.{}", Project::EXTENSION));
        let graphs = self.graphs.iter().map(|(name, text)| {
            let beside_model =
                text.replacen(&format!("\"../{MODEL_NAME}\""), &format!("\"{MODEL_NAME}\""), 1);
            (graph_path(name), Cow::from(beside_model.into_bytes()))
        });
        let test = format!("{}.{}", self.name, paths::TEST_EXTENSION);
        let files = self
            .model
            .iter()
            .copied()
            .chain([(test.as_str(), self.test.as_bytes())])
            .map(|(name, bytes)| (folder.join(name), Cow::from(bytes)));

        let (present, missing): (Vec<_>, Vec<_>) = files.chain(graphs).partition(|(path, _)| path.exists());
        present.iter().try_for_each(|(path, bytes)| expect_content(path, bytes))?;
        for (path, bytes) in &missing {
            let folder = path.parent().unwrap_or(folder);
            std::fs::create_dir_all(folder).map_err(|error| {
                FileError::new(
                    folder,
                    format!("the folder cannot be made: {}. Choose another.", error.kind()),
                )
            })?;
            if write_if_unchanged(path, None, bytes)? == Write::Stale {
                expect_content(path, bytes)?;
            }
        }
        Ok(graph_path(self.name))
    }
}

fn expect_content(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if path.is_file() && std::fs::read(path).is_ok_and(|found| found == bytes) {
        return Ok(());
    }
    Err(FileError::new(
        path,
        "is already there, with other content. Choose another folder, or move the file away.",
    ))
}
