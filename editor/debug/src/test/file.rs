//! The text of a graph test.

use std::path::Path;

use limber_document::edit::{Renamed, Renamings};
use limber_files::text::{inline, parse};
use limber_files::{FileError, Output, Write, read_text, write_if_unchanged};
use serde::Deserialize;

use super::{Setting, Step};

/// Every test is written as this version. Raise it once in a release that adds a step or a field.
const VERSION: u32 = 2;
const WHAT: &str = "a graph test";
/// An hour at 60 frames a second.
const MAX_FRAMES: usize = 216_000;

/// A graph, and a script to put a new instance of it through.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GraphTest {
    pub(super) version: u32,
    /// The graph file, from the test's folder.
    pub graph: String,
    /// The seed of its random choices.
    #[serde(default)]
    pub seed: u64,
    /// How many frames make a second.
    #[serde(default = "sixty")]
    pub frame_rate: f32,
    /// The inputs and the expectations, in order.
    pub script: Vec<Step>,
}

fn sixty() -> f32 {
    60.0
}

impl GraphTest {
    /// The ending of a test's file.
    pub const EXTENSION: &str = limber_files::paths::TEST_EXTENSION;

    /// A test with no script yet.
    pub fn new(graph: String) -> Self {
        Self { version: VERSION, graph, seed: 0, frame_rate: sixty(), script: Vec::new() }
    }

    /// Whether a file is a test, by its name.
    pub fn is_path(path: &Path) -> bool {
        path.file_name()
            .is_some_and(|name| name.to_string_lossy().to_ascii_lowercase().ends_with(".test.ron"))
    }

    /// Reads a file.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::from_text(path, &read_text(path, WHAT)?)
    }

    /// Reads a file's text. `path` is for the errors.
    pub fn from_text(path: &Path, text: &str) -> Result<Self, FileError> {
        let test: Self = parse(path, text, WHAT, VERSION)?;
        test.fault().map_or(Ok(test), |fault| Err(FileError::new(path, fault)))
    }

    fn fault(&self) -> Option<String> {
        let first_play = self.script.iter().position(|step| step.frames() > 0).unwrap_or(self.script.len());
        let is_bound = |step: &&Step| match **step {
            Step::Travelled { within, .. } | Step::Joint { within, .. } => {
                (0.0..f32::INFINITY).contains(&within)
            }
            _ => true,
        };
        if !(1.0..=10_000.0).contains(&self.frame_rate) {
            Some("`frame_rate` must be from 1 to 10000. Correct it, or leave it out for 60.".into())
        } else if self.script.iter().map(Step::frames).sum::<usize>() > MAX_FRAMES {
            Some(format!("it plays more than {MAX_FRAMES} frames. Split it into shorter tests."))
        } else if let Some(early) = self.script[..first_play].iter().find(|step| step.is_expectation()) {
            Some(format!("{} comes before any frame is played. Put Play(1) before it.", early.text()))
        } else if let Some(loose) = self.script.iter().find(|step| !is_bound(step)) {
            Some(format!("in {}, `within` must be a distance of 0 or more. Correct it.", loose.text()))
        } else if !self.script.iter().any(Step::is_expectation) {
            Some("it expects nothing, so it could never fail. Add a line such as State(\"Idle\").".into())
        } else {
            None
        }
    }

    /// The file's text.
    pub fn to_text(&self) -> String {
        let mut text = format!("(\n    version: {VERSION},\n    graph: {},\n", inline(&self.graph));
        if self.seed != 0 {
            text += &format!("    seed: {},\n", self.seed);
        }
        if self.frame_rate != sixty() {
            text += &format!("    frame_rate: {},\n", inline(&self.frame_rate));
        }
        let lines: String = self.script.iter().map(|step| format!("        {},\n", step.text())).collect();
        format!("{text}    script: [\n{lines}    ],\n)\n")
    }

    /// Makes the script follow renamings, and returns the lines that it has changed, as they were.
    pub fn follow(&mut self, renamings: &Renamings) -> Vec<String> {
        let mut changed = Vec::new();
        for step in &mut self.script {
            let before = step.text();
            match step {
                Step::Set(_, Setting::Name(id))
                | Step::SetIn(_, _, Setting::Name(id))
                | Step::Event(id)
                | Step::NoEvent(id) => _ = renamings.follow(Renamed::Id, id),
                Step::Dataset(name) => _ = renamings.follow(Renamed::Dataset, name),
                Step::State(path) | Step::NotState(path) => {
                    // A state that plays a clip holds no other, but its own name may have a slash.
                    let mut starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
                    let renamed = starts.find_map(|start| {
                        let mut name = path[start..].to_owned();
                        renamings
                            .follow(Renamed::State, &mut name)
                            .then(|| format!("{}{name}", &path[..start]))
                    });
                    renamed.into_iter().for_each(|renamed| *path = renamed);
                }
                _ => {}
            }
            if step.text() != before {
                changed.push(before);
            }
        }
        changed
    }

    /// Makes a test file follow these renamings, as it stands now. Its comments stay.
    pub fn rename_in(path: &Path, renamings: &Renamings) -> Result<(), FileError> {
        loop {
            let text = read_text(path, WHAT)?;
            let mut test = Self::from_text(path, &text)?;
            test.follow(renamings);
            let renamed = limber_files::remarks::with_comments_of(&text, test.to_text());
            if write_if_unchanged(path, Some(&text), renamed.as_bytes())? == Write::Done {
                return Ok(());
            }
        }
    }

    /// Writes the file.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        Output::Test.write(path, self.to_text().as_bytes())
    }
}
