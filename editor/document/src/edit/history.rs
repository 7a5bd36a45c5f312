//! Undo and redo. A step holds only what it changed.

use std::collections::HashSet;

use super::Renamings;
use super::transaction::{Change, Refusal, Transaction};
use crate::{Document, Key, Scope, Spot};

/// The steps that can be undone and redone.
#[derive(Clone, Debug, Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// The gesture that the last step can still grow by.
    gesture: Option<u64>,
    /// Counts every change to the document, and every change to more than its layout.
    revisions: (u64, u64),
    saved: u64,
    /// What has been renamed since other files were last told.
    renamings: Renamings,
    /// How many steps were done before the first of those renamings.
    done_before_renaming: usize,
}

#[derive(Clone, Debug)]
struct Step {
    label: String,
    changes: Vec<Change>,
    renamings: Renamings,
    /// The revision that the step first made, by which the saved state is recognised.
    serial: u64,
}

/// What an undo or a redo changed, so that the editor can show the place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// What the step was called.
    pub label: String,
    /// The scope of the main thing changed, and that item if it still exists.
    pub place: Option<(Scope, Option<Key>)>,
    /// The clip whose markup changed.
    pub clip: Option<String>,
}

impl History {
    /// Makes one undoable step; see [`Project::edit`](crate::Project::edit).
    pub fn edit<T>(
        &mut self,
        document: &mut Document,
        label: &str,
        gesture: Option<u64>,
        edit: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (result, changes, renamings) = Transaction::record(document, edit)?;
        // A renaming that only other files have to follow is a step too, so that it can be taken back.
        if changes.is_empty() && renamings.is_empty() {
            return Ok(result);
        }
        self.count(&changes);
        self.undone.clear();
        let serial = self.revisions.0;
        match self
            .done
            .last_mut()
            .filter(|last| gesture.is_some() && gesture == self.gesture && last.label == label)
        {
            Some(last) => {
                last.changes.extend(changes);
                keep_earliest(&mut last.changes);
                last.renamings.extend(renamings.clone());
                last.serial = serial;
            }
            None => self.done.push(Step {
                label: label.to_owned(),
                changes,
                renamings: renamings.clone(),
                serial,
            }),
        }
        self.note(renamings, self.done.len() - 1);
        self.gesture = gesture;
        Ok(result)
    }

    /// Adds to the last step, so that one undo takes back both. It is refused once that step is saved or undone.
    pub fn amend<T>(
        &mut self,
        document: &mut Document,
        edit: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let open = self.is_modified() && self.undone.is_empty();
        let label = self.undo_label().filter(|_| open).ok_or_else(Refusal::gone)?.to_owned();
        let gesture = Some(*self.gesture.get_or_insert(u64::MAX));
        self.edit(document, &label, gesture, edit)
    }

    /// Takes back the last step.
    pub fn undo(&mut self, document: &mut Document) -> Option<Outcome> {
        let step = self.done.pop()?;
        let (step, outcome) = self.flip(step, document, true);
        self.undone.push(step);
        Some(outcome)
    }

    /// Makes the last undone step again.
    pub fn redo(&mut self, document: &mut Document) -> Option<Outcome> {
        let step = self.undone.pop()?;
        let (step, outcome) = self.flip(step, document, false);
        self.done.push(step);
        Some(outcome)
    }

    fn flip(&mut self, mut step: Step, document: &mut Document, undoing: bool) -> (Step, Outcome) {
        self.gesture = None;
        self.count(&step.changes);
        step.changes = Change::revert(step.changes, document);
        step.renamings = step.renamings.inverse();
        self.note(step.renamings.clone(), self.done.len() + usize::from(undoing));
        let mut in_order: Vec<&Change> = step.changes.iter().collect();
        if undoing {
            in_order.reverse();
        }
        let outcome = Outcome {
            label: step.label.clone(),
            place: place_of(&in_order, document),
            clip: in_order.iter().find_map(|change| {
                if let Change::Markup(clip, _) = change { Some(clip.clone()) } else { None }
            }),
        };
        (step, outcome)
    }

    fn note(&mut self, renamings: Renamings, done_before: usize) {
        if self.renamings.is_empty() {
            self.done_before_renaming = done_before;
        }
        self.renamings.extend(renamings);
    }

