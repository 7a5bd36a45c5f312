//! Keeping a project's subgraphs in step with their files.

use std::path::{Path, PathBuf};

use limber_document::edit::Refusal;
use limber_document::kinds::{GraphSlot, Subgraph};
use limber_document::{Document, Key};
use limber_files::Output;
use limber_files::paths::{folder_of, relative};

use super::Project;

impl Project {
    pub(super) fn follow_subgraphs(&mut self) {
        self.subgraphs.include_in(&mut self.document, &self.folder, self.path.as_deref());
    }

    /// The files that subgraph nodes have named, at any depth, whether or not they exist.
    pub fn subgraph_files(&self) -> Vec<PathBuf> {
        self.subgraphs.paths().cloned().collect()
    }

    /// Reads the subgraphs' files again. That is no edit, but it counts as a new revision.
    pub fn refresh_subgraphs(&mut self) {
        if self.subgraphs.paths().next().is_some() || self.document.own_subgraphs().next().is_some() {
            self.subgraphs.forget();
            self.follow_subgraphs();
            self.history.count_outside_change();
        }
    }

    /// Plays a graph that is being edited in place of its file, or with `None` the file again.
    pub fn use_draft(&mut self, file: &Path, draft: Option<&Document>) {
        if self.subgraphs.set_draft(file, draft) {
            self.follow_subgraphs();
            self.history.count_outside_change();
        }
    }

    /// Writes a pose node with all that feeds it to a new graph file, and plays that in its place, as one undoable
    /// step. Returns the subgraph node.
    pub fn extract_subgraph(&mut self, node: &Key, file: &Path) -> Result<Key, Refusal> {
        if self.is_file(file)
            || self.subgraphs.paths().any(|used| same_file::is_same_file(used, file).unwrap_or(false))
        {
            return Err(Refusal(format!("This graph uses {}. Choose another name.", file.display())));
        }
        let (mut graph, folder) = (self.document.extracted(node)?, folder_of(file));
        graph.map_paths(|path| relative(&self.resolve(path), &folder));
        Output::Graph.write(file, graph.to_text().as_bytes()).map_err(|error| Refusal(error.to_string()))?;

        self.subgraphs.forget();
        let path = self.relative(file);
        let subgraph = self.edit("Extract to subgraph", None, |edit| edit.replace_by_subgraph(node, path))?;
        self.history.amend(&mut self.document, |edit| edit.wire_parameters(&subgraph))?;
        self.follow_subgraphs();
        Ok(subgraph)
    }

    /// Points a graph slot's preview or a subgraph node at a file, as one undoable step. A subgraph's pins keep their
    /// wires by name, and the rest are wired from this graph's parameters.
    pub fn choose_graph_file(&mut self, node: &Key, file: &Path) -> Result<(), Refusal> {
        let path = self.relative(file);
        let Some(before) = self.document.get::<Subgraph>(node).cloned() else {
            let plug = |slot: &mut GraphSlot| slot.preview = path;
            return self.edit("Plug in a graph", None, |edit| edit.update(node, plug));
        };
        if before.file == path {
            self.refresh_subgraphs();
            return Ok(());
        }
        self.edit("Choose subgraph", None, |edit| {
            edit.update(node, |node: &mut Subgraph| node.file = path)?;
            edit.name_apart(node)
        })?;
        if self.document.included_graph(node).is_some() {
            self.history.amend(&mut self.document, |edit| {
                edit.carry_inputs_over(node, &before.inputs)?;
                edit.remove_leftovers(node)?;
                edit.wire_parameters(node)
            })?;
            self.follow_subgraphs();
        }
        Ok(())
    }
}
