//! Exploring: playing a graph with many inputs, to find its faults before a player does.
//!
//! The search plays many short games. Each goes on from the shortest known way to some state, and steers towards the
//! transitions that have started least. A monitor watches every frame. Afterwards each state is tried for a way out,
//! what was never reached is traced to its causes, and the inputs of each finding are shortened.

mod controls;
mod escape;
mod finding;
mod ledger;
mod search;
mod shrink;
mod solver;
mod trail;
mod unreached;

use std::rc::Rc;

use limber_document::Key;
use limber_runtime::Id;

pub use self::finding::Finding;
use self::search::Search;
pub use self::trail::Trail;
use crate::script::{Actor, Stage};
use crate::{Bench, Recording};

/// The frames in a second of exploring.
pub const FRAME_RATE: f32 = 60.0;

/// How to explore.
#[derive(Clone, Debug)]
pub struct Options {
    /// The dataset to play.
    pub dataset: Key,
    /// How many frames the search plays. Without it, that follows from the number of states and transitions, and a
    /// long search ends once it finds nothing new.
    pub frames: Option<usize>,
    /// The same seed gives the same findings.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { dataset: Key::default_dataset(), frames: None, seed: 0 }
    }
}

/// What came of exploring a graph.
#[derive(Clone, Debug, PartialEq)]
pub struct Exploration {
    /// By kind, and then the largest first. Those that the graph accepts are among them.
    pub findings: Vec<Finding>,
    /// How many frames the search has played.
    pub frames: usize,
    /// How many states and transitions it has reached.
    pub reached: usize,
    /// How many have a part in the graph's result.
    pub total: usize,
}

/// Why exploring has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExploreError {
    /// The dataset has errors.
    #[error("the graph does not compile. Correct its errors first.")]
    DoesNotCompile,
    /// The caller has asked it to stop.
    #[error("exploring was cancelled.")]
    Cancelled,
}

/// Is told what share of the work is done, and returns whether to go on.
pub type Progress<'a> = &'a dyn Fn(f32) -> bool;

impl<'a> Bench<'a> {
    fn stage(&self, dataset: &Key) -> Result<Rc<Stage<'a>>, ExploreError> {
        Stage::new(*self, self.project.folder(), dataset, FRAME_RATE)
            .map_err(|_| ExploreError::DoesNotCompile)
    }

    /// Searches the graph for faults.
    pub fn explore(&self, options: &Options, progress: Progress<'_>) -> Result<Exploration, ExploreError> {
        const SEARCH_SHARE: f32 = 0.8;
        let mut search = Search::new(self.stage(&options.dataset)?, options.seed);
        let budget = options.frames.unwrap_or_else(|| search.usual_frames());
        let go_on = |done: f32| progress(done).then_some(()).ok_or(ExploreError::Cancelled);
        while search.frames < budget && !(options.frames.is_none() && search.is_stale()) {
            go_on(SEARCH_SHARE * search.frames as f32 / budget as f32)?;
            search.play_a_game(budget);
        }
        let frames = search.frames;
        let traps = search.traps(frames, &|| go_on(SEARCH_SHARE))?;

        let leads = search.leads(traps);
        let count = leads.len();
        let mut findings = Vec::new();
        for (done, lead) in leads.into_iter().enumerate() {
            go_on(SEARCH_SHARE + (1.0 - SEARCH_SHARE) * done as f32 / count as f32)?;
            findings.push(search.conclude(lead, &options.dataset, shrink::TOTAL_EFFORT / count));
        }
        findings.sort_by(Finding::order);
        let (reached, total) = search.ledger.coverage(&search.stage.chart);
        Ok(Exploration { findings, frames, reached, total })
    }

    /// Plays a finding's inputs, and so many frames more.
    pub fn record(&self, finding: &Finding, more: usize) -> Result<Recording, String> {
        let stage = self.stage(&finding.dataset).map_err(|error| error.to_string())?;
        let mut actor = Actor::new(&stage, finding.trail.seed);
        actor.character.recording = Some(Recording::default());
        let mut trail = finding.trail.clone();
        trail.wait(more);
        trail.follow(&mut actor, |_, _| false)?;
        Ok(actor.character.recording.unwrap_or_default())
    }
}

/// Whether a search of the usual length reaches all these states and transitions.
pub(crate) fn reaches(stage: Rc<Stage<'_>>, wanted: &[Id]) -> bool {
    let mut search = Search::new(stage, 0);
    let budget = search.usual_frames();
    let is_done = |search: &Search<'_>| wanted.iter().all(|&id| search.ledger.has_reached(id));
    while search.frames < budget && !search.is_stale() && !is_done(&search) {
        search.play_a_game(budget);
    }
    // Looking for ways out reaches some more.
    is_done(&search) || (search.traps(search.frames, &|| Ok(())).is_ok() && is_done(&search))
}

/// Whether a character is in a state that has ways out, and no inputs that are tried take it out.
pub(crate) fn is_stuck(actor: &Actor<'_>, state: Id) -> bool {
    Search::new(actor.stage.clone(), 0).is_stuck(actor, state)
}
