//! Reading the graph files that subgraph nodes name, and those that they name in turn.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use limber_files::paths::{folder_of, real, resolved};

use super::size::Size;
use crate::{Code, Document, Fault};

/// How many files deep subgraphs can lie.
const MAX_DEPTH: usize = 32;

/// The most memory that subgraphs can take beyond one copy of each file. Without it, a few small files that use
/// each other several times could ask for as much as the largest graph.
const MAX_COPY_BYTES: u64 = 500_000_000;

type Read = Result<Arc<Document>, Fault>;

/// What a file comes to with all its subgraphs.
#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    size: Size,
    depth: usize,
}

/// A file without its subgraphs.
#[derive(Clone, Debug)]
struct Outline {
    size: Size,
    uses: BTreeSet<PathBuf>,
}

/// The files that have been read for one graph. Each is read once, however often it is used.
#[derive(Clone, Debug, Default)]
pub struct SubgraphFiles {
    as_stored: BTreeMap<PathBuf, Read>,
    extents: BTreeMap<PathBuf, Result<Extent, Fault>>,
    outlines: BTreeMap<PathBuf, Outline>,
    linked: BTreeMap<PathBuf, Read>,
    /// Graphs that are being edited, by their files' real paths. They stand in for those files.
    drafts: BTreeMap<PathBuf, Arc<Document>>,
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn too_deep() -> Fault {
    Code::OverLimit.fault(format!(
        "Subgraphs lie more than {MAX_DEPTH} files deep here. Move some into the graphs that use them."
    ))
}

fn too_large() -> Fault {
    Code::OverLimit.fault(format!(
        "With its subgraphs the graph has more than {} items, which is the limit. Use fewer, or plug them into \
         graph slots.",
        Document::MAX_ITEMS
    ))
}

fn too_many_copies() -> Fault {
    Code::OverLimit.fault(format!(
        "Each use of a subgraph is a copy of it, and these would take more than {} MB, which is the limit. Use \
         fewer, or plug them into graph slots.",
        MAX_COPY_BYTES / 1_000_000
    ))
}

/// The error if `path` is among the files that lead to it, under whatever name.
fn closes_cycle(trail: &[PathBuf], path: &Path) -> Result<(), Fault> {
    let wanted = real(path);
    let Some(start) = trail.iter().position(|earlier| real(earlier) == wanted) else { return Ok(()) };
    let names: Vec<String> = trail[start..].iter().map(|file| name(file)).chain([name(path)]).collect();
    Err(Code::Cycle.fault(format!(
        "The files make a cycle: {} uses {}. Delete one of those subgraph nodes.",
        names[0],
        names[1..].join(", which uses ")
    )))
}

impl SubgraphFiles {
    /// Has every file read again when it is next asked for.
    pub fn forget(&mut self) {
        *self = Self { drafts: std::mem::take(&mut self.drafts), ..Self::default() };
    }

    /// Lets a graph that is being edited stand in for its file, or with `None` no longer. Returns whether that
    /// file is in use, and so has to be included again.
    pub fn set_draft(&mut self, path: &Path, draft: Option<&Document>) -> bool {
        let path = real(path);
        let had_draft = match draft {
            Some(draft) => self.drafts.insert(path.clone(), Arc::new(draft.own().into_owned())),
            None => self.drafts.remove(&path),
        };
        let before = self.as_stored.len();
        self.as_stored.retain(|stored, _| (had_draft.is_none() && draft.is_none()) || real(stored) != path);
        let is_used = self.as_stored.len() < before;
        if is_used {
            self.extents.clear();
            self.outlines.clear();
            self.linked.clear();
        }
        is_used
    }

    /// Brings the subgraphs of a document up to date. It lies in `folder`, and is the file `path` once it is saved.
    pub fn include_in(&mut self, document: &mut Document, folder: &Path, path: Option<&Path>) {
        let mut trail = Vec::from_iter(path.map(Path::to_owned));
        let files = files_of(document, folder);
        // All are measured before any is copied, so that a refusal costs no more than reading the files.
        let mut total = Size::default();
        for (key, node) in document.own_subgraphs() {
            total = total
                + self.extent(&files[&node.file], &mut trail).unwrap_or_default().size.within(key, node);
        }
        let admitted = self.admit(total, files.values());
        document.include(|stored| {
            self.extent(&files[stored], &mut trail)?;
            admitted.clone()?;
            self.linked(&files[stored])
        });
    }

