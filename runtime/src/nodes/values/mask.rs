//! Bone masks. An update only records how named masks combine; the tasks work out the joints' weights.

use limber_format::Value;
use limber_format::program::MaskDef;
use limber_format::snapshot::MaskTerm;

use crate::graph::{Compute, Run};
use crate::tasks::WHOLE_BODY;

fn term(compute: impl Fn(&mut Run<'_>) -> MaskTerm + Send + Sync + 'static) -> Compute {
    Box::new(move |run| {
        let term = compute(run);
        Value::Mask(run.frame.tasks.masks.push(term))
    })
}

pub(super) fn lower(def: &MaskDef) -> Compute {
    match *def {
        MaskDef::WholeBody => Box::new(|_| Value::Mask(WHOLE_BODY)),
        MaskDef::Named(mask) => term(move |_| MaskTerm::Named(mask)),
        MaskDef::Blend { a, b, weight } => term(move |run| {
            let weight = run.weight(weight);
            MaskTerm::Sum([(run.mask(a), 1.0 - weight), (run.mask(b), weight)])
        }),
        MaskDef::Scale { mask, by } => {
            term(move |run| MaskTerm::Sum([(run.mask(mask), run.weight(by)), (WHOLE_BODY, 0.0)]))
        }
    }
}
