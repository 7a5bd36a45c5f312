//! The latest build, with its problems indexed for the canvases.

use std::collections::HashMap;

use limber_document::{Build, Key, Project, Severity, Spot};

pub struct Checked {
    pub build: Build,
    /// The worst problem at or inside each thing on a canvas.
    marks: HashMap<Spot, Severity>,
}

impl Checked {
    pub fn new(project: &Project) -> Self {
        let (build, document) = (project.build(), project.document());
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
        Self { build, marks }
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
