//! The primitive edits, out of which all others are made.

use std::sync::Arc;

use glam::Vec2;

use super::Renamings;
use crate::kinds::{Kind, Variant};
use crate::markup::{ClipMarkup, Markup};
use crate::reflect::{Access, walk};
use crate::sources::SourceEntry;
use crate::{Document, Item, Key, Scope, Spot, arrange};

/// Why an edit was not made, for the user. The document is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl Refusal {
    /// For an edit of something that has been deleted meanwhile.
    pub fn gone() -> Self {
        Self("That no longer exists.".into())
    }
}

/// What something was before an edit.
#[derive(Clone, Debug)]
pub enum Change {
    /// An item, or its absence.
    Item(Key, Option<Arc<Item>>),
    /// A position, or its absence.
    Position(Spot, Option<Vec2>),
    /// A clip's markup, or its absence.
    Markup(String, Option<Box<ClipMarkup>>),
    /// An entry of the sources.
    Source(Box<SourceEntry>),
}

impl Change {
    /// Makes the change, and returns the one that undoes it.
    pub fn apply(self, document: &mut Document) -> Self {
        match self {
            Self::Item(key, item) => Self::Item(key.clone(), document.set_item(key, item)),
            Self::Position(spot, at) => Self::Position(spot.clone(), document.set_position(spot, at)),
            Self::Source(entry) => Self::Source(Box::new(document.set_source_entry(*entry))),
            Self::Markup(clip, markup) => Self::Markup(
                clip.clone(),
                document.set_markup(clip, markup.map(|markup| *markup)).map(Box::new),
            ),
        }
    }

    /// Undoes `changes`, and returns those that redo them.
    pub fn revert(changes: Vec<Self>, document: &mut Document) -> Vec<Self> {
        changes.into_iter().rev().map(|change| change.apply(document)).collect()
    }
}

impl Document {
    /// Changes the markup outside any history.
    pub fn replace_markup(&mut self, markup: &Markup) {
        let set = |edit: &mut Transaction<'_>| {
            edit.set_whole_markup(markup);
            Ok(())
        };
        Transaction::apply(self, set).expect("markup belongs to no subgraph");
    }
}

/// A document in the middle of one undoable step. It reads as the document with the edits so far.
pub struct Transaction<'a> {
    document: &'a mut Document,
    undo: Vec<Change>,
    pub(super) renamings: Renamings,
}

impl std::ops::Deref for Transaction<'_> {
    type Target = Document;

    fn deref(&self) -> &Document {
        self.document
    }
}