    /// The error if a graph's subgraphs, which are these measured files, come to too much.
    fn admit<'a>(&'a self, total: Size, files: impl Iterator<Item = &'a PathBuf>) -> Result<(), Fault> {
        if total.items > Document::MAX_ITEMS as u64 {
            return Err(too_large());
        }
        let mut waiting: Vec<&PathBuf> = files.collect();
        let mut seen = BTreeSet::new();
        let mut copies = total.bytes;
        while let Some(file) = waiting.pop() {
            if seen.insert(file)
                && let Some(outline) = self.outlines.get(file)
            {
                copies = copies.saturating_sub(outline.size.bytes);
                waiting.extend(&outline.uses);
            }
        }
        if copies > MAX_COPY_BYTES { Err(too_many_copies()) } else { Ok(()) }
    }

    /// Every file that has been asked for, whether or not it could be read.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.as_stored.keys()
    }

    fn read(&mut self, path: &Path) -> Read {
        let open =
            || self.drafts.get(&real(path)).cloned().map_or_else(|| Document::open(path).map(Arc::new), Ok);
        let read = || match open() {
            Err(error) => Err(Code::UnreadableFile.fault(error.to_string())),
            Ok(graph) if graph.has_conflicts() => Err(Code::MergeConflict
                .fault(format!("{} has merge conflicts. Open it, and settle them.", name(path)))),
            Ok(graph) => Ok(graph),
        };
        self.as_stored.entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// A file that cannot be read comes to nothing, so that its error is shown at the node that names it.
    fn extent(&mut self, path: &Path, trail: &mut Vec<PathBuf>) -> Result<Extent, Fault> {
        if let Some(known) = self.extents.get(path) {
            return known.clone();
        }
        let extent = closes_cycle(trail, path).and_then(|()| self.measure(path, trail));
        self.extents.insert(path.to_owned(), extent.clone());
        extent
    }

    fn measure(&mut self, path: &Path, trail: &mut Vec<PathBuf>) -> Result<Extent, Fault> {
        let Ok(graph) = self.read(path) else { return Ok(Extent::default()) };
        if trail.len() > MAX_DEPTH {
            return Err(too_deep());
        }
        let size = Size::of(&graph);
        let files = files_of(&graph, &folder_of(path));
        trail.push(path.to_owned());
        let extent = graph.own_subgraphs().try_fold(Extent { size, depth: 1 }, |sum, (key, node)| {
            let inner = self.extent(&files[&node.file], trail)?;
            if inner.depth >= MAX_DEPTH {
                return Err(too_deep());
            }
            Ok(Extent {
                size: sum.size + inner.size.within(key, node),
                depth: sum.depth.max(inner.depth + 1),
            })
        });
        trail.pop();
        let extent = extent?;
        self.outlines.insert(path.to_owned(), Outline { size, uses: files.into_values().collect() });
        Ok(extent)
    }

    /// The file must have been measured, which rules out a cycle.
    fn linked(&mut self, path: &Path) -> Read {
        if let Some(known) = self.linked.get(path) {
            return known.clone();
        }
        let linked = self.read(path).map(|stored| {
            let files = files_of(&stored, &folder_of(path));
            let mut graph = Document::clone(&stored);
            graph.link(|stored| self.linked(&files[stored]));
            Arc::new(graph)
        });
        self.linked.insert(path.to_owned(), linked.clone());
        linked
    }
}

/// The file that each stored path of a graph's subgraph nodes means.
fn files_of(graph: &Document, folder: &Path) -> BTreeMap<String, PathBuf> {
    let stored: BTreeSet<&String> = graph.own_subgraphs().map(|(_, node)| &node.file).collect();
    stored.into_iter().map(|stored| (stored.clone(), resolved(folder, stored))).collect()
}
