//! Keeping a graph in step with its file, which others write too.
//!
//! A project remembers the text that it read. Whatever has changed in the file since then is merged into the
//! document before anything is written, and the write goes through only if the file has not changed again.

use std::path::Path;

use limber_document::{Document, Problem};
use limber_files::paths::{absolute, folder_of, relative};
use limber_files::text::with_version_of;
use limber_files::{FileError, Output, Write, is_read_only, read_if_present, write_if_unchanged};
use limber_teams::{merge_graphs, open_conflicts};

use super::Project;

/// What has become of the changes that others made to a file, the mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Incoming {
    /// There were none.
    Nothing,
    /// The graph's file is gone. The document is as it was.
    Gone,
    /// They touch unsaved edits, and wait for the save. The document is as it was.
    Waiting,
    /// The document has them, and had no unsaved edits.
    Reloaded,
    /// The document has them, and its own edits too.
    Merged,
    /// Some clash with the document's own edits, and are conflicts in it.
    Conflicts,
}

/// Which changes to take from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Take {
    /// Only those that could be taken out again without a trace. A file can change and change back, as with `git stash`,
    /// and an unsaved edit that had been merged with the first change would go with the second.
    Harmless,
    /// All of them, with any conflicts.
    All,
}

impl Project {
    /// Takes what others have written into the graph's file. An error leaves the document as it was.
    pub fn refresh_graph(&mut self, take: Take) -> Result<Incoming, FileError> {
        let Some(path) = self.path.clone() else { return Ok(Incoming::Nothing) };
        let Some(text) = read_if_present(&path, "a Limber graph")? else { return Ok(Incoming::Gone) };
        if self.stored_graph.as_deref() == Some(&*text) {
            return Ok(Incoming::Nothing);
        }
        let theirs = Document::from_text(&path, &text)?;
        let base = match &self.stored_graph {
            _ if !self.history.is_modified() => self.document.clone(),
            Some(stored) => Document::from_text(&path, stored)?,
            None => Document::empty(""),
        };
        let (mut merged, _) = merge_graphs([&base, &self.document, &theirs]);
        if !self.history.is_modified() {
            merged.remarks = theirs.remarks.clone();
        } else if take == Take::Harmless {
            let ours = self.document.to_text();
            if ours != base.to_text() && merge_graphs([&theirs, &merged, &base]).0.to_text() != ours {
                return Ok(Incoming::Waiting);
            }
        }
        self.stored_graph = Some(text.into());
        let incoming = self.take_merged(merged, &theirs);
        self.follow_files();
        Ok(incoming)
    }

    /// Puts the result of a merge in the document's place. `theirs` has the conflicts that came with the file.
    pub(super) fn take_merged(&mut self, merged: Document, theirs: &Document) -> Incoming {
        let before = std::mem::replace(&mut self.document, merged);
        let known: foldhash::HashSet<Problem> =
            [&before, theirs].into_iter().flat_map(open_conflicts).map(|it| it.problem).collect();
        let incoming = match self.history.is_modified() {
            false => Incoming::Reloaded,
            true if open_conflicts(&self.document).all(|it| known.contains(&it.problem)) => Incoming::Merged,
            true => Incoming::Conflicts,
        };
        super::rebase::rebase(&mut self.history, &before.own(), &self.document.own());
        if incoming == Incoming::Conflicts {
            self.history.mark_unsaved();
        }
        incoming
    }

    /// Writes the graph to `path`, and any changed markup beside the model, each merged with what others have
    /// written there since it was read. A conflict is saved too. Another graph at `path` is replaced.
    pub fn save(&mut self, path: &Path) -> Result<Incoming, FileError> {
        let incoming = match self.path.clone().filter(|_| self.is_file(path)) {
            Some(own) => self.save_graph(&own)?,
            None => {
                self.save_graph_as(path, |text| Output::Graph.write(path, text))?;
                Incoming::Nothing
            }
        };
        Ok(incoming.max(self.finish_saving()?))
    }

    /// As [`save`](Self::save), but to a path at which there must be no file.
    pub fn save_new(&mut self, path: &Path) -> Result<(), FileError> {
        self.save_graph_as(path, |text| {
            if !path.exists() && write_if_unchanged(path, None, text)? == Write::Done {
                return Ok(());
            }
            Err(FileError::new(
                path,
                "is already there. Choose another name or folder, or move the file away.",
            ))
        })?;
        self.finish_saving().map(drop)
    }

    fn finish_saving(&mut self) -> Result<Incoming, FileError> {
        // If the markup cannot be written, no step leads back to what the files hold.
        if self.history.is_modified() {
            self.history.mark_unsaved();
        }
        let incoming = self.save_markup()?;
        self.history.mark_saved();
        Ok(incoming)
    }

    fn save_graph(&mut self, path: &Path) -> Result<Incoming, FileError> {
        let mut incoming = Incoming::Nothing;
        loop {
            let read = match self.refresh_graph(Take::All)? {
                Incoming::Gone => None,
                latest => {
                    incoming = incoming.max(latest);
                    self.stored_graph.as_deref()
                }
            };
            let text = self.document.to_text();
            // An edit of the markup alone must not need the graph to be checked out, however that was typed.
            let is_unedited = |read: &str| {
                read == with_version_of(read, text.clone())
                    || is_read_only(path)
                        && Document::from_text(path, read).is_ok_and(|it| it.to_text() == text)
            };
            if read.is_some_and(is_unedited) {
                return Ok(incoming);
            }
            if write_if_unchanged(path, read, text.as_bytes())? == Write::Done {
                self.stored_graph = Some(text.into());
                return Ok(incoming);
            }
        }
    }

    fn save_graph_as(
        &mut self,
        path: &Path,
        write: impl FnOnce(&[u8]) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let folder = folder_of(path);
        let rebased = |path: &str| relative(&self.resolve(path), &folder);
        let mut document = self.document.clone();
        let mut history = self.history.clone();
        if folder != self.folder {
            document.map_paths(rebased);
            // Undoing must not bring back a path that is relative to the old folder.
            history.map_paths(rebased);
        }
        let text = document.to_text();
        write(text.as_bytes())?;
        self.document = document;
        self.history = history;
        self.folder = folder;
        self.path = Some(absolute(path));
        self.stored_graph = Some(text.into());
        // Under its new name it may be one of its own subgraphs.
        self.refresh_subgraphs();
        Ok(())
    }
}
