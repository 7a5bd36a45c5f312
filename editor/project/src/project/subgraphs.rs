//! Keeping a project's subgraphs in step with their files.

use std::path::{Path, PathBuf};

use limber_document::edit::{History, Refusal};
use limber_document::kinds::{GraphSlot, Subgraph};
use limber_document::{Document, Key, SubgraphFiles};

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
            self.subgraphs = SubgraphFiles::default();
            self.follow_subgraphs();
            self.history.count_outside_change();
        }
    }

    /// Takes over what could be undone when this graph was last open as `document`, unless edits were discarded then.
    pub fn resume_history(&mut self, document: &Document, mut history: History) {
        if !history.is_modified() {
            super::rebase::rebase(&mut history, &document.own(), &self.document.own());
            self.history = history;
        }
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
