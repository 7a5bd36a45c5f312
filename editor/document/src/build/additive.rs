//! A graph whose result is additive, such as an aim. It is sound as a subgraph, and cannot be exported by itself.

use super::compile::Packer;
use super::{Build, ClipProgress};
use crate::edit::Transaction;
use crate::markup::{Additive, ClipMarkup};
use crate::{Assets, Code, Document, Key, Problem, Severity};

const NOTE: &str = "The result is additive, so the preview shows its clips as they were authored. Use this graph as a \
                    subgraph in an additive layer. It cannot be exported by itself.";

impl Build {
    /// If its only error is that its result is additive: its problems, with a warning in place of that.
    pub fn problems_as_subgraph(&self) -> Option<Vec<Problem>> {
        let is_additive_result = |it: &&Problem| it.code == Code::AdditiveMismatch && it.key == Key::root();
        let (errors, warnings): (Vec<_>, Vec<_>) =
            self.problems.iter().partition(|it| it.severity == Severity::Error);
        let error = *errors.first().filter(|_| errors.iter().all(is_additive_result))?;
        let note = Problem { severity: Severity::Warning, message: NOTE.into(), ..error.clone() };
        Some([note].into_iter().chain(warnings.into_iter().cloned()).collect())
    }

    /// For the preview of such a graph: the same compiled logic with its clips as they were authored, since a difference
    /// means nothing by itself. `None` for any other graph, or if `progress` stops it.
    pub fn as_authored(
        &self,
        document: &Document,
        assets: &Assets,
        progress: ClipProgress<'_>,
    ) -> Option<Self> {
        let mut problems = self.problems_as_subgraph()?;
        let mut authored = document.clone();
        Transaction::apply(&mut authored, |edit| {
            for (clip, markup) in document.markup().iter().filter(|it| it.1.additive != Additive::No) {
                edit.set_markup(clip, ClipMarkup { additive: Additive::No, ..markup.clone() });
            }
            Ok(())
        })
        .ok()?;
        let datasets: Vec<&Key> = self.fillings.keys().collect();
        let packer = Packer::new(&authored, assets, &self.logic, &mut problems).pack(&datasets, progress)?;
        let fillings = datasets.iter().map(|&key| (key.clone(), packer.fill(key, &mut problems))).collect();
        let stand_in = Self {
            problems,
            logic: self.logic.clone(),
            fillings,
            skeleton: self.skeleton.clone(),
            import_scale: self.import_scale,
            blend_shapes: self.blend_shapes.clone(),
            far: self.far.clone(),
            loaded: Default::default(),
        };
        (!stand_in.has_errors()).then_some(stand_in)
    }
}
