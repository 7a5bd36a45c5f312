//! A graph, markup or test file in its canonical form.

use std::path::Path;

use crate::Document;
use crate::debug::test::GraphTest;
use crate::file::{FileError, is_markup, read_text, with_comments_of};

/// The text that saving a graph, markup or test file would write, with its comments.
pub fn formatted(path: &Path) -> Result<String, FileError> {
    let text = read_text(path, "a Limber graph, test or clip markup")?;
    match is_markup(&text) {
        _ if GraphTest::is_path(path) => {
            Ok(with_comments_of(&text, GraphTest::from_text(path, &text)?.to_text()))
        }
        true => Ok(super::MarkupFile::from_text(path, &text)?.to_text()),
        false => Ok(Document::from_text(path, &text)?.to_text()),
    }
}
