//! Comments, differences and merges, on the `combat` sample as people would edit its text.

mod comments;
mod diffs;
mod every_field;
mod lists;
mod markup;
mod meaning;
mod merges;
mod specimen;

use limber_document::Document;
use limber_document::edit::{Refusal, Transaction};
use limber_document::kinds::Side;
use limber_document::teams::open_conflicts;

const COMBAT: &str = include_str!("../../../../../samples/combat/combat.graph.ron");
/// The one transition from C to E.
const WAY: &str = r#"condition: "c-e-is-e", length: 0.0, forced: true"#;

#[track_caller]
fn read(text: &str) -> Document {
    Document::from_text("combat".as_ref(), text).unwrap()
}

/// The sample with each text replaced by the next.
#[track_caller]
fn typed(replacements: &[[&str; 2]]) -> Document {
    read(&replacements.iter().fold(COMBAT.to_owned(), |text, [old, new]| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    }))
}

#[track_caller]
fn edited<T>(
    mut document: Document,
    edit: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
) -> Document {
    Transaction::apply(&mut document, edit).unwrap();
    document
}

/// The graph with this side chosen in every conflict.
#[track_caller]
pub fn settled(document: Document, side: Side) -> Document {
    let conflicts = Vec::from_iter(open_conflicts(&document));
    edited(document, |edit| conflicts.iter().try_for_each(|conflict| edit.resolve(&conflict.id, side, None)))
}
