//! The character's clock, and the moment at which a float rises through a level.

use serde::{Deserialize, Serialize};

use super::Compute;
use crate::Value;
use crate::program::ValueIx;
use crate::run::Run;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClockDef {
    Now,
    /// As it stood in the last update. In the first, that is now.
    Before,
}

impl Compute for ClockDef {
    fn compute(&self, run: &mut Run<'_>, _: usize) -> Value {
        Value::Float(match self {
            Self::Now => run.character.time as f32,
            Self::Before => run.character.time_before as f32,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CrossingDef {
    pub value: ValueIx,
    pub level: ValueIx,
    /// What the value and the level were; without them, what they were when last read.
    pub before: Option<[ValueIx; 2]>,
}

impl CrossingDef {
    /// Whether the value was below the level.
    pub(super) const WORDS: usize = 1;
}

impl Compute for CrossingDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        [self.value, self.level].into_iter().chain(self.before.into_iter().flatten()).for_each(visit);
    }

    fn compute(&self, run: &mut Run<'_>, memory: usize) -> Value {
        let is_below = run.float(self.value) < run.float(self.level);
        let remembered = std::mem::replace(&mut run.character.cells.words[memory], is_below.into()) != 0;
        let was_below = self.before.map_or(remembered, |[value, level]| run.float(value) < run.float(level));
        Value::Bool(was_below && !is_below)
    }
}