    /// How many undos take back the latest [renamings](Self::take_renamings). It is negative if that takes redos.
    pub fn steps_since_renaming(&self) -> isize {
        self.done.len() as isize - self.done_before_renaming as isize
    }

    fn count(&mut self, changes: &[Change]) {
        self.revisions.0 += 1;
        self.revisions.1 += u64::from(changes.iter().any(|change| !matches!(change, Change::Position(..))));
    }

    /// What edits, undos and redos have renamed since this was last called.
    pub fn take_renamings(&mut self) -> Renamings {
        std::mem::take(&mut self.renamings)
    }

    /// The name of the step that Undo would take back.
    pub fn undo_label(&self) -> Option<&str> {
        self.done.last().map(|step| step.label.as_str())
    }

    /// The name of the step that Redo would make again.
    pub fn redo_label(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }

    /// A number that changes whenever the document does.
    pub fn revision(&self) -> u64 {
        self.revisions.0
    }

    /// A number that changes whenever more than the document's layout does.
    pub fn logic_revision(&self) -> u64 {
        self.revisions.1
    }

    /// Whether the document differs from when it was opened or saved.
    pub fn is_modified(&self) -> bool {
        self.done.last().map_or(0, |step| step.serial) != self.saved
    }

    /// For a change to the document that is no edit, as when a subgraph's file is read again.
    pub fn count_outside_change(&mut self) {
        self.revisions = (self.revisions.0 + 1, self.revisions.1 + 1);
    }

    /// For a change to the document that others have made. `rewrite` brings it into what a step holds, or says that
    /// it cannot: that step is then forgotten, with those beyond it.
    pub fn rewrite(&mut self, mut rewrite: impl FnMut(&mut Change) -> bool) {
        let was_modified = self.is_modified();
        let mut has_forgotten = false;
        for steps in [&mut self.done, &mut self.undone] {
            if let Some(last) = steps.iter_mut().rposition(|step| !step.changes.iter_mut().all(&mut rewrite))
            {
                steps.drain(..=last);
                has_forgotten = true;
            }
        }
        match (has_forgotten, was_modified) {
            (true, true) => self.mark_unsaved(),
            (true, false) => self.mark_saved(),
            (false, _) => {}
        }
        self.count_outside_change();
    }

    /// Says that no step leads back to what the files hold.
    pub fn mark_unsaved(&mut self) {
        self.saved = u64::MAX;
    }

    /// Says that the files hold the document as it stands.
    pub fn mark_saved(&mut self) {
        (self.saved, self.gesture) = (self.done.last().map_or(0, |step| step.serial), None);
    }

    /// Changes every path that the steps hold.
    pub fn map_paths(&mut self, map: impl Fn(&str) -> String) {
        for change in self.done.iter_mut().chain(&mut self.undone).flat_map(|step| &mut step.changes) {
            if let Change::Item(_, Some(item)) = change {
                *item = item.with_paths(&map);
            }
        }
    }
}

/// Undoing needs only what each thing was first, which keeps a long drag small.
fn keep_earliest(changes: &mut Vec<Change>) {
    let (mut items, mut spots, mut clips) = (HashSet::new(), HashSet::new(), HashSet::new());
    let mut sources = HashSet::new();
    changes.retain(|change| match change {
        Change::Source(entry) => sources.insert(entry.place()),
        Change::Item(key, _) => items.insert(key.clone()),
        Change::Position(spot, _) => spots.insert(spot.clone()),
        Change::Markup(clip, _) => clips.insert(clip.clone()),
    });
}

/// The first changed item that is on a canvas which still exists; failing that any item, or a moved one.
fn place_of(changes: &[&Change], document: &Document) -> Option<(Scope, Option<Key>)> {
    let items = changes.iter().filter_map(|change| match change {
        Change::Item(key, other) => match document.item(key) {
            Some(item) => Some((item.scope.clone(), Some(key.clone()))),
            None => Some((other.as_ref()?.scope.clone(), None)),
        },
        _ => None,
    });
    let moved = changes.iter().rev().filter_map(|change| match change {
        Change::Position(Spot::Item(key), _) => Some((document.item(key)?.scope.clone(), Some(key.clone()))),
        _ => None,
    });
    let on_canvas = items.clone().find(|(scope, _)| document.has_canvas(scope));
    on_canvas
        .or_else(|| items.clone().find(|(scope, _)| scope.owner().is_none()))
        .or_else(|| moved.clone().next())
}
