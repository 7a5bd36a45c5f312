//! The other files that go with a graph's model, which a renaming has to reach.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use limber_document::Document;
use limber_document::edit::{Renamings, Transaction};
use limber_files::paths::{TEST_EXTENSION, folder_of, real, resolved};
use limber_files::{FileError, Write, read_text, write_if_unchanged};

use super::Project;

/// How many folders above a graph its model may lie, for the two to count as one project.
const LEVELS: usize = 2;

/// What a project's folder holds. Paths are real ones.
#[derive(Debug, Default)]
pub struct Relatives {
    /// The graphs of the model, and those that they use as subgraphs.
    pub graphs: BTreeMap<PathBuf, Document>,
    /// All tests, of whatever graph.
    pub tests: Vec<PathBuf>,
    /// The graphs that could not be read, and so may be of the model too.
    pub unreadable: Vec<FileError>,
}

impl Project {
    /// The project's folder: the graph's own, or one a little above it that also holds the model.
    pub fn root_folder(&self) -> PathBuf {
        let (folder, model) = (real(&self.folder), real(&self.loaded));
        let is_shared =
            |folder: &&Path| folder.parent().is_none() || std::env::home_dir().as_deref() == Some(folder);
        let mut above = folder.ancestors().take(LEVELS + 1).take_while(|folder| !is_shared(folder));
        above.find(|folder| model.starts_with(folder)).unwrap_or(&folder).to_owned()
    }

    /// Searches that folder, but for what is hidden. It stops early if `go_on` says so.
    pub fn relatives(&self, go_on: impl Fn(&Path) -> bool) -> Relatives {
        let (mut found, model) = (Relatives::default(), real(&self.loaded));
        let mut subgraphs = self.subgraph_files();
        let uses = |path: &Path, graph: &Document| -> Vec<PathBuf> {
            graph.own_subgraphs().map(|(_, node)| resolved(&folder_of(path), &node.file)).collect()
        };
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        let entries =
            walkdir::WalkDir::new(self.root_folder()).sort_by_file_name().into_iter().filter_entry(is_shown);
        for path in entries.flatten().map(walkdir::DirEntry::into_path).take_while(|path| go_on(path)) {
            let ends_in =
                |ending| path.to_string_lossy().to_ascii_lowercase().ends_with(&format!(".{ending}"));
            if ends_in(TEST_EXTENSION) {
                found.tests.push(path);
            } else if ends_in(Self::EXTENSION) {
                match Document::open(&path) {
                    Ok(graph) if real(&resolved(&folder_of(&path), graph.model())) == model => {
                        subgraphs.extend(uses(&path, &graph));
                        found.graphs.insert(real(&path), graph);
                    }
                    Ok(_) => {}
                    Err(error) => found.unreadable.push(error),
                }
            }
        }
        while let Some(path) = subgraphs.pop() {
            if !found.graphs.contains_key(&real(&path))
                && let Ok(graph) = Document::open(&path)
            {
                subgraphs.extend(uses(&path, &graph));
                found.graphs.insert(real(&path), graph);
            }
        }
        found
    }
}

impl Relatives {
    /// Makes a graph file follow these renamings, as it stands now.
    pub fn rename_in(path: &Path, renamings: &Renamings) -> Result<(), FileError> {
        loop {
            let text = read_text(path, "a Limber graph")?;
            let mut graph = Document::from_text(path, &text)?;
            Transaction::apply(&mut graph, |edit| edit.follow(renamings))
                .map_err(|refusal| FileError::new(path, refusal.0))?;
            if write_if_unchanged(path, Some(&text), graph.to_text().as_bytes())? == Write::Done {
                return Ok(());
            }
        }
    }
}
