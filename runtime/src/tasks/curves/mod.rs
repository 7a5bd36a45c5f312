//! Float curves: named numbers that clips carry, blended as their poses are.
//!
//! They are worked out in the update, in a pass over tasks recorded for that purpose, so they do not depend on
//! whether the game asks for a pose. A graph without curves never enters that pass.

mod blend;
mod values;

pub(crate) use self::blend::CurveStack;
pub(crate) use self::values::{CurveEntry, CurveValues, Lane, sorted_entries};
