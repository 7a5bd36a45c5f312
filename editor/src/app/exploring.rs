//! Exploring the open graph.

use limber_debug::Bench;
use limber_debug::explore::{ExploreError, Options};

use super::App;
use super::work::Done;
use crate::panels::Explored;
use crate::tab::Tab;

impl App {
    pub(super) fn explore(&mut self) {
        let ((project, build), seed) = (self.session.snapshot(), self.session.panels.findings.seed);
        let options = Options { dataset: self.session.preview.dataset.clone(), frames: None, seed };
        self.start_work(["Exploring", "The graph was not explored"], move |progress| {
            let build = build(&project, progress)?;
            let bench = Bench { project: &project, build: &build, physics: &crate::physics::on_flat_ground };
            let go_on = |done| progress.report("Trying inputs".into(), Some(done)).is_some();
            match bench.explore(&options, &go_on) {
                Ok(exploration) => {
                    let (document, dataset) = (project.document().clone(), options.dataset);
                    Some(Ok(Done::Explored(Explored { exploration, dataset, document })))
                }
                Err(ExploreError::Cancelled) => None,
                Err(ExploreError::DoesNotCompile) => {
                    Some(Err("It has errors. Fix them, then explore.".into()))
                }
            }
        });
    }

    pub(super) fn show_findings(&mut self, explored: Explored) {
        self.session.panels.findings.show_result(explored);
        self.show_tab(Tab::Findings);
    }
}
