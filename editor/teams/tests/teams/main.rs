//! Comments, differences and merges, on the `combat` sample as people would edit its text.

mod acceptances;
mod comments;
mod diffs;
mod every_field;
mod lists;
mod markup;
mod meaning;
mod merges;
mod random_edits;
mod random_rows;
mod specimen;

use limber_document::Document;
use limber_document::edit::{Refusal, Transaction};
use limber_testing::settled;

const COMBAT: &str = include_str!("../../../../samples/combat/combat.graph.ron");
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
