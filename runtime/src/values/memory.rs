//! The value nodes that remember: eases and holds.

use serde::{Deserialize, Serialize};

use super::Compute;
use super::defs::{Owner, ValueOp};
use super::words::{finite, read_u64, write_u64};
use crate::Value;
use crate::program::ValueIx;
use crate::run::Run;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EaseDef {
    pub value: ValueIx,
    pub style: EaseStyle,
    pub seconds: ValueIx,
    /// Where it starts; without it, at the input's value.
    pub from: Option<ValueIx>,
}

/// Both give the same result at any frame rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EaseStyle {
    /// Closes 95% of the gap in the given time.
    Smooth,
    /// Changes by 1 in the given time.
    Steady,
}

impl EaseDef {
    /// Whether it has started, its value, and when that was read.
    pub(super) const WORDS: usize = 4;
}

impl Compute for EaseDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        [self.value, self.seconds].into_iter().chain(self.from).for_each(visit);
    }

    fn compute(&self, run: &mut Run<'_>, memory: usize) -> Value {
        let (goal, seconds) = (run.number(self.value), run.number(self.seconds));
        let words = &run.character.cells.words[memory..];
        let eased = if words[0] == 0 {
            self.from.map_or(goal, |from| run.number(from))
        } else {
            let last = f64::from(f32::from_bits(words[1]));
            let spans = (run.character.time - f64::from_bits(read_u64(&words[2..]))) / seconds;
            match self.style {
                _ if seconds <= 0.0 => goal,
                EaseStyle::Smooth => goal + (last - goal) * libm::pow(0.05, spans),
                EaseStyle::Steady => last + (goal - last).max(-spans).min(spans),
            }
        };
        let eased = finite(eased as f32);
        let words = &mut run.character.cells.words[memory..];
        words[..2].copy_from_slice(&[1, eased.to_bits()]);
        write_u64(run.character.time.to_bits(), &mut words[2..]);
        Value::Float(eased)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HoldDef {
    pub value: ValueIx,
    /// Follow the input until the state is left, and not only until it has started.
    pub at_exit: bool,
}

impl HoldDef {
    /// Whether it holds, and what.
    pub(super) const WORDS: usize = 2;
}

impl Compute for HoldDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        visit(self.value);
    }

    fn compute(&self, run: &mut Run<'_>, memory: usize) -> Value {
        if run.character.cells.words[memory] == 0 {
            let value = run.float(self.value).to_bits();
            run.character.cells.words[memory..][..2].copy_from_slice(&[u32::from(!self.at_exit), value]);
        }
        Value::Float(f32::from_bits(run.character.cells.words[memory + 1]))
    }
}

impl Run<'_> {
    /// Makes the holds of one moment take their values now, though nothing may read them until later.
    pub fn take_holds(&mut self, owner: Owner, at_exit: bool) {
        for &node in &self.graph.layout.values_of(owner).holds {
            let def = &self.graph.program.values[node.at()];
            if matches!(&def.op, ValueOp::Hold(hold) if hold.at_exit == at_exit) {
                self.value(node);
                self.character.cells.words
                    [self.graph.layout.word_of[node.at()] as usize + 1 + def.kind.words()] = 1;
            }
        }
    }

    /// An ease starts when it is first read, and by then the request that started its state would be gone.
    pub fn start_request_eases(&mut self, owner: Owner) {
        for &node in &self.graph.layout.values_of(owner).request_eases {
            self.value(node);
        }
    }

    pub fn release_holds(&mut self, owner: Owner) {
        for &node in &self.graph.layout.values_of(owner).holds {
            let at = self.graph.layout.word_of[node.at()] as usize;
            self.character.cells.words[at..][..self.graph.program.values[node.at()].words()].fill(0);
        }
    }
}
