//! A graph, markup or test file in its canonical form.

use std::path::Path;

use crate::Document;
use crate::debug::test::GraphTest;
use crate::file::{FileError, Output, Write, read_text, with_comments_of, write_if_unchanged};

/// A file's text, and the text that saving it would write, if that differs.
fn formatted(path: &Path) -> Result<(String, Option<String>), FileError> {
    let text = read_text(path, "a Limber graph, test or clip markup")?;
    let canonical = match Output::of_text(&text) {
        kind if kind == Some(Output::Test) || GraphTest::is_path(path) => {
            with_comments_of(&text, GraphTest::from_text(path, &text)?.to_text())
        }
        Some(Output::Markup) => super::MarkupFile::from_text(path, &text)?.to_text(),
        _ => Document::from_text(path, &text)?.to_text(),
    };
    // The same text takes more bytes in UTF-16.
    let is_canonical = text == canonical && path.metadata().is_ok_and(|file| file.len() == text.len() as u64);
    Ok((text, (!is_canonical).then_some(canonical)))
}

/// Whether a graph, markup or test file is as saving would write it.
pub fn is_formatted(path: &Path) -> Result<bool, FileError> {
    Ok(formatted(path)?.1.is_none())
}

/// Rewrites such a file as saving would, with its comments. Returns whether that changed it.
pub fn format_file(path: &Path) -> Result<bool, FileError> {
    while let (read, Some(canonical)) = formatted(path)? {
        if write_if_unchanged(path, Some(&read), canonical.as_bytes())? == Write::Done {
            return Ok(true);
        }
    }
    Ok(false)
}
