//! Previewing a graph whose result is additive, such as an aim that is a subgraph of another graph's layer.

use limber_document::edit::Transaction;
use limber_document::markup::{Additive, ClipMarkup};
use limber_document::{Build, Code, Document, Key, Problem, Severity};

const NOTE: &str = "The result is additive, so the preview shows its clips as they were authored. Use this graph as a \
                    subgraph in an additive layer. It cannot be exported by itself.";

/// Stands in for a `build` that fails only because its result is additive: a difference means nothing by itself.
pub fn as_authored(
    document: &Document,
    build: &Build,
    compile: impl FnOnce(&Document) -> Option<Build>,
) -> Option<Build> {
    let is_additive_result = |it: &Problem| it.code == Code::AdditiveMismatch && it.key == Key::root();
    let errors = || build.problems.iter().filter(|it| it.severity == Severity::Error);
    let error = errors().next().filter(|_| errors().all(is_additive_result))?;
    let mut authored = document.clone();
    Transaction::apply(&mut authored, |edit| {
        for (clip, markup) in document.markup().iter().filter(|it| it.1.additive != Additive::No) {
            edit.set_markup(clip, ClipMarkup { additive: Additive::No, ..markup.clone() });
        }
        Ok(())
    })
    .ok()?;
    let mut stand_in = compile(&authored).filter(|build| !build.has_errors())?;
    let mut note = error.clone();
    note.severity = Severity::Warning;
    note.message = NOTE.into();
    let warnings = build.problems.iter().filter(|it| it.severity != Severity::Error).cloned();
    stand_in.problems = [note].into_iter().chain(warnings).collect();
    Some(stand_in)
}
