//! The inputs of one game.

use crate::monitor::Sighting;
use crate::script::{Actor, Step};

/// The inputs that lead a new character to some frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trail {
    /// The seed of the character's random choices.
    pub seed: u64,
    /// Inputs, and the frames between them. Paths start at the graph's folder.
    pub steps: Vec<Step>,
}

impl Trail {
    /// How many frames it plays.
    pub fn frames(&self) -> usize {
        self.steps.iter().map(Step::frames).sum()
    }

    pub(super) fn wait(&mut self, frames: usize) {
        match self.steps.last_mut() {
            Some(Step::Play(earlier)) => *earlier += frames as u32,
            _ => self.steps.extend((frames > 0).then_some(Step::Play(frames as u32))),
        }
    }

    /// Its first `frames` frames, with no two plays in a row.
    pub(super) fn up_to(&self, mut frames: usize) -> Self {
        let mut start = Self { seed: self.seed, steps: Vec::new() };
        for step in &self.steps {
            match step {
                _ if frames == 0 => break,
                Step::Play(_) => start.wait(step.frames().min(frames)),
                input => start.steps.push(input.clone()),
            }
            frames -= step.frames().min(frames);
        }
        start
    }

    /// Plays it until `is_done` accepts a frame, and returns how many frames that took.
    pub(super) fn follow<'a>(
        &self,
        actor: &mut Actor<'a>,
        mut is_done: impl FnMut(&Actor<'a>, Vec<Sighting>) -> bool,
    ) -> Result<Option<usize>, String> {
        let mut played = 0;
        for step in &self.steps {
            actor.give(step)?;
            for _ in 0..step.frames() {
                let sightings = actor.play()?;
                played += 1;
                if is_done(actor, sightings) {
                    return Ok(Some(played));
                }
            }
        }
        Ok(None)
    }
}
