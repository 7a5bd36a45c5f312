//! Reading the graph files that subgraph nodes name, and those that they name in turn.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Document;
use crate::paths::{folder_of, resolved};

/// How many files deep subgraphs can lie.
const MAX_DEPTH: usize = 32;

type Read = Result<Arc<Document>, String>;

/// What a file comes to with all its subgraphs.
#[derive(Clone, Copy, Debug)]
struct Extent {
    items: usize,
    depth: usize,
}

/// The files that have been read for one graph. Each is read once, however often it is used.
#[derive(Debug, Default)]
pub(crate) struct SubgraphFiles {
    as_stored: BTreeMap<PathBuf, Read>,
    extents: BTreeMap<PathBuf, Result<Extent, String>>,
    with_subgraphs: BTreeMap<PathBuf, Read>,
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn too_deep() -> String {
    format!("Subgraphs lie more than {MAX_DEPTH} files deep here. Move some into the graphs that use them.")
}

fn too_large() -> String {
    format!(
        "With its subgraphs the graph has more than {} items, which is the limit. Use fewer, or plug them into \
         graph slots.",
        Document::MAX_ITEMS
    )
}

/// The error if `path` is among the files that lead to it, under whatever name.
fn closes_cycle(trail: &[PathBuf], path: &Path) -> Result<(), String> {
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let wanted = identity(path);
    let Some(start) = trail.iter().position(|earlier| identity(earlier) == wanted) else { return Ok(()) };
    let names: Vec<String> = trail[start..].iter().map(|file| name(file)).chain([name(path)]).collect();
    Err(format!(
        "The files make a cycle: {} uses {}. Delete one of those subgraph nodes.",
        names[0],
        names[1..].join(", which uses ")
    ))
}

impl SubgraphFiles {
    /// Brings the subgraphs of a document up to date. It lies in `folder`, and is the file `path` once it is saved.
    pub fn include_in(&mut self, document: &mut Document, folder: &Path, path: Option<&Path>) {
        let mut total = 0;
        document.include(|stored| {
            let (file, mut trail) = (resolved(folder, stored), Vec::from_iter(path.map(Path::to_owned)));
            // Measuring first refuses a few small files that would come to billions of items.
            total += self.extent(&file, &mut trail)?.items;
            if total > Document::MAX_ITEMS { Err(too_large()) } else { self.whole(&file) }
        });
    }

    /// Every file that has been asked for, whether or not it could be read.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.as_stored.keys()
    }

    fn read(&mut self, path: &Path) -> Read {
        let read = || match Document::open(path) {
            Err(error) => Err(error.to_string()),
            Ok(graph) if graph.has_conflicts() => {
                Err(format!("{} has merge conflicts. Open it, and settle them.", name(path)))
            }
            Ok(graph) => Ok(Arc::new(graph)),
        };
        self.as_stored.entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// A file that cannot be read comes to nothing, so that its error is shown at the node that names it.
    fn extent(&mut self, path: &Path, trail: &mut Vec<PathBuf>) -> Result<Extent, String> {
        if let Some(known) = self.extents.get(path) {
            return known.clone();
        }
        let extent = closes_cycle(trail, path).and_then(|()| {
            let Ok(graph) = self.read(path) else { return Ok(Extent { items: 0, depth: 0 }) };
            if trail.len() > MAX_DEPTH {
                return Err(too_deep());
            }
            trail.push(path.to_owned());
            let own = Extent { items: graph.items().len(), depth: 1 };
            let sum = graph.own_subgraphs().try_fold(own, |sum, (_, node)| {
                let inner = self.extent(&resolved(&folder_of(path), &node.file), trail)?;
                match (Extent { items: sum.items + inner.items, depth: sum.depth.max(inner.depth + 1) }) {
                    sum if sum.items > Document::MAX_ITEMS => Err(too_large()),
                    sum if sum.depth > MAX_DEPTH => Err(too_deep()),
                    sum => Ok(sum),
                }
            });
            trail.pop();
            sum
        });
        self.extents.insert(path.to_owned(), extent.clone());
        extent
    }

    /// The file must have been measured, which rules out a cycle.
    fn whole(&mut self, path: &Path) -> Read {
        if let Some(known) = self.with_subgraphs.get(path) {
            return known.clone();
        }
        let whole = self.read(path).map(|stored| {
            let (mut graph, folder) = (Document::clone(&stored), folder_of(path));
            graph.include(|stored| self.whole(&resolved(&folder, stored)));
            Arc::new(graph)
        });
        self.with_subgraphs.insert(path.to_owned(), whole.clone());
        whole
    }
}
