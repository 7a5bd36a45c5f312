//! Bone masks. An update only records how named masks combine; the tasks work out the joints' weights.

use serde::{Deserialize, Serialize};

use super::Compute;
use crate::Value;
use crate::program::{Program, ValueIx};
use crate::run::Run;
use crate::tasks::{MaskTerm, Op, TaskIx, WHOLE_BODY};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum MaskDef {
    WholeBody,
    Named(u32),
    Blend { a: ValueIx, b: ValueIx, weight: ValueIx },
    Scale { mask: ValueIx, by: ValueIx },
}

impl Run<'_> {
    fn mask(&mut self, node: ValueIx) -> u32 {
        match self.value(node) {
            // A restored word can hold any number.
            Value::Mask(term) if term as usize <= self.frame.tasks.masks.terms.len() => term,
            _ => WHOLE_BODY,
        }
    }

    /// Read it whether or not there is a pose to mask: that can depend on skipped tasks, and the updates in
    /// which an ease or a hold is read must not.
    pub fn mask_term(&mut self, mask: Option<ValueIx>) -> u32 {
        mask.map_or(WHOLE_BODY, |mask| self.mask(mask))
    }

    /// Narrows a pose's mask by another.
    pub fn masked(&mut self, task: TaskIx, term: u32) -> TaskIx {
        match term {
            WHOLE_BODY => task,
            term => self.frame.tasks.push(self.path, Op::Mask { term }, [task]),
        }
    }
}

impl Compute for MaskDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        match *self {
            Self::WholeBody | Self::Named(_) => {}
            Self::Blend { a, b, weight } => [a, b, weight].into_iter().for_each(visit),
            Self::Scale { mask, by } => [mask, by].into_iter().for_each(visit),
        }
    }

    fn is_valid(&self, program: &Program) -> bool {
        !matches!(*self, Self::Named(mask) if mask as usize >= program.masks.len())
    }

    fn compute(&self, run: &mut Run<'_>, _: usize) -> Value {
        let term = match *self {
            Self::WholeBody => return Value::Mask(WHOLE_BODY),
            Self::Named(mask) => MaskTerm::Named(mask),
            Self::Blend { a, b, weight } => {
                let weight = run.weight(weight);
                MaskTerm::Sum([(run.mask(a), 1.0 - weight), (run.mask(b), weight)])
            }
            Self::Scale { mask, by } => MaskTerm::Sum([(run.mask(mask), run.weight(by)), (WHOLE_BODY, 0.0)]),
        };
        Value::Mask(run.frame.tasks.masks.push(term))
    }
}
