//! The latest build, with its problems indexed for the canvases.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use limber_document::kinds::{Dataset, Fill};
use limber_document::{Assets, Build, Document, Key, Scope, Severity, Spot, compile};

use crate::job::Progress;

pub struct Checked {
    pub build: Arc<Build>,
    /// The worst problem at or inside each thing on a canvas.
    marks: HashMap<Spot, Severity>,
}

/// Compresses the clips that these datasets use, and `watched`. It stops between clips if `report` gives `None`.
pub fn compress<'a>(
    document: &'a Document,
    assets: &Assets,
    datasets: impl Iterator<Item = &'a Key>,
    watched: Option<&String>,
    report: impl Fn(String, f32) -> Option<()>,
) -> Option<()> {
    let datasets: Vec<&Key> = datasets.collect();
    let takes = document.takes(&datasets);
    let fills =
        datasets.iter().filter_map(|key| document.get::<Dataset>(key)).flat_map(|it| it.slots.values());
    let filled = fills.filter_map(|fill| if let Fill::Clip(clip) = fill { Some(clip) } else { None });
    let plain = filled.filter(|clip| !takes.contains(&(clip.as_str(), false))).chain(watched);
    // A take comes with whether it is mirrored.
    let takes = takes.iter().map(|&(clip, is_mirrored)| (clip, Some(is_mirrored)));
    let clips: BTreeSet<(&str, Option<bool>)> =
        plain.map(|clip| (clip.as_str(), None)).chain(takes).collect();
    for (done, &(clip, take)) in clips.iter().enumerate() {
        let report =
            |share: f32| report(format!("Compressing {clip}"), (done as f32 + share) / clips.len() as f32);
        report(0.0)?;
        let (markup, progress) = (document.markup_of(clip), |share| _ = report(share));
        match take {
            Some(is_mirrored) => assets.compress_take(clip, &markup, is_mirrored, &progress),
            None => assets.compress(clip, &markup, &progress),
        }
    }
    Some(())
}

impl Checked {
    /// It stands in until a graph's first build has ended.
    pub fn nothing() -> Self {
        let mut build = compile(&Document::empty(""), Err(""));
        build.problems.clear();
        Self { build: Arc::new(build), marks: HashMap::new() }
    }

    /// Builds with progress. Compressing clips is the slow part, so it is done first, clip by clip.
    /// `watched` is a clip to compress whether or not the graph uses it.
    pub fn new(
        document: &Document,
        folder: &Path,
        assets: Result<&Arc<Assets>, &str>,
        watched: Option<&String>,
        progress: &Progress,
    ) -> Option<Self> {
        if let Ok(assets) = assets {
            let datasets = document.children(&Scope::Datasets).map(|(key, _)| key);
            compress(document, assets, datasets, watched, |what, done| progress.report(what, Some(done)))?;
        }
        progress.report("Compiling".into(), None)?;
        Some(Self::indexed(
            document,
            compile(document, assets.map(|assets| &**assets)).with_files_checked(document, folder),
        ))
    }

    fn indexed(document: &Document, build: Build) -> Self {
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
        Self { build: Arc::new(build), marks }
    }

    pub fn mark(&self, spot: &Spot) -> Option<Severity> {
        self.marks.get(spot).copied()
    }

    pub fn problems_of<'a>(&'a self, key: &'a Key) -> impl Iterator<Item = &'a limber_document::Problem> {
        self.build.problems.iter().filter(move |problem| problem.key == *key)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.build.problems.iter().filter(|problem| problem.severity == severity).count()
    }
}
