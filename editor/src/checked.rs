//! The latest build, with its problems indexed for the canvases.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use limber_document::{
    Assets, Build, ClipProgress, Document, Key, Severity, Spot, compile, compile_datasets,
};

use crate::clip_cache;
use crate::job::Progress;

pub struct Checked {
    pub build: Arc<Build>,
    /// The graph's own build, for exports and tests. It differs from `build` if the result is additive.
    pub exact: Arc<Build>,
    /// The worst problem at or inside each thing on a canvas.
    marks: HashMap<Spot, Severity>,
}

/// Checks and compiles these datasets, with the clips that earlier runs have compressed. `None` if `progress` stops it.
pub fn build(
    document: &Document,
    folder: &Path,
    assets: Result<&Arc<Assets>, &str>,
    datasets: &[Key],
    progress: ClipProgress<'_>,
) -> Option<Build> {
    let compile = || compile_datasets(document, assets.map(|assets| &**assets), datasets, progress);
    let build = match assets {
        Ok(assets) => clip_cache::around(&folder.join(document.model()), assets, compile),
        Err(_) => compile(),
    };
    Some(build?.with_files_checked(document, folder))
}

impl Checked {
    /// It stands in until a graph's first build has ended.
    pub fn nothing() -> Self {
        let mut build = compile(&Document::empty(""), Err(""));
        build.problems.clear();
        let build = Arc::new(build);
        Self { exact: build.clone(), build, marks: HashMap::new() }
    }

    /// Builds every dataset. `watched` is a clip to compress whether or not the graph uses it.
    pub fn new(
        document: &Document,
        folder: &Path,
        assets: Result<&Arc<Assets>, &str>,
        watched: Option<&String>,
        progress: &Progress,
    ) -> Option<Self> {
        let report = |clip: &str, done| progress.report(format!("Compressing {clip}"), Some(done)).is_some();
        progress.report("Compiling".into(), None)?;
        let exact = Arc::new(build(document, folder, assets, &document.datasets(), &report)?);
        let authored = assets.ok().filter(|_| exact.problems_as_subgraph().is_some()).and_then(|assets| {
            clip_cache::around(&folder.join(document.model()), assets, || {
                exact.as_authored(document, assets, &report)
            })
        });
        let build = authored.map_or_else(|| exact.clone(), Arc::new);
        if let Some((assets, clip)) = assets.ok().zip(watched) {
            assets.compress(clip, &document.markup_of(clip), &|done| _ = report(clip, done));
        }
        Some(Self::indexed(document, build, exact))
    }

    fn indexed(document: &Document, build: Arc<Build>, exact: Arc<Build>) -> Self {
        let mut marks = HashMap::new();
        // Errors come first in the list, so the first mark is the worst.
        for problem in &build.problems {
            for key in document.ancestors(&problem.key) {
                marks.entry(Spot::Item(key.clone())).or_insert(problem.severity);
                if let Some(item) = document.item(key) {
                    marks.entry(Spot::Box(item.scope.clone())).or_insert(problem.severity);
                }
            }
        }
        Self { build, exact, marks }
    }

    pub fn mark(&self, spot: &Spot) -> Option<Severity> {
        self.marks.get(spot).copied()
    }

    pub fn problems_of<'a>(&'a self, key: &'a Key) -> impl Iterator<Item = &'a limber_document::Problem> {
        self.build.problems.iter().filter(move |problem| problem.key == *key)
    }
}