impl Transaction<'_> {
    /// Edits a document outside any history. A refusal leaves it as it was.
    pub fn apply<T>(
        document: &mut Document,
        edit: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        Self::record(document, edit).map(|(result, ..)| result)
    }

    pub(super) fn record<T>(
        document: &mut Document,
        edit: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<(T, Vec<Change>, Renamings), Refusal> {
        let mut transaction = Transaction { document, undo: Vec::new(), renamings: Renamings::default() };
        let result = edit(&mut transaction);
        let kept_to_own = || transaction.undo.iter().try_for_each(|change| transaction.expect_own(change));
        match result.and_then(|result| kept_to_own().map(|()| result)) {
            Ok(result) => Ok((result, transaction.undo, transaction.renamings)),
            Err(refusal) => {
                Change::revert(transaction.undo, transaction.document);
                Err(refusal)
            }
        }
    }

    pub(super) fn change(&mut self, change: Change) {
        self.undo.push(change.apply(self.document));
    }

    /// Sets an item with its scope and its rank.
    pub fn put(&mut self, key: &Key, scope: Scope, rank: u32, kind: Kind) {
        self.change(Change::Item(key.clone(), Some(Item::new(scope, rank, kind))));
    }

    pub(super) fn fresh_key(&self, hint: &str) -> Key {
        loop {
            let key = Key::generate(hint);
            if self.item(&key).is_none() {
                return key;
            }
        }
    }

    /// Adds an item at the end of a scope, without a position.
    pub fn add(&mut self, scope: &Scope, kind: impl Into<Kind>) -> Key {
        let kind = kind.into();
        let title = kind.name().map(str::to_owned).or_else(|| kind.describe().title(&*self.document));
        let readable = title.filter(|title| title.chars().any(|letter| letter.is_ascii_alphanumeric()));
        let key = self.fresh_key(readable.as_deref().unwrap_or(kind.info().name));
        self.put(&key, scope.clone(), self.next_rank(scope), kind);
        key
    }

    /// Adds an item to a canvas at a position, if it can lie there.
    pub fn add_at(&mut self, scope: &Scope, kind: impl Into<Kind>, at: Vec2) -> Result<Key, Refusal> {
        let kind = kind.into();
        self.expect_fit(scope, &kind)?;
        self.settle(scope);
        let key = self.add(scope, kind);
        self.place(key.clone().into(), at);
        Ok(key)
    }

    pub(super) fn add_fitting(&mut self, scope: &Scope, kind: impl Into<Kind>) -> Result<Key, Refusal> {
        let kind = kind.into();
        self.expect_fit(scope, &kind).map(|()| self.add(scope, kind))
    }

    pub(super) fn expect_fit(&self, scope: &Scope, kind: &Kind) -> Result<(), Refusal> {
        if self.has_canvas(scope) && kind.fits(self, scope) {
            Ok(())
        } else {
            Err(Refusal(format!("{} does not belong on this canvas.", kind.info().name)))
        }
    }

    /// Replaces an item's settings.
    pub fn set(&mut self, key: &Key, kind: impl Into<Kind>) -> Result<(), Refusal> {
        let (item, kind) = (self.item(key).ok_or_else(Refusal::gone)?, kind.into());
        if item.kind != kind {
            let renamings = Renamings::between(&item.kind, &kind);
            self.put(key, item.scope.clone(), item.rank, kind);
            self.renamings.extend(renamings);
        }
        Ok(())
    }

    /// Changes some of an item's settings.
    pub fn update<T: Variant>(&mut self, key: &Key, change: impl FnOnce(&mut T)) -> Result<(), Refusal> {
        let mut settings = self.get::<T>(key).ok_or_else(Refusal::gone)?.clone();
        change(&mut settings);
        self.set(key, settings)
    }

    /// Changes an item's fields without knowing its kind.
    pub(super) fn update_fields(
        &mut self,
        key: &Key,
        mut visit: impl FnMut(Access<'_>),
    ) -> Result<(), Refusal> {
        let mut kind = self.item(key).ok_or_else(Refusal::gone)?.kind.clone();
        walk(&mut kind, &mut |_, _, access| visit(access));
        self.set(key, kind)
    }

    /// Puts something at a position on its canvas.
    pub fn place(&mut self, spot: Spot, at: Vec2) {
        if self.position(&spot) != Some(at.round()) && at.is_finite() {
            self.change(Change::Position(spot, Some(at)));
        }
    }

    /// Stores where a canvas's automatic layout has put things, so that they stay when one is moved.
    pub fn settle(&mut self, scope: &Scope) {
        arrange::frames(self, scope).into_iter().for_each(|(spot, frame)| self.place(spot, frame.min));
    }

    /// Lays a canvas out afresh.
    pub fn tidy(&mut self, scope: &Scope) {
        arrange::tidy(self, scope).into_iter().for_each(|(spot, frame)| self.place(spot, frame.min));
    }

    /// Exchanges two items' places in the order of their scope.
    pub fn swap_order(&mut self, a: &Key, b: &Key) -> Result<(), Refusal> {
        let (Some(first), Some(second)) = (self.item(a).cloned(), self.item(b).cloned()) else {
            return Err(Refusal::gone());
        };
        if first.scope != second.scope || !first.kind.is_ordered() || !second.kind.is_ordered() {
            return Err(Refusal("These two do not stand in one ordered list.".into()));
        }
        if [a, b].contains(&&Key::default_dataset()) {
            return Err(Refusal("The default dataset always comes first.".into()));
        }
        self.put(a, first.scope, second.rank, first.kind);
        self.put(b, second.scope, first.rank, second.kind);
        Ok(())
    }

    /// Replaces a clip's markup.
    pub fn set_markup(&mut self, clip: &str, markup: ClipMarkup) {
        if self.markup().get(clip).unwrap_or(&ClipMarkup::default()) != &markup {
            self.change(Change::Markup(clip.to_owned(), Some(Box::new(markup))));
        }
    }

    /// Replaces all that the model's markup file is to hold.
    pub fn set_whole_markup(&mut self, markup: &Markup) {
        for entry in markup.sources.changes_from(self.sources()) {
            self.set_source_entry(entry);
        }
        let gone = self.markup().keys().filter(|clip| !markup.clips.contains_key(*clip));
        for clip in gone.cloned().collect::<Vec<_>>() {
            self.set_markup(&clip, ClipMarkup::default());
        }
        for (clip, own) in &markup.clips {
            self.set_markup(clip, own.clone());
        }
    }

    /// Replaces the import settings, or adds, changes or removes a file of clips or a made clip.
    pub fn set_source_entry(&mut self, entry: SourceEntry) {
        if !self.sources().has(&entry) {
            self.change(Change::Source(Box::new(entry)));
        }
    }
}
